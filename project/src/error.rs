//! Why a project could not be made, opened or saved. What is wrong inside one is a diagnostic instead.

use std::io;
use std::path::{Path, PathBuf};

use spindle_formats::documents::{FORMAT, SETTINGS_FILE};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is no Spindle project: there is no {SETTINGS_FILE} in it", .0.display())]
    NoProject(PathBuf),
    #[error("{}: this project has format {format}, and this Spindle reads up to {FORMAT}: get a newer one", .file.display())]
    TooNew { file: PathBuf, format: i64 },
    #[error("{} is not empty: a new project needs a folder of its own", .0.display())]
    NotEmpty(PathBuf),
    #[error("nothing was saved, since {file} would be overwritten and cannot be read: {cause}")]
    Unreadable { file: String, cause: String },
    #[error("nothing was saved, since {file} would not read back: {cause}")]
    Unwritable { file: String, cause: String },
    #[error("nothing was saved, since `{0}` is no place for such a file in a project")]
    Misplaced(String),
    #[error("{} is a link or leads through one, and nothing is kept outside the project's folder", .0.display())]
    Link(PathBuf),
    #[error("nothing was saved, since this is a version that never changes")]
    Frozen,
    #[error("cannot {action} {}: {cause}", .path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}
