//! A table of slots, stored column by column in one allocation.
//!
//! An instance reads and writes its own row directly. The host goes through [`Columns::get`] and
//! [`Columns::set`], which keep just enough watch for the batch interpreter to notice when instances meddle with each
//! other.

use std::cell::Cell;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::{Pod, Zeroable};
use slotmap::Key;
use smallvec::SmallVec;

use crate::Slot;
use crate::batch::GROUP;

#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    /// After the last column comes room for one group, so that a group that begins in any row can be loaded whole.
    slots: Lines,
    width: usize,
    rows: usize,
    stride: usize,
    /// How many rows wait at the far end of each column while a scene is being built.
    parked: usize,
    /// The rows that `set` has written since the last look, as one range.
    touched: Range<usize>,
    guard: Guard,
}

/// Slots in whole cache lines. Where the allocator happened to put them would else decide how many vectors straddle two.
#[derive(Clone, Debug, Default)]
struct Lines(Vec<Line>);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([Slot; 8]);

impl Lines {
    fn zeroed(slots: usize) -> Self {
        Self(bytemuck::zeroed_vec(slots.div_ceil(8)))
    }
}

impl Deref for Lines {
    type Target = [Slot];

    #[inline(always)]
    fn deref(&self) -> &[Slot] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Lines {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Slot] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// Slots that a block is changing for all its lanes at once, so that reading them would show that it does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    rows: Range<usize>,
    columns: ColumnSet,
    /// The row of the lane that is reading, which may see its own changes.
    pub reader: Cell<Option<usize>>,
    pub tripped: Cell<bool>,
    /// Whether any slot at all has been read with `get`.
    pub used: Cell<bool>,
}

/// Columns, by their index. Those past the 63rd share one bit, which errs on the safe side.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ColumnSet(u64);

impl ColumnSet {
    pub(crate) fn insert(&mut self, column: usize) {
        self.0 |= 1 << column.min(63);
    }

    #[inline]
    pub(crate) fn contains(self, column: usize) -> bool {
        self.0 >> column.min(63) & 1 != 0
    }
}

impl Columns {
    pub(crate) fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// All slots, and how far apart the columns begin.
    #[inline]
    pub(crate) fn raw(&mut self) -> (&mut [Slot], usize) {
        (&mut self.slots, self.stride)
    }

    pub(crate) fn column(&self, column: usize) -> &[Slot] {
        &self.slots[column * self.stride..][..self.rows]
    }

    pub(crate) fn columns_mut(&mut self) -> impl Iterator<Item = &mut [Slot]> {
        self.slots.chunks_mut(self.stride.max(1)).take(self.width)
    }

    /// A column from its first row on, and whatever follows it.
    #[inline]
    pub(crate) fn padded(&mut self, column: usize) -> &mut [Slot] {
        &mut self.slots[column * self.stride..]
    }

    #[inline]
    pub(crate) fn get(&self, column: usize, row: usize) -> Slot {
        let guard = &self.guard;
        guard.used.set(true);
        if guard.rows.contains(&row) && guard.columns.contains(column) && guard.reader.get() != Some(row) {
            guard.tripped.set(true);
        }
        self.peek(column, row)
    }

    /// Has the guard take these slots as read by someone who is no lane.
    pub(crate) fn note_read(&self, mut columns: impl Iterator<Item = usize>, rows: &Range<usize>) {
        let guard = &self.guard;
        guard.used.set(true);
        if guard.rows.start.max(rows.start) < guard.rows.end.min(rows.end)
            && columns.any(|it| guard.columns.contains(it))
        {
            guard.tripped.set(true);
        }
    }

    /// For the scalar interpreter, which never runs while a block is ahead.
    #[inline]
    pub(crate) fn peek(&self, column: usize, row: usize) -> Slot {
        self.slots[column * self.stride + row]
    }

    #[inline]
    pub(crate) fn set(&mut self, column: usize, row: usize, slot: Slot) {
        self.touch(row);
        self.slots[column * self.stride + row] = slot;
    }

    /// Notes that a row was written by someone other than its instance.
    #[inline]
    pub(crate) fn touch(&mut self, row: usize) {
        let Range { start, end } = self.touched;
        self.touched = if start < end { start.min(row)..end.max(row + 1) } else { row..row + 1 };
    }

    pub(crate) fn take_touched(&mut self) -> Range<usize> {
        std::mem::take(&mut self.touched)
    }

    pub(crate) fn guard(&self) -> &Guard {
        &self.guard
    }

    pub(crate) fn set_guard(&mut self, rows: Range<usize>, columns: ColumnSet) {
        self.guard = Guard { rows, columns, ..Guard::default() };
    }

    pub(crate) fn lift_guard(&mut self) {
        self.guard = Guard::default();
    }

    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = Slot>) {
        self.reserve(1);
        for (column, slot) in (0..self.width).zip(row) {
            self.slots[column * self.stride + self.rows] = slot;
        }
        self.rows += 1;
    }

    fn reserve(&mut self, more: usize) {
        let (rows, parked) = (self.rows, self.parked);
        if rows + more + parked <= self.stride {
            return;
        }
        // A huge table grows by less: its spare room is megabytes, and lies in pages that are in use.
        let spare = rows / if rows < 1 << 18 { 4 } else { 8 };
        // An odd number of cache lines, so that the same row of each column falls in another set of the cache.
        let stride = (rows + more + parked + spare).next_multiple_of(8) | 8;
        let mut slots = Lines::zeroed(self.width * stride + GROUP);
        for column in 0..self.width {
            let (new, old) =
                (&mut slots[column * stride..][..stride], &self.slots[column * self.stride..][..self.stride]);
            new[..rows].copy_from_slice(&old[..rows]);
            new[stride - parked..].copy_from_slice(&old[self.stride - parked..]);
        }
        (self.slots, self.stride) = (slots, stride);
    }

    /// Drops the rows that are not kept, and closes the gaps.
    pub(crate) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let (rows, stride) = (self.rows, self.stride);
        self.rows = 0;
        for row in (0..rows).filter(|&row| keep(row)) {
            for column in 0..self.width {
                self.slots[column * stride + self.rows] = self.slots[column * stride + row];
            }
            self.rows += 1;
        }
    }

    /// Empties the table and `keys`, which has a key for each row. The `count` rows whose key is not null are set aside
    /// until [`Self::unpark`], and their keys are returned.
    ///
    /// They stay in this allocation: the first touch of a fresh one costs more than the copying does.
    pub(crate) fn park<K: Key>(&mut self, keys: &mut Vec<K>, count: usize) -> Vec<K> {
        let (mut rows, mut parked) = (Vec::<u32>::with_capacity(count), Vec::with_capacity(count));
        for (row, key) in (0..).zip(keys.drain(..)).filter(|(_, key)| !key.is_null()) {
            rows.push(row);
            parked.push(key);
        }
        (self.rows, self.parked) = (0, rows.len());
        // Scattered rows are read as fast as memory answers, which it does best for a few columns at once.
        for columns in self.slots[..self.width * self.stride].chunks_mut((4 * self.stride).max(1)) {
            let starts: SmallVec<[usize; 4]> = (0..columns.len()).step_by(self.stride).collect();
            // No row moves toward the front, so from the last one on none is overwritten before it has moved.
            for (to, &from) in (self.stride - rows.len()..self.stride).zip(&rows).rev() {
                starts.iter().for_each(|start| columns[start + to] = columns[start + from as usize]);
            }
        }
        parked
    }

    /// Puts the parked rows behind all others.
    pub(crate) fn unpark(&mut self) {
        for start in (0..self.width).map(|column| column * self.stride) {
            self.slots.copy_within(start + self.stride - self.parked..start + self.stride, start + self.rows);
        }
        self.rows += std::mem::take(&mut self.parked);
    }
}
