//! Every call into GL, behind types that own what they make. Only what OpenGL 3.3 and WebGL 2 share is used.

#![allow(unsafe_code)]

mod canvas;
mod pipeline;
mod texture;

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use glow::HasContext;

pub use canvas::Canvas;
pub(super) use pipeline::{Pipeline, Target, Top};
pub(super) use texture::Pages;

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
    pub(super) fn largest_texture(&self) -> u32 {
        // SAFETY: The context is current.
        unsafe { self.get_parameter_i32(glow::MAX_TEXTURE_SIZE).unsigned_abs() }
    }
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.0.0
    }
}
