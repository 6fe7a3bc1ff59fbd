//! Following wires to their far ends, and finding data wires that run in a circle.

use spindle_formats::documents::PortRef;
use spindle_formats::{Diagnostic, Place};

use super::{CheckedNode, Checker, Meaning, NodeId, Source, at_port, entry_at};

/// An error about a port that a node does not have.
fn no_port<'a>(place: Place, what: String, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Diagnostic {
    place.error(format!("{what} `{name}`")).help(listing(known.clone())).suggest(name, known)
}

pub(super) fn listing<'a>(known: impl Iterator<Item = &'a str>) -> String {
    let list: Vec<_> = known.take(12).map(|name| format!("`{name}`")).collect();
    if list.is_empty() { "it has none".into() } else { format!("it has {}", list.join(", ")) }
}

impl Checker<'_, '_> {
    pub(super) fn connect(&mut self, nodes: &mut [CheckedNode], index: NodeId) {
        let (id, document) = (nodes[index].id, nodes[index].document);
        if matches!(nodes[index].meaning, Meaning::Broken) {
            return;
        }
        let place = |checker: &Self, side, port| checker.place(id).key(side).key(port);
        let mut known = 0;
        for input in 0..nodes[index].inputs.len() {
            let name = nodes[index].inputs[input].name;
            let written = at_port(&document.with, name);
            nodes[index].inputs[input].written = written;
            known += usize::from(written.is_some());
            if let Some(far) = at_port(&document.from, name) {
                known += 1;
                let source = self.data_source(nodes, far, |checker| place(checker, "from", name));
                nodes[index].inputs[input].source = source.unwrap_or(Source::Loose);
            }
        }
        if known < document.from.len() + document.with.len() {
            let names: indexmap::IndexSet<_> = nodes[index].inputs.iter().map(|input| input.name).collect();
            let ports =
                document.from.keys().map(|port| ("from", port)).chain(document.with.keys().map(|it| ("with", it)));
            for (side, port) in ports.filter(|(_, port)| !names.contains(port.as_str())) {
                let what = format!("this `{}` has no input", document.kind);
                self.problems.push(no_port(place(self, side, port), what, port, names.iter().copied()));
            }
        }

        let mut known = 0;
        for flow in 0..nodes[index].flows.len() {
            if let Some((name, far)) = entry_at(&document.then, &nodes[index].flows[flow].name) {
                known += 1;
                if let Some((target, entry)) = self.flow_target(nodes, far, |checker| place(checker, "then", name)) {
                    (nodes[index].flows[flow].target, nodes[index].flows[flow].entry) = (Some(target), entry);
                }
            }
        }
        if known < document.then.len() {
            let names: indexmap::IndexSet<_> = nodes[index].flows.iter().map(|flow| &*flow.name).collect();
            for port in document.then.keys().filter(|port| !names.contains(port.as_str())) {
                let what = format!("this `{}` has no flow output", document.kind);
                self.problems.push(no_port(place(self, "then", port), what, port, names.iter().copied()));
            }
        }
    }

    /// The node at a wire's far end, unless there is none or its ports are not known.
    fn far_node(&mut self, nodes: &[CheckedNode], far: &PortRef, place: impl Fn(&Self) -> Place) -> Option<NodeId> {
        let Some(&node) = self.ids.get(&*far.node) else {
            let error = place(self).error(format!("there is no node `{}`", far.node));
            self.problems.push(error.suggest(&far.node, self.graph.nodes.keys().map(String::as_str).take(2000)));
            return None;
        };
        (!matches!(nodes[node].meaning, Meaning::Broken)).then_some(node)
    }

    fn data_source(&mut self, nodes: &[CheckedNode], far: &PortRef, place: impl Fn(&Self) -> Place) -> Option<Source> {
        let node = self.far_node(nodes, far, &place)?;
        let names = nodes[node].outputs.iter().map(|output| output.name);
        let Some(port) = &far.port else {
            let example = names.clone().next().map(|name| format!("write `{}.{name}`", far.node));
            let error = place(self).error(format!("this names the node `{}`, but none of its outputs", far.node));
            self.problems.push(error.help(example.unwrap_or_else(|| "it has none".into())));
            return None;
        };
        let output = names.clone().position(|name| name == port);
        if output.is_none() {
            self.problems.push(no_port(place(self), format!("`{}` has no output", far.node), port, names));
        }
        Some(Source::Wire { node, output: output? })
    }

    /// The node, and its flow input unless that is the first.
    fn flow_target(
        &mut self,
        nodes: &[CheckedNode],
        far: &PortRef,
        place: impl Fn(&Self) -> Place,
    ) -> Option<(NodeId, Option<&'static str>)> {
        let node = self.far_node(nodes, far, &place)?;
        let entries = nodes[node].entries;
        let help = match (far.port.as_deref(), nodes[node].has_flow_input()) {
            (None | Some("in"), true) => return Some((node, None)),
            (Some(port), true) if let Some(&entry) = entries.iter().find(|&&it| it == port) => {
                return Some((node, Some(entry)));
            }
            (Some(_), true) if matches!(nodes[node].meaning, Meaning::LeftOut) => return None,
            (Some(_), true) if entries.len() > 1 => listing(entries.iter().copied()),
            (Some(_), true) => format!("it has only one, so write just `{}`", far.node),
            _ if nodes[node].is_pure() => "it is evaluated whenever one of its outputs is needed".into(),
            _ => "it is an event, so it starts flows of its own".into(),
        };
        let port = far.port.as_ref().map(|port| format!(" `{port}`")).unwrap_or_default();
        self.problems.push(place(self).error(format!("`{}` has no flow input{port}", far.node)).help(help));
        None
    }

    /// All nodes, each after the pure nodes that it takes values from. A wire that closes a circle is reported and cut.
    pub(super) fn evaluation_order(&mut self, nodes: &mut [CheckedNode]) -> Vec<NodeId> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Ahead,
            Open { depth: usize },
            Done,
        }
        let mut visits = vec![Visit::Ahead; nodes.len()];
        let (mut order, mut path) = (Vec::with_capacity(nodes.len()), Vec::new());
        for root in 0..nodes.len() {
            if visits[root] == Visit::Ahead {
                visits[root] = Visit::Open { depth: 0 };
                path.push((root, 0));
            }
            while let Some((node, next)) = path.last_mut() {
                let (node, input) = (*node, std::mem::replace(next, *next + 1));
                match nodes[node].inputs.get(input).map(|input| &input.source) {
                    Some(&Source::Wire { node: far, .. }) if nodes[far].is_pure() => match visits[far] {
                        Visit::Ahead => {
                            visits[far] = Visit::Open { depth: path.len() };
                            path.push((far, 0));
                        }
                        Visit::Open { depth } => {
                            self.report_circle(nodes, &path[depth..], node, input);
                            nodes[node].inputs[input].source = Source::Loose;
                        }
                        Visit::Done => {}
                    },
                    Some(_) => {}
                    None => {
                        visits[node] = Visit::Done;
                        order.push(node);
                        path.pop();
                    }
                }
            }
        }
        order
    }

    fn report_circle(&mut self, nodes: &[CheckedNode], circle: &[(NodeId, usize)], node: NodeId, input: usize) {
        const MOST_NAMED: usize = 8;
        let names: Vec<_> = circle.iter().take(MOST_NAMED).map(|&(node, _)| format!("`{}`", nodes[node].id)).collect();
        let more = if circle.len() > MOST_NAMED { " and more" } else { "" };
        let place = self.place(nodes[node].id).key("from").key(nodes[node].inputs[input].name);
        let error = place.error(format!("this value depends on itself: a cycle through {}{more}", names.join(", ")));
        self.problems.push(error.help("to use the result of an earlier moment, keep it in a variable"));
    }
}
