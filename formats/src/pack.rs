//! The game pack: a whole compiled game, with every asset and override resolved.

use std::sync::Arc;

use image::RgbaImage;
use image::imageops::{self, FilterType};
use serde::{Deserialize, Serialize};
use spindle_vm::Program;

use crate::animation::Animation;
use crate::documents::{Settings, TileMap, TileSet};
use crate::machines::Machine;
pub use crate::pack_sharing::Shared;
use crate::probes::Probes;
use crate::saves::Catalog;
use crate::schema::{Component, Property};
use crate::types::{AssetKind, Constant, Datum};

/// Each list of assets is sorted by id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pack {
    /// `start_scene` names a scene of this pack, or is none. The default drawing layer is listed.
    pub settings: Settings,
    pub program: Program,
    pub shared: Vec<SharedVariable>,
    pub catalog: Catalog,
    /// The global ones. Their slots are shared variables.
    pub machines: Vec<Machine>,
    pub scenes: Vec<Tree>,
    /// What can be spawned: the object assets and containers. The first object of each is its root.
    pub assets: Vec<Tree>,
    pub images: Vec<Image>,
    pub sounds: Vec<Sound>,
    pub fonts: Vec<Font>,
    pub animations: Vec<Animation>,
    pub tile_sets: Vec<Arc<TileSet>>,
    pub tile_maps: Vec<Arc<TileMap>>,
    /// The ids of the groups of all scenes, each once.
    pub groups: Vec<String>,
    /// What [`Documents::fingerprint`](crate::Documents::fingerprint) has given, or 0 if nobody has asked.
    pub fingerprint: u64,
    /// Only a build for a debugger has them, and no file.
    #[serde(skip)]
    pub probes: Arc<Probes>,
}

impl Pack {
    /// The game's icon as a square of `side` pixels. A small one is enlarged without blurring.
    pub fn icon(&self, side: u32) -> Option<RgbaImage> {
        let file = self.images.iter().find(|it| Some(&it.id) == self.settings.icon.as_ref())?;
        let pixels = crate::image::decode(&file.bytes).ok()?.into_rgba8();
        let longest = pixels.width().max(pixels.height());
        let [width, height] = [pixels.width(), pixels.height()].map(|it| (it * side / longest).max(1));
        let filter = if longest < side { FilterType::Nearest } else { FilterType::Triangle };
        let (fitted, mut icon) = (imageops::resize(&pixels, width, height, filter), RgbaImage::new(side, side));
        imageops::replace(&mut icon, &fitted, ((side - width) / 2).into(), ((side - height) / 2).into());
        Some(icon)
    }

    /// How many assets of a kind there are.
    pub fn count(&self, kind: AssetKind) -> u32 {
        (match kind {
            AssetKind::Scene => self.scenes.len(),
            AssetKind::Object => self.assets.len(),
            AssetKind::Image => self.images.len(),
            AssetKind::Sound => self.sounds.len(),
            AssetKind::Font => self.fonts.len(),
            AssetKind::Animation => self.animations.len(),
            AssetKind::TileSet => self.tile_sets.len(),
            AssetKind::TileMap => self.tile_maps.len(),
            AssetKind::Group => self.groups.len(),
            AssetKind::Layer => self.settings.drawing_layers.len(),
            AssetKind::Action => self.settings.input.actions.len(),
        }) as u32
    }

    /// The id of the asset with this index among those of its kind.
    pub fn id(&self, kind: AssetKind, index: u32) -> &str {
        let index = index as usize;
        match kind {
            AssetKind::Scene => &self.scenes[index].id,
            AssetKind::Object => &self.assets[index].id,
            AssetKind::Image => &self.images[index].id,
            AssetKind::Sound => &self.sounds[index].id,
            AssetKind::Font => &self.fonts[index].id,
            AssetKind::Animation => &self.animations[index].id,
            AssetKind::TileSet => &self.tile_sets[index].id,
            AssetKind::TileMap => &self.tile_maps[index].id,
            AssetKind::Group => &self.groups[index],
            AssetKind::Layer => &self.settings.drawing_layers[index].id,
            AssetKind::Action => &self.settings.input.actions[index].id,
        }
    }
}

/// A scene, or what spawning an asset makes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub id: String,
    /// In world order: depth first, so a parent comes before its children.
    #[serde(with = "crate::pack_sharing")]
    pub objects: Arc<[Object]>,
    pub groups: Vec<Group>,
}

/// A group as one scene has it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// An index in [`Pack::groups`].
    pub index: u32,
    pub enabled: bool,
}

/// Most objects have the tags, parts and behaviors of their asset as they are, and share those lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub id: String,
    pub name: String,
    /// An index in the same tree.
    pub parent: Option<u32>,
    /// An index in [`Pack::assets`].
    pub asset: Option<u32>,
    /// An index in [`Pack::groups`].
    pub group: Option<u32>,
    /// The properties of no component that the files give a value, the name aside.
    pub values: Vec<(Property, Constant)>,
    /// Sorted, each once.
    #[serde(default, skip_serializing_if = "Shared::is_empty")]
    pub tags: Shared<String>,
    /// Sorted by component, then by name.
    #[serde(default, skip_serializing_if = "Shared::is_empty")]
    pub parts: Shared<Part>,
    /// Sorted by graph.
    #[serde(default, skip_serializing_if = "Shared::is_empty")]
    pub behaviors: Shared<Behavior>,
}

/// A component of an object, with the properties that the files give a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub component: Component,
    /// Empty unless the component is a named one.
    pub name: String,
    pub values: Vec<(Property, Constant)>,
}

fn value_of(values: &[(Property, Constant)], property: Property) -> Datum<'_> {
    let stored = values.iter().find(|&&(stored, _)| stored == property);
    stored.map_or_else(|| property.spec().default, |(_, value)| value.datum())
}

impl Object {
    /// The value that the files give a property of no component, or else its default.
    pub fn get(&self, property: Property) -> Datum<'_> {
        value_of(&self.values, property)
    }
}

impl Part {
    /// The value that the files give a property, or else its default.
    pub fn get(&self, property: Property) -> Datum<'_> {
        value_of(&self.values, property)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Behavior {
    /// An index in the program's graphs.
    pub graph: u32,
    /// The variables that do not start as the graph declares them, each by its first column.
    pub values: Vec<(u16, Constant)>,
}

/// A shared variable's slots in the program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedVariable {
    /// As graphs name it: `game.score`.
    pub id: String,
    pub slots: std::ops::Range<u16>,
    /// Whether a restart spares it.
    pub setting: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub id: String,
    pub size: [u32; 2],
    /// The image file, still compressed.
    #[serde(with = "shared_bytes")]
    pub bytes: Arc<[u8]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    pub id: String,
    pub sample_rate: u32,
    /// Its length, in samples of one channel.
    pub frames: u64,
    /// The sound file, still compressed.
    #[serde(with = "shared_bytes")]
    pub bytes: Arc<[u8]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Font {
    pub id: String,
    /// The TrueType or OpenType file.
    #[serde(with = "shared_bytes")]
    pub bytes: Arc<[u8]>,
}

/// Stores a media file as one run of bytes. It is shared with the documents, so that compiling does not copy it.
mod shared_bytes {
    use super::Arc;

    pub(super) fn serialize<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }

    pub(super) fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Arc<[u8]>, D::Error> {
        serde_bytes::deserialize::<Vec<u8>, D>(deserializer).map(Arc::from)
    }
}
