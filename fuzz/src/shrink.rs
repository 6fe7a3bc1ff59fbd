//! Making a failing case small: by taking pieces away for as long as it still fails.

use std::collections::BTreeSet;

use spindle_formats::nodes::Lowering;
use spindle_formats::{Table, Value};

use crate::play::library;
use crate::project::{Keys, Project, far_end};

/// Bounds the work on a large input, of which single bytes are not worth trying.
const MOST_PIECES: usize = 2000;

/// Drops runs of lines, and then runs of bytes.
pub(crate) fn shrink_bytes(input: &[u8], mut fails: impl FnMut(&[u8]) -> bool) -> Vec<u8> {
    let lines = input.split_inclusive(|&byte| byte == b'\n').collect();
    let input = shrink_list(lines, |lines| fails(&lines.concat())).concat();
    shrink_list(input, fails)
}

fn shrink_list<T: Clone>(mut items: Vec<T>, mut fails: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let mut run = items.len().next_power_of_two();
    while run > 0 && items.len() / run <= MOST_PIECES {
        for start in (0..items.len()).step_by(run).rev() {
            let rest = [&items[..start], items.get(start + run..).unwrap_or_default()].concat();
            if fails(&rest) {
                items = rest;
            }
        }
        run /= 2;
    }
    items
}

struct Shrinker<F> {
    project: Project,
    fails: F,
}

/// Drops files, objects, nodes and keys, leads wires past nodes, and puts plain values in their place.
pub fn shrink_project(project: Project, fails: impl FnMut(&Project) -> bool) -> Project {
    let mut shrinker = Shrinker { project, fails };
    loop {
        let before = shrinker.project.clone();
        for file in before.tables.keys().chain(before.media.keys()).filter(|file| *file != "spindle.toml") {
            shrinker.attempt(|project| drop((project.tables.remove(file), project.media.remove(file))));
            shrinker.objects(file);
            shrinker.functions(file);
        }
        before.tables.keys().for_each(|file| shrinker.nodes(file));
        if shrinker.project == before {
            for (file, path) in before.places() {
                shrinker.attempt(|project| drop(project.remove(&file, &path)));
            }
        }
        if shrinker.project == before {
            return before;
        }
    }
}

impl<F: FnMut(&Project) -> bool> Shrinker<F> {
    fn attempt(&mut self, change: impl FnOnce(&mut Project)) -> bool {
        let mut changed = self.project.clone();
        change(&mut changed);
        let kept = changed != self.project && (self.fails)(&changed);
        if kept {
            self.project = changed;
        }
        kept
    }

    fn objects(&mut self, file: &str) {
        let objects = self.project.tables.get(file).map(|scene| scene.list("objects").to_vec());
        shrink_list(objects.unwrap_or_default(), |rest| {
            self.attempt(|project| project.tables.entry(file.into()).or_default()["objects"] = Value::List(rest.into()))
        });
    }

    fn functions(&mut self, file: &str) {
        let Some(graph) = self.project.tables.get(file).cloned() else { return };
        for (name, _) in graph.entries("functions") {
            self.attempt(|project| {
                let graph = project.tables.entry(file.into()).or_default();
                graph.section("functions").shift_remove(name);
                graph.section("nodes").retain(|_, node| node.as_table().is_none_or(|it| it.text("function") != name));
                prune(graph.section("nodes"));
            });
        }
    }

    /// Changes the nodes of a graph, and drops those that are then of no use.
    fn rewire(&mut self, file: &str, change: impl FnOnce(&mut Table)) -> bool {
        self.attempt(|project| {
            let nodes = project.tables.entry(file.into()).or_default().section("nodes");
            change(nodes);
            prune(nodes);
        })
    }

    fn node(&self, file: &str, id: &str) -> Option<Table> {
        self.project.tables.get(file)?.inner("nodes", id)?.as_table().cloned()
    }

    fn nodes(&mut self, file: &str) {
        let Some(nodes) = self.project.tables.get(file).and_then(|graph| graph.get("nodes")?.as_table()) else {
            return;
        };
        for id in &in_use(nodes) {
            let Some(node) = self.node(file, id) else { continue };
            let mut nexts = [None].into_iter().chain(node.entries("then").map(|(_, next)| Some(next)));
            if nexts.any(|next| self.rewire(file, |nodes| bypass(nodes, id, next))) {
                continue;
            }
            for (input, wire) in node.entries("from") {
                let source = self.node(file, far_end(wire).0).unwrap_or_default();
                let plain = [Value::Int(1), true.into(), "a".into(), Value::vec2([1.0, 2.0]), Value::List(Vec::new())];
                let wires = source.entries("from").map(|(_, wire)| ("from", wire.clone()));
                plain.map(|value| ("with", value)).into_iter().chain(wires).any(|(side, value)| {
                    self.rewire(file, |nodes| {
                        nodes.section(id).section("from").shift_remove(input);
                        nodes.section(id).section(side).insert(input.into(), value);
                    })
                });
            }
        }
    }
}

/// Takes a node out, and leads the flow wires that ended at it to `next`.
fn bypass(nodes: &mut Table, id: &str, next: Option<&Value>) {
    nodes.shift_remove(id);
    for node in nodes.values_mut() {
        if let Value::Table(node) = node
            && let Some(Value::Table(wires)) = node.get_mut("then")
        {
            wires.retain(|_, wire| far_end(wire).0 != id || next.map(|next| *wire = next.clone()).is_some());
        }
    }
}

fn prune(nodes: &mut Table) {
    let used = BTreeSet::from_iter(in_use(nodes));
    nodes.retain(|id, _| used.contains(id));
}

/// The nodes that begin something and those that their wires lead to, the nearest first.
fn in_use(nodes: &Table) -> Vec<String> {
    let begins = |node: &Table| {
        let kind = node.text("type");
        ["guard", "return"].contains(&kind)
            || kind.starts_with("on_")
            || library().get(kind).is_some_and(|spec| spec.lowering == Lowering::Event)
    };
    let mut used: Vec<_> =
        nodes.iter().filter(|(_, node)| node.as_table().is_some_and(begins)).map(|(id, _)| id.as_str()).collect();
    let mut seen = BTreeSet::from_iter(used.clone());
    let mut next = 0;
    while let Some(id) = used.get(next) {
        let node = nodes.get(*id).and_then(Value::as_table);
        let wires = node.into_iter().flat_map(|node| node.entries("then").chain(node.entries("from")));
        used.extend(wires.map(|(_, wire)| far_end(wire).0).filter(|id| seen.insert(id)));
        next += 1;
    }
    used.into_iter().map(String::from).collect()
}
