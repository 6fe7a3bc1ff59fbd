//! The math that has no instruction of its own: rounding, ranges and powers.

use std::f64::consts::{E, PI};

use glam::DVec2;
use spindle_formats::Value;

use super::vectors::Point;
use crate::nodes::{List, Plain, nodes};

/// An int, a float, or a vec2 that is computed half by half.
pub(super) trait Number: Plain + Default {
    fn one() -> Value;
    fn plus(self, other: Self) -> Self;
    fn sign(self) -> Self;
    fn clamped(self, min: Self, max: Self) -> Self;
    fn wrap(self, min: Self, max: Self) -> Self;
    fn snap(self, step: Self) -> Self;
}

trait Scalar: Number + PartialOrd {
    fn whole(self, round: fn(f64) -> f64) -> i64;
    fn ping_pong(self, length: Self) -> Self;
}

/// Unlike the standard `clamp`, this takes bounds that cross.
fn held<T: PartialOrd>(value: T, min: T, max: T) -> T {
    let raised = if value < min { min } else { value };
    if raised > max { max } else { raised }
}

impl Number for i64 {
    fn one() -> Value {
        Value::Int(1)
    }

    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    fn sign(self) -> Self {
        self.signum()
    }

    fn clamped(self, min: Self, max: Self) -> Self {
        held(self, min, max)
    }

    fn wrap(self, min: Self, max: Self) -> Self {
        let [value, low, high] = [self, min, max].map(i128::from);
        if low < high { (low + (value - low).rem_euclid(high - low)) as Self } else { min }
    }

    fn snap(self, step: Self) -> Self {
        let (size, step) = (self.unsigned_abs(), step.unsigned_abs().max(1));
        let snapped = i128::from((size + step / 2) / step * step) * i128::from(self.signum());
        snapped.clamp(Self::MIN.into(), Self::MAX.into()) as Self
    }
}

impl Scalar for i64 {
    fn whole(self, _: fn(f64) -> f64) -> i64 {
        self
    }

    fn ping_pong(self, length: Self) -> Self {
        let length = i128::from(length);
        if length > 0 { (length - (i128::from(self).rem_euclid(2 * length) - length).abs()) as Self } else { 0 }
    }
}

impl Number for f64 {
    fn one() -> Value {
        Value::Float(1.0)
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn sign(self) -> Self {
        (i8::from(self > 0.0) - i8::from(self < 0.0)).into()
    }

    fn clamped(self, min: Self, max: Self) -> Self {
        held(self, min, max)
    }

    fn wrap(self, min: Self, max: Self) -> Self {
        if (min..max).contains(&self) {
            return self;
        }
        let rest = libm::fmod(self - min, max - min);
        let wrapped = if rest < 0.0 { max + rest } else { min + rest };
        // Rounding can end on `max` itself.
        if max <= min || wrapped >= max { min } else { wrapped }
    }

    fn snap(self, step: Self) -> Self {
        // No float is a tenth, but dividing by ten gives 0.3 where multiplying by 0.1 gives 0.30000000000000004.
        let parts = 1.0 / step;
        let snapped = if parts == libm::round(parts) {
            libm::round(self * parts) / parts
        } else {
            libm::round(self / step) * step
        };
        if snapped.is_finite() { snapped + 0.0 } else { self }
    }
}

impl Scalar for f64 {
    fn whole(self, round: fn(f64) -> f64) -> i64 {
        round(self) as i64
    }

    fn ping_pong(self, length: Self) -> Self {
        if length > 0.0 { libm::remainder(self, 2.0 * length).abs() } else { 0.0 }
    }
}

impl Number for DVec2 {
    fn one() -> Value {
        Value::vec2([1.0; 2])
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn sign(self) -> Self {
        self.map(Number::sign)
    }

    fn clamped(self, min: Self, max: Self) -> Self {
        Self::new(self.x.clamped(min.x, max.x), self.y.clamped(min.y, max.y))
    }

    fn wrap(self, min: Self, max: Self) -> Self {
        Self::new(self.x.wrap(min.x, max.x), self.y.wrap(min.y, max.y))
    }

    fn snap(self, step: Self) -> Self {
        Self::new(self.x.snap(step.x), self.y.snap(step.y))
    }
}

nodes! {
    category "Math";

    /// The int that is nearest to `a`. A half goes away from zero. Like `floor`, it saturates, and gives 0 for NaN.
    #[search("nearest", "int", "whole")]
    fn round<T: Scalar = i64 | f64>(; a: T) -> (result: i64) {
        Ok(a.whole(libm::round))
    }

    /// `a` rounded up, as an int.
    #[search("ceiling", "round", "int", "whole")]
    fn ceil<T: Scalar = i64 | f64>(; a: T) -> (result: i64) {
        Ok(a.whole(libm::ceil))
    }

    /// `a` rounded toward zero, as an int.
    #[search("round", "to int", "whole", "cut")]
    fn truncate<T: Scalar = i64 | f64>(; a: T) -> (result: i64) {
        Ok(a.whole(libm::trunc))
    }

    /// What `a` has beyond its `floor`: 0.25 for 3.25, and 0.75 for -3.25.
    #[search("fract", "decimals", "part")]
    fn fraction(; a: f64) -> (result: f64) {
        Ok(a.wrap(0.0, 1.0))
    }

    /// An int as a float. A wire does this by itself; the node is for making a sum or a `clamp` work in floats.
    #[search("convert", "cast", "number")]
    fn to_float(; a: i64) -> (result: f64) {
        Ok(a as f64)
    }

    /// 1 where `a` is above zero, -1 where it is below, and else 0.
    #[search("signum", "direction", "facing")]
    fn sign<T: Number = i64 | f64 | DVec2>(; a: T) -> (result: T) {
        Ok(a.sign())
    }

    /// `a`, but at least `min` and at most `max`. Where those two cross, `max` wins.
    #[search("limit", "bound", "range")]
    fn clamp<T: Number = i64 | f64 | DVec2>(; a: T, min: T, max: T = T::one()) -> (result: T) {
        Ok(a.clamped(min, max))
    }

    /// `a`, brought into the range from `min` up to but without `max`: what leaves at one end comes in at the other.
    /// An empty range gives `min`.
    #[search("loop", "cycle", "repeat", "around", "modulo")]
    fn wrap<T: Number = i64 | f64 | DVec2>(; a: T, min: T, max: T = T::one()) -> (result: T) {
        Ok(a.wrap(min, max))
    }

    /// The multiple of `step` that is nearest to `a`. A half goes away from zero, and a step of 0 leaves `a` as it is.
    #[search("grid", "round", "quantize", "step")]
    fn snap<T: Number = i64 | f64 | DVec2>(; a: T, step: T = T::one()) -> (result: T) {
        Ok(a.snap(step))
    }

    /// Goes from 0 to `length` and back, again and again, as `a` grows. A length that is not above 0 gives 0.
    #[search("bounce", "back and forth", "triangle", "patrol")]
    fn ping_pong<T: Scalar = i64 | f64>(; a: T, length: T = T::one()) -> (result: T) {
        Ok(a.ping_pong(length))
    }

    /// Whether `a` is at least `min` and at most `max`.
    #[search("range", "within", "inside")]
    fn is_between<T: Scalar = i64 | f64>(; a: T, min: T, max: T = T::one()) -> (result: bool) {
        Ok((min..=max).contains(&a))
    }

    /// Whether `a` and `b` are no further apart than `tolerance`. Floats that were computed are seldom exactly equal.
    #[search("approximately", "almost", "close", "epsilon")]
    fn nearly_equal<T: Point = f64 | DVec2>(; a: T, b: T, tolerance: f64 = 0.0001) -> (result: bool) {
        Ok(a == b || (b - a).size() <= tolerance)
    }

    /// Whether `a` is a proper number: neither infinite nor NaN, as a division by zero gives.
    #[search("nan", "infinite", "valid")]
    fn is_finite(; a: f64) -> (result: bool) {
        Ok(a.is_finite())
    }

    /// All items of a list added up, from the first to the last.
    #[search("total", "add", "average", "list")]
    fn sum<T: Number = i64 | f64 | DVec2>(; list: List<T>) -> (result: T) {
        Ok(list.fold(T::default(), T::plus))
    }

    /// `a` to the power of `exponent`.
    #[search("pow", "^", "square", "cube", "root")]
    fn power(; a: f64, exponent: f64 = 2.0) -> (result: f64) {
        Ok(libm::pow(a, exponent))
    }

    /// Euler's number, 2.718…, to the power of `a`.
    #[search("exponential", "growth", "decay")]
    fn exp(; a: f64) -> (result: f64) {
        Ok(libm::exp(a))
    }

    /// The power that `base` must be raised to to give `a`. By default it is the natural one, which undoes `exp`.
    #[search("ln", "log2", "log10", "digits")]
    fn logarithm(; a: f64, base: f64 = E) -> (result: f64) {
        let quotient = libm::log(a) / libm::log(base);
        // A whole power comes out whole, so that `floor` of it counts digits.
        let whole = libm::round(quotient);
        Ok(if libm::pow(base, whole) == a { whole + 0.0 } else { quotient })
    }

    /// The way around a circle over the way across it: 3.14159….
    #[search("circle", "constant")]
    fn pi(;) -> (result: f64) {
        Ok(PI)
    }
}
