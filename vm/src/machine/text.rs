//! Writing values as text.

use std::fmt::Write;

use super::{Runner, window};
use crate::bytecode::Decoded;
use crate::digits::{Decimals, MAX_DIGITS, pad};
use crate::scalar::Cursor;
use crate::{MAX_TEXT_BYTES, OwnerKey, Style, Trouble};

impl Runner<'_> {
    pub(super) fn format(&mut self, cursor: &mut Cursor, instruction: &Decoded) -> Result<(), Trouble> {
        let pieces = &self.program.graph(cursor.graph).lists[instruction.wide()..][..2 * instruction.at(1)];
        let registers = window(&mut self.scratch.registers, self.program, cursor.graph);
        let mut text = self.host.memory().heap.buffer();
        let (mut decimals, mut start) = (None, 0);
        for &[style, register] in pieces.as_chunks().0 {
            let slot = registers[usize::from(register)];
            let count = slot.min(MAX_DIGITS as u64) as usize;
            let (places, previous) = (decimals.take(), std::mem::replace(&mut start, text.len()));
            match Style::decode(style) {
                Some(Style::Decimals) => decimals = Some(count),
                Some(style @ (Style::PadStart | Style::PadEnd | Style::PadZeros)) => {
                    start = previous;
                    pad(&mut text, start, count, style);
                }
                Some(Style::Int) if let Some(places) = places => slot.cast_signed().write_decimals(&mut text, places),
                Some(Style::Float) if let Some(places) = places => {
                    f64::from_bits(slot).write_decimals(&mut text, places)
                }
                Some(Style::Text) | None => text.push_str(self.host.memory().heap.text(slot)),
                Some(Style::Object) => self.host.write_name(OwnerKey::from_slot(slot), &mut text),
                Some(Style::Bool) => text.push_str(if slot != 0 { "true" } else { "false" }),
                Some(Style::Int) => text.push_str(itoa::Buffer::new().format(slot.cast_signed())),
                Some(Style::Float) => append(&mut text, format_args!("{}", f64::from_bits(slot))),
                Some(Style::Color) if slot as u8 == 0 => append(&mut text, format_args!("#{:06x}", !slot as u32 >> 8)),
                Some(Style::Color) => append(&mut text, format_args!("#{:08x}", !slot as u32)),
            }
            if text.len() > MAX_TEXT_BYTES {
                return Err(Trouble::text_too_long());
            }
        }
        cursor.spend(text.len())?;
        registers[instruction.at(0)] = self.host.memory().heap.insert(text);
        self.collect(cursor)
    }
}

fn append(text: &mut String, piece: std::fmt::Arguments) {
    text.write_fmt(piece).expect("a string takes any text");
}
