//! All crowds, and which of their members are near a place or each other.
//!
//! The largest few stand apart, each with a grid of its own. The rest share one, so that thousands of kinds of hitbox cost
//! no more than thousands of one kind. A crowd in which nothing has changed is not followed, and keeps its grid, so the few
//! that move in a large one are parted from it.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use slotmap::SecondaryMap;
use smallvec::SmallVec;
use spindle_vm::WriteMark;

use super::crowd::{Crowd, Habits, Member};
use super::grid::LazyGrid;
use super::hitbox::Bounds;
use crate::world::{ObjectKey, World};

const MOST_APART: usize = 16;
/// A smaller crowd is not worth parting.
const FEWEST_PARTED: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Crowds {
    all: Vec<Crowd>,
    /// The crowds whose habits have each hash.
    by_habits: FxHashMap<u64, SmallVec<[usize; 2]>>,
    /// All crowds. The first stand apart.
    order: Vec<usize>,
    /// The members of the rest, each by its crowd and its row.
    rest: LazyGrid<[u32; 2]>,
    with_newcomers: Vec<usize>,
    /// The crowd of each member, and of some that are gone.
    homes: SecondaryMap<ObjectKey, u32>,
    /// The crowds in which something may have changed since they were last followed.
    stirred: FixedBitSet,
    /// The crowds that were followed last time.
    followed: FixedBitSet,
    /// How far the writes to the world's fields have been taken in.
    seen: WriteMark,
    /// The pairs of crowds of which no two members were near each other, when last looked at.
    strangers: FxHashSet<[usize; 2]>,
}

impl Crowds {
    pub(super) fn all(&self) -> &[Crowd] {
        &self.all
    }

    /// The crowd with these habits, which is made if there is none.
    pub(super) fn with(&mut self, habits: &Habits) -> usize {
        let alike = self.by_habits.entry(FxBuildHasher.hash_one(habits)).or_default();
        if let Some(&index) = alike.iter().find(|&&index| self.all[index].takes(habits)) {
            return self.all[index].twin.unwrap_or(index);
        }
        alike.push(self.all.len());
        self.push(Crowd::new(habits))
    }

    fn push(&mut self, crowd: Crowd) -> usize {
        self.order.push(self.all.len());
        self.all.push(crowd);
        self.stirred.grow(self.all.len());
        self.all.len() - 1
    }

    pub(super) fn add(&mut self, habits: &Habits, object: ObjectKey, number: u64) {
        let index = self.with(habits);
        self.with_newcomers.extend(self.all[index].newcomers().is_empty().then_some(index));
        self.all[index].add(object, number);
        self.homes.insert(object, index as u32);
        self.stirred.insert(index);
    }

    /// Takes a member that has been placed, and gives its crowd.
    pub(super) fn adopt(&mut self, habits: &Habits, member: Member) -> usize {
        let index = self.with(habits);
        self.move_to(index, member);
        index
    }

    fn move_to(&mut self, crowd: usize, member: Member) {
        self.all[crowd].adopt(member);
        self.homes.insert(member.object, crowd as u32);
        self.stirred.insert(crowd);
        self.rest.forget();
    }

    /// Parts a crowd's restless members from its others.
    fn part(&mut self, index: usize) {
        let twin = self.all[index].twin.unwrap_or_else(|| self.push(self.all[index].new_twin(index)));
        self.all[index].twin = Some(twin);
        self.all[index].give_up(twin > index).into_iter().for_each(|member| self.move_to(twin, member));
        self.followed.grow_and_insert(twin);
    }

    /// Takes note that an object may have changed, or gone.
    pub(super) fn stir(&mut self, object: ObjectKey) {
        self.homes.get(object).into_iter().for_each(|&crowd| self.stirred.insert(crowd as usize));
    }

    pub(super) fn stir_all(&mut self) {
        self.stirred.insert_range(..);
    }

    /// Gives back the room that is left from growing, or from a larger scene.
    pub(super) fn trim(&mut self) {
        self.all.iter_mut().for_each(|crowd| crowd.members.shrink_to_fit());
    }

    /// Stirs what has been moved, unless finding that would take longer than following all.
    fn stir_written(&mut self, world: &World) {
        let Some(written) = world.owners.written_since(&mut self.seen) else { return self.stir_all() };
        let written = written.flat_map(|indexes| &world.owners.keys()[indexes]).chain(&world.repaced);
        let mut below = written.flat_map(|&object| std::iter::once(object).chain(world.subtree(object).skip(1)));
        let unstirred = self.stirred.zeroes().map(|crowd| self.all[crowd].members.len()).sum::<usize>();
        below.by_ref().take(unstirred).for_each(|object| self.stir(object));
        if below.next().is_some() {
            self.stir_all();
        }
    }

    pub(super) fn with_newcomers(&self) -> impl Iterator<Item = &Crowd> {
        self.with_newcomers.iter().map(|&index| &self.all[index])
    }

    pub(super) fn place_newcomers(&mut self, world: &World) {
        for index in self.with_newcomers.drain(..) {
            self.all[index].place_newcomers(world);
            self.rest.forget();
        }
    }

    /// Notes where all members lie now, and drops those that are gone.
    pub(super) fn follow(&mut self, world: &World, may_sweep: bool) {
        self.stir_written(world);
        debug_assert!(self.stirred.zeroes().all(|crowd| self.all[crowd].is_current(world)));
        self.followed.clone_from(&self.stirred);
        let mut mixed = SmallVec::<[usize; 8]>::new();
        for index in self.followed.ones() {
            let (restless, count) = (self.all[index].follow(world, may_sweep), self.all[index].members.len());
            self.stirred.set(index, restless > 0);
            mixed.extend((count >= FEWEST_PARTED && (1..count / 4).contains(&restless)).then_some(index));
        }
        mixed.into_iter().for_each(|index| self.part(index));
        self.with_newcomers.clear();
        self.strangers.retain(|pair| !pair.iter().any(|&crowd| self.followed.contains(crowd)));
        if self.followed.is_clear() {
            return;
        }
        self.rest.forget();
        for place in (0..MOST_APART).filter(|_| self.all.len() > MOST_APART) {
            let largest =
                (place..self.all.len()).max_by_key(|&at| (self.all[self.order[at]].members.len(), self.order[at]));
            self.order.swap(place, largest.unwrap_or(place));
        }
    }

    /// Those that stand apart, and the rest.
    fn split(&self) -> (&[usize], &[usize]) {
        self.order.split_at(self.order.len().min(MOST_APART))
    }

    /// Visits the members of the wanted crowds whose last way met these bounds.
    pub(super) fn near(&self, bounds: Bounds, is_wanted: impl Fn(&Crowd) -> bool, mut visit: impl FnMut(&Member)) {
        let apart = self.split().0.iter().map(|&index| &self.all[index]);
        apart.filter(|crowd| is_wanted(crowd)).for_each(|crowd| crowd.near(bounds, &mut visit));
        self.near_in_rest(bounds, &mut |crowd, member| {
            if is_wanted(&self.all[crowd]) {
                visit(member);
            }
        });
    }

    fn near_in_rest(&self, bounds: Bounds, visit: &mut dyn FnMut(usize, &Member)) {
        let rest = self.split().1;
        if !rest.is_empty() {
            let ways = |&crowd: &usize| self.all[crowd].ways().map(move |(row, way)| ([crowd as u32, row], way));
            self.rest.search(rest.iter().flat_map(ways), &bounds, |[crowd, row]| {
                visit(crowd as usize, &self.all[crowd as usize].members[row as usize]);
            });
        }
    }

    /// Visits each two members whose ways came near each other and whose crowds are tested against each other, with
    /// those crowds. Gives none once it has come across more than `most` pairs.
    pub(super) fn pairs(&mut self, most: usize, mut visit: impl FnMut([&Member; 2], [usize; 2])) -> Option<()> {
        let (mut pairs, (apart, rest)) = (0, self.order.split_at(self.split().0.len()));
        for (place, &index) in apart.iter().enumerate().filter(|&(_, &index)| !self.all[index].members.is_empty()) {
            let crowd = &self.all[index];
            for &partner in self.order[place..].iter().filter(|&&it| crowd.is_tested_against(&self.all[it])) {
                let is_smaller = crowd.members.len() < self.all[partner].members.len();
                let sides = if is_smaller { [index, partner] } else { [partner, index] };
                if self.strangers.contains(&sides) {
                    continue;
                }
                let ([few, many], before) = (sides.map(|side| &self.all[side]), pairs);
                for one in few.members.iter().filter(|member| member.is_present) {
                    many.near(one.way(), |other| {
                        if index != partner || one.number < other.number {
                            pairs += 1;
                            visit([one, other], sides);
                        }
                    });
                    (pairs <= most).then_some(())?;
                }
                if pairs == before && !sides.iter().any(|&crowd| self.followed.contains(crowd)) {
                    self.strangers.insert(sides);
                }
            }
        }
        for &index in rest.iter().filter(|&&index| self.all[index].listens()) {
            for one in self.all[index].members.iter().filter(|member| member.is_present) {
                self.near_in_rest(one.way(), &mut |partner, other| {
                    if one.number < other.number || !self.all[partner].listens() {
                        pairs += 1;
                        if self.all[index].is_tested_against(&self.all[partner]) {
                            visit([one, other], [index, partner]);
                        }
                    }
                });
                (pairs <= most).then_some(())?;
            }
        }
        Some(())
    }
}
