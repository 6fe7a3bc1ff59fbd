//! Values that are known to have a type.

use serde::{Deserialize, Serialize};

use super::{Color, Type};
use crate::value::Value;

/// A value of a known type. Assets, choices and rows are held as their text, and an enum as its value's index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Vec2([f64; 2]),
    Color(Color),
    /// An object of the same [`Tree`](crate::pack::Tree), by its index there.
    Object(Option<u32>),
    /// A map too: each of its items is a record of a key and a value.
    List(Vec<Constant>),
    /// Every field, in the order of their declarations.
    Record(Vec<Constant>),
}

/// A borrowed [`Constant`]: what properties are read and written as, without allocating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'a str),
    Vec2([f64; 2]),
    Color(Color),
    Object(Option<u32>),
    List(&'a [Constant]),
    Record(&'a [Constant]),
}

impl Constant {
    pub fn datum(&self) -> Datum<'_> {
        match *self {
            Self::Bool(bool) => Datum::Bool(bool),
            Self::Int(int) => Datum::Int(int),
            Self::Float(float) => Datum::Float(float),
            Self::Text(ref text) => Datum::Text(text),
            Self::Vec2(vec2) => Datum::Vec2(vec2),
            Self::Color(color) => Datum::Color(color),
            Self::Object(index) => Datum::Object(index),
            Self::List(ref items) => Datum::List(items),
            Self::Record(ref fields) => Datum::Record(fields),
        }
    }

    /// The items of a list or the fields of a record. Any other value has none.
    pub fn parts(&self) -> &[Self] {
        if let Self::List(parts) | Self::Record(parts) = self { parts } else { &[] }
    }

    /// The same value, with the index of each object in it replaced.
    #[must_use]
    pub fn with_objects(&self, replace: &impl Fn(u32) -> Option<u32>) -> Self {
        let parts = || self.parts().iter().map(|part| part.with_objects(replace)).collect();
        match self {
            Self::Object(index) => Self::Object(index.and_then(replace)),
            Self::List(_) => Self::List(parts()),
            Self::Record(_) => Self::Record(parts()),
            plain => plain.clone(),
        }
    }

    /// The index of each object in it.
    pub fn objects(&self) -> Box<dyn Iterator<Item = u32> + '_> {
        let own = if let Self::Object(index) = *self { index } else { None };
        Box::new(own.into_iter().chain(self.parts().iter().flat_map(Self::objects)))
    }

    /// A text that is the same exactly for the values that a map takes for one key, such as 0 and -0. `object` gives
    /// what an object is known by.
    pub fn identity(&self, object: &impl Fn(Option<u32>) -> u64) -> String {
        match self {
            Self::Float(number) => format!("{:?},", number + 0.0),
            Self::Vec2(halves) => format!("{:?}", halves.map(|half| half + 0.0)),
            Self::Object(index) => format!("{},", object(*index)),
            Self::List(parts) | Self::Record(parts) => {
                format!("[{}]", parts.iter().map(|part| part.identity(object)).collect::<String>())
            }
            plain => format!("{plain:?}"),
        }
    }

    /// How many values it is, with all that are in it.
    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }
}

impl Datum<'_> {
    /// The plainest type that it could have: text, rather than an asset or a choice. None for a list or a record.
    pub fn ty(self) -> Option<Type> {
        Some(match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Text(_) => Type::Text,
            Self::Vec2(_) => Type::Vec2,
            Self::Color(_) => Type::Color,
            Self::Object(_) => Type::Object,
            Self::List(_) | Self::Record(_) => return None,
        })
    }

    /// Whether this is how a value of `ty` is held. What is in a list or a record is not looked at.
    pub fn is(self, ty: &Type) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&ty.default_value())
    }

    pub fn to_constant(self) -> Constant {
        match self {
            Self::Bool(bool) => Constant::Bool(bool),
            Self::Int(int) => Constant::Int(int),
            Self::Float(float) => Constant::Float(float),
            Self::Text(text) => Constant::Text(text.to_owned()),
            Self::Vec2(vec2) => Constant::Vec2(vec2),
            Self::Color(color) => Constant::Color(color),
            Self::Object(index) => Constant::Object(index),
            Self::List(items) => Constant::List(items.to_vec()),
            Self::Record(fields) => Constant::Record(fields.to_vec()),
        }
    }

    /// The value as a file spells it, as far as that can be told without its type: see [`Type::write`]. An object is
    /// spelled as none, the empty id.
    pub fn to_value(self) -> Value {
        match self {
            Self::Bool(bool) => Value::Bool(bool),
            Self::Int(int) => Value::Int(int),
            Self::Float(float) => Value::number(float),
            Self::Text(text) => text.into(),
            Self::Vec2(vec2) => Value::vec2(vec2),
            Self::Color(color) => Value::Text(color.to_string()),
            Self::Object(_) => "".into(),
            Self::List(parts) | Self::Record(parts) => {
                Value::List(parts.iter().map(|part| part.datum().to_value()).collect())
            }
        }
    }
}
