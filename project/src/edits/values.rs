//! Reading and writing the properties, components and behaviors of an object, so that only what differs is stored.

use std::sync::Arc;

use spindle_formats::containers::{Expansion, Source, Templates};
use spindle_formats::documents::{BEHAVIORS, ObjectValues, PlacedObject, TAGS, WITH};
use spindle_formats::schema::Component;
use spindle_formats::{Documents, Table, Value};

use super::document;

pub(crate) const GONE: &str = "That object is no longer there.";

/// An object of a scene or a container, or the root of an asset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub file: String,
    /// Its id in the file's [`expand`]ed tree, where an asset's root has the asset's id.
    pub id: String,
}

/// What an object is to the file that it is edited in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An object asset, or the root of a container.
    Asset,
    TopLevel,
    Child,
    /// It comes from a placed container: its values can be edited, its structure cannot.
    Instance,
}

/// An object's values, and which of them its file stores.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub role: Role,
    pub stored: ObjectValues,
    /// What it would have if it stored nothing.
    pub inherited: ObjectValues,
    /// The two together.
    pub values: ObjectValues,
    home: Home,
}

/// Where in its file an object's values are, or would be.
#[derive(Clone, Debug)]
enum Home {
    Root,
    Placed(usize),
    Content(usize, String),
}

/// The objects of a scene, a container or an object asset, with those of the containers in it.
pub fn expand<'a>(documents: &'a Documents, file: &str) -> Option<Expansion<'a>> {
    let problems = &mut Vec::new();
    let templates = Templates::gather(documents, problems);
    match documents.scenes.get_key_value(file) {
        Some((file, scene)) => Some(templates.scene(file, scene, problems)),
        None => Some(templates.asset(templates.assets.values().position(|asset| asset.file == file)?, problems)),
    }
}

/// The object that the ids in `file` start from, in that file's own tree.
pub(crate) fn scope(documents: &Documents, file: &str) -> Option<usize> {
    (!documents.scenes.contains_key(file)).then_some(0)
}

/// What these objects store for themselves, and for their content.
pub(super) fn values_of(objects: &mut [PlacedObject]) -> impl Iterator<Item = &mut ObjectValues> {
    objects.iter_mut().flat_map(|object| object.content.values_mut().chain([&mut object.values]))
}

/// The objects that a scene or a container places.
pub(crate) fn placed<'a>(documents: &'a Documents, file: &str) -> Option<&'a [PlacedObject]> {
    let in_container = documents.containers.get(file).map(|container| &container.objects[..]);
    documents.scenes.get(file).map(|scene| &scene.objects[..]).or(in_container)
}

pub(crate) fn placed_mut<'a>(documents: &'a mut Documents, file: &str) -> Option<&'a mut Vec<PlacedObject>> {
    let in_container = document(&mut documents.containers, file).map(|container| &mut container.objects);
    document(&mut documents.scenes, file).map(|scene| &mut scene.objects).or(in_container)
}

/// Where `file` lists the object with this index in its tree, if it places that object itself.
pub fn listed_at(tree: &Expansion, file: &str, index: usize) -> Option<usize> {
    tree.objects[index].layers.iter().find_map(|layer| match layer.source {
        Source::Placed(listed) if layer.file == file => Some(listed),
        _ => None,
    })
}

/// Where an object keeps its value for a behavior's variable.
pub fn variable_keys<'a>(graph: &'a str, variable: &'a str) -> [&'a str; 4] {
    [BEHAVIORS, graph, WITH, variable]
}

impl Subject {
    pub fn new(file: &str, id: &str) -> Self {
        Self { file: file.to_owned(), id: id.to_owned() }
    }

    pub fn sheet(&self, documents: &Documents) -> Option<Sheet> {
        self.sheet_in(documents, &expand(documents, &self.file)?)
    }

    /// Like [`Self::sheet`], given the tree of its file.
    pub fn sheet_in(&self, documents: &Documents, tree: &Expansion) -> Option<Sheet> {
        let index = tree.index_of(&self.id)?;
        let object = &tree.objects[index];
        let mut around = std::iter::successors(Some(index), |&index| tree.objects[index].owner);
        let (role, home) = match around.find_map(|at| Some((at, listed_at(tree, &self.file, at)?))) {
            None => (Role::Asset, Home::Root),
            Some((at, listed)) if at != index => {
                (Role::Instance, Home::Content(listed, tree.local_id(Some(at), &self.id)?.to_owned()))
            }
            Some((_, listed)) if object.parent.is_some() => (Role::Child, Home::Placed(listed)),
            Some((_, listed)) => (Role::TopLevel, Home::Placed(listed)),
        };
        let own = object.layers.last().filter(|layer| layer.file == self.file);
        let stored = own.map(|layer| layer.values.clone()).unwrap_or_default();
        let inherited = crate::containers::inherited(documents, tree, &self.file, index);
        let mut values = inherited.clone();
        values.overlay(&stored);
        Some(Sheet { role, stored, inherited, values, home })
    }

    /// Changes what the file stores. `change` is given that, and what the object inherits.
    /// An instance cannot be given a component or a behavior.
    pub(crate) fn change(
        &self,
        documents: &mut Documents,
        change: impl FnOnce(&mut ObjectValues, &ObjectValues),
    ) -> Option<()> {
        self.change_sheet(documents, self.sheet(documents)?, change)
    }

    fn change_sheet(
        &self,
        documents: &mut Documents,
        Sheet { mut stored, inherited, values, home, role }: Sheet,
        change: impl FnOnce(&mut ObjectValues, &ObjectValues),
    ) -> Option<()> {
        change(&mut stored, &inherited);
        let is_new = |keys: &[&str]| part_of(keys).is_some_and(|part| values.get(part).is_none());
        if role == Role::Instance && crate::containers::leaves(&stored.0, &[]).iter().any(|(keys, _)| is_new(keys)) {
            return None;
        }
        match home {
            Home::Root => match document(&mut documents.objects, &self.file) {
                Some(asset) => asset.values = stored,
                None => document(&mut documents.containers, &self.file)?.values = stored,
            },
            Home::Placed(listed) => placed_mut(documents, &self.file)?[listed].values = stored,
            Home::Content(listed, path) => {
                let content = &mut placed_mut(documents, &self.file)?[listed].content;
                if stored.0.is_empty() {
                    content.shift_remove(&path)
                } else {
                    content.insert(path, stored)
                };
            }
        }
        Some(())
    }
}

/// Gives an object a value. One that it would have anyway, by inheritance or else by `default`, is not stored.
pub fn set(documents: &mut Documents, subject: &Subject, keys: &[&str], value: Value, default: &Value) {
    set_each(documents, [(subject.clone(), value)], keys, default);
}

/// Like [`set`], for several objects of one file.
pub fn set_each(
    documents: &mut Documents,
    changes: impl IntoIterator<Item = (Subject, Value)>,
    keys: &[&str],
    default: &Value,
) {
    let (before, mut tree) = (documents.clone(), None);
    for (subject, value) in changes {
        let tree = tree.get_or_insert_with(|| expand(&before, &subject.file));
        let Some(sheet) = tree.as_ref().and_then(|tree| subject.sheet_in(&before, tree)) else { continue };
        subject.change_sheet(documents, sheet, |stored, inherited| {
            if same(inherited.get(keys).unwrap_or(default), &value) {
                remove_and_prune(stored, keys, inherited);
            } else {
                stored.set(keys, value);
            }
        });
    }
}

/// Equality that does not mind whether a whole number is written as `3` or as `3.0`.
pub fn same(a: &Value, b: &Value) -> bool {
    a == b
        || a.as_number().is_some_and(|number| b.as_number() == Some(number))
        || a.as_vec2().is_some_and(|vec2| b.as_vec2() == Some(vec2))
}

/// Gives an object a component or a behavior, with all its values as they are by default.
pub fn add_part(documents: &mut Documents, subject: &Subject, keys: &[&str]) {
    subject.change(documents, |stored, _| stored.set(keys, Value::Table(Table::new())));
}

/// Takes a stored value, component or behavior off an object. What it inherits stays.
pub fn remove(documents: &mut Documents, subject: &Subject, keys: &[&str]) {
    subject.change(documents, |stored, inherited| remove_and_prune(stored, keys, inherited));
}

/// Gives an object exactly these tags.
pub fn set_tags(documents: &mut Documents, subject: &Subject, tags: Vec<Value>) {
    set(documents, subject, &[TAGS], Value::List(tags), &Value::List(Vec::new()));
}

/// Removes a value, and the tables around it that then say nothing.
pub(crate) fn remove_and_prune(stored: &mut ObjectValues, keys: &[&str], inherited: &ObjectValues) {
    stored.remove(keys);
    for depth in (1..keys.len()).rev() {
        let table = &keys[..depth];
        let is_empty = stored.get(table).and_then(Value::as_table).is_some_and(Table::is_empty);
        if is_empty && (part_of(table) != Some(table) || inherited.get(table).is_some()) {
            stored.remove(table);
        }
    }
}

/// The table of the component or behavior that `keys` lead into. An object has that part even when the table is empty.
pub fn part_of<'a>(keys: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let first = *keys.first()?;
    let holds_parts = first == BEHAVIORS || Component::stored_as(first)?.spec().named;
    keys.get(..if holds_parts { 2 } else { 1 })
}

/// Takes a value off every object that stores it, and leaves the other documents shared with the undo history.
pub(super) fn remove_everywhere(documents: &mut Documents, keys: &[&str]) {
    let has = |values: &ObjectValues| values.get(keys).is_some();
    let any_has = |objects: &[PlacedObject]| objects.iter().any(|it| has(&it.values) || it.content.values().any(has));
    let assets = documents.objects.values_mut().filter(|it| has(&it.values)).map(|it| &mut Arc::make_mut(it).values);
    let scenes = documents.scenes.values_mut().filter(|it| any_has(&it.objects)).map(Arc::make_mut);
    let containers = documents.containers.values_mut().filter(|it| has(&it.values) || any_has(&it.objects));
    let in_containers = containers.map(Arc::make_mut).flat_map(|it| values_of(&mut it.objects).chain([&mut it.values]));
    for values in assets.chain(scenes.flat_map(|scene| values_of(&mut scene.objects))).chain(in_containers) {
        remove_and_prune(values, keys, &ObjectValues::default());
    }
}
