//! The components that decide what is seen.

use glam::{DVec2, Vec2};
use spindle_formats::Color;

use super::properties::{AssetIndex, Chosen};

#[derive(Clone, Debug, Default)]
pub(crate) struct Sprite {
    pub image: AssetIndex,
    pub tint: Color,
    pub columns: i64,
    pub rows: i64,
    pub frame: i64,
}

impl Sprite {
    /// The corner and the size of its frame in an image of this size. Pixels that fill no whole frame are left over.
    pub(crate) fn frame_in(&self, image: [u32; 2]) -> [Vec2; 2] {
        let [width, height] = image.map(|pixels| i64::from(pixels.max(1)));
        let (columns, rows) = (self.columns.clamp(1, width), self.rows.clamp(1, height));
        let size = Vec2::new((width / columns) as f32, (height / rows) as f32);
        let cell =
            Vec2::new(self.frame.rem_euclid(columns) as f32, self.frame.div_euclid(columns).rem_euclid(rows) as f32);
        [cell * size, size]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ColoredBox {
    pub size: DVec2,
    pub color: Color,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    pub text: String,
    pub size: f64,
    pub color: Color,
    pub align: Chosen,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Camera {
    pub zoom: f64,
    pub priority: i64,
}
