//! What a renderer is asked to draw: rectangles and lines of text, back to front.

use glam::{Affine2, Vec2};
use spindle_formats::Color;

/// One frame. Its coordinates are pixels of the view, from the top left corner, y down: the camera is already applied.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// The size of the view. A renderer scales it to its window.
    pub size: Vec2,
    pub background: Option<Color>,
    pub items: Vec<DrawItem>,
    /// The text of all [`Look::Text`] items, one after another.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DrawItem {
    /// From the item's own pixels, which are centered on the origin, to the view's.
    pub transform: Affine2,
    pub color: Color,
    pub look: Look,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Look {
    Box {
        size: Vec2,
    },
    /// The rectangle of `size` at `corner` of the pack's image with this index.
    Image {
        image: u32,
        corner: Vec2,
        size: Vec2,
    },
    /// A line that is `size` high. `anchor` is how much of its width lies left of the origin, from 0 to 1.
    Text {
        bytes: std::ops::Range<usize>,
        size: f32,
        anchor: f32,
    },
}
