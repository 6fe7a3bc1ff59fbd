//! Wiring nodes together, and saying why two ports cannot be.

use std::collections::HashSet;
use std::sync::Arc;

use spindle_formats::documents::{Graph, PortRef};
use spindle_formats::nodes::Library;
use spindle_formats::{Diagnostic, Documents, Type};
use spindle_graph_compiler::{NodePorts, Port, compile, converts, ports};

use super::{Refusal, document};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    FlowIn,
    FlowOut,
    DataIn,
    DataOut,
}

impl Side {
    pub fn is_flow(self) -> bool {
        matches!(self, Self::FlowIn | Self::FlowOut)
    }

    pub fn is_output(self) -> bool {
        matches!(self, Self::FlowOut | Self::DataOut)
    }
}

/// One port of one node. The main flow input has no name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pin {
    pub node: String,
    pub side: Side,
    pub port: String,
}

impl Pin {
    pub fn new(node: &str, side: Side, port: &str) -> Self {
        Self { node: node.to_owned(), side, port: port.to_owned() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wire {
    pub output: Pin,
    pub input: Pin,
}

impl Wire {
    /// From a flow output to a node's main flow input.
    pub fn flow(from: &str, port: &str, to: &str) -> Self {
        Self { output: Pin::new(from, Side::FlowOut, port), input: Pin::new(to, Side::FlowIn, "") }
    }
}

/// Every wire that a graph's file names, whether or not its ports exist.
pub fn all(graph: &Graph) -> impl Iterator<Item = Wire> {
    let far = |end: &PortRef, side| {
        let port = end.port.as_deref().filter(|&port| (side, port) != (Side::FlowIn, "in"));
        Pin::new(&end.node, side, port.unwrap_or_default())
    };
    graph.nodes.iter().flat_map(move |(id, node)| {
        let flows = (node.then.iter())
            .map(move |(port, end)| Wire { output: Pin::new(id, Side::FlowOut, port), input: far(end, Side::FlowIn) });
        let data = (node.from.iter())
            .map(move |(port, end)| Wire { output: far(end, Side::DataOut), input: Pin::new(id, Side::DataIn, port) });
        flows.chain(data)
    })
}

/// Adds a wire. It takes the place of the one that left its flow output, or of its data input's wire or value.
pub fn connect(graph: &mut Graph, Wire { output, input }: &Wire) {
    let far = |pin: &Pin| PortRef { node: pin.node.clone(), port: Some(pin.port.clone()).filter(|it| !it.is_empty()) };
    if output.side.is_flow() {
        if let Some(node) = graph.nodes.get_mut(&output.node) {
            node.then.insert(output.port.clone(), far(input));
        }
    } else if let Some(node) = graph.nodes.get_mut(&input.node) {
        node.with.shift_remove(&input.port);
        node.from.insert(input.port.clone(), far(output));
    }
}

pub fn disconnect(graph: &mut Graph, Wire { output, input }: &Wire) {
    if output.side.is_flow() {
        graph.nodes.get_mut(&output.node).and_then(|node| node.then.shift_remove(&output.port));
    } else {
        graph.nodes.get_mut(&input.node).and_then(|node| node.from.shift_remove(&input.port));
    }
}

/// The wire between two pins, given in either order, or why there can be none.
pub fn between(documents: &Documents, library: &Library, file: &str, a: &Pin, b: &Pin) -> Result<Wire, Refusal> {
    let (output, input) = match (a.side.is_output(), b.side.is_output()) {
        _ if a.side.is_flow() != b.side.is_flow() => {
            return Err("A flow port says what happens next, and a data port carries a value: they do not join.".into());
        }
        (true, true) => return Err("Both are outputs. A wire goes from an output to an input.".into()),
        (false, false) => return Err("Both are inputs. A wire goes from an output to an input.".into()),
        // A gate can close itself.
        _ if a.node == b.node && [a, b].iter().all(|pin| pin.side != Side::FlowIn || pin.port.is_empty()) => {
            return Err("A node cannot be wired to itself.".into());
        }
        (true, false) => (a, b),
        (false, true) => (b, a),
    };
    let wire = Wire { output: output.clone(), input: input.clone() };
    if !output.side.is_flow() {
        check_data(documents, library, file, &wire)?;
    }
    Ok(wire)
}

/// The wire between a pin and the first port of a node that fits it.
pub fn to_node(documents: &Documents, library: &Library, file: &str, pin: &Pin, node: &str) -> Option<Wire> {
    let its = ports(documents, library, &documents.graphs.get(file)?.id).swap_remove(node)?;
    let names = |ports: Vec<Port>| ports.into_iter().map(|port| port.name).collect();
    let (side, names): (_, Vec<_>) = match pin.side {
        Side::FlowOut => (Side::FlowIn, its.flow_input.then(String::new).into_iter().collect()),
        Side::FlowIn => (Side::FlowOut, its.flows),
        Side::DataOut => (Side::DataIn, names(its.inputs)),
        Side::DataIn => (Side::DataOut, names(its.outputs)),
    };
    names.iter().find_map(|name| between(documents, library, file, pin, &Pin::new(node, side, name)).ok())
}

fn check_data(documents: &Documents, library: &Library, file: &str, wire: &Wire) -> Result<(), Refusal> {
    let gone = || Refusal::from("That port is no longer there.");
    let graph = documents.graphs.get(file).ok_or_else(gone)?;
    let ports = ports(documents, library, &graph.id);
    let (source, target) = ports.get(&wire.output.node).zip(ports.get(&wire.input.node)).ok_or_else(gone)?;
    let output = source.outputs.iter().find(|port| port.name == wire.output.port).ok_or_else(gone)?;
    let input = target.inputs.iter().find(|port| port.name == wire.input.port).ok_or_else(gone)?;

    let is_pure = |id: &str| ports.get(id).is_some_and(|node| !node.flow_input && node.flows.is_empty());
    if closes_cycle(graph, wire, is_pure) {
        return Err("This would make a value depend on itself.".into());
    }
    let may_become = |wanted: &Type| {
        let mut open = source.inputs.iter().filter(|port| output.generic && port.generic);
        open.any(|port| output_given(documents, library, file, &wire.output, port, wanted).as_ref() == Some(wanted))
    };
    match (&output.ty, &input.ty) {
        // Whether a type suits a name depends on the other names, which are wired one at a time.
        _ if graph.nodes[&wire.input.node].kind == "expression" => Ok(()),
        _ if input.generic => ask_compiler(documents, library, file, wire, target),
        (Some(Type::Text), Some(wanted)) if wanted.is_id() => ask_compiler(documents, library, file, wire, target),
        (Some(given), Some(wanted)) if !converts(given, wanted) && !may_become(wanted) => {
            Err(Refusal(format!("`{}` takes {wanted}, but this wire carries {given}.", input.name)))
        }
        _ => Ok(()),
    }
}

/// The type that an output would have if an unwired input of its node were given a value of type `ty`. A node such as
/// Multiply gets its type from its inputs, and people also wire from the result backwards.
fn output_given(
    documents: &Documents,
    library: &Library,
    file: &str,
    output: &Pin,
    input: &Port,
    ty: &Type,
) -> Option<Type> {
    let mut trial = documents.clone();
    let graph = document(&mut trial.graphs, file)?;
    graph.nodes.get_mut(&output.node)?.with.insert(input.name.clone(), ty.default_written());
    let node = ports(&trial, library, &trial.graphs[file].id).swap_remove(&output.node)?;
    node.outputs.iter().find(|port| port.name == output.port)?.ty.clone()
}

/// A node with flow ports holds what it last gave, so only a ring of nodes without them has no value.
fn closes_cycle(graph: &Graph, wire: &Wire, is_pure: impl Fn(&str) -> bool) -> bool {
    let mut seen = HashSet::new();
    let mut pending = vec![wire.output.node.as_str()];
    while let Some(id) = pending.pop() {
        if is_pure(id) && seen.insert(id) {
            pending.extend(graph.nodes.get(id).iter().flat_map(|node| node.from.values()).map(|it| it.node.as_str()));
        }
    }
    seen.contains(wire.input.node.as_str())
}

/// Whether an input can take a wire at all. The node's other generic inputs are left out of the question, since
/// changing a node over from one type to another takes a wire at a time.
fn ask_compiler(
    documents: &Documents,
    library: &Library,
    file: &str,
    wire: &Wire,
    target: &NodePorts,
) -> Result<(), Refusal> {
    let errors = |trial: &Documents| -> Vec<Diagnostic> {
        let here =
            |it: &Diagnostic| it.is_error() && it.place.file == file && it.place.node() == Some(&wire.input.node);
        compile(trial, library).problems.into_iter().filter(here).collect()
    };
    let mut trial = Documents {
        graphs: documents.graphs.clone(),
        variables: documents.variables.clone(),
        machines: documents.machines.clone(),
        ..Documents::default()
    };
    let mut graph = Graph::clone(&documents.graphs[file]);
    if let Some(node) = graph.nodes.get_mut(&wire.input.node) {
        for port in target.inputs.iter().filter(|port| port.generic) {
            node.from.shift_remove(&port.name);
            node.with.shift_remove(&port.name);
        }
    }
    trial.graphs.insert(file.to_owned(), Arc::new(graph.clone()));
    let before = errors(&trial);
    connect(&mut graph, wire);
    trial.graphs.insert(file.to_owned(), Arc::new(graph));
    errors(&trial).into_iter().find(|error| !before.contains(error)).map_or(Ok(()), |error| Err(Refusal(error.message)))
}
