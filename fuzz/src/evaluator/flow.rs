//! Running a flow: following its wires, with a stack of the calls, loops and sequences that it is in.

use std::collections::BTreeMap;

use super::value::Val;
use super::waits::{Task, has_reached};
use super::{Evaluator, Node, Variables, Walk, unknown};
use crate::play;
use crate::project::{Keys, far_end};
use crate::types::Ty;

/// A node, and one of its flow inputs.
pub(super) type Next<'a> = Option<(&'a str, &'a str)>;

pub(super) struct Flow<'a> {
    pub behavior: usize,
    pub role: Role<'a>,
    pub state: State<'a>,
    /// One for each call that it is in. While it runs they lie on the native stack.
    pub frames: Vec<Frame<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Event,
    Side {
        parent: usize,
        number: i64,
    },
    Task(&'a str),
    /// A function that was called through an object.
    Callee {
        caller: usize,
    },
}

#[derive(Clone)]
pub(super) enum State<'a> {
    Running,
    Sleeping,
    /// For a message, and since when.
    Listening(Node<'a>, usize),
    /// For its sides.
    Joining(Node<'a>),
    /// For a function of another behavior, and since when.
    Calling(Node<'a>, usize),
    /// While it is starting its sides, one has won. Or while it is starting a function, that has ended.
    Answered(Vec<(String, Val)>),
    Ended,
}

#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub graph: usize,
    pub next: Next<'a>,
    pub inside: Vec<Inside<'a>>,
    pub locals: Variables,
    /// What flow nodes last gave, by node and output.
    pub given: BTreeMap<(&'a str, String), Val>,
    /// The function that it runs, and the `call` node in the frame below if it has one.
    pub function: Option<(&'a str, Option<Node<'a>>)>,
}

/// A loop or sequence, and the rounds or steps that it has left.
#[derive(Clone)]
pub(super) struct Inside<'a> {
    node: Node<'a>,
    left: std::ops::Range<i64>,
    /// What `for_each` goes over.
    collection: Option<Val>,
}

/// What a flow does after a node.
pub(super) enum Then<'a> {
    /// It goes on at the frame's `next`.
    Next,
    Wait(State<'a>),
    Call(Frame<'a>),
    /// With the outputs that a `return` gives.
    Return(Option<Vec<(String, Val)>>),
}

impl<'a> Node<'a> {
    pub(super) fn next(self, output: &str) -> Next<'a> {
        self.table.inner("then", output).map(far_end)
    }

    pub(super) fn is_disabled(self) -> bool {
        self.table.flag("disabled") == Some(true)
    }

    /// Its wired outputs that are numbers, in order.
    pub(super) fn steps(self) -> Vec<i64> {
        let mut steps: Vec<_> = self.table.entries("then").filter_map(|(output, _)| output.parse().ok()).collect();
        steps.sort_unstable();
        steps
    }
}

impl<'a> Frame<'a> {
    pub(super) fn give(&mut self, node: Node<'a>, values: impl IntoIterator<Item = (impl Into<String>, Val)>) {
        self.given.extend(values.into_iter().map(|(output, value)| ((node.id, output.into()), value)));
    }
}

impl<'a> Flow<'a> {
    pub(super) fn top(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a flow that waits has a frame")
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn frame(&self, graph: usize) -> Frame<'a> {
        let locals = self.graphs[graph].variables.iter().filter(|it| it.local);
        let locals = locals.map(|it| (it.name.clone(), self.shapes.initial(it))).collect();
        Frame { graph, next: None, inside: Vec::new(), locals, given: BTreeMap::new(), function: None }
    }

    pub(super) fn add_flow(&mut self, behavior: usize, role: Role<'a>, frame: Frame<'a>) -> Walk<usize> {
        self.flows.push(Flow { behavior, role, state: State::Running, frames: vec![frame] });
        if self.flows.len().is_multiple_of(64)
            && self.flows.iter().filter(|it| !matches!(it.state, State::Ended)).count() > play::WAITS as usize / 4
        {
            return unknown("too much work");
        }
        Ok(self.flows.len() - 1)
    }

    /// Runs a flow until it waits or ends.
    pub(super) fn run(&mut self, flow: usize) -> Walk {
        self.deeper(|walker| {
            walker.flows[flow].state = State::Running;
            let mut frames = std::mem::take(&mut walker.flows[flow].frames);
            let outputs = walker.run_frames(flow, &mut frames)?;
            walker.flows[flow].frames = frames;
            outputs.map_or(Ok(()), |outputs| walker.finish(flow, outputs))
        })
    }

    /// Gives what the outermost function gives if the flow ends, and none if it waits.
    pub(super) fn run_frames(&mut self, flow: usize, frames: &mut Vec<Frame<'a>>) -> Walk<Option<Vec<(String, Val)>>> {
        loop {
            self.spend(1)?;
            let frame = frames.last_mut().expect("a flow has a frame");
            let then = match frame.next.take() {
                Some((id, input)) => self.enter(flow, frame, self.graphs[frame.graph].nodes[id], input)?,
                None if frame.inside.is_empty() => Then::Return(None),
                None => self.go_round(flow, frame)?,
            };
            match then {
                Then::Next => {}
                Then::Call(frame) => frames.push(frame),
                Then::Wait(state) => {
                    self.flows[flow].state = state;
                    return Ok(None);
                }
                Then::Return(outputs) => {
                    let ended = frames.pop().expect("a flow has a frame");
                    let declared =
                        ended.function.map(|(name, _)| self.ports(ended.graph, name, "outputs")).unwrap_or_default();
                    let outputs = outputs.unwrap_or_else(|| {
                        declared.iter().map(|it| (it.name.clone(), self.shapes.initial(it))).collect()
                    });
                    let Some((caller, call)) = frames.last_mut().zip(ended.function.and_then(|(_, call)| call)) else {
                        return Ok(Some(outputs));
                    };
                    caller.give(call, outputs);
                    caller.next = call.next("out");
                }
            }
        }
    }

    fn enter(&mut self, flow: usize, frame: &mut Frame<'a>, node: Node<'a>, input: &'a str) -> Walk<Then<'a>> {
        if node.is_disabled() {
            if node.table.entries("then").any(|(output, _)| !node.spec.flows.contains(&output)) {
                return unknown("a disabled node with outputs of its own");
            }
            let usual =
                ["out", "done", "default", "false", "missing"].into_iter().find(|it| node.spec.flows.contains(it));
            frame.next = node.next(usual.or(node.spec.flows.first().copied()).unwrap_or("out"));
            return Ok(Then::Next);
        }
        if let Some(depth) = frame.inside.iter().position(|inside| inside.node.id == node.id) {
            frame.inside.truncate(depth);
        }
        let (mut left, mut collection) = (0..i64::MAX, None);
        let output = match node.kind {
            "reroute_flow" => "out".into(),
            "branch" => self.typed(flow, frame, node, "condition", &Ty::Bool)?.holds().to_string(),
            "switch" => {
                let value = self.input(flow, frame, node, "value")?;
                let case = self.show(&value);
                if node.next(&case).is_some() { case } else { "default".into() }
            }
            "do_once" | "gate" | "flip_flop" | "cooldown" => self.latch(flow, frame, node, input)?.into(),
            "while" | "sequence" | "for_range" | "for_each" => {
                if node.kind == "for_range" {
                    left = self.typed(flow, frame, node, "start", &Ty::Int)?.int()
                        ..self.typed(flow, frame, node, "end", &Ty::Int)?.int();
                } else if node.kind == "for_each" {
                    collection = self.collection(flow, frame, node)?;
                }
                frame.inside.push(Inside { node, left, collection });
                return Ok(Then::Next);
            }
            "break" => {
                let Some(depth) = frame.inside.iter().rposition(|it| it.node.kind != "sequence") else {
                    return unknown("a stray break");
                };
                frame.next = frame.inside.drain(depth..).next().and_then(|it| it.node.next("done"));
                return Ok(Then::Next);
            }
            "wait" | "wait_until" | "wait_for_message" => return self.wait(flow, frame, node),
            "call" | "return" | "side_by_side" | "race" | "start_task" | "cancel" => {
                return self.branch_out(flow, frame, node);
            }
            _ => self.act(flow, frame, node)?.into(),
        };
        frame.next = node.next(&output);
        Ok(Then::Next)
    }

    fn wait(&mut self, flow: usize, frame: &mut Frame<'a>, node: Node<'a>) -> Walk<Then<'a>> {
        frame.next = node.next("out");
        let seconds = match node.kind {
            "wait" => self.typed(flow, frame, node, "seconds", &Ty::Float)?.float(),
            "wait_for_message" => return Ok(Then::Wait(State::Listening(node, self.steps[1]))),
            _ if self.typed(flow, frame, node, "condition", &Ty::Bool)?.holds() => return Ok(Then::Next),
            _ => {
                frame.next = Some((node.id, ""));
                0.0
            }
        };
        self.sleep(self.flows[flow].behavior, Task::Flow(flow), seconds);
        Ok(Then::Wait(State::Sleeping))
    }

    /// Gives the output to go on at, which is empty for none.
    fn latch(&mut self, flow: usize, frame: &mut Frame<'a>, node: Node<'a>, input: &str) -> Walk<&'static str> {
        let (behavior, key) = (self.flows[flow].behavior, (frame.graph, node.id));
        let old = self.behaviors[behavior].memory.remove(&key);
        let is_set =
            old.as_ref().map_or(node.kind == "gate" && node.table.flag("starts_closed") != Some(true), Val::holds);
        let (new, output) = match (node.kind, input) {
            (_, "reset") => return Ok(""),
            ("do_once", _) => (Val::Bool(true), if is_set { "" } else { "out" }),
            ("flip_flop", _) => (Val::Bool(!is_set), if is_set { "b" } else { "a" }),
            ("gate", "open" | "close" | "toggle") => (Val::Bool(input == "open" || (input == "toggle" && !is_set)), ""),
            ("gate", _) => (Val::Bool(is_set), if is_set { "out" } else { "" }),
            _ => {
                let now = self.seconds(self.follows_real_clock(self.behaviors[behavior].object));
                match old.filter(|end| !has_reached(now, end.float())) {
                    Some(end) => (end, "blocked"),
                    None => (Val::Float(now + self.port(flow, frame, node, "seconds")?.float().max(0.0)), "out"),
                }
            }
        };
        self.behaviors[behavior].memory.insert(key, new);
        Ok(output)
    }

    /// Begins the next round or step of the innermost loop or sequence, or leaves it.
    fn go_round(&mut self, flow: usize, frame: &mut Frame<'a>) -> Walk<Then<'a>> {
        let mut inside = frame.inside.pop().expect("the flow is inside something");
        let (node, mut output) = (inside.node, "body".to_owned());
        let stays = match node.kind {
            "sequence" => {
                let mut steps = node.steps().into_iter().filter(|step| inside.left.contains(step));
                let step = steps.next().unwrap_or(-1);
                let has_more = steps.next().is_some();
                (output, inside.left.start) = (step.to_string(), step + 1);
                has_more
            }
            "while" => self.typed(flow, frame, node, "condition", &Ty::Bool)?.holds(),
            _ => {
                let round = inside.left.next().and_then(|index| {
                    let entry = inside.collection.as_ref().map_or(Some(Vec::new()), |it| it.entry(index as usize))?;
                    Some([entry, vec![("index", Val::Int(index))]].concat())
                });
                round.map(|values| frame.give(node, values)).is_some()
            }
        };
        frame.next = node.next(if stays || node.kind == "sequence" { &output } else { "done" });
        frame.inside.extend(stays.then_some(inside));
        Ok(Then::Next)
    }
}
