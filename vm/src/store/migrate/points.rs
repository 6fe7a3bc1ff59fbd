//! Finding a waiting flow's place in a graph's new code, by the nodes that it is at.

use super::Versions;
use crate::heap::Carrier;
use crate::{Event, Frame, Graph, GraphId, Handler, HandlerId, Linked, Op, Operand};

/// An instruction that has a frame map.
#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    program: &'a Linked,
    id: GraphId,
    pub graph: &'a Graph,
    pub pc: usize,
}

/// A node's file and id.
fn name(graph: &Graph, node: u32) -> [&str; 2] {
    // A graph's own file may have been moved.
    [Some(graph.file_of(node)).filter(|&file| file != graph.file).unwrap_or(""), &graph.nodes[node as usize]]
}

impl<'a> Point<'a> {
    pub(super) fn new(program: &'a Linked, id: GraphId, pc: usize) -> Self {
        Self { program, id, graph: program.graph(id), pc }
    }

    pub(super) fn frame(self) -> &'a Frame {
        self.graph.frame_at(self.pc)
    }

    fn node(self) -> [&'a str; 2] {
        name(self.graph, self.graph.origins[self.pc])
    }

    fn op(self) -> Op {
        self.program.linked(self.id).code[self.pc].op
    }

    pub(super) fn operand(self, wanted: Operand) -> Option<u32> {
        self.graph.code[self.pc].values().find(|&(operand, _)| operand == wanted).map(|(_, value)| value)
    }

    /// The index of the handler whose code it lies in.
    fn handler(self) -> usize {
        self.graph.handlers.partition_point(|handler| handler.entry as usize <= self.pc) - 1
    }

    fn event_of(self, handler: usize) -> &'a Event {
        &self.program.program().events[self.graph.handlers[handler].event.0 as usize]
    }

    /// That of the function which it lies in, unless that is inlined.
    fn function(self) -> Option<&'a Event> {
        self.graph.is_function(&self.graph.handlers[self.handler()]).then(|| self.event_of(self.handler()))
    }

    /// That of the function which it calls.
    fn callee(self) -> Option<&'a Event> {
        match self.op() {
            Op::CallFunction => Some(self.event_of(self.operand(Operand::Function)? as usize)),
            Op::CallOn => Some(&self.program.program().events[self.operand(Operand::Event)? as usize]),
            _ => None,
        }
    }

    /// The loops, sequences and inlined calls around it, and last its event.
    fn surroundings(self) -> impl Iterator<Item = ([&'a str; 2], Result<u32, &'a str>)> {
        let scope = move |index: Option<u32>| index.map(|index| &self.graph.scopes[index as usize]);
        let scopes = std::iter::successors(scope(self.frame().scope), move |inner| scope(inner.parent));
        let event = (self.graph.handlers[self.handler()].node, Err(&*self.event_of(self.handler()).name));
        scopes.map(|it| (it.node, Ok(it.output))).chain([event]).map(move |(node, way)| (name(self.graph, node), way))
    }
}

/// The new places of a flow's frames, which are given innermost first. None if it cannot go on.
///
/// A node has a point for each event and scope that it can be reached in. The flow goes on at the one that is most like
/// its own, so a wait can be moved into a loop or out of a sequence.
pub(super) fn find(versions: &Versions, carrier: &mut Carrier, id: GraphId, old: &[usize]) -> Option<Vec<usize>> {
    let new_id = versions.graph(id);
    let code = &versions.new.linked(new_id).code;
    let mut is_same = |old: Option<&Event>, new: Option<&Event>| match old.zip(new) {
        Some((old, new)) => old.topic == new.topic && carrier.all_fit(&old.results, &new.results),
        None => old.is_none() && new.is_none(),
    };
    let found = |&pc: &usize| {
        let old = Point::new(versions.old, id, pc);
        let (op, wanted, around) = (old.op(), old.node(), Vec::from_iter(old.surroundings()));
        let points = (0..code.len()).filter(|&pc| code[pc].op == op).map(|pc| Point::new(versions.new, new_id, pc));
        let fits = |it: &Point| {
            it.node() == wanted && is_same(old.function(), it.function()) && is_same(old.callee(), it.callee())
        };
        let unlikeness = |it: &Point| {
            let shared = it.surroundings().filter(|scope| around.contains(scope)).count();
            around.len() - shared.min(around.len()) + it.surroundings().count() - shared
        };
        points.filter(fits).min_by_key(unlikeness).map(|it| it.pc)
    };
    old.iter().map(found).collect()
}

/// The event node that a flow has begun at, or else the one whose code its outermost frame lies in.
pub(super) fn handler(versions: &Versions, id: GraphId, old: HandlerId, outermost: Point) -> HandlerId {
    let graph = versions.old.graph(id);
    let old = &graph.handlers[old.0 as usize];
    let event = versions.event(&versions.old.program().events[old.event.0 as usize]);
    let is_it = |it: &Handler| Some(it.event) == event && name(outermost.graph, it.node) == name(graph, old.node);
    HandlerId(outermost.graph.handlers.iter().position(is_it).unwrap_or_else(|| outermost.handler()) as u32)
}
