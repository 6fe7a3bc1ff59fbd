//! The cells of a tile map, in square chunks that are copied only when they are written to.
//!
//! A clone shares everything. So an undo step, the pack and a copy of a run cost only the chunks in which they differ.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound;
use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::xxh3_64;

use super::Tile;

/// A column and a row.
pub type Cell = IVec2;

/// How far from 0 a column or a row can be.
pub const FARTHEST_CELL: i32 = 1_000_000;
/// How many chunks of a map can hold tiles: those of 4,096 × 4,096 cells.
pub const MOST_CHUNKS: usize = 16_384;

const SHIFT: i32 = 5;
const SIDE: i32 = 1 << SHIFT;

/// The cells from `least` to `most`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub least: Cell,
    pub most: Cell,
}

impl Region {
    pub const ALL: Self = Self { least: IVec2::splat(-FARTHEST_CELL), most: IVec2::splat(FARTHEST_CELL) };

    pub fn between(a: Cell, b: Cell) -> Self {
        Self { least: a.min(b), most: a.max(b) }
    }

    pub fn contains(self, cell: Cell) -> bool {
        cell.cmpge(self.least).all() && cell.cmple(self.most).all()
    }

    #[must_use]
    pub fn grown(self, by: i32) -> Self {
        Self { least: self.least - by, most: self.most + by }
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    pub fn area(self) -> u64 {
        [0, 1]
            .map(|axis| u64::from(self.most[axis].abs_diff(self.least[axis])) + 1)
            .into_iter()
            .fold(1, u64::saturating_mul)
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (self.least.y..=self.most.y).flat_map(move |y| (self.least.x..=self.most.x).map(move |x| Cell::new(x, y)))
    }

    /// The squares of `1 << shift` cells that it reaches into.
    #[must_use]
    pub fn squares(self, shift: i32) -> Self {
        Self { least: self.least >> shift, most: self.most >> shift }
    }

    /// The cells of one such square.
    pub fn square(square: IVec2, shift: i32) -> Self {
        Self { least: square << shift, most: ((square + 1) << shift) - 1 }
    }
}

/// Why a cell cannot take a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Crowded {
    #[error("a tile's column and row must lie between -{FARTHEST_CELL} and {FARTHEST_CELL}")]
    TooFar,
    #[error("a tile map can have tiles in {MOST_CHUNKS} chunks of {SIDE} × {SIDE} cells at most")]
    TooMany,
}

#[derive(Clone, PartialEq)]
struct Chunk {
    tiles: [Option<Tile>; (SIDE * SIDE) as usize],
    count: u16,
}

/// A chunk's row and column, in that order.
type Key = [i32; 2];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Cells {
    /// The sum of a hash of each tile with its cell.
    digest: u64,
    /// None of them is empty.
    chunks: Arc<BTreeMap<Key, Arc<Chunk>>>,
}

fn key(cell: Cell) -> Key {
    [cell.y >> SHIFT, cell.x >> SHIFT]
}

fn square([y, x]: Key) -> Region {
    Region::square(IVec2::new(x, y), SHIFT)
}

fn index(cell: Cell) -> usize {
    ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize
}

fn digest(cell: Cell, tile: Option<Tile>) -> u64 {
    let numbers = |tile: Tile| [cell.x as u32, cell.y as u32, tile.bits()].map(u32::to_le_bytes);
    tile.map_or(0, |tile| xxh3_64(numbers(tile).as_flattened()))
}

impl Cells {
    pub fn get(&self, cell: Cell) -> Option<Tile> {
        self.chunks.get(&key(cell))?.tiles[index(cell)]
    }

    /// Returns whether that has changed the cell.
    pub fn set(&mut self, cell: Cell, tile: Option<Tile>) -> Result<bool, Crowded> {
        let old = self.get(cell);
        if old == tile {
            return Ok(false);
        } else if !Region::ALL.contains(cell) {
            return Err(Crowded::TooFar);
        } else if self.chunks.len() >= MOST_CHUNKS && !self.chunks.contains_key(&key(cell)) {
            return Err(Crowded::TooMany);
        }
        self.digest = self.digest.wrapping_sub(digest(cell, old)).wrapping_add(digest(cell, tile));
        let chunks = Arc::make_mut(&mut self.chunks);
        let chunk = chunks.entry(key(cell)).or_insert_with(|| Arc::new(Chunk { tiles: [None; _], count: 0 }));
        let chunk = Arc::make_mut(chunk);
        chunk.tiles[index(cell)] = tile;
        chunk.count = chunk.count + u16::from(tile.is_some()) - u16::from(old.is_some());
        if chunk.count == 0 {
            chunks.remove(&key(cell));
        }
        Ok(true)
    }

    /// How many cells hold a tile.
    pub fn count(&self) -> usize {
        self.chunks.values().map(|chunk| usize::from(chunk.count)).sum()
    }

    /// A hash of what the cells hold, whichever way they have come to hold it.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The least region that holds all tiles.
    pub fn bounds(&self) -> Option<Region> {
        let outer = self.chunks.keys().map(|&key| square(key)).reduce(Region::union)?;
        let inner = outer.grown(-SIDE);
        let rim = self.chunks.keys().map(|&key| square(key)).filter(|it| !inner.contains(it.least));
        rim.flat_map(|it| self.within(it)).map(|(cell, _)| Region::between(cell, cell)).reduce(Region::union)
    }

    /// The chunks that reach into a region, row by row. It leaps over those beside it.
    fn chunks_in(&self, region: Region) -> impl Iterator<Item = (Key, &Chunk)> + Clone {
        let (first, last) = (key(region.least), key(region.most));
        let mut from = Bound::Included(first);
        std::iter::from_fn(move || {
            loop {
                let (&[y, x], chunk) = self.chunks.range((from, Bound::Unbounded)).next()?;
                if y > last[0] {
                    return None;
                } else if (first[1]..=last[1]).contains(&x) {
                    from = Bound::Excluded([y, x]);
                    return Some(([y, x], &**chunk));
                }
                from = Bound::Included([y + i32::from(x >= first[1]), first[1]]);
            }
        })
    }

    /// The parts of a region that may hold tiles. There are none elsewhere in it.
    pub fn parts_of(&self, region: Region) -> impl Iterator<Item = Region> {
        self.chunks_in(region).map(move |(key, _)| overlap(square(key), region))
    }

    /// The tiles in a region, chunk by chunk.
    pub fn within(&self, region: Region) -> impl Iterator<Item = (Cell, Tile)> {
        self.chunks_in(region).flat_map(move |(key, chunk)| chunk.within(overlap(square(key), region)))
    }

    /// The tiles in a region, row by row.
    pub fn by_rows(&self, region: Region) -> impl Iterator<Item = (Cell, Tile)> {
        let rows = move |from: i32, to: i32| Region { least: region.least.with_y(from), most: region.most.with_y(to) };
        let band = move |from: i32| self.parts_of(rows(from, region.most.y)).next().filter(|_| from <= region.most.y);
        let bands = std::iter::successors(band(region.least.y), move |last| band(last.most.y + 1));
        bands.flat_map(|band| band.least.y..=band.most.y).flat_map(move |y| self.within(rows(y, y)))
    }
}

fn overlap(a: Region, b: Region) -> Region {
    Region { least: a.least.max(b.least), most: a.most.min(b.most) }
}

impl Chunk {
    fn within(&self, region: Region) -> impl Iterator<Item = (Cell, Tile)> {
        region.cells().filter_map(|cell| Some((cell, self.tiles[index(cell)]?)))
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(super::write_rows(self)).finish()
    }
}

/// Each chunk's key, and its tiles' bits in little-endian order.
#[derive(Serialize, Deserialize)]
struct Stored(Vec<(Key, ByteBuf)>);

impl From<Cells> for Stored {
    fn from(cells: Cells) -> Self {
        let bytes = |chunk: &Chunk| chunk.tiles.iter().flat_map(|it| it.map_or(0, Tile::bits).to_le_bytes()).collect();
        Self(cells.chunks.iter().map(|(&key, chunk)| (key, ByteBuf::from::<Vec<_>>(bytes(chunk)))).collect())
    }
}

impl TryFrom<Stored> for Cells {
    type Error = Crowded;

    fn try_from(stored: Stored) -> Result<Self, Crowded> {
        let mut cells = Self::default();
        for (key @ [y, x], bytes) in stored.0 {
            if !Region::ALL.squares(SHIFT).contains(IVec2::new(x, y)) {
                return Err(Crowded::TooFar);
            }
            for (cell, &bits) in square(key).cells().zip(bytes.as_chunks().0) {
                cells.set(cell, Tile::from_bits(u32::from_le_bytes(bits)))?;
            }
        }
        Ok(cells)
    }
}
