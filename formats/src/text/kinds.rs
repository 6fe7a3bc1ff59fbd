//! The kinds of document. A new one is a field of [`Documents`], a [`Document`] and a row of [`KINDS`].

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Field, Fields, Style};
use crate::Word;
use crate::diagnostic::{Diagnostic, Place};
use crate::documents::{
    Animation, Container, DataTable, Documents, Enumeration, FieldSet, Files, GlobalMachine, Graph, ImportRecord,
    ObjectAsset, Playthrough, SETTINGS_FILE, Scene, Settings, SharedVariables, TileMap, TileSet,
};
use crate::value::{Table, Value};

/// How a document and its file's table turn into each other.
pub(crate) trait Document: Default + PartialEq {
    fn read(fields: &mut Fields) -> Self;

    /// The keys in canonical order, without those that have their default.
    fn table(&self) -> Table;

    /// How the table at `keys` is written. Items of a list have the keys of the list.
    fn style(keys: &[&str]) -> Style;

    /// The keys whose order counts, which equality does not look at.
    fn listed(&self) -> Vec<&String> {
        Vec::new()
    }
}

/// A kind of document, known by how its files' names end.
pub struct Kind {
    pub ending: &'static str,
    pub(super) insert: fn(&mut Documents, &str, Table, &mut Vec<Diagnostic>),
    pub(super) table: fn(&Documents, &str) -> Option<Table>,
    pub(crate) style: fn(&[&str]) -> Style,
    changed: fn(&Documents, &Documents) -> Vec<String>,
    ids: fn(&Documents) -> Vec<(&str, &str)>,
    remove: fn(&mut Documents, &str),
}

macro_rules! kind {
    ($ending:literal, $files:ident: $document:ty) => {
        Kind {
            ending: $ending,
            insert: |documents, file, table, problems| {
                documents.$files.insert(file.to_owned(), read(file, table, problems));
            },
            table: |documents, file| documents.$files.get(file).map(|document| document.table()),
            style: <$document>::style,
            changed: |old, new| changed(&old.$files, &new.$files, |a, b| a != b || a.listed() != b.listed()),
            ids: |documents| documents.$files.iter().map(|(file, it)| (it.id.as_str(), file.as_str())).collect(),
            remove: |documents, file| drop(documents.$files.remove(file)),
        }
    };
}

static KINDS: &[Kind] = &[
    kind!(".graph.toml", graphs: Graph),
    kind!(".variables.toml", variables: SharedVariables),
    kind!(".machine.toml", machines: GlobalMachine),
    kind!(".object.toml", objects: ObjectAsset),
    kind!(".container.toml", containers: Container),
    kind!(".scene.toml", scenes: Scene),
    kind!(".animation.toml", animations: Animation),
    kind!(".record.toml", records: FieldSet),
    kind!(".enum.toml", enums: Enumeration),
    kind!(".table.toml", tables: DataTable),
    kind!(".message.toml", messages: FieldSet),
    kind!(".tileset.toml", tile_sets: TileSet),
    kind!(".tilemap.toml", tile_maps: TileMap),
    kind!(".import.toml", imports: ImportRecord),
    kind!(".test.toml", tests: Playthrough),
];

static SETTINGS: Kind = Kind {
    ending: SETTINGS_FILE,
    insert: |documents, file, table, problems| documents.settings = read(file, table, problems),
    table: |documents, _| Some(documents.settings.table()),
    style: Settings::style,
    changed: |old, new| Vec::from_iter((old.settings != new.settings).then(|| SETTINGS_FILE.to_owned())),
    ids: |_| Vec::new(),
    remove: |_, _| {},
};

impl Kind {
    /// The kind of the file at this path from the project folder. An ending's letter case does not count.
    pub fn of(file: &str) -> Option<&'static Self> {
        let lower = file.to_ascii_lowercase();
        if file == SETTINGS_FILE { Some(&SETTINGS) } else { KINDS.iter().find(|kind| lower.ends_with(kind.ending)) }
    }

    /// The kind that finds the fewest mistakes in these tables, for a file whose name is not known.
    pub(super) fn fitting(tables: &[&Table]) -> &'static Self {
        let mistakes = |kind: &&Self| {
            let of_table = |&table: &&Table| kind.put(kind.ending, table.clone(), &mut Documents::default()).len();
            tables.iter().map(of_table).sum::<usize>()
        };
        KINDS.iter().chain([&SETTINGS]).min_by_key(mistakes).unwrap_or(&SETTINGS)
    }

    /// The id and the file of each document of this kind.
    pub fn ids<'a>(&self, documents: &'a Documents) -> Vec<(&'a str, &'a str)> {
        (self.ids)(documents)
    }

    pub fn remove(&self, documents: &mut Documents, file: &str) {
        (self.remove)(documents, file);
    }

    /// A warning for a file that is no document, but whose name nearly says so.
    pub fn near_miss(file: &str) -> Option<Diagnostic> {
        let name = file.rsplit('/').next()?.to_ascii_lowercase();
        let (_, word) = name.strip_suffix(".toml")?.rsplit_once('.')?;
        let close = |kind: &&Kind| strsim::osa_distance(&format!(".{word}.toml"), kind.ending) <= 2;
        let help = format!("did you mean the ending `{}`?", KINDS.iter().find(close)?.ending);
        Some(Place::file(file).warning("this file is not read, since no kind of asset has its ending").help(help))
    }
}

impl Documents {
    /// The files that differ between the two, or that only one of them has. What they share is not looked into.
    pub fn changed_files(&self, other: &Self) -> Vec<String> {
        let documents = KINDS.iter().chain([&SETTINGS]).flat_map(|kind| (kind.changed)(self, other));
        changed(&self.media, &other.media, |a, b| a != b).into_iter().chain(documents).collect()
    }

    /// The files that `later` has no more, by the ending of their kind and the id that they held.
    pub fn files_left<'a>(&'a self, later: &Self) -> BTreeMap<[&'a str; 2], &'a str> {
        let of_kind = |kind: &'static Kind| {
            let kept = BTreeSet::from_iter(kind.ids(later).into_iter().map(|(_, file)| file));
            let left = kind.ids(self).into_iter().filter(move |(_, file)| !kept.contains(file));
            left.map(|(id, file)| ([kind.ending, id], file))
        };
        KINDS.iter().flat_map(of_kind).collect()
    }

    /// A hash of all that a game is built from. Where nodes lie, comments, tests and how files are spelled do not count.
    pub fn fingerprint(&self) -> u64 {
        let (game, mut hasher) = (Self { tests: Files::new(), imports: Files::new(), ..self.clone() }, Xxh3::new());
        let mut add = |bytes: &[u8]| hasher.update(&xxh3_64(bytes).to_le_bytes());
        for (kind, file) in KINDS
            .iter()
            .flat_map(|kind| kind.ids(&game).into_iter().map(move |it| (kind, it.1)))
            .chain([(&SETTINGS, "")])
        {
            let mut table = (kind.table)(&game, file).unwrap_or_default();
            table.retain(|key, _| !["layout", "frames", "comments", "areas", "editor"].contains(&key.as_str()));
            add(Value::Table(table).to_toml().as_bytes());
        }
        game.media.iter().flat_map(|(file, bytes)| [file.as_bytes(), bytes]).for_each(add);
        hasher.digest()
    }
}

fn read<D: Document>(file: &str, table: Table, problems: &mut Vec<Diagnostic>) -> Arc<D> {
    Arc::new(Field::file(file, table, problems).fields(D::read).unwrap_or_default())
}

fn changed<T: ?Sized>(old: &Files<T>, new: &Files<T>, differ: fn(&T, &T) -> bool) -> Vec<String> {
    let differs = |file: &str, new: &Arc<T>| old.get(file).is_none_or(|old| !Arc::ptr_eq(old, new) && differ(old, new));
    let written = new.iter().filter(|(file, document)| differs(file, document)).map(|(file, _)| file);
    written.chain(old.keys().filter(|file| !new.contains_key(*file))).cloned().collect()
}

/// Builds the table of a [`Document`].
#[derive(Default)]
pub(crate) struct Entries(pub Table);

impl Entries {
    pub(crate) fn maybe(mut self, key: &str, value: Option<Value>) -> Self {
        self.0.extend(value.map(|value| (key.to_owned(), value)));
        self
    }

    pub(crate) fn id(id: &str) -> Self {
        Self::default().text("id", Some(id))
    }

    pub(crate) fn text(self, key: &str, text: Option<&str>) -> Self {
        self.maybe(key, text.map(Value::from))
    }

    /// Leaves `value` out where it is the default.
    pub(crate) fn unless<T: PartialEq>(self, key: &str, value: T, default: T, spell: impl Fn(T) -> Value) -> Self {
        self.maybe(key, (value != default).then(|| spell(value)))
    }

    /// Leaves the default word out.
    pub(crate) fn word<W: Word>(self, key: &str, word: W) -> Self {
        self.unless(key, word, W::default(), |word| word.word().into())
    }

    /// Leaves an empty table out.
    pub(crate) fn section(self, key: &str, section: Self) -> Self {
        self.maybe(key, (!section.0.is_empty()).then(|| section.into()))
    }

    pub(crate) fn map<T>(self, key: &str, map: &IndexMap<String, T>, spell: impl Fn(&T) -> Value) -> Self {
        self.section(key, Self(map.iter().map(|(key, entry)| (key.clone(), spell(entry))).collect()))
    }

    pub(crate) fn list<T>(self, key: &str, list: &[T], spell: impl Fn(&T) -> Value) -> Self {
        self.maybe(key, (!list.is_empty()).then(|| Value::List(list.iter().map(spell).collect())))
    }

    pub(crate) fn rest(mut self, table: Table) -> Self {
        self.0.extend(table);
        self
    }
}

impl From<Entries> for Value {
    fn from(entries: Entries) -> Self {
        Self::Table(entries.0)
    }
}
