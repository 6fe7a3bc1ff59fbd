//! The Profiler tab: where a tick's time goes, by system, graph and node.

use spindle_formats::counted;
use std::time::Duration;

use glam::Vec2;
use spindle_runtime::debug::{Batching, GraphProfile, NodeRef, Profile};

use super::debugger::describe;
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Rect, Row, theme};
use crate::session::Session;

const MOST_NODES: usize = 12;

#[derive(Default)]
pub(super) struct Profiler {
    /// The file of the graph whose nodes are listed.
    unfolded: Option<String>,
}

fn spelled(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        micros @ ..1000.0 => format!("{micros:.1} µs"),
        micros => format!("{:.2} ms", micros / 1000.0),
    }
}

/// A row with its share of the whole as a bar behind it.
fn timed(gui: &Gui, row: Row, time: Duration, whole: Duration) -> bool {
    let share = (time.as_secs_f32() / whole.as_secs_f32().max(1e-9)).min(1.0);
    let bar = Rect::sized(gui.cursor_screen_pos().into(), Vec2::new(gui.room() * share, Row::HEIGHT));
    gui.fill(bar, theme::faded(theme::ACCENT, 0.16), 2.0);
    Row { detail: &[row.detail, &spelled(time)].join("    "), ..row }.show(gui)
}

impl Profiler {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session) {
        let Some(play) = &mut session.play else {
            return gui.hint("During Play, and while this tab is in front, it shows where the time of a tick goes.");
        };
        let Profile { ticks, systems, graphs } = play.debugger.profile().unwrap_or_default();
        let whole = systems.iter().map(|it| it.1).chain(graphs.iter().map(|it| it.time)).sum();
        let mut chosen = None;
        gui.child_window("systems").size([(gui.room() * 0.36).floor(), 0.0]).build(|| {
            let _scope = gui.scope("Systems");
            let mean = format!("{} a tick", spelled(whole));
            let tip = format!("The mean of {ticks} ticks, without drawing.");
            play.is_profiled =
                !gui.section((Icon::Profiler, theme::ACCENT), &mean, &tip, Some((Icon::Reset, "Measure anew")));
            let mut rows: Vec<_> = systems.iter().map(|&(system, time)| (system.name(), time)).collect();
            rows.push(("Graphs", graphs.iter().map(|it| it.time).sum()));
            rows.sort_by_key(|it| std::cmp::Reverse(it.1));
            rows.into_iter().for_each(|(name, time)| _ = timed(gui, Row::new(name), time, whole));
        });
        gui.same_line();
        gui.child_window("graphs").build(|| {
            let _scope = gui.scope("Graphs");
            graphs.is_empty().then(|| gui.hint("No graph has run since the measuring began."));
            graphs.iter().for_each(|graph| chosen = self.graph(gui, session, graph, whole).or(chosen.take()));
        });
        chosen.inspect(|node| session.go_to(&node.place()));
    }

    /// Gives the node that was clicked.
    fn graph(&mut self, gui: &Gui, session: &Session, profile: &GraphProfile, whole: Duration) -> Option<NodeRef> {
        let (documents, GraphProfile { file, instances, time, batching, nodes }) =
            (&session.compiled.documents, profile);
        let graph = documents.graphs.get(file)?;
        let (name, is_unfolded) = (graph.name.as_ref().unwrap_or(&graph.id), self.unfolded.as_ref() == Some(file));
        let (mark, verdict) = match batching {
            Batching::Batched => (Some((Icon::Check, theme::SCENE, "Batched")), ", batched"),
            Batching::Hindered { .. } | Batching::Scattered => {
                (Some((Icon::Warning, theme::WARNING, "Not batched")), ", not batched")
            }
            Batching::NoNeed | Batching::TooFew => (None, ""),
        };
        let detail = format!("{}{verdict}", counted(*instances, "object"));
        let row = Row { mark, detail: &detail, ..Row::new(name) }
            .icon(if is_unfolded { Icon::Opened } else { Icon::Closed }, theme::DIM);
        if timed(gui, row, *time, whole) {
            self.unfolded = (!is_unfolded).then(|| file.clone());
        }
        is_unfolded.then_some(())?;
        let (_scope, mut chosen) = (gui.scope(name), None);
        gui.indent_by(24.0);
        let verdict = match batching {
            Batching::Batched => "Its objects run together, many in one go.".into(),
            Batching::NoNeed => {
                "It has no event that all its objects hear at once, so there is nothing to batch.".into()
            }
            Batching::TooFew => "It has too few objects to gain from batching.".into(),
            Batching::Scattered => {
                "Its objects mostly run one by one: few are awake at once, or it has a breakpoint.".into()
            }
            Batching::Hindered { node, because } => {
                let [kind, _] = describe(documents, node);
                format!("Its objects run one by one from {kind} ({}) on, which {because}.", node.node)
            }
        };
        gui.paragraph("Batching", theme::LABEL, &verdict);
        if let Batching::Hindered { node, .. } = batching {
            chosen = gui.action(Some(Icon::Open), "Show that node", 0.0).then(|| node.clone());
        }
        for (node, share) in nodes.iter().take(MOST_NODES) {
            let [kind, _] = describe(documents, node);
            let row = Row { name: Some(&node.node), detail: &node.node, ..Row::new(&kind) };
            chosen = timed(gui, row, *share, *time).then(|| node.clone()).or(chosen);
        }
        gui.unindent_by(24.0);
        chosen
    }
}
