//! Playing a project the plain way: node by node from its files, as the manual describes it.
//!
//! It shares no code with the compiler or the interpreters, and makes no attempt to be fast. Only for a node of the
//! engine that is a function of its inputs, such as `sin`, does it ask the engine. It is given only projects that
//! compile, and gives up where it meets what it does not know, or what may run away.

mod arithmetic;
mod calls;
mod collections;
mod engine;
mod expression;
mod flow;
mod inputs;
mod messages;
mod observe;
mod random;
mod tick;
mod value;
mod waits;
mod world;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::LazyLock;

use spindle_formats::nodes::NodeSpec;
use spindle_formats::{Table, Type};

pub(crate) use expression::{COMPARISON, RANKS};
pub(crate) use observe::Observer;
pub(crate) use world::PROPERTIES;

use crate::play;
use crate::project::{Keys, Project};
use crate::types::{Declared, Shapes};
use value::Val;

/// How much work there may be for one event, and in all. The first is well below the limit on loop rounds, so that
/// what the evaluator gets through must not fault.
const MOST_STEPS_AT_ONCE: usize = play::LOOP_ROUNDS as usize / 4;
const MOST_STEPS: usize = 150_000;

/// Why the evaluator gives up.
pub(crate) struct Unknown(pub String);

type Walk<T = ()> = Result<T, Unknown>;
type Variables = BTreeMap<String, Val>;

fn unknown<T>(what: impl Into<String>) -> Walk<T> {
    Err(Unknown(what.into()))
}

/// Whether the evaluator knows what an event or a node of the engine does.
pub(crate) fn knows(spec: &NodeSpec) -> bool {
    static FUNCTIONS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        play::library()
            .iter()
            .filter(|it| it.flows.is_empty() && !looks_up_an_asset(it))
            .map(|it| it.kind)
            .filter(|kind| play::registry().is_function(kind))
            .collect()
    });
    tick::EVENTS.contains(&spec.kind) || engine::NODES.contains(&spec.kind) || FUNCTIONS.contains(spec.kind)
}

/// What such a node gives depends on the project too.
fn looks_up_an_asset(spec: &NodeSpec) -> bool {
    spec.outputs.iter().any(|port| matches!(port.ty, Some(Type::Asset(_))))
}

struct Graph<'a> {
    id: &'a str,
    table: &'a Table,
    nodes: BTreeMap<&'a str, Node<'a>>,
    /// The event nodes that are not disabled, in the order of their ids.
    events: Vec<Node<'a>>,
    variables: Vec<Declared>,
}

#[derive(Clone, Copy)]
struct Node<'a> {
    id: &'a str,
    kind: &'a str,
    table: &'a Table,
    spec: &'static NodeSpec,
}

/// What a restart sets back, beside objects and variables.
struct Clocks {
    ticks: i64,
    /// The sum of the time scales so far.
    scales: f64,
    /// The time scale and the pause, in this tick and in the next.
    now: (f64, bool),
    next: (f64, bool),
}

pub(crate) struct Evaluator<'a> {
    project: &'a Project,
    shapes: &'a Shapes,
    /// In the order in which they hear an event.
    graphs: Vec<Graph<'a>>,
    shared: Variables,
    /// All that there have been. Objects, behaviors and flows are known by their places in these lists.
    objects: Vec<world::Object<'a>>,
    behaviors: Vec<world::Behavior<'a>>,
    flows: Vec<flow::Flow<'a>>,
    /// The objects that have not gone, in world order.
    order: Vec<usize>,
    created: u64,
    seed: u64,
    clocks: Clocks,
    /// Those that began first come first.
    sleepers: Vec<waits::Sleeper<'a>>,
    /// What is delivered when the phase ends.
    later: VecDeque<messages::Delivery>,
    /// Messages that wait for the end of the pause, each with its behavior.
    held: Vec<(usize, messages::Message)>,
    request: Option<tick::Request>,
    unloading: bool,
    has_quit: bool,
    /// The number of the tick that is being played, which no restart takes back.
    played: u32,
    /// For this event, and in all.
    steps: [usize; 2],
    /// How deep flows and values lie in each other on the native stack.
    depth: usize,
    log: Vec<String>,
}

impl Default for Clocks {
    fn default() -> Self {
        Self { ticks: 0, scales: 0.0, now: (1.0, false), next: (1.0, false) }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(project: &'a Project, shapes: &'a Shapes) -> Walk<Self> {
        let node = |(id, table): (&'a str, &'a Table)| {
            let spec = play::library().get(table.text("type"))?;
            Some((id, Node { id, kind: spec.kind, table, spec }))
        };
        let graph = |(id, table): (&'a str, &'a Table)| {
            let nodes: BTreeMap<_, _> = table.tables("nodes").filter_map(node).collect();
            let events = nodes.values().filter(|it| it.kind.starts_with("on_") && !it.is_disabled()).copied().collect();
            Graph { id, table, nodes, events, variables: shapes.declared(table, "variables") }
        };
        let mut graphs: Vec<_> = project.assets(".graph.toml").map(graph).collect();
        graphs.sort_by_key(|it| (it.table.get("order").and_then(Val::evident).map_or(0, |order| order.int()), it.id));
        if graphs.iter().any(|it| it.nodes.len() < it.table.tables("nodes").count()) {
            return unknown("a disabled node of no type");
        }
        if graphs.iter().flat_map(|it| &it.events).any(|node| !knows(node.spec)) {
            return unknown("an event");
        }
        let settings = project.tables.get("spindle.toml");
        if settings.is_some_and(|it| it.keys().any(|key| key != "format" && key != "limits")) {
            return unknown("a setting");
        }
        Ok(Self {
            project,
            shapes,
            graphs,
            shared: Variables::new(),
            objects: Vec::new(),
            behaviors: Vec::new(),
            flows: Vec::new(),
            order: Vec::new(),
            created: 0,
            seed: 0,
            clocks: Clocks::default(),
            sleepers: Vec::new(),
            later: VecDeque::new(),
            held: Vec::new(),
            request: None,
            unloading: false,
            has_quit: false,
            played: 0,
            steps: [0; 2],
            depth: 0,
            log: Vec::new(),
        })
    }

    /// Takes the lines that have been logged.
    pub(crate) fn log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }

    fn spend(&mut self, steps: usize) -> Walk {
        self.steps = self.steps.map(|it| it.saturating_add(steps));
        if self.steps[0] > MOST_STEPS_AT_ONCE || self.steps[1] > MOST_STEPS { unknown("too much work") } else { Ok(()) }
    }

    fn deeper<T>(&mut self, walk: impl FnOnce(&mut Self) -> Walk<T>) -> Walk<T> {
        const DEEPEST: usize = 60;
        if self.depth == DEEPEST {
            return unknown("too much work");
        }
        if self.depth == 0 {
            self.steps[0] = 0;
        }
        self.depth += 1;
        let outcome = walk(self);
        self.depth -= 1;
        outcome
    }

    fn graph(&self, id: &str) -> Option<usize> {
        self.graphs.iter().position(|graph| graph.id == id)
    }
}
