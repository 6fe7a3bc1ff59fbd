//! Written values of any type: mostly small ones that meet, and some at the edges.

use spindle_formats::{Table, Value};

use super::Plan;
use crate::dice::Dice;
use crate::play::KEY;
use crate::project::{Keys, Spell};
use crate::types::Ty;

impl Plan {
    pub(super) fn literal(&self, dice: &mut Dice, ty: &Ty) -> Value {
        match ty {
            Ty::Int if dice.one_in(14) => dice.pick(&[i64::MIN, i64::MAX, 1 << 62, (1 << 53) + 1, 64, 1000]).into(),
            Ty::Int => dice.within(-3..9).into(),
            Ty::Float if dice.one_in(14) => dice.pick(&[f64::NAN, f64::INFINITY, -0.0, 1e30, -1e-30, 90.0]).into(),
            Ty::Float => dice.pick(&[0.0, 1.0, 0.1, -2.5, 3.0, 0.75, 2.0]).into(),
            Ty::Bool => dice.flip().into(),
            Ty::Vec2 => vec![self.literal(dice, &Ty::Float), self.literal(dice, &Ty::Float)].spell(),
            Ty::Text => dice.pick(&["", "a", "a", "b", "1", "-2.5", "true", " é漢,ß ", "{a}"]).into(),
            Ty::Color => dice.pick(&["#ffffff", "#00000000", "#ff8800", "#12345678"]).into(),
            Ty::Object => "".into(),
            Ty::Asset(_) if dice.one_in(10) => dice.pick(&["", "missing"]).into(),
            Ty::Asset(kind) => super::stage::asset(dice, kind).into(),
            Ty::Choice(choices) if choices.options.contains(&KEY) => KEY.into(),
            Ty::Choice(choices) => dice.pick(choices.options).into(),
            Ty::Enum(id) => dice.pick(&self.shapes.enums[id]).spell(),
            Ty::Row(id) => dice
                .any(self.shapes.tables[id].entries("rows").map(|(row, _)| row).chain([""]))
                .unwrap_or_default()
                .into(),
            Ty::Record(id) => {
                let given: Vec<_> = self.shapes.records[id].iter().filter(|_| !dice.one_in(3)).collect();
                Table::from_iter(given.into_iter().map(|it| (it.name.clone(), self.literal(dice, &it.ty)))).spell()
            }
            Ty::List(item) => Vec::from_iter((0..dice.below(4)).map(|_| self.literal(dice, item))).spell(),
            Ty::Map(key, value) => {
                // Two spellings of a key that is not plain could be the same key.
                let most = if matches!(**key, Ty::Int | Ty::Text | Ty::Bool | Ty::Enum(_) | Ty::Color) { 4 } else { 2 };
                let mut pairs: Vec<Vec<Value>> = Vec::new();
                for _ in 0..dice.below(most) {
                    let pair = vec![self.literal(dice, key), self.literal(dice, value)];
                    pairs.extend(pairs.iter().all(|it| it[0] != pair[0]).then_some(pair));
                }
                pairs.spell()
            }
        }
    }
}
