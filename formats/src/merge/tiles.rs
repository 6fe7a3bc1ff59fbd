//! Merging tile maps cell by cell, although a file has a row in one text and names a tile's set by its place in a list.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Conflict, Merged, Side, tables};
use crate::documents::{Documents, LooseTile, TileMap};
use crate::text::{Document, Kind};
use crate::tiles::{Cells, Region, Tile};
use crate::value::{Table, Value};

pub(super) const ENDING: &str = ".tilemap.toml";

/// None if a side has mistakes, or if the tiles of both do not fit into one map.
pub(super) fn merge(kind: &Kind, sides: [&Table; 3], winner: Side) -> Option<Merged> {
    let read = |table: &Table| {
        let mut scratch = Documents::default();
        let problems = kind.put(ENDING, table.clone(), &mut scratch);
        scratch.tile_maps.remove(ENDING).filter(|_| problems.is_empty()).map(Arc::unwrap_or_clone)
    };
    let [base, ours, theirs] = sides.map(read);
    let maps = [base?, ours?, theirs?];
    let sets = IndexSet::<&String>::from_iter(maps.iter().rev().flat_map(|map| &map.tile_sets));
    let [base, ours, theirs] = maps.each_ref().map(|map| in_sets(map, &sets));
    let (base, ours, theirs) = (base?, ours?, theirs?);

    let (mut cells, mut clashes) = (theirs.cells.clone(), Vec::new());
    let emptied = base.cells.within(Region::ALL).filter(|&(cell, _)| ours.cells.get(cell).is_none());
    for (cell, _) in ours.cells.within(Region::ALL).chain(emptied) {
        let [was, own, other] = [&base, &ours, &theirs].map(|map| map.cells.get(cell));
        let clashes_here = own != was && other != was && own != other;
        if own != was && !(clashes_here && winner == Side::Theirs) {
            cells.set(cell, own).ok()?;
        }
        if clashes_here {
            let [ours, theirs] =
                [own, other].map(|tile| Some(Value::Text(tile.map_or(".".into(), |it| it.to_string()))));
            clashes.push(Conflict { path: vec!["rows".into(), cell.y.to_string(), cell.x.to_string()], ours, theirs });
        }
    }
    let loose = loose([&base.loose, &ours.loose, &theirs.loose]);
    let listed = sets.iter().rposition(|set| maps[1..].iter().any(|map| map.tile_sets.contains(set)));
    let tile_sets = Vec::from_iter(sets.into_iter().take(listed.map_or(0, |last| last + 1)).cloned());
    let [base, ours, theirs] =
        [base, ours, theirs].map(|map| TileMap { cells: Cells::default(), loose: Vec::new(), ..map }.table());
    let Merged { table, mut conflicts } = tables([&base, &ours, &theirs], winner);
    conflicts.extend(clashes);
    Some(Merged { table: TileMap { tile_sets, cells, loose, ..read(&table)? }.table(), conflicts })
}

/// The map with its tiles naming their sets by their places in `sets`, and with no list of its own.
fn in_sets(map: &TileMap, sets: &IndexSet<&String>) -> Option<TileMap> {
    let places = Vec::from_iter(map.tile_sets.iter().map(|set| sets.get_index_of(set)));
    let moved = |tile: Tile| Some(Tile::new((*places.get(tile.set())?)?, tile.number())?.flipped(tile.flips()));
    let mut cells = map.cells.clone();
    for (cell, tile) in map.cells.within(Region::ALL) {
        cells.set(cell, Some(moved(tile)?)).ok()?;
    }
    let loose = map.loose.iter().map(|it| Some(LooseTile { tile: moved(it.tile)?, ..*it })).collect::<Option<_>>()?;
    Some(TileMap { tile_sets: Vec::new(), cells, loose, ..map.clone() })
}

/// Their loose tiles without those that we have removed, and then those that we have added.
fn loose([base, ours, theirs]: [&[LooseTile]; 3]) -> Vec<LooseTile> {
    let key = |it: &LooseTile| (it.tile.to_string(), it.position.map(f64::to_bits), it.opacity.to_bits());
    let without = |tiles: &[LooseTile], others: &[LooseTile]| {
        let mut counts = HashMap::<_, usize>::new();
        others.iter().for_each(|it| *counts.entry(key(it)).or_default() += 1);
        let is_left =
            |it: &LooseTile| counts.get_mut(&key(it)).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
        Vec::from_iter(tiles.iter().copied().filter(is_left))
    };
    let added = without(&without(ours, base), &without(theirs, base));
    [without(theirs, &without(base, ours)), added].concat()
}
