//! What tile maps are made of, for documents, the pack and a run alike: tiles, cells, grids and terrains.

mod cells;
mod grid;
mod rows;
mod terrain;
#[cfg(test)]
mod tests;
mod tile;

pub use cells::{Cell, Cells, Crowded, FARTHEST_CELL, MOST_CHUNKS, Region};
pub use grid::{Compass, Grid, Orientation, Stagger};
pub(crate) use rows::{read_row, write_rows};
pub use terrain::Terrains;
pub use tile::{Flips, MOST_SETS, MOST_TILES, Tile};

/// A few words that a file chooses one of. The first is the default.
pub trait Word: Copy + PartialEq + 'static {
    const ALL: &[(Self, &str)];

    fn word(self) -> &'static str {
        Self::ALL.iter().find(|(it, _)| *it == self).map_or("", |(_, word)| word)
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, it)| *it == word).map(|&(it, _)| it)
    }
}

macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$doc])* $variant,)+
        }

        impl $crate::tiles::Word for $name {
            const ALL: &[(Self, &str)] = &[$((Self::$variant, $word)),+];
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::tiles::Word>::ALL[0].0
            }
        }
    };
}
pub(crate) use words;
