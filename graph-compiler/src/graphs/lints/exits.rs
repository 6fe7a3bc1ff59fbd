//! The nodes that load a scene: an entrance that the scene lacks, and a wait that the load cuts short.

use rustc_hash::{FxHashMap, FxHashSet};
use spindle_formats::containers::Source as Layer;
use spindle_formats::pack::{Behavior, Object, Pack, Tree};
use spindle_formats::schema::Property;
use spindle_formats::{Constant, Diagnostic, Place};

use super::{Drawing, place};
use crate::graphs::check::{CheckedNode, Control, Meaning, Source, Storage, among};
use crate::graphs::language::{Construct, ControlWord};
use crate::symbols::{GraphSymbol, Symbols};

/// What is known of a text input before the game runs.
#[derive(Clone)]
enum Known {
    Written(String),
    /// It is what each object has in the variable of this column, and else what that is declared with.
    Variable(u16, String),
}

#[derive(Default)]
pub(super) struct Exits {
    /// By graph: each node with its scene and its entrance.
    leads: FxHashMap<usize, Vec<(String, [Known; 2])>>,
    /// By graph: the first waits after a load.
    waits: FxHashMap<usize, Vec<String>>,
}

fn text(constant: &Constant) -> Option<&str> {
    if let Constant::Text(text) = constant { Some(text) } else { None }
}

impl Known {
    fn of(symbol: &GraphSymbol, nodes: &[CheckedNode], source: &Source) -> Option<Self> {
        match *source {
            Source::Constant(ref constant) => Some(Self::Written(text(constant)?.into())),
            Source::Wire { node, .. } => {
                let Meaning::Get(Storage::Own { column }) = nodes[node].meaning else { return None };
                let variable = symbol.variables.values().flatten().find(|it| it.slot == Some(column))?;
                Some(Self::Variable(column, text(&variable.value)?.into()))
            }
            _ => None,
        }
    }

    fn on<'a>(&'a self, behavior: &'a Behavior) -> &'a str {
        match self {
            Self::Written(text) => text,
            Self::Variable(column, declared) => {
                behavior.values.iter().find(|(it, _)| it == column).and_then(|(_, it)| text(it)).unwrap_or(declared)
            }
        }
    }
}

fn waits(node: &CheckedNode) -> bool {
    use Control::{Listen, Word};
    matches!(
        node.meaning,
        Meaning::Plain(Construct::Wait)
            | Meaning::Call { waits: true, .. }
            | Meaning::Control(Listen(_) | Word(ControlWord::WaitUntil))
    )
}

/// Each behavior of a tree with its object, and whether that would travel as it is stored.
fn behaviors(tree: &Tree) -> impl Iterator<Item = (&Behavior, &Object, bool)> {
    let mut kept = Vec::new();
    tree.objects.iter().flat_map(move |object| {
        let own = || object.values.contains(&(Property::KeepOnSceneLoad, Constant::Bool(true)));
        let is_kept = object.parent.map_or_else(own, |parent| kept[parent as usize]);
        kept.push(is_kept);
        object.behaviors.iter().map(move |behavior| (behavior, object, is_kept))
    })
}

impl Exits {
    pub(super) fn note(&mut self, graph: usize, drawing: &Drawing) {
        let nodes = drawing.nodes;
        let is_load = |node: &CheckedNode| matches!(node.meaning, Meaning::Call { loads_scene: true, .. });
        let mut pending = Vec::new();
        for (index, node) in among(nodes, drawing.rare).filter(|(_, node)| !node.disabled && is_load(node)) {
            pending.push(index);
            if let [Some(scene), Some(entrance)] =
                [0, 1].map(|input| Known::of(drawing.symbol, nodes, &node.inputs.get(input)?.source))
            {
                self.leads.entry(graph).or_default().push((node.id.into(), [scene, entrance]));
            }
        }
        let may_keep = |node: &CheckedNode| matches!(&node.meaning, Meaning::Properties { set, .. } if set.contains(&Property::KeepOnSceneLoad));
        if pending.is_empty() || drawing.nodes.iter().any(may_keep) {
            return;
        }
        let mut reached = vec![false; drawing.nodes.len()];
        while let Some(index) = pending.pop() {
            match &drawing.nodes[index] {
                _ if std::mem::replace(&mut reached[index], true) => {}
                node if waits(node) && !node.disabled => self.waits.entry(graph).or_default().push(node.id.into()),
                _ => pending.extend(drawing.next.of(index)),
            }
        }
    }

    pub(super) fn find_cut_waits(mut self, symbols: &Symbols, pack: &Pack, found: &mut Vec<Diagnostic>) {
        if self.waits.is_empty() {
            return;
        }
        // An asset that is placed may be kept there, or hang below what is.
        let placed: FxHashSet<_> = pack.scenes.iter().flat_map(behaviors).map(|(it, ..)| it.graph).collect();
        let spawned = pack.assets.iter().flat_map(behaviors).filter(|(it, ..)| !placed.contains(&it.graph));
        for (behavior, object, _) in pack.scenes.iter().flat_map(behaviors).chain(spawned).filter(|&(.., kept)| !kept) {
            let symbol = &symbols.graphs[behavior.graph as usize];
            for node in self.waits.remove(&(behavior.graph as usize)).unwrap_or_default() {
                let cause = format!("`{}` is not kept, so this wait ends with the scene that is left", object.name);
                let help =
                    "give the load a `transition`, do the rest in the next scene, or switch on `keep_on_scene_load`";
                found.push(place(symbol, &node).warning(cause).help(help));
            }
        }
    }

    pub(super) fn find_lost_entrances(&self, symbols: &Symbols, pack: &Pack, found: &mut Vec<Diagnostic>) {
        let mut ids = FxHashMap::<usize, FxHashSet<&str>>::default();
        let mut check = |scene: &str, entrance: &str, place: &dyn Fn() -> Place| {
            let index = symbols.scenes.get_index_of(scene).filter(|_| !entrance.is_empty())?;
            let objects = || pack.scenes[index].objects.iter().map(|object| object.id.as_str());
            let cause = format!("the scene `{scene}` has no object `{entrance}` to be the entrance");
            let is_there = ids.entry(index).or_insert_with(|| objects().collect()).contains(entrance);
            (!is_there).then(|| place().warning(cause).suggest(entrance, objects()))
        };
        for (graph, symbol) in symbols.graphs.values().enumerate() {
            for (node, known) in self.leads.get(&graph).into_iter().flatten() {
                if let [Known::Written(scene), Known::Written(entrance)] = known {
                    found.extend(check(scene, entrance, &|| place(symbol, node).key("with").key("entrance")));
                }
            }
        }
        for (tree, scene) in pack.scenes.iter().zip(symbols.scenes.values()).filter(|_| !self.leads.is_empty()) {
            for (behavior, object, _) in behaviors(tree) {
                let leads = self.leads.get(&(behavior.graph as usize));
                let place = || {
                    let is_in =
                        |id: &str| object.id.strip_prefix(id).is_some_and(|it| it.is_empty() || it.starts_with('/'));
                    let placed = scene.document.objects.iter().position(|placed| is_in(&placed.id));
                    placed.map_or(Place::file(scene.file), |index| Layer::Placed(index).place(scene.file))
                };
                for (_, known) in leads.into_iter().flatten() {
                    if !matches!(known, [Known::Written(_), Known::Written(_)]) {
                        found.extend(check(known[0].on(behavior), known[1].on(behavior), &place));
                    }
                }
            }
        }
    }
}
