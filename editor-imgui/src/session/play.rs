//! Play and Stop. The game runs from a pack, so nothing that happens in it can reach the documents.

use std::error::Error;
use std::path::Path;

use spindle_formats::Documents;
use spindle_formats::pack::Pack;
use spindle_player::{Pacer, Speakers, Viewport, read_recording};
use spindle_project::Live;
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::tuning::Tuning;
use spindle_runtime::debug::{Change, Debugger, Past};
use spindle_runtime::{Game, Options, Picture, Run};

use super::{DEBUGGED, Log, Selection, Session, Tone};
use crate::panels::Panel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// Or at the open scene, if there is none.
    AtStartScene,
    AtOpenScene,
    /// The open scene runs in the Scene tab, and no other is loaded.
    InEditor,
}

pub(crate) struct Play {
    pub debugger: Debugger,
    pub picture: Picture,
    pub is_paused: bool,
    /// Whether one tick is to run although it is paused.
    pub(super) steps: bool,
    /// Whether the next tick is played by hand, although there is recorded input for it.
    pub(super) takes_over: bool,
    /// Whether the run may hold other keys than the designer does, as after a seek.
    pub(super) is_out_of_hand: bool,
    /// Whether the Profiler tab was shown in the last frame.
    pub is_profiled: bool,
    pub pacer: Pacer,
    /// Where the Game tab has shown it in the last frame, and whether the pointer was on it.
    pub shown: Option<(Viewport, bool)>,
    pub(super) speakers: Speakers,
    pub(super) live: Live,
    /// The project without the edits to graphs that Stop would ask about.
    pub(super) before: Documents,
    pub(super) tunings: Vec<Tuning>,
    /// What Stop is asking.
    pub offer: Option<Offer>,
    /// What was selected before, and is again after Stop.
    selection: Selection,
    /// It is a recording's or a test's, so what it saves is not for the next Play.
    is_of_another: bool,
}

/// The edits that were made during Play, each with whether it is to be kept.
pub(crate) struct Offer {
    pub files: Option<(Vec<String>, bool)>,
    pub values: Vec<(Tuning, bool)>,
}

impl Play {
    /// The moment that is shown.
    pub(crate) fn run(&self) -> &Run {
        self.debugger.run()
    }

    /// Whether there is recorded input for the next tick.
    pub(crate) fn is_in_the_past(&self) -> bool {
        self.debugger.timeline().tick() < self.debugger.timeline().tape().ticks()
    }
}

impl Session {
    pub(crate) fn start(&mut self, at: Start) {
        let documents = self.project.documents();
        let open =
            self.tree.as_ref().and_then(|file| assets::in_file(documents, file)).filter(|it| it.kind == Kind::Scene);
        let scene = if at != Start::AtStartScene { open } else { assets::start_scene(documents).or(open) };
        let options = Options {
            scene: scene.map(|it| it.id.to_owned()),
            seed: fastrand::u32(..).into(),
            saves: if self.release().is_some() { Default::default() } else { self.saves.clone() },
            stays_in_scene: at == Start::InEditor,
            ..Options::default()
        };
        self.begin(|_| Ok((Past { options, ..Past::default() }, Vec::new())), false);
    }

    /// Puts a recording on the timeline, with the release that has made it if the project has changed since.
    pub(crate) fn open_recording(&mut self, file: &Path) {
        let recording = match read_recording(file) {
            Ok(recording) => recording,
            Err(error) => return self.say(Tone::Error, format!("The game cannot start: {error}")),
        };
        let release = self.project.release_for(&recording.beginning);
        let open = |session: &mut Self| {
            let fingerprint = session.project.documents().fingerprint();
            let admit = |pack: &Pack| {
                let warnings =
                    recording.admit(&Pack { fingerprint, settings: pack.settings.clone(), ..Pack::default() })?;
                Ok((recording.into(), warnings))
            };
            session.begin(admit, true);
        };
        match release {
            Some(release) => self.play_release(release, open),
            None => open(self),
        }
    }

    pub(crate) fn open_test(&mut self, file: &str) {
        let test = self.project.documents().tests[file].clone();
        let options = Options { scene: test.scene.clone(), seed: test.seed as u64, ..Options::default() };
        let tape = |pack: &Pack| test.tape(file, &pack.settings.input).map_err(|it| it[0].message.clone());
        self.begin(|pack| Ok((Past { options, tape: tape(pack)?, ..Past::default() }, Vec::new())), true);
    }

    pub(crate) fn open_last_run(&mut self) {
        let last = self.last_run.clone();
        last.into_iter().for_each(|past| self.begin(|_| Ok((past, Vec::new())), true));
    }

    /// `past` also gives what there is to warn of.
    fn begin(&mut self, past: impl FnOnce(&Pack) -> Result<(Past, Vec<String>), Box<dyn Error>>, is_of_another: bool) {
        if self.play.is_some() {
            return self.say(Tone::Warning, "Stop the game first.");
        }
        let build = self.project.build_with(&self.library, DEBUGGED);
        if build.has_errors() {
            self.reveal(Panel::Console);
            return self.say(Tone::Error, "The game cannot play while the project has errors. The console lists them.");
        }
        let start = || -> Result<_, Box<dyn Error>> {
            let (past, warnings) = past(&build.pack)?;
            Ok((Debugger::new(&Game::load(build.pack, &self.registry)?, past)?, warnings))
        };
        let (debugger, warnings) = match start() {
            Ok(started) => started,
            Err(error) => return self.say(Tone::Error, format!("The game cannot start: {error}")),
        };
        let (run, documents, selection) = (debugger.run(), self.project.documents(), self.selection.clone());
        if let Selection::Object(subject) = &selection
            && documents.scenes.get(&subject.file).is_some_and(|scene| scene.id == run.scene())
        {
            self.selection = run.find(&subject.id).map_or(Selection::Project, Selection::Live);
        }
        let panel = if debugger.timeline().options().stays_in_scene { Panel::Scene } else { Panel::Game };
        self.play = Some(Play {
            live: Live::new(run.game().clone(), documents, DEBUGGED),
            debugger,
            picture: Picture::default(),
            is_paused: is_of_another,
            steps: false,
            takes_over: false,
            is_out_of_hand: is_of_another,
            is_profiled: false,
            pacer: Pacer::new(documents.settings.ticks_per_second),
            shown: None,
            speakers: Speakers::default(),
            before: documents.clone(),
            tunings: Vec::new(),
            offer: None,
            selection,
            is_of_another,
        });
        self.log = Log::default();
        for warning in warnings {
            self.log.add(0, Tone::Warning, &warning, None);
            self.say(Tone::Warning, warning);
        }
        self.reveal(panel);
        self.debug(Debugger::start);
    }

    /// Changes the running game, and notes that for Stop to offer.
    pub(crate) fn change(&mut self, change: Change) {
        let Some(play) = &mut self.play else { return };
        let tuning = Tuning::of(&change, play.debugger.run(), &self.compiled.documents);
        if let Some(tuning) = tuning.filter(|_| self.set_aside.is_none()) {
            play.tunings.retain(|it| it.target != tuning.target);
            play.tunings.push(tuning);
        }
        play.debugger.change(change);
    }

    /// The files that have been edited since Play.
    pub(crate) fn edited_in_play(&self) -> Vec<String> {
        self.play.as_ref().map(|play| self.project.documents().changed_files(&play.before)).unwrap_or_default()
    }

    /// Stops, or first makes an [`Offer`] of what was edited.
    pub(crate) fn ask_to_stop(&mut self) {
        let files = Some((self.edited_in_play(), true)).filter(|(files, _)| !files.is_empty());
        let Some(play) = self.play.as_mut().filter(|play| play.offer.is_none()) else { return };
        if files.is_none() && play.tunings.is_empty() {
            return self.stop();
        }
        play.is_paused = true;
        play.offer = Some(Offer { files, values: play.tunings.iter().map(|it| (it.clone(), true)).collect() });
    }

    /// Keeps what the offer has chosen, and without one the edits to graphs. Undo takes either choice back.
    pub(crate) fn stop(&mut self) {
        let Some(Play { debugger, before, offer, selection, is_of_another, .. }) = self.play.take() else { return };
        let was_release = self.leave_release();
        if !is_of_another && !was_release {
            let mut run = debugger.timeline().run().clone();
            let settings = run.settings_command();
            run.slot_commands().chain(settings).for_each(|command| command.apply(&mut self.saves));
        }
        if !is_of_another || was_release {
            self.last_run = Some(debugger.timeline().past()).filter(|it| it.tape.ticks() > 0);
        }
        if let Some(Offer { files, values }) = offer {
            if files.is_some_and(|(_, keeps)| !keeps) {
                self.project.edit("Discard the edits from Play", |documents| *documents = before);
            }
            let kept = values.iter().filter(|(_, keeps)| *keeps);
            self.project.edit("Keep the values from Play", |documents| kept.for_each(|(it, _)| it.apply(documents)));
        }
        if matches!(self.selection, Selection::Live(_) | Selection::LiveGroup(_)) {
            self.selection = selection;
        }
        self.compile();
        let is_on_graph = self.graph.clone().is_some_and(|file| self.selection == Selection::Asset(file));
        self.reveal(if is_on_graph { Panel::Graph } else { Panel::Scene });
    }
}
