//! Numbers as text, and back.

use std::fmt::Write;

use spindle_vm::{Decimals, MAX_DIGITS, Trouble};

use super::or_failed;
use crate::nodes::{Draft, NewText, Plain, nodes};

trait Numeral: Plain + Decimals {}

impl Numeral for i64 {}
impl Numeral for f64 {}

fn digit_count(count: i64) -> usize {
    count.clamp(0, MAX_DIGITS as i64) as usize
}

nodes! {
    category "Text";

    /// A number with that many `decimals`, at least that many `digits` before the point, and the `separator` between
    /// thousands: `1,234.50`, `007`. A half is rounded away from zero. Neither count goes above 100.
    #[search("string", "to text", "round", "leading zeros", "score", "money", "pad")]
    fn format_number<T: Numeral = i64 | f64>(
        draft: &Draft; a: T, decimals: i64, digits: i64 = 1_i64, separator: &str
    ) -> (result: NewText) {
        let mut text = draft.blank();
        a.write_decimals(&mut text, digit_count(decimals));
        if let Some(start) = text.find(|letter: char| letter.is_ascii_digit()) {
            let whole = text.find('.').unwrap_or(text.len()) - start;
            let wanted = whole.max(digit_count(digits));
            (whole..wanted).for_each(|_| text.insert(start, '0'));
            let thousands = (start + 1..start + wanted).rev().skip(2).step_by(3);
            Draft::admit(text.len() + thousands.len() * separator.len())?;
            thousands.for_each(|byte| text.insert_str(byte, separator));
        }
        Ok(NewText(text))
    }

    /// Seconds as a clock shows them: `1:05`, or `1:01:05` from an hour on, with up to 6 `decimals`. It rounds toward
    /// zero, so give a countdown its `ceil`.
    #[search("string", "timer", "stopwatch", "minutes", "duration")]
    fn format_time(draft: &Draft; seconds: f64, decimals: i64) -> (result: NewText) {
        if !seconds.is_finite() {
            return Err(Trouble::warning("the seconds are infinite or no number, so the text is empty"));
        }
        let decimals = decimals.clamp(0, 6) as usize;
        let to_a_second = 10_u64.pow(decimals as u32);
        // Whole microseconds first, so that 0.29 has 29 hundredths although the float is a hair short of that.
        let parts = libm::round(seconds.abs() * 1e6) as u64 / (1_000_000 / to_a_second);
        let (whole, sign) = (parts / to_a_second, if seconds < 0.0 && parts > 0 { "-" } else { "" });
        let mut text = draft.blank();
        match [whole / 3600, whole / 60 % 60, whole % 60] {
            [0, minutes, seconds] => write!(text, "{sign}{minutes}:{seconds:02}"),
            [hours, minutes, seconds] => write!(text, "{sign}{hours}:{minutes:02}:{seconds:02}"),
        }
        .and_then(|()| if decimals > 0 { write!(text, ".{:0decimals$}", parts % to_a_second) } else { Ok(()) })
        .expect("a string takes any text");
        Ok(NewText(text))
    }

    /// Reads a whole number, such as `42` or `-7`, with any spaces around it. Anything else has `failed`, and gives 0.
    #[search("string", "to int", "convert", "number")]
    fn parse_int(; text: &str) -> (result: i64, failed: bool) {
        Ok(or_failed(text.trim().parse().ok()))
    }

    /// Reads a number, such as `3`, `-0.5` or `1e6`, with any spaces around it. Anything else has `failed`, and gives 0;
    /// so do `inf` and `NaN`.
    #[search("string", "to float", "convert", "number")]
    fn parse_float(; text: &str) -> (result: f64, failed: bool) {
        Ok(or_failed(text.trim().parse().ok().filter(|number: &f64| number.is_finite())))
    }
}
