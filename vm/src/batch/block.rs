//! The state of one block: where its lanes are, and what they have read and written.

use std::fmt;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use fearless_simd::{Level, Simd};
use smallvec::SmallVec;

use super::interpret::{Step, Stop};
use super::ledger::Ledger;
use super::places::{Rows, Undo};
use super::plan::{Point, Role};
use super::registers::{ColumnId, Registers, Running};
use super::{Access, LANES, Mask, Plan, interpret};
use crate::bytecode::Decoded;
use crate::{Arguments, GraphId, HandlerId, Linked, Memory, Op, Origin, Register, Report, Sheet, Slot, Trouble};

/// A block that loops more often than this is left to the scalar interpreter, which counts each flow's rounds exactly.
const MOST_ROUNDS: u64 = 1 << 16;

/// What stays the same for all blocks of a sweep.
pub(crate) struct Job<'a> {
    pub program: &'a Linked,
    pub graph: GraphId,
    pub plan: &'a Plan,
    pub handlers: &'a [HandlerId],
    pub arguments: Arguments<'a>,
    pub budget: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Every lane has ended or left.
    Done,
    /// The running lanes need the host function of the instruction at `pc`.
    Call { pc: usize },
    /// Going on would show that the lanes run together.
    Abandoned,
}

/// Lanes that wait at a later instruction for the running ones to come there.
#[derive(Clone, Copy)]
struct Parked {
    pc: usize,
    lanes: Mask,
}

/// Lanes that have left, and will go on alone.
#[derive(Clone, Copy)]
struct Exit {
    handler: usize,
    pc: usize,
    lanes: Mask,
}

/// Two of these share no cache line.
#[repr(align(128))]
pub(crate) struct Block {
    level: Level,
    pub(super) registers: Registers,
    pub(super) rows: Rows,
    pub(super) undo: Undo,
    ledger: Ledger,
    pub(super) lanes: Mask,
    /// How many of the job's handlers have been begun.
    begun: usize,
    /// While no lane is running, this is `join`.
    pub(super) pc: usize,
    pub(super) running: Running,
    /// The nearest is last. The lanes that are furthest behind always run, so paths join as soon as they can.
    parked: Vec<Parked>,
    /// Where the nearest parked lanes wait, and past all code if there are none.
    pub(super) join: usize,
    /// The columns that lanes which are not running still need. Only writes to these must be blended.
    kept: Mask,
    kept_for_leavers: Mask,
    exits: SmallVec<[Exit; 8]>,
    leavers: Mask,
    pub(super) fuel: u64,
    pub(super) sheet: Box<Sheet>,
    /// The values of the plan's shared variables when the lanes read them.
    shared: Vec<Slot>,
    /// The heap's count of changes at that time.
    changes: u64,
    read_other_fields: bool,
    /// Since the host was last told.
    pub(super) has_written_fields: bool,
}

impl Default for Block {
    fn default() -> Self {
        Self {
            level: Level::new(),
            registers: Registers::default(),
            rows: Rows::default(),
            undo: Undo::default(),
            ledger: Ledger::default(),
            lanes: 0,
            begun: 0,
            pc: 0,
            running: Running::default(),
            parked: Vec::with_capacity(LANES),
            join: usize::MAX,
            kept: 0,
            kept_for_leavers: 0,
            exits: SmallVec::new(),
            leavers: 0,
            fuel: 0,
            sheet: bytemuck::zeroed_box(),
            shared: Vec::new(),
            changes: 0,
            read_other_fields: false,
            has_written_fields: false,
        }
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block").finish_non_exhaustive()
    }
}

impl Plan {
    #[inline(always)]
    pub(super) fn column(&self, register: Register) -> ColumnId {
        self.columns[usize::from(register)].expect("the plan has a column for each register that a block uses")
    }
}

/// Running ahead.
impl Block {
    pub(crate) fn load_constants(&mut self, job: &Job) {
        let (plan, graph) = (job.plan, job.program.graph(job.graph));
        for &register in &plan.constants {
            self.registers.set_uniform(plan.column(register), graph.constant(register).map_or(0, |it| it.bits));
        }
    }

    #[inline]
    pub(crate) fn begin(&mut self, job: &Job, index: usize, lanes: Mask, access: &mut Access) {
        self.rows = Rows::new(job.graph, index, access);
        self.undo.clear();
        self.ledger.clear();
        self.parked.clear();
        (self.pc, self.join) = (usize::MAX, usize::MAX);
        self.exits.clear();
        (self.lanes, self.begun, self.running, self.fuel) = (lanes, 0, Running::default(), job.budget.min(MOST_ROUNDS));
        (self.kept, self.kept_for_leavers, self.leavers) = (0, 0, 0);
        if let Access::All(memory) = access {
            memory.owners.fields.set_guard(self.rows.owners_from(0, memory), job.plan.written_fields);
        }
    }

    pub(crate) fn run(&mut self, job: &Job, access: &mut Access) -> Outcome {
        let outcome = self.interpret(job, access);
        if std::mem::take(&mut self.has_written_fields) {
            self.rows.note_written(access);
        }
        if let (Outcome::Done, Access::All(memory)) = (outcome, access) {
            self.read_other_fields = memory.owners.fields.guard().used.get();
            memory.owners.fields.lift_guard();
        }
        outcome
    }

    /// Each level is a copy of the interpreter, so SSE4.2, which would gain little, has none.
    #[cfg(target_arch = "x86_64")]
    fn interpret(&mut self, job: &Job, access: &mut Access) -> Outcome {
        match (self.level.as_avx512(), self.level.as_avx2()) {
            (Some(avx512), _) => interpret::run(avx512, self, job, access),
            (_, Some(avx2)) => interpret::run(avx2, self, job, access),
            _ => interpret::run(self.level.as_sse2().expect("x86-64 has SSE2"), self, job, access),
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn interpret(&mut self, job: &Job, access: &mut Access) -> Outcome {
        fearless_simd::dispatch!(self.level, simd => interpret::run(simd, self, job, access))
    }

    /// Takes back all that the block has done.
    pub(crate) fn abandon(&mut self, mut memory: Memory) {
        self.undo.exchange(0..LANES, &self.rows, &mut Access::All(&mut memory));
        memory.owners.fields.lift_guard();
    }

    #[inline(never)]
    pub(super) fn park(&mut self, plan: &Plan, pc: usize, lanes: Mask) {
        self.kept |= plan.points[pc].live;
        self.join = self.join.min(pc);
        let index = self.parked.iter().rposition(|parked| parked.pc >= pc);
        match index.map(|index| &mut self.parked[index]) {
            Some(parked) if parked.pc == pc => parked.lanes |= lanes,
            _ => self.parked.insert(index.map_or(0, |index| index + 1), Parked { pc, lanes }),
        }
    }

    /// Lets the nearest parked lanes run, together with those that are running. Returns whether there were any.
    #[inline(always)]
    pub(super) fn unpark<S: Simd>(&mut self, simd: S, plan: &Plan) -> bool {
        let Some(Parked { lanes, .. }) = self.parked.pop() else { return false };
        self.running = Running::new(simd, self.running.mask | lanes);
        self.join = self.parked.last().map_or(usize::MAX, |next| next.pc);
        self.kept = self.parked.iter().fold(self.kept_for_leavers, |kept, it| kept | plan.points[it.pc].live);
        true
    }

    /// Stops the running lanes but for these.
    #[inline(always)]
    pub(super) fn keep_running<S: Simd>(&mut self, simd: S, lanes: Mask) {
        self.running = Running::new(simd, lanes);
        if lanes == 0 {
            self.pc = self.join;
        }
    }

    #[inline(always)]
    pub(super) fn stop_running(&mut self) {
        (self.pc, self.running) = (self.join, Running::default());
    }

    /// Whether lanes that are not running still need a column.
    #[inline(always)]
    pub(super) fn keeps(&self, column: ColumnId) -> bool {
        column.is_in(&self.kept)
    }

    /// Does what the plan has for the running lanes in place of running the instruction that they have just come past.
    #[inline(never)]
    pub(super) fn pass(&mut self, plan: &Plan, point: &Point) -> Step {
        let Decoded { op, operands } = point.instruction;
        match point.role {
            Role::Run | Role::Skip => {}
            Role::Leave => {
                self.leave(plan, self.pc - 1, self.running.mask);
                self.stop_running();
                return Break(Stop::Turn);
            }
            Role::PutOff { .. } if self.ledger.is_full() => return Break(Stop::Abandon),
            Role::PutOff { variable, carrier } => {
                let (op, first) = if carrier.is_some() { (op, 1) } else { (Op::Move, 0) };
                let carrier = carrier.map(|register| plan.column(register));
                let inputs = std::array::from_fn(|input| {
                    let column = ColumnId(operands[first + input]);
                    (input + 1 < op.operands().len() && Some(column) != carrier).then_some(column)
                });
                self.ledger.enter(variable, op, self.running.mask, inputs, &self.registers);
            }
        }
        Continue(())
    }

    /// Notes that these lanes will go on alone from `pc`. They must no longer be running.
    pub(super) fn leave(&mut self, plan: &Plan, pc: usize, lanes: Mask) {
        self.exits.push(Exit { handler: self.begun - 1, pc, lanes });
        self.leavers |= lanes;
        self.kept_for_leavers |= plan.points[pc].live;
        self.kept |= self.kept_for_leavers;
    }

    /// Whether the running instruction's node has. If not, the scalar interpreter must, at its proper place.
    pub(super) fn has_warned(&self, job: &Job, memory: &Memory, trouble: Trouble) -> bool {
        let node = job.program.graph(job.graph).origins[self.pc - 1];
        memory.store.warned.contains(&Report { origin: Origin { graph: job.graph, node }, trouble })
    }

    /// Starts the next event node for the lanes that have not left. Returns whether there is one.
    #[inline(always)]
    pub(super) fn begin_handler<S: Simd>(&mut self, simd: S, job: &Job, access: &Access) -> bool {
        let lanes = self.lanes & !self.leavers;
        while let Some(&handler) = job.handlers.get(self.begun).filter(|_| lanes != 0) {
            self.begun += 1;
            if !access.surroundings(self.rows.graph).silenced[handler.0 as usize] {
                (self.pc, self.running) = (job.program.entry(job.graph, handler), Running::new(simd, lanes));
                return true;
            }
        }
        false
    }
}

/// Seeing the leavers off.
impl Block {
    pub(crate) fn leavers(&self) -> Mask {
        self.leavers
    }

    /// Which of the job's handlers a lane left in, and at which instruction.
    pub(crate) fn exit_of(&self, lane: usize) -> (usize, usize) {
        let exit = self.exits.iter().find(|exit| exit.lanes >> lane & 1 != 0).expect("a leaver has an exit");
        (exit.handler, exit.pc)
    }

    /// Makes the changes to shared variables that these lanes have put off.
    #[inline]
    pub(crate) fn settle(&self, lanes: Mask, memory: Memory) {
        self.ledger.settle(lanes, &mut memory.store.shared);
    }

    /// Undoes what these lanes wrote, or redoes it if it is undone.
    pub(crate) fn exchange(&mut self, lanes: Range<usize>, mut memory: Memory) {
        self.undo.exchange(lanes, &self.rows, &mut Access::All(&mut memory));
    }

    /// Begins to watch what the lanes have read.
    pub(crate) fn watch(&mut self, plan: &Plan, memory: Memory) {
        self.shared.clear();
        self.shared.extend(plan.shared_reads.iter().map(|&slot| memory.store.shared[usize::from(slot)]));
        self.changes = memory.heap.changes;
        memory.owners.fields.take_touched();
        for graph in plan.table_reads.iter().map(|graph| usize::from(graph.0)).chain([self.rows.graph]) {
            memory.store.tables[graph].variables.take_touched();
        }
    }

    /// Whether a variable or field has changed that the lanes from `lane` on may have read or written.
    pub(crate) fn is_spoiled(&self, plan: &Plan, lane: usize, memory: Memory) -> bool {
        let meet = |a: &Range<usize>, b: Range<usize>| a.start.max(b.start) < a.end.min(b.end);
        let fields = memory.owners.fields.take_touched();
        let Rows { graph, first, count, .. } = self.rows;
        meet(&fields, if self.read_other_fields { 0..usize::MAX } else { self.rows.owners_from(lane, &memory) })
            || plan
                .table_reads
                .iter()
                .any(|it| !memory.store.tables[usize::from(it.0)].variables.take_touched().is_empty())
            || (plan.reads_shared_list && memory.heap.changes != self.changes)
            || meet(&memory.store.tables[graph].variables.take_touched(), first + lane..first + count)
            || plan
                .shared_reads
                .iter()
                .zip(&self.shared)
                .any(|(&slot, &was)| memory.store.shared[usize::from(slot)] != was)
    }
}
