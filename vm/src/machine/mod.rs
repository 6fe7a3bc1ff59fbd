//! Starting and resuming flows.

mod crowds;
mod flow;
mod handover;
mod messages;
mod read_ahead;
mod sweep;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use read_ahead::{Lead, Reach, reaches};

use crate::batch::Block;
use crate::scalar::Workspace;
use crate::store::{JoinKey, SleeperKey, Task};
use crate::{
    Clock, Effects, EventId, GraphId, HandlerId, Host, InstanceKey, Linked, MAX_REGISTERS, OwnerKey, Slot, Trouble,
    Watch,
};

/// How many calls, sides and tasks can lie within each other.
pub const MAX_DEPTH: u32 = 10_000;

/// The registers that one graph's instructions can name.
pub(crate) type Window = [Slot; MAX_REGISTERS];

/// An event's arguments, for the instances on each clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments<'a>([&'a [Slot]; 2]);

impl<'a> Arguments<'a> {
    pub fn new(slots: &'a [Slot]) -> Self {
        Self([slots; 2])
    }

    pub fn by_clock(game: &'a [Slot], real: &'a [Slot]) -> Self {
        Self([game, real])
    }

    #[inline(always)]
    pub(crate) fn on(&self, clock: Clock) -> &'a [Slot] {
        self.0[clock as usize]
    }

    #[inline(always)]
    pub(crate) fn get(&self, clock: Clock, index: usize) -> Slot {
        self.on(clock).get(index).copied().unwrap_or(0)
    }
}

/// How the instances of swept events have been run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// From start to end in a block.
    pub batched: u64,
    /// Of those, in a crowd that was divided between two threads.
    pub divided: u64,
    /// In a block up to a side effect, and alone from there.
    pub tails: u64,
    /// Alone from the start.
    pub scalar: u64,
}

/// Beyond these, a flow is stopped as a fault.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The loop rounds and calls that a flow may make without waiting.
    pub rounds: u64,
    /// The flows and timers that may be waiting at once.
    pub waits: usize,
    /// How often messages may be heard in one tick.
    pub messages: u64,
}

/// Runs flows. It holds no state of the run: between two of its calls, everything lies with the [`Host`].
#[derive(Clone, Debug)]
pub struct Machine {
    program: Arc<Linked>,
    limits: Limits,
    batch: bool,
    counters: Counters,
    watch: Option<Arc<Watch>>,
    tools: Tools,
}

/// Made when first needed, so that a clone of a run does not pay for them.
#[derive(Debug, Default)]
struct Tools {
    scratch: Scratch,
    blocks: Blocks,
    /// Those of the message that is being delivered.
    arguments: Vec<Slot>,
}

/// The second is for the other half of a large crowd.
type Blocks = [Option<Box<Block>>; 2];

impl Clone for Tools {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug, Default)]
struct Scratch {
    /// Each graph has its own stretch, in which its constants stay put.
    registers: Vec<Slot>,
    /// The callers of the running function.
    stack: Vec<Slot>,
    trouble: Option<Trouble>,
    /// The joins whose flows are being started, innermost last.
    attended: Vec<JoinKey>,
    /// Arguments or results, between two behaviors.
    passed: Vec<Slot>,
    sleepers: [Vec<SleeperKey>; 2],
    listeners: Vec<SleeperKey>,
    tagged: Vec<OwnerKey>,
    /// Their instances that hear a message, each with its graph and its row.
    hearers: Vec<(GraphId, u32, InstanceKey)>,
    leads: Box<read_ahead::Leads>,
}

impl Scratch {
    #[inline]
    fn of(&mut self, program: &Linked, graph: GraphId) -> Workspace<'_> {
        Workspace {
            registers: window(&mut self.registers, program, graph),
            stack: &mut self.stack,
            trouble: &mut self.trouble,
            leads: self.leads.of(graph),
        }
    }
}

#[inline]
fn window<'a>(registers: &'a mut [Slot], program: &Linked, graph: GraphId) -> &'a mut Window {
    registers[program.linked(graph).window..].first_chunk_mut().expect("the last window is whole")
}

/// A machine at work on an event.
struct Runner<'a> {
    host: &'a mut dyn Host,
    program: &'a Linked,
    /// The graph that hears it. A flow may go on to others.
    graph: GraphId,
    scratch: &'a mut Scratch,
    arguments: Arguments<'a>,
    limits: Limits,
    watch: Option<&'a Watch>,
    /// What the host functions that were called may have changed.
    written: Effects,
}

impl Machine {
    /// Without `batch`, only the scalar interpreter is used.
    pub fn new(program: &Arc<Linked>, limits: Limits, batch: bool) -> Self {
        let (counters, tools) = Default::default();
        Self { program: program.clone(), limits, batch, counters, watch: None, tools }
    }

    /// Goes on with the program that the store has been [migrated](crate::Store::migrate) to.
    pub fn load(&mut self, program: &Arc<Linked>) {
        *self = Self { counters: self.counters, ..Self::new(program, self.limits, self.batch) };
    }

    pub fn set_watch(&mut self, watch: Option<Watch>) {
        self.watch = watch.map(Arc::new);
    }

    /// With the room for blocks, if there is batching, and the counters.
    #[inline]
    fn runner<'a>(
        &'a mut self,
        host: &'a mut dyn Host,
        graph: GraphId,
        arguments: Arguments<'a>,
    ) -> (Runner<'a>, Option<&'a mut Blocks>, &'a mut Counters) {
        let Self { program, limits, batch, counters, watch, tools: Tools { scratch, blocks, .. } } = self;
        if scratch.registers.is_empty() {
            scratch.registers = load_constants(program);
        }
        let (limits, watch) = (*limits, watch.as_deref());
        let runner = Runner { host, program, graph, scratch, arguments, limits, watch, written: Effects::NONE };
        (runner, batch.then_some(blocks), counters)
    }

    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// Runs one event node of an instance, awake or not, unless a fault has switched it off.
    pub fn start(&mut self, host: &mut dyn Host, instance: InstanceKey, handler: HandlerId, arguments: Arguments) {
        if let Some(instance) = host.memory().store.instances.get(instance) {
            let (graph, row) = (instance.graph, instance.row as usize);
            self.runner(host, graph, arguments).0.start(handler, row, 0);
        }
    }

    /// Runs the next waiting flow or timer that is due. Returns whether there was one.
    pub fn wake_next(&mut self, host: &mut dyn Host) -> bool {
        let store = host.memory().store;
        let Some((instance, task)) = store.next_due() else { return false };
        let (graph, row) = (store.instances[instance].graph, store.instances[instance].row as usize);
        let (mut runner, ..) = self.runner(host, graph, Arguments::default());
        match task {
            Task::Timer { event, .. } => runner.start_all(runner.program.handlers(graph, event), row),
            Task::Flow(flow) => runner.wake(instance, flow),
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
        arguments: Arguments,
    ) {
        let (mut runner, blocks, counters) = self.runner(host, graph, arguments);
        if let Some(routine) = runner.program.routine(graph, event) {
            sweep::Sweep { runner: &mut runner, routine, counters, tag: None }.run(rows, blocks);
        }
    }

    /// Delivers the oldest messages, which the host knows of from [`Store::take_posted`](crate::Store::take_posted).
    pub fn deliver(&mut self, host: &mut dyn Host, count: usize) {
        let mut arguments = std::mem::take(&mut self.tools.arguments);
        host.memory().store.mail.due = count;
        while let Some(letter) = host.memory().store.mail.peek(&self.program.program().events, &mut arguments) {
            let (mut runner, blocks, counters) = self.runner(host, GraphId(0), Arguments::new(&arguments));
            runner.deliver(letter, counters, blocks);
            host.memory().store.mail.pop(arguments.len());
        }
        self.tools.arguments = arguments;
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
