//! The math that has no instruction of its own: lengths, directions, blends and waves. Angles are in degrees.

use glam::DVec2;

use crate::nodes::nodes;

fn length_of(vector: DVec2) -> f64 {
    libm::hypot(vector.x, vector.y)
}

/// Exact at every quarter turn, which a conversion to radians alone would miss by a hair.
fn sine(degrees: f64) -> f64 {
    let turned = libm::remainder(degrees, 360.0);
    let folded = if turned.abs() > 90.0 { 180f64.copysign(turned) - turned } else { turned };
    // Adding zero turns -0 into 0.
    libm::sin(folded.to_radians()) + 0.0
}

nodes! {
    category "Math";

    /// How long a vec2 is.
    #[search("magnitude", "speed", "vector")]
    fn length(; a: DVec2) -> (result: f64) {
        Ok(length_of(a))
    }

    /// How far apart two places are.
    #[search("near", "far", "between", "vector")]
    fn distance(; a: DVec2, b: DVec2) -> (result: f64) {
        Ok(length_of(b - a))
    }

    /// The vec2 of length 1 that points the same way. (0, 0) stays as it is.
    #[search("direction", "unit", "vector")]
    fn normalize(; a: DVec2) -> (result: DVec2) {
        let length = length_of(a);
        Ok(if length == 0.0 { DVec2::ZERO } else { a / length })
    }

    /// Goes from `a` straight toward `b` by `step`, and never past it. A negative step leads away.
    #[search("approach", "chase", "accelerate", "vector")]
    fn move_toward(; a: DVec2, b: DVec2, step: f64 = 1.0) -> (result: DVec2) {
        let gap = length_of(b - a);
        Ok(if gap <= step || gap == 0.0 { b } else { a + (b - a) / gap * step })
    }

    /// `a`, but at least `min` and at most `max`. Where those two cross, `max` wins.
    #[search("limit", "bound", "range")]
    fn clamp(; a: f64, min: f64, max: f64 = 1.0) -> (result: f64) {
        let raised = if a < min { min } else { a };
        Ok(if raised > max { max } else { raised })
    }

    /// The number between `a`, at a `weight` of 0, and `b`, at 1. Other weights go on beyond them.
    #[search("blend", "mix", "interpolate", "smooth")]
    fn lerp(; a: f64, b: f64, weight: f64 = 0.5) -> (result: f64) {
        Ok(if weight == 1.0 { b } else { a + (b - a) * weight })
    }

    /// The sine of an angle: a wave between -1 and 1 that begins at 0.
    #[search("sine", "wave", "angle")]
    fn sin(; degrees: f64) -> (result: f64) {
        Ok(sine(degrees))
    }

    /// The cosine of an angle: a wave between -1 and 1 that begins at 1.
    #[search("cosine", "wave", "angle")]
    fn cos(; degrees: f64) -> (result: f64) {
        Ok(sine(90.0 - libm::remainder(degrees, 360.0).abs()))
    }
}
