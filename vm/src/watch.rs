//! Watching flows as they run, which never changes what they do.
//!
//! A watched instance runs the same bytecode as any other, alone and an instruction at a time. Its host is shown the
//! flow at each of the stops that it has asked for. The other instances of its graph stay in their blocks.

use std::sync::Arc;

use crate::scalar::{Cursor, callers};
use crate::store::Lineage;
use crate::{GraphId, HandlerId, InstanceKey, Origin, OwnerKey, Register, Slot, Store};

#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// All instances on it are watched.
    pub owner: OwnerKey,
    /// One for each graph of the program.
    pub graphs: Vec<WatchedGraph>,
}

#[derive(Clone, Debug, Default)]
pub struct WatchedGraph {
    /// How many of its table's first rows are watched.
    pub rows: usize,
    /// For each instruction, whether a watched flow is shown before it.
    pub stops: Arc<[bool]>,
}

impl Watch {
    /// That of the watched owner in a graph's table.
    pub(crate) fn row_of_owner(&self, store: &Store, graph: GraphId) -> Option<usize> {
        Some(store.instances[store.find(self.owner, graph)?].row as usize)
    }

    /// None unless this row is watched.
    pub(crate) fn stops(&self, store: &Store, graph: GraphId, row: usize) -> Option<&[bool]> {
        let WatchedGraph { rows, stops } = &self.graphs[usize::from(graph.0)];
        (row < *rows || self.row_of_owner(store, graph) == Some(row)).then_some(stops)
    }

    pub(crate) fn has_any_of(&self, store: &Store, graph: GraphId) -> bool {
        self.graphs[usize::from(graph.0)].rows > 0 || self.row_of_owner(store, graph).is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// A watched flow is before one of its stops.
    Stop,
    /// A watched flow has ended or gone to sleep.
    Rest,
    /// Any flow has come to a fault or an error, which has been reported.
    Fault,
}

/// A running flow.
pub struct Sight<'a> {
    pub occasion: Occasion,
    pub instance: InstanceKey,
    pub graph: GraphId,
    /// At a stop the next instruction, and else the last.
    pub pc: usize,
    registers: &'a [Slot],
    stack: &'a [Slot],
    handler: HandlerId,
    lineage: Lineage,
}

/// An instruction that a flow is at, or will come back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub instance: InstanceKey,
    pub graph: GraphId,
    pub pc: usize,
}

impl<'a> Sight<'a> {
    pub(crate) fn new(
        occasion: Occasion,
        (instance, cursor, lineage): (InstanceKey, &Cursor, Lineage),
        registers: &'a [Slot],
        stack: &'a [Slot],
    ) -> Self {
        let pc = cursor.pc - usize::from(occasion != Occasion::Stop);
        Self { occasion, instance, graph: cursor.graph, pc, registers, stack, handler: cursor.handler, lineage }
    }

    pub fn register(&self, register: Register) -> Slot {
        self.registers[usize::from(register)]
    }

    /// The calls that the flow is in, and the nodes that wait for it as a side, innermost first.
    pub fn callers<'s>(&'s self, store: &'s Store) -> impl Iterator<Item = Position> {
        let (instance, graph) = (self.instance, self.graph);
        let own = callers(&store.program.linked(graph).sites, self.stack);
        let waiters = store.ancestors(self.lineage.parent).filter_map(|key| store.waiting_flow(key));
        let theirs = waiters.flat_map(|(instance, graph, flow)| {
            flow.frames(&store.program, graph).map(move |(pc, _)| Position { instance, graph, pc })
        });
        own.map(move |(pc, _)| Position { instance, graph, pc }).chain(theirs)
    }

    /// The instance and the event node at which all of that has begun.
    pub fn root(&self, store: &Store) -> (InstanceKey, Origin) {
        let outermost = store.ancestors(self.lineage.parent).last().and_then(|key| store.waiting_flow(key));
        let (instance, graph, handler) =
            outermost.map_or((self.instance, self.graph, self.handler), |(it, graph, flow)| (it, graph, flow.handler));
        (instance, Origin { graph, node: store.program.graph(graph).handlers[handler.0 as usize].node })
    }
}
