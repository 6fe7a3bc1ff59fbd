//! Tile maps in a run.
//!
//! An object's cells begin as the pack's, and share all chunks with it that no graph has changed. What a tile looks like
//! and how it blocks never changes, so that is worked out once, as the map's [`Legend`].

mod draw;
mod legend;
mod nodes;
mod path;

use glam::{DAffine2, DVec2};
use spindle_formats::documents::TileMap;
use spindle_formats::drawing::Blend;
use spindle_formats::tiles::{Cell, Cells, Region};
use spindle_formats::{AssetKind, Color, Datum, Type};
use spindle_vm::StateHasher;

pub(crate) use draw::draw;
pub(crate) use legend::{Block, Legend};
pub(crate) use nodes::nodes;
pub(crate) use path::Search;

use crate::game::Game;
use crate::world::{Held, ObjectKey, World};

/// The component of an object that shows a tile map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tiles {
    pub map: ShownMap,
    pub tint: Color,
    pub blend: Blend,
    pub parallax: DVec2,
    pub solid: bool,
    pub friction: f64,
    pub bounce: f64,
    pub physics_layer: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ShownMap {
    index: Option<u32>,
    cells: Cells,
    /// Whether a tile of its sets blocks. A map without one costs physics nothing.
    pub can_block: bool,
    /// Counts the maps that the object has been given.
    pub revision: u32,
}

impl Held for ShownMap {
    fn get<'a>(&'a self, game: &'a Game, _: &Type) -> Datum<'a> {
        Datum::Text(self.index.map_or("", |index| game.pack().id(AssetKind::TileMap, index)))
    }

    fn set(&mut self, game: &Game, _: &Type, value: Datum) {
        let Datum::Text(id) = value else { return };
        let index = game.find(AssetKind::TileMap, id);
        if index != self.index {
            let legend = index.map(|index| game.legend(index));
            let cells = legend.map(|legend| legend.map.cells.clone()).unwrap_or_default();
            let can_block = legend.is_some_and(|legend| legend.solid_reach.is_some());
            *self = Self { index, cells, can_block, revision: self.revision.wrapping_add(1) };
        }
    }
}

/// An object's tile map as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Layer<'a> {
    pub settings: &'a Tiles,
    pub cells: &'a Cells,
    pub legend: &'a Legend,
    pub map: &'a TileMap,
}

impl Layer<'_> {
    /// Whether a cell has a tile that blocks from all sides.
    pub(crate) fn is_solid(&self, cell: Cell) -> bool {
        self.cells.get(cell).is_some_and(|tile| self.legend.is_solid(tile))
    }

    /// A region with all cells from which something with this `reach` gets between two points.
    pub(crate) fn reaching(&self, [least, most]: [DVec2; 2], reach: [DVec2; 2]) -> Region {
        self.map.grid.cornered_in([least - reach[1], most - reach[0]])
    }
}

/// The least and the greatest corner of a box around some points.
fn bounds_of(points: impl IntoIterator<Item = DVec2>) -> Option<[DVec2; 2]> {
    points.into_iter().map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// A box around a box that has been transformed.
pub(crate) fn transformed(affine: &DAffine2, [least, most]: [DVec2; 2]) -> [DVec2; 2] {
    let (center, half) = (affine.transform_point2(least.midpoint(most)), affine.matrix2.abs() * (most - least) / 2.0);
    [center - half, center + half]
}

impl World {
    pub(crate) fn tile_layer(&self, object: ObjectKey) -> Option<Layer<'_>> {
        let settings = self.parts.tiles.get(object)?;
        let legend = self.game().legend(settings.map.index?);
        Some(Layer { settings, cells: &settings.map.cells, legend, map: &legend.map })
    }

    pub(crate) fn hash_tiles(&self, object: ObjectKey, hasher: &mut StateHasher) {
        self.parts.tiles.get(object).into_iter().for_each(|tiles| hasher.int(tiles.map.cells.digest()));
    }
}
