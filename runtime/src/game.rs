//! A pack that has been checked and linked, and is ready to be run any number of times.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use spindle_formats::AssetKind;
use spindle_formats::documents::DrawingLayer;
use spindle_formats::events;
use spindle_formats::machines::Stage;
use spindle_formats::pack::{Pack, Tree};
use spindle_formats::probes::Probe;
use spindle_formats::schema::fields;
use spindle_vm::{EventId, GraphId, LinkError, Linked, Obstacle, Unbatched};

use crate::input::pointer::EVENTS as POINTER_EVENTS;
use crate::nodes::{Body, Registry};
use crate::run::SWEPT_EVENTS;
use crate::survey::Survey;
use crate::text::Fonts;
use crate::tiles::Legend;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error("the bytecode hears `{0}`, which this engine does not have in that form")]
    Event(String),
    #[error("the game is damaged: {0}")]
    Damaged(String),
    #[error("{0} cannot change while the game runs")]
    Misfit(String),
}

/// Cloning it shares it.
#[derive(Clone, Debug)]
pub struct Game(Arc<Loaded>);

#[derive(Debug)]
struct Loaded {
    pack: Pack,
    program: Arc<Linked>,
    /// One for each of the program's imports.
    bodies: Vec<Body>,
    default_layer: u32,
    fonts: Arc<Fonts>,
    /// One for each of the pack's tile maps.
    legends: Arc<[Legend]>,
    /// Those of the scenes, and then those of the assets.
    surveys: Vec<Survey>,
    /// For each graph, the instructions that have a probe.
    stops: Vec<Arc<[bool]>>,
    /// By name, then by topic.
    events: BTreeMap<String, BTreeMap<String, EventId>>,
    /// The graphs that hear of the pointer on their objects.
    pointer_graphs: FixedBitSet,
}

/// A scene or an asset of the pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TreeId {
    Scene(u32),
    Asset(u32),
}

impl Game {
    pub fn load(pack: Pack, registry: &Registry) -> Result<Self, LoadError> {
        Self::link(pack, registry, None)
    }

    /// Another version of this game, which a run of it can be [swapped](crate::Run::hot_swap) to. It may differ in its
    /// code, and in the values that objects give their behaviors.
    pub fn successor(&self, pack: Pack, registry: &Registry) -> Result<Self, LoadError> {
        Self::link(pack, registry, Some(self))
    }

    /// Whether both are one loading of one pack.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn link(pack: Pack, registry: &Registry, earlier: Option<&Self>) -> Result<Self, LoadError> {
        let bind = |import: &_| registry.function(import).map(|function| (function.binding, function.formula()));
        let swept = |event: &str| SWEPT_EVENTS.contains(&event) || event == events::MESSAGE;
        let program = Linked::new(pack.program.clone(), &fields(), bind, swept)?;
        pack.validate().map_err(LoadError::Damaged)?;
        earlier.and_then(|it| it.pack().misfit(&pack)).map_or(Ok(()), |what| Err(LoadError::Misfit(what)))?;
        let bodies = pack.program.imports.iter().filter_map(|it| Some(registry.function(it)?.body)).collect();
        let mut events = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (index, event) in (0..).zip(&pack.program.events) {
            if !registry.sends(event) {
                return Err(LoadError::Event(event.name.clone()));
            }
            events.entry(event.name.clone()).or_default().insert(event.topic.clone(), EventId(index));
        }
        let heard = POINTER_EVENTS.iter().filter_map(|&name| events.get(name)).flat_map(BTreeMap::values);
        let pointer_graphs = heard.flat_map(|&it| program.listeners(it)).map(|it| usize::from(it.0)).collect();
        let default_layer =
            pack.settings.drawing_layers.iter().take_while(|it| it.id != DrawingLayer::DEFAULT).count() as u32;
        Ok(Self(Arc::new(Loaded {
            legends: earlier.map_or_else(|| Legend::all(&pack).into(), |it| it.0.legends.clone()),
            fonts: earlier.map(|it| it.0.fonts.clone()).unwrap_or_default(),
            surveys: pack.scenes.iter().chain(&pack.assets).map(Survey::of).collect(),
            stops: stops(&pack),
            pack,
            default_layer,
            program: Arc::new(program),
            bodies,
            events,
            pointer_graphs,
        })))
    }

    pub fn pack(&self) -> &Pack {
        &self.0.pack
    }

    /// For each event that goes to all of a graph's instances at once: that it is batched, or why it is not.
    pub fn batching(&self, graph: &str) -> Vec<String> {
        let Some(graph) = self.graph(graph) else { return Vec::new() };
        let describe = |name: &&str| {
            let verdict = match self.program().batching(graph, self.event(name, "")?)? {
                Ok(()) => "batched".to_owned(),
                Err(Unbatched { obstacle, pc }) => {
                    let always = if obstacle == Obstacle::TooManyValues { "" } else { "always " };
                    let node = self.program().graph(graph).node_at(pc);
                    format!("not batched, because at `{node}` it {always}{obstacle}")
                }
            };
            Some(format!("{name} is {verdict}"))
        };
        SWEPT_EVENTS.iter().filter_map(describe).collect()
    }

    pub(crate) fn program(&self) -> &Arc<Linked> {
        &self.0.program
    }

    pub(crate) fn stops(&self) -> &[Arc<[bool]>] {
        &self.0.stops
    }

    /// Sorted by instruction.
    pub(crate) fn probes(&self, graph: GraphId) -> &[Probe] {
        self.pack().probes.graphs.get(usize::from(graph.0)).map_or(&[], Vec::as_slice)
    }

    /// Its place among the drawing layers, from the back.
    pub(crate) fn default_layer(&self) -> u32 {
        self.0.default_layer
    }

    pub(crate) fn fonts(&self) -> &Fonts {
        &self.0.fonts
    }

    pub(crate) fn legend(&self, tile_map: u32) -> &Legend {
        &self.0.legends[tile_map as usize]
    }

    pub(crate) fn body(&self, import: usize) -> Body {
        self.0.bodies[import]
    }

    /// An event as `type.output`, if any graph hears it on this topic.
    pub(crate) fn event(&self, name: &str, topic: &str) -> Option<EventId> {
        let topics = self.0.events.get(name)?;
        if topic.is_empty() {
            // To compare an empty text, which points at no memory, takes the C library a hundred times as long.
            return topics.first_key_value().filter(|(first, _)| first.is_empty()).map(|(_, &event)| event);
        }
        topics.get(topic).copied()
    }

    /// The topics on which any graph hears an event.
    pub(crate) fn topics(&self, name: &str) -> impl Iterator<Item = (&str, EventId)> {
        self.0.events.get(name).into_iter().flatten().map(|(topic, &event)| (topic.as_str(), event))
    }

    pub(crate) fn pointer_graphs(&self) -> &FixedBitSet {
        &self.0.pointer_graphs
    }

    /// Whether it has any state machine, local or global.
    pub(crate) fn has_machines(&self) -> bool {
        !self.pack().machines.is_empty() || self.0.events.contains_key(Stage::Decide.event())
    }

    pub(crate) fn graph(&self, id: &str) -> Option<GraphId> {
        self.pack().program.graphs.iter().position(|graph| graph.id == id).map(|index| GraphId(index as u16))
    }

    pub(crate) fn tree(&self, id: TreeId) -> &Tree {
        match id {
            TreeId::Scene(index) => &self.pack().scenes[index as usize],
            TreeId::Asset(index) => &self.pack().assets[index as usize],
        }
    }

    pub(crate) fn survey(&self, id: TreeId) -> &Survey {
        match id {
            TreeId::Scene(index) => &self.0.surveys[index as usize],
            TreeId::Asset(index) => &self.0.surveys[self.pack().scenes.len() + index as usize],
        }
    }

    /// The index of an asset among those of its kind.
    pub(crate) fn find(&self, kind: AssetKind, id: &str) -> Option<u32> {
        if id.is_empty() {
            return None;
        } else if !AssetKind::SORTED.contains(&kind) {
            return (0..self.pack().count(kind)).find(|&index| self.pack().id(kind, index) == id);
        }
        let (mut low, mut high) = (0, self.pack().count(kind));
        while low < high {
            let middle = low.midpoint(high);
            match self.pack().id(kind, middle).cmp(id) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

fn stops(pack: &Pack) -> Vec<Arc<[bool]>> {
    let of_graph = |(index, graph): (usize, &spindle_vm::Graph)| {
        let probes = pack.probes.graphs.get(index).map_or(&[][..], Vec::as_slice);
        let mut stops = vec![false; if probes.is_empty() { 0 } else { graph.code.len() }];
        probes.iter().for_each(|probe| stops[probe.pc as usize] = true);
        stops.into()
    };
    pack.program.graphs.iter().enumerate().map(of_graph).collect()
}
