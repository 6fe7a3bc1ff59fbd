//! Telling the optimizer what it must not lose: the values of waiting flows, and those that probes show.
//!
//! A frame map holds all that the graph reads after a wait as it is drawn, whatever the optimizer makes of that. So the
//! state of a waiting flow, and with it the run's hash, is the same in every build.

use std::collections::BTreeSet;

use super::ir::{Detail, Function, Inst, Reg, Role, TooLarge};
use super::liveness::live_out;

/// How many values all frame maps of a graph may hold together.
pub(super) const MOST_SAVED: usize = 1 << 20;
pub(super) const TOO_MANY_SAVED: TooLarge = TooLarge("it keeps too many values across too many waits and calls");

pub(super) fn mark(function: &mut Function) -> Result<(), TooLarge> {
    keep_across_waits(function)?;
    // Only now, so that no value counts as read because of a probe.
    if !function.probes.is_empty() {
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.code) {
            if let Detail::Probe(index) = inst.detail {
                let probe = &function.probes[index as usize];
                inst.inputs.extend(probe.object.iter().chain(probe.values.iter().flat_map(|it| &it.slots)).copied());
            }
        }
    }
    Ok(())
}

fn keep_across_waits(function: &mut Function) -> Result<(), TooLarge> {
    let waits = |inst: &Inst| matches!(inst.detail, Detail::Wait { .. });
    if !function.blocks.iter().flat_map(|block| &block.code).any(waits) {
        return Ok(());
    }
    let (live_out, mut saved) = (live_out(function)?, 0);
    let is_named = |register: &&Reg| matches!(function.registers[register.index()].role, Role::Named(_));
    for (block, live) in function.blocks.iter_mut().zip(live_out).filter(|(it, _)| it.code.iter().any(waits)) {
        let mut live: BTreeSet<Reg> = live.iter().chain(block.exit.inputs()).filter(is_named).copied().collect();
        let mut backwards = Vec::with_capacity(block.code.len() + 1);
        for inst in block.code.drain(..).rev() {
            inst.outputs.iter().for_each(|output| _ = live.remove(output));
            if waits(&inst) {
                saved += live.len();
                if saved > MOST_SAVED {
                    return Err(TOO_MANY_SAVED);
                }
                backwards.push(Inst::mark(Detail::Keep, &Vec::from_iter(live.iter().copied()), inst.node));
            }
            live.extend(inst.inputs.iter().filter(is_named));
            backwards.push(inst);
        }
        block.code.extend(backwards.into_iter().rev());
    }
    Ok(())
}
