//! Register allocation, by linear scan.
//!
//! A register holds one value from its first write to its last read in the order of the code, whatever lies between.
//! That suits the batch interpreter: lanes that wait further on never share a register with a temporary of the lanes
//! that run, so only writes to variables need blending.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use spindle_vm::Kind;

use super::ir::{Function, Reg};

/// Gives each register of a function one of the graph's `registers`, adding to those as needed. Constants get none.
pub(super) fn allocate(function: &Function, live_out: &[Vec<Reg>], registers: &mut Vec<Kind>) -> Vec<Option<u32>> {
    let mut free = FxHashMap::<Kind, BinaryHeap<Reverse<u32>>>::default();
    for (register, &kind) in (0..).zip(registers.iter()) {
        free.entry(kind).or_default().push(Reverse(register));
    }
    let mut assigned = vec![None; function.registers.len()];
    let mut in_use = BinaryHeap::new();
    for (start, end, value) in intervals(function, live_out) {
        while let Some(&Reverse((_, register))) = in_use.peek().filter(|Reverse((until, _))| *until < start) {
            in_use.pop();
            free.entry(registers[register as usize]).or_default().push(Reverse(register));
        }
        let kind = function.kind(value);
        let Reverse(register) = free.get_mut(&kind).and_then(BinaryHeap::pop).unwrap_or_else(|| {
            registers.push(kind);
            Reverse(registers.len() as u32 - 1)
        });
        assigned[value.index()] = Some(register);
        in_use.push(Reverse((end, register)));
    }
    assigned
}

/// The first and last position at which each register is live, by the first. An instruction reads before it writes.
///
/// What is carried around a cycle is live on the way into it too, which comes first in the code. So it spans the cycle.
fn intervals(function: &Function, live_out: &[Vec<Reg>]) -> Vec<(usize, usize, Reg)> {
    let mut spans = vec![(usize::MAX, 0); function.registers.len()];
    let mut cover = |registers: &[Reg], position: usize| {
        for register in registers {
            let (start, end) = &mut spans[register.index()];
            (*start, *end) = (position.min(*start), position.max(*end));
        }
    };
    let mut position = 0;
    for (block, live) in function.blocks.iter().zip(live_out) {
        for inst in &block.code {
            cover(&inst.inputs, position);
            cover(&inst.outputs, position + 1);
            position += 2;
        }
        cover(block.exit.inputs(), position);
        cover(live, position);
        position += 1;
    }
    let used = (0..).map(Reg).zip(spans).filter(|&(it, (start, _))| start != usize::MAX && function.bits(it).is_none());
    let mut intervals: Vec<_> = used.map(|(register, (start, end))| (start, end, register)).collect();
    intervals.sort_by_key(|&(start, ..)| start);
    intervals
}
