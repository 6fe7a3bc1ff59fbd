//! Joints, and the nodes that make and end them.
//!
//! A joint lasts until one of its objects goes. A stored one is made with its object, so that nodes reach it at once, and
//! is tied when that has heard `On start`. Rapier has it only while it is tied and both of its bodies are there.

use std::collections::BTreeSet;

use glam::DVec2;
use rapier2d::prelude::{GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, SpringJointBuilder};
use slotmap::Key;
use spindle_formats::physics::{self as stored, JointKind, LARGEST};
use spindle_formats::schema::Component;
use spindle_vm::{StateHasher, Trouble};

use super::body_nodes::{finite, with_body};
use super::mirror::carrier_of;
use super::rapier::frame;
use super::{Physics, Simulation, Warnings, parts};
use crate::nodes::nodes;
use crate::world::{ObjectKey, Pose, World, direction};

/// How hard a motor holds its speed: the share of the difference that it makes up in a second.
const MOTOR_GRIP: f32 = 1000.0;

#[derive(Clone, Debug)]
pub(super) struct Joint {
    object: ObjectKey,
    /// None for the world.
    pub other: Option<ObjectKey>,
    /// The members whose bodies it holds: the other's, or none for the world, and the object's.
    carriers: [Option<ObjectKey>; 2],
    /// The way in which it is free, unless it is a spring.
    axis: Option<JointAxis>,
    data: GenericJoint,
    handle: Option<ImpulseJointHandle>,
    /// Until a stored joint is tied: its index among its object's parts, and what it says.
    untied: Option<(usize, stored::Joint)>,
}

/// What spares a node a look at all joints.
#[derive(Clone, Debug, Default)]
pub(super) struct Linking {
    /// Whether any joint may have lost an object, or gained its bodies, since they were last given to rapier.
    pub is_stale: bool,
    /// Whether one that is tied lacked a body then.
    pub awaits_a_body: bool,
    /// How many nodes have made since. They lie at the end of the list.
    made: usize,
    /// Each joint's object and its place in the list, for as many from the first on as have been asked about.
    by_object: BTreeSet<(ObjectKey, usize)>,
}

impl Joint {
    fn new(object: ObjectKey, other: Option<ObjectKey>, joint: &stored::Joint) -> Self {
        let (axis, locked) = match joint.kind {
            JointKind::Pin => (Some(JointAxis::AngX), JointAxesMask::LOCKED_REVOLUTE_AXES),
            JointKind::Slider { .. } => (Some(JointAxis::LinX), JointAxesMask::LOCKED_PRISMATIC_AXES),
            JointKind::Spring { .. } => (None, JointAxesMask::empty()),
        };
        let data = GenericJoint::new(locked);
        let mut new = Self { object, other, carriers: [None; 2], axis, data, handle: None, untied: None };
        new.set_motor(joint.motor_speed);
        if let Some((axis, limits)) = axis.zip(joint.limits) {
            new.data.set_limits(axis, limits.map(|limit| new.measure(limit)));
        }
        new
    }

    /// Takes hold of its two objects as they lie now.
    fn tie(&mut self, world: &World, joint: &stored::Joint) -> Result<(), &'static str> {
        let member = |end| world.lineage(end).find(|&it| world.parts.is_physical(it));
        self.carriers = [self.other, Some(self.object)].map(|end| Some(carrier_of(world, member(end?)?)));
        if self.carriers[0] == self.carriers[1] {
            return Err("both ends of the joint are on one body");
        }
        let point = |end, anchor: [f64; 2]| pose(world, end).then(&Pose { position: anchor.into(), ..Pose::ORIGIN });
        let own = point(Some(self.object), joint.anchor);
        let (mut others, mut rotation) = (own.position, 0.0);
        match joint.kind {
            JointKind::Pin => {}
            JointKind::Slider { axis: [x, y] } => {
                rotation = own.then(&Pose { rotation: libm::atan2(y, x).to_degrees(), ..Pose::ORIGIN }).rotation
                    + if own.scale.x < 0.0 { 180.0 } else { 0.0 };
            }
            JointKind::Spring { other_anchor, length, stiffness, damping } => {
                others = point(self.other, other_anchor).position;
                let length = length.unwrap_or_else(|| others.distance(own.position));
                self.data = SpringJointBuilder::new(length as f32, stiffness as f32, damping as f32).into();
            }
        }
        let frames = [(self.carriers[0], others), (self.carriers[1], own.position)].map(|(it, position)| {
            let body = Pose { scale: DVec2::ONE, ..pose(world, it) };
            frame(&body.towards(&Pose { position, rotation, ..Pose::ORIGIN }))
        });
        [self.data.local_frame1, self.data.local_frame2] = frames;
        self.data.contacts_enabled = joint.collide;
        frames.iter().all(|it| it.is_finite()).then_some(()).ok_or("the place of an end of the joint is not a number")
    }

    fn ties(&self, object: ObjectKey, other: Option<ObjectKey>) -> bool {
        let ends = [Some(self.object), self.other];
        ends.contains(&Some(object)) && other.is_none_or(|other| ends.contains(&Some(other)))
    }

    /// From the degrees or pixels of the free axis to rapier's unit.
    fn measure(&self, amount: f64) -> f32 {
        (if self.axis == Some(JointAxis::AngX) { amount.to_radians() } else { amount }) as f32
    }

    fn set_motor(&mut self, speed: Option<f64>) {
        match (self.axis, speed) {
            (Some(axis), Some(speed)) => _ = self.data.set_motor_velocity(axis, self.measure(speed), MOTOR_GRIP),
            (Some(_), None) => self.data.motor_axes = JointAxesMask::empty(),
            (None, _) => {}
        }
    }

    pub(super) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        hasher.int(world.number(self.object));
        hasher.int(self.other.map_or(0, |other| world.number(other)));
        hasher.bool(self.untied.is_some());
        hasher.int(self.data.locked_axes.bits().into());
        hasher.int(self.data.motor_axes.bits().into());
        let anchors = [self.data.local_anchor1(), self.data.local_anchor2()].into_iter().flat_map(|it| it.to_array());
        let motors = self.data.motors.iter().flat_map(|it| [it.target_vel, it.target_pos, it.stiffness, it.damping]);
        anchors.chain(motors).for_each(|number| hasher.float(number.into()));
    }
}

/// The pose of an object, or of the world.
fn pose(world: &World, object: Option<ObjectKey>) -> Pose {
    object.and_then(|object| world.world_pose(object)).unwrap_or_default()
}

fn go_without(warnings: &mut Warnings, world: &World, object: ObjectKey, part: usize, why: &str) {
    let name = world.stored(object).map_or("", |stored| &stored.parts[part].name);
    warnings.give(world, object, &format!("goes without its joint `{name}`: {why}"));
}

impl Simulation {
    /// Makes the stored joints of an object that has been noticed, if that is for the first time.
    pub(super) fn add_stored_joints(&mut self, world: &World, object: ObjectKey) {
        let (Some(joints), Some(stored)) = (world.parts.joints.get(object), world.stored(object)) else { return };
        self.has_joints_to_tie = true;
        if self.jointed.get(object).is_some() {
            return;
        }
        self.jointed.entry(object);
        for ((index, part), &other) in parts::stored(stored, Component::Joint).zip(&joints.others) {
            // It comes to lie behind those that nodes have made.
            self.linking.made += usize::from(self.linking.made > 0);
            match stored::Joint::read(part) {
                Ok(it) => self.joints.push(Joint { untied: Some((index, it)), ..Joint::new(object, other, &it) }),
                Err(flaw) => go_without(&mut self.warnings, world, object, index, &flaw.message),
            }
        }
    }

    /// Those of an object that has never been enabled wait, as its `On start` does.
    pub(super) fn tie_stored_joints(&mut self, world: &World) {
        if !std::mem::take(&mut self.has_joints_to_tie) {
            return;
        }
        self.linking.by_object.clear();
        self.joints.retain_mut(|joint| {
            let Some((part, stored)) = joint.untied.take_if(|_| world.is_active(joint.object)) else { return true };
            self.linking.is_stale = true;
            let (object, is_left_out) = (joint.object, joint.other.is_some_and(|other| !world.is_valid(other)));
            !is_left_out
                && joint
                    .tie(world, &stored)
                    .map_err(|why| go_without(&mut self.warnings, world, object, part, why))
                    .is_ok()
        });
    }

    pub(super) fn end_joints(&mut self, ends: impl Fn(&Joint) -> bool) {
        for joint in self.joints.extract_if(.., |joint| ends(joint)) {
            // The spacer that it leaves may be trimmed.
            self.linking.is_stale = true;
            self.linking.by_object.clear();
            joint.handle.into_iter().for_each(|handle| self.rapier.remove_joint(handle));
        }
    }

    /// Ends the joints of objects that are gone, and gives rapier those whose bodies are both there.
    pub(super) fn link_joints(&mut self, world: &World) {
        let mut first = self.joints.len().saturating_sub(std::mem::take(&mut self.linking.made));
        if self.linking.is_stale {
            let objects = |joint: &Joint| [Some(joint.object), joint.other, joint.carriers[0], joint.carriers[1]];
            self.end_joints(|joint| objects(joint).into_iter().flatten().any(|object| !world.is_valid(object)));
            self.rapier.trim_spacers();
            (first, self.linking.is_stale, self.linking.awaits_a_body) = (0, false, false);
        }
        for joint in self.joints[first..].iter_mut().filter(|joint| joint.untied.is_none()) {
            if joint.handle.is_some_and(|handle| self.rapier.impulse_joints.contains(handle)) {
                continue;
            }
            let [first, second] = joint.carriers.map(|carrier| match carrier {
                Some(carrier) => self.members.get(carrier)?.body,
                None => Some(self.rapier.ground),
            });
            joint.handle = first.zip(second).map(|ends| self.rapier.insert_joint(ends.into(), joint.data));
            self.linking.awaits_a_body |= joint.handle.is_none();
        }
    }
}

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
    let joint = stored::Joint { kind, anchor: anchor.into(), limits: None, motor_speed: None, collide: false };
    let mut new = Joint::new(object, some(other), &joint);
    new.tie(world, &joint).map_err(Trouble::warning)?;
    simulation.joints.push(new);
    simulation.linking.made += 1;
    Ok(())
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
        let (simulation, _) = with_body(physics, world, object)?;
        let by_object = &mut simulation.linking.by_object;
        let unknown = simulation.joints.iter().enumerate().skip(by_object.len());
        by_object.extend(unknown.map(|(index, joint)| (joint.object, index)));
        for &(_, index) in by_object.range((object, 0)..=(object, usize::MAX)) {
            let joint = &mut simulation.joints[index];
            joint.set_motor(enabled.then_some(speed));
            if let Some(linked) = joint.handle.and_then(|it| simulation.rapier.impulse_joints.get_mut(it, true)) {
                linked.data = joint.data;
            }
        }
        Ok(())
    }

    /// Ends the joints between an object and `other`, or without that all of the object's joints.
    #[search("break", "detach", "cut", "release")]
    fn remove_joints(physics: &mut Physics, world: &World; object: ObjectKey, other: ObjectKey) {
        world.record(object).ok_or(Trouble::NO_OBJECT)?;
        physics.current(world).into_iter().for_each(|it| it.end_joints(|joint| joint.ties(object, some(other))));
        Ok(())
    }
}
