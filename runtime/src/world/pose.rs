//! Where an object is, how it is turned and how it is stretched.

use glam::{DAffine2, DMat2, DVec2};

/// A transform without shear: a child is stretched along its own axes, however it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub position: DVec2,
    /// Degrees clockwise.
    pub rotation: f64,
    pub scale: DVec2,
}

/// The direction of an angle in degrees. Right angles come out exact, and all the same on every machine.
pub(crate) fn direction(degrees: f64) -> DVec2 {
    let quarters = libm::round(degrees / 90.0);
    let (sin, cos) = libm::sincos((degrees - quarters * 90.0).to_radians());
    match quarters as i64 & 3 {
        0 => DVec2::new(cos, sin),
        1 => DVec2::new(-sin, cos),
        2 => DVec2::new(-cos, -sin),
        _ => DVec2::new(sin, -cos),
    }
}

fn turn(vector: DVec2, degrees: f64) -> DVec2 {
    if degrees == 0.0 { vector } else { direction(degrees).rotate(vector) }
}

impl Default for Pose {
    fn default() -> Self {
        Self::ORIGIN
    }
}

impl Pose {
    pub(crate) const ORIGIN: Self = Self { position: DVec2::ZERO, rotation: 0.0, scale: DVec2::ONE };

    /// Whether it has the same position and rotation, whatever their scales are.
    pub(crate) fn lies_like(&self, other: &Self) -> bool {
        (self.position, self.rotation) == (other.position, other.rotation)
    }

    /// A mirror makes its children turn the other way.
    fn sense(&self) -> f64 {
        if (self.scale.x < 0.0) == (self.scale.y < 0.0) { 1.0 } else { -1.0 }
    }

    /// The pose of a child, given its pose from this one.
    pub(crate) fn then(&self, child: &Self) -> Self {
        self.placing(turn(self.scale * child.position, self.rotation), child)
    }

    /// The same, for one who has the direction of this one's rotation at hand.
    #[inline]
    pub(crate) fn then_along(&self, direction: DVec2, child: &Self) -> Self {
        self.placing(direction.rotate(self.scale * child.position), child)
    }

    #[inline]
    fn placing(&self, offset: DVec2, child: &Self) -> Self {
        Self {
            position: self.position + offset,
            rotation: self.rotation + self.sense() * child.rotation,
            scale: self.scale * child.scale,
        }
    }

    /// The pose from this one that puts a child at `goal`. Along an axis that is scaled to nothing, there is none.
    pub(crate) fn towards(&self, goal: &Self) -> Self {
        let scale = DVec2::select(self.scale.cmpeq(DVec2::ZERO), DVec2::ONE, self.scale);
        Self {
            position: turn(goal.position - self.position, -self.rotation) / scale,
            rotation: self.sense() * (goal.rotation - self.rotation),
            scale: goal.scale / scale,
        }
    }

    pub(crate) fn affine(&self) -> DAffine2 {
        let x = if self.rotation == 0.0 { DVec2::X } else { direction(self.rotation) };
        DAffine2::from_mat2_translation(DMat2::from_cols(x * self.scale.x, x.perp() * self.scale.y), self.position)
    }

    /// The fields of [`FIELDS`](spindle_formats::schema::FIELDS) that it is kept in, from the first.
    pub(super) fn fields(&self) -> [f64; 5] {
        [self.position.x, self.position.y, self.rotation, self.scale.x, self.scale.y]
    }

    pub(super) fn from_fields([x, y, rotation, width, height]: [f64; 5]) -> Self {
        Self { position: DVec2::new(x, y), rotation, scale: DVec2::new(width, height) }
    }
}
