//! Moving a block's values between its registers and the variables and fields that they come from.

use std::ops::ControlFlow::Continue;

use fearless_simd::prelude::*;

use super::compute::{write_groups, write_lanes};
use super::interpret::{Batch, Step};
use super::places::{Place, Slots};
use super::registers::{Input, copy_lanes, each, load};
use super::{Block, GROUP, LANES, Mask, lanes_in};
use crate::Slot;
use crate::bytecode::Operands;

#[inline(always)]
fn group_of(slots: &mut [Slot], group: usize) -> &mut [Slot; GROUP] {
    slots[group * GROUP..].first_chunk_mut().expect("columns have room for whole groups")
}

/// Asks for the next block's slots. A processor does not follow so many columns by itself, and would wait for each.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch<S: Simd>(simd: S, slots: &[Slot]) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn fetch(_sse2: Sse2, line: &[Slot; 8]) {
            _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().cast());
        }
    );
    if let Some(sse2) = simd.level().as_sse2() {
        slots.as_chunks().0.iter().for_each(|line| fetch(sse2, line));
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch<S: Simd>(_: S, _: &[Slot]) {}

impl<S: Simd> Batch<'_, '_, '_, S> {
    #[inline(always)]
    pub(super) fn load(&mut self, operands: &Operands, place: Place) -> Step {
        let (simd, column) = (self.simd, self.column(operands, 0));
        let whole = self.writes_whole(column) && self.block.rows.count == LANES;
        match self.block.rows.slots(place, self.access) {
            Slots::Adjacent(slots) if whole => {
                copy_lanes(slots, self.block.registers.widen(column, false).lanes_mut(column));
                prefetch(simd, slots.get(LANES..2 * LANES).unwrap_or_default());
            }
            Slots::Adjacent(slots) => {
                let groups = slots.as_chunks().0;
                write_groups(
                    simd,
                    self.block,
                    column,
                    #[inline(always)]
                    |_, group| load(simd, &groups[group]),
                );
            }
            Slots::Scattered(mut slots) => write_lanes(self.block, column, |_, lane| *slots.lane(lane)),
        }
        Continue(())
    }

    /// Stores the first operand, or with `ADD` adds it to what is there.
    #[inline(always)]
    pub(super) fn store<const ADD: bool>(&mut self, operands: &Operands, place: Place) -> Step {
        let (simd, column, source) = (self.simd, self.column(operands, 0), self.source(operands, 0));
        let Block { registers, running, rows, undo, has_written_fields, .. } = &mut *self.block;
        if self.job.plan.needs_undo {
            undo.save(place, rows, self.access);
        }
        *has_written_fields |= matches!(place, Place::Field(_));
        let whole = Self::UNROLLS && !ADD && rows.count == LANES && registers.uniform(column).is_none();
        let bank = &*registers.bank;
        match rows.slots(place, self.access) {
            Slots::Adjacent(slots) if whole && running.mask == Mask::MAX => copy_lanes(bank.lanes(column), slots),
            Slots::Adjacent(slots) if whole && running.is_dense() => {
                for (group, slots) in slots[..LANES].as_chunks_mut().0.iter_mut().enumerate() {
                    running.blend(simd, group, column.group(simd, bank, group), slots);
                }
            }
            Slots::Adjacent(slots) => {
                for group in running.groups() {
                    let (mut new, slots) = (load(simd, bank.read(source, group)), group_of(slots, group));
                    if ADD {
                        let old = load(simd, slots);
                        new = each(
                            #[inline(always)]
                            |index| old[index] + new[index],
                        );
                    }
                    running.blend(simd, group, new, slots);
                }
            }
            Slots::Scattered(mut slots) => {
                for lane in lanes_in(running.mask) {
                    let slot = slots.lane(lane);
                    *slot = bank.lane(source, lane).wrapping_add(if ADD { *slot } else { 0 });
                }
            }
        }
        Continue(())
    }
}
