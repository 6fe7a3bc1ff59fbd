//! The scalar interpreter: any bytecode, one instance at a time.
//!
//! It is threaded: each instruction is a small function that ends by jumping to the next one's, which the processor
//! predicts far better than one shared `match`. For whatever needs the host or the allocator it stops, and the
//! [`Machine`](crate::Machine) does that and starts it again. When a flow ends, it goes on by itself to the next
//! instance of the block.

use std::ops::ControlFlow::{self, Break, Continue};

use slotmap::SecondaryMap;

use crate::batch::{LANES, Mask};
use crate::bytecode::{
    Arithmetic, Comparison, Decoded, Interpreter, Kernel, Operands, OperandsExt, Visitor, specialize,
};
use crate::machine::Window;
use crate::store::Table;
use crate::{Arguments, Clock, GraphId, HandlerId, Memory, OwnerKey, Slot};

/// Rust does not promise to turn a last call into a jump. Returning after this many instructions keeps the stack
/// shallow where it does not.
const MOST_HOPS: u32 = 512;

/// An instruction with the function that runs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threaded {
    run: Handler,
    operands: Operands,
}

/// Runs the first instruction of some code, and up to a number of further ones. None means that they are used up.
type Handler = for<'a> fn(&'a [Threaded], &mut Window, &mut Context<'a>, u32) -> Option<Stop>;

struct Threader;

impl Visitor for Threader {
    type Output = Handler;

    fn visit<K: Kernel>(self) -> Handler {
        handler::<K>
    }
}

/// A spare instruction follows the code, so that one check finds both an instruction and the one after it.
pub(crate) fn thread(code: &[Decoded]) -> Vec<Threaded> {
    let threaded = |&Decoded { op, operands }| Threaded { run: specialize(op, Threader), operands };
    code.iter().chain(code.last()).map(threaded).collect()
}

fn handler<'a, K: Kernel>(
    code: &'a [Threaded],
    registers: &mut Window,
    context: &mut Context<'a>,
    hops: u32,
) -> Option<Stop> {
    let [instruction, _, ..] = code else { unreachable!("verified code never reaches the spare instruction") };
    let mut scalar = Scalar { ahead: &code[1..], registers, context };
    let step = K::run(&mut scalar, &instruction.operands);
    let ahead = scalar.ahead;
    if let (Continue(()), Some(next), Some(hops)) = (step, ahead.first(), hops.checked_sub(1)) {
        return (next.run)(ahead, registers, context, hops);
    }
    std::hint::cold_path();
    context.ahead = ahead;
    step.break_value()
}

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

/// Why the interpreter stopped. All but `Done` are about the instruction before the cursor.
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
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub code: &'a [Threaded],
    pub entry: usize,
    pub budget: u64,
    pub arguments: &'a Arguments,
}

pub(crate) fn run(cursor: &mut Cursor, setting: &Setting, registers: &mut Window, memory: Memory) -> Stop {
    let Memory { store, heap, owners } = memory;
    let (before, tables) = store.tables.split_at_mut(cursor.graph.0.into());
    let (table, after) = tables.split_first_mut().expect("every graph has a table");
    let block = cursor.row / LANES;
    let (variables, stride) = table.variables.raw();
    let mut context = Context {
        setting: *setting,
        ahead: &setting.code[cursor.pc..],
        variables,
        stride,
        row: cursor.row,
        fuel: cursor.fuel,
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
    let stop = loop {
        if let Some(stop) = (context.ahead[0].run)(context.ahead, registers, &mut context, MOST_HOPS) {
            break stop;
        }
    };
    (cursor.row, cursor.pc, cursor.fuel) = (context.row, setting.code.len() - context.ahead.len(), context.fuel);
    cursor.rest &= (Mask::MAX << 1) << (cursor.row % LANES);
    if let Some((first, last)) = context.reached {
        table.variables.touch(first);
        table.variables.touch(last);
    }
    stop
}

/// What an instruction has at hand, in the processor's registers.
struct Scalar<'s, 'a> {
    /// The code from the next instruction on.
    ahead: &'a [Threaded],
    /// As large as a register's number can be, so that no access needs a check.
    registers: &'s mut Window,
    context: &'s mut Context<'a>,
}

struct Context<'a> {
    setting: Setting<'a>,
    /// Where to go on, while no instruction runs.
    ahead: &'a [Threaded],
    /// The running graph's table.
    variables: &'a mut [Slot],
    stride: usize,
    row: usize,
    fuel: u64,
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

impl Context<'_> {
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
    fn go_to(&mut self, pc: usize) {
        self.ahead = &self.context.setting.code[pc..];
    }

    #[inline(always)]
    fn read(&self, operands: &Operands, operand: usize) -> Slot {
        self.registers[operands.at(operand)]
    }

    #[inline(always)]
    fn object(&self, operands: &Operands) -> OwnerKey {
        OwnerKey::from_slot(self.read(operands, 1))
    }

    #[inline(always)]
    fn give(&mut self, operands: &Operands, slot: Slot) -> Step {
        self.registers[operands.at(0)] = slot;
        Continue(())
    }

    #[inline(always)]
    fn give_or(&mut self, operands: &Operands, slot: Option<Slot>, stop: Stop) -> Step {
        self.registers[operands.at(0)] = slot.unwrap_or(0);
        if slot.is_some() { Continue(()) } else { Break(stop) }
    }

    #[inline(always)]
    fn variable(&mut self, operands: &Operands) -> &mut Slot {
        &mut self.context.variables[operands.at(1) * self.context.stride + self.context.row]
    }

    #[inline(always)]
    fn field(&mut self, operands: &Operands) -> &mut Slot {
        let owner = self.context.owner_of_row[self.context.row] as usize;
        let (fields, stride) = self.context.owners.fields.raw();
        &mut fields[operands.at(1) * stride + owner]
    }
}

impl Interpreter for Scalar<'_, '_> {
    type Step = Step;

    #[inline(always)]
    fn arithmetic<A: Arithmetic>(&mut self, operands: &Operands) -> Step {
        let inputs = [self.read(operands, 1), self.read(operands, 2), self.read(operands, 3)];
        self.give(operands, A::scalar(inputs))
    }

    #[inline(always)]
    fn compare<C: Comparison>(&mut self, operands: &Operands) -> Step {
        self.give(operands, C::scalar(self.read(operands, 1), self.read(operands, 2)).into())
    }

    #[inline(always)]
    fn jump_if<C: Comparison>(&mut self, operands: &Operands) -> Step {
        if C::scalar(self.read(operands, 0), self.read(operands, 1)) {
            // Keeps this a branch. As a conditional move, the next dispatch would have to wait for the comparison.
            std::hint::cold_path();
            self.go_to(operands.wide());
        }
        Continue(())
    }

    #[inline(always)]
    fn repeat_if<C: Comparison>(&mut self, operands: &Operands) -> Step {
        let holds = C::scalar(self.read(operands, 0), self.read(operands, 1));
        if holds { self.repeat(operands) } else { Continue(()) }
    }

    #[inline(always)]
    fn jump(&mut self, operands: &Operands) -> Step {
        self.go_to(operands.wide());
        Continue(())
    }

    #[inline(always)]
    fn repeat(&mut self, operands: &Operands) -> Step {
        let Some(fuel) = self.context.fuel.checked_sub(1) else { return Break(Stop::OutOfFuel) };
        self.context.fuel = fuel;
        self.jump(operands)
    }

    #[inline(always)]
    fn end(&mut self, _: &Operands) -> Step {
        let context = &mut *self.context;
        if context.rest == 0 {
            return Break(Stop::Done);
        }
        context.row = context.first_row + context.rest.trailing_zeros() as usize;
        context.rest &= context.rest - 1;
        let Setting { entry, budget, .. } = context.setting;
        self.context.fuel = budget;
        self.go_to(entry);
        Continue(())
    }

    #[inline(always)]
    fn load_argument(&mut self, operands: &Operands) -> Step {
        let clock = if self.context.real >> (self.context.row % LANES) & 1 == 0 { Clock::Game } else { Clock::Real };
        self.give(operands, self.context.setting.arguments.get(clock, operands.at(1)))
    }

    #[inline(always)]
    fn load_self(&mut self, operands: &Operands) -> Step {
        self.give(operands, self.context.owners.keys()[self.context.owner_of_row[self.context.row] as usize].to_slot())
    }

    #[inline(always)]
    fn load_variable(&mut self, operands: &Operands) -> Step {
        let slot = *self.variable(operands);
        self.give(operands, slot)
    }

    #[inline(always)]
    fn store_variable(&mut self, operands: &Operands) -> Step {
        *self.variable(operands) = self.read(operands, 0);
        Continue(())
    }

    #[inline(always)]
    fn add_to_variable(&mut self, operands: &Operands) -> Step {
        let amount = self.read(operands, 0);
        let variable = self.variable(operands);
        *variable = variable.wrapping_add(amount);
        Continue(())
    }

    #[inline(always)]
    fn load_shared(&mut self, operands: &Operands) -> Step {
        self.give(operands, self.context.shared[operands.at(1)])
    }

    #[inline(always)]
    fn store_shared(&mut self, operands: &Operands) -> Step {
        self.context.shared[operands.at(1)] = self.read(operands, 0);
        Continue(())
    }

    #[inline(always)]
    fn load_field(&mut self, operands: &Operands) -> Step {
        let slot = *self.field(operands);
        self.give(operands, slot)
    }

    #[inline(always)]
    fn store_field(&mut self, operands: &Operands) -> Step {
        *self.field(operands) = self.read(operands, 0);
        Continue(())
    }

    #[inline(always)]
    fn load_variable_of(&mut self, operands: &Operands) -> Step {
        let (owner, column) = (self.object(operands), operands.at(3));
        let slot = match self.context.other_table(operands.at(2)) {
            Some(table) => table.row_of(owner).map(|row| table.variables.get(column, row)),
            None => self.context.row_of(owner).map(|row| self.context.variables[column * self.context.stride + row]),
        };
        self.give_or(operands, slot, Stop::NoInstance)
    }

    #[inline(always)]
    fn store_variable_of(&mut self, operands: &Operands) -> Step {
        let (slot, owner, column) = (self.read(operands, 0), self.object(operands), operands.at(3));
        if let Some(table) = self.context.other_table(operands.at(2)) {
            let Some(row) = table.row_of(owner) else { return Break(Stop::NoInstance) };
            table.variables.set(column, row, slot);
        } else {
            let Some(row) = self.context.row_of(owner) else { return Break(Stop::NoInstance) };
            self.context.variables[column * self.context.stride + row] = slot;
            let (first, last) = self.context.reached.unwrap_or((row, row));
            self.context.reached = Some((first.min(row), last.max(row)));
        }
        Continue(())
    }

    #[inline(always)]
    fn load_field_of(&mut self, operands: &Operands) -> Step {
        let owners = &*self.context.owners;
        let slot = owners.index(self.object(operands)).map(|index| owners.get(operands[2], index));
        self.give_or(operands, slot, Stop::NoObject)
    }

    #[inline(always)]
    fn store_field_of(&mut self, operands: &Operands) -> Step {
        let Some(index) = self.context.owners.index(self.object(operands)) else { return Break(Stop::NoObject) };
        self.context.owners.set(operands[2], index, self.registers[operands.at(0)]);
        Continue(())
    }

    #[inline(always)]
    fn equal_text(&mut self, operands: &Operands) -> Step {
        self.give(operands, self.context.heap.equal(self.read(operands, 1), self.read(operands, 2)).into())
    }

    #[inline(always)]
    fn format(&mut self, _: &Operands) -> Step {
        Break(Stop::Format)
    }

    #[inline(always)]
    fn call(&mut self, _: &Operands) -> Step {
        Break(Stop::Call)
    }

    #[inline(always)]
    fn wait(&mut self, _: &Operands) -> Step {
        Break(Stop::Wait)
    }

    #[inline(always)]
    fn wait_for(&mut self, operands: &Operands) -> Step {
        if self.read(operands, 0) == 0 { Continue(()) } else { Break(Stop::WaitFor) }
    }
}
