//! Where the cells of a map lie, in pixels from its object, and which are neighbors.
//!
//! Each cell has a box of the grid's size. A diamond or a hexagon is drawn into that box, so the boxes overlap.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{Cell, FARTHEST_CELL, Region};
use crate::words::{Word, words};

words! {
    Orientation "kind of grid" {
        /// Rectangles. The top left corner of cell (0, 0) is at the origin.
        Orthogonal = "orthogonal",
        /// Diamonds, with x going down to the right and y down to the left. The top of cell (0, 0) is at the origin.
        Isometric = "isometric",
        /// Diamonds in rows or columns, of which every other is shifted by half a cell.
        Staggered = "staggered",
        /// Like staggered, with hexagons.
        Hexagonal = "hexagonal",
    }
}

words! {
    /// What a staggered or hexagonal grid shifts: rows to the right, or columns down.
    Stagger "way to stagger" {
        OddRows = "odd_rows",
        EvenRows = "even_rows",
        OddColumns = "odd_columns",
        EvenColumns = "even_columns",
    }
}

words! {
    /// The way to a neighbor. Among diamonds north is up to the right. A hexagon has six of the eight.
    Compass "direction" {
        North = "n",
        NorthEast = "ne",
        East = "e",
        SouthEast = "se",
        South = "s",
        SouthWest = "sw",
        West = "w",
        NorthWest = "nw",
    }
}

impl Compass {
    /// Clockwise.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied()
    }

    #[must_use]
    pub fn turned(self, eighths: usize) -> Self {
        Self::ALL[(self as usize + eighths) % 8]
    }

    /// Its bit in a set of them.
    pub fn bit(self) -> u8 {
        1 << self as u8
    }

    fn step(self) -> IVec2 {
        [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]][self as usize].into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub orientation: Orientation,
    /// The width and height of a cell's box.
    pub cell_size: [u32; 2],
    pub stagger: Stagger,
    /// The length of the two sides of a hexagon that are upright between rows, or level between columns.
    pub hex_side: u32,
}

impl Default for Grid {
    fn default() -> Self {
        Self::orthogonal([16; 2])
    }
}

impl Grid {
    pub fn orthogonal(cell_size: [u32; 2]) -> Self {
        Self { orientation: Orientation::Orthogonal, cell_size, stagger: Stagger::OddRows, hex_side: 0 }
    }

    pub fn size(&self) -> DVec2 {
        self.cell_size.map(f64::from).into()
    }

    /// Whether every other column is shifted.
    pub fn shifts_columns(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered | Orientation::Hexagonal)
            && matches!(self.stagger, Stagger::OddColumns | Stagger::EvenColumns)
    }

    /// Whether the row or the column with this number is a shifted one.
    pub fn is_shifted(&self, line: i32) -> bool {
        (line & 1 == 1) == matches!(self.stagger, Stagger::OddRows | Stagger::OddColumns)
    }

    /// Shifted columns are shifted rows with x and y swapped.
    fn as_rows<T, V: From<[T; 2]> + Into<[T; 2]>>(&self, vector: V) -> V {
        let [x, y] = vector.into();
        if self.shifts_columns() { [y, x] } else { [x, y] }.into()
    }

    fn side(&self) -> f64 {
        if self.orientation == Orientation::Hexagonal { self.hex_side.into() } else { 0.0 }
    }

    /// From one column to the next, and from one row to the next, of a grid that is not isometric.
    fn pitch(&self) -> DVec2 {
        let size: DVec2 = self.as_rows(self.size());
        match self.orientation {
            Orientation::Orthogonal => size,
            _ => self.as_rows(size.with_y(size.y.midpoint(self.side()))),
        }
    }

    /// The top left corner of a cell's box.
    pub fn corner(&self, cell: Cell) -> DVec2 {
        let (at, half) = (cell.as_dvec2(), self.size() / 2.0);
        match self.orientation {
            Orientation::Orthogonal => at * self.size(),
            Orientation::Isometric => DVec2::new(at.x - at.y - 1.0, at.x + at.y) * half,
            _ if self.is_shifted(self.as_rows::<_, Cell>(cell).y) => {
                at * self.pitch() + self.as_rows::<_, DVec2>(DVec2::X) * half
            }
            _ => at * self.pitch(),
        }
    }

    pub fn center(&self, cell: Cell) -> DVec2 {
        self.corner(cell) + self.size() / 2.0
    }

    /// The least and the greatest corner of a box around the boxes of a region's cells.
    pub fn bounds(&self, Region { least, most }: Region) -> [DVec2; 2] {
        // The line next to an outer one may be shifted where that is not.
        let lines = |axis: usize| [least[axis], (least[axis] + 1).min(most[axis]), most[axis]];
        let corners = lines(0).into_iter().flat_map(|x| lines(1).map(|y| self.corner(Cell::new(x, y))));
        let [least, most] = corners.fold([self.corner(least); 2], |[least, most], it| [least.min(it), most.max(it)]);
        [least, most + self.size()]
    }

    /// The corners of a cell, clockwise, from the corner of its box.
    pub fn outline(&self) -> Vec<DVec2> {
        let DVec2 { x: width, y: height } = self.as_rows(self.size());
        let slant = (height - self.side()) / 2.0;
        let corners: &[[f64; 2]] = match self.orientation {
            Orientation::Orthogonal => &[[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]],
            _ => &[
                [width / 2.0, 0.0],
                [width, slant],
                [width, height - slant],
                [width / 2.0, height],
                [0.0, height - slant],
                [0.0, slant],
            ],
        };
        let mut corners: Vec<DVec2> = corners.iter().map(|&corner| self.as_rows(DVec2::from(corner))).collect();
        corners.dedup();
        if self.shifts_columns() {
            corners.reverse();
        }
        corners
    }

    /// The cell that a point lies in, or else the nearest one that holds no tile in any map.
    pub fn cell_at(&self, point: DVec2) -> Cell {
        let whole =
            |at: DVec2| at.floor().as_ivec2().clamp(IVec2::splat(-2 * FARTHEST_CELL), IVec2::splat(2 * FARTHEST_CELL));
        let at = point / self.size();
        match self.orientation {
            Orientation::Orthogonal => whole(at),
            Orientation::Isometric => whole(DVec2::new(at.y + at.x, at.y - at.x)),
            _ => {
                let [point, size, pitch]: [DVec2; 3] = [point, self.size(), self.pitch()].map(|it| self.as_rows(it));
                let in_row = |row: i32| {
                    let x = point.x / size.x - if self.is_shifted(row) { 0.5 } else { 0.0 };
                    (whole(DVec2::new(x, row.into())), (x - x.floor() - 0.5).abs() * 2.0)
                };
                // Beside the tip of a cell, the row above reaches down.
                let row = whole(point / pitch).y;
                let (cell, aside) = in_row(row);
                let is_above = point.y - f64::from(row) * pitch.y < aside * (size.y - pitch.y);
                self.as_rows(if is_above { in_row(row - 1).0 } else { cell })
            }
        }
    }

    /// A region with all cells whose box has its corner between two points.
    pub fn cornered_in(&self, [least, most]: [DVec2; 2]) -> Region {
        let [a, b, c, d] = [least, most, least.with_x(most.x), least.with_y(most.y)].map(|it| self.cell_at(it));
        let region = Region::between(a, b).union(Region::between(c, d));
        region.grown((self.orientation != Orientation::Orthogonal).into())
    }

    /// Whether the neighbor that way shares only a corner with a cell.
    pub fn is_diagonal(&self, way: Compass) -> bool {
        self.orientation != Orientation::Hexagonal && way as u8 % 2 == 1
    }

    pub fn neighbor(&self, cell: Cell, way: Compass) -> Option<Cell> {
        let step = match self.orientation {
            Orientation::Orthogonal | Orientation::Isometric => return Some(cell + way.step()),
            Orientation::Staggered => way.turned(1).step(),
            Orientation::Hexagonal => way.step(),
        };
        let [cell, step]: [IVec2; 2] = [cell, step].map(|it| self.as_rows(it));
        let step = match step.to_array() {
            [0, _] if self.orientation == Orientation::Hexagonal => return None,
            [0, y] => IVec2::new(0, 2 * y),
            [_, 0] => step,
            [x, y] => IVec2::new(x.min(0) + i32::from(self.is_shifted(cell.y)), y),
        };
        Some(self.as_rows(cell + step))
    }

    /// The way between two cells along the two axes that steps across sides follow.
    pub fn axial(&self, from: Cell, to: Cell) -> IVec2 {
        let axial = |cell: Cell| {
            let IVec2 { x, y } = self.as_rows(cell);
            let halves = 2 * x + i32::from(self.is_shifted(y)) - i32::from(self.is_shifted(0));
            match self.orientation {
                Orientation::Orthogonal | Orientation::Isometric => cell,
                Orientation::Staggered | Orientation::Hexagonal => IVec2::new(y + halves, y - halves) / 2,
            }
        };
        axial(to) - axial(from)
    }
}
