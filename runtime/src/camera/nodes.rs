//! The nodes that ask what the camera shows.

use glam::DVec2;
use spindle_vm::Trouble;

use super::{Lens, current};
use crate::nodes::nodes;
use crate::picture::{Area, extent};
use crate::world::{ObjectKey, World};

nodes! {
    category "Camera";

    /// The place in the world that a point of the screen shows. The screen has the project's size, whatever the window's.
    #[search("convert", "unproject", "mouse", "position")]
    fn screen_to_world(world: &World; position: DVec2) -> (result: DVec2) {
        Ok(Lens::of(world).to_world(position))
    }

    /// The point of the screen at which a place in the world is shown, from the screen's top left corner.
    #[search("convert", "project", "marker", "position")]
    fn world_to_screen(world: &World; position: DVec2) -> (result: DVec2) {
        Ok(Lens::of(world).transform().transform_point2(position))
    }

    /// The upright rectangle of the world that holds all that is on the screen, and the camera that is in use, if any.
    #[search("viewport", "visible", "bounds", "edge", "current", "active")]
    fn camera_view(world: &World;) -> (center: DVec2, size: DVec2, top_left: DVec2, bottom_right: DVec2, camera: ObjectKey) {
        let lens = Lens::of(world);
        let seen = Area::centered(lens.seen());
        let camera = current(world).map(|(key, _)| key).unwrap_or_default();
        Ok((lens.center, seen.size(), lens.center + seen.min, lens.center + seen.max, camera))
    }

    /// The project's design size, in pixels. It does not change with the window.
    #[search("resolution", "window", "viewport", "width", "height")]
    fn screen_size(world: &World;) -> (result: DVec2) {
        Ok(Lens::flat(world).size)
    }

    /// Whether the rectangle around an object's sprite, box and shape, or else its place, is on the screen or within
    /// `margin` pixels of it.
    #[search("on screen", "off screen", "visible", "outside", "leave")]
    fn is_in_view(world: &World; object: ObjectKey, margin: f64) -> (result: bool) {
        let (pose, lens) = (world.world_pose(object).ok_or(Trouble::NO_OBJECT)?, Lens::of(world).for_object(world, object));
        let shown = extent(world, object).unwrap_or_default().transformed(&(lens.transform() * pose.affine()));
        Ok(shown.max.cmpge(DVec2::splat(-margin)).all() && shown.min.cmple(lens.size + margin).all())
    }
}
