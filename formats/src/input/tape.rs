//! The input of a whole run.

use super::InputEvent;

/// Ticks count from 1, through restarts and checkpoints too. One without input takes no room.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tape {
    events: Vec<InputEvent>,
    /// That of each event.
    ticks: Vec<u64>,
    length: u64,
}

impl Tape {
    /// How many ticks it has.
    pub fn ticks(&self) -> u64 {
        self.length
    }

    /// There is none past its end.
    pub fn input(&self, tick: u64) -> &[InputEvent] {
        &self.events[self.ticks.partition_point(|&it| it < tick)..self.ticks.partition_point(|&it| it <= tick)]
    }

    /// Each event with its tick.
    pub fn events(&self) -> impl Iterator<Item = (u64, InputEvent)> {
        self.ticks.iter().copied().zip(self.events.iter().copied())
    }

    /// Adds a tick.
    pub fn push(&mut self, events: &[InputEvent]) {
        self.length += 1;
        self.events.extend(events);
        self.ticks.resize(self.events.len(), self.length);
    }

    /// Cuts it short, or adds ticks without input.
    pub fn resize(&mut self, ticks: u64) {
        let kept = self.ticks.partition_point(|&it| it <= ticks);
        self.events.truncate(kept);
        self.ticks.truncate(kept);
        self.length = ticks;
    }

    /// Adds an event to its last tick or a later one.
    pub fn add(&mut self, tick: u64, event: InputEvent) {
        self.length = self.length.max(tick);
        self.events.push(event);
        self.ticks.push(self.length);
    }
}
