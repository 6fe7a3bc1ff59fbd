//! Scenes and assets to the pack's trees: each object's layers, checked and merged.

mod check;
mod physics;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spindle_formats::containers::{Expanded, Expansion, Layer, Source};
use spindle_formats::documents::{BEHAVIORS, ObjectValues, Scene};
use spindle_formats::pack::{Group, Object, Shared, Tree};
use spindle_formats::prefetch::{self, Prefetch, prefetching};
use spindle_formats::{Constant, Diagnostic};

use crate::symbols::Symbols;
use check::Checked;
pub(crate) use check::number_mistake;

/// The scenes and the assets, in the order of their symbols.
pub(crate) fn compile(symbols: &Symbols, problems: &mut Vec<Diagnostic>) -> (Vec<Tree>, Vec<Tree>) {
    let mut merger = Merger { symbols, inherited: FxHashMap::default() };
    let assets = prefetching::<4, _>(symbols.templates.assets.values(), |it, depth| it.values.0.prefetch(depth));
    let assets = assets.enumerate().map(|(index, template)| {
        let expansion = symbols.templates.asset(index, problems);
        let objects = merger.objects(template.file, &expansion, problems);
        Tree { id: template.id.to_owned(), objects, groups: Vec::new() }
    });
    let assets = assets.collect();
    for (file, container) in &symbols.documents.containers {
        for (index, _) in container.objects.iter().enumerate().filter(|(_, object)| object.group.is_some()) {
            problems.push(Source::Placed(index).place(file).key("group").warning("only a scene has groups"));
        }
    }
    let scenes =
        prefetching::<4, _>(symbols.scenes.iter(), |(_, it), depth| prefetch::items(&it.document.objects, depth));
    let scenes = scenes.map(|(id, scene)| {
        let expansion = symbols.templates.scene(scene.file, scene.document, problems);
        let mut objects = merger.objects(scene.file, &expansion, problems);
        let groups =
            fill_groups(symbols, scene.file, scene.document, &expansion, Arc::make_mut(&mut objects), problems);
        Tree { id: (*id).to_owned(), objects, groups }
    });
    (scenes.collect(), assets)
}

struct Merger<'a> {
    symbols: &'a Symbols<'a>,
    /// The layers that objects take from other files. Each is checked once, however many take it.
    inherited: FxHashMap<*const ObjectValues, Checked>,
}

impl<'a> Merger<'a> {
    /// Only the problems in `file` are reported, so that each is reported once, where it is written.
    fn objects(&mut self, file: &str, expansion: &Expansion<'a>, problems: &mut Vec<Diagnostic>) -> Arc<[Object]> {
        let merge = |(index, expanded)| {
            let first = problems.len();
            let object = self.object(file, expansion, expanded, problems);
            physics::check(file, index, &object, expanded, &self.symbols.documents.settings, problems);
            physics::name_object(&object, &mut problems[first..]);
            object
        };
        let own_values =
            |object: &Expanded, depth| object.layers.last().into_iter().for_each(|it| it.values.0.prefetch(depth));
        prefetching::<4, _>(expansion.objects.iter(), own_values).enumerate().map(merge).collect()
    }

    fn object(
        &mut self,
        file: &str,
        expansion: &Expansion<'a>,
        expanded: &Expanded<'a>,
        problems: &mut Vec<Diagnostic>,
    ) -> Object {
        let mut object = Object {
            id: expanded.id.to_string(),
            name: expanded.written_id.to_owned(),
            parent: expanded.parent.map(|parent| parent as u32),
            asset: expanded.asset.map(|asset| asset as u32),
            ..Object::default()
        };
        for layer in expanded.layers.iter().filter(|layer| !layer.values.0.is_empty()) {
            if layer.file == file {
                let checked = check::layer(self.symbols, expansion, layer, problems);
                overlay(&mut object, &checked, self.symbols, expansion, layer, problems);
                if layer.source == Source::Asset {
                    self.inherited.insert(layer.values, checked);
                }
            } else {
                let check = || check::layer(self.symbols, expansion, layer, &mut Vec::new());
                let checked = self.inherited.entry(layer.values).or_insert_with(check);
                overlay(&mut object, checked, self.symbols, expansion, layer, &mut Vec::new());
            }
        }
        object
    }
}

fn overlay(
    object: &mut Object,
    checked: &Checked,
    symbols: &Symbols,
    expansion: &Expansion,
    layer: &Layer,
    problems: &mut Vec<Diagnostic>,
) {
    let find = |reference: u32| expansion.find(layer.scope, &checked.references[reference as usize]);
    let resolve = |constant: &Constant| constant.with_objects(&|reference| find(reference).map(|index| index as u32));
    let may_add = !matches!(layer.source, Source::Edit(..));
    let mut nothing_to_edit = |keys: [&str; 2]| {
        let keys: Vec<_> = keys.into_iter().filter(|key| !key.is_empty()).collect();
        let place = keys.iter().fold(layer.place(), |place, key| place.key(key));
        let warning = place.warning(format!("this instance has no `{}`, so the edit does nothing", keys.join(".")));
        problems.push(warning.help("an instance has the components and behaviors of its template: add it there"));
    };

    if let Some(name) = &checked.name {
        object.name.clone_from(name);
    }
    set_all(&mut object.values, &checked.values, resolve);
    if let Some(tags) = &checked.tags {
        object.tags.clone_from(tags);
    }
    let is_portable = may_add && checked.references.is_empty();
    merge(&mut object.parts, &checked.parts, is_portable, |parts, part| {
        match entry(parts, part, may_add, check::part_order) {
            Some(merged) => set_all(&mut merged.values, &part.values, resolve),
            None => nothing_to_edit([part.component.spec().key, &part.name]),
        }
    });
    merge(&mut object.behaviors, &checked.behaviors, is_portable, |behaviors, behavior| {
        match entry(behaviors, behavior, may_add, |a, b| a.graph.cmp(&b.graph)) {
            Some(merged) => set_all(&mut merged.values, &behavior.values, resolve),
            None => nothing_to_edit([BEHAVIORS, &symbols.graphs[behavior.graph as usize].document.id]),
        }
    });
}

/// Lays each of a layer's items over an object's. An object that has none yet shares the layer's list if that
/// `is_portable`: the same for all that take it.
fn merge<T: Clone>(own: &mut Shared<T>, new: &Shared<T>, is_portable: bool, mut lay: impl FnMut(&mut Vec<T>, &T)) {
    if own.is_empty() && is_portable {
        own.clone_from(new);
    } else if !new.is_empty() {
        let mut merged = own.to_vec();
        new.iter().for_each(|item| lay(&mut merged, item));
        *own = merged.into();
    }
}

/// The item of a sorted list that is the same as `like`. If there is none, a copy of that may be added.
fn entry<'a, T: Clone>(
    sorted: &'a mut Vec<T>,
    like: &T,
    may_add: bool,
    compare: impl Fn(&T, &T) -> std::cmp::Ordering,
) -> Option<&'a mut T> {
    match sorted.binary_search_by(|item| compare(item, like)) {
        Ok(index) => Some(&mut sorted[index]),
        Err(index) => may_add.then(|| sorted.insert_mut(index, like.clone())),
    }
}

/// Both lists are sorted by their keys.
fn set_all<K: Ord + Copy>(
    values: &mut Vec<(K, Constant)>,
    new: &[(K, Constant)],
    read: impl Fn(&Constant) -> Constant,
) {
    values.reserve_exact(new.len().saturating_sub(values.len()));
    for (key, constant) in new {
        match values.binary_search_by_key(key, |&(key, _)| key) {
            Ok(index) => values[index].1 = read(constant),
            Err(index) => values.insert(index, (*key, read(constant))),
        }
    }
}

/// Tells a scene's objects their groups, and gives those.
fn fill_groups(
    symbols: &Symbols,
    file: &str,
    scene: &Scene,
    expansion: &Expansion,
    objects: &mut [Object],
    problems: &mut Vec<Diagnostic>,
) -> Vec<Group> {
    let index_of = |id: &str| symbols.groups.get_index_of(id).map(|index| index as u32);
    for (index, placed) in scene.objects.iter().enumerate() {
        let Some(id) = placed.group.as_deref() else { continue };
        let Some(object) = expansion.find(None, &placed.id).map(|found| &mut objects[found]) else { continue };
        let warning = |message: String| Source::Placed(index).place(file).key("group").warning(message);
        match scene.groups.get(id) {
            None => {
                let groups = scene.groups.keys().map(String::as_str);
                problems.push(warning(format!("this scene has no group `{id}`")).suggest(id, groups));
            }
            Some(_) if object.parent.is_some() => {
                let warning = warning("only a top-level object can be in a group".to_owned());
                problems.push(warning.help("what is below an object goes with it: put the topmost one in the group"));
            }
            Some(_) => object.group = index_of(id),
        }
    }
    scene.groups.iter().filter_map(|(id, group)| Some(Group { index: index_of(id)?, enabled: group.enabled })).collect()
}
