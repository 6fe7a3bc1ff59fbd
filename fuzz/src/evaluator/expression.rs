//! Working out an `expression` while reading it. Both sides of `and`, `or` and `?` are read, since none has an effect.

use super::flow::Frame;
use super::value::Val;
use super::{Evaluator, Node, Walk, unknown};
use crate::play::library;
use crate::types::Ty;

/// The signs that stand between two values, from the loosest to the tightest, each with its type of node.
pub(crate) const RANKS: [&[(&str, &str)]; 5] = [
    &[("or", "or"), ("||", "or")],
    &[("and", "and"), ("&&", "and")],
    &[
        ("==", "equal"),
        ("!=", "not_equal"),
        ("<=", "less_equal"),
        (">=", "greater_equal"),
        ("<", "less"),
        (">", "greater"),
    ],
    &[("+", "add"), ("-", "subtract")],
    &[("*", "multiply"), ("//", "floor_divide"), ("/", "divide"), ("%", "modulo")],
];
/// `not` denies all of this rank that follows it.
pub(crate) const COMPARISON: usize = 2;

struct Reader<'r, 'a> {
    walker: &'r mut Evaluator<'a>,
    flow: usize,
    frame: &'r Frame<'a>,
    node: Node<'a>,
    rest: &'a str,
}

impl<'a> Evaluator<'a> {
    pub(super) fn expression(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>) -> Walk<Val> {
        let rest = crate::project::Keys::text(node.table, "expression");
        let mut reader = Reader { walker: self, flow, frame, node, rest };
        let value = reader.conditional()?;
        if reader.rest.trim().is_empty() { Ok(value) } else { unknown("an expression") }
    }
}

impl<'a> Reader<'_, 'a> {
    /// The name or number that comes next.
    fn word(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
        &rest
            [..rest.find(|c: char| !(c.is_alphanumeric() || c == '_' || (is_number && c == '.'))).unwrap_or(rest.len())]
    }

    fn skip(&mut self, sign: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(sign).filter(|_| self.word().is_empty() || self.word() == sign);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn apply(&mut self, kind: &str, mut inputs: Vec<Val>, output: Option<&str>) -> Walk<Val> {
        let Some(spec) = library().get(kind).filter(|it| it.inputs.len() == inputs.len()) else {
            return unknown("an expression");
        };
        for (input, ty) in
            inputs.iter_mut().zip(&spec.inputs).filter_map(|(it, port)| Some((it, Ty::of(port.ty.as_ref()?))))
        {
            *input = input.clone().into(&ty);
            if input.ty() != ty {
                return unknown("an expression");
            }
        }
        self.walker.compute(self.flow, kind, inputs, output.unwrap_or(spec.outputs[0].name))
    }

    fn conditional(&mut self) -> Walk<Val> {
        let condition = self.rank(0)?;
        if !self.skip("?") {
            return Ok(condition);
        }
        let (yes, _, no) = (self.conditional()?, self.skip(":"), self.conditional()?);
        self.apply("select", vec![condition, yes, no], None)
    }

    fn rank(&mut self, rank: usize) -> Walk<Val> {
        if rank == COMPARISON && (self.skip("not") || self.skip("!")) {
            let denied = self.rank(rank)?;
            return self.apply("not", vec![denied], None);
        }
        let Some(signs) = RANKS.get(rank) else { return self.value() };
        let mut left = self.rank(rank + 1)?;
        while let Some((_, kind)) = signs.iter().find(|(sign, _)| self.skip(sign)) {
            let right = self.rank(rank + 1)?;
            left = self.apply(kind, vec![left, right], None)?;
        }
        Ok(left)
    }

    fn values(&mut self) -> Walk<Vec<Val>> {
        let mut values = Vec::new();
        while !self.skip(")") {
            values.push(self.conditional()?);
            self.skip(",");
        }
        Ok(values)
    }

    fn value(&mut self) -> Walk<Val> {
        if self.skip("-") {
            let negated = self.value()?;
            return self.apply("negate", vec![negated], None);
        }
        let word = self.word();
        let mut value = if self.skip("(") {
            let mut values = self.values()?;
            if values.len() == 1 { values.remove(0) } else { self.apply("make_vec2", values, None)? }
        } else if word.is_empty() || !self.skip(word) {
            return unknown("an expression");
        } else if self.skip("(") {
            let inputs = self.values()?;
            self.apply(word, inputs, None)?
        } else if word.starts_with(|c: char| c.is_ascii_digit()) {
            word.parse().map(Val::Int).or(word.parse().map(Val::Float)).or_else(|_| unknown("an expression"))?
        } else {
            word.parse().map(Val::Bool).or_else(|_| self.walker.input(self.flow, self.frame, self.node, word))?
        };
        while self.skip(".") {
            let member = self.word();
            self.skip(member);
            value = self.apply("split_vec2", vec![value], Some(member))?;
        }
        Ok(value)
    }
}
