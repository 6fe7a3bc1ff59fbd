//! Keeping rapier like the world.
//!
//! A member is an object with a body or colliders. Its carrier is the member whose rapier body its colliders are on:
//! itself if it has a body, else the nearest object above it that has one, else itself again, as a fixed body.

use glam::DVec2;
use rapier2d::prelude::{RigidBodyBuilder, RigidBodyType};
use smallvec::SmallVec;

use super::Simulation;
use super::member::Motion;
use super::parts::Kind;
use super::rapier::frame;
use crate::world::{Glimpse, ObjectKey, Pose, World};

/// How far from the origin physics goes, in pixels.
pub(super) const FARTHEST: f64 = 1e9;
/// A loop that spawns without end makes more. Their contacts would take all memory.
const MOST_MEMBERS: usize = 250_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    pub glimpse: Glimpse,
    pub has_members_below: bool,
}

/// The carrier of an object with a body or colliders.
pub(super) fn carrier_of(world: &World, object: ObjectKey) -> ObjectKey {
    world.lineage(object).find(|&it| world.parts.bodies.get(it).is_some()).unwrap_or(object)
}

fn is_somewhere(pose: &Pose) -> bool {
    pose.position.abs().cmple(DVec2::splat(FARTHEST)).all() && pose.rotation.abs() < 1e15
}

impl Simulation {
    pub(super) fn mirror(&mut self, world: &World) {
        self.admit_noticed(world);
        let mut moved = std::mem::take(&mut self.scratch.moved);
        self.watches.each_written(&world.owners, &mut self.followed, |object, watch| {
            moved.extend(watch.glimpse.look(&world.owners, object).then_some(object));
            if !Motion::is_none(world, object) {
                self.members.stir(object);
            }
        });
        // Rapier's results follow the order in which it is told, and that of the writes differs with batching.
        world.sort(&mut moved);
        moved.drain(..).for_each(|object| self.follow_tree(world, object));
        self.scratch.moved = moved;
        self.weigh_changed(world);
    }

    /// Like [`Self::mirror`], for a node that needs no other body's place: a crowd must not each look at all.
    pub(super) fn mirror_one(&mut self, world: &World, carrier: ObjectKey) {
        self.admit_noticed(world);
        self.follow(world, carrier);
        self.weigh_changed(world);
    }

    fn admit_noticed(&mut self, world: &World) {
        if self.is_overfull {
            return;
        }
        let mut noticed = std::mem::take(&mut self.noticed);
        world.sort(&mut noticed);
        noticed.dedup();
        noticed.retain(|&object| world.record(object).is_some());
        let newcomers = || noticed.iter().filter(|&&object| self.members.get(object).is_none());
        if let Some(&object) = newcomers().nth(MOST_MEMBERS - self.members.len().min(MOST_MEMBERS)) {
            let what =
                format!("makes more than {MOST_MEMBERS} objects in physics, which stands still until they are fewer");
            self.warnings.give(world, object, &what);
            (self.is_overfull, self.noticed) = (true, noticed);
            return;
        }
        self.make_room(newcomers().count());
        // A carrier comes first, since what it carries needs its body.
        for with_body in [true, false] {
            for &object in noticed.iter().filter(|&&it| world.parts.bodies.get(it).is_some() == with_body) {
                if !self.holds_back(world, object) {
                    self.admit(world, object);
                }
            }
        }
        noticed.clear();
        self.noticed = noticed;
    }

    /// Members, bodies and colliders are large, and a whole scene's come at once.
    fn make_room(&mut self, members: usize) {
        self.members.reserve(members);
        self.watches.reserve(members);
        self.fixtures.reserve(members);
        self.rapier.reserve(members);
    }

    fn weigh_changed(&mut self, world: &World) {
        let mut unweighed = std::mem::take(&mut self.unweighed);
        world.sort(&mut unweighed);
        unweighed.dedup();
        unweighed.drain(..).for_each(|carrier| self.weigh(world, carrier));
        self.unweighed = unweighed;
    }

    /// Takes in all that can have changed about an object.
    fn admit(&mut self, world: &World, object: ObjectKey) {
        let carrier = carrier_of(world, object);
        let kind = world.parts.bodies.get(object).map_or(Kind::Fixed, |body| body.kind());
        if self.members.get(object).is_none() {
            self.watches.entry(object);
            self.contacts.add(world, object);
        }
        for above in world.lineage(object).skip(1) {
            self.watches.entry(above).has_members_below = true;
        }
        let member = self.members.entry(object);
        member.nested = world.parent(object).is_some();
        if (member.carrier, member.kind) != (carrier, kind) {
            self.withdraw(object);
            self.members.entry(object).carrier = carrier;
            self.members.set_kind(object, kind);
            self.follow_tree(world, object);
        } else {
            self.follow(world, object);
        }
        self.tune(world, object);
        self.contacts.note_change(object);
        // A whole scene's bodies would have left the processor's cache before their turn came.
        if self.unweighed.last() == Some(&object) {
            while self.unweighed.pop_if(|it| *it == object).is_some() {}
            self.weigh(world, object);
        }
    }

    pub(super) fn follow_tree(&mut self, world: &World, root: ObjectKey) {
        if self.watches.get(root).is_some_and(|watch| watch.has_members_below) {
            world.subtree(root).for_each(|object| self.follow(world, object));
        } else {
            self.follow(world, root);
        }
    }

    /// Takes in a member's pose, and whether it is there at all.
    fn follow(&mut self, world: &World, object: ObjectKey) {
        let (Some(member), Some(pose)) = (self.members.get(object), world.world_pose(object)) else { return };
        let (carrier, was_present, old_fit) = (member.carrier, member.present, member.fit);
        let body = self.members.get(carrier).and_then(|carrier| carrier.body);
        if !world.is_active(object) || (carrier != object && body.is_none()) {
            return self.withdraw(object);
        }
        if !is_somewhere(&pose) {
            self.warnings.give(world, object, "is left out of physics: its place is too far away, or not a number");
            return self.withdraw(object);
        }
        if carrier == object {
            self.place_body(world, object, &pose);
        }
        let fit = fit(world, object, carrier);
        let member = self.members.entry(object);
        (member.present, member.fit) = (true, fit);
        let is_edited = world.parts.colliders.get(object).is_some_and(|it| it.revision != member.revision);
        let reshaped = !was_present || is_edited || fit.scale != old_fit.scale;
        if reshaped {
            self.remove_fixtures(object);
            self.add_fixtures(world, object);
        }
        if reshaped || fit != old_fit {
            self.fit_fixtures(object);
        }
    }

    fn place_body(&mut self, world: &World, object: ObjectKey, pose: &Pose) {
        let (member, jumps) = (self.members.entry(object), world.record(object).map_or(0, |record| record.jumps));
        let old = std::mem::replace(&mut member.pose, *pose);
        if std::mem::replace(&mut member.jumps, jumps) != jumps || member.body.is_none() {
            (member.has_jumped, member.footing) = (true, None);
            self.standing.set(object, false);
        }
        if member.has_jumped {
            (member.start, member.left_at) = (*pose, None);
        }
        let Some(handle) = member.body else {
            let kind = match member.kind {
                Kind::Dynamic => RigidBodyType::Dynamic,
                Kind::Fixed => RigidBodyType::Fixed,
                Kind::Kinematic | Kind::Character => RigidBodyType::KinematicPositionBased,
            };
            let mut body = RigidBodyBuilder::new(kind).pose(frame(pose)).allow_fast_rotation(true).build();
            body.user_data = object.to_slot().into();
            // At rapier's own thresholds, what drifts or turns slowly would fall asleep on its way.
            body.activation_mut().normalized_linear_threshold = 0.005;
            body.activation_mut().angular_threshold = 0.01;
            (member.body, member.motion) = (Some(self.rapier.insert_body(body)), Motion::default());
            self.linking.is_stale = true;
            return self.tune(world, object);
        };
        if !old.lies_like(pose) {
            if member.kind != Kind::Kinematic || member.has_jumped {
                self.rapier.bodies[handle].set_position(frame(pose), true);
            }
            if member.kind == Kind::Dynamic {
                self.crowding.arrived.extend(self.rapier.bodies[handle].colliders());
            }
            for index in 0..self.rapier.bodies[handle].colliders().len() {
                self.place_fixture(self.rapier.bodies[handle].colliders()[index]);
            }
        }
    }

    fn tune(&mut self, world: &World, object: ObjectKey) {
        let (Some(handle), Some(settings)) = (self.members.entry(object).body, world.parts.bodies.get(object)) else {
            return;
        };
        let (body, settings) = (&mut self.rapier.bodies[handle], settings.tamed());
        body.set_gravity_scale(settings.gravity_scale as f32, true);
        body.set_linear_damping(settings.damping as f32);
        body.set_angular_damping(settings.spin_damping as f32);
        body.lock_rotations(settings.lock_rotation, true);
        body.enable_ccd(settings.continuous);
        self.unweighed.push(object);
        self.rouse(object);
    }

    /// Takes a member out of rapier, with all that it carries. Its velocity stays in the world.
    pub(super) fn withdraw(&mut self, object: ObjectKey) {
        self.remove_fixtures(object);
        self.rouse(object);
        let member = self.members.entry(object);
        (member.present, member.footing) = (false, None);
        let Some(body) = member.body.take() else { return };
        while let Some(&fixture) = self.rapier.bodies[body].colliders().last() {
            self.withdraw(self.fixtures[fixture].object);
        }
        self.rapier.remove_body(body);
        self.linking.is_stale = true;
    }

    pub(super) fn remove(&mut self, object: ObjectKey) {
        if self.members.get(object).is_some() {
            self.withdraw(object);
            self.members.remove(object);
            self.contacts.remove(object);
        }
        self.watches.remove(object);
        self.jointed.remove(object);
        self.crowding.waiting.remove(object);
        self.linking.is_stale = true;
    }
}

/// It is worked out from the poses below the carrier alone, so that it stays the same while the carrier moves.
fn fit(world: &World, object: ObjectKey, carrier: ObjectKey) -> Pose {
    let body = Pose { scale: world.world_pose(carrier).unwrap_or_default().scale, ..Pose::ORIGIN };
    let below: SmallVec<[_; 8]> = world.lineage(object).take_while(|&it| it != carrier).collect();
    below.into_iter().rev().filter_map(|it| world.pose(it)).fold(body, |above, pose| above.then(&pose))
}
