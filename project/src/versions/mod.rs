//! Snapshots and releases: whole states of a project's folder, for those who do not use git.

mod compare;
#[cfg(test)]
mod tests;
mod vault;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use spindle_formats::documents::{SETTINGS_FILE, media_kind};
use spindle_formats::pack::Pack;
use spindle_formats::recording::Beginning;
use spindle_formats::text::Kind;

pub use compare::FileDifference;

use crate::error::Error;
use crate::export::{self, ExportError, Exported, Progress};
use crate::project::Project;
use crate::store::{Store, disk, journal};
use vault::{FORMAT, Game, Manifest, Vault};

pub(crate) const FOLDER: &str = ".spindle";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Id {
    Snapshot(u32),
    Release(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    pub id: Id,
    /// A snapshot's name or a release's notes. Of one that cannot be read, why.
    pub text: String,
    time: i64,
    fingerprint: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum VersionError {
    #[error("there is no snapshot or release `{0}`")]
    Unknown(String),
    #[error("several snapshots are called `{0}`: give the number of one")]
    Ambiguous(String),
    #[error("{id} is damaged: {cause}")]
    Damaged { id: Id, cause: String },
    #[error("{0} was made by a newer Spindle")]
    TooNew(Id),
    #[error("{0} is a release, and a release never changes")]
    IsRelease(Id),
    #[error("{file} cannot be kept: {cause}")]
    Unreadable { file: String, cause: String },
    #[error("the project's files have changed since the game was built")]
    Outdated,
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error(transparent)]
    Disk(#[from] Error),
}

impl Id {
    fn parse(text: &str) -> Option<Self> {
        let number = text.rsplit_once('-')?.1.parse().ok()?;
        [Self::Snapshot(number), Self::Release(number)].into_iter().find(|id| id.to_string() == text)
    }

    pub fn number(self) -> u32 {
        let (Self::Snapshot(number) | Self::Release(number)) = self;
        number
    }

    pub fn is_release(self) -> bool {
        matches!(self, Self::Release(_))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}-{}", if self.is_release() { "release" } else { "snapshot" }, self.number()))
    }
}

impl Version {
    /// When it was made, by this computer's clock: `2026-03-01 14:05`.
    pub fn date(&self) -> String {
        let time = jiff::Timestamp::from_second(self.time).unwrap_or_default();
        jiff::tz::TimeZone::system().to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
    }
}

/// The versions of one project. They hold its saved files, all that are not hidden.
pub struct Versions {
    folder: PathBuf,
    vault: Vault,
}

impl Versions {
    /// This works also when the project's own files are gone.
    pub fn of(folder: &Path) -> Result<Self, Error> {
        if !folder.join(SETTINGS_FILE).is_file() && !folder.join(FOLDER).is_dir() {
            return Err(Error::NoProject(folder.to_owned()));
        }
        journal::finish(folder)?;
        Ok(Self { folder: folder.to_owned(), vault: Vault::of(folder)? })
    }

    /// The oldest first.
    pub fn list(&self) -> Result<Vec<Version>, Error> {
        let version = |id| match self.vault.manifest(id) {
            Ok(Manifest { text, time, game, .. }) => {
                Version { id, text, time, fingerprint: game.map(|it| it.fingerprint) }
            }
            Err(error) => Version { id, text: error.to_string(), time: 0, fingerprint: None },
        };
        let mut versions = Vec::from_iter(self.vault.ids()?.into_iter().map(version));
        versions.sort_by_key(|it| (it.time, it.id));
        Ok(versions)
    }

    /// By its id, or a snapshot by its number or its name.
    pub fn find(&self, words: &str) -> Result<Id, VersionError> {
        let (all, id) = (self.list()?, Id::parse(words).or(words.parse().ok().map(Id::Snapshot)));
        let mut named = all.iter().filter(|it| !it.id.is_release() && it.text == words);
        match (all.iter().find(|it| Some(it.id) == id), named.next(), named.next()) {
            (Some(version), ..) | (None, Some(version), None) => Ok(version.id),
            (None, None, _) => Err(VersionError::Unknown(words.to_owned())),
            _ => Err(VersionError::Ambiguous(words.to_owned())),
        }
    }

    /// The latest release whose game has this fingerprint, as a recording names it.
    pub fn release_with(&self, fingerprint: u64) -> Option<Id> {
        self.list().ok()?.iter().filter(|it| it.fingerprint == Some(fingerprint)).map(|it| it.id).max()
    }

    pub fn take(&self, name: &str) -> Result<Id, VersionError> {
        let _lock = self.vault.lock()?;
        self.add(Id::Snapshot, name, self.keep_files()?, None)
    }

    /// Keeps the project with its game, which is `pack` on the native player.
    pub fn release(&self, notes: &str, pack: &Pack, player: &Path) -> Result<Id, VersionError> {
        let (player, _lock) = (export::native_player(player)?, self.vault.lock()?);
        let (files, fingerprint) = (self.keep_files()?, pack.fingerprint);
        if self.project_of(Id::Release(0), &files)?.documents().fingerprint() != fingerprint {
            return Err(VersionError::Outdated);
        }
        let game = Game { fingerprint, player: self.vault.keep(&player)?, pack: self.vault.keep(&pack.to_bytes())? };
        self.add(Id::Release, notes, files, Some(game))
    }

    fn add(&self, id: fn(u32) -> Id, text: &str, files: Hashes, game: Option<Game>) -> Result<Id, VersionError> {
        let last = self.vault.ids()?.into_iter().filter(|it| *it == id(it.number())).map(Id::number).max();
        let (text, time) = (text.to_owned(), jiff::Timestamp::now().as_second());
        let id = id(last.unwrap_or(0).checked_add(1).ok_or_else(|| VersionError::TooNew(id(u32::MAX)))?);
        Ok(self.vault.add(id, &Manifest { format: FORMAT, text, time, game, files }).map(|()| id)?)
    }

    fn keep_files(&self) -> Result<Hashes, VersionError> {
        self.hashes(|bytes| self.vault.keep(bytes))
    }

    /// Those of the folder's files. Links are left out.
    fn hashes(&self, hash: impl Fn(&[u8]) -> Result<String, Error>) -> Result<Hashes, VersionError> {
        let mut hashes = Hashes::new();
        for found in disk::files(&self.folder).filter(|it| it.as_ref().err().is_none_or(|it| it.is_error())) {
            let file = found.map_err(unreadable)?;
            if !self.folder.join(&file).is_symlink() {
                hashes.insert(file.clone(), hash(&disk::read_media(&self.folder, &file).map_err(unreadable)?)?);
            }
        }
        Ok(hashes)
    }

    /// Makes the folder what a version has: all of it, or nothing. Gives the snapshot that it first takes.
    pub fn restore(&self, id: Id) -> Result<Id, VersionError> {
        let (_lock, wanted) = (self.vault.lock()?, self.vault.manifest(id)?.files);
        if let Some(file) = wanted.keys().find(|file| !disk::is_inside(&self.folder, file)) {
            return Err(VersionError::Damaged { id, cause: format!("{file:?} would lie outside the project") });
        }
        let present = self.keep_files()?;
        let changed = wanted.iter().filter(|&(file, hash)| present.get(file) != Some(hash));
        let read = |(file, hash): (&'_ String, &String)| self.vault.content(id, file, hash);
        let contents = changed.clone().map(read).collect::<Result<Vec<_>, _>>()?;
        // Removals come first, since on some disks two names that differ in letter case are one file.
        let removed = Vec::from_iter(present.keys().filter(|file| !wanted.contains_key(*file)).cloned());
        let written = changed.zip(&contents).map(|((file, _), bytes)| (file.as_str(), Some(&bytes[..])));
        let changes = Vec::from_iter(removed.iter().map(|file| (file.as_str(), None)).chain(written));
        let before = self.add(Id::Snapshot, &format!("Before restoring {id}"), present.clone(), None)?;
        journal::replace_all(&self.folder, &changes)?;

        let folders = removed.iter().flat_map(|file| file.match_indices('/').map(|(end, _)| &file[..end]));
        // Only an empty folder can be removed so.
        BTreeSet::from_iter(folders).into_iter().rev().for_each(|it| _ = std::fs::remove_dir(self.folder.join(it)));
        Ok(before)
    }

    pub fn delete(&self, id: Id) -> Result<(), VersionError> {
        if id.is_release() {
            return Err(VersionError::IsRelease(id));
        }
        let _lock = self.vault.lock()?;
        Ok(self.vault.remove(id).and_then(|()| self.vault.sweep())?)
    }

    /// The project as it was, to build and to play. It cannot be saved.
    pub fn open(&self, id: Id) -> Result<Project, VersionError> {
        self.project_of(id, &self.vault.manifest(id)?.files)
    }

    fn project_of(&self, id: Id, files: &Hashes) -> Result<Project, VersionError> {
        let assets = files.iter().filter(|(file, _)| Kind::of(file).is_some() || media_kind(file).is_some());
        let read = |(file, hash): (&String, &String)| Ok((file.clone(), self.vault.content(id, file, hash)?));
        Ok(Project::of(Store::frozen(&self.folder, assets.map(read).collect::<Result<_, VersionError>>()?)))
    }

    /// Writes the very program that a release was made with.
    pub fn export(&self, id: Id, out: &Path, progress: Progress) -> Result<Exported, VersionError> {
        let game = self
            .vault
            .manifest(id)?
            .game
            .ok_or_else(|| VersionError::Damaged { id, cause: "it has no game".into() })?;
        let [player, pack] = [&game.player, &game.pack].map(|hash| self.vault.content(id, "the game", hash));
        Ok(export::write_program(&player?, &pack?, out, progress)?)
    }
}

impl Project {
    /// The release that a recording was made with, unless the project is still the same game.
    pub fn release_for(&self, beginning: &Beginning) -> Option<Id> {
        let release = Versions::of(self.folder()).ok()?.release_with(beginning.fingerprint);
        release.filter(|_| self.documents().fingerprint() != beginning.fingerprint)
    }
}

/// The hash of each file, by its path.
type Hashes = BTreeMap<String, String>;

fn unreadable(problem: spindle_formats::Diagnostic) -> VersionError {
    VersionError::Unreadable { file: problem.place.file, cause: problem.message }
}
