//! `*.object.toml`, `*.container.toml` and `*.scene.toml`: object assets, and the trees that objects are placed in.

use indexmap::IndexMap;

use super::{is_id, is_object_id};
use crate::schema::{Component, Property};
use crate::text::{Document, Entries, Fields, Style};
use crate::value::{Table, Value};

/// The key of an object's tags.
pub const TAGS: &str = "tags";
/// The key of an object's behaviors, by their graph's id.
pub const BEHAVIORS: &str = "behaviors";
/// The key of a behavior's variables.
pub const WITH: &str = "with";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectAsset {
    pub id: String,
    pub values: ObjectValues,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub id: String,
    pub name: Option<String>,
    pub groups: IndexMap<String, Group>,
    pub objects: Vec<PlacedObject>,
}

/// A folder of a scene. It is no parent: the objects in it are top level.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: Option<String>,
    /// While this is off, none of its objects is enabled when the scene is built.
    pub enabled: bool,
}

impl Default for Group {
    fn default() -> Self {
        Self { name: None, enabled: true }
    }
}

/// An asset that is a tree: one root object, and the template of those below it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    pub id: String,
    /// The root's values.
    pub values: ObjectValues,
    /// Those without a parent lie right below the root.
    pub objects: Vec<PlacedObject>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlacedObject {
    pub id: String,
    pub asset: Option<String>,
    pub parent: Option<String>,
    pub group: Option<String>,
    /// Only what differs from the asset.
    pub values: ObjectValues,
    /// If the asset is a container: what differs in its instances, by their path from this object.
    pub content: IndexMap<String, ObjectValues>,
}

/// An object's properties, components and behaviors, nested as its file has them.
///
/// A value is named by its keys: `["position"]`, `["sprite", "image"]`, `["behaviors", "counter", "with", "count"]`.
/// An object has a component or a behavior when the table of that name is there, even empty. The
/// [`schema`](crate::schema) says which keys mean something.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectValues(pub Table);

impl ObjectValues {
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        let (last, tables) = keys.split_last()?;
        tables.iter().try_fold(&self.0, |table, key| table.get(*key)?.as_table())?.get(*last)
    }

    /// Sets a value, making the tables on the way to it.
    pub fn set(&mut self, keys: &[&str], value: Value) {
        let nested = keys.iter().rfold(value, |inner, key| Value::Table(Table::from([((*key).to_owned(), inner)])));
        if let Value::Table(table) = nested {
            overlay(&mut self.0, &table, &[]);
        }
    }

    /// Removes a value. The tables on the way to it stay, since an empty one still says that a component is there.
    pub fn remove(&mut self, keys: &[&str]) -> Option<Value> {
        let (last, tables) = keys.split_last()?;
        let table = tables.iter().try_fold(&mut self.0, |table, key| match table.get_mut(*key) {
            Some(Value::Table(inner)) => Some(inner),
            _ => None,
        })?;
        table.shift_remove(*last)
    }

    /// Lays `overrides` over these values, key by key.
    pub fn overlay(&mut self, overrides: &Self) {
        overlay(&mut self.0, &overrides.0, &[]);
    }

    /// Whether these are the keys of a variable. That is one value, even where it is written as a table.
    pub fn is_variable(keys: &[&str]) -> bool {
        matches!(keys, [BEHAVIORS, _, WITH, _])
    }

    /// The keys in the schema's order: properties, tags, components, behaviors, and then the unknown.
    fn ordered(&self) -> Table {
        let mut table = self.0.clone();
        table.sort_by_cached_key(|key, _| match (Property::stored_as(None, key), Component::stored_as(key)) {
            (Some(property), _) => (0, property as usize),
            (_, Some(component)) => (2, component as usize),
            _ if key == TAGS => (1, 0),
            _ => (if key == BEHAVIORS { 3 } else { 4 }, 0),
        });
        table
    }

    fn style(keys: &[&str]) -> Style {
        match keys {
            [BEHAVIORS] | [BEHAVIORS, _] | [BEHAVIORS, _, WITH] | ["content"] | ["content", _] => Style::Dotted,
            ["content", _, keys @ ..] => Self::style(keys),
            [key] if Component::stored_as(key).is_some_and(|component| component.spec().named) => Style::Dotted,
            _ => Style::Inline,
        }
    }
}

fn overlay(base: &mut Table, overrides: &Table, above: &[&str]) {
    for (key, value) in overrides {
        let keys = [above, &[key]].concat();
        match (base.get_mut(key), value) {
            (Some(Value::Table(base)), Value::Table(overrides)) if !ObjectValues::is_variable(&keys) => {
                overlay(base, overrides, &keys);
            }
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}

impl Document for ObjectAsset {
    fn read(fields: &mut Fields) -> Self {
        Self { id: fields.id(is_id), values: ObjectValues(fields.rest()) }
    }

    fn table(&self) -> Table {
        Entries::id(&self.id).rest(self.values.ordered()).0
    }

    fn style(keys: &[&str]) -> Style {
        if let [BEHAVIORS] | [BEHAVIORS, _] = keys { Style::Section } else { ObjectValues::style(keys) }
    }
}

impl Document for Container {
    fn read(fields: &mut Fields) -> Self {
        Self { id: fields.id(is_id), objects: PlacedObject::read_all(fields), values: ObjectValues(fields.rest()) }
    }

    fn table(&self) -> Table {
        Entries::id(&self.id).rest(self.values.ordered()).list("objects", &self.objects, PlacedObject::value).0
    }

    fn style(keys: &[&str]) -> Style {
        if let ["objects", ..] = keys { Scene::style(keys) } else { ObjectAsset::style(keys) }
    }
}

impl Document for Scene {
    fn read(fields: &mut Fields) -> Self {
        let group = |fields: &mut Fields| Group {
            name: fields.text("name"),
            enabled: fields.get("enabled", |enabled| enabled.bool()).unwrap_or(true),
        };
        Self {
            id: fields.id(is_id),
            name: fields.text("name"),
            groups: fields.get("groups", |groups| groups.by_id(group)).unwrap_or_default(),
            objects: PlacedObject::read_all(fields),
        }
    }

    fn table(&self) -> Table {
        let group = |group: &Group| {
            let named = Entries::default().text("name", group.name.as_deref());
            named.unless("enabled", group.enabled, true, Value::Bool).into()
        };
        Entries::id(&self.id)
            .text("name", self.name.as_deref())
            .map("groups", &self.groups, group)
            .list("objects", &self.objects, PlacedObject::value)
            .0
    }

    fn style(keys: &[&str]) -> Style {
        match keys {
            [_] => Style::Section,
            ["objects", keys @ ..] => ObjectValues::style(keys),
            _ => Style::Inline,
        }
    }
}

impl PlacedObject {
    /// The keys that say what and where a placed object is, as opposed to its values.
    pub const KEYS: [&str; 5] = ["id", "asset", "parent", "group", "content"];

    fn read_all(fields: &mut Fields) -> Vec<Self> {
        let read = |fields: &mut Fields| Self {
            id: fields.id(is_object_id),
            asset: fields.text("asset"),
            parent: fields.text("parent"),
            group: fields.text("group"),
            content: fields
                .get("content", |content| content.map(|edit| edit.fields(|edit| ObjectValues(edit.rest()))))
                .unwrap_or_default(),
            values: ObjectValues(fields.rest()),
        };
        fields.get("objects", |objects| objects.list(read)).unwrap_or_default()
    }

    fn value(&self) -> Value {
        Entries::id(&self.id)
            .text("asset", self.asset.as_deref())
            .text("parent", self.parent.as_deref())
            .text("group", self.group.as_deref())
            .rest(self.values.ordered())
            .map("content", &self.content, |edit| Value::Table(edit.ordered()))
            .into()
    }
}
