//! The projects that were opened last, kept as one path a line.

use std::path::{Path, PathBuf};

use crate::editor::Home;

const MOST: usize = 4;

pub(crate) struct Recent {
    file: PathBuf,
    /// The latest first.
    pub folders: Vec<PathBuf>,
}

impl Recent {
    pub(crate) fn read(home: &Home) -> Self {
        let file = home.settings.join("recent.txt");
        let folders =
            std::fs::read_to_string(&file).unwrap_or_default().lines().take(MOST).map(PathBuf::from).collect();
        Self { file, folders }
    }

    /// The list is a convenience, so a folder that it cannot hold, or a disk that cannot hold it, is no error.
    pub(crate) fn add(self, folder: &Path) {
        let Ok(folder) = folder.canonicalize() else { return };
        let folders = [&folder].into_iter().chain(self.folders.iter().filter(|other| **other != folder));
        let lines: Vec<_> = folders.filter_map(|it| it.to_str()).filter(|it| !it.contains('\n')).take(MOST).collect();
        std::fs::write(&self.file, lines.join("\n")).ok();
    }
}
