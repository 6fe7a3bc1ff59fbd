//! What refers to something else in its document by id: one side may have removed what the other has begun to use.

use std::collections::HashSet;

use super::{Entries, Merged, Side, by_id, by_key};
use crate::value::{Table, Value};

/// The things that refer, the key with which they do, and the things that they refer to.
const REFERENCES: [[&str; 3]; 6] = [
    ["nodes", "from", "nodes"],
    ["nodes", "then", "nodes"],
    ["nodes", "variable", "variables"],
    ["nodes", "function", "functions"],
    ["objects", "parent", "objects"],
    ["objects", "group", "groups"],
];

/// A use of something that the other side has removed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Orphan {
    /// Each is the key of some things, and an id among them.
    pub user: [String; 2],
    pub removed: [String; 2],
}

fn things<'a>(table: &'a Table, key: &str) -> Entries<'a> {
    table.get(key).and_then(|it| it.as_table().map(by_key).or_else(|| by_id(it.as_list()?))).unwrap_or_default()
}

/// The uses in `table` of what the base has and `table` has not.
fn orphans<'a>(table: &'a Table, base: &Table) -> Vec<Orphan> {
    let mut found = Vec::new();
    for [users, key, targets] in REFERENCES {
        let [now, before] = [table, base].map(|it| things(it, targets));
        for (user, value) in
            things(table, users).into_iter().filter_map(|(id, it)| Some((id, it.as_table()?.get(key)?)))
        {
            // A wire is `node.port`, and a parent in a container is `instance/part`.
            let texts = value.as_table().map_or(vec![value], |wires| wires.values().collect());
            let first_part = |text: &'a str| text.split(if targets == "nodes" { '.' } else { '/' }).next();
            let ids = texts
                .into_iter()
                .filter_map(Value::as_text)
                .flat_map(|text| first_part(text).into_iter().chain([text]));
            for id in ids.filter(|id| before.contains_key(id) && !now.contains_key(id)) {
                found.push(Orphan { user: [users, user].map(String::from), removed: [targets, id].map(String::from) });
            }
        }
    }
    found
}

impl Merged {
    /// Gives the uses that the merge has left without their target. What `winner` still has of those is put back.
    pub fn adopt_orphans(&mut self, [base, ours, theirs]: [&Table; 3], winner: Side) -> Vec<Orphan> {
        let mut known: HashSet<_> = [ours, theirs].into_iter().flat_map(|side| orphans(side, base)).collect();
        let (own, first) = (winner.of([ours, theirs]), self.new_orphans(base, &mut known));
        let mut pending = first.clone();
        while !pending.is_empty() {
            pending.iter().for_each(|orphan| _ = self.put_back(&orphan.removed, own));
            pending = self.new_orphans(base, &mut known);
        }
        first
    }

    fn new_orphans(&self, base: &Table, known: &mut HashSet<Orphan>) -> Vec<Orphan> {
        orphans(&self.table, base).into_iter().filter(|it| known.insert(it.clone())).collect()
    }

    fn put_back(&mut self, [key, id]: &[String; 2], from: &Table) -> Option<()> {
        let (place, thing) = things(from, key).get_full(id.as_str()).map(|(place, _, &thing)| (place, thing))?;
        if things(&self.table, key).contains_key(id.as_str()) {
            return None;
        }
        let empty = if from[key].as_list().is_some() { Value::List(Vec::new()) } else { Value::Table(Table::new()) };
        match self.table.entry(key.clone()).or_insert(empty) {
            Value::List(items) => items.insert(place.min(items.len()), thing.clone()),
            Value::Table(table) => _ = table.shift_insert(place.min(table.len()), id.clone(), thing.clone()),
            _ => {}
        }
        Some(())
    }
}

/// Forgets where a node lay that one side has moved and the other removed.
pub(super) fn drop_stale_layout(merged: &mut Merged, base: &Table) {
    let (before, now) = (things(base, "nodes"), things(&merged.table, "nodes"));
    let disputed: HashSet<_> = merged.conflicts.iter().filter_map(|it| it.path.get(1).map(String::as_str)).collect();
    let gone: HashSet<_> = before.keys().filter(|id| !now.contains_key(*id) && !disputed.contains(*id)).collect();
    if let Some(Value::Table(layout)) = merged.table.get_mut("layout").filter(|_| !gone.is_empty()) {
        layout.retain(|id, _| !gone.contains(&id.as_str()));
        if layout.is_empty() {
            merged.table.shift_remove("layout");
        }
    }
}
