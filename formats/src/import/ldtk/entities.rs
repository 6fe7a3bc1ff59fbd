//! An entity as an object: the asset of its name, or else what LDtk shows for it.

use glam::{DVec2, dvec2};
use indexmap::IndexSet;

use super::json::{Entity, EntityDefinition, Layer};
use super::{World, set_pair, set_region};
use crate::documents::{ObjectValues, PlacedObject, Scene, TAGS, slug};
use crate::import::{BroughtImage, FieldValue, Result};
use crate::types::Color;
use crate::value::Value;

const CENTER: DVec2 = DVec2::splat(0.5);
/// How opaque the shape is that stands in for one of LDtk's own icons.
const ICON_OPACITY: f64 = 0.6;

impl EntityDefinition {
    fn pivot(&self) -> DVec2 {
        dvec2(self.pivot_x, self.pivot_y).clamp(DVec2::ZERO, DVec2::ONE)
    }
}

impl World<'_, '_> {
    pub(super) fn entity(&mut self, scene: &Scene, layer: &Layer, entity: &Entity) -> Result<PlacedObject> {
        let class = &entity.identifier;
        let undefined = || self.file.error(format!("the entity `{class}` has no definition"));
        let definition = *self.entities.get(&entity.def_uid).ok_or_else(undefined)?;
        let usual = dvec2(definition.width, definition.height).max(DVec2::ONE);
        let size = dvec2(entity.width.unwrap_or(usual.x), entity.height.unwrap_or(usual.y)).max(DVec2::ONE);
        let corner = layer.offset() + DVec2::from(entity.px) - definition.pivot() * size;

        let mut object = self.object(scene, entity.iid.as_deref().unwrap_or_default(), class);
        let mut fields = self.fields(scene, Some(layer), &entity.field_instances);
        let sizes = [
            ("size", FieldValue::Point(size.into())),
            ("width", FieldValue::Float(size.x)),
            ("height", FieldValue::Float(size.y)),
        ];
        let takes_size = self.offer(class, sizes.into(), &mut fields);
        self.import.classify(&self.file, &mut object, class, &fields)?;

        // The object lies in the entity's rectangle where its own sprite has its pivot, so that the two cover each other.
        let pivot = self.import.asset_values(class).and_then(|it| it.get(&["sprite", "pivot"])?.as_vec2());
        let values = &mut object.values;
        set_pair(values, &["position"], corner + size * pivot.map_or(CENTER, DVec2::from));
        if object.asset.is_some() {
            if size != usual && !takes_size {
                set_pair(values, &["scale"], size / usual);
            }
            return Ok(object);
        }
        let tags = IndexSet::<_>::from_iter([class].into_iter().chain(&definition.tags).map(|tag| slug(tag)));
        values.set(&[TAGS], Value::List(tags.into_iter().map(Value::Text).collect()));
        let image = entity.tile.as_ref().map(|tile| self.image(tile.tileset_uid)).transpose()?.flatten();
        match image.zip(entity.tile.as_ref()) {
            Some((image, tile)) => set_sprite(values, definition, size, &image, tile.rect()),
            None => set_shape(values, definition, size, entity),
        }
        Ok(object)
    }
}

fn set_sprite(
    values: &mut ObjectValues,
    definition: &EntityDefinition,
    size: DVec2,
    image: &BroughtImage,
    rect: [f64; 4],
) {
    let (corner, tile) = (dvec2(rect[0], rect[1]), dvec2(rect[2], rect[3]).max(DVec2::ONE));
    // The part of the tile that shows, and how large it is drawn.
    let (shown, drawn) = match definition.tile_render_mode.as_str() {
        "FitInside" => (tile, tile * (size / tile).min_element()),
        "Cover" => (size / (size / tile).max_element(), size),
        "FullSizeCropped" | "Crop" => (tile.min(size), tile.min(size)),
        "FullSizeUncropped" => (tile, tile),
        _ => (tile, size),
    };
    match (definition.tile_render_mode.as_str(), &definition.nine_slice_borders[..]) {
        ("Repeat", _) => values.set(&["sprite", "kind"], "tiled".into()),
        ("NineSlice", &[top, right, bottom, left]) => {
            let whole = DVec2::from(image.size.map(f64::from));
            values.set(&["sprite", "kind"], "nine_slice".into());
            set_pair(values, &["sprite", "border_top_left"], dvec2(left, top).clamp(DVec2::ZERO, whole));
            set_pair(values, &["sprite", "border_bottom_right"], dvec2(right, bottom).clamp(DVec2::ZERO, whole));
        }
        _ => {}
    }
    let corner = corner + (tile - shown) * definition.pivot();
    set_region(values, image, [corner.x, corner.y, shown.x, shown.y]);
    if drawn != shown {
        set_pair(values, &["sprite", "size"], drawn);
    }
    let pivot = (size * CENTER - (size - drawn) * definition.pivot()) / drawn;
    if pivot != CENTER {
        set_pair(values, &["sprite", "pivot"], pivot);
    }
    if let Some(opacity) = definition.tile_opacity.filter(|&opacity| opacity < 1.0) {
        values.set(&["sprite", "tint"], faded(Color::WHITE, opacity));
    }
}

fn set_shape(values: &mut ObjectValues, definition: &EntityDefinition, size: DVec2, entity: &Entity) {
    let color = Color::parse(entity.color.as_ref().unwrap_or(&definition.color)).unwrap_or_default();
    let (fill, line) = match entity.tile {
        Some(_) => (ICON_OPACITY, 1.0),
        None => (definition.fill_opacity.unwrap_or(1.0), definition.line_opacity.unwrap_or(1.0)),
    };
    if definition.render_mode == "Cross" {
        let corners = [[-1.0, -1.0], [1.0, 1.0], [0.0, 0.0], [1.0, -1.0], [-1.0, 1.0]];
        let points =
            corners.map(|corner| Value::vec2((DVec2::from(corner) * size.min(DVec2::splat(1e4)) / 2.0).into()));
        values.set(&["shape", "kind"], "line".into());
        values.set(&["shape", "points"], Value::List(points.into()));
        return values.set(&["shape", "color"], faded(color, line));
    }
    values.set(&["shape", "kind"], if definition.render_mode == "Ellipse" { "ellipse" } else { "rectangle" }.into());
    set_pair(values, &["shape", "size"], size);
    values.set(&["shape", "color"], faded(color, if definition.hollow { 0.0 } else { fill }));
    values.set(&["shape", "outline_width"], Value::Int(1));
    values.set(&["shape", "outline_color"], faded(color, line));
}

fn faded(Color([red, green, blue, _]): Color, opacity: f64) -> Value {
    Value::Text(Color([red, green, blue, (opacity * 255.0).round() as u8]).to_string())
}
