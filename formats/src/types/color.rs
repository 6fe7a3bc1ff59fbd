//! Colors, as files spell them and as the VM holds them.

use std::fmt;

use serde::{Deserialize, Serialize};
use spindle_vm::Slot;

/// sRGB with straight alpha, written as `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Self = Self([255; 4]);
    pub const BLACK: Self = Self([0, 0, 0, 255]);
    pub const CLEAR: Self = Self([0; 4]);

    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self::from_bits(number << 8 | 0xff)),
            8 => Some(Self::from_bits(number)),
            _ => None,
        }
    }

    /// A VM slot holds a color with its bits flipped, so that 0 is the default, white.
    pub const fn from_slot(slot: Slot) -> Self {
        Self::from_bits(!slot as u32)
    }

    pub const fn to_slot(self) -> Slot {
        !self.to_bits() as Slot
    }

    /// Each part times the other's.
    #[must_use]
    pub fn multiplied(self, Self(other): Self) -> Self {
        Self(std::array::from_fn(|part| ((u16::from(self.0[part]) * u16::from(other[part]) + 127) / 255) as u8))
    }

    /// From `0xrrggbbaa`.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits.to_be_bytes())
    }

    pub const fn to_bits(self) -> u32 {
        u32::from_be_bytes(self.0)
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [.., 255] => write!(f, "#{:06x}", self.to_bits() >> 8),
            _ => write!(f, "#{:08x}", self.to_bits()),
        }
    }
}
