//! Waits and timers, by the game clock and the real one.

use super::flow::State;
use super::tick::Event;
use super::world::Life;
use super::{Evaluator, Walk};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task<'a> {
    Flow(usize),
    /// Its name, and its period if it repeats.
    Timer(&'a str, Option<f64>),
}

pub(super) struct Sleeper<'a> {
    /// The moment at which it began. No other has the same.
    number: usize,
    behavior: usize,
    task: Task<'a>,
    /// Whether it follows the real clock, and none while it stands still.
    pace: Option<bool>,
    /// When it ends by its clock, or while it stands still, how long it has left.
    end: f64,
}

/// Ends that differ by less are meant to be the same.
fn nanoseconds(seconds: f64) -> i64 {
    (seconds * 1e9).round() as i64
}

/// A microsecond short counts.
pub(super) fn has_reached(now: f64, end: f64) -> bool {
    nanoseconds(end) <= nanoseconds(now).saturating_add(1000)
}

impl<'a> Evaluator<'a> {
    pub(super) fn seconds(&self, real: bool) -> f64 {
        (if real { self.clocks.ticks as f64 } else { self.clocks.scales }) / 60.0
    }

    fn pace(&self, behavior: usize) -> Option<bool> {
        let object = self.behaviors[behavior].object;
        self.is_active(object).then(|| self.follows_real_clock(object))
    }

    fn now(&self, pace: Option<bool>) -> f64 {
        pace.map_or(0.0, |real| self.seconds(real))
    }

    /// A number that is greater than all before it.
    pub(super) fn moment(&mut self) -> usize {
        self.steps[1] += 1;
        self.steps[1]
    }

    pub(super) fn sleep(&mut self, behavior: usize, task: Task<'a>, seconds: f64) {
        let now = self.moment();
        self.sleep_since(now, behavior, task, seconds);
    }

    pub(super) fn sleep_since(&mut self, number: usize, behavior: usize, task: Task<'a>, seconds: f64) {
        let pace = self.pace(behavior);
        self.sleepers.push(Sleeper { number, behavior, task, pace, end: self.now(pace) + seconds.max(0.0) });
    }

    /// Takes each wait along to its behavior's clock, after that may have changed.
    pub(super) fn repace(&mut self) {
        for index in 0..self.sleepers.len() {
            let Sleeper { behavior, pace: old, end, .. } = self.sleepers[index];
            let new = self.pace(behavior);
            if new != old {
                (self.sleepers[index].pace, self.sleepers[index].end) = (new, self.now(new) + (end - self.now(old)));
            }
        }
    }

    pub(super) fn cancel_timer(&mut self, behavior: usize, name: &str) {
        self.sleepers
            .retain(|it| it.behavior != behavior || !matches!(it.task, Task::Timer(timer, _) if timer == name));
    }

    pub(super) fn forget_wait(&mut self, flow: usize) {
        self.sleepers.retain(|it| it.task != Task::Flow(flow));
    }

    /// The numbers of the sleepers that end in this tick, the earliest first, each with how late it is.
    pub(super) fn due(&self) -> Vec<(usize, f64)> {
        let running = self.sleepers.iter().filter(|it| it.pace.is_some_and(|real| real || !self.clocks.now.1));
        let due = running.filter(|it| has_reached(self.now(it.pace), it.end));
        let mut due: Vec<_> = due.map(|it| (it.number, self.now(it.pace) - it.end)).collect();
        due.sort_by_key(|&(number, late)| (nanoseconds(-late), number));
        due
    }

    pub(super) fn wake(&mut self, (number, late): (usize, f64)) -> Walk {
        let Some(index) = self.sleepers.iter().position(|it| it.number == number) else { return Ok(()) };
        let Sleeper { behavior, task, pace, .. } = self.sleepers[index];
        if !self.is_awake(behavior) {
            self.sleepers[index].end = self.now(pace);
            return Ok(());
        }
        self.sleepers.remove(index);
        match task {
            Task::Flow(flow) => self.run(flow),
            Task::Timer(name, period) => {
                period.inspect(|period| self.sleep(behavior, task, period - late));
                let event = Event { topic: Some(("name", name)), ..Event::new("on_timer", []) };
                self.hear(behavior, &event, |walker| walker.is_awake(behavior))
            }
        }
    }

    pub(super) fn end_flows_of_the_gone(&mut self) {
        let is_gone =
            |walker: &Self, behavior: usize| walker.objects[walker.behaviors[behavior].object].life == Life::Gone;
        for flow in 0..self.flows.len() {
            if !matches!(self.flows[flow].state, State::Ended) && is_gone(self, self.flows[flow].behavior) {
                self.abort(flow);
            }
        }
        let sleepers = std::mem::take(&mut self.sleepers);
        self.sleepers = sleepers.into_iter().filter(|it| !is_gone(self, it.behavior)).collect();
    }
}
