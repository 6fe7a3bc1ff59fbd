//! `*.object.toml` and `*.scene.toml`: object assets, and the scenes that objects are placed in.

use crate::value::{Table, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectAsset {
    pub id: String,
    pub values: ObjectValues,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub id: String,
    pub name: Option<String>,
    pub objects: Vec<PlacedObject>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlacedObject {
    pub id: String,
    pub asset: Option<String>,
    pub parent: Option<String>,
    /// Only what differs from the asset.
    pub values: ObjectValues,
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
            overlay(&mut self.0, &table);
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
        overlay(&mut self.0, &overrides.0);
    }
}

fn overlay(base: &mut Table, overrides: &Table) {
    for (key, value) in overrides {
        match (base.get_mut(key), value) {
            (Some(Value::Table(base)), Value::Table(overrides)) => overlay(base, overrides),
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}
