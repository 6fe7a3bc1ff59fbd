//! A project's object assets and containers, and which of the containers can be expanded.
//!
//! Sizes are added up before anything is expanded, since a few small files can hold each other a billion times over.

use indexmap::IndexMap;

use super::order::{self, Slot};
use super::{Layer, Source, placed};
use crate::diagnostic::{Diagnostic, Place};
use crate::documents::{Documents, ObjectValues, PlacedObject, id_taken};

/// How many containers may lie in each other.
pub const DEEPEST: usize = 32;

/// How many instances all the placed containers of a project may give, in its scenes and its containers together.
pub const MOST_INSTANCES: usize = 2_000_000;

pub struct Templates<'a> {
    /// Sorted by id.
    pub assets: IndexMap<&'a str, Template<'a>>,
}

/// An object asset or a container.
pub struct Template<'a> {
    pub id: &'a str,
    pub file: &'a str,
    pub is_container: bool,
    pub values: &'a ObjectValues,
    pub(super) objects: &'a [PlacedObject],
    pub(super) order: Vec<Slot>,
    /// Whether placing it gives its root alone, because it holds itself or is past a limit.
    pub(super) refused: bool,
}

impl<'a> Template<'a> {
    /// The values that it gives the object with the index `root`.
    pub(super) fn layer(&self, root: usize) -> Layer<'a> {
        Layer { values: self.values, file: self.file, source: Source::Asset, scope: Some(root) }
    }
}

impl<'a> Templates<'a> {
    pub fn gather(documents: &'a Documents, problems: &mut Vec<Diagnostic>) -> Self {
        let objects = documents.objects.iter().map(|(file, it)| (file, &it.id, &it.values, None));
        let containers =
            documents.containers.iter().map(|(file, it)| (file, &it.id, &it.values, Some(&it.objects[..])));
        let mut assets = IndexMap::<&str, Template>::new();
        for (file, id, values, objects) in objects.chain(containers).filter(|(_, id, ..)| !id.is_empty()) {
            if let Some(first) = assets.get(id.as_str()) {
                problems.push(id_taken(id, file, first.file));
                continue;
            }
            let (is_container, objects) = (objects.is_some(), objects.unwrap_or_default());
            let order = order::world_order(file, objects, problems);
            assets.insert(id, Template { id, file, is_container, values, objects, order, refused: false });
        }
        assets.sort_unstable_keys();
        let mut templates = Self { assets };
        if !documents.containers.is_empty() {
            let sizes = templates.measure(problems);
            templates.limit_instances(documents, &sizes, problems);
        }
        templates
    }

    /// The containers that `objects` place, each after the index of the object that does.
    fn containers_in(&self, objects: &[PlacedObject]) -> Vec<(usize, usize)> {
        let container = |id| self.assets.get_index_of(id).filter(|&asset| self.assets[asset].is_container);
        objects.iter().enumerate().filter_map(|(index, it)| Some((index, container(it.asset.as_deref()?)?))).collect()
    }

    /// How many instances placing each asset gives. Containers are taken from the innermost out, so those that are never
    /// reached hold themselves, or hold one that does.
    fn measure(&mut self, problems: &mut Vec<Diagnostic>) -> Vec<usize> {
        let held: Vec<_> = self.assets.values().map(|template| self.containers_in(template.objects)).collect();
        let mut holders = vec![Vec::new(); held.len()];
        for (outer, held) in held.iter().enumerate() {
            held.iter().for_each(|&(_, inner)| holders[inner].push(outer));
        }
        let mut unmeasured: Vec<_> = held.iter().map(Vec::len).collect();
        let mut ready: Vec<_> = (0..held.len()).filter(|&asset| unmeasured[asset] == 0).collect();
        let mut sizes: Vec<_> = self.assets.values().map(|template| template.objects.len()).collect();
        let mut depths = vec![1; held.len()];
        while let Some(inner) = ready.pop() {
            for &outer in &holders[inner] {
                sizes[outer] = sizes[outer].saturating_add(sizes[inner]);
                depths[outer] = depths[outer].max(depths[inner] + 1);
                unmeasured[outer] -= 1;
                ready.extend((unmeasured[outer] == 0).then_some(outer));
            }
        }

        let stuck = |asset: usize| held[asset].iter().copied().find(|&(_, inner)| unmeasured[inner] > 0);
        let next: Vec<_> = (0..held.len()).map(|asset| Some(stuck(asset)?.1)).collect();
        for cycle in order::cycles(&next) {
            let Template { id, file, .. } = self.assets[cycle[0]];
            let place = placed(file, stuck(cycle[0]).map_or(0, |(index, _)| index)).key("asset");
            let chain = order::chain(&cycle, |asset| self.assets[asset].id);
            problems.push(place.error(format!("the container `{id}` holds itself")).help(format!("it goes {chain}")));
        }
        for (asset, template) in self.assets.values_mut().enumerate() {
            if depths[asset] == DEEPEST + 1 {
                let message = format!("containers can lie {DEEPEST} deep at most, and `{}` goes deeper", template.id);
                problems.push(Place::file(template.file).key("id").error(message));
            }
            template.refused = unmeasured[asset] > 0 || depths[asset] > DEEPEST;
        }
        sizes
    }

    fn limit_instances(&mut self, documents: &Documents, sizes: &[usize], problems: &mut Vec<Diagnostic>) {
        let scenes = documents.scenes.iter().map(|(file, scene)| (file.as_str(), &scene.objects[..]));
        let mut total = 0_usize;
        let mut files = self.assets.values().map(|template| (template.file, template.objects)).chain(scenes);
        let first_too_many = files.find_map(|(file, objects)| {
            let expanded = self.containers_in(objects).into_iter().filter(|&(_, asset)| !self.assets[asset].refused);
            for (index, asset) in expanded {
                total = total.saturating_add(sizes[asset]);
                if total > MOST_INSTANCES {
                    return Some(placed(file, index).key("asset"));
                }
            }
            None
        });
        if let Some(place) = first_too_many {
            let message = format!("with this one, the project's containers give more than {MOST_INSTANCES} instances");
            problems.push(place.error(message).help("spawn them while the game runs, rather than placing them all"));
            self.assets.values_mut().for_each(|template| template.refused = template.is_container);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::documents::{Container, Scene};

    #[test]
    fn a_project_may_have_as_many_instances_as_the_limit_and_no_more() {
        let placed = |count: usize, asset: Option<&str>| {
            let object =
                |n: usize| PlacedObject { id: n.to_string(), asset: asset.map(Into::into), ..Default::default() };
            (0..count).map(object).collect()
        };
        for (count, errors) in [(1000, 0), (1001, 1)] {
            let objects = placed(MOST_INSTANCES / 1000, None);
            let container = Arc::new(Container { id: "c".into(), objects, ..Container::default() });
            let scene = Arc::new(Scene { objects: placed(count, Some("c")), ..Scene::default() });
            let (containers, scenes) = ([("c".into(), container)].into(), [("s".into(), scene)].into());
            let mut problems = Vec::new();
            Templates::gather(&Documents { containers, scenes, ..Documents::default() }, &mut problems);
            assert_eq!(problems.len(), errors);
        }
    }
}
