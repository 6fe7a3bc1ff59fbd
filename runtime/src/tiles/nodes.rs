//! The nodes that read and change tiles. A cell is a vec2 of a column and a row, which are rounded down.

use glam::{DAffine2, DVec2};
use smallvec::SmallVec;
use spindle_formats::documents::TileKind;
use spindle_formats::tiles::{Cell, Cells, Compass, Crowded, FARTHEST_CELL, Flips, Region, Tile};
use spindle_formats::{AssetKind, Constant, Value};
use spindle_vm::Trouble;

use super::path::{MOST_SEARCHED, Question};
use super::{Layer, Legend, transformed};
use crate::nodes::{Draft, Effort, List, NewList, NewReference, NewText, TileSetAsset, nodes};
use crate::physics::Physics;
use crate::world::{ObjectKey, Pose, World};

/// The most cells that one node can fill.
const MOST_FILLED: u64 = 1 << 20;

const NO_MAP: Trouble = Trouble::warning("the object shows no tile map");

fn layer(world: &World, object: ObjectKey) -> Result<Layer<'_>, Trouble> {
    world.record(object).ok_or(Trouble::NO_OBJECT)?;
    world.tile_layer(object).ok_or(NO_MAP)
}

/// From the map to the world.
fn frame(world: &World, object: ObjectKey) -> DAffine2 {
    world.world_pose(object).unwrap_or_default().affine()
}

/// The cell at a place in the world. It is beyond the farthest if that is no place.
fn cell_under(world: &World, object: ObjectKey, layer: &Layer, position: DVec2) -> Cell {
    let local = world.world_pose(object).unwrap_or_default().towards(&Pose { position, ..Pose::ORIGIN });
    layer.map.grid.cell_at(if local.position.is_nan() { DVec2::INFINITY } else { local.position })
}

/// It is beyond the farthest if it is too large, or not a number.
fn whole(cell: DVec2) -> Cell {
    let beyond = f64::from(2 * FARTHEST_CELL);
    cell.floor().map(|it| if it.is_nan() { beyond } else { it.clamp(-beyond, beyond) }).as_ivec2()
}

fn kind<'a>(layer: &Layer<'a>, cell: DVec2) -> Option<&'a TileKind> {
    layer.legend.kind(layer.cells.get(whole(cell))?)
}

fn property<'a>(world: &'a World, object: ObjectKey, cell: DVec2, name: &str) -> Result<Option<&'a Constant>, Trouble> {
    Ok(kind(&layer(world, object)?, cell).and_then(|kind| kind.properties.get(name)))
}

fn set_reference(world: &World, draft: &Draft, layer: &Layer, tile: Option<Tile>) -> NewReference<TileSetAsset> {
    let id = tile.and_then(|tile| layer.map.tile_sets.get(tile.set()));
    draft.reference(world.game(), id.and_then(|id| world.game().find(AssetKind::TileSet, id)))
}

/// The tile with a number in one of a map's sets, and none for a negative number.
fn numbered(world: &World, object: ObjectKey, number: i64, set: &TileSetAsset) -> Result<Option<Tile>, Trouble> {
    let Layer { map, legend, .. } = layer(world, object)?;
    if number < 0 {
        return Ok(None);
    }
    let id = set.optional()?.map(|index| world.game().pack().id(AssetKind::TileSet, index));
    let id = id.or(map.tile_sets.first().map(String::as_str)).ok_or(Trouble::warning("the map has no tile set"))?;
    let unlisted = || Trouble::Warning(format!("the map `{}` does not list the tile set `{id}`", map.id).into());
    let set = map.tile_sets.iter().position(|listed| listed == id).ok_or_else(unlisted)?;
    let tile = u32::try_from(number).ok().and_then(|number| Tile::new(set, number)).filter(|&tile| legend.has(tile));
    tile.map(Some).ok_or_else(|| Trouble::Warning(format!("the tile set `{id}` has no tile {number}").into()))
}

/// The cells of a rectangle, unless that has none.
fn rectangle(cell: DVec2, size: DVec2) -> Result<Option<Region>, Trouble> {
    let (least, size) = (whole(cell), whole(size));
    let region = (size.min_element() > 0).then(|| Region { least, most: least + size - 1 });
    if region.is_some_and(|region| region.area() > MOST_FILLED) {
        return Err(Trouble::Warning(format!("one node can change {MOST_FILLED} cells at most").into()));
    }
    Ok(region)
}

/// Changes cells of a region, and has physics follow.
fn edit(
    (world, physics): (&mut World, &mut Physics),
    object: ObjectKey,
    region: Region,
    change: impl FnOnce(&mut Cells, &Legend) -> Result<(), Crowded>,
) -> Result<(), Trouble> {
    let game = world.game().clone();
    let map = &mut world.parts.tiles.get_mut(object).ok_or(NO_MAP)?.map;
    let before = map.cells.digest();
    let outcome = change(&mut map.cells, game.legend(map.index.ok_or(NO_MAP)?));
    if map.cells.digest() != before {
        physics.retile(object, region);
    }
    outcome.map_err(|crowded| Trouble::Warning(crowded.to_string().into()))
}

nodes! {
    category "Tiles";

    /// The column and row of the cell at a place in the world, in the tile map that `object` shows.
    #[search("world to cell", "world to map", "position to tile", "grid", "tilemap")]
    fn cell_at(world: &World; object: ObjectKey, position: DVec2) -> (cell: DVec2) {
        Ok(cell_under(world, object, &layer(world, object)?, position).as_dvec2())
    }

    /// Where the center of a cell is in the world.
    #[search("cell to world", "map to world", "tile to position", "snap", "grid", "tilemap")]
    fn cell_position(world: &World; object: ObjectKey, cell: DVec2) -> (position: DVec2) {
        Ok(frame(world, object).transform_point2(layer(world, object)?.map.grid.center(whole(cell))))
    }

    /// The cells around one, clockwise from the top. With `diagonal`, also those that share only a corner with it.
    #[search("adjacent", "surrounding", "hex", "grid", "tilemap")]
    fn cell_neighbors(
        world: &World, draft: &Draft; object: ObjectKey, cell: DVec2, diagonal: bool
    ) -> (cells: NewList<DVec2>) {
        let grid = layer(world, object)?.map.grid;
        let ways = Compass::all().filter(|&way| diagonal || !grid.is_diagonal(way));
        Ok(draft.list(ways.filter_map(|way| Some(grid.neighbor(whole(cell), way)?.as_dvec2()))))
    }

    /// The number of a cell's tile in its set, or -1 if it is empty. `solid` says whether it blocks from all sides.
    #[search("read", "cell", "wall", "blocked", "tilemap")]
    fn get_tile(
        world: &World; object: ObjectKey, cell: DVec2
    ) -> (tile: i64, solid: bool, flip_x: bool, flip_y: bool, flip_diagonal: bool) {
        let layer = layer(world, object)?;
        let tile = layer.cells.get(whole(cell));
        let Flips { x, y, diagonal, .. } = tile.map(Tile::flips).unwrap_or_default();
        let solid = tile.is_some_and(|tile| layer.legend.is_solid(tile));
        Ok((tile.map_or(-1, |tile| tile.number().into()), solid, x, y, diagonal))
    }

    /// The name, the terrain and the set of a cell's tile. What it does not have is empty.
    #[search("kind", "type", "class", "cell", "tilemap")]
    fn tile_info(
        world: &World, draft: &Draft; object: ObjectKey, cell: DVec2
    ) -> (name: NewText, terrain: NewText, tile_set: NewReference<TileSetAsset>) {
        let layer = layer(world, object)?;
        let text = |text: fn(&TileKind) -> &Option<String>| {
            draft.copy(kind(&layer, cell).and_then(|kind| text(kind).as_deref()).unwrap_or_default())
        };
        let set = set_reference(world, draft, &layer, layer.cells.get(whole(cell)));
        Ok((text(|kind| &kind.name)?, text(|kind| &kind.terrain)?, set))
    }

    /// Whether a cell's tile has a property of this name that is true.
    #[search("property", "custom data", "bool", "tilemap")]
    fn tile_flag(world: &World; object: ObjectKey, cell: DVec2, name: &str) -> (value: bool) {
        Ok(property(world, object, cell, name)? == Some(&Constant::Bool(true)))
    }

    /// The number that a cell's tile has as a property of this name, or else `otherwise`.
    #[search("property", "custom data", "float", "int", "tilemap")]
    fn tile_number(world: &World; object: ObjectKey, cell: DVec2, name: &str, otherwise: f64) -> (value: f64) {
        Ok(match property(world, object, cell, name)? {
            Some(&Constant::Int(int)) => int as f64,
            Some(&Constant::Float(float)) => float,
            _ => otherwise,
        })
    }

    /// The text that a cell's tile has as a property of this name, or else an empty one.
    #[search("property", "custom data", "string", "tilemap")]
    fn tile_text(world: &World, draft: &Draft; object: ObjectKey, cell: DVec2, name: &str) -> (value: NewText) {
        draft.copy(if let Some(Constant::Text(text)) = property(world, object, cell, name)? { text } else { "" })
    }

    /// The first tile of this name in a map's sets, for `set_tile`.
    #[search("look up", "by name", "tilemap")]
    fn tile_named(
        world: &World, draft: &Draft, effort: &Effort; object: ObjectKey, name: &str
    ) -> (tile: i64, tile_set: NewReference<TileSetAsset>) {
        let layer = layer(world, object)?;
        let tile = layer.legend.sets().find_map(|(index, set)| {
            let mut kinds = set.tiles.iter().inspect(|_| effort.look_at(1));
            Tile::new(index, *kinds.find(|(_, kind)| kind.name.as_deref() == Some(name))?.0)
        });
        let tile = tile.ok_or_else(|| Trouble::Warning(format!("no tile of this map is named `{name}`").into()))?;
        Ok((tile.number().into(), set_reference(world, draft, &layer, Some(tile))))
    }

    /// The cells whose tiles have this name, row by row. With an empty name, all that hold a tile.
    #[search("used cells", "all", "search", "markers", "tilemap")]
    fn find_tiles(
        world: &World, draft: &Draft, effort: &Effort; object: ObjectKey, name: &str
    ) -> (cells: NewList<DVec2>) {
        let layer = layer(world, object)?;
        effort.look_at(layer.cells.parts_of(Region::ALL).map(|part| part.area() as usize).sum());
        let is_named = |tile| name.is_empty() || layer.legend.kind(tile).and_then(|it| it.name.as_deref()) == Some(name);
        let found = layer.cells.by_rows(Region::ALL).filter(|&(_, tile)| is_named(tile));
        Ok(draft.list(found.map(|(cell, _)| cell.as_dvec2())))
    }

    /// The least rectangle of cells that holds all of a map's tiles, and the corners of a box around it in the world.
    #[search("size", "used rect", "extent", "limits", "tilemap")]
    fn tile_bounds(
        world: &World, effort: &Effort; object: ObjectKey
    ) -> (cell: DVec2, size: DVec2, top_left: DVec2, bottom_right: DVec2) {
        let Layer { cells, map, .. } = layer(world, object)?;
        effort.look_at(cells.parts_of(Region::ALL).count() * 64);
        let Some(region) = cells.bounds() else { return Ok(Default::default()) };
        let [top_left, bottom_right] = transformed(&frame(world, object), map.grid.bounds(region));
        Ok((region.least.as_dvec2(), (region.most - region.least + 1).as_dvec2(), top_left, bottom_right))
    }

    /// Puts a tile into a cell, or with -1 empties it. Without `tile_set`, it is of the map's first set.
    #[search("change", "place", "erase", "dig", "remove", "cell", "tilemap")]
    fn set_tile(
        world: &mut World, physics: &mut Physics;
        object: ObjectKey, cell: DVec2, tile: i64, tile_set: TileSetAsset, flip_x: bool, flip_y: bool, flip_diagonal: bool
    ) {
        let flips = Flips { x: flip_x, y: flip_y, diagonal: flip_diagonal, sixths: 0 };
        let (cell, tile) = (whole(cell), numbered(world, object, tile, &tile_set)?.map(|tile| tile.flipped(flips)));
        edit((world, physics), object, Region::between(cell, cell), |cells, _| cells.set(cell, tile).map(drop))
    }

    /// Like `set_tile`, for `size` columns and rows from `cell` on.
    #[search("rectangle", "area", "clear", "erase", "tilemap")]
    fn fill_tiles(
        world: &mut World, physics: &mut Physics, effort: &Effort;
        object: ObjectKey, cell: DVec2, size: DVec2 = Value::vec2([1.0; 2]), tile: i64, tile_set: TileSetAsset
    ) {
        let tile = numbered(world, object, tile, &tile_set)?;
        let Some(region) = rectangle(cell, size)? else { return Ok(()) };
        effort.look_at(region.area() as usize);
        edit((world, physics), object, region, |cells, _| region.cells().try_for_each(|it| cells.set(it, tile).map(drop)))
    }

    /// Fills cells with the tiles of a terrain that fit their neighbors, and fits those to them. An empty `terrain`
    /// empties the cells.
    #[search("autotile", "auto-tile", "wang", "blob", "dig", "tilemap")]
    fn paint_terrain(
        world: &mut World, physics: &mut Physics, effort: &Effort;
        object: ObjectKey, cell: DVec2, size: DVec2 = Value::vec2([1.0; 2]), terrain: &str
    ) {
        let index = layer(world, object)?.legend.terrains.names().iter().position(|name| name == terrain);
        if index.is_none() && !terrain.is_empty() {
            return Err(Trouble::Warning(format!("no tile of this map has the terrain `{terrain}`").into()));
        }
        let Some(region) = rectangle(cell, size)? else { return Ok(()) };
        // In a staggered grid, a neighbor can be two rows away.
        let around = region.grown(2);
        effort.look_at(around.area() as usize * 8);
        edit((world, physics), object, around, |cells, it| it.terrains.paint(&it.map.grid, cells, region.cells(), index))
    }

    /// Finds the cheapest way between two places in the world, around a map's solid tiles and those of `obstacles`.
    /// `points` are the centers of its cells, after the first. If it is not `found` within `limit` cells, they lead as
    /// near as the search has come. With `on_tiles`, it enters no empty cell.
    #[search("pathfinding", "a star", "A*", "route", "navigate", "tilemap")]
    fn find_path(
        world: &World, draft: &Draft, effort: &Effort;
        object: ObjectKey, from: DVec2, to: DVec2, diagonal: bool = true, on_tiles: bool,
        obstacles: List<ObjectKey>, limit: i64 = 10_000
    ) -> (points: NewList<DVec2>, found: bool) {
        let (own, frame) = (layer(world, object)?, frame(world, object));
        let center = |cell| frame.transform_point2(own.map.grid.center(cell));
        let mut others = SmallVec::<[_; 4]>::new();
        for other in obstacles.filter(|&other| world.is_active(other)) {
            if others.iter().all(|&(known, _)| known != other) {
                others.push((other, layer(world, other)?));
            }
        }
        let cost = |cell| {
            let cost = match own.cells.get(cell) {
                Some(tile) => (!own.legend.is_solid(tile)).then(|| own.legend.cost(tile)),
                None => (!on_tiles).then_some(1.0),
            };
            cost.filter(|_| others.iter().all(|(other, it)| !it.is_solid(cell_under(world, *other, it, center(cell)))))
        };
        let [from, to] = [from, to].map(|position| cell_under(world, object, &own, position));
        if !Region::ALL.contains(from) || !Region::ALL.contains(to) {
            return Err(Trouble::warning("a place here is too far from the map, or is not a number"));
        }
        let (mut search, limit) = (draft.search.borrow_mut(), limit.clamp(0, MOST_SEARCHED) as usize);
        let (found, searched) = search.run(&Question { grid: &own.map.grid, from, to, diagonal, limit, cost });
        effort.look_at(searched * 8 * (1 + others.len()));
        Ok((draft.list(search.path.iter().map(|&cell| center(cell))), found))
    }
}
