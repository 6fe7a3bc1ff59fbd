//! An image to draw on with SVG paths. Its origin is at its center, as a sprite's is.

use std::fs::File;
use std::path::Path;

use glam::{Affine2, Vec2};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageResult, Rgba, RgbaImage};
use zeno::{Cap, Fill, Join, Mask, Stroke, Style, Transform};

use crate::palette::{Color, faint, mix};

pub(crate) struct Canvas {
    image: RgbaImage,
    transform: Affine2,
}

impl Canvas {
    pub(crate) fn new(width: u32, height: u32, draw: impl FnOnce(&mut Self)) -> Self {
        let transform = Affine2::from_translation(Vec2::new(width as f32, height as f32) / 2.0);
        let mut canvas = Self { image: RgbaImage::new(width, height), transform };
        draw(&mut canvas);
        canvas
    }

    /// Frames of one size, side by side.
    pub(crate) fn sheet(frames: u32, width: u32, height: u32, draw: impl Fn(&mut Self, usize)) -> Self {
        Self::new(frames * width, height, |sheet| {
            for frame in 0..frames {
                let x = (frame as f32 - (frames - 1) as f32 / 2.0) * width as f32;
                sheet.at([x, 0.0], 0.0, 1.0, |canvas| draw(canvas, frame as usize));
            }
        })
    }

    /// Draws from another origin, turned and enlarged.
    pub(crate) fn at(&mut self, origin: [f32; 2], degrees: f32, scale: f32, draw: impl FnOnce(&mut Self)) {
        self.through(
            Affine2::from_scale_angle_translation(Vec2::splat(scale), degrees.to_radians(), origin.into()),
            draw,
        );
    }

    /// Draws something and its mirror image.
    pub(crate) fn mirrored(&mut self, draw: impl Fn(&mut Self)) {
        draw(self);
        self.through(Affine2::from_scale(Vec2::new(-1.0, 1.0)), draw);
    }

    fn through(&mut self, inner: Affine2, draw: impl FnOnce(&mut Self)) {
        let outer = self.transform;
        self.transform = outer * inner;
        draw(self);
        self.transform = outer;
    }

    pub(crate) fn fill(&mut self, color: Color, path: &str) {
        self.paint(color, path, Fill::NonZero.into());
    }

    pub(crate) fn stroke(&mut self, color: Color, width: f32, path: &str) {
        self.paint(color, path, (*Stroke::new(width).cap(Cap::Round).join(Join::Round)).into());
    }

    pub(crate) fn oval(&mut self, color: Color, [x, y]: [f32; 2], [wide, high]: [f32; 2]) {
        let half = |dx: f32| format!("a{wide},{high} 0 0 1 {dx},0");
        self.fill(color, &format!("M{},{y} {} {}z", x - wide, half(2.0 * wide), half(-2.0 * wide)));
    }

    pub(crate) fn dot(&mut self, color: Color, center: [f32; 2], radius: f32) {
        self.oval(color, center, [radius; 2]);
    }

    /// Light that is as opaque as `color` at the center, and gone at the radius.
    pub(crate) fn glow(&mut self, color: Color, center: [f32; 2], radius: f32) {
        let center = self.transform.transform_point2(center.into());
        for (x, y, pixel) in self.image.enumerate_pixels_mut() {
            let near = 1.0 - center.distance(Vec2::new(x as f32, y as f32) + 0.5) / radius;
            cover(pixel, color, near.max(0.0).powi(2));
        }
    }

    /// Fills the whole image, with a color for each height from 0 at the top to 1.
    pub(crate) fn wash(&mut self, color: impl Fn(f32) -> Color) {
        let height = self.image.height() as f32;
        self.image.enumerate_pixels_mut().for_each(|(_, y, pixel)| *pixel = color(y as f32 / height));
    }

    fn paint(&mut self, color: Color, path: &str, style: Style) {
        let [xx, xy, yx, yy, x, y] = self.transform.to_cols_array();
        let bounds = zeno::bounds(path, style, Some(Transform::new(xx, xy, yx, yy, x, y)));
        let [left, top] = [bounds.min.x, bounds.min.y].map(|edge| edge.floor() - 1.0);
        let [width, height] = [bounds.width(), bounds.height()].map(|length| length as u32 + 4);
        let transform = Some(Transform::new(xx, xy, yx, yy, x - left, y - top));
        let (coverage, _) = Mask::new(path).style(style).transform(transform).size(width, height).render();
        for (index, covered) in (0..).zip(coverage) {
            let (x, y) = (left as i64 + index % i64::from(width), top as i64 + index / i64::from(width));
            let place = u32::try_from(x).ok().zip(u32::try_from(y).ok());
            if let Some(pixel) = place.and_then(|(x, y)| self.image.get_pixel_mut_checked(x, y)) {
                cover(pixel, color, f32::from(covered) / 255.0);
            }
        }
    }

    pub(crate) fn save(&self, path: &Path) -> ImageResult<()> {
        let encoder = PngEncoder::new_with_quality(File::create(path)?, CompressionType::Best, FilterType::Adaptive);
        self.image.write_with_encoder(encoder)
    }
}

/// Rounds to the nearest. `Pixel::blend` rounds down, which wears holes into what is painted over many times.
fn cover(pixel: &mut Rgba<u8>, color: Color, coverage: f32) {
    let above = coverage * f32::from(color[3]) / 255.0;
    if above > 0.0 {
        let opacity = above + f32::from(pixel[3]) / 255.0 * (1.0 - above);
        *pixel = faint(mix(*pixel, color, above / opacity), opacity);
    }
}
