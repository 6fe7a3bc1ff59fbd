//! The lines of the hierarchy, for a stored scene or container and for a running game alike.

use std::collections::HashMap;
use std::sync::Arc;

use spindle_formats::documents::Scene;
use spindle_formats::schema::Property;
use spindle_formats::{Datum, Documents, Value};
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::values::{Subject, expand, listed_at};
use spindle_runtime::Run;

use crate::session::Selection;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Group,
    Plain,
    /// A placed object asset.
    Placed,
    /// A placed container, or the root of the one that is open.
    Container,
    /// Something that a placed container holds.
    Instance,
}

pub(crate) struct Entry {
    pub target: Selection,
    pub name: String,
    /// What a value in the same file calls it.
    pub local_id: Option<String>,
    pub sort: Sort,
    pub depth: usize,
    /// Off also where something above it is.
    pub enabled: bool,
    /// Whether it would go on into the next scene by its own switch.
    pub kept: bool,
}

impl Entry {
    fn group(target: Selection, name: &str, enabled: bool) -> Self {
        Self { target, name: name.to_owned(), local_id: None, sort: Sort::Group, depth: 0, enabled, kept: false }
    }
}

fn group_name<'a>(scene: Option<&'a Arc<Scene>>, id: &'a str) -> &'a str {
    scene.and_then(|scene| scene.groups.get(id)?.name.as_deref()).unwrap_or(id)
}

/// Each entry is followed by those below it.
#[derive(Default)]
pub(crate) struct Outline(pub Vec<Entry>);

impl Outline {
    pub(crate) fn of_file(documents: &Documents, file: &str) -> Self {
        let Some(tree) = expand(documents, file) else { return Self::default() };
        let scene = documents.scenes.get(file);
        let mut entries = Vec::new();
        for (id, group) in scene.iter().flat_map(|scene| &scene.groups) {
            entries.push((None, Entry::group(Selection::Group(id.clone()), group_name(scene, id), group.enabled)));
        }
        let groups = entries.len();
        let containers = assets::list(documents, Kind::Container);
        for (index, object) in tree.objects.iter().enumerate() {
            let listed = listed_at(&tree, file, index);
            let group = || scene?.groups.get_index_of(scene?.objects[listed?].group.as_ref()?);
            let is = |property: Property, on| object.get(&[property.spec().key]) == Some(&Value::Bool(on));
            let sort = match object.asset {
                _ if listed.is_none() && object.owner.is_some() => Sort::Instance,
                Some(_) if containers.iter().any(|it| it.file == object.layers[0].file) => Sort::Container,
                Some(_) => Sort::Placed,
                None => Sort::Plain,
            };
            let entry = Entry {
                target: Selection::Object(Subject::new(file, &object.id)),
                name: object.name().to_owned(),
                local_id: tree.local_id(scene.is_none().then_some(0), &object.id).map(str::to_owned),
                sort,
                depth: 0,
                enabled: !is(Property::Enabled, false),
                kept: object.parent.is_none() && is(Property::KeepOnSceneLoad, true),
            };
            entries.push((object.parent.map(|parent| groups + parent).or_else(group), entry));
        }
        Self::nested(entries)
    }

    pub(crate) fn of_run(run: &Run, documents: &Documents) -> Self {
        let scene = documents.scenes.values().find(|scene| scene.id == run.scene());
        let groups: Vec<_> = run.groups().collect();
        let folders = groups.iter().map(|&(id, enabled)| {
            (None, Entry::group(Selection::LiveGroup(id.to_owned()), group_name(scene, id), enabled))
        });
        let objects: Vec<_> = run.objects().filter_map(|key| Some((key, run.object(key)?))).collect();
        let indexes: HashMap<_, _> = objects.iter().map(|(key, _)| *key).zip(groups.len()..).collect();
        let entries = objects.iter().map(|(key, object)| {
            let is_on = |property| object.get(property) == Some(Datum::Bool(true));
            let entry = Entry {
                target: Selection::Live(*key),
                name: object.name().to_owned(),
                local_id: None,
                sort: Sort::Plain,
                depth: 0,
                enabled: is_on(Property::Enabled),
                kept: object.parent().is_none() && is_on(Property::KeepOnSceneLoad),
            };
            let group = || groups.iter().position(|&(id, _)| Some(id) == object.group());
            (object.parent().and_then(|parent| indexes.get(&parent).copied()).or_else(group), entry)
        });
        Self::nested(folders.chain(entries).collect())
    }

    /// Orders entries depth first, given the index of the one above each.
    fn nested(entries: Vec<(Option<usize>, Entry)>) -> Self {
        let mut below = vec![Vec::new(); entries.len()];
        let mut pending = Vec::new();
        for (index, (above, _)) in entries.iter().enumerate().rev() {
            match *above {
                Some(above) => below[above].push(index),
                None => pending.push((index, 0, true)),
            }
        }
        let mut entries: Vec<_> = entries.into_iter().map(|(_, entry)| Some(entry)).collect();
        let ordered = std::iter::from_fn(|| {
            let (index, depth, enabled) = pending.pop()?;
            let entry = entries[index].take()?;
            let enabled = enabled && entry.enabled;
            pending.extend(below[index].iter().map(|&child| (child, depth + 1, enabled)));
            Some(Entry { depth, enabled, ..entry })
        });
        Self(ordered.collect())
    }

    /// The objects that the file itself places.
    pub(crate) fn listed(&self) -> impl Iterator<Item = &Subject> {
        self.0.iter().filter(|entry| entry.sort != Sort::Instance).filter_map(|entry| match &entry.target {
            Selection::Object(subject) if entry.local_id.as_deref().is_some_and(|id| !id.is_empty()) => Some(subject),
            _ => None,
        })
    }

    /// The id and the name of each object that a value can refer to.
    pub(crate) fn placed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|entry| Some((entry.local_id.as_deref()?, entry.name.as_str())))
    }
}
