//! Listing, making, renaming and deleting assets.

use std::sync::Arc;

use spindle_formats::documents::{
    Animation, Container, DataTable, Enumeration, FieldSet, Files, GlobalMachine, Graph, ObjectAsset, ObjectValues,
    SETTINGS_FILE, Scene, SharedVariables, TileMap, TileSet, is_id,
};
use spindle_formats::schema::Property;
use spindle_formats::{Documents, Table, Value, text};

use super::values::Subject;
use super::{Refusal, document, fresh_id, label, numbered, objects, slug};

/// In bytes. File systems take 255, and an ending needs some.
const LONGEST_FILE_NAME: usize = 200;

/// The kinds of document that a project holds any number of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Scene,
    Object,
    Container,
    Graph,
    Variables,
    Animation,
    Machine,
    Record,
    Enum,
    Table,
    Message,
    TileSet,
    TileMap,
}

/// A document as lists and pickers show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Asset<'a> {
    pub kind: Kind,
    pub file: &'a str,
    pub id: &'a str,
    /// The name that the file gives it, if any.
    pub name: Option<&'a str>,
}

impl<'a> Asset<'a> {
    pub fn label(&self) -> &'a str {
        self.name.unwrap_or(self.id)
    }
}

impl Kind {
    pub const ALL: [Self; 13] = [
        Self::Scene,
        Self::Object,
        Self::Container,
        Self::Graph,
        Self::Variables,
        Self::Animation,
        Self::Machine,
        Self::Record,
        Self::Enum,
        Self::Table,
        Self::Message,
        Self::TileSet,
        Self::TileMap,
    ];

    /// A path for a new asset, with `stem` as its name or the start of that.
    pub(super) fn free_file(self, documents: &Documents, stem: &str) -> String {
        let (folder, ending) = self.filing();
        let path = |stem: &str| format!("{folder}{stem}.{ending}.toml");
        path(&numbered(stem, "-", |stem| in_file(documents, &path(stem)).is_some()))
    }

    /// The folder that new files go into, and their ending.
    fn filing(self) -> (&'static str, &'static str) {
        match self {
            Self::Scene => ("scenes/", "scene"),
            Self::Object => ("objects/", "object"),
            Self::Container => ("containers/", "container"),
            Self::Graph => ("graphs/", "graph"),
            Self::Variables => ("", "variables"),
            Self::Animation => ("animations/", "animation"),
            Self::Machine => ("machines/", "machine"),
            Self::Record => ("data/", "record"),
            Self::Enum => ("data/", "enum"),
            Self::Table => ("data/", "table"),
            Self::Message => ("messages/", "message"),
            Self::TileSet => ("tiles/", "tileset"),
            Self::TileMap => ("tiles/", "tilemap"),
        }
    }
}

/// The assets of one kind, in the order of their files.
pub fn list(documents: &Documents, kind: Kind) -> Vec<Asset<'_>> {
    fn each<T>(kind: Kind, files: &Files<T>, names: fn(&T) -> (&str, Option<&str>)) -> Vec<Asset<'_>> {
        let named = files.iter().map(|(file, document)| (file, names(document)));
        named.map(|(file, (id, name))| Asset { kind, file, id, name }).collect()
    }
    match kind {
        Kind::Scene => each(kind, &documents.scenes, |it| (&it.id, it.name.as_deref())),
        Kind::Object => each(kind, &documents.objects, |it| (&it.id, name_in(&it.values))),
        Kind::Container => each(kind, &documents.containers, |it| (&it.id, name_in(&it.values))),
        Kind::Graph => each(kind, &documents.graphs, |it| (&it.id, it.name.as_deref())),
        Kind::Animation => each(kind, &documents.animations, |it| (&it.id, it.name.as_deref())),
        Kind::Machine => each(kind, &documents.machines, |it| (&it.id, it.machine.name.as_deref())),
        Kind::Record => each(kind, &documents.records, |it| (&it.id, it.name.as_deref())),
        Kind::Enum => each(kind, &documents.enums, |it| (&it.id, it.name.as_deref())),
        Kind::Table => each(kind, &documents.tables, |it| (&it.id, it.name.as_deref())),
        Kind::Message => each(kind, &documents.messages, |it| (&it.id, it.name.as_deref())),
        Kind::TileSet => each(kind, &documents.tile_sets, |it| (&it.id, it.name.as_deref())),
        Kind::TileMap => each(kind, &documents.tile_maps, |it| (&it.id, it.name.as_deref())),
        Kind::Variables => each(kind, &documents.variables, |it| (&it.id, it.name.as_deref())),
    }
}

fn name_in(values: &ObjectValues) -> Option<&str> {
    values.get(&["name"])?.as_text()
}

pub fn with_id<'a>(documents: &'a Documents, kind: Kind, id: &str) -> Option<Asset<'a>> {
    list(documents, kind).into_iter().find(|asset| asset.id == id)
}

pub fn in_file<'a>(documents: &'a Documents, file: &str) -> Option<Asset<'a>> {
    Kind::ALL.into_iter().flat_map(|kind| list(documents, kind)).find(|asset| asset.file == file)
}

/// Makes an asset with the least that it needs, and gives its file. A table comes with a record for its rows.
pub fn create(documents: &mut Documents, kind: Kind, name: &str) -> String {
    let id = fresh_id(name, |id| Kind::ALL.into_iter().any(|kind| with_id(documents, kind, id).is_some()));
    let file = kind.free_file(documents, &slug(name));
    let key = file.clone();
    match kind {
        Kind::Scene => drop(documents.scenes.insert(key, Arc::new(Scene { id, ..Scene::default() }))),
        Kind::Object => drop(documents.objects.insert(key, Arc::new(ObjectAsset { id, ..ObjectAsset::default() }))),
        Kind::Container => drop(documents.containers.insert(key, Arc::new(Container { id, ..Container::default() }))),
        Kind::Graph => drop(documents.graphs.insert(key, Arc::new(Graph { id, ..Graph::default() }))),
        Kind::Animation => drop(documents.animations.insert(key, Arc::new(Animation { id, ..Animation::default() }))),
        Kind::Machine => {
            let mut global = GlobalMachine { id, ..GlobalMachine::default() };
            super::machines::add_state(&mut global.machine, "idle", [0.0; 2]);
            documents.machines.insert(key, Arc::new(global));
        }
        Kind::Record => drop(documents.records.insert(key, Arc::new(FieldSet { id, ..FieldSet::default() }))),
        Kind::Enum => {
            let values = vec!["first".into(), "second".into()];
            documents.enums.insert(key, Arc::new(Enumeration { id, values, ..Enumeration::default() }));
        }
        Kind::Table => {
            let rows = create(documents, Kind::Record, &format!("{name} row"));
            super::members::Owner::Asset(&rows).add(documents, "value");
            let record = documents.records[&rows].id.clone();
            documents.tables.insert(key, Arc::new(DataTable { id, record, ..DataTable::default() }));
        }
        Kind::Message => drop(documents.messages.insert(key, Arc::new(FieldSet { id, ..FieldSet::default() }))),
        Kind::TileSet => drop(documents.tile_sets.insert(key, Arc::new(TileSet { id, ..TileSet::default() }))),
        Kind::TileMap => drop(documents.tile_maps.insert(key, Arc::new(TileMap { id, ..TileMap::default() }))),
        Kind::Variables => {
            documents.variables.insert(key, Arc::new(SharedVariables { id, ..SharedVariables::default() }));
        }
    }
    rename(documents, &file, name);
    file
}

/// Changes an asset's label. Its id and its file stay, and with them all that refers to it.
pub fn rename(documents: &mut Documents, file: &str, name: &str) {
    if let Some(scene) = document(&mut documents.scenes, file) {
        scene.name = label(name);
    } else if let Some(graph) = document(&mut documents.graphs, file) {
        graph.name = label(name);
    } else if let Some(set) = document(&mut documents.variables, file) {
        set.name = label(name);
    } else if let Some(animation) = document(&mut documents.animations, file) {
        animation.name = label(name);
    } else if let Some(global) = document(&mut documents.machines, file) {
        global.machine.name = label(name);
    } else if let Some(set) = document(&mut documents.records, file).or(document(&mut documents.messages, file)) {
        set.name = label(name);
    } else if let Some(enumeration) = document(&mut documents.enums, file) {
        enumeration.name = label(name);
    } else if let Some(table) = document(&mut documents.tables, file) {
        table.name = label(name);
    } else if let Some(set) = document(&mut documents.tile_sets, file) {
        set.name = label(name);
    } else if let Some(map) = document(&mut documents.tile_maps, file) {
        map.name = label(name);
    } else if let Some(root) = in_file(documents, file).map(|asset| Subject::new(file, asset.id)) {
        objects::set_property(documents, &root, Property::Name, name.into());
    }
}

/// Deletes an asset or a media file. What names it keeps the id, and shows as a problem until it is given another.
pub fn delete(documents: &mut Documents, file: &str) {
    documents.media.remove(file);
    text::Kind::of(file).inspect(|kind| kind.remove(documents, file));
}

/// Copies an asset under a new id, and gives the copy's file.
pub fn duplicate(documents: &mut Documents, file: &str) -> Option<String> {
    let (asset, filed) = (in_file(documents, file)?, text::Kind::of(file)?);
    let taken = |name: &str| list(documents, asset.kind).iter().any(|it| it.label() == name);
    let (kind, name, mut table) = (asset.kind, numbered(asset.label(), " ", taken), filed.table(documents, file)?);
    let copy = create(documents, kind, &name);
    table.insert("id".into(), in_file(documents, &copy)?.id.into());
    filed.put(&copy, table, documents);
    rename(documents, &copy, &name);
    Some(copy)
}

/// Puts an asset's file into a folder of the project, and gives its new path.
pub fn move_to(documents: &mut Documents, file: &str, folder: &str) -> Result<String, Refusal> {
    let names: Vec<_> = folder.split(['/', '\\']).map(str::trim).filter(|name| !name.is_empty()).collect();
    names.iter().try_for_each(|name| check_file_name(name))?;
    refile(documents, file, [&names[..], &[file.rsplit('/').next().unwrap_or(file)]].concat().join("/"))
}

/// Gives an image, a sound or a font another name before its ending, and gives its new path.
pub fn rename_media(documents: &mut Documents, file: &str, stem: &str) -> Result<String, Refusal> {
    check_file_name(stem)?;
    let (start, end) = (file.rfind('/').map_or(0, |it| it + 1), file.rfind('.').unwrap_or(file.len()));
    refile(documents, file, format!("{}{stem}{}", &file[..start], &file[end..]))
}

fn check_file_name(name: &str) -> Result<(), Refusal> {
    let is_fine = is_id(&name.replace(' ', "-")) && name.len() <= LONGEST_FILE_NAME;
    is_fine
        .then_some(())
        .ok_or_else(|| "A file's or a folder's name is a few words of letters, digits, `-` and `_`.".into())
}

fn refile(documents: &mut Documents, file: &str, path: String) -> Result<String, Refusal> {
    let before = documents.clone();
    let all = Kind::ALL.into_iter().flat_map(|kind| list(&before, kind)).map(|it| it.file);
    if path == file {
        return Ok(path);
    } else if all.clone().chain(before.media.keys().map(String::as_str)).any(|it| it.eq_ignore_ascii_case(&path)) {
        return Err(Refusal(format!("There is a {path} already.")));
    }
    if let Some((kind, table)) = text::Kind::of(file).and_then(|kind| Some((kind, kind.table(&before, file)?))) {
        kind.put(&path, table, documents);
    } else if let Some(bytes) = before.media.get(file) {
        // Its path is its id. A tile map names none, and is slow to spell.
        documents.media.insert(path.clone(), bytes.clone());
        for user in all.filter(|it| !before.tile_maps.contains_key(*it)).chain([SETTINGS_FILE]) {
            let Some((kind, mut table)) = text::Kind::of(user).and_then(|it| Some((it, it.table(&before, user)?)))
            else {
                continue;
            };
            if respell_all(&mut table, file, &path) {
                kind.put(user, table, documents);
            }
        }
    }
    delete(documents, file);
    Ok(path)
}

/// Replaces each key and each text that is `old`, and says whether there was one.
fn respell_all(table: &mut Table, old: &str, new: &str) -> bool {
    fn respell(value: &mut Value, old: &str, new: &str) -> bool {
        match value {
            Value::Text(text) => (text == old).then(|| new.clone_into(text)).is_some(),
            Value::List(items) => items.iter_mut().fold(false, |any, item| respell(item, old, new) | any),
            Value::Table(table) => respell_all(table, old, new),
            _ => false,
        }
    }
    let had_key = table.contains_key(old);
    super::rename_key(table, old, new);
    table.values_mut().fold(had_key, |any, value| respell(value, old, new) | any)
}

pub fn set_start_scene(documents: &mut Documents, id: Option<&str>) {
    Arc::make_mut(&mut documents.settings).start_scene = id.map(str::to_owned);
}

/// The start scene. An id that names nothing reads as none.
pub fn start_scene(documents: &Documents) -> Option<Asset<'_>> {
    with_id(documents, Kind::Scene, documents.settings.start_scene.as_deref()?)
}
