//! Between values as files spell them and values of a known type.

use std::collections::HashSet;

use super::{Choices, Color, Constant, Datum, Enum, Record, Type};
use crate::diagnostic::did_you_mean;
use crate::value::{Table, Value};

/// How many names a message lists.
const MOST_LISTED: usize = 40;

/// The most values in a written list, map or table. Each field that a record leaves out counts, so a few bytes can be many.
const MOST_VALUES: usize = 1 << 20;

/// The items of a list, a map or a table that is being read.
#[derive(Default)]
pub struct Items {
    items: Vec<Constant>,
    values: usize,
}

impl Items {
    pub fn add(&mut self, item: Constant) -> Result<(), String> {
        self.values += item.size();
        self.items.push(item);
        if self.values > MOST_VALUES {
            return Err(format!("this has more than {MOST_VALUES} values, counting every field of its records"));
        }
        Ok(())
    }
}

impl From<Items> for Constant {
    fn from(list: Items) -> Self {
        Self::List(list.items)
    }
}

impl Type {
    /// Reads a written value as this type, or says what is wrong with it.
    ///
    /// An object comes back as none: only the caller knows which objects the id in `value` can name.
    pub fn read(&self, value: &Value) -> Result<Constant, String> {
        self.read_with(value, &mut |_, _| None)
    }

    /// Like [`Self::read`], and shows `found` each id of an object, an asset or a row, after its type. For an object,
    /// that gives the index to hold.
    pub fn read_with(
        &self,
        value: &Value,
        found: &mut dyn FnMut(&Type, &str) -> Option<u32>,
    ) -> Result<Constant, String> {
        let constant = match (self, value) {
            (Self::Bool, &Value::Bool(bool)) => Some(Constant::Bool(bool)),
            (Self::Int, &Value::Int(int)) => Some(Constant::Int(int)),
            (Self::Float, _) => value.as_number().map(Constant::Float),
            (Self::Vec2, _) => value.as_vec2().map(Constant::Vec2),
            (Self::Text, Value::Text(text)) => Some(Constant::Text(text.clone())),
            (Self::Object | Self::Asset(_) | Self::Row(_), Value::Text(id)) => {
                let index = if id.is_empty() { None } else { found(self, id) };
                Some(if *self == Self::Object { Constant::Object(index) } else { Constant::Text(id.clone()) })
            }
            (Self::Color, Value::Text(text)) => {
                let color = Color::parse(text).ok_or_else(|| format!("expected {}, not {text:?}", self.spelling()))?;
                Some(Constant::Color(color))
            }
            (Self::Choice(choices), Value::Text(text)) => return choices.read(text),
            (Self::Enum(enumeration), Value::Text(text)) => return enumeration.read(text),
            (Self::List(ty), Value::List(items)) => {
                let mut list = Items::default();
                for (index, item) in items.iter().enumerate() {
                    list.add(ty.read_with(item, found).map_err(|cause| format!("item {index}: {cause}"))?)?;
                }
                Some(list.into())
            }
            (Self::Map(pair), Value::List(_) | Value::Table(_)) => return read_map(pair, value, found),
            (Self::Record(record), Value::Table(table)) => return record.read_with(table, found),
            _ => None,
        };
        constant.ok_or_else(|| format!("expected {}, but this is {}", self.spelling(), value.describe()))
    }

    /// Changes the id of each object that a written value of this type names. What does not fit the type is left alone.
    pub fn rename_objects(&self, value: &mut Value, rename: &mut dyn FnMut(&mut String)) {
        match (self, value) {
            _ if !self.holds_objects() => {}
            (Self::Object, Value::Text(id)) if !id.is_empty() => rename(id),
            (Self::List(ty), Value::List(items)) => items.iter_mut().for_each(|item| ty.rename_objects(item, rename)),
            (Self::Map(pair), Value::List(items)) => {
                for item in items {
                    let Value::List(parts) = item else { continue };
                    pair.iter().zip(parts).for_each(|(ty, part)| ty.rename_objects(part, rename));
                }
            }
            (Self::Map(pair), Value::Table(table)) => {
                let entry = |(mut key, mut value): (String, Value)| {
                    if pair[0] == Self::Object && !key.is_empty() {
                        rename(&mut key);
                    }
                    pair[1].rename_objects(&mut value, rename);
                    (key, value)
                };
                *table = std::mem::take(table).into_iter().map(entry).collect();
            }
            (Self::Record(record), Value::Table(table)) => {
                for field in &record.fields {
                    table.get_mut(&field.id).into_iter().for_each(|value| field.ty.rename_objects(value, rename));
                }
            }
            _ => {}
        }
    }

    /// A value of this type as a file spells it.
    pub fn write(&self, value: Datum) -> Value {
        match (self, value) {
            (Self::Enum(enumeration), Datum::Int(index)) => enumeration.name(index).into(),
            (Self::List(ty), Datum::List(items)) => Value::List(items.iter().map(|it| ty.write(it.datum())).collect()),
            (Self::Map(pair), Datum::List(items)) => {
                let entry =
                    |item: &Constant| pair.iter().zip(item.parts()).map(|(ty, it)| ty.write(it.datum())).collect();
                Value::List(items.iter().map(entry).map(Value::List).collect())
            }
            (Self::Record(record), Datum::Record(values)) => {
                let fields = record.fields.iter().zip(values);
                Value::Table(fields.map(|(field, it)| (field.id.clone(), field.ty.write(it.datum()))).collect())
            }
            _ => value.to_value(),
        }
    }

    /// [`Self::default_value`] as a file spells it.
    pub fn default_written(&self) -> Value {
        self.write(self.default_value())
    }

    fn spelling(&self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Int => "a whole number",
            Self::Float => "a number",
            Self::Text => "text in quotes",
            Self::Vec2 => "two numbers, as in [10, 20]",
            Self::Color => "a color, as in \"#ff8800\"",
            Self::Object => "an object's id in quotes",
            Self::Asset(_) | Self::Row(_) => "an id in quotes",
            Self::Choice(_) | Self::Enum(_) => "a word in quotes",
            Self::List(_) => "a list, as in [1, 2, 3]",
            Self::Map(_) => "a map, as in { a = 1 } or [[\"a\", 1]]",
            Self::Record(_) => "a record's fields, as in { count = 1 }",
        }
    }
}

fn read_map(
    [key_type, value_type]: &[Type; 2],
    map: &Value,
    found: &mut dyn FnMut(&Type, &str) -> Option<u32>,
) -> Result<Constant, String> {
    let (mut items, mut seen) = (Items::default(), HashSet::new());
    let mut add = |key: &Value, value: &Value| {
        // Objects are told apart by their ids, since what these name is not known yet.
        let mut identity = String::new();
        let key = key_type.read_with(key, &mut |ty, id| {
            identity.extend([id, " "]);
            found(ty, id)
        })?;
        identity += &key.identity(&|_| 0);
        if !seen.insert(identity) {
            return Err("the map has this key already".to_owned());
        }
        items.add(Constant::Record(vec![key, value_type.read_with(value, found)?]))
    };
    for (key, value) in map.as_table().into_iter().flatten() {
        if key_type.default_written().as_text().is_none() {
            return Err(format!("a map whose keys are {key_type} is written as pairs, as in [[key, value]]"));
        }
        add(&key.as_str().into(), value).map_err(|cause| format!("key `{key}`: {cause}"))?;
    }
    for (index, pair) in map.as_list().into_iter().flatten().enumerate() {
        let added = match pair.as_list() {
            Some([key, value]) => add(key, value),
            _ => Err("expected a key and a value, as in [\"a\", 1]".to_owned()),
        };
        added.map_err(|cause| format!("pair {index}: {cause}"))?;
    }
    Ok(items.into())
}

/// What to say after a word that is none of those `known`.
fn hint<'a>(word: &str, what: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    did_you_mean(word, known.clone()).unwrap_or_else(|| {
        let more = if known.clone().nth(MOST_LISTED).is_some() { " and more" } else { "" };
        format!("the {what} are {}{more}", known.take(MOST_LISTED).collect::<Vec<_>>().join(", "))
    })
}

impl Choices {
    fn read(&self, text: &str) -> Result<Constant, String> {
        if self.options.contains(&text) {
            return Ok(Constant::Text(text.to_owned()));
        }
        Err(format!("`{text}` is no {}: {}", self.name, hint(text, "choices", self.options.iter().copied())))
    }
}

impl Enum {
    /// The name of the value with this index, and the empty text if there is none.
    pub fn name(&self, index: i64) -> &str {
        usize::try_from(index).ok().and_then(|index| self.values.get_index(index)).map_or("", String::as_str)
    }

    fn read(&self, text: &str) -> Result<Constant, String> {
        self.values.get_index_of(text).map(|index| Constant::Int(index as i64)).ok_or_else(|| {
            format!("`{text}` is no {}: {}", self.id, hint(text, "values", self.values.iter().map(String::as_str)))
        })
    }
}

impl Record {
    /// The index of a field, or what to say about its not being there.
    pub fn field(&self, id: &str) -> Result<usize, String> {
        let ids = self.fields.iter().map(|field| field.id.as_str());
        let missing = || format!("`{}` has no field `{id}`: {}", self.id, hint(id, "fields", ids.clone()));
        ids.clone().position(|field| field == id).ok_or_else(missing)
    }

    fn read_with(&self, table: &Table, found: &mut dyn FnMut(&Type, &str) -> Option<u32>) -> Result<Constant, String> {
        let mut values = self.values.clone();
        for (id, value) in table {
            let index = self.field(id)?;
            values[index] =
                self.fields[index].ty.read_with(value, found).map_err(|cause| format!("field `{id}`: {cause}"))?;
        }
        Ok(Constant::Record(values))
    }
}
