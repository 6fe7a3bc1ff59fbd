//! A block's registers, and the set of lanes that an instruction runs for.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u64x8};

use super::masks::from_bits;
use super::{GROUP, GROUPS, LANES, Mask};
use crate::Slot;

/// The first columns are those of registers that instructions write, so that a [`Mask`] can be a set of them.
pub(super) const WRITABLE: usize = Mask::BITS as usize;
pub(super) const COLUMNS: usize = 512;

/// The lanes of a vector. A processor with narrower registers takes several for one.
pub(super) const WIDTH: usize = 8;

/// A group's lanes as vectors.
pub(super) type Vectors<S> = [u64x8<S>; GROUP / WIDTH];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ColumnId(pub u16);

impl ColumnId {
    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % COLUMNS
    }

    /// Its member in a set of writable columns.
    #[inline(always)]
    pub(super) fn bit(self) -> Mask {
        (1 as Mask).checked_shl(self.0.into()).unwrap_or(0)
    }

    /// For a writable column. Shifting a whole mask would take ten instructions.
    #[inline(always)]
    pub(super) fn is_in(self, set: &Mask) -> bool {
        let index = usize::from(self.0) % WRITABLE;
        parts(set)[index / GROUP] >> (index % GROUP) & 1 != 0
    }
}

/// A register for every lane. After the lanes' groups comes one more, for a value that all lanes have in common:
/// constants, shared variables, and whatever is computed from those alone then cost one group rather than eight.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Column([[Slot; GROUP]; GROUPS + 1]);

/// The values of all columns. A loop that holds this need not ask after each store where they lie.
#[derive(Zeroable)]
pub(super) struct Bank([Column; COLUMNS]);

pub(super) struct Registers {
    pub bank: Box<Bank>,
    uniform: [bool; COLUMNS],
}

/// A column to read groups from.
#[derive(Clone, Copy)]
pub(super) struct Source {
    column: ColumnId,
    /// The least index to read at: 0, or that of the uniform group.
    floor: usize,
}

/// The lanes that are running, in the forms that the loops need.
#[derive(Clone, Copy, Default)]
pub(super) struct Running {
    pub mask: Mask,
    groups: u8,
}

impl Running {
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, mask: Mask) -> Self {
        Self { mask, groups: u16x8::load_array(simd, *parts(&mask)).simd_gt(0).to_bitmask() as u8 }
    }

    /// Whether so many groups have a running lane that skipping the others would cost more than it saves.
    #[inline(always)]
    pub(super) fn is_dense(&self) -> bool {
        self.groups.count_ones() as usize > GROUPS / 2
    }

    /// The groups in which a lane is running.
    #[inline(always)]
    pub(super) fn groups(&self) -> impl Iterator<Item = usize> + use<> {
        let mut groups = self.groups;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let group = (groups != 0).then_some(groups.trailing_zeros() as usize % GROUPS)?;
                groups &= groups - 1;
                Some(group)
            },
        )
    }

    /// Writes a group's running lanes, and leaves its others as they are.
    #[inline(always)]
    pub(super) fn blend<S: Simd>(&self, simd: S, group: usize, new: Vectors<S>, slots: &mut [Slot; GROUP]) {
        let (old, bits) = (load(simd, slots), parts(&self.mask)[group]);
        let blended = each(
            #[inline(always)]
            |index| from_bits(simd, bits, index).select(new[index], old[index]),
        );
        store(blended, slots);
    }
}

/// Each group's part of a mask.
#[inline(always)]
fn parts(mask: &Mask) -> &[u16; GROUPS] {
    const { assert!(cfg!(target_endian = "little")) };
    bytemuck::cast_ref(mask)
}

/// Like `array::from_fn` for a group's vectors, but sure to be inlined, as vector code must be.
#[inline(always)]
pub(super) fn each<T>(mut make: impl FnMut(usize) -> T) -> [T; GROUP / WIDTH] {
    [make(0), make(1)]
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, slots: &[Slot; GROUP]) -> Vectors<S> {
    each(
        #[inline(always)]
        |index| u64x8::load_array_ref(simd, &slots.as_chunks().0[index]),
    )
}

#[inline(always)]
pub(super) fn store<S: Simd>(vectors: Vectors<S>, slots: &mut [Slot; GROUP]) {
    each(
        #[inline(always)]
        |index| vectors[index].store_array(&mut slots.as_chunks_mut().0[index]),
    );
}

/// An operand, group by group. Loops are compiled for each kind, so that they do nothing but load, compute and store.
pub(super) trait Input<S: Simd>: Copy {
    fn group(self, simd: S, bank: &Bank, group: usize) -> Vectors<S>;
}

/// A column that is known not to be uniform.
impl<S: Simd> Input<S> for ColumnId {
    #[inline(always)]
    fn group(self, simd: S, bank: &Bank, group: usize) -> Vectors<S> {
        load(simd, &bank.0[self.index()].0[group % GROUPS])
    }
}

impl<S: Simd> Input<S> for Slot {
    #[inline(always)]
    fn group(self, simd: S, _: &Bank, _: usize) -> Vectors<S> {
        [u64x8::splat(simd, self); GROUP / WIDTH]
    }
}

impl<S: Simd> Input<S> for Source {
    #[inline(always)]
    fn group(self, simd: S, bank: &Bank, group: usize) -> Vectors<S> {
        load(simd, bank.read(self, group))
    }
}

impl Default for Registers {
    fn default() -> Self {
        Self { bank: bytemuck::zeroed_box(), uniform: [true; COLUMNS] }
    }
}

impl Registers {
    /// The value that all lanes have, if they are known to.
    #[inline(always)]
    pub(super) fn uniform(&self, column: ColumnId) -> Option<Slot> {
        self.uniform[column.index()].then(|| self.bank.0[column.index()].0[GROUPS][0])
    }

    /// Like [`Self::uniform`], and looks whether they happen to.
    pub(super) fn common(&self, column: ColumnId) -> Option<Slot> {
        let lanes = self.bank.lanes(column);
        let are_same = || lanes[0] == lanes[1] && lanes.iter().fold(0, |bits, lane| bits | lane ^ lanes[0]) == 0;
        self.uniform(column).or_else(|| are_same().then_some(lanes[0]))
    }

    #[inline(always)]
    pub(super) fn set_uniform(&mut self, column: ColumnId, slot: Slot) {
        self.bank.0[column.index()].0[GROUPS] = [slot; GROUP];
        self.uniform[column.index()] = true;
    }

    #[inline(always)]
    pub(super) fn source(&self, column: ColumnId) -> Source {
        Source { column, floor: if self.uniform[column.index()] { GROUPS } else { 0 } }
    }

    pub(super) fn copy(&self, column: ColumnId, to: &mut [Slot; LANES]) {
        match self.uniform(column) {
            Some(slot) => to.fill(slot),
            None => to.copy_from_slice(self.bank.lanes(column)),
        }
    }

    /// Readies a column to be written lane by lane. With `keep`, the lanes that are not written hold their values.
    /// A [`Source`] from before stays good, because the uniform group is left alone.
    #[inline(always)]
    pub(super) fn widen(&mut self, column: ColumnId, keep: bool) -> &mut Bank {
        if std::mem::take(&mut self.uniform[column.index()]) && keep {
            let groups = &mut self.bank.0[column.index()].0;
            *groups = [groups[GROUPS]; GROUPS + 1];
        }
        &mut self.bank
    }
}

impl Bank {
    #[inline(always)]
    pub(super) fn read(&self, source: Source, group: usize) -> &[Slot; GROUP] {
        &self.0[source.column.index()].0[group.max(source.floor).min(GROUPS)]
    }

    #[inline(always)]
    pub(super) fn lane(&self, source: Source, lane: usize) -> Slot {
        self.0[source.column.index()].0.as_flattened()[(lane % LANES).max(source.floor * GROUP).min(LANES)]
    }

    /// Of a column that is not uniform.
    #[inline(always)]
    pub(super) fn lanes(&self, column: ColumnId) -> &[Slot] {
        self.0[column.index()].0[..GROUPS].as_flattened()
    }

    #[inline(always)]
    pub(super) fn lanes_mut(&mut self, column: ColumnId) -> &mut [Slot] {
        self.0[column.index()].0[..GROUPS].as_flattened_mut()
    }

    #[inline(always)]
    pub(super) fn group_mut(&mut self, column: ColumnId, group: usize) -> &mut [Slot; GROUP] {
        &mut self.0[column.index()].0[group % GROUPS]
    }
}

/// Copies all lanes of a block. Vector by vector, the compiler neither calls `memcpy` nor goes by way of the stack.
#[inline(always)]
pub(super) fn copy_lanes(from: &[Slot], to: &mut [Slot]) {
    for (to, from) in to[..LANES].as_chunks_mut::<WIDTH>().0.iter_mut().zip(from[..LANES].as_chunks().0) {
        *to = *from;
    }
}
