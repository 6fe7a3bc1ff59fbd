//! The nodes that ask what is where. They have flow ports because they first take in all that has moved by now.

use glam::DVec2;
use spindle_formats::physics as stored;
use spindle_vm::Trouble;

use super::body_nodes::finite;
use super::hull::Hull;
use super::mirror::carrier_of;
use super::tile_queries::TileQuery;
use super::tiles::{Solids, Surface};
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

/// A [`Filter`] that has been looked up.
struct Sieve<'a> {
    world: &'a World,
    /// The carrier that is not found.
    asker: ObjectKey,
    mask: u32,
    tags: List<'a, &'a str>,
    sensors: bool,
}

impl<'a> Sieve<'a> {
    fn new(world: &'a World, Filter { object, mask, tags, sensors }: Filter<'a>) -> Result<Self, Trouble> {
        let mask = stored::mask(mask, &world.game().pack().settings).map_err(|it| Trouble::Warning(it.into()))?;
        Ok(Self { world, asker: carrier_of(world, object), mask, tags, sensors })
    }

    fn admits(&self, object: ObjectKey, carrier: ObjectKey, layer: u32) -> bool {
        let has_a_tag = |own: &[String]| self.tags.clone().any(|tag| own.iter().any(|it| it == tag));
        carrier != self.asker
            && layer & self.mask != 0
            && (self.tags.is_empty() || self.world.stored(object).is_some_and(|stored| has_a_tag(&stored.tags)))
    }

    /// The colliders that may meet a hull on its way. Tiles are not among them.
    fn colliders(
        &self,
        simulation: &Simulation,
        hull: &Hull,
        travel: DVec2,
    ) -> impl Iterator<Item = (ObjectKey, Hull)> {
        let near = simulation.rapier.near(hull.bounds(0.0), travel).filter(|&(handle, collider)| {
            let fixture = &simulation.fixtures[handle];
            fixture.part.is_some()
                && (self.sensors || !collider.is_sensor())
                && self.admits(fixture.object, fixture.carrier, collider.collision_groups().memberships.bits())
        });
        near.map(|(handle, _)| (simulation.fixtures[handle].object, simulation.hull(handle)))
    }

    fn tiles(&self, simulation: &Simulation) -> TileQuery<'a, impl Iterator<Item = Solids<'a>> + Clone> {
        let world = self.world;
        let maps = world.parts.tiles.iter().filter_map(move |(object, _)| {
            let solids = Solids::of(simulation, world, object)?;
            let layer = Surface::of(world, &solids.layer).ok()?.layer;
            self.admits(object, carrier_of(world, object), layer).then_some(solids)
        });
        TileQuery { world, maps }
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
    let Some(simulation) = physics.searchable(world) else { return Ok(nothing) };
    let sieve = Sieve::new(world, filter)?;
    let (colliders, tiles) = (sieve.colliders(simulation, hull, travel), sieve.tiles(simulation));
    let hits = colliders.filter_map(|(object, other)| Some((hull.cast(travel, &other)?, object)));
    let first = hits.chain(tiles.hits(hull, travel)).min_by(|((a, _), first), ((b, _), second)| {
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
    let Some(simulation) = physics.searchable(world) else { return Ok((draft.list([]), false)) };
    let sieve = Sieve::new(world, filter)?;
    let (colliders, tiles) = (sieve.colliders(simulation, hull, DVec2::ZERO), sieve.tiles(simulation));
    let found = colliders.filter(|(_, other)| hull.gap(other).0 <= 0.0).map(|(object, _)| object);
    let mut found = found.chain(tiles.overlapping(hull)).peekable();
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
