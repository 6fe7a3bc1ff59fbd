//! Random graphs, made node by node, with few variables and much sharing, so that the optimiser finds work.

use fastrand::Rng;
use spindle_formats::Value;
use spindle_formats::documents::{Graph, Node, PortRef, Variable};

use super::walk::BEATS;

#[derive(Clone, Copy, PartialEq)]
enum Ty {
    Int,
    Float,
    Bool,
    Vec2,
    Text,
    Object,
}

/// A variable's name begins with its type's first letter.
const TYPES: [(Ty, &str); 5] =
    [(Ty::Int, "int"), (Ty::Float, "float"), (Ty::Bool, "bool"), (Ty::Vec2, "vec2"), (Ty::Text, "text")];
const ARITHMETIC: [&str; 10] =
    ["add", "add", "add", "subtract", "multiply", "multiply", "floor_divide", "modulo", "min", "max"];

#[derive(Clone)]
enum Term {
    Written(Value),
    Wire(String),
}

/// The node that a flow wire leads to, if any.
type Target = Option<String>;

struct Maker<'a> {
    rng: &'a mut Rng,
    graph: Graph,
    /// Outputs that can be wired to again, from anywhere.
    outputs: Vec<(Ty, Term)>,
    /// Flow nodes, each with whether its wires are all there. One that is not may lead to what is being made.
    targets: Vec<(String, bool)>,
    /// How many more statements this flow may have.
    room: usize,
    /// Each graph has its own leanings: the types and variables that it uses, and how often it has an effect.
    types: Vec<Ty>,
    variables: [u8; 4],
    effects: u8,
}

pub(super) fn graph(rng: &mut Rng) -> Graph {
    let types = (0..rng.usize(1..4)).map(|_| TYPES[rng.usize(..7) % 5].0).collect();
    let (graph, effects) = (Graph { id: "g".into(), ..Graph::default() }, rng.u8(..4));
    let variables = [(); 4].map(|()| rng.u8(..4));
    let mut maker = Maker { rng, graph, outputs: vec![], targets: vec![], room: 0, types, variables, effects };
    maker.declare("other", "object", None, false);
    maker.declare("fuel", "int", Some(Value::Int(4)), true);
    for ((ty, name), index) in TYPES.into_iter().flat_map(|ty| (0..4).map(move |index| (ty, index))) {
        let value = maker.literal(ty);
        maker.declare(&format!("{}{index}", &name[..1]), name, Some(value), index >= 2);
    }
    for event in ["on_tick", "on_start", "on_tick"].into_iter().take(maker.rng.usize(1..=3)) {
        let id = maker.node(event, &[], vec![]);
        maker.outputs.extend((event == "on_tick").then(|| (Ty::Float, wire(&id, "delta"))));
        maker.room = maker.rng.usize(1..25);
        let last = if maker.rng.u8(..4) > 0 { maker.keep_locals() } else { None };
        let first = maker.flow(last);
        maker.wire(&id, "out", first);
    }
    maker.report();
    maker.graph
}

fn wire(node: &str, port: &str) -> Term {
    Term::Wire(format!("{node}.{port}"))
}

fn int(int: i64) -> Term {
    Term::Written(Value::Int(int))
}

fn list(names: &[&str]) -> Value {
    Value::List(names.iter().map(|&name| name.into()).collect())
}

fn letter(ty: Ty) -> &'static str {
    &TYPES[ty as usize].1[..1]
}

impl Maker<'_> {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn any_type(&mut self) -> Ty {
        self.types[self.rng.usize(..self.types.len())]
    }

    fn has_effect(&mut self) -> bool {
        self.rng.u8(..8) < self.effects
    }

    fn declare(&mut self, id: &str, ty: &str, value: Option<Value>, local: bool) {
        self.graph.variables.insert(id.into(), Variable { ty: ty.into(), value, local, ..Variable::default() });
    }

    fn node(&mut self, kind: &str, settings: &[(&str, Value)], inputs: Vec<(&str, Term)>) -> String {
        let mut node = Node { kind: kind.into(), ..Node::default() };
        node.settings.extend(settings.iter().map(|(name, value)| ((*name).into(), value.clone())));
        for (name, term) in inputs {
            match term {
                Term::Written(value) => drop(node.with.insert(name.into(), value)),
                Term::Wire(far) => drop(node.from.insert(name.into(), PortRef::from(far.as_str()))),
            }
        }
        let id = format!("n{}", self.graph.nodes.len());
        self.graph.nodes.insert(id.clone(), node);
        id
    }

    fn wire(&mut self, node: &str, output: &str, target: Target) {
        self.graph.nodes[node].then.extend(target.map(|target| (output.into(), PortRef::from(target.as_str()))));
    }

    fn operator<const N: usize>(&mut self, kind: &str, terms: [Term; N]) -> Term {
        wire(&self.node(kind, &[], ["a", "b"].into_iter().zip(terms).collect()), "result")
    }

    fn get(&mut self, name: &str) -> Term {
        let object = self.owner(name);
        wire(&self.node("get_variable", &[("variable", name.into())], object), "value")
    }

    fn set(&mut self, name: &str, value: Term, next: Target) -> Target {
        let inputs = [self.owner(name), vec![("value", value)]].concat();
        let id = self.node("set_variable", &[("variable", name.into())], inputs);
        self.wire(&id, "out", next);
        Some(id)
    }

    fn owner(&mut self, variable: &str) -> Vec<(&'static str, Term)> {
        if variable.starts_with("g.") { vec![("object", self.value(Ty::Object, 1))] } else { vec![] }
    }

    fn properties(&mut self, settings: &[(&str, Value)], mut inputs: Vec<(&str, Term)>) -> String {
        if self.has_effect() {
            inputs.push(("object", self.value(Ty::Object, 1)));
        }
        self.node("properties", settings, inputs)
    }

    fn variable(&mut self, ty: Ty) -> String {
        match (self.has_effect(), self.rng.u8(..4)) {
            (true, 0 | 1) => format!("game.{}", letter(ty)),
            (true, index) => format!("g.{}{}", letter(ty), index - 2),
            (false, index) => format!("{}{}", letter(ty), self.variables[usize::from(index)]),
        }
    }

    fn literal(&mut self, ty: Ty) -> Value {
        match ty {
            Ty::Int if self.rng.u8(..12) == 0 => self.pick(&[i64::MIN, i64::MAX, 1 << 62, (1 << 53) + 1]).into(),
            Ty::Int => self.rng.i64(-3..9).into(),
            Ty::Float if self.rng.u8(..12) == 0 => self.pick(&[f64::NAN, f64::INFINITY, -0.0, 1e30]).into(),
            Ty::Float => self.pick(&[0.0, 1.0, 0.1, -2.5, 3.0, 0.75]).into(),
            Ty::Bool => self.rng.bool().into(),
            Ty::Vec2 => Value::List(vec![self.literal(Ty::Float), self.literal(Ty::Float)]),
            Ty::Text | Ty::Object => self.pick(&["", "a", "1", "true"]).into(),
        }
    }

    /// Where a float is asked for, it may be an int.
    fn value(&mut self, ty: Ty, depth: u8) -> Term {
        let known: Vec<_> = self.outputs.iter().filter(|(it, _)| *it == ty).map(|(_, term)| term.clone()).collect();
        if !known.is_empty() && self.rng.u8(..4) == 0 {
            let first = if self.rng.bool() { known.len().saturating_sub(3) } else { 0 };
            return self.pick(&known[first..]);
        }
        let term = if depth == 0 || self.rng.u8(..4) == 0 { self.leaf(ty) } else { self.compound(ty, depth - 1) };
        self.outputs.push((ty, term.clone()));
        term
    }

    fn leaf(&mut self, ty: Ty) -> Term {
        let property = if ty == Ty::Float { "rotation" } else { "position" };
        match (ty, self.rng.u8(..12)) {
            (Ty::Object, 0..4) => wire(&self.node("self", &[], vec![]), "object"),
            (Ty::Object, _) => self.get("other"),
            (_, 0..3) => Term::Written(self.literal(ty)),
            (Ty::Int, 3) => wire(&self.node("time", &[], vec![]), "ticks"),
            (Ty::Float | Ty::Vec2, 3 | 4) => wire(&self.properties(&[("get", list(&[property]))], vec![]), property),
            _ => {
                let name = self.variable(ty);
                self.get(&name)
            }
        }
    }

    fn compound(&mut self, ty: Ty, depth: u8) -> Term {
        let (any, number) = (self.any_type(), self.pick(&[Ty::Int, Ty::Int, Ty::Float]));
        let (kinds, inputs): (&[&str], &[(&str, Ty)]) = match (ty, self.rng.u8(..12)) {
            (_, 0) | (Ty::Object, _) => (&["select"], &[("condition", Ty::Bool), ("a", ty), ("b", ty)]),
            (Ty::Text, _) => (&["format"], &[("a", any), ("b", number)]),
            (Ty::Bool, 1..3) => (&["not"], &[("a", ty)]),
            (Ty::Bool, 3..6) => (&["and", "or"], &[("a", ty), ("b", ty)]),
            (Ty::Bool, 6..8) => (&["equal", "not_equal"], &[("a", any), ("b", any)]),
            (Ty::Bool, _) => (&["less", "less_equal", "greater", "greater_equal"], &[("a", number), ("b", number)]),
            (_, 1) => (&["negate", "abs"], &[("a", ty)]),
            (Ty::Int, 2) => (&["floor"], &[("a", Ty::Float)]),
            (Ty::Float, 2) => (&["sqrt"], &[("a", ty)]),
            (Ty::Float, 3) => (&["divide"], &[("a", number), ("b", ty)]),
            (Ty::Float, 4) => return self.value(Ty::Int, depth),
            (Ty::Float, 5 | 6) => (&["split_vec2"], &[("a", Ty::Vec2)]),
            (Ty::Vec2, 2..6) => (&["make_vec2"], &[("x", Ty::Float), ("y", Ty::Float)]),
            (Ty::Vec2, 6) => (&["multiply", "divide", "floor_divide", "modulo"], &[("a", ty), ("b", number)]),
            (Ty::Vec2, 7) => (&["multiply"], &[("a", number), ("b", ty)]),
            _ => (&ARITHMETIC, &[("a", ty), ("b", ty)]),
        };
        let kind = self.pick(kinds);
        let settings =
            Vec::from_iter((kind == "format").then(|| ("template", self.pick(&["{a}{b}", "{b}:{a}"]).into())));
        let inputs = inputs.iter().map(|&(name, ty)| (name, self.value(ty, depth))).collect();
        let port = if kind == "split_vec2" { self.pick(&["x", "y"]) } else { "result" };
        wire(&self.node(kind, &settings, inputs), port)
    }

    /// Some statements, the last of which leads to `next`.
    fn flow(&mut self, mut next: Target) -> Target {
        while self.room > 0 {
            self.room -= 1;
            next = self.statement(next);
            self.targets.extend(next.clone().map(|id| (id, true)));
            if self.rng.usize(..4 + self.room / 4) == 0 {
                break;
            }
        }
        next
    }

    fn statement(&mut self, next: Target) -> Target {
        let (ty, roll) = (self.any_type(), self.rng.u8(..24));
        let variable = self.variable(ty);
        let id = match roll {
            0..3 => return Some(self.branch(next, Self::flow)),
            3..6 => return self.choice(&variable, ty, next),
            6..8 => return Some(self.branch(next, Self::leap)),
            8..13 => return Some(self.nest(next)),
            13..16 if self.has_effect() => {
                let seconds = f64::from(self.rng.u8(..5)) / BEATS;
                self.node("wait", &[], vec![("seconds", Term::Written(seconds.into()))])
            }
            13..18 if self.effects > 0 => {
                let value = self.value(ty, 3);
                self.node("log", &[], vec![("value", value)])
            }
            18 => {
                let (name, ty) = self.pick(&[("position", Ty::Vec2), ("rotation", Ty::Float)]);
                let settings = [("set", list(&[name])), ("get", list(&["position", "rotation"]))];
                let inputs = vec![(name, self.value(ty, 2))];
                let id = self.properties(&settings, inputs);
                self.outputs.extend([(Ty::Vec2, wire(&id, "position")), (Ty::Float, wire(&id, "rotation"))]);
                id
            }
            19 => return self.reread(ty, next),
            _ => return self.assign(&variable, ty, 3, next),
        };
        self.wire(&id, "out", next);
        Some(id)
    }

    fn assign(&mut self, variable: &str, ty: Ty, depth: u8, next: Target) -> Target {
        let mut value = self.value(ty, depth);
        if matches!(ty, Ty::Int | Ty::Float | Ty::Vec2) && self.rng.u8(..3) == 0 {
            let terms = [self.get(variable), value];
            value = self.operator("add", terms);
        }
        if ty == Ty::Vec2 && self.rng.bool() {
            value = self.crossed(variable);
        }
        let next = if self.rng.u8(..4) == 0 { self.show(variable, ty, next) } else { next };
        self.set(variable, value, next)
    }

    /// One node reads a variable before and after it is set, either of them perhaps through a reference.
    fn reread(&mut self, ty: Ty, next: Target) -> Target {
        let [own, before, after] = [0, 2, 3].map(|index| format!("{}{index}", letter(ty)));
        let names = [format!("g.{own}"), own];
        let [read, written] = [(); 2].map(|()| self.pick(&names));
        let (reader, value) = (self.get(&read), self.value(ty, 1));
        let next = self.show(&after, ty, next);
        let next = self.set(&after, reader.clone(), next);
        let next = self.set(&written, value, next);
        self.set(&before, reader, next)
    }

    /// A branch whose arms do little but set one variable.
    fn choice(&mut self, variable: &str, ty: Ty, next: Target) -> Target {
        let next = self.show(variable, ty, next);
        Some(self.branch(next, |maker, next| {
            let value = maker.value(ty, 1);
            let last = maker.set(variable, value, next);
            let other = maker.value(ty, 0);
            if maker.rng.u8(..4) == 0 { maker.set(&format!("{}2", letter(ty)), other, last) } else { last }
        }))
    }

    /// A vec2 whose halves are each made of the other half of a variable.
    fn crossed(&mut self, variable: &str) -> Term {
        let whole = self.get(variable);
        let split = self.node("split_vec2", &[], vec![("a", whole)]);
        let halves = [("x", "y"), ("y", "x")].map(|(half, other)| {
            let terms = [wire(&split, other), self.value(Ty::Float, 0)];
            (half, if self.rng.bool() { wire(&split, other) } else { self.operator("add", terms) })
        });
        wire(&self.node("make_vec2", &[], halves.into()), "result")
    }

    /// Lets a variable be seen before it is set again: in the log, or where that would end batching, in another.
    fn show(&mut self, variable: &str, ty: Ty, next: Target) -> Target {
        let value = self.get(variable);
        if self.effects == 0 {
            return self.set(&format!("{}1", letter(ty)), value, next);
        }
        let id = self.node("log", &[], vec![("value", value)]);
        self.wire(&id, "out", next);
        Some(id)
    }

    fn branch(&mut self, next: Target, arm: impl Fn(&mut Self, Target) -> Target) -> String {
        let depth = self.rng.u8(..4);
        let condition = match self.rng.u8(..6) {
            0 => {
                let terms = [self.value(Ty::Bool, depth)];
                self.operator("not", terms)
            }
            1 => {
                let terms = [self.value(Ty::Int, depth), int(0)];
                self.operator("equal", terms)
            }
            _ => self.value(Ty::Bool, depth),
        };
        let id = self.node("branch", &[], vec![("condition", condition)]);
        for output in ["true", "false"] {
            let first = if self.rng.u8(..4) == 0 { next.clone() } else { arm(self, next.clone()) };
            self.wire(&id, output, first);
        }
        id
    }

    /// A wire to any flow node, of another event too. One that may close a circle burns fuel.
    fn leap(&mut self, next: Target) -> Target {
        let open: Vec<_> = self.targets.iter().filter(|(_, whole)| !whole).collect();
        let choices = if self.rng.bool() { open } else { self.targets.iter().collect() };
        let (target, whole) = self.rng.choice(choices)?.clone();
        if whole {
            return Some(target);
        }
        let (condition, burn) = (self.has_fuel(), self.burn(Some(target)));
        let id = self.node("branch", &[], vec![("condition", condition)]);
        self.wire(&id, "true", burn);
        self.wire(&id, "false", next);
        Some(id)
    }

    fn has_fuel(&mut self) -> Term {
        let fuel = self.get("fuel");
        self.operator("greater", [fuel, int(0)])
    }

    fn burn(&mut self, next: Target) -> Target {
        let fuel = self.get("fuel");
        let less = self.operator("subtract", [fuel, int(1)]);
        self.set("fuel", less, next)
    }

    fn bound(&mut self) -> Term {
        let terms = [self.value(Ty::Int, 1), int(self.rng.i64(2..5))];
        if self.rng.bool() { int(self.rng.i64(-1..4)) } else { self.operator("modulo", terms) }
    }

    /// A loop or a sequence, which the wires inside it may lead back to.
    fn nest(&mut self, next: Target) -> String {
        let kind = self.pick(&["for_range", "for_range", "while", "sequence"]);
        let inputs = match kind {
            "for_range" => vec![("start", if self.rng.bool() { int(0) } else { self.bound() }), ("end", self.bound())],
            "while" => {
                let terms = [self.value(Ty::Bool, 2), self.has_fuel()];
                vec![("condition", self.operator("and", terms))]
            }
            _ => vec![],
        };
        let (id, place) = (self.node(kind, &[], inputs), self.targets.len());
        self.targets.push((id.clone(), false));
        self.outputs.extend([0, 1].iter().filter(|_| kind == "for_range").map(|_| (Ty::Int, wire(&id, "index"))));
        if kind == "sequence" {
            for (step, last) in [("0", None), ("2", None), ("3", next)] {
                let first = if self.rng.u8(..3) == 0 { last } else { self.flow(last) };
                self.wire(&id, step, first);
            }
        } else {
            let body = self.flow(None);
            let body = if kind == "while" { self.burn(body) } else { body };
            let done = if self.rng.bool() { next } else { self.flow(next) };
            self.wire(&id, "body", body);
            self.wire(&id, "done", done);
        }
        self.targets[place].1 = true;
        id
    }

    /// Copies the local variables into the object's own, where they are seen.
    fn keep_locals(&mut self) -> Target {
        let copies: Vec<_> = self.types.iter().flat_map(|&ty| [(letter(ty), 0), (letter(ty), 1)]).collect();
        copies.into_iter().fold(None, |next, (letter, index)| {
            let value = self.get(&format!("{letter}{}", index + 2));
            self.set(&format!("{letter}{index}"), value, next)
        })
    }

    /// Logs all that an object holds at the end of each tick.
    fn report(&mut self) {
        let names =
            TYPES.map(|(ty, _)| letter(ty)).map(|it| [format!("{it}0"), format!("{it}1"), format!("game.{it}")]);
        let place = self.node("properties", &[("get", list(&["position", "rotation"]))], vec![]);
        let mut inputs =
            vec![("position".into(), wire(&place, "position")), ("rotation".into(), wire(&place, "rotation"))];
        inputs.extend(names.as_flattened().iter().map(|name| (name.replace('.', "_"), self.get(name))));
        let template = inputs.iter().map(|(name, _)| format!("{name}={{{name}}}")).collect::<Vec<_>>().join(" ");
        let inputs = inputs.iter().map(|(name, term)| (name.as_str(), term.clone())).collect();
        let text = self.node("format", &[("template", template.as_str().into())], inputs);
        let (event, log) =
            (self.node("on_late_tick", &[], vec![]), self.node("log", &[], vec![("value", wire(&text, "result"))]));
        self.wire(&event, "out", Some(log));
    }
}
