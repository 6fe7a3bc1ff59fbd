//! A project's images as textures: each is decoded once, and forgotten when the project no longer holds it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::Vec2;
use imgui::TextureId;

use super::theme::Rgba;
use super::{Gui, Rect};

/// Ids from here on are ours. Those below are GL's own names, as imgui's renderer gives one to its font.
const FIRST_ID: usize = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Image {
    texture: TextureId,
    pub size: Vec2,
}

#[derive(Default)]
pub(crate) struct Images {
    /// By the address of the file's bytes, which the weak pointer keeps from being used again. None if it is damaged.
    known: HashMap<usize, (Weak<[u8]>, Option<Image>)>,
    count: usize,
}

impl Images {
    /// Forgets the images that are gone, and gives the textures of the others with their files' bytes.
    pub(crate) fn living(&mut self) -> impl Iterator<Item = (TextureId, Arc<[u8]>)> {
        self.known.retain(|_, (bytes, _)| bytes.strong_count() > 0);
        self.known.values().filter_map(|(bytes, image)| Some((image.as_ref()?.texture, bytes.upgrade()?)))
    }
}

impl Gui<'_> {
    /// The image in a file of `Documents::media`, unless it is damaged.
    pub(crate) fn image(&self, bytes: &Arc<[u8]>) -> Option<Image> {
        let Images { known, count } = &mut *self.images.borrow_mut();
        let read = || {
            *count += 1;
            let (size, texture) = (spindle_formats::image::size(bytes).ok(), TextureId::new(FIRST_ID + *count));
            (Arc::downgrade(bytes), size.map(|size| Image { texture, size: size.map(|side| side as f32).into() }))
        };
        known.entry(bytes.as_ptr().addr()).or_insert_with(read).1
    }

    /// Paints the pixels in `source` into `area`.
    pub(crate) fn paint_image(&self, image: Image, source: Rect, area: Rect, tint: Rgba) {
        let list = self.get_window_draw_list();
        let [from, to] = [source.min, source.max].map(|corner| (corner / image.size).to_array());
        list.add_image(image.texture, area.min.to_array(), area.max.to_array())
            .uv_min(from)
            .uv_max(to)
            .col(tint)
            .build();
    }
}
