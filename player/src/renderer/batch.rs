//! Gathers quads into as few draw calls as their textures, blend modes and shaders allow.

use std::rc::Rc;

use glam::Vec2;
use image::RgbaImage;
use spindle_runtime::{Placement, Quad};

use super::atlas::{Atlas, Stored};
use super::cost::Cost;
use super::gpu::{Gl, GlError, Pages, Pipeline, Target, Top};

pub(super) struct Batch {
    pub atlas: Atlas,
    pub draw_calls: usize,
    pipeline: Pipeline,
    target: Target,
    quads: Vec<Quad>,
    /// The page that `quads` read, unless they read the atlas.
    own: Option<Rc<Pages>>,
    factors: [u32; 2],
    cost: Cost,
    /// From the screen to the window.
    scale: Vec2,
    /// How many pixels may be drawn by a dearer shader than they need, to save a draw call.
    most_waste: f32,
}

impl Batch {
    pub(super) fn new(gl: &Gl) -> Result<Self, GlError> {
        let placement = Placement::new(Vec2::ONE, [1; 2], Default::default());
        Ok(Self {
            atlas: Atlas::new(gl)?,
            draw_calls: 0,
            pipeline: Pipeline::new(gl)?,
            target: Target { pixels: [1; 2], top: Top::FirstRow, placement },
            quads: Vec::new(),
            own: None,
            factors: Pipeline::factors(0),
            cost: Cost::default(),
            scale: Vec2::ONE,
            most_waste: 0.0,
        })
    }

    pub(super) fn begin(&mut self, target: Target, background: Option<spindle_formats::Color>) {
        (self.target, self.draw_calls, self.own) = (target, 0, None);
        (self.scale, self.most_waste) = (target.placement.scale(), target.placement.size.element_product() / 2.0);
        self.atlas.begin_frame();
        self.pipeline.begin(&target, background);
    }

    pub(super) fn end(&mut self) {
        self.flush();
        self.pipeline.end();
    }

    pub(super) fn placement(&self) -> Placement {
        self.target.placement
    }

    /// Adds a quad that reads a page of its own, or else the atlas.
    #[inline]
    pub(super) fn push(&mut self, quad: Quad, own: Option<&Rc<Pages>>) {
        if own.map(Rc::as_ptr) != self.own.as_ref().map(Rc::as_ptr) {
            self.flush();
            self.own = own.cloned();
        }
        self.push_plain(quad);
    }

    /// Adds a quad that reads no texture.
    #[inline]
    pub(super) fn push_plain(&mut self, quad: Quad) {
        let (factors, cost) = (Pipeline::factors(quad.blend), Cost::of(&quad, self.scale));
        if factors != self.factors || self.cost.and(cost).waste > self.most_waste {
            self.flush();
            self.factors = factors;
        }
        self.cost = self.cost.and(cost);
        self.quads.push(quad);
    }

    /// Keeps the quads that come next between two corners on the screen.
    pub(super) fn clip(&mut self, corners: [Vec2; 2]) {
        self.flush();
        self.pipeline.clip(&self.target, corners);
    }

    fn flush(&mut self) {
        if !self.quads.is_empty() {
            let shader = std::mem::take(&mut self.cost).shader;
            self.pipeline.draw(shader, self.own.as_deref().unwrap_or(&self.atlas.pages), self.factors, &self.quads);
            self.draw_calls += 1;
            self.quads.clear();
        }
    }

    pub(super) fn holds(&self, stored: &Stored) -> bool {
        self.atlas.holds(stored)
    }

    /// Where `pixels` are in the atlas, after putting them there if `stored` says that they are not.
    #[inline]
    pub(super) fn keep(&mut self, stored: &mut Stored, pixels: &RgbaImage) -> Stored {
        if !self.holds(stored) {
            *stored = self.store(pixels);
        }
        *stored
    }

    /// Puts `pixels`, which fit a page, in the atlas. If that is full, what waits for it is drawn before it is emptied.
    pub(super) fn store(&mut self, pixels: &RgbaImage) -> Stored {
        let stored = self.atlas.store(pixels).or_else(|| {
            self.flush();
            self.atlas.empty();
            self.atlas.store(pixels)
        });
        stored.expect("nothing is empty or larger than a page")
    }
}
