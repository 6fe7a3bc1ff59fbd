//! Draws a [`DrawList`] with GL.
//!
//! Boxes, images and glyphs are all quads of one atlas, so a frame is one draw call whatever their order. Only an image
//! that is too large for the atlas has a texture, and so a call, of its own.

mod batch;
mod gpu;
mod images;
mod quad;
#[cfg(test)]
mod tests;
mod text;

use glam::{Affine2, UVec2, Vec2};
use image::{Rgba, RgbaImage};
use spindle_formats::Diagnostic;
use spindle_formats::pack::Pack;
use spindle_runtime::{DrawList, Look};

use batch::{Batch, Stored};
pub use gpu::{Canvas, Gl, GlError};
use gpu::{Top, Viewport};
use images::Images;
use quad::{Area, Place, Quad};
use text::Text;

/// One renderer can draw from any number of packs. It sets all the GL state that it needs, and does not restore it.
pub struct Renderer {
    batch: Batch,
    images: Images,
    text: Text,
    white: (Stored, RgbaImage),
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Self, GlError> {
        let white = (Stored::default(), RgbaImage::from_pixel(1, 1, Rgba([255; 4])));
        Ok(Self { batch: Batch::new(gl)?, images: Images::new(gl), text: Text::new(), white })
    }

    /// Draws into the current framebuffer, which is `pixels` large: as large as fits, with black bars where the shapes
    /// differ.
    pub fn draw(&mut self, list: &DrawList, pack: &Pack, pixels: [u32; 2]) {
        self.draw_items(list, pack, letterbox(list.size, pixels, Top::LastRow));
    }

    /// As [`Self::draw`], but into `canvas`.
    pub fn draw_to(&mut self, canvas: &Canvas, list: &DrawList, pack: &Pack) {
        canvas.bound(|| self.draw_items(list, pack, letterbox(list.size, canvas.size(), Top::FirstRow)));
    }

    /// How many the last frame took.
    pub fn draw_calls(&self) -> usize {
        self.batch.draw_calls
    }

    /// Takes the warnings about images that could not be decoded. Each is given once.
    pub fn problems(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.images.problems.drain(..)
    }

    fn draw_items(&mut self, list: &DrawList, pack: &Pack, viewport: Viewport) {
        let batch = &mut self.batch;
        batch.pipeline.begin(viewport, list.background);
        batch.draw_calls = 0;
        self.images.begin_frame(&pack.images);
        let pixels = Vec2::from(viewport.size.map(|side| side as f32));
        let to_pixels = Affine2::from_scale(pixels / list.size);

        for item in &list.items {
            let transform = to_pixels * item.transform;
            let place_of = |size| Some(Place::new(transform, Area::centered(size))).filter(|at| at.is_seen(pixels));
            match item.look {
                Look::Box { size } => {
                    let Some(place) = place_of(size) else { continue };
                    let white = batch.keep(&mut self.white.0, &self.white.1);
                    batch.push(Quad::new(place.snapped(), white, item.color), None);
                }
                Look::Image { image, corner, size } => {
                    let Some(place) = place_of(size) else { continue };
                    let part = Area { corner, size };
                    self.images.draw(batch, &pack.images, image as usize, part, place.snapped(), item.color);
                }
                Look::Text { ref bytes, size, anchor } => {
                    let transform = transform * Affine2::from_scale(Vec2::splat(size));
                    self.text.draw(batch, pixels, &list.text[bytes.clone()], transform, anchor, item.color);
                }
            }
        }
        batch.flush();
    }
}

/// The largest part of a framebuffer that has the shape of `view`, in its middle.
fn letterbox(view: Vec2, framebuffer: [u32; 2], top: Top) -> Viewport {
    let room = UVec2::from(framebuffer).as_vec2();
    let size = (view * (room / view).min_element()).round();
    Viewport { corner: ((room - size) / 2.0).as_ivec2().into(), size: size.as_ivec2().into(), top }
}
