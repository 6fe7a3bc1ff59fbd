//! A level that glides to another in a straight line, a step each tick.

use spindle_vm::StateHasher;

#[derive(Clone, Copy, Debug)]
pub(super) struct Fade {
    level: f64,
    goal: f64,
    ticks_left: u32,
}

impl Fade {
    pub(super) fn at(level: f64) -> Self {
        Self { level, goal: level, ticks_left: 0 }
    }

    #[must_use]
    pub(super) fn to(self, goal: f64, ticks: u32) -> Self {
        Self { level: if ticks == 0 { goal } else { self.level }, goal, ticks_left: ticks }
    }

    pub(super) fn level(self) -> f64 {
        self.level
    }

    pub(super) fn goal(self) -> f64 {
        self.goal
    }

    pub(super) fn ticks_left(self) -> u32 {
        self.ticks_left
    }

    pub(super) fn advance(&mut self) {
        if self.ticks_left > 0 {
            self.level += (self.goal - self.level) / f64::from(self.ticks_left);
            *self = self.to(self.goal, self.ticks_left - 1);
        }
    }

    pub(super) fn hash(self, hasher: &mut StateHasher) {
        hasher.float(self.level);
        hasher.float(self.goal);
        hasher.int(self.ticks_left.into());
    }
}
