//! The importers: pure functions from outside files to documents, media and notes. They change nothing.
//!
//! An importer is a `fn(&mut Import) -> Result<Summary>` and a row of [`importer`]. Through [`Import`] it reads files,
//! asks for ids, brings in the images that it refers to, adds documents, and notes what it cannot carry over. It always
//! makes everything afresh: `spindle-project` merges that with what the designer has done since the last time.

mod aseprite;
mod classes;
mod context;
mod csv;
mod images;
mod ldtk;
mod media;
mod names;
mod scenes;
mod sheet;
mod source;
mod summary;
mod tiled;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::documents::{Documents, ImportRecord, media_kind};
use crate::types::AssetKind;

pub use classes::FieldValue;
pub use context::Import;
pub use images::BroughtImage;
pub use source::Source;
pub use summary::Summary;

/// The most bytes that an outside file can have.
pub const LARGEST_FILE: u64 = 512 << 20;

/// Reads an outside file, and refuses one past [`LARGEST_FILE`].
pub type Reader<'a> = &'a dyn Fn(&Source) -> io::Result<Vec<u8>>;

pub type Result<T> = std::result::Result<T, ImportError>;

/// Why a file cannot be imported.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct ImportError {
    /// The imported file, or one that it refers to.
    pub file: Source,
    pub cause: String,
}

/// What to import, and into what.
pub struct Request<'a> {
    pub project: &'a Documents,
    /// The file's path from the project folder, with `/`.
    pub path: &'a str,
    /// The record of the earlier import that this one updates.
    pub earlier: Option<&'a ImportRecord>,
    pub read: Reader<'a>,
}

/// All that an outside file gives.
#[derive(Debug)]
pub struct Imported {
    /// It holds the documents, and names the media.
    pub record: ImportRecord,
    pub media: BTreeMap<String, Arc<[u8]>>,
    pub summary: Summary,
    /// Warnings about what was not carried over, each placed at a [`Source`].
    pub notes: Vec<Diagnostic>,
}

const IMPORTED: &str = "PNG, JPEG, WebP and GIF images, WAV, Ogg Vorbis, MP3 and FLAC sounds, TTF and OTF fonts, \
    CSV tables, Aseprite sprites, Tiled maps (.tmx, .tmj) and LDtk projects (.ldtk)";

fn importer(source: &Source) -> Option<fn(&mut Import) -> Result<Summary>> {
    Some(match (source.ending().as_str(), media_kind(source.name())) {
        (_, Some(AssetKind::Image)) => images::import,
        (_, Some(AssetKind::Sound)) => media::sound,
        (_, Some(AssetKind::Font)) => media::font,
        (ending, _) if aseprite::ENDINGS.contains(&ending) => aseprite::import,
        ("csv" | "tsv", _) => csv::import,
        ("ldtk", _) => ldtk::import,
        ("json", _) => either_map,
        (ending, _) if tiled::ENDINGS.contains(&ending) => tiled::import,
        _ => return None,
    })
}

/// Both LDtk and Tiled can save with the ending `.json`.
fn either_map(import: &mut Import) -> Result<Summary> {
    if ldtk::is_project(import) { ldtk::import(import) } else { tiled::import(import) }
}

pub fn import(request: Request) -> Result<Imported> {
    let mut import = Import::new(request)?;
    let source = import.source();
    let unknown = || source.error(format!("files with this ending cannot be imported; these can: {IMPORTED}"));
    let summary = importer(&source).ok_or_else(unknown)?(&mut import)?;
    Ok(import.finish(summary))
}
