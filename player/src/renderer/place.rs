//! Where a glyph lies in the window.

use glam::{Affine2, Mat2, Vec2};

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Area {
    pub(super) corner: Vec2,
    pub(super) size: Vec2,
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

    /// Its corners on a screen that is enlarged by `scale`, as a quad has them.
    pub(super) fn corners(self, scale: Vec2) -> [[f32; 2]; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| (self.0.transform_point2(corner) / scale).into())
    }
}

pub(super) fn is_upright(transform: Affine2) -> bool {
    transform.x_axis.y == 0.0 && transform.y_axis.x == 0.0
}
