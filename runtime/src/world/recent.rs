//! The last few objects that something has happened to, so that a cache can catch up without a look at all.

use super::ObjectKey;

const REMEMBERED: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Recent {
    ring: [ObjectKey; REMEMBERED],
    count: u64,
}

impl Recent {
    pub(super) fn note(&mut self, object: ObjectKey) {
        self.ring[self.count as usize % REMEMBERED] = object;
        self.count += 1;
    }

    /// Those that came after the first `seen`, which is moved on to now. None if they are no longer known.
    pub(crate) fn since(&self, seen: &mut u64) -> Option<impl Iterator<Item = ObjectKey> + Clone + use<'_>> {
        let first = std::mem::replace(seen, self.count);
        (self.count - first <= REMEMBERED as u64)
            .then(|| (first..self.count).map(|nth| self.ring[nth as usize % REMEMBERED]))
    }
}
