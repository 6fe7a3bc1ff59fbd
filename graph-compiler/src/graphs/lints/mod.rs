//! Warnings about graphs that compile, but cannot be what the designer meant.
//!
//! Each takes linear time, and stays quiet where it is not sure. They look at graphs as drawn: disabling a node is
//! meant, so it brings no warning to the nodes around it, and a disabled node gets none.

mod exits;
mod partners;
mod unread;
mod wiring;

use spindle_formats::nodes::Library;
use spindle_formats::pack::Pack;
use spindle_formats::{Diagnostic, Place};

use super::check::{CheckedNode, Drawn, NodeId, Source};
use crate::symbols::{GraphSymbol, Symbols};

/// Is shown each graph in turn.
#[derive(Default)]
pub(crate) struct Lints<'a> {
    found: Vec<Diagnostic>,
    reads: unread::Reads<'a>,
    partners: partners::Partners<'a>,
    exits: exits::Exits<'a>,
}

/// The data wires of a graph, from before they are led past reroutes and expressions.
pub(super) struct DataWires {
    /// Each by its input, and the node that it comes from.
    all: Vec<(usize, NodeId)>,
    /// Where each node's begin, and where the last one's end.
    starts: Vec<usize>,
}

/// A checked graph without its hidden nodes.
struct Drawing<'a, 'n> {
    symbol: &'a GraphSymbol<'a>,
    nodes: &'n [CheckedNode<'a>],
    data: &'n DataWires,
    /// For each node, whether a data wire comes from it.
    is_used: Vec<bool>,
}

impl DataWires {
    pub(super) fn among(nodes: &[CheckedNode]) -> Self {
        let mut wires = Self { all: Vec::with_capacity(nodes.len()), starts: Vec::with_capacity(nodes.len() + 1) };
        for node in nodes {
            wires.starts.push(wires.all.len());
            wires.all.extend(wires_into(node));
        }
        wires.starts.push(wires.all.len());
        wires
    }

    fn of(&self, node: NodeId) -> &[(usize, NodeId)] {
        &self.all[self.starts[node]..self.starts[node + 1]]
    }
}

fn wires_into(node: &CheckedNode) -> impl Iterator<Item = (usize, NodeId)> {
    let sources = node.inputs.iter().map(|input| &input.source).enumerate();
    sources
        .filter_map(|(input, source)| if let Source::Wire { node, .. } = *source { Some((input, node)) } else { None })
}

fn place(symbol: &GraphSymbol, node: &str) -> Place {
    Place::file(symbol.file).key("nodes").key(node)
}

impl<'a> Lints<'a> {
    pub(super) fn look_at(
        &mut self,
        library: &Library,
        symbol: &'a GraphSymbol<'a>,
        Drawn { nodes, order, data, .. }: &Drawn<'a>,
    ) {
        let mut is_used = vec![false; symbol.document.nodes.len()];
        data.all.iter().for_each(|&(_, far)| is_used[far] = true);
        let drawing = Drawing { symbol, nodes: &nodes[..is_used.len()], data, is_used };
        drawing.check_wiring(order, &mut self.found);
        self.reads.note(&drawing, nodes);
        self.partners.note(symbol, nodes);
        self.exits.note(library, &drawing, nodes);
    }

    pub(crate) fn finish(mut self, symbols: &Symbols, pack: &Pack) -> Vec<Diagnostic> {
        self.partners.find_lonely(symbols, &mut self.found);
        self.reads.find_unread(symbols, &mut self.found);
        self.exits.find_lost_entrances(symbols, pack, &mut self.found);
        self.exits.find_cut_waits(symbols, pack, &mut self.found);
        self.found
    }
}
