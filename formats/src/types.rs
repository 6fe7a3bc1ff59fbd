//! The types of wires, variables and properties, and values that are known to have one.

use std::fmt;

use serde::{Deserialize, Serialize};
use spindle_vm::{Kind, Slot};

use crate::diagnostic::did_you_mean;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AssetKind {
    Scene,
    /// An object asset or a container.
    Object,
    Image,
    Sound,
    Animation,
}

impl AssetKind {
    pub const ALL: &[Self] = &[Self::Scene, Self::Object, Self::Image, Self::Sound, Self::Animation];
}

/// A named set of words. The first is the default.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Choices {
    pub name: &'static str,
    pub options: &'static [&'static str],
}

/// sRGB with straight alpha, written as `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

/// A value of a known type. Assets and choices are held as their text.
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
}

impl Type {
    /// The types that a variable can be declared with.
    pub const DECLARABLE: &[Type] = &[
        Self::Bool,
        Self::Int,
        Self::Float,
        Self::Text,
        Self::Vec2,
        Self::Color,
        Self::Object,
        Self::Asset(AssetKind::Scene),
        Self::Asset(AssetKind::Object),
        Self::Asset(AssetKind::Image),
        Self::Asset(AssetKind::Sound),
        Self::Asset(AssetKind::Animation),
    ];

    /// The type's name in files and messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Text => "text",
            Self::Vec2 => "vec2",
            Self::Color => "color",
            Self::Object => "object",
            Self::Asset(AssetKind::Scene) => "scene",
            Self::Asset(AssetKind::Object) => "asset",
            Self::Asset(AssetKind::Image) => "image",
            Self::Asset(AssetKind::Sound) => "sound",
            Self::Asset(AssetKind::Animation) => "animation",
            Self::Choice(choices) => choices.name,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::DECLARABLE.iter().copied().find(|ty| ty.name() == name)
    }

    /// The VM slots that a value of this type takes.
    pub fn slots(self) -> &'static [Kind] {
        match self {
            Self::Bool | Self::Int | Self::Color => &[Kind::Int],
            Self::Float => &[Kind::Float],
            Self::Vec2 => &[Kind::Float, Kind::Float],
            Self::Text | Self::Asset(_) | Self::Choice(_) => &[Kind::Text],
            Self::Object => &[Kind::Object],
        }
    }

    pub fn default_value(self) -> Datum<'static> {
        match self {
            Self::Bool => Datum::Bool(false),
            Self::Int => Datum::Int(0),
            Self::Float => Datum::Float(0.0),
            Self::Text | Self::Asset(_) => Datum::Text(""),
            Self::Vec2 => Datum::Vec2([0.0; 2]),
            Self::Color => Datum::Color(Color::WHITE),
            Self::Object => Datum::Object(None),
            Self::Choice(choices) => Datum::Text(choices.options[0]),
        }
    }

    /// Reads a written value as this type, or says what is wrong with it.
    ///
    /// An object comes back as none: only the caller knows which objects the id in `value` can name.
    pub fn read(self, value: &Value) -> Result<Constant, String> {
        let constant = match (self, value) {
            (Self::Bool, &Value::Bool(bool)) => Some(Constant::Bool(bool)),
            (Self::Int, &Value::Int(int)) => Some(Constant::Int(int)),
            (Self::Float, _) => value.as_number().map(Constant::Float),
            (Self::Vec2, _) => value.as_vec2().map(Constant::Vec2),
            (Self::Text | Self::Asset(_), Value::Text(text)) => Some(Constant::Text(text.clone())),
            (Self::Object, Value::Text(_)) => Some(Constant::Object(None)),
            (Self::Color, Value::Text(text)) => {
                let color = Color::parse(text).ok_or_else(|| format!("expected {}, not {text:?}", self.spelling()))?;
                Some(Constant::Color(color))
            }
            (Self::Choice(choices), Value::Text(text)) => return choices.read(text),
            _ => None,
        };
        constant.ok_or_else(|| format!("expected {}, but this is {}", self.spelling(), value.describe()))
    }

    fn spelling(self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Int => "a whole number",
            Self::Float => "a number",
            Self::Text => "text in quotes",
            Self::Vec2 => "two numbers, as in [10, 20]",
            Self::Color => "a color, as in \"#ff8800\"",
            Self::Object => "an object's id in quotes",
            Self::Asset(_) => "an id in quotes",
            Self::Choice(_) => "a word in quotes",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Choices {
    fn read(&self, text: &str) -> Result<Constant, String> {
        if self.options.contains(&text) {
            return Ok(Constant::Text(text.to_owned()));
        }
        let hint = did_you_mean(text, self.options.iter().copied())
            .unwrap_or_else(|| format!("the choices are {}", self.options.join(", ")));
        Err(format!("`{text}` is no {}: {hint}", self.name))
    }
}

impl Color {
    pub const WHITE: Self = Self([255; 4]);

    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self::from_bits(number << 8 | 0xff)),
            8 => Some(Self::from_bits(number)),
            _ => None,
        }
    }

    /// A VM slot holds a color with its bits flipped, so that 0 is the default, white.
    pub const fn from_slot(slot: Slot) -> Self {
        Self::from_bits(!slot as u32)
    }

    pub const fn to_slot(self) -> Slot {
        !self.to_bits() as Slot
    }

    /// From `0xrrggbbaa`.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits.to_be_bytes())
    }

    pub const fn to_bits(self) -> u32 {
        u32::from_be_bytes(self.0)
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [.., 255] => write!(f, "#{:06x}", self.to_bits() >> 8),
            _ => write!(f, "#{:08x}", self.to_bits()),
        }
    }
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
        }
    }
}

impl Datum<'_> {
    /// The plainest type that it could have: text, rather than an asset or a choice.
    pub fn ty(self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Text(_) => Type::Text,
            Self::Vec2(_) => Type::Vec2,
            Self::Color(_) => Type::Color,
            Self::Object(_) => Type::Object,
        }
    }

    /// Whether this is how a value of `ty` is held.
    pub fn is(self, ty: Type) -> bool {
        self.ty() == ty.default_value().ty()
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
        }
    }

    /// The value as a file spells it. An object is spelled as none, the empty id.
    pub fn to_value(self) -> Value {
        match self {
            Self::Bool(bool) => Value::Bool(bool),
            Self::Int(int) => Value::Int(int),
            Self::Float(float) => Value::number(float),
            Self::Text(text) => text.into(),
            Self::Vec2(vec2) => Value::vec2(vec2),
            Self::Color(color) => Value::Text(color.to_string()),
            Self::Object(_) => "".into(),
        }
    }
}
