//! The pages that images and glyphs are packed into as they are first drawn.
//!
//! Nothing is taken out by itself. A full atlas starts again empty, and whatever is still in use comes back as it is
//! next drawn. Its pieces need no gaps between them, since the shader never reads beyond a quad's source.

use etagere::{AtlasAllocator, size2};
use image::RgbaImage;
use spindle_runtime::Quad;

use super::gpu::{Gl, GlError, Pages};

/// The side of a page, which every GL has room for.
pub(super) const PAGE: u32 = 2048;
/// Together they are 512 MB.
const MOST_PAGES: usize = 32;
/// An atlas that fills up again within this many frames is too small. One that takes longer has filled with what is no
/// longer used.
const SOON: u32 = 600;

/// Where something was put. In the atlas, it is there until that is next emptied.
#[derive(Clone, Copy, Default)]
pub(super) struct Stored {
    /// 0, the default, was never one of the atlas.
    filling: u64,
    page: u32,
    corner: [u16; 2],
    pub size: [u16; 2],
}

impl Stored {
    /// For pixels that have a page to themselves.
    pub(super) fn all_of(pixels: &RgbaImage) -> Self {
        Self { size: [pixels.width() as u16, pixels.height() as u16], ..Self::default() }
    }

    /// Has a quad show a part of this, and never what lies beside it.
    #[inline]
    pub(super) fn shown_by(&self, quad: Quad, corner: [u16; 2], size: [u16; 2]) -> Quad {
        let along = |axis: usize| {
            let from = corner[axis].min(self.size[axis] - 1);
            (self.corner[axis] + from, size[axis].min(self.size[axis] - from).max(1))
        };
        let ((x, width), (y, height)) = (along(0), along(1));
        Quad { image: self.page, source: [x, y, width, height], ..quad }
    }
}

pub(super) struct Atlas {
    pub pages: Pages,
    pub most_pages: usize,
    spaces: Vec<AtlasAllocator>,
    filling: u64,
    /// In frames, since it was last empty.
    age: u32,
}

impl Atlas {
    pub(super) fn new(gl: &Gl) -> Result<Self, GlError> {
        Ok(Self {
            pages: Pages::new(gl, [PAGE; 2])?,
            most_pages: MOST_PAGES,
            spaces: vec![space()],
            filling: 1,
            age: 0,
        })
    }

    pub(super) fn begin_frame(&mut self) {
        self.age = self.age.saturating_add(1);
    }

    #[inline]
    pub(super) fn holds(&self, stored: &Stored) -> bool {
        stored.filling == self.filling
    }

    /// None if there is no room.
    pub(super) fn store(&mut self, pixels: &RgbaImage) -> Option<Stored> {
        let size = size2(pixels.width(), pixels.height()).to_i32();
        let (page, room) = (0..).zip(&mut self.spaces).find_map(|(page, space)| Some((page, space.allocate(size)?)))?;
        let corner = room.rectangle.min.to_array();
        self.pages.write(page, corner, pixels);
        Some(Stored { filling: self.filling, page, corner: corner.map(|it| it as u16), ..Stored::all_of(pixels) })
    }

    pub(super) fn empty(&mut self) {
        let mut count = if self.age < SOON { (self.spaces.len() * 2).min(self.most_pages) } else { self.spaces.len() };
        if count != self.spaces.len() && self.pages.resize([PAGE; 2], count as u32).is_err() {
            // Any frame can be drawn from one page, with more draw calls. From there it grows as far as it got before.
            (self.most_pages, count) = (self.spaces.len(), 1);
            self.pages.resize([PAGE; 2], 1).ok();
        }
        self.spaces = vec![space(); count];
        (self.filling, self.age) = (self.filling + 1, 0);
    }
}

fn space() -> AtlasAllocator {
    AtlasAllocator::new(size2(PAGE, PAGE).to_i32())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::{Window, only_window};

    #[test]
    fn an_atlas_that_the_driver_cannot_enlarge_goes_on_with_one_page() {
        let (_only_window, window) = (only_window(), Window::offscreen().unwrap());
        let mut atlas = Atlas::new(window.gl()).unwrap();
        // Twice as many would be a terabyte.
        (atlas.spaces, atlas.most_pages) = (vec![space(); 1 << 15], usize::MAX);
        atlas.empty();
        assert_eq!((atlas.spaces.len(), atlas.most_pages), (1, 1 << 15));
        atlas.empty();
        assert_eq!(atlas.spaces.len(), 2);
    }
}
