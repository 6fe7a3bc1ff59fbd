//! All that the lints ask of every node of a graph, gathered in one pass into rows that stay in the processor's cache.

use crate::graphs::check::{CheckedNode, Control, Drawn, Meaning, NodeId, Storage};
use crate::graphs::language::{CollectionWord, ControlWord, DataWord, MachineWord, Random, Read};
use crate::symbols::GraphSymbol;

/// Some wires of each node.
pub(in crate::graphs) struct Wires<T> {
    all: Vec<T>,
    /// Where each node's begin, and where the last one's end.
    starts: Vec<usize>,
}

impl<T> Wires<T> {
    pub(in crate::graphs) fn with_capacity(nodes: usize) -> Self {
        let mut starts = Vec::with_capacity(nodes + 1);
        starts.push(0);
        Self { all: Vec::with_capacity(nodes), starts }
    }

    /// Adds those of the next node.
    pub(in crate::graphs) fn push(&mut self, wires: impl Iterator<Item = T>) {
        self.all.extend(wires);
        self.starts.push(self.all.len());
    }

    pub(super) fn of(&self, node: NodeId) -> &[T] {
        &self.all[self.starts[node]..self.starts[node + 1]]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub disabled: bool,
    pub is_pure: bool,
    pub has_flow_input: bool,
    pub may_be_event: bool,
    pub is_guard: bool,
    /// Whether it is there for its outputs alone.
    pub only_gives: bool,
    /// Whether it is a reroute or an expression.
    pub is_through: bool,
    /// Whether it reads its first input only as far as its own outputs are read: it changes a place, or leads to one.
    pub hands_on: bool,
    /// Whether a data wire comes from it, as drawn.
    pub is_used: bool,
}

impl Traits {
    fn of(node: &CheckedNode) -> Self {
        use Random::{Float, Int, Weighted};
        let (is_pure, has_flow_input) = (node.is_pure(), node.has_flow_input());
        Self {
            disabled: node.disabled,
            is_pure,
            has_flow_input,
            // A disabled node of an unknown type may well be one.
            may_be_event: !is_pure && !has_flow_input || matches!(node.meaning, Meaning::LeftOut),
            is_guard: matches!(node.meaning, Meaning::Machine(MachineWord::Guard, _)),
            only_gives: is_pure && !node.outputs.is_empty()
                || matches!(node.meaning, Meaning::Control(Control::Word(ControlWord::Random(Int | Float | Weighted)))),
            is_through: matches!(node.meaning, Meaning::Through(_)),
            hands_on: node.changes_place()
                || matches!(node.collection_word(), Some(CollectionWord::Read(Read::Get | Read::MapGet)))
                || matches!(node.meaning, Meaning::Data(DataWord::SplitRecord, _)),
            is_used: false,
        }
    }
}

pub(super) struct Drawing<'a, 'n> {
    pub symbol: &'a GraphSymbol<'a>,
    /// The hidden ones follow the first `drawn`.
    pub nodes: &'n [CheckedNode<'a>],
    pub drawn: usize,
    pub rare: &'n [NodeId],
    pub traits: Vec<Traits>,
    /// The nodes that its flow outputs lead to.
    pub next: Wires<NodeId>,
    /// The data wires by their inputs, from before they were led past reroutes and expressions, and from after.
    pub data: &'n Wires<(usize, NodeId)>,
    pub direct_data: Wires<(usize, NodeId)>,
    /// The nodes that get a variable.
    pub gets: Vec<(NodeId, Storage<'a>)>,
}

impl<'a, 'n> Drawing<'a, 'n> {
    pub(super) fn new(symbol: &'a GraphSymbol<'a>, Drawn { nodes, data, rare, .. }: &'n Drawn<'a>) -> Self {
        let (mut traits, mut gets) = (Vec::with_capacity(nodes.len()), Vec::new());
        let (mut next, mut direct_data) = (Wires::with_capacity(nodes.len()), Wires::with_capacity(nodes.len()));
        for (index, node) in nodes.iter().enumerate() {
            traits.push(Traits::of(node));
            next.push(node.flows.iter().filter_map(|flow| flow.target));
            direct_data.push(node.wires());
            if let Meaning::Get(storage) = node.meaning {
                gets.push((index, storage));
            }
        }
        data.all.iter().for_each(|&(_, far)| traits[far].is_used = true);
        Self { symbol, nodes, drawn: symbol.document.nodes.len(), rare, traits, next, data, direct_data, gets }
    }

    /// The drawn nodes that have some traits.
    pub(super) fn those(&self, have: impl Fn(&Traits) -> bool) -> impl Iterator<Item = NodeId> {
        (0..self.drawn).filter(move |&node| have(&self.traits[node]))
    }
}
