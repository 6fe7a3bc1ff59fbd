//! What makes scenes a world of rooms: objects that are remembered, entrances and transitions.

mod memory;
mod transition;
mod values;

use glam::DVec2;
use spindle_formats::schema::Property;
use spindle_formats::{Datum, pack};

pub(crate) use memory::{Rooms, leave, recall};
pub(crate) use transition::{Style, Transition, cover};
pub(crate) use values::{Packer, Unpacker, placed_as};

use crate::world::{ObjectKey, Pose, World};

/// Whether an object is put at the entrance of a scene that is loaded.
pub(crate) fn uses_entrances(world: &World, object: ObjectKey) -> bool {
    world.record(object).is_some_and(|record| record.keep_on_scene_load && !record.effective.on_screen)
        && world.parent(object).is_none()
        && world.stored(object).is_some_and(|stored| stored.get(Property::UsesEntrances) == Datum::Bool(true))
}

/// Puts the kept objects at the object with the index `entrance`, and gives its place. `made` is what has been built of it.
pub(crate) fn enter(world: &mut World, scene: &pack::Tree, entrance: u32, made: ObjectKey) -> DVec2 {
    let stored = || {
        let object = |index: u32| &scene.objects[index as usize];
        let lineage: Vec<_> = std::iter::successors(Some(object(entrance)), |it| it.parent.map(object)).collect();
        lineage.into_iter().rfold(Pose::ORIGIN, |above, object| above.then(&Pose::stored(object)))
    };
    let place = world.world_pose(made).unwrap_or_else(stored).position;
    for object in world.keys().filter(|&object| uses_entrances(world, object)).collect::<Vec<_>>() {
        world.teleport(object, place);
    }
    place
}
