//! Replacing several files so that a disk which fills up half way leaves the old ones.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;

/// First the new files and copies of the old ones are written to a hidden folder in `parent`. All that follows is
/// renaming, which takes no room.
pub(super) fn replace_all(parent: &Path, files: &[(PathBuf, &[u8])]) -> Result<(), Error> {
    let create = || fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent));
    let stage = create().map_err(Error::io("write", parent))?;
    let staged = |index: usize| ["new", "old"].map(|age| stage.path().join(format!("{age}-{index}")));
    for (index, (path, bytes)) in files.iter().enumerate() {
        let prepare = |[new, old]: [PathBuf; 2]| -> io::Result<()> {
            let mut file = File::create_new(new)?;
            file.write_all(bytes).and_then(|()| file.sync_all())?;
            if path.is_file() { fs::copy(path, old).map(drop) } else { Ok(()) }
        };
        prepare(staged(index)).map_err(Error::io("write", path))?;
    }
    for (path, _) in files {
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::io("write", path))?;
    }
    for (index, (path, _)) in files.iter().enumerate() {
        if let Err(cause) = fs::rename(&staged(index)[0], path) {
            for ([_, old], (replaced, _)) in (0..index).map(staged).zip(files) {
                if old.exists() { fs::rename(old, replaced) } else { fs::remove_file(replaced) }.ok();
            }
            return Err(Error::io("write", path)(cause));
        }
    }
    Ok(())
}
