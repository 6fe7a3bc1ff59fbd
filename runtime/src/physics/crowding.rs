//! Refusing a step in which too many colliders lie on each other.
//!
//! Pairs grow with the square of a heap, so a loop that spawns ten thousand bodies in one spot would take all memory.

use glam::DVec2;
use rapier2d::prelude::ColliderHandle;

use super::Simulation;
use super::parts::Kind;
use crate::world::{Components, ObjectKey, World};

/// Of the pairs that are solved or heard. Each takes about a kilobyte.
const MOST_CONTACTS: usize = 1_000_000;
/// Of all pairs whose bounds meet. Rapier lists them before it leaves out those that ignore each other.
const MOST_PAIRS: usize = 5_000_000;
/// Rapier's tree takes longer for each collider that joins a heap, so one in this many new ones is looked at early.
const SAMPLED: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Crowding {
    /// The fixtures that are new since the last step, and the dynamic ones that graphs have moved.
    pub arrived: Vec<ColliderHandle>,
    /// How many they were when one was last looked at.
    sampled: usize,
    was_too_much: bool,
    /// The objects that have come since, and are no members yet.
    pub waiting: Components<()>,
}

impl Simulation {
    /// Whether the coming step must be left out, with a warning. If not, nobody is waiting any more.
    pub(super) fn is_crowded(&mut self, world: &World) -> bool {
        while !self.has_heap(world) && self.crowding.waiting.len() > 0 {
            self.noticed.extend(std::mem::take(&mut self.crowding.waiting).iter().map(|(object, ())| object));
            self.mirror(world);
        }
        self.crowding.arrived.clear();
        self.crowding.sampled = 0;
        self.crowding.was_too_much
    }

    /// Whether an object that has been noticed must wait until a heap is gone.
    pub(super) fn holds_back(&mut self, world: &World, object: ObjectKey) -> bool {
        let arrived = &self.crowding.arrived;
        if arrived.len() >= self.crowding.sampled + SAMPLED && !self.crowding.was_too_much {
            self.crowding.sampled = arrived.len();
            let (latest, side) = (arrived.last().copied().into_iter(), (2 * MOST_PAIRS).isqrt());
            if self.one_too_many(world, latest, side, side).is_some() {
                self.has_heap(world);
            }
        }
        let waits = self.crowding.was_too_much && self.members.get(object).is_none();
        if waits {
            self.crowding.waiting.entry(object);
        }
        waits
    }

    /// All pairs are counted only if the new ones may be too many.
    fn has_heap(&mut self, world: &World) -> bool {
        let room = MOST_CONTACTS.checked_sub(self.rapier.pair_count()).filter(|_| !self.crowding.was_too_much);
        let arrived = self.crowding.arrived.iter().copied();
        let is_doubtful = room.is_none_or(|room| self.one_too_many(world, arrived, room, MOST_PAIRS).is_some());
        // Each pair is seen from both of its sides.
        let all = || self.rapier.colliders.iter_enabled().map(|(handle, _)| handle);
        let heaped = is_doubtful.then(|| self.one_too_many(world, all(), 2 * MOST_CONTACTS, 2 * MOST_PAIRS)).flatten();
        self.crowding.was_too_much = heaped.is_some();
        if let Some(object) = heaped {
            let what = "lies in a heap of too many colliders, so physics stands still until they are fewer or apart";
            self.warnings.give(world, object, what);
        }
        heaped.is_some()
    }

    /// Counts the pairs of some fixtures, and gives the object at which there is no more room.
    fn one_too_many(
        &self,
        world: &World,
        fixtures: impl Iterator<Item = ColliderHandle>,
        mut contacts: usize,
        mut pairs: usize,
    ) -> Option<ObjectKey> {
        let is_followed = |it: ColliderHandle| {
            matches!(self.fixtures[it].kind, Kind::Dynamic | Kind::Character)
                || self.contacts.listeners.get(self.fixtures[it].object).is_some()
        };
        for own in fixtures.filter(|&it| self.rapier.colliders.contains(it)) {
            for (other, _) in self.rapier.near(self.hull(own).bounds(0.0), DVec2::ZERO).filter(|it| it.0 != own) {
                let is_contact = (is_followed(own) || is_followed(other)) && self.meet(world, own, other);
                let Some(left) = contacts.checked_sub(is_contact.into()).zip(pairs.checked_sub(1)) else {
                    return Some(self.fixtures[own].object);
                };
                (contacts, pairs) = left;
            }
        }
        None
    }
}
