//! Lines of text in the built-in font. Glyphs are rasterized at the size that they have on the screen.

use std::collections::HashMap;

use glam::{Affine2, Vec2, vec2};
use image::{Rgba, RgbaImage};
use spindle_runtime::{Paint, Quad};
use swash::scale::{Render, ScaleContext, Source};
use swash::shape::ShapeContext;
use swash::zeno::Vector;
use swash::{FontRef, GlyphId};

use super::atlas::Stored;
use super::batch::Batch;
use super::place::{Area, Place, is_upright};

/// The height in pixels past which a line's glyphs are not rasterized any larger: the shader sharpens them instead.
const LARGEST_RASTER: f32 = 384.0;
/// Sizes, and places along a line, are told apart to a quarter of a pixel.
const STEPS_PER_PIXEL: f32 = 4.0;
/// How much is added to the strokes of the font, which is a light one, in line heights.
const WEIGHT: f32 = 0.012;
/// How many lines, and how many glyphs, are remembered. Past that they are all made anew as they are needed.
const MOST_REMEMBERED: usize = 8192;

pub(super) struct Text {
    shaper: ShapeContext,
    lines: HashMap<String, Line>,
    glyphs: Glyphs,
}

/// Its lengths are in line heights.
#[derive(Default)]
struct Line {
    /// From the left end of the baseline.
    glyphs: Vec<(GlyphId, Vec2)>,
    width: f32,
}

struct Glyphs {
    font: FontRef<'static>,
    /// The font's size for a line that is 1 high.
    em: f32,
    /// How far the baseline lies below the middle of a line that is 1 high.
    baseline: f32,
    scaler: ScaleContext,
    rasters: HashMap<RasterKey, Raster>,
}

/// The line's height and the glyph's shift to the right are in [`STEPS_PER_PIXEL`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RasterKey {
    glyph: GlyphId,
    height: u16,
    shift: u8,
}

#[derive(Clone, Copy)]
struct Raster {
    stored: Stored,
    /// Its top left corner, in pixels from the glyph's origin.
    corner: Vec2,
}

impl Text {
    pub(super) fn new() -> Self {
        let font = FontRef::from_index(epaint_default_fonts::UBUNTU_LIGHT, 0).expect("the built-in font is a font");
        let metrics = font.metrics(&[]);
        let height = metrics.ascent + metrics.descent;
        let glyphs = Glyphs {
            font,
            em: f32::from(metrics.units_per_em) / height,
            baseline: metrics.ascent / height - 0.5,
            scaler: ScaleContext::new(),
            rasters: HashMap::new(),
        };
        Self { shaper: ShapeContext::new(), lines: HashMap::new(), glyphs }
    }

    /// Draws a quad that stands for one glyph.
    pub(super) fn draw_glyph(&mut self, batch: &mut Batch, quad: &Quad) {
        let transform = to_pixels(batch, quad) * Affine2::from_scale(Vec2::splat(self.glyphs.em.recip()));
        self.glyphs.draw(batch, &[(quad.source[0], Vec2::ZERO)], transform, quad);
    }

    /// Draws a quad that stands for `text`. The lines lie below each other, around the origin.
    pub(super) fn draw_lines(&mut self, batch: &mut Batch, quad: &Quad, text: &str) {
        let (transform, anchor) = (to_pixels(batch, quad), quad.detail[0]);
        let mut y = self.glyphs.baseline - (text.lines().count() as f32 - 1.0) / 2.0;
        for text in text.lines() {
            if !self.lines.contains_key(text) {
                self.shape(text);
            }
            let line = &self.lines[text];
            let transform = transform * Affine2::from_translation(vec2(-line.width * anchor, y));
            self.glyphs.draw(batch, &line.glyphs, transform, quad);
            y += 1.0;
        }
    }

    fn shape(&mut self, text: &str) {
        let mut line = Line::default();
        let mut shaper = self.shaper.builder(self.glyphs.font).size(self.glyphs.em).build();
        shaper.add_str(&text.replace(char::is_control, " "));
        shaper.shape_with(|cluster| {
            for glyph in cluster.glyphs {
                line.glyphs.push((glyph.id, vec2(line.width + glyph.x, -glyph.y)));
                line.width += glyph.advance;
            }
        });
        if self.lines.len() >= MOST_REMEMBERED {
            self.lines.clear();
        }
        self.lines.insert(text.to_owned(), line);
    }
}

/// From the unit square that a quad's corners span to the window's pixels, counted from the screen's corner.
fn to_pixels(batch: &Batch, quad: &Quad) -> Affine2 {
    let [origin, right, below, _] = quad.corners.map(|corner| Vec2::from(corner) * batch.placement().scale());
    Affine2::from_cols(right - origin, below - origin, origin)
}

impl Glyphs {
    /// `transform` leads from line heights to pixels. The glyphs get the color and the blend mode of `like`.
    fn draw(&mut self, batch: &mut Batch, glyphs: &[(GlyphId, Vec2)], transform: Affine2, like: &Quad) {
        let (viewport, scale) = (batch.placement().size, batch.placement().scale());
        let height = transform.x_axis.length().max(transform.y_axis.length());
        let steps = (height.clamp(1.0, LARGEST_RASTER) * STEPS_PER_PIXEL).round();
        let raster_height = steps / STEPS_PER_PIXEL;
        let is_rastered_at = |scale: f32| (scale - raster_height).abs() <= 1.0 / STEPS_PER_PIXEL;
        let pixel_for_pixel =
            is_upright(transform) && is_rastered_at(transform.x_axis.x) && is_rastered_at(transform.y_axis.y);

        for &(glyph, offset) in glyphs {
            let transform = transform * Affine2::from_translation(offset);
            if !Place::new(transform, Area::centered(Vec2::splat(3.0))).is_seen(viewport) {
                continue;
            }
            let (transform, shift) = if pixel_for_pixel {
                let origin = vec2(transform.translation.x, transform.translation.y + 0.5).floor();
                (Affine2::from_translation(origin), (transform.translation.x - origin.x) * STEPS_PER_PIXEL)
            } else {
                (transform * Affine2::from_scale(Vec2::splat(1.0 / raster_height)), 0.0)
            };
            let Raster { stored, corner } =
                self.raster(batch, RasterKey { glyph, height: steps as u16, shift: shift as u8 });
            let place = Place::new(transform, Area { corner, size: stored.size.map(f32::from).into() });
            let sharpness = (height / LARGEST_RASTER).max(1.0);
            let quad = Quad { corners: place.corners(scale), paint: Paint::Glyph, detail: [sharpness; 4], ..*like };
            batch.push(stored.shown_by(quad, [0; 2], stored.size), None);
        }
    }

    fn raster(&mut self, batch: &mut Batch, key: RasterKey) -> Raster {
        if let Some(raster) = self.rasters.get(&key).filter(|raster| batch.holds(&raster.stored)) {
            return *raster;
        }
        let height = f32::from(key.height) / STEPS_PER_PIXEL;
        let mask = Render::new(&[Source::Outline])
            .offset(Vector::new(f32::from(key.shift) / STEPS_PER_PIXEL, 0.0))
            .embolden(height * WEIGHT)
            .render(&mut self.scaler.builder(self.font).size(height * self.em).build(), key.glyph)
            .unwrap_or_default();
        // A clear border, for the outline to fade into when the glyph is turned or stretched.
        let mut pixels = RgbaImage::new(mask.placement.width + 2, mask.placement.height + 2);
        for (index, &coverage) in (0..).zip(&mask.data) {
            pixels.put_pixel(index % mask.placement.width + 1, index / mask.placement.width + 1, Rgba([coverage; 4]));
        }
        let corner = vec2(mask.placement.left as f32, -mask.placement.top as f32) - 1.0;
        let raster = Raster { stored: batch.store(&pixels), corner };
        if self.rasters.len() >= MOST_REMEMBERED {
            self.rasters.clear();
        }
        self.rasters.insert(key, raster);
        raster
    }
}
