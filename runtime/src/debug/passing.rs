//! A watched flow as it passes one probe.

use slotmap::SecondaryMap;
use smallvec::SmallVec;
use spindle_formats::Place;
use spindle_formats::probes::{Probe, ProbedValue};
use spindle_vm::{GraphId, InstanceKey, Occasion, Sight, Slot, Watch};

use super::subject::Reading;
use crate::game::Game;
use crate::state::State;
use crate::world::ObjectKey;

/// A node as the editor knows it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeRef {
    pub file: String,
    pub node: String,
}

impl NodeRef {
    pub(super) fn of(game: &Game, graph: GraphId, node: u32) -> Self {
        let graph = game.program().graph(graph);
        Self { file: graph.file_of(node).into(), node: graph.nodes[node as usize].clone() }
    }

    pub fn place(&self) -> Place {
        Place::file(&self.file).key("nodes").key(&self.node)
    }

    /// Its indexes among a graph's nodes, into which it may have been compiled from a library.
    pub(super) fn within<'a>(&'a self, game: &'a Game, graph: GraphId) -> impl Iterator<Item = u32> {
        let graph = game.program().graph(graph);
        let is_there = graph.file == self.file || graph.borrowed.iter().any(|(_, file)| *file == self.file);
        let nodes = (0..).zip(if is_there { &graph.nodes[..] } else { &[] });
        nodes.filter(|&(index, id)| *id == self.node && graph.file_of(index) == self.file).map(|(index, _)| index)
    }
}

/// A moment within a tick, which is the same whenever that tick is run and whoever else is watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(pub(super) Option<InstanceKey>, u32);

impl Spot {
    /// No tick has it.
    pub(super) const NONE: Self = Self(None, 0);
}

/// Gives each passing and each fault of a tick its spot.
#[derive(Default)]
pub(super) struct Spots {
    probes: SecondaryMap<InstanceKey, u32>,
    faults: u32,
}

impl Spots {
    pub(super) fn next(&mut self, sight: &Sight) -> Spot {
        let instance = Some(sight.instance).filter(|_| sight.occasion != Occasion::Fault);
        let count = instance.and_then(|it| self.probes.entry(it)).map_or(&mut self.faults, |it| it.or_default());
        *count = count.wrapping_add(1);
        Spot(instance, *count)
    }
}

pub(super) fn watch_all(watch: &mut Watch) {
    watch.graphs.iter_mut().for_each(|graph| graph.rows = usize::MAX);
}

#[derive(Clone, Copy)]
pub(super) struct Passing<'a> {
    pub state: &'a State,
    pub sight: &'a Sight<'a>,
    /// Its index among its graph's.
    pub index: usize,
    pub probe: &'a Probe,
}

impl<'a> Passing<'a> {
    /// None unless the flow is at a stop.
    pub(super) fn all(state: &'a State, sight: &'a Sight<'a>) -> impl Iterator<Item = Self> {
        let probes = if sight.occasion == Occasion::Stop { state.game.probes(sight.graph) } else { &[] };
        let first = probes.partition_point(|probe| (probe.pc as usize) < sight.pc);
        let here = (first..).zip(&probes[first..]).take_while(|(_, probe)| probe.pc as usize == sight.pc);
        here.map(move |(index, probe)| Self { state, sight, index, probe })
    }

    pub(super) fn node(&self) -> NodeRef {
        NodeRef::of(&self.state.game, self.sight.graph, self.probe.node)
    }

    /// The one whose behavior's node it is.
    pub(super) fn object(&self) -> ObjectKey {
        let called = self.probe.object.map(|register| ObjectKey::from_slot(self.sight.register(register)));
        called.or_else(|| self.state.behaviors.store.owner_of(self.sight.instance)).unwrap_or_default()
    }

    /// How many calls and sides it lies in.
    pub(super) fn depth(&self) -> usize {
        let State { game, behaviors, .. } = self.state;
        let callers = self.sight.callers(&behaviors.store);
        self.probe.calls.len() + callers.map(|it| 1 + inlined_calls(game, it.graph, it.pc).len()).sum::<usize>()
    }

    pub(super) fn slots(&self, value: &ProbedValue) -> SmallVec<[Slot; 2]> {
        value.registers.iter().map(|&register| self.sight.register(register)).collect()
    }

    pub(super) fn read(&self, value: &ProbedValue) -> Reading {
        Reading::of(self.state, &value.ty, &self.slots(value))
    }
}

/// The calls that an instruction is inlined in, innermost first: those of its node's last probe.
pub(super) fn inlined_calls(game: &Game, graph: GraphId, pc: usize) -> &[u32] {
    let (probes, node) = (game.probes(graph), game.program().graph(graph).origins[pc]);
    let before = &probes[..probes.partition_point(|probe| probe.pc as usize <= pc)];
    // A pure node has its probe after its instructions.
    let mut own = before.iter().rev().take(64).chain(probes[before.len()..].iter().take(64));
    own.find(|probe| probe.node == node).map_or(&[], |probe| &probe.calls)
}
