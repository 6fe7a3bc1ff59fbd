//! The hitbox component, and the shape that it has in the world.

use glam::DVec2;

use crate::physics::Hull;
use crate::world::{Chosen, ObjectKey, World, direction};

/// Shapes that reach into each other by less than this merely touch.
pub(super) const DEEP: f64 = 0.001;
/// What reaches farther from the world's origin than this overlaps nothing.
const FARTHEST: f64 = 1e9;

/// The least and the greatest corner of an upright rectangle.
pub(super) type Bounds = [DVec2; 2];

#[derive(Clone, Debug, Default)]
pub(crate) struct Hitbox {
    pub shape: Chosen,
    pub size: DVec2,
    pub radius: f64,
    pub offset: DVec2,
    pub enabled: bool,
    pub swept: bool,
}

/// A box or a circle in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Shape {
    pub center: DVec2,
    /// Zero for a circle.
    pub half: DVec2,
    /// The direction of a box's width.
    pub turn: DVec2,
    /// Zero for a box.
    pub radius: f64,
}

impl Shape {
    #[inline]
    pub(super) fn circle(center: DVec2, radius: f64) -> Option<Self> {
        Self { center, half: DVec2::ZERO, turn: DVec2::X, radius: radius.abs() }.in_reach()
    }

    #[inline]
    pub(super) fn rectangle(center: DVec2, size: DVec2, rotation: f64) -> Option<Self> {
        let turn = if rotation == 0.0 { DVec2::X } else { direction(rotation) };
        Self { center, half: size.abs() / 2.0, turn, radius: 0.0 }.in_reach()
    }

    /// None also where one of its numbers is not one.
    fn in_reach(self) -> Option<Self> {
        (self.center.abs() + self.extent()).cmple(DVec2::splat(FARTHEST)).all().then_some(self)
    }

    /// That of an object's hitbox as it lies now, if that is switched on.
    #[inline(always)]
    pub(super) fn of(world: &World, object: ObjectKey, hitbox: &Hitbox) -> Option<Self> {
        let pose = world.world_pose(object).filter(|_| hitbox.enabled)?;
        let center =
            if hitbox.offset == DVec2::ZERO { pose.position } else { pose.affine().transform_point2(hitbox.offset) };
        if hitbox.shape.0 == "circle" {
            let [x, y] = pose.scale.abs().to_array();
            Self::circle(center, hitbox.radius * if y > x { y } else { x })
        } else {
            Self::rectangle(center, hitbox.size * pose.scale, pose.rotation)
        }
    }

    /// Likewise, if the object has one and is active.
    pub(super) fn now(world: &World, object: ObjectKey) -> Option<Self> {
        Self::of(world, object, world.parts.hitboxes.get(object).filter(|_| world.is_active(object))?)
    }

    fn extent(&self) -> DVec2 {
        (self.turn * self.half.x).abs() + (self.turn.perp() * self.half.y).abs() + self.radius
    }

    /// Around all that it has passed on a straight way here.
    pub(super) fn way(&self, travel: DVec2) -> Bounds {
        let (start, extent) = (self.center - travel, self.extent());
        [start.min(self.center) - extent, start.max(self.center) + extent]
    }

    pub(super) fn hull(&self) -> Hull {
        if self.half == DVec2::ZERO {
            Hull::circle(self.center, self.radius)
        } else {
            Hull::rectangle(self.center, self.half, self.turn)
        }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.hull().gap(&other.hull()).0 < -DEEP
    }
}

/// A loop of points around an object's hitbox, for the editor to show.
pub(crate) fn outline(world: &World, object: ObjectKey) -> Option<Vec<DVec2>> {
    Some(Shape::of(world, object, world.parts.hitboxes.get(object)?)?.hull().outline())
}
