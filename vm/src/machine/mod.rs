//! Starting and resuming flows.

mod flow;
mod sweep;

use std::ops::Range;
use std::sync::Arc;

use crate::batch::Block;
use crate::scalar::Cursor;
use crate::store::Task;
use crate::{
    Clock, Effects, EventId, GraphId, HandlerId, Host, InstanceKey, Linked, MAX_ARGUMENTS, MAX_REGISTERS, Slot,
};

/// The registers that one graph's instructions can name.
pub(crate) type Window = [Slot; MAX_REGISTERS];

/// An event's arguments, for the instances on each clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments([[Slot; MAX_ARGUMENTS]; 2]);

impl Arguments {
    pub fn new(slots: &[Slot]) -> Self {
        Self::by_clock(slots, slots)
    }

    pub fn by_clock(game: &[Slot], real: &[Slot]) -> Self {
        Self([game, real].map(|slots| std::array::from_fn(|index| slots.get(index).copied().unwrap_or(0))))
    }

    #[inline(always)]
    pub(crate) fn get(&self, clock: Clock, index: usize) -> Slot {
        self.0[clock as usize][index % MAX_ARGUMENTS]
    }
}

/// How the instances of swept events have been run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// From start to end in a block.
    pub batched: u64,
    /// In a block up to a side effect, and alone from there.
    pub tails: u64,
    /// Alone from the start.
    pub scalar: u64,
}

/// Beyond these, a flow is stopped as a fault.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The loop rounds that a flow may make without waiting.
    pub rounds: u64,
    /// The flows and timers that may be waiting at once.
    pub waits: usize,
}

/// Runs flows. It holds no state of the run: between two of its calls, everything lies with the [`Host`].
#[derive(Clone, Debug)]
pub struct Machine {
    program: Arc<Linked>,
    limits: Limits,
    batch: bool,
    counters: Counters,
    scratch: Scratch,
}

/// Made when it is first needed, so that a clone of a run does not pay for it.
#[derive(Debug, Default)]
struct Scratch {
    /// Each graph has its own stretch, in which its constants stay put.
    registers: Vec<Slot>,
    block: Option<Box<Block>>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A machine at work on one graph.
struct Runner<'a> {
    host: &'a mut dyn Host,
    program: &'a Linked,
    graph: GraphId,
    registers: &'a mut Window,
    arguments: &'a Arguments,
    limits: Limits,
    /// What the host functions that were called may have changed.
    written: Effects,
}

impl Machine {
    /// Without `batch`, only the scalar interpreter is used.
    pub fn new(program: &Arc<Linked>, limits: Limits, batch: bool) -> Self {
        Self { program: program.clone(), limits, batch, counters: Counters::default(), scratch: Scratch::default() }
    }

    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// Runs one event node of an instance, awake or not, unless a fault has switched it off.
    pub fn start(&mut self, host: &mut dyn Host, instance: InstanceKey, handler: HandlerId, arguments: &Arguments) {
        if let Some(instance) = host.memory().store.instances.get(instance) {
            let (graph, row) = (instance.graph, instance.row as usize);
            Runner::new(host, &self.program, graph, &mut self.scratch.registers, arguments, self.limits)
                .start(handler, row, 0);
        }
    }

    /// Runs the next waiting flow or timer that is due. Returns whether there was one.
    pub fn wake_next(&mut self, host: &mut dyn Host) -> bool {
        let store = host.memory().store;
        let Some((instance, task)) = store.next_due() else { return false };
        let (graph, row) = (store.instances[instance].graph, store.instances[instance].row as usize);
        let arguments = Arguments::default();
        let mut runner = Runner::new(host, &self.program, graph, &mut self.scratch.registers, &arguments, self.limits);
        match task {
            Task::Timer { event, .. } => runner.start_all(self.program.handlers(graph, event), row),
            Task::Flow(flow) if runner.host.memory().store.is_silenced(graph, flow.handler) => {}
            Task::Flow(flow) => {
                for (saved, &value) in flow.frame(self.program.graph(graph)).live.iter().zip(&flow.values) {
                    runner.registers[usize::from(saved.register)] = value;
                }
                runner.host.memory().store.sleepers.recycle(flow.values);
                let pc = flow.pc as usize + 1;
                runner.run(Cursor { graph, handler: flow.handler, row, pc, fuel: self.limits.rounds, rest: 0 });
            }
        }
        true
    }

    /// Has the awake instances in these rows of a graph's table hear an event, as if one after another.
    pub fn sweep(
        &mut self,
        host: &mut dyn Host,
        graph: GraphId,
        rows: Range<usize>,
        event: EventId,
        arguments: &Arguments,
    ) {
        let Some(routine) = self.program.routine(graph, event) else { return };
        let Scratch { registers, block } = &mut self.scratch;
        let runner = Runner::new(host, &self.program, graph, registers, arguments, self.limits);
        let plan = routine.plan.as_ref().and_then(|plan| plan.as_ref().ok()).filter(|_| self.batch);
        sweep::Sweep { runner, handlers: &routine.handlers, counters: &mut self.counters }.run(rows, plan, block);
    }
}

impl<'a> Runner<'a> {
    fn new(
        host: &'a mut dyn Host,
        program: &'a Linked,
        graph: GraphId,
        registers: &'a mut Vec<Slot>,
        arguments: &'a Arguments,
        limits: Limits,
    ) -> Self {
        if registers.is_empty() {
            *registers = load_constants(program);
        }
        let registers = registers[program.linked(graph).window..].first_chunk_mut().expect("the last window is whole");
        Self { host, program, graph, registers, arguments, limits, written: Effects::NONE }
    }
}

#[cold]
fn load_constants(program: &Linked) -> Vec<Slot> {
    let mut registers = vec![0; program.graphs.last().map_or(0, |last| last.window) + MAX_REGISTERS];
    for (graph, linked) in program.program().graphs.iter().zip(&program.graphs) {
        let constants = &mut registers[linked.window + graph.registers.len()..];
        constants.iter_mut().zip(&graph.constants).for_each(|(register, constant)| *register = constant.bits);
    }
    registers
}
