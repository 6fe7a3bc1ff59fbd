//! Casts and overlaps against tile maps. They read the cells, so they see a change at once and lay nothing.
//!
//! Tiles that lie flush count as one solid: nothing hits a side that another tile covers, and no ray slips between two.

use std::ops::ControlFlow;

use glam::DVec2;
use spindle_formats::tiles::Region;

use super::hull::{Hull, Spot};
use super::tiles::Solids;
use crate::world::{ObjectKey, World};

/// Tiles that are no farther from a point than this have it on their outline.
const FLUSH: f64 = 1e-5;
/// A ray brushes past the two tiles of a seam. Its twins, this far to its sides, do not.
const ASIDE: f64 = 0.004;

pub(super) struct TileQuery<'a, I> {
    pub world: &'a World,
    /// The maps that it can find.
    pub maps: I,
}

impl<'a, I: Iterator<Item = Solids<'a>> + Clone> TileQuery<'a, I> {
    fn hulls(&self, map: Solids<'a>, region: Region) -> impl Iterator<Item = Hull> + use<'a, I> {
        let to_world = self.world.world_pose(map.object).unwrap_or_default().affine();
        map.layer.cells.within(region).flat_map(move |(cell, tile)| {
            let corner = map.layer.map.grid.corner(cell);
            let placed = move |point: DVec2| to_world.transform_point2(corner + point);
            map.layer.legend.solids(tile).map(move |corners| Hull::polygon(corners.into_iter().map(placed).collect()))
        })
    }

    /// Whether a map has a tile within `reach` of a hull of which `holds` is true.
    fn any(&self, map: Solids<'a>, hull: &Hull, reach: f64, holds: impl Fn(&Hull) -> bool) -> bool {
        let mut found = false;
        map.along(hull.bounds(reach + FLUSH), DVec2::ZERO, |region, _| {
            found = self.hulls(map, region).any(|tile| hull.gap(&tile).0 <= reach && holds(&tile));
            ControlFlow::Break(())
        });
        found
    }

    fn any_at(&self, point: DVec2, holds: impl Fn(&Hull) -> bool) -> bool {
        self.maps.clone().any(|map| self.any(map, &Hull::circle(point, 0.0), FLUSH, &holds))
    }

    /// From a pixel out along a true normal, no tile at the spot is nearer than the spot itself.
    fn is_seam(&self, spot: Spot) -> bool {
        self.any_at(spot.point, |tile| Hull::circle(spot.point + spot.normal, 0.0).gap(tile).0 < 1.0 - 2.0 * FLUSH)
    }

    pub(super) fn overlapping(&self, hull: &Hull) -> impl Iterator<Item = ObjectKey> {
        self.maps.clone().filter(|&map| self.any(map, hull, 0.0, |_| true)).map(|map| map.object)
    }

    /// The first hit on each map.
    pub(super) fn hits(&self, hull: &Hull, travel: DVec2) -> impl Iterator<Item = ((f64, Spot), ObjectKey)> {
        self.maps.clone().filter_map(move |map| {
            let mut first: Option<(f64, Spot)> = None;
            map.along(hull.bounds(2.0 * ASIDE), travel, |region, end| {
                for tile in self.hulls(map, region) {
                    first = self.hit(hull, travel, &tile, first.map_or(f64::MAX, |(part, _)| part)).or(first);
                }
                if first.is_some_and(|(part, _)| part <= end) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            Some((first?, map.object))
        })
    }

    /// Where a hull meets one tile, if that is `before` this part of its way.
    fn hit(&self, hull: &Hull, travel: DVec2, tile: &Hull, before: f64) -> Option<(f64, Spot)> {
        let cast = |hull: &Hull| hull.cast(travel, tile).filter(|&(part, spot)| part < before && !self.is_seam(spot));
        cast(hull).or_else(|| {
            let (start, aside) = (hull.point()?, travel.try_normalize()?.perp() * ASIDE);
            [aside, -aside].into_iter().find_map(|aside| {
                let (_, twin) =
                    cast(&hull.moved(aside)).filter(|(_, it)| self.any_at(it.point - aside * 2.0, |_| true))?;
                let part = ((twin.point - start).dot(twin.normal) / travel.dot(twin.normal)).clamp(0.0, 1.0) + 0.0;
                (part < before).then(|| (part, hull.moved(travel * part).spot(tile, twin.normal)))
            })
        })
    }
}
