//! A project's folder: what was read from it, and what it takes to bring it up to date.

pub(crate) mod disk;
pub(crate) mod journal;
mod save;
pub(crate) mod staging;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use spindle_formats::documents::{SETTINGS_FILE, media_kind};
use spindle_formats::text::{Kind, decode, newer_format};
use spindle_formats::{Diagnostic, Documents};

use crate::error::Error;

#[derive(Clone)]
pub(crate) struct Store {
    folder: PathBuf,
    /// The documents as they were last read or written.
    saved: Documents,
    /// The text of each of their files. That of a deleted one stays, so that an undo brings back its comments too.
    texts: BTreeMap<String, String>,
    /// What reading each file found wrong, for those where it found anything.
    problems: BTreeMap<String, Vec<Diagnostic>>,
    /// Of each file, from just before it was last read.
    stamps: BTreeMap<String, disk::Stamp>,
    /// It is of a snapshot or a release, and neither follows the folder nor writes to it.
    is_frozen: bool,
}

/// What formatting a project did.
#[derive(Debug, Default)]
pub struct Formatted {
    pub changed: Vec<String>,
    /// Why files had to be left as they were.
    pub problems: Vec<Diagnostic>,
}

impl Store {
    fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            saved: Documents::default(),
            texts: BTreeMap::new(),
            problems: BTreeMap::new(),
            stamps: BTreeMap::new(),
            is_frozen: false,
        }
    }

    /// One that has read these files in place of the folder's.
    pub(crate) fn frozen(folder: &Path, files: Vec<(String, Vec<u8>)>) -> Self {
        let mut store = Self { is_frozen: true, ..Self::new(folder) };
        for (file, bytes) in files {
            let problems = match Kind::of(&file) {
                Some(kind) => {
                    decode(&file, bytes).map_or_else(|it| vec![it], |text| store.take_text(kind, &file, text))
                }
                None => store.take_media(&file, bytes),
            };
            store.note(problems);
        }
        store
    }

    pub(crate) fn create(folder: &Path) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io("make", folder))?;
        let mut entries = fs::read_dir(folder).map_err(Error::io("read", folder))?;
        if entries.any(|entry| !entry.is_ok_and(|entry| disk::is_hidden(&entry.file_name()))) {
            return Err(Error::NotEmpty(folder.to_owned()));
        }
        Ok(Self::new(folder))
    }

    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        journal::finish(folder)?;
        let settings = folder.join(SETTINGS_FILE);
        if !settings.is_file() {
            return Err(Error::NoProject(folder.to_owned()));
        }
        if let Some(format) = disk::read_text(folder, SETTINGS_FILE).ok().and_then(|text| newer_format(&text)) {
            return Err(Error::TooNew { file: settings, format });
        }
        let mut store = Self::new(folder);
        for found in disk::files(folder) {
            let problems = found.and_then(|file| store.load(&file)).unwrap_or_else(|problem| vec![problem]);
            store.note(problems);
        }
        Ok(store)
    }

    /// A store that has read the files which were touched since this one read them. None if there are none, or if the
    /// project is gone, as it is when a drive is unplugged.
    pub(crate) fn reread(&self) -> Option<Self> {
        disk::stamp(&self.folder, SETTINGS_FILE).filter(|_| !self.is_frozen)?;
        let files: BTreeSet<_> = disk::files(&self.folder).flatten().chain(self.stamps.keys().cloned()).collect();
        let is_touched = |file: &String| self.stamps.get(file) != Some(&disk::stamp(&self.folder, file));
        let touched: Vec<_> = files.into_iter().filter(is_touched).collect();
        let mut store = touched.first().map(|_| self.clone())?;
        for file in touched {
            Kind::of(&file).inspect(|kind| kind.remove(&mut store.saved, &file));
            store.saved.media.remove(&file);
            store.problems.remove(&file);
            store.stamps.remove(&file);
            if disk::stamp(&self.folder, &file).is_some() {
                let problems = store.load(&file).unwrap_or_else(|problem| vec![problem]);
                store.note(problems);
            }
        }
        Some(store)
    }

    fn load(&mut self, file: &str) -> Result<Vec<Diagnostic>, Diagnostic> {
        self.stamps.insert(file.to_owned(), disk::stamp(&self.folder, file));
        if let Some(kind) = Kind::of(file) {
            Ok(self.take_text(kind, file, disk::read_text(&self.folder, file)?))
        } else if media_kind(file).is_some() {
            Ok(self.take_media(file, disk::read_media(&self.folder, file)?))
        } else {
            Ok(Vec::from_iter(Kind::near_miss(file)))
        }
    }

    fn take_text(&mut self, kind: &Kind, file: &str, text: String) -> Vec<Diagnostic> {
        let (Ok(problems) | Err(problems)) = kind.read(file, &text, &mut self.saved);
        self.texts.insert(file.to_owned(), text);
        problems
    }

    fn take_media(&mut self, file: &str, bytes: Vec<u8>) -> Vec<Diagnostic> {
        let bytes = bytes.into();
        let damage = spindle_graph_compiler::media_damage(file, &bytes);
        self.saved.media.insert(file.to_owned(), bytes);
        Vec::from_iter(damage)
    }

    fn note(&mut self, problems: Vec<Diagnostic>) {
        for problem in problems {
            self.problems.entry(problem.place.file.clone()).or_default().push(problem);
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn saved(&self) -> &Documents {
        &self.saved
    }

    pub(crate) fn text(&self, file: &str) -> Option<&str> {
        self.texts.get(file).map(String::as_str)
    }

    /// The problems that reading the folder would find if `documents` were saved.
    pub(crate) fn problems(&self, documents: &Documents) -> Vec<Diagnostic> {
        let changed = if self.problems.is_empty() { Vec::new() } else { documents.changed_files(&self.saved) };
        let of_file = |(file, stored): (&String, &Vec<_>)| {
            let planned = changed.contains(file).then(|| self.plan(file, documents, &BTreeMap::new()).ok()).flatten();
            planned.map_or_else(|| stored.clone(), |change| change.problems)
        };
        self.problems.iter().flat_map(of_file).collect()
    }

    pub(crate) fn format(&mut self) -> Result<Formatted, Error> {
        let (mut formatted, mut texts) = (Formatted::default(), Vec::new());
        for file in disk::files(&self.folder).flatten() {
            let Some(kind) = Kind::of(&file) else { continue };
            let text = disk::read_text(&self.folder, &file).map_err(|problem| vec![problem]);
            match text.and_then(|text| Ok((kind.format(&file, &text)?, text))) {
                Ok((canonical, text)) if canonical == text => {}
                Ok((canonical, _)) => texts.push((file, canonical)),
                Err(problems) => formatted.problems.extend(problems),
            }
        }
        journal::replace_all(
            &self.folder,
            &Vec::from_iter(texts.iter().map(|(file, it)| (&**file, Some(it.as_bytes())))),
        )?;
        formatted.changed.extend(texts.iter().map(|(file, _)| file.clone()));
        self.texts.extend(texts);
        Ok(formatted)
    }
}
