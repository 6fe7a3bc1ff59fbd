//! Replacing several files so that a disk which fills up half way leaves the old ones.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::disk;
use crate::error::Error;

/// A file and its new bytes, or none if it is to go.
pub(crate) type Change<'a> = (PathBuf, Option<&'a [u8]>);

/// How the name of a hidden folder of staged files begins.
const STAGE: &str = ".spindle-stage-";
/// The file in it that is locked for as long as its process lives.
const IN_USE: &str = "in-use";

/// Makes the changes in their order. If one fails, those before it are taken back.
///
/// First the new files and copies of the old ones are written to a hidden folder in `parent`. All that follows is
/// renaming, which takes no room.
pub(crate) fn replace_all(parent: &Path, changes: &[Change]) -> Result<(), Error> {
    if changes.is_empty() {
        return Ok(());
    }
    remove_abandoned(parent);
    let create = || fs::create_dir_all(parent).and_then(|()| TempDir::with_prefix_in(STAGE, parent));
    let stage = create().map_err(Error::io("write", parent))?;
    let in_use = File::create(stage.path().join(IN_USE)).map_err(Error::io("write", parent))?;
    // On a drive without locks, no other process gets it either.
    in_use.lock().ok();
    let staged = |index: usize| ["new", "old"].map(|age| stage.path().join(format!("{age}-{index}")));
    let was_there =
        Vec::from_iter(changes.iter().map(|(path, _)| path.symlink_metadata().is_ok_and(|it| it.is_file())));
    for (index, change) in changes.iter().enumerate() {
        prepare(change, was_there[index], staged(index)).map_err(Error::io("write", &change.0))?;
    }
    // Waiting for the disk is quicker once it has been given all files.
    for (index, (path, _)) in changes.iter().enumerate().filter(|(_, (_, bytes))| bytes.is_some()) {
        finish(staged(index)).map_err(Error::io("write", path))?;
    }

    let (mut done, mut new_folders) = (0, Vec::new());
    let made = changes.iter().try_for_each(|(path, bytes)| {
        if bytes.is_some() {
            new_folders.extend(path.ancestors().skip(1).take_while(|it| !it.exists()));
            put(&staged(done)[0], path).map_err(Error::io("write", path))?;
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
        for (index, (path, _)) in changes[..done].iter().enumerate().rev() {
            if was_there[index] { put(&staged(index)[1], path) } else { fs::remove_file(path) }.ok();
        }
        new_folders.sort_unstable();
        new_folders.iter().rev().for_each(|made| drop(fs::remove_dir(made)));
    }
    result
}

/// Moves a staged file to its place. Folders that hold no files make way for it.
fn put(staged: &Path, path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if path.symlink_metadata().is_ok_and(|it| it.is_dir()) {
        WalkDir::new(path).contents_first(true).into_iter().try_for_each(|it| fs::remove_dir(it?.path()))?;
    }
    fs::rename(staged, path)
}

/// Removes what a process that was killed has staged. What cannot be removed does no harm.
pub(super) fn remove_abandoned(parent: &Path) {
    let is_stage = |entry: &DirEntry| {
        entry.file_name().to_string_lossy().starts_with(STAGE) && entry.file_type().is_ok_and(|it| it.is_dir())
    };
    for stage in fs::read_dir(parent).into_iter().flatten().flatten().filter(is_stage).map(|entry| entry.path()) {
        let in_use = stage.join(IN_USE);
        if !in_use.is_file() || File::open(in_use).is_ok_and(|it| it.try_lock().is_ok()) {
            fs::remove_dir_all(stage).ok();
        }
    }
}

fn prepare((path, bytes): &Change, is_there: bool, [new, old]: [PathBuf; 2]) -> io::Result<()> {
    if is_there {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_and_a_folder_take_each_others_place_also_when_that_is_taken_back() {
        let parent = TempDir::new().unwrap();
        let [file, inner, blocked] = ["a", "a/b/c", "full"].map(|it| parent.path().join(it));
        replace_all(parent.path(), &[(file.clone(), Some(b"old")), (blocked.join("kept"), Some(b""))]).unwrap();
        for (old, new) in [(&file, &inner), (&inner, &file)] {
            let changes: [Change; 3] = [(old.clone(), None), (new.clone(), Some(b"old")), (blocked.clone(), Some(b""))];
            replace_all(parent.path(), &changes).unwrap_err();
            assert_eq!(fs::read(old).unwrap(), b"old");
            replace_all(parent.path(), &changes[..2]).unwrap();
            assert!(new.is_file() && !old.is_file() && blocked.join("kept").exists());
        }
    }

    #[test]
    fn a_stage_is_removed_once_nobody_uses_it() {
        let parent = TempDir::new().unwrap();
        let stage = parent.path().join(format!("{STAGE}other"));
        fs::create_dir(&stage).unwrap();
        let in_use = File::create(stage.join(IN_USE)).unwrap();
        in_use.lock().unwrap();
        replace_all(parent.path(), &[(parent.path().join("a"), Some(b"a"))]).unwrap();
        assert!(stage.exists());
        in_use.unlock().unwrap();
        replace_all(parent.path(), &[(parent.path().join("a"), Some(b"b"))]).unwrap();
        assert_eq!(Vec::from_iter(fs::read_dir(parent.path()).unwrap().map(|it| it.unwrap().file_name())), ["a"]);
    }
}
