//! Checking a graph: what each node means, what its wires lead to, and which type each port has.
//!
//! A mistake is reported once, where it is. What depends on it gets no type and stays quiet, and everything else is
//! checked all the same.

mod arenas;
mod collections;
mod control;
mod detours;
mod expand;
mod functions;
mod given;
mod infer;
mod machines;
mod made_lists;
mod overloads;
mod places;
mod records;
mod resolve;
mod template;
mod typing;
mod wires;

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use spindle_formats::documents::{Graph, Node};
use spindle_formats::nodes::{Library, Signature};
use spindle_formats::prefetch::{Prefetch, prefetching};
use spindle_formats::schema::Property;
use spindle_formats::{Constant, Diagnostic, Place, Type, Value};

pub(super) use arenas::Arenas;
pub(super) use control::{Control, case_value};
pub(super) use expand::credit_expressions;
pub(super) use functions::{Body, FunctionUse};
pub use given::converts;
pub(super) use machines::{MachineUse, Whose, guarded};
pub(super) use places::{Step, Way, way_to_place};
pub(super) use records::Subject;
pub(super) use template::{Piece, Shape};

use super::expression::Expression;
use super::language::{Construct, DataWord, MachineWord, Overload};
use super::lints::{Lints, Wires};
use super::mentions::Mention;
use crate::symbols::{GraphSymbol, Symbols};
use arenas::Ports;

/// An index in the graph's nodes, which are in the order of its file. The hidden nodes of expressions follow.
pub(super) type NodeId = usize;

pub(super) struct CheckedNode<'a> {
    pub id: &'a str,
    pub document: &'a Node,
    /// As in the document, which the many passes that ask would otherwise have to fetch from memory.
    pub disabled: bool,
    pub meaning: Meaning<'a>,
    pub inputs: Ports<'a, Input<'a>>,
    pub outputs: Ports<'a, Output<'a>>,
    pub flows: Ports<'a, FlowOutput<'a>>,
    /// As its type's [`NodeSpec`](spindle_formats::nodes::NodeSpec) has them.
    pub entries: &'static [&'static str],
    /// For a hidden node, the expression that it is part of.
    pub expression: Option<u32>,
    /// Its output that is that expression's result, if it has it.
    pub result: Option<u8>,
}

pub(super) enum Meaning<'a> {
    /// The type is unknown, or a setting is wrong, so its ports are not known either.
    Broken,
    Event {
        topic: String,
    },
    Call {
        waits: bool,
        loads_scene: bool,
        /// What the node is about, if a setting says so.
        property: Option<Property>,
        /// All that it has, and the one that its inputs fit, once that is known.
        signatures: &'a [Signature],
        signature: Option<&'a Signature>,
    },
    /// A construct that needs no setting.
    Plain(Construct),
    /// An operator, once its types are known.
    Operator(&'static Overload),
    Control(Control<'a>),
    Get(Storage<'a>),
    Set(Storage<'a>),
    Format(Vec<Piece<'a>>),
    /// Until it is expanded.
    Expression(Box<Expression<'a>>),
    /// A reroute or an expanded expression: a wire from it is one from this source.
    Through(Source),
    /// No wire leads to it or comes from it any more, or it is disabled and only its wires tell its ports.
    LeftOut,
    /// Without the machine, the node or the machine's definition has a mistake.
    Machine(MachineWord, Option<MachineUse<'a>>),
    Properties {
        get: Vec<Property>,
        set: Vec<Property>,
    },
    Data(DataWord, Subject<'a>),
}

/// Where a variable is.
#[derive(Clone, Copy)]
pub(super) enum Storage<'a> {
    Local {
        id: &'a str,
        ty: &'a Type,
        initial: &'a Constant,
    },
    Own {
        column: u16,
    },
    Shared {
        slot: u16,
    },
    /// On the object at the node's `object` input.
    Behavior {
        graph: u16,
        column: u16,
    },
}

pub(super) struct Input<'a> {
    pub name: &'a str,
    pub ty: Option<Type>,
    pub generic: bool,
    /// What its node's document has under `with`.
    pub written: Option<&'a Value>,
    pub default: Option<&'a Value>,
    /// Like `default`, for the input of a declared field.
    pub declared: Option<&'a Constant>,
    pub source: Source,
}

pub(super) enum Source {
    /// Nothing is known yet, or there is a mistake.
    Unknown,
    /// There is a wire, but it leads nowhere.
    Loose,
    Wire {
        node: NodeId,
        output: usize,
    },
    Constant(Constant),
    SelfObject,
}

pub(super) struct Output<'a> {
    pub name: &'a str,
    pub ty: Option<Type>,
    pub generic: bool,
}

pub(super) struct FlowOutput<'a> {
    pub name: Cow<'a, str>,
    pub target: Option<NodeId>,
    /// The target's flow input, unless that is its first.
    pub entry: Option<&'static str>,
}

/// A graph whose reroutes, expressions and disabled nodes still have their ports.
pub(super) struct Drawn<'a> {
    pub nodes: Vec<CheckedNode<'a>>,
    /// Has each node after the pure nodes that it takes values from.
    pub order: Vec<NodeId>,
    pub data: Wires<(usize, NodeId)>,
    /// See [`CheckedNode::is_rare`].
    pub rare: Vec<NodeId>,
    pub mentions: Vec<Mention>,
}

/// A graph as it is to be lowered.
pub(super) struct CheckedGraph<'a> {
    pub index: usize,
    pub symbol: &'a GraphSymbol<'a>,
    pub nodes: Vec<CheckedNode<'a>>,
    /// See [`CheckedNode::is_rare`].
    pub rare: Vec<NodeId>,
    /// One for each of its functions.
    pub bodies: Vec<Body>,
    /// Whether it is free of mistakes, its own and those of what it names.
    pub is_sound: bool,
}

/// The graphs whose nodes one graph's code can be made of, by their indexes in the program.
#[derive(Clone, Copy)]
pub(super) struct Reach<'a> {
    pub own: &'a CheckedGraph<'a>,
    /// Those that [offer functions](GraphSymbol::offers_functions).
    pub offering: &'a FxHashMap<usize, CheckedGraph<'a>>,
}

impl<'a> Reach<'a> {
    pub(super) fn get(self, index: usize) -> &'a CheckedGraph<'a> {
        if index == self.own.index { self.own } else { &self.offering[&index] }
    }
}

impl Meaning<'_> {
    /// Whether flows begin at it.
    pub(super) fn is_event(&self) -> bool {
        use Control::{Begin, Change};
        matches!(
            self,
            Self::Event { .. } | Self::Machine(MachineWord::OnState, _) | Self::Control(Begin(_) | Change(_))
        )
    }
}

impl<'a> CheckedNode<'a> {
    /// One without ports.
    fn new(id: &'a str, document: &'a Node, meaning: Meaning<'a>, arena: &'a bumpalo::Bump) -> Self {
        let (inputs, outputs, flows) = (Ports::new_in(arena), Ports::new_in(arena), Ports::new_in(arena));
        let disabled = document.disabled;
        Self { id, document, disabled, meaning, inputs, outputs, flows, entries: &[], expression: None, result: None }
    }

    /// Whether it is evaluated when a value is needed, rather than run by a flow.
    pub(super) fn is_pure(&self) -> bool {
        self.flows.is_empty() && self.entries.is_empty()
    }

    pub(super) fn has_flow_input(&self) -> bool {
        !self.is_pure() && !self.meaning.is_event()
    }

    /// Whether it is of a sort that some step looks for among all nodes. A large graph does not fit the processor's cache,
    /// so those steps go by a list of these.
    fn is_rare(&self) -> bool {
        use Meaning::{Broken, Call, Data, Event, Machine, Plain};
        match self.meaning {
            _ if self.disabled || !self.entries.is_empty() => true,
            Meaning::Control(control) => !matches!(control, Control::AddTo(_)),
            Call { loads_scene, .. } => loads_scene,
            Broken | Event { .. } | Machine(..) | Data(..) | Plain(Construct::Collection(_)) => true,
            _ => false,
        }
    }

    /// Its data wires, each by its input and the node that it comes from.
    pub(super) fn wires(&self) -> impl Iterator<Item = (usize, NodeId)> {
        self.inputs.iter().enumerate().filter_map(|(input, it)| match it.source {
            Source::Wire { node, .. } => Some((input, node)),
            _ => None,
        })
    }

    /// A node can be broken without a problem of its own: by a declaration that is wrong.
    fn is_whole(&self) -> bool {
        !matches!(self.meaning, Meaning::Broken | Meaning::Machine(_, None))
            && self.inputs.iter().all(|it| !matches!(it.source, Source::Unknown | Source::Loose))
    }
}

/// Some of the nodes, each with its index.
pub(super) fn among<'n, 'a>(
    nodes: &'n [CheckedNode<'a>],
    some: &[NodeId],
) -> impl DoubleEndedIterator<Item = (NodeId, &'n CheckedNode<'a>)> {
    some.iter().map(|&index| (index, &nodes[index]))
}

/// What a node has at a port, or as a setting.
fn at_port<'t, T>(ports: &'t IndexMap<String, T>, name: &str) -> Option<&'t T> {
    entry_at(ports, name).map(|(_, value)| value)
}

/// Nearly all nodes have so few that comparing them all is quicker than hashing one.
fn entry_at<'t, T>(ports: &'t IndexMap<String, T>, name: &str) -> Option<(&'t String, &'t T)> {
    const MOST_COMPARED: usize = 8;
    if ports.len() > MOST_COMPARED { ports.get_key_value(name) } else { ports.iter().find(|(port, _)| *port == name) }
}

struct Checker<'a, 'p> {
    symbols: &'a Symbols<'a>,
    library: &'a Library,
    arenas: &'a Arenas,
    symbol: &'a GraphSymbol<'a>,
    graph: &'a Graph,
    /// The graph's nodes by id. This is quicker to ask, and smaller, than the document's own index.
    ids: FxHashMap<&'a str, NodeId>,
    problems: &'p mut Vec<Diagnostic>,
    mentions: Vec<Mention>,
    /// The texts that a `select` chooses among, for each whose texts are all written.
    choices: FxHashMap<NodeId, Vec<&'a Value>>,
}

impl Checker<'_, '_> {
    fn place(&self, node: &str) -> Place {
        Self::place_in(self.symbol, node)
    }

    fn place_in(symbol: &GraphSymbol, node: &str) -> Place {
        Place::file(symbol.file).key("nodes").key(node)
    }
}

pub(super) fn check<'a>(
    symbols: &'a Symbols<'a>,
    library: &'a Library,
    arenas: &'a Arenas,
    index: usize,
    lints: &mut Lints,
    problems: &mut Vec<Diagnostic>,
) -> CheckedGraph<'a> {
    let (symbol, before) = (&symbols.graphs[index], problems.len());
    let drawn = check_as_drawn(symbols, library, arenas, symbol, problems);
    lints.look_at(index, symbol, &drawn);
    let Drawn { mut nodes, rare, .. } = drawn;
    if among(&nodes, &rare).any(|(_, node)| !node.entries.is_empty()) {
        control::add_entries(&mut nodes);
    }
    let is_whole = detours::leave_out(&mut nodes, &rare);
    let bodies = functions::bodies(library, symbol, (&nodes, &rare), problems);
    let is_sound = is_whole && !symbol.is_library_with_state() && !problems[before..].iter().any(Diagnostic::is_error);
    CheckedGraph { index, symbol, nodes, rare, bodies, is_sound }
}

pub(super) fn check_as_drawn<'a>(
    symbols: &'a Symbols<'a>,
    library: &'a Library,
    arenas: &'a Arenas,
    symbol: &'a GraphSymbol<'a>,
    all_problems: &mut Vec<Diagnostic>,
) -> Drawn<'a> {
    let problems = &mut Vec::new();
    let graph = symbol.document;
    let ids = prefetching::<2, _>(graph.nodes.keys(), Prefetch::prefetch).map(String::as_str).zip(0..).collect();
    let (mentions, choices) = (Vec::new(), FxHashMap::default());
    let mut checker = Checker { symbols, library, arenas, symbol, graph, ids, problems, mentions, choices };
    // With room for hidden nodes, so that the first does not move all the others.
    let mut nodes = Vec::with_capacity(graph.nodes.len() * 3 / 2);
    let mut rare = Vec::new();
    for (index, (id, node)) in
        prefetching::<4, _>(graph.nodes.iter(), |(_, node), depth| node.prefetch(depth)).enumerate()
    {
        nodes.push(checker.resolve(id, node));
        rare.extend(nodes[index].is_rare().then_some(index));
    }
    checker.stand_in_for_disabled(&mut nodes, &rare);
    let mut data = Wires::with_capacity(nodes.len());
    for node in 0..nodes.len() {
        checker.connect(&mut nodes, node);
        data.push(nodes[node].wires());
    }
    checker.begin_functions(&mut nodes, &rare);
    let order = checker.evaluation_order(&mut nodes);
    checker.infer_all(&mut nodes, &order, &rare);
    rare.extend((graph.nodes.len()..nodes.len()).filter(|&hidden| nodes[hidden].is_rare()));
    rare.iter().for_each(|&node| checker.check_place(&nodes, node));
    let mentions = checker.mentions;
    let node_of = |problem: &Diagnostic| graph.nodes.get_index_of(problem.place.node()?);
    problems.retain(|problem| node_of(problem).is_none_or(|node| !graph.nodes[node].disabled));
    problems.sort_by_cached_key(node_of);
    all_problems.append(problems);
    Drawn { nodes, order, data, rare, mentions }
}
