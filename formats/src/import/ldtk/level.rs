//! A level as a scene: its background, then its layers from back to front.

use glam::{DVec2, dvec2};

use super::json::{Layer, Level, Neighbor};
use super::{SCENE, World, set_pair, set_region};
use crate::documents::{PlacedObject, Scene};
use crate::import::{FieldValue, Result};
use crate::types::Color;
use crate::value::Value;

/// The class of a level itself. An asset of this name is placed in each, and gets the level's fields.
const LEVEL: &str = "Level";

/// The variables of that asset that get the level's neighbors, by LDtk's letters for them.
const NEIGHBORS: [(&str, &str); 4] = [("n", "north"), ("e", "east"), ("s", "south"), ("w", "west")];

impl Level {
    pub(super) fn layers(&self) -> &[Layer] {
        self.layer_instances.as_deref().unwrap_or_default()
    }

    pub(super) fn size(&self) -> DVec2 {
        dvec2(self.px_wid.into(), self.px_hei.into())
    }
}

/// Gives the levels of a linear world their places and neighbors. LDtk writes neither, since their order says both.
pub(super) fn line_up(levels: &mut [Level], layout: Option<&str>) {
    let (axis, letters) = match layout {
        Some("LinearHorizontal") => (DVec2::X, ["w", "e"]),
        Some("LinearVertical") => (DVec2::Y, ["n", "s"]),
        _ => return,
    };
    let (uids, mut corner) = (Vec::from_iter(levels.iter().map(|level| level.uid)), DVec2::ZERO);
    for (index, level) in levels.iter_mut().enumerate() {
        (level.world_x, level.world_y) = corner.into();
        corner += level.size() * axis;
        let beside = [uids[..index].last(), uids.get(index + 1)];
        let neighbors = letters.into_iter().zip(beside).filter_map(|(letter, uid)| {
            Some(Neighbor { dir: letter.to_owned(), level_iid: None, level_uid: Some(*uid?) })
        });
        level.neighbors = neighbors.collect();
    }
}

impl World<'_, '_> {
    pub(super) fn add_level(&mut self, id: &str, level: &Level) -> Result<()> {
        let mut scene = Scene { id: id.to_owned(), name: Some(level.identifier.clone()), ..Scene::default() };
        // The hindmost layer of entities is at z 0, where whatever is spawned or added by hand is too.
        let layers = level.layers();
        let zero = layers.iter().rposition(|layer| layer.kind == "Entities").map_or(-1, |index| index as i64);
        self.add_background(&mut scene, level, zero - layers.len() as i64)?;
        for (index, layer) in layers.iter().enumerate().rev() {
            self.add_layer(&mut scene, level, layer, zero - index as i64)?;
        }
        self.add_level_object(&mut scene, level)?;
        let cell = layers.iter().map(|layer| layer.grid).max().unwrap_or(1);
        self.import.add_camera(&mut scene, [DVec2::ZERO, level.size()], DVec2::splat(cell.into()));
        self.import.add(SCENE, &scene);
        Ok(())
    }

    /// An object that is no entity. `key` tells it from the others of the scene.
    pub(super) fn object(&mut self, scene: &Scene, key: &str, name: &str) -> PlacedObject {
        PlacedObject { id: self.import.object_id(&scene.id, key, name), ..PlacedObject::default() }
    }

    fn add_background(&mut self, scene: &mut Scene, level: &Level, z: i64) -> Result<()> {
        if let Some(color) = level.color.as_deref().and_then(Color::parse) {
            let mut object = self.object(scene, "background", "background");
            set_pair(&mut object.values, &["position"], level.size() / 2.0);
            object.values.set(&["z"], z.into());
            set_pair(&mut object.values, &["box", "size"], level.size());
            object.values.set(&["box", "color"], Value::Text(color.to_string()));
            scene.objects.push(object);
        }
        let Some((path, place)) = level.bg_rel_path.as_ref().zip(level.background.as_ref()) else { return Ok(()) };
        let image = self.import.image(&self.file.beside(path))?;
        let mut object = self.object(scene, "background image", "background image");
        let (values, whole) = (&mut object.values, DVec2::from(image.size.map(f64::from)));
        let (corner, size) = if level.bg_pos.as_deref() == Some("Repeat") {
            values.set(&["sprite", "kind"], "tiled".into());
            set_region(values, &image, [0.0, 0.0, whole.x, whole.y]);
            set_pair(values, &["sprite", "scroll"], (level.size() - whole) * dvec2(level.bg_pivot_x, level.bg_pivot_y));
            (DVec2::ZERO, level.size())
        } else {
            let [.., width, height] = place.crop_rect;
            set_region(values, &image, place.crop_rect);
            (place.top_left_px.into(), (dvec2(width, height) * DVec2::from(place.scale)).abs().min(level.size()))
        };
        set_pair(values, &["sprite", "size"], size);
        set_pair(values, &["position"], corner + size / 2.0);
        values.set(&["z"], z.into());
        scene.objects.push(object);
        Ok(())
    }

    fn add_level_object(&mut self, scene: &mut Scene, level: &Level) -> Result<()> {
        let mut fields = self.fields(scene, None, &level.field_instances);
        let mut offered = vec![
            ("size", FieldValue::Point(level.size().into())),
            ("world_position", FieldValue::Point([level.world_x, level.world_y])),
        ];
        for (letter, name) in NEIGHBORS {
            let neighbors = level.neighbors.iter().filter(|neighbor| neighbor.dir == letter);
            let mut keys = neighbors.filter_map(|it| it.level_iid.clone().or(it.level_uid.map(|uid| uid.to_string())));
            let Some(neighbor) = keys.find_map(|key| self.scenes.get(&key).cloned()) else { continue };
            offered.push((name, FieldValue::Text(neighbor)));
        }
        if self.import.asset_named(LEVEL).is_none() {
            let fields = fields.iter().filter(|(_, value)| *value != FieldValue::None).map(|it| format!("`{}`", it.0));
            let lost = Vec::from_iter(fields.chain((offered.len() > 2).then(|| "neighbors".to_owned())));
            if !lost.is_empty() {
                self.note(format!("a level's {} are left out, since no asset is named `{LEVEL}`", lost.join(", ")));
            }
            return Ok(());
        }
        self.offer(LEVEL, offered, &mut fields);
        let mut object = self.object(scene, "level", LEVEL);
        self.import.classify(&self.file, &mut object, LEVEL, &fields)?;
        scene.objects.push(object);
        Ok(())
    }
}
