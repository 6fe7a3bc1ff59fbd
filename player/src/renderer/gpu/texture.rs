//! Textures.

use glow::HasContext;
use image::RgbaImage;

use super::{Gl, GlError};

pub(super) struct Texture {
    pub gl: Gl,
    pub handle: glow::Texture,
    target: u32,
}

impl Texture {
    pub(super) fn new(gl: &Gl, target: u32) -> Result<Self, GlError> {
        // SAFETY: The context is current.
        let texture = Self { gl: gl.clone(), handle: unsafe { gl.create_texture() }.map_err(GlError)?, target };
        let edge = glow::CLAMP_TO_EDGE;
        for (name, value) in
            [(glow::TEXTURE_MIN_FILTER, glow::LINEAR), (glow::TEXTURE_WRAP_S, edge), (glow::TEXTURE_WRAP_T, edge)]
        {
            // SAFETY: The context is current.
            unsafe { texture.bind().tex_parameter_i32(target, name, value as i32) };
        }
        Ok(texture)
    }

    /// Makes it the one that calls about textures mean.
    pub(super) fn bind(&self) -> &Gl {
        // SAFETY: The context is current, and the texture is this value's own.
        unsafe { self.gl.bind_texture(self.target, Some(self.handle)) };
        &self.gl
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: The context is current, and the texture is this value's own.
        unsafe { self.gl.delete_texture(self.handle) }
    }
}

/// Pages of one size, all of which one draw call can read.
pub(crate) struct Pages(Texture);

impl Pages {
    const TARGET: u32 = glow::TEXTURE_2D_ARRAY;

    /// One page.
    pub(crate) fn new(gl: &Gl, size: [u32; 2]) -> Result<Self, GlError> {
        let pages = Self(Texture::new(gl, Self::TARGET)?);
        pages.resize(size, 1)?;
        Ok(pages)
    }

    pub(super) fn bind(&self) -> &Gl {
        self.0.bind()
    }

    /// What they held is lost, also if this fails.
    pub(crate) fn resize(&self, [width, height]: [u32; 2], count: u32) -> Result<(), GlError> {
        let ([width, height, count], format) = ([width, height, count].map(u32::cast_signed), glow::RGBA8 as i32);
        let gl = self.bind();
        // SAFETY: The context is current, and no memory is handed over.
        gl.allocate(|| unsafe {
            gl.tex_image_3d(Self::TARGET, 0, format, width, height, count, 0, glow::RGBA, glow::UNSIGNED_BYTE, None);
        })
    }

    pub(crate) fn write(&self, page: u32, [x, y]: [i32; 2], pixels: &RgbaImage) {
        let [width, height, page] = [pixels.width(), pixels.height(), page].map(u32::cast_signed);
        let (gl, data) = (self.bind(), glow::PixelUnpackData::Slice(pixels));
        // SAFETY: The context is current, and an `RgbaImage` holds four bytes for each of its pixels, in tight rows.
        unsafe {
            gl.pixel_store_i32(glow::UNPACK_ROW_LENGTH, 0);
            gl.tex_sub_image_3d(Self::TARGET, 0, x, y, page, width, height, 1, glow::RGBA, glow::UNSIGNED_BYTE, data);
        }
    }
}
