//! Choosing statements, and those that set variables in the ways that an optimizer can get wrong.
//!
//! A flow is made from its end backwards: each statement is given what follows it, and gives where it begins.

use super::Plan;
use super::maker::{Maker, Next, Term, named, wire, written};
use crate::dice::Dice;
use crate::project::{Keys, table};
use crate::types::Ty;

/// A family of statements.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Waits,
    Sides,
    Switches,
    Messages,
    Random,
    Objects,
    Scenes,
    Clock,
    Collections,
    Calls,
    Engine,
}

impl Topic {
    pub(super) fn choose(dice: &mut Dice, plan: &Plan) -> Vec<Self> {
        use Topic::{Calls, Clock, Collections, Engine, Messages, Objects, Random, Scenes, Sides, Switches, Waits};
        let any = [Waits, Waits, Sides, Sides, Switches, Random, Objects, Objects, Scenes, Clock, Engine];
        let mut topics: Vec<_> = (0..dice.below(4)).map(|_| dice.pick(&any)).collect();
        let given = [
            (Messages, !plan.shapes.messages.is_empty()),
            (Collections, !Ty::PLAIN.contains(&plan.types[0])),
            (Calls, plan.graphs.iter().any(|graph| !graph.functions.is_empty())),
            (Engine, plan.whole_engine),
        ];
        topics.extend(given.into_iter().filter(|&(_, is_given)| is_given).flat_map(|(topic, _)| [topic; 2]));
        topics
    }

    /// The events that such statements cause.
    pub(super) fn events(self) -> &'static [&'static str] {
        match self {
            Self::Messages => &["on_message"],
            Self::Objects => &["on_start", "on_destroy"],
            Self::Scenes => &["on_destroy", "on_scene_loaded"],
            Self::Clock => &["on_timer"],
            Self::Switches => &["on_change"],
            _ => &[],
        }
    }
}

impl Maker<'_> {
    /// Some statements, the last of which leads to `next`.
    pub(super) fn flow(&mut self, mut next: Next) -> Next {
        while self.body.room > 0 {
            self.body.room -= 1;
            next = self.statement(next);
            if let Some(id) = next.as_ref().filter(|id| !id.contains('.') && self.dice.one_in(80)) {
                self.nodes.section(id).set("disabled", true);
            }
            self.body.targets.extend(next.clone().filter(|_| !self.body.breaks).map(|id| (id, true)));
            if self.dice.one_in(4 + self.body.room / 4) {
                break;
            }
        }
        next
    }

    fn statement(&mut self, next: Next) -> Next {
        if self.dice.below(10) < self.topics.len().min(5) {
            let topic = self.dice.pick(&self.topics);
            return self.about(topic, next);
        }
        let (variable, ty) = self.any_variable();
        match self.dice.below(26) {
            0..3 => self.branch(next, Self::flow),
            3..6 => self.choice(&variable, &ty, next),
            6..8 => self.branch(next, Self::leap),
            8..12 => self.nest(next),
            12 if self.body.in_loop || self.body.function.is_some() => self.branch(next, Self::leave),
            12..16 if !self.is_pure() => self.effect(next, |maker, next| {
                let value = maker.value(&ty, 3);
                maker.log(value, next)
            }),
            16 if !self.is_pure() => self.set_properties(next),
            17 | 18 => self.reread(&ty, next),
            19 if !self.is_pure() => self.effect(next, |maker, next| {
                let effects = std::mem::replace(&mut maker.effects, 8);
                let (variable, ty) = maker.any_variable();
                maker.effects = effects;
                maker.assign(&variable, &ty, next)
            }),
            _ => self.assign(&variable, &ty, next),
        }
    }

    fn about(&mut self, topic: Topic, next: Next) -> Next {
        match topic {
            Topic::Collections => self.collection_statement(next),
            Topic::Calls => self.call(next),
            Topic::Switches if self.is_pure() || self.dice.one_in(3) => self.switch(next),
            _ if self.is_pure() => next,
            Topic::Switches => self.latch(next),
            Topic::Random => self.roll(next),
            Topic::Waits => self.effect(next, Self::wait),
            Topic::Sides => self.effect(next, Self::sides),
            Topic::Messages => self.effect(next, Self::message),
            Topic::Objects => {
                let next = self.seldom(next, Self::object_statement);
                if self.outline.library || self.dice.flip() { next } else { self.census(next) }
            }
            Topic::Scenes => self.seldom(next, Self::scene_statement),
            Topic::Clock => self.effect(next, Self::clock_statement),
            Topic::Engine => self.effect(next, Self::engine_statement),
        }
    }

    /// A statement that ends batching. As in real games, most lie behind a branch that few objects take.
    pub(super) fn effect(&mut self, next: Next, make: impl FnOnce(&mut Self, Next) -> Next) -> Next {
        if self.dice.below(4) < self.effects { make(self, next) } else { self.seldom(next, make) }
    }

    fn seldom(&mut self, next: Next, make: impl FnOnce(&mut Self, Next) -> Next) -> Next {
        let seat = if self.outline.library { self.value(&Ty::Int, 1) } else { self.get("seat") };
        let ticks = wire(&self.node("time", table!(), vec![]), "ticks");
        let terms = [self.operator("add", [seat, ticks]), written(self.dice.pick(&[3, 5, 7, 11]))];
        let terms = [self.operator("modulo", terms), written(self.dice.within(0..3))];
        let (condition, taken) = (self.operator("equal", terms), make(self, next.clone()));
        self.fork(condition, taken, next)
    }

    /// A statement that could multiply without end, and so happens only while an int variable is above 0.
    pub(super) fn paid(&mut self, purse: &str, taken: Next, next: Next) -> Next {
        let (condition, taken) = (self.is_left(purse), self.pay(purse, taken));
        self.fork(condition, taken, next)
    }

    pub(super) fn is_left(&mut self, purse: &str) -> Term {
        let left = self.get(purse);
        self.operator("greater", [left, written(0)])
    }

    pub(super) fn pay(&mut self, purse: &str, next: Next) -> Next {
        let left = self.get(purse);
        let less = self.operator("subtract", [left, written(1)]);
        self.set(purse, less, next)
    }

    pub(super) fn log(&mut self, value: Term, next: Next) -> Next {
        self.step("log", table!(), named([("value", value)]), next)
    }

    /// Lets a value be seen: in the log, or where that would end batching, in a variable.
    pub(super) fn show(&mut self, value: Term, ty: &Ty, next: Next) -> Next {
        let index = self.plan.types.iter().position(|it| it == ty);
        let is_local = self.is_pure() || self.outline.library;
        match index.filter(|_| self.is_pure() || self.effects < 2) {
            Some(index) => self.set(&format!("{}{index}", if is_local { "m" } else { "w" }), value, next),
            None if self.is_pure() => next,
            None => self.log(value, next),
        }
    }

    pub(super) fn show_variable(&mut self, variable: &str, ty: &Ty, next: Next) -> Next {
        let value = self.get(variable);
        self.show(value, ty, next)
    }

    fn assign(&mut self, variable: &str, ty: &Ty, next: Next) -> Next {
        let next = if self.dice.one_in(4) { self.show_variable(variable, ty, next) } else { next };
        let mut value = self.value_for(ty, 3);
        match (ty, self.dice.below(6)) {
            (Ty::Int | Ty::Float | Ty::Vec2, 0) => {
                let inputs = [self.owner(variable), named([("amount", value)])].concat();
                return self.step("add_to_variable", table!("variable" => variable), inputs, next);
            }
            (Ty::Int | Ty::Float | Ty::Vec2, 1 | 2) => {
                let terms = [self.get(variable), value];
                value = self.operator("add", terms);
            }
            (Ty::Vec2, 3 | 4) => value = self.crossed(variable),
            _ => {}
        }
        let next = if self.dice.one_in(30) { self.step("reroute_flow", table!(), vec![], next) } else { next };
        self.set(variable, value, next)
    }

    /// A value is put by, something that it was made of is changed, and then it is used.
    fn reread(&mut self, ty: &Ty, mut next: Next) -> Next {
        let index = self.plan.types.iter().position(|it| it == ty)?;
        let [read, target, any] =
            [(); 3].map(|()| self.variable_where(|it| it == ty, true).expect("the plan has this type").0);
        let (kept, target) = (format!("l{index}"), if self.dice.flip() { read.clone() } else { target });
        let changed = self.dice.pick(&[format!("m{index}"), format!("m{index}"), read.clone(), any]);
        let (mut early, mut late) = (self.get(&changed), self.get(&kept));
        if ty.is_number() && !self.dice.one_in(4) {
            let (kind, terms) = (self.dice.pick(&["add", "multiply"]), [self.get(&read), early]);
            early = self.operator(kind, terms);
        }
        if ty.is_number() && self.dice.flip() {
            let terms = [late, self.value(ty, 0)];
            late = self.operator("add", terms);
        }
        // Values that pass a branch must really be kept, and one that is set again has no further reader.
        if !self.dice.one_in(4) {
            next = self.branch(next, |maker, next| maker.show_variable(&changed, ty, next));
            let value = self.value(ty, 0);
            next = self.set(&kept, value, next);
        }
        next = if self.dice.flip() { self.show_variable(&target, ty, next) } else { next };
        let (late, value) = (if self.dice.one_in(4) { early.clone() } else { late }, self.value(ty, 1));
        for (variable, value) in [(&target, late), (&changed, value), (&kept, early)] {
            next = self.set(variable, value, next);
        }
        if self.dice.flip() { self.choice(&changed, ty, next) } else { next }
    }

    /// A branch whose arms do little but set one variable.
    fn choice(&mut self, variable: &str, ty: &Ty, next: Next) -> Next {
        let next = self.show_variable(variable, ty, next);
        self.branch(next, |maker, next| {
            let value = maker.value(ty, 1);
            let last = maker.set(variable, value, next);
            let (other, value) = (maker.variable_where(|it| it == ty, true)?.0, maker.value(ty, 0));
            if maker.dice.one_in(4) { maker.set(&other, value, last) } else { last }
        })
    }

    /// A vec2 whose halves are each made of the other half of a variable.
    fn crossed(&mut self, variable: &str) -> Term {
        let whole = self.get(variable);
        let split = self.node("split_vec2", table!(), named([("a", whole)]));
        let halves = [("x", "y"), ("y", "x")].map(|(half, other)| {
            let terms = [wire(&split, other), self.value(&Ty::Float, 0)];
            (half, if self.dice.flip() { wire(&split, other) } else { self.operator("add", terms) })
        });
        wire(&self.node("make_vec2", table!(), named(halves)), "result")
    }
}
