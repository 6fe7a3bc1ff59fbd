//! Which of some objects lie under the pointer. While that stays, only what has changed is tested again.

use glam::DVec2;

use super::pointer::local;
use crate::camera::Lens;
use crate::picture::Area;
use crate::world::{Components, ObjectKey, World};

#[derive(Clone, Debug, Default)]
pub(crate) struct Targets {
    /// Each in its object's own pixels.
    areas: Components<Area>,
    /// Those that are not on the screen, and so move with the camera.
    in_world: Components<()>,
    /// Those that lie at `aim`.
    hit: Components<()>,
    aim: Option<(DVec2, Lens)>,
}

fn is_hit(world: &World, key: ObjectKey, area: Option<&Area>, (point, lens): (DVec2, Lens)) -> bool {
    area.is_some_and(|area| local(world, lens, key, point).is_some_and(|at| area.contains(at)))
}

impl Targets {
    /// For when an object has changed. Without an area it is no target.
    pub(crate) fn update(&mut self, world: &World, key: ObjectKey, area: Option<Area>) {
        let Some(area) = area else { return self.remove(key) };
        *self.areas.entry(key) = area;
        self.in_world.set(key, world.record(key).is_some_and(|record| !record.effective.on_screen));
        self.hit.set(key, self.aim.is_some_and(|aim| is_hit(world, key, Some(&area), aim)));
    }

    pub(crate) fn remove(&mut self, key: ObjectKey) {
        if self.areas.remove(key).is_some() {
            self.in_world.remove(key);
            self.hit.remove(key);
        }
    }

    /// Goes on to a point of the screen.
    pub(crate) fn aim(&mut self, world: &World, point: DVec2, lens: Lens) {
        let aim = (point, lens);
        let mut test = |key| self.hit.set(key, is_hit(world, key, self.areas.get(key), aim));
        match self.aim.replace(aim) {
            Some(before) if before == aim => {}
            Some((before, _)) if before == point => self.in_world.keys().for_each(&mut test),
            _ => self.areas.keys().for_each(&mut test),
        }
    }

    /// In no order.
    pub(crate) fn hit(&self) -> impl Iterator<Item = ObjectKey> {
        self.hit.keys()
    }

    /// Whether a fresh look would find an object under the pointer, or not, just as it is known.
    pub(crate) fn knows(&self, world: &World, key: ObjectKey, area: Option<Area>) -> bool {
        self.aim.is_some_and(|aim| is_hit(world, key, area.as_ref(), aim)) == self.hit.get(key).is_some()
    }
}
