//! A table of slots, stored column by column in one allocation.
//!
//! An instance reads and writes its own row directly. Every other access goes through [`Columns::get`] and
//! [`Columns::set`], which keep just enough watch for the batch interpreter to notice when instances meddle with each
//! other.

use std::cell::Cell;
use std::ops::Range;

use crate::Slot;
use crate::batch::GROUP;

#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    /// After the last column comes room for one group, so that a group that begins in any row can be loaded whole.
    slots: Vec<Slot>,
    width: usize,
    rows: usize,
    stride: usize,
    /// The rows that `set` has written since the last look, as one range.
    touched: Range<usize>,
    guard: Guard,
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
    fn contains(self, column: usize) -> bool {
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

    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = Slot>) {
        self.reserve(1);
        for (column, slot) in (0..self.width).zip(row) {
            self.slots[column * self.stride + self.rows] = slot;
        }
        self.rows += 1;
    }

    fn reserve(&mut self, more: usize) {
        if self.rows + more <= self.stride {
            return;
        }
        // An odd number of cache lines, so that the same row of each column falls in another set of the cache.
        let stride = (self.rows + more + self.rows / 2).next_multiple_of(8) | 8;
        let mut slots = vec![0; self.width * stride + GROUP];
        for column in 0..self.width {
            slots[column * stride..][..self.rows].copy_from_slice(&self.slots[column * self.stride..][..self.rows]);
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

    /// A table of just these rows.
    pub(crate) fn gather(&self, rows: &[u32]) -> Self {
        let mut gathered = Self::new(self.width);
        gathered.reserve(rows.len());
        gathered.rows = rows.len();
        for (to, &from) in rows.iter().enumerate() {
            for column in 0..self.width {
                gathered.slots[column * gathered.stride + to] = self.slots[column * self.stride + from as usize];
            }
        }
        gathered
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.reserve(other.rows);
        for column in 0..self.width {
            self.slots[column * self.stride + self.rows..][..other.rows].copy_from_slice(other.column(column));
        }
        self.rows += other.rows;
    }

    pub(crate) fn clear(&mut self) {
        self.rows = 0;
    }
}
