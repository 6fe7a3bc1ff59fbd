//! The nodes that ask what is where. They have flow ports because they first take in all that has moved by now.

use glam::DVec2;
use rapier2d::prelude::ColliderHandle;
use spindle_formats::physics as stored;
use spindle_vm::Trouble;

use super::body_nodes::finite;
use super::hull::Hull;
use super::{Physics, Simulation};
use crate::nodes::{Draft, List, NewList, nodes};
use crate::world::{ObjectKey, World, direction};

/// Which colliders a query can find.
struct Filter<'a> {
    /// The one that asks. It finds neither itself nor what is on the same body.
    object: ObjectKey,
    mask: List<'a, &'a str>,
    tags: List<'a, &'a str>,
    sensors: bool,
}

/// Whether anything was hit, what, where, its normal there, and how far that is along the way.
type Cast = (bool, ObjectKey, DVec2, DVec2, f64);

impl Simulation {
    fn candidates(
        &self,
        world: &World,
        hull: &Hull,
        travel: DVec2,
        filter: Filter,
    ) -> Result<impl Iterator<Item = (ObjectKey, Hull)>, Trouble> {
        let mask =
            stored::mask(filter.mask, &world.game().pack().settings).map_err(|it| Trouble::Warning(it.into()))?;
        let asker = world.lineage(filter.object).find(|&it| world.parts.bodies.get(it).is_some());
        let Filter { object, tags, sensors, .. } = filter;
        let has_a_tag = move |own: &[String]| tags.is_empty() || tags.clone().any(|tag| own.iter().any(|it| it == tag));
        let admits = move |handle: ColliderHandle| {
            let (fixture, collider) = (&self.fixtures[handle], &self.rapier.colliders[handle]);
            fixture.carrier != asker.unwrap_or(object)
                && (sensors || !collider.is_sensor())
                && collider.collision_groups().memberships.bits() & mask != 0
                && world.stored(fixture.object).is_some_and(|stored| has_a_tag(&stored.tags))
        };
        let near = self.rapier.near(hull.bounds(0.0), travel).filter(move |&(handle, _)| admits(handle));
        Ok(near.map(|(handle, _)| (self.fixtures[handle].object, self.hull(handle))))
    }
}

fn cast(
    physics: &mut Physics,
    world: &World,
    hull: &Hull,
    [from, to]: [DVec2; 2],
    filter: Filter,
) -> Result<Cast, Trouble> {
    let travel = finite(to)? - finite(from)?;
    let nothing = (false, ObjectKey::default(), to, DVec2::ZERO, travel.length());
    let Some(simulation) = physics.current(world) else { return Ok(nothing) };
    let candidates = simulation.candidates(world, hull, travel, filter)?;
    let hits = candidates.filter_map(|(object, other)| Some((hull.cast(travel, &other)?, object)));
    let first = hits.min_by(|((a, _), first), ((b, _), second)| {
        a.total_cmp(b).then_with(|| world.index(*first).cmp(&world.index(*second)))
    });
    Ok(first.map_or(nothing, |((part, spot), other)| (true, other, spot.point, spot.normal, travel.length() * part)))
}

fn overlap(
    physics: &mut Physics,
    world: &World,
    hull: &Hull,
    filter: Filter,
    draft: &Draft,
) -> Result<(NewList<ObjectKey>, bool), Trouble> {
    let Some(simulation) = physics.current(world) else { return Ok((draft.list([]), false)) };
    let candidates = simulation.candidates(world, hull, DVec2::ZERO, filter)?;
    let mut found = candidates.filter(|(_, other)| hull.gap(other).0 <= 0.0).map(|(object, _)| object).peekable();
    let hit = found.peek().is_some();
    Ok((draft.list(found).in_world_order(world), hit))
}

fn circle(center: DVec2, radius: f64) -> Result<Hull, Trouble> {
    Ok(Hull::circle(finite(center)?, finite(DVec2::splat(radius))?.x.abs()))
}

fn rectangle(center: DVec2, size: DVec2, rotation: f64) -> Result<Hull, Trouble> {
    Ok(Hull::rectangle(finite(center)?, finite(size)?.abs() / 2.0, direction(finite(DVec2::splat(rotation))?.x)))
}

nodes! {
    category "Physics";

    /// Finds the first collider on a line between two places in the world, but for those of `object` and those that
    /// the line begins in. `mask` lists the layers to look on and `tags` the tags to look for; empty, they admit all.
    #[search("raycast", "line of sight", "trace", "hitscan", "laser")]
    fn cast_ray(
        physics: &mut Physics, world: &World;
        object: ObjectKey, from: DVec2, to: DVec2,
        mask: List<&str>, tags: List<&str>, sensors: bool
    ) -> (hit: bool, other: ObjectKey, point: DVec2, normal: DVec2, distance: f64) {
        cast(physics, world, &Hull::circle(from, 0.0), [from, to], Filter { object, mask, tags, sensors })
    }

    /// Like `cast_ray`, for a circle whose center goes along the line. `distance` is how far it gets.
    #[search("shape cast", "sweep", "trace", "thick ray")]
    fn cast_circle(
        physics: &mut Physics, world: &World;
        object: ObjectKey, from: DVec2, to: DVec2, radius: f64 = 16.0,
        mask: List<&str>, tags: List<&str>, sensors: bool
    ) -> (hit: bool, other: ObjectKey, point: DVec2, normal: DVec2, distance: f64) {
        cast(physics, world, &circle(from, radius)?, [from, to], Filter { object, mask, tags, sensors })
    }

    /// Like `cast_ray`, for a box whose center goes along the line. `distance` is how far it gets.
    #[search("shape cast", "sweep", "trace", "rectangle")]
    fn cast_box(
        physics: &mut Physics, world: &World;
        object: ObjectKey, from: DVec2, to: DVec2, size: DVec2, rotation: f64,
        mask: List<&str>, tags: List<&str>, sensors: bool
    ) -> (hit: bool, other: ObjectKey, point: DVec2, normal: DVec2, distance: f64) {
        cast(physics, world, &rectangle(from, size, rotation)?, [from, to], Filter { object, mask, tags, sensors })
    }

    /// The objects that have a collider at a place in the world, but for `object`, in world order. `hit` says whether
    /// there are any. `mask` and `tags` are as for `cast_ray`.
    #[search("pick", "under", "at position", "query")]
    fn overlap_point(
        physics: &mut Physics, world: &World, draft: &Draft;
        object: ObjectKey, position: DVec2,
        mask: List<&str>, tags: List<&str>, sensors: bool
    ) -> (objects: NewList<ObjectKey>, hit: bool) {
        overlap(physics, world, &circle(position, 0.0)?, Filter { object, mask, tags, sensors }, draft)
    }

    /// Like `overlap_point`, for all that reaches into a circle.
    #[search("near", "radius", "area", "explosion", "query")]
    fn overlap_circle(
        physics: &mut Physics, world: &World, draft: &Draft;
        object: ObjectKey, position: DVec2, radius: f64 = 16.0,
        mask: List<&str>, tags: List<&str>, sensors: bool
    ) -> (objects: NewList<ObjectKey>, hit: bool) {
        overlap(physics, world, &circle(position, radius)?, Filter { object, mask, tags, sensors }, draft)
    }

    /// Like `overlap_point`, for all that reaches into a box.
    #[search("rectangle", "area", "region", "query")]
    fn overlap_box(
        physics: &mut Physics, world: &World, draft: &Draft;
        object: ObjectKey, position: DVec2, size: DVec2, rotation: f64,
        mask: List<&str>, tags: List<&str>, sensors: bool
    ) -> (objects: NewList<ObjectKey>, hit: bool) {
        overlap(physics, world, &rectangle(position, size, rotation)?, Filter { object, mask, tags, sensors }, draft)
    }
}
