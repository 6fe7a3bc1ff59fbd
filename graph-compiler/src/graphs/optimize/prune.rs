//! Dropping instructions whose results nothing reads.

use crate::graphs::ir::{Function, TooLarge};
use crate::graphs::liveness::live_out;

/// A pass finds what is dead within a block. Each further one follows a dead chain over one more block's edge.
const MOST_PASSES: usize = 3;

pub(super) fn prune(function: &mut Function) -> Result<(), TooLarge> {
    for _ in 0..MOST_PASSES {
        let live = live_out(function)?;
        // A register is live where it has the number of the block that is being walked.
        let mut live_in_block = vec![usize::MAX; function.registers.len()];
        let mut dropped = false;
        for (index, (block, live)) in function.blocks.iter_mut().zip(live).enumerate() {
            live.iter().chain(block.exit.inputs()).for_each(|register| live_in_block[register.index()] = index);
            block.code.reverse();
            block.code.retain(|inst| {
                let needed = inst.has_effect() || inst.outputs.iter().any(|it| live_in_block[it.index()] == index);
                if needed {
                    inst.outputs.iter().for_each(|output| live_in_block[output.index()] = usize::MAX);
                    inst.inputs.iter().for_each(|input| live_in_block[input.index()] = index);
                }
                dropped |= !needed;
                needed
            });
            block.code.reverse();
        }
        if !dropped || function.blocks.len() == 1 {
            break;
        }
    }
    Ok(())
}
