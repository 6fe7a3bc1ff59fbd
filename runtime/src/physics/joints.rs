//! Joints.
//!
//! A joint lasts until one of its objects goes. A stored one is made with its object, so that nodes reach it at once, and
//! is tied when that has heard `On start`. Rapier gets it before a step, if it is tied and both of its bodies are there.

use std::collections::BTreeSet;

use glam::DVec2;
use rapier2d::prelude::{GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, SpringJointBuilder};
use smallvec::SmallVec;
use spindle_formats::physics::{self as stored, JointKind};
use spindle_formats::schema::Component;
use spindle_vm::StateHasher;

use super::mirror::carrier_of;
use super::rapier::frame;
use super::{Simulation, Warnings, parts};
use crate::world::{ObjectKey, Pose, World};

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
    untied: Option<Box<(usize, stored::Joint)>>,
    /// Whether a node has ended it. It then only keeps its place in the list.
    is_cut: bool,
}

/// What spares a step or a node a look at all joints.
#[derive(Clone, Debug, Default)]
pub(super) struct Linking {
    /// Whether any joint may be new, or have lost an object or gained its bodies, since they were last given to rapier.
    pub is_stale: bool,
    /// How many in the list are cut.
    cut: usize,
    /// The objects at the ends of the first `listed` joints, each with the joint's place in the list.
    by_object: BTreeSet<(ObjectKey, usize)>,
    listed: usize,
}

impl Linking {
    /// The places in the list of the joints that have an object at either end.
    fn at(&mut self, joints: &[Joint], object: ObjectKey) -> SmallVec<[usize; 8]> {
        for (index, joint) in joints.iter().enumerate().skip(std::mem::replace(&mut self.listed, joints.len())) {
            self.by_object.extend(joint.ends().filter(|_| !joint.is_cut).map(|end| (end, index)));
        }
        self.by_object.range((object, 0)..=(object, usize::MAX)).map(|&(_, index)| index).collect()
    }

    /// For when places in the list change.
    fn forget(&mut self) {
        self.by_object.clear();
        self.listed = 0;
    }
}

impl Joint {
    fn new(object: ObjectKey, other: Option<ObjectKey>, joint: &stored::Joint) -> Self {
        let (axis, locked) = match joint.kind {
            JointKind::Pin => (Some(JointAxis::AngX), JointAxesMask::LOCKED_REVOLUTE_AXES),
            JointKind::Slider { .. } => (Some(JointAxis::LinX), JointAxesMask::LOCKED_PRISMATIC_AXES),
            JointKind::Spring { .. } => (None, JointAxesMask::empty()),
        };
        let data = GenericJoint::new(locked);
        let mut new =
            Self { object, other, carriers: [None; 2], axis, data, handle: None, untied: None, is_cut: false };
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

    fn ends(&self) -> impl Iterator<Item = ObjectKey> {
        self.other.into_iter().chain([self.object])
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

    fn hash(&self, world: &World, hasher: &mut StateHasher) {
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
pub(super) fn pose(world: &World, object: Option<ObjectKey>) -> Pose {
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
            match stored::Joint::read(part) {
                Ok(it) => {
                    self.joints.push(Joint { untied: Some((index, it).into()), ..Joint::new(object, other, &it) })
                }
                Err(flaw) => go_without(&mut self.warnings, world, object, index, &flaw.message),
            }
        }
    }

    /// Those of an object that has never been enabled wait, as its `On start` does.
    pub(super) fn tie_stored_joints(&mut self, world: &World) {
        if !std::mem::take(&mut self.has_joints_to_tie) {
            return;
        }
        self.linking.forget();
        self.joints.retain_mut(|joint| {
            let Some(untied) = joint.untied.take_if(|_| world.is_active(joint.object)) else { return true };
            let (part, stored) = *untied;
            self.linking.is_stale = true;
            let (object, is_left_out) = (joint.object, joint.other.is_some_and(|other| !world.is_valid(other)));
            !is_left_out
                && joint
                    .tie(world, &stored)
                    .map_err(|why| go_without(&mut self.warnings, world, object, part, why))
                    .is_ok()
        });
    }

    /// Makes a joint that takes hold at once.
    pub(super) fn add_joint(
        &mut self,
        world: &World,
        (object, other): (ObjectKey, Option<ObjectKey>),
        joint: &stored::Joint,
    ) -> Result<(), &'static str> {
        let mut new = Joint::new(object, other, joint);
        new.tie(world, joint)?;
        self.joints.push(new);
        self.linking.is_stale = true;
        Ok(())
    }

    /// Sets the motors of the joints that an object has made.
    pub(super) fn drive_joints(&mut self, object: ObjectKey, speed: Option<f64>) {
        for index in self.linking.at(&self.joints, object) {
            let Some(joint) = self.joints.get_mut(index).filter(|joint| joint.object == object) else { continue };
            joint.set_motor(speed);
            if let Some(linked) = joint.handle.and_then(|it| self.rapier.impulse_joints.get_mut(it, true)) {
                linked.data = joint.data;
            }
        }
    }

    /// Ends an object's joints: all, or those to one other.
    pub(super) fn cut_joints(&mut self, object: ObjectKey, other: Option<ObjectKey>) {
        for index in self.linking.at(&self.joints, object) {
            let joint = &mut self.joints[index];
            if other.is_none_or(|other| joint.ends().any(|end| end == other)) {
                joint.ends().for_each(|end| _ = self.linking.by_object.remove(&(end, index)));
                joint.handle.take().into_iter().for_each(|handle| self.rapier.remove_joint(handle));
                (joint.is_cut, joint.untied) = (true, None);
                self.linking.cut += 1;
            }
        }
        if 2 * self.linking.cut > self.joints.len() {
            self.end_joints(|_| false);
        }
    }

    pub(super) fn end_joints(&mut self, ends: impl Fn(&Joint) -> bool) {
        self.linking.cut = 0;
        let ended = self.joints.extract_if(.., |joint| joint.is_cut || ends(joint));
        // The last ones leave no spacers if they go first.
        for handle in Vec::from_iter(ended.map(|joint| joint.handle)).into_iter().rev() {
            // The spacer that it leaves may be trimmed.
            self.linking.is_stale = true;
            self.linking.forget();
            handle.into_iter().for_each(|handle| self.rapier.remove_joint(handle));
        }
    }

    /// Ends the joints of objects that are gone, and gives rapier those whose bodies are both there.
    pub(super) fn link_joints(&mut self, world: &World) {
        if !self.linking.is_stale {
            return;
        }
        let objects = |joint: &Joint| [Some(joint.object), joint.other, joint.carriers[0], joint.carriers[1]];
        self.end_joints(|joint| objects(joint).into_iter().flatten().any(|object| !world.is_valid(object)));
        self.rapier.trim_spacers();
        self.linking.is_stale = false;
        for joint in self.joints.iter_mut().filter(|joint| joint.untied.is_none()) {
            if joint.handle.is_some_and(|handle| self.rapier.impulse_joints.contains(handle)) {
                continue;
            }
            let [first, second] = joint.carriers.map(|carrier| match carrier {
                Some(carrier) => self.members.get(carrier)?.body,
                None => Some(self.rapier.ground),
            });
            joint.handle = first.zip(second).map(|ends| self.rapier.insert_joint(ends.into(), joint.data));
        }
    }

    pub(super) fn hash_joints(&self, world: &World, hasher: &mut StateHasher) {
        hasher.count(self.joints.len() - self.linking.cut);
        self.joints.iter().filter(|joint| !joint.is_cut).for_each(|joint| joint.hash(world, hasher));
    }
}
