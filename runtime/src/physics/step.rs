//! One step: kinematic bodies move, then characters, then rapier solves the dynamic bodies and they are read back.

use glam::DVec2;
use rapier2d::prelude::{RigidBody, RigidBodyHandle};
use rustc_hash::FxHashSet;

use super::Simulation;
use super::character::Obstacle;
use super::contacts::Touch;
use super::hooks::Hooks;
use super::member::{Member, Motion};
use super::parts::Kind;
use super::rapier::{degrees, frame};
use crate::world::{ObjectKey, Pose, World};

/// A longer tick is solved in pieces of at most this many seconds, so that a time scale does not change what happens.
const LONGEST_PIECE: f64 = 1.0 / 60.0;
const MOST_PIECES: f64 = 64.0;
/// In less time than this, nothing moves. The solver divides by it.
const SHORTEST_STEP: f64 = 1e-6;

/// Buffers that are kept so that a steady tick does not allocate them anew.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub moved: Vec<ObjectKey>,
    objects: Vec<ObjectKey>,
    /// The kinematic bodies and characters that are stirred. One may be there twice.
    pub steered: Vec<ObjectKey>,
    /// Those of them that have a way to go in this step.
    driven: Vec<(RigidBodyHandle, Pose, Pose)>,
    broken: Vec<RigidBodyHandle>,
    /// The bodies that a force acts on in this step.
    pub forced: Vec<RigidBodyHandle>,
    pub obstacles: Vec<Obstacle>,
    pub touches: Vec<Touch>,
}

impl Simulation {
    pub(super) fn step(&mut self, world: &mut World, seconds: f64) {
        self.is_overfull = false;
        self.mirror(world);
        let is_crowded = self.is_crowded(world);
        self.link_joints(world);
        self.scratch.steered.clear();
        debug_assert!(self.members.unstirred().all(|(object, it)| self.may_be_left_alone(world, object, it)));
        self.members.for_each_stirred(|object, member| {
            member.has_jumped = false;
            self.scratch.steered.extend(matches!(member.kind, Kind::Kinematic | Kind::Character).then_some(object));
        });
        if !is_crowded && seconds >= SHORTEST_STEP && !self.is_overfull {
            self.review_tiles(world);
            self.each(world, Kind::Kinematic, |simulation, world, object| simulation.glide(world, object, seconds));
            self.rouse_disturbed();
            self.each(world, Kind::Character, |simulation, world, object| simulation.walk(world, object, seconds));
            self.contacts.plan(self.rapier.islands.num_active_bodies());
            self.solve(world, seconds);
            self.read_back(world, seconds);
            self.mend(world);
            self.find_touches(world);
            self.contacts.compare(world);
        }
        self.members.calm(|object, member| {
            (member.start, member.left_at) = (member.pose, None);
            if let Some(body) = member.body.filter(|_| member.dropping > 0.0) {
                self.contacts.note_changes(self.fixtures.objects_on(&self.rapier.bodies[body]));
            }
            member.dropping = if member.dropping > seconds + 1e-6 { member.dropping - seconds } else { 0.0 };
            member.is_at_rest(&self.rapier, &self.standing, world, object)
        });
        for handle in self.scratch.forced.drain(..) {
            if let Some(body) = self.rapier.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
    }

    /// Whether it is right that a member is not stirred. What rapier has woken since is stirred after its step.
    fn may_be_left_alone(&self, world: &World, object: ObjectKey, member: &Member) -> bool {
        let is_woken = member.body.is_some_and(|body| !self.rapier.bodies[body].is_sleeping());
        let is_undriven =
            || (member.kind != Kind::Character || self.standing.has(object)) && Motion::is_none(world, object);
        member.start.lies_like(&member.pose)
            && (member.is_at_rest(&self.rapier, &self.standing, world, object) || is_woken && is_undriven())
    }

    /// Stirs the bodies that rapier has awake.
    pub(super) fn stir_woken(&mut self) {
        for body in self.rapier.islands.active_bodies().filter_map(|handle| self.rapier.bodies.get(handle)) {
            self.members.stir(ObjectKey::from_slot(body.user_data as u64));
        }
    }

    /// Visits the steered bodies of a kind in world order, but for the characters that go on standing.
    fn each(&mut self, world: &mut World, kind: Kind, visit: impl Fn(&mut Self, &mut World, ObjectKey)) {
        let mut objects = std::mem::take(&mut self.scratch.objects);
        let is_due =
            |&&object: &&ObjectKey| self.members.get(object).is_some_and(|it| it.kind == kind && it.body.is_some());
        let stands = |object| self.standing.has(object) && Motion::is_none(world, object);
        objects.extend(self.scratch.steered.iter().filter(is_due).filter(|&&object| !stands(object)));
        world.sort(&mut objects);
        objects.dedup();
        objects.drain(..).for_each(|object| visit(self, world, object));
        self.scratch.objects = objects;
    }

    fn glide(&mut self, world: &mut World, object: ObjectKey, seconds: f64) {
        let Motion { velocity, spin } = Motion::of(world, object, &mut self.warnings);
        self.shift(world, object, velocity * seconds, spin * seconds);
    }

    /// Moves and turns a body that rapier does not, in the world's own precision.
    pub(super) fn shift(&mut self, world: &mut World, object: ObjectKey, by: DVec2, turn: f64) {
        let pose = self.members.entry(object).pose;
        if by != DVec2::ZERO {
            world.set_world_position(object, pose.position + by);
        }
        if turn != 0.0 {
            world.set_world_rotation(object, pose.rotation + turn);
        }
        if by != DVec2::ZERO || turn != 0.0 {
            self.watches.entry(object).glimpse.look(&world.owners, object);
            self.follow_tree(world, object);
        }
    }

    fn solve(&mut self, world: &mut World, seconds: f64) {
        self.members.for_each_stirred(|object, member| {
            match (member.kind, member.body) {
                (Kind::Dynamic, Some(handle)) => {
                    let motion = Motion::of(world, object, &mut self.warnings);
                    if std::mem::replace(&mut member.motion, motion) != motion {
                        self.rapier.bodies[handle].set_linvel(motion.velocity.as_vec2(), true);
                        self.rapier.bodies[handle].set_angvel(motion.spin.to_radians() as f32, true);
                    }
                    // A dynamic body that a graph has put somewhere has not gone the way there.
                    member.start = member.pose;
                }
                // Queries have seen it at its goal. The solver must see it go there, to push and carry others.
                (Kind::Kinematic | Kind::Character, Some(handle)) => {
                    let start = frame(&member.start);
                    if *self.rapier.bodies[handle].position() != start {
                        self.rapier.bodies[handle].set_position(start, true);
                    }
                    self.scratch.driven.extend((!member.start.lies_like(&member.pose)).then_some((
                        handle,
                        member.start,
                        member.pose,
                    )));
                }
                _ => {}
            }
        });
        let pieces = (seconds / LONGEST_PIECE - 1e-6).ceil().clamp(1.0, MOST_PIECES);
        self.rapier.gravity = DVec2::from(world.game().pack().settings.gravity).as_vec2();
        self.rapier.integration_parameters.dt = (seconds / pieces) as f32;
        for left in (0..pieces as u32).rev().map(|left| f64::from(left) / pieces) {
            for (handle, start, goal) in &self.scratch.driven {
                let position = goal.position + (start.position - goal.position) * left;
                let rotation = goal.rotation + (start.rotation - goal.rotation) * left;
                self.rapier.bodies[*handle].set_next_kinematic_position(frame(&Pose { position, rotation, ..*goal }));
            }
            self.lay_tiles(world, seconds / pieces);
            let hooks = Hooks {
                game: world.game(),
                fixtures: &self.fixtures,
                members: &self.members,
                seconds: seconds / pieces,
            };
            self.rapier.step(&hooks);
            self.stir_woken();
            self.note_solved_touches();
            self.scratch.broken.extend(self.rapier.quarantine().bodies());
        }
        self.scratch.driven.clear();
    }

    /// Rapier silently switches off a body whose numbers have overflowed. This makes it anew, where it last was.
    fn mend(&mut self, world: &World) {
        if self.scratch.broken.is_empty() {
            return;
        }
        let broken = FxHashSet::from_iter(self.scratch.broken.drain(..));
        let members = self.members.iter().filter(|(_, it)| it.body.is_some_and(|body| broken.contains(&body)));
        let mut objects = Vec::from_iter(members.map(|(object, _)| object));
        world.sort(&mut objects);
        for object in objects {
            self.warnings.give(world, object, "was stopped, because the forces on it were too great to work out");
            self.withdraw(object);
            self.follow_tree(world, object);
        }
    }

    fn read_back(&mut self, world: &mut World, seconds: f64) {
        let (mut later, mut trees_moved) = (std::mem::take(&mut self.scratch.objects), false);
        self.members.for_each_stirred(|object, member| {
            let Some(handle) = member.body.filter(|_| member.kind == Kind::Dynamic) else { return };
            let body = &self.rapier.bodies[handle];
            if member.read_motion(body) {
                member.motion.store(world, object);
            }
            let moved = member.read_pose(body, seconds);
            if member.nested {
                later.push(object);
            } else if moved {
                let Pose { position, rotation, .. } = member.pose;
                world.set_fields(object, 0, &[position.x, position.y, rotation]);
                match self.watches.entry(object) {
                    watch if watch.has_members_below => trees_moved = true,
                    watch => _ = watch.glimpse.look(&world.owners, object),
                }
            }
        });
        // A body below another keeps its own place in the world, so its parent's must be written first.
        later.sort_unstable_by_key(|&object| depth_and_index(world, object));
        for object in later.drain(..) {
            let member = self.members.entry(object);
            if world.world_pose(object) != Some(member.pose) {
                world.set_world_position(object, member.pose.position);
                world.set_world_rotation(object, member.pose.rotation);
                member.pose = world.world_pose(object).unwrap_or_default();
                trees_moved = true;
            }
        }
        self.scratch.objects = later;
        if trees_moved {
            self.mirror(world);
        }
    }
}

/// Out of line, since a sort has dozens of copies of its key.
#[inline(never)]
fn depth_and_index(world: &World, object: ObjectKey) -> (usize, Option<usize>) {
    (world.lineage(object).count(), world.index(object))
}

/// Rapier's numbers are less precise than the world's, so only those that it has changed are taken.
impl Member {
    fn read_motion(&mut self, body: &RigidBody) -> bool {
        let old = self.motion;
        let kept = old.velocity.as_vec2().cmpeq(body.linvel());
        self.motion.velocity = DVec2::select(kept, old.velocity, body.linvel().as_dvec2());
        if old.spin.to_radians() as f32 != body.angvel() {
            self.motion.spin = f64::from(body.angvel()).to_degrees();
        }
        self.motion != old
    }

    fn read_pose(&mut self, body: &RigidBody, seconds: f64) -> bool {
        let old = self.pose;
        let kept = old.position.as_vec2().cmpeq(body.translation());
        self.pose.position = DVec2::select(kept, old.position, body.translation().as_dvec2());
        if !body.is_sleeping() {
            let rotation = degrees(*body.rotation(), old.rotation + self.motion.spin * seconds);
            if (rotation - old.rotation).abs() > 1e-4 {
                self.pose.rotation = rotation;
            }
        }
        self.pose != old
    }
}
