//! Cameras, and the three spaces that they join.
//!
//! The *world* is where objects are. The *screen* has the project's design size whatever the window's is, and is all
//! that a game knows of how it is shown: a [`Lens`] leads there from the world. A [`Placement`] leads on to the *window*.

mod lens;
mod placement;

pub(crate) use lens::Lens;
pub use placement::Placement;

use crate::world::{ObjectKey, World};

#[derive(Clone, Debug, Default)]
pub(crate) struct Camera {
    pub zoom: f64,
    pub priority: i64,
}

/// The active camera with the highest priority, and of several the first.
pub(crate) fn current(world: &World) -> Option<(ObjectKey, &Camera)> {
    let cameras = world.parts.cameras.iter().filter(|&(key, _)| world.is_active(key));
    cameras.min_by_key(|&(key, camera)| (std::cmp::Reverse(camera.priority), world.index(key)))
}
