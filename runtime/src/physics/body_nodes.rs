//! The nodes that push bodies, switch their colliders and ask about characters.

use glam::DVec2;
use rapier2d::prelude::RigidBodyHandle;
use spindle_formats::Datum;
use spindle_formats::schema::{Component, Property};
use spindle_vm::{Clock, Trouble};

use super::member::Motion;
use super::mirror::FARTHEST;
use super::parts::{self, Kind};
use super::{Physics, Simulation};
use crate::nodes::nodes;
use crate::time::Time;
use crate::world::{ObjectKey, World};

const NO_BODY: Trouble = Trouble::warning("the object has no body, and nothing above it has one");

pub(super) fn finite(vector: DVec2) -> Result<DVec2, Trouble> {
    const WILD: Trouble = Trouble::warning("a number here is too large for physics, or is not a number");
    vector.abs().cmple(DVec2::splat(FARTHEST)).all().then_some(vector).ok_or(WILD)
}

/// The nearest object with a body: this one, or one above it.
fn carrier(world: &World, object: ObjectKey) -> Result<ObjectKey, Trouble> {
    world.record(object).ok_or(Trouble::NO_OBJECT)?;
    world.lineage(object).find(|&it| world.parts.bodies.get(it).is_some()).ok_or(NO_BODY)
}

pub(super) fn with_body<'a>(
    physics: &'a mut Physics,
    world: &World,
    object: ObjectKey,
) -> Result<(&'a mut Simulation, ObjectKey), Trouble> {
    let carrier = carrier(world, object)?;
    Ok((physics.current(world).ok_or(NO_BODY)?, carrier))
}

/// A body that can be pushed, and none while it is not enabled or physics has no room for it.
fn pushable<'a>(
    physics: &'a mut Physics,
    world: &World,
    object: ObjectKey,
) -> Result<Option<(&'a mut Simulation, ObjectKey, RigidBodyHandle)>, Trouble> {
    let carrier = carrier(world, object)?;
    let simulation = physics.0.as_deref_mut().ok_or(NO_BODY)?;
    simulation.mirror_one(world, carrier);
    let Some(member) = simulation.members.get(carrier) else { return Ok(None) };
    if !matches!(member.kind, Kind::Dynamic | Kind::Character) {
        return Err(Trouble::warning("only a dynamic body or a character can be pushed"));
    }
    Ok(member.body.map(|body| (simulation, carrier, body)))
}

impl Simulation {
    /// Changes a body's velocity and spin at once.
    fn kick(&mut self, world: &mut World, carrier: ObjectKey, body: RigidBodyHandle, impulse: DVec2, twist: f64) {
        let mut motion = Motion::of(world, carrier, &mut self.warnings);
        motion.velocity += impulse / world.parts.bodies.get(carrier).map_or(1.0, |body| body.tamed().mass);
        let ease = self.rapier.bodies[body].mass_properties().effective_world_inv_inertia;
        motion.spin += (twist * f64::from(ease)).to_degrees();
        motion.store(world, carrier);
    }
}

/// Pushes a body, at once or through the coming step. `offset` is from its center of mass.
fn push(
    physics: &mut Physics,
    world: &mut World,
    object: ObjectKey,
    [push, offset]: [DVec2; 2],
    twist: f64,
    seconds: Option<f64>,
) -> Result<(), Trouble> {
    let twist = finite(offset)?.perp_dot(finite(push)?) + finite(DVec2::splat(twist))?.x;
    let Some((simulation, carrier, handle)) = pushable(physics, world, object)? else { return Ok(()) };
    let body = &mut simulation.rapier.bodies[handle];
    if seconds.is_some() && body.is_dynamic() {
        body.add_force(push.as_vec2(), true);
        body.add_torque(twist as f32, true);
        simulation.scratch.forced.push(handle);
    } else {
        let share = seconds.unwrap_or(1.0);
        simulation.kick(world, carrier, handle, push * share, twist * share);
    }
    Ok(())
}

nodes! {
    category "Physics";

    /// Pushes a body through the next physics step: call it in every tick for as long as it should act. A force as
    /// large as the mass adds a pixel a second in each second. `offset` is where it acts, from the center of mass.
    #[search("push", "thrust", "wind", "accelerate")]
    fn apply_force(
        physics: &mut Physics, world: &mut World, time: &Time;
        object: ObjectKey, force: DVec2, offset: DVec2, torque: f64
    ) {
        push(physics, world, object, [force, offset], torque, Some(time.delta(Clock::Game)))
    }

    /// Kicks a body: its velocity changes at once, by the impulse over its mass. `offset` is where it acts, from the
    /// center of mass.
    #[search("kick", "jump", "knockback", "hit", "explode", "launch")]
    fn apply_impulse(physics: &mut Physics, world: &mut World; object: ObjectKey, impulse: DVec2, offset: DVec2, torque: f64) {
        push(physics, world, object, [impulse, offset], torque, None)
    }

    /// Lets a body fall through one-way colliders for a time, and at most until the scene ends. 0 seconds ends it.
    #[search("drop through", "platform", "down")]
    fn ignore_one_way(physics: &mut Physics, world: &World; object: ObjectKey, seconds: f64 = 0.25) {
        let carrier = carrier(world, object)?;
        let simulation = physics.0.as_deref_mut().ok_or(NO_BODY)?;
        simulation.mirror_one(world, carrier);
        let Some(member) = simulation.members.get_mut(carrier) else { return Ok(()) };
        member.dropping = if seconds > 0.0 { seconds } else { 0.0 };
        let Some(body) = member.body else { return Ok(()) };
        simulation.rapier.wake_up(body, true);
        simulation.contacts.note_changes(simulation.fixtures.objects_on(&simulation.rapier.bodies[body]));
        simulation.rouse(carrier);
        Ok(())
    }

    /// Whether an object has a body that its `velocity` `moves`, whether that is a character, and the `gravity` that pulls
    /// at it. Without a body all are blank.
    #[search("has body", "kind", "falls", "weight")]
    fn body_info(world: &World; object: ObjectKey) -> (moves: bool, is_character: bool, gravity: DVec2) {
        world.record(object).ok_or(Trouble::NO_OBJECT)?;
        let Some(body) = world.parts.bodies.get(object) else { return Ok(Default::default()) };
        let (kind, gravity) = (body.kind(), DVec2::from(world.game().pack().settings.gravity) * body.tamed().gravity_scale);
        let falls = matches!(kind, Kind::Dynamic | Kind::Character);
        Ok((kind != Kind::Fixed, kind == Kind::Character, if falls { gravity + 0.0 } else { DVec2::ZERO }))
    }

    /// Switches one of an object's colliders on or off, by its name.
    #[search("disable", "hitbox", "crouch", "shape")]
    fn enable_collider(
        world: &mut World;
        object: ObjectKey, collider: &str = "main", enabled: bool = true
    ) {
        let stored = world.stored(object).ok_or(Trouble::NO_OBJECT)?;
        let Some((index, part)) = parts::stored(stored, Component::Collider).find(|(_, it)| it.name == collider) else {
            return Err(Trouble::Warning(format!("`{}` has no collider `{collider}`", stored.name).into()));
        };
        let switched = part.get(Property::ColliderEnabled) != Datum::Bool(enabled);
        world.parts.colliders.entry(object).set_switched(index, switched);
        world.repaced.push(object);
        Ok(())
    }

    /// What a character met in the last physics step. `floor` is the object that it stands on.
    #[search("grounded", "is on floor", "wall", "ceiling", "platformer", "jump")]
    fn character_state(physics: &Physics, world: &World; object: ObjectKey)
    -> (on_floor: bool, on_wall: bool, on_ceiling: bool, floor: ObjectKey, floor_normal: DVec2, wall_normal: DVec2) {
        let carrier = carrier(world, object)?;
        if world.parts.bodies.get(carrier).is_some_and(|body| body.kind() != Kind::Character) {
            return Err(Trouble::warning("the object's body is not of the kind `character`"));
        }
        let footing = physics.0.as_ref().and_then(|it| it.members.get(carrier)).map(|it| it.footing()).unwrap_or_default();
        let (floor, normal) = footing.floor.map(|floor| (floor.object, floor.spot.normal)).unwrap_or_default();
        let wall = footing.wall;
        Ok((footing.floor.is_some(), wall.is_some(), footing.ceiling, floor, normal, wall.unwrap_or_default()))
    }
}
