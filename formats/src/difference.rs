//! What differs between two versions of a document, by its nodes, objects and other things with ids.

use std::fmt;

use indexmap::IndexSet;

use crate::merge::{Entries, by_id, by_key, is_layout};
use crate::value::{Table, Value};

/// How much of a value is shown.
const LONGEST_VALUE: usize = 60;

/// The keys at the top of a document that hold things with ids, and what one of those is called.
const THINGS: [(&str, &str); 12] = [
    ("nodes", "node"),
    ("objects", "object"),
    ("groups", "group"),
    ("variables", "variable"),
    ("functions", "function"),
    ("machines", "machine"),
    ("transitions", "transition"),
    ("fields", "field"),
    ("rows", "row"),
    ("tiles", "tile"),
    ("comments", "comment"),
    ("frames", "frame"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Removed,
    Changed,
}

impl Change {
    pub fn between<T>(old: Option<T>, new: Option<T>) -> Self {
        match (old, new) {
            (None, _) => Self::Added,
            (_, None) => Self::Removed,
            _ => Self::Changed,
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["added", "removed", "changed"][*self as usize])
    }
}

/// A line for each thing that has come, gone or moved, and for each value that has changed.
pub fn between(old: &Table, new: &Table) -> Vec<(Change, String)> {
    let mut lines = Vec::new();
    entries(&mut Vec::new(), [old, new].map(by_key), &mut lines);
    lines
}

fn parts(value: &Value) -> Option<Entries<'_>> {
    value.as_table().map(by_key).or_else(|| by_id(value.as_list()?))
}

fn entries<'a>(path: &mut Vec<&'a str>, [old, new]: [Entries<'a>; 2], lines: &mut Vec<(Change, String)>) {
    for &key in IndexSet::<_>::from_iter(new.keys().chain(old.keys())) {
        path.push(key);
        value(path, [&old, &new].map(|side| side.get(key).copied()), lines);
        path.pop();
    }
}

fn value<'a>(path: &mut Vec<&'a str>, sides @ [old, new]: [Option<&'a Value>; 2], lines: &mut Vec<(Change, String)>) {
    let noun = THINGS.iter().find(|(key, _)| *key == path[0]).map(|(_, noun)| noun);
    let change = Change::between(old, new);
    if old == new {
        return;
    } else if let (Some(noun), [_, id], Change::Added | Change::Removed) = (noun, &path[..], change) {
        return lines.push((change, format!("{noun} `{id}`")));
    } else if let [Some(was), Some(is)] = sides.map(|side| side.map_or(Some(Entries::new()), parts))
        && !(was.is_empty() && is.is_empty())
    {
        let [before, after] =
            [(&was, &is), (&is, &was)].map(|(own, other)| own.keys().filter(|it| other.contains_key(*it)));
        let is_reordered = old.is_some_and(|it| it.as_list().is_some()) && !before.eq(after);
        lines.extend(is_reordered.then(|| (Change::Changed, format!("the order of `{}`", path.join(".")))));
        return entries(path, [was, is], lines);
    } else if is_layout(path) {
        let moved = (Change::Changed, "the layout".to_owned());
        return lines.extend((change == Change::Changed && !lines.contains(&moved)).then_some(moved));
    }
    let (change, subject) = match (noun, &path[..]) {
        (Some(noun), [_, id, keys @ ..]) if !keys.is_empty() => {
            (Change::Changed, format!("{noun} `{id}`: {}", keys.join(".")))
        }
        _ => (change, path.join(".")),
    };
    let [old, new] = sides.map(|side| side.map_or("nothing".to_owned(), shown));
    let is_telling = old != new;
    lines.push((change, if is_telling { format!("{subject} from {old} to {new}") } else { subject }));
}

/// A value in a line, cut if it is long.
pub fn shown(value: &Value) -> String {
    let text = value.to_toml();
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
