//! Effect analysis: which part of an event's code can run in a block.
//!
//! A lane may stay for as long as it changes only its own variables and fields. It leaves at the first instruction
//! from which a side effect cannot be avoided, so that it has read as little as possible of what that depends on.

use std::fmt;

use super::registers::{COLUMNS, ColumnId, WRITABLE};
use super::{Mask, lanes_in};
use crate::bytecode::Decoded;
use crate::columns::ColumnSet;
use crate::{Binding, Effects, Frame, Graph, GraphId, HandlerId, Kind, Op, Operand, Program, Register};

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
    /// It is one only where the other object's values are being changed by the same block.
    ReadsOthers,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SharedVariable => "sets a shared variable",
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

/// An instruction as a block runs it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// With columns for its registers.
    pub instruction: Decoded,
    pub leaves: bool,
    /// The writable columns whose values are needed from here on.
    pub live: Mask,
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// One for each instruction of the graph.
    pub(super) points: Vec<Point>,
    /// The column of each register that the event's code uses.
    pub(super) columns: Vec<Option<ColumnId>>,
    /// The register of each writable column.
    writable: Vec<Register>,
    pub(super) constants: Vec<Register>,
    /// What any lane may write of its own, in a block or in its tail.
    pub(super) written_variables: ColumnSet,
    pub(super) written_fields: ColumnSet,
    /// What lanes may read in a block, beyond their own rows.
    pub(super) shared_reads: Vec<u16>,
    /// Whether a list is among those, which can change while its handle stays.
    pub(super) reads_shared_list: bool,
    pub(super) table_reads: Vec<GraphId>,
    pub host_reads: Effects,
    /// Whether a block's writes may have to be taken back.
    pub(super) needs_undo: bool,
}

impl Plan {
    pub(crate) fn new(
        program: &Program,
        bindings: &[Binding],
        graph: GraphId,
        code: &[Decoded],
        handlers: &[HandlerId],
    ) -> Result<Self, Unbatched> {
        let graph = &program.graphs[usize::from(graph.0)];
        let analysis = Analysis { program, bindings, graph, code };
        let pcs: Vec<_> = handlers.iter().flat_map(|handler| graph.code_of(handler.0 as usize)).collect();
        let mut plan = Self {
            points: code.iter().map(|&instruction| Point { instruction, leaves: false, live: 0 }).collect(),
            columns: vec![None; graph.registers.len() + graph.constants.len()],
            ..Self::default()
        };
        // Following only forward edges makes this one pass, and errs on the side of leaving later.
        for &pc in pcs.iter().rev() {
            let all_leave = code[pc].op != Op::End && code[pc].successors(pc).all(|next| plan.points[next].leaves);
            plan.points[pc].leaves = all_leave || analysis.obstacle(pc).is_some();
        }
        for handler in handlers {
            let entry = graph.code_of(handler.0 as usize).start;
            if plan.points[entry].leaves {
                return Err(analysis.first_obstacle(entry));
            }
        }
        for &pc in &pcs {
            plan.note(&analysis, pc)?;
        }
        if pcs.iter().any(|&pc| code[pc].op == Op::CallFunction) {
            let functions = (0..graph.handlers.len()).filter(|&index| graph.is_function(&graph.handlers[index]));
            functions.flat_map(|index| graph.code_of(index)).for_each(|pc| plan.note_writes(code[pc]));
        }
        let is_list = |&slot: &u16| matches!(program.shared[usize::from(slot)].initial.kind, Kind::List(_));
        plan.reads_shared_list = plan.shared_reads.iter().any(is_list);
        plan.find_live_columns(&analysis, &pcs)?;
        Ok(plan)
    }

    /// The registers that a lane needs if it goes on alone from `pc`.
    pub(crate) fn live_at(&self, pc: usize) -> impl Iterator<Item = Register> {
        lanes_in(self.points[pc].live).map(|column| self.writable[column])
    }

    fn note(&mut self, analysis: &Analysis, pc: usize) -> Result<(), Unbatched> {
        let (instruction, stays) = (analysis.code[pc], !self.points[pc].leaves);
        for (register, _) in analysis.registers(pc) {
            let constant = analysis.graph.constant(register).is_some();
            if self.columns[usize::from(register)].is_some() || (constant && !stays) {
                continue;
            }
            let (list, first, end) =
                if constant { (&mut self.constants, WRITABLE, COLUMNS) } else { (&mut self.writable, 0, WRITABLE) };
            if first + list.len() == end {
                return Err(Unbatched { obstacle: Obstacle::TooManyValues, pc });
            }
            self.columns[usize::from(register)] = Some(ColumnId((first + list.len()) as u16));
            list.push(register);
        }
        let operands = self.points[pc].instruction.operands.iter_mut().zip(instruction.op.operands());
        for (register, _) in operands.filter(|(_, it)| matches!(it, Operand::Read(_) | Operand::Write(_))) {
            *register = self.columns[usize::from(*register)].map_or(0, |column| column.0);
        }
        self.note_writes(instruction);
        match instruction.op {
            Op::LoadShared if stays => insert(&mut self.shared_reads, instruction.operands[1]),
            Op::LoadVariableOf | Op::IsRunning if stays => {
                insert(&mut self.table_reads, GraphId(instruction.operands[2]))
            }
            Op::Call if stays => self.host_reads = self.host_reads | analysis.bindings[instruction.at(0)].reads,
            _ => {}
        }
        let may_warn = matches!(instruction.op, Op::LoadVariableOf | Op::LoadFieldOf | Op::GetItem | Op::Call);
        let is_counted =
            instruction.op.is_loop() || matches!(instruction.op, Op::EqualText | Op::EqualList | Op::FindKey);
        self.needs_undo |= !stays || may_warn || is_counted;
        Ok(())
    }

    fn note_writes(&mut self, instruction: Decoded) {
        match instruction.op {
            Op::StoreVariable | Op::AddToVariable => self.written_variables.insert(instruction.at(1)),
            Op::StoreField => self.written_fields.insert(instruction.at(1)),
            _ => {}
        }
    }

    fn find_live_columns(&mut self, analysis: &Analysis, pcs: &[usize]) -> Result<(), Unbatched> {
        // A pass carries liveness over one more backward jump. Real loops nest far less deep than this.
        const MOST_PASSES: usize = 64;
        for _ in 0..MOST_PASSES {
            let mut changed = false;
            for &pc in pcs.iter().rev() {
                let mut masks = [0; 2];
                for (register, written) in analysis.registers(pc) {
                    masks[usize::from(written)] |= self.columns[usize::from(register)].map_or(0, ColumnId::bit);
                }
                let [read, written] = masks;
                let after = analysis.code[pc].successors(pc).fold(0, |live, next| live | self.points[next].live);
                let live = after & !written | read;
                changed |= std::mem::replace(&mut self.points[pc].live, live) != live;
            }
            if !changed {
                return Ok(());
            }
        }
        Err(Unbatched { obstacle: Obstacle::TooManyValues, pc: pcs[0] })
    }
}

pub(crate) fn obstacles(
    program: &Program,
    bindings: &[Binding],
    graph: GraphId,
    code: &[Decoded],
    handlers: &[HandlerId],
) -> Vec<Unbatched> {
    let graph = &program.graphs[usize::from(graph.0)];
    let analysis = Analysis { program, bindings, graph, code };
    let at = |pc: usize| {
        let reads_others = match code[pc].op {
            Op::Call => program.imports[code[pc].at(0)].inputs.contains(&Kind::Object),
            op => matches!(op, Op::LoadVariableOf | Op::LoadFieldOf),
        };
        Some(Unbatched { obstacle: analysis.obstacle(pc).or(reads_others.then_some(Obstacle::ReadsOthers))?, pc })
    };
    handlers.iter().flat_map(|handler| graph.code_of(handler.0 as usize)).filter_map(at).collect()
}

fn insert<T: Ord>(set: &mut Vec<T>, item: T) {
    if let Err(index) = set.binary_search(&item) {
        set.insert(index, item);
    }
}

struct Analysis<'a> {
    program: &'a Program,
    bindings: &'a [Binding],
    graph: &'a Graph,
    code: &'a [Decoded],
}

impl Analysis<'_> {
    /// Why the instruction at `pc` cannot run in a block.
    fn obstacle(&self, pc: usize) -> Option<Obstacle> {
        let instruction = self.code[pc];
        if instruction.op != Op::Call {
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

    /// One obstacle that a lane meets if it leaves at `pc`.
    fn first_obstacle(&self, mut pc: usize) -> Unbatched {
        loop {
            if let Some(obstacle) = self.obstacle(pc) {
                return Unbatched { obstacle, pc };
            }
            pc = self.code[pc].successors(pc).next().expect("what leaves without an obstacle leads to one");
        }
    }

    /// The registers of the instruction at `pc`, each with whether it is written.
    fn registers(&self, pc: usize) -> Vec<(Register, bool)> {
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
