//! The scalar interpreter: any bytecode, one instance at a time.
//!
//! The loop calls nothing, so its state stays in the processor's registers. For whatever needs the host or the
//! allocator it stops, and the [`Machine`](crate::Machine) does that and starts it again. When a flow ends, the loop
//! itself goes on to the next instance of the block.

use std::ops::ControlFlow::{self, Break, Continue};

use slotmap::SecondaryMap;

use crate::batch::{LANES, Mask};
use crate::bytecode::{Arithmetic, Comparison, Decoded, Interpreter, execute};
use crate::machine::Window;
use crate::store::Table;
use crate::{Arguments, Clock, GraphId, HandlerId, Memory, OwnerKey, Slot};

/// Where a flow is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub graph: GraphId,
    pub handler: HandlerId,
    pub row: usize,
    /// The next instruction.
    pub pc: usize,
    /// How many more loop rounds it may make.
    pub fuel: u64,
    /// The later lanes of its block in which the handler is to run after it, if they are awake by then.
    pub rest: Mask,
}

/// Why the loop stopped. All but `Done` are about the instruction before the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Done,
    Call,
    Format,
    Wait,
    WaitFor,
    NoObject,
    NoInstance,
    OutOfFuel,
}

/// What stays the same while one handler runs.
pub(crate) struct Setting<'a> {
    pub code: &'a [Decoded],
    pub entry: usize,
    pub budget: u64,
    pub arguments: &'a Arguments,
}

pub(crate) fn run(cursor: &mut Cursor, setting: &Setting, registers: &mut Window, memory: Memory) -> Stop {
    let Memory { store, heap, owners } = memory;
    let (before, tables) = store.tables.split_at_mut(cursor.graph.0.into());
    let (table, after) = tables.split_first_mut().expect("every graph has a table");
    let block = cursor.row / LANES;
    let mut rare = Rare {
        setting,
        first_row: block * LANES,
        rest: cursor.rest & table.awake.lanes(block, store.paused),
        real: table.awake.on(Clock::Real, block),
        owner_of_row: &table.owners,
        row_of_owner: table.rows.as_ref(),
        reached: None,
        shared: &mut store.shared,
        before,
        after,
        heap,
        owners,
    };
    let (variables, stride) = table.variables.raw();
    let Cursor { row, pc, fuel, .. } = *cursor;
    let mut scalar = Scalar { registers, variables, stride, row, pc, fuel, rare: &mut rare };
    let code = setting.code;
    let stop = loop {
        let instruction = &code[scalar.pc];
        scalar.pc += 1;
        if let Break(stop) = execute(&mut scalar, instruction) {
            break stop;
        }
    };
    (cursor.row, cursor.pc, cursor.fuel) = (scalar.row, scalar.pc, scalar.fuel);
    cursor.rest &= (Mask::MAX << 1) << (cursor.row % LANES);
    if let Some((first, last)) = rare.reached {
        table.variables.touch(first);
        table.variables.touch(last);
    }
    stop
}

struct Scalar<'a, 'b> {
    /// As large as a register's number can be, so that no access needs a check.
    registers: &'a mut Window,
    variables: &'a mut [Slot],
    stride: usize,
    row: usize,
    pc: usize,
    fuel: u64,
    rare: &'a mut Rare<'b>,
}

/// What fewer instructions need, behind one pointer.
struct Rare<'a> {
    setting: &'a Setting<'a>,
    first_row: usize,
    rest: Mask,
    real: Mask,
    owner_of_row: &'a [u32],
    row_of_owner: Option<&'a SecondaryMap<OwnerKey, u32>>,
    /// The first and last row of the running graph's table that was written through an object.
    reached: Option<(usize, usize)>,
    shared: &'a mut [Slot],
    /// The tables of the graphs before and after the running one.
    before: &'a mut [Table],
    after: &'a mut [Table],
    heap: &'a crate::Heap,
    owners: &'a mut crate::Owners,
}

impl Rare<'_> {
    /// A graph's table, unless it is the running one.
    #[inline(always)]
    fn other_table(&mut self, graph: usize) -> Option<&mut Table> {
        match graph.checked_sub(self.before.len()) {
            None => self.before.get_mut(graph),
            Some(distance) => self.after.get_mut(distance.checked_sub(1)?),
        }
    }

    #[inline(always)]
    fn row_of(&self, owner: OwnerKey) -> Option<usize> {
        Some(*self.row_of_owner?.get(owner)? as usize)
    }
}

type Step = ControlFlow<Stop>;

impl Scalar<'_, '_> {
    #[inline(always)]
    fn read(&self, instruction: &Decoded, operand: usize) -> Slot {
        self.registers[instruction.at(operand)]
    }

    #[inline(always)]
    fn object(&self, instruction: &Decoded) -> OwnerKey {
        OwnerKey::from_slot(self.read(instruction, 1))
    }

    #[inline(always)]
    fn give(&mut self, instruction: &Decoded, slot: Slot) -> Step {
        self.registers[instruction.at(0)] = slot;
        Continue(())
    }

    #[inline(always)]
    fn give_or(&mut self, instruction: &Decoded, slot: Option<Slot>, stop: Stop) -> Step {
        self.registers[instruction.at(0)] = slot.unwrap_or(0);
        if slot.is_some() { Continue(()) } else { Break(stop) }
    }

    #[inline(always)]
    fn variable(&mut self, instruction: &Decoded) -> &mut Slot {
        &mut self.variables[instruction.at(1) * self.stride + self.row]
    }

    #[inline(always)]
    fn field(&mut self, instruction: &Decoded) -> &mut Slot {
        let owner = self.rare.owner_of_row[self.row] as usize;
        let (fields, stride) = self.rare.owners.fields.raw();
        &mut fields[instruction.at(1) * stride + owner]
    }
}

impl Interpreter for Scalar<'_, '_> {
    type Step = Step;

    #[inline(always)]
    fn arithmetic<A: Arithmetic>(&mut self, instruction: &Decoded) -> Step {
        let inputs = [self.read(instruction, 1), self.read(instruction, 2), self.read(instruction, 3)];
        self.give(instruction, A::scalar(inputs))
    }

    #[inline(always)]
    fn compare<C: Comparison>(&mut self, instruction: &Decoded) -> Step {
        self.give(instruction, C::scalar(self.read(instruction, 1), self.read(instruction, 2)).into())
    }

    #[inline(always)]
    fn jump_if<C: Comparison>(&mut self, instruction: &Decoded) -> Step {
        if C::scalar(self.read(instruction, 0), self.read(instruction, 1)) {
            // Keeps this a branch. As a conditional move, the next dispatch would have to wait for the comparison.
            std::hint::cold_path();
            self.pc = instruction.wide();
        }
        Continue(())
    }

    #[inline(always)]
    fn repeat_if<C: Comparison>(&mut self, instruction: &Decoded) -> Step {
        let holds = C::scalar(self.read(instruction, 0), self.read(instruction, 1));
        if holds { self.repeat(instruction) } else { Continue(()) }
    }

    #[inline(always)]
    fn jump(&mut self, instruction: &Decoded) -> Step {
        self.pc = instruction.wide();
        Continue(())
    }

    #[inline(always)]
    fn repeat(&mut self, instruction: &Decoded) -> Step {
        let Some(fuel) = self.fuel.checked_sub(1) else { return Break(Stop::OutOfFuel) };
        self.fuel = fuel;
        self.jump(instruction)
    }

    #[inline(always)]
    fn end(&mut self, _: &Decoded) -> Step {
        let rare = &mut *self.rare;
        if rare.rest == 0 {
            return Break(Stop::Done);
        }
        self.row = rare.first_row + rare.rest.trailing_zeros() as usize;
        rare.rest &= rare.rest - 1;
        (self.pc, self.fuel) = (rare.setting.entry, rare.setting.budget);
        Continue(())
    }

    #[inline(always)]
    fn load_argument(&mut self, instruction: &Decoded) -> Step {
        let clock = if self.rare.real >> (self.row % LANES) & 1 == 0 { Clock::Game } else { Clock::Real };
        self.give(instruction, self.rare.setting.arguments.get(clock, instruction.at(1)))
    }

    #[inline(always)]
    fn load_self(&mut self, instruction: &Decoded) -> Step {
        self.give(instruction, self.rare.owners.keys()[self.rare.owner_of_row[self.row] as usize].to_slot())
    }

    #[inline(always)]
    fn load_variable(&mut self, instruction: &Decoded) -> Step {
        let slot = *self.variable(instruction);
        self.give(instruction, slot)
    }

    #[inline(always)]
    fn store_variable(&mut self, instruction: &Decoded) -> Step {
        *self.variable(instruction) = self.read(instruction, 0);
        Continue(())
    }

    #[inline(always)]
    fn add_to_variable(&mut self, instruction: &Decoded) -> Step {
        let amount = self.read(instruction, 0);
        let variable = self.variable(instruction);
        *variable = variable.wrapping_add(amount);
        Continue(())
    }

    #[inline(always)]
    fn load_shared(&mut self, instruction: &Decoded) -> Step {
        self.give(instruction, self.rare.shared[instruction.at(1)])
    }

    #[inline(always)]
    fn store_shared(&mut self, instruction: &Decoded) -> Step {
        self.rare.shared[instruction.at(1)] = self.read(instruction, 0);
        Continue(())
    }

    #[inline(always)]
    fn load_field(&mut self, instruction: &Decoded) -> Step {
        let slot = *self.field(instruction);
        self.give(instruction, slot)
    }

    #[inline(always)]
    fn store_field(&mut self, instruction: &Decoded) -> Step {
        *self.field(instruction) = self.read(instruction, 0);
        Continue(())
    }

    #[inline(always)]
    fn load_variable_of(&mut self, instruction: &Decoded) -> Step {
        let (owner, column) = (self.object(instruction), instruction.at(3));
        let slot = match self.rare.other_table(instruction.at(2)) {
            Some(table) => table.row_of(owner).map(|row| table.variables.get(column, row)),
            None => self.rare.row_of(owner).map(|row| self.variables[column * self.stride + row]),
        };
        self.give_or(instruction, slot, Stop::NoInstance)
    }

    #[inline(always)]
    fn store_variable_of(&mut self, instruction: &Decoded) -> Step {
        let (slot, owner, column) = (self.read(instruction, 0), self.object(instruction), instruction.at(3));
        if let Some(table) = self.rare.other_table(instruction.at(2)) {
            let Some(row) = table.row_of(owner) else { return Break(Stop::NoInstance) };
            table.variables.set(column, row, slot);
        } else {
            let Some(row) = self.rare.row_of(owner) else { return Break(Stop::NoInstance) };
            self.variables[column * self.stride + row] = slot;
            let (first, last) = self.rare.reached.unwrap_or((row, row));
            self.rare.reached = Some((first.min(row), last.max(row)));
        }
        Continue(())
    }

    #[inline(always)]
    fn load_field_of(&mut self, instruction: &Decoded) -> Step {
        let owners = &*self.rare.owners;
        let slot = owners.index(self.object(instruction)).map(|index| owners.get(instruction.operands[2], index));
        self.give_or(instruction, slot, Stop::NoObject)
    }

    #[inline(always)]
    fn store_field_of(&mut self, instruction: &Decoded) -> Step {
        let Some(index) = self.rare.owners.index(self.object(instruction)) else { return Break(Stop::NoObject) };
        self.rare.owners.set(instruction.operands[2], index, self.registers[instruction.at(0)]);
        Continue(())
    }

    #[inline(always)]
    fn equal_text(&mut self, instruction: &Decoded) -> Step {
        self.give(instruction, self.rare.heap.equal(self.read(instruction, 1), self.read(instruction, 2)).into())
    }

    #[inline(always)]
    fn format(&mut self, _: &Decoded) -> Step {
        Break(Stop::Format)
    }

    #[inline(always)]
    fn call(&mut self, _: &Decoded) -> Step {
        Break(Stop::Call)
    }

    #[inline(always)]
    fn wait(&mut self, _: &Decoded) -> Step {
        Break(Stop::Wait)
    }

    #[inline(always)]
    fn wait_for(&mut self, instruction: &Decoded) -> Step {
        if self.read(instruction, 0) == 0 { Continue(()) } else { Break(Stop::WaitFor) }
    }
}
