//! The shapes of an object's colliders, for the editor to show. They need no simulation.

use glam::DVec2;
use rapier2d::prelude::ColliderBuilder;
use spindle_formats::physics::Collider;
use spindle_formats::schema::Component;

use super::fixtures::offset;
use super::hull::Hull;
use super::parts;
use super::pieces::pieces;
use super::rapier::frame;
use crate::world::{ObjectKey, World};

/// A loop of points in the world for each convex piece of each collider that is switched on.
pub(crate) fn outlines(world: &World, object: ObjectKey) -> Option<Vec<Vec<DVec2>>> {
    let (state, pose) = (world.parts.colliders.get(object)?, world.world_pose(object)?);
    let mut outlines = Vec::new();
    for (index, part) in parts::stored(world.stored(object)?, Component::Collider) {
        let part = state.current(part);
        let Ok(collider) = Collider::read(&part, &world.game().pack().settings) else { continue };
        let place = frame(&pose.then(&offset(&collider)));
        let pieces = pieces(&collider.shape, pose.scale).filter(|_| collider.enabled != state.is_switched(index));
        let hull = |piece| Hull::of(&ColliderBuilder::new(piece).position(place).build());
        outlines.extend(pieces.into_iter().flatten().map(|piece| hull(piece).outline()));
    }
    Some(outlines)
}
