//! Random choices that a fuzzer can steer.
//!
//! The first eight bytes of an input seed a stream. Each further byte changes one choice, and 0 leaves it as it is. So
//! a short input stands for a case of the usual size, and changing a byte changes little.

use std::ops::Range;

use fastrand::Rng;

pub(crate) struct Dice {
    stream: Rng,
    changes: std::vec::IntoIter<u8>,
}

impl Dice {
    pub(crate) fn new(input: &[u8]) -> Self {
        let (seed, changes) = input.split_at(input.len().min(8));
        let seed = seed.iter().rfold(0, |seed, &byte| seed << 8 | u64::from(byte));
        Self { stream: Rng::with_seed(seed), changes: Vec::from(changes).into_iter() }
    }

    pub(crate) fn seeded(seed: u64) -> Self {
        Self::new(&seed.to_le_bytes())
    }

    /// A number below `end`, or 0.
    pub(crate) fn below(&mut self, end: usize) -> usize {
        (self.stream.u32(..) as usize + usize::from(self.changes.next().unwrap_or(0))) % end.max(1)
    }

    pub(crate) fn within(&mut self, range: Range<i64>) -> i64 {
        range.start + self.below((range.end - range.start) as usize) as i64
    }

    pub(crate) fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub(crate) fn flip(&mut self) -> bool {
        self.one_in(2)
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// One of the items, if there are any.
    pub(crate) fn any<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<_> = items.into_iter().collect();
        let index = self.below(items.len());
        items.into_iter().nth(index)
    }
}
