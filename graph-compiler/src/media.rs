//! Media files to the pack. Compiling reads only their headers, since the editor compiles after every edit.

use std::io::Cursor;

use image::{ImageError, ImageFormat, ImageReader};
use spindle_formats::documents::media_kind;
use spindle_formats::pack::Image;
use spindle_formats::{AssetKind, Diagnostic, Documents, Place};

/// The longest side of an image, in pixels. Many graphics cards take no longer one.
const LONGEST_SIDE: u32 = 8192;

pub(crate) fn images(documents: &Documents, problems: &mut Vec<Diagnostic>) -> Vec<Image> {
    let images = documents.media_of(AssetKind::Image).filter_map(|(id, bytes)| {
        let size = size(id, bytes).map_err(|problem| problems.push(problem)).ok()?;
        Some(Image { id: id.to_owned(), size, bytes: bytes.clone() })
    });
    images.collect()
}

/// Decodes a media file to find the damage that its header does not show. This is done once, when the file is read.
pub fn media_damage(file: &str, bytes: &[u8]) -> Option<Diagnostic> {
    if media_kind(file) != Some(AssetKind::Image) || size(file, bytes).is_err() {
        return None;
    }
    reader(bytes).decode().err().map(|error| damaged(file, &error))
}

fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png)
}

fn size(file: &str, bytes: &[u8]) -> Result<[u32; 2], Diagnostic> {
    let (width, height) = reader(bytes).into_dimensions().map_err(|error| damaged(file, &error))?;
    if width.max(height) > LONGEST_SIDE {
        let message = format!("this image is {width} × {height} pixels, and a side can have {LONGEST_SIDE} at most");
        return Err(Place::file(file).error(message));
    }
    Ok([width, height])
}

fn damaged(file: &str, error: &ImageError) -> Diagnostic {
    Place::file(file).error(format!("this is no PNG image, or a damaged one: {error}"))
}
