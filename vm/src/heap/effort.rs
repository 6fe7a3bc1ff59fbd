//! Work on texts and lists counts against a flow's budget, or a loop that copies a long one would run for hours.

use crate::Trouble;

/// Moving or comparing this many bytes counts as a loop round.
const BYTES_A_ROUND: u64 = 1 << 10;

/// The bytes that one instruction may still move or compare.
pub(crate) struct Effort(u64);

impl Effort {
    /// Less than a round's worth is free.
    #[inline]
    pub(crate) fn new(rounds: u64) -> Self {
        Self(rounds.saturating_mul(BYTES_A_ROUND) | (BYTES_A_ROUND - 1))
    }

    #[inline]
    pub(crate) fn rounds_left(&self) -> u64 {
        self.0 / BYTES_A_ROUND
    }

    #[inline]
    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), Trouble> {
        self.0 = self.0.checked_sub(bytes as u64).ok_or_else(exhausted)?;
        Ok(())
    }
}

#[cold]
fn exhausted() -> Trouble {
    let cause = "the flow worked on too much text or too many items without waiting: each KiB counts as a loop round";
    Trouble::Fault(cause.into())
}
