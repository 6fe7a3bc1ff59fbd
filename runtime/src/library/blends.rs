//! The values between two others, and the ways from one to the other.

use glam::DVec2;
use spindle_formats::Color;
use spindle_formats::animation::Easing;

use super::numbers::Number;
use super::vectors::Point;
use crate::animation::easing;
use crate::nodes::{Plain, nodes};

trait Blend: Plain {
    fn blend(self, goal: Self, weight: f64) -> Self;
}

impl<T: Point> Blend for T {
    fn blend(self, goal: Self, weight: f64) -> Self {
        if weight == 1.0 { goal } else { self + (goal - self) * weight }
    }
}

impl Blend for Color {
    fn blend(self, goal: Self, weight: f64) -> Self {
        easing::mix_colors(self, goal, weight)
    }
}

pub(super) trait Approach: Plain {
    type Step: Plain;

    fn toward(self, goal: Self, step: Self::Step) -> Self;
}

impl<T: Point> Approach for T {
    type Step = f64;

    #[inline]
    fn toward(self, goal: Self, step: f64) -> Self {
        let (gap, on_the_way) = ((goal - self).size(), self + (goal - self).unit() * step);
        if (gap <= step) | (self == goal) { goal } else { on_the_way }
    }
}

impl Approach for i64 {
    type Step = Self;

    fn toward(self, goal: Self, step: Self) -> Self {
        match self.cmp(&goal) {
            std::cmp::Ordering::Less => self.saturating_add(step).min(goal),
            std::cmp::Ordering::Equal => goal,
            std::cmp::Ordering::Greater => self.saturating_sub(step).max(goal),
        }
    }
}

/// How far `value` has come on the way from `a` to `b`. A way of no length is done once it is reached.
fn progress(a: f64, b: f64, value: f64) -> f64 {
    if a == b { u8::from(value >= b).into() } else { (value - a) / (b - a) + 0.0 }
}

nodes! {
    category "Blending";

    /// The value between `a`, at a `weight` of 0, and `b`, at 1. Other weights go on beyond them. Colors are mixed as
    /// animations mix them, opacity too.
    #[search("blend", "mix", "interpolate", "fade", "color")]
    fn lerp<T: Blend = f64 | DVec2 | Color>(; a: T, b: T, weight: f64 = 0.5) -> (result: T) {
        Ok(a.blend(b, weight))
    }

    /// The weight at which `lerp` gives `value`: 0 at `a`, and 1 at `b`. If those are equal, it is 0 below them and
    /// else 1.
    #[search("progress", "share", "percent", "normalize")]
    fn inverse_lerp(; a: f64, b: f64 = 1.0, value: f64) -> (result: f64) {
        Ok(progress(a, b, value))
    }

    /// Takes `a` from its place in one range to the same place in another. If `clamped`, it stays within that.
    #[search("map range", "scale", "convert", "fit")]
    fn remap(;
        a: f64, from_min: f64, from_max: f64 = 1.0, to_min: f64, to_max: f64 = 1.0, clamped: bool
    ) -> (result: f64) {
        let weight = progress(from_min, from_max, a);
        Ok(to_min.blend(to_max, if clamped { weight.clamped(0.0, 1.0) } else { weight }))
    }

    /// Like `inverse_lerp`, but it stays between 0 and 1, and begins and ends gently.
    #[search("s-curve", "hermite", "fade", "falloff")]
    fn smoothstep(; a: f64, b: f64 = 1.0, value: f64) -> (result: f64) {
        let weight = progress(a, b, value).clamped(0.0, 1.0);
        Ok(weight * weight * (3.0 - 2.0 * weight))
    }

    /// Bends a weight for `lerp` by one of the curves that animations have. It is 0 up to 0, and 1 from 1 on.
    #[search("curve", "tween", "bounce", "elastic", "smooth")]
    fn ease(; weight: f64, easing: Easing = "ease_in_out") -> (result: f64) {
        let weight = weight.clamped(0.0, 1.0);
        Ok(if weight > 0.0 && weight < 1.0 { easing::ease(easing, weight) } else { weight })
    }

    /// The place on an arc from `a`, at a `weight` of 0, to `b`, at 1, that bends toward `control`.
    #[search("curve", "arc", "path", "throw", "quadratic")]
    fn bezier<T: Point = f64 | DVec2>(; a: T, control: T, b: T, weight: f64 = 0.5) -> (result: T) {
        Ok(a.blend(control, weight).blend(control.blend(b, weight), weight))
    }

    /// Goes from `a` straight toward `b` by `step`, and never past it. A negative step leads away.
    #[search("approach", "chase", "accelerate", "vector")]
    fn move_toward<T: Approach = i64 | f64 | DVec2>(; a: T, b: T, step: T::Step = 1_i64) -> (result: T) {
        Ok(a.toward(b, step))
    }

    /// Where `a` is after it has followed `b` for `delta` seconds, if the gap halves in every `half_life` seconds. Unlike
    /// a `lerp` in each tick, it moves the same at any tick rate and follows the time scale.
    #[search("damp", "follow", "camera", "lag", "decay")]
    fn smooth_toward<T: Point = f64 | DVec2>(; a: T, b: T, half_life: f64 = 0.1, delta: f64) -> (result: T) {
        let left = if half_life > 0.0 { libm::exp2(-delta / half_life) } else { 0.0 };
        Ok(if delta > 0.0 { a.blend(b, 1.0 - left) } else { a })
    }
}
