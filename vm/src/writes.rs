//! A short memory of whose fields were written last, so that the host can follow changes without looking at everyone.

use std::ops::Range;

const REMEMBERED: usize = 256;

/// How far a reader has come. It is no part of a run's meaning: batching changes how writes are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WriteMark(u64);

#[derive(Clone, Debug)]
pub(crate) struct Writes {
    /// A ring of stretches of indexes, each by its first and its last.
    latest: Box<[[u32; 2]; REMEMBERED]>,
    count: u64,
}

impl Default for Writes {
    fn default() -> Self {
        Self { latest: Box::new([[0; 2]; REMEMBERED]), count: 0 }
    }
}

impl Writes {
    #[inline(always)]
    pub(crate) fn note(&mut self, first: u32, last: u32) {
        self.latest[self.count as usize % REMEMBERED] = [first, last];
        self.count += 1;
    }

    /// For when indexes change their meaning.
    pub(crate) fn forget(&mut self) {
        self.count += REMEMBERED as u64 + 1;
    }

    pub(crate) fn since(&self, mark: &mut WriteMark) -> Option<impl Iterator<Item = Range<usize>> + Clone + use<'_>> {
        let first = std::mem::replace(&mut mark.0, self.count);
        let stretches = (first..self.count).map(|nth| self.latest[nth as usize % REMEMBERED]);
        (self.count - first <= REMEMBERED as u64)
            .then(|| stretches.map(|[first, last]| first as usize..last as usize + 1))
    }
}
