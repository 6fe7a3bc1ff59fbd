//! Functions, sides and tasks: flows that begin, wait for and end each other.

use super::flow::{Frame, Role, State, Then};
use super::value::Val;
use super::waits::Task;
use super::{Evaluator, Node, Walk};
use crate::project::Keys;
use crate::types::Declared;

type Outputs = Vec<(String, Val)>;

impl<'a> Evaluator<'a> {
    /// A function's `inputs` or `outputs`.
    pub(super) fn ports(&self, graph: usize, function: &str, side: &str) -> Vec<Declared> {
        let declaration = self.graphs[graph].table.inner("functions", function).and_then(|it| it.as_table());
        declaration.map(|it| self.shapes.declared(it, side)).unwrap_or_default()
    }

    /// The graph and the name of the function that a node names, and whether it is called through an object.
    pub(super) fn callee(&self, frame: &Frame, node: Node<'a>) -> (usize, &'a str, bool) {
        let name = node.table.text("function");
        let Some((graph, name)) = name.split_once('.').and_then(|(id, name)| Some((self.graph(id)?, name))) else {
            return (frame.graph, name, false);
        };
        (graph, name, self.graphs[graph].table.flag("library") != Some(true))
    }

    /// Whether a `call` node has no flow ports.
    pub(super) fn is_pure_call(&self, frame: &Frame, node: Node<'a>) -> bool {
        let (graph, name, through_object) = self.callee(frame, node);
        let declaration = self.graphs[graph].table.inner("functions", name).and_then(|it| it.as_table());
        !through_object && declaration.is_some_and(|it| it.flag("pure") == Some(true))
    }

    pub(super) fn arguments(
        &mut self,
        flow: usize,
        frame: &Frame<'a>,
        node: Node<'a>,
        inputs: &[Declared],
    ) -> Walk<Outputs> {
        let mut argument = |it: &Declared| {
            Ok((
                it.name.clone(),
                self.given(flow, frame, node, &it.name, &it.ty)?.unwrap_or_else(|| self.shapes.initial(it)),
            ))
        };
        inputs.iter().map(&mut argument).collect()
    }

    /// The frame that the function of a `call` node begins with.
    fn begin_call(&mut self, flow: usize, caller: &Frame<'a>, node: Node<'a>) -> Walk<Frame<'a>> {
        let (graph, name, _) = self.callee(caller, node);
        let arguments = self.arguments(flow, caller, node, &self.ports(graph, name, "inputs"))?;
        let nodes = |kind| {
            let enabled = self.graphs[graph].nodes.values().filter(|it| !it.is_disabled());
            enabled.filter(move |it| it.kind == kind && it.table.text("function") == name)
        };
        let mut frame = Frame { function: Some((name, Some(node))), ..self.frame(graph) };
        let Some(&begin) = nodes("on_call").next() else { return Ok(frame) };
        frame.give(begin, arguments);
        let only_return = nodes("return").next().filter(|_| nodes("return").count() == 1);
        frame.next = begin.next("out").or(only_return.map(|it| (it.id, "")));
        Ok(frame)
    }

    pub(super) fn call_pure(&mut self, flow: usize, caller: &Frame<'a>, node: Node<'a>) -> Walk<Outputs> {
        let frame = self.begin_call(flow, caller, node)?;
        Ok(self.run_frames(flow, &mut vec![frame])?.expect("a pure function does not wait"))
    }

    pub(super) fn branch_out(&mut self, flow: usize, frame: &mut Frame<'a>, node: Node<'a>) -> Walk<Then<'a>> {
        let behavior = self.flows[flow].behavior;
        let copy =
            |frame: &Frame<'a>, output: &str| Frame { next: node.next(output), inside: Vec::new(), ..frame.clone() };
        match node.kind {
            "call" => return self.call(flow, frame, node),
            "return" => {
                let outputs = self.ports(frame.graph, node.table.text("function"), "outputs");
                return Ok(Then::Return(Some(self.arguments(flow, frame, node, &outputs)?)));
            }
            "start_task" => {
                let task = self.add_flow(behavior, Role::Task(node.table.text("name")), copy(frame, "task"))?;
                self.run(task)?;
                frame.next = node.next("out");
            }
            "cancel" => {
                self.cancel(flow, node.table.text("name"));
                frame.next = node.next("out");
            }
            _ => {
                frame.next = node.next("done");
                for number in node.steps() {
                    let side =
                        self.add_flow(behavior, Role::Side { parent: flow, number }, copy(frame, &number.to_string()))?;
                    self.run(side)?;
                    if node.kind == "race" && matches!(self.flows[side].state, State::Ended) {
                        self.sides_of(flow).into_iter().for_each(|it| self.abort(it));
                        frame.give(node, [("winner", Val::Int(number))]);
                        break;
                    }
                }
                if !self.sides_of(flow).is_empty() {
                    return Ok(Then::Wait(State::Joining(node)));
                }
            }
        }
        Ok(Then::Next)
    }

    fn call(&mut self, flow: usize, frame: &mut Frame<'a>, node: Node<'a>) -> Walk<Then<'a>> {
        let (graph, name, through_object) = self.callee(frame, node);
        let begun = self.begin_call(flow, frame, node)?;
        if !through_object {
            return Ok(Then::Call(begun));
        }
        let object = self.object_input(flow, frame, node)?.filter(|&it| self.is_active(it));
        let is_beginning = |it: &Node| it.kind == "on_call" && it.table.text("function") == name;
        let is_heard = self.graphs[graph].events.iter().any(is_beginning);
        let Some(behavior) = object.and_then(|it| self.behavior_on(it, graph)).filter(|_| is_heard) else {
            self.fail(frame, node);
            return Ok(Then::Next);
        };
        let since = self.moment();
        let callee = self.add_flow(behavior, Role::Callee { caller: flow }, begun)?;
        self.run(callee)?;
        let State::Answered(outputs) = std::mem::replace(&mut self.flows[flow].state, State::Running) else {
            return Ok(Then::Wait(State::Calling(node, since)));
        };
        frame.give(node, outputs);
        frame.next = node.next("out");
        Ok(Then::Next)
    }

    fn fail(&self, frame: &mut Frame<'a>, call: Node<'a>) {
        let (graph, name, _) = self.callee(frame, call);
        frame.give(call, self.ports(graph, name, "outputs").into_iter().map(|it| (it.name, self.shapes.blank(&it.ty))));
        frame.next = call.next("failed");
    }

    /// Those that have not ended.
    fn sides_of(&self, flow: usize) -> Vec<usize> {
        let is_side = |&it: &usize| matches!(self.flows[it].role, Role::Side { parent, .. } if parent == flow);
        (flow..self.flows.len()).filter(is_side).filter(|&it| !matches!(self.flows[it].state, State::Ended)).collect()
    }

    /// A flow has come to its end, and what waits for it goes on.
    pub(super) fn finish(&mut self, flow: usize, outputs: Outputs) -> Walk {
        self.flows[flow].state = State::Ended;
        match self.flows[flow].role {
            Role::Event | Role::Task(_) => {}
            Role::Side { parent, number } => {
                let State::Joining(node) = self.flows[parent].state else { return Ok(()) };
                if node.kind == "race" {
                    self.sides_of(parent).into_iter().for_each(|it| self.abort(it));
                    self.flows[parent].top().give(node, [("winner", Val::Int(number))]);
                }
                if self.sides_of(parent).is_empty() {
                    return self.run(parent);
                }
            }
            Role::Callee { caller } => match self.flows[caller].state {
                State::Running => self.flows[caller].state = State::Answered(outputs),
                State::Calling(node, since) => {
                    let frame = self.flows[caller].top();
                    frame.give(node, outputs);
                    frame.next = node.next("out");
                    if self.is_awake(self.flows[caller].behavior) {
                        return self.run(caller);
                    }
                    self.go_on_later(caller, since);
                }
                _ => {}
            },
        }
        Ok(())
    }

    /// Its wait has begun with its call.
    fn go_on_later(&mut self, flow: usize, since: usize) {
        self.flows[flow].state = State::Sleeping;
        self.sleep_since(since, self.flows[flow].behavior, Task::Flow(flow), 0.0);
    }

    /// Ends a flow before its time, with its sides. What has called it through an object fails.
    pub(super) fn abort(&mut self, flow: usize) {
        if matches!(std::mem::replace(&mut self.flows[flow].state, State::Ended), State::Ended) {
            return;
        }
        self.forget_wait(flow);
        self.sides_of(flow).into_iter().for_each(|side| self.abort(side));
        if let Role::Callee { caller } = self.flows[flow].role
            && let State::Calling(node, since) = self.flows[caller].state
        {
            let mut frame = self.flows[caller].top().clone();
            self.fail(&mut frame, node);
            *self.flows[caller].top() = frame;
            self.go_on_later(caller, since);
        }
    }

    /// The flow that this one is a side or a call of, while that waits for it.
    fn above(&self, flow: usize) -> Option<usize> {
        let (Role::Side { parent: above, .. } | Role::Callee { caller: above }) = self.flows[flow].role else {
            return None;
        };
        Some(above).filter(|&it| !matches!(self.flows[it].state, State::Ended))
    }

    fn cancel(&mut self, flow: usize, name: &str) {
        let running = (0..self.flows.len()).filter(|&it| matches!(self.flows[it].state, State::Running));
        let spared: Vec<_> = running.flat_map(|it| std::iter::successors(Some(it), |&it| self.above(it))).collect();
        for other in (0..self.flows.len()).filter(|it| !spared.contains(it)) {
            let is_meant = match self.flows[other].role {
                Role::Side { .. } => false,
                Role::Task(it) => name.is_empty() || it == name,
                _ => name.is_empty(),
            };
            if is_meant && self.flows[other].behavior == self.flows[flow].behavior {
                self.abort(other);
            }
        }
    }
}
