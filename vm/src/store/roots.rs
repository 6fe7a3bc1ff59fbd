//! All that keeps texts and lists alive, beside the flow that is running.

use super::{Address, Store};
use crate::heap::Marker;
use crate::{Graph, Slot};

/// Marks the values of the frame map at `pc`, with its results if they follow.
pub(crate) fn mark_frame(marker: &mut Marker, graph: &Graph, pc: usize, values: &[Slot]) {
    let frame = graph.frame_at(pc);
    for (&register, &slot) in frame.live.iter().map(|saved| &saved.register).chain(&frame.results).zip(values) {
        marker.mark(graph.registers[usize::from(register)], slot);
    }
}

impl Store {
    pub(crate) fn mark(&self, marker: &mut Marker) {
        let program = self.program.program();
        program.shared.iter().zip(&self.shared).for_each(|(variable, &slot)| marker.mark(variable.initial.kind, slot));
        for (table, graph) in self.tables.iter().zip(&program.graphs) {
            let kinds = graph.variables.iter().map(|variable| variable.initial.kind).enumerate();
            for (column, kind) in kinds.filter(|(_, kind)| kind.is_handle()) {
                table.variables.column(column).iter().for_each(|&slot| marker.mark(kind, slot));
            }
        }
        for (instance, flow) in self.sleepers.flows() {
            let graph = self.instances[instance].graph;
            for (pc, values) in flow.frames(&self.program, graph) {
                mark_frame(marker, self.program.graph(graph), pc, values);
            }
        }
        for (to, event, slots) in [&self.mail.queue, &self.mail.held].iter().flat_map(|it| it.iter(&program.events)) {
            if let Address::Tag(tag) = to {
                marker.mark(crate::Kind::Text, tag);
            }
            event.arguments.iter().zip(slots).for_each(|(&kind, &slot)| marker.mark(kind, slot));
        }
    }
}
