//! Which registers are still needed at the end of each block.
//!
//! Each register is followed back from its reads to its writes, so the work is the total length of all live ranges,
//! and not the number of blocks times the number of registers.

use super::ir::{BlockId, Function, Reg, TooLarge};

/// How long all live ranges may be together, in blocks.
const MOST_LIVE: usize = 1 << 24;

/// For each block, the registers that are read after it, in ascending order. Constants are left out.
pub(super) fn live_out(function: &Function) -> Result<Vec<Vec<Reg>>, TooLarge> {
    const NOWHERE: BlockId = BlockId::MAX;
    let count = function.blocks.len();
    let mut predecessors = vec![smallvec::SmallVec::<[BlockId; 2]>::new(); count];
    // The blocks that write each register, and after them those that read it before they do.
    let mut mentions = Vec::with_capacity(function.registers.len());
    let mut written_in = vec![NOWHERE; function.registers.len()];
    let mut crosses = vec![false; function.registers.len()];
    for (index, block) in function.blocks.iter().enumerate() {
        block.exit.targets().for_each(|target| predecessors[target].push(index));
        let steps = block.code.iter().map(|inst| (&inst.inputs[..], &inst.outputs[..]));
        for (inputs, outputs) in steps.chain([(block.exit.inputs(), &[][..])]) {
            for &input in inputs.iter().filter(|&&it| written_in[it.index()] != index && function.bits(it).is_none()) {
                mentions.push((input, true, index));
                crosses[input.index()] = true;
            }
            for &output in outputs {
                mentions.push((output, false, index));
                written_in[output.index()] = index;
            }
        }
    }
    mentions.retain(|(register, ..)| crosses[register.index()]);
    mentions.sort_unstable_by_key(|&(register, is_read, _)| u64::from(register.0) << 1 | u64::from(is_read));

    let mut live = vec![Vec::new(); count];
    let mut total = 0;
    // The last register that each block was found to write, and to need from its predecessors.
    let (mut writes, mut needs) = (vec![None; count], vec![None; count]);
    let mut pending = Vec::new();
    for (register, is_read, block) in mentions {
        if !is_read {
            writes[block] = Some(register);
            continue;
        }
        pending.push(block);
        while let Some(block) = pending.pop() {
            if needs[block].replace(register) == Some(register) {
                continue;
            }
            for &before in &predecessors[block] {
                if live[before].last() != Some(&register) {
                    live[before].push(register);
                    total += 1;
                    pending.extend((writes[before] != Some(register)).then_some(before));
                }
            }
        }
        if total > MOST_LIVE {
            return Err(TooLarge("it keeps too many values across too many branches"));
        }
    }
    Ok(live)
}
