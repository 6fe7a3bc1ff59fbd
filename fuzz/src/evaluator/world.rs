//! Objects, their behaviors and their properties: building them, and who travels to the next scene.

use std::collections::BTreeMap;

use spindle_formats::Table;
use spindle_formats::documents::ObjectValues;
use spindle_formats::schema::Property;

use super::value::Val;
use super::{Evaluator, Variables, Walk, random, unknown};
use crate::play;
use crate::project::Keys;
use crate::types::Ty;

/// The properties that the evaluator knows.
pub(crate) const PROPERTIES: [Property; 8] = {
    use Property::{Enabled, KeepOnSceneLoad, Name, Position, Rotation, RunsWhilePaused, Scale, Z};
    [Name, Enabled, KeepOnSceneLoad, RunsWhilePaused, Position, Rotation, Scale, Z]
};

pub(super) struct Object<'a> {
    /// Counts from 1, and anew after a restart.
    pub number: u64,
    /// The scene that it was placed in, and its id there.
    home: Option<(&'a str, &'a str)>,
    pub asset: &'a str,
    pub parent: Option<usize>,
    pub tags: Vec<String>,
    pub properties: Variables,
    /// In graph order.
    pub behaviors: Vec<usize>,
    pub life: Life,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Life {
    Valid,
    Destroyed,
    /// It has been told that it goes.
    Told,
    Gone,
}

pub(super) struct Behavior<'a> {
    pub object: usize,
    pub graph: usize,
    pub variables: Variables,
    pub started: bool,
    /// What latches remember, and what `on_change` nodes last saw, by graph and node.
    pub memory: BTreeMap<(usize, &'a str), Val>,
    pub stream: u64,
}

/// An object of the scene that is being built.
struct Stored<'a> {
    placed: &'a Table,
    values: Table,
    /// The object that was built for it, or the traveller that stands in for it.
    found: Option<usize>,
    is_built: bool,
}

impl<'a> Evaluator<'a> {
    pub(super) fn lineage(&self, object: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(object), |&it| self.objects[it].parent)
    }

    pub(super) fn switch(&self, object: usize, name: &str) -> bool {
        self.objects[object].properties[name].holds()
    }

    pub(super) fn is_enabled(&self, object: usize) -> bool {
        self.lineage(object).all(|it| self.switch(it, "enabled"))
    }

    pub(super) fn is_valid(&self, object: usize) -> bool {
        self.objects[object].life == Life::Valid
    }

    pub(super) fn is_active(&self, object: usize) -> bool {
        self.is_valid(object) && self.is_enabled(object)
    }

    pub(super) fn follows_real_clock(&self, object: usize) -> bool {
        self.lineage(object).any(|it| self.switch(it, "runs_while_paused"))
    }

    pub(super) fn is_paused(&self, object: usize) -> bool {
        self.clocks.now.1 && !self.follows_real_clock(object)
    }

    pub(super) fn is_awake(&self, behavior: usize) -> bool {
        let Behavior { object, started, .. } = self.behaviors[behavior];
        started && self.is_active(object) && !self.is_paused(object)
    }

    /// The object that a reference names, unless that is gone.
    pub(super) fn existing(&self, reference: &Val) -> Option<usize> {
        reference.object().filter(|&it| self.objects[it].life != Life::Gone)
    }

    pub(super) fn behavior_on(&self, object: usize, graph: usize) -> Option<usize> {
        self.objects[object].behaviors.iter().copied().find(|&it| self.behaviors[it].graph == graph)
    }

    /// All behaviors, graph by graph and in world order.
    pub(super) fn by_graph(&self) -> Vec<usize> {
        (0..self.graphs.len())
            .flat_map(|graph| self.order.iter().filter_map(move |&it| self.behavior_on(it, graph)))
            .collect()
    }

    pub(super) fn show(&self, value: &Val) -> String {
        let name =
            |it| self.existing(&Val::Object(it)).map_or("none", |it| self.objects[it].properties["name"].text()).into();
        value.show(&name)
    }

    pub(super) fn asset(&self, id: &str) -> Option<(&'a str, &'a Table)> {
        self.project.assets(".object.toml").find(|&(it, _)| it == id)
    }

    fn create(&mut self, values: &Table, name: &str, asset: &'a str, home: Option<(&'a str, &'a str)>) -> Walk<usize> {
        let is_property = |key: &str| PROPERTIES.iter().any(|it| it.spec().key == key);
        if values
            .keys()
            .any(|key| !is_property(key) && !["id", "asset", "parent", "tags", "behaviors"].contains(&key.as_str()))
        {
            return unknown("a component");
        }
        if self.order.len() >= play::OBJECTS as usize / 2 {
            return unknown("too much work");
        }
        let property = |property: Property| {
            let spec = property.spec();
            let default = if property == Property::Name { name.into() } else { spec.default.to_value() };
            (
                spec.key.into(),
                self.shapes.read(&Ty::of(&spec.ty), Some(values.get(spec.key).unwrap_or(&default)), &|_| None),
            )
        };
        let (object, properties) = (self.objects.len(), PROPERTIES.map(property).into());
        self.created += 1;
        let mut behaviors = Vec::new();
        for (graph, it) in self.graphs.iter().enumerate().filter(|(_, it)| values.inner("behaviors", it.id).is_some()) {
            behaviors.push(self.behaviors.len());
            let stream = random::first_state(self.seed, self.created, it.id);
            self.behaviors.push(Behavior {
                object,
                graph,
                variables: Variables::new(),
                started: false,
                memory: BTreeMap::new(),
                stream,
            });
        }
        let (number, tags) = (self.created, values.texts("tags").map(String::from).collect());
        self.objects.push(Object { number, home, asset, parent: None, tags, properties, behaviors, life: Life::Valid });
        self.order.push(object);
        Ok(object)
    }

    fn give_variables(&mut self, object: usize, values: &Table, names: &dyn Fn(&str) -> Option<usize>) {
        for &behavior in &self.objects[object].behaviors {
            let graph = &self.graphs[self.behaviors[behavior].graph];
            let stored = values.inner("behaviors", graph.id).and_then(|it| it.as_table());
            for it in graph.variables.iter().filter(|it| !it.local) {
                let written = stored.and_then(|stored| stored.inner("with", &it.name));
                let value =
                    written.map_or_else(|| self.shapes.initial(it), |_| self.shapes.read(&it.ty, written, names));
                self.behaviors[behavior].variables.insert(it.name.clone(), value);
            }
        }
    }

    pub(super) fn spawn(&mut self, asset: &str, position: Val) -> Walk<Option<usize>> {
        let Some((asset, values)) = self.asset(asset) else { return Ok(None) };
        let object = self.create(values, asset, asset, None)?;
        self.objects[object].properties.insert("position".into(), position);
        self.give_variables(object, values, &|_| None);
        self.ask_to_start(object);
        Ok(Some(object))
    }

    pub(super) fn destroy(&mut self, root: usize) {
        for object in self.below(root) {
            if self.is_valid(object) {
                self.objects[object].life = Life::Destroyed;
            }
        }
    }

    /// The object and all below it, in world order.
    pub(super) fn below(&self, root: usize) -> Vec<usize> {
        self.order.iter().copied().filter(|&it| self.lineage(it).any(|above| above == root)).collect()
    }

    /// Builds a scene in front of the travellers. Gives each of those with the object that it stands in for, if any.
    pub(super) fn build(&mut self, scene: &str) -> Walk<Vec<(usize, Option<&'a Table>)>> {
        let Some((scene, table)) = self.project.assets(".scene.toml").find(|&(id, _)| id == scene) else {
            return unknown("no scene");
        };
        let all: Vec<_> = table.list("objects").iter().filter_map(|it| it.as_table()).collect();
        let mut travellers: Vec<_> = std::mem::take(&mut self.order).into_iter().map(|it| (it, None)).collect();
        let mut stored = BTreeMap::<&str, Stored>::new();
        let children = |parent: &'a str| all.iter().rev().copied().filter(move |it| it.text("parent") == parent);
        let mut open: Vec<_> = children("").collect();
        while let Some(placed) = open.pop() {
            let id = placed.text("id");
            open.extend(children(id));
            let (asset, base) = self.asset(placed.text("asset")).unzip();
            let mut values = ObjectValues(base.cloned().unwrap_or_default());
            values.overlay(&ObjectValues(placed.clone()));
            let parent = stored.get(placed.text("parent"));
            let is_kept = parent.is_none() && values.0.flag("keep_on_scene_load") == Some(true);
            let same = travellers.iter().position(|&(it, _)| self.objects[it].home == Some((scene, id)));
            let is_twin = |it: &Object| is_kept && it.parent.is_none() && Some(it.asset) == asset;
            let stand_in = same.or_else(|| travellers.iter().position(|&(it, _)| is_twin(&self.objects[it])));
            let is_built = stand_in.is_none() && parent.is_none_or(|it| it.is_built);
            let found = if is_built {
                let object = self.create(&values.0, id, asset.unwrap_or_default(), Some((scene, id)))?;
                self.objects[object].parent = parent.and_then(|it| it.found);
                Some(object)
            } else {
                stand_in.map(|index| {
                    let (traveller, taken) = &mut travellers[index];
                    *taken = taken.filter(|_| same.is_none()).or(Some(placed));
                    *traveller
                })
            };
            stored.insert(id, Stored { placed, values: values.0, found, is_built });
        }
        for it in stored.values().filter(|it| it.is_built) {
            let object = stored[it.placed.text("id")].found.expect("it has been built");
            self.give_variables(object, &it.values, &|id| stored.get(id)?.found);
        }
        self.order.extend(travellers.iter().map(|&(it, _)| it));
        Ok(travellers)
    }
}
