//! Convex shapes in the world, with exact distances and sweeps between them.
//!
//! Rapier's own shape casts iterate in single precision, and their normals are noisy enough to stall a character on
//! flat ground. In two dimensions the exact answer is a few rays against edges and circles.

use glam::DVec2;
use rapier2d::math::Pose as Frame;
use rapier2d::parry::shape::TypedShape;
use rapier2d::prelude::Collider;
use smallvec::{SmallVec, smallvec};

use crate::world::direction;

/// Shapes that overlap by less than this across their way merely brush past each other.
const BRUSH: f64 = 0.001;

/// All that lies within `radius` of a point, a line or a convex polygon, whose corners go clockwise on the screen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hull {
    corners: SmallVec<[DVec2; 4]>,
    radius: f64,
}

/// Where one hull meets another, or is nearest to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub point: DVec2,
    /// Out of the other hull.
    pub normal: DVec2,
}

#[derive(Clone, Copy)]
struct Edge {
    from: DVec2,
    along: DVec2,
    length: f64,
}

impl Edge {
    fn outward(&self) -> DVec2 {
        -self.along.perp()
    }

    fn nearest(&self, point: DVec2) -> DVec2 {
        self.from + self.along * (point - self.from).dot(self.along).clamp(0.0, self.length)
    }
}

impl Spot {
    /// As the other hull has it.
    pub(crate) fn reversed(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

impl Hull {
    pub(crate) fn circle(center: DVec2, radius: f64) -> Self {
        Self { corners: smallvec![center], radius }
    }

    /// `turn` is the direction of its width.
    pub(crate) fn rectangle(center: DVec2, half: DVec2, turn: DVec2) -> Self {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Self { corners: corners.map(|sign| center + turn.rotate(half * DVec2::from(sign))).into(), radius: 0.0 }
    }

    /// A convex polygon, whose corners may go either way around.
    pub(super) fn polygon(mut corners: SmallVec<[DVec2; 4]>) -> Self {
        if corners.windows(2).map(|ends| (ends[0] - corners[0]).perp_dot(ends[1] - corners[0])).sum::<f64>() < 0.0 {
            corners.reverse();
        }
        Self { corners, radius: 0.0 }
    }

    /// The point that it is, if it is no more.
    pub(super) fn point(&self) -> Option<DVec2> {
        (self.corners.len() == 1 && self.radius == 0.0).then(|| self.corners[0])
    }

    pub(super) fn of(collider: &Collider) -> Self {
        Self::placed(collider, collider.position())
    }

    /// The collider's shape, somewhere else.
    pub(super) fn placed(collider: &Collider, frame: &Frame) -> Self {
        let (center, rotation) = (frame.translation.as_dvec2(), frame.rotation);
        let turn = DVec2::new(rotation.re.into(), rotation.im.into());
        let rounded = |corners: &[glam::Vec2], radius: f32| Self {
            corners: corners.iter().map(|corner| center + turn.rotate(corner.as_dvec2())).collect(),
            radius: radius.into(),
        };
        match collider.shape().as_typed_shape() {
            TypedShape::Cuboid(cuboid) => Self::rectangle(center, cuboid.half_extents.as_dvec2(), turn),
            TypedShape::Ball(ball) => Self::circle(center, ball.radius.into()),
            TypedShape::Capsule(capsule) => rounded(&[capsule.segment.a, capsule.segment.b], capsule.radius),
            TypedShape::ConvexPolygon(polygon) => rounded(polygon.points(), 0.0),
            _ => unreachable!("colliders are made of no other shapes"),
        }
    }

    pub(crate) fn moved(&self, by: DVec2) -> Self {
        Self { corners: self.corners.iter().map(|&corner| corner + by).collect(), radius: self.radius }
    }

    /// Points around it, near enough to each other to draw it.
    pub(crate) fn outline(&self) -> Vec<DVec2> {
        if self.radius == 0.0 {
            return self.corners.to_vec();
        }
        let farthest = |way: DVec2| self.corners.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        let ways = (0..48).map(|step| direction((f64::from(step) + 0.5) * 7.5));
        ways.filter_map(|way| Some(farthest(way)? + way * self.radius)).collect()
    }

    /// Its least and its greatest corner, with a margin.
    pub(super) fn bounds(&self, margin: f64) -> [DVec2; 2] {
        let far = |direction| self.reach(direction) + margin;
        [-DVec2::new(far(DVec2::NEG_X), far(DVec2::NEG_Y)), DVec2::new(far(DVec2::X), far(DVec2::Y))]
    }

    /// How far it goes in a direction, from the world's origin.
    pub(super) fn reach(&self, direction: DVec2) -> f64 {
        let farther = |far: f64, corner: &DVec2| if corner.dot(direction) > far { corner.dot(direction) } else { far };
        self.corners.iter().fold(f64::MIN, farther) + self.radius
    }

    fn edges(&self) -> impl Iterator<Item = Edge> {
        let ends = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        ends.filter(|(from, to)| from != to).map(|(&from, &to)| {
            let length = from.distance(to);
            Edge { from, along: (to - from) / length, length }
        })
    }

    /// How far it is from another, which is negative where they overlap.
    pub(crate) fn gap(&self, other: &Self) -> (f64, Spot) {
        let radii = self.radius + other.radius;
        let mut widest = (f64::MIN, DVec2::NEG_Y);
        for normal in other.edges().map(|edge| edge.outward()).chain(self.edges().map(|edge| -edge.outward())) {
            let gap = -self.reach(-normal) - other.reach(normal);
            if gap > widest.0 {
                widest = (gap, normal);
            }
        }
        // Where the polygons are apart, their nearest points may be two corners, which no edge's normal joins.
        if widest.0 + radii >= 0.0 || self.corners.len() + other.corners.len() <= 4 {
            let apart = self.nearest(other);
            let gap = apart.try_normalize().map(|normal| (-self.reach(-normal) - other.reach(normal), normal));
            widest = gap.filter(|&(gap, _)| gap > widest.0 + 1e-9).unwrap_or(widest);
        }
        let (gap, normal) = if widest.0 == f64::MIN { (-radii, widest.1) } else { widest };
        (gap, self.spot(other, normal))
    }

    /// The shortest way from the outline of the other's polygon to that of its own.
    fn nearest(&self, other: &Self) -> DVec2 {
        let ways = |from: &Self, to: &Self, sign: f64, shortest: DVec2| {
            let ways = from.edges().flat_map(|edge| to.corners.iter().map(move |&it| (it - edge.nearest(it)) * sign));
            ways.fold(shortest, |a, b| if b.length_squared() < a.length_squared() { b } else { a })
        };
        ways(self, other, -1.0, ways(other, self, 1.0, self.corners[0] - other.corners[0]))
    }

    /// The middle of where the two face each other along a normal, on the other's surface.
    pub(super) fn spot(&self, other: &Self, normal: DVec2) -> Spot {
        let across = normal.perp();
        let face = |hull: &Self, outward: DVec2| {
            let front = hull.reach(outward) - hull.radius - 0.01;
            let corners = hull.corners.iter().filter(|corner| corner.dot(outward) >= front);
            corners.map(|it| it.dot(across)).fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)])
        };
        let (own, others) = (face(self, -normal), face(other, normal));
        let middle = f64::midpoint(own[0].max(others[0]), own[1].min(others[1]));
        Spot { point: across * middle + normal * other.reach(normal) + 0.0, normal: normal + 0.0 }
    }

    /// The part of `travel` after which it meets another. It does not meet one that it overlaps from the start.
    pub(crate) fn cast(&self, travel: DVec2, other: &Self) -> Option<(f64, Spot)> {
        let (radius, across) = (self.radius + other.radius, travel.try_normalize()?.perp());
        if [across, -across].into_iter().any(|side| self.reach(side) + other.reach(-side) < BRUSH) {
            return None;
        }
        // They meet when the last of the lines that part them is closed: a face of either, or one between two corners.
        let mut last: Option<(f64, DVec2)> = None;
        let mut parting = |normal: DVec2| {
            let (gap, closing) = (-self.reach(-normal) - other.reach(normal), -travel.dot(normal));
            if gap > -BRUSH && closing > 1e-12 && last.is_none_or(|(part, _)| gap / closing > part + 1e-12) {
                last = Some((gap / closing, normal));
            }
            gap > -BRUSH && gap > closing
        };
        let faces = other.edges().map(|edge| edge.outward()).chain(self.edges().map(|edge| -edge.outward()));
        let corners = self.corners.iter().filter(|_| radius > 0.0).flat_map(|&own| {
            other.corners.iter().filter_map(move |&corner| entry_into_circle(own - corner, travel, radius))
        });
        if faces.chain(corners).any(&mut parting) {
            return None;
        }
        let (part, normal) = last?;
        let part = if part > 0.0 { part } else { 0.0 };
        Some((part, self.moved(travel * part).spot(other, normal)))
    }
}

/// The normal where a line from `start` enters a circle around the origin.
fn entry_into_circle(start: DVec2, travel: DVec2, radius: f64) -> Option<DVec2> {
    let forward = travel.normalize();
    let aside = start.dot(forward.perp()) / radius;
    (aside.abs() < 1.0).then(|| forward.perp() * aside - forward * (1.0 - aside * aside).sqrt())
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use rapier2d::prelude::ColliderBuilder;

    use super::*;

    fn vector(rng: &mut Rng, most: f32) -> glam::Vec2 {
        (glam::Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * most
    }

    fn collider(rng: &mut Rng) -> Collider {
        let size = vector(rng, 20.0).abs() + 1.0;
        let builder = match rng.u8(..4) {
            0 => ColliderBuilder::ball(size.x),
            1 => ColliderBuilder::capsule_y(size.x, size.y),
            2 => ColliderBuilder::cuboid(size.x, size.y),
            _ => ColliderBuilder::convex_hull(&[(); 6].map(|()| vector(rng, 20.0))).unwrap(),
        };
        builder.translation(vector(rng, 50.0)).rotation(rng.f32() * 6.0).build()
    }

    /// How far apart two colliders are along a direction out of `b`, by the farthest points that rapier gives for them.
    fn gap_along(a: &Collider, b: &Collider, normal: DVec2) -> f64 {
        let farthest = |it: &Collider, way: DVec2| {
            it.shape().as_support_map().unwrap().support_point(it.position(), way.as_vec2()).as_dvec2()
        };
        (farthest(a, -normal) - farthest(b, normal)).dot(normal)
    }

    /// That is what the distance of convex shapes is. Rapier's own search for it stops too soon to compare with.
    #[test]
    fn the_gap_between_hulls_is_the_widest_in_any_direction() {
        for seed in 0..1000 {
            let rng = &mut Rng::with_seed(seed);
            let (a, b) = (collider(rng), collider(rng));
            let (gap, Spot { normal, .. }) = Hull::of(&a).gap(&Hull::of(&b));
            assert!((gap - gap_along(&a, &b, normal)).abs() < 0.001, "seed {seed}");
            for way in (0..720).map(|step| direction(f64::from(step) / 2.0)) {
                assert!(gap_along(&a, &b, way) < gap + 0.001, "seed {seed}: wider along {way}");
            }
        }
    }

    #[test]
    fn a_cast_stops_where_the_gap_first_closes() {
        let mut hits = 0;
        for seed in 0..1000 {
            let rng = &mut Rng::with_seed(seed);
            let (a, b, travel) = (Hull::of(&collider(rng)), Hull::of(&collider(rng)), vector(rng, 120.0).as_dvec2());
            let (gap_after, hit) = (|part: f64| a.moved(travel * part).gap(&b), a.cast(travel, &b));
            if gap_after(0.0).0 < 0.0 {
                assert_eq!(hit, None, "seed {seed}");
                continue;
            }
            let free = hit.map_or(1.0, |(part, _)| part);
            assert!((0..=30).all(|it| gap_after(free * f64::from(it) / 30.0).0 > -0.002), "seed {seed}");
            if let Some((part, spot)) = hit {
                hits += 1;
                assert!(gap_after(part).0.abs() < 1e-6, "seed {seed}");
                assert!(Hull::circle(spot.point, 0.0).gap(&b).0.abs() < 0.01, "seed {seed}");
            }
        }
        assert!(hits > 100);
    }
}
