//! Lays a document's change over what its file holds, which can be more: what was not understood, or was added since.

use std::collections::HashMap;

use super::print::tables as all_tables;
use crate::value::{Table, Value};

/// `stored`, with the change from `old` to `new`.
pub(super) fn tables(stored: &Table, old: &Table, new: &Table) -> Table {
    let keys = new.keys().chain(stored.keys().filter(|key| !new.contains_key(*key)));
    keys.filter_map(|key| Some((key.clone(), value(stored.get(key), old.get(key), new.get(key))?))).collect()
}

fn value(stored: Option<&Value>, old: Option<&Value>, new: Option<&Value>) -> Option<Value> {
    let nothing = Table::new();
    match (stored, old, new) {
        _ if old == new => stored.cloned(),
        (Some(Value::Table(stored)), _, Some(Value::Table(new))) => {
            Some(Value::Table(tables(stored, old.and_then(Value::as_table).unwrap_or(&nothing), new)))
        }
        // A node, a variable or an object goes with all its keys. Any other table only holds things, and may hold more.
        (Some(Value::Table(stored)), Some(Value::Table(old)), None)
            if !has_text(old, "type") && !has_text(old, "id") =>
        {
            Some(tables(stored, old, &nothing)).filter(|rest| !rest.is_empty()).map(Value::Table)
        }
        (Some(Value::List(stored)), Some(Value::List(old)), Some(new @ Value::List(items)))
            if all_tables(new).is_some() =>
        {
            Some(Value::List(list(stored, old, items)))
        }
        _ => new.cloned(),
    }
}

/// Removes the tables that have gone from `old` to `new`, and that `target` brings back only by keys that say nothing, such
/// as a default or an unknown one. `read` is what `target` reads as. Returns whether there were any.
pub(super) fn remove_revived(target: &mut Table, [old, new, read]: [&Table; 3]) -> bool {
    let (nothing, mut were_any) = (Table::new(), false);
    target.retain(|key, value| {
        let [old, new, read] = [old, new, read].map(|it| it.get(key).and_then(Value::as_table));
        let (Value::Table(inner), Some(old), Some(read)) = (value, old, read) else { return true };
        let is_revived = new.is_none() && !read.keys().any(|key| inner.contains_key(key));
        were_any |= is_revived || remove_revived(inner, [old, new.unwrap_or(&nothing), read]);
        !is_revived && (new.is_some() || !inner.is_empty())
    });
    were_any
}

fn has_text(table: &Table, key: &str) -> bool {
    table.get(key).and_then(Value::as_text).is_some()
}

fn list(stored: &[Value], old: &[Value], new: &[Value]) -> Vec<Value> {
    let changed = (new.iter().zip(pair_up(new, stored)).zip(pair_up(new, old)))
        .filter_map(|((new, at), was)| value(at.map(|at| &stored[at]), was.map(|was| &old[was]), Some(new)));
    let added_outside = (stored.iter().zip(pair_up(stored, old)).zip(pair_up(stored, new)))
        .filter(|&((_, was), is)| was.is_none() && is.is_none())
        .map(|((item, _), _)| item.clone());
    changed.chain(added_outside).collect()
}

/// For each of `items`, the index of the same one among `others`. It is known by its id, and among equal ids by its turn.
pub(super) fn pair_up(items: &[Value], others: &[Value]) -> Vec<Option<usize>> {
    fn id(item: &Value) -> &str {
        item.as_table().and_then(|table| table.get("id")?.as_text()).unwrap_or_default()
    }
    let mut by_id = HashMap::<_, Vec<_>>::with_capacity(others.len());
    for (index, other) in others.iter().enumerate().rev() {
        by_id.entry(id(other)).or_default().push(index);
    }
    items.iter().map(|item| by_id.get_mut(id(item))?.pop()).collect()
}
