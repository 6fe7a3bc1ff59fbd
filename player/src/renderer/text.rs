//! Glyphs, rasterized at the size that they have in the window.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use image::{Rgba, RgbaImage};
use spindle_formats::pack::Pack;
use spindle_runtime::{Quad, font_file};
use swash::scale::image::Image;
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::{Join, Stroke, Vector};
use swash::{CacheKey, FontRef, GlyphId};

use super::atlas::{PAGE, Stored};
use super::batch::Batch;
use super::place::{Area, Place, is_upright};

/// The em in pixels past which glyphs are not rasterized any larger: the shader sharpens them instead.
const LARGEST_RASTER: f32 = 320.0;
/// Sizes, and places along a line, are told apart to a quarter of a pixel.
const STEPS_PER_PIXEL: f32 = 4.0;
/// How much is added to the strokes of the built-in font, which is a light one, in ems.
const BUILT_IN_WEIGHT: f32 = 0.016;
/// The weight that a variable font is laid out at.
const REGULAR: (&str, f32) = ("wght", 400.0);
/// In ems.
const WIDEST_OUTLINE: f32 = 0.5;
/// How many glyphs are remembered. Past that they are all made anew as they are needed.
const MOST_REMEMBERED: usize = 16_384;

#[derive(Default)]
pub(super) struct Text {
    scaler: ScaleContext,
    fonts: Vec<Font>,
    rasters: HashMap<RasterKey, Raster>,
}

/// It is known by its file, since the editor draws from several packs and makes a new one with every edit.
struct Font {
    /// None for the built-in one.
    file: Option<Arc<[u8]>>,
    /// None for a file that is no font.
    found: Option<(u32, CacheKey)>,
}

/// The em, the outline's width and the glyph's shift to the right are in [`STEPS_PER_PIXEL`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RasterKey {
    font: CacheKey,
    glyph: GlyphId,
    em: u16,
    outline: u16,
    shift: u8,
}

#[derive(Clone, Copy)]
struct Raster {
    stored: Stored,
    /// Its top left corner, in pixels from the glyph's origin.
    corner: Vec2,
}

impl Text {
    pub(super) fn draw(&mut self, batch: &mut Batch, pack: &Pack, quad: &Quad) {
        let Some(font) = self.font(pack, quad.image) else { return };
        let scale = batch.placement().scale();
        let [origin, right, below, _] = quad.corners.map(|corner| Vec2::from(corner) * scale);
        let transform = Affine2::from_cols(right - origin, below - origin, origin);

        let em = transform.x_axis.length().max(transform.y_axis.length());
        let steps = (em.clamp(1.0, LARGEST_RASTER) * STEPS_PER_PIXEL).round();
        let raster_em = steps / STEPS_PER_PIXEL;
        let is_rastered_at = |scale: f32| (scale - raster_em).abs() <= 1.0 / STEPS_PER_PIXEL;
        let pixel_for_pixel =
            is_upright(transform) && is_rastered_at(transform.x_axis.x) && is_rastered_at(transform.y_axis.y);
        let (transform, shift) = if pixel_for_pixel {
            let x = (origin.x * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL;
            (Affine2::from_translation(vec2(x, origin.y + 0.5).floor()), (x - x.floor()) * STEPS_PER_PIXEL)
        } else {
            (transform * Affine2::from_scale(Vec2::splat(1.0 / raster_em)), 0.0)
        };

        let outline = (quad.detail[0].min(WIDEST_OUTLINE) * steps).ceil() as u16;
        let key = RasterKey { font: font.key, glyph: quad.source[0], em: steps as u16, outline, shift: shift as u8 };
        let weight = if pack.fonts.get(quad.image as usize).is_none() { BUILT_IN_WEIGHT } else { 0.0 };
        let Raster { stored, corner } = self.raster(batch, font, weight, key);
        let place = Place::new(transform, Area { corner, size: stored.size.map(f32::from).into() });
        if place.is_seen(batch.placement().size) {
            let quad = Quad { corners: place.corners(scale), detail: [(em / LARGEST_RASTER).max(1.0); 4], ..*quad };
            batch.push(stored.shown_by(quad, [0; 2], stored.size), None);
        }
    }

    fn font<'a>(&mut self, pack: &'a Pack, index: u32) -> Option<FontRef<'a>> {
        let (file, data) = (pack.fonts.get(index as usize).map(|font| &font.bytes), font_file(pack, index));
        let known = self.fonts.iter().find(|font| font.file.as_ref().map(Arc::as_ptr) == file.map(Arc::as_ptr));
        let found = known.map(|font| font.found).unwrap_or_else(|| {
            let found = FontRef::from_index(data, 0).map(|font| (font.offset, font.key));
            self.fonts.retain(|font| font.file.as_ref().is_none_or(|file| Arc::strong_count(file) > 1));
            self.fonts.push(Font { file: file.cloned(), found });
            found
        });
        found.map(|(offset, key)| FontRef { data, offset, key })
    }

    fn raster(&mut self, batch: &mut Batch, font: FontRef, weight: f32, key: RasterKey) -> Raster {
        if let Some(raster) = self.rasters.get(&key).filter(|raster| batch.holds(&raster.stored)) {
            return *raster;
        }
        let mask = self.mask(font, weight, key).unwrap_or_default();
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

    /// None for a glyph that has no outline, or one that would not fit the atlas.
    fn mask(&mut self, font: FontRef, weight: f32, key: RasterKey) -> Option<Image> {
        let [em, outline, shift] = [key.em, key.outline, key.shift.into()].map(|it| f32::from(it) / STEPS_PER_PIXEL);
        let mut scaler = self.scaler.builder(font).size(em).variations([REGULAR]).build();
        let bounds = scaler.scale_outline(key.glyph)?.bounds();
        let reach =
            [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(f32::abs).into_iter().fold(0.0, f32::max);
        if bounds.width().max(bounds.height()) + 2.0 * em > PAGE as f32 || reach > PAGE as f32 {
            return None;
        }
        let mut render = Render::new(&[Source::Outline]);
        render.offset(Vector::new(shift, 0.0)).embolden(em * weight);
        if outline > 0.0 {
            render.style(Stroke { join: Join::Round, ..Stroke::new(2.0 * outline) });
        }
        render.render(&mut scaler, key.glyph)
    }
}
