//! Three-way merging of a document by its ids: what either side has changed since their common base is kept.
//!
//! Tables are merged key by key, and lists of things with ids thing by thing. A tile map is merged cell by
//! cell. Any other value is one whole.

mod references;
#[cfg(test)]
mod tests;
mod tiles;

use std::fmt;

use indexmap::{IndexMap, IndexSet};

pub use references::Orphan;

use crate::documents::{BEHAVIORS, ObjectValues, WITH};
use crate::text::Kind;
use crate::value::{Table, Value};

/// The keys of tables that only hold things. One that is not there is an empty one, as is any at the top of a document.
const HOLDERS: &[&str] = &[BEHAVIORS, WITH, "from", "then", "content", "colliders", "joints"];

#[derive(Debug)]
pub struct Merged {
    /// At each conflict, this has the side that wins.
    pub table: Table,
    pub conflicts: Vec<Conflict>,
}

/// A value that both sides have changed, in different ways. None is a value that was removed.
#[derive(Debug, PartialEq)]
pub struct Conflict {
    /// The keys and ids that lead to it.
    pub path: Vec<String>,
    pub ours: Option<Value>,
    pub theirs: Option<Value>,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path.join("."))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub fn of<T>(self, [ours, theirs]: [T; 2]) -> T {
        if self == Self::Ours { ours } else { theirs }
    }
}

/// Merges the base, our and their version of a document of this kind. Where something lies on a canvas is never a conflict.
pub fn three_way(kind: &Kind, sides @ [base, ours, theirs]: [&Table; 3], winner: Side) -> Merged {
    let needs_cells = kind.ending == tiles::ENDING && base != ours && base != theirs;
    let mut merged =
        needs_cells.then(|| tiles::merge(kind, sides, winner)).flatten().unwrap_or_else(|| tables(sides, winner));
    references::drop_stale_layout(&mut merged, base);
    merged
}

/// Whether these keys lead to where the editor shows something.
pub(crate) fn is_layout(path: &[&str]) -> bool {
    matches!(path, ["layout" | "areas", ..] | ["machines", _, "layout", ..])
}

fn tables(sides: [&Table; 3], winner: Side) -> Merged {
    let mut merger = Merger { winner, path: Vec::new(), conflicts: Vec::new() };
    let table = merger.entries(sides.map(by_key));
    Merged { table, conflicts: merger.conflicts }
}

pub(crate) type Entries<'a> = IndexMap<&'a str, &'a Value>;

pub(crate) fn by_key(table: &Table) -> Entries<'_> {
    table.iter().map(|(key, value)| (key.as_str(), value)).collect()
}

/// None unless each item has an id of its own.
pub(crate) fn by_id(items: &[Value]) -> Option<Entries<'_>> {
    let entries: Entries =
        items.iter().map(|item| Some((item.as_table()?.get("id")?.as_text()?, item))).collect::<Option<_>>()?;
    (entries.len() == items.len()).then_some(entries)
}

struct Merger<'a> {
    winner: Side,
    path: Vec<&'a str>,
    conflicts: Vec<Conflict>,
}

impl<'a> Merger<'a> {
    fn entries(&mut self, sides: [Entries<'a>; 3]) -> Table {
        let entry = |key: &'a str| {
            self.path.push(key);
            let value = self.value(sides.each_ref().map(|side| side.get(key).copied()));
            self.path.pop();
            Some((key.to_owned(), value?))
        };
        order(&sides).into_iter().filter_map(entry).collect()
    }

    fn value(&mut self, sides: [Option<&'a Value>; 3]) -> Option<Value> {
        let [base, ours, theirs] = sides;
        // Tables are looked into even where they are equal, since the order of their keys may have changed.
        if let Some(merged) = self.parts(sides) {
            let is_empty = merged.as_table().is_some_and(Table::is_empty) || merged.as_list() == Some(&[]);
            let was_removed = base.is_some() && (ours.is_none() || theirs.is_none());
            return (!is_empty || !was_removed).then_some(merged);
        }
        if ours == base {
            return theirs.cloned();
        }
        if theirs == base || theirs == ours {
            return ours.cloned();
        }
        if is_layout(&self.path) {
            return ours.or(theirs).cloned();
        }
        let path = self.path.iter().map(|&key| key.to_owned()).collect();
        self.conflicts.push(Conflict { path, ours: ours.cloned(), theirs: theirs.cloned() });
        self.winner.of([ours, theirs]).cloned()
    }

    /// Merges a value that is made of parts, and gives none for one that is a whole.
    fn parts(&mut self, sides: [Option<&'a Value>; 3]) -> Option<Value> {
        let [_, ours, theirs] = sides;
        let is_holder = match self.path[..] {
            [_] => true,
            [.., outer, key] => outer == BEHAVIORS || HOLDERS.contains(&key),
            [] => false,
        };
        let is_variable = self.path.last_chunk::<4>().is_some_and(|keys| ObjectValues::is_variable(keys));
        if is_variable || !(is_holder || ours.is_some() && theirs.is_some()) {
            return None;
        }
        let all = |entries: fn(&'a Value) -> Option<Entries<'a>>| {
            let [base, ours, theirs] = sides.map(|side| side.map_or(Some(Entries::new()), entries));
            Some([base?, ours?, theirs?])
        };
        match ours.or(theirs)? {
            Value::Table(_) => Some(Value::Table(self.entries(all(|it| it.as_table().map(by_key))?))),
            _ => Some(Value::List(self.entries(all(|it| by_id(it.as_list()?))?).into_values().collect())),
        }
    }
}

/// The keys of both sides. They have our order if we have changed the base's, else theirs. A key that only the other side
/// has stays behind the one that it follows there, or at the end.
fn order<'a>([base, ours, theirs]: &[Entries<'a>; 3]) -> IndexSet<&'a str> {
    let we_kept_it = ours.keys().filter_map(|key| base.get_index_of(key)).is_sorted();
    let (leading, other) = if we_kept_it { (theirs, ours) } else { (ours, theirs) };
    let last_shared = other.keys().rposition(|key| leading.contains_key(key));
    let mut keys = Vec::from_iter(leading.keys().enumerate().map(|(index, &key)| (Some(index), key)));
    let mut follows = None;
    for (index, &key) in other.keys().enumerate() {
        match leading.get_index_of(key) {
            Some(at) => follows = Some(at),
            None if Some(index) > last_shared => keys.push((Some(leading.len()), key)),
            None => keys.push((follows, key)),
        }
    }
    keys.sort_by_key(|&(place, _)| place);
    keys.into_iter().map(|(_, key)| key).collect()
}
