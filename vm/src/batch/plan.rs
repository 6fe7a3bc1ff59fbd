//! Effect analysis: which part of an event's code can run in a block.
//!
//! A lane may stay for as long as it changes only its own variables and fields, or folds values into shared
//! variables. It leaves at the first instruction from which a side effect cannot be avoided, so that it has read as
//! little as possible of what that depends on.

use std::collections::BTreeSet;
use std::ops::Range;

use super::analysis::{Analysis, Obstacle, Unbatched};
use super::folds::{self, Fold, Link};
use super::ledger::MOST_ENTRIES;
use super::registers::{COLUMNS, ColumnId, WRITABLE};
use super::{Mask, lanes_in};
use crate::bytecode::Decoded;
use crate::columns::ColumnSet;
use crate::{Effects, GraphId, HandlerId, Kind, Op, Operand, Register};

/// An instruction as a block runs it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// With columns for its registers.
    pub instruction: Decoded,
    pub role: Role,
    /// The writable columns whose values are needed from here on.
    pub live: Mask,
}

/// What the running lanes do at an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Run,
    Leave,
    /// It is the load or the store of a fold, whose steps change the variable itself.
    Skip,
    /// It is a step of a fold, in which the carrier stands for the variable. Without one, it is a plain store.
    PutOff {
        variable: u16,
        carrier: Option<Register>,
    },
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
    /// The stores of shared variables that no lane must leave for.
    pub(super) folded: BTreeSet<usize>,
    /// Where a register should hold a shared variable whose load was skipped.
    skipped_loads: Vec<(Range<usize>, Register, u16)>,
    /// Whether a block's writes may have to be taken back.
    pub(super) needs_undo: bool,
}

impl Plan {
    pub(crate) fn new(analysis: &Analysis, handlers: &[HandlerId]) -> Result<Self, Unbatched> {
        let pcs = analysis.pcs(handlers);
        let mut folds = folds::find(analysis, &pcs);
        let plan = Self::with_folds(analysis, handlers, &pcs, &folds)?;
        let is_seen = |fold: &&Fold| plan.shared_reads.binary_search(&fold.variable).is_ok() || plan.leaks(fold);
        let seen: BTreeSet<_> = folds.iter().filter(is_seen).map(|fold| usize::from(fold.variable)).collect();
        if seen.is_empty() {
            return Ok(plan);
        }
        // Lanes only leave sooner without these, and so see nothing more of the other variables.
        folds.retain(|fold| !seen.contains(&fold.variable.into()));
        Self::with_folds(analysis, handlers, &pcs, &folds)
    }

    fn with_folds(
        analysis: &Analysis,
        handlers: &[HandlerId],
        pcs: &[usize],
        folds: &[Fold],
    ) -> Result<Self, Unbatched> {
        let &Analysis { program, graph, code, .. } = analysis;
        let mut plan = Self {
            points: code.iter().map(|&instruction| Point { instruction, role: Role::Run, live: 0 }).collect(),
            columns: vec![None; graph.registers.len() + graph.constants.len()],
            ..Self::default()
        };
        folds.iter().for_each(|fold| plan.put_off(fold));
        // Following only forward edges makes this one pass, and errs on the side of leaving later.
        for &pc in pcs.iter().rev() {
            let all_leave = code[pc].op != Op::End && code[pc].successors(pc).all(|next| plan.leaves(next));
            if all_leave || plan.obstacle(analysis, pc).is_some() {
                plan.points[pc].role = Role::Leave;
            }
        }
        for handler in handlers {
            let entry = graph.code_of(handler.0 as usize).start;
            if plan.leaves(entry) {
                return Err(plan.first_obstacle(analysis, entry));
            }
        }
        for &pc in pcs {
            plan.note(analysis, pc)?;
        }
        plan.needs_undo |= folds.iter().map(|fold| fold.links.len()).sum::<usize>() > MOST_ENTRIES;
        if pcs.iter().any(|&pc| code[pc].op == Op::CallFunction) {
            let functions = (0..graph.handlers.len()).filter(|&index| graph.is_function(&graph.handlers[index]));
            functions.flat_map(|index| graph.code_of(index)).for_each(|pc| plan.note_writes(code[pc]));
        }
        let is_list = |&slot: &u16| matches!(program.shared[usize::from(slot)].initial.kind, Kind::List(_));
        plan.reads_shared_list = plan.shared_reads.iter().any(is_list);
        plan.find_live_columns(analysis, pcs)?;
        Ok(plan)
    }

    /// The registers that a lane needs if it goes on alone from `pc`.
    pub(crate) fn live_at(&self, pc: usize) -> impl Iterator<Item = Register> {
        lanes_in(self.points[pc].live).map(|column| self.writable[column])
    }

    /// Those of them that it must fill from a shared variable, each with that.
    pub(crate) fn loads_before(&self, pc: usize) -> impl Iterator<Item = (Register, u16)> {
        let loads = self.skipped_loads.iter().filter(move |(pcs, ..)| pcs.contains(&pc));
        loads.map(|&(_, register, variable)| (register, variable))
    }

    fn leaves(&self, pc: usize) -> bool {
        self.points[pc].role == Role::Leave
    }

    fn obstacle(&self, analysis: &Analysis, pc: usize) -> Option<Obstacle> {
        analysis.obstacle(pc).filter(|_| !self.folded.contains(&pc))
    }

    /// One obstacle that a lane meets if it leaves at `pc`.
    fn first_obstacle(&self, analysis: &Analysis, mut pc: usize) -> Unbatched {
        loop {
            if let Some(obstacle) = self.obstacle(analysis, pc) {
                return Unbatched { obstacle, pc };
            }
            pc = analysis.code[pc].successors(pc).next().expect("what leaves without an obstacle leads to one");
        }
    }

    fn put_off(&mut self, fold: &Fold) {
        let variable = fold.variable;
        for &Link { pc, carrier } in &fold.links {
            self.points[pc].role = Role::PutOff { variable, carrier: fold.load.and(Some(carrier)) };
        }
        if let Some(load) = fold.load {
            [load, fold.store()].into_iter().for_each(|pc| self.points[pc].role = Role::Skip);
            self.skipped_loads.push((load + 1..fold.links[0].pc, fold.links[0].carrier, variable));
        }
        self.folded.insert(fold.store());
    }

    /// Whether lanes would go on to need a value that a fold never puts in their registers.
    fn leaks(&self, fold: &Fold) -> bool {
        let outlives = |(index, &Link { pc, carrier }): (usize, &Link)| {
            let is_replaced = fold.links.get(index + 1).is_some_and(|next| next.carrier == carrier);
            !is_replaced && self.points[pc + 1].live & self.column(carrier).bit() != 0
        };
        fold.load.is_some_and(|load| !self.leaves(load)) && fold.links.iter().enumerate().any(outlives)
    }

    fn note(&mut self, analysis: &Analysis, pc: usize) -> Result<(), Unbatched> {
        let (instruction, stays) = (analysis.code[pc], !self.leaves(pc));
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
            Op::LoadShared if self.points[pc].role == Role::Run => {
                insert(&mut self.shared_reads, instruction.operands[1])
            }
            Op::LoadVariableOf | Op::IsRunning if stays => {
                insert(&mut self.table_reads, GraphId(instruction.operands[2]))
            }
            Op::Call if stays => self.host_reads = self.host_reads | analysis.bindings[instruction.at(0)].reads,
            _ => {}
        }
        let may_warn = match instruction.op {
            Op::Call => analysis.formulas[instruction.at(0)].is_none(),
            op => op == Op::GetItem || op.reads_another(),
        };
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

fn insert<T: Ord>(set: &mut Vec<T>, item: T) {
    if let Err(index) = set.binary_search(&item) {
        set.insert(index, item);
    }
}
