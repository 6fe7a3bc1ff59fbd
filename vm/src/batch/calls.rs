//! Calling the host for a block's running lanes. Their inputs and outputs lie on a [`Sheet`](crate::Sheet), without gaps.

use super::{Block, Job, LANES, Mask, Plan, for_each_lane};
use crate::heap::Effort;
use crate::{Register, Slot};

impl Block {
    pub(crate) fn running(&self) -> Mask {
        self.running.mask
    }

    /// Whether all lanes have the same in these.
    pub(crate) fn are_common(&self, plan: &Plan, registers: &[Register]) -> bool {
        registers.iter().all(|&register| self.registers.common(plan.column(register)).is_some())
    }

    pub(crate) fn lane(&self, plan: &Plan, register: Register, lane: usize) -> Slot {
        self.registers.bank.lane(self.registers.source(plan.column(register)), lane)
    }

    /// Counts one lane's work on texts and lists. Returns whether the block may go on.
    pub(crate) fn spend(&mut self, bytes: usize) -> bool {
        let mut effort = Effort::new(self.fuel);
        let within = effort.spend(bytes).is_ok();
        self.fuel = effort.rounds_left();
        within
    }

    /// Puts the running lanes' inputs on the sheet, or with `once` those of the first. Returns for how many.
    pub(crate) fn lay_out(&mut self, plan: &Plan, inputs: &[Register], once: bool) -> usize {
        let running = self.running.mask;
        let count = if once { 1 } else { running.count_ones() as usize };
        for (&register, to) in inputs.iter().zip(self.sheet.iter_mut()) {
            let column = plan.column(register);
            match (self.registers.uniform(column), self.registers.bank.lanes(column)) {
                (Some(slot), _) => to[..count].fill(slot),
                (None, lanes) if once || has_no_gaps(running) => to[..count].copy_from_slice(&lanes[..count]),
                (None, lanes) => for_each_turn(running, |turn, lane| to[turn] = lanes[lane]),
            }
        }
        count
    }

    /// Those of the running lane whose turn it is.
    pub(crate) fn inputs(&self, turn: usize, inputs: &mut [Slot]) {
        inputs.iter_mut().zip(self.sheet.iter()).for_each(|(slot, column)| *slot = column[turn]);
    }

    /// Keeps what the host has given to the running lane whose turn it was.
    pub(crate) fn keep_results(&mut self, turn: usize, outputs: &[Slot]) {
        self.sheet.iter_mut().zip(outputs).for_each(|(column, &slot)| column[turn] = slot);
    }

    /// Makes the call that the lanes have just come past, if it is to a formula.
    #[inline(never)]
    pub(super) fn calculate(&mut self, job: &Job) -> bool {
        let call = &job.program.linked(job.graph).code[self.pc - 1];
        let Some(formula) = job.program.formulas[call.at(0)] else { return false };
        let [inputs, outputs] = job.program.call_registers(job.graph, call);
        let once = self.are_common(job.plan, inputs);
        let count = self.lay_out(job.plan, inputs, once);
        (formula.for_many)(&mut self.sheet, count);
        self.take_results(job.plan, outputs, once);
        true
    }

    /// Moves the running lanes' results to their registers. With `once`, the first lane's count for all.
    pub(crate) fn take_results(&mut self, plan: &Plan, outputs: &[Register], once: bool) {
        let running = self.running.mask;
        for (&register, results) in outputs.iter().zip(self.sheet.iter()) {
            let column = plan.column(register);
            let keep = self.keeps(column);
            if once && !keep {
                self.registers.set_uniform(column, results[0]);
                continue;
            }
            let lanes = self.registers.widen(column, keep).lanes_mut(column);
            if once || keep || !has_no_gaps(running) {
                for_each_turn(running, |turn, lane| lanes[lane] = results[if once { 0 } else { turn }]);
            } else {
                lanes.copy_from_slice(results);
            }
        }
    }
}

/// Whether each lane's turn is its own number.
fn has_no_gaps(lanes: Mask) -> bool {
    lanes & lanes.wrapping_add(1) == 0
}

#[inline(always)]
fn for_each_turn(lanes: Mask, mut visit: impl FnMut(usize, usize)) {
    let mut turn = 0;
    for_each_lane(lanes, |lane| {
        visit(turn % LANES, lane);
        turn += 1;
    });
}
