//! What a stored collider, hitbox or joint means, and when it is sound. The compiler reports the flaws; the run builds the rest.

use indexmap::IndexSet;

use crate::diagnostic::did_you_mean;
use crate::documents::{Settings, is_id};
use crate::pack::{Object, Part};
use crate::schema::{Component, Property};
use crate::types::{Constant, Datum};

/// The layer that every project has.
pub const DEFAULT_LAYER: &str = "default";
/// How many layers a project can add to that.
pub const MOST_LAYERS: usize = 31;
/// The least size of a shape, in pixels.
pub const SMALLEST: f64 = 0.01;
/// The greatest size of a shape, in pixels.
pub const LARGEST: f64 = 1_000_000.0;
const MOST_POINTS: usize = 256;

type Point = [f64; 2];

/// What is wrong with a part, and at which of its keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    pub property: Property,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Box(Point),
    Circle(f64),
    Capsule(Point),
    /// It has an area, and does not cross itself.
    Polygon(Vec<Point>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Collider<'a> {
    pub shape: Shape,
    pub offset: Point,
    pub rotation: f64,
    pub enabled: bool,
    pub sensor: bool,
    pub one_way: bool,
    pub friction: f64,
    pub bounce: f64,
    /// One bit.
    pub layer: u32,
    pub mask: u32,
    pub tags: TagFilter<'a>,
}

/// The physics layers that something is on and those that it meets, a bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layering {
    pub layer: u32,
    pub mask: u32,
}

/// Which objects something meets, by their tags. Both are lists of texts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TagFilter<'a> {
    only: &'a [Constant],
    ignore: &'a [Constant],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    pub kind: JointKind,
    pub anchor: Point,
    pub limits: Option<[f64; 2]>,
    pub motor_speed: Option<f64>,
    pub collide: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    Pin,
    Slider { axis: Point },
    Spring { other_anchor: Point, length: Option<f64>, stiffness: f64, damping: f64 },
}

/// The project's layers from a text with spaces or commas between them: each once, and as many as there is room for.
pub fn layers(names: &str) -> Vec<String> {
    let words = names.split(|letter: char| letter == ',' || letter.is_whitespace());
    let names: IndexSet<_> = words.filter(|&name| is_id(name) && name != DEFAULT_LAYER).collect();
    names.into_iter().take(MOST_LAYERS).map(str::to_owned).collect()
}

fn layer(name: &str, settings: &Settings) -> Result<u32, String> {
    let layers = || [DEFAULT_LAYER].into_iter().chain(settings.physics_layers.iter().take(MOST_LAYERS).map(|it| &**it));
    layers().position(|layer| layer == name).map(|index| 1 << index).ok_or_else(|| {
        let hint = did_you_mean(name, layers()).unwrap_or_else(|| "add it to the project's physics layers".to_owned());
        format!("there is no physics layer `{name}`: {hint}")
    })
}

/// A bit for each of these layers, and all bits if there are none.
pub fn mask<'a>(mut names: impl Iterator<Item = &'a str>, settings: &Settings) -> Result<u32, String> {
    let bits = names.try_fold(0, |bits, name| layer(name, settings).map(|bit| bits | bit))?;
    Ok(if bits == 0 { u32::MAX } else { bits })
}

impl Layering {
    /// That of an object's hitbox, if it has one.
    pub fn of_hitbox(object: &Object, settings: &Settings) -> Option<Result<Self, Flaw>> {
        let part = object.parts.iter().find(|part| part.component == Component::Hitbox)?;
        let layer = layer(text(part, Property::HitboxLayer), settings).map_err(flaw(Property::HitboxLayer));
        let mask = mask(texts(list(part, Property::HitboxMask)), settings).map_err(flaw(Property::HitboxMask));
        Some(layer.and_then(|layer| Ok(Self { layer, mask: mask? })))
    }

    pub fn meets(self, other: Self) -> bool {
        self.layer & other.mask != 0 && other.layer & self.mask != 0
    }
}

impl<'a> TagFilter<'a> {
    pub fn of(collider: &'a Part) -> Self {
        Self { only: list(collider, Property::OnlyTags), ignore: list(collider, Property::IgnoreTags) }
    }

    pub fn admits(self, tags: &[String]) -> bool {
        let has_one_of = |names| texts(names).any(|name| tags.iter().any(|tag| tag == name));
        (self.only.is_empty() || has_one_of(self.only)) && !has_one_of(self.ignore)
    }
}

fn text(part: &Part, property: Property) -> &str {
    if let Datum::Text(text) = part.get(property) { text } else { "" }
}

fn list(part: &Part, property: Property) -> &[Constant] {
    if let Datum::List(items) = part.get(property) { items } else { &[] }
}

fn texts(items: &[Constant]) -> impl Iterator<Item = &str> {
    items.iter().filter_map(|item| if let Constant::Text(text) = item { Some(&**text) } else { None })
}

fn switch(part: &Part, property: Property) -> bool {
    part.get(property) == Datum::Bool(true)
}

fn flaw(property: Property) -> impl Fn(String) -> Flaw {
    move |message| Flaw { property, message }
}

/// The halves of a vec2, or a float twice. The compiler refuses what is out of range, but a pack may be damaged.
fn pair(part: &Part, property: Property) -> Result<Point, Flaw> {
    let [least, most] = property.spec().range.unwrap_or([f64::MIN, f64::MAX]);
    let pair = match part.get(property) {
        Datum::Float(number) => Some([number; 2]),
        Datum::Vec2(pair) => Some(pair),
        _ => None,
    };
    pair.filter(|pair| pair.iter().all(|number| (least..=most).contains(number)))
        .ok_or_else(|| flaw(property)(format!("`{}` is out of range", property.spec().key)))
}

fn number(part: &Part, property: Property) -> Result<f64, Flaw> {
    pair(part, property).map(|[number, _]| number)
}

impl<'a> Collider<'a> {
    pub fn read(part: &'a Part, settings: &Settings) -> Result<Self, Flaw> {
        for property in [Property::OnlyTags, Property::IgnoreTags] {
            if let Some(tag) = texts(list(part, property)).find(|tag| !is_id(tag)) {
                return Err(flaw(property)(format!("`{tag}` is no tag: those are letters, digits, `-` and `_`")));
            }
        }
        Ok(Self {
            shape: match text(part, Property::ColliderShape) {
                "circle" => Shape::Circle(number(part, Property::ColliderRadius)?),
                "capsule" => Shape::Capsule(pair(part, Property::ColliderSize)?),
                "polygon" => polygon(list(part, Property::ColliderPoints)).map_err(flaw(Property::ColliderPoints))?,
                _ => Shape::Box(pair(part, Property::ColliderSize)?),
            },
            offset: pair(part, Property::ColliderOffset)?,
            rotation: number(part, Property::ColliderRotation)?,
            enabled: switch(part, Property::ColliderEnabled),
            sensor: switch(part, Property::Sensor),
            one_way: switch(part, Property::OneWay),
            friction: number(part, Property::Friction)?,
            bounce: number(part, Property::Bounce)?,
            layer: layer(text(part, Property::ColliderLayer), settings).map_err(flaw(Property::ColliderLayer))?,
            mask: mask(texts(list(part, Property::ColliderMask)), settings).map_err(flaw(Property::ColliderMask))?,
            tags: TagFilter::of(part),
        })
    }
}

impl Joint {
    pub fn read(part: &Part) -> Result<Self, Flaw> {
        let unless_zero = |property| number(part, property).map(|number| (number != 0.0).then_some(number));
        let (axis, limits) = (pair(part, Property::JointAxis)?, pair(part, Property::JointLimits)?);
        if limits[0] > limits[1] {
            return Err(flaw(Property::JointLimits)("the lesser limit must come first".to_owned()));
        }
        let kind = match text(part, Property::JointKind) {
            "slider" if axis == [0.0; 2] => {
                return Err(flaw(Property::JointAxis)("a slider's axis needs a direction, as in [0, 1]".to_owned()));
            }
            "slider" => JointKind::Slider { axis },
            "spring" => JointKind::Spring {
                other_anchor: pair(part, Property::JointOtherAnchor)?,
                length: unless_zero(Property::JointLength)?,
                stiffness: number(part, Property::JointStiffness)?,
                damping: number(part, Property::JointDamping)?,
            },
            _ if limits.iter().any(|limit| limit.abs() > 180.0) => {
                return Err(flaw(Property::JointLimits)("a pin's limits must lie between -180 and 180".to_owned()));
            }
            _ => JointKind::Pin,
        };
        Ok(Self {
            kind,
            anchor: pair(part, Property::JointAnchor)?,
            limits: (limits != [0.0; 2]).then_some(limits),
            motor_speed: unless_zero(Property::JointMotor)?,
            collide: switch(part, Property::JointCollide),
        })
    }
}

fn polygon(points: &[Constant]) -> Result<Shape, String> {
    let point = |point: &Constant| match *point {
        Constant::Vec2(point) => point,
        _ => [f64::NAN; 2],
    };
    let points: Vec<_> = points.iter().map(point).collect();
    check_polygon(&points).map(|()| Shape::Polygon(points))
}

/// Says why these points are no [`Shape::Polygon`].
pub fn check_polygon(points: &[Point]) -> Result<(), String> {
    if !points.as_flattened().iter().all(|half| half.abs() <= LARGEST) {
        return Err(format!("a point's numbers must lie between -{LARGEST} and {LARGEST}"));
    }
    if points.len() < 3 {
        return Err("a polygon needs three or more points, as in [[0, 0], [32, 0], [0, -32]]".to_owned());
    }
    if points.len() > MOST_POINTS {
        return Err(format!("a polygon can have {MOST_POINTS} points at most"));
    }
    let edge = |index: usize| [points[index], points[(index + 1) % points.len()]];
    let area: f64 = (0..points.len()).map(|index| side([[0.0; 2], edge(index)[0]], edge(index)[1]) / 2.0).sum();
    for first in 0..points.len() {
        let [[x, y], next] = edge(first);
        if [x, y] == next {
            return Err(format!("the polygon has the point [{x}, {y}] twice in a row"));
        }
        // The last edge is a neighbor of the first.
        let mut later = first + 2..points.len() - usize::from(first == 0);
        if later.any(|second| edges_meet(edge(first), edge(second))) {
            return Err(format!("the polygon crosses or touches itself on the edge from [{x}, {y}]"));
        }
    }
    if area.abs() < SMALLEST {
        return Err("the polygon has no area: its points lie on one line".to_owned());
    }
    Ok(())
}

/// Its sign says on which side of an edge a point lies.
fn side([from, to]: [Point; 2], point: Point) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

fn edges_meet(a: [Point; 2], b: [Point; 2]) -> bool {
    let reaches = |edge, [from, to]: [Point; 2]| {
        let spans = |axis: usize| {
            let [a, b]: [Point; 2] = edge;
            a[axis].min(b[axis]) <= from[axis].max(to[axis])
        };
        side(edge, from) * side(edge, to) <= 0.0 && spans(0) && spans(1)
    };
    reaches(a, b) && reaches(b, a)
}
