//! Writing values as text.

use std::fmt::Write;

use crate::digits::{Decimals, MAX_DIGITS, pad};
use crate::machine::Window;
use crate::{MAX_TEXT_BYTES, Slot, Style, Trouble};

/// A [`Style`] and a register for each piece of a `Format`.
pub(crate) type Pieces = [[u16; 2]];

/// Whether it takes the host to write them.
#[inline]
pub(crate) fn names_objects(pieces: &Pieces) -> bool {
    pieces.iter().any(|&[style, _]| style == Style::Object as u16)
}

/// `look_up` writes the pieces whose style is `Text` or `Object`.
#[inline]
pub(crate) fn write(
    text: &mut String,
    pieces: &Pieces,
    registers: &Window,
    mut look_up: impl FnMut(Style, Slot, &mut String),
) -> Result<(), Trouble> {
    let (mut decimals, mut start) = (None, 0);
    for &[style, register] in pieces {
        let slot = registers[usize::from(register)];
        let count = slot.min(MAX_DIGITS as u64) as usize;
        let (places, previous) = (decimals.take(), std::mem::replace(&mut start, text.len()));
        match Style::decode(style).unwrap_or(Style::Text) {
            Style::Decimals => decimals = Some(count),
            style @ (Style::PadStart | Style::PadEnd | Style::PadZeros) => {
                start = previous;
                pad(text, start, count, style);
            }
            Style::Int if let Some(places) = places => slot.cast_signed().write_decimals(text, places),
            Style::Float if let Some(places) = places => f64::from_bits(slot).write_decimals(text, places),
            style @ (Style::Text | Style::Object) => look_up(style, slot, text),
            Style::Bool => text.push_str(if slot != 0 { "true" } else { "false" }),
            Style::Int => text.push_str(itoa::Buffer::new().format(slot.cast_signed())),
            Style::Float => append(text, format_args!("{}", f64::from_bits(slot))),
            Style::Color if slot as u8 == 0 => append(text, format_args!("#{:06x}", !slot as u32 >> 8)),
            Style::Color => append(text, format_args!("#{:08x}", !slot as u32)),
        }
        if text.len() > MAX_TEXT_BYTES {
            return Err(Trouble::text_too_long());
        }
    }
    Ok(())
}

fn append(text: &mut String, piece: std::fmt::Arguments) {
    text.write_fmt(piece).expect("a string takes any text");
}
