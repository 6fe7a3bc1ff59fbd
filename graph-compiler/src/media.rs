//! Media files to the pack. Compiling reads only their headers, since the editor compiles after every edit.

use std::error::Error;
use std::sync::Arc;

use spindle_formats::documents::media_kind;
use spindle_formats::pack::{Font, Image, Sound};
use spindle_formats::sound::{SoundError, SoundReader};
use spindle_formats::{AssetKind, Diagnostic, Documents, Place, font, image};

pub(crate) fn images(documents: &Documents, problems: &mut Vec<Diagnostic>) -> Vec<Image> {
    packed(documents, AssetKind::Image, problems, |id, bytes| {
        image::size(bytes).map(|size| Image { id: id.to_owned(), size, bytes: bytes.clone() })
    })
}

pub(crate) fn sounds(documents: &Documents, problems: &mut Vec<Diagnostic>) -> Vec<Sound> {
    packed(documents, AssetKind::Sound, problems, sound)
}

pub(crate) fn fonts(documents: &Documents, problems: &mut Vec<Diagnostic>) -> Vec<Font> {
    packed(documents, AssetKind::Font, problems, |id, bytes| {
        font::verify(bytes).map(|()| Font { id: id.to_owned(), bytes: bytes.clone() })
    })
}

fn packed<T, E: Error>(
    documents: &Documents,
    kind: AssetKind,
    problems: &mut Vec<Diagnostic>,
    read: impl Fn(&str, &Arc<[u8]>) -> Result<T, E>,
) -> Vec<T> {
    let files = documents.media_of(kind);
    files.filter_map(|(id, bytes)| read(id, bytes).map_err(|error| problems.push(damaged(id, &error))).ok()).collect()
}

fn sound(id: &str, bytes: &Arc<[u8]>) -> Result<Sound, SoundError> {
    let reader = SoundReader::open(bytes.clone())?;
    Ok(Sound { id: id.to_owned(), sample_rate: reader.sample_rate(), frames: reader.frames()?, bytes: bytes.clone() })
}

/// Reads all of a media file to find the damage that its header does not show. This is done once, when the file is read.
pub fn media_damage(file: &str, bytes: &Arc<[u8]>) -> Option<Diagnostic> {
    match media_kind(file)? {
        AssetKind::Image if image::size(bytes).is_ok() => image::decode(bytes).err().map(|it| damaged(file, &it)),
        AssetKind::Sound if sound(file, bytes).is_ok() => SoundReader::verify(bytes).err().map(|it| damaged(file, &it)),
        _ => None,
    }
}

fn damaged(file: &str, error: &dyn Error) -> Diagnostic {
    Place::file(file).error(error.to_string())
}
