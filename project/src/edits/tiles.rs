//! Painting a tile map.

use std::collections::HashSet;

use spindle_formats::Documents;
use spindle_formats::documents::TileMap;
use spindle_formats::tiles::{Cell, Compass, Region, Terrains, Tile};

use super::{Refusal, document};

/// How many cells one rectangle or one fill can paint.
pub const MOST_PAINTED: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Paint {
    #[default]
    Nothing,
    Tile(Tile),
    Terrain(String),
}

pub fn terrains(documents: &Documents, map: &TileMap) -> Terrains {
    Terrains::of(map.tile_sets.iter().map(|id| documents.tile_sets.values().find(|it| it.id == *id).map(|it| &**it)))
}

/// The tiles of a terrain around painted or emptied cells are fitted to them.
pub fn paint(documents: &mut Documents, file: &str, cells: &[Cell], paint: &Paint) -> Result<(), Refusal> {
    if cells.len() > MOST_PAINTED {
        return Err(Refusal(format!("One stroke can paint {MOST_PAINTED} cells at most.")));
    }
    let mut map = TileMap::clone(documents.tile_maps.get(file).ok_or("That map is no longer there.")?);
    let (terrains, stroke) = (terrains(documents, &map), cells.iter().copied());
    let painted = match paint {
        Paint::Nothing => terrains.paint(&map.grid, &mut map.cells, stroke, None),
        Paint::Terrain(name) => {
            let terrain = terrains.names().binary_search(name).map_err(|_| "This map has no such terrain.")?;
            terrains.paint(&map.grid, &mut map.cells, stroke, Some(terrain))
        }
        &Paint::Tile(tile) => cells.iter().try_for_each(|&cell| map.cells.set(cell, Some(tile)).map(drop)),
    };
    painted.map_err(|_| "The map has no room for more tiles.")?;
    document(&mut documents.tile_maps, file).into_iter().for_each(|stored| stored.cells.clone_from(&map.cells));
    Ok(())
}

/// The cells that hang together with one and hold what it does, as far as a region goes.
pub fn patch(map: &TileMap, start: Cell, region: Region) -> Vec<Cell> {
    let (tile, mut seen, mut cells) = (map.cells.get(start), HashSet::from([start]), vec![start]);
    let mut next = 0;
    while let Some(&cell) = cells.get(next).filter(|_| next <= MOST_PAINTED) {
        let sides =
            Compass::all().filter(|&way| !map.grid.is_diagonal(way)).filter_map(|way| map.grid.neighbor(cell, way));
        cells.extend(sides.filter(|&it| region.contains(it) && map.cells.get(it) == tile && seen.insert(it)));
        next += 1;
    }
    cells
}
