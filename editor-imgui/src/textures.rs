//! The GL textures of the images that panels paint.

use std::collections::HashMap;

use glow::HasContext;
use imgui::TextureId;
use imgui_glow_renderer::{SimpleTextureMap, TextureMap};
use spindle_player::Gl;

use crate::gui::images::Images;

/// None for an image that could not be decoded.
#[derive(Default)]
pub(crate) struct Textures(HashMap<TextureId, Option<glow::Texture>>);

impl Textures {
    /// Makes a texture for each new image, and deletes those of the images that are gone.
    #[allow(unsafe_code)]
    pub(crate) fn follow(&mut self, gl: &Gl, images: &mut Images) {
        let mut old = std::mem::take(&mut self.0);
        self.0.extend(images.living().map(|(id, bytes)| (id, old.remove(&id).unwrap_or_else(|| upload(gl, &bytes)))));
        // SAFETY: `Gl` keeps its context current, and nothing else knows these textures.
        old.into_values().flatten().for_each(|texture| unsafe { gl.delete_texture(texture) });
    }
}

#[allow(unsafe_code)]
fn upload(gl: &Gl, bytes: &[u8]) -> Option<glow::Texture> {
    let pixels = gl.fitted(spindle_formats::image::decode(bytes).ok()?.into_rgba8());
    let [width, height] = [pixels.width(), pixels.height()].map(u32::cast_signed);
    // SAFETY: `Gl` keeps its context current, and the pixels are as many as the size says.
    unsafe {
        let texture = gl.create_texture().ok()?;
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
        // imgui's shader works in linear light, and turns what it samples into sRGB.
        let format = glow::SRGB8_ALPHA8.cast_signed();
        gl.tex_image_2d(glow::TEXTURE_2D, 0, format, width, height, 0, glow::RGBA, glow::UNSIGNED_BYTE, Some(&pixels));
        gl.generate_mipmap(glow::TEXTURE_2D);
        for (key, value) in [
            (glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR),
            (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ] {
            gl.tex_parameter_i32(glow::TEXTURE_2D, key, value.cast_signed());
        }
        Some(texture)
    }
}

impl TextureMap for Textures {
    fn register(&mut self, texture: glow::Texture) -> Option<TextureId> {
        SimpleTextureMap().register(texture)
    }

    fn gl_texture(&self, id: TextureId) -> Option<glow::Texture> {
        self.0.get(&id).copied().unwrap_or_else(|| SimpleTextureMap().gl_texture(id))
    }
}
