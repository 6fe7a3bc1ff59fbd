//! Each instruction, for all running lanes of a block.
//!
//! An instruction becomes one function for each level of SIMD, and all that it uses must be inlined into that.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::places::{Place, Slots};
use super::registers::{ColumnId, Input, Registers, Running, Source, Vectors, each, load, store};
use super::{Block, GROUP, GROUPS, Job, LANES, Mask, Outcome, lanes_in};
use crate::bytecode::{Arithmetic, Comparison, Interpreter, Kernel, Operands, OperandsExt, Visitor, specialize};
use crate::{Clock, Memory, Origin, OwnerKey, Report, Slot, Trouble};

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, block: &mut Block, job: &Job, memory: &mut Memory) -> Outcome {
    let (plan, points) = (job.plan, &job.plan.points[..]);
    let mut batch = Batch { simd, block, job, memory };
    loop {
        let block = &mut *batch.block;
        if block.running.mask == 0 && block.join == usize::MAX {
            if block.begin_handler(simd, job, batch.memory) {
                continue;
            }
            return Outcome::Done;
        }
        if block.running.mask == 0 || block.pc == block.join {
            block.unpark(simd, plan);
        }
        let point = &points[block.pc];
        if point.leaves {
            block.leave(plan);
            continue;
        }
        block.pc += 1;
        if let Break(outcome) = specialize(point.instruction.op, (&mut batch, &point.instruction.operands)) {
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

impl<S: Simd> Visitor for (&mut Batch<'_, '_, S>, &Operands) {
    type Output = Step;

    /// Apart from the others, each instruction has all the processor's registers, and compiles much faster.
    #[inline(never)]
    fn visit<K: Kernel>(self) -> Step {
        let (batch, operands) = self;
        batch.simd.vectorize(
            #[inline(always)]
            move || K::run(batch, operands),
        )
    }
}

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
    fn column(&self, operands: &Operands, operand: usize) -> ColumnId {
        ColumnId(operands[operand])
    }

    #[inline(always)]
    fn source(&self, operands: &Operands, operand: usize) -> Source {
        self.block.registers.source(self.column(operands, operand))
    }

    #[inline(always)]
    fn uniform(&self, operands: &Operands, operand: usize) -> Option<Slot> {
        self.block.registers.uniform(self.column(operands, operand))
    }

    /// Gives all running lanes the same result.
    #[inline(always)]
    fn give(&mut self, operands: &Operands, slot: Slot) -> Step {
        let column = self.column(operands, 0);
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
    fn test<C: Comparison>(&self, operands: &Operands) -> Mask {
        let (a, b) = (self.column(operands, 0), self.column(operands, 1));
        let holds = match (self.uniform(operands, 0), self.uniform(operands, 1)) {
            (Some(a), Some(b)) => Mask::from(C::scalar(a, b)).wrapping_neg(),
            (Some(a), None) => self.test_all::<C>(a, b),
            (None, Some(b)) => self.test_all::<C>(a, b),
            (None, None) => self.test_all::<C>(a, b),
        };
        holds & self.block.running.mask
    }

    /// Collects the results in vectors, a bit at every fourth place, which is faster than moving each to a number.
    #[inline(always)]
    fn test_all<C: Comparison>(&self, a: impl Input<S>, b: impl Input<S>) -> Mask {
        let (simd, registers) = (self.simd, &self.block.registers);
        let mut halves = [u64x4::splat(simd, 0); 2];
        for group in (0..GROUPS / 2).rev() {
            for (half, bits) in halves.iter_mut().enumerate() {
                let group = half * GROUPS / 2 + group;
                let (a, b) = (a.group(simd, registers, group), b.group(simd, registers, group));
                for index in (0..GROUP / 4).rev() {
                    *bits = (*bits << 4) - C::vector(a[index], b[index]).to_vector().bitcast::<u64x4<S>>();
                }
            }
        }
        let [low, high] = halves.map(u64x4::to_array).map(|[a, b, c, d]| a | b << 1 | c << 2 | d << 3);
        Mask::from(high) << 64 | Mask::from(low)
    }

    /// Computes an instruction of up to two operands for all lanes, running or not.
    #[inline(always)]
    fn compute_all<A: Arithmetic>(&mut self, column: ColumnId, a: impl Input<S>, b: impl Input<S>) {
        let (simd, registers) = (self.simd, &mut self.block.registers);
        registers.widen(column, false);
        for group in 0..GROUPS {
            let (a, b) = (a.group(simd, registers, group), b.group(simd, registers, group));
            let results = each(
                #[inline(always)]
                |index| A::vector(simd, [a[index], b[index], b[index]]),
            );
            store(results, registers.group_mut(column, group));
        }
    }

    #[inline(always)]
    fn compute_running<A: Arithmetic>(&mut self, column: ColumnId, [a, b, c]: [Source; 3]) {
        let simd = self.simd;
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
    }

    /// Whether a column is best written whole: nobody needs its other lanes, and few groups could be skipped.
    #[inline(always)]
    fn writes_whole(&self, column: ColumnId) -> bool {
        self.block.running.is_dense() && self.block.kept & column.bit() == 0
    }

    /// Sends some of the running lanes to the instruction's target. Those that are then further ahead wait there.
    #[inline(always)]
    fn branch(&mut self, operands: &Operands, taken: Mask) -> Step {
        if taken == 0 {
            return Continue(());
        }
        let (block, plan, target) = (&mut *self.block, self.job.plan, operands.wide());
        let others = block.running.mask & !taken;
        if others == 0 && target <= block.join {
            block.pc = target;
        } else if target >= block.pc {
            block.park(plan, target, taken);
            block.running = Running::new(self.simd, others);
        } else {
            block.park(plan, block.pc, others);
            (block.pc, block.running) = (target, Running::new(self.simd, taken));
        }
        Continue(())
    }

    #[inline(always)]
    fn round(&mut self, operands: &Operands, taken: Mask) -> Step {
        let Some(fuel) = self.block.fuel.checked_sub((taken != 0).into()) else { return Break(Outcome::Abandoned) };
        self.block.fuel = fuel;
        self.branch(operands, taken)
    }

    #[inline(always)]
    fn load(&mut self, operands: &Operands, place: Place) -> Step {
        let (simd, column) = (self.simd, self.column(operands, 0));
        let whole = self.writes_whole(column) && self.block.rows.count == LANES;
        match self.block.rows.slots(place, self.memory) {
            Slots::Adjacent(slots) if whole => {
                self.block.registers.widen(column, false);
                self.block.registers.lanes_mut(column).copy_from_slice(&slots[..LANES]);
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
            Slots::Scattered(slots, indexes) => {
                write_lanes(self.block, column, |_, lane| slots[indexes[lane] as usize])
            }
        }
        Continue(())
    }

    /// Stores the first operand, or with `ADD` adds it to what is there.
    #[inline(always)]
    fn store<const ADD: bool>(&mut self, operands: &Operands, place: Place) -> Step {
        let (simd, column, source) = (self.simd, self.column(operands, 0), self.source(operands, 0));
        let Block { registers, running, rows, undo, .. } = &mut *self.block;
        if self.job.plan.needs_undo {
            undo.save(place, rows, self.memory);
        }
        match rows.slots(place, self.memory) {
            Slots::Adjacent(slots) if !ADD && running.mask == Mask::MAX && registers.uniform(column).is_none() => {
                slots[..LANES].copy_from_slice(registers.lanes_mut(column));
            }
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
        operands: &Operands,
        missing: Trouble,
        read: impl Fn(&Memory, OwnerKey, Option<usize>) -> Option<Slot>,
    ) -> Step {
        let mut all_found = true;
        let mut read = |memory: &Memory, object: Slot, row| {
            let slot = read(memory, OwnerKey::from_slot(object), row);
            all_found &= slot.is_some();
            slot.unwrap_or(0)
        };
        if let Some(object) = self.uniform(operands, 1) {
            self.give(operands, read(self.memory, object, None))?;
        } else {
            let (column, objects, first) = (self.column(operands, 0), self.source(operands, 1), self.block.rows.first);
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
    fn arithmetic<A: Arithmetic>(&mut self, operands: &Operands) -> Step {
        let [a, b, c] = [1, 2.min(A::INPUTS), 3.min(A::INPUTS)];
        let column = self.column(operands, 0);
        let whole = A::VECTOR && A::INPUTS <= 2 && self.writes_whole(column);
        let columns = (self.column(operands, a), self.column(operands, b));
        match (self.uniform(operands, a), self.uniform(operands, b), self.uniform(operands, c)) {
            (Some(a), Some(b), Some(c)) => return self.give(operands, A::scalar([a, b, c])),
            (None, None, _) if whole => self.compute_all::<A>(column, columns.0, columns.1),
            (Some(a), None, _) if whole => self.compute_all::<A>(column, a, columns.1),
            (None, Some(b), _) if whole => self.compute_all::<A>(column, columns.0, b),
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
        self.block.running = Running::default();
        Continue(())
    }

    #[inline(always)]
    fn load_argument(&mut self, operands: &Operands) -> Step {
        let (rows, argument) = (self.block.rows, |clock| self.job.arguments.get(clock, operands.at(1)));
        let on_real_clock = self.memory.store.tables[rows.graph].awake.on(Clock::Real, rows.first / LANES);
        let slots = [argument(Clock::Game), argument(Clock::Real)];
        if on_real_clock == 0 || slots[0] == slots[1] {
            return self.give(operands, slots[0]);
        }
        let column = self.column(operands, 0);
        write_lanes(self.block, column, |_, lane| slots[(on_real_clock >> lane & 1) as usize]);
        Continue(())
    }

    #[inline(always)]
    fn load_self(&mut self, operands: &Operands) -> Step {
        let (rows, column) = (self.block.rows, self.column(operands, 0));
        let (owners, keys) = (&self.memory.store.tables[rows.graph].owners[rows.first..], self.memory.owners.keys());
        write_lanes(self.block, column, |_, lane| keys[owners[lane] as usize].to_slot());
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
        self.give(operands, self.memory.store.shared[operands.at(1)])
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
        self.load_of(operands, Trouble::NO_INSTANCE, |memory, owner, reader| {
            let table = &memory.store.tables[operands.at(2)];
            table.variables.guard().reader.set(reader);
            Some(table.variables.get(operands.at(3), table.row_of(owner)?))
        })
    }

    #[inline(always)]
    fn load_field_of(&mut self, operands: &Operands) -> Step {
        let graph = self.block.rows.graph;
        self.load_of(operands, Trouble::NO_OBJECT, |Memory { store, owners, .. }, owner, reader| {
            owners.fields.guard().reader.set(reader.map(|row| store.tables[graph].owners[row] as usize));
            Some(owners.get(operands[2], owners.index(owner)?))
        })
    }

    #[inline(always)]
    fn equal_text(&mut self, operands: &Operands) -> Step {
        let (column, a, b) = (self.column(operands, 0), self.source(operands, 1), self.source(operands, 2));
        let heap = &*self.memory.heap;
        write_lanes(self.block, column, |it, lane| heap.equal(it.lane(a, lane), it.lane(b, lane)).into());
        Continue(())
    }

    #[inline(always)]
    fn call(&mut self, _: &Operands) -> Step {
        Break(Outcome::Call { pc: self.block.pc - 1 })
    }

    fn store_shared(&mut self, _: &Operands) -> Step {
        self.side_effect()
    }

    fn store_variable_of(&mut self, _: &Operands) -> Step {
        self.side_effect()
    }

    fn store_field_of(&mut self, _: &Operands) -> Step {
        self.side_effect()
    }

    fn format(&mut self, _: &Operands) -> Step {
        self.side_effect()
    }

    fn wait(&mut self, _: &Operands) -> Step {
        self.side_effect()
    }

    fn wait_for(&mut self, _: &Operands) -> Step {
        self.side_effect()
    }
}
