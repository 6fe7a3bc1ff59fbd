//! Making one instruction of several, where a temporary only carries a value from one to the next.

use spindle_vm::Op;

use crate::graphs::ir::{Function, Inst, Reg};

/// What is known about a register at one place in the walk over all instructions, which are numbered from 1.
#[derive(Clone, Copy, Default)]
struct Usage {
    reads: u32,
    last_written: usize,
    last_touched: usize,
}

struct Fuser<'a> {
    function: &'a Function,
    usage: Vec<Usage>,
    /// The block so far. A fused instruction leaves a gap.
    code: Vec<Option<Inst>>,
    /// The number of the block's first instruction.
    first: usize,
    last_effect: usize,
}

pub(super) fn fuse(function: &mut Function) {
    let mut blocks = std::mem::take(&mut function.blocks);
    let mut usage = vec![Usage::default(); function.registers.len()];
    for block in &blocks {
        let inputs = block.code.iter().flat_map(|inst| &inst.inputs).chain(block.exit.inputs());
        inputs.for_each(|input| usage[input.index()].reads += 1);
    }
    let mut fuser = Fuser { function, usage, code: Vec::new(), first: 1, last_effect: 0 };
    for block in &mut blocks {
        block.code.drain(..).for_each(|inst| fuser.add(inst));
        fuser.first += fuser.code.len();
        block.code.extend(fuser.code.drain(..).flatten());
    }
    function.blocks = blocks;
}

impl Fuser<'_> {
    fn add(&mut self, mut inst: Inst) {
        match inst.op {
            Op::Move if self.write_in_place(&inst) => return,
            Op::AddInt => drop(self.multiply_add(&mut inst, Op::MultiplyInt, Op::MultiplyAddInt)),
            Op::AddFloat => drop(self.multiply_add(&mut inst, Op::MultiplyFloat, Op::MultiplyAddFloat)),
            Op::StoreVariable => drop(self.add_to_variable(&mut inst)),
            _ => {}
        }
        let here = self.first + self.code.len();
        inst.inputs.iter().chain(&inst.outputs).for_each(|register| self.usage[register.index()].last_touched = here);
        inst.outputs.iter().for_each(|register| self.usage[register.index()].last_written = here);
        if inst.has_effect() {
            self.last_effect = here;
        }
        self.code.push(Some(inst));
    }

    /// The instruction of this block that writes a temporary which is read only once, with its number.
    fn source(&self, register: Reg) -> Option<(usize, &Inst)> {
        let Usage { reads, last_written, .. } = self.usage[register.index()];
        let inst = self.code.get(last_written.checked_sub(self.first)?)?.as_ref()?;
        (reads == 1 && self.function.is_temporary(register)).then_some((last_written, inst))
    }

    fn unchanged_since(&self, register: Reg, number: usize) -> bool {
        self.usage[register.index()].last_written < number
    }

    /// `t = a + b; x = t` becomes `x = a + b`.
    fn write_in_place(&mut self, copy: &Inst) -> bool {
        let (target, temporary) = (copy.outputs[0], copy.inputs[0]);
        let usage = self.usage[target.index()];
        let free = |number: usize| usage.last_touched <= number && usage.last_written < number;
        let Some((number, _)) = self.source(temporary).filter(|&(number, _)| free(number)) else { return false };
        let outputs = self.code[number - self.first].iter_mut().flat_map(|inst| &mut inst.outputs);
        outputs.filter(|output| **output == temporary).for_each(|output| *output = target);
        self.usage[target.index()] = Usage { last_written: number, last_touched: number, ..usage };
        true
    }

    /// This saves a dispatch and no rounding, so it changes no result.
    fn multiply_add(&mut self, add: &mut Inst, multiply: Op, both: Op) -> Option<()> {
        let (number, inputs) = (0..2).find_map(|side| {
            let (number, product) = self.source(add.inputs[side]).filter(|(_, inst)| inst.op == multiply)?;
            let inputs = [product.inputs[0], product.inputs[1], add.inputs[1 - side]];
            product.inputs.iter().all(|&input| self.unchanged_since(input, number)).then_some((number, inputs))
        })?;
        (add.op, add.inputs) = (both, inputs[..].into());
        self.code[number - self.first] = None;
        Some(())
    }

    fn add_to_variable(&mut self, store: &mut Inst) -> Option<()> {
        let (sum, add) = self.source(store.inputs[0]).filter(|(_, inst)| inst.op == Op::AddInt)?;
        let (load, amount) = (0..2).find_map(|side| {
            let (number, load) = self.source(add.inputs[side])?;
            let same = load.op == Op::LoadVariable && load.detail == store.detail && self.last_effect < number;
            Some((number, add.inputs[1 - side])).filter(|&(_, amount)| same && self.unchanged_since(amount, sum))
        })?;
        (store.op, store.inputs[0]) = (Op::AddToVariable, amount);
        self.code[sum - self.first] = None;
        self.code[load - self.first] = None;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use spindle_vm::Kind;
    use spindle_vm::Op::*;

    use super::*;
    use crate::graphs::ir::{Detail, Role};

    /// Named registers, and temporaries.
    const X: Reg = Reg(0);
    const Y: Reg = Reg(1);
    const T: Reg = Reg(2);
    const U: Reg = Reg(3);

    type Line = (Op, &'static [Reg], &'static [Reg]);

    /// The lines fuse to `together` without the one at `between`, and stay as they are with it.
    #[track_caller]
    fn check(lines: &[Line], between: usize, together: Op) {
        let fused = |lines: &[Line]| {
            let mut function = Function::default();
            for role in [Role::Named("x".into()), Role::Named("y".into()), Role::Temporary, Role::Temporary] {
                function.register(Kind::Int, role);
            }
            let block = function.block();
            let inst = |&(op, outputs, inputs): &Line| Inst::new(op, outputs, inputs, Detail::Index(0), 0);
            function.blocks[block].code.extend(lines.iter().map(inst));
            fuse(&mut function);
            function.blocks[block].code.iter().map(|inst| inst.op).collect::<Vec<_>>()
        };
        assert_eq!(fused(&[&lines[..between], &lines[between + 1..]].concat()), [together]);
        assert_eq!(fused(lines), lines.iter().map(|line| line.0).collect::<Vec<_>>());
    }

    #[test]
    fn a_variable_is_not_written_early_past_a_use_of_it() {
        check(&[(AbsInt, &[T], &[Y]), (StoreShared, &[], &[X]), (Move, &[X], &[T])], 1, AbsInt);
    }

    #[test]
    fn a_product_is_not_put_off_past_a_change_of_its_factor() {
        check(&[(MultiplyInt, &[T], &[X, Y]), (AbsInt, &[X], &[X]), (AddInt, &[Y], &[T, Y])], 1, MultiplyAddInt);
    }

    #[test]
    fn adding_to_a_variable_is_not_put_off_past_an_effect_or_a_change_of_the_amount() {
        let [load, add, store]: [Line; 3] =
            [(LoadVariable, &[T], &[]), (AddInt, &[U], &[T, X]), (StoreVariable, &[], &[U])];
        check(&[load, (StoreVariable, &[], &[Y]), add, store], 1, AddToVariable);
        check(&[load, add, (AbsInt, &[X], &[X]), store], 2, AddToVariable);
    }
}
