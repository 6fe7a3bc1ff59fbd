//! Breakpoints, watches and the traced object, and bringing a halt into view.

use std::collections::BTreeMap;

use spindle_project::testing::{Captured, capture, store};
use spindle_runtime::debug::{Breakpoint, Context, Debugger, NodeRef, Only, Spot, Subject};
use spindle_runtime::{ObjectKey, Run};

use super::{Selection, Session, Tone};
use crate::panels::Panel;

/// What lasts from one Play to the next.
#[derive(Default)]
pub(crate) struct Debugging {
    pub breakpoints: BTreeMap<NodeRef, Trap>,
    pub watches: Vec<String>,
    pub passes_faults: bool,
    /// What the last *Why* was about.
    pub question: String,
}

/// A breakpoint as the designer has written it.
#[derive(Clone, Default)]
pub(crate) struct Trap {
    pub is_off: bool,
    pub condition: String,
    /// With the object's name.
    pub only: Option<(Only, String)>,
}

pub(crate) fn has_behavior(run: &Run, object: ObjectKey, graph: &str) -> bool {
    run.object(object).is_some_and(|it| it.behaviors().any(|own| own == graph))
}

impl Session {
    /// Does something with the debugger, and shows where that has halted.
    pub(crate) fn debug(&mut self, act: impl FnOnce(&mut Debugger)) {
        self.prepare_debugger();
        if let Some(play) = &mut self.play {
            act(&mut play.debugger);
        }
        self.follow_debugger(true);
    }

    pub(super) fn prepare_debugger(&mut self) {
        let traced = self.object_to_trace();
        let Some(play) = &mut self.play else { return };
        let (debugger, traps) = (&mut play.debugger, self.debugging.breakpoints.iter());
        let breakpoints = traps.filter(|(_, trap)| !trap.is_off).filter_map(|(node, trap)| {
            let only = trap.only.clone().map(|(only, _)| only);
            Some(Breakpoint { node: node.clone(), condition: trap.condition.parse().ok()?, only })
        });
        (debugger.breakpoints, debugger.passes_faults) = (breakpoints.collect(), self.debugging.passes_faults);
        if let Some(object) = traced.filter(|&it| it != debugger.trace().object()) {
            debugger.trace_object(object);
            play.is_paused.then(|| debugger.retrace());
        }
    }

    /// The selected one or else the last one, unless only others have the open graph.
    fn object_to_trace(&self) -> Option<ObjectKey> {
        let (play, graph) = (self.play.as_ref()?, self.open_graph_id());
        let (run, last) = (play.run(), play.debugger.trace().object());
        let selected = if let Selection::Live(key) = self.selection { Some(key) } else { None };
        let chosen = || selected.into_iter().chain([last]).filter(|&key| run.object(key).is_some());
        let with_graph = |graph| chosen().chain(run.objects()).find(|&key| has_behavior(run, key, graph));
        graph.and_then(with_graph).or_else(|| chosen().next())
    }

    fn open_graph_id(&self) -> Option<&str> {
        Some(&self.compiled.documents.graphs.get(self.graph.as_ref()?)?.id)
    }

    /// Where a watch's short names are looked up.
    pub(crate) fn context(&self) -> Context<'_> {
        let (run, object) = self.play.as_ref().map(|play| (play.run(), play.debugger.trace().object()))?;
        let open = self.open_graph_id().filter(|graph| has_behavior(run, object, graph));
        Some((object, open.or_else(|| run.object(object)?.behaviors().next()).unwrap_or_default()))
    }

    /// Takes what the run has said. With `is_news`, a halt is brought into view.
    pub(super) fn follow_debugger(&mut self, is_news: bool) {
        let Some(play) = &mut self.play else { return };
        play.debugger.take_news().into_iter().for_each(|news| self.log.hear(news));
        play.picture.capture(play.debugger.run());
        let Some((node, object)) = play.debugger.halt().filter(|_| is_news).map(|halt| halt.stack[0].clone()) else {
            return;
        };
        play.is_paused = true;
        self.show_call(&node, object);
        self.reveal(Panel::Debugger);
    }

    /// Shows a node as it runs on an object.
    pub(crate) fn show_call(&mut self, node: &NodeRef, object: ObjectKey) {
        self.go_to(&node.place());
        self.selection = Selection::Live(object);
        self.prepare_debugger();
    }

    /// Pauses, and sets out for the end of a tick or a spot of it.
    pub(crate) fn seek(&mut self, tick: u64, spot: Option<Spot>) {
        if let Some(play) = &mut self.play {
            (play.is_paused, play.takes_over, play.is_out_of_hand) = (true, false, true);
            play.debugger.go_to(tick, spot);
        }
    }

    /// `name` is what the designer calls it.
    pub(crate) fn ask_why(&mut self, subject: Subject, name: String) {
        if let Some(play) = &mut self.play {
            (play.is_paused, self.debugging.question) = (true, name);
            play.debugger.ask_why(subject);
            self.reveal(Panel::Debugger);
        }
    }

    /// Of the selected nodes.
    pub(crate) fn toggle_breakpoints(&mut self) {
        for (file, node) in self.graph.iter().flat_map(|file| self.nodes.iter().map(move |node| (file, node))) {
            let node = NodeRef { file: file.clone(), node: node.clone() };
            if self.debugging.breakpoints.remove(&node).is_none() {
                self.debugging.breakpoints.insert(node, Trap::default());
            }
        }
    }

    pub(crate) fn save_as_test(&mut self, name: &str) {
        if self.release().is_some() {
            return self.say(
                Tone::Warning,
                "Stop first. Open the last run, in the Tests tab, plays this input on your project.",
            );
        }
        let Some(play) = &mut self.play else { return };
        let (debugger, object) =
            (&play.debugger, if let Selection::Live(key) = self.selection { Some(key) } else { None });
        let Captured { test, is_as_played, has_errors } =
            match capture(debugger.newest(), self.project.documents(), debugger.timeline(), object) {
                Ok(captured) => captured,
                Err(error) => return self.say(Tone::Error, format!("There is no test: {error}")),
            };
        let file = self.project.edit("Save as test", |documents| store(documents, name, test));
        play.before.tests.clone_from(&self.project.documents().tests);
        self.follow_project();
        self.reveal(Panel::Tests);
        match (has_errors, is_as_played) {
            (true, _) => {
                self.say(Tone::Warning, format!("Added {file}. It fails for as long as the run has its error."))
            }
            (_, true) => self.say(Tone::Note, format!("Added {file}.")),
            _ => self.say(
                Tone::Warning,
                format!(
                    "Added {file}. It ends otherwise than this run, since a test has no live edits and no saved games."
                ),
            ),
        }
    }
}
