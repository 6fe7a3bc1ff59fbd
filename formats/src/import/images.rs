//! Images: one that is imported by itself, and those that maps refer to.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};

use super::{Import, Result, Source, Summary};
use crate::documents::media_kind;
use crate::types::AssetKind;

/// An image that is in the project.
#[derive(Clone, Debug, PartialEq)]
pub struct BroughtImage {
    pub id: String,
    pub size: [u32; 2],
}

pub(super) fn import(import: &mut Import) -> Result<Summary> {
    let BroughtImage { id, size: [width, height] } = import.image(&import.source())?;
    Ok(Summary::Image { id, width, height, frames: 1 })
}

impl Import<'_> {
    /// Brings in an image that a file refers to. Of an Aseprite sprite, that is the first frame.
    pub fn image(&mut self, file: &Source) -> Result<BroughtImage> {
        if let Some(brought) = self.images.get(file) {
            return Ok(brought.clone());
        }
        let pixels = self.pixels(file)?;
        let brought = if media_kind(file.name()) == Some(AssetKind::Image) {
            let id = self.add_media(file, "", file.name(), self.bytes(file)?);
            BroughtImage { id, size: pixels.dimensions().into() }
        } else {
            self.add_image(file, "first frame", file.stem(), &pixels)?
        };
        self.images.insert(file.clone(), brought.clone());
        Ok(brought)
    }

    /// The pixels of an image, to make another one of. This brings nothing in.
    pub fn pixels(&mut self, file: &Source) -> Result<RgbaImage> {
        Ok(crate::image::decode(&self.bytes(file)?).map_err(|error| file.error(error))?.into_rgba8())
    }

    /// Hands in pixels as a PNG file. `part` tells it from other images that are made of `from`, and is not empty.
    pub fn add_image(&mut self, from: &Source, part: &str, stem: &str, pixels: &RgbaImage) -> Result<BroughtImage> {
        let size = crate::image::within_limit(pixels.dimensions().into()).map_err(|error| from.error(error))?;
        let mut png = Cursor::new(Vec::new());
        pixels.write_to(&mut png, ImageFormat::Png).map_err(|error| from.error(error))?;
        Ok(BroughtImage { id: self.add_media(from, part, &format!("{stem}.png"), png.into_inner().into()), size })
    }
}
