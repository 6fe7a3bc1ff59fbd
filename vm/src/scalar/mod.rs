//! The scalar interpreter: any bytecode, one instance at a time.
//!
//! For whatever needs the host or another flow it stops, and the [`Machine`](crate::Machine) does that and starts it
//! again. When a flow ends, it goes on by itself to the next instance of the block, or to the next message.

mod alone;
mod calls;
mod common;
mod letters;
mod thread;

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;

pub(crate) use calls::{Site, callers, push_caller, sites};
pub(crate) use thread::{Threaded, thread};

use crate::batch::{LANES, Mask};
use crate::bytecode::{Operands, OperandsExt};
use crate::heap::Effort;
use crate::machine::{Lead, Window};
use crate::store::{Awake, Mail, Rows, Table};
use crate::{
    Arguments, Clock, EventId, Graph, GraphId, HandlerId, Heap, Kind, Linked, Memory, OwnerKey, Register, Slot, Trouble,
};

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
    /// How many calls and sides it lies in.
    pub depth: u32,
    /// The later lanes of its block in which the handler is to run after it, if they are awake by then.
    pub rest: Mask,
    /// Whether it hears the first message of the queue, as the only flow that does.
    pub hears_alone: bool,
}

impl Cursor {
    #[inline]
    pub(crate) fn new(graph: GraphId, handler: HandlerId, row: usize, pc: usize, fuel: u64) -> Self {
        Self { graph, handler, row, pc, fuel, depth: 0, rest: 0, hears_alone: false }
    }
}

/// Why the interpreter stopped. All but `Done` and `Watched` are about the instruction before the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Done,
    /// The next instruction is one of the setting's stops.
    Watched,
    /// From a function that no other of this flow has called.
    Return,
    Suspend,
    Call,
    Format,
    Cancel,
    Broadcast,
    /// The heap wants a collection.
    Collect,
    NoObject,
    NoInstance,
    NoItem,
    /// It lies in the [`Workspace`].
    Trouble,
    OutOfFuel,
    TooDeep,
    /// An index is out of range, which the verifier rules out.
    Damaged,
}

/// What stays the same while one handler runs.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub program: &'a Linked,
    pub code: &'a [Threaded],
    pub graph: &'a Graph,
    pub sites: &'a [Site],
    /// Only for a flow that is watched, whose code is for stepping.
    pub stops: Option<&'a [bool]>,
    pub entry: usize,
    pub budget: u64,
    pub messages: u64,
    pub arguments: Arguments<'a>,
    /// If the cursor `hears_alone`: the message's event, and all graphs that hear that.
    pub letters: Option<(EventId, &'a [GraphId])>,
}

/// What a flow works in while it runs.
pub(crate) struct Workspace<'a> {
    pub registers: &'a mut Window,
    pub stack: &'a mut Vec<Slot>,
    pub trouble: &'a mut Option<Trouble>,
    pub leads: &'a [Lead; LANES],
}

pub(crate) fn run(cursor: &mut Cursor, setting: &Setting, workspace: Workspace, memory: Memory) -> Stop {
    let (Workspace { registers, stack, trouble, leads }, Memory { store, heap, owners }) = (workspace, memory);
    let (before, tables) = store.tables.split_at_mut(cursor.graph.0.into());
    let (table, after) = tables.split_first_mut().expect("every graph has a table");
    let block = cursor.row / LANES;
    let (variables, stride) = table.variables.raw();
    let mut context = Context {
        setting,
        code: setting.code,
        start: &setting.code[setting.entry..],
        budget: setting.budget,
        stack,
        trouble,
        depth: cursor.depth,
        hops: 0,
        mail: &mut store.mail,
        paused: store.paused,
        now: &store.sleepers.now,
        ahead: &setting.code[cursor.pc..],
        variables,
        stride,
        row: cursor.row,
        fuel: cursor.fuel,
        last_in_a_row: cursor.row,
        rest: cursor.rest & table.awake.lanes(block, store.paused),
        real: table.awake.on(Clock::Real, block),
        awake: &table.awake,
        owner_of_row: &table.owners,
        row_of_owner: table.rows.all(),
        leads,
        reached: None,
        shared: &mut store.shared,
        before,
        after,
        heap,
        owners,
    };
    context.take_adjoining_lanes();
    let stop = loop {
        let stop = match setting.stops {
            None => thread::run(registers, &mut context),
            Some(stops) => thread::step(registers, &mut context, stops),
        };
        match stop {
            Stop::Done if context.next_flow().is_some() => {}
            stop => break stop,
        }
    };
    (cursor.row, cursor.pc, cursor.fuel) = (context.row, setting.code.len() - context.ahead.len(), context.fuel);
    cursor.depth = context.depth;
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
    has_jumped: bool,
    /// As large as a register's number can be, so that no access needs a check.
    registers: &'s mut Window,
    context: &'s mut Context<'a>,
}

struct Context<'a> {
    setting: &'a Setting<'a>,
    /// From the setting, and at hand: every jump needs the code, and every instance its handler's and a budget.
    code: &'a [Threaded],
    start: &'a [Threaded],
    budget: u64,
    stack: &'a mut Vec<Slot>,
    trouble: &'a mut Option<Trouble>,
    depth: u32,
    /// Counts down to where the interpreter's functions return.
    hops: u32,
    mail: &'a mut Mail,
    paused: bool,
    /// The seconds on each clock.
    now: &'a [f64; 2],
    /// Where to go on, while no instruction runs.
    ahead: &'a [Threaded],
    /// The running graph's table.
    variables: &'a mut [Slot],
    stride: usize,
    row: usize,
    fuel: u64,
    /// The handler is to run in every row up to this one, and then in the lanes of `rest`.
    last_in_a_row: usize,
    rest: Mask,
    real: Mask,
    awake: &'a Awake,
    owner_of_row: &'a [u32],
    row_of_owner: Rows<'a>,
    leads: &'a [Lead; LANES],
    /// The first and last row of the running graph's table that was written through an object.
    reached: Option<(usize, usize)>,
    shared: &'a mut [Slot],
    /// The tables of the graphs before and after the running one.
    before: &'a mut [Table],
    after: &'a mut [Table],
    heap: &'a mut Heap,
    owners: &'a mut crate::Owners,
}

impl Context<'_> {
    /// Takes the lanes that follow this one without a gap out of the rest, so that `End` need only count.
    #[inline(always)]
    fn take_adjoining_lanes(&mut self) {
        let lane = self.row % LANES;
        let adjoining = (self.rest >> lane >> 1).trailing_ones() as usize;
        self.last_in_a_row = self.row + adjoining;
        self.rest &= (Mask::MAX << 1) << (lane + adjoining);
    }

    /// Begins the handler anew, in the next of the lanes or for the next message.
    #[inline(always)]
    fn next_flow(&mut self) -> Option<()> {
        if self.rest == 0 {
            self.next_letter()?;
            self.last_in_a_row = self.row;
        } else {
            self.row = self.row / LANES * LANES + self.rest.trailing_zeros() as usize;
            self.take_adjoining_lanes();
        }
        (self.fuel, self.ahead) = (self.budget, self.start);
        Some(())
    }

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
        self.row_of_owner.of(owner)
    }

    #[inline(always)]
    fn clock(&self) -> Clock {
        if self.real >> (self.row % LANES) & 1 == 0 { Clock::Game } else { Clock::Real }
    }

    #[inline(always)]
    fn or_stop(&mut self, outcome: Result<(), Trouble>) -> Step {
        let Err(trouble) = outcome else { return Continue(()) };
        *self.trouble = Some(trouble);
        Break(Stop::Trouble)
    }

    /// Out of line, so that the instructions that need it still end in a jump.
    #[inline(never)]
    fn work(&mut self, work: impl FnOnce(&mut Heap, &mut Effort) -> Result<(), Trouble>) -> Step {
        let mut effort = Effort::new(self.fuel);
        let outcome = work(self.heap, &mut effort);
        self.fuel = effort.rounds_left();
        self.or_stop(outcome)?;
        if self.heap.wants_collection() { Break(Stop::Collect) } else { Continue(()) }
    }
}

/// The values of some registers.
#[inline(always)]
fn gather(window: &Window, registers: &[Register]) -> SmallVec<[Slot; 4]> {
    match *registers {
        [only] => SmallVec::from_buf_and_len([window[usize::from(only)], 0, 0, 0], 1),
        _ => registers.iter().map(|&register| window[usize::from(register)]).collect(),
    }
}

type Step = ControlFlow<Stop>;

/// What the verifier has made sure is there.
#[inline(always)]
fn verified<T>(found: Option<T>) -> ControlFlow<Stop, T> {
    let Some(found) = found else {
        std::hint::cold_path();
        return Break(Stop::Damaged);
    };
    Continue(found)
}

impl Scalar<'_, '_> {
    #[inline(always)]
    fn go_to(&mut self, pc: usize) -> Step {
        (self.ahead, self.has_jumped) = (verified(self.context.code.get(pc..))?, true);
        Continue(())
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

    /// Works on texts or lists, which counts against the flow's budget.
    #[inline(always)]
    fn work(&mut self, work: impl FnOnce(&mut Heap, &mut Window, &mut Effort) -> Result<(), Trouble>) -> Step {
        let registers = &mut *self.registers;
        self.context.work(move |heap, effort| work(heap, registers, effort))
    }

    /// Like [`Self::work`], for a result.
    #[inline(always)]
    fn make(
        &mut self,
        operands: &Operands,
        make: impl FnOnce(&mut Heap, &Window, &mut Effort) -> Result<Slot, Trouble>,
    ) -> Step {
        let result = operands.at(0);
        self.work(move |heap, registers, effort| make(heap, registers, effort).map(|slot| registers[result] = slot))
    }

    #[inline(always)]
    fn equal(&mut self, operands: &Operands, kind: Kind) -> Step {
        let (a, b) = (self.read(operands, 1), self.read(operands, 2));
        if a == b || self.context.heap.weight(kind, a) != self.context.heap.weight(kind, b) {
            return self.give(operands, (a == b).into());
        }
        self.make(operands, move |heap, _, effort| heap.same(kind, a, b, effort).map(Slot::from))
    }

    #[inline(always)]
    fn variable(&mut self, operands: &Operands) -> ControlFlow<Stop, &mut Slot> {
        verified(self.context.variables.get_mut(operands.at(1) * self.context.stride + self.context.row))
    }

    #[inline(always)]
    fn field(&mut self, operands: &Operands) -> ControlFlow<Stop, &mut Slot> {
        let owner = self.owner()? as usize;
        let (fields, stride) = self.context.owners.fields.raw();
        verified(fields.get_mut(operands.at(1) * stride + owner))
    }

    /// The index of the instance's owner.
    #[inline(always)]
    fn owner(&self) -> ControlFlow<Stop, u32> {
        verified(self.context.owner_of_row.get(self.context.row).copied())
    }

    #[inline(always)]
    fn load_variable_of_peer(&mut self, operands: &Operands) -> Step {
        let lead = &self.context.leads[self.context.row % LANES];
        let is_led = lead.object == self.read(operands, 1);
        let Some(row) = is_led.then_some(lead.row).or_else(|| self.context.row_of(self.object(operands))) else {
            std::hint::cold_path();
            return self.give_or(operands, None, Stop::NoInstance);
        };
        let slot = *verified(self.context.variables.get(operands.at(3) * self.context.stride + row))?;
        self.give(operands, slot)
    }
}
