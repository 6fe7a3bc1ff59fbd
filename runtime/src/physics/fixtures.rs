//! An object's colliders as rapier has them, and the rules of which meet which.
//!
//! A fixture is one convex collider of rapier's. A stored collider gives one, and a concave polygon several.

use glam::{DVec2, Vec2};
use rapier2d::math::Pose as Frame;
use rapier2d::parry::mass_properties::MassProperties;
use rapier2d::prelude::{
    ActiveHooks, CoefficientCombineRule, Collider, ColliderBuilder, ColliderHandle, Group, InteractionGroups,
    InteractionTestMode, RigidBody,
};
use smallvec::SmallVec;
use spindle_formats::pack;
use spindle_formats::physics::{self as stored, TagFilter};
use spindle_formats::schema::Component;

use super::Simulation;
use super::hull::Hull;
use super::member::Member;
use super::parts::{self, Kind};
use super::pieces::RecentPieces;
use super::rapier::frame;
use crate::game::Game;
use crate::world::{ObjectKey, Pose, Source, World};

/// Solids that are no farther apart than this touch.
pub(super) const TOUCH: f64 = 0.1;
/// So that a heap of fixed colliders in one place does not take forever.
const MOST_NEIGHBORS: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Fixture {
    pub object: ObjectKey,
    /// The object whose body it is on.
    pub carrier: ObjectKey,
    pub kind: Kind,
    source: Option<Source>,
    /// The index of the stored collider among the object's parts. Tiles have none.
    pub part: Option<usize>,
    /// From the object.
    offset: Pose,
    pub sensor: bool,
    pub one_way: bool,
    filters_tags: bool,
    /// The fixed solids that this fixed solid lies against, each with its bounds.
    pub neighbors: Vec<(ColliderHandle, [DVec2; 2])>,
}

/// By the index of rapier's handle.
#[derive(Clone, Debug, Default)]
pub(super) struct Fixtures {
    list: Vec<Fixture>,
    pieces: RecentPieces,
    /// How many are sensors or belong to characters: what a dynamic body touches without the solver knowing.
    pub unsolved: usize,
}

impl std::ops::Index<ColliderHandle> for Fixtures {
    type Output = Fixture;

    fn index(&self, handle: ColliderHandle) -> &Fixture {
        &self.list[handle.into_raw_parts().0 as usize]
    }
}

impl Fixtures {
    pub(super) fn reserve(&mut self, more: usize) {
        self.list.reserve(more);
    }

    /// The object of each fixture of a body.
    pub(super) fn objects_on(&self, body: &RigidBody) -> impl Iterator<Item = ObjectKey> {
        body.colliders().iter().map(|&handle| self[handle].object)
    }

    fn entry(&mut self, handle: ColliderHandle) -> &mut Fixture {
        let index = handle.into_raw_parts().0 as usize;
        if index >= self.list.len() {
            self.list.resize_with(index + 1, Fixture::default);
        }
        &mut self.list[index]
    }

    fn part_from_neighbors(&mut self, handle: ColliderHandle) {
        while let Some((neighbor, _)) = self.entry(handle).neighbors.pop() {
            self.entry(neighbor).neighbors.retain(|&(it, _)| it != handle);
        }
    }
}

impl Fixture {
    fn stored<'a>(&self, game: &'a Game) -> Option<&'a pack::Object> {
        self.source.map(|source| &game.tree(source.tree).objects[source.index as usize])
    }

    fn admits(&self, other: &Self, game: &Game) -> bool {
        let objects = || self.stored(game).zip(other.stored(game));
        let admits = |part: usize| objects().is_some_and(|(own, it)| TagFilter::of(&own.parts[part]).admits(&it.tags));
        !self.filters_tags || self.part.is_some_and(admits)
    }

    pub(super) fn tags_agree(&self, other: &Self, game: &Game) -> bool {
        self.admits(other, game) && other.admits(self, game)
    }
}

/// The way in which a one-way collider lets things through.
pub(super) fn top(frame: &Frame) -> DVec2 {
    (frame.rotation * Vec2::NEG_Y).as_dvec2()
}

/// Whether a normal is one of the top of a one-way collider.
pub(super) fn is_on_top(collider: &Collider, normal: DVec2) -> bool {
    normal.dot(top(collider.position())) > 0.5
}

pub(super) fn offset(collider: &stored::Collider) -> Pose {
    Pose { position: collider.offset.into(), rotation: collider.rotation, ..Pose::ORIGIN }
}

impl Simulation {
    /// Whether two colliders can block or report each other.
    pub(super) fn meet(&self, world: &World, a: ColliderHandle, b: ColliderHandle) -> bool {
        let (groups, first, second) =
            (|it: ColliderHandle| self.rapier.colliders[it].collision_groups(), &self.fixtures[a], &self.fixtures[b]);
        first.carrier != second.carrier
            && (first.kind != Kind::Fixed || second.kind != Kind::Fixed)
            && InteractionGroups::test(groups(a), groups(b))
            && first.tags_agree(second, world.game())
    }

    pub(super) fn remove_fixtures(&mut self, object: ObjectKey) {
        self.tiling.forget(object);
        let Some(member) = self.members.get_mut(object).filter(|member| !member.fixtures.is_empty()) else { return };
        self.unweighed.push(member.carrier);
        std::mem::take(&mut member.fixtures).into_iter().for_each(|handle| self.remove_fixture(handle));
    }

    /// It is for the caller to take it out of its member's list.
    pub(super) fn remove_fixture(&mut self, handle: ColliderHandle) {
        self.disturb(handle, |it| Hull::of(&it.rapier.colliders[handle]));
        self.contacts.note_change(self.fixtures[handle].object);
        self.fixtures.part_from_neighbors(handle);
        self.rapier.remove_collider(handle);
        self.fixtures.unsolved -=
            usize::from(self.fixtures[handle].sensor || self.fixtures[handle].kind == Kind::Character);
    }

    /// Gives a member without fixtures those of its colliders. They are placed by [`Self::fit_fixtures`].
    pub(super) fn add_fixtures(&mut self, world: &World, object: ObjectKey) {
        let (Some(member), Some(stored)) = (self.members.get_mut(object), world.stored(object)) else { return };
        let Some(state) = world.parts.colliders.get(object) else { return };
        member.revision = state.revision;
        self.unweighed.push(member.carrier);
        for (part, values) in parts::stored(stored, Component::Collider) {
            let current = state.current(values);
            let why = match stored::Collider::read(&current, &world.game().pack().settings) {
                Ok(collider) if collider.enabled == state.is_switched(part) => continue,
                Ok(collider) if self.insert_fixtures(world, object, Some(part), &collider).is_some() => continue,
                Ok(_) => "its scale makes that too small or too large, or is not a number".to_owned(),
                Err(flaw) => flaw.message,
            };
            self.warnings.give(world, object, &format!("goes without its collider `{}`: {why}", values.name));
        }
    }

    /// Adds the fixtures of one collider to a member's, unless its scale leaves nothing of it.
    pub(super) fn insert_fixtures(
        &mut self,
        world: &World,
        object: ObjectKey,
        part: Option<usize>,
        collider: &stored::Collider,
    ) -> Option<()> {
        let &Member { carrier, fit, .. } = self.members.get(object)?;
        let &Member { body, kind, .. } = self.members.get(carrier)?;
        let (source, offset) = (world.record(object).map(|it| it.source), offset(collider));
        let (one_way, filters_tags) = (collider.one_way && !collider.sensor, collider.tags != TagFilter::default());
        let mut hooks = ActiveHooks::empty();
        hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, one_way || filters_tags);
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, one_way || matches!(collider.shape, stored::Shape::Polygon(_)));
        let [layer, mask] = [collider.layer, collider.mask].map(Group::from_bits_retain);
        for piece in self.fixtures.pieces.of(&collider.shape, fit.scale)? {
            let builder = ColliderBuilder::new(piece)
                .density(0.0)
                .sensor(collider.sensor)
                .friction(collider.friction as f32)
                .friction_combine_rule(CoefficientCombineRule::Min)
                .restitution(collider.bounce as f32)
                .restitution_combine_rule(CoefficientCombineRule::Max)
                .collision_groups(InteractionGroups::new(layer, mask, InteractionTestMode::And))
                .active_hooks(hooks);
            let handle = self.rapier.insert_collider(builder, body?);
            *self.fixtures.entry(handle) = Fixture {
                object,
                carrier,
                kind,
                source,
                part,
                offset,
                sensor: collider.sensor,
                one_way,
                filters_tags,
                neighbors: Vec::new(),
            };
            self.fixtures.unsolved += usize::from(collider.sensor || kind == Kind::Character);
            self.members.entry(object).fixtures.push(handle);
            self.crowding.arrived.push(handle);
        }
        Some(())
    }

    /// Puts a member's fixtures where it is on its carrier.
    pub(super) fn fit_fixtures(&mut self, object: ObjectKey) {
        let Some(member) = self.members.get(object) else { return };
        self.unweighed.push(member.carrier);
        member.fixtures.clone().into_iter().for_each(|handle| self.fit_fixture(handle));
    }

    pub(super) fn fit_fixture(&mut self, handle: ColliderHandle) {
        let pose = self.members.entry(self.fixtures[handle].object).fit.then(&self.fixtures[handle].offset);
        self.rapier.colliders[handle].set_position_wrt_parent(frame(&pose));
        self.place_fixture(handle);
    }

    /// Where a fixture is now. Until the step, rapier has a kinematic body where its way begins.
    pub(super) fn frame_of(&self, handle: ColliderHandle) -> Frame {
        let (fixture, collider) = (&self.fixtures[handle], &self.rapier.colliders[handle]);
        let carrier = (fixture.kind == Kind::Kinematic).then(|| self.members.get(fixture.carrier)).flatten();
        carrier
            .zip(collider.position_wrt_parent())
            .map_or(*collider.position(), |(it, &offset)| frame(&it.pose) * offset)
    }

    pub(super) fn hull(&self, handle: ColliderHandle) -> Hull {
        Hull::placed(&self.rapier.colliders[handle], &self.frame_of(handle))
    }

    /// Shows queries where a fixture is now, and has a fixed solid learn which others it lies against.
    pub(super) fn place_fixture(&mut self, handle: ColliderHandle) {
        // Tiles that are laid for what is awake concern nothing else.
        if self.fixtures[handle].part.is_some() {
            self.contacts.note_change(self.fixtures[handle].object);
        }
        self.disturb(handle, |it| Hull::of(&it.rapier.colliders[handle]));
        self.rapier.follow_body(handle);
        self.disturb(handle, |it| it.hull(handle));
        match self.fixtures[handle].kind {
            Kind::Dynamic => self.rapier.reindex_later(handle),
            _ => self.rapier.reindex(handle, &self.frame_of(handle)),
        }
        self.fixtures.part_from_neighbors(handle);
        let is_ground = |handle: ColliderHandle| {
            self.fixtures[handle].kind == Kind::Fixed && !self.rapier.colliders[handle].is_sensor()
        };
        if !is_ground(handle) {
            return;
        }
        let hull = Hull::of(&self.rapier.colliders[handle]);
        let own = (handle, hull.bounds(TOUCH));
        let near = self.rapier.near(own.1, DVec2::ZERO).filter(|&(it, _)| it != handle && is_ground(it));
        let flush = near.map(|(it, other)| (it, Hull::of(other))).filter(|(_, other)| hull.gap(other).0 <= TOUCH);
        let flush = flush.take(MOST_NEIGHBORS).filter(|&(it, _)| self.fixtures[it].neighbors.len() < MOST_NEIGHBORS);
        let flush: SmallVec<[_; 8]> = flush.map(|(it, other)| (it, other.bounds(TOUCH))).collect();
        for [(one, _), other] in flush.into_iter().flat_map(|other| [[own, other], [other, own]]) {
            self.fixtures.entry(one).neighbors.push(other);
            let hooks = ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS;
            self.rapier.colliders[one].set_active_hooks(hooks);
        }
    }

    /// Spreads a body's mass over its solids, or else over its sensors, and finds how thin it is.
    pub(super) fn weigh(&mut self, world: &World, carrier: ObjectKey) {
        let (Some(member), Some(settings)) = (self.members.get_mut(carrier), world.parts.bodies.get(carrier)) else {
            return;
        };
        let (Some(handle), rapier) = (member.body, &mut *self.rapier) else { return };
        let colliders = || rapier.bodies[handle].colliders().iter().map(|&it| &rapier.colliders[it]);
        member.thinness = colliders().map(|it| it.shape().ccd_thickness()).fold(f32::MAX, f32::min).into();
        let has_solids = colliders().any(|collider| !collider.is_sensor());
        let spread = colliders().filter(|collider| collider.is_sensor() != has_solids).filter_map(|collider| {
            Some(collider.shape().mass_properties(1.0).transform_by(collider.position_wrt_parent()?))
        });
        let mut mass = spread.reduce(|a, b| a + b).unwrap_or_else(|| MassProperties::from_ball(1.0, 8.0));
        mass.set_mass(settings.tamed().mass as f32, true);
        rapier.bodies[handle].set_additional_mass_properties(mass, true);
        rapier.bodies[handle].recompute_mass_properties_from_colliders(&rapier.colliders);
    }
}
