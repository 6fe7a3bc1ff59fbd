//! Media files to the pack. Compiling reads only their headers, since the editor compiles after every edit.

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageError, ImageFormat, ImageReader};
use spindle_formats::documents::media_kind;
use spindle_formats::pack::{Image, Sound};
use spindle_formats::sound::{SoundError, SoundReader};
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

pub(crate) fn sounds(documents: &Documents, problems: &mut Vec<Diagnostic>) -> Vec<Sound> {
    let sounds = documents.media_of(AssetKind::Sound).filter_map(|(id, bytes)| {
        sound(id, bytes).map_err(|error| problems.push(Place::file(id).error(error.to_string()))).ok()
    });
    sounds.collect()
}

fn sound(id: &str, bytes: &Arc<[u8]>) -> Result<Sound, SoundError> {
    let reader = SoundReader::open(bytes.clone())?;
    Ok(Sound { id: id.to_owned(), sample_rate: reader.sample_rate(), frames: reader.frames()?, bytes: bytes.clone() })
}

/// Reads all of a media file to find the damage that its header does not show. This is done once, when the file is read.
pub fn media_damage(file: &str, bytes: &Arc<[u8]>) -> Option<Diagnostic> {
    match media_kind(file)? {
        AssetKind::Image if size(file, bytes).is_ok() => {
            reader(bytes).decode().err().map(|error| damaged(file, &error))
        }
        AssetKind::Sound if sound(file, bytes).is_ok() => {
            SoundReader::verify(bytes).err().map(|error| Place::file(file).error(error.to_string()))
        }
        _ => None,
    }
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
