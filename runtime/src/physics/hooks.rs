//! What the solver is told beyond shapes: tags, one-way colliders, and the seams between fixed solids.

use glam::DVec2;
use rapier2d::prelude::{
    ColliderHandle, ColliderSet, ContactModificationContext, PairFilterContext, PhysicsHooks, SolverFlags,
};

use super::fixtures::{Fixtures, TOUCH, is_on_top};
use super::hull::{Hull, Spot};
use super::members::Members;
use super::parts::Kind;
use crate::game::Game;

/// How deep in a one-way collider a body may be, beyond the way of its last step, and still land on it.
const LANDING_DEPTH: f64 = 1.0;
/// A contact that is deeper than this is measured again.
const DOUBTFUL_DEPTH: f64 = 2.0;

pub(super) struct Hooks<'a> {
    pub game: &'a Game,
    pub fixtures: &'a Fixtures,
    pub members: &'a Members,
    pub seconds: f64,
}

impl Hooks<'_> {
    fn is_dropping(&self, collider: ColliderHandle) -> bool {
        self.members.get(self.fixtures[collider].carrier).is_some_and(|member| member.dropping > 0.0)
    }

    /// Whether a spot on `ground` is none of the outline that it has together with its neighbors: the side of a box
    /// that lies against the next, or a corner where the floor goes on. The mover gets to that spot by `way`.
    fn is_seam(&self, colliders: &ColliderSet, [ground, mover]: [ColliderHandle; 2], way: DVec2, spot: Spot) -> bool {
        let is_near = |[least, most]: [DVec2; 2]| spot.point.cmpge(least).all() && spot.point.cmple(most).all();
        self.fixtures[ground].neighbors.iter().filter(|&&(_, bounds)| is_near(bounds)).any(|&(handle, _)| {
            let neighbor = &colliders[handle];
            let (hull, fixture) = (Hull::of(neighbor), &self.fixtures[handle]);
            let (touching, _) = Hull::circle(spot.point, 0.0).gap(&hull);
            if touching > TOUCH || !neighbor.collision_groups().test(colliders[mover].collision_groups()) {
                return false;
            }
            // From a pixel out along a true normal, no part of the neighbor is nearer than the spot itself.
            let (gap, nearest) = Hull::circle(spot.point + spot.normal, 0.0).gap(&hull);
            let covers = gap < 1.002 && (gap < 0.0 || nearest.normal.distance(spot.normal) > 0.02);
            // Nothing stands inside a one-way neighbor, but its top makes a floor with ours.
            let holds = || {
                let top = is_on_top(neighbor, Hull::of(&colliders[mover]).moved(way).gap(&hull).1.normal);
                !fixture.one_way || (top && !self.is_dropping(mover))
            };
            covers && fixture.tags_agree(&self.fixtures[mover], self.game) && holds()
        })
    }

    /// Whether a fast body's way through this step ends at `ground`.
    fn stops(&self, colliders: &ColliderSet, ground: ColliderHandle, mover: ColliderHandle, travel: DVec2) -> bool {
        Hull::of(&colliders[mover]).cast(travel, &Hull::of(&colliders[ground])).is_some_and(|(part, spot)| {
            let passes = self.is_dropping(mover) || !is_on_top(&colliders[ground], spot.normal);
            !(self.fixtures[ground].one_way && passes || self.is_seam(colliders, [ground, mover], travel * part, spot))
        })
    }
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let (mover, ground) = (&self.fixtures[context.collider1], &self.fixtures[context.collider2]);
        // Rapier also asks before it sweeps a fast body, which then comes first and has its next place worked out.
        // That sweep knows nothing of what is modified below, and would stop at seams and under one-way colliders.
        let body = &context.bodies[context.rigid_body1?];
        let travel = (body.next_position().translation - body.translation()).as_dvec2();
        let is_sweep = mover.kind == Kind::Dynamic && travel != DVec2::ZERO;
        let is_doubtful = is_sweep && (ground.one_way || !ground.neighbors.is_empty());
        let blocks = mover.tags_agree(ground, self.game)
            && (!is_doubtful || self.stops(context.colliders, context.collider2, context.collider1, travel));
        blocks.then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let (bodies, colliders, pair) = (context.bodies, context.colliders, [context.collider1, context.collider2]);
        let Some(manifold) = context.rigid_mut() else { return };
        let was_held = std::mem::take(manifold.user_data) != 0;
        // Where a polygon barely touches another face, rapier now and then finds them deep in each other, sideways.
        let depth = f64::from(manifold.solver_contacts.iter().map(|it| -it.dist).fold(0.0, f32::max));
        let true_depth = || -Hull::of(&colliders[pair[0]]).gap(&Hull::of(&colliders[pair[1]])).0;
        if depth > DOUBTFUL_DEPTH && true_depth() < TOUCH {
            manifold.solver_contacts.clear();
        }
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            if manifold.solver_contacts.is_empty() {
                return;
            }
            let (ground, mover, normal) = (pair[side], pair[1 - side], manifold.normal.as_dvec2() * sign);
            let is_seam = !self.fixtures[ground].neighbors.is_empty() && {
                let spot = Hull::of(&colliders[mover]).spot(&Hull::of(&colliders[ground]), normal);
                self.is_seam(colliders, [ground, mover], DVec2::ZERO, spot)
            };
            let passes = self.fixtures[ground].one_way && {
                let speed = |it: ColliderHandle| {
                    colliders[it].parent().map_or(0.0, |it| bodies[it].linvel().as_dvec2().dot(normal))
                };
                let depth = LANDING_DEPTH + (speed(ground) - speed(mover)).max(0.0) * self.seconds * 1.5;
                let too_deep = !was_held && manifold.solver_contacts.iter().any(|it| f64::from(it.dist) < -depth);
                too_deep || !is_on_top(&colliders[ground], normal) || self.is_dropping(mover)
            };
            if is_seam || passes {
                manifold.solver_contacts.clear();
            }
        }
        *manifold.user_data = (!manifold.solver_contacts.is_empty()).into();
    }
}
