//! Which hitboxes overlap, and the `On overlap` events that tell of it.
//!
//! An exit is owed only once its enter has been heard, so each enter has its exit whatever the events before it did.
//! Pairs are known by their objects' numbers, the lower first.

use std::collections::VecDeque;

use glam::DVec2;
use spindle_vm::StateHasher;

use super::crowd::{Crowd, Member};
use super::hitbox::DEEP;
use crate::agenda::{Agenda, Hearing};
use crate::nodes::events;
use crate::physics::Spot;
use crate::world::{ObjectKey, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Exit,
    Enter,
}

impl Change {
    pub(super) fn event(self) -> &'static str {
        if self == Self::Enter { "on_overlap.enter" } else { "on_overlap.exit" }
    }
}

#[derive(Clone, Copy, Debug)]
struct Pair {
    numbers: [u64; 2],
    objects: [ObjectKey; 2],
    crowds: [usize; 2],
    /// Where they met, on the second.
    spot: Spot,
    /// The part of the tick that was over then.
    time: f64,
    state: Lasting,
    /// Who has heard it begin, and not yet end.
    owed: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Lasting {
    /// Found in this test, and not heard yet.
    New,
    /// Not yet found in this test.
    Unseen,
    Seen,
    Over,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Meetings {
    /// The first `known` are sorted by [`Pair::key`]. The others are new.
    pairs: Vec<Pair>,
    known: usize,
    /// Each by its pair's index, and the side that is to hear it.
    unheard: VecDeque<(Change, usize, usize)>,
}

impl Pair {
    fn key(&self) -> ([u64; 2], bool) {
        (self.numbers, self.state == Lasting::Over)
    }

    /// The point and the normal, as one side hears them.
    fn spot_for(&self, side: usize) -> [f64; 4] {
        let Spot { point, normal } = if side == 0 { self.spot } else { self.spot.reversed() };
        [point.x, point.y, normal.x, normal.y].map(|number| number + 0.0)
    }
}

impl Meetings {
    pub(super) fn sever(&mut self) {
        self.pairs.iter_mut().for_each(|pair| pair.state = Lasting::Over);
    }

    /// `crowd` gives an object's new crowd, by its number and its old one.
    pub(super) fn rehome(&mut self, mut crowd: impl FnMut(u64, usize) -> usize) {
        for pair in &mut self.pairs {
            pair.crowds = [0, 1].map(|side| crowd(pair.numbers[side], pair.crowds[side]));
        }
    }

    pub(super) fn begin(&mut self) {
        self.pairs.retain(|pair| pair.owed != [false; 2]);
        for pair in self.pairs.iter_mut().filter(|pair| pair.state != Lasting::Over) {
            pair.state = Lasting::Unseen;
        }
        self.pairs.sort_unstable_by_key(Pair::key);
        self.known = self.pairs.len();
    }

    /// Takes two members of these crowds whose ways came near each other.
    pub(super) fn consider(&mut self, mut members: [&Member; 2], mut crowds: [usize; 2]) {
        if members[0].number > members[1].number {
            members.reverse();
            crowds.reverse();
        }
        let ([a, b], numbers) = (members, members.map(|member| member.number));
        let known = self.pairs[..self.known].binary_search_by_key(&(numbers, false), Pair::key);
        // Seen from the second, which so stands still where it has come to.
        let (travel, end, other) = (a.travel - b.travel, a.shape.hull(), b.shape.hull());
        let start = end.moved(-travel);
        let cast = || {
            let goes_in = |&(time, spot): &(f64, Spot)| (time - 1.0) * travel.dot(spot.normal) > DEEP;
            start.cast(travel, &other).filter(goes_in)
        };
        if let Ok(index) = known {
            if end.gap(&other).0 < -DEEP || cast().is_some() {
                self.pairs[index].state = Lasting::Seen;
            }
            return;
        }
        let (gap, spot) = start.gap(&other);
        if let Some((time, spot)) = if gap < -DEEP { Some((0.0, spot)) } else { cast() } {
            let spot = Spot { point: spot.point - b.travel * (1.0 - time), ..spot };
            let objects = members.map(|member| member.object);
            self.pairs.push(Pair { numbers, objects, crowds, spot, time, state: Lasting::New, owed: [false; 2] });
        }
    }

    /// Leaves all as it was before the test.
    pub(super) fn abandon(&mut self) {
        self.pairs.truncate(self.known);
        self.pairs.shrink_to_fit();
        self.begin();
    }

    /// Ends the overlaps that the test has not found, and puts its events in order.
    pub(super) fn conclude(&mut self, world: &World) {
        let (known, new) = self.pairs.split_at_mut(self.known);
        for (index, pair) in known.iter_mut().enumerate().filter(|(_, pair)| pair.state != Lasting::Seen) {
            pair.state = Lasting::Over;
            self.unheard.extend((0..2).filter(|&side| pair.owed[side]).map(|side| (Change::Exit, index, side)));
        }
        self.unheard.make_contiguous().sort_unstable_by_key(|&(_, index, side)| {
            (world.index(known[index].objects[side]), known[index].numbers[1 - side])
        });
        let places = |pair: &Pair| {
            let [a, b] = pair.objects.map(|object| world.index(object));
            (a.min(b), a.max(b))
        };
        new.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then_with(|| places(a).cmp(&places(b))));
        for (index, pair) in (self.known..).zip(new) {
            let first = usize::from(world.index(pair.objects[0]) > world.index(pair.objects[1]));
            self.unheard.extend([first, 1 - first].map(|side| (Change::Enter, index, side)));
        }
    }

    pub(super) fn tell_next(&mut self, world: &World, crowds: &[Crowd], agenda: &mut Agenda) -> bool {
        let Some((change, index, side)) = self.unheard.pop_front() else { return false };
        let pair = &mut self.pairs[index];
        let (listener, other) = (pair.objects[side], pair.objects[1 - side]);
        if pair.state == Lasting::New {
            // A bullet that has been spent on the first thing in its way meets no second.
            let is_there =
                |&it: &ObjectKey| world.is_active(it) && world.parts.hitboxes.get(it).is_some_and(|it| it.enabled);
            pair.state = if pair.objects.iter().all(is_there) { Lasting::Seen } else { Lasting::Over };
        }
        if !world.is_active(listener) {
            pair.owed[side] &= world.is_valid(listener);
        } else if change == Change::Exit || pair.state == Lasting::Seen {
            pair.owed[side] = change == Change::Enter;
            let [x, y, normal_x, normal_y] = pair.spot_for(side).map(f64::to_bits);
            for event in crowds[pair.crowds[side]].events(change, &crowds[pair.crowds[1 - side]]) {
                agenda.tell(listener, Some(event), Hearing::Awake, &[other.to_slot(), x, y, normal_x, normal_y]);
            }
        }
        true
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.count(self.unheard.len());
        for pair in self.pairs.iter().filter(|pair| pair.owed != [false; 2]) {
            pair.numbers.into_iter().for_each(|number| hasher.int(number));
            pair.owed.into_iter().chain([pair.state == Lasting::Over]).for_each(|flag| hasher.bool(flag));
            pair.spot_for(0).into_iter().for_each(|number| hasher.float(number));
        }
    }
}

events! {
    category "Events";

    /// Runs `enter` when the object's hitbox begins to overlap that of `other`, and `exit` when it no longer does. With
    /// a `tag` it hears only of objects that have it. `point` is where they met, and `normal` points away from `other`.
    #[search("hit", "touch", "hitbox", "trigger", "bullet", "area", "collision")]
    on_overlap(tag: &str) [enter, exit] -> (other: ObjectKey, point: DVec2, normal: DVec2);
}
