//! Decodes a pack's images as they are first drawn, and keeps them for as long as their files stay the same.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use spindle_formats::Diagnostic;
use spindle_formats::drawing::Filter;
use spindle_formats::pack::{Image, Pack};
use spindle_runtime::Quad;

use super::atlas::{PAGE, Stored};
use super::batch::Batch;
use super::gpu::{Gl, Pages};

/// What an image that cannot be decoded is drawn as.
const GLARING: Rgba<u8> = Rgba([255, 0, 255, 255]);

pub(super) struct Images {
    gl: Gl,
    loaded: Vec<Loaded>,
    by_id: HashMap<String, usize>,
    /// For the images of this frame's pack that were drawn so far, their index in `loaded` and their filter. The
    /// editor draws from several packs, and makes a new one with every edit.
    by_index: Vec<Option<(usize, Filter)>>,
    pub(super) problems: Vec<Diagnostic>,
}

struct Loaded {
    file: Arc<[u8]>,
    home: Home,
}

enum Home {
    /// The pixels are kept for when the atlas is emptied.
    Atlas(RgbaImage, Stored),
    Own(Rc<Pages>, Stored),
}

impl Images {
    pub(super) fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), loaded: Vec::new(), by_id: HashMap::new(), by_index: Vec::new(), problems: Vec::new() }
    }

    pub(super) fn begin_frame(&mut self, images: &[Image]) {
        self.by_index.clear();
        self.by_index.resize(images.len(), None);
    }

    /// Draws a quad that shows a part of one of the pack's images.
    #[inline]
    pub(super) fn draw(&mut self, batch: &mut Batch, pack: &Pack, quad: &Quad) {
        let Some(image) = pack.images.get(quad.image as usize) else { return };
        let known = self.by_index[quad.image as usize];
        let (loaded, filter) = known.unwrap_or_else(|| (self.find(image), pack.settings.filter_of(&image.id)));
        self.by_index[quad.image as usize] = Some((loaded, filter));
        let (stored, own) = match &mut self.loaded[loaded].home {
            Home::Atlas(pixels, stored) => (batch.keep(stored, pixels), None),
            Home::Own(page, stored) => (*stored, Some(&*page)),
        };
        let [x, y, width, height] = quad.source;
        let (mut corner, mut size) = ([x, y], [width, height]);
        // What is stored is smaller than the image where GL could not hold that.
        for axis in (0..2).filter(|&axis| u32::from(stored.size[axis]) != image.size[axis]) {
            let shrink =
                |pixels: u16| (u32::from(pixels) * u32::from(stored.size[axis]) / image.size[axis].max(1)) as u16;
            (corner[axis], size[axis]) = (shrink(corner[axis]), shrink(size[axis]));
        }
        batch.push(stored.shown_by(Quad { filter: filter as u8, ..*quad }, corner, size), own);
    }

    fn find(&mut self, image: &Image) -> usize {
        let index = *self.by_id.entry(image.id.clone()).or_insert(self.loaded.len());
        if self.loaded.get(index).is_none_or(|loaded| !Arc::ptr_eq(&loaded.file, &image.bytes)) {
            let home = self.load(image).unwrap_or_else(|cause| {
                let message = format!("the image `{}` cannot be drawn: {cause}", image.id);
                self.problems.push(spindle_formats::Place::file(&image.id).warning(message));
                Home::Atlas(RgbaImage::from_pixel(1, 1, GLARING), Stored::default())
            });
            let loaded = Loaded { file: image.bytes.clone(), home };
            match self.loaded.get_mut(index) {
                Some(stale) => *stale = loaded,
                None => self.loaded.push(loaded),
            }
        }
        index
    }

    fn load(&self, image: &Image) -> Result<Home, Box<dyn std::error::Error>> {
        let mut pixels = image::load_from_memory(&image.bytes)?.into_rgba8();
        for Rgba([color @ .., alpha]) in pixels.pixels_mut() {
            *color = color.map(|channel| ((u16::from(channel) * u16::from(*alpha) + 127) / 255) as u8);
        }
        if pixels.width().max(pixels.height()) <= PAGE {
            return Ok(Home::Atlas(pixels, Stored::default()));
        }
        let pixels = self.gl.fitted(pixels);
        let page = Pages::new(&self.gl, pixels.dimensions().into())?;
        page.write(0, [0, 0], &pixels);
        Ok(Home::Own(Rc::new(page), Stored::all_of(&pixels)))
    }
}
