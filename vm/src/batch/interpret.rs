//! Each instruction, for all running lanes of a block.
//!
//! An instruction becomes one function for each level of SIMD, and all that it uses must be inlined into that.

use std::marker::PhantomData;
use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::access::Surroundings;
use super::compute::{write_groups, write_lanes};
use super::places::Place;
use super::plan::Role;
use super::registers::{each, load};
use super::{Access, Block, Job, LANES, Mask, Outcome};
use crate::bytecode::{
    Arithmetic, Comparison, Decoded, Interpreter, Kernel, Operands, OperandsExt, SideEffect, Visitor, specialize,
};
use crate::{Clock, Kind, Op, OwnerKey, Slot, Trouble};

pub(super) fn run<S: Simd>(simd: S, block: &mut Block, job: &Job, access: &mut Access) -> Outcome {
    let batch = &mut Batch { simd, block, job, access };
    simd.vectorize(
        #[inline(always)]
        move || run_at_level(batch),
    )
}

#[inline(always)]
fn run_at_level<S: Simd>(batch: &mut Batch<S>) -> Outcome {
    let (simd, job) = (batch.simd, batch.job);
    let (plan, points) = (job.plan, &job.plan.points[..]);
    loop {
        let block = &mut *batch.block;
        if block.pc == block.join && !block.unpark(simd, plan) && !block.begin_handler(simd, job, batch.access) {
            return Outcome::Done;
        }
        let straight = block.pc..block.join.min(points.len());
        // Counting here, the next instruction need not wait for the memory that the last one may have written.
        let step = (straight.start + 1..).zip(&points[straight]).try_for_each(
            #[inline(always)]
            |(next, point)| {
                batch.block.pc = next;
                let Decoded { op, operands } = &point.instruction;
                match point.role {
                    Role::Run => specialize(*op, AtLevel(PhantomData))(batch, operands),
                    _ => batch.block.pass(plan, point),
                }
            },
        );
        match step {
            Continue(()) | Break(Stop::Turn) => {}
            Break(Stop::Call) => return Outcome::Call { pc: batch.block.pc - 1 },
            Break(Stop::Abandon) => return Outcome::Abandoned,
        }
    }
}

pub(super) struct Batch<'a, 'b, 'c, S> {
    pub simd: S,
    pub block: &'a mut Block,
    pub job: &'a Job<'a>,
    pub access: &'a mut Access<'b, 'c>,
}

pub(super) type Step = ControlFlow<Stop>;

/// Why the running lanes do not simply go on to the next instruction.
pub(super) enum Stop {
    /// The block has another `pc` or `join`.
    Turn,
    Call,
    Abandon,
}

/// Finds an instruction's function, in what compiles to a table.
struct AtLevel<S>(PhantomData<S>);

impl<S: Simd> Visitor for AtLevel<S> {
    type Output = fn(&mut Batch<S>, &Operands) -> Step;

    #[inline(always)]
    fn visit<K: Kernel>(self) -> Self::Output {
        step::<S, K>
    }
}

/// Apart from the others, each instruction has all the processor's registers, and compiles much faster.
#[inline(never)]
fn step<S: Simd, K: Kernel>(batch: &mut Batch<S>, operands: &Operands) -> Step {
    batch.simd.vectorize(
        #[inline(always)]
        move || K::run(batch, operands),
    )
}

impl<S: Simd> Batch<'_, '_, '_, S> {
    /// Sends some of the running lanes to the instruction's target. Those that are then further ahead wait there.
    #[inline(always)]
    fn branch(&mut self, operands: &Operands, taken: Mask) -> Step {
        if taken == 0 {
            return Continue(());
        }
        let (block, plan, target) = (&mut *self.block, self.job.plan, operands.wide());
        let others = block.running.mask & !taken;
        if plan.points[target].instruction.op == Op::End {
            block.keep_running(self.simd, others);
        } else if others == 0 && target <= block.join {
            block.pc = target;
        } else {
            let ([ahead, behind], lanes) =
                if target >= block.pc { ([target, block.pc], taken) } else { ([block.pc, target], others) };
            let rest = block.running.mask & !lanes;
            block.park(plan, ahead, lanes);
            block.pc = behind;
            block.keep_running(self.simd, rest);
        }
        Break(Stop::Turn)
    }

    #[inline(always)]
    fn round(&mut self, operands: &Operands, taken: Mask) -> Step {
        let Some(fuel) = self.block.fuel.checked_sub((taken != 0).into()) else { return Break(Stop::Abandon) };
        self.block.fuel = fuel;
        self.branch(operands, taken)
    }

    #[inline(always)]
    fn surroundings(&self) -> Surroundings<'_> {
        self.access.surroundings(self.block.rows.graph)
    }

    /// Gives each lane the value for its clock.
    #[inline(always)]
    fn give_by_clock(&mut self, operands: &Operands, slots: [Slot; 2]) -> Step {
        let on_real_clock = self.surroundings().awake.on(Clock::Real, self.block.rows.first / LANES);
        if on_real_clock == 0 || slots[0] == slots[1] {
            return self.give(operands, slots[0]);
        }
        let column = self.column(operands, 0);
        write_lanes(self.block, column, |_, lane| slots[(on_real_clock >> lane & 1) as usize]);
        Continue(())
    }
}

impl<S: Simd> Interpreter for Batch<'_, '_, '_, S> {
    type Step = Step;

    #[inline(always)]
    fn arithmetic<A: Arithmetic>(&mut self, operands: &Operands) -> Step {
        let [a, b, c] = [1, 2.min(A::INPUTS), 3.min(A::INPUTS)];
        let column = self.column(operands, 0);
        let (whole, three) = (A::VECTOR && self.writes_whole(column), A::INPUTS == 3);
        let (x, y, z) = (self.column(operands, a), self.column(operands, b), self.column(operands, c));
        match (self.uniform(operands, a), self.uniform(operands, b), self.uniform(operands, c)) {
            (Some(a), Some(b), Some(c)) => return self.give(operands, A::scalar([a, b, c])),
            (None, None, None) if whole => self.compute_all::<A>(column, x, y, z),
            (Some(a), None, None) if whole => self.compute_all::<A>(column, a, y, z),
            (None, Some(b), Some(c)) if whole => self.compute_all::<A>(column, x, b, c),
            (None, Some(b), None) if whole && three => self.compute_all::<A>(column, x, b, z),
            _ => self.compute_running::<A>(column, [a, b, c].map(|operand| self.source(operands, operand))),
        }
        Continue(())
    }

    #[inline(always)]
    fn compare<C: Comparison>(&mut self, operands: &Operands) -> Step {
        if let (Some(a), Some(b)) = (self.uniform(operands, 1), self.uniform(operands, 2)) {
            return self.give(operands, C::scalar(a, b).into());
        }
        let (simd, column) = (self.simd, self.column(operands, 0));
        let (a, b) = (self.source(operands, 1), self.source(operands, 2));
        let (yes, no) = (u64x8::splat(simd, (!C::INVERTED).into()), u64x8::splat(simd, C::INVERTED.into()));
        write_groups(
            simd,
            self.block,
            column,
            #[inline(always)]
            |bank, group| {
                let (a, b) = (load(simd, bank.read(a, group)), load(simd, bank.read(b, group)));
                each(
                    #[inline(always)]
                    |index| C::vector(a[index], b[index]).select(yes, no),
                )
            },
        );
        Continue(())
    }

    #[inline(always)]
    fn jump_if<C: Comparison>(&mut self, operands: &Operands) -> Step {
        self.branch(operands, self.test::<C>(operands))
    }

    #[inline(always)]
    fn repeat_if<C: Comparison>(&mut self, operands: &Operands) -> Step {
        self.round(operands, self.test::<C>(operands))
    }

    #[inline(always)]
    fn jump(&mut self, operands: &Operands) -> Step {
        self.branch(operands, self.block.running.mask)
    }

    #[inline(always)]
    fn repeat(&mut self, operands: &Operands) -> Step {
        self.round(operands, self.block.running.mask)
    }

    #[inline(always)]
    fn end(&mut self, _: &Operands) -> Step {
        self.block.stop_running();
        Break(Stop::Turn)
    }

    #[inline(always)]
    fn load_argument(&mut self, operands: &Operands) -> Step {
        self.give_by_clock(
            operands,
            [Clock::Game, Clock::Real].map(|clock| self.job.arguments.get(clock, operands.at(1))),
        )
    }

    #[inline(always)]
    fn load_clock(&mut self, operands: &Operands) -> Step {
        self.give_by_clock(operands, self.surroundings().now.map(f64::to_bits))
    }

    #[inline(always)]
    fn load_self(&mut self, operands: &Operands) -> Step {
        let (rows, column) = (self.block.rows, self.column(operands, 0));
        let Surroundings { owners, keys, .. } = self.access.surroundings(rows.graph);
        write_lanes(self.block, column, |_, lane| keys[owners[rows.first + lane] as usize].to_slot());
        Continue(())
    }

    #[inline(always)]
    fn load_variable(&mut self, operands: &Operands) -> Step {
        self.load(operands, Place::Variable(operands[1]))
    }

    #[inline(always)]
    fn store_variable(&mut self, operands: &Operands) -> Step {
        self.store::<false>(operands, Place::Variable(operands[1]))
    }

    #[inline(always)]
    fn add_to_variable(&mut self, operands: &Operands) -> Step {
        self.store::<true>(operands, Place::Variable(operands[1]))
    }

    #[inline(always)]
    fn load_shared(&mut self, operands: &Operands) -> Step {
        self.give(operands, self.surroundings().shared[operands.at(1)])
    }

    #[inline(always)]
    fn load_field(&mut self, operands: &Operands) -> Step {
        self.load(operands, Place::Field(operands[1]))
    }

    #[inline(always)]
    fn store_field(&mut self, operands: &Operands) -> Step {
        self.store::<false>(operands, Place::Field(operands[1]))
    }

    #[inline(always)]
    fn load_variable_of(&mut self, operands: &Operands) -> Step {
        self.load_of(operands, Block::variables_of)
    }

    #[inline(always)]
    fn load_field_of(&mut self, operands: &Operands) -> Step {
        self.load_of(operands, Block::fields_of)
    }

    #[inline(always)]
    fn is_running(&mut self, operands: &Operands) -> Step {
        let (column, objects) = (self.column(operands, 0), self.source(operands, 1));
        let same = self.uniform(operands, 1);
        let table = &self.access.all().store.tables[operands.at(2)];
        let is_running =
            |it| table.row_of(OwnerKey::from_slot(it)).is_some_and(|row| table.awake.has_clock(row)).into();
        if let Some(slot) = same.map(is_running) {
            return self.give(operands, slot);
        }
        write_lanes(self.block, column, |bank, lane| is_running(bank.lane(objects, lane)));
        Continue(())
    }

    #[inline(always)]
    fn equal_text(&mut self, operands: &Operands) -> Step {
        self.equal(operands, Kind::Text)
    }

    #[inline(always)]
    fn call(&mut self, _: &Operands) -> Step {
        if self.block.calculate(self.job) { Continue(()) } else { Break(Stop::Call) }
    }

    fn length(&mut self, operands: &Operands) -> Step {
        self.read_heap(operands, |heap, [list], _| Ok(heap.length(list) as Slot))
    }

    fn get_item(&mut self, operands: &Operands) -> Step {
        self.read_heap(operands, |heap, [list, index], _| {
            heap.item(list, index, operands.at(3)).ok_or(Trouble::NO_ITEM)
        })
    }

    fn find_key(&mut self, operands: &Operands) -> Step {
        self.look_up(operands)
    }

    fn equal_list(&mut self, operands: &Operands) -> Step {
        let register = self.job.program.linked(self.job.graph).code[self.block.pc - 1].operands[1];
        self.equal(operands, self.job.program.graph(self.job.graph).kind_of(register).unwrap_or(Kind::Int))
    }

    /// A mark that stays when its lane is undone costs a copy at most.
    fn share(&mut self, operands: &Operands) -> Step {
        self.read_heap(operands, |heap, [list], _| {
            heap.share(list);
            Ok(list)
        })
    }

    /// The plan has lanes leave before these.
    fn side_effect<E: SideEffect>(&mut self, _: &Operands) -> Step {
        Break(Stop::Abandon)
    }
}
