//! Finding what touches the objects that listen for collisions, after a step.

use glam::{DVec2, Vec2};
use rapier2d::prelude::{ColliderHandle, ColliderSet, ContactPair};

use super::Simulation;
use super::contacts::{Contacts, Touch};
use super::fixtures::{TOUCH, is_on_top};
use super::hull::{Hull, Spot};
use super::member::Member;
use super::parts::Kind;
use crate::world::World;

/// How deep something may be in the top of a one-way collider and still count as on it.
const ON_TOP: f64 = 1.0;

impl Simulation {
    /// Notes the contacts that rapier has just solved. A body that bounced is no longer there to be found afterwards.
    pub(super) fn note_solved_touches(&mut self) {
        let Self { contacts, members, rapier, fixtures, .. } = self;
        if contacts.listeners.len() == 0 {
            return;
        }
        let note = |contacts: &mut Contacts, pair: &ContactPair, only: Option<ColliderHandle>| {
            let Some((spots, firm)) = solved(pair, &rapier.colliders) else { return };
            let ends = [[pair.collider1, pair.collider2], [pair.collider2, pair.collider1]];
            for ([own, other], spot) in ends.into_iter().zip(spots) {
                if only.is_none_or(|only| only == own) {
                    contacts.note(Touch { listener: fixtures[own].object, other: fixtures[other].object, spot, firm });
                }
            }
        };
        if contacts.is_partial {
            let awake = rapier.islands.active_bodies().filter_map(|handle| rapier.bodies.get(handle));
            contacts.note_changes(awake.flat_map(|body| fixtures.objects_on(body)));
        }
        // A collider's pairs lie far apart in memory, so for a crowd it is faster to read all pairs once, in a row.
        if !contacts.is_partial && contacts.listeners.len() * 4 > members.len().min(rapier.pair_count()) {
            // The touching ones are picked out a few at a time, with no branch that would wait for the memory of each.
            let mut pairs = rapier.narrow_phase.contact_pairs();
            while let Some(first) = pairs.next() {
                let (mut touching, mut count) = ([first; 64], 0);
                for pair in [first].into_iter().chain(pairs.by_ref().take(touching.len() - 1)) {
                    touching[count] = pair;
                    count += pair
                        .manifolds()
                        .first()
                        .map_or(0, |it| usize::from(!it.data.solver_contacts.is_empty() & !it.points.is_empty()));
                }
                touching[..count].iter().for_each(|pair| note(contacts, pair, None));
            }
            return;
        }
        for nth in 0.. {
            let Some(object) = contacts.seeker(nth) else { break };
            for &own in members.get(object).into_iter().flat_map(|member| &member.fixtures) {
                let only = (!contacts.is_partial).then_some(own);
                rapier.narrow_phase.contact_pairs_with(own).for_each(|pair| note(contacts, pair, only));
            }
        }
    }

    pub(super) fn find_touches(&mut self, world: &World) {
        if self.contacts.listeners.len() == 0 {
            return;
        }
        let mut found = std::mem::take(&mut self.scratch.touches);
        let mut note = |own: ColliderHandle, other: ColliderHandle, spot| {
            let (listener, other) = (self.fixtures[own].object, self.fixtures[other].object);
            found.push(Touch { listener, other, spot, firm: true });
        };
        if self.contacts.is_partial {
            let Contacts { listeners, changed, .. } = &self.contacts;
            let listens = |handle| listeners.get(self.fixtures[handle].object).is_some();
            for &own in changed.keys().filter_map(|it| self.members.get(it)).flat_map(|member| &member.fixtures) {
                self.near_unsolved(world, own, |hull, other| {
                    if listens(own) {
                        self.touch([own, other], [hull, &self.hull(other)], &mut note);
                    }
                    if listens(other) && changed.get(self.fixtures[other].object).is_none() {
                        self.touch([other, own], [&self.hull(other), hull], &mut note);
                    }
                });
            }
        } else {
            let listeners = self.contacts.listeners.iter().filter_map(|(listener, _)| self.members.get(listener));
            for &own in listeners.flat_map(|member| &member.fixtures) {
                self.near_unsolved(world, own, |hull, it| self.touch([own, it], [hull, &self.hull(it)], &mut note));
            }
        }
        for member in self.members.stirred().filter(|member| member.kind != Kind::Fixed) {
            let travel = member.travel();
            if let Some(body) = member.body.filter(|_| travel.length_squared() > member.thinness * member.thinness) {
                self.rapier.bodies[body].colliders().iter().for_each(|&own| self.sweep(world, own, travel, &mut note));
            }
        }
        found.drain(..).for_each(|touch| self.contacts.note(touch));
        self.scratch.touches = found;
    }

    /// Whether the solver knows all about this collider's contacts with solids.
    fn is_solved(&self, handle: ColliderHandle) -> bool {
        self.fixtures[handle].kind == Kind::Dynamic && !self.fixtures[handle].sensor
    }

    fn is_sensed(&self, pair: [ColliderHandle; 2]) -> bool {
        pair.iter().any(|&handle| self.fixtures[handle].sensor)
    }

    fn has_character(&self, pair: [ColliderHandle; 2]) -> bool {
        pair.iter().any(|&handle| self.fixtures[handle].kind == Kind::Character)
    }

    /// Whether one of two solids is one-way, and lets the other through. `spot` is on the second.
    fn passes(&self, [own, other]: [ColliderHandle; 2], gap: f64, spot: Spot) -> bool {
        [(own, other, spot), (other, own, spot.reversed())].into_iter().any(|(mover, ground, spot)| {
            let drops = self.members.get(self.fixtures[mover].carrier).is_some_and(|member| member.dropping > 0.0);
            self.fixtures[ground].one_way
                && (drops || gap < -ON_TOP || !is_on_top(&self.rapier.colliders[ground], spot.normal))
        })
    }

    /// Visits the colliders that this one may touch without the solver knowing, with its own hull.
    fn near_unsolved(&self, world: &World, own: ColliderHandle, mut visit: impl FnMut(&Hull, ColliderHandle)) {
        if self.is_solved(own) && self.fixtures.unsolved == 0 {
            return;
        }
        let hull = self.hull(own);
        for (other, _) in self.rapier.near(hull.bounds(TOUCH), DVec2::ZERO) {
            let (pair, sensed) = ([own, other], self.is_sensed([own, other]));
            let solved = !sensed && !self.has_character(pair) && (self.is_solved(own) || self.is_solved(other));
            if !solved && self.meet(world, own, other) {
                visit(&hull, other);
            }
        }
    }

    /// Notes it if the first of these touches the second.
    fn touch(
        &self,
        pair: [ColliderHandle; 2],
        [own, other]: [&Hull; 2],
        note: &mut impl FnMut(ColliderHandle, ColliderHandle, Spot),
    ) {
        let (gap, spot) = own.gap(other);
        if if self.is_sensed(pair) { gap < 0.0 } else { gap <= TOUCH && !self.passes(pair, gap, spot) } {
            note(pair[0], pair[1], spot);
        }
    }

    /// Finds what a fast collider has gone through in this step. Dynamic bodies and characters go through no solid.
    fn sweep(
        &self,
        world: &World,
        own: ColliderHandle,
        travel: DVec2,
        note: &mut impl FnMut(ColliderHandle, ColliderHandle, Spot),
    ) {
        if self.is_solved(own) && self.fixtures.unsolved == 0 {
            return;
        }
        let start = self.hull(own).moved(-travel);
        for (other, _) in self.rapier.near(start.bounds(0.0), travel) {
            let (pair, sensed) = ([own, other], self.is_sensed([own, other]));
            let blocked = self.is_solved(own) || self.is_solved(other) || self.fixtures[own].kind == Kind::Character;
            if (blocked && !sensed) || !self.meet(world, own, other) {
                continue;
            }
            let carrier = self.members.get(self.fixtures[other].carrier).filter(|it| it.kind != Kind::Fixed);
            let others_travel = carrier.map_or(DVec2::ZERO, Member::travel);
            let hit = start.moved(others_travel).cast(travel - others_travel, &self.hull(other));
            if let Some((_, spot)) = hit.filter(|&(_, spot)| sensed || !self.passes(pair, 0.0, spot)) {
                note(own, other, spot);
                note(other, own, spot.reversed());
            }
        }
    }
}

/// Where each of a pair touches the other, and whether they do so for sure: rapier also keeps contacts that are merely
/// about to be.
fn solved(pair: &ContactPair, colliders: &ColliderSet) -> Option<([Spot; 2], bool)> {
    // Two convex shapes have one manifold, and in the plane that has one point or two.
    let manifold = pair.manifolds().first().filter(|manifold| !manifold.data.solver_contacts.is_empty())?;
    let (first, last) = (manifold.points.first()?, manifold.points.last()?);
    let deepest = first.dist.min(last.dist);
    let counts = |dist: f32| dist <= deepest + 2.0 * TOUCH as f32;
    let (a, b) = (if counts(first.dist) { first } else { last }, if counts(last.dist) { last } else { first });
    let spot = |on: ColliderHandle, ends: [Vec2; 2], normal: Vec2| Spot {
        point: (colliders[on].position() * ends[0].midpoint(ends[1])).as_dvec2(),
        normal: normal.as_dvec2(),
    };
    let spots = [
        spot(pair.collider2, [a.local_p2, b.local_p2], -manifold.data.normal),
        spot(pair.collider1, [a.local_p1, b.local_p1], manifold.data.normal),
    ];
    Some((spots, f64::from(deepest) <= TOUCH || first.data.impulse.max(last.data.impulse) > 0.0))
}
