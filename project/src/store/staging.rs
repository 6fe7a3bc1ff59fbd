//! Replacing several files so that a disk which fills up half way leaves the old ones.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::disk;
use crate::error::Error;

/// A file and its new bytes, or none if it is to go.
pub(crate) type Change<'a> = (PathBuf, Option<&'a [u8]>);

/// Makes the changes in their order. If one fails, those before it are taken back.
///
/// First the new files and copies of the old ones are written to a hidden folder in `parent`. All that follows is
/// renaming, which takes no room.
pub(crate) fn replace_all(parent: &Path, changes: &[Change]) -> Result<(), Error> {
    if changes.is_empty() {
        return Ok(());
    }
    let create = || fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent));
    let stage = create().map_err(Error::io("write", parent))?;
    let staged = |index: usize| ["new", "old"].map(|age| stage.path().join(format!("{age}-{index}")));
    for (index, change) in changes.iter().enumerate() {
        prepare(change, staged(index)).map_err(Error::io("write", &change.0))?;
    }
    // Waiting for the disk is quicker once it has been given all files.
    for (index, (path, _)) in changes.iter().enumerate().filter(|(_, (_, bytes))| bytes.is_some()) {
        finish(staged(index)).map_err(Error::io("write", path))?;
    }

    let (mut done, mut new_folders) = (0, Vec::new());
    let made = changes.iter().try_for_each(|(path, bytes)| {
        if bytes.is_some() {
            let folder = path.parent().unwrap_or(parent);
            new_folders.extend(folder.ancestors().take_while(|it| !it.exists()));
            fs::create_dir_all(folder)
                .and_then(|()| fs::rename(&staged(done)[0], path))
                .map_err(Error::io("write", path))?;
        } else {
            disk::remove_file(path)?;
        }
        done += 1;
        Ok(())
    });
    let changed = changes.iter().map(|(path, _)| path.as_path()).chain(new_folders.iter().copied());
    let result = made.and_then(|()| sync_folders(changed.filter_map(Path::parent).collect()));
    if result.is_err() {
        // The first failure is the one to report.
        for ([_, old], (path, _)) in (0..done).map(staged).zip(&changes[..done]).rev() {
            if old.exists() { fs::rename(old, path) } else { fs::remove_file(path) }.ok();
        }
        new_folders.sort_unstable();
        new_folders.iter().rev().for_each(|made| drop(fs::remove_dir(made)));
    }
    result
}

fn prepare((path, bytes): &Change, [new, old]: [PathBuf; 2]) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|it| it.is_file()) {
        fs::copy(path, old)?;
    }
    bytes.map_or(Ok(()), |bytes| File::create_new(new)?.write_all(bytes))
}

/// Gives a new file the permissions of the old one, and waits until it is on the disk.
fn finish([new, old]: [PathBuf; 2]) -> io::Result<()> {
    let file = File::options().write(true).open(new)?;
    old.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
    file.sync_all()
}

/// Waits until the new names are on the disk. Only Unix has a way to.
fn sync_folders(folders: BTreeSet<&Path>) -> Result<(), Error> {
    let mut folders = folders.into_iter().filter(|folder| cfg!(unix) && folder.is_dir());
    folders.try_for_each(|folder| File::open(folder).and_then(|it| it.sync_all()).map_err(Error::io("write", folder)))
}
