//! The shapes of objects, where Tiled shows them, and as colliders.

use std::f64::consts::{PI, TAU};

use glam::{DAffine2, DMat2, DVec2};

use super::node::Node;
use super::{point, tidy};
use crate::documents::ObjectValues;
use crate::import::Result;
use crate::physics::{SMALLEST, check_polygon};
use crate::tiles::{Grid, Orientation};
use crate::value::{Table, Value};

/// How many corners stand for a round outline.
const ROUND_CORNERS: u32 = 24;
/// How thick a line is where it blocks, in pixels.
const THICKNESS: f64 = 1.0;

/// From an object's numbers to the pixels where it is shown. On an isometric grid they count along its two axes.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    axes: DMat2,
    /// Where the top of cell (0, 0) is.
    pub origin: DVec2,
}

impl Projection {
    pub(super) const FLAT: Self = Self { axes: DMat2::IDENTITY, origin: DVec2::ZERO };

    pub(super) fn of(grid: &Grid, isometric_origin: DVec2) -> Self {
        let right = grid.size() / (2.0 * grid.size().y);
        let isometric = Self { axes: DMat2::from_cols(right, right.with_x(-right.x)), origin: isometric_origin };
        if grid.orientation == Orientation::Isometric { isometric } else { Self::FLAT }
    }

    /// From an object's own upright pixels, which begin at its `x` and `y`.
    pub(super) fn frame(&self, object: Node) -> Result<DAffine2> {
        let position = self.origin + self.axes * object.pair(["x", "y"], 0.0)?;
        Ok(DAffine2::from_angle_translation(object.number("rotation")?.unwrap_or(0.0).to_radians(), position))
    }
}

/// An object's shape, around its center.
pub(super) struct Outline {
    pub form: Form,
    /// The middle of a rectangle or an ellipse, and else the object's own place.
    pub center: DVec2,
    pub degrees: f64,
}

pub(super) enum Form {
    Point,
    Box(DVec2),
    Capsule(DVec2),
    Circle(f64),
    Polygon(Vec<DVec2>),
    Line(Vec<DVec2>),
}

impl Outline {
    pub(super) fn of(object: Node, projection: &Projection) -> Result<Self> {
        let points = |key| -> Result<Vec<DVec2>> {
            let mut points =
                object.list(key, "point")?.iter().map(|it| it.pair(["x", "y"], 0.0)).collect::<Result<Vec<_>>>()?;
            points.dedup();
            Ok(points)
        };
        let (size, is) =
            (object.pair(["width", "height"], 0.0)?, |key| object.flag(key).map(Option::unwrap_or_default));
        let (mut middle, size) = (size / 2.0, size.abs());
        let mut form = if object.has("polygon") {
            let mut corners = points("polygon")?;
            corners.truncate(corners.len() - usize::from(corners.len() > 1 && corners.first() == corners.last()));
            Form::Polygon(corners)
        } else if object.has("polyline") {
            Form::Line(points("polyline")?)
        } else if is("point")? || size.min_element() < SMALLEST {
            Form::Point
        } else if is("ellipse")? && size.x == size.y {
            Form::Circle(size.x / 2.0)
        } else if is("ellipse")? {
            Form::Polygon(round(size / 2.0, DVec2::ZERO))
        } else if is("capsule")? {
            Form::Capsule(size)
        } else {
            Form::Box(size)
        };
        if object.has("polygon") || object.has("polyline") {
            middle = DVec2::ZERO;
        }
        if projection.axes != DMat2::IDENTITY && !matches!(form, Form::Point) {
            let points = form.points().into_iter().map(|point| projection.axes * point).collect();
            form = if matches!(form, Form::Line(_)) { Form::Line(points) } else { Form::Polygon(points) };
        }
        let center = projection.frame(object)?.transform_point2(projection.axes * middle);
        Ok(Self { form, center, degrees: object.number("rotation")?.unwrap_or(0.0) })
    }

    /// Its points where Tiled shows them.
    pub(super) fn placed(&self) -> Vec<DVec2> {
        self.place(self.form.points())
    }

    fn place(&self, points: Vec<DVec2>) -> Vec<DVec2> {
        let frame = DAffine2::from_angle_translation(self.degrees.to_radians(), self.center);
        points.into_iter().map(|point| frame.transform_point2(point).map(tidy)).collect()
    }

    /// The polygons that block as it does, where Tiled shows it.
    pub(super) fn polygons(&self) -> Vec<Vec<DVec2>> {
        self.form.polygons().into_iter().map(|points| self.place(points)).collect()
    }
}

/// Points around an ellipse whose halves are drawn apart by twice `stretch`.
fn round(radii: DVec2, stretch: DVec2) -> Vec<DVec2> {
    let turns =
        (0..ROUND_CORNERS).map(|step| DVec2::from_angle((f64::from(step) * TAU + PI) / f64::from(ROUND_CORNERS)));
    turns.map(|turn| turn * radii + turn.signum() * stretch).collect()
}

impl Form {
    fn points(&self) -> Vec<DVec2> {
        match *self {
            Self::Point => vec![DVec2::ZERO],
            Self::Box(size) => {
                [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|it| size * DVec2::from(it)).into()
            }
            Self::Capsule(size) => round(DVec2::splat(size.min_element() / 2.0), (size - size.min_element()) / 2.0),
            Self::Circle(radius) => round(DVec2::splat(radius), DVec2::ZERO),
            Self::Polygon(ref points) | Self::Line(ref points) => points.clone(),
        }
    }

    fn polygons(&self) -> Vec<Vec<DVec2>> {
        let band = |ends: &[DVec2]| {
            let aside = (ends[1] - ends[0]).normalize_or_zero().perp() * THICKNESS / 2.0;
            vec![ends[0] - aside, ends[1] - aside, ends[1] + aside, ends[0] + aside]
        };
        match self {
            Self::Point => Vec::new(),
            Self::Line(points) => points.windows(2).map(band).collect(),
            _ => vec![self.points()],
        }
    }

    /// The keys of each collider that it takes, or why it can be none.
    pub(super) fn colliders(&self) -> std::result::Result<Vec<Table>, String> {
        let collider = |shape: &str, key: &str, measure| {
            vec![Table::from([("shape".into(), shape.into()), (key.into(), measure)])]
        };
        match *self {
            Self::Box(size) => Ok(collider("box", "size", point(size))),
            Self::Capsule(size) => Ok(collider("capsule", "size", point(size))),
            Self::Circle(radius) => Ok(collider("circle", "radius", Value::number(radius.max(SMALLEST)))),
            _ => {
                let polygons = self.polygons().into_iter().map(|points| sound(&points));
                let points = |it: Vec<[f64; 2]>| Value::List(it.into_iter().map(Value::vec2).collect());
                let colliders = polygons.map(|it| Ok(collider("polygon", "points", points(it?))));
                Ok(colliders.collect::<std::result::Result<Vec<_>, String>>()?.concat())
            }
        }
    }
}

/// The points as files have them, or why they are no polygon that can block.
pub(super) fn sound(points: &[DVec2]) -> std::result::Result<Vec<[f64; 2]>, String> {
    let points: Vec<_> = points.iter().map(|point| point.to_array().map(tidy)).collect();
    check_polygon(&points).map(|()| points)
}

/// Names them `main`, `main-2` and so on. Each gets the switch, if there is one.
pub(super) fn add_colliders(values: &mut ObjectValues, colliders: Vec<Table>, switch: Option<&str>) {
    for (index, mut collider) in colliders.into_iter().enumerate() {
        collider.extend(switch.map(|key| (key.to_owned(), true.into())));
        values.set(
            &["colliders", &if index == 0 { "main".into() } else { format!("main-{}", index + 1) }],
            Value::Table(collider),
        );
    }
}
