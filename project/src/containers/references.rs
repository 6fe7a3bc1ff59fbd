//! Values that name an object. Each file has its own ids, so these change when they move into or out of a container.

use spindle_formats::containers::Expansion;
use spindle_formats::documents::{BEHAVIORS, ObjectValues, WITH};
use spindle_formats::schema::{Component, Property};
use spindle_formats::{Documents, Table, Type, Value};

/// The object that the ids in `file` start from, in that file's own tree.
pub(super) fn scope(documents: &Documents, file: &str) -> Option<usize> {
    (!documents.scenes.contains_key(file)).then_some(0)
}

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
    for (keys, id) in references(documents, &values) {
        match tree.local_id(to, &tree.full_id(from, &id)) {
            Some(id) => values.set(&borrowed(&keys), id.into()),
            None => outside = Some(id),
        }
    }
    (values, outside)
}

pub(super) fn borrowed(keys: &[String]) -> Vec<&str> {
    keys.iter().map(String::as_str).collect()
}

/// The keys of each value that names an object, with the id that it holds.
pub(super) fn references(documents: &Documents, values: &ObjectValues) -> Vec<(Vec<String>, String)> {
    let reference = |(keys, value): (Vec<&str>, &Value)| {
        let id = value.as_text().filter(|id| !id.is_empty() && type_at(documents, &keys) == Some(Type::Object))?;
        Some((keys.into_iter().map(str::to_owned).collect(), id.to_owned()))
    };
    leaves(&values.0, &[]).into_iter().filter_map(reference).collect()
}

/// Each value that is not a table with something in it, after its keys.
pub(crate) fn leaves<'a>(table: &'a Table, above: &[&'a str]) -> Vec<(Vec<&'a str>, &'a Value)> {
    let of_key = |(key, value): (&'a String, &'a Value)| match (value, [above, &[key]].concat()) {
        (Value::Table(inner), keys) if !inner.is_empty() => leaves(inner, &keys),
        (_, keys) => vec![(keys, value)],
    };
    table.iter().flat_map(of_key).collect()
}

fn type_at(documents: &Documents, keys: &[&str]) -> Option<Type> {
    match *keys {
        [BEHAVIORS, graph, WITH, variable] => {
            documents.type_named(&documents.graphs.values().find(|it| it.id == graph)?.variables.get(variable)?.ty)
        }
        [key] => Some(Property::stored_as(None, key)?.spec().ty.clone()),
        [component, .., key] => {
            Some(Property::stored_as(Some(Component::stored_as(component)?), key)?.spec().ty.clone())
        }
        [] => None,
    }
}
