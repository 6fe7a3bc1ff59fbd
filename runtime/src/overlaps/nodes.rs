//! The nodes that ask which hitboxes are where. They see them as the last test found them, and newcomers as they lie now.

use glam::DVec2;
use spindle_formats::physics::{self, Layering};
use spindle_vm::Trouble;

use super::Overlaps;
use super::crowd::Crowd;
use super::grid::meet;
use super::hitbox::{Bounds, DEEP, Shape};
use crate::nodes::{Draft, Effort, NewList, nodes};
use crate::physics::Spot;
use crate::world::{ObjectKey, World};

const OUT_OF_REACH: Trouble = Trouble::warning("an input here is not a number, or lies beyond 1,000,000,000 pixels");

/// Which hitboxes a query can find.
struct Query<'a> {
    overlaps: &'a Overlaps,
    world: &'a World,
    effort: &'a Effort,
    /// The one that asks, which is never found.
    object: ObjectKey,
    tag: &'a str,
    layering: Layering,
}

impl<'a> Query<'a> {
    fn new(
        (overlaps, world, effort): (&'a Overlaps, &'a World, &'a Effort),
        object: ObjectKey,
        [tag, layer]: [&'a str; 2],
    ) -> Result<Self, Trouble> {
        let layers = Some(layer).into_iter().filter(|layer| !layer.is_empty());
        let mask = physics::mask(layers, &world.game().pack().settings).map_err(|it| Trouble::Warning(it.into()))?;
        Ok(Self { overlaps, world, effort, object, tag, layering: Layering { layer: u32::MAX, mask } })
    }

    /// Narrows it to what the asker's own hitbox meets, and gives the shape of that unless it is switched off.
    fn own_shape(&mut self) -> Result<Option<Shape>, Trouble> {
        let Layering { layer, mask } = layering_of(self.world, self.object)?;
        self.layering = Layering { layer, mask: mask & self.layering.mask };
        Ok(Shape::now(self.world, self.object))
    }

    fn near(&self, bounds: Bounds, mut visit: impl FnMut(ObjectKey, &Shape)) {
        let mut visit = |object: ObjectKey, shape: &Shape| {
            self.effort.look_at(1);
            let is_on = || self.world.parts.hitboxes.get(object).is_some_and(|hitbox| hitbox.enabled);
            if object != self.object && self.world.is_active(object) && is_on() {
                visit(object, shape);
            }
        };
        let is_wanted = |crowd: &Crowd| crowd.answers_to(self.tag, self.layering);
        self.overlaps.crowds.near(bounds, is_wanted, |member| visit(member.object, &member.shape));
        for crowd in self.overlaps.crowds.with_newcomers().filter(|crowd| is_wanted(crowd)) {
            self.effort.look_at(crowd.newcomers().len());
            for member in crowd.newcomers() {
                if let Some(shape) = Shape::now(self.world, member.object)
                    && meet(&shape.way(DVec2::ZERO), &bounds)
                {
                    visit(member.object, &shape);
                }
            }
        }
    }

    fn within(&self, shape: Option<Shape>, mut visit: impl FnMut(ObjectKey)) {
        let Some(shape) = shape else { return };
        self.near(shape.way(DVec2::ZERO), |object, other| {
            if shape.overlaps(other) {
                visit(object);
            }
        });
    }

    fn first(&self, shape: Option<Shape>) -> (bool, ObjectKey) {
        let mut first = None;
        self.within(shape, |object| {
            first = first.into_iter().chain([object]).min_by_key(|&object| self.world.index(object));
        });
        (first.is_some(), first.unwrap_or_default())
    }

    fn all(&self, shape: Option<Shape>, draft: &Draft) -> NewList<ObjectKey> {
        let mut list = draft.list([]);
        self.within(shape, |object| list.push(object));
        list.in_world_order(self.world)
    }
}

fn layering_of(world: &World, object: ObjectKey) -> Result<Layering, Trouble> {
    let stored = world.stored(object).ok_or(Trouble::NO_OBJECT)?;
    let layering = Layering::of_hitbox(stored, &world.game().pack().settings).and_then(Result::ok);
    layering.ok_or(Trouble::warning("the object has no hitbox"))
}

fn circle(center: DVec2, radius: f64) -> Result<Shape, Trouble> {
    Shape::circle(center, radius).ok_or(OUT_OF_REACH)
}

nodes! {
    category "Overlaps";

    /// Whether the object's hitbox, as it lies now, overlaps another. `other` is the first in world order. A `tag` or a
    /// physics `layer` narrows it to those that have it.
    #[search("hitbox", "touching", "collides", "hit")]
    fn is_overlapping(
        overlaps: &Overlaps, world: &World, effort: &Effort; object: ObjectKey, tag: &str, layer: &str
    ) -> (result: bool, other: ObjectKey) {
        let mut query = Query::new((overlaps, world, effort), object, [tag, layer])?;
        let shape = query.own_shape()?;
        Ok(query.first(shape))
    }

    /// All objects for which `is_overlapping` holds, in world order.
    #[search("hitbox", "touching", "list", "get all")]
    fn overlapping_objects(
        overlaps: &Overlaps, world: &World, effort: &Effort, draft: &Draft; object: ObjectKey, tag: &str, layer: &str
    ) -> (result: NewList<ObjectKey>) {
        let mut query = Query::new((overlaps, world, effort), object, [tag, layer])?;
        let shape = query.own_shape()?;
        Ok(query.all(shape, draft))
    }

    /// Whether the hitboxes of two objects overlap as they lie now, whatever their layers. Without one, it is false.
    #[search("hitbox", "touching", "collides", "pair")]
    fn are_overlapping(world: &World; object: ObjectKey, other: ObjectKey) -> (result: bool) {
        Ok(Shape::now(world, object).zip(Shape::now(world, other)).is_some_and(|(a, b)| a.overlaps(&b)))
    }

    /// Whether a hitbox other than that of `object` is at a place in the world, or within `radius` of it. `other` is the
    /// first in world order.
    #[search("pick", "under", "point", "free", "query")]
    fn hitbox_at(
        overlaps: &Overlaps, world: &World, effort: &Effort;
        object: ObjectKey, position: DVec2, radius: f64, tag: &str, layer: &str
    ) -> (result: bool, other: ObjectKey) {
        Ok(Query::new((overlaps, world, effort), object, [tag, layer])?.first(Some(circle(position, radius)?)))
    }

    /// The objects whose hitboxes reach into a circle, but for `object`, in world order.
    #[search("near", "radius", "area", "explosion", "query")]
    fn hitboxes_in_circle(
        overlaps: &Overlaps, world: &World, effort: &Effort, draft: &Draft;
        object: ObjectKey, position: DVec2, radius: f64 = 16.0, tag: &str, layer: &str
    ) -> (result: NewList<ObjectKey>) {
        Ok(Query::new((overlaps, world, effort), object, [tag, layer])?.all(Some(circle(position, radius)?), draft))
    }

    /// The objects whose hitboxes reach into a box around `position`, but for `object`, in world order.
    #[search("rectangle", "area", "region", "select", "query")]
    fn hitboxes_in_box(
        overlaps: &Overlaps, world: &World, effort: &Effort, draft: &Draft;
        object: ObjectKey, position: DVec2, size: DVec2, rotation: f64, tag: &str, layer: &str
    ) -> (result: NewList<ObjectKey>) {
        let shape = Shape::rectangle(position, size, rotation).ok_or(OUT_OF_REACH)?;
        Ok(Query::new((overlaps, world, effort), object, [tag, layer])?.all(Some(shape), draft))
    }

    /// Finds the first hitbox on a line between two places in the world, or within `radius` of it, but for that of
    /// `object`. One that the line begins in is hit at once.
    #[search("raycast", "line of sight", "hitscan", "laser", "sweep")]
    fn cast_at_hitboxes(
        overlaps: &Overlaps, world: &World, effort: &Effort;
        object: ObjectKey, from: DVec2, to: DVec2, radius: f64, tag: &str, layer: &str
    ) -> (hit: bool, other: ObjectKey, point: DVec2, normal: DVec2, distance: f64) {
        let (start, end, travel) = (circle(from, radius)?.hull(), circle(to, radius)?, to - from);
        let mut first: Option<(f64, Spot, ObjectKey)> = None;
        Query::new((overlaps, world, effort), object, [tag, layer])?.near(end.way(travel), |other, shape| {
            let hull = shape.hull();
            let (gap, spot) = start.gap(&hull);
            if let Some((part, spot)) = if gap < -DEEP { Some((0.0, spot)) } else { start.cast(travel, &hull) }
                && first.is_none_or(|(least, _, it)| (part, world.index(other)) < (least, world.index(it)))
            {
                first = Some((part, spot, other));
            }
        });
        let (part, spot, other) = first.unwrap_or((1.0, Spot { point: to, normal: DVec2::ZERO }, ObjectKey::default()));
        Ok((first.is_some(), other, spot.point, spot.normal, travel.length() * part))
    }
}
