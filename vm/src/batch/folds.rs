//! Finding the stretches of code that only work a value into a shared variable, as `score += points` does.
//!
//! If a block never looks at such a variable otherwise, nothing that its lanes do depends on it. They need not leave
//! then: they put their operands on the [`Ledger`](super::ledger::Ledger), and the steps are taken afterwards.

use std::collections::BTreeSet;

use super::analysis::Analysis;
use crate::{Op, Register};

/// The most instructions between a fold's load and its store, which keeps the search linear.
const LONGEST: usize = 32;

pub(super) struct Fold {
    pub variable: u16,
    /// None where the new value does not depend on the old one.
    pub load: Option<usize>,
    /// The instructions that compute, and then the store.
    pub links: Vec<Link>,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub pc: usize,
    /// The register that brings it the value so far.
    pub carrier: Register,
}

impl Fold {
    pub(super) fn store(&self) -> usize {
        self.links[self.links.len() - 1].pc
    }
}

/// One for each store of a number or an object among these instructions. It is for the plan to see whether a value on
/// the way, or the variable itself, has another use.
pub(super) fn find(analysis: &Analysis, pcs: &[usize]) -> Vec<Fold> {
    let code = analysis.code;
    let targets = pcs.iter().filter_map(|&pc| code[pc].target()).collect();
    let all = |op| pcs.iter().copied().filter(move |&pc| code[pc].op == op && !analysis.shares_a_handle(pc));
    let mut folds: Vec<_> = all(Op::LoadShared).filter_map(|load| follow(analysis, &targets, load)).collect();
    let taken: BTreeSet<_> = folds.iter().map(Fold::store).collect();
    folds.extend(all(Op::StoreShared).filter(|pc| !taken.contains(pc)).map(|pc| {
        let [carrier, variable, ..] = code[pc].operands;
        Fold { variable, load: None, links: vec![Link { pc, carrier }] }
    }));
    folds
}

/// Follows a loaded value through straight code, for as long as it is only computed with.
fn follow(analysis: &Analysis, targets: &BTreeSet<usize>, load: usize) -> Option<Fold> {
    let [mut carrier, variable, ..] = analysis.code[load].operands;
    let mut links = Vec::new();
    for (pc, &instruction) in analysis.code.iter().enumerate().skip(load + 1).take(LONGEST) {
        if targets.contains(&pc) || !instruction.successors(pc).eq([pc + 1]) {
            return None;
        }
        let (op, registers) = (instruction.op, analysis.registers(pc));
        let [reads, writes] = [false, true].map(|written| registers.contains(&(carrier, written)));
        if matches!(op, Op::LoadShared | Op::StoreShared) && instruction.operands[1] == variable {
            links.push(Link { pc, carrier });
            return reads.then_some(Fold { variable, load: Some(load), links });
        } else if reads && op.evaluate([0; 3]).is_some() {
            links.push(Link { pc, carrier });
            carrier = instruction.operands[0];
        } else if reads || writes || (op.reads_another() && !links.is_empty()) {
            // A lane may have to leave where it reads another object, and then no step must be behind it.
            return None;
        }
    }
    None
}
