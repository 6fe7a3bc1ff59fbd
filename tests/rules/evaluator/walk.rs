//! Playing a graph the plain way: node by node from its document, with a stack of the loops and sequences.

use std::collections::BTreeMap;

use spindle_formats::documents::{Graph, Node, SharedVariables, Variable};

use super::values::{Val, binary, unary};

/// A graph that runs more nodes than this, or makes a longer text, is given up.
const MOST_STEPS: usize = 20_000;
const LONGEST_TEXT: usize = 2000;
/// Waits are whole numbers of these parts of a second, two of which are a tick.
pub(super) const BEATS: f64 = 120.0;

type Variables<'a> = BTreeMap<&'a str, Val>;

#[derive(Default)]
struct Flow<'a> {
    object: usize,
    next: Option<&'a str>,
    inside: Vec<Inside<'a>>,
    locals: Variables<'a>,
    given: BTreeMap<(&'a str, &'a str), Val>,
}

/// A loop or sequence, and the rounds or steps that it has left.
struct Inside<'a> {
    node: &'a str,
    left: std::ops::Range<i64>,
}

#[derive(Default)]
struct Walker<'a> {
    nodes: BTreeMap<&'a str, &'a Node>,
    /// The variables and properties of each object, and after those the shared variables.
    places: Vec<Variables<'a>>,
    /// With the beat that each ends at, in the order they began.
    waiting: Vec<(u32, Flow<'a>)>,
    tick: u32,
    steps: usize,
    log: Vec<String>,
}

fn declared<'a>(variables: impl IntoIterator<Item = (&'a String, &'a Variable)>, local: bool) -> Variables<'a> {
    let value = |it: &Variable| it.value.as_ref().map_or_else(|| Val::default_of(&it.ty), Val::written);
    variables.into_iter().filter(|(_, it)| it.local == local).map(|(id, it)| (id.as_str(), value(it))).collect()
}

fn wired<'a>(node: &'a Node, output: &str) -> Option<&'a str> {
    node.then.get(output).map(|far| far.node.as_str())
}

fn listed<'a>(node: &'a Node, setting: &str) -> impl Iterator<Item = &'a str> {
    node.settings.get(setting).and_then(|it| it.as_list()).unwrap_or_default().iter().filter_map(|it| it.as_text())
}

/// What the graph logs on the objects of [`stage`](super::stage), unless it is given up.
pub(super) fn log(graph: &Graph, shared: &SharedVariables, objects: usize, ticks: u32) -> Option<Vec<String>> {
    let mut walker = Walker::default();
    walker.nodes.extend(graph.nodes.iter().map(|(id, node)| (id.as_str(), node)));
    for object in 0..objects {
        let mut own = declared(&graph.variables, false);
        own.extend([("i0", Val::Int(object as i64)), ("other", Val::Object((object + 1) % objects))]);
        own.extend(["position", "rotation"].map(|name| (name, Val::default_of(name))));
        walker.places.push(own);
    }
    walker.places.push(declared(&shared.variables, false));

    walker.hear(graph, "on_start")?;
    for tick in 1..=ticks {
        walker.tick = tick;
        let mut due: Vec<_> = walker.waiting.extract_if(.., |(end, _)| *end <= 2 * tick).collect();
        due.sort_by_key(|&(end, _)| end);
        due.into_iter().try_for_each(|(_, flow)| walker.run(flow))?;
        walker.hear(graph, "on_tick")?;
        walker.hear(graph, "on_late_tick")?;
    }
    Some(walker.log)
}

impl<'a> Walker<'a> {
    fn hear(&mut self, graph: &'a Graph, event: &str) -> Option<()> {
        let listeners: Vec<_> =
            self.nodes.iter().filter(|(_, it)| it.kind == event).map(|(&id, &it)| (id, it)).collect();
        for object in 0..self.places.len() - 1 {
            for &(id, node) in &listeners {
                let (locals, given) = (declared(&graph.variables, true), [((id, "delta"), Val::Float(1.0 / 60.0))]);
                self.run(Flow { object, next: wired(node, "out"), inside: vec![], locals, given: given.into() })?;
            }
        }
        Some(())
    }

    fn run(&mut self, mut flow: Flow<'a>) -> Option<()> {
        loop {
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return None;
            }
            let Some(id) = flow.next else {
                let Some(inside) = flow.inside.pop() else { return Some(()) };
                flow.next = self.go_round(&mut flow, inside);
                continue;
            };
            let node = self.nodes[id];
            if let Some(depth) = flow.inside.iter().position(|inside| inside.node == id) {
                flow.inside.truncate(depth);
            }
            let input = |name: &str| self.input(&flow, node, name);
            let mut output = "out";
            match node.kind.as_str() {
                "branch" => output = if input("condition").holds() { "true" } else { "false" },
                "while" => flow.inside.push(Inside { node: id, left: 0..0 }),
                "sequence" => flow.inside.push(Inside { node: id, left: 0..10 }),
                "for_range" => flow.inside.push(Inside { node: id, left: input("start").int()..input("end").int() }),
                "log" => self.log.push(input("value").to_string()),
                "wait" => {
                    let end = 2 * self.tick + (input("seconds").float() * BEATS).round() as u32;
                    self.waiting.push((end, Flow { next: wired(node, "out"), ..flow }));
                    return Some(());
                }
                "set_variable" => {
                    let (value, (place, name)) = (input("value"), self.variable(&flow, node));
                    if matches!(&value, Val::Text(text) if text.len() > LONGEST_TEXT) {
                        return None;
                    }
                    let old = flow.locals.get_mut(name).or(self.places[place].get_mut(name)).expect("it is declared");
                    *old = value.beside(old);
                }
                _ => {
                    let object = self.object(&flow, node);
                    let values: Vec<_> =
                        listed(node, "set").map(|name| (name, input(name).beside(&Val::default_of(name)))).collect();
                    self.places[object].extend(values);
                    flow.given.extend(listed(node, "get").map(|name| ((id, name), self.places[object][name].clone())));
                }
            }
            flow.next = wired(node, output);
        }
    }

    /// Begins the next round or step, or leaves the node.
    fn go_round(&self, flow: &mut Flow<'a>, mut inside: Inside<'a>) -> Option<&'a str> {
        let node = self.nodes[inside.node];
        let next = match node.kind.as_str() {
            "sequence" => {
                let step = |step: i64| wired(node, &step.to_string());
                let next = inside.left.find_map(step);
                if inside.left.clone().find_map(step).is_none() {
                    return next;
                }
                next
            }
            "while" if self.input(flow, node, "condition").holds() => wired(node, "body"),
            _ => {
                let Some(index) = inside.left.next() else { return wired(node, "done") };
                flow.given.insert((inside.node, "index"), Val::Int(index));
                wired(node, "body")
            }
        };
        flow.inside.push(inside);
        next
    }

    fn object(&self, flow: &Flow, node: &'a Node) -> usize {
        match node.from.get("object").map(|_| self.input(flow, node, "object")) {
            Some(Val::Object(object)) => object,
            _ => flow.object,
        }
    }

    fn variable(&self, flow: &Flow, node: &'a Node) -> (usize, &'a str) {
        let name = node.settings["variable"].as_text().expect("a name");
        match name.strip_prefix("game.") {
            Some(name) => (self.places.len() - 1, name),
            None => (self.object(flow, node), name.trim_start_matches("g.")),
        }
    }

    fn input(&self, flow: &Flow, node: &'a Node, name: &str) -> Val {
        let Some(far) = node.from.get(name) else { return Val::written(&node.with[name]) };
        let (node, port) = (self.nodes[far.node.as_str()], far.port.as_deref().expect("a port"));
        let input = |name: &str| self.input(flow, node, name);
        let given = |ty| flow.given.get(&(&far.node, port)).cloned().unwrap_or_else(|| Val::default_of(ty));
        match node.kind.as_str() {
            "for_range" => given("int"),
            "on_tick" => given(port),
            "properties" if node.settings.contains_key("set") => given(port),
            "properties" => self.places[self.object(flow, node)][port].clone(),
            "get_variable" => {
                let (place, name) = self.variable(flow, node);
                flow.locals.get(name).unwrap_or_else(|| &self.places[place][name]).clone()
            }
            "self" => Val::Object(flow.object),
            "time" => Val::Int(self.tick.into()),
            "select" if input("condition").holds() => input("a").beside(&input("b")),
            "select" => input("b").beside(&input("a")),
            "make_vec2" => Val::Vec2([input("x").float(), input("y").float()]),
            "split_vec2" => Val::Float(input("a").halves()[usize::from(port == "y")]),
            "format" => {
                let pieces = node.settings["template"].as_text().expect("a template").split(['{', '}']).enumerate();
                Val::Text(pieces.map(|(i, it)| if i % 2 == 1 { input(it).to_string() } else { it.into() }).collect())
            }
            kind if node.from.contains_key("b") || node.with.contains_key("b") => binary(kind, input("a"), input("b")),
            kind => unary(kind, input("a")),
        }
    }
}
