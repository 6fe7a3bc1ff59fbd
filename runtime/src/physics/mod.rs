//! Physics, on rapier.
//!
//! The world is the truth: poses and velocities lie in its columns, where bytecode writes them unseen. Before a step
//! or a query, `mirror` brings rapier up to date with them, and `step` writes back what has moved. Rapier solves the
//! dynamic bodies. Sensors, sweeps, characters and queries use its tree of boxes, and the exact shapes of `hull`.
//!
//! One simulation lasts as long as any of its members travels, so a traveller's body does not notice a swap. Otherwise a
//! scene gets a new one, since the order in rapier's lists follows from their past, and shows in the result.

mod body_nodes;
mod character;
mod contacts;
mod crowding;
mod fixtures;
mod hooks;
mod hull;
mod joint_nodes;
mod joints;
mod member;
mod members;
mod mirror;
mod neighbors;
mod outlines;
mod parts;
mod pieces;
mod query_nodes;
mod rapier;
mod standing;
mod step;
mod tile_queries;
mod tiles;
mod touches;

use std::collections::BTreeSet;

use spindle_formats::{Diagnostic, Place};
use spindle_vm::{StateHasher, WriteMark};

pub(crate) use body_nodes::nodes as body_nodes;
pub(crate) use contacts::events;
pub(crate) use hull::{Hull, Spot};
pub(crate) use joint_nodes::nodes as joint_nodes;
pub(crate) use outlines::outlines;
pub(crate) use parts::{Body, Colliders, Joints};
pub(crate) use pieces::convex_parts;
pub(crate) use query_nodes::nodes as query_nodes;

use crate::agenda::Agenda;
use crate::outbox::Outbox;
use crate::world::{Components, ObjectKey, World};
use contacts::Contacts;
use crowding::Crowding;
use fixtures::Fixtures;
use joints::{Joint, Linking};
use members::Members;
use mirror::Watch;
use rapier::Rapier;
use standing::Standing;
use tiles::Tiling;

/// Empty, and free, until the first object with a body or a collider.
#[derive(Clone, Debug, Default)]
pub(crate) struct Physics(Option<Box<Simulation>>);

#[derive(Clone, Debug, Default)]
struct Simulation {
    rapier: Rapier,
    members: Members,
    fixtures: Fixtures,
    tiling: Tiling,
    standing: Standing,
    joints: Vec<Joint>,
    /// The objects whose stored joints have been made.
    jointed: Components<()>,
    /// Whether a stored joint may be ready to be tied.
    has_joints_to_tie: bool,
    contacts: Contacts,
    /// The members, and all that is above one.
    watches: Components<Watch>,
    /// How far the watches have followed the writes to the world's fields.
    followed: WriteMark,
    /// The objects of which more than the pose may have changed.
    noticed: Vec<ObjectKey>,
    /// Whether those are too many to take in. They are counted again in each step.
    is_overfull: bool,
    crowding: Crowding,
    /// The carriers that have gained or lost colliders, or mass.
    unweighed: Vec<ObjectKey>,
    linking: Linking,
    warnings: Warnings,
    scratch: step::Scratch,
}

/// Each is given once, however many objects of one name earn it.
#[derive(Clone, Debug, Default)]
struct Warnings {
    given: BTreeSet<String>,
    unsent: Vec<Diagnostic>,
}

impl Warnings {
    fn give(&mut self, world: &World, object: ObjectKey, what: &str) {
        let message = format!("`{}` {what}", world.name(object).unwrap_or_default());
        if self.given.insert(message.clone()) {
            self.unsent.push(Place::default().warning(message));
        }
    }
}

impl Physics {
    /// Takes note that an object is new, or that its switches, its parent or its body have changed.
    pub(crate) fn notice(&mut self, world: &World, object: ObjectKey) {
        if world.parts.is_physical(object) {
            let simulation = self.0.get_or_insert_default();
            simulation.noticed.push(object);
            simulation.add_stored_joints(world, object);
        }
    }

    /// Ends a phase. Its new objects have heard `On start`, so their stored joints take hold where they lie now.
    pub(crate) fn end_phase(&mut self, world: &World) {
        if let Some(simulation) = &mut self.0 {
            simulation.tie_stored_joints(world);
        }
    }

    pub(crate) fn remove(&mut self, object: ObjectKey) {
        if let Some(simulation) = &mut self.0 {
            simulation.remove(object);
        }
    }

    /// Moves everything on by `seconds`, and finds the collisions that are to be heard.
    pub(crate) fn step(&mut self, world: &mut World, seconds: f64, outbox: &mut Outbox) {
        if let Some(simulation) = &mut self.0 {
            simulation.step(world, seconds);
            simulation.warnings.unsent.drain(..).for_each(|warning| outbox.problem(warning));
        }
    }

    /// Puts the step's next collision on the agenda. Returns whether there was one.
    pub(crate) fn tell_next(&mut self, world: &World, agenda: &mut Agenda) -> bool {
        self.0.as_mut().is_some_and(|simulation| simulation.contacts.tell_next(world, agenda))
    }

    /// Ends what does not travel. What is left behind is doomed by now, and takes its joints with it.
    pub(crate) fn leave_scene(&mut self, world: &World, travellers: &[ObjectKey]) {
        let Some(simulation) = &mut self.0 else { return };
        if !travellers.iter().any(|&it| world.parts.is_physical(it)) {
            **simulation = Simulation { warnings: std::mem::take(&mut simulation.warnings), ..Simulation::default() };
            return;
        }
        simulation.end_joints(|joint| joint.other.is_none());
        simulation.contacts.sever();
        let members = travellers.iter().filter_map(|&object| simulation.members.get(object));
        let kept = Vec::from_iter(members.flat_map(|member| member.fixtures.iter().copied()));
        if kept.len() < simulation.rapier.colliders.len() / 2 {
            simulation.rapier.keep_only(&kept);
        }
        for &object in travellers {
            simulation.members.get_mut(object).into_iter().for_each(|member| member.leave_scene(world, object));
        }
    }

    /// Ends a swap, once all that it has caused has been heard.
    pub(crate) fn enter_scene(&mut self, world: &World) {
        if let Some(simulation) = &mut self.0 {
            simulation.members.for_each_stirred(|object, member| member.enter_scene(world, object));
        }
    }

    /// After a hot swap, has the objects hear collisions whose graphs now do.
    pub(crate) fn rehear(&mut self, world: &World) {
        if let Some(Simulation { members, contacts, .. }) = self.0.as_deref_mut() {
            members.iter().for_each(|(object, _)| contacts.add(world, object));
        }
    }

    /// About how much memory a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        const PER_BODY_OR_COLLIDER: usize = 900;
        const PER_CONTACT: usize = 900;
        self.0.as_ref().map_or(0, |it| {
            let rapier = &it.rapier;
            (rapier.bodies.len() + rapier.colliders.len()) * PER_BODY_OR_COLLIDER + rapier.pair_count() * PER_CONTACT
        })
    }

    /// The simulation, with all that has been made or moved by now.
    fn current(&mut self, world: &World) -> Option<&mut Simulation> {
        let simulation = self.0.as_deref_mut()?;
        simulation.mirror(world);
        Some(simulation)
    }

    /// Likewise, for one who seeks colliders by their place.
    fn searchable(&mut self, world: &World) -> Option<&mut Simulation> {
        let simulation = self.current(world)?;
        simulation.rapier.index_all();
        Some(simulation)
    }

    /// Poses, velocities and the bodies' settings are the world's to hash. Rapier's caches follow from their past.
    pub(crate) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        let Some(simulation) = &self.0 else { return };
        for object in world.keys().filter(|&object| world.parts.is_physical(object)) {
            world.parts.colliders.get(object).into_iter().for_each(|colliders| colliders.hash(hasher));
            simulation.members.get(object).into_iter().for_each(|it| it.hash(&simulation.rapier, world, hasher));
        }
        simulation.hash_joints(world, hasher);
        simulation.contacts.hash(world, hasher);
    }
}
