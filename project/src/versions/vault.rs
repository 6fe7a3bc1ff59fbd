//! The hidden folder of a project's versions: a list for each version, and each content once, under its hash.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{FOLDER, Id, VersionError};
use crate::error::Error;
use crate::store::disk;

/// The version of the lists that this build writes, and the newest that it reads.
pub(super) const FORMAT: u32 = 1;
const CONTENTS: &str = "contents";
const LOCK: &str = "lock";
/// A release's pack holds all of a game's media.
const LARGEST_CONTENT_MIB: u64 = 16 << 10;

/// These files outlive Spindle's version: the names of the fields stay for good, and one may be added if it has a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub format: u32,
    /// A snapshot's name, or a release's notes.
    pub text: String,
    /// In seconds since 1970.
    pub time: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<Game>,
    /// The hash of each file, by its path.
    pub files: BTreeMap<String, String>,
}

/// What a release has beside the project.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Game {
    pub fingerprint: u64,
    /// The hashes of its two parts. The player is mostly that of the release before.
    pub player: String,
    pub pack: String,
}

pub(super) fn hash(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

fn is_hash(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Manifest {
    fn hashes(&self) -> impl Iterator<Item = &String> {
        self.files.values().chain(self.game.iter().flat_map(|game| [&game.player, &game.pack]))
    }
}

pub(super) struct Vault {
    folder: PathBuf,
    contents: PathBuf,
}

impl Vault {
    pub(super) fn of(project: &Path) -> Result<Self, Error> {
        let folder = project.join(FOLDER);
        let contents = folder.join(CONTENTS);
        match [folder.clone(), contents.clone(), folder.join(LOCK)].into_iter().find(|path| path.is_symlink()) {
            Some(link) => Err(Error::Link(link)),
            None => Ok(Self { folder, contents }),
        }
    }

    /// Waits until no other program changes the versions, and keeps the others waiting for as long as the file is open.
    pub(super) fn lock(&self) -> Result<File, Error> {
        let path = self.folder.join(LOCK);
        let file = fs::create_dir_all(&self.folder).and_then(|()| File::create(&path));
        file.and_then(|file| file.lock().map(|()| file)).map_err(Error::io("lock", &path))
    }

    fn names(folder: &Path) -> Result<Vec<String>, Error> {
        match fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            entries => {
                let entries = entries.map_err(Error::io("read", folder))?;
                Ok(entries.into_iter().filter_map(|entry| entry.file_name().into_string().ok()).collect())
            }
        }
    }

    pub(super) fn ids(&self) -> Result<Vec<Id>, Error> {
        let id = |name: &String| Id::parse(name.strip_suffix(".json")?);
        Ok(Self::names(&self.folder)?.iter().filter_map(id).collect())
    }

    pub(super) fn manifest(&self, id: Id) -> Result<Manifest, VersionError> {
        let damaged = |cause: String| VersionError::Damaged { id, cause };
        let text = disk::read_text(&self.folder, &format!("{id}.json")).map_err(|problem| damaged(problem.message))?;
        let fields: serde_json::Value = serde_json::from_str(&text).map_err(|error| damaged(error.to_string()))?;
        if fields["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(VersionError::TooNew(id));
        }
        let manifest: Manifest = serde_json::from_value(fields).map_err(|error| damaged(error.to_string()))?;
        if manifest.hashes().all(|it| is_hash(it)) { Ok(manifest) } else { Err(damaged("a hash in it is none".into())) }
    }

    /// Only now is there such a version.
    pub(super) fn add(&self, id: Id, manifest: &Manifest) -> Result<(), Error> {
        let text = serde_json::to_string_pretty(manifest).expect("it is plain data");
        disk::write(&self.folder, &format!("{id}.json"), text.as_bytes())
    }

    pub(super) fn remove(&self, id: Id) -> Result<(), Error> {
        disk::remove(&self.folder, &format!("{id}.json"))
    }

    /// Gives the hash. A stored copy that has been damaged is mended.
    pub(super) fn keep(&self, bytes: &[u8]) -> Result<String, Error> {
        let hash = hash(bytes);
        if !disk::read(&self.contents, &hash, LARGEST_CONTENT_MIB).is_ok_and(|stored| stored == bytes) {
            disk::write(&self.contents, &hash, bytes)?;
        }
        Ok(hash)
    }

    /// The content that a version has for a file.
    pub(super) fn content(&self, id: Id, file: &str, wanted: &str) -> Result<Vec<u8>, VersionError> {
        let bytes = disk::read(&self.contents, wanted, LARGEST_CONTENT_MIB).ok().filter(|it| hash(it) == wanted);
        bytes.ok_or_else(|| VersionError::Damaged {
            id,
            cause: format!("its copy of {file:?} is missing or was changed"),
        })
    }

    /// Removes the contents that no version has. While a list cannot be read, nobody knows which those are.
    pub(super) fn sweep(&self) -> Result<(), Error> {
        let manifests = self.ids()?.into_iter().map(|id| self.manifest(id).ok()).collect::<Option<Vec<_>>>();
        let Some(manifests) = manifests else { return Ok(()) };
        let used: HashSet<_> = manifests.iter().flat_map(Manifest::hashes).collect();
        let mut unused = Self::names(&self.contents)?.into_iter().filter(|name| is_hash(name) && !used.contains(name));
        unused.try_for_each(|name| disk::remove(&self.contents, &name))
    }
}
