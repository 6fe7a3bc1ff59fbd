//! Loops and branches inside one node. Nothing waits in them, so they need no scope.

use spindle_vm::{Kind, Op};

use super::{Lowerer, Slots};
use crate::graphs::ir::{BlockId, Detail, Exit, Reg, Role, TooLarge};

/// One round of [`Lowerer::count`].
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub index: Reg,
    /// The block after the loop, for leaving it early.
    pub after: BlockId,
}

impl Lowerer<'_> {
    /// An instruction that gives an int.
    pub(super) fn int_of(&mut self, op: Op, inputs: &[Reg]) -> Reg {
        self.compute(op, Kind::Int, inputs, Detail::None)
    }

    pub(super) fn plus(&mut self, int: Reg, amount: i64) -> Reg {
        let amount = self.flow.function.int(amount);
        self.int_of(Op::AddInt, &[int, amount])
    }

    /// New registers that hold `value`, and can be written again while this node runs.
    pub(super) fn scratch(&mut self, value: &[Reg]) -> Slots {
        let function = &mut self.flow.function;
        let slots: Slots =
            value.iter().map(|&it| function.register(function.kind(it), Role::Named("-".into()))).collect();
        self.assign_unshared(&slots, value);
        slots
    }

    /// Runs `body` for each index from `start` up to but without `end`. Each is a round of the flow's budget.
    pub(super) fn count(
        &mut self,
        [start, end]: [Reg; 2],
        body: impl FnOnce(&mut Self, Round) -> Result<(), TooLarge>,
    ) -> Result<(), TooLarge> {
        let (node, index) = (self.flow.node, self.scratch(&[start])[0]);
        let [round, after] = [(); 2].map(|()| self.flow.function.block());
        let test = Exit::Branch { test: Op::LessInt, operands: [index, end], yes: round, no: after, round: true };
        self.leave(test);
        self.flow.block = round;
        body(self, Round { index, after })?;
        self.flow.node = node;
        let next = self.plus(index, 1);
        self.assign(&[index], &[next]);
        self.leave(test);
        self.flow.block = after;
        Ok(())
    }

    /// Like [`Self::count`], for each index of a list or a map.
    pub(super) fn count_items(
        &mut self,
        list: Reg,
        body: impl FnOnce(&mut Self, Round) -> Result<(), TooLarge>,
    ) -> Result<(), TooLarge> {
        let range = [self.flow.function.int(0), self.length(list)];
        self.count(range, body)
    }

    /// Runs `body` only if the condition holds.
    pub(super) fn when(&mut self, condition: Reg, body: impl FnOnce(&mut Self)) {
        let [yes, after] = [(); 2].map(|()| self.flow.function.block());
        self.branch(condition, yes, after, false);
        self.flow.block = yes;
        body(self);
        self.leave(Exit::jump(after));
        self.flow.block = after;
    }

    /// Goes to a block. Code that is added after this is never reached.
    pub(super) fn escape(&mut self, to: BlockId) {
        self.leave(Exit::jump(to));
        self.flow.block = self.flow.function.block();
    }
}
