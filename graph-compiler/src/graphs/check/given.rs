//! What an input is given, and which types that can have.

use spindle_formats::{Type, Value};

use super::{CheckedNode, Meaning, NodeId, Source};
use crate::graphs::language::{CollectionWord, Construct};

/// How many different types are tried for values that must share one.
const MOST_CANDIDATES: usize = 8;

#[derive(Clone)]
pub(super) enum Given<'a> {
    Wire(Type),
    Written(&'a Value),
    /// A wire from a `make_list` that has no type yet, with what its inputs are given.
    Items(Vec<Given<'a>>),
    Nothing,
    /// A wire whose type is not known because of another mistake.
    Unknown,
}

/// Whether a wire of one type may end at an input of another.
pub fn converts(from: &Type, to: &Type) -> bool {
    from == to || (from, to) == (&Type::Int, &Type::Float)
}

impl<'a> Given<'a> {
    pub(super) fn at(nodes: &[CheckedNode<'a>], node: NodeId, input: usize) -> Self {
        let input = &nodes[node].inputs[input];
        match input.source {
            Source::Wire { node, .. } if nodes[node].is_open_list() => {
                let items: Vec<_> = (0..nodes[node].inputs.len()).map(|item| Self::at(nodes, node, item)).collect();
                if items.iter().any(Self::is_unknown) { Self::Unknown } else { Self::Items(items) }
            }
            Source::Wire { node, output } => nodes[node].outputs[output].ty.clone().map_or(Self::Unknown, Self::Wire),
            Source::Loose => Self::Unknown,
            _ => input.written.or(input.default).map_or(Self::Nothing, Self::Written),
        }
    }

    pub(super) fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    pub(super) fn fits(&self, ty: &Type) -> bool {
        match self {
            Self::Wire(wired) => converts(wired, ty),
            Self::Written(value) => ty.read(value).is_ok(),
            Self::Items(items) => matches!(ty, Type::List(ty) if items.iter().all(|item| item.fits(ty))),
            Self::Nothing | Self::Unknown => true,
        }
    }

    /// What stands for its items, if it is a list.
    pub(super) fn items(&self) -> Vec<Self> {
        match self {
            Self::Wire(Type::List(item)) => vec![Self::Wire(Type::clone(item))],
            Self::Written(Value::List(items)) => items.iter().map(Self::Written).collect(),
            Self::Items(items) => items.clone(),
            _ => Vec::new(),
        }
    }

    /// The type that it would have by itself. Two written numbers are a vec2.
    pub(super) fn own_type(&self) -> Option<Type> {
        match self {
            Self::Wire(ty) => Some(ty.clone()),
            Self::Written(Value::Bool(_)) => Some(Type::Bool),
            Self::Written(Value::Int(_)) => Some(Type::Int),
            Self::Written(Value::Float(_)) => Some(Type::Float),
            Self::Written(Value::Text(_)) => Some(Type::Text),
            Self::Written(value) if value.as_vec2().is_some() => Some(Type::Vec2),
            Self::Written(Value::List(_)) | Self::Items(_) => common_type(&self.items()).map(Type::list),
            Self::Written(Value::Table(table)) => {
                let values: Vec<_> = table.values().map(Self::Written).collect();
                Some(Type::map(Type::Text, common_type(&values)?))
            }
            Self::Nothing | Self::Unknown => None,
        }
    }

    pub(super) fn describe(&self) -> String {
        match (self.own_type(), self) {
            (Some(ty), _) => ty.to_string(),
            (_, Self::Written(value)) => value.describe().into(),
            (_, Self::Items(_)) => "a list".into(),
            _ => "nothing".into(),
        }
    }
}

/// The one type that all can have. A wire decides before a written value, which may be a color or an id.
pub(super) fn common_type(all: &[Given]) -> Option<Type> {
    let is_wire = |given: &&Given| matches!(given, Given::Wire(_));
    let others = all.iter().filter(|given| !is_wire(given));
    let mut tried = Vec::new();
    for ty in all.iter().filter(is_wire).chain(others).filter_map(Given::own_type).chain([Type::Int]) {
        if tried.len() < MOST_CANDIDATES && !tried.contains(&ty) {
            if all.iter().all(|given| given.fits(&ty)) {
                return Some(ty);
            }
            tried.push(ty);
        }
    }
    None
}

impl CheckedNode<'_> {
    pub(in crate::graphs) fn collection_word(&self) -> Option<CollectionWord> {
        if let Meaning::Plain(Construct::Collection(word)) = self.meaning { Some(word) } else { None }
    }

    pub(super) fn is_open_list(&self) -> bool {
        self.collection_word() == Some(CollectionWord::OpenList)
    }
}
