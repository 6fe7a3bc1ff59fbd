//! Statements that steer a flow: branches, loops, wires that lead anywhere, switches, latches, waits and sides.

use spindle_formats::Value;

use super::WORDS;
use super::maker::{Inputs, Maker, Next, Term, named, wire, written};
use crate::play::library;
use crate::project::table;
use crate::types::Ty;

impl Maker<'_> {
    pub(super) fn fork(&mut self, condition: Term, taken: Next, next: Next) -> Next {
        let id = self.node("branch", table!(), named([("condition", condition)]));
        self.then(&id, "true", taken);
        self.then(&id, "false", next);
        Some(id)
    }

    pub(super) fn branch(&mut self, next: Next, arm: impl Fn(&mut Self, Next) -> Next) -> Next {
        let depth = self.dice.below(4) as u8;
        let condition = match self.dice.below(6) {
            0 => self.typed("not", &[("a", Ty::Bool)], "result", depth),
            1 => {
                let terms = [self.value(&Ty::Int, depth), written(0)];
                self.operator("equal", terms)
            }
            _ => self.value(&Ty::Bool, depth),
        };
        let [taken, other] =
            [4, 2].map(|rarity| if self.dice.one_in(rarity) { next.clone() } else { arm(self, next.clone()) });
        self.fork(condition, taken, other)
    }

    /// Gives each of these outputs some statements, which all lead to `next`.
    pub(super) fn arms(&mut self, node: &str, outputs: &[impl AsRef<str>], next: &Next) {
        for output in outputs {
            let first = if self.dice.one_in(3) { next.clone() } else { self.marked(next.clone()) };
            self.then(node, output.as_ref(), first);
        }
    }

    /// Some statements, after one that shows that the flow has come this way.
    fn marked(&mut self, next: Next) -> Next {
        let next = if self.dice.flip() { self.flow(next) } else { next };
        self.show(written(self.nodes.len() as i64), &Ty::Int, next)
    }

    /// A wire to any flow node, of another event too. One that may close a circle burns fuel.
    pub(super) fn leap(&mut self, next: Next) -> Next {
        let only_open = self.dice.flip();
        let (target, whole) =
            self.dice.any(self.body.targets.iter().filter(|(_, whole)| !whole || !only_open))?.clone();
        if whole || self.dice.one_in(100) { Some(target) } else { self.paid("fuel", Some(target), next) }
    }

    /// A `break` or a `return`.
    pub(super) fn leave(&mut self, next: Next) -> Next {
        if self.body.in_loop && !self.dice.one_in(4) {
            self.body.breaks = true;
            return Some(self.node("break", table!(), vec![]));
        }
        self.give_back().or(next)
    }

    /// A loop or a sequence, which the wires inside it may lead back to.
    pub(super) fn nest(&mut self, next: Next) -> Next {
        let kind = self.dice.pick(&["for_range", "for_range", "while", "sequence"]);
        let inputs = match kind {
            "for_range" => {
                named([("start", if self.dice.flip() { written(0) } else { self.small() }), ("end", self.small())])
            }
            "while" => {
                let terms = [self.value(&Ty::Bool, 2), self.is_left("fuel")];
                named([("condition", self.operator("and", terms))])
            }
            _ => Inputs::new(),
        };
        let id = self.node(kind, table!(), inputs);
        self.offer(&id, [("index", Ty::Int), ("index", Ty::Int)].into_iter().filter(|_| kind == "for_range"));
        self.opened(&id, |maker| {
            if kind != "sequence" {
                return maker.rounds(
                    &id,
                    next,
                    |maker, body| if kind == "while" { maker.pay("fuel", body) } else { body },
                );
            }
            for (step, last) in [("0", None), ("2", None), ("3", next)] {
                let first = if maker.dice.one_in(3) { last } else { maker.flow(last) };
                maker.then(&id, step, first);
            }
        });
        Some(id)
    }

    /// Makes what follows a node, and lets that lead back to it.
    pub(super) fn opened(&mut self, id: &str, make: impl FnOnce(&mut Self)) {
        let place = self.body.targets.len();
        self.body.targets.extend((!self.body.breaks).then(|| (id.into(), false)));
        make(self);
        // What was made inside may lead back here, and so on to a `break`.
        if self.body.breaks {
            self.body.targets.truncate(place);
        } else {
            self.body.targets[place].1 = true;
        }
    }

    /// Makes a loop's `done` and `body`.
    pub(super) fn rounds(&mut self, id: &str, next: Next, begin: impl FnOnce(&mut Self, Next) -> Next) {
        let done = if self.dice.flip() { next } else { self.flow(next) };
        let body = self.within(true, |maker| {
            let rest = maker.flow(None);
            let rest = if maker.dice.one_in(4) { maker.branch(rest, Self::leave) } else { rest };
            begin(maker, rest)
        });
        self.then(id, "body", body);
        self.then(id, "done", done);
    }

    /// Makes a loop's body or a side, which no `break` leaves.
    fn within(&mut self, in_loop: bool, make: impl FnOnce(&mut Self) -> Next) -> Next {
        let outside = (self.body.in_loop, self.body.breaks);
        self.body.in_loop = in_loop;
        let first = make(self);
        (self.body.in_loop, self.body.breaks) = outside;
        first
    }

    pub(super) fn switch(&mut self, next: Next) -> Next {
        let (value, cases) = match self.any_type() {
            Ty::Enum(id) => (self.value(&Ty::Enum(id.clone()), 1), self.plan.shapes.enums[&id].clone()),
            Ty::Text => (self.value(&Ty::Text, 1), ["a", "b", "1"].map(String::from).into()),
            _ => (self.small(), ["0", "1", "2", "3", "-1", "1000"].map(String::from).into()),
        };
        let id = self.node("switch", table!(), named([("value", value)]));
        let cases: Vec<_> = cases.into_iter().chain(["default".into()]).filter(|_| !self.dice.one_in(3)).collect();
        self.arms(&id, &cases, &next);
        Some(id)
    }

    /// A node that remembers something between flows, and often a wire to one of its other inputs.
    pub(super) fn latch(&mut self, next: Next) -> Next {
        let (kind, others): (_, &[&str]) = self.dice.pick(&[
            ("do_once", &["reset"][..]),
            ("gate", &["open", "close", "toggle"]),
            ("flip_flop", &["in"]),
            ("cooldown", &["reset"]),
        ]);
        let settings = if kind == "gate" && self.dice.flip() { table!("starts_closed" => true) } else { table!() };
        let inputs = if kind == "cooldown" { named([("seconds", self.seconds())]) } else { Inputs::new() };
        let id = self.node(kind, settings, inputs);
        self.arms(&id, library().get(kind)?.flows, &next);
        let other = Some(format!("{id}.{}", self.dice.pick(others)));
        self.body.targets.extend(other.clone().filter(|_| !self.body.breaks).map(|it| (it, true)));
        let (sequence, condition) = (self.node("sequence", table!(), vec![]), self.value(&Ty::Bool, 2));
        let other = self.fork(condition, other, None);
        for (step, first) in [("0", other), ("1", Some(id)), ("2", next.filter(|_| self.dice.one_in(3)))] {
            self.then(&sequence, step, first);
        }
        Some(sequence)
    }

    /// Mostly a whole number of half ticks, so that waits often end together.
    pub(super) fn seconds(&mut self) -> Term {
        match self.dice.below(20) {
            0 => written(self.dice.pick(&[f64::NAN, f64::INFINITY, -1.0])),
            1..5 => {
                let terms = [self.small(), written(120)];
                self.operator("divide", terms)
            }
            _ => written(Value::Float(self.dice.below(6) as f64 / 120.0)),
        }
    }

    pub(super) fn wait(&mut self, next: Next) -> Next {
        let (kind, input) = if self.dice.one_in(4) {
            ("wait_until", ("condition", self.value(&Ty::Bool, 2)))
        } else {
            ("wait", ("seconds", self.seconds()))
        };
        let next = if self.dice.flip() { self.marked(next) } else { next };
        self.step(kind, table!(), named([input]), next)
    }

    pub(super) fn sides(&mut self, next: Next) -> Next {
        let name = table!("name" => self.dice.pick(&WORDS));
        let (kind, settings, sides, after): (_, _, &[&str], _) = match self.dice.below(8) {
            0 | 1 => return self.step("cancel", name, vec![], next),
            2 | 3 => ("start_task", name, &["task"], "out"),
            4 | 5 => ("race", table!(), &["0", "1", "3"], "done"),
            _ => ("side_by_side", table!(), &["0", "1", "2"], "done"),
        };
        let id = self.node(kind, settings, vec![]);
        let next = if kind == "race" { self.show(wire(&id, "winner"), &Ty::Int, next) } else { next };
        self.then(&id, after, next);
        for side in sides {
            let first = self.within(false, |maker| {
                let rest = if maker.dice.one_in(5) { None } else { maker.marked(None) };
                let rest = if maker.dice.one_in(8) { maker.sides(rest) } else { rest };
                if maker.dice.one_in(4) { rest } else { maker.wait(rest) }
            });
            self.then(&id, side, first);
        }
        Some(id)
    }
}
