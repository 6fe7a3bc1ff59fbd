//! `*.graph.toml` and `*.variables.toml`: behaviors and shared variables.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;

use super::{Machine, NoteKind, Notes, is_id};
use crate::text::{Document, Entries, Field, Fields, Style};
use crate::value::{Table, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub id: String,
    pub name: Option<String>,
    /// What the editor says of it where it is put on an object.
    pub tooltip: Option<String>,
    /// Graphs hear an event by this, then by id.
    pub order: i64,
    /// A library has only functions and local variables, and is put on no object.
    pub library: bool,
    pub variables: IndexMap<String, Variable>,
    pub functions: IndexMap<String, Function>,
    pub machines: IndexMap<String, Machine>,
    pub nodes: IndexMap<String, Node>,
    /// Where the canvas shows each node. It is kept apart from the logic, so that moving a node changes one line.
    pub layout: IndexMap<String, [f64; 2]>,
    pub frames: Notes,
    pub comments: Notes,
}

/// What a function takes and gives. Its nodes lie among the graph's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    pub name: Option<String>,
    /// It has no effect and does not wait.
    pub pure: bool,
    /// Other graphs can call it through an object.
    pub public: bool,
    pub inputs: IndexMap<String, Variable>,
    pub outputs: IndexMap<String, Variable>,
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
    /// Shared only: restoring a checkpoint leaves it as it is.
    pub keep_on_restore: bool,
    /// A saved game holds it, if it is shared or on a traveller.
    pub saved: bool,
    /// What saved games call a variable or a record's field, if not its id. It keeps them loading after a rename.
    pub saved_as: Option<String>,
    /// The least and the greatest value that files may give a number, or each half of a vec2.
    pub range: Option<[f64; 2]>,
    /// It is the graph's own business, and so the inspector of a stored object leaves it out.
    pub hidden: bool,
    pub tooltip: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// `type`: the name of a [`NodeSpec`](crate::nodes::NodeSpec).
    pub kind: String,
    /// A disabled node does nothing, and its mistakes do not count.
    pub disabled: bool,
    /// Every key that is not `type`, `disabled`, `from`, `with` or `then`.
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

impl Graph {
    pub fn notes(&self, kind: NoteKind) -> &Notes {
        match kind {
            NoteKind::Frame => &self.frames,
            NoteKind::Comment => &self.comments,
        }
    }

    pub fn notes_mut(&mut self, kind: NoteKind) -> &mut Notes {
        match kind {
            NoteKind::Frame => &mut self.frames,
            NoteKind::Comment => &mut self.comments,
        }
    }
}

impl Document for Graph {
    fn read(fields: &mut Fields) -> Self {
        let mut graph = Self {
            id: fields.id(is_id),
            name: fields.text("name"),
            tooltip: fields.text("tooltip"),
            order: fields.get("order", |order| order.int(i64::MIN..=i64::MAX)).unwrap_or_default(),
            library: fields.flag("library"),
            variables: Variable::read_all(fields, "variables"),
            functions: fields.get("functions", |functions| functions.by_id(Function::read)).unwrap_or_default(),
            machines: fields.get("machines", |machines| machines.by_id(Machine::read)).unwrap_or_default(),
            nodes: fields.get("nodes", |nodes| nodes.by_id(Node::read)).unwrap_or_default(),
            layout: fields.get("layout", |layout| layout.map(|place| place.vec2())).unwrap_or_default(),
            ..Self::default()
        };
        NoteKind::ALL.into_iter().for_each(|kind| graph.notes_mut(kind).read_written(kind, fields));
        fields.section("areas", |areas| {
            NoteKind::ALL.into_iter().for_each(|kind| graph.notes_mut(kind).read_areas(kind, areas));
        });
        graph
    }

    fn table(&self) -> Table {
        let logic = Entries::id(&self.id)
            .text("name", self.name.as_deref())
            .text("tooltip", self.tooltip.as_deref())
            .unless("order", self.order, 0, Value::Int)
            .unless("library", self.library, false, Value::Bool)
            .map("variables", &self.variables, Variable::value)
            .map("functions", &self.functions, Function::value)
            .map("machines", &self.machines, |machine| machine.entries().into())
            .map("nodes", &self.nodes, Node::value);
        let (mut entries, mut areas) = (logic, Entries::default());
        for kind in NoteKind::ALL {
            entries = self.notes(kind).spell_written(kind, entries);
            areas = self.notes(kind).spell_areas(kind, areas);
        }
        entries.map("layout", &self.layout, |&place| Value::vec2(place)).section("areas", areas).0
    }

    fn style(keys: &[&str]) -> Style {
        match keys {
            [_] | ["nodes" | "machines" | "functions", _] => Style::Section,
            ["nodes", _, "from" | "with" | "then"] | ["machines", _, "transitions"] => Style::Dotted,
            ["functions", _, "inputs" | "outputs"] | ["areas", _] => Style::Dotted,
            _ => Style::Inline,
        }
    }

    fn listed(&self) -> Vec<&String> {
        // The order of the functions themselves means nothing, and a save may put a new one anywhere.
        let functions = BTreeMap::from_iter(&self.functions).into_values();
        let ports = functions.flat_map(|it| it.inputs.keys().chain(it.outputs.keys()));
        self.variables.keys().chain(ports).collect()
    }
}

impl Document for SharedVariables {
    fn read(fields: &mut Fields) -> Self {
        Self { id: fields.id(is_id), name: fields.text("name"), variables: Variable::read_all(fields, "variables") }
    }

    fn table(&self) -> Table {
        Entries::id(&self.id).text("name", self.name.as_deref()).map("variables", &self.variables, Variable::value).0
    }

    fn style(keys: &[&str]) -> Style {
        Graph::style(keys)
    }

    fn listed(&self) -> Vec<&String> {
        self.variables.keys().collect()
    }
}

impl Function {
    fn read(fields: &mut Fields) -> Self {
        Self {
            name: fields.text("name"),
            pure: fields.flag("pure"),
            public: fields.flag("public"),
            inputs: Variable::read_all(fields, "inputs"),
            outputs: Variable::read_all(fields, "outputs"),
        }
    }

    fn value(&self) -> Value {
        Entries::default()
            .text("name", self.name.as_deref())
            .unless("pure", self.pure, false, Value::Bool)
            .unless("public", self.public, false, Value::Bool)
            .map("inputs", &self.inputs, Variable::value)
            .map("outputs", &self.outputs, Variable::value)
            .into()
    }
}

impl Variable {
    pub(super) fn read_all(fields: &mut Fields, key: &'static str) -> IndexMap<String, Self> {
        let read = |fields: &mut Fields| {
            fields.require("type", "\"int\"");
            Self {
                ty: fields.text("type").unwrap_or_default(),
                name: fields.text("name"),
                value: fields.get("value", |value| Some(value.value())),
                local: fields.flag("local"),
                setting: fields.flag("setting"),
                keep_on_restore: fields.flag("keep_on_restore"),
                saved: fields.flag("saved"),
                saved_as: fields.text("saved_as"),
                hidden: fields.flag("hidden"),
                range: fields.get("range", |range| {
                    let ordered = |value: &Value| value.as_vec2().filter(|[least, most]| least <= most);
                    range.shaped(ordered, "the least and the greatest value, as in [0, 100] or [1, inf]")
                }),
                tooltip: fields.text("tooltip"),
            }
        };
        fields.get(key, |variables| variables.by_id(read)).unwrap_or_default()
    }

    pub(super) fn value(&self) -> Value {
        Entries::default()
            .text("type", Some(&self.ty))
            .text("name", self.name.as_deref())
            .maybe("value", self.value.clone())
            .unless("local", self.local, false, Value::Bool)
            .unless("setting", self.setting, false, Value::Bool)
            .unless("keep_on_restore", self.keep_on_restore, false, Value::Bool)
            .unless("saved", self.saved, false, Value::Bool)
            .text("saved_as", self.saved_as.as_deref())
            .unless("hidden", self.hidden, false, Value::Bool)
            .maybe("range", self.range.map(Value::vec2))
            .text("tooltip", self.tooltip.as_deref())
            .into()
    }
}

impl Node {
    fn read(fields: &mut Fields) -> Self {
        let wires = |wires: Field| wires.map(|end| Some(PortRef::from(end.text()?.as_str())));
        fields.require("type", "\"log\"");
        Self {
            kind: fields.text("type").unwrap_or_default(),
            disabled: fields.flag("disabled"),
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
            .unless("disabled", self.disabled, false, Value::Bool)
            .rest(self.settings.clone())
            .map("from", &self.from, wire)
            .map("with", &self.with, Value::clone)
            .map("then", &self.then, wire)
            .into()
    }
}
