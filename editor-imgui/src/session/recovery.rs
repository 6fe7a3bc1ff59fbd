//! Where unsaved work lies. Each editor that has a project open holds a place of its own.

use std::fs::{self, File};
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use spindle_formats::documents::slug;

/// More editors than this on one project share the first one's place. So do all where the disk has no locks.
const PLACES: u32 = 16;

pub(super) struct Recovery {
    pub file: PathBuf,
    /// The system lets go of it when the editor dies.
    lock: Option<File>,
}

impl Recovery {
    /// A place that no running editor holds: one with work in it, if there is one.
    pub(super) fn claim(settings: &Path, project: &Path) -> Self {
        let project = project.canonicalize().unwrap_or_else(|_| project.to_owned());
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(project.as_os_str().as_encoded_bytes());
        let name = slug(&project.file_name().unwrap_or_default().to_string_lossy());
        let path = |folder, place| settings.join(folder).join(format!("{name}-{:016x}-{place}", hasher.finish()));
        fs::create_dir_all(settings.join("locks")).ok();

        let hold = |place| {
            let lock = File::create(path("locks", place)).ok().filter(|it| it.try_lock().is_ok())?;
            Some(Self { file: path("unsaved", place), lock: Some(lock) })
        };
        let with_work = (1..=PLACES).filter(|&place| path("unsaved", place).exists());
        with_work.chain(1..=PLACES).find_map(hold).unwrap_or_else(|| Self { file: path("unsaved", 1), lock: None })
    }
}

impl Drop for Recovery {
    /// Closing the file is not enough while a program that is being started still shares it.
    fn drop(&mut self) {
        self.lock.iter().for_each(|lock| _ = lock.unlock());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_editors_keep_their_work_apart_and_the_next_one_finds_what_either_has_left() {
        let home = tempfile::tempdir().unwrap();
        let claim = || Recovery::claim(home.path(), Path::new("game"));
        let (first, second) = (claim(), claim());
        assert_ne!(first.file, second.file);

        let left = second.file.clone();
        fs::create_dir(left.parent().unwrap()).and_then(|()| fs::write(&left, "work")).unwrap();
        assert_ne!(claim().file, left, "its editor is still running");
        drop((first, second));
        assert_eq!(claim().file, left);
    }
}
