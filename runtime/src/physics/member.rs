//! What physics keeps of one object.

use glam::DVec2;
use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};
use smallvec::SmallVec;
use spindle_formats::schema::field;
use spindle_vm::StateHasher;

use super::Warnings;
use super::character::Footing;
use super::parts::Kind;
use super::rapier::{FASTEST, Rapier, frame};
use super::standing::Standing;
use crate::world::{ObjectKey, Pose, World};

/// A step goes through all that are awake several times, so what few of them need is boxed.
#[derive(Clone, Debug, Default)]
pub(super) struct Member {
    pub carrier: ObjectKey,
    /// Whether rapier has it: it is active, and somewhere.
    pub present: bool,
    pub fixtures: SmallVec<[ColliderHandle; 2]>,
    /// Its pose on its carrier's body, with all of its scale.
    pub fit: Pose,
    /// That of its colliders, when its fixtures were made.
    pub revision: u32,

    // The rest is of use for a carrier only.
    pub body: Option<RigidBodyHandle>,
    pub kind: Kind,
    /// Whether it hangs below another object.
    pub nested: bool,
    /// Its pose in the world, as physics last saw it.
    pub pose: Pose,
    /// Where the coming step's way begins: where the last one left it, or where it has jumped to since.
    pub start: Pose,
    pub jumps: u8,
    /// Whether it has been made, teleported or moved during a swap since the last step.
    pub has_jumped: bool,
    /// Where it was when it left a scene since the last step, unless it has jumped since.
    pub left_at: Option<Box<Pose>>,
    /// Its velocity and spin as rapier last had them.
    pub motion: Motion,
    /// Half of its thinnest fixture. In a step that takes it no farther, it cannot pass anything unseen.
    pub thinness: f64,
    /// For how many more seconds it falls through one-way colliders.
    pub dropping: f64,
    /// A character's, once it has walked.
    pub footing: Option<Box<Footing>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Motion {
    pub velocity: DVec2,
    pub spin: f64,
}

impl Motion {
    fn numbers(world: &World, index: usize) -> [f64; 3] {
        [0, 1, 2].map(|offset| f64::from_bits(world.owners.get(field::VELOCITY + offset, index)))
    }

    pub(super) fn is_none(world: &World, object: ObjectKey) -> bool {
        world.index(object).is_none_or(|index| Self::numbers(world, index) == [0.0; 3])
    }

    /// What an object's fields hold. What physics cannot work with is mended there, with a warning.
    pub(super) fn of(world: &mut World, object: ObjectKey, warnings: &mut Warnings) -> Self {
        let Some(index) = world.index(object) else { return Self::default() };
        let numbers = Self::numbers(world, index);
        let of = |[x, y, spin]: [f64; 3]| Self { velocity: DVec2::new(x, y), spin };
        if numbers.iter().all(|number| number.abs() <= FASTEST * 1.001) {
            return of(numbers);
        }
        warnings.give(world, object, "has a velocity or spin that is above a million or not a number, so that is cut");
        let motion = of(numbers.map(|number| if number.is_nan() { 0.0 } else { number.clamp(-FASTEST, FASTEST) }));
        motion.store(world, object);
        motion
    }

    pub(super) fn store(self, world: &mut World, object: ObjectKey) {
        world.set_fields(object, field::VELOCITY, &[self.velocity.x, self.velocity.y, self.spin]);
    }
}

impl Member {
    pub(super) fn footing(&self) -> Footing {
        self.footing.as_deref().copied().unwrap_or_default()
    }

    /// It keeps the way that it has yet to go, and a floor that travels too, so that nothing it carries loses a step.
    pub(super) fn leave_scene(&mut self, world: &World, object: ObjectKey) {
        let is_steered = matches!(self.kind, Kind::Kinematic | Kind::Character);
        (self.left_at, self.dropping) = (world.world_pose(object).filter(|_| is_steered).map(Box::new), 0.0);
        if let Some(footing) = self.footing.as_deref_mut() {
            *footing = Footing { floor: footing.floor.filter(|it| world.is_valid(it.object)), ..Footing::default() };
        }
    }

    /// What has been moved during the swap has not gone the way there.
    pub(super) fn enter_scene(&mut self, world: &World, object: ObjectKey) {
        if self.left_at.take_if(|pose| !world.world_pose(object).is_some_and(|it| it.lies_like(pose))).is_some() {
            (self.start, self.has_jumped, self.footing) = (self.pose, true, None);
        }
    }

    /// Whether a step would do nothing to it, unless rapier wakes it.
    pub(super) fn is_at_rest(&self, rapier: &Rapier, standing: &Standing, world: &World, object: ObjectKey) -> bool {
        let is_settled = !self.has_jumped && self.left_at.is_none() && self.dropping == 0.0;
        let is_still = || Motion::is_none(world, object);
        let sleeper = || self.body.map(|it| &rapier.bodies[it]).filter(|body| body.is_sleeping() && is_still());
        is_settled
            && match self.kind {
                _ if self.body.is_none() => true,
                Kind::Fixed => true,
                Kind::Character if !standing.has(object) => false,
                // A body below another must be kept in its place when that moves.
                Kind::Dynamic => !self.nested && self.motion == Motion::default() && sleeper().is_some(),
                Kind::Kinematic | Kind::Character => {
                    sleeper().is_some_and(|body| *body.position() == frame(&self.pose))
                }
            }
    }

    /// The way that it has gone in this step, and in this scene.
    pub(super) fn travel(&self) -> DVec2 {
        self.pose.position - self.left_at.as_deref().unwrap_or(&self.start).position
    }

    pub(super) fn hash(&self, rapier: &Rapier, world: &World, hasher: &mut StateHasher) {
        let Some(body) = self.body.map(|body| &rapier.bodies[body]) else { return };
        let (force, start) = (body.user_force().as_dvec2(), self.start);
        let numbers = [force.x, force.y, body.user_torque().into(), start.position.x, start.position.y, self.dropping];
        numbers.into_iter().for_each(|number| hasher.float(number));
        hasher.bool(body.is_sleeping());
        hasher.bool(self.has_jumped);
        hasher.bool(self.left_at.is_some());
        self.footing().hash(world, hasher);
    }
}
