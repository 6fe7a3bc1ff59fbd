//! All members, and the few that a step has to look at.
//!
//! A member is stirred by any change to it, and stays so until a step finds it at rest. A step would do nothing to the
//! others, so it does not show if one is stirred in vain, as happens to more of them with batching than without.

use fixedbitset::FixedBitSet;

use super::member::Member;
use super::parts::Kind;
use crate::world::{Components, ObjectKey};

#[derive(Clone, Debug, Default)]
pub(super) struct Members {
    all: Components<Member>,
    /// By their rows in `all`, like the next.
    stirred: FixedBitSet,
    /// Those that are not fixed.
    loose: FixedBitSet,
    /// A buffer of rows.
    rested: Vec<usize>,
}

impl Members {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.all.reserve(more);
    }

    pub(super) fn get(&self, object: ObjectKey) -> Option<&Member> {
        self.all.get(object)
    }

    pub(super) fn get_mut(&mut self, object: ObjectKey) -> Option<&mut Member> {
        self.stir(object).map(|row| self.all.at_mut(row).1)
    }

    /// The object's member, which is made if it has none.
    pub(super) fn entry(&mut self, object: ObjectKey) -> &mut Member {
        let row = self.stir(object).unwrap_or_else(|| self.add(object));
        self.all.at_mut(row).1
    }

    fn add(&mut self, object: ObjectKey) -> usize {
        let row = self.all.len();
        self.all.entry(object);
        if row == self.stirred.len() {
            [&mut self.stirred, &mut self.loose].into_iter().for_each(|set| set.grow((2 * row).max(64)));
        }
        self.stirred.insert(row);
        row
    }

    /// Returns its row, if it is a member.
    pub(super) fn stir(&mut self, object: ObjectKey) -> Option<usize> {
        self.all.row(object).inspect(|&row| self.stirred.insert(row))
    }

    pub(super) fn set_kind(&mut self, object: ObjectKey, kind: Kind) {
        if let Some(row) = self.stir(object) {
            self.all.at_mut(row).1.kind = kind;
            self.loose.set(row, kind != Kind::Fixed);
        }
    }

    pub(super) fn remove(&mut self, object: ObjectKey) {
        let Some(row) = self.all.row(object) else { return };
        self.all.remove(object);
        for set in [&mut self.stirred, &mut self.loose] {
            set.copy_bit(self.all.len(), row);
            set.remove(self.all.len());
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (ObjectKey, &Member)> {
        self.all.iter()
    }

    pub(super) fn loose(&self) -> impl Iterator<Item = &Member> {
        self.loose.ones().filter_map(|row| Some(self.all.at(row)?.1))
    }

    pub(super) fn loose_count(&self) -> usize {
        self.loose.count_ones(..)
    }

    pub(super) fn stirred(&self) -> impl Iterator<Item = &Member> {
        self.stirred.ones().filter_map(|row| Some(self.all.at(row)?.1))
    }

    pub(super) fn unstirred(&self) -> impl Iterator<Item = (ObjectKey, &Member)> {
        self.stirred.zeroes().map_while(|row| self.all.at(row))
    }

    pub(super) fn for_each_stirred(&mut self, mut visit: impl FnMut(ObjectKey, &mut Member)) {
        for row in self.stirred.ones() {
            let (object, member) = self.all.at_mut(row);
            visit(object, member);
        }
    }

    /// Visits the stirred ones. `visit` returns whether one is at rest.
    pub(super) fn calm(&mut self, mut visit: impl FnMut(ObjectKey, &mut Member) -> bool) {
        self.rested.extend(self.stirred.ones().filter(|&row| {
            let (object, member) = self.all.at_mut(row);
            visit(object, member)
        }));
        self.rested.drain(..).for_each(|row| self.stirred.remove(row));
    }
}
