//! Layers, with all that the groups above them do to them. Tile layers and image layers each become an object.

use std::collections::HashSet;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::node::Node;
use super::properties::{Blocking, Fields};
use super::tile_sets::{image, note_fields};
use super::{Map, data, point, tidy};
use crate::documents::{Group, ObjectValues, PlacedObject, TileMap, numbered};
use crate::import::Result;
use crate::tiles::{MOST_SETS, Orientation, Region, Tile};
use crate::types::Color;
use crate::value::Value;

const TILE_MAP: &str = ".tilemap.toml";
/// The most layers of a map, groups included.
const MOST_LAYERS: usize = 1000;

pub(super) struct Layer<'a> {
    pub node: Node<'a>,
    /// What the map knows it by.
    pub key: String,
    pub look: Look,
    pub blocking: Blocking,
    /// The index of the layer whose group in the scene it goes into.
    group: Option<usize>,
    /// Of a tile layer.
    chunks: Vec<(Node<'a>, Region)>,
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub offset: DVec2,
    pub parallax: DVec2,
    pub tint: Color,
    pub opacity: f64,
    pub visible: bool,
    /// As the `blend` property has it.
    pub blend: &'static str,
}

impl Look {
    const PLAIN: Self = Self {
        offset: DVec2::ZERO,
        parallax: DVec2::ONE,
        tint: Color::WHITE,
        opacity: 1.0,
        visible: true,
        blend: "normal",
    };

    /// That of a layer or an object within this one.
    pub(super) fn within(mut self, node: Node) -> Result<Self> {
        self.tint = self.tint.multiplied(node.color("tintcolor")?.unwrap_or_default());
        self.offset += node.pair(["offsetx", "offsety"], 0.0)?;
        self.parallax =
            (self.parallax * node.pair(["parallaxx", "parallaxy"], 1.0)?).map(|it| it.clamp(-1000.0, 1000.0));
        self.opacity *= node.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0);
        self.visible &= node.flag("visible")?.unwrap_or(true);
        Ok(self)
    }

    /// Gives an object how much of it is seen.
    pub(super) fn apply(&self, values: &mut ObjectValues) {
        values.set_unless(&["visible"], self.visible.into(), true.into());
        values.set_unless(&["opacity"], Value::number(tidy(self.opacity)), Value::Int(1));
    }

    /// Gives the rest to its `sprite` or its `tiles`.
    pub(super) fn apply_to(&self, component: &str, values: &mut ObjectValues) {
        values.set_unless(&[component, "tint"], Value::Text(self.tint.to_string()), "#ffffff".into());
        values.set_unless(&[component, "blend"], self.blend.into(), "normal".into());
        values.set_unless(&[component, "parallax"], point(self.parallax), point(DVec2::ONE));
    }
}

impl<'a> Map<'a, '_, '_> {
    /// All of them from the back. A map that is too large is refused here, before any cell or image is decoded.
    pub(super) fn layers(&mut self) -> Result<Vec<Layer<'a>>> {
        let (mut layers, mut keys) = (Vec::<Layer>::new(), HashSet::new());
        let mut open: Vec<(Node, Option<usize>)> =
            self.root.list("layers", "layer")?.into_iter().rev().map(|node| (node, None)).collect();
        while let Some((node, above)) = open.pop() {
            if layers.len() == MOST_LAYERS {
                return Err(self.root.error(format!("has more than {MOST_LAYERS} layers")));
            }
            let (kind, parent) = (node.required_text("type")?, above.map(|index| &layers[index]));
            let mut look = parent.map_or(Look::PLAIN, |parent| parent.look).within(node)?;
            match node.text("mode").unwrap_or("normal") {
                "normal" => {}
                mode => match ["add", "multiply", "screen"].into_iter().find(|&known| known == mode) {
                    Some(blend) => look.blend = blend,
                    None => {
                        self.import.note(node.file, format!("the blend mode `{mode}` of {} is left out", node.called()))
                    }
                },
            }
            let own = Blocking::take(&mut node.properties(&|_| None)?, &[node.class(), node.name()]);
            let blocking = own.or(parent.map(|parent| parent.blocking).unwrap_or_default());
            // Before Tiled 1.2, layers had no ids.
            let known_by = node.whole::<u32>("id", 0..=u32::MAX.into())?.filter(|&id| id > 0);
            let key = format!("layer {}", known_by.map_or(node.name().to_owned(), |id| id.to_string()));
            let key = numbered(&key, " #", |key| keys.contains(key));
            keys.insert(key.clone());
            let chunks = if kind == "tilelayer" { data::chunks(node, &mut self.cells)? } else { Vec::new() };
            let group = if kind == "objectgroup" { Some(layers.len()) } else { above };
            open.extend(node.list("layers", "layer")?.into_iter().rev().map(|node| (node, Some(layers.len()))));
            layers.push(Layer { node, key, look, blocking, group, chunks });
        }
        Ok(layers)
    }

    /// Gives how many objects their object layers have.
    pub(super) fn add_layers(&mut self, layers: &[Layer<'a>]) -> Result<usize> {
        let (objects, ids) = self.gather_objects(layers)?;
        // What graphs spawn has z = 0, and belongs among the objects that have a class.
        let with_class = objects.iter().position(|objects| objects.iter().any(|object| !object.class.is_empty()));
        let frontmost = layers.iter().rposition(|layer| layer.node.text("type") == Some("objectgroup"));
        let base = with_class.or(frontmost).unwrap_or(layers.len()) as i64;
        for (z, (layer, objects)) in (-base..).zip(layers.iter().zip(&objects)) {
            let (node, first) = (layer.node, self.scene.objects.len());
            let mut fields = node.properties(&|id| ids.get(&id).cloned())?;
            Blocking::take(&mut fields, &[]);
            match node.required_text("type")? {
                "tilelayer" => self.add_tile_layer(layer, &fields)?,
                "imagelayer" => self.add_image_layer(layer, &fields)?,
                "objectgroup" | "group" => note_fields(self.import, node, &fields),
                other => {
                    self.import.note(node.file, format!("{} is left out: its type is `{other:.40}`", node.called()))
                }
            }
            objects.iter().try_for_each(|object| self.add_object(layer, object, &ids))?;
            for object in &mut self.scene.objects[first..] {
                object.values.set_unless(&["z"], z.into(), Value::Int(0));
            }
            if let Some(holder) = layer.group.map(|index| &layers[index]).filter(|_| self.scene.objects.len() > first) {
                let name = Some(holder.node.name()).filter(|name| !name.is_empty()).unwrap_or("layer");
                let id = self.import.object_id(&self.scene.id, &holder.key, name);
                self.scene.objects[first..].iter_mut().for_each(|object| object.group = Some(id.clone()));
                self.scene
                    .groups
                    .insert(id.clone(), Group { name: (name != id).then(|| name.to_owned()), enabled: true });
            }
        }
        Ok(objects.iter().map(Vec::len).sum())
    }

    /// Where something with a layer's parallax must lie to be shown as Tiled shows it. There, all layers agree while the
    /// view is centered on the map's parallax origin; here, while it has its top left corner at the world's origin.
    pub(super) fn drift(&self, look: &Look) -> Result<DVec2> {
        let origin = self.root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?;
        Ok((self.import.screen() / 2.0 - origin) * (1.0 - look.parallax))
    }

    fn layer_object(&mut self, layer: &Layer, position: DVec2, fields: &Fields) -> Result<PlacedObject> {
        let mut object = self.named_object(&layer.key, layer.node.name(), "layer");
        let position = position + layer.look.offset + self.drift(&layer.look)?;
        object.values.set_unless(&["position"], point(position), point(DVec2::ZERO));
        layer.look.apply(&mut object.values);
        self.import.classify(layer.node.file, &mut object, layer.node.class(), fields)?;
        Ok(object)
    }

    /// `kind` makes the id of one that has no name.
    pub(super) fn named_object(&mut self, key: &str, name: &str, kind: &str) -> PlacedObject {
        let mut object = self.object(key, if name.is_empty() { kind } else { name });
        if !name.is_empty() {
            object.values.set_unless(&["name"], name.into(), object.id.as_str().into());
        }
        object
    }

    fn add_image_layer(&mut self, layer: &Layer, fields: &Fields) -> Result<()> {
        let (node, corner) = (layer.node, layer.node.pair(["x", "y"], 0.0)?);
        let mut object = self.layer_object(layer, corner, fields)?;
        if let Some(image) = image(self.import, node, &layer.key)? {
            object.values.set(&["sprite", "image"], Value::Text(image.id));
            object.values.set(&["sprite", "pivot"], point(DVec2::ZERO));
            for (written, key) in [("repeatx", "endless_x"), ("repeaty", "endless_y")] {
                if node.flag(written)? == Some(true) {
                    object.values.set(&["sprite", "kind"], "tiled".into());
                    object.values.set(&["sprite", key], true.into());
                }
            }
            layer.look.apply_to("sprite", &mut object.values);
            self.show_on(&layer.look, [corner, corner + DVec2::from(image.size.map(f64::from))]);
        }
        self.scene.objects.push(object);
        Ok(())
    }

    /// Has the opening view take in some points of a layer.
    pub(super) fn show_on(&mut self, look: &Look, points: impl IntoIterator<Item = DVec2>) {
        self.show(points.into_iter().filter(|_| look.visible).map(|point| point + look.offset));
    }

    fn add_tile_layer(&mut self, layer: &Layer, fields: &Fields) -> Result<()> {
        let (node, is_solid) = (layer.node, layer.blocking.solid == Some(true));
        let id = self.import.asset_id(TILE_MAP, node.file, &layer.key, &format!("{} {}", self.scene.id, node.name()));
        let mut map = TileMap { id, grid: self.grid, order: self.order, ..TileMap::default() };
        // With all of the map's sets, a graph can put any of their tiles into any layer.
        let mut sets: Vec<_> = self.sets.of(self.root.file).filter(|_| !is_solid).collect();
        sets.truncate(if sets.len() > MOST_SETS { 0 } else { MOST_SETS });
        let (mut found, mut unknown) = (FxHashMap::default(), 0);
        for &(chunk, region) in &layer.chunks {
            let ids = region.cells().zip(data::decode(node, chunk, region.area() as usize)?);
            for (cell, id) in ids.filter(|(_, id)| id.number() != 0) {
                self.tiles += 1;
                let Some((set, number)) = *found.entry(id.number()).or_insert_with(|| self.sets.find(node.file, id))
                else {
                    unknown += 1;
                    continue;
                };
                let index = sets.iter().position(|&it| it == set).unwrap_or(sets.len());
                sets.extend((index == sets.len()).then_some(set));
                let tile = Tile::new(index, number)
                    .ok_or_else(|| node.error(format!("uses more than {MOST_SETS} tilesets")))?;
                let tile = tile.flipped(id.flips(self.grid.orientation == Orientation::Hexagonal));
                map.cells.set(cell, Some(tile)).map_err(|cause| node.error(format!("is too large: {cause}")))?;
            }
        }
        if unknown > 0 {
            self.import.note(
                node.file,
                format!("{} has cells with tiles that no tileset has, which stay empty: {unknown}", node.called()),
            );
        }
        map.tile_sets = sets.into_iter().map(|set| self.tile_set_id(set, layer.blocking)).collect();
        self.import.add(TILE_MAP, &map);

        let mut object = self.layer_object(layer, self.projection.origin, fields)?;
        object.values.set(&["tiles", "map"], map.id.as_str().into());
        object.values.set_unless(&["tiles", "solid"], (layer.blocking.solid != Some(false)).into(), true.into());
        layer.look.apply_to("tiles", &mut object.values);
        self.scene.objects.push(object);
        let (grid, origin) = (self.grid, self.projection.origin);
        let boxes = map.cells.within(Region::ALL).map(|(cell, _)| origin + grid.corner(cell));
        self.show_on(&layer.look, boxes.flat_map(|corner| [corner, corner + grid.size()]));
        Ok(())
    }
}
