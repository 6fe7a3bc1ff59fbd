//! Which shader a draw call gets.
//!
//! Software GL and small graphics cards pay for every branch of a shader at every pixel, taken or not. So a call gets
//! the simplest shader that can draw all its quads, and ends where going on would make too many pixels dearer.

use glam::Vec2;
use spindle_runtime::{Paint, Quad};

/// Each can draw all that those before it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shader {
    /// Fills, glyphs, and images at half their size or more.
    #[default]
    Plain,
    /// Also rectangles, ellipses and smaller images.
    Shapes,
    Full,
}

impl Shader {
    pub(super) const ALL: [Self; 3] = [Self::Plain, Self::Shapes, Self::Full];
}

/// What some quads take to draw together. Areas are in the window's pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub shader: Shader,
    area: f32,
    /// The part of that area which a simpler shader could draw.
    pub waste: f32,
}

impl Cost {
    /// `scale` is from the screen to the window.
    #[inline]
    pub(super) fn of(quad: &Quad, scale: Vec2) -> Self {
        let [origin, right, below, _] = quad.corners.map(|corner| Vec2::from(corner) * scale);
        let (across, down) = (right - origin, below - origin);
        let is_shrunk = |repeats: Vec2| {
            let texels = Vec2::new(quad.source[2].into(), quad.source[3].into()) * repeats;
            (texels * texels).cmpgt(Vec2::new(across.length_squared(), down.length_squared()) * 4.0).any()
        };
        let [left, top, right, bottom] = quad.detail;
        let shader = match quad.paint {
            Paint::Stroke | Paint::Fringe => return Self { shader: Shader::Full, ..Self::default() },
            Paint::Outline => Shader::Full,
            Paint::Rectangle | Paint::Ellipse => Shader::Shapes,
            Paint::Image if is_shrunk(Vec2::ONE) => Shader::Shapes,
            Paint::Tiled if is_shrunk(Vec2::new(right - left, bottom - top)) => Shader::Shapes,
            _ => Shader::Plain,
        };
        Self { shader, area: across.perp_dot(down).abs(), waste: 0.0 }
    }

    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        let shader = self.shader.max(other.shader);
        let waste = |part: Self| if part.shader == shader { part.waste } else { part.area };
        Self { shader, area: self.area + other.area, waste: waste(self) + waste(other) }
    }
}
