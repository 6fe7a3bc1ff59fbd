//! Functions, calls and messages.

use spindle_formats::Table;

use super::maker::{Body, Maker, Next, Term, named, wire, written};
use super::{Function, Outline, declarations};
use crate::project::{Keys, table};
use crate::types::Ty;

impl<'a> Maker<'a> {
    /// Makes a function's nodes, and gives its declaration.
    pub(super) fn function(&mut self, function: &'a Function) -> Table {
        let id = self.node("on_call", table!("function" => function.name.clone()), vec![]);
        self.body = Body { function: Some((function, id.clone())), room: self.dice.below(7), ..Body::default() };
        (0..3).for_each(|_| self.offer_declared(&id, &function.inputs));
        let last = if self.dice.one_in(8) { None } else { self.give_back() };
        let last = if self.dice.one_in(4) { self.recursion(function, &id, last) } else { last };
        if self.body.room > 0 || self.dice.flip() {
            let first = self.flow(last);
            self.then(&id, "out", first);
        }
        let mut declaration =
            table!("inputs" => declarations(&function.inputs), "outputs" => declarations(&function.outputs));
        declaration
            .extend([("pure", function.pure), ("public", function.public)].map(|(key, it)| (key.into(), it.into())));
        declaration
    }

    /// A `return`, in a function.
    pub(super) fn give_back(&mut self) -> Next {
        let function = self.body.function.as_ref()?.0;
        let outputs = self.arguments(&function.outputs, 2);
        Some(self.node("return", table!("function" => function.name.clone()), outputs))
    }

    /// A function calls itself while its `depth` is above 0, and gives back something of what that gave.
    fn recursion(&mut self, function: &'a Function, begin: &str, next: Next) -> Next {
        let depth = self.operator("subtract", [wire(begin, "depth"), written(1)]);
        let (id, has_flow) = self.call_node(self.outline, function, depth, 1);
        let known = self.body.outputs.len();
        (0..4).for_each(|_| self.offer_declared(&id, &function.outputs));
        let mut first = self.give_back();
        self.body.outputs.truncate(known);
        if has_flow {
            self.then(&id, "out", first.replace(id.clone()));
        }
        let condition = self.operator("greater", [wire(begin, "depth"), written(0)]);
        self.fork(condition, first, next)
    }

    /// The functions that can be called without closing a circle: those that come later in the plan.
    fn callable(&self) -> impl Iterator<Item = (&'a Outline, &'a Function)> + use<'a> {
        let all =
            self.plan.graphs.iter().flat_map(|graph| graph.functions.iter().map(move |function| (graph, function)));
        let (own, caller, pure) = (self.outline, self.body.function.as_ref().map(|&(it, _)| it), self.is_pure());
        let first =
            caller.and_then(|caller| all.clone().position(|(_, it)| std::ptr::eq(it, caller))).map_or(0, |it| it + 1);
        all.skip(first).filter(
            move |(graph, it)| if graph.library || graph.id == own.id { it.pure || !pure } else { it.public && !pure },
        )
    }

    /// Also gives whether the node has flow ports.
    fn call_node(&mut self, graph: &Outline, function: &Function, depth: Term, values: u8) -> (String, bool) {
        let is_own = graph.id == self.outline.id;
        let through_object = !graph.library && (!is_own || (function.public && !function.pure && self.dice.flip()));
        let name =
            if is_own && !through_object { function.name.clone() } else { format!("{}.{}", graph.id, function.name) };
        let object = if through_object { self.someone() } else { Vec::new() };
        let inputs = [object, named([("depth", depth)]), self.arguments(&function.inputs[1..], values)].concat();
        let id = self.node("call", table!("function" => name), inputs);
        if through_object {
            let failed = self.log(written("failed"), None);
            self.then(&id, "failed", failed);
        }
        (id, through_object || !function.pure)
    }

    pub(super) fn pure_call(&mut self, ty: &Ty, values: u8) -> Option<Term> {
        let near = self.callable().filter(|(graph, it)| it.pure && (graph.library || graph.id == self.outline.id));
        let outputs = near.flat_map(|(graph, it)| it.outputs.iter().map(move |output| (graph, it, output)));
        let (graph, function, output) = self.dice.any(outputs.filter(|(.., it)| it.ty == *ty).collect::<Vec<_>>())?;
        let depth = self.small();
        let (id, _) = self.call_node(graph, function, depth, values);
        self.offer_declared(&id, &function.outputs);
        Some(wire(&id, &output.name))
    }

    pub(super) fn call(&mut self, mut next: Next) -> Next {
        let callable = self.callable();
        let Some((graph, function)) = self.dice.any(callable) else { return next };
        let depth = self.small();
        let (id, has_flow) = self.call_node(graph, function, depth, 2);
        self.offer_declared(&id, &function.outputs);
        for output in &function.outputs {
            next = self.show(wire(&id, &output.name), &output.ty, next);
        }
        if has_flow {
            self.then(&id, "out", next.replace(id.clone()));
        }
        next
    }

    pub(super) fn message(&mut self, next: Next) -> Next {
        let (message, fields) = self.dice.any(&self.plan.shapes.messages)?;
        let settings = table!("message" => message.clone());
        let (kind, to) = match self.dice.below(6) {
            0 | 1 => {
                let id = self.node("wait_for_message", settings, vec![]);
                self.offer_declared(&id, fields);
                let heard = self.dice.any(fields).map_or("sender", |field| &field.name);
                let next = self.log(wire(&id, heard), next);
                self.then(&id, "out", next);
                return Some(id);
            }
            2 => ("send_to_all", vec![]),
            3 => ("send_to_tag", named([("tag", written(self.dice.pick(&["a", "b"])))])),
            _ => ("send", self.someone()),
        };
        let inputs = [to, self.arguments(fields, 2)].concat();
        let send = self.step(kind, settings, inputs, next.clone());
        if self.dice.one_in(20) { send } else { self.paid("game.rations", send, next) }
    }

    /// Lets values be wired from what an event node's settings make it give.
    pub(super) fn offer_heard(&mut self, id: &str) {
        let node = self.nodes.section(id).clone();
        if let Some(fields) = self.plan.shapes.messages.get(node.text("message")) {
            (0..3).for_each(|_| self.offer_declared(id, fields));
        }
        let name = node.text("variable").rsplit('.').next().unwrap_or_default();
        if let Some(it) = self.outline.variables.iter().chain(&self.plan.shared).find(|it| it.name == name) {
            (0..2).for_each(|_| self.offer(id, [("value", it.ty.clone()), ("previous", it.ty.clone())]));
        }
    }
}
