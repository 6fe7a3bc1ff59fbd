//! Reading a block's operands and writing its results, as cheaply as the running lanes allow.

use std::ops::ControlFlow::Continue;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::interpret::{Batch, Step};
use super::masks::to_bits;
use super::registers::{Bank, ColumnId, Input, Source, Vectors, each, load, store};
use super::{Block, GROUP, GROUPS, Mask, for_each_lane};
use crate::Slot;
use crate::bytecode::{Arithmetic, Comparison, Operands};

/// Fills the running lanes of a column, group by group.
#[inline(always)]
pub(super) fn write_groups<S: Simd>(
    simd: S,
    block: &mut Block,
    column: ColumnId,
    make: impl Fn(&Bank, usize) -> Vectors<S>,
) {
    let (running, keep) = (&block.running, block.keeps(column));
    let bank = block.registers.widen(column, keep);
    if keep {
        for group in running.groups() {
            running.blend(simd, group, make(bank, group), bank.group_mut(column, group));
        }
    } else {
        for group in running.groups() {
            store(make(bank, group), bank.group_mut(column, group));
        }
    }
}

/// Fills the running lanes of a column one by one, for what has no vector form.
#[inline(always)]
pub(super) fn write_lanes(block: &mut Block, column: ColumnId, mut make: impl FnMut(&Bank, usize) -> Slot) {
    let bank = block.registers.widen(column, block.keeps(column));
    for_each_lane(
        block.running.mask,
        #[inline(always)]
        |lane| bank.group_mut(column, lane / GROUP)[lane % GROUP] = make(bank, lane),
    );
}

impl<S: Simd> Batch<'_, '_, '_, S> {
    /// Whether there is code for whole columns. With SSE2 it is four times as long as with AVX-512, for few processors.
    pub(super) const UNROLLS: bool = !cfg!(target_arch = "x86_64") || <S::u64s as SimdBase<S>>::LEN > 2;

    #[inline(always)]
    pub(super) fn column(&self, operands: &Operands, operand: usize) -> ColumnId {
        ColumnId(operands[operand])
    }

    #[inline(always)]
    pub(super) fn source(&self, operands: &Operands, operand: usize) -> Source {
        self.block.registers.source(self.column(operands, operand))
    }

    #[inline(always)]
    pub(super) fn uniform(&self, operands: &Operands, operand: usize) -> Option<Slot> {
        self.block.registers.uniform(self.column(operands, operand))
    }

    /// Gives all running lanes the same result.
    #[inline(always)]
    pub(super) fn give(&mut self, operands: &Operands, slot: Slot) -> Step {
        let column = self.column(operands, 0);
        if !self.block.keeps(column) {
            self.block.registers.set_uniform(column, slot);
        } else {
            let vector = u64x8::splat(self.simd, slot);
            write_groups(
                self.simd,
                self.block,
                column,
                #[inline(always)]
                |_, _| each(|_| vector),
            );
        }
        Continue(())
    }

    /// The running lanes in which a comparison of the first two operands holds.
    #[inline(always)]
    pub(super) fn test<C: Comparison>(&self, operands: &Operands) -> Mask {
        let (a, b) = (self.column(operands, 0), self.column(operands, 1));
        let holds = match (self.uniform(operands, 0), self.uniform(operands, 1)) {
            (Some(a), Some(b)) => Mask::from(C::scalar(a, b)).wrapping_neg(),
            (Some(a), None) => self.test_all::<C>(a, b),
            (None, Some(b)) => self.test_all::<C>(a, b),
            (None, None) => self.test_all::<C>(a, b),
        };
        holds & self.block.running.mask
    }

    /// Tests all lanes, running or not.
    #[inline(always)]
    fn test_all<C: Comparison>(&self, a: impl Input<S>, b: impl Input<S>) -> Mask {
        let (simd, bank) = (self.simd, &*self.block.registers.bank);
        let mut found = 0;
        for first in (0..GROUPS).step_by(2) {
            let masks = each(
                #[inline(always)]
                |group| {
                    let (a, b) = (a.group(simd, bank, first + group), b.group(simd, bank, first + group));
                    [C::vector(a[0], b[0]), C::vector(a[1], b[1])]
                },
            );
            found |= Mask::from(to_bits(simd, masks)) << (first * GROUP);
        }
        if C::INVERTED { !found } else { found }
    }

    /// Computes an instruction for all lanes, running or not.
    #[inline(always)]
    pub(super) fn compute_all<A: Arithmetic>(
        &mut self,
        column: ColumnId,
        a: impl Input<S>,
        b: impl Input<S>,
        c: impl Input<S>,
    ) {
        let (simd, bank) = (self.simd, self.block.registers.widen(column, false));
        for group in 0..GROUPS {
            let (a, b) = (a.group(simd, bank, group), b.group(simd, bank, group));
            let c = c.group(simd, bank, group);
            let results = each(
                #[inline(always)]
                |index| A::vector(simd, [a[index], b[index], c[index]]),
            );
            store(results, bank.group_mut(column, group));
        }
    }

    #[inline(always)]
    pub(super) fn compute_running<A: Arithmetic>(&mut self, column: ColumnId, [a, b, c]: [Source; 3]) {
        let simd = self.simd;
        if A::VECTOR {
            write_groups(
                simd,
                self.block,
                column,
                #[inline(always)]
                |bank, group| {
                    let (a, b) = (load(simd, bank.read(a, group)), load(simd, bank.read(b, group)));
                    let c = load(simd, bank.read(c, group));
                    each(
                        #[inline(always)]
                        |index| A::vector(simd, [a[index], b[index], c[index]]),
                    )
                },
            );
        } else {
            write_lanes(self.block, column, |bank, lane| A::scalar([a, b, c].map(|it| bank.lane(it, lane))));
        }
    }

    /// Whether a column is best written whole: nobody needs its other lanes, and few groups could be skipped.
    #[inline(always)]
    pub(super) fn writes_whole(&self, column: ColumnId) -> bool {
        Self::UNROLLS && self.block.running.is_dense() && !self.block.keeps(column)
    }
}
