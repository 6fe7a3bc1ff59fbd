//! Seeing a run at work, changing it, and going back in it.
//!
//! All of it follows from a run being a value. The [`Timeline`] replays any tick from a snapshot. A trace, a halt, an
//! inquiry and a profile are observers of a tick, which only read. They need a game that was compiled with probes.

mod condition;
mod coverage;
mod halt;
mod passing;
mod profile;
mod subject;
mod timeline;
mod trace;
mod why;

use slotmap::Key;
use spindle_formats::input::InputEvent;
use spindle_vm::{Counters, GraphId, InstanceKey, Occasion, Sight, Watch};

pub use condition::Condition;
pub use coverage::Coverage;
pub use halt::{Breakpoint, Halt, Only, Reason, Step};
pub use passing::{NodeRef, Spot};
pub use profile::{Batching, GraphProfile, Profile, Stopwatch};
pub use subject::{Context, Reading, Subject};
pub use timeline::{Change, Mark, News, Past, Timeline};
pub use trace::{Heard, NodeTrace, Trace};
pub use why::{Answer, Cause, Inquiry};

use crate::game::Game;
use crate::run::{Observer, Run, StartError, System};
use crate::state::State;
use crate::world::ObjectKey;
use halt::{Aim, Halter};
use passing::{Passing, Spots};
use profile::Profiler;

/// How many ticks before the one that is sought are traced.
const TRACED_LEAD: u64 = 30;

pub struct Debugger {
    pub breakpoints: Vec<Breakpoint>,
    /// Whether a fault goes by without a halt.
    pub passes_faults: bool,
    timeline: Timeline,
    /// What the next tick that is played or replayed runs.
    newest: Game,
    trace: Trace,
    halted: Option<Halted>,
    /// Where a step is to halt whose flow has gone to sleep, and that flow's instance.
    pursuit: Option<(Aim, InstanceKey)>,
    /// The tick that is being sought, and perhaps a spot of it.
    goal: Option<(u64, Option<Spot>)>,
    inquiry: Option<Inquiry>,
    profiler: Option<Profiler>,
}

/// The timeline is at the end of its tick.
struct Halted {
    halt: Halt,
    view: Run,
    /// That tick, begun, once it has been run again.
    begun: Option<Run>,
}

impl Debugger {
    /// The first scene is built, and hears `On start` with [`Self::start`].
    pub fn new(game: &Game, past: Past) -> Result<Self, StartError> {
        let (timeline, newest) = (Timeline::new(game, past)?, game.clone());
        let (breakpoints, passes_faults, trace, halted, pursuit, goal, inquiry, profiler) = Default::default();
        Ok(Self { breakpoints, passes_faults, timeline, newest, trace, halted, pursuit, goal, inquiry, profiler })
    }

    pub fn start(&mut self) {
        self.finish_tick(true);
    }

    /// The moment that is shown.
    pub fn run(&self) -> &Run {
        self.halted.as_ref().map_or(self.timeline.run(), |halted| &halted.view)
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.timeline.news)
    }

    pub fn halt(&self) -> Option<&Halt> {
        Some(&self.halted.as_ref()?.halt)
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// Traces another object from now on, or with the null key none.
    pub fn trace_object(&mut self, object: ObjectKey) {
        self.trace = Trace::of(object);
    }

    /// Traces the last ticks anew, and comes back to the moment that is shown.
    pub fn retrace(&mut self) {
        if self.goal.is_none() && self.timeline.run().is_between_ticks() {
            let (halt, inquiry) = (self.halted.take().map(|it| it.halt), self.inquiry.take());
            self.go_to(self.timeline.tick(), halt.as_ref().map(|it| it.spot));
            while self.goal.is_some() {
                self.work();
            }
            self.halted.iter_mut().zip(halt).for_each(|(halted, halt)| halted.halt = halt);
            self.inquiry = inquiry;
        }
    }

    pub fn newest(&self) -> &Game {
        &self.newest
    }

    /// Has the next tick that is played or replayed run a [successor](Game::successor) of the game.
    pub fn offer(&mut self, game: Game) {
        self.newest = game;
    }

    /// Changes the run now, or if a flow is halted, at the end of its tick.
    pub fn change(&mut self, change: Change) {
        self.settle();
        self.timeline.change(change);
    }

    /// Ends all that is about another moment than the timeline's.
    fn settle(&mut self) {
        (self.halted, self.goal) = (None, None);
        self.inquiry.take_if(|it| it.answer.is_none());
        if !self.timeline.run().is_between_ticks() {
            self.finish_tick(false);
        }
    }

    fn take_in_newest(&mut self) {
        self.settle();
        if !self.newest.is(self.timeline.run().game()) {
            self.pursuit = None;
            self.timeline.change(Change::Swap(self.newest.clone()));
        }
    }

    /// Plays a tick with new input, in place of all that is recorded after the present.
    pub fn play(&mut self, input: &[InputEvent]) {
        self.take_in_newest();
        if !self.timeline.run().has_quit() {
            self.begin_profile();
            self.timeline.begin_live(input);
            self.finish_tick(true);
        }
    }

    /// Plays the next recorded tick with the newest game. Returns whether there is one.
    pub fn replay(&mut self) -> bool {
        // From the very beginning, `On start` is that of the newest game too.
        let is_outdated = self.timeline.tick() == 0 && !self.newest.is(self.timeline.run().game());
        if is_outdated && self.timeline.changes().next().is_none() && self.timeline.restart(&self.newest).is_ok() {
            (self.halted, self.goal) = (None, None);
            self.timeline.news.push(News::Restarted);
            self.finish_tick(true);
            return true;
        }
        self.take_in_newest();
        let can_replay = self.timeline.can_replay();
        if can_replay {
            self.begin_profile();
            self.timeline.begin_recorded();
            self.finish_tick(true);
        }
        can_replay
    }

    fn begin_profile(&mut self) {
        self.profiler = self.profiler.take().map(|it| it.begin_tick(self.timeline.run().game()));
    }

    /// Runs the tick that is begun. One that is only gone through on the way to another `may_halt` not.
    fn finish_tick(&mut self, may_halt: bool) {
        let (tick, aim) = (self.timeline.tick(), self.pursuit.map_or(Aim::Nowhere, |(aim, _)| aim));
        let is_traced =
            !self.trace.object.is_null() && self.goal.is_none_or(|(goal, _)| goal <= tick + 4 * TRACED_LEAD);
        self.trace.begin_tick(tick);
        if !is_traced && self.breakpoints.is_empty() && aim == Aim::Nowhere && self.profiler.is_none() {
            return self.finish_unobserved(may_halt && !self.passes_faults);
        }
        let mut lookout = Lookout {
            trace: is_traced.then_some(&mut self.trace),
            halter: may_halt.then(|| Halter::new(&self.breakpoints, self.passes_faults, aim, None)),
            profiler: self.profiler.as_mut().filter(|_| may_halt && tick > 0),
            spots: Spots::default(),
        };
        let has_jumped = self.timeline.finish((is_traced || may_halt).then_some(&mut lookout));
        let found = lookout.halter.and_then(|it| it.found);
        if has_jumped && found.is_none() {
            self.trace = Trace::of(self.trace.object);
        }
        self.take_halt(found, None);
    }

    /// Only a tick that has had an error is run once more, to halt at its fault.
    fn finish_unobserved(&mut self, halts_at_faults: bool) {
        self.timeline.finish(None);
        let (tick, marks) = (self.timeline.tick(), self.timeline.marks());
        let mut own = marks[marks.partition_point(|it| it.0 < tick)..].iter().take_while(|it| it.0 == tick);
        if halts_at_faults && own.any(|it| it.1 == Mark::Fault) {
            self.run_again(Aim::Nowhere, None);
        }
    }

    fn take_halt(&mut self, found: Option<(Halt, State)>, begun: Option<Run>) {
        let store = &self.timeline.run().state.behaviors.store;
        self.pursuit.take_if(|(_, instance)| found.is_some() || store.waiting(*instance).next().is_none());
        self.halted = found.map(|(halt, state)| Halted { halt, view: self.timeline.run().showing(state), begun });
    }

    /// Runs the present tick again, apart from the timeline. Gives what the aim has noted.
    fn run_again(&mut self, aim: Aim, after: Option<Spot>) -> Option<Spot> {
        let tick = self.timeline.tick();
        let begun = self.halted.take().and_then(|it| it.begun).unwrap_or_else(|| self.timeline.begun(tick));
        self.trace.begin_tick(tick);
        let halter = Some(Halter::new(&self.breakpoints, self.passes_faults, aim, after));
        let mut lookout = Lookout { trace: Some(&mut self.trace), halter, profiler: None, spots: Spots::default() };
        begun.clone().finish_observed(&mut lookout);
        let Halter { found, noted, .. } = lookout.halter?;
        self.take_halt(found, Some(begun));
        noted
    }

    /// Goes on from a halt to the tick's next breakpoint or fault, or else to its end.
    pub fn resume(&mut self) {
        self.pursuit = None;
        if let Some(spot) = self.halt().map(|halt| halt.spot) {
            self.run_again(Aim::Nowhere, Some(spot));
        }
    }

    /// Goes on from a halt to the end of its tick, whatever is on the way.
    pub fn end_tick(&mut self) {
        self.pursuit = None;
        if self.halted.is_some() {
            self.run_again(Aim::At(Spot::NONE), None);
        }
    }

    /// Goes on from a halt. If its flow ends first, the tick does. If it waits, the step [goes on](Self::is_stepping).
    pub fn step(&mut self, step: Step) {
        let Some((aim, spot, instance)) = self.halt().map(|it| (it.aim(step), it.spot, it.instance)) else { return };
        self.inquiry.take_if(|it| it.answer.is_none());
        if step == Step::Back {
            let before = self.run_again(aim, None);
            self.run_again(Aim::At(before.unwrap_or(spot)), None);
        } else {
            self.pursuit = (aim != Aim::Nowhere).then_some((aim, instance));
            self.run_again(aim, Some(spot));
        }
    }

    /// Whether a step waits for later ticks to bring its flow on.
    pub fn is_stepping(&self) -> bool {
        self.pursuit.is_some()
    }

    /// Sets out for the end of a tick, or for a spot of it. [`Self::work`] gets there.
    pub fn go_to(&mut self, tick: u64, spot: Option<Spot>) {
        self.settle();
        let goal = tick.min(self.timeline.tape().ticks());
        (self.pursuit, self.goal) = (None, Some((goal, spot)));
        if self.timeline.approach(goal, if self.trace.object.is_null() { 0 } else { TRACED_LEAD }) {
            self.trace = Trace::of(self.trace.object);
        }
    }

    /// The tick that is being sought.
    pub fn goal(&self) -> Option<u64> {
        self.goal.map(|(tick, _)| tick)
    }

    /// Sets out to find what last changed a value before the moment that is shown. [`Self::work`] finds it.
    pub fn ask_why(&mut self, subject: Subject) {
        while self.goal.is_some() {
            self.work();
        }
        self.inquiry = Some(Inquiry::new(&self.timeline, subject, self.halt().map(|halt| halt.spot)));
    }

    pub fn inquiry(&self) -> Option<&Inquiry> {
        self.inquiry.as_ref()
    }

    /// Does about a tick of seeking or inquiring. Returns whether there was any to do.
    pub fn work(&mut self) -> bool {
        match (self.goal, &mut self.inquiry) {
            (Some(_), _) if !self.timeline.run().is_between_ticks() => self.finish_tick(false),
            (Some((goal, _)), _) if self.timeline.tick() < goal && self.timeline.can_replay() => {
                self.timeline.begin_recorded();
                self.finish_tick(false);
            }
            (Some((_, spot)), _) => {
                self.goal = None;
                spot.and_then(|spot| self.run_again(Aim::At(spot), None));
            }
            (None, Some(inquiry @ Inquiry { answer: None, .. })) => inquiry.work(&self.timeline),
            _ => return false,
        }
        true
    }

    /// Times the ticks that are played or replayed from now on, or with none stops that.
    pub fn set_stopwatch(&mut self, stopwatch: Option<Stopwatch>) {
        self.profiler = stopwatch.map(|it| Profiler::new(it, &self.newest));
    }

    pub fn is_profiling(&self) -> bool {
        self.profiler.is_some()
    }

    pub fn profile(&self) -> Option<Profile> {
        Some(self.profiler.as_ref()?.profile(&self.timeline.run().state))
    }
}

/// All that looks on in one tick. The trace ends where the tick halts.
struct Lookout<'a> {
    trace: Option<&'a mut Trace>,
    halter: Option<Halter<'a>>,
    profiler: Option<&'a mut Profiler>,
    spots: Spots,
}

impl Lookout<'_> {
    fn has_halted(&self) -> bool {
        self.halter.as_ref().is_some_and(|it| it.found.is_some())
    }
}

impl Observer for Lookout<'_> {
    fn watch(&mut self, state: &State, watch: &mut Watch) {
        self.trace.iter().for_each(|it| it.watch(state, watch));
        self.halter.iter_mut().for_each(|it| it.watch(state, watch));
        self.profiler.iter().for_each(|it| it.watch(watch));
    }

    fn see(&mut self, state: &State, sight: &Sight) {
        if self.has_halted() {
            return;
        }
        for passing in Passing::all(state, sight) {
            if !self.has_halted() {
                let spot = self.spots.next(sight);
                self.trace.iter_mut().for_each(|it| it.pass(&passing));
                self.halter.iter_mut().for_each(|it| it.pass(&passing, spot));
            }
        }
        if sight.occasion == Occasion::Fault {
            let spot = self.spots.next(sight);
            self.halter.iter_mut().for_each(|it| it.fault(state, sight, spot));
        }
        if sight.occasion != Occasion::Stop || self.has_halted() {
            self.trace.iter_mut().for_each(|it| it.settle(state));
        }
        self.profiler.iter_mut().for_each(|it| it.see(state, sight));
    }

    fn turn_to(&mut self, graph: GraphId) {
        self.profiler.iter_mut().for_each(|it| it.turn_to(Some(graph)));
    }

    fn stepped(&mut self, _: &State, system: System, counters: Counters) {
        self.profiler.iter_mut().for_each(|it| it.stepped(system, counters));
    }
}
