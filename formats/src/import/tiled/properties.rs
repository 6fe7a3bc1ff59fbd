//! Custom properties, as the fields that importers have in common.

use serde_json::Value as Json;

use super::node::{Node, color, flag, number, whole};
use super::xml::TEXT;
use crate::import::classes::loose;
use crate::import::{FieldValue, Result};

pub(super) type Fields = Vec<(String, FieldValue)>;

/// Gives the id in the scene for an object's id in the map.
pub(super) type FindObject<'a> = &'a dyn Fn(i64) -> Option<String>;

/// What a switch, a class or a layer's name can be to say that something blocks.
const SOLID: &[&str] = &["solid", "collides", "collision", "collisions"];

impl Node<'_> {
    /// Its own, over those of its template.
    pub(super) fn properties(self, find: FindObject) -> Result<Fields> {
        let mut fields = Fields::new();
        for owner in self.layers() {
            match owner.json.get("properties") {
                // So JSON had them before Tiled 1.2.
                Some(Json::Object(values)) => {
                    for (name, value) in values {
                        let ty = owner.json["propertytypes"][name].as_str();
                        overlay(&mut fields, [(name.clone(), typed(owner, ty, value, find)?)]);
                    }
                }
                _ => {
                    for property in owner.list("properties", "property")? {
                        overlay(&mut fields, [(property.name().to_owned(), value(property, find)?)]);
                    }
                }
            }
        }
        Ok(fields)
    }
}

/// The value of a property, or of an item of a list.
fn value(property: Node, find: FindObject) -> Result<FieldValue> {
    match (property.text("type"), property.json.get("value")) {
        (Some("class"), None) => property.properties(find).map(FieldValue::Record),
        (Some("list"), written) => {
            let items = property.list(if written.is_some() { "value" } else { "items" }, "item")?;
            items.into_iter().map(|item| value(item, find)).collect::<Result<_>>().map(FieldValue::List)
        }
        (ty, written) => typed(property, ty, written.unwrap_or(&property.json[TEXT]), find),
    }
}

/// `owner` is what a mistake is told of. JSON gives the members of a class no type.
fn typed(owner: Node, ty: Option<&str>, json: &Json, find: FindObject) -> Result<FieldValue> {
    let read = match (ty, json) {
        (_, Json::Null) => Some(FieldValue::None),
        (Some("color" | "file"), Json::String(text)) if text.is_empty() => Some(FieldValue::None),
        (Some("color"), _) => json.as_str().and_then(color).map(FieldValue::Color),
        (Some("file"), _) => json.as_str().map(|path| FieldValue::File(owner.file.beside(path))),
        (Some("object"), _) => whole(json).map(|id| find(id).map_or(FieldValue::None, FieldValue::Object)),
        (Some("bool"), _) | (_, Json::Bool(_)) => flag(json).map(FieldValue::Bool),
        (Some("int"), _) => whole(json).map(FieldValue::Int),
        (Some("float"), _) => number(json).map(FieldValue::Float),
        (_, Json::Number(it)) => it.as_i64().map(FieldValue::Int).or(it.as_f64().map(FieldValue::Float)),
        (_, Json::String(text)) => Some(FieldValue::Text(text.clone())),
        (_, Json::Object(members)) => {
            let members = members.iter().map(|(name, it)| Ok((name.clone(), typed(owner, None, it, find)?)));
            Some(FieldValue::Record(members.collect::<Result<_>>()?))
        }
        (_, Json::Array(items)) => {
            Some(FieldValue::List(items.iter().map(|it| value(owner.beside(it, "item"), find)).collect::<Result<_>>()?))
        }
    };
    read.ok_or_else(|| owner.error(format!("has a value that is no {}", ty.unwrap_or("number"))))
}

pub(super) fn overlay(fields: &mut Fields, over: impl IntoIterator<Item = (String, FieldValue)>) {
    for (name, value) in over {
        match fields.iter_mut().find(|(known, _)| *known == name) {
            Some(field) => field.1 = value,
            None => fields.push((name, value)),
        }
    }
}

/// Removes the switch that has one of these names, however it is spelled. Early versions had only texts.
fn take_switch(fields: &mut Fields, names: &[&str]) -> Option<bool> {
    let (index, on) = fields.iter().enumerate().find_map(|(index, (name, value))| match value {
        _ if !names.contains(&&*loose(name)) => None,
        FieldValue::Bool(on) => Some((index, *on)),
        FieldValue::Text(text) => Some((index, text.parse().ok()?)),
        _ => None,
    })?;
    fields.remove(index);
    Some(on)
}

/// What properties say of how something blocks. They are taken out of the fields.
#[derive(Clone, Copy, Default)]
pub(super) struct Blocking {
    pub solid: Option<bool>,
    pub one_way: Option<bool>,
}

impl Blocking {
    /// One of `labels` can say so too.
    pub(super) fn take(fields: &mut Fields, labels: &[&str]) -> Self {
        let is_labelled = labels.iter().any(|label| Self::is_label(label));
        let one_way = take_switch(fields, &["oneway"]);
        Self { solid: take_switch(fields, SOLID).or((is_labelled || one_way == Some(true)).then_some(true)), one_way }
    }

    pub(super) fn is_label(label: &str) -> bool {
        SOLID.contains(&&*loose(label))
    }

    /// The switch of a collider that says the same.
    pub(super) fn switch(self) -> Option<&'static str> {
        if self.solid == Some(true) { (self.one_way == Some(true)).then_some("one_way") } else { Some("sensor") }
    }

    #[must_use]
    pub(super) fn or(self, other: Self) -> Self {
        Self { solid: self.solid.or(other.solid), one_way: self.one_way.or(other.one_way) }
    }
}
