//! The ports of a graph's nodes, as the canvas shows them.

use indexmap::IndexMap;
use spindle_formats::nodes::Library;
use spindle_formats::{Documents, Type, Value};

use super::check::{Arenas, CheckedNode, Input, check_as_drawn};
use crate::symbols::Symbols;

/// The ports that one node has, given its settings and wires.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodePorts {
    pub flow_input: bool,
    /// Its further flow inputs. A wire to one is written `node.port`.
    pub entries: Vec<String>,
    /// The flow outputs. A `sequence` has one more than it uses, to wire the next step to.
    pub flows: Vec<String>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    pub name: String,
    /// None where a mistake keeps the type from being known.
    pub ty: Option<Type>,
    /// Whether a wire of another type would change `ty`, rather than be a mistake.
    pub generic: bool,
    /// The value of an input that is given none, if not its type's default.
    pub default: Option<Value>,
}

/// The ports of each node of a graph. A node of an unknown type has none.
pub fn ports(documents: &Documents, library: &Library, graph: &str) -> IndexMap<String, NodePorts> {
    let documents = documents.with_stock();
    let symbols = Symbols::gather(&documents, &mut Vec::new());
    let Some(graph) = symbols.graphs.get(graph) else { return IndexMap::new() };
    let arenas = Arenas::default();
    let nodes = check_as_drawn(&symbols, library, &arenas, graph, &mut Vec::new()).nodes;
    nodes[..graph.document.nodes.len()].iter().map(|node| (node.id.to_owned(), ports_of(node))).collect()
}

fn ports_of(node: &CheckedNode) -> NodePorts {
    let port = |name: &str, ty, generic, default: Option<Value>| Port { name: name.into(), ty, generic, default };
    let default = |input: &Input| match (input.declared, &input.ty) {
        (Some(declared), Some(ty)) => Some(ty.write(declared.datum())),
        _ => input.default.cloned(),
    };
    NodePorts {
        flow_input: node.has_flow_input(),
        entries: node.entries.iter().skip(1).map(|&entry| entry.into()).collect(),
        flows: node.flows.iter().map(|flow| flow.name.to_string()).collect(),
        inputs: node.inputs.iter().map(|it| port(it.name, it.ty.clone(), it.generic, default(it))).collect(),
        outputs: node.outputs.iter().map(|it| port(it.name, it.ty.clone(), it.generic, None)).collect(),
    }
}
