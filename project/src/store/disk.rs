//! The file operations on a project's folder. None follows a link, so none reaches outside it.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;
use spindle_formats::text::decode;
use spindle_formats::{Diagnostic, Place};
use walkdir::WalkDir;

use crate::error::Error;

const LARGEST_DOCUMENT_MIB: u64 = 128;
pub(crate) const LARGEST_MEDIA_MIB: u64 = 512;

pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The files below `folder` that are not hidden, sorted, each as its path from there with `/`.
pub(crate) fn files(folder: &Path) -> impl Iterator<Item = Result<String, Diagnostic>> + use<> {
    let root = folder.to_owned();
    let relative = move |path: &Path| {
        let names = path.strip_prefix(&root).unwrap_or(path).iter().map(OsStr::to_string_lossy);
        names.collect::<Vec<_>>().join("/")
    };
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| !is_hidden(entry.file_name())).filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if entry.path_is_symlink() && entry.path().is_dir() => {
            Some(Err(Place::file(&relative(entry.path())).warning("this link to a folder is not followed")))
        }
        Ok(entry) => Some(Ok(relative(entry.path()))),
        Err(error) => Some(Err(unreadable(&error.path().map(&relative).unwrap_or_default(), &error.into()))),
    })
}

/// Whether [`files`] would find a file that is written at this path.
pub(crate) fn is_inside(folder: &Path, file: &str) -> bool {
    let is_plain =
        |name: &str| matches!(Path::new(name).components().next(), Some(Component::Normal(it)) if it == name);
    file.split('/').all(|name| is_plain(name) && !is_hidden(name.as_ref()))
        && !file.match_indices('/').any(|(end, _)| folder.join(&file[..end]).is_symlink())
}

/// What tells that a file has changed, without reading it.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) fn stamp(folder: &Path, file: &str) -> Stamp {
    let metadata = folder.join(file).symlink_metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(crate) fn read_text(folder: &Path, file: &str) -> Result<String, Diagnostic> {
    decode(file, read(folder, file, LARGEST_DOCUMENT_MIB)?)
}

pub(crate) fn read_media(folder: &Path, file: &str) -> Result<Vec<u8>, Diagnostic> {
    read(folder, file, LARGEST_MEDIA_MIB)
}

pub(crate) fn read(folder: &Path, file: &str, largest_mib: u64) -> Result<Vec<u8>, Diagnostic> {
    let path = folder.join(file);
    let metadata = path.symlink_metadata().map_err(|error| unreadable(file, &error))?;
    if !metadata.is_file() {
        let error = Place::file(file).error("this is a link or a device, and only plain files are read");
        return Err(error.help("put a copy of the file into the project"));
    }
    if metadata.len() > largest_mib << 20 {
        return Err(Place::file(file).error(format!("such a file can have {largest_mib} MiB at most")));
    }
    fs::read(path).map_err(|error| unreadable(file, &error))
}

fn unreadable(file: &str, error: &io::Error) -> Diagnostic {
    Place::file(file).error(format!("this cannot be read: {error}"))
}

pub(crate) fn write(folder: &Path, file: &str, bytes: &[u8]) -> Result<(), Error> {
    write_file(&folder.join(file), bytes)
}

/// Replaces the file whole, or leaves it as it was.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_with(&AtomicWriteFile::options(), path, bytes)
}

/// Like [`write_file`], for a program.
pub(crate) fn write_executable(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let options = &mut AtomicWriteFile::options();
    #[cfg(unix)]
    {
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o777);
        atomic_write_file::unix::OpenOptionsExt::preserve_mode(options, false);
    }
    write_with(options, path, bytes)
}

fn write_with(options: &atomic_write_file::OpenOptions, path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut replacement = options.open(path)?;
        replacement.write_all(bytes)?;
        replacement.commit()
    };
    write().map_err(Error::io("write", path))
}

pub(crate) fn remove(folder: &Path, file: &str) -> Result<(), Error> {
    remove_file(&folder.join(file))
}

pub(super) fn remove_file(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::io("remove", path)(error)),
        _ => Ok(()),
    }
}
