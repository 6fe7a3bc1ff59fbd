//! What one object's behaviors have been doing: which wires their flows have passed, and what their nodes last gave.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spindle_formats::probes::Point;
use spindle_vm::{GraphId, Slot, Watch};

use super::passing::{NodeRef, Passing};
use crate::compound::excerpt;
use crate::run::Run;
use crate::state::State;
use crate::world::ObjectKey;

const MOST_EVENTS: usize = 40;
/// How often in a tick values are made text before each node, which shows a list as it was then. Past that they are when
/// their flow rests, so a long loop costs little.
const MOST_SETTLINGS: u32 = 256;

type Slots = SmallVec<[Slot; 4]>;

/// Ticks are those of the timeline.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub(super) object: ObjectKey,
    pub nodes: BTreeMap<NodeRef, NodeTrace>,
    /// The latest first.
    pub events: VecDeque<Heard>,
    tick: u64,
    settlings: u32,
    /// The probes that have been passed since values were last made text: when in that time, and with which slots.
    pending: FxHashMap<(u16, usize), (u64, Slots)>,
    passings: u64,
}

#[derive(Clone, Debug, Default)]
pub struct NodeTrace {
    /// When it last ran.
    pub tick: u64,
    /// By their names.
    pub outputs: BTreeMap<String, String>,
    /// When a flow last went from it to each other node.
    pub wires: BTreeMap<String, u64>,
}

/// An event that was heard in each tick from one to another.
#[derive(Clone, Debug)]
pub struct Heard {
    pub node: NodeRef,
    pub ticks: [u64; 2],
}

impl Trace {
    pub(super) fn of(object: ObjectKey) -> Self {
        Self { object, ..Self::default() }
    }

    pub fn object(&self) -> ObjectKey {
        self.object
    }

    /// If the tick has been run before, what it did then is forgotten.
    pub(super) fn begin_tick(&mut self, tick: u64) {
        let is_again = std::mem::replace(&mut self.tick, tick) == tick;
        self.settlings = 0;
        if !is_again {
            return;
        }
        self.nodes.retain(|_, node| node.tick < tick);
        self.events.retain(|event| event.ticks[0] < tick);
        self.events.iter_mut().for_each(|event| event.ticks[1] = event.ticks[1].min(tick - 1));
    }

    pub(super) fn watch(&self, state: &State, watch: &mut Watch) {
        watch.owner = self.object;
        // A small function that is called on the object runs as a part of its caller.
        let store = &state.behaviors.store;
        for own in store.on(self.object).filter_map(|it| store.graph_of(it)) {
            let file = &state.game.program().graph(own).file;
            for ((id, graph), watched) in
                (0..).map(GraphId).zip(&state.game.pack().program.graphs).zip(&mut watch.graphs)
            {
                let may_call = id == own || graph.borrowed.iter().any(|it| it.1 == *file);
                if may_call
                    && state.game.probes(id).iter().any(|it| it.object.is_some() && graph.file_of(it.node) == file)
                {
                    watched.rows = usize::MAX;
                }
            }
        }
    }

    pub(super) fn pass(&mut self, passing: &Passing) {
        if passing.object() != self.object {
            return;
        }
        let values = if passing.probe.point == Point::Gave { &passing.probe.values[..] } else { &[] };
        let slots = values.iter().flat_map(|value| passing.slots(value)).collect();
        self.passings += 1;
        self.pending.insert((passing.sight.graph.0, passing.index), (self.passings, slots));
        if passing.probe.point.is_step() && self.settlings < MOST_SETTLINGS {
            self.settlings += 1;
            self.settle(passing.state);
        }
    }

    /// Must be called before the flow's texts and lists can go.
    pub(super) fn settle(&mut self, state: &State) {
        let mut pending: Vec<_> = self.pending.drain().collect();
        pending.sort_unstable_by_key(|&(_, (order, _))| order);
        for ((graph, index), (_, slots)) in pending {
            let (game, graph) = (&state.game, GraphId(graph));
            let (probe, mut slots) = (&game.probes(graph)[index], &slots[..]);
            let node = NodeRef::of(game, graph, probe.node);
            if probe.point == Point::Begin {
                self.hear(node.clone());
            }
            let trace = self.nodes.entry(node).or_default();
            trace.tick = self.tick;
            match probe.point {
                Point::Wire(to) => _ = trace.wires.insert(NodeRef::of(game, graph, to).node, self.tick),
                Point::Gave => trace.outputs.extend(probe.values.iter().map_while(|value| {
                    Some((value.name.clone(), excerpt(state, &value.ty, slots.split_off(..value.registers.len())?)))
                })),
                Point::Begin | Point::Node => {}
            }
        }
    }

    fn hear(&mut self, node: NodeRef) {
        match self.events.iter_mut().find(|it| it.node == node).filter(|it| it.ticks[1] + 1 >= self.tick) {
            Some(event) => event.ticks[1] = self.tick,
            None => {
                self.events.push_front(Heard { node, ticks: [self.tick; 2] });
                // One that is heard in every tick stays, however long ago it began.
                if self.events.len() > MOST_EVENTS {
                    let oldest = (0..self.events.len()).rev().min_by_key(|&index| self.events[index].ticks[1]);
                    self.events.remove(oldest.unwrap_or_default());
                }
            }
        }
    }
}

impl Run {
    /// Where an object's flows wait, each with its seconds left if it waits for a time.
    pub fn waiting_flows(&self, object: ObjectKey) -> Vec<(NodeRef, Option<f64>)> {
        let State { game, behaviors, .. } = &self.state;
        let instances = behaviors.store.on(object).filter_map(|it| Some((it, behaviors.store.graph_of(it)?)));
        let flows = instances.flat_map(|(instance, graph)| {
            let node = move |pc: usize| NodeRef::of(game, graph, game.program().graph(graph).origins[pc]);
            behaviors.store.waiting(instance).map(move |flow| (node(flow.pc), flow.seconds_left))
        });
        flows.take(MOST_EVENTS).collect()
    }
}
