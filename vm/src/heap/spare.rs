//! Buffers to use again. They are no state, so a clone has none.

use super::maps::Keys;
use crate::Slot;

/// New strings have this much room, so that reusing one for another short text seldom grows it.
const LEAST_STRING: usize = 64;
/// Larger strings are given back to the allocator rather than kept.
const LARGEST_STRING: usize = 1 << 10;
/// How many slots all kept lists may have room for.
const MOST_SLOTS: usize = 4 << 20;

#[derive(Debug, Default)]
pub(super) struct Spare {
    strings: Vec<String>,
    /// By the power of two that they have room for.
    lists: [Vec<Vec<Slot>>; 23],
    slots: usize,
    /// Empty, each with room for some.
    pub keys: Vec<Keys>,
    /// For whoever needs some for a moment, and leaves them empty.
    pub indexes: Vec<u32>,
}

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Spare {
    #[inline]
    pub(super) fn string(&mut self) -> String {
        self.strings.pop().unwrap_or_else(|| String::with_capacity(LEAST_STRING))
    }

    pub(super) fn keep_string(&mut self, mut string: String) {
        if string.capacity() <= LARGEST_STRING {
            string.clear();
            self.strings.push(string);
        }
    }

    /// `room` is a power of two.
    pub(super) fn list(&mut self, room: usize) -> Vec<Slot> {
        let kept = self.lists.get_mut(room.ilog2() as usize).and_then(Vec::pop);
        kept.inspect(|_| self.slots -= room).unwrap_or_else(|| Vec::with_capacity(room))
    }

    pub(super) fn keep_list(&mut self, mut list: Vec<Slot>) {
        let room = list.capacity();
        if room.is_power_of_two() && self.slots + room <= MOST_SLOTS {
            list.clear();
            self.slots += room;
            self.lists[room.ilog2() as usize].push(list);
        }
    }
}
