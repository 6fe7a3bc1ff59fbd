//! The nodes that make, drive and end joints.

use glam::DVec2;
use slotmap::Key;
use spindle_formats::physics::{Joint, JointKind, LARGEST};
use spindle_vm::Trouble;

use super::Physics;
use super::body_nodes::{finite, with_body};
use super::joints::pose;
use crate::nodes::nodes;
use crate::world::{ObjectKey, Pose, World, direction};

fn some(object: ObjectKey) -> Option<ObjectKey> {
    (!object.is_null()).then_some(object)
}

fn add(
    physics: &mut Physics,
    world: &World,
    [object, other]: [ObjectKey; 2],
    kind: JointKind,
    anchor: DVec2,
) -> Result<(), Trouble> {
    let (simulation, _) = with_body(physics, world, object)?;
    if some(other).is_some_and(|other| !world.is_valid(other)) {
        return Err(Trouble::NO_OBJECT);
    }
    let joint = Joint { kind, anchor: anchor.into(), limits: None, motor_speed: None, collide: false };
    simulation.add_joint(world, (object, some(other)), &joint).map_err(Trouble::warning)
}

/// A place in the world, from an object.
fn local(world: &World, object: ObjectKey, position: DVec2) -> DVec2 {
    pose(world, some(object)).towards(&Pose { position, ..Pose::ORIGIN }).position
}

nodes! {
    category "Physics";

    /// Pins a body to `other`, or without that to the world, so that it can only turn around a place in the world.
    #[search("hinge", "revolute", "attach", "pendulum", "wheel")]
    fn add_pin_joint(physics: &mut Physics, world: &World; object: ObjectKey, other: ObjectKey, position: DVec2) {
        add(physics, world, [object, other], JointKind::Pin, local(world, object, finite(position)?))
    }

    /// Ties a body to `other`, or without that to the world, so that it can only move along a direction in the world.
    #[search("prismatic", "piston", "rail")]
    fn add_slider_joint(physics: &mut Physics, world: &World; object: ObjectKey, other: ObjectKey, axis: DVec2) {
        let axis = axis.try_normalize().ok_or(Trouble::warning("a slider's axis needs a direction"))?;
        let own = pose(world, Some(object));
        let axis = direction(-own.rotation).rotate(axis) * own.scale.signum();
        add(physics, world, [object, other], JointKind::Slider { axis: axis.into() }, DVec2::ZERO)
    }

    /// Ties the center of a body by a spring to the center of `other`, or without that to `position` in the world. With
    /// a `length` of 0, the spring is at rest as they lie now.
    #[search("distance", "rope", "elastic", "bungee")]
    fn add_spring_joint(
        physics: &mut Physics, world: &World;
        object: ObjectKey, other: ObjectKey, position: DVec2, length: f64, stiffness: f64 = 100.0, damping: f64 = 5.0
    ) {
        if ![length, stiffness, damping].iter().all(|number| (0.0..=LARGEST).contains(number)) {
            return Err(Trouble::warning("a spring's length, stiffness and damping must lie between 0 and a million"));
        }
        let other_anchor = if other.is_null() { finite(position)?.into() } else { [0.0; 2] };
        let kind = JointKind::Spring { other_anchor, length: (length > 0.0).then_some(length), stiffness, damping };
        add(physics, world, [object, other], kind, DVec2::ZERO)
    }

    /// Drives the pins and sliders that an object has made, in degrees or pixels a second. While `enabled` is off they
    /// run free; while it is on, a speed of 0 holds them still.
    #[search("engine", "wheel", "drive", "brake")]
    fn set_joint_motor(physics: &mut Physics, world: &World; object: ObjectKey, speed: f64, enabled: bool = true) {
        let speed = finite(DVec2::splat(speed))?.x;
        with_body(physics, world, object)?.0.drive_joints(object, enabled.then_some(speed));
        Ok(())
    }

    /// Ends the joints between an object and `other`, or without that all of the object's joints.
    #[search("break", "detach", "cut", "release")]
    fn remove_joints(physics: &mut Physics, world: &World; object: ObjectKey, other: ObjectKey) {
        world.record(object).ok_or(Trouble::NO_OBJECT)?;
        physics.current(world).into_iter().for_each(|it| it.cut_joints(object, some(other)));
        Ok(())
    }
}
