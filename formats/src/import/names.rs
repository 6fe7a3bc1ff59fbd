//! The ids and files that an import gives to what it makes: those of the last time, or else free ones.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::{Request, Source};
use crate::documents::{Documents, ImportRecord, media_kind, numbered, slug};
use crate::text::Kind;
use crate::types::{AssetKind, Type};

/// The kinds of document that share one set of ids.
const SHARING_IDS: &[[&str; 2]] = &[[".object.toml", ".container.toml"], [".record.toml", ".enum.toml"]];

/// How many characters of a media file's name are kept. With a number and an ending, that fits any file system.
const LONGEST_STEM: usize = 60;

/// What something is made of: a part of the imported file, or of one that it refers to.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub from: Option<Source>,
    pub part: String,
}

/// An [`Origin`] as all imports know it: the ending of what is made, a path from the project folder, and the part.
type Key = (&'static str, Source, String);

/// What media have in place of a document's ending.
const MEDIA: &str = "";

pub(super) struct Names<'a> {
    project: &'a Documents,
    /// The imported file, from the project folder.
    path: Source,
    record: ImportRecord,
    /// The ids of what this import and those before it have made.
    given: HashMap<Key, String>,
    given_ids: HashSet<(&'static str, String)>,
    /// By the ending, the project's ids with their files.
    existing: HashMap<&'static str, HashMap<&'a str, &'a str>>,
    /// In lower case, since some file systems do not tell cases apart.
    taken_files: HashSet<String>,
    /// The file and the origin of each document that this import has asked for.
    claims: HashMap<(&'static str, String), (String, Origin)>,
    scenes: HashMap<String, SceneIds>,
}

struct SceneIds {
    taken: HashSet<String>,
    /// The last number behind each name, so that thousands of coins do not each count from 1.
    numbers: HashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(&Request { project, path, earlier, .. }: &Request<'a>) -> Self {
        let path = Source::new(path);
        let fresh_id = || numbered(&slug(path.name()), "-", |id| project.imports.values().any(|it| it.id == id));
        let record = ImportRecord {
            id: earlier.map_or_else(fresh_id, |earlier| earlier.id.clone()),
            source: path.to_string(),
            ids: earlier.map(|earlier| earlier.ids.clone()).unwrap_or_default(),
            ..ImportRecord::default()
        };
        let others = project.imports.values().filter(|other| other.id != record.id);
        let mut given = HashMap::new();
        let mut given_ids = HashSet::new();
        for (record, path) in others.map(|it| (&**it, Source::new(&it.source))).chain(earlier.zip(Some(path.clone()))) {
            for (file, made) in &record.made {
                let ending = Kind::of(file).map_or(MEDIA, |kind| kind.ending);
                let from = made.from.as_ref().map_or_else(|| path.clone(), |from| path.beside(from));
                given.insert((ending, from, made.part.clone()), made.id(file).to_owned());
                given_ids.insert((ending, made.id(file).to_owned()));
            }
        }
        let files = project.changed_files(&Documents::default()).into_iter();
        let media = given_ids.iter().filter(|(ending, _)| *ending == MEDIA).map(|(_, file)| file.clone());
        let taken_files = files.chain(media).map(|file| file.to_lowercase()).collect();
        let (existing, claims, scenes) = <_>::default();
        Self { project, path, record, given, given_ids, existing, taken_files, claims, scenes }
    }

    /// The record with its id, its source and the objects' ids.
    pub(super) fn into_record(self) -> ImportRecord {
        self.record
    }

    fn key(&self, ending: &'static str, origin: &Origin) -> Key {
        let from = origin.from.as_ref().map_or_else(|| self.path.clone(), |from| self.path.beside(from.as_str()));
        (ending, from, origin.part.clone())
    }

    pub(super) fn asset(&mut self, ending: &'static str, origin: Origin, name: &str) -> String {
        let alone = [ending; 2];
        let sharing = SHARING_IDS.iter().find(|endings| endings.contains(&ending)).unwrap_or(&alone);
        for &ending in sharing {
            let ids = || Kind::of(ending).into_iter().flat_map(|kind| kind.ids(self.project)).rev().collect();
            self.existing.entry(ending).or_insert_with(ids);
        }
        let is_taken = |id: &str| {
            let has = |&ending: &_| {
                self.existing[ending].contains_key(id) || self.given_ids.contains(&(ending, id.to_owned()))
            };
            sharing.iter().any(has) || sharing.contains(&".record.toml") && Type::built_in_words().any(|it| it == id)
        };
        let key = self.key(ending, &origin);
        let id = self.given.entry(key).or_insert_with(|| numbered(&slug(name), "-", is_taken)).clone();
        self.given_ids.insert((ending, id.clone()));
        if !self.claims.contains_key(&(ending, id.clone())) {
            let file = self.existing[ending].get(id.as_str()).map(|&file| file.to_owned());
            let file = file.unwrap_or_else(|| self.free_file(&format!("{}/{}", folder(ending), slug(&id)), ending));
            self.claims.insert((ending, id.clone()), (file, origin));
        }
        id
    }

    /// Whether the document with this id has come from the imported file itself.
    pub(super) fn has_made(&self, ending: &'static str, id: &str) -> bool {
        self.given.iter().any(|((kind, from, _), given)| (*kind, from, given.as_str()) == (ending, &self.path, id))
    }

    pub(super) fn claimed(&self, ending: &'static str, id: &str) -> (&str, &Origin) {
        let (file, origin) = &self.claims[&(ending, id.to_owned())];
        (file, origin)
    }

    /// The ids of the documents with this ending that the import has asked for so far.
    pub(super) fn claimed_ids(&self, ending: &'static str) -> impl Iterator<Item = &str> {
        self.claims.keys().filter(move |(claimed, _)| *claimed == ending).map(|(_, id)| id.as_str())
    }

    /// The id of an outside file that is a media file of the project itself.
    pub(super) fn in_project(&self, origin: &Origin) -> Option<String> {
        Some(self.key(MEDIA, origin).1.to_string()).filter(|file| self.project.media.contains_key(file))
    }

    pub(super) fn media(&mut self, origin: Origin, name: &str, bytes: &[u8]) -> String {
        let key = self.key(MEDIA, &origin);
        if let Some(file) = self.given.get(&key) {
            return file.clone();
        }
        let folder = match media_kind(name) {
            Some(AssetKind::Sound) => "sounds",
            Some(AssetKind::Font) => "fonts",
            _ => "images",
        };
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let stem = format!("{folder}/{}", portable(stem));
        let wanted = format!("{stem}{ending}");
        // A copy that the designer has made by hand is taken over.
        let is_copy = self.project.media.get(&wanted).is_some_and(|own| **own == *bytes)
            && !self.given_ids.contains(&(MEDIA, wanted.clone()));
        let file = if is_copy { wanted } else { self.free_file(&stem, ending) };
        self.given.insert(key, file.clone());
        self.given_ids.insert((MEDIA, file.clone()));
        file
    }

    fn free_file(&mut self, stem: &str, ending: &str) -> String {
        let stem = numbered(stem, "-", |stem| self.taken_files.contains(&format!("{stem}{ending}").to_lowercase()));
        let file = format!("{stem}{ending}");
        self.taken_files.insert(file.to_lowercase());
        file
    }

    pub(super) fn object(&mut self, scene: &str, key: &str, name: &str) -> String {
        let given: &mut IndexMap<_, _> = self.record.ids.entry(scene.to_owned()).or_default();
        if let Some(id) = given.get(key) {
            return id.clone();
        }
        let ids = self.scenes.entry(scene.to_owned()).or_insert_with(|| {
            let own = self.project.scenes.values().filter(|it| it.id == scene);
            let own = own.flat_map(|it| it.objects.iter().map(|object| &object.id).chain(it.groups.keys()));
            SceneIds { taken: own.chain(given.values()).cloned().collect(), numbers: HashMap::new() }
        });
        let first = slug(name);
        let number = ids.numbers.entry(first.clone()).or_insert(1);
        let mut id = first.clone();
        while !ids.taken.insert(id.clone()) {
            *number += 1;
            id = format!("{first}-{number}");
        }
        given.insert(key.to_owned(), id.clone());
        id
    }
}

/// The folder that new documents with this ending go into.
fn folder(ending: &str) -> &'static str {
    match ending {
        ".scene.toml" => "scenes",
        ".object.toml" | ".container.toml" => "objects",
        ".animation.toml" => "animations",
        ".record.toml" | ".enum.toml" | ".table.toml" => "data",
        _ => "tiles",
    }
}

/// A file's name without what would hide it, or what Windows forbids.
fn portable(stem: &str) -> String {
    let allowed = |c: char| if c.is_control() || "<>:\"/\\|?*".contains(c) { '-' } else { c };
    let stem: String = stem.trim_start_matches(['.', ' ']).chars().map(allowed).take(LONGEST_STEM).collect();
    if stem.is_empty() { slug("") } else { stem }
}
