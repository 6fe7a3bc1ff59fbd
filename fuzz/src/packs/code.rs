//! Damage to instructions that the verifier often cannot tell from a program.

use spindle_vm::{Graph, Instruction, Op, Operand, Program};

use crate::dice::Dice;

/// Gives none where the program has no code.
pub(super) fn mutate(program: &mut Program, dice: &mut Dice) -> Option<()> {
    let graph = dice.any(program.graphs.iter_mut().filter(|graph| !graph.code.is_empty()))?;
    let pc = dice.below(graph.code.len());
    let (op, near) = (graph.code[pc].op()?, (pc + dice.below(12)).saturating_sub(6).min(graph.code.len() - 1));
    let mut values: Vec<_> = graph.code[pc].values().map(|(_, value)| value).collect();
    graph.code[pc] = match dice.below(8) {
        0 => graph.code[near],
        1 => {
            graph.code.swap(pc, near);
            graph.code[pc]
        }
        2 => Instruction::new(dice.any(Op::ALL.iter().copied().filter(|it| it.operands() == op.operands()))?, &values),
        3 | 4 => {
            let op = dice.pick(Op::ALL);
            Instruction::new(op, &Vec::from_iter(op.operands().iter().map(|&it| operand(graph, pc, it, dice))))
        }
        _ => {
            let index = dice.below(values.len());
            let (value, it) = (values.get_mut(index)?, op.operands()[index]);
            let kind = graph.kind_of(*value as u16).filter(|_| matches!(it, Operand::Read(_) | Operand::Write(_)));
            let registers = (0..=u16::MAX).map_while(|it| Some((it, graph.kind_of(it)?)));
            let alike = dice.any(registers.filter(|&(_, other)| Some(other) == kind));
            *value = alike.map_or_else(|| operand(graph, pc, it, dice), |(register, _)| register.into());
            Instruction::new(op, &values)
        }
    };
    Some(())
}

/// Mostly a value that some instruction has for such an operand.
fn operand(graph: &Graph, pc: usize, operand: Operand, dice: &mut Dice) -> u32 {
    let used = graph.code.iter().flat_map(|instruction| instruction.values()).filter(|&(it, _)| it == operand);
    match dice.any(used) {
        _ if dice.one_in(16) => dice.pick(&[0, 127, 128, 0xffff, u32::MAX]),
        _ if operand == Operand::Target => (pc + dice.below(16)).saturating_sub(5) as u32,
        Some((_, value)) if !dice.one_in(4) => value,
        _ => dice.below(12) as u32,
    }
}
