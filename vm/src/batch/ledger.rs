//! The changes to shared variables that a block's lanes have put off. They are made lane by lane, each lane's in the order
//! in which it came to them, so that even a sum of floats rounds as it would without batching.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::registers::{ColumnId, Registers};
use super::{LANES, Mask, for_each_lane, lanes_in};
use crate::{Op, Slot};

/// A block that makes more entries, as a loop would, is left to the scalar interpreter.
pub(super) const MOST_ENTRIES: usize = 64;

#[derive(Default)]
pub(super) struct Ledger {
    /// Those past the length of `order` are room that is kept between blocks, so that none allocates.
    entries: Vec<Entry>,
    /// Each entry's variable and its index, sorted.
    order: Vec<(u16, usize)>,
}

/// One instruction, whose result becomes the variable's value.
struct Entry {
    op: Op,
    lanes: Mask,
    /// Which of its inputs are the variable's value. The others are among the operands.
    is_carried: [bool; 3],
    operands: [[Slot; LANES]; 3],
    /// For each operand, the bits of a lane that say where its value lies: none, if all lanes have the same.
    spread: [u8; 3],
}

impl Entry {
    /// `op` is its own.
    #[inline(always)]
    fn apply(&self, op: Op, value: Slot, lane: usize) -> Slot {
        let operand = |at: usize| self.operands[at][lane & usize::from(self.spread[at])];
        let input = |at: usize| select_unpredictable(self.is_carried[at], value, operand(at));
        op.evaluate_inline([input(0), input(1), input(2)]).unwrap_or(value)
    }

    #[inline(always)]
    fn apply_all(&self, op: Op, mut value: Slot, lanes: Mask) -> Slot {
        for_each_lane(
            lanes & self.lanes,
            #[inline(always)]
            |lane| value = self.apply(op, value, lane),
        );
        value
    }
}

impl Ledger {
    pub(super) fn clear(&mut self) {
        self.order.clear();
    }

    pub(super) fn is_full(&self) -> bool {
        self.order.len() == MOST_ENTRIES
    }

    /// An input that is no column is the variable's value.
    pub(super) fn enter(&mut self, variable: u16, op: Op, lanes: Mask, inputs: [Option<ColumnId>; 3], of: &Registers) {
        let index = self.order.len();
        if index == self.entries.len() {
            self.entries.push(Entry { op, lanes, is_carried: [true; 3], operands: [[0; LANES]; 3], spread: [0; 3] });
        }
        let entry = &mut self.entries[index];
        (entry.op, entry.lanes, entry.is_carried) = (op, lanes, inputs.map(|column| column.is_none()));
        for (at, column) in inputs.into_iter().enumerate() {
            let varied = column.filter(|&column| of.uniform(column).is_none());
            entry.spread[at] = if varied.is_some() { u8::MAX } else { 0 };
            match varied {
                Some(column) => of.copy(column, &mut entry.operands[at]),
                None => entry.operands[at][0] = column.and_then(|column| of.uniform(column)).unwrap_or(0),
            }
        }
        self.order.insert(self.order.partition_point(|it| it.0 <= variable), (variable, index));
    }

    /// Makes the changes of these lanes.
    #[inline]
    pub(super) fn settle(&self, lanes: Mask, shared: &mut [Slot]) {
        if !self.order.is_empty() {
            self.apply(lanes, shared);
        }
    }

    #[inline(never)]
    fn apply(&self, lanes: Mask, shared: &mut [Slot]) {
        for order in self.order.chunk_by(|a, b| a.0 == b.0) {
            let (value, first) = (&mut shared[usize::from(order[0].0)], &self.entries[order[0].1]);
            *value = match (order.len(), first.op) {
                // Most are sums, which are quicker in a loop that knows its instruction.
                (1, Op::AddInt) => first.apply_all(Op::AddInt, *value, lanes),
                (1, Op::AddFloat) => first.apply_all(Op::AddFloat, *value, lanes),
                _ => interleave(order.iter().map(|it| &self.entries[it.1]), *value, lanes),
            };
        }
    }
}

#[inline(never)]
fn interleave<'a>(entries: impl Iterator<Item = &'a Entry> + Clone, mut value: Slot, lanes: Mask) -> Slot {
    let (any, all) = entries.clone().fold((0, Mask::MAX), |(any, all), it| (any | it.lanes, all & it.lanes));
    let entries: SmallVec<[_; MOST_ENTRIES]> = entries.collect();
    let entries = &entries[..];
    if any == all {
        for_each_lane(
            lanes & all,
            #[inline(always)]
            |lane| value = entries.iter().fold(value, |value, entry| entry.apply(entry.op, value, lane)),
        );
        return value;
    }
    for lane in lanes_in(lanes & any) {
        for entry in entries.iter().filter(|entry| entry.lanes >> lane & 1 != 0) {
            value = entry.apply(entry.op, value, lane);
        }
    }
    value
}
