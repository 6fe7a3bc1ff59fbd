//! Where a run's time goes.
//!
//! Systems and graphs are timed as they run. Timing a node takes longer than most nodes do, so only every few ticks
//! some instances of each graph are watched, and those ticks do not count otherwise. That gives each node its share of
//! its graph's time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use spindle_formats::probes::Point;
use spindle_vm::{Counters, GraphId, Obstacle, Occasion, Origin, Sight, Unbatched, Watch};

use super::passing::{NodeRef, Passing};
use crate::game::Game;
use crate::run::{SWEPT_EVENTS, System};
use crate::state::State;

/// A prime, so that it meets what happens every few ticks as often as all else.
const TICKS_PER_SAMPLE: u64 = 7;
const SAMPLED_INSTANCES: usize = 48;
/// With fewer instances than this, the VM does not batch.
const SMALLEST_CROWD: usize = 8;

/// Any clock that runs on evenly.
pub type Stopwatch = Box<dyn Fn() -> Duration>;

/// All times are the mean of a tick, and all lists have the longest first.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub ticks: u64,
    /// Without the graphs that they set off.
    pub systems: Vec<(System, Duration)>,
    pub graphs: Vec<GraphProfile>,
}

#[derive(Clone, Debug)]
pub struct GraphProfile {
    pub file: String,
    pub instances: usize,
    pub time: Duration,
    pub batching: Batching,
    pub nodes: Vec<(NodeRef, Duration)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Batching {
    /// It hears no event that goes to all its instances.
    NoNeed,
    TooFew,
    Batched,
    /// Most of its runs are alone, from this node on, because it does that.
    Hindered {
        node: NodeRef,
        because: String,
    },
    /// Most are alone and no node is to blame, as with a breakpoint, or where few instances are awake.
    Scattered,
}

#[derive(Clone, Default)]
struct Tally {
    time: Duration,
    /// How many runs of its swept events were in blocks to their end, and how many not.
    runs: [u64; 2],
    /// For each node, how long it took while it was watched, and how often.
    nodes: BTreeMap<u32, (Duration, u32)>,
}

pub(super) struct Profiler {
    stopwatch: Stopwatch,
    game: Game,
    ticks: u64,
    systems: BTreeMap<System, Duration>,
    graphs: Vec<Tally>,
    /// When the last time was booked, and the graph that has been at work since. The first of this step, too.
    last: Duration,
    graph: Option<GraphId>,
    first_graph: Option<GraphId>,
    /// The step's time outside graphs.
    rest: Duration,
    counters: Option<Counters>,
    node: Option<Origin>,
    /// The least time between two stops, which is what watching costs.
    overhead: Duration,
}

impl Profiler {
    pub(super) fn new(stopwatch: Stopwatch, game: &Game) -> Self {
        Self {
            stopwatch,
            game: game.clone(),
            ticks: 0,
            systems: BTreeMap::new(),
            graphs: vec![Tally::default(); game.pack().program.graphs.len()],
            last: Duration::ZERO,
            graph: None,
            first_graph: None,
            rest: Duration::ZERO,
            counters: None,
            node: None,
            overhead: Duration::MAX,
        }
    }

    /// It begins anew after a hot swap.
    pub(super) fn begin_tick(self, game: &Game) -> Self {
        let it = if self.game.is(game) { self } else { Self::new(self.stopwatch, game) };
        Self { ticks: it.ticks + 1, last: (it.stopwatch)(), counters: None, ..it }
    }

    fn is_sampling(&self) -> bool {
        self.ticks.is_multiple_of(TICKS_PER_SAMPLE)
    }

    fn lap(&mut self) -> Duration {
        let now = (self.stopwatch)();
        now.saturating_sub(std::mem::replace(&mut self.last, now))
    }

    pub(super) fn watch(&self, watch: &mut Watch) {
        for graph in watch.graphs.iter_mut().filter(|_| self.is_sampling()) {
            graph.rows = graph.rows.max(SAMPLED_INSTANCES);
        }
    }

    pub(super) fn turn_to(&mut self, graph: Option<GraphId>) {
        let time = self.lap();
        if !self.is_sampling() {
            *self.graph.map_or(&mut self.rest, |it| &mut self.graphs[usize::from(it.0)].time) += time;
        }
        (self.graph, self.first_graph, self.node) = (graph, self.first_graph.or(graph), None);
    }

    pub(super) fn stepped(&mut self, system: System, now: Counters) {
        self.turn_to(None);
        *self.systems.entry(system).or_default() += std::mem::take(&mut self.rest);
        let (before, graph) = (self.counters.replace(now).unwrap_or(now), self.first_graph.take());
        if let Some(graph) = graph.filter(|_| !self.is_sampling()) {
            let [batched, alone] = &mut self.graphs[usize::from(graph.0)].runs;
            *batched += now.batched - before.batched;
            *alone += now.tails + now.scalar - before.tails - before.scalar;
        }
    }

    /// A pure node's probe comes after its work, and a flow node's before it.
    pub(super) fn see(&mut self, state: &State, sight: &Sight) {
        if !self.is_sampling() || sight.occasion == Occasion::Fault {
            return;
        }
        let (time, origin) = (self.lap(), |it: Passing| Origin { graph: sight.graph, node: it.probe.node });
        self.overhead = self.overhead.min(time);
        let pure = Passing::all(state, sight).next().filter(|it| it.probe.point == Point::Gave).map(origin);
        if let Some(Origin { graph, node }) = pure.or(self.node) {
            let (total, count) = self.graphs[usize::from(graph.0)].nodes.entry(node).or_default();
            (*total, *count) = (*total + time, count.saturating_add(1));
        }
        self.node = Passing::all(state, sight).filter(|it| it.probe.point.is_step()).last().map(origin).or(self.node);
        self.lap();
    }

    pub(super) fn profile(&self, state: &State) -> Profile {
        let ticks = self.ticks - self.ticks / TICKS_PER_SAMPLE;
        let mean = |time: Duration| time.div_f64(ticks.max(1) as f64);
        let mut systems: Vec<_> = self.systems.iter().map(|(&system, &time)| (system, mean(time))).collect();
        systems.sort_by_key(|it| Reverse(it.1));
        let graphs =
            (0..).map(GraphId).zip(&self.graphs).filter(|(_, it)| !it.time.is_zero() && self.game.is(&state.game));
        let graphs = graphs.map(|(graph, tally)| {
            let instances = state.behaviors.store.instances_before(graph, usize::MAX);
            let (file, time) = (self.game.program().graph(graph).file.clone(), mean(tally.time));
            GraphProfile {
                file,
                instances,
                time,
                batching: self.batching(graph, tally, instances),
                nodes: self.shares(graph, tally, time),
            }
        });
        let mut graphs: Vec<_> = graphs.collect();
        graphs.sort_by_key(|it| Reverse(it.time));
        Profile { ticks, systems, graphs }
    }

    fn shares(&self, graph: GraphId, tally: &Tally, time: Duration) -> Vec<(NodeRef, Duration)> {
        let mut weights = BTreeMap::<_, f64>::new();
        for (&node, &(total, count)) in &tally.nodes {
            let own = total.saturating_sub(self.overhead.saturating_mul(count)) + Duration::from_nanos(count.into());
            *weights.entry(NodeRef::of(&self.game, graph, node)).or_default() += own.as_secs_f64();
        }
        let sum: f64 = weights.values().sum();
        let mut shares: Vec<_> = weights.into_iter().map(|(node, weight)| (node, time.mul_f64(weight / sum))).collect();
        shares.sort_by_key(|it| Reverse(it.1));
        shares
    }

    fn batching(&self, graph: GraphId, tally: &Tally, instances: usize) -> Batching {
        let (program, [batched, alone]) = (self.game.program(), tally.runs);
        let swept = SWEPT_EVENTS.iter().filter_map(|name| self.game.event(name, ""));
        let events: Vec<_> = swept.filter(|&event| program.batching(graph, event).is_some()).collect();
        let node = |it: &Unbatched| program.graph(graph).origins[it.pc];
        let runs = |it: &Unbatched| tally.nodes.get(&node(it)).map_or(0, |it| it.1);
        let always = events.iter().find_map(|&event| program.batching(graph, event)?.err());
        // Of the nodes that take a run out of its block, it is the first of those that are come to most often.
        let mostly = || {
            let met = events.iter().flat_map(|&event| program.obstacles(graph, event)).filter(|it| runs(it) > 0);
            met.min_by_key(|it| (it.obstacle == Obstacle::ReadsOthers, Reverse(runs(it))))
        };
        match always.or_else(mostly) {
            _ if events.is_empty() => Batching::NoNeed,
            _ if instances < SMALLEST_CROWD => Batching::TooFew,
            _ if batched >= alone && always.is_none() => Batching::Batched,
            Some(it) => {
                Batching::Hindered { node: NodeRef::of(&self.game, graph, node(&it)), because: it.obstacle.to_string() }
            }
            None => Batching::Scattered,
        }
    }
}
