//! Sending an event to a whole table, in blocks where that can be done without showing.
//!
//! A block runs ahead: all its lanes do what concerns only themselves, and those that come to a side effect leave. If
//! any did, the lanes after the first of them are put back as they were. Then, in order, each leaver's tail runs on the
//! scalar interpreter and the lanes up to the next leaver get their results again. So a tail sees exactly the state it
//! would have seen without batching, whatever it reads. If it changes something that the later lanes have read, their
//! results are dropped, and they run again. What lanes have folded into shared variables is settled in the same order.

use std::ops::Range;

use super::{Blocks, Counters, Runner, window};
use crate::batch::{Access, Block, Job, LANES, Mask, Outcome, Plan, lanes_in};
use crate::link::Routine;
use crate::scalar::Cursor;
use crate::{Call, Clock, Effects, InstanceKey, MAX_CALL_SLOTS, Memory, Report, Slot};

/// With fewer lanes than this, a block is slower than the scalar interpreter.
pub(super) const FEWEST_LANES: u32 = 8;
/// How often a block is tried again after a tail has spoiled it, before the rest of it runs scalar.
const MOST_TRIES: u32 = 6;
/// After this many blocks in a row that gained nothing, the rest of the table runs scalar for this once.
const MOST_FAILURES: u32 = 3;

pub(super) struct Sweep<'s, 'a> {
    pub runner: &'s mut Runner<'a>,
    pub routine: &'a Routine,
    pub counters: &'s mut Counters,
    /// The text of a tag that an instance's owner must have.
    pub tag: Option<Slot>,
}

impl<'s, 'a> Sweep<'s, 'a> {
    /// Without room for blocks, nothing is batched.
    pub(super) fn run(&mut self, mut rows: Range<usize>, mut blocks: Option<&mut Blocks>) {
        if let Some(watch) = self.runner.watch {
            let graph = self.runner.graph;
            self.runner.host.turn_to(graph);
            let first = rows.start..rows.end.min(watch.graphs[usize::from(graph.0)].rows);
            for row in first.chain(watch.row_of_owner(self.runner.host.memory().store, graph)) {
                if rows.contains(&row) {
                    self.run_together(rows.start..row, blocks.as_deref_mut());
                    self.run_together(row..row + 1, None);
                    rows.start = row + 1;
                }
            }
        }
        self.run_together(rows, blocks);
    }

    fn run_together(&mut self, rows: Range<usize>, blocks: Option<&mut Blocks>) {
        let (plan, mut done) = (self.routine.usable_plan(), 0..0);
        let mut batch = plan.filter(|_| rows.len() >= FEWEST_LANES as usize).zip(blocks).map(|(plan, blocks)| {
            done = self.run_crowd(plan, rows.clone(), blocks);
            let block = blocks[0].get_or_insert_default();
            block.load_constants(&self.job(plan));
            (plan, block)
        });
        let mut failures = 0;
        for index in (rows.start / LANES..rows.end.div_ceil(LANES)).filter(|index| !done.contains(index)) {
            let lane = |row: usize| row.saturating_sub(index * LANES).min(LANES);
            let mut lanes = lanes_from(lane(rows.start)) & !lanes_from(lane(rows.end));
            if let Some(tag) = self.tag {
                lanes = self.tagged(index, lanes, tag);
            }
            if let Some((plan, block)) = batch.as_mut().filter(|_| failures < MOST_FAILURES) {
                let before = *self.counters;
                lanes = self.batch(plan, block, index, lanes);
                let alone = self.counters.tails - before.tails + self.awake_count(index, lanes);
                let gained = self.counters.batched - before.batched >= 2 * alone || alone < FEWEST_LANES.into();
                failures = if gained { 0 } else { failures + 1 };
            }
            if lanes != 0 {
                self.scalar(index, lanes);
            }
        }
    }

    pub(super) fn job<'p>(&self, plan: &'p Plan) -> Job<'p>
    where
        'a: 'p,
    {
        let Runner { program, graph, arguments, limits, .. } = *self.runner;
        Job { program, graph, plan, handlers: &self.routine.handlers, arguments, budget: limits.rounds }
    }

    fn tagged(&mut self, index: usize, lanes: Mask, tag: Slot) -> Mask {
        let has_tag = |&lane: &usize| {
            let instance = self.runner.instance(self.runner.graph, index * LANES + lane);
            self.runner.host.memory().store.owner_of(instance).is_some_and(|owner| self.runner.host.has_tag(owner, tag))
        };
        lanes_in(lanes).filter(has_tag).fold(0, |tagged, lane| tagged | 1 << lane)
    }

    fn awake_count(&mut self, index: usize, lanes: Mask) -> u64 {
        if lanes == 0 { 0 } else { count(lanes & self.runner.awake(index)) }
    }

    fn scalar(&mut self, index: usize, mut lanes: Mask) {
        let count = self.awake_count(index, lanes);
        self.counters.scalar += count;
        for reach in self.routine.reaches.iter().filter(|_| count >= LANES as u64 / 2) {
            reach.fetch(self.runner.graph, index, &mut self.runner.scratch.leads, self.runner.host.memory());
        }
        while let Some(lane) = lanes_in(lanes & self.runner.awake(index)).next() {
            lanes &= lanes_from(lane + 1);
            if let [handler] = self.routine.handlers[..] {
                self.runner.start(handler, index * LANES + lane, lanes);
                break;
            }
            self.runner.start_all(&self.routine.handlers, index * LANES + lane);
        }
        self.runner.scratch.leads.forget();
    }

    /// Runs these lanes as a block, or the first of them. Returns those that are still to run.
    fn batch(&mut self, plan: &Plan, block: &mut Block, index: usize, mut lanes: Mask) -> Mask {
        for _ in 0..MOST_TRIES {
            let awake = lanes & self.runner.awake(index);
            if count(awake) < FEWEST_LANES.into() {
                break;
            }
            if !self.run_ahead(&self.job(plan), block, index, awake) {
                break;
            }
            if block.leavers() == 0 {
                block.settle(Mask::MAX, self.runner.host.memory());
                self.counters.batched += count(awake);
                return 0;
            }
            let done = self.finish(plan, block, index);
            self.counters.tails += count(awake & done & block.leavers());
            self.counters.batched += count(awake & done & !block.leavers());
            lanes &= !done;
            if lanes == 0 {
                break;
            }
        }
        lanes
    }

    /// Runs each lane to its end or to where it leaves. Returns false, with nothing changed, if that would show.
    fn run_ahead(&mut self, job: &Job, block: &mut Block, index: usize, lanes: Mask) -> bool {
        let memory = &mut self.runner.host.memory();
        block.begin(job, index, lanes, &mut Access::All(memory));
        let mut outcome = block.run(job, &mut Access::All(memory));
        loop {
            let fine = match outcome {
                Outcome::Done => return true,
                Outcome::Call { pc } => self.call(job.plan, block, index, pc),
                Outcome::Abandoned => false,
            };
            if !fine {
                block.abandon(self.runner.host.memory());
                return false;
            }
            outcome = block.run(job, &mut Access::All(&mut self.runner.host.memory()));
        }
    }

    /// Calls a function that only reads, for each running lane, or once if they would all ask the same.
    fn call(&mut self, plan: &Plan, block: &mut Block, index: usize, pc: usize) -> bool {
        let (program, graph) = (self.runner.program, self.runner.graph);
        let instruction = &program.linked(graph).code[pc];
        let import = instruction.at(0);
        let [inputs, outputs] = program.call_registers(graph, instruction);
        let once = !program.bindings[import].reads.meets(Effects::CALLER) && block.are_common(plan, inputs);
        let (kinds, origin) = (&program.program().imports[import].inputs, self.runner.origin(graph, pc));
        let mut call = Call::new(InstanceKey::default(), origin);
        for (turn, lane) in lanes_in(block.running()).take(block.lay_out(plan, inputs, once)).enumerate() {
            let Memory { store, owners, heap } = self.runner.host.memory();
            let (table, row) = (&store.tables[usize::from(graph.0)], index * LANES + lane);
            owners.fields.guard().reader.set((!once).then_some(table.owners[row] as usize));
            (call.instance, call.outputs, call.work) = (table.instances[row], [0; MAX_CALL_SLOTS], 0);
            block.inputs(turn, &mut call.inputs[..inputs.len()]);
            let given = heap.weigh(kinds, &call.inputs);
            if let Err(trouble) = self.runner.host.call(import, &mut call)
                && !self.runner.host.memory().store.warned.contains(&Report { origin, trouble }.gist())
            {
                return false;
            }
            if !block.spend(given + call.work) {
                return false;
            }
            block.keep_results(turn, &call.outputs[..outputs.len()]);
        }
        block.take_results(plan, outputs, once);
        !self.runner.host.memory().owners.fields.guard().tripped.get()
    }

    /// Runs the leavers' tails in order. Returns the lanes that are done: all, unless a tail spoiled the later ones.
    fn finish(&mut self, plan: &Plan, block: &mut Block, index: usize) -> Mask {
        let graph = self.runner.graph;
        let first = block.leavers().trailing_zeros() as usize;
        block.exchange(first + 1..LANES, self.runner.host.memory());
        let before = Circumstances::of(self.runner, index);
        block.watch(plan, self.runner.host.memory());
        self.runner.written = Effects::NONE;

        let (mut leavers, mut later) = (lanes_in(block.leavers()).peekable(), Mask::MAX);
        while let Some(lane) = leavers.next() {
            block.settle(later & !lanes_from(lane + 1), self.runner.host.memory());
            let (row, (position, pc)) = (index * LANES + lane, block.exit_of(lane));
            let registers = window(&mut self.runner.scratch.registers, self.runner.program, graph);
            plan.live_at(pc).for_each(|register| registers[usize::from(register)] = block.lane(plan, register, lane));
            for (register, variable) in plan.loads_before(pc) {
                registers[usize::from(register)] = self.runner.host.memory().store.shared[usize::from(variable)];
            }
            self.runner.run(Cursor::new(graph, self.routine.handlers[position], row, pc, self.runner.limits.rounds));
            self.runner.start_all(&self.routine.handlers[position + 1..], row);

            later = lanes_from(lane + 1);
            if self.runner.written.meets(plan.host_reads)
                || Circumstances::of(self.runner, index).differ(&before, later)
                || block.is_spoiled(plan, lane + 1, self.runner.host.memory())
            {
                return !later;
            }
            block.exchange(lane + 1..leavers.peek().map_or(LANES, |next| next + 1), self.runner.host.memory());
        }
        block.settle(later, self.runner.host.memory());
        Mask::MAX
    }
}

/// What decides which lanes run which handlers, and with which arguments.
struct Circumstances {
    clocks: [Mask; 2],
    silenced: usize,
}

impl Circumstances {
    fn of(runner: &mut Runner, index: usize) -> Self {
        let table = &runner.host.memory().store.tables[usize::from(runner.graph.0)];
        let clocks = [Clock::Game, Clock::Real].map(|clock| table.awake.on(clock, index));
        Self { clocks, silenced: table.silenced.iter().filter(|&&silenced| silenced).count() }
    }

    fn differ(&self, other: &Self, lanes: Mask) -> bool {
        self.silenced != other.silenced || self.clocks.iter().zip(other.clocks).any(|(a, b)| (a ^ b) & lanes != 0)
    }
}

/// Most blocks are full, and not every x86 has an instruction for counting.
fn count(lanes: Mask) -> u64 {
    if lanes == Mask::MAX {
        return LANES as u64;
    }
    std::hint::cold_path();
    lanes.count_ones().into()
}

/// The lanes from this one on.
fn lanes_from(lane: usize) -> Mask {
    Mask::MAX.checked_shl(lane as u32).unwrap_or(0)
}
