//! Taking waiting flows and timers along to a new program.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::Versions;
use super::points::{self, Point};
use crate::heap::Carrier;
use crate::scalar::push_caller;
use crate::store::sleep::State;
use crate::store::{Flow, Store, Task};
use crate::{EventId, GraphId, Operand, Origin, OwnerKey, Slot};

/// The instructions that a flow waits and calls at, innermost first.
type Places = SmallVec<[usize; 2]>;

fn places(flow: &Flow, versions: &Versions, graph: GraphId) -> Places {
    flow.frames(versions.old, graph).map(|(pc, _)| pc).collect()
}

impl Store {
    /// Instances must still have their old graphs. Gives the flows that have been ended.
    pub(super) fn migrate_sleepers(&mut self, versions: &Versions, carrier: &mut Carrier) -> Vec<(OwnerKey, Origin)> {
        let timer_event = |graph, event: EventId| {
            let event = versions.event(&versions.old.program().events[event.0 as usize]);
            event.filter(|&event| !versions.new.handlers(versions.graph(graph), event).is_empty())
        };
        let mut sleepers: Vec<_> = self.sleepers.iter().map(|(key, it)| (it.number, key, it.instance)).collect();
        sleepers.sort_unstable();

        // First those end that cannot go on, since that takes their sides with them and lets their callers go on.
        let (mut moves, mut ended) = (BTreeMap::new(), Vec::new());
        for &(_, key, instance) in &sleepers {
            let (graph, owner) = (self.instances[instance].graph, self.instances[instance].owner);
            let goes_on = match self.sleepers.task(key) {
                None => continue,
                Some(&Task::Timer { event, .. }) => timer_event(graph, event).is_some(),
                Some(Task::Flow(flow)) => {
                    let known = moves.entry((graph, places(flow, versions, graph)));
                    let found = known.or_insert_with_key(|(_, old)| points::find(versions, carrier, graph, old));
                    let node = versions.old.graph(graph).origins[flow.pc as usize];
                    ended.extend(found.is_none().then_some((owner, Origin { graph, node })));
                    found.is_some()
                }
            };
            if !goes_on {
                self.end_sleeper(key);
            }
        }
        for (_, key, instance) in sleepers {
            let graph = self.instances[instance].graph;
            self.sleepers.retask(key, |sleeper| match &sleeper.task {
                &Task::Timer { event, period } => {
                    (Task::Timer { event: timer_event(graph, event).unwrap_or(event), period }, sleeper.state)
                }
                Task::Flow(flow) => {
                    let pcs = moves[&(graph, places(flow, versions, graph))].as_ref().expect("the others have ended");
                    let heard = Point::new(versions.new, versions.graph(graph), pcs[0]).operand(Operand::Event);
                    let state = match (sleeper.state, heard) {
                        (State::Hearing(_), Some(event)) => State::Hearing(EventId(event)),
                        (state, _) => state,
                    };
                    (Task::Flow(moved(flow, graph, pcs, versions, carrier)), state)
                }
            });
        }
        ended
    }
}

/// A flow at its new places, innermost first.
fn moved(flow: &Flow, graph: GraphId, pcs: &[usize], versions: &Versions, carrier: &mut Carrier) -> Flow {
    let (id, mut stack) = (versions.graph(graph), Vec::new());
    let frames: SmallVec<[_; 2]> = flow.frames(versions.old, graph).zip(pcs).collect();
    for (depth, ((old, slots), &pc)) in frames.into_iter().enumerate().rev() {
        let (old, new) = (Point::new(versions.old, graph, old), Point::new(versions.new, id, pc));
        let values = values([old, new], slots, carrier);
        if depth == 0 {
            stack.extend(values);
        } else {
            push_caller(&versions.new.linked(id).sites, pc, &values[..new.frame().live.len()], &mut stack);
        }
    }
    let handler = points::handler(versions, graph, flow.handler, Point::new(versions.new, id, pcs[pcs.len() - 1]));
    Flow { handler, pc: pcs[0] as u32, values: stack[..].into(), ..*flow }
}

/// The values of the new frame map by their names, and then its results. One that the flow lacks is as in a new flow.
/// So is one that only a debugger's build has kept, or that build would go another way.
fn values([old, new]: [Point; 2], slots: &[Slot], carrier: &mut Carrier) -> Vec<Slot> {
    let (before, now) = (old.frame(), new.frame());
    let mut carry = |from: u16, index: usize, to: u16| {
        let (kind, slot) = (new.graph.registers[usize::from(to)], *slots.get(index)?);
        carrier.fits(old.graph.registers[usize::from(from)], kind).then(|| carrier.carry(kind, slot))
    };
    // Both are sorted by name, and several of one name are taken in turn.
    let mut kept = before.live.iter().enumerate().filter(|(_, it)| it.is_read).peekable();
    let mut values = Vec::with_capacity(now.live.len() + now.results.len());
    for saved in &now.live {
        while kept.next_if(|(_, it)| it.name < saved.name).is_some() {}
        let found = kept.next_if(|(_, it)| it.name == saved.name);
        values.push(found.and_then(|(index, it)| carry(it.register, index, saved.register)).unwrap_or(saved.initial));
    }
    for (index, &to) in now.results.iter().enumerate() {
        values.push(before.results.get(index).and_then(|&it| carry(it, before.live.len() + index, to)).unwrap_or(0));
    }
    values
}
