//! The events that are waiting to be heard.

use std::collections::VecDeque;

use smallvec::SmallVec;
use spindle_vm::{EventId, GraphId, Slot, StateHasher, Store};

use crate::world::{ObjectKey, World};

#[derive(Clone, Debug)]
pub(crate) enum Delivery {
    /// Starts the animator and behaviors of an object that have not been started, if it is active by then.
    Start(ObjectKey),
    /// Starts the scene's animations that play by themselves.
    StartScene,
    /// To one object's behaviors, in graph order. The arguments hold no text, which nothing here would keep alive.
    To { object: ObjectKey, event: EventId, hearing: Hearing, arguments: SmallVec<[Slot; 5]> },
    /// To every behavior that is awake, graph by graph.
    ToAll(EventId),
    /// To the behaviors of one graph that are awake, until one of them takes the press.
    Input { graph: GraphId, event: EventId },
    /// This many of the messages that the VM holds.
    Messages(usize),
}

/// What it takes for a behavior to hear an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hearing {
    /// It is started, its object is active, and its clock is running.
    Awake,
    /// Its object is active, be the game paused or not.
    Active,
    /// Its object is enabled, be it destroyed or not.
    Enabled,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Agenda {
    /// What this phase of the tick is about.
    pub now: VecDeque<Delivery>,
    /// What that has caused, for when the phase ends.
    pub later: VecDeque<Delivery>,
}

impl Agenda {
    /// Adds an event for an object to this phase, if any graph hears it.
    pub(crate) fn tell(&mut self, object: ObjectKey, event: Option<EventId>, hearing: Hearing, arguments: &[Slot]) {
        self.now.extend(event.map(|event| Delivery::To { object, event, hearing, arguments: arguments.into() }));
    }

    /// Gives the messages that have been sent their place among what is for later.
    pub(crate) fn collect_messages(&mut self, store: &mut Store) {
        self.later.extend(Some(store.take_posted()).filter(|&count| count > 0).map(Delivery::Messages));
    }

    /// Makes what was for later due. Returns whether there was anything.
    pub(crate) fn promote(&mut self, world: &World) -> bool {
        // Objects start in world order, in whichever order they were enabled.
        let starter = |delivery: &Delivery| if let Delivery::Start(object) = *delivery { Some(object) } else { None };
        for starts in self.later.make_contiguous().chunk_by_mut(|a, b| starter(a).and(starter(b)).is_some()) {
            starts.sort_unstable_by_key(|start| starter(start).and_then(|object| world.index(object)));
        }
        self.now.append(&mut self.later);
        !self.now.is_empty()
    }

    pub(crate) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        let events = &world.game().pack().program.events;
        hasher.count(self.now.len());
        for delivery in self.now.iter().chain(&self.later) {
            let (object, event) = match *delivery {
                Delivery::Start(object) => (Some(object), None),
                Delivery::StartScene => (None, None),
                Delivery::To { object, event, .. } => (Some(object), Some(event)),
                Delivery::ToAll(event) | Delivery::Input { event, .. } => (None, Some(event)),
                Delivery::Messages(count) => {
                    hasher.count(count);
                    (None, None)
                }
            };
            hasher.int(object.map_or(0, |object| world.number(object)));
            if let Some(event) = event.map(|event| &events[event.0 as usize]) {
                hasher.text(&event.name);
                hasher.text(&event.topic);
            }
        }
    }
}
