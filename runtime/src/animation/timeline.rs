//! An animation's times as whole numbers, and a playhead's way along them.
//!
//! Counting in small parts of a tick keeps rounding from piling up: a loop never drifts, and a marker that a step ends
//! on exactly belongs to that step and to no other.

use spindle_formats::Datum;
use spindle_formats::animation::{Animation, Keyframe, Repeat};
use spindle_vm::EventId;

use super::easing::blend;
use crate::game::Game;

/// The parts of a tick. Every number up to 16 divides it, as does 1000, so the usual speeds are exact.
const PARTS: f64 = 72_072_000.0;
/// A time that is this many seconds from a whole tick is that tick, as with a wait.
const TOLERANCE: f64 = 1e-6;

/// Turns seconds into parts of a tick, and back.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ruler {
    ticks_per_second: f64,
}

impl Ruler {
    pub(super) fn new(ticks_per_second: u32) -> Self {
        Self { ticks_per_second: ticks_per_second.into() }
    }

    /// A time that a designer has written.
    pub(super) fn time(self, seconds: f64) -> i64 {
        let whole = libm::round(seconds * self.ticks_per_second) / self.ticks_per_second;
        self.step(if (whole - seconds).abs() <= TOLERANCE { whole } else { seconds })
    }

    /// How far something moves in a tick. NaN does not move.
    pub(super) fn step(self, seconds: f64) -> i64 {
        // This rounds as `round` does, without the call that x86-64 needs for that.
        let parts = seconds * self.ticks_per_second * PARTS;
        (parts + 0.5_f64.next_down().copysign(parts)) as i64
    }

    pub(super) fn seconds(self, parts: i64) -> f64 {
        parts as f64 / PARTS / self.ticks_per_second
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Playhead {
    /// From the start of the round. In a ping-pong, what lies beyond the length is the way back.
    pub at: i64,
    /// It has been put here, and so has not passed a marker that lies right here.
    pub placed: bool,
}

/// What a step has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reached {
    Nothing,
    /// A loop has gone from one end to the other.
    Seam,
    End,
}

#[derive(Debug)]
pub(super) struct Timeline {
    length: i64,
    repeat: Repeat,
    /// After how long a round comes again, if it does.
    period: Option<i64>,
    /// The times of each row's keys.
    times: Vec<Vec<i64>>,
    /// The markers of one round that some graph hears, in the order they are passed.
    markers: Vec<(i64, EventId)>,
    /// The event for this animation, and the one for any of an object's.
    pub on_finished: [Option<EventId>; 2],
}

impl Timeline {
    pub(super) fn new(animation: &Animation, game: &Game, ruler: Ruler) -> Self {
        let heard = |name: &str| game.event("on_animation_marker.out", name);
        let finished = |topic: &str| game.event("on_animation_finished.out", topic);
        let markers = animation.markers.iter().filter_map(|it| Some((ruler.time(it.time), heard(&it.name)?)));
        let times = |keys: &[Keyframe]| keys.iter().map(|key| ruler.time(key.time)).collect();
        Self {
            times: animation.rows.iter().map(|row| times(&row.keys)).collect(),
            on_finished: [finished(&animation.id), finished("").filter(|_| animation.scene.is_none())],
            ..Self::bare(ruler.time(animation.length), animation.repeat, markers.collect())
        }
    }

    fn bare(length: i64, repeat: Repeat, mut markers: Vec<(i64, EventId)>) -> Self {
        let period = match repeat {
            Repeat::Once => 0,
            Repeat::Loop => length,
            Repeat::PingPong => {
                let inner = markers.iter().rev().filter(|&&(time, _)| 0 < time && time < length);
                markers.extend(inner.map(|&(time, event)| (2 * length - time, event)).collect::<Vec<_>>());
                2 * length
            }
        };
        let period = (period > 0).then_some(period);
        Self { length, repeat, period, times: Vec::new(), markers, on_finished: [None; 2] }
    }

    pub(super) fn start(&self, backwards: bool) -> Playhead {
        self.seek(if backwards { self.length } else { 0 })
    }

    pub(super) fn seek(&self, time: i64) -> Playhead {
        Playhead { at: time.clamp(0, self.length), placed: true }
    }

    /// The time whose keys a playhead shows.
    pub(super) fn time(&self, head: Playhead) -> i64 {
        head.at.min(2 * self.length - head.at)
    }

    pub(super) fn advance(&self, head: &mut Playhead, step: i64) -> Reached {
        let to = head.at + step;
        let at = self.period.map_or(to.clamp(0, self.length), |period| to.rem_euclid(period));
        *head = Playhead { at, placed: false };
        match self.repeat {
            Repeat::Once if at == if step > 0 { self.length } else { 0 } => Reached::End,
            Repeat::Loop if at != to && self.period.is_some() => Reached::Seam,
            _ => Reached::Nothing,
        }
    }

    /// The markers that a step passes or ends on, in that order.
    pub(super) fn markers(&self, head: Playhead, step: i64) -> impl Iterator<Item = EventId> + use<'_> {
        // The markers of all rounds are numbered through, from 0 at the first of this round.
        let count = self.markers.len() as i64;
        let numbered = move |number: i64| {
            let round = number.checked_div_euclid(count)?;
            let (time, event) = self.markers[number.rem_euclid(count) as usize];
            Some((time + if round == 0 { 0 } else { round * self.period? }, event))
        };
        let direction = step.signum();
        let from = if head.placed { head.at } else { head.at + direction };
        let before = |limit: i64| self.markers.partition_point(|&(time, _)| time < limit) as i64;
        let first = if step > 0 { before(from) } else { before(from + 1) - 1 };
        (0..)
            .map_while(move |passed| numbered(first + passed * direction))
            .skip_while(move |&(time, _)| (time - from) * direction < 0)
            .take_while(move |&(time, _)| (time - head.at) * direction <= step.abs())
            .map(|(_, event)| event)
    }

    /// A row's value at a time. It has the first key's before that, and the last one's after it.
    pub(super) fn sample<'a>(&self, row: usize, keys: &'a [Keyframe], time: i64) -> Datum<'a> {
        let times = &self.times[row];
        let next = times.partition_point(|&key| key <= time);
        let key = &keys[next.saturating_sub(1)];
        match keys.get(next).filter(|_| next > 0) {
            None => key.value.datum(),
            Some(goal) => {
                let (start, end) = (times[next - 1], times[next]);
                blend(key.value.datum(), goal.value.datum(), key.easing, time - start, end - start)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use spindle_formats::Word;

    use super::*;

    /// Walks one part at a time, with the time and the direction as a person would follow them.
    struct Walker {
        time: i64,
        returning: bool,
    }

    impl Walker {
        /// The times that it comes to, forwards or backwards.
        fn walk(&mut self, length: i64, repeat: Repeat, direction: i64) -> Vec<i64> {
            let way = if self.returning { -direction } else { direction };
            if !(0..=length).contains(&(self.time + way)) {
                match repeat {
                    Repeat::Once => return Vec::new(),
                    Repeat::Loop => self.time = length - self.time,
                    Repeat::PingPong => self.returning = !self.returning,
                }
                return self.walk(length, repeat, direction);
            }
            self.time += way;
            let is_seam = repeat == Repeat::Loop && self.time % length == 0;
            if is_seam { vec![self.time, length - self.time] } else { vec![self.time] }
        }
    }

    #[test]
    fn a_step_is_rounded_to_the_nearest_part_and_a_half_away_from_zero() {
        let step = |parts: f64| Ruler::new(1).step(parts / PARTS);
        assert_eq!([0.49, 0.51, -0.49, -0.51, 7.0, f64::NAN].map(step), [0, 1, 0, -1, 7, 0]);
        let half = 1.0 / 128.0;
        assert_eq!([half, -half].map(|seconds| Ruler::new(1).step(seconds)), [563_063, -563_063]);
    }

    #[test]
    fn steps_of_any_size_and_direction_pass_the_markers_that_single_steps_do() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (length, repeat) = (random.i64(1..8), Repeat::ALL[random.usize(..3)]);
            let marked: Vec<_> = (0..=length).filter(|_| random.bool()).collect();
            let timeline = Timeline::bare(length, repeat, marked.iter().map(|&it| (it, EventId(it as _))).collect());
            let (mut head, mut walker) = (None, Walker { time: 0, returning: false });
            for _ in 0..12 {
                let step = random.i64(1..20) * if random.bool() { 1 } else { -1 };
                let mut expected = Vec::new();
                let head = head.get_or_insert_with(|| {
                    walker.time = if step < 0 { length } else { 0 };
                    expected.push(walker.time);
                    timeline.start(step < 0)
                });
                expected.extend((0..step.abs()).flat_map(|_| walker.walk(length, repeat, step.signum())));
                expected.retain(|time| marked.contains(time));
                let passed: Vec<_> = timeline.markers(*head, step).map(|event| event.0 as i64).collect();
                assert_eq!(passed, expected, "{repeat:?} of {length} with {marked:?}, from {head:?} by {step}");
                timeline.advance(head, step);
                let shown = if repeat == Repeat::Loop { walker.time % length } else { walker.time };
                assert_eq!(timeline.time(*head), shown);
            }
        }
    }
}
