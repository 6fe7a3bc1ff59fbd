//! Draws a [`DrawList`] with GL.
//!
//! Images, shapes and glyphs are all quads of one atlas, so a frame is a handful of draw calls whatever their order.
//! Only a clip, the blend modes `multiply` and `screen`, an image that is too large for the atlas, and a large area that
//! a simpler shader can draw begin another.

mod atlas;
mod batch;
mod cost;
mod gpu;
mod images;
mod place;
#[cfg(test)]
mod tests;
mod text;

use spindle_formats::Diagnostic;
use spindle_formats::pack::Pack;
use spindle_runtime::{DrawList, Paint, Placement};

use batch::Batch;
pub use gpu::{Canvas, Gl, GlError};
use gpu::{Target, Top};
use images::Images;
use text::Text;

/// One renderer can draw from any number of packs. It sets all the GL state that it needs, and does not restore it.
pub struct Renderer {
    batch: Batch,
    images: Images,
    text: Text,
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Self, GlError> {
        Ok(Self { batch: Batch::new(gl)?, images: Images::new(gl), text: Text::default() })
    }

    /// Draws into the current framebuffer, which is `pixels` large, as the list's scaling says.
    pub fn draw(&mut self, list: &DrawList, pack: &Pack, pixels: [u32; 2]) {
        self.draw_quads(list, pack, pixels, Top::LastRow);
    }

    /// As [`Self::draw`], but into `canvas`.
    pub fn draw_to(&mut self, canvas: &Canvas, list: &DrawList, pack: &Pack) {
        canvas.bound(|| self.draw_quads(list, pack, canvas.size(), Top::FirstRow));
    }

    /// How many the last frame took.
    pub fn draw_calls(&self) -> usize {
        self.batch.draw_calls
    }

    /// Takes the warnings about images that could not be decoded. Each is given once.
    pub fn problems(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.images.problems.drain(..)
    }

    fn draw_quads(&mut self, list: &DrawList, pack: &Pack, pixels: [u32; 2], top: Top) {
        let batch = &mut self.batch;
        batch
            .begin(Target { pixels, top, placement: Placement::new(list.size, pixels, list.scaling) }, list.background);
        self.images.begin_frame(&pack.images);
        for quad in list.quads() {
            match quad.paint {
                Paint::Image | Paint::Tiled | Paint::Outline => self.images.draw(batch, pack, quad),
                Paint::Fill | Paint::Rectangle | Paint::Ellipse | Paint::Stroke | Paint::Fringe => {
                    batch.push_plain(*quad)
                }
                Paint::Glyph => self.text.draw(batch, pack, quad),
                Paint::Clip => batch.clip([quad.corners[0].into(), quad.corners[3].into()]),
            }
        }
        batch.end();
    }
}
