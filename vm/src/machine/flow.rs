//! Seeing one flow through: the instructions that the scalar loop stops for, and faults.

use super::{Runner, window};
use crate::batch::{LANES, Mask};
use crate::bytecode::Decoded;
use crate::heap::Effort;
use crate::link::LinkedGraph;
use crate::scalar::{self, Cursor, Setting, Stop};
use crate::store::{Lineage, mark_frame};
use crate::{
    Arguments, Call, GraphId, HandlerId, InstanceKey, MAX_DEPTH, MAX_HEAP_BYTES, Memory, Occasion, Origin, OwnerKey,
    Report, Sight, Style, Trouble, format,
};

/// How a flow stopped running. All but `End` are about the instruction before its cursor.
#[derive(PartialEq, Eq)]
pub(super) enum Ending {
    End,
    Return,
    Suspend,
    Fault(String),
}

impl Runner<'_> {
    /// Runs a handler for the instance in `row`, and then in those lanes of `rest` that are awake.
    pub(super) fn start(&mut self, handler: HandlerId, row: usize, rest: Mask) {
        if !self.host.memory().store.is_silenced(self.graph, handler) {
            let pc = self.program.entry(self.graph, handler);
            self.run(Cursor { rest, ..Cursor::new(self.graph, handler, row, pc, self.limits.rounds) });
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

    /// Runs the flow of an event, with all that it sets off at once, and then those of the cursor's other lanes.
    pub(super) fn run(&mut self, mut cursor: Cursor) {
        loop {
            self.scratch.stack.clear();
            let ending = self.follow(&mut cursor, Lineage::default(), self.arguments);
            if ending == Ending::End {
                return;
            }
            self.go_on_from(cursor, Lineage::default(), ending);
            let lanes = cursor.rest & self.awake(cursor.row / LANES);
            if lanes == 0 || self.host.memory().store.is_silenced(cursor.graph, cursor.handler) {
                return;
            }
            let row = cursor.row / LANES * LANES + lanes.trailing_zeros() as usize;
            let rest = cursor.rest & (Mask::MAX << 1) << (row % LANES);
            let pc = self.program.entry(cursor.graph, cursor.handler);
            cursor = Cursor { rest, ..Cursor::new(cursor.graph, cursor.handler, row, pc, self.limits.rounds) };
        }
    }

    /// Runs a flow until it ends, waits or comes to a fault.
    #[inline]
    pub(super) fn follow(&mut self, cursor: &mut Cursor, lineage: Lineage, arguments: Arguments) -> Ending {
        let Some(watch) = self.watch else { return self.interpret(cursor, lineage, arguments, None) };
        self.host.turn_to(cursor.graph);
        let stops = watch.stops(self.host.memory().store, cursor.graph, cursor.row);
        let ending = self.interpret(cursor, lineage, arguments, stops);
        if stops.is_some() && !matches!(ending, Ending::Fault(_)) {
            self.show(Occasion::Rest, cursor, lineage);
        }
        ending
    }

    #[cold]
    fn show(&mut self, occasion: Occasion, cursor: &Cursor, lineage: Lineage) {
        let flow = (self.instance(cursor.graph, cursor.row), cursor, lineage);
        let scratch = self.scratch.of(self.program, cursor.graph);
        self.host.see(&Sight::new(occasion, flow, scratch.registers, scratch.stack));
    }

    fn interpret(
        &mut self,
        cursor: &mut Cursor,
        lineage: Lineage,
        arguments: Arguments,
        stops: Option<&[bool]>,
    ) -> Ending {
        let (program, limits) = (self.program, self.limits);
        let LinkedGraph { code, threaded, sites, .. } = program.linked(cursor.graph);
        let (graph, entry) = (program.graph(cursor.graph), program.entry(cursor.graph, cursor.handler));
        let (budget, messages) = (limits.rounds, limits.messages);
        let event = graph.handlers[cursor.handler.0 as usize].event;
        let letters = cursor.hears_alone.then(|| (event, program.listeners(event)));
        let threaded = if stops.is_some() { program.for_stepping(cursor.graph) } else { threaded };
        let setting =
            Setting { program, code: threaded, graph, sites, stops, entry, budget, messages, arguments, letters };
        loop {
            if stops.is_some_and(|stops| stops.get(cursor.pc) == Some(&true)) {
                self.show(Occasion::Stop, cursor, lineage);
            }
            let stop = scalar::run(cursor, &setting, self.scratch.of(program, cursor.graph), self.host.memory());
            let instruction = &code[cursor.pc.saturating_sub(1)];
            let outcome = match stop {
                Stop::Watched => Ok(()),
                Stop::Done => return Ending::End,
                Stop::Return => return Ending::Return,
                Stop::Suspend => return Ending::Suspend,
                Stop::Call => self.call(cursor, instruction),
                Stop::Format => self.format(cursor, instruction),
                Stop::Cancel => self.cancel(cursor, lineage, instruction),
                Stop::Broadcast => self.broadcast(cursor, instruction),
                Stop::Collect => self.collect(cursor),
                Stop::NoObject => Err(Trouble::NO_OBJECT),
                Stop::NoInstance => Err(Trouble::NO_INSTANCE),
                Stop::NoItem => Err(Trouble::NO_ITEM),
                Stop::Trouble => self.scratch.trouble.take().map_or(Ok(()), Err),
                Stop::OutOfFuel => return Ending::Fault(self.endless(cursor)),
                Stop::TooDeep => return Ending::Fault(too_deep()),
                Stop::Damaged => unreachable!("verified code has an index out of range"),
            };
            match outcome {
                Ok(()) => {}
                Err(Trouble::Fault(cause)) => return Ending::Fault(cause),
                Err(trouble) => self.warn(cursor, lineage, trouble),
            }
        }
    }

    /// A function's node can be compiled into many graphs, and warns once for all.
    fn warn(&mut self, cursor: &Cursor, lineage: Lineage, trouble: Trouble) {
        let report = Report { origin: self.origin(cursor.graph, cursor.pc - 1), trouble };
        let (warned, gist) = (&mut self.host.memory().store.warned, report.gist());
        if warned.contains(&gist) {
            return;
        }
        let place = |Origin { graph, node }| {
            let graph = self.program.graph(graph);
            (&graph.nodes[node as usize], graph.file_of(node))
        };
        let here = place(report.origin);
        let is_news = !warned.iter().any(|it| it.trouble == gist.trouble && place(it.origin) == here);
        warned.insert(gist.into_owned());
        if is_news {
            let is_error = matches!(report.trouble, Trouble::Error(_));
            self.host.report(report);
            if is_error && self.watch.is_some() {
                self.show(Occasion::Fault, cursor, lineage);
            }
        }
    }

    pub(super) fn origin(&self, graph: GraphId, pc: usize) -> Origin {
        Origin { graph, node: self.program.graph(graph).origins[pc] }
    }

    pub(super) fn instance(&mut self, graph: GraphId, row: usize) -> InstanceKey {
        self.host.memory().store.tables[usize::from(graph.0)].instances[row]
    }

    fn call(&mut self, cursor: &mut Cursor, instruction: &Decoded) -> Result<(), Trouble> {
        let import = instruction.at(0);
        let (graph, signature) = (self.program.graph(cursor.graph), &self.program.program().imports[import]);
        let [inputs, outputs] = graph.call_registers(signature, instruction.wide());
        let registers = window(&mut self.scratch.registers, self.program, cursor.graph);
        let Memory { store, heap, .. } = self.host.memory();
        let origin = Origin { graph: cursor.graph, node: graph.origins[cursor.pc - 1] };
        let mut call = Call::new(store.tables[usize::from(cursor.graph.0)].instances[cursor.row], origin);
        let mut weight = 0;
        for ((slot, &from), &kind) in call.inputs.iter_mut().zip(inputs).zip(&signature.inputs) {
            *slot = registers[usize::from(from)];
            weight += heap.weight(kind, *slot);
        }
        let outcome = self.host.call(import, &mut call);
        let heap = self.host.memory().heap;
        for ((&slot, &to), &kind) in call.outputs.iter().zip(outputs).zip(&signature.outputs) {
            registers[usize::from(to)] = slot;
            weight += heap.weight(kind, slot);
        }
        self.written = self.written | self.program.bindings[import].writes;
        cursor.spend(weight + call.work)?;
        if heap.wants_collection() {
            self.collect(cursor)?;
        }
        outcome
    }

    /// One that names objects.
    fn format(&mut self, cursor: &mut Cursor, instruction: &Decoded) -> Result<(), Trouble> {
        let pieces = self.program.graph(cursor.graph).pieces(instruction.at(1), instruction.wide());
        let registers = window(&mut self.scratch.registers, self.program, cursor.graph);
        let mut text = self.host.memory().heap.buffer();
        format::write(&mut text, pieces, registers, |style, slot, text| match style {
            Style::Object => self.host.write_name(OwnerKey::from_slot(slot), text),
            _ => text.push_str(self.host.memory().heap.text(slot)),
        })?;
        cursor.spend(text.len())?;
        registers[instruction.at(0)] = self.host.memory().heap.insert(text);
        self.collect(cursor)
    }

    /// Frees unused texts and lists if it is time to. Other flows than the running one hold nothing in registers.
    pub(super) fn collect(&mut self, cursor: &Cursor) -> Result<(), Trouble> {
        let Memory { store, heap, .. } = self.host.memory();
        if !heap.wants_collection() {
            return Ok(());
        }
        let (graph, scratch) = (self.program.graph(cursor.graph), self.scratch.of(self.program, cursor.graph));
        let fits = heap.collect(|marker| {
            store.mark(marker);
            graph.registers.iter().zip(&*scratch.registers).for_each(|(&kind, &slot)| marker.mark(kind, slot));
            for (pc, values) in scalar::callers(&self.program.linked(cursor.graph).sites, scratch.stack) {
                mark_frame(marker, graph, pc, values);
            }
        });
        let full = || format!("the game holds more than {} MiB of texts, lists and maps", MAX_HEAP_BYTES >> 20);
        if fits { Ok(()) } else { Err(Trouble::Fault(full())) }
    }

    /// The budget may run out in a harmless loop inside the endless one, so the loops around it are named too.
    pub(super) fn endless(&self, cursor: &Cursor) -> String {
        let (graph, linked, here) =
            (self.program.graph(cursor.graph), self.program.linked(cursor.graph), cursor.pc - 1);
        let loops_around = |inner: usize| {
            let code = linked.code.iter().enumerate().skip(inner + 1);
            code.filter(move |(_, it)| it.op.is_loop() && it.wide() <= inner).map(|(pc, _)| graph.node_at(pc))
        };
        let callers = scalar::callers(&linked.sites, &self.scratch.stack).map(|(pc, _)| pc).take(8);
        let what = if linked.code[here].op.is_loop() { "loop rounds" } else { "calls and loop rounds" };
        let mut cause = format!("the flow made more than {} {what} without waiting", self.limits.rounds);
        let mut named = vec![graph.node_at(here)];
        for node in std::iter::once(here).chain(callers).flat_map(loops_around) {
            if named.len() < 5 && !named.contains(&node) {
                cause += &format!("{} `{node}`", if named.len() == 1 { ", here and in" } else { " and" });
                named.push(node);
            }
        }
        cause
    }

    /// Ends the flow with those that wait for it. The outermost one's event node, which has a handler for each of its
    /// outputs, is switched off: the budget may have run out in a harmless function that an endless loop calls.
    pub(super) fn fault(&mut self, cursor: &Cursor, lineage: Lineage, cause: &str) {
        let store = self.host.memory().store;
        let waiters: Vec<_> = store.ancestors(lineage.parent).collect();
        let outermost = waiters
            .last()
            .and_then(|&key| Some((store.graph_of(store.sleepers.instance(key)?)?, store.sleepers.flow(key)?.handler)));
        let (id, handler) = outermost.unwrap_or((cursor.graph, cursor.handler));

        let graph = self.program.graph(id);
        let node = graph.handlers[handler.0 as usize].node;
        let silenced = &mut store.tables[usize::from(id.0)].silenced;
        silenced.iter_mut().zip(&graph.handlers).for_each(|(silenced, handler)| *silenced |= handler.node == node);
        let whose = if id == cursor.graph { String::new() } else { format!(" in `{}`", graph.id) };
        let event = &graph.nodes[node as usize];
        let trouble = Trouble::Fault(format!("{cause}; it was stopped, and its event `{event}`{whose} is now off"));
        self.host.report(Report { origin: self.origin(cursor.graph, cursor.pc - 1), trouble });
        if self.watch.is_some() {
            self.show(Occasion::Fault, cursor, lineage);
        }
        waiters.into_iter().rev().for_each(|waiter| self.host.memory().store.end_sleeper(waiter));
    }
}

pub(super) fn too_deep() -> String {
    format!("calls, sides or tasks lie more than {MAX_DEPTH} deep here")
}

impl Cursor {
    /// Counts work on texts and lists against the flow's budget.
    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), Trouble> {
        let mut effort = Effort::new(self.fuel);
        effort.spend(bytes)?;
        self.fuel = effort.rounds_left();
        Ok(())
    }
}
