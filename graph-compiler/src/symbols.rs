//! What a project's ids name: its graphs, variables and assets. Gathering them finds duplicates and bad declarations.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use spindle_formats::containers::Templates;
use spindle_formats::documents::{Animation, Files, Graph, Scene, Variable, id_taken, media_kind};
use spindle_formats::{AssetKind, Constant, Diagnostic, Documents, Place, Type, Value};

use crate::graphs::machines::{MachineSymbol, Machines, Scope};

/// A document, with the path of its file.
pub(crate) struct Filed<'a, T> {
    pub file: &'a str,
    pub document: &'a T,
}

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
    /// The object assets and containers.
    pub templates: Templates<'a>,
    pub documents: &'a Documents,
}

pub(crate) struct GraphSymbol<'a> {
    pub file: &'a str,
    pub document: &'a Graph,
    pub variables: Variables<'a>,
    /// Their columns follow those of the variables.
    pub machines: Machines<'a>,
}

/// A variable whose declaration is wrong is there as none, so that its uses are not reported as well.
pub(crate) type Variables<'a> = IndexMap<&'a str, Option<VariableSymbol>>;

pub(crate) struct VariableSymbol {
    pub ty: Type,
    pub value: Constant,
    /// Its first column in the graph's table, or its first shared slot. A local variable has none.
    pub slot: Option<u16>,
    pub setting: bool,
}

impl<'a> Symbols<'a> {
    pub(crate) fn gather(documents: &'a Documents, problems: &mut Vec<Diagnostic>) -> Self {
        let mut symbols = Self {
            graphs: IndexMap::new(),
            shared: BTreeMap::new(),
            machines: IndexMap::new(),
            scenes: by_id(&documents.scenes, |scene| &scene.id, problems),
            animations: by_id(&documents.animations, |animation| &animation.id, problems),
            templates: Templates::gather(documents, problems),
            documents,
        };
        for (id, Filed { file, document }) in by_id(&documents.graphs, |graph| &graph.id, problems) {
            let column = &mut 0;
            let variables = symbols.declare(file, &document.variables, false, column, problems);
            let machines = document.machines.iter().map(|(id, machine)| {
                let place = Place::file(file).key("machines").key(id);
                (id.as_str(), MachineSymbol::declare(id, machine, place, Scope::Local, column, problems))
            });
            symbols.graphs.insert(id, GraphSymbol { file, document, variables, machines: machines.collect() });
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

    /// The ids that a reference of this kind can name.
    pub(crate) fn ids(&self, kind: AssetKind) -> Box<dyn Iterator<Item = &'a str> + '_> {
        match kind {
            AssetKind::Scene => Box::new(self.scenes.keys().copied()),
            AssetKind::Animation => Box::new(self.animations.keys().copied()),
            AssetKind::Object => Box::new(self.templates.assets.keys().copied()),
            AssetKind::Image | AssetKind::Sound => Box::new(self.documents.media_of(kind).map(|(id, _)| id)),
        }
    }

    fn has(&self, kind: AssetKind, id: &str) -> bool {
        match kind {
            AssetKind::Scene => self.scenes.contains_key(id),
            AssetKind::Animation => self.animations.contains_key(id),
            AssetKind::Object => self.templates.assets.contains_key(id),
            AssetKind::Image | AssetKind::Sound => {
                self.documents.media.contains_key(id) && media_kind(id) == Some(kind)
            }
        }
    }

    /// Reads a written value as `ty`. A wrong value is an error and gives none; an id that names nothing is a warning.
    pub(crate) fn constant(
        &self,
        ty: Type,
        value: &Value,
        place: impl Fn() -> Place,
        problems: &mut Vec<Diagnostic>,
    ) -> Option<Constant> {
        let constant = ty.read(value).map_err(|message| problems.push(place().error(message))).ok()?;
        if let (Type::Asset(kind), Constant::Text(id)) = (ty, &constant)
            && !id.is_empty()
            && !self.has(kind, id)
        {
            problems.push(place().warning(format!("there is no {ty} `{id}`")).suggest(id, self.ids(kind)));
        }
        Some(constant)
    }

    /// Like [`Self::constant`] outside any scene, where an object's id has nothing to name.
    pub(crate) fn sceneless_constant(
        &self,
        ty: Type,
        value: &Value,
        place: impl Fn() -> Place,
        problems: &mut Vec<Diagnostic>,
    ) -> Option<Constant> {
        if ty == Type::Object && value.as_text().is_some_and(|id| !id.is_empty()) {
            let help = "give an object variable its value where the behavior is put on an object in a scene";
            problems.push(place().error("only a scene can name an object by its id").help(help));
            return None;
        }
        self.constant(ty, value, place, problems)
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
            let Some(ty) = Type::named(&variable.ty) else {
                let names: Vec<_> = Type::DECLARABLE.iter().map(|ty| ty.name()).collect();
                let error = place().key("type").error(format!("there is no type `{}`", variable.ty));
                problems.push(error.help(format!("the types are {}", names.join(", "))).suggest(&variable.ty, names));
                return None;
            };
            if shared && variable.local {
                problems.push(place().key("local").error("a shared variable cannot be local to a flow"));
            }
            if !shared && variable.setting {
                problems.push(place().key("setting").error("only a shared variable can be a setting"));
            }
            let value = (variable.value.as_ref())
                .and_then(|value| self.sceneless_constant(ty, value, || place().key("value"), problems))
                .unwrap_or_else(|| ty.default_value().to_constant());
            let slot = (shared || !variable.local).then_some(*next_slot);
            if slot.is_some() {
                let Some(next) = next_slot.checked_add(ty.slots().len() as u16) else {
                    problems.push(place().error(format!("there is room for {} variables at most", u16::MAX)));
                    return None;
                };
                *next_slot = next;
            }
            Some(VariableSymbol { ty, value, slot, setting: variable.setting })
        };
        variables.iter().map(|(id, variable)| (id.as_str(), declare(id, variable))).collect()
    }
}

fn by_id<'a, T>(
    files: &'a Files<T>,
    id: impl Fn(&'a T) -> &'a String,
    problems: &mut Vec<Diagnostic>,
) -> IndexMap<&'a str, Filed<'a, T>> {
    let mut found = IndexMap::<&str, Filed<T>>::new();
    for (file, document) in files.iter().filter(|(_, document)| !id(document).is_empty()) {
        let id = id(document).as_str();
        match found.get(id) {
            Some(first) => problems.push(id_taken(id, file, first.file)),
            None => drop(found.insert(id, Filed { file, document })),
        }
    }
    found.sort_unstable_keys();
    found
}
