//! What one instruction uses, and whether it keeps a lane out of a block.

use std::fmt;

use super::Plan;
use crate::bytecode::Decoded;
use crate::{Binding, Effects, Formula, Frame, Graph, GraphId, HandlerId, Kind, Op, Operand, Program, Register};

/// Why an event of a graph is never run in blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unbatched {
    pub obstacle: Obstacle,
    /// The instruction that it lies at.
    pub pc: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    SharedVariable,
    SharedHandle,
    OtherObject,
    Text,
    Collection,
    Function,
    Wait,
    Flows,
    Message,
    SideEffect,
    Behaviors,
    TooManyValues,
    /// It is one only where an earlier lane of the same block is changing the other object's values.
    ReadsOthers,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SharedVariable => "sets a shared variable that it also reads",
            Self::SharedHandle => "sets a shared text, list or map",
            Self::OtherObject => "changes an object through a reference",
            Self::Text => "makes a text",
            Self::Collection => "makes or changes a list or map",
            Self::Function => "calls a function that is large, or calls itself",
            Self::Flows => "starts or ends other flows",
            Self::Message => "sends a message",
            Self::Wait => "waits",
            Self::SideEffect => "has an effect outside its own object",
            Self::Behaviors => "asks or calls other behaviors",
            Self::ReadsOthers => "reads what another object of the crowd is changing",
            Self::TooManyValues => "needs more values at once than a block has room for",
        })
    }
}

pub(crate) struct Analysis<'a> {
    pub program: &'a Program,
    pub bindings: &'a [Binding],
    pub formulas: &'a [Option<Formula>],
    pub graph: &'a Graph,
    pub code: &'a [Decoded],
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(
        program: &'a Program,
        bindings: &'a [Binding],
        formulas: &'a [Option<Formula>],
        graph: GraphId,
        code: &'a [Decoded],
    ) -> Self {
        Self { program, bindings, formulas, graph: &program.graphs[usize::from(graph.0)], code }
    }

    /// The instructions of some handlers.
    pub(super) fn pcs(&self, handlers: &[HandlerId]) -> Vec<usize> {
        handlers.iter().flat_map(|handler| self.graph.code_of(handler.0 as usize)).collect()
    }

    /// The instructions of these handlers that keep instances out of blocks when they come to them.
    pub(crate) fn obstacles(&self, handlers: &[HandlerId], plan: Option<&Plan>) -> Vec<Unbatched> {
        let at = |pc: usize| {
            let reads_others = match self.code[pc].op {
                Op::Call => self.program.imports[self.code[pc].at(0)].inputs.contains(&Kind::Object),
                op => op.reads_another(),
            };
            let obstacle = self.obstacle(pc).filter(|_| !plan.is_some_and(|plan| plan.folded.contains(&pc)));
            Some(Unbatched { obstacle: obstacle.or(reads_others.then_some(Obstacle::ReadsOthers))?, pc })
        };
        self.pcs(handlers).into_iter().filter_map(at).collect()
    }

    /// About how long these handlers take, in plain instructions, if instances can run them in any order. That rules out
    /// even a loop, whose fault would silence the instances after it.
    pub(crate) fn weight_apart(&self, handlers: &[HandlerId]) -> Option<usize> {
        const FORMULA: usize = 40;
        /// Those of a large crowd are not in the nearest cache.
        const OWN_VALUE: usize = 3;
        let weight = |instruction: Decoded| match instruction.op {
            Op::Call => self.formulas[instruction.at(0)].map(|_| FORMULA),
            Op::End | Op::LoadArgument | Op::LoadSelf | Op::LoadClock | Op::LoadShared => Some(1),
            Op::LoadVariable | Op::StoreVariable | Op::AddToVariable | Op::LoadField | Op::StoreField => {
                Some(OWN_VALUE)
            }
            op => (op.evaluate([0; 3]).is_some() || (instruction.target().is_some() && !op.is_loop())).then_some(1),
        };
        self.pcs(handlers).into_iter().map(|pc| weight(self.code[pc])).sum()
    }

    /// Why the instruction at `pc` cannot run in a block.
    pub(super) fn obstacle(&self, pc: usize) -> Option<Obstacle> {
        let instruction = self.code[pc];
        if instruction.op == Op::StoreShared && self.shares_a_handle(pc) {
            return Some(Obstacle::SharedHandle);
        } else if instruction.op != Op::Call {
            return instruction.op.obstacle();
        }
        let Binding { reads, writes } = self.bindings[instruction.at(0)];
        let made = |kind: &Kind| match kind {
            Kind::Text => Some(Obstacle::Text),
            Kind::List(_) => Some(Obstacle::Collection),
            Kind::Int | Kind::Float | Kind::Object => None,
        };
        if writes != Effects::NONE {
            Some(Obstacle::SideEffect)
        } else if reads.meets(Effects::STORE) {
            Some(Obstacle::Behaviors)
        } else {
            self.program.imports[instruction.at(0)].outputs.iter().find_map(made)
        }
    }

    /// Whether the shared variable that is loaded or stored at `pc` holds a text or a list.
    pub(super) fn shares_a_handle(&self, pc: usize) -> bool {
        self.program.shared[self.code[pc].at(1)].initial.kind.is_handle()
    }

    /// The registers of the instruction at `pc`, each with whether it is written.
    pub(super) fn registers(&self, pc: usize) -> Vec<(Register, bool)> {
        let instruction = self.code[pc];
        let mut registers = Vec::new();
        for (operand, value) in instruction.values() {
            match operand {
                Operand::Read(_) => registers.push((value as Register, false)),
                Operand::Write(_) => registers.push((value as Register, true)),
                Operand::Import => {
                    let lists = self.graph.call_registers(&self.program.imports[value as usize], instruction.wide());
                    for (list, written) in lists.into_iter().zip([false, true]) {
                        registers.extend(list.iter().map(|&register| (register, written)));
                    }
                }
                Operand::Count => {
                    let pieces = &self.graph.lists[instruction.wide()..][..2 * value as usize];
                    registers.extend(pieces.as_chunks().0.iter().map(|&[_, register]| (register, false)));
                }
                Operand::Frame => {
                    let Frame { live, arguments, results, .. } = &self.graph.frames[value as usize];
                    let read = live.iter().map(|saved| &saved.register).chain(arguments);
                    registers.extend(read.map(|&it| (it, false)).chain(results.iter().map(|&it| (it, true))));
                }
                Operand::Reads | Operand::Writes => {
                    registers
                        .extend(self.graph.listed(value as usize).iter().map(|&it| (it, operand == Operand::Writes)));
                }
                _ => {}
            }
        }
        registers
    }
}
