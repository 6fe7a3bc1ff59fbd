//! Warnings about graphs that compile, but cannot be what the designer meant.
//!
//! Each takes linear time, and stays quiet where it is not sure. They look at graphs as drawn: disabling a node is
//! meant, so it brings no warning to the nodes around it, and a disabled node gets none.

mod unread;
mod wiring;

use spindle_formats::documents::PortRef;
use spindle_formats::{Diagnostic, Place};

use super::check::{CheckedNode, NodeId};
use crate::symbols::{GraphSymbol, Symbols};

/// Is shown each graph in turn.
#[derive(Default)]
pub(crate) struct Lints<'a> {
    found: Vec<Diagnostic>,
    reads: unread::Reads<'a>,
}

/// A checked graph without its hidden nodes, and with its wires as the file has them.
struct Drawing<'a, 'n> {
    symbol: &'a GraphSymbol<'a>,
    nodes: &'n [CheckedNode<'a>],
    data: Wires<'a>,
    flows: Wires<'a>,
}

/// For each node, the ports that it keeps wires at, and the nodes at their far ends.
struct Wires<'a> {
    all: Vec<(&'a str, NodeId)>,
    /// Where each node's begin, and where the last one's end.
    starts: Vec<usize>,
}

impl<'a> Wires<'a> {
    fn new<W>(symbol: &GraphSymbol, kept: impl Iterator<Item = W>) -> Self
    where
        W: IntoIterator<Item = (&'a String, &'a PortRef)>,
    {
        let mut wires = Self { all: Vec::new(), starts: vec![0] };
        let found =
            |(port, far): (&'a String, &PortRef)| Some((&**port, symbol.document.nodes.get_index_of(&far.node)?));
        for node in kept {
            wires.all.extend(node.into_iter().filter_map(found));
            wires.starts.push(wires.all.len());
        }
        wires
    }

    /// Adds the flow wires that need not be drawn: from a function's `on_call` to its only `return`.
    fn with_implied(self, nodes: &[CheckedNode]) -> Self {
        let mut wires = Self { all: Vec::with_capacity(self.all.len()), starts: vec![0] };
        for (index, node) in nodes[..self.starts.len() - 1].iter().enumerate() {
            let implied = node.flows.first().filter(|_| node.document.then.is_empty()).and_then(|flow| flow.target);
            wires.all.extend(self.of(index).iter().copied().chain(implied.map(|far| ("out", far))));
            wires.starts.push(wires.all.len());
        }
        wires
    }

    fn of(&self, node: NodeId) -> &[(&'a str, NodeId)] {
        &self.all[self.starts[node]..self.starts[node + 1]]
    }

    /// For each node, whether it is at the far end of any wire.
    fn far_ends(&self) -> Vec<bool> {
        let mut is_end = vec![false; self.starts.len() - 1];
        self.all.iter().for_each(|&(_, far)| is_end[far] = true);
        is_end
    }
}

impl Drawing<'_, '_> {
    fn place(&self, node: NodeId) -> Place {
        Place::file(self.symbol.file).key("nodes").key(self.nodes[node].id)
    }

    fn enabled(&self) -> impl Iterator<Item = (NodeId, &CheckedNode<'_>)> {
        self.nodes.iter().enumerate().filter(|(_, node)| !node.document.disabled)
    }
}

impl<'a> Lints<'a> {
    /// `order` has each node after the pure nodes that it takes values from.
    pub(super) fn look_at(&mut self, symbol: &'a GraphSymbol<'a>, nodes: &[CheckedNode<'a>], order: &[NodeId]) {
        let documents = || symbol.document.nodes.values();
        let data = Wires::new(symbol, documents().map(|node| &node.from));
        let flows = Wires::new(symbol, documents().map(|node| &node.then)).with_implied(nodes);
        let drawing = Drawing { symbol, nodes: &nodes[..documents().len()], data, flows };
        drawing.check_wiring(order, &mut self.found);
        self.reads.note(&drawing, order);
    }

    pub(crate) fn finish(mut self, symbols: &Symbols) -> Vec<Diagnostic> {
        self.reads.find_unread(symbols, &mut self.found);
        self.found
    }
}
