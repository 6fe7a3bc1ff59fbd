//! An LDtk project as a scene for each level, with its tile sets, tile maps and enums.

mod entities;
mod fields;
mod json;
mod layers;
mod level;
mod tilesets;

use std::collections::HashMap;

use glam::DVec2;
use indexmap::IndexSet;
use serde::de::DeserializeOwned;

use super::scenes::point;
use super::{BroughtImage, Import, Result, Source, Summary};
use crate::documents::{Enumeration, MOST_ENUM_VALUES, ObjectValues, slug};
use crate::physics::LARGEST;
use json::{Definitions, EntityDefinition, LayerDefinition, Level, Project, Uid, Version};
use tilesets::Tilesets;

const SCENE: &str = ".scene.toml";
const ENUM: &str = ".enum.toml";

const OLDEST_VERSION: [u32; 2] = [0, 6];
const MOST_LEVELS: usize = 4096;

/// What the levels of a project share.
struct World<'a, 'b> {
    import: &'a mut Import<'b>,
    file: Source,
    layers: HashMap<Uid, &'a LayerDefinition>,
    entities: HashMap<Uid, &'a EntityDefinition>,
    tilesets: Tilesets<'a>,
    /// The id of each level's scene, by the level's `iid` and by its `uid` as text.
    scenes: HashMap<String, String>,
    /// The ids of an entity's scene and object, by its `iid`.
    objects: HashMap<String, (String, String)>,
}

pub(super) fn is_project(import: &Import) -> bool {
    read::<Version>(import, &import.source()).is_ok()
}

pub(super) fn import(import: &mut Import) -> Result<Summary> {
    let file = import.source();
    let Version { json_version: version } = read(import, &file)?;
    if Vec::from_iter(version.split('.').map_while(|number| number.parse::<u32>().ok()))[..] < OLDEST_VERSION[..] {
        return Err(file.error(format!("this is from LDtk {version:.20}, which is too old: save it with a newer one")));
    }
    let Project { defs, world_layout, mut levels, mut worlds } = read(import, &file)?;
    level::line_up(&mut levels, world_layout.as_deref());
    worlds.iter_mut().for_each(|world| level::line_up(&mut world.levels, world.world_layout.as_deref()));
    let has_several = worlds.len() > 1;
    let in_worlds = worlds.into_iter().flat_map(|world| {
        let name = if has_several { world.identifier } else { String::new() };
        world.levels.into_iter().map(move |level| (name.clone(), level))
    });
    let levels = Vec::from_iter(levels.into_iter().map(|level| (String::new(), level)).chain(in_worlds));
    if !(1..=MOST_LEVELS).contains(&levels.len()) {
        return Err(file.error(format!("this project has {} levels, and can have 1 to {MOST_LEVELS}", levels.len())));
    }
    add_enums(import, &defs);
    let mut world = World {
        layers: defs.layers.iter().map(|it| (it.uid, it)).collect(),
        entities: defs.entities.iter().map(|it| (it.uid, it)).collect(),
        tilesets: Tilesets::of(&defs.tilesets),
        scenes: HashMap::new(),
        objects: HashMap::new(),
        import,
        file,
    };
    let levels = levels.into_iter().map(|(name, level)| world.name_level(&name, level)).collect::<Result<Vec<_>>>()?;
    for (scene, level) in &levels {
        world.add_level(scene, level)?;
    }
    world.add_tile_sets();
    let layers = levels.iter().flat_map(|(_, level)| level.layers());
    let entities = layers.map(|layer| layer.entity_instances.len()).sum();
    Ok(Summary::Ldtk { levels: levels.len(), entities, scenes: levels.into_iter().map(|(scene, _)| scene).collect() })
}

fn read<T: DeserializeOwned>(import: &Import, file: &Source) -> Result<T> {
    serde_json::from_str(&import.text(file)?)
        .map_err(|error| file.error(format!("this is no LDtk file, or a damaged one: {error}")))
}

/// An enum that the project has under that name already is left to the designer.
fn add_enums(import: &mut Import, defs: &Definitions) {
    let file = import.source();
    for source in defs.enums.iter().chain(&defs.external_enums) {
        let values = IndexSet::<_>::from_iter(source.values.iter().map(|value| slug(&value.id)));
        let own = import.project.enums.values().find(|own| own.id == slug(&source.identifier));
        if values.len() > MOST_ENUM_VALUES {
            import.note(
                &file,
                format!("the enum `{}` is left out: it has over {MOST_ENUM_VALUES} values", source.identifier),
            );
        } else if !values.is_empty() && own.is_none_or(|own| import.names.has_made(ENUM, &own.id)) {
            let id = import.asset_id(ENUM, &file, &source.uid.to_string(), &source.identifier);
            let name = Some(source.identifier.clone());
            import.add(ENUM, &Enumeration { id, name, values: values.into_iter().collect(), ..Default::default() });
        }
    }
}

impl World<'_, '_> {
    fn note(&mut self, message: impl Into<String>) {
        self.import.note(&self.file, message);
    }

    /// Reads all of a level, and gives it and its entities their ids. Fields can name those of any level.
    fn name_level(&mut self, world: &str, mut level: Level) -> Result<(String, Level)> {
        if level.layer_instances.is_none() {
            let no_layers = || self.file.error(format!("the level `{}` has no layers", level.identifier));
            let path = level.external_rel_path.as_ref().ok_or_else(no_layers)?;
            level.layer_instances = read::<Level>(self.import, &self.file.beside(path))?.layer_instances;
        }
        let name = format!("{world} {}", level.identifier);
        let scene = self.import.asset_id(SCENE, &self.file, &level.uid.to_string(), &name);
        if self.scenes.insert(level.uid.to_string(), scene.clone()).is_some() {
            return Err(self.file.error(format!("the level `{}` has the uid of another", level.identifier)));
        }
        self.scenes.extend(level.iid.clone().map(|iid| (iid, scene.clone())));
        // Before 1.0 an entity has no `iid`, and is known by its turn among those of its kind.
        let mut turns = HashMap::<Uid, usize>::new();
        for entity in level.layer_instances.iter_mut().flatten().flat_map(|layer| &mut layer.entity_instances) {
            let turn = turns.entry(entity.def_uid).or_default();
            *turn += 1;
            let iid = entity.iid.get_or_insert_default();
            if iid.is_empty() || self.objects.contains_key(iid) {
                *iid = format!("{} {} {turn}", level.uid, entity.def_uid);
            }
            self.objects.insert(iid.clone(), (scene.clone(), self.import.object_id(&scene, iid, &entity.identifier)));
        }
        Ok((scene, level))
    }
}

/// Stores a pair of pixels or factors, within what a property can hold.
fn set_pair(values: &mut ObjectValues, keys: &[&str], pair: DVec2) {
    values.set(keys, point(pair.clamp(DVec2::splat(-LARGEST), DVec2::splat(LARGEST))));
}

/// Shows a rectangle of an image: its left, top, width and height.
fn set_region(values: &mut ObjectValues, image: &BroughtImage, [left, top, width, height]: [f64; 4]) {
    let whole = DVec2::from(image.size.map(f64::from));
    values.set(&["sprite", "image"], image.id.as_str().into());
    if [left, top, width, height] != [0.0, 0.0, whole.x, whole.y] {
        set_pair(values, &["sprite", "region_corner"], DVec2::new(left, top).round().clamp(DVec2::ZERO, whole));
        set_pair(values, &["sprite", "region_size"], DVec2::new(width, height).round().clamp(DVec2::ONE, whole));
    }
}
