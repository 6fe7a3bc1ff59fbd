//! Values of a given type: written ones, variables, and trees of nodes without flow ports.

use spindle_formats::Value;

use super::maker::{Inputs, Maker, Term, named, wire, written};
use crate::project::table;
use crate::types::Declared;
use crate::types::Ty::{self, Bool, Float, Int, Object, Text, Vec2};

const ARITHMETIC: &[&str] =
    &["add", "add", "add", "subtract", "multiply", "multiply", "floor_divide", "modulo", "min", "max"];

impl Maker<'_> {
    /// A value that has exactly this type, wherever it is put.
    pub(super) fn value(&mut self, ty: &Ty, depth: u8) -> Term {
        let known: Vec<_> = self.body.outputs.iter().filter(|(it, _)| it == ty).map(|(_, term)| term).collect();
        if !known.is_empty() && self.dice.one_in(4) {
            let first = if self.dice.flip() { known.len().saturating_sub(3) } else { 0 };
            return self.dice.pick(&known[first..]).clone();
        }
        let compound = if depth == 0 || self.dice.one_in(4) { None } else { self.compound(ty, depth - 1) };
        let term = compound.unwrap_or_else(|| self.leaf(ty));
        self.body.outputs.push((ty.clone(), term.clone()));
        term
    }

    /// A value for an input whose type is settled without it: an int for a float, or any written value.
    pub(super) fn value_for(&mut self, ty: &Ty, depth: u8) -> Term {
        match ty {
            Float if self.dice.one_in(8) => self.value(&Int, depth),
            Ty::Choice(_) => written(self.plan.literal(self.dice, ty)),
            _ if *ty != Object && self.dice.one_in(if ty.is_evident() { 10 } else { 3 }) => {
                written(self.plan.literal(self.dice, ty))
            }
            _ => self.value(ty, depth),
        }
    }

    /// Values for most of these inputs.
    pub(super) fn arguments(&mut self, inputs: &[Declared], depth: u8) -> Inputs {
        let argument = |it: &Declared| (!self.dice.one_in(6)).then(|| (it.name.clone(), self.value_for(&it.ty, depth)));
        inputs.iter().filter_map(argument).collect()
    }

    /// An int from 0 up to a small one, or now and then just below.
    pub(super) fn small(&mut self) -> Term {
        if self.dice.flip() {
            return written(self.dice.within(-1..4));
        }
        let terms = [self.value(&Int, 1), written(self.dice.within(2..5))];
        self.operator("modulo", terms)
    }

    fn leaf(&mut self, ty: &Ty) -> Term {
        match (ty, self.dice.below(12)) {
            (Object, 0..3) => return wire(&self.node("self", table!(), vec![]), "object"),
            (Object, 3..9) if !self.outline.library => return self.get("other"),
            (Int, 3) => return wire(&self.node("time", table!(), vec![]), "ticks"),
            (Int, 4) if !self.outline.library => return self.get("seat"),
            (Float | Vec2, 3 | 4) => {
                let (name, object) =
                    (if *ty == Float { "rotation" } else { "position" }, self.reaches_out().then(|| self.someone()));
                return wire(&self.node("properties", table!("get" => vec![name]), object.unwrap_or_default()), name);
            }
            (_, 3..) => {
                if let Some((variable, _)) = self.variable_where(|it| it == ty, false) {
                    return self.get(&variable);
                }
            }
            _ => {}
        }
        let value = self.plan.literal(self.dice, ty);
        if ty.is_evident() { written(value) } else { self.constant(ty, value) }
    }

    fn constant(&mut self, ty: &Ty, value: Value) -> Term {
        let name = format!("k{}", self.constants.len());
        self.constants.push(Declared { name: name.clone(), ty: ty.clone(), value: Some(value), local: true });
        self.get(&name)
    }

    fn compound(&mut self, ty: &Ty, depth: u8) -> Option<Term> {
        let has_collections = !Ty::PLAIN.contains(&self.plan.types[0]);
        let special = match self.dice.below(16) {
            0 | 1 => self.engine_value(ty, depth),
            2 | 3 => self.pure_call(ty, depth),
            4 => self.expression(ty, depth),
            5 if self.dice.one_in(4) => match self.value(ty, depth) {
                wired @ Term::Wire(_) => {
                    Some(wire(&self.node("reroute", table!(), named([("value", wired)])), "value"))
                }
                Term::Written(_) => None,
            },
            roll if has_collections && (roll < 9 || !Ty::PLAIN.contains(ty)) => self.collection_value(ty, depth),
            _ => None,
        };
        special.or_else(|| self.operation(ty, depth))
    }

    /// The output of a node whose inputs have exactly these types.
    pub(super) fn typed(&mut self, kind: &str, inputs: &[(&str, Ty)], output: &str, depth: u8) -> Term {
        let inputs = inputs.iter().map(|(name, ty)| ((*name).into(), self.value(ty, depth))).collect();
        wire(&self.node(kind, table!(), inputs), output)
    }

    fn operation(&mut self, ty: &Ty, depth: u8) -> Option<Term> {
        let (any, number, same) = (self.any_type(), self.dice.pick(&[Int, Int, Float]), ty.clone());
        let (kinds, a, b): (&[&str], _, _) = match (ty, self.dice.below(12)) {
            (_, 0) => {
                return Some(self.typed(
                    "select",
                    &[("condition", Bool), ("a", same.clone()), ("b", same)],
                    "result",
                    depth,
                ));
            }
            (Text, _) => {
                let inputs = named([("a", self.value(&any, depth)), ("b", self.value(&number, depth))]);
                let template = self.dice.pick(&["{a}{b}", "{b}:{a}", "{{{b}}}{a}{b}", "{a:>7}{b:<3}", "{a:4}{b:4}"]);
                let template = if self.plan.whole_engine && self.dice.flip() { "{a}{b:06.2}" } else { template };
                return Some(wire(&self.node("format", table!("template" => template), inputs), "result"));
            }
            (Bool, 1..3) => (&["not"], same, None),
            (Bool, 3..6) => (&["and", "or"], same, Some(Bool)),
            (Bool, 6..8) => (&["equal", "not_equal"], any.clone(), Some(any)),
            (Bool, _) => {
                (&["less", "less_equal", "greater", "greater_equal"], number, Some(self.dice.pick(&[Int, Int, Float])))
            }
            (Int | Float | Vec2, 1) => (&["negate", "abs"], same, None),
            (Int, 2) => (&["floor"], Float, None),
            (Float, 2) => (&["sqrt"], number, None),
            (Float, 3) => (&["divide"], number, Some(self.dice.pick(&[Int, Float]))),
            (Float, 4) => (ARITHMETIC, Int, Some(Float)),
            (Float, 5 | 6) => {
                let half = self.dice.pick(&["x", "y"]);
                return Some(self.typed("split_vec2", &[("a", Vec2)], half, depth));
            }
            (Vec2, 2..6) => return Some(self.typed("make_vec2", &[("x", number), ("y", Float)], "result", depth)),
            (Vec2, 6) => (&["multiply", "divide", "floor_divide", "modulo"], same, Some(number)),
            (Vec2, 7) => (&["multiply"], number, Some(same)),
            (Int | Float | Vec2, _) => (ARITHMETIC, same.clone(), Some(same)),
            _ => return self.engine_value(ty, depth),
        };
        let (kind, inputs) =
            (self.dice.pick(kinds), Vec::from_iter(["a", "b"].into_iter().zip([a].into_iter().chain(b))));
        Some(self.typed(kind, &inputs, "result", depth))
    }
}
