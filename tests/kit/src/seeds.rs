//! Which seeds a random test tries.

use std::ops::Range;

/// The first `usually`, unless `SPINDLE_SEEDS` asks for another number of them, or for a range such as `700..900`.
pub fn seeds(usually: u64) -> Range<u64> {
    let Ok(asked) = std::env::var("SPINDLE_SEEDS") else { return 0..usually };
    let (first, end) = asked.split_once("..").unwrap_or(("0", &asked));
    let number = |it: &str| it.parse().expect("SPINDLE_SEEDS is a number or a range");
    number(first)..number(end)
}
