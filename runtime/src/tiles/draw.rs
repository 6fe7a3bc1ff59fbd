//! Drawing the tiles that are in sight. The others are not looked at.

use glam::{DAffine2, DVec2};
use spindle_formats::documents::{DrawingOrder, TileMap};
use spindle_formats::tiles::{Cell, Orientation, Tile};
use spindle_vm::Clock;

use super::legend::Look;
use super::{Layer, transformed};
use crate::picture::{Area, Flips, Frame, MOST_QUADS, Pen};
use crate::state::State;
use crate::world::ObjectKey;

pub(crate) fn draw(state: &State, object: ObjectKey, pen: &mut Pen) {
    let Some(layer @ Layer { settings, map, .. }) = state.world.tile_layer(object) else { return };
    let mut pen = pen.with_parallax(settings.parallax);
    let pen = &mut pen.blended(settings.blend);
    let Some(Area { min, max }) = pen.visible() else { return };
    let (reach, seconds) =
        (layer.legend.picture_reach, state.time.seconds(state.world.pace(object).unwrap_or(Clock::Game)));
    let is_in_sight = |corner: DVec2| (corner + reach[1]).cmpgt(min).all() && (corner + reach[0]).cmplt(max).all();

    let mut tiles = state.draft.tiles.borrow_mut();
    let near = layer.cells.within(layer.reaching([min, max], reach));
    tiles.clear();
    tiles.extend(near.filter(|&(cell, _)| is_in_sight(map.grid.corner(cell))).take(MOST_QUADS));
    let keeps_to_its_cell = reach[0].min_element() >= 0.0 && reach[1].cmple(map.grid.size()).all();
    if map.grid.orientation != Orientation::Orthogonal || !keeps_to_its_cell {
        tiles.sort_unstable_by_key(|&(cell, _)| turn(map, cell));
    }
    for &(cell, tile) in tiles.iter() {
        draw_tile(pen, &layer, tile, map.grid.corner(cell), seconds);
    }
    for loose in map.loose.iter().filter(|loose| is_in_sight(loose.position.into())) {
        draw_tile(&mut pen.faded(loose.opacity), &layer, loose.tile, loose.position.into(), seconds);
    }
}

/// A cell is drawn over those whose turn is less.
fn turn(map: &TileMap, cell: Cell) -> [i32; 3] {
    let Cell { x, y } = cell;
    match (map.grid.orientation, map.order) {
        (Orientation::Orthogonal, DrawingOrder::RightDown) => [y, 0, x],
        (Orientation::Orthogonal, DrawingOrder::RightUp) => [-y, 0, x],
        (Orientation::Orthogonal, DrawingOrder::LeftDown) => [y, 0, -x],
        (Orientation::Orthogonal, DrawingOrder::LeftUp) => [-y, 0, -x],
        (Orientation::Isometric, _) => [x + y, 0, x],
        _ => [y, (map.grid.shifts_columns() && map.grid.is_shifted(x)).into(), x],
    }
}

/// `corner` is that of its cell's box.
fn draw_tile(pen: &mut Pen, layer: &Layer, tile: Tile, corner: DVec2, seconds: f64) {
    let Some((Look { picture, color }, place)) = layer.legend.look(tile, seconds) else { return };
    let (grid, flips, tint) = (&layer.map.grid, tile.flips(), layer.settings.tint);
    if pen.sorts_by_y() {
        // A wall stands on the front edge of a rectangle, and in the middle of a diamond or a hexagon.
        pen.sort_at(
            corner + grid.size() * DVec2::new(0.5, if grid.orientation == Orientation::Orthogonal { 1.0 } else { 0.5 }),
        );
    }
    let tint = color.map_or(tint, |color| color.multiplied(tint));
    let [min, max] = transformed(&place, [DVec2::ZERO, DVec2::ONE]).map(|it| corner + it);
    let Some((image, region)) = picture else { return pen.fill(Area { min, max }, tint) };
    let [x, y, width, height] = region.map(|it| it as u16);
    let frame = Frame { image, corner: [x, y], size: [width, height] };
    if flips.sixths > 0 && grid.orientation == Orientation::Hexagonal {
        pen.within(DAffine2::from_translation(corner) * place).image(frame, Area::sized(DVec2::ZERO, DVec2::ONE), tint);
    } else {
        pen.tile(frame, Area { min, max }, Flips { x: flips.x, y: flips.y, diagonal: flips.diagonal }, tint);
    }
}
