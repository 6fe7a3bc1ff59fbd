//! Every call into GL, behind types that own what they make. Only what OpenGL 3.3 and WebGL 2 share is used.

#![allow(unsafe_code)]

mod canvas;
mod pipeline;
mod texture;

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use glow::HasContext;
use image::RgbaImage;
use image::imageops::thumbnail;

pub use canvas::Canvas;
pub(super) use pipeline::{Pipeline, Target, Top};
pub(super) use texture::Pages;

const CONTEXT_LOST_WEBGL: u32 = 0x9242;

#[derive(Debug, thiserror::Error)]
#[error("the graphics driver failed: {0}")]
pub struct GlError(String);

/// A current GL context. It lives as long as any clone of this does, so what holds one can always call into it.
#[derive(Clone)]
pub struct Gl(Rc<(glow::Context, Box<dyn Any>)>);

impl Gl {
    /// # Safety
    /// `functions` belong to a context that is current on this thread until `owner` is dropped.
    pub(crate) unsafe fn new(functions: glow::Context, owner: impl Any) -> Self {
        Self(Rc::new((functions, Box::new(owner))))
    }

    /// A browser checks every call, and has no context that must be current.
    #[cfg(target_family = "wasm")]
    pub fn of_page(context: web_sys::WebGl2RenderingContext) -> Self {
        // SAFETY: The functions hold their context.
        unsafe { Self::new(glow::Context::from_webgl2_context(context), ()) }
    }

    /// The longest side that a texture can have.
    fn largest_texture(&self) -> u32 {
        // SAFETY: The context is current.
        unsafe { self.get_parameter_i32(glow::MAX_TEXTURE_SIZE).unsigned_abs() }
    }

    /// These pixels, or fewer where a texture cannot hold them. GL need take no side longer than 2048.
    pub fn fitted(&self, pixels: RgbaImage) -> RgbaImage {
        let (width, height) = pixels.dimensions();
        let largest = self.largest_texture();
        if width.max(height) <= largest { pixels } else { thumbnail(&pixels, width.min(largest), height.min(largest)) }
    }

    /// Runs a call that takes memory for a texture. Only GL's error flags tell if there was none.
    fn allocate(&self, call: impl FnOnce()) -> Result<(), GlError> {
        // A driver may have a flag for each kind of error, and a lost context may never clear its own.
        const MOST_FLAGS: usize = 8;
        // SAFETY: The context is current.
        let next = || Some(unsafe { self.get_error() }).filter(|&flag| flag != glow::NO_ERROR);
        let take_flags = || std::iter::from_fn(next).take(MOST_FLAGS).last();
        take_flags();
        call();
        match take_flags() {
            // A page builds its renderer anew when the browser gives the context back.
            None | Some(CONTEXT_LOST_WEBGL) => Ok(()),
            Some(flag) => Err(GlError(format!("it has no room for a texture (error {flag:#x})"))),
        }
    }
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.0.0
    }
}
