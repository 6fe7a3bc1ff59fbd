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
