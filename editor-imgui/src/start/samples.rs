//! The sample games. They are built into the editor, so that it has them wherever it is installed.

use std::error::Error;
use std::fs;
use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};
use spindle_formats::documents::SETTINGS_FILE;
use spindle_project::Project;

static GAMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../games");

#[derive(Clone)]
pub(super) struct Sample {
    pub name: String,
    folder: &'static Dir<'static>,
}

pub(super) fn all() -> Vec<Sample> {
    let projects = GAMES.dirs().filter(|folder| folder.contains(folder.path().join(SETTINGS_FILE)));
    projects.map(|folder| Sample { name: crate::literal::title(&folder.path().to_string_lossy()), folder }).collect()
}

impl Sample {
    /// Copies the game into a folder that is empty or not there yet, and opens the copy.
    pub(super) fn copy_to(&self, target: &Path) -> Result<Project, Box<dyn Error>> {
        if fs::read_dir(target).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(spindle_project::Error::NotEmpty(target.to_owned()).into());
        }
        let root = DirEntry::Dir(self.folder.clone());
        let mut pending = vec![&root];
        while let Some(entry) = pending.pop() {
            let path = target.join(entry.path().strip_prefix(self.folder.path())?);
            let written =
                entry.as_file().map_or_else(|| fs::create_dir_all(&path), |file| fs::write(&path, file.contents()));
            written.map_err(|cause| spindle_project::Error::Io { action: "write", path, cause })?;
            pending.extend(entry.children());
        }
        let project = Project::open(target)?;
        Ok(project.prepare_for_git().map(|()| project)?)
    }
}
