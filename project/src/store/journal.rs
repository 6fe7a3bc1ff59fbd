//! A save of several files is first written down whole, so that one which a crash cuts short can be finished.

use std::fs;
use std::path::Path;

use serde_bytes::ByteBuf;
use spindle_formats::documents::media_kind;
use spindle_formats::text::Kind;

use super::disk;
use crate::error::Error;

const FILE: &str = ".spindle-saving";

/// A file, and its bytes before and after. None where there is no such file.
pub(crate) type Entry = (String, Option<ByteBuf>, Option<ByteBuf>);

pub(crate) fn encode(entries: &[Entry]) -> Vec<u8> {
    rmp_serde::to_vec(entries).expect("texts and bytes can be written")
}

pub(crate) fn decode(bytes: &[u8]) -> Option<Vec<Entry>> {
    rmp_serde::from_slice(bytes).ok()
}

fn content(folder: &Path, file: &str) -> Option<ByteBuf> {
    disk::read_media(folder, file).ok().map(ByteBuf::from)
}

/// Gives each file its bytes, or removes it where there are none: all of them, or none.
pub(super) fn replace_all(folder: &Path, changes: &[(&str, Option<&[u8]>)]) -> Result<(), Error> {
    if changes.len() < 2 {
        return disk::replace_all(folder, changes.iter().copied());
    }
    begin(folder, changes)?;
    let replaced = disk::replace_all(folder, changes.iter().copied());
    replaced.and(disk::remove(folder, FILE))
}

pub(crate) fn begin(folder: &Path, changes: &[(&str, Option<&[u8]>)]) -> Result<(), Error> {
    let entry = |&(file, new): &(&str, Option<&[u8]>)| (file.to_owned(), content(folder, file), new.map(ByteBuf::from));
    disk::write(folder, FILE, &encode(&Vec::from_iter(changes.iter().map(entry))))
}

/// Finishes a save that was cut short. A file that someone has changed since stays as it is.
pub(super) fn finish(folder: &Path) -> Result<(), Error> {
    let Some(entries) = fs::read(folder.join(FILE)).ok().and_then(|bytes| decode(&bytes)) else { return Ok(()) };
    let is_due = |(file, old, _): &&Entry| {
        (Kind::of(file).is_some() || media_kind(file).is_some())
            && disk::is_inside(folder, file)
            && content(folder, file) == *old
    };
    let due = entries.iter().filter(is_due).map(|(file, _, new)| (file.as_str(), new.as_ref().map(|it| it.as_slice())));
    disk::replace_all(folder, due)?;
    disk::remove(folder, FILE)
}
