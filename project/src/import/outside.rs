//! The imported file and its neighbors on disk.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use spindle_formats::Documents;
use spindle_formats::documents::ImportRecord;
use spindle_formats::import::{LARGEST_FILE, Source};

use super::Refused;

pub(super) struct Outside<'a> {
    /// The file's folder, as the caller spells it.
    folder: &'a Path,
    project: PathBuf,
    /// The file, from the project folder.
    path: Source,
}

impl<'a> Outside<'a> {
    pub(super) fn new(file: &'a Path, project: &Path) -> Result<Self, Refused> {
        let refuse = |cause| Refused::File { file: file.display().to_string(), cause };
        let name = file.file_name().and_then(|name| name.to_str()).filter(|name| !name.contains('\\'));
        let name = name.ok_or_else(|| refuse("this is no name of a file that can be imported".to_owned()))?;
        let folder = file.parent().unwrap_or(Path::new(""));
        let whole = |path: &Path| {
            Path::new(".")
                .join(path)
                .canonicalize()
                .map_err(|error| refuse(format!("this file cannot be read: {error}")))
        };
        let (whole, project) = (whole(folder)?.join(name), whole(project)?);
        // On another drive there is no way from the project, and the whole path stands.
        let from_project = (project.ancestors().enumerate())
            .find_map(|(ups, common)| Some(Path::new(&"../".repeat(ups)).join(whole.strip_prefix(common).ok()?)));
        let path = Source::new(&from_project.unwrap_or(whole).to_string_lossy());
        Ok(Self { folder, project, path })
    }

    pub(super) fn path(&self) -> &str {
        self.path.as_str()
    }

    /// How a message names a file.
    pub(super) fn shown(&self, file: &Source) -> String {
        self.folder.join(file.as_str()).display().to_string()
    }

    pub(super) fn read(&self, file: &Source) -> io::Result<Vec<u8>> {
        let path = Path::new(file.as_str()).iter().fold(Path::new(".").join(self.folder), |folder, name| {
            // A map that was made on Windows or macOS may spell a name in another letter case than the disk does.
            let is_meant = |entry: &fs::DirEntry| entry.file_name().eq_ignore_ascii_case(name);
            let entries = (!folder.join(name).exists()).then(|| fs::read_dir(&folder).ok()).flatten();
            let respelled = entries.into_iter().flatten().flatten().filter(is_meant).map(|entry| entry.path()).min();
            respelled.unwrap_or_else(|| folder.join(name))
        });
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is a folder or a device"));
        }
        if metadata.len() > LARGEST_FILE {
            return Err(io::Error::new(
                ErrorKind::FileTooLarge,
                format!("it can have {} MiB at most", LARGEST_FILE >> 20),
            ));
        }
        fs::read(path)
    }

    /// The records of the imports of files with this one's name.
    pub(super) fn namesakes<'d>(&self, documents: &'d Documents) -> impl Iterator<Item = &'d ImportRecord> {
        documents.imports.values().map(|it| &**it).filter(|it| Source::new(&it.source).name() == self.path.name())
    }

    /// The record of this file's last import. If the file or the project has moved, then that of a file that is gone, and
    /// had this name and either this content or a folder of this name.
    pub(super) fn earlier<'d>(&self, documents: &'d Documents) -> Option<&'d ImportRecord> {
        let folder_name = |path: &str| self.project.join(path).parent()?.file_name().map(ToOwned::to_owned);
        let has_moved_here = |record: &&ImportRecord| {
            let is_same = |bytes: Vec<u8>| ImportRecord::checksum(&bytes) == record.checksum;
            !self.project.join(&record.source).exists()
                && (folder_name(&record.source).is_some_and(|name| Some(name) == folder_name(self.path()))
                    || self.read(&Source::new(self.path.name())).is_ok_and(is_same))
        };
        let unmoved = self.namesakes(documents).find(|record| record.source == self.path());
        unmoved.or_else(|| self.namesakes(documents).find(has_moved_here))
    }
}
