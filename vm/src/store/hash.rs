//! The store's part of the state hash: texts and lists by content, owners by number, and flows by their frame maps.

use slotmap::Key;

use super::sleep::{Sleeper, State};
use super::{Address, Flow, Store, Task};
use crate::heap::Digests;
use crate::{GraphId, Heap, Kind, OwnerKey, StateHasher};

impl Store {
    /// `number` must tell owners apart in a way that does not depend on their keys, and give 0 for one that is gone.
    pub fn hash(&self, heap: &Heap, number: &dyn Fn(OwnerKey) -> u64, hasher: &mut StateHasher) {
        let (program, digests) = (self.program.program(), &mut Digests::new(heap, number));
        for (variable, &value) in program.shared.iter().zip(&self.shared) {
            digests.hash(variable.initial.kind, value, hasher);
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
                    digests.hash(variable.initial.kind, table.variables.column(column)[row], hasher);
                }
                hasher.count(self.sleepers.chain(instance.sleepers).count());
                for (_, sleeper) in self.sleepers.chain(instance.sleepers) {
                    self.hash_sleeper(instance.graph, sleeper, digests, hasher);
                }
            }
        }
        self.hash_mail(digests, hasher);
    }

    fn hash_sleeper(&self, graph: GraphId, sleeper: &Sleeper, digests: &mut Digests, hasher: &mut StateHasher) {
        hasher.int(sleeper.number);
        let (state, time) = match sleeper.state {
            State::Queued { clock, end } => (clock as u64, end),
            State::Held { left } => (2, left),
            State::Listening { signal } => (3, signal as f64),
            State::Due { late } => (4, late),
            State::Hearing(_) => (5, 0.0),
            State::Joining(join) => (6, self.joins.get(join).map_or(0, |join| join.running).into()),
        };
        hasher.int(state);
        hasher.float(time);
        match &sleeper.task {
            Task::Timer { event, period } => {
                hasher.text(&self.program.program().events[event.0 as usize].topic);
                hasher.float(period.unwrap_or(-1.0));
            }
            Task::Flow(flow) => self.hash_flow(graph, flow, digests, hasher),
        }
    }

    fn hash_flow(&self, id: GraphId, flow: &Flow, digests: &mut Digests, hasher: &mut StateHasher) {
        let graph = self.program.graph(id);
        let parent = self.ancestors(flow.lineage.parent).next().map_or(0, |waiter| self.sleepers.number(waiter));
        [parent, flow.lineage.side.into(), flow.lineage.task, flow.depth.into()]
            .into_iter()
            .for_each(|it| hasher.int(it));
        for (pc, values) in flow.frames(&self.program, id) {
            let frame = graph.frame_at(pc);
            hasher.text(graph.node_at(pc));
            let scope = |index: Option<u32>| index.map(|index| &graph.scopes[index as usize]);
            for scope in std::iter::successors(scope(frame.scope), |inner| scope(inner.parent)) {
                hasher.text(&graph.nodes[scope.node as usize]);
                hasher.int(scope.output.into());
            }
            let live = frame.live.iter().map(|saved| saved.is_read.then_some((saved.name.as_str(), saved.register)));
            for (held, &value) in live.chain(frame.results.iter().map(|&it| Some(("", it)))).zip(values) {
                let Some((name, register)) = held else { continue };
                hasher.text(name);
                digests.hash(graph.registers[usize::from(register)], value, hasher);
            }
        }
    }

    fn hash_mail(&self, digests: &mut Digests, hasher: &mut StateHasher) {
        let program = self.program.program();
        for (to, event, slots) in [&self.mail.queue, &self.mail.held].iter().flat_map(|it| it.iter(&program.events)) {
            hasher.text(&event.topic);
            match to {
                Address::Object(owner) => digests.hash(Kind::Object, owner.to_slot(), hasher),
                Address::Tag(tag) => digests.hash(Kind::Text, tag, hasher),
                Address::All => hasher.bool(true),
                Address::Behavior(key) => {
                    let Some(instance) = self.instances.get(key) else { continue };
                    digests.hash(Kind::Object, instance.owner.to_slot(), hasher);
                    hasher.text(&self.program.graph(instance.graph).id);
                }
            }
            event.arguments.iter().zip(slots).for_each(|(&kind, &slot)| digests.hash(kind, slot, hasher));
        }
    }
}
