//! Ints as sets of 64 switches.

use crate::nodes::nodes;

nodes! {
    category "Math";

    /// The bits that are set in both `a` and `b`.
    #[search("&", "mask", "flags")]
    fn bit_and(; a: i64, b: i64) -> (result: i64) {
        Ok(a & b)
    }

    /// The bits that are set in `a`, in `b` or in both.
    #[search("|", "mask", "flags")]
    fn bit_or(; a: i64, b: i64) -> (result: i64) {
        Ok(a | b)
    }

    /// The bits that are set in just one of `a` and `b`.
    #[search("^", "toggle", "flags")]
    fn bit_xor(; a: i64, b: i64) -> (result: i64) {
        Ok(a ^ b)
    }

    /// The bits that are not set in `a`.
    #[search("~", "invert", "flags")]
    fn bit_not(; a: i64) -> (result: i64) {
        Ok(!a)
    }

    /// Moves the bits of `a` up by some `places`, which doubles it for each. A negative number moves them down, which
    /// halves it and rounds down.
    #[search("<<", ">>", "left", "right", "flags")]
    fn bit_shift(; a: i64, places: i64 = 1_i64) -> (result: i64) {
        let count = places.unsigned_abs().min(64) as u32;
        Ok(if places < 0 { a.unbounded_shr(count) } else { a.unbounded_shl(count) })
    }
}
