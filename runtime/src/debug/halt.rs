//! Breakpoints and stepping.
//!
//! No flow is ever really halted. The tick runs to its end, and a halt is a copy of the state from the moment that the
//! flow came by. A step runs the same tick again, and takes its copy a little later. So halting cannot change a result,
//! and stepping back costs no more than stepping on.

use spindle_formats::probes::Point;
use spindle_vm::{GraphId, InstanceKey, Origin, Sight, Watch};

use super::condition::Condition;
use super::passing::{NodeRef, Passing, Spot, inlined_calls, watch_all};
use super::subject::{Reading, look_up};
use crate::rooms::placed_as;
use crate::state::State;
use crate::world::ObjectKey;

/// How many calls of a stack are listed.
const MOST_CALLS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Breakpoint {
    pub node: NodeRef,
    pub condition: Condition,
    pub only: Option<Only>,
}

/// The one object that a breakpoint is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Only {
    /// By its id, which holds in every run.
    Placed(String),
    Spawned(ObjectKey),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// To the flow's next node, also within a function or a side.
    Into,
    Over,
    /// To the next node after the call that it is in.
    Out,
    /// To the node before, within this tick.
    Back,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Breakpoint,
    /// With why its condition cannot be told.
    BrokenCondition(String),
    Step,
    Fault(String),
}

/// A flow that is about to run a node, has just evaluated a pure one, or has come to a fault.
#[derive(Clone, Debug)]
pub struct Halt {
    pub reason: Reason,
    /// The node that it is at, and then the calls that it is in, each with the object that it runs on.
    pub stack: Vec<(NodeRef, ObjectKey)>,
    pub locals: Vec<(String, Reading)>,
    /// How many lines the tick has said so far.
    pub said: usize,
    pub(super) spot: Spot,
    pub(super) instance: InstanceKey,
    root: (InstanceKey, Origin),
    depth: usize,
}

/// Where to halt, beside breakpoints and faults.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    Nowhere,
    /// At the next node of the flows that have begun at an event, if it lies no deeper than this.
    Flow {
        root: (InstanceKey, Origin),
        deepest: usize,
    },
    /// There, and nowhere else.
    At(Spot),
    /// Nowhere, but the flow's last node before this spot is noted.
    Before {
        root: (InstanceKey, Origin),
        spot: Spot,
    },
}

impl Halt {
    pub(super) fn aim(&self, step: Step) -> Aim {
        let deepest = match step {
            Step::Into => Some(usize::MAX),
            Step::Over => Some(self.depth),
            Step::Out => self.depth.checked_sub(1),
            Step::Back => return Aim::Before { root: self.root, spot: self.spot },
        };
        deepest.map_or(Aim::Nowhere, |deepest| Aim::Flow { root: self.root, deepest })
    }

    fn new(state: &State, sight: &Sight, passing: Option<&Passing>, spot: Spot, reason: Reason) -> Self {
        let (game, store) = (&state.game, &state.behaviors.store);
        let frame = |instance, graph, node, calls: &[u32]| {
            let owner = store.owner_of(instance).unwrap_or_default();
            Vec::from_iter([node].iter().chain(calls).map(|&node| (NodeRef::of(game, graph, node), owner)))
        };
        let at = |instance, graph, pc| {
            frame(instance, graph, game.program().graph(graph).origins[pc], inlined_calls(game, graph, pc))
        };
        let mut stack = match passing {
            Some(Passing { probe, .. }) => frame(sight.instance, sight.graph, probe.node, &probe.calls),
            None => at(sight.instance, sight.graph, sight.pc),
        };
        stack[0].1 = passing.map_or(stack[0].1, Passing::object);
        stack.extend(sight.callers(store).take(MOST_CALLS).flat_map(|it| at(it.instance, it.graph, it.pc)));
        let root @ (instance, Origin { graph, node }) = sight.root(store);
        let event = frame(instance, graph, node, &[]);
        stack.extend(Some(event).filter(|event| event.last() != stack.last()).into_iter().flatten());
        let locals =
            passing.iter().flat_map(|it| it.probe.values.iter().map(|value| (value.name.clone(), it.read(value))));
        let (depth, said) = (passing.map_or(0, Passing::depth), state.outbox.pending());
        Self { reason, stack, locals: locals.collect(), said, spot, instance: sight.instance, root, depth }
    }
}

/// Looks for the first place to halt at in one tick.
pub(super) struct Halter<'a> {
    breakpoints: &'a [Breakpoint],
    passes_faults: bool,
    /// For each graph, the probes that have a breakpoint, each with its index.
    armed: Vec<Vec<(usize, usize)>>,
    aim: Aim,
    /// A spot that must have gone by first.
    after: Option<Spot>,
    /// See [`Aim::Before`].
    pub noted: Option<Spot>,
    pub found: Option<(Halt, State)>,
}

impl<'a> Halter<'a> {
    pub(super) fn new(breakpoints: &'a [Breakpoint], passes_faults: bool, aim: Aim, after: Option<Spot>) -> Self {
        Self { breakpoints, passes_faults, armed: Vec::new(), aim, after, noted: None, found: None }
    }

    pub(super) fn watch(&mut self, State { game, .. }: &State, watch: &mut Watch) {
        if self.aim != Aim::Nowhere || self.after.is_some() {
            watch_all(watch);
        }
        for (graph, watched) in (0..).map(GraphId).zip(&mut watch.graphs).filter(|_| !self.breakpoints.is_empty()) {
            let mut armed = Vec::new();
            for (index, breakpoint) in self.breakpoints.iter().enumerate() {
                let nodes: Vec<_> = breakpoint.node.within(game, graph).collect();
                let probes = if nodes.is_empty() { &[] } else { game.probes(graph) };
                let own = || probes.iter().enumerate().filter(|(_, probe)| nodes.contains(&probe.node));
                let is_pure = !own().any(|(_, probe)| probe.point.is_step());
                let halts = |point: Point| if is_pure { point == Point::Gave } else { point.is_step() };
                armed.extend(own().filter(|(_, probe)| halts(probe.point)).map(|(probe, _)| (probe, index)));
            }
            watched.rows = if armed.is_empty() { watched.rows } else { usize::MAX };
            self.armed.push(armed);
        }
    }

    /// Whether it is too early to halt here.
    fn waits(&mut self, spot: Spot) -> bool {
        let waits = self.after.is_some();
        self.after.take_if(|after| *after == spot);
        waits
    }

    pub(super) fn pass(&mut self, passing: &Passing, spot: Spot) {
        let is_next_of =
            |root| passing.probe.point.is_step() && passing.sight.root(&passing.state.behaviors.store) == root;
        let waits = self.waits(spot);
        let reason = match self.aim {
            _ if waits => None,
            Aim::At(wanted) => (spot == wanted).then_some(Reason::Step),
            Aim::Before { spot: end, root } => {
                if spot == end {
                    self.after = Some(end);
                } else if is_next_of(root) {
                    self.noted = Some(spot);
                }
                None
            }
            Aim::Flow { root, deepest } if is_next_of(root) && passing.depth() <= deepest => Some(Reason::Step),
            Aim::Flow { .. } | Aim::Nowhere => self.breaks(passing),
        };
        if let Some(reason) = reason {
            self.found =
                Some((Halt::new(passing.state, passing.sight, Some(passing), spot, reason), passing.state.clone()));
        }
    }

    pub(super) fn fault(&mut self, state: &State, sight: &Sight, spot: Spot) {
        let waits = self.waits(spot);
        let halts = match self.aim {
            _ if waits => false,
            Aim::At(wanted) => spot == wanted,
            Aim::Before { spot: end, .. } => {
                self.after = (spot == end).then_some(end);
                false
            }
            Aim::Flow { .. } | Aim::Nowhere => !self.passes_faults,
        };
        if halts {
            let cause = state.outbox.last_problem().map(|it| it.message.clone()).unwrap_or_default();
            self.found = Some((Halt::new(state, sight, None, spot, Reason::Fault(cause)), state.clone()));
        }
    }

    fn breaks(&self, passing: &Passing) -> Option<Reason> {
        let armed = self.armed.get(usize::from(passing.sight.graph.0))?.iter().filter(|it| it.0 == passing.index);
        armed.map(|&(_, index)| &self.breakpoints[index]).find_map(|breakpoint| {
            let (state, object) = (passing.state, passing.object());
            let is_meant = breakpoint.only.as_ref().is_none_or(|only| match only {
                Only::Placed(id) => placed_as(&state.world, object).is_some_and(|[_, own]| own == id),
                &Only::Spawned(key) => key == object,
            });
            let graphs = &state.game.pack().program.graphs;
            let graph = graphs.iter().find(|it| it.file == breakpoint.node.file && !it.code.is_empty());
            let context = Some((object, &*graph.unwrap_or(&graphs[usize::from(passing.sight.graph.0)]).id));
            let local = |name: &str| passing.probe.values.iter().find(|it| it.name == name).map(|it| passing.read(it));
            let value =
                |name: &str| Some(Reading::or_half(name, local).or_else(|| look_up(state, context, name))?.value);
            match is_meant.then(|| breakpoint.condition.holds(&value))? {
                Ok(holds) => holds.then_some(Reason::Breakpoint),
                Err(cause) => Some(Reason::BrokenCondition(cause)),
            }
        })
    }
}
