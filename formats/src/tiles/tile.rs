//! What a cell holds: a tile of one of its map's sets, and how that is flipped.

use std::fmt::{self, Write};
use std::num::NonZeroU32;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const NUMBER_BITS: u32 = 20;
const FLIP_BITS: u32 = 5;

/// A tile's number is less than this.
pub const MOST_TILES: u32 = 1 << NUMBER_BITS;
/// How many tile sets one map can use.
pub const MOST_SETS: usize = 127;

/// From the highest bits down: its set counted from 1, its flips and its number.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile(NonZeroU32);

/// They are applied in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flips {
    /// Swaps x and y. With `x`, that is a quarter turn clockwise.
    pub diagonal: bool,
    pub x: bool,
    pub y: bool,
    /// Sixths of a turn clockwise, for hexagons: 0 to 3.
    pub sixths: u8,
}

/// The letter for each bit of the flips, from the lowest.
const LETTERS: [char; FLIP_BITS as usize] = ['d', 'x', 'y', 's', 't'];

impl Tile {
    /// `set` is an index in the map's tile sets. There is no tile beyond [`MOST_SETS`] and [`MOST_TILES`].
    pub fn new(set: usize, number: u32) -> Option<Self> {
        (set < MOST_SETS && number < MOST_TILES)
            .then(|| Self::from_bits((set as u32 + 1) << (NUMBER_BITS + FLIP_BITS) | number))?
    }

    #[must_use]
    pub fn flipped(self, Flips { diagonal, x, y, sixths }: Flips) -> Self {
        self.with_flip_bits(u32::from(diagonal) | u32::from(x) << 1 | u32::from(y) << 2 | u32::from(sixths & 3) << 3)
    }

    pub fn set(self) -> usize {
        (self.bits() >> (NUMBER_BITS + FLIP_BITS)).wrapping_sub(1) as usize
    }

    pub fn number(self) -> u32 {
        self.bits() % MOST_TILES
    }

    pub fn flips(self) -> Flips {
        let bits = self.flip_bits();
        Flips { diagonal: bits & 1 != 0, x: bits & 2 != 0, y: bits & 4 != 0, sixths: (bits >> 3) as u8 }
    }

    pub(super) fn bits(self) -> u32 {
        self.0.get()
    }

    pub(super) fn from_bits(bits: u32) -> Option<Self> {
        NonZeroU32::new(bits).map(Self)
    }

    fn flip_bits(self) -> u32 {
        (self.bits() >> NUMBER_BITS) % (1 << FLIP_BITS)
    }

    fn with_flip_bits(self, bits: u32) -> Self {
        Self::from_bits(self.bits() ^ (self.flip_bits() ^ bits) << NUMBER_BITS).unwrap_or(self)
    }
}

/// `12` is tile 12 of the first set, `1:12` that of the second, and `12xy` is flipped both ways.
impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.set() > 0 {
            write!(f, "{}:", self.set())?;
        }
        write!(f, "{}", self.number())?;
        let mut letters = (0..).zip(LETTERS).filter(|(bit, _)| self.flip_bits() >> bit & 1 != 0);
        letters.try_for_each(|(_, letter)| f.write_char(letter))
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Tile {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let read = || {
            let (set, rest) = word.split_once(':').unwrap_or(("0", word));
            let (number, letters) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            let bit = |letter| LETTERS.iter().position(|&it| it == letter);
            let flips = letters.chars().try_fold(0, |bits, letter| Some(bits | 1 << bit(letter)?))?;
            Some(Self::new(set.parse().ok()?, number.parse().ok()?)?.with_flip_bits(flips))
        };
        read().ok_or_else(|| {
            format!("`{word:.20}` is no tile: those are written as 12, 12x or 1:12, with a number below {MOST_TILES}")
        })
    }
}
