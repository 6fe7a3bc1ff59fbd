//! Cameras, and the three spaces that they join.
//!
//! The *world* is where objects are. The *screen* has the project's design size whatever the window's is, and is all
//! that a game knows of how it is shown: a [`Lens`] leads there from the world. A [`Placement`] leads on to the *window*.

mod crew;
mod follow;
mod lens;
mod nodes;
mod placement;

use glam::DVec2;
use spindle_formats::Datum;
use spindle_formats::drawing::ZOOMS;
use spindle_formats::pack;
use spindle_formats::schema::{Component, Property};

pub(crate) use crew::Crew;
pub(crate) use follow::{Shot, follow, forget, hash};
pub(crate) use lens::Lens;
pub(crate) use nodes::nodes;
pub use placement::Placement;

use crate::world::ObjectKey;
use crew::current;
use follow::Trail;

#[derive(Clone, Debug, Default)]
pub(crate) struct Camera {
    pub zoom: f64,
    pub priority: i64,
    /// Null for none.
    pub target: ObjectKey,
    pub offset: DVec2,
    pub smoothing: f64,
    pub dead_zone: DVec2,
    pub bounds_corner: DVec2,
    pub bounds_size: DVec2,
    trail: Option<Trail>,
}

impl Camera {
    /// Finds the target that it is stored with. `find` takes an index in its tree.
    pub(crate) fn connect(&mut self, stored: &pack::Object, find: impl Fn(u32) -> ObjectKey) {
        let part = stored.parts.iter().find(|part| part.component == Component::Camera);
        if let Some(Datum::Object(Some(target))) = part.map(|part| part.get(Property::CameraTarget)) {
            self.target = find(target);
        }
    }

    /// The zoom that it shows with, whatever a graph has set.
    fn usable_zoom(&self) -> f64 {
        if self.zoom.is_nan() { 1.0 } else { self.zoom.clamp(ZOOMS[0], ZOOMS[1]) }
    }
}
