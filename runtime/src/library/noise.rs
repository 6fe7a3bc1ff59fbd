//! Gradient noise: a random slope at each point of a grid, and a smooth blend between them.

use std::f64::consts::SQRT_2;

use glam::DVec2;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::vectors::Point;
use crate::nodes::nodes;

/// The next would be finer than a 65,536th of the whole.
const MOST_OCTAVES: i64 = 16;

fn hash(x: i64, y: i64, seed: u64) -> u64 {
    let cell = u128::from(x.cast_unsigned()) << 64 | u128::from(y.cast_unsigned());
    xxh3_64_with_seed(&cell.to_le_bytes(), seed)
}

/// Two numbers from 0 up to 1.
fn fractions(hash: u64) -> DVec2 {
    DVec2::new(f64::from((hash >> 32) as u32), f64::from(hash as u32)) / 4_294_967_296.0
}

/// The cell of the grid that a coordinate lies in, and how far into it. What is no number lies on the grid.
fn locate(coordinate: f64) -> (i64, f64) {
    let cell = libm::floor(coordinate);
    if cell.is_finite() { (cell as i64, coordinate - cell) } else { (0, 0.0) }
}

/// Goes from what is at the near side of a cell to what is at the far one, with no crease at either.
fn across(within: f64, at_side: impl Fn(u8) -> f64) -> f64 {
    let (near, far) = (at_side(0), at_side(1));
    near + (far - near) * (within * within * within * (within * (within * 6.0 - 15.0) + 10.0))
}

trait Terrain: Point {
    /// One octave, from -1 to 1.
    fn height(self, shift: DVec2, seed: u64) -> f64;
}

impl Terrain for f64 {
    fn height(self, shift: DVec2, seed: u64) -> f64 {
        let (cell, within) = locate(self + shift.x);
        let slope = |side: u8| fractions(hash(cell.wrapping_add(side.into()), 0, seed)).x * 2.0 - 1.0;
        2.0 * across(within, |side| slope(side) * (within - f64::from(side)))
    }
}

impl Terrain for DVec2 {
    fn height(self, shift: DVec2, seed: u64) -> f64 {
        let [(column, x), (row, y)] = (self + shift).to_array().map(locate);
        let corner = |right: u8, down: u8| {
            let hash = hash(column.wrapping_add(right.into()), row.wrapping_add(down.into()), seed);
            (fractions(hash) - 0.5).normalize_or_zero().dot(Self::new(x - f64::from(right), y - f64::from(down)))
        };
        SQRT_2 * across(y, |down| across(x, |right| corner(right, down)))
    }
}

nodes! {
    category "Math";

    /// A number from -1 to 1 that wanders smoothly as `position` moves, with about one hill or valley to a step of 1.
    /// The same inputs always give the same number, and each `seed` another landscape. Each of up to 16 `octaves` adds
    /// detail that is twice as fine and half as strong.
    #[search("perlin", "random", "shake", "wobble", "terrain", "fractal")]
    fn noise<T: Terrain = f64 | DVec2>(; position: T, seed: i64, octaves: i64 = 1_i64) -> (result: f64) {
        let (mut sum, mut whole) = (0.0, 0.0);
        for octave in 0..octaves.clamp(1, MOST_OCTAVES) {
            let (seed, fineness) = (hash(seed, octave, 0), f64::from(1 << octave));
            // The height is 0 at the points of the grid, so those are kept away from whole positions.
            let shift = fractions(seed) / 2.0 + 0.25;
            sum += (position * fineness).height(shift, seed) / fineness;
            whole += 1.0 / fineness;
        }
        Ok((sum / whole).clamp(-1.0, 1.0) + 0.0)
    }
}
