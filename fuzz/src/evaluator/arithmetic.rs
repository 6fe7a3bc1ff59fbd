//! The manual's arithmetic and logic.

use super::value::Val::{self, Bool, Float, Int, Vec2};

pub(super) const UNARY: [&str; 5] = ["not", "sqrt", "floor", "negate", "abs"];
#[rustfmt::skip]
pub(super) const BINARY: [&str; 16] = [
    "and", "or", "equal", "not_equal", "less", "less_equal", "greater", "greater_equal",
    "add", "subtract", "multiply", "divide", "floor_divide", "modulo", "min", "max",
];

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
        ("equal", ..) => Bool(a.equals(&b)),
        ("not_equal", ..) => Bool(!a.equals(&b)),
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
