//! A spatial index that is quick to build anew: a counting sort into cells, for each size of item.
//!
//! An item lies in the one cell that holds its least corner, and a search reaches back by the size of the largest. The
//! endless plane of cells is wound around a ring of buckets, row after row, so a row of cells is one stretch of memory.

use std::cell::{Cell, RefCell};

use glam::DVec2;

use super::hitbox::Bounds;

/// The side of the finest level's cells, in pixels. That of each further level is four times as long.
const FINEST: f64 = 16.0;
const LEVELS: usize = 8;

/// A grid that is filled when it is first searched, and is no state: a clone has none.
#[derive(Debug, Default)]
pub(super) struct LazyGrid<Id> {
    grid: RefCell<Option<Box<Grid<Id>>>>,
    is_current: Cell<bool>,
}

#[derive(Debug, Default)]
struct Grid<Id> {
    levels: [Level<Id>; LEVELS],
}

#[derive(Clone, Copy, Debug, Default)]
struct Item<Id> {
    bounds: Bounds,
    id: Id,
    bucket: u32,
}

#[derive(Debug, Default)]
struct Level<Id> {
    cells_per_pixel: f64,
    largest: DVec2,
    /// How many buckets lie between a cell and the one below it. It is odd, so a column spreads over all of them.
    stride: i64,
    /// Where each bucket's items begin, and where the last one's end. The buckets are a power of two.
    starts: Vec<u32>,
    items: Vec<Item<Id>>,
    unsorted: Vec<Item<Id>>,
}

pub(super) fn meet(a: &Bounds, b: &Bounds) -> bool {
    (a[0].x <= b[1].x) & (b[0].x <= a[1].x) & (a[0].y <= b[1].y) & (b[0].y <= a[1].y)
}

fn side(level: usize) -> f64 {
    FINEST * f64::from(1 << (2 * level))
}

impl<Id: Default> Clone for LazyGrid<Id> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Id: Copy + Default> LazyGrid<Id> {
    pub(super) fn forget(&mut self) {
        self.is_current.set(false);
    }

    /// Visits each item that meets `bounds` once, in no order that means anything. `items` must be the same until it is
    /// told to forget them.
    pub(super) fn search(&self, items: impl Iterator<Item = (Id, Bounds)>, bounds: &Bounds, visit: impl FnMut(Id)) {
        let mut grid = self.grid.borrow_mut();
        let grid = grid.get_or_insert_default();
        if !self.is_current.replace(true) {
            grid.fill(items);
        }
        grid.search(bounds, visit);
    }
}

impl<Id: Copy + Default> Grid<Id> {
    fn fill(&mut self, items: impl Iterator<Item = (Id, Bounds)>) {
        self.levels.iter_mut().for_each(|level| level.unsorted.clear());
        // Most are of one size, so the first one's level gets room for all.
        let mut room = items.size_hint().1.unwrap_or(0);
        for (id, bounds) in items {
            let size = (bounds[1] - bounds[0]).max_element();
            let level = (0..LEVELS).find(|&level| size <= side(level)).unwrap_or(LEVELS - 1);
            self.levels[level].unsorted.reserve(std::mem::take(&mut room));
            self.levels[level].unsorted.push(Item { bounds, id, bucket: 0 });
        }
        self.levels.iter_mut().enumerate().for_each(|(index, level)| level.sort(side(index)));
    }

    fn search(&self, bounds: &Bounds, mut visit: impl FnMut(Id)) {
        for level in self.levels.iter().filter(|level| !level.items.is_empty()) {
            level.search(bounds, &mut visit);
        }
    }
}

impl<Id: Copy + Default> Level<Id> {
    /// Cutting off the fraction keeps the order of coordinates, which is all that a search relies on.
    fn cell(&self, coordinate: f64) -> i64 {
        ((coordinate * self.cells_per_pixel) as i32).into()
    }

    fn buckets(&self) -> usize {
        self.starts.len() - 1
    }

    fn bucket(&self, column: i64, row: i64) -> usize {
        ((row * self.stride + column) & (self.buckets() as i64 - 1)) as usize
    }

    fn sort(&mut self, side: f64) {
        let buckets = self.unsorted.len().next_power_of_two();
        (self.cells_per_pixel, self.largest, self.stride) = (1.0 / side, DVec2::ZERO, buckets.isqrt() as i64 | 1);
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        for index in 0..self.unsorted.len() {
            let [least, greatest] = self.unsorted[index].bounds;
            let bucket = self.bucket(self.cell(least.x), self.cell(least.y));
            self.largest = self.largest.max(greatest - least);
            self.unsorted[index].bucket = bucket as u32;
            self.starts[bucket] += 1;
        }
        // Each start is first where its bucket ends, and then counts down as that is filled.
        (1..=buckets).for_each(|bucket| self.starts[bucket] += self.starts[bucket - 1]);
        self.items.resize(self.unsorted.len(), Item::default());
        for item in &self.unsorted {
            let start = &mut self.starts[item.bucket as usize];
            *start -= 1;
            self.items[*start as usize] = *item;
        }
    }

    fn search(&self, bounds: &Bounds, visit: &mut impl FnMut(Id)) {
        let [[left, top], [right, bottom]] =
            [bounds[0] - self.largest, bounds[1]].map(|corner| corner.to_array().map(|it| self.cell(it)));
        let (width, buckets) = (right - left + 1, self.buckets());
        if width.saturating_mul(bottom - top + 1) >= buckets as i64 {
            return self.items.iter().filter(|item| meet(&item.bounds, bounds)).for_each(|item| visit(item.id));
        }
        for row in top..=bottom {
            let first = self.bucket(left, row);
            let end = first + width as usize;
            for (first, end) in [(first, end.min(buckets)), (0, end.saturating_sub(buckets))] {
                for item in &self.items[self.starts[first] as usize..self.starts[end] as usize] {
                    // Another row's cells may lie in the same buckets, and are visited in their turn.
                    if meet(&item.bounds, bounds) && self.cell(item.bounds[0].y) == row {
                        visit(item.id);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn a_search_finds_once_each_item_that_a_look_at_all_finds() {
        let (mut grid, mut hits) = (Grid::default(), 0);
        for seed in 0..150 {
            let rng = &mut Rng::with_seed(seed);
            let (count, spread) = (rng.u32(..400), rng.choice([50.0, 1e3, 1e5, 1e9]).unwrap());
            let mut bounds = || {
                let least = (DVec2::new(rng.f64(), rng.f64()) - 0.5) * spread;
                let largest = rng.choice([0.0, 10.0, 10.0, 10.0, 60.0, 300.0, spread]).unwrap();
                [least, least + DVec2::new(rng.f64(), rng.f64()) * largest]
            };
            let items: Vec<_> = (0..count).map(|id| (id, bounds())).collect();
            grid.fill(items.iter().copied());
            for asked in (0..30).map(|_| bounds()) {
                let mut found = Vec::new();
                grid.search(&asked, |id| found.push(id));
                found.sort_unstable();
                let expected: Vec<_> = items.iter().filter(|(_, it)| meet(it, &asked)).map(|&(id, _)| id).collect();
                assert_eq!(found, expected, "seed {seed}");
                hits += found.len();
            }
        }
        assert!(hits > 10_000);
    }
}
