//! Reading texts, lists and maps in a block: lane by lane, or once where all ask the same.

use std::ops::ControlFlow::{Break, Continue};

use fearless_simd::Simd;
use smallvec::SmallVec;

use super::compute::write_lanes;
use super::interpret::{Batch, Step, Stop};
use super::registers::{Bank, ColumnId};
use crate::bytecode::{Operands, OperandsExt};
use crate::heap::Effort;
use crate::{Heap, Kind, Slot, Trouble};

impl<S: Simd> Batch<'_, '_, '_, S> {
    /// `read` is given the `N` operands after the first.
    #[inline(always)]
    pub(super) fn read_heap<const N: usize>(
        &mut self,
        operands: &Operands,
        read: impl Fn(&mut Heap, [Slot; N], &mut Effort) -> Result<Slot, Trouble>,
    ) -> Step {
        let sources: [_; N] = std::array::from_fn(|input| self.source(operands, input + 1));
        let uniform = (1..=N).all(|operand| self.uniform(operands, operand).is_some());
        self.each_lane(operands, uniform, |heap, bank, lane, effort| {
            read(heap, sources.map(|source| bank.lane(source, lane)), effort)
        })
    }

    pub(super) fn equal(&mut self, operands: &Operands, kind: Kind) -> Step {
        self.read_heap(operands, |heap, [a, b], effort| heap.same(kind, a, b, effort).map(Slot::from))
    }

    pub(super) fn look_up(&mut self, operands: &Operands) -> Step {
        let key = self.job.program.graph(self.job.graph).listed(operands.wide()).iter();
        let columns = std::iter::once(ColumnId(operands[1])).chain(key.map(|&register| self.job.plan.column(register)));
        let uniform = columns.clone().all(|column| self.block.registers.uniform(column).is_some());
        let sources: SmallVec<[_; 8]> = columns.map(|column| self.block.registers.source(column)).collect();
        self.each_lane(operands, uniform, |heap, bank, lane, effort| {
            let slots: SmallVec<[_; 8]> = sources.iter().map(|&source| bank.lane(source, lane)).collect();
            heap.find_key(slots[0], &slots[1..], effort)
        })
    }

    #[inline(always)]
    fn each_lane(
        &mut self,
        operands: &Operands,
        uniform: bool,
        read: impl Fn(&mut Heap, &Bank, usize, &mut Effort) -> Result<Slot, Trouble>,
    ) -> Step {
        let (column, mut fuel, mut trouble) = (self.column(operands, 0), self.block.fuel, None);
        let heap = &mut *self.access.all().heap;
        let mut read = |bank: &Bank, lane| {
            let mut effort = Effort::new(fuel);
            let slot = read(heap, bank, lane, &mut effort);
            fuel = effort.rounds_left();
            slot.unwrap_or_else(|it| {
                trouble = Some(it);
                0
            })
        };
        if uniform {
            let slot = read(&self.block.registers.bank, 0);
            self.give(operands, slot)?;
        } else {
            write_lanes(self.block, column, read);
        }
        self.block.fuel = fuel;
        if trouble.is_none_or(|trouble| self.block.has_warned(self.job, self.access.all(), trouble)) {
            Continue(())
        } else {
            Break(Stop::Abandon)
        }
    }
}
