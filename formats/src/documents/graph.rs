//! `*.graph.toml` and `*.variables.toml`: behaviors and shared variables.

use std::fmt;

use indexmap::IndexMap;

use crate::value::{Table, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub id: String,
    pub name: Option<String>,
    /// Graphs hear an event by this, then by id.
    pub order: i64,
    pub variables: IndexMap<String, Variable>,
    pub nodes: IndexMap<String, Node>,
    /// Where the canvas shows each node. It is kept apart from the logic, so that moving a node changes one line.
    pub layout: IndexMap<String, [f64; 2]>,
}

/// Variables that belong to the run rather than to an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SharedVariables {
    pub id: String,
    pub name: Option<String>,
    pub variables: IndexMap<String, Variable>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    pub name: Option<String>,
    /// `type`: the name of a [`Type`](crate::Type).
    pub ty: String,
    pub value: Option<Value>,
    /// In a graph: belongs to one flow, and starts anew with each.
    pub local: bool,
    /// Shared only: a restart leaves it as it is.
    pub setting: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// `type`: the name of a [`NodeSpec`](crate::nodes::NodeSpec).
    pub kind: String,
    /// Every key that is not `type`, `from`, `with` or `then`.
    pub settings: Table,
    /// Data wires, by the input they end at.
    pub from: IndexMap<String, PortRef>,
    /// The values of inputs that have no wire.
    pub with: Table,
    /// Flow wires, by the output they leave.
    pub then: IndexMap<String, PortRef>,
}

/// The far end of a wire, written `node.port`, or `node` for the only flow input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PortRef {
    pub node: String,
    pub port: Option<String>,
}

impl From<&str> for PortRef {
    fn from(text: &str) -> Self {
        match text.split_once('.') {
            Some((node, port)) => Self { node: node.to_owned(), port: Some(port.to_owned()) },
            None => Self { node: text.to_owned(), port: None },
        }
    }
}

impl fmt::Display for PortRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.node)?;
        self.port.iter().try_for_each(|port| write!(f, ".{port}"))
    }
}
