//! Rapier's world, tuned for pixels and made a value.

use std::fmt;
use std::ops::{Deref, DerefMut};

use glam::DVec2;
use rapier2d::math::{Pose as Frame, Rotation};
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::partitioning::{Bvh, BvhNode};
use rapier2d::prelude::{
    BroadPhaseBvh, BroadPhasePairEvent, Collider, ColliderBuilder, ColliderHandle, ColliderSet, GenericJoint,
    ImpulseJointHandle, IntegrationParameters, PhysicsHooks, PhysicsWorld, QueryFilter, RigidBodyBuilder,
    RigidBodyHandle, RigidBodySet,
};
use rustc_hash::FxHashSet;

use crate::world::{Pose, direction};

/// How many pixels rapier takes for a meter. Its tolerances follow from this.
const METER: f32 = 50.0;
/// In pixels a second. Rapier's own limit is a speed that bullets reach.
pub(super) const FASTEST: f64 = 1_000_000.0;
const MOST_SPACERS: usize = 1000;
/// The ground, and nowhere.
const OWN_BODIES: usize = 2;

pub(super) struct Rapier {
    world: PhysicsWorld,
    /// What a joint to the world holds on to.
    pub ground: RigidBodyHandle,
    /// The other end of each spacer. See [`Self::remove_joint`].
    nowhere: RigidBodyHandle,
    /// Colliders that are switched off, each in the slot of one that was removed since the last step.
    placeholders: Vec<ColliderHandle>,
    /// How many have been made. A collider has as its user data the count at which it came.
    steps: u64,
    /// New colliders that are not in the tree yet, with their bounds. One may be there several times.
    ///
    /// A step takes each new one out of the tree and puts it in again, so they wait until something is sought.
    unindexed: Vec<(ColliderHandle, Aabb)>,
}

impl Default for Rapier {
    fn default() -> Self {
        Self::with_room(0)
    }
}

/// The pipelines are left out: they hold nothing but buffers.
impl Clone for Rapier {
    fn clone(&self) -> Self {
        let world = PhysicsWorld {
            gravity: self.gravity,
            integration_parameters: self.integration_parameters,
            islands: self.islands.clone(),
            broad_phase: self.broad_phase.clone(),
            narrow_phase: self.narrow_phase.clone(),
            bodies: self.bodies.clone(),
            colliders: self.colliders.clone(),
            impulse_joints: self.impulse_joints.clone(),
            ccd_solver: self.ccd_solver.clone(),
            ..PhysicsWorld::default()
        };
        Self { world, placeholders: self.placeholders.clone(), unindexed: self.unindexed.clone(), ..*self }
    }
}

impl fmt::Debug for Rapier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rapier").field("colliders", &self.colliders.len()).finish_non_exhaustive()
    }
}

impl Deref for Rapier {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.world
    }
}

impl DerefMut for Rapier {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.world
    }
}

impl Rapier {
    fn with_room(members: usize) -> Self {
        let integration_parameters = IntegrationParameters {
            length_unit: METER,
            normalized_max_linear_velocity: FASTEST as f32 / METER,
            ..IntegrationParameters::default()
        };
        let (bodies, colliders) =
            (RigidBodySet::with_capacity(members + OWN_BODIES), ColliderSet::with_capacity(members));
        let mut world = PhysicsWorld { integration_parameters, bodies, colliders, ..PhysicsWorld::default() };
        let [ground, nowhere] = [(); OWN_BODIES].map(|()| world.insert_body(RigidBodyBuilder::fixed()));
        Self { world, ground, nowhere, placeholders: Vec::new(), steps: 0, unindexed: Vec::new() }
    }

    /// Rapier's sets take their room when they are made, so this does nothing once it is in use.
    pub(super) fn reserve(&mut self, members: usize) {
        if members > 0 && self.steps == 0 && self.bodies.len() == OWN_BODIES {
            *self = Self::with_room(members);
        }
    }

    pub(super) fn step(&mut self, hooks: &dyn PhysicsHooks) {
        self.world.step_with_events(hooks, &());
        self.steps += 1;
        self.unindexed.clear();
        for handle in self.placeholders.drain(..) {
            self.world.remove_collider(handle);
        }
    }

    pub(super) fn insert_collider(&mut self, collider: ColliderBuilder, body: RigidBodyHandle) -> ColliderHandle {
        self.world.insert_collider(collider.user_data(self.steps.into()), Some(body))
    }

    /// Removes a collider, and keeps its slot from being used again before the next step.
    ///
    /// The broad phase lists a collider's pairs by its slot. In a step it lists the new pairs first, which wipes the
    /// list of a slot's last collider, and only then looks there for the pairs to drop. Those would stay for good.
    /// A new collider would also get the old one's leaf in the tree, however far away, and slow every query until the step.
    pub(super) fn remove_collider(&mut self, handle: ColliderHandle) {
        let is_indexed = self.leaf(handle).is_some();
        let has_stepped = |it: &Collider| is_indexed && it.user_data < self.steps.into();
        if let Some(mut collider) = self.world.remove_collider(handle).filter(has_stepped) {
            collider.set_enabled(false);
            // The slot that was freed last is the first to be given out.
            self.placeholders.push(self.world.colliders.insert(collider));
        }
    }

    /// Adds a joint, and has rapier look anew at the contacts between its two bodies.
    ///
    /// It reuses those of a pair that has hardly moved, and would not see that the joint lets them through each other.
    pub(super) fn insert_joint(&mut self, ends: [RigidBodyHandle; 2], joint: GenericJoint) -> ImpulseJointHandle {
        let PhysicsWorld { bodies, colliders, narrow_phase, .. } = &mut self.world;
        for &own in bodies[ends[1]].colliders() {
            let mut met = narrow_phase.contact_pairs_with(own).flat_map(|pair| [pair.collider1, pair.collider2]);
            if met.any(|it| colliders.get(it).and_then(Collider::parent) == Some(ends[0])) {
                let shape = colliders[own].shared_shape().clone();
                colliders[own].set_shape(shape);
            }
        }
        self.wake(ends);
        self.world.impulse_joints.insert(ends[0], ends[1], joint, false)
    }

    /// Rapier could be asked to do it for a joint's ends, but would gather them in a hash table first.
    fn wake(&mut self, ends: [RigidBodyHandle; 2]) {
        ends.into_iter().for_each(|end| self.world.islands.wake_up(&mut self.world.bodies, end, true));
    }

    /// Removes a joint, and leaves a spacer in its place in the list.
    ///
    /// The order of that list shows in the result, and rapier would close the gap with its last joint. So the end of one
    /// joint would change how unrelated bodies move.
    pub(super) fn remove_joint(&mut self, handle: ImpulseJointHandle) {
        let joints = &mut self.world.impulse_joints;
        let Some(joint) = joints.get(handle) else { return };
        let ends = [joint.body1(), joint.body2()];
        if !joints.joint_graph().raw_graph().raw_edges().last().is_some_and(|it| std::ptr::eq(&it.weight, joint)) {
            let mut spacer = GenericJoint::default();
            spacer.set_enabled(false);
            joints.insert(self.ground, self.nowhere, spacer, false);
        }
        joints.remove(handle, false);
        self.wake(ends);
    }

    /// Removes the spacers behind the last joint, or all of them if they have become too many.
    pub(super) fn trim_spacers(&mut self) {
        let joints = &mut self.world.impulse_joints;
        let (mut spacers, mut inner) = (Vec::new(), 0);
        for (handle, joint) in joints.iter() {
            if joint.body2() == self.nowhere {
                spacers.push(handle);
            } else {
                inner = spacers.len();
            }
        }
        for &spacer in spacers[if inner > MOST_SPACERS { 0 } else { inner }..].iter().rev() {
            joints.remove(spacer, false);
        }
    }

    pub(super) fn remove_body(&mut self, body: RigidBodyHandle) {
        let joints: Vec<_> = self.impulse_joints.attached_joints(body).map(|(_, _, handle, _)| handle).collect();
        joints.into_iter().for_each(|joint| self.remove_joint(joint));
        self.world.remove_body(body);
    }

    /// Puts a collider where its body now is. By itself, rapier would not do that before its next step.
    pub(super) fn follow_body(&mut self, handle: ColliderHandle) {
        let collider = &self.colliders[handle];
        let place = collider
            .parent()
            .zip(collider.position_wrt_parent())
            .map(|(body, &offset)| self.bodies[body].position() * offset);
        // Rapier goes through all pairs of a collider that has been changed, if only to the same.
        if let Some(place) = place.filter(|place| place != collider.position()) {
            self.colliders[handle].set_position(place);
        }
    }

    /// Lets a collider be found where it is, and at `goal`.
    pub(super) fn reindex(&mut self, handle: ColliderHandle, goal: &Frame) {
        let PhysicsWorld { bodies, colliders, broad_phase, integration_parameters, .. } = &mut self.world;
        let mut bounds = colliders[handle].compute_broad_phase_aabb(integration_parameters, bodies);
        bounds.merge(&colliders[handle].shape().compute_aabb(goal));
        broad_phase.set_aabb(integration_parameters, handle, bounds);
    }

    /// Like [`Self::reindex`] for a collider that is where it belongs, but a new one may wait for [`Self::index_all`].
    pub(super) fn reindex_later(&mut self, handle: ColliderHandle) {
        let collider = &self.world.colliders[handle];
        if collider.user_data == self.steps.into() && self.leaf(handle).is_none() {
            self.unindexed.push((handle, collider.compute_aabb()));
        } else {
            self.reindex(handle, &collider.position().clone());
        }
    }

    pub(super) fn index_all(&mut self) {
        for index in 0..self.unindexed.len() {
            let (handle, _) = self.unindexed[index];
            if let Some(&place) = self.colliders.get(handle).map(Collider::position) {
                self.reindex(handle, &place);
            }
        }
        self.unindexed.clear();
    }

    /// The bounds of the colliders that [`Self::near`] does not find yet.
    pub(super) fn unindexed(&self) -> impl DoubleEndedIterator<Item = &Aabb> + ExactSizeIterator + Clone {
        self.unindexed.iter().map(|(_, bounds)| bounds)
    }

    /// For when all colliders but a few are about to go: a new broad phase is quicker than to take them out of the old one.
    ///
    /// The few must not notice. So they keep their very boxes, and the old one stays if a pair of them is about to begin or
    /// end in it.
    pub(super) fn keep_only(&mut self, kept: &[ColliderHandle]) {
        let (mut broad_phase, mut found) = (BroadPhaseBvh::new(), Vec::new());
        let marginless = IntegrationParameters { length_unit: 0.0, ..self.integration_parameters };
        for &handle in kept {
            self.leaf(handle).into_iter().for_each(|bounds| broad_phase.set_aabb(&marginless, handle, bounds));
        }
        broad_phase.update(&self.integration_parameters, &self.colliders, &self.bodies, &[], &[], &mut found);
        let partners = |own: ColliderHandle| {
            let solids = self.narrow_phase.contact_pairs_with(own).map(|pair| [pair.collider1, pair.collider2]);
            let sensors = self.narrow_phase.intersection_pairs_with(own).map(|(one, other, _)| [one, other]);
            solids.chain(sensors).flatten().filter(move |&it| it != own)
        };
        let is_known = |event: &_| matches!(event, BroadPhasePairEvent::AddPair(pair) if partners(pair.collider1).any(|it| it == pair.collider2));
        let is_kept = FxHashSet::from_iter(kept.iter().copied());
        let ends = kept.iter().flat_map(|&own| partners(own)).filter(|it| is_kept.contains(it)).count();
        if ends == 2 * found.len() && found.iter().all(is_known) {
            self.world.broad_phase = broad_phase;
        }
    }

    /// How many pairs of colliders the last step has followed.
    pub(super) fn pair_count(&self) -> usize {
        let pairs = &self.narrow_phase;
        pairs.contact_graph().raw_graph().raw_edges().len() + pairs.intersection_graph().raw_graph().raw_edges().len()
    }

    /// The colliders that may meet a box on its way along `travel`.
    pub(super) fn near(&self, bounds: [DVec2; 2], travel: DVec2) -> impl Iterator<Item = (ColliderHandle, &Collider)> {
        let (center, half) = (bounds[0].midpoint(bounds[1]), (bounds[1] - bounds[0]) / 2.0);
        let (middle, across) = (center + travel / 2.0, travel.perp());
        let meets = move |node: Aabb| {
            let (apart, half) = (node.center().as_dvec2() - middle, half + node.half_extents().as_dvec2());
            apart.abs().cmple(half + travel.abs() / 2.0).all() && apart.dot(across).abs() <= half.dot(across.abs())
        };
        let leaves = self.tree().leaves(move |node| meets(node.aabb()));
        let colliders = leaves.filter_map(|leaf| self.colliders.get_unknown_gen(leaf));
        colliders.filter(|(collider, _)| collider.is_enabled()).map(|(collider, handle)| (handle, collider))
    }

    fn leaf(&self, handle: ColliderHandle) -> Option<Aabb> {
        self.tree().leaf_node(handle.into_raw_parts().0).map(BvhNode::aabb)
    }

    pub(super) fn tree(&self) -> &Bvh {
        let dispatcher = self.narrow_phase.query_dispatcher();
        self.broad_phase.as_query_pipeline(dispatcher, &self.bodies, &self.colliders, QueryFilter::default()).bvh
    }
}

/// A pose as rapier has it: in single precision, and without its scale.
pub(super) fn frame(pose: &Pose) -> Frame {
    let turn = direction(pose.rotation).as_vec2();
    Frame::from_parts(pose.position.as_vec2(), Rotation::from_cos_sin_unchecked(turn.x, turn.y))
}

/// The angle of a rotation in degrees, in the turn that is nearest to `near`.
pub(super) fn degrees(rotation: Rotation, near: f64) -> f64 {
    let angle = f64::from(libm::atan2f(rotation.im, rotation.re)).to_degrees();
    angle + 360.0 * ((near - angle) / 360.0 + 0.5).floor()
}
