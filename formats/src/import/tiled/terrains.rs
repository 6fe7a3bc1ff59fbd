//! Tiled's terrain sets as terrains for auto-tiling.
//!
//! Tiled colors a tile's corners and sides. Here a tile is of the last of its colors, and joins where it has that.

use serde_json::Value as Json;

use super::node::{Node, whole};
use crate::documents::TileSet;
use crate::import::{Import, Result};
use crate::tiles::{Compass, MOST_TILES};

/// Colors counted from 1, clockwise from the top side.
type Colors = [usize; 8];

/// The numbers of a list, or of a text with commas. What is no number is none.
fn numbers(json: &Json) -> Vec<Option<usize>> {
    match json {
        Json::Array(items) => items.iter().map(|it| usize::try_from(whole(it)?).ok()).collect(),
        _ => json.as_str().unwrap_or_default().split(',').map(|it| it.trim().parse().ok()).collect(),
    }
}

/// `tiles` are the set's, each with its number.
pub(super) fn read(import: &mut Import, node: Node, tiles: &[(u32, Node)], set: &mut TileSet) -> Result<()> {
    // Before Tiled 1.5, a tile had a terrain at each corner: top left, top right, bottom left and bottom right.
    let terrains = node.list("terrains", "terrain")?;
    for (number, tile) in tiles {
        if let [top_left, top_right, bottom_left, bottom_right] = numbers(&tile.json["terrain"])[..] {
            let colors = [None, top_right, None, bottom_right, None, bottom_left, None, top_left];
            add(set, *number, colors.map(|it| it.map_or(0, |index| index.saturating_add(1))), &terrains, "terrain");
        }
    }
    for wang_set in node.list("wangsets", "terrain set")? {
        let names = wang_set.list("colors", "terrain")?;
        for tile in wang_set.list("wangtiles", "terrain's tile")? {
            let number = tile.whole("tileid", 0..=i64::from(MOST_TILES) - 1)?.ok_or_else(|| tile.lacks("tileid"))?;
            let colors = numbers(&tile.json["wangid"]).into_iter().collect::<Option<Vec<_>>>();
            let why = match colors.and_then(|it| it.try_into().ok()).filter(|_| !names.is_empty()) {
                None => "is left out: save it with Tiled 1.5 or later",
                Some(_) if set.tiles.get(&number).is_some_and(|it| it.terrain.is_some()) => {
                    "goes without a tile that is in an earlier one too"
                }
                Some(colors) => {
                    add(set, number, colors, &names, wang_set.name());
                    continue;
                }
            };
            import.note(node.file, format!("{} {why}", wang_set.called()));
        }
    }
    Ok(())
}

fn add(set: &mut TileSet, number: u32, colors: Colors, names: &[Node], unnamed: &str) {
    let last = colors.into_iter().max().unwrap_or_default();
    let Some(name) = names.get(last.wrapping_sub(1)).map(|it| it.name()) else { return };
    let has_sides = colors.iter().step_by(2).any(|&color| color != 0);
    let has = |way: Compass| colors[way as usize] == last;
    let joins = |&way: &Compass| has(way) || !has_sides && (has(way.turned(1)) || has(way.turned(7)));
    let kind = set.tiles.entry(number).or_default();
    kind.terrain = Some(if name.is_empty() { format!("{unnamed} {last}") } else { name.to_owned() });
    kind.joins = Compass::all().filter(joins).map(Compass::bit).sum();
}
