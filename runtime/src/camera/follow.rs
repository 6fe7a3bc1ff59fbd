//! Where a camera looks: at what it follows, through its dead zone and smoothing, and within its bounds.
//!
//! Only a camera that lags has a past. Any other is worked out from the world whenever it is asked, and so is one whose
//! past has been cut off by a teleport, a spawn or a scene load.

use glam::DVec2;
use spindle_vm::{Clock, StateHasher};

use super::{Camera, Lens, crew, current};
use crate::state::State;
use crate::time::Time;
use crate::world::{ObjectKey, Watcher, World};

/// A camera and what it follows, each with its count of teleports. While this stays the same, the view may glide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shot([(ObjectKey, u8); 2]);

/// A camera as its last step left it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Trail {
    /// The middle of the dead zone, which the view is on its way to.
    focus: DVec2,
    center: DVec2,
    shot: Shot,
}

impl Shot {
    fn of(world: &World, key: ObjectKey, camera: &Camera) -> Self {
        Self([key, camera.followed(world, key)].map(|key| (key, world.record(key).map_or(0, |record| record.jumps))))
    }

    pub(crate) fn current(world: &World) -> Option<Self> {
        current(world).map(|(key, camera)| Self::of(world, key, camera))
    }
}

impl Camera {
    /// Its target, and without one its own object.
    fn followed(&self, world: &World, key: ObjectKey) -> ObjectKey {
        if world.is_valid(self.target) { self.target } else { key }
    }

    fn goal(&self, world: &World, key: ObjectKey) -> DVec2 {
        world.world_position(self.followed(world, key)).unwrap_or_default() + self.offset
    }

    /// Whether it has a target, or hangs below a camera, which may move it within the same pass.
    fn depends_on_others(&self, world: &World, key: ObjectKey) -> bool {
        self.followed(world, key) != key || world.lineage(key).skip(1).any(|it| world.parts.cameras.get(it).is_some())
    }

    fn lags(&self) -> bool {
        self.smoothing > 0.0 || self.dead_zone.cmpgt(DVec2::ZERO).any()
    }

    /// Its trail, unless that leads from a place that was left without passing what lies between.
    fn unbroken_trail(&self, world: &World, key: ObjectKey) -> Option<Trail> {
        let trail = self.trail.filter(|trail| trail.center.is_finite() && trail.focus.is_finite())?;
        let ([own, then], Shot([camera, now])) = (trail.shot.0, Shot::of(world, key, self));
        let goes_on =
            if now.0 == then.0 { now == then } else { self.lags() && world.number(now.0) <= world.crew.created };
        (own == camera && goes_on).then_some(trail)
    }

    pub(super) fn lens(&self, world: &World, key: ObjectKey) -> Lens {
        let trail = self.unbroken_trail(world, key).filter(|_| self.lags());
        let center = trail.map_or_else(|| self.goal(world, key), |trail| trail.center);
        let rotation = world.world_pose(key).map_or(0.0, |pose| pose.rotation);
        let lens = Lens { zoom: self.usable_zoom(), rotation, ..Lens::flat(world) };
        Lens { center: self.bounded(lens, center), ..lens }
    }

    /// The nearest center from which `lens` shows nothing beyond the bounds, or their middle where they are too small.
    fn bounded(&self, lens: Lens, mut center: DVec2) -> DVec2 {
        let seen = lens.seen();
        for axis in (0..2).filter(|&axis| self.bounds_size[axis] > 0.0) {
            let (corner, size) = (self.bounds_corner[axis], self.bounds_size[axis]);
            let inset = if seen[axis] < size { seen[axis] } else { size } / 2.0;
            center[axis] = between(center[axis], corner + inset, corner + size - inset);
        }
        center
    }

    /// Whether a step would leave its trail as it is.
    fn stays(&self, world: &World, key: ObjectKey, time: &Time) -> bool {
        let next = world.pace(key).map(|clock| self.step(world, key, time.delta(clock)));
        next.map(|[focus, center]| Trail { focus, center, shot: Shot::of(world, key, self) }) == self.trail
    }

    /// Where it is after `delta` more seconds.
    fn step(&self, world: &World, key: ObjectKey, delta: f64) -> [DVec2; 2] {
        let lens = self.lens(world, key);
        let Some(trail) = self.unbroken_trail(world, key).filter(|_| self.lags()) else { return [lens.center; 2] };
        let (goal, slack) = (self.goal(world, key), self.dead_zone / 2.0);
        let focus = [0, 1].map(|axis| match slack[axis] > 0.0 {
            true => between(trail.focus[axis], goal[axis] - slack[axis], goal[axis] + slack[axis]),
            false => goal[axis],
        });
        let focus = self.bounded(lens, focus.into());
        let left = if self.smoothing > 0.0 { libm::exp(-delta / self.smoothing) } else { 0.0 };
        [focus, if left == 1.0 { lens.center } else { focus + (lens.center - focus) * left }]
    }
}

/// Unlike `clamp` it takes any numbers, and unlike `min` and `max` it gives the same zero on every machine.
fn between(number: f64, least: f64, most: f64) -> f64 {
    if number < least {
        least
    } else if number > most {
        most
    } else {
        number
    }
}

/// Moves each camera on by a tick, in world order. One with a target takes its object along, and so what hangs below.
pub(crate) fn follow(State { world, time, scratch, .. }: &mut State) {
    crew::call(world, [Clock::Game, Clock::Real].map(|clock| time.delta(clock)), &mut scratch.cameras);
    debug_assert!(world.parts.cameras.iter().all(|(key, it)| world.crew.is_busy(key) || it.stays(world, key, time)));
    for &key in &scratch.cameras {
        let Some(mut camera) = world.parts.cameras.get(key).cloned() else { continue };
        let trail = world.pace(key).map(|clock| {
            let [focus, center] = camera.step(world, key, time.delta(clock));
            if world.lineage(camera.followed(world, key)).all(|above| above != key) && center.is_finite() {
                world.set_world_position(key, center - camera.offset);
                if camera.unbroken_trail(world, key).is_none() {
                    world.note_jump(key);
                }
            }
            Trail { focus, center, shot: Shot::of(world, key, &camera) }
        });
        let is_still = std::mem::replace(&mut camera.trail, trail) == trail;
        if trail.is_none() || is_still && !camera.depends_on_others(world, key) {
            world.crew.rest(key);
        }
        *world.parts.cameras.entry(key) = camera;
    }
    world.crew.created = world.created();
}

/// Has the cameras that travel begin anew in the next scene.
pub(crate) fn forget(world: &mut World) {
    world.parts.cameras.iter_mut().for_each(|(_, camera)| camera.trail = None);
    world.note_change_to_all(Watcher::Cameras);
}

pub(crate) fn hash(world: &World, hasher: &mut StateHasher) {
    for (key, camera) in world.keys().filter_map(|key| Some((key, world.parts.cameras.get(key)?))) {
        let trail = camera.unbroken_trail(world, key);
        hasher.bool(trail.is_some());
        let places = trail.into_iter().flat_map(|trail| [trail.focus, trail.center]);
        places.flat_map(|place| place.to_array()).for_each(|half| hasher.float(half));
    }
}
