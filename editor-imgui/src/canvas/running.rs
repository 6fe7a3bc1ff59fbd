//! What a graph shows of the running game: lit wires, last values, waits, breakpoints and the halt.

use std::collections::HashMap;

use glam::Vec2;
use spindle_formats::Type;
use spindle_project::edits::wires::Side;
use spindle_runtime::debug::{NodeRef, NodeTrace};

use super::Board;
use super::diagram::End;
use super::shape::Shape;
use crate::gui::Rect;
use crate::gui::fonts::SMALL;
use crate::gui::theme::{self, Rgba};

/// For how many ticks a wire glows after a flow has passed it.
const AFTERGLOW: f32 = 45.0;
const WIDEST_VALUE: f32 = 150.0;

/// A text whose numbers have three decimals at most.
fn shortened(text: &str) -> String {
    let mut decimals = None;
    let stays = |letter: &char| {
        decimals = if *letter == '.' { Some(0) } else { decimals.filter(|_| letter.is_ascii_digit()).map(|it| it + 1) };
        decimals.is_none_or(|it| it <= 3)
    };
    text.chars().filter(stays).collect()
}

impl Board<'_> {
    fn node_ref(&self, shape: &Shape) -> NodeRef {
        NodeRef { file: self.file.into(), node: shape.id.clone() }
    }

    fn trace_of(&self, shape: &Shape) -> Option<&NodeTrace> {
        self.session.play.as_ref()?.debugger.trace().nodes.get(&self.node_ref(shape))
    }

    /// From 1 for the present down to 0.
    fn glow(&self, tick: u64) -> f32 {
        let now = self.session.play.as_ref().map_or(0, |play| play.debugger.timeline().tick());
        (1.0 - now.saturating_sub(tick) as f32 / AFTERGLOW).max(0.0)
    }

    /// How much each of the diagram's wires glows, by its index. A flow goes through reroutes unseen.
    pub(super) fn glows(&self) -> HashMap<usize, f32> {
        let (shapes, wires, mut glows) = (&self.diagram.shapes, &self.diagram.wires, HashMap::new());
        let flows =
            || wires.iter().enumerate().filter(|(_, it)| it.0.output.side.is_flow() && self.session.play.is_some());
        let onward: HashMap<_, _> =
            flows().filter(|(_, it)| shapes[it.1.0].is_dot).map(|(index, it)| (it.1.0, index)).collect();
        for (first, (_, (from, _), _)) in flows() {
            let Some(trace) = self.trace_of(&shapes[*from]) else { continue };
            let way =
                || std::iter::successors(Some(first), |&it| onward.get(&wires[it].2.0).copied()).take(onward.len() + 1);
            let tick = way().filter_map(|it| trace.wires.get(&shapes[wires[it].2.0].id)).max();
            for (wire, glow) in way().zip(tick.map(|&it| self.glow(it)).into_iter().cycle()).filter(|it| it.1 > 0.0) {
                glows.entry(wire).and_modify(|it| *it = glow.max(*it)).or_insert(glow);
            }
        }
        glows
    }

    /// A text in a pill that begins at `left`.
    fn badge(&self, path: &str, left: Vec2, text: &str, color: Rgba) {
        let (gui, zoom) = (self.gui, self.view.zoom);
        let shown = gui.fitted(text, SMALL, WIDEST_VALUE);
        let pill = Rect::sized(left - Vec2::Y * 8.0 * zoom, Vec2::new(gui.width_of(&shown, SMALL) + 10.0, 16.0) * zoom);
        gui.fill(pill, theme::mix(theme::DEEP, color, 0.18), 4.0 * zoom);
        gui.write(pill.left(5.0 * zoom), SMALL * zoom, color, &shown);
        gui.record_area(path, text, pill, false);
    }

    /// The last value of an output.
    pub(super) fn last_value(&self, end: End) -> Option<&str> {
        let pin = Some(&self.diagram.socket(end).pin).filter(|pin| pin.side == Side::DataOut)?;
        Some(self.trace_of(&self.diagram.shapes[end.0])?.outputs.get(&pin.port)?)
    }

    pub(super) fn paint_running(&self) {
        let (gui, view, zoom, play) = (self.gui, self.view, self.view.zoom, self.session.play.as_ref());
        let waiting = play.map(|it| it.run().waiting_flows(it.debugger.trace().object())).unwrap_or_default();
        let stack = play.and_then(|it| it.debugger.halt()).map_or(&[][..], |halt| &halt.stack);
        for (index, shape) in self
            .diagram
            .shapes
            .iter()
            .enumerate()
            .filter(|_| play.is_some() || !self.session.debugging.breakpoints.is_empty())
        {
            let rect = view.rect_to_screen(shape.rect);
            if !rect.grown(WIDEST_VALUE * zoom).overlaps(view.area) {
                continue;
            }
            let node = self.node_ref(shape);
            if let Some(depth) = stack.iter().position(|it| it.0 == node) {
                gui.outline(
                    rect.grown(3.0),
                    theme::faded(theme::PLAYING, if depth == 0 { 1.0 } else { 0.4 }),
                    8.0 * zoom,
                    3.5,
                );
                gui.record_area(
                    &format!("{}/{}", shape.id, if depth == 0 { "Halted" } else { "Calling" }),
                    "",
                    rect,
                    false,
                );
            }
            if let Some(trap) = self.session.debugging.breakpoints.get(&node) {
                gui.disc(rect.min, (8.0 * zoom).max(5.0), theme::CANVAS);
                gui.disc(rect.min, (6.5 * zoom).max(4.0), if trap.is_off { theme::DIM } else { theme::ERROR });
                gui.record_area(&format!("{}/Breakpoint", shape.id), "", Rect::around(rect.min, 6.0), false);
            }
            let mut waits = waiting.iter().filter(|it| it.0 == node).map(|it| it.1).peekable();
            if waits.peek().is_some() {
                let (count, soonest) = (waits.clone().count(), waits.flatten().reduce(f64::min));
                let flows = if count == 1 { "waiting".into() } else { format!("{count} waiting") };
                let text = soonest.map_or(flows.clone(), |seconds| format!("{flows}, {seconds:.2} s left"));
                self.badge(
                    &format!("{}/Waiting", shape.id),
                    rect.min + Vec2::new(10.0, -12.0) * zoom,
                    &text,
                    theme::PLAYING,
                );
            }
            for (nth, socket) in shape.sockets.iter().enumerate().filter(|_| !shape.is_dot && zoom > 0.4) {
                if let Some((value, trace)) = self.last_value((index, nth)).zip(self.trace_of(shape)) {
                    let color = theme::mix(theme::DIM, socket.color(), self.glow(trace.tick));
                    let value = if socket.ty == Some(Type::Text) { value.into() } else { shortened(value) };
                    let left = rect.min + (socket.at + Vec2::new(8.0, -10.0)) * zoom;
                    self.badge(&format!("{}/last.{}", shape.id, socket.pin.port), left, &value, color);
                }
            }
        }
    }

    /// What the bar below the graph says of the traced object.
    pub(super) fn traced_caption(&self) -> Option<String> {
        let (run, context) = (self.session.play.as_ref()?.run(), self.session.context());
        let graph = self.session.compiled.documents.graphs.get(self.file)?;
        let Some((object, _)) = context.filter(|it| it.1 == graph.id || graph.library) else {
            return Some("No object has this behavior now.".into());
        };
        let states = run.machine_states(context).into_iter().map(|[machine, state]| format!("  {machine}: {state}."));
        Some(format!("Running on “{}”.{}", run.object(object)?.name(), String::from_iter(states)))
    }
}
