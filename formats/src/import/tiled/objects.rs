//! The objects of object layers: shapes and texts, and what all objects have in common.

use std::collections::HashMap;

use glam::DVec2;

use super::data::GlobalId;
use super::layers::{Layer, Look};
use super::node::Node;
use super::properties::{Blocking, Fields, overlay};
use super::shapes::{Form, Outline, add_colliders};
use super::xml::TEXT;
use super::{Map, point, tidy};
use crate::documents::{ObjectValues, PlacedObject};
use crate::import::{FieldValue, Result};
use crate::value::Value;

const MOST_OBJECTS: usize = 100_000;

/// The ids of the scene's objects, by those that they have in the map.
pub(super) type Ids = HashMap<i64, String>;

pub(super) struct Object<'a> {
    pub node: Node<'a>,
    /// With its id and its name.
    blank: PlacedObject,
    /// The set and the number of its tile, and how that is flipped.
    pub tile: Option<(usize, u32, GlobalId)>,
    /// Its own, or else its tile's.
    pub class: &'a str,
}

impl<'a> Map<'a, '_, '_> {
    /// The objects of each layer in drawing order. All get their ids first, since a property can name a later one.
    pub(super) fn gather_objects(&mut self, layers: &[Layer<'a>]) -> Result<(Vec<Vec<Object<'a>>>, Ids)> {
        let (mut all, mut ids, mut count) = (Vec::new(), Ids::new(), 0);
        for layer in layers {
            let mut objects = Vec::new();
            for (index, node) in layer.node.list("objects", "object")?.into_iter().enumerate() {
                if count == MOST_OBJECTS {
                    return Err(self.root.error(format!("has more than {MOST_OBJECTS} objects")));
                }
                // Before Tiled 0.11, objects had no ids.
                let id = node.whole("id", 0..=u32::MAX.into())?.filter(|&id: &i64| id > 0 && !ids.contains_key(&id));
                let key = id.map_or_else(|| format!("object {index} of {}", layer.key), |id| format!("object {id}"));
                let object = self.open_object(node, &key)?;
                ids.extend(id.map(|id| (id, object.blank.id.clone())));
                count += 1;
                objects.push((object.node.number("y")?.unwrap_or(0.0), object));
            }
            if layer.node.text("draworder") != Some("index") {
                objects.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            }
            all.push(objects.into_iter().map(|(_, object)| object).collect());
        }
        Ok((all, ids))
    }

    fn open_object(&mut self, mut node: Node<'a>, key: &str) -> Result<Object<'a>> {
        if let Some(file) = node.path("template") {
            let template = self.files.open(self.import, &file, "template")?;
            template.child("tileset", "tileset").map(|entry| self.open_tile_set(entry)).transpose()?;
            node = node.with_template(template.child("object", "object").ok_or_else(|| template.lacks("object"))?);
        }
        let mut tile = None;
        let id = node.whole("gid", 0..=u32::MAX.into())?.map(GlobalId).filter(|id| id.number() != 0);
        if let Some((id, written)) = id.zip(node.child("gid", "")) {
            tile = self.sets.find(written.file, id).map(|(set, number)| (set, number, id));
            if tile.is_none() {
                self.import
                    .note(written.file, format!("{} goes without its tile, which no tileset has", node.called()));
            }
        }
        let mut classes = [Some(node), self.tile_node(tile)].into_iter().flatten().map(Node::class);
        let class = classes.find(|class| !class.is_empty()).unwrap_or_default();
        let blank = self.named_object(key, node.name(), if class.is_empty() { "object" } else { class });
        Ok(Object { node, blank, tile, class })
    }

    fn tile_node(&self, tile: Option<(usize, u32, GlobalId)>) -> Option<Node<'a>> {
        tile.and_then(|(set, number, _)| self.sets.all[set].tiles.get(&number).copied())
    }

    pub(super) fn add_object(&mut self, layer: &Layer, object: &Object<'a>, ids: &Ids) -> Result<()> {
        let (node, mut placed) = (object.node, object.blank.clone());
        let (look, asset) = (layer.look.within(node)?, self.import.asset_values(object.class));
        let find = |id| ids.get(&id).cloned();
        // A tile's properties are in its set too, so only an asset needs them here.
        let inherited = self.tile_node(object.tile).filter(|_| asset.is_some());
        let mut fields = inherited.map(|tile| tile.properties(&find)).transpose()?.unwrap_or_default();
        overlay(&mut fields, node.properties(&find)?);
        let own = if asset.is_some() { Blocking::default() } else { Blocking::take(&mut fields, &[object.class]) };
        let blocking = own.or(layer.blocking);

        if object.tile.is_some() {
            self.draw_tile(object, &look, blocking, asset, &mut placed.values)?;
        } else if let Some(text) = node.child("text", "text") {
            self.draw_text(node, text, &look, &mut placed.values)?;
        } else if node.whole::<u32>("gid", 0..=u32::MAX.into())?.is_some_and(|id| id != 0) {
            self.put(&look, self.projection.frame(node)?.translation, 0.0, &mut placed.values);
        } else {
            let outline = Outline::of(node, &self.projection)?;
            self.put(&look, outline.center, outline.degrees, &mut placed.values);
            self.show_on(&look, outline.placed());
            self.offer_measures(object, &outline, look.offset, &mut fields);
            self.give_shape(node, &outline, blocking, asset, &mut placed.values);
        }
        look.apply(&mut placed.values);
        if look.parallax != DVec2::ONE && object.tile.is_none() && (asset.is_some() || node.has("text")) {
            self.import
                .note(node.file, format!("of the objects of {}, only tiles get its parallax", layer.node.called()));
        }
        let class = Some(object.class).filter(|&class| asset.is_some() || !Blocking::is_label(class));
        self.import.classify(self.root.file, &mut placed, class.unwrap_or_default(), &fields)?;
        self.scene.objects.push(placed);
        Ok(())
    }

    pub(super) fn put(&self, look: &Look, position: DVec2, degrees: f64, values: &mut ObjectValues) {
        values.set(&["position"], point(position + look.offset));
        values.set_unless(&["rotation"], Value::number(tidy(degrees)), Value::Int(0));
    }

    /// An asset with a variable `points` or `size` gets those of the shape, unless a property says otherwise.
    fn offer_measures(&self, object: &Object, outline: &Outline, offset: DVec2, fields: &mut Fields) {
        let as_field = |point: DVec2| FieldValue::Point(point.map(tidy).into());
        let (name, value) = match outline.form {
            Form::Line(_) | Form::Polygon(_) => {
                ("points", FieldValue::List(outline.placed().into_iter().map(|it| as_field(it + offset)).collect()))
            }
            Form::Box(size) | Form::Capsule(size) => ("size", as_field(size)),
            Form::Circle(radius) => ("radius", FieldValue::Float(radius)),
            Form::Point => return,
        };
        if self.import.has_variable(object.class, name) {
            fields.insert(0, (name.to_owned(), value));
        }
    }

    /// A shape is a sensor unless it is said to block. An asset that is no more than one collider takes its measures.
    fn give_shape(
        &mut self,
        node: Node,
        outline: &Outline,
        blocking: Blocking,
        asset: Option<&ObjectValues>,
        values: &mut ObjectValues,
    ) {
        let is_line = matches!(outline.form, Form::Line(_));
        if let Form::Line(points) = &outline.form
            && asset.is_none()
            && blocking.solid != Some(true)
        {
            let points = Value::List(points.iter().copied().map(point).collect());
            values.set(&["shape", "kind"], "line".into());
            values.set(&["shape", "points"], points);
            return values.set(&["visible"], false.into());
        }
        let only = asset.map(|asset| {
            let is_bare = ["body", "sprite", "box", "shape"].iter().all(|key| asset.get(&[key]).is_none());
            let colliders = asset.get(&["colliders"]).and_then(Value::as_table).filter(|it| it.len() == 1);
            colliders.and_then(|it| it.keys().next()).filter(|_| is_bare && !is_line)
        });
        match (only, outline.form.colliders()) {
            (Some(None), _) => {}
            (_, Err(why)) => self.import.note(node.file, format!("{} goes without its shape: {why}", node.called())),
            (Some(Some(name)), Ok(colliders)) => {
                colliders.into_iter().for_each(|collider| values.set(&["colliders", name], Value::Table(collider)));
            }
            (None, Ok(colliders)) => add_colliders(values, colliders, blocking.switch()),
        }
    }

    fn draw_text(&mut self, node: Node, text: Node, look: &Look, values: &mut ObjectValues) -> Result<()> {
        let (size, frame) = (node.pair(["width", "height"], 0.0)?, self.projection.frame(node)?);
        let (align, across) = match text.text("halign") {
            Some("center") => ("center", 0.5),
            Some("right") => ("right", 1.0),
            _ => ("left", 0.0),
        };
        let (vertical, down) = match text.text("valign") {
            Some("center") => ("center", 0.5),
            Some("bottom") => ("bottom", 1.0),
            _ => ("top", 0.0),
        };
        self.put(
            look,
            frame.transform_point2(size * DVec2::new(across, down)),
            node.number("rotation")?.unwrap_or(0.0),
            values,
        );
        self.show_on(look, [DVec2::ZERO, size].map(|corner| frame.transform_point2(corner)));
        values.set(&["text", "text"], text.text(TEXT).unwrap_or_default().into());
        values.set(&["text", "size"], Value::number(text.number("pixelsize")?.unwrap_or(16.0).clamp(1.0, 1000.0)));
        values.set(&["text", "color"], Value::Text(text.color("color")?.map_or("#000000".into(), |it| it.to_string())));
        values.set(&["text", "align"], align.into());
        values.set(&["text", "vertical_align"], vertical.into());
        if text.flag("wrap")? == Some(true) {
            values.set(&["text", "width"], Value::number(size.x.abs()));
        }
        let mut lost = Vec::from_iter(text.text("fontfamily").map(|family| format!("the font `{family}`")));
        for style in ["bold", "italic", "underline", "strikeout"] {
            lost.extend(text.flag(style)?.filter(|&on| on).map(|_| style.to_owned()));
        }
        lost.extend((text.text("halign") == Some("justify")).then(|| "justified lines".to_owned()));
        if !lost.is_empty() {
            self.import.note(node.file, format!("a text goes without {}", lost.join(", ")));
        }
        Ok(())
    }
}
