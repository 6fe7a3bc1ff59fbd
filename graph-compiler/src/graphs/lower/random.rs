//! Chance. A behavior's stream is a counter in a hidden variable, so a roll is arithmetic, and stays in its block.

use smallvec::smallvec;
use spindle_formats::{Constant, Type};
use spindle_vm::{Kind, Op};

use super::loops::Round;
use super::{Lowerer, ScopeId, Slots};
use crate::graphs::check::NodeId;
use crate::graphs::ir::{Detail, Reg, TooLarge};
use crate::graphs::language::Random;

/// The name of the variable, which no node's can have.
pub(super) const STREAM: &str = "::random";
/// SplitMix64's step.
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

impl Lowerer<'_> {
    /// 64 random bits.
    fn roll(&mut self) -> Result<Reg, TooLarge> {
        let stream = self.hidden(STREAM.into(), &Type::Int, &Constant::Int(0))?;
        let state = self.load(&stream, &[Kind::Int])[0];
        let state = self.plus(state, STEP.cast_signed());
        self.store(&stream, &[state]);
        Ok(self.int_of(Op::Mix, &[state]))
    }

    fn roll_below(&mut self, count: Reg) -> Result<Reg, TooLarge> {
        let bits = self.roll()?;
        Ok(self.int_of(Op::Below, &[bits, count]))
    }

    fn float_of(&mut self, op: Op, inputs: &[Reg]) -> Reg {
        self.compute(op, Kind::Float, inputs, Detail::None)
    }

    pub(super) fn random(
        &mut self,
        id: NodeId,
        random: Random,
        inputs: &[Slots],
        scope: ScopeId,
    ) -> Result<(), TooLarge> {
        let result = if random == Random::Int {
            let [low, high] = [Op::MinInt, Op::MaxInt].map(|op| self.int_of(op, &[inputs[0][0], inputs[1][0]]));
            let span = self.int_of(Op::SubtractInt, &[high, low]);
            let count = self.plus(span, 1);
            let offset = self.roll_below(count)?;
            self.int_of(Op::AddInt, &[low, offset])
        } else {
            let bits = self.roll()?;
            let fraction = self.float_of(Op::Fraction, &[bits]);
            match random {
                Random::Chance => {
                    let happens = self.int_of(Op::LessFloat, &[fraction, inputs[0][0]]);
                    return self.go_by(id, happens, scope);
                }
                Random::Weighted => self.weigh(inputs[0][0], fraction)?,
                _ => {
                    let span = self.float_of(Op::SubtractFloat, &[inputs[1][0], inputs[0][0]]);
                    let offset = self.float_of(Op::MultiplyFloat, &[span, fraction]);
                    self.float_of(Op::AddFloat, &[inputs[0][0], offset])
                }
            }
        };
        self.give(id, &[smallvec![result]]);
        self.go_to(self.nodes[id].flows[0].target, scope)
    }

    /// The first index at which the sum of the weights above 0 passes this fraction of their total, or -1.
    fn weigh(&mut self, weights: Reg, fraction: Reg) -> Result<Reg, TooLarge> {
        let (zero, none) = (self.float(0.0), self.flow.function.int(-1));
        let [total, sum, found] = [zero, zero, none].map(|first| self.scratch(&[first])[0]);
        let add = |this: &mut Self, sum: Reg, index: Reg| {
            let weight = this.item_part(weights, index, 0, &Type::Float)[0];
            let weight = this.float_of(Op::MaxFloat, &[zero, weight]);
            let more = this.float_of(Op::AddFloat, &[sum, weight]);
            this.assign(&[sum], &[more]);
        };
        self.count_items(weights, |this, Round { index, .. }| {
            add(this, total, index);
            Ok(())
        })?;
        let mark = self.float_of(Op::MultiplyFloat, &[fraction, total]);
        self.count_items(weights, |this, Round { index, after }| {
            add(this, sum, index);
            let is_past = this.int_of(Op::LessFloat, &[mark, sum]);
            this.when(is_past, |this| {
                this.assign(&[found], &[index]);
                this.escape(after);
            });
            Ok(())
        })?;
        Ok(found)
    }

    /// An empty list gives a blank item at -1, with a warning.
    pub(super) fn pick(&mut self, id: NodeId, list: Reg) -> Result<(), TooLarge> {
        let (length, none) = (self.length(list), self.flow.function.int(-1));
        let index = self.roll_below(length)?;
        let index = self.int_of(Op::Select, &[length, index, none]);
        let item = self.item(self.input_type(id, 0), list, index);
        self.give(id, &[item, smallvec![index]]);
        Ok(())
    }

    /// Fisher and Yates, from the last item down.
    pub(super) fn shuffle(&mut self, ty: &Type, list: Reg) -> Result<(), TooLarge> {
        let (one, length) = (self.flow.function.int(1), self.length(list));
        self.count([one, length], |this, Round { index, .. }| {
            let last = this.int_of(Op::SubtractInt, &[length, index]);
            let count = this.plus(last, 1);
            let other = this.roll_below(count)?;
            this.swap_items(ty, list, [last, other]);
            Ok(())
        })
    }
}
