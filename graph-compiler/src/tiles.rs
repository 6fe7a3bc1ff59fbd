//! Checks tile sets and tile maps. The pack shares them with the documents.

use std::sync::Arc;

use spindle_formats::documents::{Filed, Files, TileMap, TileSet};
use spindle_formats::pack::Image;
use spindle_formats::tiles::{Region, Tile};
use spindle_formats::{AssetKind, Diagnostic, Place, Type, Value};

use crate::symbols::Symbols;

/// Those with a flaw are left out.
pub(crate) fn compile(
    symbols: &Symbols,
    images: &[Image],
    problems: &mut Vec<Diagnostic>,
) -> (Vec<Arc<TileSet>>, Vec<Arc<TileMap>>) {
    let size_of = |id: &str| Some(images[images.binary_search_by_key(&id, |image| &image.id).ok()?].size);
    let mut sets = Vec::new();
    for &Filed { file, document: set } in symbols.tile_sets.values() {
        let place = Place::file(file);
        let own = set.tiles.iter().map(|(number, kind)| (&kind.image, Some(number)));
        for (image, number) in own.chain([(&set.image, None)]) {
            let place = || number.map_or(place.clone(), |it| place.key("tiles").key(&it.to_string())).key("image");
            image.iter().for_each(|id| look_up(symbols, AssetKind::Image, id, place, problems));
        }
        sets.extend(sound(&symbols.documents.tile_sets, file, set.flaws(&place), problems));
    }
    let mut maps = Vec::new();
    for &Filed { file, document: map } in symbols.tile_maps.values() {
        let place = Place::file(file);
        for (index, id) in map.tile_sets.iter().enumerate() {
            look_up(symbols, AssetKind::TileSet, id, || place.key("tile_sets").index(index), problems);
        }
        if let Some(map) = sound(&symbols.documents.tile_maps, file, map.flaws(&place), problems) {
            problems.extend(unknown_tile(&map, &place, &sets, size_of));
            maps.push(map);
        }
    }
    (sets, maps)
}

fn look_up(symbols: &Symbols, kind: AssetKind, id: &str, place: impl Fn() -> Place, problems: &mut Vec<Diagnostic>) {
    symbols.sceneless_constant(&Type::Asset(kind), &Value::from(id), place, problems);
}

fn sound<T>(files: &Files<T>, file: &str, flaws: Vec<Diagnostic>, problems: &mut Vec<Diagnostic>) -> Option<Arc<T>> {
    let document = files.get(file).filter(|_| flaws.is_empty()).cloned();
    problems.extend(flaws);
    document
}

/// A warning for the first tile that its set does not have. A set or an image that is missing has its own.
fn unknown_tile(
    map: &TileMap,
    file: &Place,
    sets: &[Arc<TileSet>],
    size_of: impl Fn(&str) -> Option<[u32; 2]>,
) -> Option<Diagnostic> {
    let counted = map.tile_sets.iter().map(|id| {
        let set = sets.iter().find(|set| set.id == *id)?;
        let size = set.image.as_deref().map_or(Some([0; 2]), &size_of)?;
        Some((
            set,
            set.image
                .as_ref()
                .map_or(0, |_| set.cut(size, map.grid.cell_size).into_iter().fold(1, u32::saturating_mul)),
        ))
    });
    let counted: Vec<_> = counted.collect();
    let lack = |tile: Tile| match counted.get(tile.set()) {
        Some(&Some((set, count))) if tile.number() >= count && !set.tiles.contains_key(&tile.number()) => {
            Some(format!("the tile set `{}` has no tile {}", set.id, tile.number()))
        }
        Some(_) => None,
        None => Some(format!("the tile `{tile}` is of a set that `tile_sets` does not list")),
    };
    let in_cells = map.cells.within(Region::ALL).find_map(|(cell, tile)| {
        lack(tile).map(|lack| file.key("rows").key(&cell.y.to_string()).warning(format!("column {}: {lack}", cell.x)))
    });
    let mut loose = map.loose.iter().enumerate();
    in_cells
        .or_else(|| loose.find_map(|(index, it)| lack(it.tile).map(|it| file.key("loose").index(index).warning(it))))
}
