//! The one shape that is drawn: a rectangle of a texture on a parallelogram of the viewport.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, Vec2};
use spindle_formats::Color;

/// As `quad.vert` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Quad {
    pub(super) axes: [f32; 4],
    pub(super) origin: [f32; 2],
    pub(super) source: [f32; 4],
    /// 0 for an image. For a glyph, how much it is enlarged, and at least 1.
    pub(super) sharpness: f32,
    pub(super) color: [u8; 4],
}

impl Quad {
    pub(super) fn new(place: Place, source: Area, color: Color) -> Self {
        Self {
            axes: place.0.matrix2.to_cols_array(),
            origin: place.0.translation.into(),
            source: [source.corner.x, source.corner.y, source.size.x, source.size.y],
            sharpness: 0.0,
            color: color.0,
        }
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Area {
    pub(super) corner: Vec2,
    pub(super) size: Vec2,
}

impl Area {
    pub(super) fn centered(size: Vec2) -> Self {
        Self { corner: size * -0.5, size }
    }
}

/// Where a quad lies: from the unit square to the viewport's pixels.
#[derive(Clone, Copy)]
pub(super) struct Place(Affine2);

impl Place {
    pub(super) fn new(transform: Affine2, area: Area) -> Self {
        Self(transform * Affine2::from_mat2_translation(Mat2::from_diagonal(area.size), area.corner))
    }

    /// False too where it is not finite.
    pub(super) fn is_seen(self, viewport: Vec2) -> bool {
        let center = self.0.transform_point2(Vec2::splat(0.5));
        let extent = self.0.x_axis.abs() + self.0.y_axis.abs();
        extent.is_finite() && (center * 2.0 - viewport).abs().cmplt(extent + viewport).all()
    }

    /// If it is upright, moves its edges to the nearest whole pixels. It covers the same ones as before, but an image
    /// drawn at its own size, or at a multiple, is not blurred by lying between them.
    pub(super) fn snapped(self) -> Self {
        if !is_upright(self.0) {
            return self;
        }
        let [from, to] = [Vec2::ZERO, Vec2::ONE].map(|corner| (self.0.transform_point2(corner) + 0.5).floor());
        Self(Affine2::from_mat2_translation(Mat2::from_diagonal(to - from), from))
    }
}

pub(super) fn is_upright(transform: Affine2) -> bool {
    transform.x_axis.y == 0.0 && transform.y_axis.x == 0.0
}
