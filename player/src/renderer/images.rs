//! Decodes a pack's images as they are first drawn, and keeps them for as long as their files stay the same.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use image::imageops::thumbnail;
use image::{Rgba, RgbaImage};
use spindle_formats::pack::Image;
use spindle_formats::{Color, Diagnostic};

use super::batch::{Batch, LARGEST_IN_ATLAS, Stored};
use super::gpu::{Gl, Texture};
use super::quad::{Area, Place, Quad};

/// What an image that cannot be decoded is drawn as.
const GLARING: Rgba<u8> = Rgba([255, 0, 255, 255]);

pub(super) struct Images {
    gl: Gl,
    loaded: Vec<Loaded>,
    by_id: HashMap<String, usize>,
    /// For the images of this frame's pack that were drawn so far, their index in `loaded`. The editor draws from
    /// several packs, and makes a new one with every edit.
    by_index: Vec<Option<usize>>,
    pub(super) problems: Vec<Diagnostic>,
}

struct Loaded {
    file: Arc<[u8]>,
    home: Home,
}

enum Home {
    /// The pixels are kept for when the atlas is emptied.
    Atlas(RgbaImage, Stored),
    Own(Rc<Texture>),
}

impl Images {
    pub(super) fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), loaded: Vec::new(), by_id: HashMap::new(), by_index: Vec::new(), problems: Vec::new() }
    }

    pub(super) fn begin_frame(&mut self, images: &[Image]) {
        self.by_index.clear();
        self.by_index.resize(images.len(), None);
    }

    /// Draws `part` of the image at `index`.
    pub(super) fn draw(
        &mut self,
        batch: &mut Batch,
        images: &[Image],
        index: usize,
        part: Area,
        at: Place,
        tint: Color,
    ) {
        let Some(image) = images.get(index) else { return };
        let loaded = self.by_index[index].unwrap_or_else(|| self.find(image));
        self.by_index[index] = Some(loaded);
        let (whole, texture) = match &mut self.loaded[loaded].home {
            Home::Atlas(pixels, stored) => (batch.keep(stored, pixels), None),
            Home::Own(texture) => {
                (Area { corner: Vec2::ZERO, size: UVec2::from(texture.size()).as_vec2() }, Some(&*texture))
            }
        };
        // The texture is smaller than the image where GL could not hold that.
        let scale = whole.size / UVec2::from(image.size).as_vec2();
        let from = (part.corner * scale).max(Vec2::ZERO).min(whole.size - 1.0);
        let to = ((part.corner + part.size) * scale).min(whole.size);
        batch.push(Quad::new(at, Area { corner: whole.corner + from, size: to - from }, tint), texture);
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
        let size = UVec2::from(pixels.dimensions());
        if size.max_element() <= LARGEST_IN_ATLAS {
            return Ok(Home::Atlas(pixels, Stored::default()));
        }
        let fitting = size.min(UVec2::splat(self.gl.largest_texture()));
        if fitting != size {
            pixels = thumbnail(&pixels, fitting.x, fitting.y);
        }
        let texture = Texture::new(&self.gl, fitting.into())?;
        texture.write([0, 0], &pixels);
        Ok(Home::Own(Rc::new(texture)))
    }
}
