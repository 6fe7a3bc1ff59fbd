//! Graphs to bytecode.

use indexmap::IndexMap;
use spindle_formats::nodes::{Library, NodeSpec};
use spindle_formats::pack::SharedVariable;
use spindle_formats::{Diagnostic, Documents, Type, Value};
use spindle_vm::Program;

use crate::symbols::Symbols;

/// The ports that one node has, given its settings and wires.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodePorts {
    pub flow_input: bool,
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

/// The nodes of the graph language itself, which need no engine.
pub fn language_nodes() -> Vec<NodeSpec> {
    Vec::new()
}

/// The ports of each node of a graph, for the canvas. A node of an unknown type has none.
pub fn ports(_documents: &Documents, _library: &Library, _graph: &str) -> IndexMap<String, NodePorts> {
    IndexMap::new()
}

/// A graph's bytecode as text, with the node that each instruction came from.
pub fn disassemble(_program: &Program, _graph: &str) -> Option<String> {
    None
}

pub(crate) fn compile(_: &Symbols, _: &Library, _: &mut Vec<Diagnostic>) -> (Program, Vec<SharedVariable>) {
    Default::default()
}
