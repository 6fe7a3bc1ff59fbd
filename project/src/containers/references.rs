//! Values that name an object. Each file has its own ids, so these change when they move into or out of a container.

use spindle_formats::containers::Expansion;
use spindle_formats::documents::{BEHAVIORS, ObjectValues, WITH};
use spindle_formats::schema::{Component, Property};
use spindle_formats::{Documents, Table, Type, Value};

use crate::edits::values::scope;

/// What an object of the tree of `file` takes from other files, with objects named as `file` would name them.
pub(crate) fn inherited(documents: &Documents, tree: &Expansion, file: &str, index: usize) -> ObjectValues {
    let mut merged = ObjectValues::default();
    for layer in tree.objects[index].layers.iter().filter(|layer| layer.file != file) {
        merged.overlay(&moved(documents, tree, layer.values, layer.scope, scope(documents, file)).0);
    }
    merged
}

/// Values that were written for the scope `from`, as the scope `to` writes them, and an id that it has no word for.
pub(super) fn moved(
    documents: &Documents,
    tree: &Expansion,
    values: &ObjectValues,
    from: Option<usize>,
    to: Option<usize>,
) -> (ObjectValues, Option<String>) {
    let (mut values, mut outside) = (values.clone(), None);
    for mut reference in references(documents, &values) {
        outside = reference.rename(|id| tree.local_id(to, &tree.full_id(from, id)).map(str::to_owned)).or(outside);
        reference.store(&mut values);
    }
    (values, outside)
}

/// A value that can name objects: an id, or a list, a map or a record with ids in it.
#[derive(Clone)]
pub(super) struct Reference {
    keys: Vec<String>,
    ty: Type,
    value: Value,
}

impl Reference {
    pub(super) fn keys(&self) -> Vec<&str> {
        self.keys.iter().map(String::as_str).collect()
    }

    /// Replaces each id that there is a new one for, and gives one for which there is none.
    pub(super) fn rename(&mut self, new: impl Fn(&str) -> Option<String>) -> Option<String> {
        let mut left = None;
        self.ty.rename_objects(&mut self.value, &mut |id| match new(id) {
            Some(new) => *id = new,
            None => left = Some(id.clone()),
        });
        left
    }

    pub(super) fn store(self, values: &mut ObjectValues) {
        values.set(&self.keys(), self.value.clone());
    }
}

pub(super) fn references(documents: &Documents, values: &ObjectValues) -> Vec<Reference> {
    let reference = |(keys, value): (Vec<&str>, &Value)| {
        let ty = type_at(documents, &keys).filter(Type::holds_objects)?;
        Some(Reference { keys: keys.into_iter().map(str::to_owned).collect(), ty, value: value.clone() })
    };
    leaves(&values.0, &[]).into_iter().filter_map(reference).collect()
}

/// Each variable's value, and each other that is not a table with something in it, after its keys.
pub(crate) fn leaves<'a>(table: &'a Table, above: &[&'a str]) -> Vec<(Vec<&'a str>, &'a Value)> {
    let of_key = |(key, value): (&'a String, &'a Value)| match (value, [above, &[key]].concat()) {
        (Value::Table(inner), keys) if !inner.is_empty() && !ObjectValues::is_variable(&keys) => leaves(inner, &keys),
        (_, keys) => vec![(keys, value)],
    };
    table.iter().flat_map(of_key).collect()
}

fn type_at(documents: &Documents, keys: &[&str]) -> Option<Type> {
    match *keys {
        [BEHAVIORS, graph, WITH, variable] => {
            let documents = documents.with_stock_for(graph);
            documents.type_named(&documents.graphs.values().find(|it| it.id == graph)?.variables.get(variable)?.ty)
        }
        [key] => Some(Property::stored_as(None, key)?.spec().ty.clone()),
        [component, .., key] => {
            Some(Property::stored_as(Some(Component::stored_as(component)?), key)?.spec().ty.clone())
        }
        [] => None,
    }
}
