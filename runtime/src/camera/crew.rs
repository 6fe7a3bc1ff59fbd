//! Which camera is in use, and which have something to do, without a look at the others.

use std::cmp::Reverse;

use super::Camera;
use crate::world::{Components, ObjectKey, Watcher, World};

/// The cameras as their last pass left them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crew {
    /// The one that was in use, with its priority.
    lead: Option<(ObjectKey, i64)>,
    busy: Components<()>,
    /// The seconds of each clock. A camera that has come to rest in a pause may go on after it.
    deltas: [f64; 2],
    /// The number of the last object that had been made.
    pub(super) created: u64,
}

impl Crew {
    pub(super) fn is_busy(&self, key: ObjectKey) -> bool {
        self.busy.get(key).is_some()
    }

    /// Leaves a camera out of the passes until it changes, or something above it.
    pub(crate) fn rest(&mut self, key: ObjectKey) {
        self.busy.remove(key);
    }
}

/// Begins a pass, and lists the cameras that it is for in world order.
pub(super) fn call(world: &mut World, deltas: [f64; 2], cameras: &mut Vec<ObjectKey>) {
    world.crew.lead = current(world).map(|(key, camera)| (key, camera.priority));
    if std::mem::replace(&mut world.crew.deltas, deltas) != deltas {
        world.note_change_to_all(Watcher::Cameras);
    }
    cameras.clear();
    world.take_changes(Watcher::Cameras, |world, key| cameras.extend(world.parts.cameras.get(key).map(|_| key)));
    cameras.drain(..).for_each(|key| world.crew.busy.set(key, true));
    cameras.extend(world.crew.busy.keys());
    world.sort(cameras);
}

/// The active camera with the highest priority, and of several the first.
pub(super) fn current(world: &World) -> Option<(ObjectKey, &Camera)> {
    let (cameras, lead) = (&world.parts.cameras, world.crew.lead);
    let is_as_good =
        |(key, priority)| world.is_active(key) && cameras.get(key).is_some_and(|it| it.priority >= priority);
    if !lead.is_none_or(is_as_good) {
        return best(world, cameras.keys());
    }
    let found = best(world, world.noted(Watcher::Cameras).iter().copied().chain(lead.map(|(key, _)| key)));
    debug_assert_eq!(found.map(|it| it.0), best(world, cameras.keys()).map(|it| it.0));
    found
}

fn best(world: &World, keys: impl Iterator<Item = ObjectKey>) -> Option<(ObjectKey, &Camera)> {
    let cameras = keys.filter(|&key| world.is_active(key)).filter_map(|key| Some((key, world.parts.cameras.get(key)?)));
    cameras.min_by_key(|&(key, camera)| (Reverse(camera.priority), world.index(key)))
}
