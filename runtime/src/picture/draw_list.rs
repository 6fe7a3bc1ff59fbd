//! What a renderer is asked to draw: quads, back to front.

use glam::{DAffine2, DVec2, Vec2, Vec4, Vec4Swizzles};
use spindle_formats::Color;
use spindle_formats::drawing::{Blend, Scaling};

use super::geometry::{Area, Frame};
use super::order::Order;
use super::shapes::Corners;

/// How many quads a frame can have. What comes later in world order is left out.
pub(crate) const MOST_QUADS: usize = 1 << 22;

/// One frame. Its coordinates are pixels of the screen, from the top left corner, y down: the camera is applied.
#[derive(Debug, Default)]
pub struct DrawList {
    /// The size of the screen.
    pub size: Vec2,
    /// How a renderer puts that into its window.
    pub scaling: Scaling,
    pub background: Option<Color>,
    /// As they were made. They are not moved again: `order` leads through them.
    pub(super) made: Vec<Quad>,
    pub(super) order: Order,
    pub(super) lag: f64,
    pub(super) corners: Corners,
}

/// What fills a quad, and so what its fields mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(u8)]
pub enum Paint {
    /// `color`.
    #[default]
    Fill,
    /// `source` of `image`, times `color`, with `accent` laid over it.
    Image,
    /// The same, repeated. `detail` is where the first and the last corner lie in the pattern, counted in repeats.
    Tiled,
    /// `color`, around what `source` of `image` shows. `detail` is as for a pattern, and reaches as far beyond the one
    /// repeat as the outline is wide.
    Outline,
    /// `color` within a border of `accent`. `detail` is its width, height and corner radius, and the border's width.
    /// The quad is a pixel larger on each side, for a smooth edge.
    Rectangle,
    /// As a rectangle.
    Ellipse,
    /// A piece of a line in `color`, with round ends, that reaches `detail[0]` to each side. It goes from the second
    /// corner to the third, and leaves out what is nearer to the pieces to the first and the last.
    Stroke,
    /// The smooth edge of a polygon in `color`: as a stroke, but only what is to the left of its direction.
    Fringe,
    /// The glyph `source[0]` of the font `image`, in `color`. The first corner is its origin on the baseline, and the
    /// next two are one em to its right and below it. `detail[0]` is the width of its outline in ems, or 0 to fill it.
    Glyph,
    /// Draws nothing, but keeps the quads after it within its first and last corner, until the next.
    Clip,
}

/// One instance as the vertex shader reads it. A renderer has only to say where its image lies in a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::NoUninit)]
#[repr(C)]
pub struct Quad {
    /// Where the top left, top right, bottom left and bottom right of what it shows lie. Quads that touch have the very
    /// same numbers here, which is what leaves no seam between them.
    pub corners: [[f32; 2]; 4],
    pub detail: [f32; 4],
    /// The corner and the size of a part of the image, in its pixels.
    pub source: [u16; 4],
    /// An index in the pack.
    pub image: u32,
    pub color: [u8; 4],
    pub accent: [u8; 4],
    pub paint: Paint,
    /// A [`Blend`].
    pub blend: u8,
    /// Whether its edges run along the screen's, so that they can be put on whole pixels.
    pub upright: bool,
    /// A [`Filter`](spindle_formats::drawing::Filter), which the renderer fills in.
    pub filter: u8,
}

impl Quad {
    pub fn center(&self) -> Vec2 {
        Vec2::from(self.corners[0]).midpoint(self.corners[3].into())
    }

    /// The lengths of its top and its left edge.
    pub fn size(&self) -> Vec2 {
        let [origin, right, below, _] = self.corners.map(Vec2::from);
        Vec2::new(origin.distance(right), origin.distance(below))
    }

    #[inline]
    pub(super) fn of(paint: Paint, Frame { image, corner, size }: Frame) -> Self {
        Self { paint, image, source: [corner[0], corner[1], size[0], size[1]], ..Self::default() }
    }
}

/// What an object and those above it do to all that it draws.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ink {
    /// From 0 to 1.
    pub opacity: f32,
    /// Is laid over each color, as strongly as it is opaque.
    pub flash: Color,
    pub blend: Blend,
}

impl Ink {
    pub(super) const PLAIN: Self = Self { opacity: 1.0, flash: Color::CLEAR, blend: Blend::Normal };

    #[inline]
    fn faded(self, Color(mut color): Color) -> [u8; 4] {
        if self.opacity < 1.0 {
            color[3] = (f32::from(color[3]) * self.opacity + 0.5) as u8;
        }
        color
    }

    /// A color that no image is multiplied with.
    #[inline]
    pub(super) fn mix(self, color: Color) -> [u8; 4] {
        self.faded(if self.flash.0[3] == 0 { color } else { overlaid(color, self.flash, 1.0) })
    }

    /// Gives a quad its color.
    #[inline]
    pub(super) fn apply(self, quad: Quad, color: Color) -> Quad {
        let quad = Quad { blend: self.blend as u8, ..quad };
        match quad.paint {
            Paint::Image | Paint::Tiled => Quad { color: self.faded(color), accent: self.flash.0, ..quad },
            _ => Quad { color: self.mix(color), ..quad },
        }
    }
}

/// `color` on its way to `over`, by `amount` of how opaque that is. It keeps its own opacity.
pub(crate) fn overlaid(Color(mut color): Color, Color(over): Color, amount: f32) -> Color {
    let amount = amount * f32::from(over[3]) / 255.0;
    for (channel, goal) in color.iter_mut().zip(&over[..3]) {
        *channel = (f32::from(*channel) + (f32::from(*goal) - f32::from(*channel)) * amount + 0.5) as u8;
    }
    Color(color)
}

impl DrawList {
    /// An empty list for a screen of this size.
    pub fn new(size: Vec2) -> Self {
        Self { size, ..Self::default() }
    }

    /// From back to front.
    pub fn quads(&self) -> impl ExactSizeIterator<Item = &Quad> {
        (0..self.made.len()).map(|nth| &self.made[self.order.index_of(nth)])
    }

    pub(super) fn clear(&mut self) {
        self.made.clear();
        self.order.clear();
    }

    /// Adds a quad that covers `area`, unless it is out of sight.
    #[inline(always)]
    pub(super) fn place(&mut self, transform: &DAffine2, area: Area, quad: Quad) {
        let (x, y) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
        let (left, right) = (x * area.min.x + transform.translation, x * area.max.x + transform.translation);
        let (top, bottom) = (y * area.min.y, y * area.max.y);
        let corners = [narrow(left + top), narrow(right + top), narrow(left + bottom), narrow(right + bottom)];
        let upright = (x.y == 0.0) & (y.x == 0.0) | (x.x == 0.0) & (y.y == 0.0);
        self.add_near(0.0, Quad { corners, upright, ..quad });
    }

    /// Adds a quad from its first to its last corner on the screen, unless it is out of sight.
    #[inline(always)]
    pub(super) fn place_upright(&mut self, [first, last]: [Vec2; 2], quad: Quad) {
        let both = Vec4::new(first.x, first.y, last.x, last.y);
        let (turned, size) = (both.zwxy(), Vec4::from((self.size, self.size)));
        let meets = both.max(turned).cmpgt(Vec4::ZERO) & both.min(turned).cmplt(size) & both.abs().cmplt(Vec4::MAX);
        if meets.all() && self.made.len() < MOST_QUADS {
            let corners = [both.xy(), both.zy(), both.xw(), both.zw()].map(Vec2::into);
            self.made.push(Quad { corners, upright: true, ..quad });
        }
    }

    /// Adds a quad if the rectangle around its corners, and `reach` more, meets the screen. What lies at NaN never does.
    #[inline(always)]
    pub(super) fn add_near(&mut self, reach: f32, quad: Quad) {
        let [a, b, c, d] = quad.corners;
        let (xs, ys) = (Vec4::new(a[0], b[0], c[0], d[0]), Vec4::new(a[1], b[1], c[1], d[1]));
        let meets =
            |all: Vec4, side: f32| all.cmpgt(Vec4::splat(-reach)).any() & all.cmplt(Vec4::splat(side + reach)).any();
        let is_finite = (xs.abs() + ys.abs() + reach).cmplt(Vec4::MAX).all();
        if meets(xs, self.size.x) & meets(ys, self.size.y) & is_finite && self.made.len() < MOST_QUADS {
            self.made.push(quad);
        }
    }
}

#[inline(always)]
pub(super) fn narrow(point: DVec2) -> [f32; 2] {
    [point.x as f32, point.y as f32]
}
