//! A save of several files is first written down whole, so that one which a crash cuts short can be finished.

use std::path::Path;

use serde_bytes::ByteBuf;

use super::{disk, staging};
use crate::error::Error;

pub(crate) const FILE: &str = ".spindle-saving";
const LARGEST_MIB: u64 = 16 << 10;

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
pub(crate) fn replace_all(folder: &Path, changes: &[(&str, Option<&[u8]>)]) -> Result<(), Error> {
    match *changes {
        [] => return Ok(()),
        [(file, Some(bytes))] => return disk::write(folder, file, bytes),
        [(file, None)] => return disk::remove(folder, file),
        _ => {}
    }
    let entries = begin(folder, changes)?;
    let replaced = apply(folder, entries.iter());
    // Putting the old files back can fail too. Then the way to a whole state is forwards.
    let is_undone = || entries.iter().all(|(file, old, _)| content(folder, file) == *old);
    if replaced.is_ok() || is_undone() { replaced.and(disk::remove(folder, FILE)) } else { replaced }
}

pub(crate) fn begin(folder: &Path, changes: &[(&str, Option<&[u8]>)]) -> Result<Vec<Entry>, Error> {
    let entry = |&(file, new): &(&str, Option<&[u8]>)| (file.to_owned(), content(folder, file), new.map(ByteBuf::from));
    let entries = Vec::from_iter(changes.iter().map(entry));
    disk::write(folder, FILE, &encode(&entries)).map(|()| entries)
}

fn apply<'a>(folder: &Path, entries: impl Iterator<Item = &'a Entry>) -> Result<(), Error> {
    let changes = entries.map(|(file, _, new)| (folder.join(file), new.as_ref().map(|it| it.as_slice())));
    staging::replace_all(folder, &Vec::from_iter(changes))
}

/// Finishes a save that was cut short. A file that someone has changed since stays as it is.
pub(crate) fn finish(folder: &Path) -> Result<(), Error> {
    staging::remove_abandoned(folder);
    let Some(entries) = disk::read(folder, FILE, LARGEST_MIB).ok().and_then(|bytes| decode(&bytes)) else {
        return Ok(());
    };
    let is_due = |(file, old, _): &&Entry| disk::is_inside(folder, file) && content(folder, file) == *old;
    apply(folder, entries.iter().filter(is_due))?;
    disk::remove(folder, FILE)
}
