//! Where the objects of one roll are, for when many ask who is near.
//!
//! It follows the world's writes, so an answer holds for this very moment. A tree is built only once searches without
//! one have cost about as much, and anew when its grown boxes have.

use std::ops::Range;

use glam::DVec2;
use rustc_hash::FxHashMap;
use spindle_formats::schema::field;
use spindle_vm::WriteMark;

use super::point_tree::{Point, PointTree, Rank};
use crate::world::{ObjectKey, World};

/// Among fewer, a look at each is as quick.
const FEWEST: usize = 48;
/// Building a tree takes about as long as so many searches without one.
const SEARCHES_A_BUILD: u32 = 8;
/// Or as long as so many looks at each of its points.
const LOOKS_A_BUILD: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Places {
    tree: PointTree,
    /// Each member's slot in the tree, by its place in world order.
    slots: FxHashMap<u32, u32>,
    followed: WriteMark,
    /// How many searches there have been since the writes were last too many to follow.
    searches: u32,
    /// How many looks are left until the tree is built anew. It is 0 while there is none.
    looks: usize,
    /// The length of world order when the members were last counted.
    known: usize,
    /// The part of world order in which the members lie, and all that is above them.
    span: Range<usize>,
    has_children: bool,
}

impl Places {
    pub(super) fn forget(&mut self) {
        (self.followed, self.searches, self.looks) = Default::default();
    }

    /// Visits the members that rank no later than `limit`, which each visit may bring forward. Some may have gone since.
    /// `members` are in world order, with or without gaps.
    pub(super) fn search(
        &mut self,
        (world, members): (&World, &[ObjectKey]),
        (place, mut limit): (DVec2, Rank),
        mut visit: impl FnMut(Rank, &mut Rank),
    ) {
        if members.len() < FEWEST || self.catch_up(world, members).is_none() {
            (self.searches, self.looks) = (0, 0);
        }
        self.searches = self.searches.saturating_add(1);
        if self.searches <= SEARCHES_A_BUILD {
            for point in members.iter().filter_map(|&member| point_of(world, member)) {
                let rank = (point.place.distance(place), point.order);
                if rank <= limit {
                    visit(rank, &mut limit);
                }
            }
            return;
        }
        if self.looks == 0 {
            self.build(world, members);
        }
        let end = if self.has_children { field::VELOCITY } else { field::ROTATION };
        world.owners.note_read(field::POSITION..end, &self.span);
        self.looks = self.looks.saturating_sub(self.tree.search(place, &mut limit, &mut visit));
    }

    fn build(&mut self, world: &World, members: &[ObjectKey]) {
        (self.known, self.span, self.has_children) = (world.owners.keys().len(), 0..0, false);
        members.iter().for_each(|&member| self.depend_on(world, member));
        self.tree.fill(members.iter().filter_map(|&member| point_of(world, member)));
        self.slots.clear();
        self.slots.extend(self.tree.points().iter().map(|point| point.order).zip(0..));
        self.looks = LOOKS_A_BUILD * members.len();
    }

    /// Gives none if that would take longer than a look at each member.
    fn catch_up(&mut self, world: &World, members: &[ObjectKey]) -> Option<()> {
        let (keys, written) = (world.owners.keys(), world.owners.written_since(&mut self.followed)?);
        let mut steps = members.len().checked_sub(written.clone().map(|it| it.len()).sum())?;
        if self.looks == 0 {
            return Some(());
        }
        let known = std::mem::replace(&mut self.known, keys.len());
        let newest = members.iter().rev().take(keys.len() - known);
        for point in newest.filter_map(|&member| point_of(world, member)).filter(|it| it.order as usize >= known) {
            self.depend_on(world, keys[point.order as usize]);
            self.slots.insert(point.order, self.tree.add(point)? as u32);
        }
        for &root in written.flat_map(|indexes| &keys[indexes]) {
            for object in world.subtree(root) {
                steps = steps.checked_sub(usize::from(object != root))?;
                if let Some(&slot) = self.slots.get(&(world.index(object)? as u32)) {
                    self.depend_on(world, object);
                    self.tree.put(slot as usize, world.world_position(object)?);
                }
            }
        }
        Some(())
    }

    fn depend_on(&mut self, world: &World, member: ObjectKey) {
        self.has_children |= world.parent(member).is_some();
        for index in world.lineage(member).filter_map(|object| world.index(object)) {
            let Range { start, end } = self.span;
            self.span = if start < end { start.min(index)..end.max(index + 1) } else { index..index + 1 };
        }
    }
}

#[inline]
fn point_of(world: &World, object: ObjectKey) -> Option<Point> {
    Some(Point { order: world.index(object)? as u32, place: world.world_position(object)? })
}
