//! Gathers quads into as few draw calls as their textures allow, and keeps the atlas that most of them share.

use std::rc::Rc;

use etagere::{AtlasAllocator, size2};
use glam::Vec2;
use image::RgbaImage;

use super::gpu::{Gl, GlError, Pipeline, Texture};
use super::quad::{Area, Quad};

/// The longest side of what goes into the atlas, which is the atlas's own at first.
pub(super) const LARGEST_IN_ATLAS: u32 = 1024;
const LARGEST_ATLAS: u32 = 4096;

/// Where something was put in the atlas. It is there until the atlas is next emptied.
#[derive(Clone, Copy, Default)]
pub(super) struct Stored {
    /// 0, the default, was never one of the atlas.
    filling: u64,
    pub(super) area: Area,
}

pub(super) struct Batch {
    pub(super) pipeline: Pipeline,
    pub(super) draw_calls: usize,
    quads: Vec<Quad>,
    /// The texture of `quads`, unless that is the atlas.
    texture: Option<Rc<Texture>>,
    atlas: Texture,
    space: AtlasAllocator,
    filling: u64,
    pub(super) largest_atlas: u32,
}

impl Batch {
    pub(super) fn new(gl: &Gl) -> Result<Self, GlError> {
        Ok(Self {
            pipeline: Pipeline::new(gl)?,
            draw_calls: 0,
            quads: Vec::new(),
            texture: None,
            atlas: Texture::new(gl, [LARGEST_IN_ATLAS; 2])?,
            space: space_of(LARGEST_IN_ATLAS),
            filling: 1,
            largest_atlas: gl.largest_texture().min(LARGEST_ATLAS),
        })
    }

    /// Adds a quad of `texture`, or else of the atlas.
    pub(super) fn push(&mut self, quad: Quad, texture: Option<&Rc<Texture>>) {
        if texture.map(Rc::as_ptr) != self.texture.as_ref().map(Rc::as_ptr) {
            self.flush();
            self.texture = texture.cloned();
        }
        self.quads.push(quad);
    }

    pub(super) fn flush(&mut self) {
        if !self.quads.is_empty() {
            self.pipeline.draw(self.texture.as_deref().unwrap_or(&self.atlas), &self.quads);
            self.draw_calls += 1;
            self.quads.clear();
        }
    }

    pub(super) fn holds(&self, stored: &Stored) -> bool {
        stored.filling == self.filling
    }

    /// Where `pixels` are in the atlas, after putting them there if `stored` says that they are not.
    pub(super) fn keep(&mut self, stored: &mut Stored, pixels: &RgbaImage) -> Area {
        if !self.holds(stored) {
            *stored = self.store(pixels);
        }
        stored.area
    }

    /// Puts `pixels` in the atlas. If it is full, what waits for it is drawn, and it starts again empty, and larger if
    /// it can be: whatever is still in use comes back as it is next drawn.
    pub(super) fn store(&mut self, pixels: &RgbaImage) -> Stored {
        let size = size2(pixels.width(), pixels.height()).to_i32();
        let allocation = self.space.allocate(size).or_else(|| {
            self.flush();
            let side = (self.atlas.size()[0] * 2).min(self.largest_atlas);
            self.atlas.resize([side; 2]);
            self.space = space_of(side);
            self.filling += 1;
            self.space.allocate(size)
        });
        let corner = allocation.expect("nothing is empty or larger than an empty atlas").rectangle.min;
        self.atlas.write(corner.into(), pixels);
        let area = Area { corner: Vec2::from(corner.to_f32().to_array()), size: size.to_f32().to_array().into() };
        Stored { filling: self.filling, area }
    }
}

fn space_of(side: u32) -> AtlasAllocator {
    AtlasAllocator::new(size2(side, side).to_i32())
}
