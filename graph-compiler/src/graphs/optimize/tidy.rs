//! Tidying the blocks: no empty ones, no needless jumps, none that nothing reaches, and in the order of the code.

use crate::graphs::ir::{BlockId, Exit, Function};

/// Afterwards only the jumps that close a cycle lead backwards, and a branch's `yes` comes before its `no`.
pub(in crate::graphs) fn tidy(function: &mut Function) {
    skip_empty_blocks(function);
    sort(function);
    if join_chains(function) {
        sort(function);
    }
}

fn skip_empty_blocks(function: &mut Function) {
    let blocks = &mut function.blocks;
    let mut goals: Vec<Option<BlockId>> = vec![None; blocks.len()];
    let mut path = Vec::new();
    for start in 0..blocks.len() {
        let mut block = start;
        // A block is its own goal while it is on the path, which is what ends a cycle of empty blocks.
        while goals[block].is_none() {
            goals[block] = Some(block);
            path.push(block);
            if let (Exit::Jump { to, round: false }, true) = (blocks[block].exit, blocks[block].code.is_empty()) {
                block = to;
            }
        }
        let goal = goals[block];
        path.drain(..).for_each(|block| goals[block] = goal);
    }
    for block in 0..blocks.len() {
        blocks[block].exit.retarget(|target| goals[target].unwrap_or(target));
        match blocks[block].exit {
            Exit::Branch { yes, no, round: false, .. } if yes == no => blocks[block].exit = Exit::jump(yes),
            _ => {}
        }
        if let Exit::Jump { to, round: false } = blocks[block].exit
            && blocks[to].code.is_empty()
            && blocks[to].exit == Exit::End
        {
            blocks[block].exit = Exit::End;
        }
    }
}

/// Says whether there were any.
fn join_chains(function: &mut Function) -> bool {
    let mut joined = false;
    let ways_in = function.ways_in();
    for block in 0..function.blocks.len() {
        while let Exit::Jump { to, round: false } = function.blocks[block].exit
            && ways_in[to] == 1
        {
            let mut next = std::mem::take(&mut function.blocks[to]);
            let block = &mut function.blocks[block];
            block.code.append(&mut next.code);
            (block.exit, block.node) = (next.exit, next.node);
            joined = true;
        }
    }
    joined
}

/// Keeps the blocks that can be reached, in reverse postorder.
fn sort(function: &mut Function) {
    let mut seen = vec![false; function.blocks.len()];
    let mut order = Vec::with_capacity(seen.len());
    let mut path = vec![(0, function.blocks[0].exit.targets())];
    seen[0] = true;
    while let Some((block, targets)) = path.last_mut() {
        match targets.next_back() {
            Some(next) if std::mem::replace(&mut seen[next], true) => {}
            Some(next) => path.push((next, function.blocks[next].exit.targets())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    if order.iter().copied().eq(0..seen.len()) {
        return;
    }
    let mut places = vec![0; function.blocks.len()];
    order.iter().enumerate().for_each(|(place, &block)| places[block] = place);
    function.blocks = order.into_iter().map(|block| std::mem::take(&mut function.blocks[block])).collect();
    function.blocks.iter_mut().for_each(|block| block.exit.retarget(|target| places[target]));
}
