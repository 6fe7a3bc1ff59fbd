//! What is delivered when a phase ends, and changes of variables.

use super::flow::State;
use super::tick::Event;
use super::value::Val;
use super::{Evaluator, Walk};
use crate::project::Keys;

#[derive(Clone)]
pub(super) struct Message {
    pub id: String,
    /// Its fields, and `sender`.
    pub values: Vec<(String, Val)>,
}

pub(super) enum Audience {
    Object(Option<usize>),
    Tag(String),
    All,
    /// One that was paused when the message came.
    Behavior(usize),
}

pub(super) enum Delivery {
    Start(usize),
    /// `on_scene_loaded`, with `replaced` and `position`.
    Greeting(usize, bool, Val),
    Message(Audience, Message),
}

impl Evaluator<'_> {
    pub(super) fn ask_to_start(&mut self, object: usize) {
        if self.is_active(object) && self.objects[object].behaviors.iter().any(|&it| !self.behaviors[it].started) {
            self.later.push_back(Delivery::Start(object));
        }
    }

    /// Delivers all that the phase has caused, and what that causes.
    pub(super) fn deliver(&mut self) -> Walk {
        while !self.later.is_empty() {
            self.deliver_once()?;
        }
        Ok(())
    }

    pub(super) fn deliver_once(&mut self) -> Walk {
        self.take_later().into_iter().try_for_each(|it| self.deliver_one(it))
    }

    /// Objects that start one after another do so in world order.
    pub(super) fn take_later(&mut self) -> Vec<Delivery> {
        let mut later = Vec::from(std::mem::take(&mut self.later));
        let place = |it: &Delivery| {
            if let Delivery::Start(object) = it { Some(self.order.iter().position(|it| it == object)) } else { None }
        };
        later.chunk_by_mut(|a, b| place(a).and(place(b)).is_some()).for_each(|starts| starts.sort_by_key(place));
        later
    }

    pub(super) fn deliver_one(&mut self, delivery: Delivery) -> Walk {
        match delivery {
            Delivery::Start(object) => self.start_object(object),
            Delivery::Greeting(object, replaced, position) => {
                let event = Event::new("on_scene_loaded", [("replaced", Val::Bool(replaced)), ("position", position)]);
                let behaviors = self.objects[object].behaviors.clone();
                behaviors.into_iter().try_for_each(|it| self.hear(it, &event, |walker| walker.is_active(object)))
            }
            Delivery::Message(audience, message) => {
                let mut behaviors = self.by_graph();
                behaviors.retain(|&behavior| {
                    let object = self.behaviors[behavior].object;
                    match &audience {
                        Audience::Object(it) => *it == Some(object),
                        Audience::Tag(tag) => self.objects[object].tags.contains(tag),
                        Audience::All => true,
                        Audience::Behavior(it) => *it == behavior,
                    }
                });
                self.steps = [0, self.steps[1] + 10 * behaviors.len()];
                self.spend(0)?;
                behaviors.into_iter().try_for_each(|behavior| self.tell(behavior, &message))
            }
        }
    }

    fn tell(&mut self, behavior: usize, message: &Message) -> Walk {
        let object = self.behaviors[behavior].object;
        if !self.is_awake(behavior) {
            let is_held = self.behaviors[behavior].started && self.is_active(object);
            self.held.extend(is_held.then(|| (behavior, message.clone())));
            return Ok(());
        }
        let listening = |walker: &Self, flow: usize| match walker.flows[flow].state {
            State::Listening(node, since)
                if walker.flows[flow].behavior == behavior && node.table.text("message") == message.id =>
            {
                Some((since, flow, node))
            }
            _ => None,
        };
        let mut waiting: Vec<_> = (0..self.flows.len()).filter_map(|flow| listening(self, flow)).collect();
        waiting.sort_by_key(|&(since, ..)| since);
        for (since, flow, node) in waiting {
            if self.is_awake(behavior) && listening(self, flow).is_some_and(|(it, ..)| it == since) {
                self.flows[flow].top().give(node, message.values.clone());
                self.run(flow)?;
            }
        }
        let event = Event {
            topic: Some(("message", &message.id)),
            values: message.values.clone(),
            ..Event::new("on_message", [])
        };
        self.hear(behavior, &event, |walker| walker.is_awake(behavior))
    }

    pub(super) fn release_held(&mut self) {
        if !self.clocks.now.1 {
            self.later
                .extend(self.held.drain(..).map(|(it, message)| Delivery::Message(Audience::Behavior(it), message)));
        }
    }

    fn watched(&self, behavior: usize, variable: &str) -> Val {
        self.behaviors[behavior].variables.get(variable).unwrap_or_else(|| &self.shared[variable]).clone()
    }

    pub(super) fn note_watched(&mut self, behavior: usize) {
        for node in self.listeners(behavior, "on_change") {
            let (value, it) = (self.watched(behavior, node.table.text("variable")), &mut self.behaviors[behavior]);
            it.memory.insert((it.graph, node.id), value);
        }
    }

    pub(super) fn look_for_changes(&mut self) -> Walk {
        for behavior in self.by_graph() {
            for node in self.listeners(behavior, "on_change") {
                if self.is_awake(behavior) {
                    let (value, it) =
                        (self.watched(behavior, node.table.text("variable")), &mut self.behaviors[behavior]);
                    let previous = it.memory[&(it.graph, node.id)].clone();
                    if !previous.matches(&value) {
                        it.memory.insert((it.graph, node.id), value.clone());
                        self.start_flow(
                            behavior,
                            node,
                            &Event::new("on_change", [("value", value), ("previous", previous)]),
                        )?;
                    }
                }
            }
        }
        Ok(())
    }
}
