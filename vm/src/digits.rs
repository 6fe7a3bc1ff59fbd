//! Numbers with a fixed count of decimals, and padding: what a template can ask of one of its pieces.

use std::fmt::Write;

use crate::Style;

/// The most decimals, and the greatest width, that can be asked for.
pub const MAX_DIGITS: usize = 100;

pub trait Decimals {
    /// Appends the number. A half is rounded away from zero, and what comes out as zero has no sign.
    fn write_decimals(self, text: &mut String, decimals: usize);
}

impl Decimals for i64 {
    fn write_decimals(self, text: &mut String, decimals: usize) {
        let point = if decimals > 0 { "." } else { "" };
        write!(text, "{self}{point}{:0<decimals$}", "").expect("a string takes any text");
    }
}

impl Decimals for f64 {
    fn write_decimals(self, text: &mut String, decimals: usize) {
        let (start, number) = (text.len(), if decimals == 0 { self.round() } else { self });
        // Rust rounds a half to even. A float is such a half only if it is an odd multiple of 2^-(decimals + 1), and then
        // it ends in 25 or 75, so rounding it up carries no further.
        let is_half = (number.abs() * (2_u128 << decimals) as Self) % 2.0 == 1.0;
        write!(text, "{number:.*}", decimals + usize::from(is_half)).expect("a string takes any text");
        if is_half {
            let last = if text.ends_with("25") { '3' } else { '8' };
            text.truncate(text.len() - 2);
            text.push(last);
        }
        if text[start..].strip_prefix('-').is_some_and(|digits| digits.bytes().all(|it| matches!(it, b'0' | b'.'))) {
            text.remove(start);
        }
    }
}

/// Makes what follows `start` at least `width` characters long. What is no number, such as `inf`, gets no zeros.
pub(crate) fn pad(text: &mut String, start: usize, width: usize, style: Style) {
    let first_digit = || text[start..].find(|letter: char| letter.is_ascii_digit());
    let (at, fill) = match style {
        Style::PadEnd => (text.len(), ' '),
        Style::PadZeros => first_digit().map_or((start, ' '), |digit| (start + digit, '0')),
        _ => (start, ' '),
    };
    (text[start..].chars().take(width).count()..width).for_each(|_| text.insert(at, fill));
}
