//! The store's part of the state hash: texts by content, owners by number, and flows by their frame maps.

use slotmap::Key;

use super::sleep::{Sleeper, State};
use super::{Store, Task};
use crate::{Graph, Heap, Kind, OwnerKey, Slot, StateHasher};

impl Store {
    /// `number` must tell owners apart in a way that does not depend on their keys, and give 0 for one that is gone.
    pub fn hash(&self, heap: &Heap, number: &dyn Fn(OwnerKey) -> u64, hasher: &mut StateHasher) {
        let slot = |hasher: &mut StateHasher, kind: Kind, slot: Slot| match kind {
            Kind::Int => hasher.int(slot),
            Kind::Float => hasher.float(f64::from_bits(slot)),
            Kind::Text => hasher.text(heap.text(slot)),
            Kind::Object => hasher.int(number(OwnerKey::from_slot(slot))),
        };
        let program = self.program.program();
        for (variable, &value) in program.shared.iter().zip(&self.shared) {
            slot(hasher, variable.initial.kind, value);
        }
        for (graph, table) in program.graphs.iter().zip(&self.tables) {
            hasher.text(&graph.id);
            table.silenced.iter().for_each(|&silenced| hasher.bool(silenced));
            hasher.count(table.instances.len() - table.gaps);
            for (row, &key) in table.instances.iter().enumerate().filter(|(_, key)| !key.is_null()) {
                let instance = &self.instances[key];
                hasher.int(number(instance.owner));
                hasher.bool(instance.started);
                for (column, variable) in graph.variables.iter().enumerate() {
                    slot(hasher, variable.initial.kind, table.variables.column(column)[row]);
                }
                hasher.count(self.sleepers.chain(instance.sleepers).count());
                for (_, sleeper) in self.sleepers.chain(instance.sleepers) {
                    self.hash_sleeper(graph, sleeper, slot, hasher);
                }
            }
        }
    }

    fn hash_sleeper(
        &self,
        graph: &Graph,
        sleeper: &Sleeper,
        slot: impl Fn(&mut StateHasher, Kind, Slot),
        hasher: &mut StateHasher,
    ) {
        hasher.int(sleeper.number);
        let (state, time) = match sleeper.state {
            State::Queued { clock, end } => (clock as u64, end),
            State::Held { left } => (2, left),
            State::Listening { signal } => (3, signal as f64),
            State::Due { late } => (4, late),
        };
        hasher.int(state);
        hasher.float(time);
        match &sleeper.task {
            Task::Timer { event, period } => {
                hasher.text(&self.program.program().events[event.0 as usize].topic);
                hasher.float(period.unwrap_or(-1.0));
            }
            Task::Flow(flow) => {
                let frame = flow.frame(graph);
                hasher.text(graph.node_at(flow.pc as usize));
                let scope = |index: Option<u32>| index.map(|index| &graph.scopes[index as usize]);
                for scope in std::iter::successors(scope(frame.scope), |inner| scope(inner.parent)) {
                    hasher.text(&graph.nodes[scope.node as usize]);
                    hasher.int(scope.output.into());
                }
                for (saved, &value) in frame.live.iter().zip(&flow.values) {
                    hasher.text(&saved.name);
                    slot(hasher, graph.registers[usize::from(saved.register)], value);
                }
            }
        }
    }
}
