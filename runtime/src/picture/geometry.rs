//! The rectangles that drawing speaks in.

use glam::{DAffine2, DVec2};

/// An upright rectangle. What is drawn into one whose `max` is the lesser along an axis is mirrored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub min: DVec2,
    pub max: DVec2,
}

impl Area {
    #[inline]
    pub fn sized(corner: DVec2, size: DVec2) -> Self {
        Self { min: corner, max: corner + size }
    }

    #[inline]
    pub fn centered(size: DVec2) -> Self {
        Self { min: size * -0.5, max: size * 0.5 }
    }

    /// The smallest that holds all these points.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn center(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// Its left and top edge count as in it, and the other two do not.
    pub fn contains(self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn grown(self, by: DVec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// It has no size if they do not meet.
    pub fn intersection(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, max: self.max.min(other.max).max(min) }
    }

    /// The smallest that holds it once it is transformed.
    pub fn transformed(self, transform: &DAffine2) -> Self {
        let Self { min, max } = self;
        let [a, b, c, d] = [min, min.with_x(max.x), min.with_y(max.y), max].map(|it| transform.transform_point2(it));
        Self { min: a.min(b).min(c).min(d), max: a.max(b).max(c).max(d) }
    }
}

/// A part of one of the pack's images, in its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// An index in the pack.
    pub image: u32,
    pub corner: [u16; 2],
    pub size: [u16; 2],
}

impl Frame {
    /// All of the image at this index, which has this size.
    pub fn whole(image: u32, size: [u32; 2]) -> Self {
        Self { image, corner: [0; 2], size: size.map(|side| side.clamp(1, u16::MAX.into()) as u16) }
    }

    pub fn extent(self) -> DVec2 {
        self.size.map(f64::from).into()
    }

    /// As much of a rectangle in it as it holds. A side of 0 reaches to its edge.
    pub fn part(mut self, corner: DVec2, size: DVec2) -> Self {
        for axis in 0..2 {
            let skipped = (corner[axis] as u16).min(self.size[axis] - 1);
            let (rest, wanted) = (self.size[axis] - skipped, size[axis] as u16);
            self.corner[axis] += skipped;
            self.size[axis] = if wanted == 0 { rest } else { wanted.min(rest) };
        }
        self
    }

    /// One of the frames that it is cut into, counted row by row. After the last comes the first again, and pixels that
    /// fill no whole frame are left over.
    pub fn cell(self, [columns, rows]: [i64; 2], spacing: i64, number: i64) -> Self {
        let (mut cell, mut number) = (self, number);
        for (axis, count) in [columns, rows].into_iter().enumerate().filter(|&(_, count)| count > 1) {
            let (length, spacing) = (i64::from(self.size[axis].max(1)), spacing.clamp(0, u16::MAX.into()));
            let count = count.min((length + spacing) / (1 + spacing));
            let step = (length + spacing) / count;
            cell.corner[axis] = cell.corner[axis].saturating_add((number.rem_euclid(count) * step) as u16);
            cell.size[axis] = (step - spacing) as u16;
            number = number.div_euclid(count);
        }
        cell
    }
}

/// How a tile is mirrored: first across the line from its top left to its bottom right, then along x and y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flips {
    pub x: bool,
    pub y: bool,
    pub diagonal: bool,
}

/// How many pixels at the edges of a frame are not stretched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Borders {
    pub top_left: DVec2,
    pub bottom_right: DVec2,
}
