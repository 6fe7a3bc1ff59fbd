//! The components that decide what is seen.

use glam::DVec2;
use spindle_formats::Color;

use super::properties::{AssetIndex, Chosen};

#[derive(Clone, Debug, Default)]
pub(crate) struct Sprite {
    pub image: AssetIndex,
    pub tint: Color,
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
