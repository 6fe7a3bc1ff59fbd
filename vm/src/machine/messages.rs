//! Sending messages to many, and delivering them.

use super::sweep::Sweep;
use super::{Blocks, Counters, Runner, window};
use crate::batch::LANES;
use crate::bytecode::Decoded;
use crate::link::Routine;
use crate::scalar::Cursor;
use crate::store::{Address, Letter};
use crate::{Clock, EventId, InstanceKey, Op, OwnerKey, Slot, Trouble};

/// Where more graphs hear a message, going through its object's behaviors is faster than going through them.
const MOST_LISTENERS: usize = 8;
/// From so many listening behaviors for each object with a tag, going through those objects is faster than a sweep.
const RARE_TAG: usize = 8;

impl Runner<'_> {
    /// It counts once for each that could hear it, since that is the work that it makes.
    pub(super) fn broadcast(&mut self, cursor: &Cursor, instruction: &Decoded) -> Result<(), Trouble> {
        let registers = window(&mut self.scratch.registers, self.program, cursor.graph);
        let (to, event) = match instruction.op {
            Op::SendToTag => (Address::Tag(registers[instruction.at(0)]), instruction.operands[1]),
            _ => (Address::All, instruction.operands[0]),
        };
        let event = EventId(event.into());
        let most = if let Address::Tag(tag) = to { self.host.count_with_tag(tag) } else { usize::MAX };
        let hearings = self.count_listeners(event, most).max(1) as u64;
        let registers = window(&mut self.scratch.registers, self.program, cursor.graph);
        let arguments = self.program.graph(cursor.graph).listed(instruction.wide());
        let arguments = arguments.iter().map(|&register| registers[usize::from(register)]);
        self.host.memory().store.mail.post(Letter { event, to }, arguments, hearings, self.limits.messages)
    }

    /// The instances of the graphs that hear an event, up to `most`.
    fn count_listeners(&mut self, event: EventId, most: usize) -> usize {
        let store = self.host.memory().store;
        let mut tables = self.program.listeners(event).iter().map(|graph| &store.tables[usize::from(graph.0)]);
        let count = tables.try_fold(0, |count, it| Some(count + it.instances.len() - it.gaps).filter(|&it| it < most));
        count.unwrap_or(most)
    }

    fn is_rare(&mut self, tag: Slot, event: EventId) -> bool {
        let enough = RARE_TAG * self.host.count_with_tag(tag);
        self.count_listeners(event, enough) == enough
    }

    /// In the order of a sweep: graph by graph, and each in world order.
    fn deliver_to_bearers(&mut self, tag: Slot, event: EventId) {
        let mut hearers = std::mem::take(&mut self.scratch.hearers);
        self.host.list_with_tag(tag, &mut self.scratch.tagged);
        let store = &*self.host.memory().store;
        let instances = self.scratch.tagged.drain(..).flat_map(|owner| store.on(owner));
        let places = instances.map(|key| (store.instances[key].graph, store.instances[key].row, key));
        hearers.extend(places.filter(|&(graph, ..)| self.program.routine(graph, event).is_some()));
        hearers.sort_unstable();
        for (graph, _, instance) in hearers.drain(..) {
            if self.watch.is_some() {
                self.host.turn_to(graph);
            }
            self.hear(instance, event);
        }
        self.scratch.hearers = hearers;
    }

    /// The runner's arguments are the letter's. Without `blocks`, nothing is batched.
    pub(super) fn deliver(&mut self, letter: Letter, counters: &mut Counters, mut blocks: Option<&mut Blocks>) {
        let (program, event) = (self.program, letter.event);
        let tag = match letter.to {
            Address::Behavior(instance) => return self.hear(instance, event),
            Address::Object(owner) if let Some(cursor) = self.only_hearer(owner, event) => return self.run(cursor),
            Address::Object(owner) => {
                let mut next = self.host.memory().store.first_on(owner);
                while let Some(instance) = next {
                    next = self.host.memory().store.next_on(instance);
                    self.hear(instance, event);
                }
                return;
            }
            Address::Tag(tag) if self.is_rare(tag, event) => return self.deliver_to_bearers(tag, event),
            Address::Tag(tag) => Some(tag),
            Address::All => None,
        };
        for (&graph, routine) in
            program.listeners(event).iter().filter_map(|it| Some((it, program.routine(*it, event)?)))
        {
            let store = self.host.memory().store;
            let rows = 0..store.rows(graph);
            if !routine.awaited && !store.paused {
                self.graph = graph;
                Sweep { runner: self, routine, counters, tag }.run(rows, blocks.as_deref_mut());
                continue;
            }
            for row in rows {
                let instance = self.instance(graph, row);
                let owner = self.host.memory().store.owner_of(instance);
                if owner.is_some_and(|owner| tag.is_none_or(|tag| self.host.has_tag(owner, tag))) {
                    self.hear(instance, event);
                }
            }
        }
    }

    /// The flow that hears a message to this object, if that is all that does.
    fn only_hearer(&mut self, owner: OwnerKey, event: EventId) -> Option<Cursor> {
        let (store, listeners) = (self.host.memory().store, self.program.listeners(event));
        let listeners = listeners.iter().filter(|_| listeners.len() <= MOST_LISTENERS);
        let mut found = listeners.filter_map(|&graph| Some((graph, store.tables[usize::from(graph.0)].row_of(owner)?)));
        let (graph, row) = found.next().filter(|_| found.next().is_none())?;
        let [handler] = self.program.routine(graph, event).filter(|it| !it.awaited)?.handlers[..] else { return None };
        let is_awake =
            store.tables[usize::from(graph.0)].awake.lanes(row / LANES, store.paused) >> (row % LANES) & 1 != 0;
        let cursor = Cursor::new(graph, handler, row, self.program.entry(graph, handler), self.limits.rounds);
        let hears_alone = !self.watch.is_some_and(|watch| watch.has_any_of(store, graph));
        (is_awake && !store.is_silenced(graph, handler)).then_some(Cursor { hears_alone, ..cursor })
    }

    fn hear(&mut self, key: InstanceKey, event: EventId) {
        let store = self.host.memory().store;
        let Some(instance) = store.instances.get(key) else { return };
        let (graph, row) = (instance.graph, instance.row as usize);
        let Some((Routine { handlers, awaited, .. }, clock)) = self.program.routine(graph, event).zip(instance.clock())
        else {
            return;
        };
        if clock == Clock::Game && store.paused {
            return store.mail.hold(event, key, self.arguments.on(clock));
        }
        self.graph = graph;
        if *awaited {
            self.wake_listeners(key, event);
        }
        self.start_all(handlers, row);
    }

    /// Those that begin to wait in the meantime do not get this message.
    fn wake_listeners(&mut self, instance: InstanceKey, event: EventId) {
        let mut listeners = std::mem::take(&mut self.scratch.listeners);
        listeners.extend(self.host.memory().store.listeners(instance, event));
        while let Some(listener) = listeners.pop() {
            let store = self.host.memory().store;
            if let Some((_, mut flow)) = store.is_awake(instance).then(|| store.take_flow(listener)).flatten() {
                let arguments = self.arguments.on(Clock::Game);
                let first = flow.values.len() - arguments.len();
                flow.values[first..].copy_from_slice(arguments);
                self.wake(instance, flow);
            }
        }
        self.scratch.listeners = listeners;
    }
}
