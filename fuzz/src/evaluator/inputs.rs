//! The values of inputs: written, or worked out anew from the nodes that they are wired from.

use super::arithmetic::{BINARY, UNARY, binary, unary};
use super::flow::Frame;
use super::value::Val;
use super::{Evaluator, Node, Walk, unknown};
use crate::project::{Keys, far_end};
use crate::types::Ty;

/// Where a variable is kept.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Frame,
    Behavior(usize),
    Run,
    /// Behind a reference to an object that is gone, or lacks the behavior.
    Nowhere,
}

impl<'a> Evaluator<'a> {
    /// The node and the output that an input is wired from.
    pub(super) fn source(&self, frame: &Frame, node: Node<'a>, name: &str) -> Option<(Node<'a>, &'a str)> {
        let (id, output) = far_end(node.table.inner("from", name)?);
        Some((self.graphs[frame.graph].nodes[id], output))
    }

    /// An input whose type is that of its wire or value.
    pub(super) fn input(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>, name: &str) -> Walk<Val> {
        let Some((source, output)) = self.source(frame, node, name) else {
            return node
                .table
                .inner("with", name)
                .and_then(Val::evident)
                .map_or_else(|| unknown("an input without a type"), Ok);
        };
        if source.is_disabled() && (source.spec.flows.is_empty() || source.kind == "call") {
            return unknown("a disabled value");
        }
        let value = self.deeper(|walker| walker.output(flow, frame, source, output))?;
        self.spend(value.size()).map(|()| value)
    }

    /// An input of a known type, if it has a wire or a value.
    pub(super) fn given(
        &mut self,
        flow: usize,
        frame: &Frame<'a>,
        node: Node<'a>,
        name: &str,
        ty: &Ty,
    ) -> Walk<Option<Val>> {
        if self.source(frame, node, name).is_some() {
            return Ok(Some(self.input(flow, frame, node, name)?.into(ty)));
        }
        Ok(node.table.inner("with", name).map(|value| self.shapes.read(ty, Some(value), &|_| None)))
    }

    pub(super) fn typed(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>, name: &str, ty: &Ty) -> Walk<Val> {
        let default = node.spec.inputs.iter().find(|it| it.name == name).and_then(|it| it.default.as_ref());
        Ok(match self.given(flow, frame, node, name, ty)? {
            Some(value) => value,
            None if name == "object" => Val::Object(Some(self.behaviors[self.flows[flow].behavior].object)),
            None => self.shapes.read(ty, default, &|_| None),
        })
    }

    /// An input that every node of its type has.
    pub(super) fn port(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>, name: &str) -> Walk<Val> {
        match node.spec.inputs.iter().find(|it| it.name == name).and_then(|it| it.ty.as_ref()) {
            Some(ty) => self.typed(flow, frame, node, name, &Ty::of(ty)),
            None => self.input(flow, frame, node, name),
        }
    }

    pub(super) fn all_ports(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>) -> Walk<Vec<Val>> {
        node.spec.inputs.iter().map(|it| self.port(flow, frame, node, it.name)).collect()
    }

    /// The object at the `object` input, unless that is none or gone.
    pub(super) fn object_input(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>) -> Walk<Option<usize>> {
        let reference = self.typed(flow, frame, node, "object", &Ty::Object)?;
        Ok(self.existing(&reference))
    }

    /// Where the variable of a node is kept, its name there, and its value.
    pub(super) fn variable(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>) -> Walk<(Home, &'a str, Val)> {
        let name = node.table.text("variable");
        let own =
            |walker: &Self, it: usize, name| (Home::Behavior(it), name, walker.behaviors[it].variables[name].clone());
        if let Some(value) = frame.locals.get(name) {
            return Ok((Home::Frame, name, value.clone()));
        }
        let Some((graph, name)) = name.split_once('.').and_then(|(id, name)| Some((self.graph(id)?, name))) else {
            return Ok(self
                .shared
                .get(name)
                .map_or_else(|| own(self, self.flows[flow].behavior, name), |it| (Home::Run, name, it.clone())));
        };
        Ok(match self.object_input(flow, frame, node)?.and_then(|it| self.behavior_on(it, graph)) {
            Some(behavior) => own(self, behavior, name),
            None => {
                let declared = self.graphs[graph].variables.iter().find(|it| it.name == name).expect("it is declared");
                (Home::Nowhere, name, self.shapes.blank(&declared.ty))
            }
        })
    }

    pub(super) fn store(&mut self, frame: &mut Frame, home: Home, name: &str, value: Val) {
        let variables = match home {
            Home::Frame => &mut frame.locals,
            Home::Behavior(it) => &mut self.behaviors[it].variables,
            Home::Run => &mut self.shared,
            Home::Nowhere => return,
        };
        variables.insert(name.into(), value);
    }

    fn output(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>, output: &'a str) -> Walk<Val> {
        if let Some(value) = frame.given.get(&(node.id, output.into())) {
            return Ok(value.clone());
        }
        match node.kind {
            "get_variable" => Ok(self.variable(flow, frame, node)?.2),
            "reroute" => self.input(flow, frame, node, "value"),
            "expression" => self.expression(flow, frame, node),
            "format" => self.format(flow, frame, node),
            "call" if self.is_pure_call(frame, node) => Ok(self
                .call_pure(flow, frame, node)?
                .into_iter()
                .find(|(name, _)| name == output)
                .expect("it is declared")
                .1),
            "properties" if node.table.list("set").is_empty() => {
                let object = self.object_input(flow, frame, node)?;
                self.property(object, output)
            }
            kind if !node.spec.flows.is_empty() || ["call", "properties"].contains(&kind) => {
                let ty = self.type_of_output(flow, frame, node, output)?;
                Ok(self.shapes.read(&ty, None, &|_| None))
            }
            kind => match self.collection_value(flow, frame, node, output)? {
                Some(value) => Ok(value),
                None => {
                    let inputs = self.all_ports(flow, frame, node)?;
                    self.compute(flow, kind, inputs, output)
                }
            },
        }
    }

    /// For a flow node that has not given anything yet.
    fn type_of_output(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>, output: &str) -> Walk<Ty> {
        if let Some(ty) = node.spec.outputs.iter().find(|it| it.name == output).and_then(|it| it.ty.as_ref()) {
            return Ok(Ty::of(ty));
        }
        let declared = match node.kind {
            "properties" => return Ok(self.property(None, output)?.ty()),
            "on_change" => return Ok(self.variable(flow, frame, node)?.2.ty()),
            "on_message" | "wait_for_message" if output == "sender" => return Ok(Ty::Object),
            "on_message" | "wait_for_message" => self.shapes.messages[node.table.text("message")].clone(),
            "call" | "on_call" => {
                let (graph, name, _) = self.callee(frame, node);
                self.ports(graph, name, if node.kind == "call" { "outputs" } else { "inputs" })
            }
            _ => return self.type_of_collection_output(flow, frame, node, output),
        };
        Ok(declared.into_iter().find(|it| it.name == output).expect("it is declared").ty)
    }

    fn format(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>) -> Walk<Val> {
        let (mut rest, mut text) = (node.table.text("template"), String::new());
        while let Some(first) = rest.chars().next() {
            if rest.starts_with("{{") || rest.starts_with("}}") {
                text.push(first);
                rest = &rest[2..];
            } else if let Some((hole, after)) = rest.strip_prefix('{').and_then(|it| it.split_once('}')) {
                let (name, shape) = hole.split_once(':').unwrap_or((hole, "1"));
                let value = self.input(flow, frame, node, name)?;
                let width = shape.trim_start_matches(['<', '>']).parse().ok().filter(|_| !shape.starts_with('0'));
                let Some(width) = width.map(|it| if hole == name { 0 } else { it }) else { return unknown("decimals") };
                let pads_start = shape.starts_with('>') || (value.ty().is_number() && !shape.starts_with('<'));
                let shown = self.show(&value);
                text += &if pads_start { format!("{shown:>width$}") } else { format!("{shown:<width$}") };
                rest = after;
            } else {
                text.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
        Ok(Val::Text(text))
    }

    /// An output of a node without flow ports or settings, given its inputs in order.
    pub(super) fn compute(&mut self, flow: usize, kind: &str, inputs: Vec<Val>, output: &str) -> Walk<Val> {
        Ok(match (kind, &inputs[..]) {
            (_, [a]) if UNARY.contains(&kind) => unary(kind, a.clone()),
            (_, [a, b]) if BINARY.contains(&kind) && (a.ty() == b.ty() || a.ty().is_number() || b.ty().is_number()) => {
                binary(kind, a.clone(), b.clone())
            }
            ("select", [condition, a, b]) if a.ty() == b.ty() || a.ty().is_number() => {
                if condition.holds() {
                    a.clone().beside(b)
                } else {
                    b.clone().beside(a)
                }
            }
            ("make_vec2", [x, y]) => Val::Vec2([x.float(), y.float()]),
            ("split_vec2", [a]) => Val::Float(a.halves()[usize::from(output == "y")]),
            _ => return self.ask_about_the_world(flow, kind, &inputs, output),
        })
    }
}
