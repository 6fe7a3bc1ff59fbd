//! The clocks.

use spindle_vm::{Clock, StateHasher, Trouble};

use crate::nodes::{events, nodes};

/// Beyond this, a tick would stand for more game time than anything can be simulated in.
const FASTEST: f64 = 1000.0;

#[derive(Clone, Debug)]
pub(crate) struct Time {
    ticks_per_second: f64,
    pub ticks: u64,
    /// The sum of the time scales of all ticks that were not paused. Adding deltas instead would let rounding pile up.
    scales: f64,
    now: Flow,
    next: Flow,
}

/// How time goes by in one tick.
#[derive(Clone, Copy, Debug)]
struct Flow {
    scale: f64,
    paused: bool,
}

impl Time {
    pub(crate) fn new(ticks_per_second: u32) -> Self {
        let flow = Flow { scale: 1.0, paused: false };
        Self { ticks_per_second: ticks_per_second.into(), ticks: 0, scales: 0.0, now: flow, next: flow }
    }

    pub(crate) fn advance(&mut self) {
        self.ticks += 1;
        self.now = self.next;
        if !self.now.paused {
            self.scales += self.now.scale;
        }
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.now.paused
    }

    pub(crate) fn will_be_paused(&self) -> bool {
        self.next.paused
    }

    pub(crate) fn pause(&mut self) {
        self.next.paused = true;
    }

    pub(crate) fn lift_pause(&mut self) {
        self.next.paused = false;
    }

    pub(crate) fn seconds(&self, clock: Clock) -> f64 {
        (if clock == Clock::Game { self.scales } else { self.ticks as f64 }) / self.ticks_per_second
    }

    /// How far a clock has gone on in this tick.
    pub(crate) fn delta(&self, clock: Clock) -> f64 {
        let length = 1.0 / self.ticks_per_second;
        match clock {
            Clock::Game if self.now.paused => 0.0,
            Clock::Game => length * self.now.scale,
            Clock::Real => length,
        }
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.int(self.ticks);
        hasher.float(self.scales);
        for Flow { scale, paused } in [self.now, self.next] {
            hasher.float(scale);
            hasher.bool(paused);
        }
    }
}

events! {
    category "Events";

    /// Runs in every tick. `delta` is the tick's length in seconds, times the time scale.
    #[search("update", "frame", "every")]
    on_tick [out] -> (delta: f64);

    /// Runs in every tick, after physics and animation have moved things. Cameras follow here.
    #[search("update", "frame", "after", "camera")]
    on_late_tick [out] -> (delta: f64);
}

nodes! {
    category "Time";

    /// The game clock, and the number of this tick. `real_seconds` knows neither pause nor time scale.
    #[search("clock", "now")]
    fn time(time: &Time;) -> (seconds: f64, ticks: i64, real_seconds: f64) {
        Ok((time.seconds(Clock::Game), time.ticks as i64, time.seconds(Clock::Real)))
    }

    /// Makes the game clock run slower or faster, from the next tick on. 1 is its usual speed.
    #[search("slow motion", "speed")]
    fn set_time_scale(time: &mut Time; scale: f64) {
        if !(0.0..=FASTEST).contains(&scale) {
            return Err(Trouble::warning("a time scale must lie between 0 and 1000, so it stays as it is"));
        }
        time.next.scale = scale;
        Ok(())
    }

    /// Stops the game clock, physics, animations and behaviors from the next tick on, or lets them go on.
    /// Objects with `runs_while_paused` are not stopped.
    #[search("resume", "freeze", "unpause")]
    fn pause_game(time: &mut Time; paused: bool) {
        time.next.paused = paused;
        Ok(())
    }

    /// Whether the game is paused in this tick.
    #[search("pause")]
    fn is_paused(time: &Time;) -> (result: bool) {
        Ok(time.is_paused())
    }
}
