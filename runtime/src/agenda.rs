//! The events that are waiting to be heard.

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;
use spindle_vm::{Event, EventId, GraphId, Slot, StateHasher, Store};

use crate::game::Game;
use crate::world::{ObjectKey, World};

/// For how many objects a queue keeps its room once a crowd has passed through it.
pub(crate) const KEPT_ROOM: usize = 1 << 14;

#[derive(Clone, Debug)]
pub(crate) enum Delivery {
    /// Starts the animator and behaviors of an object that have not been started, if it is active by then.
    Start(ObjectKey),
    /// Starts the scene's animations that play by themselves.
    StartScene,
    /// To one object's behaviors, in graph order. See [`Agenda::arguments`].
    To { object: ObjectKey, event: EventId, hearing: Hearing, arguments: Range<u32> },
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
    /// Those of the deliveries of `now`. They hold no text, which nothing here would keep alive.
    arguments: Vec<Slot>,
}

impl Agenda {
    /// Adds an event for an object to this phase, if any graph hears it.
    pub(crate) fn tell(&mut self, object: ObjectKey, event: Option<EventId>, hearing: Hearing, arguments: &[Slot]) {
        let Some(event) = event else { return };
        if self.now.is_empty() {
            self.arguments.clear();
        }
        let first = self.arguments.len() as u32;
        self.arguments.extend_from_slice(arguments);
        self.now.push_back(Delivery::To { object, event, hearing, arguments: first..self.arguments.len() as u32 });
    }

    /// Those of the delivery that has just been taken.
    pub(crate) fn arguments(&self, range: Range<u32>) -> SmallVec<[Slot; 5]> {
        SmallVec::from_slice(&self.arguments[range.start as usize..range.end as usize])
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
        if self.now.is_empty() && self.now.capacity() < self.later.len() {
            std::mem::swap(&mut self.now, &mut self.later);
        }
        self.now.append(&mut self.later);
        !self.now.is_empty()
    }

    /// After a hot swap from `old`, numbers the events anew, and drops those that nobody hears any more.
    pub(crate) fn renumber(&mut self, old: &Game, new: &Game) {
        let renumber = |delivery: &mut Delivery| match delivery {
            Delivery::To { event, .. } | Delivery::ToAll(event) => {
                let Event { name, topic, .. } = &old.pack().program.events[event.0 as usize];
                new.event(name, topic).map(|found| *event = found).is_some()
            }
            Delivery::Input { .. } => false,
            Delivery::Start(_) | Delivery::StartScene | Delivery::Messages(_) => true,
        };
        self.now.retain_mut(renumber);
        self.later.retain_mut(renumber);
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
