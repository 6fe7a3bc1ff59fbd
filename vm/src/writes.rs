//! A short memory of whose fields were written last, so that the host can follow changes without looking at everyone.

use std::ops::Range;

const FEWEST_REMEMBERED: usize = 256;
/// A reader that has lost track looks at every owner. With a memory that grows, that costs no more than these for each write.
const MOST_OWNERS_A_WRITE: usize = 8;

/// How far a reader has come. It is no part of a run's meaning: batching changes how writes are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WriteMark(u64);

#[derive(Clone, Debug)]
pub(crate) struct Writes {
    /// A ring of stretches of indexes, each by its first and its last. Its length is a power of two.
    latest: Box<[[u32; 2]]>,
    count: u64,
}

impl Default for Writes {
    fn default() -> Self {
        Self { latest: Box::new([[0; 2]; FEWEST_REMEMBERED]), count: 0 }
    }
}

impl Writes {
    #[inline(always)]
    pub(crate) fn note(&mut self, first: u32, last: u32) {
        if let Some(stretch) = self.latest.get_mut(self.count as usize & self.latest.len().wrapping_sub(1)) {
            *stretch = [first, last];
        }
        self.count += 1;
    }

    pub(crate) fn make_room(&mut self, owners: usize) {
        if owners > self.latest.len() * MOST_OWNERS_A_WRITE {
            self.latest = vec![[0; 2]; 2 * self.latest.len()].into();
            self.forget();
        }
    }

    /// For when indexes change their meaning.
    pub(crate) fn forget(&mut self) {
        self.count += self.latest.len() as u64 + 1;
    }

    pub(crate) fn since(&self, mark: &mut WriteMark) -> Option<impl Iterator<Item = Range<usize>> + Clone + use<'_>> {
        let first = std::mem::replace(&mut mark.0, self.count);
        let stretches = (first..self.count).map(|nth| self.latest[nth as usize & (self.latest.len() - 1)]);
        (self.count - first <= self.latest.len() as u64)
            .then(|| stretches.map(|[first, last]| first as usize..last as usize + 1))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Owners, WriteMark};

    #[test]
    fn the_more_owners_there_are_the_more_writes_are_remembered() {
        let (mut owners, mut mark) = (Owners::new(1), WriteMark::default());
        for count in [100, 5000, 40_000] {
            (owners.count()..count).for_each(|_| _ = owners.push(&[0]));
            assert_eq!(owners.written_since(&mut mark).is_some(), count == 100);
            (0..count / 8).for_each(|index| owners.set(0, 2 * index, 1));
            let written = owners.written_since(&mut mark).unwrap();
            assert!(written.eq((0..count / 8).map(|index| 2 * index..2 * index + 1)));
            (0..count + 256).for_each(|_| owners.set(0, 0, 1));
            assert!(owners.written_since(&mut mark).is_none());
        }
    }
}
