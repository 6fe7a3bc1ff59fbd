//! Values that carry their types, and the manual's arithmetic on them.

use std::fmt;

use spindle_formats::Value;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Val {
    Bool(bool),
    Int(i64),
    Float(f64),
    Vec2([f64; 2]),
    Text(String),
    /// By its place in world order.
    Object(usize),
}

use Val::{Bool, Float, Int, Object, Text, Vec2};

impl Val {
    pub(super) fn written(value: &Value) -> Self {
        match value {
            &Value::Bool(it) => Bool(it),
            &Value::Int(it) => Int(it),
            &Value::Float(it) => Float(it),
            Value::Text(it) => Text(it.clone()),
            _ => Vec2(value.as_vec2().expect("a vec2")),
        }
    }

    pub(super) fn default_of(ty: &str) -> Self {
        match ty {
            "bool" => Bool(false),
            "int" => Int(0),
            "float" | "rotation" | "delta" => Float(0.0),
            "vec2" | "position" => Vec2([0.0; 2]),
            "text" => Text(String::new()),
            _ => Object(usize::MAX),
        }
    }

    /// An int becomes a float where `other` is one.
    pub(super) fn beside(self, other: &Self) -> Self {
        if let (Int(it), Float(_)) = (&self, other) { Float(*it as f64) } else { self }
    }

    pub(super) fn holds(&self) -> bool {
        *self == Bool(true)
    }

    pub(super) fn int(&self) -> i64 {
        if let Int(it) = *self { it } else { panic!("{self:?} is no int") }
    }

    pub(super) fn float(&self) -> f64 {
        if let Float(it) = *self { it } else { self.int() as f64 }
    }

    pub(super) fn halves(&self) -> [f64; 2] {
        if let Vec2(it) = *self { it } else { [self.float(); 2] }
    }
}

impl fmt::Display for Val {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Bool(it) => write!(f, "{it}"),
            Int(it) => write!(f, "{it}"),
            Float(it) => write!(f, "{it}"),
            Vec2([x, y]) => write!(f, "({x}, {y})"),
            Text(it) => write!(f, "{it}"),
            Object(it) => write!(f, "o{it}"),
        }
    }
}

pub(super) fn unary(kind: &str, a: Val) -> Val {
    match (kind, a) {
        ("not", a) => Bool(!a.holds()),
        ("sqrt", a) => Float(a.float().sqrt()),
        ("floor", Float(a)) => Int(a.floor() as i64),
        ("floor", a) => a,
        ("negate", Int(a)) => Int(a.wrapping_neg()),
        ("negate", Float(a)) => Float(-a),
        ("negate", a) => Vec2(a.halves().map(|half| -half)),
        ("abs", Int(a)) => Int(a.wrapping_abs()),
        ("abs", Float(a)) => Float(a.abs()),
        ("abs", a) => Vec2(a.halves().map(f64::abs)),
        _ => panic!("`{kind}` takes no single value"),
    }
}

pub(super) fn binary(kind: &str, a: Val, b: Val) -> Val {
    let a = a.beside(&b);
    let b = b.beside(&a);
    let order = || if let (Int(a), Int(b)) = (&a, &b) { Some(a.cmp(b)) } else { a.float().partial_cmp(&b.float()) };
    match (kind, &a, &b) {
        ("and", ..) => Bool(a.holds() && b.holds()),
        ("or", ..) => Bool(a.holds() || b.holds()),
        ("equal", ..) => Bool(a == b),
        ("not_equal", ..) => Bool(a != b),
        ("less", ..) => Bool(order().is_some_and(|it| it.is_lt())),
        ("less_equal", ..) => Bool(order().is_some_and(|it| it.is_le())),
        ("greater", ..) => Bool(order().is_some_and(|it| it.is_gt())),
        ("greater_equal", ..) => Bool(order().is_some_and(|it| it.is_ge())),
        (_, &Int(a), &Int(b)) if kind != "divide" => Int(on_ints(kind, a.into(), b.into()) as i64),
        (_, Vec2(_), _) | (_, _, Vec2(_)) => Vec2([0, 1].map(|it| on_floats(kind, a.halves()[it], b.halves()[it]))),
        _ => Float(on_floats(kind, a.float(), b.float())),
    }
}

/// Exact, so that cutting the result to 64 bits wraps it.
fn on_ints(kind: &str, a: i128, b: i128) -> i128 {
    let quotient = || (a * b.signum()).div_euclid(b.abs());
    match kind {
        "add" => a + b,
        "subtract" => a - b,
        "multiply" => a * b,
        "floor_divide" | "modulo" if b == 0 => 0,
        "floor_divide" => quotient(),
        "modulo" => a - quotient() * b,
        "min" => a.min(b),
        "max" => a.max(b),
        _ => panic!("`{kind}` takes no ints"),
    }
}

fn on_floats(kind: &str, a: f64, b: f64) -> f64 {
    match kind {
        "add" => a + b,
        "subtract" => a - b,
        "multiply" => a * b,
        "divide" => a / b,
        "floor_divide" => (a / b).floor(),
        "modulo" if a % b == 0.0 => 0.0_f64.copysign(b),
        "modulo" if (a < 0.0) == (b < 0.0) => a % b,
        "modulo" => a % b + b,
        "min" if b < a => b,
        "max" if b > a => b,
        "min" | "max" => a,
        _ => panic!("`{kind}` takes no floats"),
    }
}
