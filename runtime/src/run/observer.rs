//! Running a tick while someone looks on. An observer gets the state only to read, so it cannot change a result.

use std::sync::Arc;

use spindle_vm::{Call, Counters, GraphId, Host, Memory, Report, Sight, Slot, Trouble, Watch, WatchedGraph};

use super::Run;
use super::tick::{Phase, Stride};
use crate::state::State;
use crate::world::ObjectKey;

pub(crate) trait Observer {
    /// Adds the instances that it wants to see in this tick.
    fn watch(&mut self, state: &State, watch: &mut Watch);

    /// It may be shown others too.
    fn see(&mut self, state: &State, sight: &Sight);

    /// A graph's work begins, and lasts until the next one's or the end of the step.
    fn turn_to(&mut self, _graph: GraphId) {}

    /// A piece of the tick is done.
    fn stepped(&mut self, _state: &State, _system: System, _counters: Counters) {}
}

/// The parts of the engine that a tick goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum System {
    Input,
    Events,
    Machines,
    Physics,
    Overlaps,
    Animation,
    Cameras,
    Removal,
    Scenes,
    Checkpoints,
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "Input and UI",
            Self::Events => "Events and waits",
            Self::Machines => "Machines",
            Self::Physics => "Physics",
            Self::Overlaps => "Overlaps",
            Self::Animation => "Animations and tweens",
            Self::Cameras => "Cameras and effects",
            Self::Removal => "Removing objects, UI layout",
            Self::Scenes => "Loading scenes",
            Self::Checkpoints => "Restoring checkpoints",
        }
    }

    /// The one that has worked in a step from one phase to another. A phase's own work is done as it begins.
    fn between(before: Phase, after: Phase) -> Self {
        match (before, after) {
            (Phase::Input, _) => Self::Input,
            (Phase::Restored, _) | (_, Phase::Restored) => Self::Checkpoints,
            (Phase::Arrive, _) | (_, Phase::Unload { .. } | Phase::Build { .. } | Phase::Arrive) => Self::Scenes,
            (_, Phase::Machines(..)) => Self::Machines,
            (_, Phase::Physics) => Self::Physics,
            (_, Phase::Overlaps) => Self::Overlaps,
            (_, Phase::Animation) => Self::Animation,
            (Phase::LateTick(_), Phase::Destroy { .. }) => Self::Cameras,
            (Phase::Destroy { .. }, _) => Self::Removal,
            _ => Self::Events,
        }
    }
}

/// How a tick is being taken.
pub(super) struct Gait<'a> {
    pub stride: Stride,
    pub observer: Option<&'a mut dyn Observer>,
}

impl Gait<'_> {
    /// Has the machine do some work on the state.
    #[inline]
    pub(super) fn host<R>(&mut self, state: &mut State, work: impl FnOnce(&mut dyn Host) -> R) -> R {
        match &mut self.observer {
            None => work(state),
            Some(observer) => work(&mut Observed { state, observer: *observer }),
        }
    }
}

struct Observed<'a> {
    state: &'a mut State,
    observer: &'a mut dyn Observer,
}

impl Host for Observed<'_> {
    fn memory(&mut self) -> Memory<'_> {
        self.state.memory()
    }

    fn call(&mut self, import: usize, call: &mut Call) -> Result<(), Trouble> {
        self.state.call(import, call)
    }

    fn write_name(&self, object: ObjectKey, text: &mut String) {
        self.state.write_name(object, text);
    }

    fn has_tag(&self, object: ObjectKey, tag: Slot) -> bool {
        self.state.has_tag(object, tag)
    }

    fn count_with_tag(&self, tag: Slot) -> usize {
        self.state.count_with_tag(tag)
    }

    fn list_with_tag(&self, tag: Slot, objects: &mut Vec<ObjectKey>) {
        self.state.list_with_tag(tag, objects);
    }

    fn report(&mut self, report: Report) {
        self.state.report(report);
    }

    fn see(&mut self, sight: &Sight) {
        self.observer.see(self.state, sight);
    }

    fn turn_to(&mut self, graph: GraphId) {
        self.observer.turn_to(graph);
    }
}

impl Run {
    /// Like [`Self::finish_tick`].
    pub(crate) fn finish_observed(&mut self, observer: &mut dyn Observer) {
        let graph = |stops: &_| WatchedGraph { rows: 0, stops: Arc::clone(stops) };
        let mut watch = Watch { graphs: self.state.game.stops().iter().map(graph).collect(), ..Watch::default() };
        observer.watch(&self.state, &mut watch);
        self.machine.set_watch(Some(watch));
        observer.stepped(&self.state, System::between(self.phase, self.phase), self.counters());
        while !self.is_between_ticks() {
            let before = self.phase;
            self.advance(&mut Gait { stride: Stride::Table, observer: Some(observer) });
            observer.stepped(&self.state, System::between(before, self.phase), self.counters());
        }
        self.machine.set_watch(None);
    }

    /// A run to look at, with a state from the middle of this one's last tick.
    pub(crate) fn showing(&self, state: State) -> Self {
        let (machine, travellers) = (self.machine.clone(), Vec::new());
        Self { state, machine, phase: Phase::BetweenTicks, travellers, moment: self.moment }
    }
}
