//! The convex shapes of rapier's that a stored shape is made of.

use std::collections::VecDeque;

use glam::{DVec2, Vec2};
use rapier2d::parry::shape::TriMesh;
use rapier2d::parry::transformation::hertel_mehlhorn;
use rapier2d::prelude::SharedShape;
use smallvec::{SmallVec, smallvec};
use spindle_formats::physics::{LARGEST, SMALLEST, Shape};

const REMEMBERED: usize = 16;

type Pieces = SmallVec<[SharedShape; 1]>;

/// The pieces of the last few shapes. A crowd shares them, and so they stay in the processor's cache through a step.
#[derive(Clone, Debug, Default)]
pub(super) struct RecentPieces(VecDeque<(Shape, DVec2, Pieces)>);

impl RecentPieces {
    pub(super) fn of(&mut self, shape: &Shape, scale: DVec2) -> Option<Pieces> {
        if let Some((.., known)) = self.0.iter().find(|it| it.1 == scale && it.0 == *shape) {
            return Some(known.clone());
        }
        let new = pieces(shape, scale)?;
        self.0.truncate(REMEMBERED - 1);
        self.0.push_front((shape.clone(), scale, new.clone()));
        Some(new)
    }
}

/// The convex pieces of a stretched shape, and none if nothing is left of it or it is beyond measure.
pub(super) fn pieces(shape: &Shape, scale: DVec2) -> Option<Pieces> {
    let half = |size: [f64; 2]| {
        let size = (DVec2::from(size) * scale).abs();
        size.to_array().iter().all(|it| (SMALLEST..=2.0 * LARGEST).contains(it)).then(|| size.as_vec2() / 2.0)
    };
    Some(smallvec![match *shape {
        Shape::Box(size) => half(size).map(|half| SharedShape::cuboid(half.x, half.y))?,
        Shape::Circle(radius) => SharedShape::ball(half([radius * 2.0; 2])?.max_element()),
        Shape::Capsule(size) => {
            let half = half(size)?;
            let (radius, end) = (half.min_element(), half - half.min_element());
            if end.max_element() < SMALLEST as f32 {
                SharedShape::ball(radius)
            } else {
                SharedShape::capsule(-end, end, radius)
            }
        }
        Shape::Polygon(ref points) => {
            let points = points.iter().map(|&point| DVec2::from(point));
            half((points.clone().reduce(DVec2::max)? - points.clone().reduce(DVec2::min)?).into())?;
            return convex_pieces(points.map(|point| (point * scale).as_vec2()).collect());
        }
    }])
}

/// The corners of each convex piece of a sound polygon.
pub(crate) fn convex_parts(points: &[[f64; 2]]) -> Vec<Vec<DVec2>> {
    let pieces = convex_pieces(points.iter().map(|&point| DVec2::from(point).as_vec2()).collect());
    let corners =
        |piece: SharedShape| Some(piece.as_convex_polygon()?.points().iter().map(|it| it.as_dvec2()).collect());
    pieces.into_iter().flatten().filter_map(corners).collect()
}

fn convex_pieces(mut points: Vec<Vec2>) -> Option<Pieces> {
    let area = |points: &[Vec2]| -> f64 {
        points.windows(2).map(|ends| (ends[0] - points[0]).as_dvec2().perp_dot((ends[1] - points[0]).as_dvec2())).sum()
    };
    if area(&points) < 0.0 {
        points.reverse();
    }
    let mesh = TriMesh::from_polygon(points)?;
    let pieces = hertel_mehlhorn(mesh.vertices(), mesh.indices()).into_iter().filter(|piece| area(piece) > SMALLEST);
    Some(pieces.filter_map(SharedShape::convex_polyline).collect::<Pieces>()).filter(|it| !it.is_empty())
}
