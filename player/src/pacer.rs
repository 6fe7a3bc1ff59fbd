//! Turns the time between frames into whole ticks, and the rest into how far the picture is between the last two.

use std::time::Duration;

/// The most time that one frame makes up for. After a longer stall the game goes on from where it was, and one whose
/// ticks take longer than they last slows down rather than falling ever further behind.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

const NANOS_PER_SECOND: u64 = 1_000_000_000;

#[derive(Clone, Debug)]
pub struct Pacer {
    ticks_per_second: u32,
    /// The time since the last tick, in billionths of a tick, so that no rounding adds up.
    ahead: u64,
}

impl Pacer {
    pub fn new(ticks_per_second: u32) -> Self {
        Self { ticks_per_second, ahead: 0 }
    }

    /// How many ticks are due, `elapsed` after the last call.
    pub fn advance(&mut self, elapsed: Duration) -> u64 {
        self.ahead += u64::from(elapsed.min(LONGEST_FRAME).subsec_nanos()) * u64::from(self.ticks_per_second);
        let due = self.ahead / NANOS_PER_SECOND;
        self.ahead %= NANOS_PER_SECOND;
        due
    }

    /// How much of the next tick's time has passed, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.ahead as f32 / NANOS_PER_SECOND as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frame_rate_does_not_change_the_number_of_ticks() {
        for frame in [1, 4, 10, 25, 100] {
            let mut pacer = Pacer::new(60);
            let ticks: u64 = (0..10_000 / frame).map(|_| pacer.advance(Duration::from_millis(frame))).sum();
            assert_eq!(ticks, 600, "with frames of {frame} ms");
        }
    }

    #[test]
    fn time_that_makes_no_whole_tick_is_the_blend() {
        let mut pacer = Pacer::new(50);
        assert_eq!((pacer.advance(Duration::from_millis(5)), pacer.blend()), (0, 0.25));
        assert_eq!((pacer.advance(Duration::from_millis(45)), pacer.blend()), (2, 0.5));
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        let mut pacer = Pacer::new(60);
        assert_eq!(pacer.advance(Duration::from_secs(3600)), 6);
        assert_eq!(pacer.advance(Duration::ZERO), 0);
    }
}
