//! Seeing one flow through: the instructions that the scalar loop stops for, and faults.

use std::fmt::Write;

use super::Runner;
use crate::batch::{LANES, Mask};
use crate::bytecode::Decoded;
use crate::link::LinkedGraph;
use crate::scalar::{self, Cursor, Setting, Stop};
use crate::store::{Flow, Task, Until};
use crate::{
    Call, HandlerId, InstanceKey, Kind, MAX_CALL_SLOTS, MAX_HEAP_BYTES, MAX_TEXT_BYTES, Memory, Origin, OwnerKey,
    Report, Style, Trouble,
};

/// How much text a flow may make without waiting. A loop that adds to a text copies all of it in each round, so it
/// would take hours to use up its rounds.
const MOST_TEXT_MADE: u64 = 8 << 30;

impl Runner<'_> {
    /// Runs a handler for the instance in `row`, and then in those lanes of `rest` that are awake.
    pub(super) fn start(&mut self, handler: HandlerId, row: usize, rest: Mask) {
        if !self.host.memory().store.is_silenced(self.graph, handler) {
            let pc = self.program.entry(self.graph, handler);
            self.run(Cursor { graph: self.graph, handler, row, pc, fuel: self.limits.rounds, rest });
        }
    }

    /// Runs handlers in turn for the instance in `row`, for as long as it stays awake.
    pub(super) fn start_all(&mut self, handlers: &[HandlerId], row: usize) {
        for &handler in handlers {
            if self.awake(row / LANES) >> (row % LANES) & 1 != 0 {
                self.start(handler, row, 0);
            }
        }
    }

    pub(super) fn awake(&mut self, block: usize) -> Mask {
        let store = self.host.memory().store;
        store.tables[usize::from(self.graph.0)].awake.lanes(block, store.paused)
    }

    pub(super) fn run(&mut self, mut cursor: Cursor) {
        let LinkedGraph { code, threaded, .. } = self.program.linked(self.graph);
        let entry = self.program.entry(self.graph, cursor.handler);
        let setting = Setting { code: threaded, entry, budget: self.limits.rounds, arguments: self.arguments };
        // The row that has made text last, and how much.
        let mut made = (cursor.row, 0);
        loop {
            let stop = scalar::run(&mut cursor, &setting, self.registers, self.host.memory());
            let instruction = &code[cursor.pc - 1];
            let outcome = match stop {
                Stop::Done => return,
                Stop::Call => self.call(&cursor, instruction),
                Stop::Format => {
                    made = (cursor.row, if made.0 == cursor.row { made.1 } else { 0 });
                    self.format(instruction, &mut made.1)
                }
                Stop::NoObject => Err(Trouble::NO_OBJECT),
                Stop::NoInstance => Err(Trouble::NO_INSTANCE),
                Stop::OutOfFuel => Err(self.endless(&cursor)),
                Stop::Wait | Stop::WaitFor if self.host.memory().store.sleepers.count() >= self.limits.waits => {
                    Err(Trouble::Fault(format!("more than {} flows would be waiting at once", self.limits.waits)))
                }
                Stop::Wait | Stop::WaitFor => {
                    self.suspend(&cursor, instruction, stop);
                    let lanes = cursor.rest & self.awake(cursor.row / LANES);
                    if lanes == 0 {
                        return;
                    }
                    let row = cursor.row / LANES * LANES + lanes.trailing_zeros() as usize;
                    let rest = cursor.rest & (Mask::MAX << 1) << (row % LANES);
                    cursor = Cursor { row, pc: entry, fuel: self.limits.rounds, rest, ..cursor };
                    Ok(())
                }
            };
            match outcome {
                Ok(()) => {}
                Err(Trouble::Fault(cause)) => return self.fault(&cursor, &cause),
                Err(trouble) => {
                    let report = Report { origin: self.origin(cursor.pc - 1), trouble };
                    if !self.host.memory().store.warned.contains(&report) {
                        self.host.memory().store.warned.insert(report.clone());
                        self.host.report(report);
                    }
                }
            }
        }
    }

    pub(super) fn origin(&self, pc: usize) -> Origin {
        Origin { graph: self.graph, node: self.program.graph(self.graph).origins[pc] }
    }

    pub(super) fn instance(&mut self, row: usize) -> InstanceKey {
        self.host.memory().store.tables[usize::from(self.graph.0)].instances[row]
    }

    fn call(&mut self, cursor: &Cursor, instruction: &Decoded) -> Result<(), Trouble> {
        let import = instruction.at(0);
        let [inputs, outputs] = self.program.call_registers(self.graph, instruction);
        let (instance, origin) = (self.instance(cursor.row), self.origin(cursor.pc - 1));
        let mut call = Call { inputs: [0; MAX_CALL_SLOTS], outputs: [0; MAX_CALL_SLOTS], instance, origin };
        call.inputs.iter_mut().zip(inputs).for_each(|(slot, &from)| *slot = self.registers[usize::from(from)]);
        let outcome = self.host.call(import, &mut call);
        outputs.iter().zip(call.outputs).for_each(|(&to, slot)| self.registers[usize::from(to)] = slot);
        self.written = self.written | self.program.bindings[import].writes;
        self.collect().and(outcome)
    }

    fn format(&mut self, instruction: &Decoded, made: &mut u64) -> Result<(), Trouble> {
        let pieces = &self.program.graph(self.graph).lists[instruction.wide()..][..2 * instruction.at(1)];
        let mut text = self.host.memory().heap.buffer();
        for &[style, register] in pieces.as_chunks().0 {
            let slot = self.registers[usize::from(register)];
            match Style::decode(style) {
                Some(Style::Text) | None => text.push_str(self.host.memory().heap.text(slot)),
                Some(Style::Object) => self.host.write_name(OwnerKey::from_slot(slot), &mut text),
                Some(Style::Bool) => append(&mut text, format_args!("{}", slot != 0)),
                Some(Style::Int) => append(&mut text, format_args!("{}", slot as i64)),
                Some(Style::Float) => append(&mut text, format_args!("{}", f64::from_bits(slot))),
                Some(Style::Color) if slot as u8 == 0 => append(&mut text, format_args!("#{:06x}", !slot as u32 >> 8)),
                Some(Style::Color) => append(&mut text, format_args!("#{:08x}", !slot as u32)),
            }
            if text.len() > MAX_TEXT_BYTES {
                return Err(Trouble::Fault(format!("this text grew longer than {} MiB", MAX_TEXT_BYTES >> 20)));
            }
        }
        *made += text.len() as u64;
        if *made > MOST_TEXT_MADE {
            let most = MOST_TEXT_MADE >> 30;
            return Err(Trouble::Fault(format!("the flow made more than {most} GiB of text without waiting")));
        }
        self.registers[instruction.at(0)] = self.host.memory().heap.insert(text);
        self.collect()
    }

    /// Frees unused texts if it is time to. Only one flow runs at a time, so no other graph's registers matter.
    fn collect(&mut self) -> Result<(), Trouble> {
        let Memory { store, heap, .. } = self.host.memory();
        if !heap.wants_collection() {
            return Ok(());
        }
        let registers = self.program.graph(self.graph).registers.iter().zip(&*self.registers);
        let held = registers.filter(|&(&kind, _)| kind == Kind::Text).map(|(_, &slot)| slot);
        if heap.collect(store.texts().chain(held)) {
            return Ok(());
        }
        Err(Trouble::Fault(format!("the game holds more than {} MiB of text", MAX_HEAP_BYTES >> 20)))
    }

    fn suspend(&mut self, cursor: &Cursor, instruction: &Decoded, stop: Stop) {
        let operand = self.registers[instruction.at(0)];
        let until =
            if stop == Stop::Wait { Until::Seconds(f64::from_bits(operand)) } else { Until::Signal(operand as i64) };
        let live = &self.program.graph(self.graph).frames[instruction.wide()].live;
        let instance = self.instance(cursor.row);
        let store = self.host.memory().store;
        let mut values = store.sleepers.values(live.len());
        values.extend(live.iter().map(|saved| self.registers[usize::from(saved.register)]));
        store.sleep(instance, until, Task::Flow(Flow { handler: cursor.handler, pc: cursor.pc as u32 - 1, values }));
    }

    /// The budget may run out in a harmless loop inside the endless one, so the loops around it are named too.
    fn endless(&self, cursor: &Cursor) -> Trouble {
        let (graph, here) = (self.program.graph(self.graph), cursor.pc - 1);
        let code = self.program.linked(self.graph).code.iter().enumerate().skip(cursor.pc);
        let around = code.filter(|(_, it)| it.op.is_loop() && it.wide() <= here).map(|(pc, _)| graph.node_at(pc));
        let mut cause = format!("the flow made more than {} loop rounds without waiting", self.limits.rounds);
        for (index, node) in around.filter(|&node| node != graph.node_at(here)).take(4).enumerate() {
            let joint = if index == 0 { ", here and in" } else { " and" };
            append(&mut cause, format_args!("{joint} `{node}`"));
        }
        Trouble::Fault(cause)
    }

    /// Switches off the flow's event node, which has a handler for each of its outputs.
    fn fault(&mut self, cursor: &Cursor, cause: &str) {
        let graph = self.program.graph(self.graph);
        let node = graph.handlers[cursor.handler.0 as usize].node;
        let silenced = &mut self.host.memory().store.tables[usize::from(self.graph.0)].silenced;
        silenced.iter_mut().zip(&graph.handlers).for_each(|(silenced, handler)| *silenced |= handler.node == node);
        let event = &graph.nodes[node as usize];
        let trouble = Trouble::Fault(format!("{cause}; it was stopped, and its event `{event}` is now off"));
        self.host.report(Report { origin: self.origin(cursor.pc - 1), trouble });
    }
}

fn append(text: &mut String, piece: std::fmt::Arguments) {
    text.write_fmt(piece).expect("a string takes any text");
}
