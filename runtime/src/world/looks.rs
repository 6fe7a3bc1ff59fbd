//! The components that decide what is seen.

use std::sync::Arc;

use glam::DVec2;
use spindle_formats::drawing::{Blend, MOST_POINTS, ShapeKind, SpriteKind};
use spindle_formats::schema::Property;
use spindle_formats::{Color, Constant, Datum, Type};

use super::{AssetIndex, Held};
use crate::game::Game;

/// What an object does to the looks of itself and all below it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Veil {
    pub visible: bool,
    pub opacity: f64,
    pub sort_children: bool,
    /// Is laid over all its colors, as strongly as it is opaque.
    pub flash: Color,
}

impl Default for Veil {
    fn default() -> Self {
        Self { visible: true, opacity: 1.0, sort_children: false, flash: Color::CLEAR }
    }
}

impl Veil {
    /// How much it lets be seen, from 0 to 1.
    pub(crate) fn clearness(&self) -> f32 {
        if self.visible && self.opacity > 0.0 { self.opacity.min(1.0) as f32 } else { 0.0 }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sprite {
    pub kind: SpriteKind,
    pub image: AssetIndex,
    pub tint: Color,
    pub columns: i64,
    pub rows: i64,
    pub frame: i64,
    pub size: DVec2,
    pub pivot: DVec2,
    pub parallax: DVec2,
    pub flip_x: bool,
    pub flip_y: bool,
    pub blend: Blend,
    pub region_corner: DVec2,
    pub region_size: DVec2,
    pub spacing: i64,
    pub border_top_left: DVec2,
    pub border_bottom_right: DVec2,
    pub scroll: DVec2,
    pub endless_x: bool,
    pub endless_y: bool,
    pub outline_width: f64,
    pub outline_color: Color,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub kind: ShapeKind,
    pub size: DVec2,
    pub corner_radius: f64,
    pub points: Points,
    pub width: f64,
    pub color: Color,
    pub outline_width: f64,
    pub outline_color: Color,
    pub blend: Blend,
}

/// A shape's points. None are the schema's, which a rectangle so need not copy. Clones of a run share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Points(Option<Arc<Vec<Constant>>>);

impl Points {
    fn constants(&self) -> &[Constant] {
        match (&self.0, Property::ShapePoints.spec().default) {
            (Some(points), _) => points,
            (None, Datum::List(points)) => points,
            (None, _) => &[],
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.constants().iter().filter_map(|it| if let &Constant::Vec2(point) = it { Some(point.into()) } else { None })
    }

    pub(crate) fn replace(&mut self, points: impl Iterator<Item = Constant>) {
        let list = Arc::make_mut(self.0.get_or_insert_default());
        list.clear();
        list.extend(points.take(MOST_POINTS));
    }
}

impl Held for Points {
    fn get(&self, _: &Game, _: &Type) -> Datum<'_> {
        Datum::List(self.constants())
    }

    fn set(&mut self, _: &Game, _: &Type, value: Datum) {
        if let Datum::List(points) = value
            && points != self.constants()
        {
            self.replace(points.iter().cloned());
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ColoredBox {
    pub size: DVec2,
    pub color: Color,
}
