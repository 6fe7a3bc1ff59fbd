//! The phases of a tick, as a state machine, so that a tick can be halted between any two events.
//!
//! A phase delivers the events that it is about, does its own work, and then delivers what those have caused.

use spindle_formats::events::{CHANGE, FIRST_LOOK};
use spindle_formats::machines::Stage;
use spindle_vm::{Arguments, Clock, EventId, InstanceKey, StateHasher};

use super::{Gait, Run};
use crate::agenda::{Delivery, Hearing, KEPT_ROOM};
use crate::animation;
use crate::camera;
use crate::checkpoints;
use crate::input::{self, InputEvent};
use crate::machines;
use crate::scenes::Request;
use crate::ui;
use crate::visuals;
use crate::world::ObjectKey;

const ON_TICK: &str = "on_tick.out";
const ON_LATE_TICK: &str = "on_late_tick.out";

/// The events that go to whole tables in every tick, and so are worth batching.
pub(crate) const SWEPT_EVENTS: &[&str] = &[
    ON_TICK,
    Stage::Decide.event(),
    Stage::Exit.event(),
    Stage::Enter.event(),
    Stage::Tick.event(),
    CHANGE,
    ON_LATE_TICK,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    BetweenTicks,
    Input,
    Waits,
    Tick(Sweep),
    Machines(Stage, Sweep),
    /// The step has been taken, and its collisions are being heard.
    Physics,
    Overlaps,
    Animation,
    Changes(Sweep),
    LateTick(Sweep),
    /// `told` of the doomed objects have been given their `On destroy`.
    Destroy {
        told: usize,
    },
    /// The scene is being left for `next`.
    Unload {
        told: usize,
        next: u32,
    },
    /// Only the travellers are left.
    Build {
        next: u32,
    },
    /// A scene has been built, and hears `On start`.
    Arrive,
    /// The run is back at a checkpoint, and hears of it.
    Restored,
    Quit,
}

/// How far an event has come on its way through the graphs that hear it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sweep {
    event: Option<EventId>,
    listener: usize,
    row: usize,
}

/// How much of a sweep is one step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stride {
    Row,
    Table,
}

impl Run {
    pub(super) fn read_input(&mut self, events: &[InputEvent]) {
        let state = &mut self.state;
        (self.phase, self.moment) = (Phase::Input, self.moment + 1);
        state.outbox.begin_tick();
        state.time.advance();
        let time = &state.time;
        state.behaviors.store.set_time(time.seconds(Clock::Game), time.seconds(Clock::Real), time.is_paused());
        state.sounds.advance(&state.world, time.is_paused());
        input::begin_tick(state, events);
    }

    /// Returns whether the tick has more to do.
    pub(super) fn advance(&mut self, gait: &mut Gait) -> bool {
        if self.is_between_ticks() {
            return false;
        }
        if let Some(delivery) = self.state.agenda.now.pop_front() {
            self.deliver(delivery, gait);
        } else if !self.work(gait) && (self.is_between_scenes() || !self.promote()) {
            if !self.is_between_scenes() {
                self.state.physics.end_phase(&self.state.world);
                self.state.overlaps.end_phase(&self.state.world);
            }
            self.phase = self.next_phase();
            if self.is_between_ticks() {
                ui::arrange(&mut self.state);
                checkpoints::capture(&mut self.state);
            }
        }
        !self.is_between_ticks()
    }

    /// Returns whether the phase has caused anything that is still to be heard.
    fn promote(&mut self) -> bool {
        self.state.agenda.collect_messages(&mut self.state.behaviors.store);
        self.state.agenda.promote(&self.state.world)
    }

    /// What is caused between two scenes waits for the next one.
    fn is_between_scenes(&self) -> bool {
        matches!(self.phase, Phase::Unload { .. } | Phase::Build { .. })
    }

    pub(crate) fn is_between_ticks(&self) -> bool {
        matches!(self.phase, Phase::BetweenTicks | Phase::Quit)
    }

    /// Does a piece of the phase's own work. Returns whether there was any.
    fn work(&mut self, gait: &mut Gait) -> bool {
        let mut phase = self.phase;
        let worked = match &mut phase {
            Phase::Input => input::route_next(&mut self.state),
            Phase::Waits | Phase::Animation => gait.host(&mut self.state, |host| self.machine.wake_next(host)),
            Phase::Tick(sweep) | Phase::Changes(sweep) | Phase::LateTick(sweep) => self.sweep(sweep, gait),
            Phase::Machines(stage, sweep) => self.sweep(sweep, gait) || self.next_stage(stage, sweep),
            Phase::Physics => self.state.physics.tell_next(&self.state.world, &mut self.state.agenda),
            Phase::Overlaps => self.state.overlaps.tell_next(&self.state.world, &mut self.state.agenda),
            Phase::Destroy { told } | Phase::Unload { told, .. } => self.tell_doomed(told),
            Phase::BetweenTicks | Phase::Build { .. } | Phase::Arrive | Phase::Restored | Phase::Quit => false,
        };
        self.phase = phase;
        worked
    }

    /// Ends the phase, and begins the next.
    fn next_phase(&mut self) -> Phase {
        let sweep = |name| Sweep { event: self.state.game.event(name, ""), listener: 0, row: 0 };
        match self.phase {
            Phase::Input => Phase::Waits,
            Phase::Waits => Phase::Tick(sweep(ON_TICK)),
            Phase::Tick(_) if self.state.game.has_machines() => {
                Phase::Machines(Stage::Decide, self.begin_stage(Stage::Decide))
            }
            Phase::Tick(_) | Phase::Machines(..) => {
                let state = &mut self.state;
                state.physics.step(&mut state.world, state.time.delta(Clock::Game), &mut state.outbox);
                Phase::Physics
            }
            Phase::Physics => {
                let state = &mut self.state;
                state.overlaps.test(&state.world, state.time.is_paused(), &mut state.outbox);
                Phase::Overlaps
            }
            Phase::Overlaps => {
                animation::advance(&mut self.state);
                Phase::Animation
            }
            Phase::Animation => Phase::Changes(sweep(CHANGE)),
            Phase::Changes(_) => Phase::LateTick(sweep(ON_LATE_TICK)),
            Phase::LateTick(_) => {
                camera::follow(&mut self.state);
                visuals::advance(&mut self.state);
                Phase::Destroy { told: 0 }
            }
            Phase::Destroy { .. } => {
                self.remove_doomed();
                match self.state.scenes.take_due() {
                    None => Phase::BetweenTicks,
                    Some(Request::Quit) => Phase::Quit,
                    Some(Request::Restart(scene)) => self.restart(scene),
                    Some(Request::Resume) => self.resume(),
                    Some(Request::Restore) => {
                        checkpoints::restore(&mut self.state);
                        self.moment += 2;
                        Phase::Restored
                    }
                    Some(Request::Load(destination, _)) => self.unload(destination.scene),
                }
            }
            Phase::Unload { next, .. } => self.tear_down(next),
            Phase::Build { next } => self.arrive(next, None),
            Phase::Arrive => {
                camera::follow(&mut self.state);
                self.state.physics.enter_scene(&self.state.world);
                self.state.overlaps.enter_scene(&self.state.world);
                Phase::BetweenTicks
            }
            Phase::BetweenTicks | Phase::Restored | Phase::Quit => Phase::BetweenTicks,
        }
    }

    /// Goes on to the next stage of the machines' phase. Returns whether there is one.
    fn next_stage(&mut self, stage: &mut Stage, sweep: &mut Sweep) -> bool {
        let Some(&next) = Stage::ALL.get(*stage as usize + 1) else { return false };
        (*stage, *sweep) = (next, self.begin_stage(next));
        true
    }

    fn begin_stage(&mut self, stage: Stage) -> Sweep {
        machines::prepare(&mut self.state, stage);
        Sweep { event: self.state.game.event(stage.event(), ""), listener: 0, row: 0 }
    }

    fn sweep(&mut self, sweep: &mut Sweep, gait: &mut Gait) -> bool {
        let Some(event) = sweep.event else { return false };
        let Some(&graph) = self.state.game.program().listeners(event).get(sweep.listener) else { return false };
        let rows = self.state.behaviors.store.rows(graph);
        let end = if gait.stride == Stride::Row { rows.min(sweep.row + 1) } else { rows };
        let [game, real] = [Clock::Game, Clock::Real].map(|clock| [self.state.time.delta(clock).to_bits()]);
        let arguments = Arguments::by_clock(&game, &real);
        gait.host(&mut self.state, |host| self.machine.sweep(host, graph, sweep.row..end, event, arguments));
        (sweep.listener, sweep.row) = if end == rows { (sweep.listener + 1, 0) } else { (sweep.listener, end) };
        true
    }

    /// Has the objects that were destroyed since the last call hear of it, in world order.
    fn tell_doomed(&mut self, told: &mut usize) -> bool {
        let state = &mut self.state;
        let world = &mut state.world;
        let first = std::mem::replace(told, world.doomed.len());
        if first == *told {
            return false;
        }
        let mut doomed = std::mem::take(&mut world.doomed);
        world.sort(&mut doomed[first..]);
        world.doomed = doomed;
        let event = state.game.event("on_destroy.out", "");
        // What is spawned while the scene unloads goes with it, unheard.
        let heard = |&&object: &&ObjectKey| state.scenes.unloading.is_none_or(|last| world.number(object) <= last);
        for &object in
            world.doomed[first..].iter().filter(heard).filter(|&&it| state.behaviors.store.first_on(it).is_some())
        {
            state.agenda.tell(object, event, Hearing::Enabled, &[state.scenes.unloading.is_some().into()]);
        }
        true
    }

    fn remove_doomed(&mut self) {
        let state = &mut self.state;
        if !state.world.doomed.is_empty() {
            let mut doomed = std::mem::take(&mut state.world.doomed);
            state.remove(&doomed);
            doomed.clear();
            state.world.doomed = doomed;
            state.behaviors.close_gaps(&mut state.world);
        }
    }

    fn deliver(&mut self, delivery: Delivery, gait: &mut Gait) {
        match delivery {
            Delivery::Messages(count) => {
                let now = if gait.stride == Stride::Row { 1 } else { count };
                if now < count {
                    self.state.agenda.now.push_front(Delivery::Messages(count - now));
                }
                gait.host(&mut self.state, |host| self.machine.deliver(host, now));
            }
            Delivery::StartScene => animation::start_scene(&mut self.state),
            Delivery::Start(object) => {
                if self.state.agenda.now.is_empty() {
                    self.state.agenda.now.shrink_to(KEPT_ROOM);
                }
                animation::start_object(&mut self.state, object);
                let events = [FIRST_LOOK, "on_start.out"].map(|name| self.state.game.event(name, ""));
                self.each_instance(object, |run, instance| {
                    if run.state.world.is_active(object) && run.state.behaviors.store.start(instance) {
                        for event in events {
                            run.hear(gait, instance, event, Arguments::default(), |run| {
                                run.state.world.is_valid(object)
                            });
                        }
                    }
                });
            }
            Delivery::To { object, event, hearing, arguments } => {
                let arguments = self.state.agenda.arguments(arguments);
                self.each_instance(object, |run, instance| {
                    run.hear(
                        gait,
                        instance,
                        Some(event),
                        Arguments::new(&arguments),
                        |Self { state, .. }| match hearing {
                            Hearing::Awake => state.behaviors.store.is_awake(instance),
                            Hearing::Active => state.world.is_active(object),
                            Hearing::Enabled => {
                                state.world.record(object).is_some_and(|record| record.effective.enabled)
                            }
                        },
                    );
                });
            }
            Delivery::Input { graph, event } => {
                for row in 0..self.state.behaviors.store.rows(graph) {
                    if self.state.input.is_taken() {
                        break;
                    }
                    let arguments = Arguments::default();
                    gait.host(&mut self.state, |host| self.machine.sweep(host, graph, row..row + 1, event, arguments));
                }
            }
            Delivery::ToAll(event) => {
                let mut sweep = Sweep { event: Some(event), listener: 0, row: 0 };
                let stride = std::mem::replace(&mut gait.stride, Stride::Table);
                while self.sweep(&mut sweep, gait) {}
                gait.stride = stride;
            }
        }
    }

    fn each_instance(&mut self, object: ObjectKey, mut visit: impl FnMut(&mut Self, InstanceKey)) {
        let mut next = self.state.behaviors.store.first_on(object);
        while let Some(instance) = next {
            next = self.state.behaviors.store.next_on(instance);
            visit(self, instance);
        }
    }

    /// Runs an instance's nodes for an event, for as long as it `hears`.
    fn hear(
        &mut self,
        gait: &mut Gait,
        instance: InstanceKey,
        event: Option<EventId>,
        arguments: Arguments,
        hears: impl Fn(&Self) -> bool,
    ) {
        let Some((graph, event)) = self.state.behaviors.store.graph_of(instance).zip(event) else { return };
        for index in 0.. {
            match self.state.game.program().handlers(graph, event).get(index) {
                Some(&handler) if hears(self) => {
                    gait.host(&mut self.state, |host| self.machine.start(host, instance, handler, arguments));
                }
                _ => break,
            }
        }
    }

    pub(super) fn hash_phase(&self, hasher: &mut StateHasher) {
        let sweep = |sweep: Sweep| {
            let graph = sweep.event.and_then(|event| self.state.game.program().listeners(event).get(sweep.listener));
            [sweep.listener, graph.map_or(0, |&graph| self.state.behaviors.store.instances_before(graph, sweep.row))]
        };
        let (name, progress) = match self.phase {
            Phase::BetweenTicks => ("between ticks", [0; 2]),
            Phase::Input => ("input", [0; 2]),
            Phase::Waits => ("waits", [0; 2]),
            Phase::Tick(it) => ("tick", sweep(it)),
            Phase::Animation => ("animation", [0; 2]),
            Phase::Machines(stage, it) => (stage.event(), sweep(it)),
            Phase::Physics => ("physics", [0; 2]),
            Phase::Overlaps => ("overlaps", [0; 2]),
            Phase::Changes(it) => ("changes", sweep(it)),
            Phase::LateTick(it) => ("late tick", sweep(it)),
            Phase::Destroy { told } => ("destroy", [told, 0]),
            Phase::Unload { told, next } => (self.state.game.pack().scenes[next as usize].id.as_str(), [told, 1]),
            Phase::Build { next } => (self.state.game.pack().scenes[next as usize].id.as_str(), [0, 2]),
            Phase::Arrive => ("arrive", [0; 2]),
            Phase::Restored => ("restored", [0; 2]),
            Phase::Quit => ("quit", [0; 2]),
        };
        hasher.text(name);
        progress.into_iter().for_each(|count| hasher.count(count));
    }
}
