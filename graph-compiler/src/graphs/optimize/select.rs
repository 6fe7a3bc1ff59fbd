//! Branch to select: where both arms of a branch compute a little and set the same variable, do both and pick one.
//!
//! Such a branch is often a coin toss for the processor, and a wrong guess costs more than the other arm does.

use spindle_vm::{Kind, Op};

use crate::graphs::ir::{Block, Detail, Exit, Function, Inst, Reg, Role};

/// How many instructions both arms may take together, the two that set the variable aside.
const MOST_WORK: usize = 4;

pub(super) fn branches_to_selects(function: &mut Function) {
    let ways_in = function.ways_in();
    for block in 0..function.blocks.len() {
        let Exit::Branch { test, operands, yes, no, round: false } = function.blocks[block].exit else { continue };
        if ways_in[yes] != 1 || ways_in[no] != 1 || !is_worth_it(function, &function.blocks[yes], &function.blocks[no])
        {
            continue;
        }
        let node = function.blocks[block].node;
        let [mut yes, mut no] = [yes, no].map(|arm| std::mem::take(&mut function.blocks[arm]));
        let (Some(mut set), Some(other)) = (yes.code.pop(), no.code.pop()) else { continue };
        let (mut code, mut choices) = ([yes.code, no.code].concat(), [set.inputs[0], other.inputs[0]]);

        let is_zero = |register: Reg| function.kind(register) == Kind::Int && function.bits(register) == Some(0);
        let condition = if matches!(test, Op::Equal | Op::NotEqual) && is_zero(operands[1]) {
            if test == Op::Equal {
                choices.reverse();
            }
            operands[0]
        } else {
            let condition = function.register(Kind::Int, Role::Temporary);
            code.push(Inst::new(test, &[condition], &operands, Detail::None, node));
            condition
        };
        set.inputs[0] = function.register(function.kind(choices[0]), Role::Temporary);
        code.push(Inst::new(Op::Select, &set.inputs, &[condition, choices[0], choices[1]], Detail::None, node));
        code.push(set);

        let block = &mut function.blocks[block];
        block.code.append(&mut code);
        (block.exit, block.node) = (yes.exit, yes.node);
    }
}

fn is_worth_it(function: &Function, yes: &Block, no: &Block) -> bool {
    let (Some((a, yes_work)), Some((b, no_work))) = (yes.code.split_last(), no.code.split_last()) else { return false };
    let is_cheap = |inst: &Inst| {
        let dear =
            [Op::FloorDivideInt, Op::ModuloInt, Op::DivideFloat, Op::FloorDivideFloat, Op::ModuloFloat, Op::Sqrt];
        let harmless = inst.is_arithmetic() || matches!(inst.op, Op::LoadVariable | Op::LoadField);
        harmless && !dear.contains(&inst.op) && function.is_temporary(inst.outputs[0])
    };
    let sets_variable = a.op == Op::StoreVariable || (a.op == Op::Move && !function.is_temporary(a.outputs[0]));
    sets_variable
        && (a.op, &a.outputs, &a.detail) == (b.op, &b.outputs, &b.detail)
        && yes.exit == no.exit
        && !matches!(yes.exit, Exit::Branch { .. })
        && yes_work.len() + no_work.len() <= MOST_WORK
        && yes_work.iter().chain(no_work).all(is_cheap)
}
