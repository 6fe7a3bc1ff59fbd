//! The character mover: it goes by its velocity, and slides along what is in its way.
//!
//! It keeps a thin skin of air around it, so it does not touch the floor that it walks on, and seams cannot catch it.
//! Walking and falling are two moves, so that gravity neither slows it on flat ground nor slides it down a slope.

use glam::DVec2;
use rapier2d::prelude::ColliderHandle;
use spindle_vm::StateHasher;

use super::Simulation;
use super::fixtures::{TOUCH, top};
use super::hull::{Hull, Spot};
use super::member::Motion;
use super::parts::{Body, Kind};
use crate::world::{ObjectKey, Pose, World, direction};

const SKIN: f64 = TOUCH / 2.0;
/// How often one move may be turned aside.
const MOST_SLIDES: usize = 5;

/// What a character met in its last step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footing {
    pub floor: Option<Floor>,
    /// Its normal.
    pub wall: Option<DVec2>,
    pub ceiling: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    pub object: ObjectKey,
    pub spot: Spot,
    /// Where the object was, and how often it had been teleported, to tell how far it has carried the character since.
    pose: Pose,
    jumps: u8,
}

impl Footing {
    pub(super) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        hasher.int(self.floor.map_or(0, |floor| world.number(floor.object)));
        hasher.bool(self.ceiling);
        for normal in [self.floor.map(|floor| floor.spot.normal), self.wall] {
            normal.unwrap_or_default().to_array().into_iter().for_each(|half| hasher.float(half));
        }
    }
}

impl Floor {
    /// How far the spot has moved with its object.
    fn travel(&self, world: &World) -> Option<DVec2> {
        world.record(self.object).filter(|record| record.jumps == self.jumps && world.is_active(self.object))?;
        let (now, arm) = (world.world_pose(self.object)?, self.spot.point - self.pose.position);
        let swing = direction(now.rotation - self.pose.rotation).rotate(arm) - arm;
        Some(now.position - self.pose.position + swing).filter(|travel| travel.is_finite())
    }
}

/// A solid near one of the character's own.
#[derive(Clone, Debug)]
pub(super) struct Obstacle {
    own: Hull,
    hull: Hull,
    object: ObjectKey,
    /// The dynamic body that it is on.
    loose: Option<ObjectKey>,
    /// Whether it is on a fixed or a kinematic body, which moves before any character does.
    is_firm: bool,
    /// For a one-way collider: the direction of its top, and how far it has moved that way in this step.
    one_way: Option<(DVec2, f64)>,
}

#[derive(Clone, Copy)]
struct Hit<'a> {
    obstacle: &'a Obstacle,
    part: f64,
    spot: Spot,
    is_floor: bool,
}

#[derive(Clone, Copy)]
struct Mover<'a> {
    obstacles: &'a [Obstacle],
    /// Against its gravity. Without gravity it is zero, and everything is a wall.
    up: DVec2,
    /// The direction of the steepest slope that is a floor.
    slope: DVec2,
    step_height: f64,
    /// How far it has come.
    offset: DVec2,
    floor: Option<Hit<'a>>,
    wall: Option<Hit<'a>>,
    ceiling: bool,
}

impl<'a> Mover<'a> {
    fn level(&self, vector: DVec2) -> DVec2 {
        vector - self.up * vector.dot(self.up)
    }

    fn is_gentle(&self, normal: DVec2) -> bool {
        normal.dot(self.up) >= self.slope.x - 1e-6
    }

    /// Whether a spot is no more than a step above the character's feet.
    fn is_low(&self, own: &Hull, spot: Spot) -> bool {
        spot.point.dot(self.up) + own.reach(-self.up) <= self.step_height + SKIN
    }

    /// A round foot meets the edge of a step at a steep angle. That is a floor too, if the step is low and its top is.
    fn is_floor(&self, obstacle: &Obstacle, own: &Hull, spot: Spot) -> bool {
        let is_step = || {
            let above = Hull::circle(spot.point + self.up - self.level(spot.normal) * 0.1, 0.0);
            let top = above.cast(self.up * -2.0, &obstacle.hull);
            self.is_low(own, spot) && top.is_some_and(|(_, top)| self.is_gentle(top.normal))
        };
        self.is_gentle(spot.normal) || (spot.normal.dot(self.up) > 0.1 && is_step())
    }

    /// Moves until something is in the way, and keeps its skin from that.
    fn advance(&mut self, travel: DVec2) -> Option<Hit<'a>> {
        let hits = self.obstacles.iter().filter_map(|obstacle| {
            let own = obstacle.own.moved(self.offset);
            let (part, spot) = own.cast(travel, &obstacle.hull)?;
            let is_floor = self.is_floor(obstacle, &own.moved(travel * part), spot);
            let blocks = obstacle.one_way.is_none_or(|(top, _)| spot.normal.dot(top) > 0.5);
            blocks.then_some(Hit { obstacle, part, spot, is_floor })
        });
        let hit = hits.min_by(|a, b| a.part.total_cmp(&b.part));
        self.offset += hit.map_or(travel, |hit| travel * hit.part + self.skin(hit.spot.normal, hit.is_floor, SKIN));
        hit
    }

    /// The way to be `depth` farther from a surface. From a floor it is straight up, or it would creep down slopes.
    fn skin(&self, normal: DVec2, is_floor: bool, depth: f64) -> DVec2 {
        if is_floor { self.up * depth / normal.dot(self.up) } else { normal * depth }
    }

    /// Gets out of what it was put into, or what has moved into it. A dynamic body is left to get out by itself.
    fn separate(&mut self) {
        for _ in 0..MOST_SLIDES {
            let overlaps = self.obstacles.iter().filter(|obstacle| obstacle.loose.is_none()).filter_map(|obstacle| {
                let (gap, spot) = obstacle.own.moved(self.offset).gap(&obstacle.hull);
                let holds = |(top, rise): (DVec2, f64)| spot.normal.dot(top) > 0.5 && -gap <= rise.max(0.0) + SKIN;
                (gap < SKIN / 2.0 && obstacle.one_way.is_none_or(holds)).then_some((gap, spot.normal))
            });
            // The deepest is the one to leave first: the shallow side of the next tile goes with it.
            let Some((gap, normal)) = overlaps.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
            self.offset += self.skin(normal, self.is_gentle(normal), SKIN - gap);
        }
    }

    fn slide(&mut self, mut travel: DVec2) {
        for _ in 0..MOST_SLIDES {
            let Some(hit) = self.advance(travel) else { return };
            travel = (travel * (1.0 - hit.part)).reject_from_normalized(hit.spot.normal);
        }
    }

    fn walk(&mut self, mut travel: DVec2, grounded: bool) {
        let wish = travel;
        for _ in 0..MOST_SLIDES {
            let Some(hit) = self.advance(travel) else { return };
            let (rest, normal) = (self.level(travel) * (1.0 - hit.part), hit.spot.normal);
            if hit.is_floor {
                travel = rest - self.up * rest.dot(normal) / normal.dot(self.up);
            } else if grounded && self.step_up(rest - self.level(normal) * SKIN) {
                return;
            } else {
                self.wall = Some(hit);
                travel = rest.reject_from_normalized(self.level(normal).normalize_or_zero());
                if self.up != DVec2::ZERO || travel.dot(wish) <= 0.0 {
                    return;
                }
            }
        }
    }

    fn step_up(&mut self, travel: DVec2) -> bool {
        let mut over = *self;
        over.advance(self.up * self.step_height);
        let raised = over.offset;
        over.advance(travel);
        let has_gone_on = (over.offset - raised).dot(travel.normalize_or_zero()) > SKIN;
        let is_low = |hit: &Hit| self.is_low(&hit.obstacle.own.moved(self.offset), hit.spot);
        let lands =
            has_gone_on && over.advance(-self.up * self.step_height).filter(is_low).is_some_and(|it| it.is_floor);
        if lands {
            *self = over;
        }
        lands
    }

    /// Rises or falls. Returns whether that was stopped.
    fn fall(&mut self, mut travel: DVec2) -> bool {
        let mut slope = DVec2::ZERO;
        for _ in 0..MOST_SLIDES {
            let Some(hit) = self.advance(travel) else { return false };
            let (normal, rising) = (hit.spot.normal, travel.dot(self.up) > 0.0);
            // Between two steep slopes there is a place to stand.
            let is_wedged = self.level(normal).dot(slope) < 0.0;
            if rising && (is_wedged || self.is_gentle(-normal)) {
                self.ceiling = true;
                return true;
            } else if !rising && (is_wedged || hit.is_floor) {
                self.floor = Some(hit);
                return true;
            }
            (slope, travel) = (normal, (travel * (1.0 - hit.part)).reject_from_normalized(normal));
        }
        false
    }

    /// Keeps to a floor that is no more than `depth` below.
    fn cling(&mut self, depth: f64) {
        let mut down = *self;
        if let Some(hit) = down.advance(-self.up * depth).filter(|hit| hit.is_floor) {
            *self = Self { floor: Some(hit), ..down };
        }
    }
}

impl Simulation {
    pub(super) fn walk(&mut self, world: &mut World, object: ObjectKey, seconds: f64) {
        let Some(body) = world.parts.bodies.get(object).map(Body::tamed) else { return };
        let mut motion = Motion::of(world, object, &mut self.warnings);
        let was_still = motion == Motion::default() && self.members.entry(object).dropping == 0.0;
        let gravity = DVec2::from(world.game().pack().settings.gravity) * body.gravity_scale;
        let (up, slope) = (-gravity.normalize_or_zero(), direction(body.max_slope));
        let floor = self.members.entry(object).footing().floor;
        // One that hangs below its floor is carried as a child.
        let carrying = floor.filter(|floor| world.lineage(object).all(|above| above != floor.object));
        let carried = carrying.and_then(|floor| floor.travel(world)).unwrap_or_default();
        let grounded = floor.is_some() && motion.velocity.dot(up) <= 0.0;

        let travel = (motion.velocity + gravity * seconds / 2.0) * seconds;
        motion.velocity = (motion.velocity + gravity * seconds) / (1.0 + body.damping * seconds);
        let rise = up * travel.dot(up);
        let cling = body.step_height + (travel - rise).length() * slope.y / slope.x + 2.0 * SKIN;
        let mut obstacles = std::mem::take(&mut self.scratch.obstacles);
        let reach = carried.length() + travel.length() + cling + 1.0;
        self.lay_tiles_around(world, object, reach);
        self.rapier.index_all();
        self.gather(world, object, reach, &mut obstacles);

        let (step_height, offset) = (body.step_height, DVec2::ZERO);
        let mut mover =
            Mover { obstacles: &[], up, slope, step_height, offset, floor: None, wall: None, ceiling: false };
        // The floor has moved already, so it is not in the way of what it carries.
        obstacles.sort_by_key(|obstacle| carrying.is_some_and(|floor| floor.object == obstacle.object));
        let others = obstacles.partition_point(|it| carrying.is_none_or(|floor| floor.object != it.object));
        mover.obstacles = &obstacles[..others];
        mover.slide(carried);
        mover.obstacles = &obstacles;
        mover.separate();
        mover.walk(travel - rise, grounded);
        if mover.fall(rise) {
            motion.velocity = mover.level(motion.velocity);
        } else if grounded {
            mover.cling(cling);
        }
        if mover.floor.is_some() {
            motion.velocity = mover.level(motion.velocity);
        }
        let wall = mover.wall.map(|hit| (hit.obstacle.loose, mover.level(hit.spot.normal).normalize_or_zero()));
        if let Some((loose, normal)) = wall {
            let speed = motion.velocity.dot(-normal).max(0.0);
            motion.velocity += normal * speed;
            loose.into_iter().for_each(|loose| self.push(world, loose, -normal, speed, body.mass));
        }

        let floor = mover.floor.and_then(|Hit { obstacle: &Obstacle { object, .. }, spot, .. }| {
            Some(Floor { object, spot, pose: world.world_pose(object)?, jumps: world.record(object)?.jumps })
        });
        let footing = Footing { floor, wall: mover.wall.map(|hit| hit.spot.normal), ceiling: mover.ceiling };
        // Rounding alone must not move one that stands still.
        let offset = DVec2::select(mover.offset.abs().cmplt(DVec2::splat(1e-9)), DVec2::ZERO, mover.offset);
        motion.velocity += 0.0;
        motion.store(world, object);
        self.shift(world, object, offset, motion.spin * seconds);
        **self.members.entry(object).footing.get_or_insert_default() = footing;
        let is_still = was_still && motion == Motion::default() && offset == DVec2::ZERO;
        self.standing.set(object, is_still && mover.floor.is_none_or(|hit| hit.obstacle.is_firm));
        obstacles.clear();
        self.scratch.obstacles = obstacles;
    }

    /// Gives a dynamic body the speed at which a character walks into it, or a share of that if it is the heavier.
    fn push(&mut self, world: &mut World, loose: ObjectKey, way: DVec2, speed: f64, mass: f64) {
        let share = world.parts.bodies.get(loose).map_or(0.0, |body| (mass / body.tamed().mass).min(1.0));
        let mut motion = Motion::of(world, loose, &mut self.warnings);
        motion.velocity += way * (speed * share - motion.velocity.dot(way)).max(0.0);
        motion.store(world, loose);
        self.members.stir(loose);
    }

    /// Finds the solids within reach of a character's own.
    fn gather(&self, world: &World, object: ObjectKey, reach: f64, obstacles: &mut Vec<Obstacle>) {
        let Some((member, Some(body))) = self.members.get(object).map(|member| (member, member.body)) else { return };
        let is_solid = |handle: ColliderHandle| !self.rapier.colliders[handle].is_sensor();
        let body = &self.rapier.bodies[body];
        let rounding = member.pose.position - body.translation().as_dvec2();
        for &handle in body.colliders().iter().filter(|&&handle| is_solid(handle)) {
            let own = Hull::of(&self.rapier.colliders[handle]).moved(rounding);
            for (other, collider) in self.rapier.near(own.bounds(reach), DVec2::ZERO) {
                let fixture = &self.fixtures[other];
                if !is_solid(other) || !self.meet(world, handle, other) || (fixture.one_way && member.dropping > 0.0) {
                    continue;
                }
                let travel =
                    self.members.get(fixture.carrier).map_or(DVec2::ZERO, |it| it.pose.position - it.start.position);
                let frame = self.frame_of(other);
                obstacles.push(Obstacle {
                    own: own.clone(),
                    hull: Hull::placed(collider, &frame),
                    object: fixture.object,
                    loose: (fixture.kind == Kind::Dynamic).then_some(fixture.carrier),
                    is_firm: matches!(fixture.kind, Kind::Fixed | Kind::Kinematic),
                    one_way: fixture.one_way.then(|| (top(&frame), travel.dot(top(&frame)))),
                });
            }
        }
    }
}
