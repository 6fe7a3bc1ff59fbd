//! A level's layers: tiles and the values of an int grid as tile maps, and entities as a group.

use std::collections::HashSet;

use glam::{DVec2, IVec2, dvec2};

use super::json::{Layer, LayerDefinition, Level};
use super::{World, set_pair};
use crate::documents::{Group, LARGEST_TILE, LooseTile, ObjectValues, Scene, TileMap};
use crate::import::Result;
use crate::physics::LARGEST;
use crate::tiles::{Flips, Grid, MOST_TILES, Region, Tile};
use crate::value::Value;

const TILE_MAP: &str = ".tilemap.toml";

/// The most columns or rows of a layer.
const LONGEST_SIDE: u32 = 4096;

impl Layer {
    pub(super) fn offset(&self) -> DVec2 {
        dvec2(self.offset_x, self.offset_y)
    }

    fn empty_map(&self) -> TileMap {
        TileMap { grid: Grid::orthogonal([self.grid; 2]), ..TileMap::default() }
    }

    /// Gives an object of this layer its depth, opacity and visibility.
    fn set_look(&self, values: &mut ObjectValues, z: i64) {
        if z != 0 {
            values.set(&["z"], z.into());
        }
        if self.visible == Some(false) {
            values.set(&["visible"], false.into());
        }
        if let Some(opacity) = self.opacity.filter(|&opacity| opacity < 1.0) {
            values.set(&["opacity"], Value::number(opacity.max(0.0)));
        }
    }
}

impl World<'_, '_> {
    pub(super) fn add_layer(&mut self, scene: &mut Scene, level: &Level, layer: &Layer, z: i64) -> Result<()> {
        let (name, uid) = (&layer.identifier, layer.layer_def_uid);
        let refuse = |cause: &str| self.file.error(format!("the layer `{name}` of `{}` {cause}", level.identifier));
        let definition = *self.layers.get(&uid).ok_or_else(|| refuse("has no definition"))?;
        if layer.columns.max(layer.rows) > LONGEST_SIDE || !(1..=LARGEST_TILE).contains(&layer.grid) {
            return Err(refuse(&format!("can have {LONGEST_SIDE} cells a side, each of 1 to {LARGEST_TILE} pixels")));
        }
        let values = int_grid(layer).map_err(|cause| refuse(&cause))?;
        let tiles = self.tiles(level, layer, definition)?;
        if tiles.is_some() && !definition.auto_rule_groups.is_empty() {
            self.note("auto-layers come as the tiles that their rules have placed, without the rules");
        }
        let has_both = values.is_some() && layer.tileset.is_some() && !definition.auto_rule_groups.is_empty();
        if let Some(mut map) = values {
            map.tile_sets.push(self.value_set(layer, definition));
            let values = self.place(scene, level, layer, (&format!("values {uid}"), name), map);
            layer.set_look(values, z);
            if has_both {
                values.set(&["visible"], false.into());
            }
        }
        if let Some(map) = tiles {
            let name = if layer.kind == "IntGrid" { format!("{name} tiles") } else { name.clone() };
            layer.set_look(self.place(scene, level, layer, (&format!("tiles {uid}"), &name), map), z);
        }
        if !layer.entity_instances.is_empty() {
            let group = self.import.object_id(&scene.id, &format!("entities {uid}"), name);
            scene.groups.insert(group.clone(), Group { name: Some(name.clone()), ..Group::default() });
            for entity in &layer.entity_instances {
                let mut object = self.entity(scene, layer, entity)?;
                object.group = Some(group.clone());
                layer.set_look(&mut object.values, z);
                scene.objects.push(object);
            }
            if definition.parallax() != DVec2::ONE {
                self.note(format!("the entities of `{name}` have no parallax: put them on a drawing layer that has"));
            }
        }
        Ok(())
    }

    /// Hands in a map, and adds the object that shows it.
    fn place<'s>(
        &mut self,
        scene: &'s mut Scene,
        level: &Level,
        layer: &Layer,
        (key, name): (&str, &str),
        mut map: TileMap,
    ) -> &'s mut ObjectValues {
        let mut object = self.object(scene, key, name);
        map.id = self.import.asset_id(
            TILE_MAP,
            &self.file,
            &format!("{} {key}", level.uid),
            &format!("{:.22} {name}", scene.id),
        );
        self.import.add(TILE_MAP, &map);
        object.values.set(&["tiles", "map"], Value::Text(map.id));
        let (definition, mut position) = (self.layers[&layer.layer_def_uid], layer.offset());
        let parallax = definition.parallax();
        if parallax != DVec2::ONE {
            set_pair(&mut object.values, &["tiles", "parallax"], parallax);
            // LDtk shifts a layer by the middle of the view, and Spindle by how far that has come from its start.
            let start = self.import.screen() / 2.0;
            if definition.parallax_scaling {
                let scale = parallax.x.max(0.01);
                set_pair(&mut object.values, &["scale"], DVec2::splat(scale));
                position = position * scale + start * (1.0 - parallax);
            } else {
                position += (start - level.size() / 2.0) * (1.0 - parallax);
            }
        }
        if position != DVec2::ZERO {
            set_pair(&mut object.values, &["position"], position);
        }
        &mut scene.objects.push_mut(object).values
    }

    /// A tile lies in a cell unless it is off the grid, translucent, or over one that came before it.
    fn tiles(&mut self, level: &Level, layer: &Layer, definition: &LayerDefinition) -> Result<Option<TileMap>> {
        let mut placed = layer.grid_tiles.iter().chain(&layer.auto_layer_tiles).peekable();
        let Some(uid) = layer.tileset.filter(|_| placed.peek().is_some()) else { return Ok(None) };
        let Some(set) = self.tile_set(uid)? else { return Ok(None) };
        let (mut map, mut covered, mut lost) = (layer.empty_map(), HashSet::new(), false);
        let (grid, side) = (f64::from(layer.grid), f64::from(set.side()));
        let pivot = dvec2(definition.tile_pivot_x, definition.tile_pivot_y) * f64::from(layer.kind == "Tiles");
        // What is known of larger tiles is only that they come in their order.
        let may_fill_cells = side <= grid || layer.kind == "Tiles";
        for source in placed {
            let Some((tile, height)) = set.tile_at(source.src) else {
                lost = true;
                continue;
            };
            let corner = DVec2::from(source.px) + pivot * (grid - side);
            let shown = corner + layer.offset();
            if (shown + side).cmple(DVec2::ZERO).any()
                || shown.cmpge(level.size()).any()
                || corner.abs().max_element() > LARGEST / 2.0
            {
                continue;
            }
            let tile = tile.flipped(Flips { x: source.f & 1 != 0, y: source.f & 2 != 0, ..Flips::default() });
            let (position, opacity) =
                (corner + dvec2(0.0, f64::from(height) - grid), source.a.unwrap_or(1.0).clamp(0.0, 1.0));
            let under = Region::between((position / grid).floor().as_ivec2(), (position / grid).ceil().as_ivec2());
            let is_plain = may_fill_cells && under.least == under.most && opacity == 1.0;
            let is_free = map.cells.get(under.least).is_none() && !covered.contains(&under.least);
            if !(is_plain && is_free && map.cells.set(under.least, Some(tile)).is_ok()) {
                covered.extend(under.cells());
                map.loose.push(LooseTile { tile, position: position.into(), opacity });
            }
        }
        map.tile_sets.push(set.id().to_owned());
        if lost {
            self.note(format!("tiles of `{}` that lie outside their image are left out", layer.identifier));
        }
        Ok(Some(map))
    }
}

impl LayerDefinition {
    /// As Spindle counts it: 1 moves with the world.
    fn parallax(&self) -> DVec2 {
        1.0 - dvec2(self.parallax_factor_x, self.parallax_factor_y).clamp(DVec2::NEG_ONE, DVec2::ONE)
    }
}

/// A map whose tiles' numbers are the layer's values, unless it has none.
fn int_grid(layer: &Layer) -> std::result::Result<Option<TileMap>, String> {
    let mut map = layer.empty_map();
    let listed = (0..).zip(layer.int_grid_csv.iter().flatten().map(|&value| i64::from(value)));
    let old = layer.int_grid.iter().flatten().filter(|_| layer.int_grid_csv.is_none());
    for (index, value) in listed.chain(old.map(|it| (it.coord_id, it.v.saturating_add(1)))).filter(|it| it.1 > 0) {
        let row =
            index.checked_div(layer.columns).filter(|&row| row < layer.rows).ok_or("has more values than cells")?;
        let tile = u32::try_from(value).ok().and_then(|value| Tile::new(0, value));
        let tile = tile.ok_or_else(|| format!("has the value {value}, and they must be below {MOST_TILES}"))?;
        map.cells
            .set(IVec2::new((index % layer.columns) as i32, row as i32), Some(tile))
            .map_err(|it| it.to_string())?;
    }
    Ok(Some(map).filter(|map| map.cells.count() > 0))
}
