//! Drawing somewhere else than into a window.

use glow::HasContext;
use image::RgbaImage;

use super::texture::Texture;
use super::{Gl, GlError};

/// A texture to draw into. Its first row is the top of the picture.
pub struct Canvas {
    texture: Texture,
    size: [u32; 2],
    framebuffer: glow::Framebuffer,
}

impl Canvas {
    pub fn new(gl: &Gl, size: [u32; 2]) -> Result<Self, GlError> {
        let texture = Texture::new(gl, glow::TEXTURE_2D)?;
        // SAFETY: The context is current.
        let framebuffer = unsafe { gl.create_framebuffer() }.map_err(GlError)?;
        let mut canvas = Self { texture, size: [0; 2], framebuffer };
        canvas.resize(size)?;
        // SAFETY: The context is current, and the texture outlives the framebuffer.
        canvas.bound(|| unsafe {
            let texture = Some(canvas.texture());
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, texture, 0);
        });
        Ok(canvas)
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Takes the nearest size that GL allows. The texture stays the same one, and the same size costs nothing.
    pub fn resize(&mut self, size: [u32; 2]) -> Result<(), GlError> {
        let largest = self.texture.gl.largest_texture();
        let size = size.map(|side| side.clamp(1, largest));
        if size != self.size() {
            // After a failure its pixels are undefined, so the next call must try again whatever it asks for.
            self.size = [0; 2];
            let ([width, height], gl) = (size.map(u32::cast_signed), self.texture.bind());
            let (target, format) = (glow::TEXTURE_2D, glow::RGBA8 as i32);
            // SAFETY: The context is current, and no memory is handed over.
            gl.allocate(|| unsafe {
                gl.tex_image_2d(target, 0, format, width, height, 0, glow::RGBA, glow::UNSIGNED_BYTE, None);
            })?;
            self.size = size;
        }
        Ok(())
    }

    pub fn texture(&self) -> glow::Texture {
        self.texture.handle
    }

    /// Makes this the current framebuffer while `work` runs.
    pub fn bound<R>(&self, work: impl FnOnce() -> R) -> R {
        let gl = &self.texture.gl;
        // SAFETY: The context is current.
        let before = unsafe { gl.get_parameter_framebuffer(glow::FRAMEBUFFER_BINDING) };
        // SAFETY: The context is current, and the framebuffer is this value's own.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer)) };
        let result = work();
        // SAFETY: The context is current.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, before) };
        result
    }

    pub fn pixels(&self) -> RgbaImage {
        let mut pixels = RgbaImage::new(self.size()[0], self.size()[1]);
        let [width, height] = self.size().map(u32::cast_signed);
        let (gl, data) = (&self.texture.gl, glow::PixelPackData::Slice(&mut pixels));
        // SAFETY: The context is current, and `pixels` has four bytes for each pixel that is read, in tight rows.
        self.bound(|| unsafe {
            gl.pixel_store_i32(glow::PACK_ROW_LENGTH, 0);
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, data);
        });
        pixels
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        // SAFETY: The context is current, and the framebuffer is this value's own.
        unsafe { self.texture.gl.delete_framebuffer(self.framebuffer) }
    }
}
