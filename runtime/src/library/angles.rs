//! Trigonometry and turning. Angles are in degrees, clockwise from the right.

use glam::DVec2;

use super::blends::Approach;
use super::numbers::Number;
use crate::nodes::nodes;
use crate::world::direction;

/// The same direction, from -180 to 180. Unless the angle is enormous, taking whole turns off is exact, and much quicker.
fn within_half_a_turn(degrees: f64) -> f64 {
    let turns = (degrees / 360.0 + 0.5_f64.copysign(degrees)) as i32;
    let rest = degrees - 360.0 * f64::from(turns);
    if rest.abs() < 180.0 { rest } else { libm::remainder(degrees, 360.0) }
}

/// Exact at every quarter turn, which a conversion to radians alone would miss by a hair.
fn sine(degrees: f64) -> f64 {
    let turned = within_half_a_turn(degrees);
    let folded = if turned.abs() > 90.0 { 180f64.copysign(turned) - turned } else { turned };
    // Adding zero turns -0 into 0.
    libm::sin(folded.to_radians()) + 0.0
}

fn cosine(degrees: f64) -> f64 {
    sine(90.0 - within_half_a_turn(degrees).abs())
}

fn angle(vector: DVec2) -> f64 {
    libm::atan2(vector.y + 0.0, vector.x + 0.0).to_degrees()
}

/// Half a turn is clockwise.
fn shortest_turn(from: f64, to: f64) -> f64 {
    let turn = within_half_a_turn(to - from);
    if turn == -180.0 { 180.0 } else { turn + 0.0 }
}

nodes! {
    category "Angles";

    /// The sine of an angle: a wave between -1 and 1 that begins at 0.
    #[search("sine", "wave", "trigonometry")]
    fn sin(; degrees: f64) -> (result: f64) {
        Ok(sine(degrees))
    }

    /// The cosine of an angle: a wave between -1 and 1 that begins at 1.
    #[search("cosine", "wave", "trigonometry")]
    fn cos(; degrees: f64) -> (result: f64) {
        Ok(cosine(degrees))
    }

    /// The tangent of an angle: its `sin` over its `cos`.
    #[search("tangent", "slope", "trigonometry")]
    fn tan(; degrees: f64) -> (result: f64) {
        Ok(sine(degrees) / cosine(degrees) + 0.0)
    }

    /// The angle from -90 to 90 whose sine is `a`. What lies beyond -1 or 1 counts as those.
    #[search("arcsine", "inverse", "trigonometry")]
    fn asin(; a: f64) -> (result: f64) {
        Ok(libm::asin(a.clamped(-1.0, 1.0)).to_degrees())
    }

    /// The angle from 0 to 180 whose cosine is `a`. What lies beyond -1 or 1 counts as those.
    #[search("arccosine", "inverse", "trigonometry")]
    fn acos(; a: f64) -> (result: f64) {
        Ok(libm::acos(a.clamped(-1.0, 1.0)).to_degrees())
    }

    /// The angle from -90 to 90 whose tangent is `a`. For the angle of a vec2 there is `angle_of`.
    #[search("arctangent", "inverse", "trigonometry")]
    fn atan(; a: f64) -> (result: f64) {
        Ok(libm::atan(a).to_degrees())
    }

    /// The angle that a vec2 points at, from -180 to 180: 0 to the right, and 90 down. It is 0 for (0, 0).
    #[search("atan2", "heading", "rotation", "vector")]
    fn angle_of(; a: DVec2) -> (result: f64) {
        Ok(angle(a))
    }

    /// The angle at which the place `b` is seen from the place `a`.
    #[search("look at", "aim", "face", "atan2", "vector")]
    fn angle_to(; a: DVec2, b: DVec2) -> (result: f64) {
        Ok(angle(b - a))
    }

    /// The vec2 of some length that points at an angle.
    #[search("direction", "polar", "forward", "heading", "vector")]
    fn from_angle(; degrees: f64, length: f64 = 1.0) -> (result: DVec2) {
        Ok(direction(degrees) * length + 0.0)
    }

    /// A vec2, turned clockwise by an angle.
    #[search("turn", "spread", "perpendicular", "orbit", "vector")]
    fn rotate(; a: DVec2, degrees: f64 = 90.0) -> (result: DVec2) {
        Ok(direction(degrees).rotate(a) + 0.0)
    }

    /// The shortest turn from the angle `a` to the angle `b`: above -180, and at most 180.
    #[search("delta", "between", "wrap")]
    fn angle_difference(; a: f64, b: f64) -> (result: f64) {
        Ok(shortest_turn(a, b))
    }

    /// Like `lerp` for angles: it goes the shorter way around. The result goes on from `a`, and may lie beyond 360.
    #[search("blend", "interpolate", "rotation")]
    fn lerp_angle(; a: f64, b: f64, weight: f64 = 0.5) -> (result: f64) {
        Ok(a + shortest_turn(a, b) * weight)
    }

    /// Turns the angle `a` the shorter way toward `b` by `step`, and never past it. A negative step turns away. The
    /// result goes on from `a`, and may lie beyond 360.
    #[search("rotate", "steer", "homing", "aim", "approach")]
    fn turn_toward(; a: f64, b: f64, step: f64 = 1.0) -> (result: f64) {
        Ok(a + 0.0.toward(shortest_turn(a, b), step))
    }

    /// An angle in radians, as formulas from elsewhere want it. All nodes take degrees.
    #[search("convert", "deg2rad")]
    fn to_radians(; degrees: f64) -> (result: f64) {
        Ok(degrees.to_radians())
    }

    /// An angle in degrees, from one in radians.
    #[search("convert", "rad2deg")]
    fn to_degrees(; radians: f64) -> (result: f64) {
        Ok(radians.to_degrees())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_whole_turns_off_rounds_nothing() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for bits in (0..60).cycle().take(3000) {
            let near = (rng.i64(-1 << bits..=1 << bits) as f64) * 90.0;
            for degrees in [near.next_down(), near, near.next_up(), near + rng.f64() * 90.0] {
                assert_eq!(within_half_a_turn(degrees), libm::remainder(degrees, 360.0), "{degrees}");
            }
        }
    }
}
