//! Auto-tiling: choosing, among the tiles of a terrain, the one that joins the same neighbors as its cell does.
//!
//! A cell's terrain is that of its tile, so nothing but the tiles is stored.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::{Cell, Cells, Compass, Crowded, Grid, Tile};
use crate::documents::TileSet;

/// The terrains of a map's tile sets. Sets that use one name share that terrain.
#[derive(Clone, Debug, Default)]
pub struct Terrains {
    names: Vec<String>,
    /// For each of `names`.
    choices: Vec<Vec<Choice>>,
    /// A terrain and the neighbors that are joined, by set and number.
    of_tile: BTreeMap<(usize, u32), (usize, u8)>,
}

#[derive(Clone, Copy, Debug)]
struct Choice {
    tile: Tile,
    joins: u8,
    chance: f64,
}

impl Terrains {
    /// `sets` are the map's, with none for one that is missing.
    pub fn of<'a>(sets: impl IntoIterator<Item = Option<&'a TileSet>>) -> Self {
        let mut by_name = BTreeMap::<&str, Vec<Choice>>::new();
        for (index, set) in sets.into_iter().enumerate() {
            for (&number, kind) in set.into_iter().flat_map(|set| &set.tiles) {
                if let Some((name, tile)) = kind.terrain.as_ref().zip(Tile::new(index, number)) {
                    by_name.entry(name).or_default().push(Choice { tile, joins: kind.joins, chance: kind.chance });
                }
            }
        }
        let tiles = by_name.values().enumerate().flat_map(|(terrain, choices)| {
            choices.iter().map(move |it| ((it.tile.set(), it.tile.number()), (terrain, it.joins)))
        });
        let (of_tile, names) = (tiles.collect(), by_name.keys().map(|&name| name.to_owned()).collect());
        Self { names, choices: by_name.into_values().collect(), of_tile }
    }

    /// Sorted. A terrain is known by its index here.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    fn at(&self, cells: &Cells, cell: Cell) -> Option<(usize, u8)> {
        cells.get(cell).and_then(|tile| self.of_tile.get(&(tile.set(), tile.number()))).copied()
    }

    /// Gives cells a terrain, or empties them, and then fits the tiles in and around them to their neighbors.
    ///
    /// The result follows from the cells alone. Where the map has no room, the rest is left unpainted.
    pub fn paint(
        &self,
        grid: &Grid,
        cells: &mut Cells,
        stroke: impl Iterator<Item = Cell> + Clone,
        terrain: Option<usize>,
    ) -> Result<(), Crowded> {
        let any = terrain.and_then(|terrain| self.choices.get(terrain)?.first()).map(|choice| choice.tile);
        let painted = stroke.clone().try_for_each(|cell| cells.set(cell, any).map(drop));
        for cell in stroke.clone() {
            self.fit(grid, cells, cell, false)?;
        }
        for cell in stroke {
            for neighbor in Compass::all().filter_map(|way| grid.neighbor(cell, way)) {
                self.fit(grid, cells, neighbor, true)?;
            }
        }
        painted
    }

    /// With `spare`, a tile that fits as well as any other stays, so that a variant which was placed by hand does.
    fn fit(&self, grid: &Grid, cells: &mut Cells, cell: Cell, spare: bool) -> Result<(), Crowded> {
        let Some((terrain, joins)) = self.at(cells, cell) else { return Ok(()) };
        let set_of = |holds: &dyn Fn(Compass) -> bool| Compass::all().filter(|&way| holds(way)).map(Compass::bit).sum();
        let is_same = |cell| self.at(cells, cell).is_some_and(|(other, _)| other == terrain);
        let same: u8 = set_of(&|way| grid.neighbor(cell, way).is_some_and(is_same));
        // A corner shows only between two sides that are joined.
        let shows = |way: Compass| !grid.is_diagonal(way) || [1, 7].iter().all(|&it| same & way.turned(it).bit() != 0);
        let (wanted, sides) = (same & set_of(&shows), set_of(&|way| !grid.is_diagonal(way)));
        // One wrong side is worse than four wrong corners.
        let faults = |joins: u8| (joins ^ wanted).count_ones() + 4 * ((joins ^ wanted) & sides).count_ones();
        let fewest = self.choices[terrain].iter().map(|choice| faults(choice.joins)).min();
        if spare && fewest == Some(faults(joins)) {
            return Ok(());
        }
        let best = self.choices[terrain].iter().filter(|choice| Some(faults(choice.joins)) == fewest);
        let share = (xxh3_64(cell.to_array().map(i32::to_le_bytes).as_flattened()) >> 11) as f64 / (1u64 << 53) as f64;
        let mut roll = share * best.clone().map(|choice| choice.chance).sum::<f64>();
        let rolled = best.clone().find(|choice| {
            roll -= choice.chance;
            roll < 0.0
        });
        cells.set(cell, rolled.or(best.clone().next()).map(|choice| choice.tile)).map(drop)
    }
}
