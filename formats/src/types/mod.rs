//! The types of wires, variables and properties, and values that are known to have one.

mod color;
mod constant;
mod declared;
mod kinds;
mod names;
mod written;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use color::Color;
pub use constant::{Constant, Datum};
pub use declared::{LARGEST_DECLARED_VALUES, Types, WIDEST_RECORD};
pub use kinds::Kinds;
pub use names::{DEEPEST_TYPE, TypeMistake};
pub use written::Items;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int,
    Float,
    Text,
    Vec2,
    Color,
    Object,
    /// A reference to an asset, written as its id. The empty id is no asset.
    Asset(AssetKind),
    /// One of a fixed set of words.
    Choice(&'static Choices),
    List(Arc<Type>),
    /// Its key and its value.
    Map(Arc<[Type; 2]>),
    Record(Arc<Record>),
    Enum(Arc<Enum>),
    /// A reference to a row of the table with this id, written as the row's id. The empty id is no row.
    Row(Arc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AssetKind {
    Scene,
    /// An object asset or a container.
    Object,
    Image,
    Sound,
    Font,
    Animation,
    TileSet,
    TileMap,
    /// A group of whichever scene is running.
    Group,
    /// A drawing layer of the project.
    Layer,
    /// An input action of the project.
    Action,
}

impl AssetKind {
    /// The kinds that a pack lists by id. Layers lie in drawing order.
    pub const SORTED: &[Self] = &[
        Self::Scene,
        Self::Object,
        Self::Image,
        Self::Sound,
        Self::Font,
        Self::Animation,
        Self::TileSet,
        Self::TileMap,
        Self::Group,
        Self::Action,
    ];
}

/// A named set of words. The first is the default.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Choices {
    pub name: &'static str,
    pub options: &'static [&'static str],
}

/// A record that a project declares. It has at least one field, and is known by its id alone.
#[derive(Debug)]
pub struct Record {
    pub id: String,
    pub fields: Vec<Field>,
    /// The declared values of the fields.
    values: Vec<Constant>,
    // Records can share records many times over, so these are worked out once.
    width: usize,
    depth: usize,
    holds_objects: bool,
}

/// A field of a record or a message, or an input or output of a function.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub id: String,
    pub ty: Type,
    /// What it is declared with, or else its type's default.
    pub value: Constant,
}

/// An enum that a project declares. It has at least one value, and the first is the default.
#[derive(Debug)]
pub struct Enum {
    pub id: String,
    pub values: indexmap::IndexSet<String>,
}

macro_rules! known_by_id {
    ($($name:ident),+) => {$(
        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl Eq for $name {}

        impl Hash for $name {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                self.id.hash(hasher);
            }
        }
    )+};
}

known_by_id!(Record, Enum);

impl Record {
    fn new(id: &str, fields: Vec<Field>) -> Self {
        Self {
            id: id.to_owned(),
            values: fields.iter().map(|field| field.value.clone()).collect(),
            width: fields.iter().map(|field| field.ty.width()).sum(),
            depth: 1 + fields.iter().map(|field| field.ty.depth()).max().unwrap_or(0),
            holds_objects: fields.iter().any(|field| field.ty.holds_objects()),
            fields,
        }
    }

    /// Which of the record's slots are those of the field with this index.
    pub fn slots_of(&self, field: usize) -> std::ops::Range<usize> {
        let first = self.fields[..field].iter().map(|field| field.ty.width()).sum();
        first..first + self.fields[field].ty.width()
    }
}

impl Type {
    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Arc::new([key, value]))
    }

    /// What each item of a collection is made of: a list's item, or a map's key and value. Any other type has none.
    pub fn item_parts(&self) -> &[Self] {
        match self {
            Self::List(item) => std::slice::from_ref(item),
            Self::Map(pair) => &pair[..],
            _ => &[],
        }
    }

    /// Whether it is a list, a map or a record.
    pub fn is_compound(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_) | Self::Record(_))
    }

    /// For a map from texts to records, the record. The id of a table of those can be written for such a map.
    pub fn table_record(&self) -> Option<&Record> {
        if let [Self::Text, Self::Record(record)] = self.item_parts() { Some(record) } else { None }
    }

    pub fn can_have_range(&self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Vec2)
    }

    /// Whether it is an object, or has one somewhere inside.
    pub fn holds_objects(&self) -> bool {
        match self {
            Self::Object => true,
            Self::Record(record) => record.holds_objects,
            _ => self.item_parts().iter().any(Self::holds_objects),
        }
    }

    /// How many lists, maps and records lie in each other here.
    pub fn depth(&self) -> usize {
        match self {
            Self::Record(record) => record.depth,
            _ => self.item_parts().iter().map(|part| 1 + part.depth()).max().unwrap_or(0),
        }
    }

    /// How many VM slots a value of this type takes.
    pub fn width(&self) -> usize {
        match self {
            Self::Vec2 => 2,
            Self::Record(record) => record.width,
            _ => 1,
        }
    }

    /// The names of the slots of a value called `name`: a vec2 `speed` is `speed.x` and `speed.y`.
    pub fn slot_names(&self, name: &str) -> Vec<String> {
        match self {
            Self::Vec2 => vec![format!("{name}.x"), format!("{name}.y")],
            Self::Record(record) => {
                record.fields.iter().flat_map(|field| field.ty.slot_names(&format!("{name}.{}", field.id))).collect()
            }
            _ => vec![name.to_owned()],
        }
    }

    /// What a variable or an input holds that is given no value. A record's fields have their declared ones.
    pub fn default_value(&self) -> Datum<'_> {
        match self {
            Self::Bool => Datum::Bool(false),
            Self::Int | Self::Enum(_) => Datum::Int(0),
            Self::Float => Datum::Float(0.0),
            Self::Text | Self::Asset(_) | Self::Row(_) => Datum::Text(""),
            Self::Vec2 => Datum::Vec2([0.0; 2]),
            Self::Color => Datum::Color(Color::WHITE),
            Self::Object => Datum::Object(None),
            Self::Choice(choices) => Datum::Text(choices.options[0]),
            Self::List(_) | Self::Map(_) => Datum::List(&[]),
            Self::Record(record) => Datum::Record(&record.values),
        }
    }
}
