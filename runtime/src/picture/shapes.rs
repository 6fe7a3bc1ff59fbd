//! Shapes with smooth edges. The renderer works each edge out from its distance, so they are sharp at any size.

use earcut::Earcut;
use glam::{DAffine2, DVec2};
use spindle_formats::Color;
use spindle_formats::drawing::ShapeKind;

use super::draw_list::{Paint, Quad, narrow};
use super::geometry::Area;
use super::pen::Pen;
use crate::state::State;
use crate::world::{ObjectKey, Shape};

/// How far a smooth edge may reach beyond its shape, in pixels of the screen.
const MARGIN: f64 = 1.0;

/// How a rectangle or an ellipse is colored. Its border lies inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub fill: Color,
    pub border: Color,
    pub border_width: f64,
}

impl Style {
    pub fn filled(fill: Color) -> Self {
        Self { fill, border: Color::CLEAR, border_width: 0.0 }
    }
}

/// The points of the polygon or line that is being drawn, on the screen, and the room that it takes to fill one.
#[derive(Default)]
pub(super) struct Corners {
    points: Vec<[f64; 2]>,
    cutter: Earcut<f64>,
    triangles: Vec<u32>,
}

impl std::fmt::Debug for Corners {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.points.fmt(f)
    }
}

impl Pen<'_> {
    /// A rectangle whose corners are rounded by `radius`.
    pub fn rectangle(&mut self, area: Area, radius: f64, style: Style) {
        self.smooth(Paint::Rectangle, area, radius, style);
    }

    pub fn ellipse(&mut self, area: Area, style: Style) {
        self.smooth(Paint::Ellipse, area, 0.0, style);
    }

    fn smooth(&mut self, paint: Paint, area: Area, radius: f64, style: Style) {
        let DAffine2 { matrix2, .. } = self.transform;
        let stretch = DVec2::new(matrix2.x_axis.length(), matrix2.y_axis.length());
        let own = area.size().abs();
        let (size, scale) = (own * stretch, stretch.min_element());
        // `max` makes 0 of NaN.
        let length = |length: f64| (length * scale).max(0.0).min(size.min_element() / 2.0) as f32;
        let detail = [size.x as f32, size.y as f32, length(radius), length(style.border_width)];
        let quad =
            self.ink.apply(Quad { paint, detail, accent: self.ink.mix(style.border), ..Quad::default() }, style.fill);
        if size.min_element() > 0.0 && (quad.color[3] > 0 || quad.accent[3] > 0) {
            let area = Area::sized(area.center() - own / 2.0, own).grown(MARGIN / stretch);
            self.list.place(&self.transform, area, quad);
        }
    }

    /// A line through some points, with round ends and corners. It does not overlap itself where it bends.
    pub fn line(&mut self, points: impl Iterator<Item = DVec2>, closed: bool, width: f64, color: Color) {
        let reach = (width * self.scale() / 2.0) as f32;
        if reach > 0.0 && self.take(points, closed) {
            self.strokes(Quad { paint: Paint::Stroke, detail: [reach; 4], ..Quad::default() }, closed, color);
        }
    }

    /// Fills a polygon. It may be concave, but should not cross itself.
    pub fn polygon(&mut self, points: impl Iterator<Item = DVec2>, color: Color) {
        let fill = self.ink.apply(Quad::default(), color);
        if fill.color[3] == 0 || !self.take(points, true) {
            return;
        }
        let Corners { points, cutter, triangles } = &mut self.list.corners;
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        if edges.map(|(&from, &to)| DVec2::from(from).perp_dot(to.into())).sum::<f64>() < 0.0 {
            points.reverse();
        }
        cutter.earcut_slice(points, &[], triangles);
        for first in (0..triangles.len()).step_by(3) {
            let Corners { points, triangles, .. } = &self.list.corners;
            let corners = [0, 1, 2, 2].map(|corner| narrow(points[triangles[first + corner] as usize].into()));
            self.list.add_near(0.0, Quad { corners, ..fill });
        }
        self.strokes(Quad { paint: Paint::Fringe, ..Quad::default() }, true, color);
    }

    /// Notes some points as they lie on the screen, none twice in a row. Returns whether they can be drawn and seen.
    fn take(&mut self, points: impl Iterator<Item = DVec2>, closed: bool) -> bool {
        let taken = &mut self.list.corners.points;
        taken.clear();
        taken.extend(points.map(|point| narrow(self.transform.transform_point2(point)).map(f64::from)));
        taken.dedup();
        if closed && taken.first() == taken.last() {
            taken.pop();
        }
        taken.len() > usize::from(closed) * 2 && taken.as_flattened().iter().all(|half| half.is_finite())
    }

    fn strokes(&mut self, quad: Quad, closed: bool, color: Color) {
        let (quad, count) = (self.ink.apply(quad, color), self.list.corners.points.len());
        // A line of one point is a dot.
        let pieces = if closed { count } else { (count - 1).max(1) };
        for piece in (0..pieces).filter(|_| quad.color[3] > 0) {
            let index = |step: usize| match closed {
                true => (piece + count + step - 1) % count,
                false => (piece + step).clamp(1, count) - 1,
            };
            let corners = [0, 1, 2, 3].map(|step| narrow(self.list.corners.points[index(step)].into()));
            self.list.add_near(quad.detail[0] + MARGIN as f32, Quad { corners, ..quad });
        }
    }
}

impl Shape {
    /// None for one without points.
    pub(super) fn extent(&self) -> Option<Area> {
        let outline = self.outline_width.max(0.0);
        let (area, reach) = match self.kind {
            ShapeKind::Rectangle | ShapeKind::Ellipse => (Area::centered(self.size.abs()), outline / 2.0),
            ShapeKind::Polygon => (Area::around(self.points.iter())?, outline / 2.0),
            ShapeKind::Line => (Area::around(self.points.iter())?, self.width.max(0.0) / 2.0 + outline),
        };
        Some(area.grown(DVec2::splat(reach)))
    }
}

pub(super) fn draw(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some((shape, area)) = state.world.parts.shapes.get(key).and_then(|it| Some((it, it.extent()?))) else { return };
    let (pen, outline) = (&mut pen.blended(shape.blend), shape.outline_width.max(0.0));
    let style = Style { fill: shape.color, border: shape.outline_color, border_width: outline };
    match shape.kind {
        ShapeKind::Rectangle if shape.corner_radius > 0.0 => {
            pen.rectangle(area, shape.corner_radius + outline / 2.0, style)
        }
        ShapeKind::Rectangle => pen.rectangle(area, 0.0, style),
        ShapeKind::Ellipse => pen.ellipse(area, style),
        ShapeKind::Polygon => {
            pen.polygon(shape.points.iter(), shape.color);
            pen.line(shape.points.iter(), true, outline, shape.outline_color);
        }
        ShapeKind::Line => {
            if outline > 0.0 {
                pen.line(shape.points.iter(), false, shape.width + 2.0 * outline, shape.outline_color);
            }
            pen.line(shape.points.iter(), false, shape.width, shape.color);
        }
    }
}
