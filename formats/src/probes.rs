//! What a debugger knows of a graph's bytecode: where a flow passes a node or a wire, and which registers hold what.
//!
//! A probe is no instruction, so code that nobody watches pays nothing for it but the optimizations that would have
//! lost its values. A game with probes and one without have the same state hash in every tick.

use std::collections::BTreeMap;

use spindle_vm::Register;

use crate::Type;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Probes {
    /// For each graph, sorted by instruction.
    pub graphs: Vec<Vec<Probe>>,
    /// The type and the first column or shared slot of each stored variable, by its name in other graphs: `game.score`.
    pub variables: BTreeMap<String, (Type, u16)>,
}

/// Nodes are by their index in the bytecode's graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// It is passed before this instruction. Several there are passed in their order.
    pub pc: u32,
    pub node: u32,
    pub point: Point,
    /// The calls that it is inlined in, innermost first.
    pub calls: Vec<u32>,
    /// The object that its node is about, if that is not the behavior's own, as in a function that is called on it.
    pub object: Option<Register>,
    pub values: Vec<ProbedValue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// A flow or a call begins at the node. The values are the flow's locals.
    Begin,
    /// The flow node is about to do its work. The values are the flow's locals.
    Node,
    /// The flow leaves the node for this one.
    Wire(u32),
    /// The values are the node's outputs.
    Gave,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProbedValue {
    /// An output's name. Among locals a variable's id, or `node.output`.
    pub name: String,
    pub ty: Type,
    pub registers: Vec<Register>,
}

impl Point {
    /// Whether stepping halts here.
    pub fn is_step(self) -> bool {
        matches!(self, Self::Begin | Self::Node)
    }
}
