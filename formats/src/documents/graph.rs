//! `*.graph.toml` and `*.variables.toml`: behaviors and shared variables.

use std::fmt;

use indexmap::IndexMap;

use super::{Machine, is_id};
use crate::text::{Document, Entries, Field, Fields, Style};
use crate::value::{Table, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub id: String,
    pub name: Option<String>,
    /// Graphs hear an event by this, then by id.
    pub order: i64,
    pub variables: IndexMap<String, Variable>,
    pub machines: IndexMap<String, Machine>,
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

impl Document for Graph {
    fn read(fields: &mut Fields) -> Self {
        Self {
            id: fields.id(is_id),
            name: fields.text("name"),
            order: fields.get("order", |order| order.int(i64::MIN..=i64::MAX)).unwrap_or_default(),
            variables: Variable::read_all(fields),
            machines: fields.get("machines", |machines| machines.by_id(Machine::read)).unwrap_or_default(),
            nodes: fields.get("nodes", |nodes| nodes.by_id(Node::read)).unwrap_or_default(),
            layout: fields.get("layout", |layout| layout.map(|place| place.vec2())).unwrap_or_default(),
        }
    }

    fn table(&self) -> Table {
        Entries::id(&self.id)
            .text("name", self.name.as_deref())
            .unless("order", self.order, 0, Value::Int)
            .map("variables", &self.variables, Variable::value)
            .map("machines", &self.machines, |machine| machine.entries().into())
            .map("nodes", &self.nodes, Node::value)
            .map("layout", &self.layout, |&place| Value::vec2(place))
            .0
    }

    fn style(keys: &[&str]) -> Style {
        match keys {
            [_] | ["nodes" | "machines", _] => Style::Section,
            ["nodes", _, "from" | "with" | "then"] | ["machines", _, "transitions"] => Style::Dotted,
            _ => Style::Inline,
        }
    }
}

impl Document for SharedVariables {
    fn read(fields: &mut Fields) -> Self {
        Self { id: fields.id(is_id), name: fields.text("name"), variables: Variable::read_all(fields) }
    }

    fn table(&self) -> Table {
        Entries::id(&self.id).text("name", self.name.as_deref()).map("variables", &self.variables, Variable::value).0
    }

    fn style(keys: &[&str]) -> Style {
        Graph::style(keys)
    }
}

impl Variable {
    fn read_all(fields: &mut Fields) -> IndexMap<String, Self> {
        let read = |fields: &mut Fields| {
            fields.require("type", "\"int\"");
            Self {
                ty: fields.text("type").unwrap_or_default(),
                name: fields.text("name"),
                value: fields.get("value", |value| Some(value.value())),
                local: fields.get("local", |local| local.bool()).unwrap_or_default(),
                setting: fields.get("setting", |setting| setting.bool()).unwrap_or_default(),
            }
        };
        fields.get("variables", |variables| variables.by_id(read)).unwrap_or_default()
    }

    fn value(&self) -> Value {
        Entries::default()
            .text("type", Some(&self.ty))
            .text("name", self.name.as_deref())
            .maybe("value", self.value.clone())
            .unless("local", self.local, false, Value::Bool)
            .unless("setting", self.setting, false, Value::Bool)
            .into()
    }
}

impl Node {
    fn read(fields: &mut Fields) -> Self {
        let wires = |wires: Field| wires.map(|end| Some(PortRef::from(end.text()?.as_str())));
        fields.require("type", "\"log\"");
        Self {
            kind: fields.text("type").unwrap_or_default(),
            from: fields.get("from", wires).unwrap_or_default(),
            with: fields.get("with", |with| with.map(|value| Some(value.value()))).unwrap_or_default(),
            then: fields.get("then", wires).unwrap_or_default(),
            settings: fields.rest(),
        }
    }

    fn value(&self) -> Value {
        let wire = |end: &PortRef| Value::Text(end.to_string());
        Entries::default()
            .text("type", Some(&self.kind))
            .rest(self.settings.clone())
            .map("from", &self.from, wire)
            .map("with", &self.with, Value::clone)
            .map("then", &self.then, wire)
            .into()
    }
}
