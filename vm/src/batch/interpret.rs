//! Each instruction, for all running lanes of a block.
//!
//! Everything here is inlined into one function for each level of SIMD, and the processor's is chosen at run time.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::places::{Place, Slots};
use super::registers::{ColumnId, Registers, Running, Source, Vectors, bits, each, load, store};
use super::{Block, GROUP, GROUPS, Job, LANES, Mask, Outcome, lanes_in};
use crate::bytecode::{Arithmetic, Comparison, Decoded, Interpreter, execute};
use crate::{Clock, Memory, Origin, OwnerKey, Report, Slot, Trouble};

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, block: &mut Block, job: &Job, memory: &mut Memory) -> Outcome {
    let (code, plan) = (&job.program.linked(job.graph).code, job.plan);
    let mut batch = Batch { simd, block, job, memory };
    loop {
        let block = &mut *batch.block;
        let idle = block.running.mask == 0;
        if block.parked.last().is_some_and(|parked| idle || parked.pc == block.pc) {
            block.unpark(plan);
        } else if idle {
            if block.begin_handler(job, batch.memory) {
                continue;
            }
            return Outcome::Done;
        }
        if plan.points[block.pc].leaves {
            block.leave(plan);
            continue;
        }
        let instruction = &code[block.pc];
        block.pc += 1;
        if let Break(outcome) = execute(&mut batch, instruction) {
            return outcome;
        }
    }
}

struct Batch<'a, 'b, S> {
    simd: S,
    block: &'a mut Block,
    job: &'a Job<'a>,
    memory: &'a mut Memory<'b>,
}

type Step = ControlFlow<Outcome>;

/// Fills the running lanes of a column, group by group.
#[inline(always)]
fn write_groups<S: Simd>(simd: S, block: &mut Block, column: ColumnId, make: impl Fn(&Registers, usize) -> Vectors<S>) {
    let Block { registers, running, kept, .. } = block;
    let keep = *kept & column.bit() != 0;
    registers.widen(column, keep);
    if keep {
        for group in running.groups() {
            running.blend(simd, group, make(registers, group), registers.group_mut(column, group));
        }
    } else {
        for group in running.groups() {
            store(make(registers, group), registers.group_mut(column, group));
        }
    }
}

/// Fills the running lanes of a column one by one, for what has no vector form.
#[inline(always)]
fn write_lanes(block: &mut Block, column: ColumnId, mut make: impl FnMut(&Registers, usize) -> Slot) {
    let Block { registers, running, kept, .. } = block;
    registers.widen(column, *kept & column.bit() != 0);
    for lane in lanes_in(running.mask) {
        registers.group_mut(column, lane / GROUP)[lane % GROUP] = make(registers, lane);
    }
}

#[inline(always)]
fn group_of(slots: &mut [Slot], group: usize) -> &mut [Slot; GROUP] {
    slots[group * GROUP..].first_chunk_mut().expect("columns have room for whole groups")
}

impl<S: Simd> Batch<'_, '_, S> {
    #[inline(always)]
    fn column(&self, instruction: &Decoded, operand: usize) -> ColumnId {
        self.job.plan.column(instruction.operands[operand])
    }

    #[inline(always)]
    fn source(&self, instruction: &Decoded, operand: usize) -> Source {
        self.block.registers.source(self.column(instruction, operand))
    }

    #[inline(always)]
    fn uniform(&self, instruction: &Decoded, operand: usize) -> Option<Slot> {
        self.block.registers.uniform(self.column(instruction, operand))
    }

    /// Gives all running lanes the same result.
    #[inline(always)]
    fn give(&mut self, instruction: &Decoded, slot: Slot) -> Step {
        let column = self.column(instruction, 0);
        if self.block.kept & column.bit() == 0 {
            self.block.registers.set_uniform(column, slot);
        } else {
            let vector = u64x4::splat(self.simd, slot);
            write_groups(
                self.simd,
                self.block,
                column,
                #[inline(always)]
                |_, _| [vector; 4],
            );
        }
        Continue(())
    }

    /// The running lanes in which a comparison of the first two operands holds.
    #[inline(always)]
    fn test<C: Comparison>(&self, instruction: &Decoded) -> Mask {
        let Block { registers, running, .. } = &*self.block;
        if let (Some(a), Some(b)) = (self.uniform(instruction, 0), self.uniform(instruction, 1)) {
            return if C::scalar(a, b) { running.mask } else { 0 };
        }
        let (a, b) = (self.source(instruction, 0), self.source(instruction, 1));
        let mut mask = 0;
        // Without skipping groups, this unrolls and builds the mask in registers.
        for group in 0..GROUPS {
            let (a, b) = (load(self.simd, registers.read(a, group)), load(self.simd, registers.read(b, group)));
            mask |= Mask::from(bits(each(
                #[inline(always)]
                |index| C::vector(a[index], b[index]),
            ))) << (group * GROUP);
        }
        mask & running.mask
    }

    /// Sends some of the running lanes to the instruction's target. Those that are then further ahead wait there.
    #[inline(always)]
    fn branch(&mut self, instruction: &Decoded, taken: Mask) -> Step {
        if taken == 0 {
            return Continue(());
        }
        let (block, plan, target) = (&mut *self.block, self.job.plan, instruction.wide());
        let others = block.running.mask & !taken;
        if others == 0 && block.parked.last().is_none_or(|parked| parked.pc >= target) {
            block.pc = target;
        } else if target >= block.pc {
            block.park(plan, target, taken);
            block.running = Running::new(others);
        } else {
            block.park(plan, block.pc, others);
            (block.pc, block.running) = (target, Running::new(taken));
        }
        Continue(())
    }

    #[inline(always)]
    fn round(&mut self, instruction: &Decoded, taken: Mask) -> Step {
        let Some(fuel) = self.block.fuel.checked_sub((taken != 0).into()) else { return Break(Outcome::Abandoned) };
        self.block.fuel = fuel;
        self.branch(instruction, taken)
    }

    #[inline(always)]
    fn load(&mut self, instruction: &Decoded, place: Place) -> Step {
        let (simd, column) = (self.simd, self.column(instruction, 0));
        match self.block.rows.slots(place, self.memory) {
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
            Slots::Scattered(slots, indexes) => {
                write_lanes(self.block, column, |_, lane| slots[indexes[lane] as usize])
            }
        }
        Continue(())
    }

    /// Stores the first operand, or with `ADD` adds it to what is there.
    #[inline(always)]
    fn store<const ADD: bool>(&mut self, instruction: &Decoded, place: Place) -> Step {
        let (simd, source) = (self.simd, self.source(instruction, 0));
        let Block { registers, running, rows, undo, .. } = &mut *self.block;
        if self.job.plan.needs_undo {
            undo.save(place, rows, self.memory);
        }
        match rows.slots(place, self.memory) {
            Slots::Adjacent(slots) => {
                for group in running.groups() {
                    let (mut new, slots) = (load(simd, registers.read(source, group)), group_of(slots, group));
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
            Slots::Scattered(slots, indexes) => {
                for lane in lanes_in(running.mask) {
                    let slot = &mut slots[indexes[lane] as usize];
                    *slot = registers.lane(source, lane).wrapping_add(if ADD { *slot } else { 0 });
                }
            }
        }
        Continue(())
    }

    /// Reads through the object in the second operand. `read` is told the row of the lane that asks, unless all do.
    #[inline(always)]
    fn load_of(
        &mut self,
        instruction: &Decoded,
        missing: Trouble,
        read: impl Fn(&Memory, OwnerKey, Option<usize>) -> Option<Slot>,
    ) -> Step {
        let mut all_found = true;
        let mut read = |memory: &Memory, object: Slot, row| {
            let slot = read(memory, OwnerKey::from_slot(object), row);
            all_found &= slot.is_some();
            slot.unwrap_or(0)
        };
        if let Some(object) = self.uniform(instruction, 1) {
            self.give(instruction, read(self.memory, object, None))?;
        } else {
            let (column, objects, first) =
                (self.column(instruction, 0), self.source(instruction, 1), self.block.rows.first);
            let memory = &*self.memory;
            write_lanes(self.block, column, |registers, lane| {
                read(memory, registers.lane(objects, lane), Some(first + lane))
            });
        }
        // A warning is given by the scalar interpreter, at its proper place among the others.
        let Memory { store, owners, .. } = &*self.memory;
        let node = self.job.program.graph(self.job.graph).origins[self.block.pc - 1];
        let report = Report { origin: Origin { graph: self.job.graph, node }, trouble: missing };
        let guards = [owners.fields.guard(), store.tables[self.block.rows.graph].variables.guard()];
        let shows = guards.iter().any(|guard| guard.tripped.get()) || !(all_found || store.warned.contains(&report));
        if shows { Break(Outcome::Abandoned) } else { Continue(()) }
    }

    /// For the instructions that the plan has lanes leave before.
    fn side_effect(&mut self) -> Step {
        Break(Outcome::Abandoned)
    }
}

impl<S: Simd> Interpreter for Batch<'_, '_, S> {
    type Step = Step;

    #[inline(always)]
    fn arithmetic<A: Arithmetic>(&mut self, instruction: &Decoded) -> Step {
        let [a, b, c] = [1, 2.min(A::INPUTS), 3.min(A::INPUTS)];
        if let (Some(a), Some(b), Some(c)) =
            (self.uniform(instruction, a), self.uniform(instruction, b), self.uniform(instruction, c))
        {
            return self.give(instruction, A::scalar([a, b, c]));
        }
        let (a, b, c) = (self.source(instruction, a), self.source(instruction, b), self.source(instruction, c));
        let (simd, column) = (self.simd, self.column(instruction, 0));
        if A::VECTOR {
            write_groups(
                simd,
                self.block,
                column,
                #[inline(always)]
                |registers, group| {
                    let (a, b) = (load(simd, registers.read(a, group)), load(simd, registers.read(b, group)));
                    let c = load(simd, registers.read(c, group));
                    each(
                        #[inline(always)]
                        |index| A::vector(simd, [a[index], b[index], c[index]]),
                    )
                },
            );
        } else {
            write_lanes(self.block, column, |registers, lane| A::scalar([a, b, c].map(|it| registers.lane(it, lane))));
        }
        Continue(())
    }

    #[inline(always)]
    fn compare<C: Comparison>(&mut self, instruction: &Decoded) -> Step {
        if let (Some(a), Some(b)) = (self.uniform(instruction, 1), self.uniform(instruction, 2)) {
            return self.give(instruction, C::scalar(a, b).into());
        }
        let (simd, column) = (self.simd, self.column(instruction, 0));
        let (a, b) = (self.source(instruction, 1), self.source(instruction, 2));
        let (one, zero) = (u64x4::splat(simd, 1), u64x4::splat(simd, 0));
        write_groups(
            simd,
            self.block,
            column,
            #[inline(always)]
            |registers, group| {
                let (a, b) = (load(simd, registers.read(a, group)), load(simd, registers.read(b, group)));
                each(
                    #[inline(always)]
                    |index| C::vector(a[index], b[index]).select(one, zero),
                )
            },
        );
        Continue(())
    }

    #[inline(always)]
    fn jump_if<C: Comparison>(&mut self, instruction: &Decoded) -> Step {
        self.branch(instruction, self.test::<C>(instruction))
    }

    #[inline(always)]
    fn repeat_if<C: Comparison>(&mut self, instruction: &Decoded) -> Step {
        self.round(instruction, self.test::<C>(instruction))
    }

    #[inline(always)]
    fn jump(&mut self, instruction: &Decoded) -> Step {
        self.branch(instruction, self.block.running.mask)
    }

    #[inline(always)]
    fn repeat(&mut self, instruction: &Decoded) -> Step {
        self.round(instruction, self.block.running.mask)
    }

    #[inline(always)]
    fn end(&mut self, _: &Decoded) -> Step {
        self.block.running = Running::default();
        Continue(())
    }

    #[inline(always)]
    fn load_argument(&mut self, instruction: &Decoded) -> Step {
        let (rows, argument) = (self.block.rows, |clock| self.job.arguments.get(clock, instruction.at(1)));
        let on_real_clock = self.memory.store.tables[rows.graph].awake.on(Clock::Real, rows.first / LANES);
        let slots = [argument(Clock::Game), argument(Clock::Real)];
        if on_real_clock == 0 || slots[0] == slots[1] {
            return self.give(instruction, slots[0]);
        }
        let column = self.column(instruction, 0);
        write_lanes(self.block, column, |_, lane| slots[(on_real_clock >> lane & 1) as usize]);
        Continue(())
    }

    #[inline(always)]
    fn load_self(&mut self, instruction: &Decoded) -> Step {
        let (rows, column) = (self.block.rows, self.column(instruction, 0));
        let (owners, keys) = (&self.memory.store.tables[rows.graph].owners[rows.first..], self.memory.owners.keys());
        write_lanes(self.block, column, |_, lane| keys[owners[lane] as usize].to_slot());
        Continue(())
    }

    #[inline(always)]
    fn load_variable(&mut self, instruction: &Decoded) -> Step {
        self.load(instruction, Place::Variable(instruction.operands[1]))
    }

    #[inline(always)]
    fn store_variable(&mut self, instruction: &Decoded) -> Step {
        self.store::<false>(instruction, Place::Variable(instruction.operands[1]))
    }

    #[inline(always)]
    fn add_to_variable(&mut self, instruction: &Decoded) -> Step {
        self.store::<true>(instruction, Place::Variable(instruction.operands[1]))
    }

    #[inline(always)]
    fn load_shared(&mut self, instruction: &Decoded) -> Step {
        self.give(instruction, self.memory.store.shared[instruction.at(1)])
    }

    #[inline(always)]
    fn load_field(&mut self, instruction: &Decoded) -> Step {
        self.load(instruction, Place::Field(instruction.operands[1]))
    }

    #[inline(always)]
    fn store_field(&mut self, instruction: &Decoded) -> Step {
        self.store::<false>(instruction, Place::Field(instruction.operands[1]))
    }

    #[inline(always)]
    fn load_variable_of(&mut self, instruction: &Decoded) -> Step {
        self.load_of(instruction, Trouble::NO_INSTANCE, |memory, owner, reader| {
            let table = &memory.store.tables[instruction.at(2)];
            table.variables.guard().reader.set(reader);
            Some(table.variables.get(instruction.at(3), table.row_of(owner)?))
        })
    }

    #[inline(always)]
    fn load_field_of(&mut self, instruction: &Decoded) -> Step {
        let graph = self.block.rows.graph;
        self.load_of(instruction, Trouble::NO_OBJECT, |Memory { store, owners, .. }, owner, reader| {
            owners.fields.guard().reader.set(reader.map(|row| store.tables[graph].owners[row] as usize));
            Some(owners.get(instruction.operands[2], owners.index(owner)?))
        })
    }

    #[inline(always)]
    fn equal_text(&mut self, instruction: &Decoded) -> Step {
        let (column, a, b) = (self.column(instruction, 0), self.source(instruction, 1), self.source(instruction, 2));
        let heap = &*self.memory.heap;
        write_lanes(self.block, column, |it, lane| heap.equal(it.lane(a, lane), it.lane(b, lane)).into());
        Continue(())
    }

    #[inline(always)]
    fn call(&mut self, _: &Decoded) -> Step {
        Break(Outcome::Call { pc: self.block.pc - 1 })
    }

    fn store_shared(&mut self, _: &Decoded) -> Step {
        self.side_effect()
    }

    fn store_variable_of(&mut self, _: &Decoded) -> Step {
        self.side_effect()
    }

    fn store_field_of(&mut self, _: &Decoded) -> Step {
        self.side_effect()
    }

    fn format(&mut self, _: &Decoded) -> Step {
        self.side_effect()
    }

    fn wait(&mut self, _: &Decoded) -> Step {
        self.side_effect()
    }

    fn wait_for(&mut self, _: &Decoded) -> Step {
        self.side_effect()
    }
}
