//! Whether two values of any one type are equal.

use spindle_vm::{Kind, Op};

use super::{Lowerer, Slots, checked};
use crate::graphs::ir::Reg;

impl Lowerer<'_> {
    /// As the node `equal` has it: a NaN equals nothing, unless it is inside a list or a map.
    pub(super) fn equal(&mut self, a: &[Reg], b: &[Reg]) -> Reg {
        let slots: Slots = a.iter().zip(b).map(|(&a, &b)| self.equal_slots(a, b)).collect();
        self.all(slots)
    }

    /// Like [`Self::equal`], but a NaN is the same as any other.
    pub(super) fn same(&mut self, a: &[Reg], b: &[Reg]) -> Reg {
        let same = |(&a, &b): (&Reg, &Reg)| {
            let equal = self.equal_slots(a, b);
            if self.flow.function.kind(a) != Kind::Float {
                return equal;
            }
            let nans = [a, b].map(|it| self.int_of(Op::NotEqualFloat, &[it, it]));
            let both = self.int_of(Op::And, &nans);
            self.int_of(Op::Or, &[equal, both])
        };
        let slots = a.iter().zip(b).map(same).collect();
        self.all(slots)
    }

    fn equal_slots(&mut self, a: Reg, b: Reg) -> Reg {
        let op = match self.flow.function.kind(a) {
            Kind::Int | Kind::Object => Op::Equal,
            Kind::Float => Op::EqualFloat,
            Kind::Text => Op::EqualText,
            Kind::List(_) => Op::EqualList,
        };
        self.int_of(op, &[a, b])
    }

    fn all(&mut self, flags: Slots) -> Reg {
        checked(flags.into_iter().reduce(|a, b| self.int_of(Op::And, &[a, b])))
    }
}
