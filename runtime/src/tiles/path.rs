//! Finding the cheapest way from cell to cell, with A*. Costs are whole numbers, so that ties fall the same everywhere.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use spindle_formats::tiles::{Cell, Compass, Grid, Orientation, Region};

/// The most cells that one search can go through.
pub(super) const MOST_SEARCHED: i64 = 1_000_000;

const STRAIGHT: u64 = 1000;
const DIAGONAL: u64 = 1414;

pub(super) struct Question<'a, F> {
    pub grid: &'a Grid,
    pub from: Cell,
    pub to: Cell,
    pub diagonal: bool,
    /// How many cells it may go through.
    pub limit: usize,
    /// How many times as long a step into a cell counts, which is 1 or more. None if that cannot be entered.
    pub cost: F,
}

/// Buffers, which are kept so that a steady tick does not allocate.
#[derive(Debug, Default)]
pub(crate) struct Search {
    /// The cheapest known way to each cell that has been seen: its cost, and the cell before.
    ways: FxHashMap<Cell, (u64, Cell)>,
    /// The least that the whole way through a cell can cost, the least that its rest can, and the cell.
    open: BinaryHeap<Reverse<(u64, u64, [i32; 2])>>,
    /// The last answer: the cells after the first, to the goal or else to the one that came nearest to it.
    pub(super) path: Vec<Cell>,
}

impl<F> Question<'_, F> {
    /// What the way from a cell costs where nothing is in it.
    fn estimate(&self, cell: Cell) -> u64 {
        let way = self.grid.axial(cell, self.to);
        let [short, long, sum] = [way.abs().min_element(), way.abs().max_element(), way.x + way.y]
            .map(|steps| u64::from(steps.unsigned_abs()));
        match self.grid.orientation {
            Orientation::Hexagonal => long.max(sum) * STRAIGHT,
            _ if self.diagonal => short * DIAGONAL + (long - short) * STRAIGHT,
            _ => (short + long) * STRAIGHT,
        }
    }
}

impl Search {
    /// Returns whether the goal was reached, and how many cells that has gone through.
    pub(super) fn run(&mut self, question: &Question<impl Fn(Cell) -> Option<f64>>) -> (bool, usize) {
        let &Question { grid, from, to, diagonal, limit, ref cost } = question;
        self.ways.clear();
        self.open.clear();
        self.ways.insert(from, (0, from));
        self.open.push(Reverse((question.estimate(from), question.estimate(from), from.into())));
        let (mut nearest, mut searched) = ((u64::MAX, from), 0);
        while let Some(Reverse((whole, rest, cell))) = self.open.pop() {
            let (cell, spent) = (Cell::from(cell), whole - rest);
            if self.ways[&cell].0 < spent {
                continue;
            } else if rest < nearest.0 {
                nearest = (rest, cell);
            }
            if cell == to || searched == limit {
                break;
            }
            searched += 1;
            let mut steps = [None; 8];
            for way in Compass::all().filter(|&way| diagonal || !grid.is_diagonal(way)) {
                let next = grid.neighbor(cell, way).filter(|&next| Region::ALL.contains(next));
                steps[way as usize] = next.and_then(|next| Some((next, cost(next)?)));
            }
            for (way, (next, factor)) in Compass::all().filter_map(|way| Some((way, steps[way as usize]?))) {
                let cuts_a_corner = || [1, 7].into_iter().any(|it| steps[way.turned(it) as usize].is_none());
                let length = match grid.is_diagonal(way) {
                    true if cuts_a_corner() => continue,
                    true => DIAGONAL,
                    false => STRAIGHT,
                };
                let spent = spent + (length as f64 * factor) as u64;
                let known = self.ways.entry(next).or_insert((u64::MAX, cell));
                if spent < known.0 {
                    *known = (spent, cell);
                    let rest = question.estimate(next);
                    self.open.push(Reverse((spent + rest, rest, next.into())));
                }
            }
        }
        self.path.clear();
        let back = std::iter::successors(Some(nearest.1), |cell| Some(self.ways[cell].1));
        self.path.extend(back.take_while(|&cell| cell != from));
        self.path.reverse();
        (nearest.1 == to, searched)
    }
}
