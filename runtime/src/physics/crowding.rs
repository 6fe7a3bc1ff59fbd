//! Refusing a step in which too many colliders lie on each other.
//!
//! Pairs grow with the square of a heap, so a loop that spawns ten thousand bodies in one spot would take all memory.

use glam::{DVec2, Vec2};
use rapier2d::parry::bounding_volume::Aabb;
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
/// Colliders that cannot have more pairs than this each are no heap.
const SPARSE: usize = 100;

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
            if most_pairs(self.rapier.unindexed().rev().take(SAMPLED)) > SAMPLED * SPARSE {
                self.rapier.index_all();
            }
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
        let mut is_doubtful = self.may_have_heap(world);
        if is_doubtful && self.rapier.unindexed().len() > 0 {
            self.rapier.index_all();
            is_doubtful = self.may_have_heap(world);
        }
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

    fn may_have_heap(&self, world: &World) -> bool {
        let room = MOST_CONTACTS.checked_sub(self.rapier.pair_count() + most_pairs(self.rapier.unindexed()));
        let Some(room) = room.filter(|_| !self.crowding.was_too_much) else { return true };
        let (arrived, indexed) = (&self.crowding.arrived, self.rapier.tree().leaf_count() as usize);
        arrived.len().saturating_mul(indexed) > room
            && self.one_too_many(world, arrived.iter().copied(), room, MOST_PAIRS).is_some()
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

/// No more pairs of these boxes meet, though mostly far fewer do.
///
/// In a grid whose cells are as large as the largest box, each can meet only those whose corners lie in nine cells.
fn most_pairs<'a>(boxes: impl ExactSizeIterator<Item = &'a Aabb> + Clone) -> usize {
    let cell = boxes.clone().map(Aabb::extents).fold(Vec2::ONE, Vec2::max);
    // Cells that share a count can only make the result larger.
    let mut counts = vec![0_u32; 2 * boxes.len()];
    let squares = boxes.map(|bounds| {
        let [x, y] = (bounds.mins / cell).floor().as_ivec2().to_array().map(i32::cast_unsigned);
        let place = x.wrapping_add(y.wrapping_mul(0x9e37_79b1)) as usize % counts.len();
        counts[place] += 1;
        2 * u64::from(counts[place]) - 1
    });
    (squares.sum::<u64>() * 9 / 2).min(MOST_PAIRS as u64) as usize
}

#[cfg(test)]
mod tests {
    use rapier2d::parry::bounding_volume::BoundingVolume;

    use super::*;

    #[test]
    fn no_more_boxes_meet_than_the_grid_allows_for() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let [spread, size] = [[1.0, 30.0, 900.0], [0.5, 20.0, 200.0]].map(|it| rng.choice(it).unwrap());
            let mut point = |reach: f32| Vec2::new(rng.f32(), rng.f32()) * reach;
            let corners = Vec::from_iter((0..100).map(|_| [point(spread) - spread / 2.0, point(size)]));
            let boxes = Vec::from_iter(corners.iter().map(|&[corner, size]| Aabb::new(corner, corner + size)));
            let earlier = |index: usize| boxes[..index].iter().filter(|it| it.intersects(&boxes[index])).count();
            assert!(most_pairs(boxes.iter()) >= (0..boxes.len()).map(earlier).sum(), "seed {seed}");
        }
    }

    #[test]
    fn boxes_that_lie_apart_are_no_heap() {
        let corners = (0..SAMPLED).map(|it| Vec2::new((it % 40) as f32, (it / 40) as f32) * 9.0);
        let boxes = Vec::from_iter(corners.map(|corner| Aabb::new(corner, corner + 8.0)));
        assert!(most_pairs(boxes.iter()) < SAMPLED * SPARSE);
    }
}
