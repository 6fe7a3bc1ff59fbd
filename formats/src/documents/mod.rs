//! A project as plain data: one document a file.
//!
//! Documents hold what their files say, right or wrong, so that a project with mistakes can be opened, mended and
//! saved. Whether names and values make sense is the compiler's question. Each lies behind an `Arc`, which makes a
//! copy of the whole project cheap enough to be an undo step.

pub mod animation;
mod data;
mod graph;
mod import;
mod machine;
mod notes;
mod object;
mod playthrough;
mod settings;
mod tile_map;
mod tile_set;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::{Diagnostic, Place};
use crate::types::AssetKind;

pub use animation::Animation;
pub use data::{DataTable, Enumeration, FieldSet, MOST_ENUM_VALUES, SavedNames};
pub use graph::{Function, Graph, Node, PortRef, SharedVariables, Variable};
pub use import::{Content, ImportRecord, Made};
pub use machine::{GlobalMachine, Machine, Transition};
pub use notes::{Area, Note, NoteKind, Notes};
pub use object::{BEHAVIORS, Container, Group, ObjectAsset, ObjectValues, PlacedObject, Scene, TAGS, WITH};
pub use playthrough::{Expectation, Gesture, Playthrough};
pub use settings::{DrawingLayer, FORMAT, SETTINGS_FILE, Settings};
pub use tile_map::{DrawingOrder, LooseTile, TileMap};
pub use tile_set::{LARGEST_TILE, MOST_TILE_SHAPES, TileFit, TileFrame, TileKind, TileSet};

/// The documents of one kind, by their path from the project folder, with `/`.
pub type Files<T> = BTreeMap<String, Arc<T>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Documents {
    pub settings: Arc<Settings>,
    pub graphs: Files<Graph>,
    pub variables: Files<SharedVariables>,
    pub machines: Files<GlobalMachine>,
    pub objects: Files<ObjectAsset>,
    pub containers: Files<Container>,
    pub scenes: Files<Scene>,
    pub animations: Files<Animation>,
    pub records: Files<FieldSet>,
    pub enums: Files<Enumeration>,
    pub tables: Files<DataTable>,
    pub messages: Files<FieldSet>,
    pub tile_sets: Files<TileSet>,
    pub tile_maps: Files<TileMap>,
    pub imports: Files<ImportRecord>,
    pub tests: Files<Playthrough>,
    /// Images, sounds and fonts as they lie on disk. A path is also the file's id.
    pub media: Files<[u8]>,
}

/// Whether `text` can be the id of an asset, an object, a node or a variable.
pub fn is_id(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
}

/// Whether `text` can be the id of a placed object, which is a path if the object was unpacked from a container.
pub fn is_object_id(text: &str) -> bool {
    text.split('/').all(is_id)
}

/// How many characters of a name go into an id or a file's name.
const LONGEST_SLUG: usize = 40;

/// A name as it can stand in an id or a path: `level-2` for "Level 2".
pub fn slug(name: &str) -> String {
    let lower: String = name.to_lowercase().chars().take(LONGEST_SLUG).collect();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty()).collect();
    if words.is_empty() { "unnamed".to_owned() } else { words.join("-") }
}

/// `first`, or the first of `first 2`, `first 3` and so on that is free, with `gap` before the number.
pub fn numbered(first: &str, gap: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut name = first.to_owned();
    let mut number = 1;
    while taken(&name) {
        number += 1;
        name = format!("{first}{gap}{number}");
    }
    name
}

/// The error for a second asset with one id.
pub fn id_taken(id: &str, file: &str, first: &str) -> Diagnostic {
    (Place::file(file).key("id").error(format!("the id `{id}` is taken by {first}")))
        .help("give one of the two another id, or remove it if it is a stray copy")
}

/// A document, with the path of its file.
pub struct Filed<'a, T> {
    pub file: &'a str,
    pub document: &'a T,
}

/// The documents of one kind, sorted by id. A second one with an id is reported and left out.
pub fn by_id<'a, T>(
    files: &'a Files<T>,
    id: impl Fn(&'a T) -> &'a String,
    problems: &mut Vec<Diagnostic>,
) -> IndexMap<&'a str, Filed<'a, T>> {
    let mut found = IndexMap::<&str, Filed<T>>::new();
    for (file, document) in files.iter().filter(|(_, document)| !id(document).is_empty()) {
        let id = id(document).as_str();
        match found.get(id) {
            Some(first) => problems.push(id_taken(id, file, first.file)),
            None => drop(found.insert(id, Filed { file, document })),
        }
    }
    found.sort_unstable_keys();
    found
}

/// The endings of the files that are assets as they are.
const MEDIA: &[(&str, AssetKind)] = &[
    ("png", AssetKind::Image),
    ("jpg", AssetKind::Image),
    ("jpeg", AssetKind::Image),
    ("webp", AssetKind::Image),
    ("gif", AssetKind::Image),
    ("wav", AssetKind::Sound),
    ("ogg", AssetKind::Sound),
    ("mp3", AssetKind::Sound),
    ("flac", AssetKind::Sound),
    ("ttf", AssetKind::Font),
    ("otf", AssetKind::Font),
];

/// What the file at this path is, if it is media. An ending's letter case does not count.
pub fn media_kind(file: &str) -> Option<AssetKind> {
    let (_, ending) = file.rsplit_once('.')?;
    MEDIA.iter().find(|(known, _)| known.eq_ignore_ascii_case(ending)).map(|&(_, kind)| kind)
}

impl Documents {
    /// These documents with the code of others: their graphs, variables, machines, types, tables and messages.
    #[must_use]
    pub fn with_code_of(&self, other: &Self) -> Self {
        let Self { graphs, variables, machines, records, enums, tables, messages, .. } = other.clone();
        Self { graphs, variables, machines, records, enums, tables, messages, ..self.clone() }
    }

    /// The media files of one kind, by id.
    pub fn media_of(&self, kind: AssetKind) -> impl Iterator<Item = (&str, &Arc<[u8]>)> {
        self.media.iter().map(|(id, bytes)| (id.as_str(), bytes)).filter(move |(id, _)| media_kind(id) == Some(kind))
    }
}
