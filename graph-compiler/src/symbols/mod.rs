//! What a project's ids name: its types, graphs, variables and assets. Gathering them finds duplicates and bad declarations.

mod data;
mod functions;
mod values;

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use spindle_formats::containers::Templates;
use spindle_formats::documents::{
    Animation, DrawingLayer, Graph, SETTINGS_FILE, Scene, TileMap, TileSet, Variable, by_id, id_taken,
};
use spindle_formats::prefetch::{Prefetch, prefetching};
use spindle_formats::saves::Lifetime;
use spindle_formats::{Constant, Diagnostic, Documents, Place, Type, Types};

pub(crate) use data::{MessageSymbol, TableSymbol};
pub(crate) use functions::{FunctionSymbol, Functions};
pub(crate) use spindle_formats::documents::Filed;

use crate::graphs::machines::{MachineSymbol, Machines, Scope};
use crate::objects::number_mistake;

pub(crate) struct Symbols<'a> {
    /// By `order`, then by id. A graph's index here is its index in the program.
    pub graphs: IndexMap<&'a str, GraphSymbol<'a>>,
    /// The variables of each shared set. Their slots count through all sets.
    pub shared: BTreeMap<&'a str, Variables<'a>>,
    /// The global machines. Their slots follow those of the shared variables.
    pub machines: Machines<'a>,
    /// Sorted by id, like the pack's.
    pub scenes: IndexMap<&'a str, Filed<'a, Scene>>,
    /// Sorted by id, like the pack's.
    pub animations: IndexMap<&'a str, Filed<'a, Animation>>,
    /// Sorted by id, like the pack's.
    pub tile_sets: IndexMap<&'a str, Filed<'a, TileSet>>,
    /// Sorted by id, like the pack's.
    pub tile_maps: IndexMap<&'a str, Filed<'a, TileMap>>,
    /// Those of all scenes. Sorted, like the pack's.
    pub groups: IndexSet<&'a str>,
    layers: IndexSet<&'a str>,
    /// The object assets and containers.
    pub templates: Templates<'a>,
    /// The records and enums.
    pub types: Types<'a>,
    /// Sorted by id.
    pub tables: IndexMap<&'a str, TableSymbol<'a>>,
    /// Sorted by id.
    pub messages: IndexMap<&'a str, MessageSymbol>,
    pub documents: &'a Documents,
}

pub(crate) struct GraphSymbol<'a> {
    pub file: &'a str,
    pub document: &'a Graph,
    pub variables: Variables<'a>,
    /// Their columns follow those of the variables.
    pub machines: Machines<'a>,
    pub functions: Functions<'a>,
}

impl GraphSymbol<'_> {
    /// Whether other graphs can call any of its functions.
    pub(crate) fn offers_functions(&self) -> bool {
        self.document.functions.values().any(|function| function.public || self.document.library)
    }

    /// Whether it declares what only a graph on an object can have. That has been reported.
    pub(crate) fn is_library_with_state(&self) -> bool {
        let Graph { library, variables, machines, .. } = self.document;
        *library && (variables.values().any(|variable| !variable.local) || !machines.is_empty())
    }
}

/// A variable whose declaration is wrong is there as none, so that its uses are not reported as well.
pub(crate) type Variables<'a> = IndexMap<&'a str, Option<VariableSymbol>, FxBuildHasher>;

pub(crate) struct VariableSymbol {
    pub ty: Type,
    pub value: Constant,
    /// Its first column in the graph's table, or its first shared slot. A local variable has none.
    pub slot: Option<u16>,
    pub lifetime: Lifetime,
    pub range: Option<[f64; 2]>,
}

impl<'a> Symbols<'a> {
    pub(crate) fn gather(documents: &'a Documents, problems: &mut Vec<Diagnostic>) -> Self {
        let mut symbols = Self {
            graphs: IndexMap::new(),
            shared: BTreeMap::new(),
            machines: IndexMap::new(),
            scenes: by_id(&documents.scenes, |scene| &scene.id, problems),
            animations: by_id(&documents.animations, |animation| &animation.id, problems),
            tile_sets: by_id(&documents.tile_sets, |set| &set.id, problems),
            tile_maps: by_id(&documents.tile_maps, |map| &map.id, problems),
            groups: documents.scenes.values().flat_map(|scene| scene.groups.keys()).map(String::as_str).collect(),
            layers: layers(documents, problems),
            templates: Templates::gather(documents, problems),
            types: Types::gather(documents, problems),
            tables: IndexMap::new(),
            messages: IndexMap::new(),
            documents,
        };
        symbols.groups.sort_unstable();
        symbols.gather_data(problems);
        let graphs = by_id(&documents.graphs, |graph| &graph.id, problems);
        symbols.graphs.reserve(graphs.len());
        let graphs = prefetching::<3, _>(graphs.iter(), |(_, it), depth| it.document.variables.prefetch(depth));
        for (&id, &Filed { file, document }) in graphs {
            let column = &mut 0;
            let variables = symbols.declare(file, &document.variables, false, column, problems);
            let machines = document.machines.iter().map(|(id, machine)| {
                let place = Place::file(file).key("machines").key(id);
                (id.as_str(), MachineSymbol::declare(id, machine, place, Scope::Local, column, problems))
            });
            let (machines, functions) = (machines.collect(), symbols.functions(file, document, problems));
            symbols.graphs.insert(id, GraphSymbol { file, document, variables, machines, functions });
        }
        symbols.graphs.sort_by_key(|_, graph| graph.document.order);

        let mut next_slot = 0;
        for (id, Filed { file, document }) in by_id(&documents.variables, |set| &set.id, problems) {
            if let Some(graph) = symbols.graphs.get(id) {
                problems.push(id_taken(id, file, graph.file));
                continue;
            }
            let variables = symbols.declare(file, &document.variables, true, &mut next_slot, problems);
            symbols.shared.insert(id, variables);
        }
        for (id, Filed { file, document }) in by_id(&documents.machines, |machine| &machine.id, problems) {
            let (machine, place) = (&document.machine, Place::file(file));
            symbols
                .machines
                .insert(id, MachineSymbol::declare(id, machine, place, Scope::Global, &mut next_slot, problems));
        }
        symbols
    }

    fn declare(
        &self,
        file: &str,
        variables: &'a IndexMap<String, Variable>,
        shared: bool,
        next_slot: &mut u16,
        problems: &mut Vec<Diagnostic>,
    ) -> Variables<'a> {
        let mut declare = |id: &str, variable: &Variable| {
            let place = || Place::file(file).key("variables").key(id);
            let (ty, value) = self.typed(variable, place, problems)?;
            if shared && variable.local {
                problems.push(place().key("local").error("a shared variable cannot be local to a flow"));
            }
            if !shared && variable.setting {
                problems.push(place().key("setting").error("only a shared variable can be a setting"));
            }
            if !shared && variable.keep_on_restore {
                let error = place().key("keep_on_restore");
                problems.push(error.error("only a shared variable can be kept when a checkpoint is restored"));
            }
            if variable.saved && (variable.local || variable.setting) {
                let cause = if variable.local { "ends with its flow" } else { "is kept apart from saved games" };
                problems.push(place().key("saved").error(format!("this variable {cause}, so it cannot be `saved`")));
            }
            let range = range(id, variable, &ty, place, problems);
            let slot = (shared || !variable.local).then_some(*next_slot);
            if slot.is_some() {
                let Some(next) = next_slot.checked_add(ty.width() as u16) else {
                    problems.push(place().error(format!("there is room for {} variables at most", u16::MAX)));
                    return None;
                };
                *next_slot = next;
            }
            let lifetime = match variable {
                Variable { setting: true, .. } => Lifetime::Setting,
                Variable { saved: true, .. } => Lifetime::Saved,
                _ => Lifetime::Run,
            };
            Some(VariableSymbol { ty, value, slot, lifetime, range })
        };
        variables.iter().map(|(id, variable)| (id.as_str(), declare(id, variable))).collect()
    }
}

/// A variable's range, if it can have one. Its own value must lie in it.
fn range(
    id: &str,
    variable: &Variable,
    ty: &Type,
    place: impl Fn() -> Place,
    problems: &mut Vec<Diagnostic>,
) -> Option<[f64; 2]> {
    let range = variable.range?;
    if !ty.can_have_range() {
        problems.push(place().key("range").error(format!("only an int, a float or a vec2 can have a range, not {ty}")));
        return None;
    }
    let (key, value) = variable.value.clone().map_or(("range", ty.default_written()), |value| ("value", value));
    problems.extend(number_mistake(id, Some(range), &value).map(|mistake| place().key(key).error(mistake)));
    Some(range)
}

fn layers<'a>(documents: &'a Documents, problems: &mut Vec<Diagnostic>) -> IndexSet<&'a str> {
    const MOST_LAYERS: usize = 1000;
    let mut ids = IndexSet::new();
    for (index, DrawingLayer { id, .. }) in documents.settings.drawing_layers.iter().enumerate() {
        if !id.is_empty() && !ids.insert(id.as_str()) {
            let place = Place::file(SETTINGS_FILE).key("drawing").key("layers").index(index).key("id");
            problems.push(place.error(format!("the drawing layer `{id}` is listed twice")));
        }
    }
    ids.insert(DrawingLayer::DEFAULT);
    if ids.len() > MOST_LAYERS {
        let message = format!("a project can have {MOST_LAYERS} drawing layers, and this has {}", ids.len());
        problems.push(Place::file(SETTINGS_FILE).key("drawing").key("layers").error(message));
    }
    ids
}
