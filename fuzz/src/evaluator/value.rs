//! Values that carry their types. Copying one copies all of it.

use spindle_formats::{Color, Value};

use crate::project::Keys;
use crate::types::{Declared, Shapes, Ty};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Val {
    Bool(bool),
    Int(i64),
    Float(f64),
    Vec2([f64; 2]),
    Text(String),
    Color(Color),
    /// By its place among all objects that there have been.
    Object(Option<usize>),
    /// An asset, a choice, a row or a value of an enum.
    Word(Ty, String),
    Record(String, Vec<(String, Val)>),
    List(Ty, Vec<Val>),
    Map(Ty, Ty, Vec<(Val, Val)>),
}

use Val::{Bool, Float, Int, List, Map, Object, Record, Text, Vec2, Word};

/// Finds the object that an id in a written value names.
pub(super) type Names<'a> = &'a dyn Fn(&str) -> Option<usize>;

impl Shapes {
    /// What a failed read gives.
    pub(super) fn blank(&self, ty: &Ty) -> Val {
        match ty {
            Ty::Bool => Bool(false),
            Ty::Int => Int(0),
            Ty::Float => Float(0.0),
            Ty::Text => Text(String::new()),
            Ty::Vec2 => Vec2([0.0; 2]),
            Ty::Color => Val::Color(Color::WHITE),
            Ty::Object => Object(None),
            Ty::Asset(_) | Ty::Row(_) => Word(ty.clone(), String::new()),
            Ty::Choice(choices) => Word(ty.clone(), choices.options[0].into()),
            Ty::Enum(id) => Word(ty.clone(), self.enums[id][0].clone()),
            Ty::Record(id) => {
                Record(id.clone(), self.records[id].iter().map(|it| (it.name.clone(), self.blank(&it.ty))).collect())
            }
            Ty::List(item) => List((**item).clone(), Vec::new()),
            Ty::Map(key, value) => Map((**key).clone(), (**value).clone(), Vec::new()),
        }
    }

    /// A value as it is written, or the type's default.
    pub(super) fn read(&self, ty: &Ty, value: Option<&Value>, names: Names) -> Val {
        let read = |ty, value| self.read(ty, Some(value), names);
        match (ty, value) {
            (Ty::Record(id), _) => {
                let written = |it: &Declared| value.and_then(|value| value.as_table()?.get(&it.name));
                let field =
                    |it: &Declared| (it.name.clone(), self.read(&it.ty, written(it).or(it.value.as_ref()), names));
                Record(id.clone(), self.records[id].iter().map(field).collect())
            }
            (_, None) => self.blank(ty),
            (Ty::List(item), Some(Value::List(items))) => {
                List((**item).clone(), items.iter().map(|it| read(item, it)).collect())
            }
            (Ty::Map(key, value), Some(written)) => {
                let named = written
                    .as_table()
                    .into_iter()
                    .flatten()
                    .map(|(name, it)| (self.read(key, Some(&name.as_str().into()), names), read(value, it)));
                let pairs = written.as_list().into_iter().flatten().filter_map(Value::as_list);
                Map(
                    (**key).clone(),
                    (**value).clone(),
                    named.chain(pairs.map(|it| (read(key, &it[0]), read(value, &it[1])))).collect(),
                )
            }
            (Ty::Color, Some(Value::Text(text))) => Val::Color(Color::parse(text).unwrap_or_default()),
            (Ty::Object, Some(Value::Text(id))) => Object(names(id)),
            (_, Some(Value::Text(text))) if *ty != Ty::Text => Word(ty.clone(), text.clone()),
            (_, Some(value)) => Val::evident(value).unwrap_or_else(|| self.blank(ty)).into(ty),
        }
    }

    pub(super) fn initial(&self, declared: &Declared) -> Val {
        self.read(&declared.ty, declared.value.as_ref(), &|_| None)
    }

    /// The record in a table's row, if there is such a row.
    pub(super) fn row(&self, table: &str, row: &str) -> (Ty, Option<Val>) {
        let table = &self.tables[table];
        let ty = Ty::Record(table.text("record").into());
        let record = table.inner("rows", row).map(|row| self.read(&ty, Some(row), &|_| None));
        (ty, record)
    }
}

impl Val {
    /// A written value whose type can be told from it.
    pub(super) fn evident(value: &Value) -> Option<Self> {
        match value {
            &Value::Bool(it) => Some(Bool(it)),
            &Value::Int(it) => Some(Int(it)),
            &Value::Float(it) => Some(Float(it)),
            Value::Text(it) => Some(Text(it.clone())),
            _ => value.as_vec2().map(Vec2),
        }
    }

    pub(super) fn ty(&self) -> Ty {
        match self {
            Bool(_) => Ty::Bool,
            Int(_) => Ty::Int,
            Float(_) => Ty::Float,
            Vec2(_) => Ty::Vec2,
            Text(_) => Ty::Text,
            Self::Color(_) => Ty::Color,
            Object(_) => Ty::Object,
            Word(ty, _) => ty.clone(),
            Record(id, _) => Ty::Record(id.clone()),
            List(item, _) => item.clone().list(),
            Map(key, value, _) => Ty::Map(key.clone().into(), value.clone().into()),
        }
    }

    /// An int becomes a float where one is wanted.
    pub(super) fn into(self, ty: &Ty) -> Self {
        if let (Int(it), Ty::Float) = (&self, ty) { Float(*it as f64) } else { self }
    }

    pub(super) fn beside(self, other: &Self) -> Self {
        if let Float(_) = other { self.into(&Ty::Float) } else { self }
    }

    /// What `equal` says.
    pub(super) fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (List(..) | Map(..), _) => self.matches(other),
            (Record(_, a), Record(_, b)) => a.iter().zip(b).all(|((_, a), (_, b))| a.equals(b)),
            _ => self == other,
        }
    }

    /// Whether the two are the same inside a collection, where NaN equals NaN.
    pub(super) fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Float(a), Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Vec2(a), Vec2(b)) => a.iter().zip(b).all(|(&a, &b)| Float(a).matches(&Float(b))),
            (List(..) | Map(..) | Record(..), _) => {
                let (a, b) = (self.parts(), other.parts());
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.matches(b))
            }
            _ => self == other,
        }
    }

    fn parts(&self) -> Vec<&Self> {
        match self {
            Record(_, fields) => fields.iter().map(|(_, it)| it).collect(),
            List(_, items) => items.iter().collect(),
            Map(.., pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
            _ => Vec::new(),
        }
    }

    /// Roughly what it costs to go through it.
    pub(super) fn size(&self) -> usize {
        1 + if let Text(text) = self { text.len() / 8 } else { self.parts().into_iter().map(Self::size).sum() }
    }

    /// As text, given what objects are called.
    pub(super) fn show(&self, name: &dyn Fn(Option<usize>) -> String) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Bool(it) => it.to_string(),
            Int(it) => it.to_string(),
            Float(it) => it.to_string(),
            Vec2([x, y]) => format!("({x}, {y})"),
            Text(it) | Word(_, it) => it.clone(),
            Self::Color(it) => it.to_string(),
            Object(it) => name(*it),
            Record(_, fields) => format!(
                "{{{}}}",
                joined(fields.iter().map(|(field, it)| format!("{field}: {}", it.show(name))).collect())
            ),
            List(_, items) => format!("[{}]", joined(items.iter().map(|it| it.show(name)).collect())),
            Map(.., pairs) => format!(
                "{{{}}}",
                joined(pairs.iter().map(|(key, it)| format!("{}: {}", key.show(name), it.show(name))).collect())
            ),
        }
    }

    pub(super) fn holds(&self) -> bool {
        *self == Bool(true)
    }

    pub(super) fn int(&self) -> i64 {
        if let Int(it) = *self { it } else { panic!("{self:?} is no int") }
    }

    pub(super) fn float(&self) -> f64 {
        if let Float(it) = *self { it } else { self.int() as f64 }
    }

    pub(super) fn halves(&self) -> [f64; 2] {
        if let Vec2(it) = *self { it } else { [self.float(); 2] }
    }

    pub(super) fn text(&self) -> &str {
        if let Text(it) | Word(_, it) = self { it } else { panic!("{self:?} is no text") }
    }

    pub(super) fn object(&self) -> Option<usize> {
        if let Object(it) = *self { it } else { panic!("{self:?} is no object") }
    }
}
