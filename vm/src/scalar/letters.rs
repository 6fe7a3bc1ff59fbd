//! Going from one message to the next without stopping.
//!
//! Messages come in runs: a crowd sends the same one, each to an object on which one behavior hears it. Finding the
//! next one's row from here costs a fraction of setting the interpreter up anew.

use super::Context;
use crate::Clock;
use crate::batch::LANES;
use crate::store::{Address, Letter};

impl Context<'_> {
    /// Moves on to the next message, if it is like this one, and only the running graph hears it.
    #[inline]
    pub(super) fn next_letter(&mut self) -> Option<()> {
        let (event, listeners) = self.setting.letters?;
        let Letter { to: Address::Object(owner), .. } = self.mail.second().filter(|it| it.event == event)? else {
            return None;
        };
        let row =
            self.row_of(owner).filter(|row| self.awake.lanes(row / LANES, self.paused) >> (row % LANES) & 1 != 0)?;
        if listeners.iter().any(|graph| self.other_table(graph.0.into()).is_some_and(|it| it.row_of(owner).is_some())) {
            return None;
        }
        self.mail.pop(self.setting.arguments.on(Clock::Game).len());
        (self.row, self.real) = (row, self.awake.on(Clock::Real, row / LANES));
        Some(())
    }
}
