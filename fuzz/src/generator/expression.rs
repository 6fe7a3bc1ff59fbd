//! Expressions, made by spelling out a tree of nodes with as few brackets as it takes.

use spindle_formats::{Table, Value};

use super::maker::{Inputs, Maker, Term, wire};
use crate::dice::Dice;
use crate::evaluator::{COMPARISON, RANKS};
use crate::play::library;
use crate::project::{Keys, far_end, table};
use crate::types::Ty;

/// The rank of what needs no brackets anywhere. That of a conditional is 0, and those of signs lie between.
const TIGHT: usize = RANKS.len() + 2;

/// The text of some expression.
pub(crate) fn expression(dice: &mut Dice) -> String {
    let project = super::project(dice);
    let texts = project.nodes().map(|node| node.text("expression")).filter(|text| !text.is_empty());
    dice.any(texts).unwrap_or("a < 0 ? 'no' : format_number(sin(a) * (2, b).y)").into()
}

impl Maker<'_> {
    pub(super) fn expression(&mut self, ty: &Ty, depth: u8) -> Option<Term> {
        let (tree, mut inputs) = (self.value(ty, depth + 1), Inputs::new());
        let text = self.spell(&tree, 0, 5, &mut inputs);
        Some(wire(&self.node("expression", table!("expression" => text), inputs), "result"))
    }

    /// Spells a term where nothing looser than `least` can stand. What cannot be spelled becomes an input.
    fn spell(&mut self, term: &Term, least: usize, depth: u8, inputs: &mut Inputs) -> String {
        let spelled = match term {
            Term::Written(Value::Bool(it)) => Some((it.to_string(), TIGHT)),
            Term::Written(Value::Int(it)) if *it != i64::MIN => Some((it.to_string(), TIGHT - 1)),
            Term::Written(Value::Float(it)) if it.abs() < 100.0 && (*it == 0.0 || it.abs() > 0.01) => {
                Some((format!("{it:?}"), TIGHT - 1))
            }
            Term::Wire(far) if depth > 0 => {
                let far = Value::from(far.as_str());
                let (id, output) = far_end(&far);
                let node = self.nodes.section(id).clone();
                self.spell_node(&node, output, depth - 1, inputs)
            }
            _ => None,
        };
        let Some((text, rank)) = spelled else {
            let is_same = |(_, it): &(String, Term)| matches!((it, term), (Term::Wire(a), Term::Wire(b)) if a == b);
            let index = inputs.iter().position(is_same).unwrap_or(inputs.len());
            inputs.extend((index == inputs.len()).then(|| (format!("v{index}"), term.clone())));
            return format!("v{index}");
        };
        if rank < least || self.dice.one_in(12) { format!("({text})") } else { text }
    }

    fn spell_node(&mut self, node: &Table, output: &str, depth: u8, inputs: &mut Inputs) -> Option<(String, usize)> {
        let spec = library().get(node.text("type")).filter(|it| it.flows.is_empty() && it.settings.is_empty())?;
        let operand = |name| {
            let wired = node.inner("from", name).and_then(Value::as_text).map(|it| Term::Wire(it.into()));
            wired.or_else(|| node.inner("with", name).cloned().map(Term::Written))
        };
        let operands = spec.inputs.iter().map(|it| operand(it.name)).collect::<Option<Vec<_>>>()?;
        let signs =
            (1..).zip(RANKS).flat_map(|(rank, signs)| signs.iter().map(move |&(sign, kind)| (rank, sign, kind)));
        let sign = self.dice.any(signs.filter(|&(.., kind)| kind == spec.kind));
        let not = self.dice.pick(&["not ", "!"]);
        let mut spell = |index: usize, least| self.spell(&operands[index], least, depth, inputs);
        let is_plain = |ty: &Option<_>| ty.as_ref().is_none_or(|it| Ty::of(it).is_evident());
        Some(match (spec.kind, sign) {
            // Comparisons cannot be chained.
            (_, Some((rank, sign, _))) => (
                format!("{} {sign} {}", spell(0, rank + usize::from(rank == COMPARISON + 1)), spell(1, rank + 1)),
                rank,
            ),
            ("select", _) => (format!("{} ? {} : {}", spell(0, 1), spell(1, 0), spell(2, 0)), 0),
            ("not", _) => (format!("{not}{}", spell(0, COMPARISON + 1)), COMPARISON),
            ("negate", _) => (format!("-{}", spell(0, TIGHT - 1)), TIGHT - 1),
            ("make_vec2", _) => (format!("({}, {})", spell(0, 0), spell(1, 0)), TIGHT),
            ("split_vec2", _) => (format!("{}.{output}", spell(0, TIGHT)), TIGHT),
            (kind, _)
                if crate::evaluator::knows(spec)
                    && spec.outputs.len() == 1
                    && spec.inputs.iter().all(|it| is_plain(&it.ty)) =>
            {
                (
                    format!("{kind}({})", Vec::from_iter((0..operands.len()).map(|index| spell(index, 0))).join(", ")),
                    TIGHT,
                )
            }
            _ => return None,
        })
    }
}
