//! The phases of a tick, and the events in them.

use super::flow::Role;
use super::messages::Delivery;
use super::value::Val;
use super::world::Life;
use super::{Clocks, Evaluator, Node, Walk, random, unknown};
use crate::play::{KEY, KEY_TICKS};
use crate::project::Keys;
use crate::types::Ty;

pub(super) const EVENTS: [&str; 10] = [
    "on_start",
    "on_destroy",
    "on_tick",
    "on_late_tick",
    "on_scene_loaded",
    "on_key",
    "on_timer",
    "on_message",
    "on_change",
    "on_call",
];

/// What is asked for the end of the tick. Of two, the greater wins, and of equal ones the later.
#[derive(Clone)]
pub(super) enum Request {
    Load(String),
    Restart(Option<String>),
    Quit,
}

/// An event as one behavior hears it.
pub(super) struct Event<'e> {
    pub kind: &'e str,
    pub output: &'e str,
    /// A setting, and the value that a node must have for it.
    pub topic: Option<(&'e str, &'e str)>,
    pub values: Vec<(String, Val)>,
}

impl<'e> Event<'e> {
    pub(super) fn new<const N: usize>(kind: &'e str, values: [(&str, Val); N]) -> Self {
        Self { kind, output: "out", topic: None, values: values.map(|(name, value)| (name.into(), value)).into() }
    }
}

impl<'a> Evaluator<'a> {
    /// Builds the first scene, and lets it start.
    pub(crate) fn start(&mut self) -> Walk {
        self.begin(None)
    }

    fn begin(&mut self, scene: Option<String>) -> Walk {
        for (set, table) in self.project.assets(".variables.toml") {
            for (it, (_, declaration)) in self.shapes.declared(table, "variables").iter().zip(table.tables("variables"))
            {
                let name = format!("{set}.{}", it.name);
                if declaration.flag("setting") != Some(true) || !self.shared.contains_key(&name) {
                    self.shared.insert(name, self.shapes.initial(it));
                }
            }
        }
        let first = self.project.assets(".scene.toml").map(|(id, _)| id).min().unwrap_or_default();
        self.arrive(scene.as_deref().unwrap_or(first))
    }

    pub(crate) fn tick(&mut self) -> Walk {
        if self.has_quit {
            return Ok(());
        }
        self.played += 1;
        let clocks = &mut self.clocks;
        (clocks.ticks, clocks.now) = (clocks.ticks + 1, clocks.next);
        clocks.scales += if clocks.now.1 { 0.0 } else { clocks.now.0 };
        let due = self.due();

        if let Some(change) = KEY_TICKS.iter().position(|&tick| tick == self.played) {
            let output = ["pressed", "released"][change];
            self.sweep(|_, _| Event { output, topic: Some(("key", KEY)), ..Event::new("on_key", []) })?;
        }
        self.release_held();
        self.deliver()?;
        due.into_iter().try_for_each(|sleeper| self.wake(sleeper))?;
        self.deliver()?;
        self.sweep(|walker, object| Event::new("on_tick", [("delta", walker.delta(object))]))?;
        self.deliver()?;
        self.look_for_changes()?;
        self.deliver()?;
        self.sweep(|walker, object| Event::new("on_late_tick", [("delta", walker.delta(object))]))?;
        self.deliver()?;
        while self.tell_destroyed(u64::MAX)? || !self.later.is_empty() {
            while self.tell_destroyed(u64::MAX)? {}
            self.deliver_once()?;
        }
        self.remove(|walker, object| !walker.is_valid(object));

        match self.request.take() {
            None => {}
            Some(Request::Quit) => self.has_quit = true,
            Some(Request::Load(scene)) => self.load(&scene)?,
            Some(Request::Restart(scene)) => {
                self.remove(|_, _| true);
                (self.clocks, self.created, self.seed) = (Clocks::default(), 0, random::next_seed(self.seed));
                self.begin(scene)?;
            }
        }
        Ok(())
    }

    pub(super) fn ask(&mut self, request: Request) {
        let rank = |request: &Request| match request {
            Request::Load(_) => 0,
            Request::Restart(_) => 1,
            Request::Quit => 2,
        };
        if !self.unloading && self.request.as_ref().is_none_or(|earlier| rank(earlier) <= rank(&request)) {
            self.request = Some(request);
        }
    }

    fn delta(&self, object: usize) -> Val {
        Val::Float(1.0 / 60.0 * if self.follows_real_clock(object) { 1.0 } else { self.clocks.now.0 })
    }

    /// Has all that are awake hear an event, graph by graph. What is spawned meanwhile has not started.
    fn sweep<'e>(&mut self, event: impl Fn(&Self, usize) -> Event<'e>) -> Walk {
        for behavior in self.by_graph() {
            self.hear(behavior, &event(self, self.behaviors[behavior].object), |walker| walker.is_awake(behavior))?;
        }
        Ok(())
    }

    /// A behavior's event nodes of one type, in the order of their ids.
    pub(super) fn listeners(&self, behavior: usize, kind: &str) -> Vec<Node<'a>> {
        let nodes = self.graphs[self.behaviors[behavior].graph].events.iter();
        nodes.filter(|node| node.kind == kind).copied().collect()
    }

    /// Starts a flow at each of a behavior's nodes for an event, for as long as it `hears`.
    pub(super) fn hear(&mut self, behavior: usize, event: &Event, hears: impl Fn(&Self) -> bool) -> Walk {
        for node in self.listeners(behavior, event.kind) {
            if event.topic.is_none_or(|(setting, topic)| node.table.text(setting) == topic) && hears(self) {
                self.start_flow(behavior, node, event)?;
            }
        }
        Ok(())
    }

    pub(super) fn start_flow(&mut self, behavior: usize, node: Node<'a>, event: &Event) -> Walk {
        let mut frame = self.frame(self.behaviors[behavior].graph);
        frame.give(node, event.values.iter().cloned());
        frame.next = node.next(event.output);
        let flow = self.add_flow(behavior, Role::Event, frame)?;
        self.run(flow)
    }

    pub(super) fn start_object(&mut self, object: usize) -> Walk {
        for behavior in self.objects[object].behaviors.clone() {
            if self.is_active(object) && !std::mem::replace(&mut self.behaviors[behavior].started, true) {
                self.note_watched(behavior);
                self.hear(behavior, &Event::new("on_start", []), |walker| walker.is_valid(object))?;
            }
        }
        Ok(())
    }

    /// Has what was destroyed since the last call hear of it, if its number is at most `last`. Gives whether there was any.
    fn tell_destroyed(&mut self, last: u64) -> Walk<bool> {
        let destroyed: Vec<_> =
            self.order.iter().copied().filter(|&it| self.objects[it].life == Life::Destroyed).collect();
        destroyed.iter().for_each(|&it| self.objects[it].life = Life::Told);
        for &object in &destroyed {
            let event = Event::new("on_destroy", [("unloading", Val::Bool(self.unloading))]);
            for behavior in self.objects[object].behaviors.clone() {
                self.hear(behavior, &event, |walker| {
                    walker.is_enabled(object) && walker.objects[object].number <= last
                })?;
            }
        }
        Ok(!destroyed.is_empty())
    }

    fn remove(&mut self, goes: impl Fn(&Self, usize) -> bool) {
        let (gone, staying) = self.order.iter().partition(|&&it| goes(self, it));
        self.order = staying;
        gone.into_iter().for_each(|it: usize| self.objects[it].life = Life::Gone);
        self.end_flows_of_the_gone();
    }

    fn load(&mut self, scene: &str) -> Walk {
        for object in self.order.clone() {
            if !self.lineage(object).last().is_some_and(|top| self.switch(top, "keep_on_scene_load")) {
                self.objects[object].life = Life::Destroyed;
            }
        }
        self.repace();
        let last = self.created;
        self.unloading = true;
        while self.tell_destroyed(last)? {}
        self.unloading = false;
        self.remove(|walker, object| !walker.is_valid(object) || walker.objects[object].number > last);
        self.clocks.next.1 = false;
        self.arrive(scene)
    }

    fn arrive(&mut self, scene: &str) -> Walk {
        let travellers = self.build(scene)?;
        let mut greetings = Vec::new();
        for &(object, taken) in &travellers {
            let is_heard =
                self.objects[object].behaviors.iter().any(|&it| !self.listeners(it, "on_scene_loaded").is_empty());
            let position = match taken {
                None if self.objects[object].parent.is_none() => self.objects[object].properties["position"].clone(),
                Some(placed) if !placed.contains_key("parent") && placed.contains_key("position") => {
                    self.shapes.read(&Ty::Vec2, placed.get("position"), &|_| None)
                }
                _ if is_heard => return unknown("a place below another object"),
                _ => continue,
            };
            greetings.push(Delivery::Greeting(object, taken.is_some(), position));
        }
        // What was caused during the swap comes after the start of the scene's own objects.
        let built = self.order[..self.order.len() - travellers.len()].iter().copied().filter(|&it| self.is_active(it));
        let starts: Vec<_> = built.map(Delivery::Start).collect();
        let caused = self.take_later();
        starts.into_iter().chain(caused).chain(greetings).try_for_each(|it| self.deliver_one(it))?;
        self.deliver()
    }
}
