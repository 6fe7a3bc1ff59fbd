//! From one flow to the next: going to sleep and waking, sides, tasks, and calls on other objects.
//!
//! A flow that sets off others goes to sleep first, and the machine attends its join: it starts the others one by one,
//! and wakes it at once if they have all ended by then. So nothing here recurses, and all share one budget.

use xxhash_rust::xxh3::xxh3_64;

use super::flow::{Ending, too_deep};
use super::{Runner, window};
use crate::bytecode::Decoded;
use crate::scalar::Cursor;
use crate::store::{Flow, JoinKey, Lineage, Purpose, Until};
use crate::{Arguments, EventId, InstanceKey, Kind, MAX_DEPTH, Memory, Op, Operand, OwnerKey, Slot, Trouble};

/// How many values all waiting flows may be keeping.
const MOST_KEPT: usize = 1 << 25;
/// What looking at one sleeper counts as, in bytes.
const SLEEPER_WEIGHT: usize = 64;

/// A flow that is ready to run: its registers and stack are in place.
type Ready = (Cursor, Lineage);

impl Runner<'_> {
    /// Runs a flow that has slept, with all that it sets off.
    pub(super) fn wake(&mut self, instance: InstanceKey, flow: Flow) {
        if let Some((mut cursor, lineage)) = self.resume(instance, flow, self.limits.rounds) {
            let ending = self.follow(&mut cursor, lineage, Arguments::default());
            self.go_on_from(cursor, lineage, ending);
        }
    }

    pub(super) fn go_on_from(&mut self, mut cursor: Cursor, mut lineage: Lineage, mut ending: Ending) {
        loop {
            let next = self.conclude(&mut cursor, lineage, ending);
            let Some(next) = next.or_else(|| self.attend(cursor.fuel)) else { return };
            (cursor, lineage) = next;
            ending = self.follow(&mut cursor, lineage, Arguments::default());
        }
    }

    /// Puts away a flow that has stopped running. Gives the function that it calls, or itself if there is none.
    fn conclude(&mut self, cursor: &mut Cursor, lineage: Lineage, ending: Ending) -> Option<Ready> {
        let instruction = &self.program.linked(cursor.graph).code[cursor.pc - 1];
        let outcome = match ending {
            Ending::Suspend => self.suspend(cursor, lineage, instruction),
            Ending::Fault(cause) => Err(cause),
            Ending::End | Ending::Return => {
                if ending == Ending::Return {
                    self.pass(cursor, self.program.graph(cursor.graph).listed(instruction.wide()));
                }
                let store = self.host.memory().store;
                let join = store.side_ended(lineage, (ending == Ending::Return).then_some(&self.scratch.passed))?;
                // A side is a part of its flow, which runs on to its next wait whatever it does to its own object.
                let goes_on = |waiter| store.joins[join].purpose != Purpose::Call || store.is_awake(waiter);
                if store.sleepers.instance(store.joins[join].waiter).is_some_and(goes_on) {
                    store.joins[join].attended = true;
                    self.scratch.attended.push(join);
                } else {
                    store.release_join(join);
                }
                return None;
            }
        };
        outcome.unwrap_or_else(|cause| {
            self.fault(cursor, lineage, &cause);
            // Who started it as a task is not to blame, and needs a budget of its own.
            cursor.fuel = self.limits.rounds;
            None
        })
    }

    fn pass(&mut self, cursor: &Cursor, values: &[u16]) {
        let registers = window(&mut self.scratch.registers, self.program, cursor.graph);
        self.scratch.passed.clear();
        self.scratch.passed.extend(values.iter().map(|&register| registers[usize::from(register)]));
    }

    fn suspend(
        &mut self,
        cursor: &mut Cursor,
        lineage: Lineage,
        instruction: &Decoded,
    ) -> Result<Option<Ready>, String> {
        let operand = self.first_operand(cursor, instruction);
        let (purpose, sides) = match instruction.op {
            Op::CallOn => return self.call_on(cursor, lineage, instruction),
            Op::Split => (Purpose::All, instruction.operands[0]),
            Op::Race => (Purpose::Race, instruction.operands[0]),
            Op::Fork => (Purpose::Task(self.task_name(operand)), 1),
            op => {
                let until = match op {
                    Op::Wait => Until::Seconds(f64::from_bits(operand)),
                    Op::WaitFor => Until::Signal(operand.cast_signed()),
                    _ => Until::Message(EventId(instruction.operands[0].into())),
                };
                let (instance, flow) = self.pack(cursor, lineage, 0)?;
                self.host.memory().store.suspend(instance, until, flow);
                return Ok(None);
            }
        };
        self.begin_join(cursor, lineage, purpose, sides).map(|_| None)
    }

    fn first_operand(&mut self, cursor: &Cursor, instruction: &Decoded) -> Slot {
        let is_register = matches!(instruction.op.operands()[0], Operand::Read(_));
        if is_register { window(&mut self.scratch.registers, self.program, cursor.graph)[instruction.at(0)] } else { 0 }
    }

    fn task_name(&mut self, text: Slot) -> u64 {
        let name = self.host.memory().heap.text(text);
        if name.is_empty() { 0 } else { xxh3_64(name.as_bytes()).max(1) }
    }

    /// The running flow as a value, with `result` for each of its results.
    fn pack(&mut self, cursor: &mut Cursor, lineage: Lineage, result: Slot) -> Result<(InstanceKey, Flow), String> {
        let (instance, frame) =
            (self.instance(cursor.graph, cursor.row), self.program.graph(cursor.graph).frame_at(cursor.pc - 1));
        let (sleepers, scratch) = (&mut self.host.memory().store.sleepers, self.scratch.of(self.program, cursor.graph));
        let count = scratch.stack.len() + frame.live.len() + frame.results.len();
        if sleepers.count() >= self.limits.waits {
            return Err(format!("more than {} flows would be waiting at once", self.limits.waits));
        }
        if sleepers.kept + count > MOST_KEPT {
            return Err(format!("waiting flows would keep more than {} MiB", (MOST_KEPT * size_of::<Slot>()) >> 20));
        }
        if let Err(Trouble::Fault(cause)) = cursor.spend(count * size_of::<Slot>()) {
            return Err(cause);
        }
        let mut values = sleepers.values(count);
        values.extend_from_slice(scratch.stack);
        values.extend(frame.live.iter().map(|saved| scratch.registers[usize::from(saved.register)]));
        values.resize(count, result);
        Ok((instance, Flow { handler: cursor.handler, pc: cursor.pc as u32 - 1, depth: cursor.depth, lineage, values }))
    }

    fn begin_join(
        &mut self,
        cursor: &mut Cursor,
        lineage: Lineage,
        purpose: Purpose,
        sides: u16,
    ) -> Result<JoinKey, String> {
        if cursor.depth >= MAX_DEPTH || self.scratch.attended.len() >= MAX_DEPTH as usize {
            return Err(too_deep());
        }
        cursor.fuel = cursor.fuel.checked_sub(sides.max(1).into()).ok_or_else(|| self.endless(cursor))?;
        if purpose != Purpose::Call {
            // Each side gets these values, so their lists come to lie in several places.
            let (graph, heap) = (self.program.graph(cursor.graph), self.host.memory().heap);
            let live = graph.frame_at(cursor.pc - 1).live.iter().map(|saved| usize::from(saved.register));
            let registers = window(&mut self.scratch.registers, self.program, cursor.graph);
            live.filter(|&it| matches!(graph.registers[it], Kind::List(_))).for_each(|it| heap.share(registers[it]));
        }
        let (instance, flow) = self.pack(cursor, lineage, if purpose == Purpose::Call { 0 } else { Slot::MAX })?;
        let join = self.host.memory().store.begin_join(instance, flow, purpose, sides);
        self.scratch.attended.push(join);
        Ok(join)
    }

    fn call_on(&mut self, cursor: &mut Cursor, lineage: Lineage, call: &Decoded) -> Result<Option<Ready>, String> {
        let (program, event) = (self.program, EventId(call.operands[1].into()));
        let (owner, frame) = (
            OwnerKey::from_slot(self.first_operand(cursor, call)),
            program.graph(cursor.graph).frame_at(cursor.pc - 1),
        );
        let Memory { store, owners, .. } = self.host.memory();
        let callee = store.on(owner).map(|key| &store.instances[key]).find_map(|instance| {
            let handler = program.function(instance.graph, event)?;
            let takes_calls = instance.pace.is_some() && !store.is_silenced(instance.graph, handler);
            takes_calls.then_some((instance.graph, instance.row as usize, handler))
        });
        let Some((graph, row, handler)) = callee else {
            let registers = window(&mut self.scratch.registers, program, cursor.graph);
            frame.results.iter().for_each(|&result| registers[usize::from(result)] = 0);
            return Ok(Some((Cursor { rest: 0, hears_alone: false, ..*cursor }, lineage)));
        };
        // What a function writes of its own is, to a block that has run ahead, written through a reference.
        let table = &mut store.tables[usize::from(graph.0)];
        table.variables.touch(row);
        owners.fields.touch(table.owners[row] as usize);

        self.pass(cursor, &frame.arguments);
        let join = self.begin_join(cursor, lineage, Purpose::Call, 1)?;
        let (entry, scratch) = (program.entry(graph, handler), &mut *self.scratch);
        let parameters = program.graph(graph).listed(program.linked(graph).code[entry].wide());
        let registers = window(&mut scratch.registers, program, graph);
        parameters.iter().zip(&scratch.passed).for_each(|(&to, &slot)| registers[usize::from(to)] = slot);
        scratch.stack.clear();
        let callee = Cursor { depth: cursor.depth + 1, ..Cursor::new(graph, handler, row, entry + 1, cursor.fuel) };
        Ok(self.host.memory().store.joins[join].start_side(join).map(|lineage| (callee, lineage)))
    }

    /// The next flow that the innermost attended join has: a side, or its waiter once it is over.
    fn attend(&mut self, fuel: u64) -> Option<Ready> {
        while let Some(&key) = self.scratch.attended.last() {
            let store = self.host.memory().store;
            let Some(join) = store.joins.get_mut(key) else {
                self.scratch.attended.pop();
                continue;
            };
            let (waiter, is_task) = (join.waiter, matches!(join.purpose, Purpose::Task(_)));
            if let Some(lineage) = join.start_side(key) {
                let (instance, flow) =
                    (&store.instances[store.sleepers.instance(waiter)?], store.sleepers.flow(waiter)?);
                let (graph, frame) = (instance.graph, self.program.graph(instance.graph).frame_at(flow.pc as usize));
                let (scratch, live) = (self.scratch.of(self.program, graph), flow.values.iter().rev().skip(1));
                frame
                    .live
                    .iter()
                    .rev()
                    .zip(live)
                    .for_each(|(it, &slot)| scratch.registers[usize::from(it.register)] = slot);
                scratch.registers[usize::from(frame.results[0])] = lineage.side.into();
                scratch.stack.clear();
                let cursor = Cursor::new(graph, flow.handler, instance.row as usize, flow.pc as usize + 1, fuel);
                return Some((Cursor { depth: if is_task { 0 } else { flow.depth + 1 }, ..cursor }, lineage));
            }
            self.scratch.attended.pop();
            join.attended = false;
            if join.is_over()
                && let Some((instance, flow)) = store.close_join(key).and_then(|waiter| store.take_flow(waiter))
                && let Some(ready) = self.resume(instance, flow, fuel)
            {
                return Some(ready);
            }
        }
        None
    }

    /// Readies a flow that has slept, unless a fault has switched its event node off since.
    fn resume(&mut self, instance: InstanceKey, flow: Flow, fuel: u64) -> Option<Ready> {
        let store = self.host.memory().store;
        let (graph, row) = (store.instances[instance].graph, store.instances[instance].row as usize);
        if store.is_silenced(graph, flow.handler) {
            store.abandon(flow);
            return None;
        }
        let (frame, scratch) =
            (self.program.graph(graph).frame_at(flow.pc as usize), self.scratch.of(self.program, graph));
        let (stack, values) = flow.values.split_at(flow.values.len() - frame.live.len() - frame.results.len());
        stack.clone_into(scratch.stack);
        for (&register, &slot) in frame.live.iter().map(|saved| &saved.register).chain(&frame.results).zip(values) {
            scratch.registers[usize::from(register)] = slot;
        }
        let cursor = Cursor { depth: flow.depth, ..Cursor::new(graph, flow.handler, row, flow.pc as usize + 1, fuel) };
        store.sleepers.recycle(flow.values);
        Some((cursor, flow.lineage))
    }

    /// Spares the flows that the running one is a part of, and those that are just starting a task.
    pub(super) fn cancel(
        &mut self,
        cursor: &mut Cursor,
        lineage: Lineage,
        instruction: &Decoded,
    ) -> Result<(), Trouble> {
        let name = self.first_operand(cursor, instruction);
        let (task, instance) = (self.task_name(name), self.instance(cursor.graph, cursor.row));
        let (store, [doomed, spared]) = (self.host.memory().store, &mut self.scratch.sleepers);
        let is_task =
            |&&join: &&JoinKey| store.joins.get(join).is_some_and(|it| matches!(it.purpose, Purpose::Task(_)));
        let parents = self.scratch.attended.iter().filter(is_task).chain([&lineage.parent]);
        spared.clear();
        spared.extend(parents.flat_map(|&parent| store.ancestors(parent)));
        spared.sort_unstable();
        doomed.clear();
        let looked_at = store.find_tasks(instance, task, doomed) + spared.len() + self.scratch.attended.len();
        doomed.iter().filter(|key| spared.binary_search(key).is_err()).for_each(|&key| store.end_sleeper(key));
        cursor.spend(looked_at * SLEEPER_WEIGHT)
    }
}
