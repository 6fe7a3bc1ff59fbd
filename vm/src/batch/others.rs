//! Reading other objects' variables and fields in a block, which may be changing those very ones.
//!
//! One after another, a lane would see a later lane as that was before the block, and the block has saved that. It would
//! see an earlier lane as that will be at its end, which nobody knows yet. So such a reader leaves, and goes on alone.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use fearless_simd::Simd;

use super::compute::write_groups;
use super::interpret::{Batch, Step, Stop};
use super::places::Place;
use super::registers::{ColumnId, load};
use super::{Block, Job, LANES, Mask, for_each_lane, lanes_in};
use crate::bytecode::{Operands, OperandsExt};
use crate::{Memory, OwnerKey, Slot, Trouble};

/// With more leavers at one read, the whole block is faster on the scalar interpreter.
const MOST_LEAVERS: u32 = LANES as u32 / 6;

pub(super) enum Found {
    Same(Slot),
    Each { leavers: Mask },
}

/// One variable or field of all objects that have it.
struct Target<'a, F> {
    place: Place,
    slots: &'a [Slot],
    index_of: F,
    /// Among these indexes lie all that the block may change.
    changing: Range<usize>,
    missing: Trouble,
}

impl<S: Simd> Batch<'_, '_, '_, S> {
    #[inline(always)]
    pub(super) fn load_of(
        &mut self,
        operands: &Operands,
        read: fn(&Block, &Job, &Memory, &Operands, &mut [Slot; LANES]) -> Found,
    ) -> Step {
        let (simd, column, mut slots) = (self.simd, self.column(operands, 0), [0; LANES]);
        match read(self.block, self.job, self.access.all(), operands, &mut slots) {
            Found::Same(slot) => return self.give(operands, slot),
            Found::Each { leavers: 0 } => {}
            Found::Each { leavers } if leavers.count_ones() > MOST_LEAVERS => return Break(Stop::Abandon),
            Found::Each { leavers } => {
                self.block.leave(self.job.plan, self.block.pc - 1, leavers);
                self.block.keep_running(simd, self.block.running.mask & !leavers);
            }
        }
        write_groups(
            simd,
            self.block,
            column,
            #[inline(always)]
            |_, group| load(simd, &slots.as_chunks().0[group]),
        );
        if self.block.running.mask == 0 { Break(Stop::Turn) } else { Continue(()) }
    }
}

impl Block {
    #[inline(never)]
    pub(super) fn variables_of(
        &self,
        job: &Job,
        memory: &Memory,
        operands: &Operands,
        to: &mut [Slot; LANES],
    ) -> Found {
        let (graph, column) = (operands.at(2), operands.at(3));
        let (table, own) = (&memory.store.tables[graph], self.rows);
        let (rows, changes) = (table.rows.all(), graph == own.graph && job.plan.written_variables.contains(column));
        let target = Target {
            place: Place::Variable(operands[3]),
            slots: table.variables.column(column),
            index_of: move |owner| rows.of(owner),
            changing: if changes { own.first..own.first + own.count } else { 0..0 },
            missing: Trouble::NO_INSTANCE,
        };
        self.gather(job, memory, ColumnId(operands[1]), &target, to)
    }

    #[inline(never)]
    pub(super) fn fields_of(&self, job: &Job, memory: &Memory, operands: &Operands, to: &mut [Slot; LANES]) -> Found {
        let (owners, changes) = (&*memory.owners, job.plan.written_fields.contains(operands.at(2)));
        owners.fields.guard().used.set(true);
        let target = Target {
            place: Place::Field(operands[2]),
            slots: owners.fields.column(operands.at(2)),
            index_of: move |owner| owners.index(owner),
            changing: if changes { self.rows.owners_from(0, memory) } else { 0..0 },
            missing: Trouble::NO_OBJECT,
        };
        self.gather(job, memory, ColumnId(operands[1]), &target, to)
    }

    #[inline(always)]
    fn gather(
        &self,
        job: &Job,
        memory: &Memory,
        objects: ColumnId,
        target: &Target<impl Fn(OwnerKey) -> Option<usize>>,
        to: &mut [Slot; LANES],
    ) -> Found {
        let index_of = |object| (target.index_of)(OwnerKey::from_slot(object));
        let (first, count) = (target.changing.start, target.changing.len());
        let settled = |object| target.slots.get(index_of(object).filter(|it| it.wrapping_sub(first) >= count)?);
        if let Some(&slot) = self.registers.common(objects).and_then(settled) {
            return Found::Same(slot);
        }
        self.registers.copy(objects, to);
        let mut doubtful: Mask = 0;
        for_each_lane(self.running.mask, |lane| match settled(to[lane]) {
            Some(&slot) => to[lane] = slot,
            None => {
                std::hint::cold_path();
                doubtful |= 1 << lane;
            }
        });

        let (mut leavers, mut has_warned) = (0, None);
        for lane in lanes_in(doubtful) {
            let Some(index) = index_of(std::mem::take(&mut to[lane])) else {
                let stays = *has_warned.get_or_insert_with(|| self.has_warned(job, memory, target.missing.clone()));
                leavers |= Mask::from(!stays) << lane;
                continue;
            };
            let other = self.rows.lane_of(target.place, index, memory).filter(|other| self.lanes >> other & 1 != 0);
            let saved = other.filter(|&other| other > lane).and_then(|other| self.undo.saved(target.place, other));
            to[lane] = saved.unwrap_or(target.slots[index]);
            leavers |= Mask::from(other.is_some_and(|other| other < lane)) << lane;
        }
        Found::Each { leavers }
    }
}
