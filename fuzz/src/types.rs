//! The language's types, as the generator and the evaluator know them: from how files spell them.

use std::collections::BTreeMap;
use std::fmt;

use spindle_formats::nodes::PortSpec;
use spindle_formats::{Choices, Table, Type, Value};

use crate::project::{Keys, Project};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty {
    Bool,
    Int,
    Float,
    Text,
    Vec2,
    Color,
    Object,
    /// A reference to an asset, by the name of its type.
    Asset(String),
    Choice(&'static Choices),
    Enum(String),
    Record(String),
    Row(String),
    List(Box<Ty>),
    Map(Box<Ty>, Box<Ty>),
}

/// A variable, an input or output of a function, or a field of a record or message.
#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub name: String,
    pub ty: Ty,
    pub value: Option<Value>,
    pub local: bool,
}

/// What a project's files say about its types, by id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shapes {
    pub enums: BTreeMap<String, Vec<String>>,
    pub records: BTreeMap<String, Vec<Declared>>,
    pub tables: BTreeMap<String, Table>,
    pub messages: BTreeMap<String, Vec<Declared>>,
}

impl Ty {
    pub(crate) const PLAIN: [Self; 7] =
        [Self::Int, Self::Float, Self::Bool, Self::Vec2, Self::Text, Self::Object, Self::Color];

    const NAMES: [&str; 7] = ["int", "float", "bool", "vec2", "text", "object", "color"];

    pub(crate) fn list(self) -> Self {
        Self::List(self.into())
    }

    /// The type of an engine node's port or of a property.
    pub(crate) fn of(ty: &Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Int => Self::Int,
            Type::Float => Self::Float,
            Type::Choice(choices) => Self::Choice(choices),
            _ => Shapes::default().parse(&ty.to_string()),
        }
    }

    /// The type of a port of a node that is about a collection of this type.
    pub(crate) fn of_port(&self, kind: &str, port: &PortSpec) -> Self {
        let (first, last) = match self {
            Self::List(item) => (&**item, &**item),
            Self::Map(key, value) => (&**key, &**value),
            _ => (self, self),
        };
        match (&port.ty, port.name, kind) {
            (Some(ty), ..) => Self::of(ty),
            (_, "item" | "key", _) => first.clone(),
            (_, "value" | "fallback", _) => last.clone(),
            (_, "result", "map_keys") => first.clone().list(),
            (_, "result", "map_values") => last.clone().list(),
            _ => self.clone(),
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    /// Whether a written value tells that it has this type.
    pub(crate) fn is_evident(&self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::Float | Self::Text | Self::Vec2)
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Asset(name) | Self::Enum(name) | Self::Record(name) => f.write_str(name),
            Self::Choice(choices) => f.write_str(choices.name),
            Self::Row(table) => write!(f, "row<{table}>"),
            Self::List(item) => write!(f, "list<{item}>"),
            Self::Map(key, value) => write!(f, "map<{key}, {value}>"),
            plain => f.write_str(Self::NAMES[Self::PLAIN.iter().take_while(|&it| it != plain).count()]),
        }
    }
}

impl Shapes {
    pub(crate) fn of(project: &Project) -> Self {
        let values = |table: &Table| table.texts("values").map(String::from).collect();
        let mut shapes = Self {
            enums: project.assets(".enum.toml").map(|(id, table)| (id.into(), values(table))).collect(),
            records: project.assets(".record.toml").map(|(id, _)| (id.into(), Vec::new())).collect(),
            tables: project.assets(".table.toml").map(|(id, table)| (id.into(), table.clone())).collect(),
            messages: BTreeMap::new(),
        };
        let fields =
            |ending| project.assets(ending).map(|(id, it)| (id.into(), shapes.declared(it, "fields"))).collect();
        (shapes.records, shapes.messages) = (fields(".record.toml"), fields(".message.toml"));
        shapes
    }

    pub(crate) fn declared(&self, table: &Table, key: &str) -> Vec<Declared> {
        let declared = |(name, it): (&str, &Table)| Declared {
            name: name.into(),
            ty: self.parse(it.text("type")),
            value: it.get("value").cloned(),
            local: it.flag("local") == Some(true),
        };
        table.tables(key).map(declared).collect()
    }

    /// Whether a list can be sorted by it.
    pub(crate) fn has_order(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Record(id) => self.records[id].iter().all(|field| self.has_order(&field.ty)),
            _ => !matches!(ty, Ty::Object | Ty::Color | Ty::List(_) | Ty::Map(..)),
        }
    }

    pub(crate) fn parse(&self, spelling: &str) -> Ty {
        let spelling = spelling.trim();
        match spelling.strip_suffix('>').and_then(|it| it.split_once('<')) {
            Some(("list", item)) => self.parse(item).list(),
            Some(("row", table)) => Ty::Row(table.into()),
            Some((_, both)) => {
                let is_whole = |key: &str| key.matches('<').count() == key.matches('>').count();
                let comma = both.match_indices(',').map(|(at, _)| at).find(|&at| is_whole(&both[..at])).unwrap_or(0);
                Ty::Map(self.parse(&both[..comma]).into(), self.parse(both.get(comma + 1..).unwrap_or_default()).into())
            }
            None if self.enums.contains_key(spelling) => Ty::Enum(spelling.into()),
            None if self.records.contains_key(spelling) => Ty::Record(spelling.into()),
            None => Ty::NAMES
                .iter()
                .position(|&it| it == spelling)
                .map_or_else(|| Ty::Asset(spelling.into()), |it| Ty::PLAIN[it].clone()),
        }
    }
}
