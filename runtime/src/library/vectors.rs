//! Lengths and directions.

use std::hint::select_unpredictable;
use std::ops::{Add, Mul, Sub};

use glam::DVec2;

use super::numbers::Number;
use crate::nodes::{List, Plain, nodes};

/// A place on a line or in the plane, or the way between two.
pub(super) trait Point:
    Plain + PartialEq + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
    fn size(self) -> f64;

    /// What has a size of 1 and points the same way. Zero stays zero.
    fn unit(self) -> Self;
}

impl Point for f64 {
    fn size(self) -> f64 {
        self.abs()
    }

    fn unit(self) -> Self {
        self.sign()
    }
}

impl Point for DVec2 {
    /// Several times as fast as `hypot`, and fit for vector code. Scaling by a power of two rounds nothing, and keeps the
    /// squares of huge and tiny numbers in range.
    #[inline]
    fn size(self) -> f64 {
        const HUGE: f64 = f64::from_bits((1023 + 600) << 52);
        let (scale, back) = match self.x.abs() + self.y.abs() {
            sum if sum > 1e120 => (1.0 / HUGE, HUGE),
            sum if sum < 1e-120 => (HUGE, 1.0 / HUGE),
            _ => (1.0, 1.0),
        };
        (self * scale).length_squared().sqrt() * back
    }

    #[inline]
    fn unit(self) -> Self {
        let length = self.size();
        self.map(|half| select_unpredictable(length == 0.0, 0.0, half / length))
    }
}

/// The part of `vector` that lies along `line`.
fn along(vector: DVec2, line: DVec2) -> DVec2 {
    let square = line.length_squared();
    // Adding zero turns -0 into 0.
    if square == 0.0 { DVec2::ZERO } else { line * (vector.dot(line) / square) + 0.0 }
}

nodes! {
    category "Vectors";

    /// How long a vec2 is.
    #[search("magnitude", "speed")]
    fn length(; a: DVec2) -> (result: f64) {
        Ok(a.size())
    }

    /// How far apart two places are.
    #[search("near", "far", "between")]
    fn distance(; a: DVec2, b: DVec2) -> (result: f64) {
        Ok((b - a).size())
    }

    /// The vec2 of length 1 that points the same way. (0, 0) stays as it is.
    #[search("direction", "unit")]
    fn normalize(; a: DVec2) -> (result: DVec2) {
        Ok(a.unit())
    }

    /// The vec2 of length 1 that points from the place `a` to the place `b`, or (0, 0) if they are the same.
    #[search("aim", "toward", "chase", "heading")]
    fn direction_to(; a: DVec2, b: DVec2) -> (result: DVec2) {
        Ok((b - a).unit())
    }

    /// `a`, shortened to `max` if it is longer.
    #[search("clamp", "magnitude", "top speed")]
    fn limit_length(; a: DVec2, max: f64 = 1.0) -> (result: DVec2) {
        let max = if max < 0.0 { 0.0 } else { max };
        Ok(if a.size() > max { a.unit() * max + 0.0 } else { a })
    }

    /// The dot product: above 0 if `a` and `b` point the same way, 0 if they are at a right angle, and else below.
    #[search("facing", "in front", "scalar product")]
    fn dot(; a: DVec2, b: DVec2) -> (result: f64) {
        Ok(a.dot(b) + 0.0)
    }

    /// The cross product: above 0 if `b` lies clockwise from `a`, 0 if they are in line, and else below.
    #[search("side", "left", "right", "determinant")]
    fn cross(; a: DVec2, b: DVec2) -> (result: f64) {
        Ok(a.perp_dot(b) + 0.0)
    }

    /// The part of `a` that lies along `b`.
    #[search("along", "shadow", "component")]
    fn project(; a: DVec2, b: DVec2) -> (result: DVec2) {
        Ok(along(a, b))
    }

    /// `a` after it has bounced off a wall that faces along `normal`, which may have any length.
    #[search("bounce", "mirror", "ricochet")]
    fn reflect(; a: DVec2, normal: DVec2) -> (result: DVec2) {
        Ok(a - along(a, normal) * 2.0)
    }

    /// The part of `a` that runs along a wall that faces along `normal`, which may have any length.
    #[search("wall", "slope", "tangent")]
    fn slide(; a: DVec2, normal: DVec2) -> (result: DVec2) {
        Ok(a - along(a, normal))
    }

    /// Whether the place `a` lies in an upright box, or on its edge.
    #[search("rectangle", "inside", "contains", "bounds", "area")]
    fn is_in_box(; a: DVec2, center: DVec2, size: DVec2) -> (result: bool) {
        Ok((a - center).abs().cmple(size.abs() / 2.0).all())
    }

    /// Whether the place `a` lies in the polygon with these corners, which may be concave. Of two polygons that share an
    /// edge, a place on that edge is in one.
    #[search("inside", "contains", "region", "zone", "lasso")]
    fn is_in_polygon(; a: DVec2, points: List<DVec2>) -> (result: bool) {
        let edges = points.clone().zip(points.cycle().skip(1));
        let passes_on_the_right = |&(from, to): &(DVec2, DVec2)| {
            let [top, bottom] = if from.y < to.y { [from, to] } else { [to, from] };
            (top.y..bottom.y).contains(&a.y) && (bottom - top).perp_dot(a - top) > 0.0
        };
        Ok(edges.filter(passes_on_the_right).count() % 2 == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_as_good_as_hypot_at_every_magnitude() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for exponent in -305..=307 {
            let [x, y] = [0, rng.i32(0..20)].map(|less| (rng.f64() + 1.0) * libm::exp10((exponent - less).into()));
            let (length, exact) = (DVec2::new(x, -y).size(), libm::hypot(x, y));
            assert!((length / exact - 1.0).abs() <= 2.0 * f64::EPSILON, "{x} and {y}");
            assert_eq!(DVec2::new(0.0, -y).size(), y);
        }
    }
}
