//! Which objects a scene or an asset has once its containers are expanded, and where each one's values come from.
//!
//! Nothing is merged here. An object is a stack of [`Layer`]s that point into the documents, so the compiler can report a
//! mistake where it is written, and the editor can tell which file a value is from.

mod ids;
mod order;
mod templates;

use std::borrow::Cow;
use std::cell::RefCell;

use crate::diagnostic::{Diagnostic, Place};
use crate::documents::{ObjectValues, PlacedObject, Scene};
use crate::prefetch::{Prefetch, prefetching};
use crate::value::Value;

use ids::Ids;
use order::Slot;
pub use templates::{DEEPEST, MOST_INSTANCES, Template, Templates};

/// What a container's file calls its root, where it names an object.
pub const ROOT: &str = ".";

/// The objects of a scene or an asset.
#[derive(Debug, Default)]
pub struct Expansion<'a> {
    /// In world order. No two have one id.
    pub objects: Vec<Expanded<'a>>,
    /// Those that there were when one was last looked for. In many scenes none ever is.
    ids: RefCell<Ids>,
}

#[derive(Debug)]
pub struct Expanded<'a> {
    pub id: Cow<'a, str>,
    /// The id as the file that places it has it: `wheel` for `car-1/wheel`.
    pub written_id: &'a str,
    pub parent: Option<usize>,
    /// The placed container that it is an instance of, if it is one.
    pub owner: Option<usize>,
    /// An index in [`Templates::assets`].
    pub asset: Option<usize>,
    /// From the weakest to the strongest: its asset, its placement, and the edits of the containers around it.
    pub layers: Vec<Layer<'a>>,
}

/// Values that one file gives an object.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a> {
    pub values: &'a ObjectValues,
    pub file: &'a str,
    pub source: Source<'a>,
    /// The object that the ids in these values start from: the container that `file` is. None in a scene's own file.
    pub scope: Option<usize>,
}

/// Where in its file a [`Layer`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source<'a> {
    /// At the top of an object asset or a container.
    Asset,
    /// In the placed object with this index.
    Placed(usize),
    /// Under this path in the `content` of the placed container with this index.
    Edit(usize, &'a str),
}

impl Source<'_> {
    pub fn place(self, file: &str) -> Place {
        match self {
            Self::Asset => Place::file(file),
            Self::Placed(index) => placed(file, index),
            Self::Edit(index, path) => placed(file, index).key("content").key(path),
        }
    }
}

impl Layer<'_> {
    pub fn place(&self) -> Place {
        self.source.place(self.file)
    }
}

fn placed(file: &str, index: usize) -> Place {
    Place::file(file).key("objects").index(index)
}

impl<'a> Expanded<'a> {
    /// The strongest value at `keys`, as its file spells it.
    pub fn get(&self, keys: &[&str]) -> Option<&'a Value> {
        self.layers.iter().rev().find_map(|layer| layer.values.get(keys))
    }

    pub fn name(&self) -> &'a str {
        self.get(&["name"]).and_then(Value::as_text).unwrap_or(self.written_id)
    }
}

impl<'a> Expansion<'a> {
    fn id_of(&self, index: Option<usize>) -> Option<&str> {
        Some(&self.objects.get(index?)?.id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().map(|object| &*object.id)
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        let (mut ids, id_at) = (self.ids.borrow_mut(), |index: usize| &*self.objects[index].id);
        if ids.len() == 0 {
            *ids = Ids::with_capacity(self.objects.capacity());
        }
        (ids.len()..self.objects.len()).for_each(|index| _ = ids.add(index, id_at));
        ids.find(id, id_at)
    }

    /// The id here of what a layer with this `scope` calls `id`.
    pub fn full_id<'b>(&self, scope: Option<usize>, id: &'b str) -> Cow<'b, str> {
        match self.id_of(scope) {
            Some(root) if id == ROOT => root.to_owned().into(),
            Some(root) => format!("{root}/{id}").into(),
            None => id.into(),
        }
    }

    /// The object that a layer with this `scope` calls `id`.
    pub fn find(&self, scope: Option<usize>, id: &str) -> Option<usize> {
        self.index_of(&self.full_id(scope, id))
    }

    /// What a layer with this `scope` calls the object with the id `full`. A container has no word for what is outside it.
    pub fn local_id<'b>(&self, scope: Option<usize>, full: &'b str) -> Option<&'b str> {
        let Some(root) = self.id_of(scope) else { return Some(full) };
        if full == root { Some(ROOT) } else { full.strip_prefix(root)?.strip_prefix('/') }
    }
}

impl<'a> Templates<'a> {
    /// Expands the scene in `file`. The problems are those of that file alone.
    pub fn scene(&self, file: &'a str, scene: &'a Scene, problems: &mut Vec<Diagnostic>) -> Expansion<'a> {
        let order = order::world_order(file, &scene.objects, problems);
        let mut expander = Expander::new(self, file, problems);
        expander.expansion.objects.reserve(order.len());
        expander.place(file, &scene.objects, &order, None);
        expander.expansion
    }

    /// Expands what spawning [`Self::assets`]`[asset]` makes. The problems are those of its file alone.
    pub fn asset(&self, asset: usize, problems: &mut Vec<Diagnostic>) -> Expansion<'a> {
        let template = &self.assets[asset];
        let mut expander = Expander::new(self, template.file, problems);
        let (id, written_id, layers) = (template.id.into(), template.id, vec![template.layer(0)]);
        let root = Expanded { id, written_id, parent: None, owner: None, asset: Some(asset), layers };
        expander.expansion.objects.push(root);
        expander.place(template.file, template.objects, &template.order, Some(0));
        expander.expansion
    }
}

struct Expander<'a, 'b> {
    templates: &'b Templates<'a>,
    expansion: Expansion<'a>,
    /// The file whose problems are reported. Each container's come when it is expanded by itself.
    file: &'a str,
    problems: &'b mut Vec<Diagnostic>,
    /// Whether a file has written an id with a `/`. Until then, no two ids can be the same.
    ids_may_clash: bool,
}

impl<'a, 'b> Expander<'a, 'b> {
    fn new(templates: &'b Templates<'a>, file: &'a str, problems: &'b mut Vec<Diagnostic>) -> Self {
        Self { templates, expansion: Expansion::default(), file, problems, ids_may_clash: false }
    }

    fn report(&mut self, file: &str, problem: impl FnOnce(&Self) -> Diagnostic) {
        if file == self.file {
            self.problems.push(problem(self));
        }
    }

    /// Adds the objects of one file. It recurses once for each container in a container, so [`DEEPEST`] times at most.
    fn place(&mut self, file: &'a str, objects: &'a [PlacedObject], order: &[Slot], scope: Option<usize>) {
        let mut placed_at = vec![scope; objects.len()];
        let fetch = |slot: &Slot, depth| {
            objects[slot.index].id.prefetch(depth);
            objects[slot.index].asset.prefetch(depth);
        };
        for &Slot { index, parent } in prefetching::<2, _>(order.iter(), fetch) {
            let (object, at) = (&objects[index], self.expansion.objects.len());
            let id = self.expansion.full_id(scope, &object.id);
            // Of a container's object that is called as its root is, the id is the root's.
            self.ids_may_clash |= object.id.contains('/') || object.id == ROOT;
            if self.ids_may_clash && self.expansion.index_of(&id).is_some() {
                let message = format!("the id `{id}` is taken both by an object and by an instance of a container");
                self.problems.push(placed(file, index).key("id").error(message));
                continue;
            }
            let asset = object.asset.as_deref().and_then(|asset| self.find_asset(asset, file, index));
            let template = asset.map(|asset| &self.templates.assets[asset]);
            let own = Layer { values: &object.values, file, source: Source::Placed(index), scope };
            let layers = template.map(|template| template.layer(at)).into_iter().chain([own]).collect();
            let parent = parent.map_or(scope, |parent| placed_at[parent]);
            self.expansion.objects.push(Expanded { id, written_id: &object.id, parent, owner: scope, asset, layers });
            placed_at[index] = Some(at);
            match template {
                Some(template) if template.refused => continue,
                Some(template) => self.place(template.file, template.objects, &template.order, Some(at)),
                None => {}
            }
            for (path, values) in &object.content {
                self.edit(at, Layer { values, source: Source::Edit(index, path), ..own }, path);
            }
        }
    }

    fn find_asset(&mut self, id: &str, file: &str, index: usize) -> Option<usize> {
        let assets = &self.templates.assets;
        let found = assets.get_index_of(id);
        if found.is_none() && !id.is_empty() {
            self.report(file, |_| {
                let warning = placed(file, index).key("asset").warning(format!("there is no asset `{id}`"));
                warning.suggest(id, assets.keys().copied())
            });
        }
        found
    }

    /// Lays an edit over an instance of the container at `root`, whose instances are the last objects so far.
    fn edit(&mut self, root: usize, layer: Layer<'a>, path: &str) {
        match self.expansion.find(Some(root), path).filter(|&target| target > root) {
            Some(target) => self.expansion.objects[target].layers.push(layer),
            None => self.report(layer.file, |Self { expansion, .. }| {
                let ids = expansion.ids().skip(root + 1).filter_map(|id| expansion.local_id(Some(root), id));
                let message = format!("`{}` holds no object `{path}`", expansion.objects[root].written_id);
                layer.place().warning(message).help("the edit does nothing, and stays in the file").suggest(path, ids)
            }),
        }
    }
}
