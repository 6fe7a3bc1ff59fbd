//! Writing one graph: its events, and the nodes and wires that all else is made of.

use spindle_formats::{Table, Value};

use super::statements::Topic;
use super::{Function, Outline, Plan, declarations, stage};
use crate::dice::Dice;
use crate::play::library;
use crate::project::{Keys, table};
use crate::types::{Declared, Ty};

#[derive(Clone)]
pub(super) enum Term {
    Written(Value),
    Wire(String),
}

/// The flow input that a wire leads to, if any.
pub(super) type Next = Option<String>;
pub(super) type Inputs = Vec<(String, Term)>;

pub(super) struct Maker<'a> {
    pub dice: &'a mut Dice,
    pub plan: &'a Plan,
    pub outline: &'a Outline,
    /// Locals that are never set, for values whose type cannot be told from how they are written.
    pub constants: Vec<Declared>,
    pub nodes: Table,
    /// What its statements are about, beside variables and branches.
    pub topics: Vec<Topic>,
    /// Of eight, how often it reaches beyond its own object where it could.
    pub effects: usize,
    pub body: Body<'a>,
}

/// What is known of the function that is being made, or of all events together.
#[derive(Default)]
pub(super) struct Body<'a> {
    /// With the node that begins it.
    pub function: Option<(&'a Function, String)>,
    /// Outputs that can be wired to again, from anywhere.
    pub outputs: Vec<(Ty, Term)>,
    /// Flow inputs, each with whether all that follows it is there. One for which it is not may lead to what is being made.
    pub targets: Vec<(String, bool)>,
    /// How many more statements this flow may have.
    pub room: usize,
    pub in_loop: bool,
    /// Whether what is being made may come to a `break`, and so must not be reached from outside its loop.
    pub breaks: bool,
}

pub(super) fn wire(node: &str, port: &str) -> Term {
    Term::Wire(format!("{node}.{port}"))
}

pub(super) fn written(value: impl Into<Value>) -> Term {
    Term::Written(value.into())
}

pub(super) fn named<const N: usize>(inputs: [(&str, Term); N]) -> Inputs {
    inputs.map(|(name, term)| (name.into(), term)).into()
}

impl<'a> Maker<'a> {
    pub(super) fn new(dice: &'a mut Dice, plan: &'a Plan, outline: &'a Outline) -> Self {
        let (topics, effects) = (Topic::choose(dice, plan), dice.pick(&[0, 0, 1, 1, 2, 4]));
        Self { dice, plan, outline, constants: Vec::new(), nodes: Table::new(), topics, effects, body: Body::default() }
    }

    pub(super) fn graph(mut self) -> Table {
        let outline = self.outline;
        let mut graph = table!("id" => outline.id.clone());
        if outline.library {
            graph.set("library", true);
        } else {
            graph.set("order", self.dice.pick(&[0, 0, 1]));
            if self.plan.whole_engine {
                graph.set("machines", table!("local" => stage::machine(self.dice)));
            }
            self.events();
        }
        for function in &outline.functions {
            graph.section("functions").set(&function.name, self.function(function));
        }
        graph.set("variables", declarations(&[&outline.variables[..], &self.constants].concat()));
        graph.set("nodes", self.nodes);
        graph
    }

    fn events(&mut self) {
        let mut kinds = Vec::from_iter((!self.dice.one_in(8)).then_some("on_tick"));
        kinds.extend(self.topics.iter().flat_map(|topic| topic.events()).filter(|_| self.dice.flip()));
        kinds.extend(self.dice.flip().then(|| self.dice.pick(&["on_start", "on_start", "on_tick", "on_late_tick"])));
        let any =
            self.usable().filter(|spec| spec.kind.starts_with("on_") && spec.kind != "on_call").collect::<Vec<_>>();
        kinds.extend(
            (0..self.dice.below(if self.plan.whole_engine { 4 } else { 2 })).map(|_| self.dice.pick(&any).kind),
        );
        for (index, spec) in
            kinds.into_iter().map(|kind| library().get(kind).expect("there is such an event")).enumerate()
        {
            let Some(id) = self.specified(spec) else { continue };
            for output in spec.flows {
                self.body.room = 1 + self.dice.below(if index == 0 { 20 } else { 6 });
                let last = if self.dice.one_in(4) { None } else { self.keep_locals() };
                let first = self.flow(last);
                self.then(&id, output, first);
            }
        }
    }

    /// Copies local variables into the object's own, where they are seen.
    fn keep_locals(&mut self) -> Next {
        let copies = (0..self.plan.types.len().min(2)).flat_map(|index| [("l", "v", index), ("m", "w", index)]);
        let copies: Vec<_> = copies.filter(|_| self.dice.flip()).collect();
        copies.into_iter().fold(None, |next, (local, own, index)| {
            let value = self.get(&format!("{local}{index}"));
            self.set(&format!("{own}{index}"), value, next)
        })
    }

    pub(super) fn any_type(&mut self) -> Ty {
        self.plan.any_type(self.dice)
    }

    pub(super) fn is_pure(&self) -> bool {
        self.body.function.as_ref().is_some_and(|(function, _)| function.pure)
    }

    pub(super) fn reaches_out(&mut self) -> bool {
        self.dice.below(8) < self.effects
    }

    pub(super) fn node(&mut self, kind: &str, settings: Table, inputs: Inputs) -> String {
        let mut node = table!("type" => kind);
        node.extend(settings);
        let id = format!("n{}", self.nodes.len());
        self.nodes.set(&id, node);
        inputs.into_iter().for_each(|(input, term)| self.connect(&id, &input, term));
        id
    }

    pub(super) fn connect(&mut self, node: &str, input: &str, term: Term) {
        match term {
            Term::Written(value) => self.nodes.section(node).section("with").set(input, value),
            Term::Wire(far) => self.nodes.section(node).section("from").set(input, far),
        }
    }

    pub(super) fn then(&mut self, node: &str, output: &str, next: Next) {
        if let Some(next) = next {
            self.nodes.section(node).section("then").set(output, next);
        }
    }

    /// A flow node that goes on at `out`.
    pub(super) fn step(&mut self, kind: &str, settings: Table, inputs: Inputs, next: Next) -> Next {
        let id = self.node(kind, settings, inputs);
        self.then(&id, "out", next);
        Some(id)
    }

    pub(super) fn operator<const N: usize>(&mut self, kind: &str, terms: [Term; N]) -> Term {
        wire(&self.node(kind, table!(), ["a", "b"].map(String::from).into_iter().zip(terms).collect()), "result")
    }

    /// Lets later values be wired from these outputs of a node.
    pub(super) fn offer(&mut self, node: &str, ports: impl IntoIterator<Item = (impl AsRef<str>, Ty)>) {
        self.body.outputs.extend(ports.into_iter().map(|(port, ty)| (ty, wire(node, port.as_ref()))));
    }

    pub(super) fn offer_declared(&mut self, node: &str, ports: &[Declared]) {
        self.offer(node, ports.iter().map(|it| (&it.name, it.ty.clone())));
    }

    pub(super) fn get(&mut self, variable: &str) -> Term {
        let object = self.owner(variable);
        wire(&self.node("get_variable", table!("variable" => variable), object), "value")
    }

    pub(super) fn set(&mut self, variable: &str, value: Term, next: Next) -> Next {
        let inputs = [self.owner(variable), named([("value", value)])].concat();
        self.step("set_variable", table!("variable" => variable), inputs, next)
    }

    /// The `object` input that a variable or machine of some behavior needs.
    pub(super) fn owner(&mut self, name: &str) -> Inputs {
        if name.split_once('.').is_some_and(|(set, _)| set != super::SHARED) { self.someone() } else { Vec::new() }
    }

    /// An `object` input, which may be left open.
    pub(super) fn someone(&mut self) -> Inputs {
        if self.dice.one_in(8) { Vec::new() } else { named([("object", self.value(&Ty::Object, 1))]) }
    }

    /// The name of a variable whose type is `wanted`, with that type.
    pub(super) fn variable_where(&mut self, wanted: impl Fn(&Ty) -> bool, to_change: bool) -> Option<(String, Ty)> {
        let only_locals = to_change && self.is_pure();
        let far = !only_locals && if to_change { self.reaches_out() } else { self.dice.below(10) <= self.effects };
        let (prefix, declared) = match self.dice.any(self.plan.behaviors()).filter(|_| far) {
            Some(graph) if self.dice.flip() => (format!("{}.", graph.id), &graph.variables),
            Some(_) => (format!("{}.", super::SHARED), &self.plan.shared),
            None => (String::new(), &self.outline.variables),
        };
        let fits = |it: &&Declared| {
            let is_free = it.name != "fuel" && !(to_change && it.name == "seat");
            wanted(&it.ty) && is_free && if it.local { !far } else { !only_locals }
        };
        self.dice.any(declared.iter().filter(fits)).map(|it| (prefix + &it.name, it.ty.clone()))
    }

    /// A variable to change, with its type.
    pub(super) fn any_variable(&mut self) -> (String, Ty) {
        let ty = self.any_type();
        self.variable_where(|it| *it == ty, true).expect("there is a variable of each of the plan's types")
    }
}
