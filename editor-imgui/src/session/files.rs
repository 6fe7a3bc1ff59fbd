//! Looking after the project's files: keeping unsaved work safe, reloading what has changed outside, and importing.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

use spindle_formats::recording;
use spindle_project::edits::assets::{self, Kind};
use spindle_project::{Error, Incoming, Winner, copy_file};

use super::recovery::Recovery;
use super::{Session, Tone};

/// How often the folder is looked at.
pub(crate) const WATCH: Duration = Duration::from_secs(1);

pub(crate) struct Files {
    recovery: Recovery,
    /// The revision that is there or on its way. None while nothing is.
    kept: Option<u64>,
    writer: Option<JoinHandle<Result<(), Error>>>,
    unwatched: Duration,
    /// Changes outside that wait for the designer to say whose count.
    pub clash: Option<Incoming>,
    /// Files that were dropped on the window.
    pub dropped: Vec<PathBuf>,
}

impl Files {
    pub(super) fn new(settings: &Path, project: &Path) -> Self {
        let recovery = Recovery::claim(settings, project);
        Self { recovery, kept: None, writer: None, unwatched: Duration::ZERO, clash: None, dropped: Vec::new() }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.writer.is_some()
    }

    /// For work that is saved, or given up.
    pub(crate) fn forget(&mut self) {
        self.writer.take().map(JoinHandle::join);
        self.kept = None;
        std::fs::remove_file(&self.recovery.file).ok();
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        self.writer.take().map(JoinHandle::join);
    }
}

impl Session {
    pub(super) fn recover(&mut self) {
        if self.project.recover(&self.files.recovery.file) {
            self.say(Tone::Warning, "Your unsaved work from last time is back. Undo leaves it out.");
        }
    }

    /// Called once a frame. `is_calm` says that nothing is being dragged or typed.
    pub(crate) fn tend_files(&mut self, elapsed: Duration, is_calm: bool) {
        if self.release().is_none() {
            self.keep_unsaved();
        }
        self.files.unwatched += elapsed;
        if is_calm && self.files.unwatched >= WATCH {
            self.watch();
        }
        std::mem::take(&mut self.files.dropped).iter().for_each(|file| self.import(file));
    }

    fn keep_unsaved(&mut self) {
        if let Some(Ok(Err(error))) = self.files.writer.take_if(|it| it.is_finished()).map(JoinHandle::join) {
            self.say(Tone::Warning, format!("Save often: unsaved work would not outlast a crash, since it {error}"));
        }
        let (files, revision) = (&mut self.files, self.compiled.revision);
        if !self.compiled.is_modified && files.kept.is_some() {
            files.forget();
        } else if self.compiled.is_modified && files.kept != Some(revision) && files.writer.is_none() {
            let (unsaved, path) = (self.project.unsaved(), files.recovery.file.clone());
            (files.kept, files.writer) = (Some(revision), Some(std::thread::spawn(move || unsaved.write(&path))));
        }
    }

    /// Takes in what has changed outside, unless that needs an answer first. Says whether anything had.
    pub(crate) fn watch(&mut self) -> bool {
        self.files.unwatched = Duration::ZERO;
        if self.files.clash.is_some() {
            return false;
        }
        match self.project.look_outside() {
            Some(incoming) if incoming.clashes.is_empty() => self.take_in(incoming, Winner::Edits),
            Some(incoming) => self.files.clash = Some(incoming),
            None => return false,
        }
        true
    }

    pub(crate) fn take_in(&mut self, incoming: Incoming, winner: Winner) {
        match &incoming.files[..] {
            [] => {}
            [file] => self.say(Tone::Note, format!("Reloaded {file}.")),
            files => self.say(Tone::Note, format!("Reloaded {} files.", files.len())),
        }
        let files = incoming.files.clone();
        self.project.take_in(incoming, winner);
        // Stop does not offer to discard what someone else has saved.
        if let Some(play) = &mut self.play {
            files.iter().for_each(|file| copy_file(file, self.project.documents(), &mut play.before));
        }
        self.files.kept = self.files.kept.map(|_| u64::MAX);
        self.compile();
    }

    pub(crate) fn import(&mut self, file: &Path) {
        if file.extension().is_some_and(|it| it.eq_ignore_ascii_case(recording::ENDING)) {
            return self.open_recording(file);
        } else if !self.may_edit() {
            return;
        }
        let outcome = match self.project.import(file, None, &self.library) {
            Ok(outcome) => outcome,
            Err(refused) => return self.say(Tone::Error, refused),
        };
        self.follow_project();
        outcome.notes.iter().for_each(|note| self.log.add_problem(0, note));
        let made = outcome.files.iter().filter_map(|file| assets::in_file(&self.compiled.documents, file));
        let main = made
            .filter(|it| matches!(it.kind, Kind::Scene | Kind::Object | Kind::Table))
            .min_by_key(|it| it.kind as u8);
        if let Some(file) = main.map(|it| it.file.to_owned()) {
            self.open(&file);
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        match outcome.notes.len() {
            0 => self.say(Tone::Note, format!("Imported {name}.")),
            _ => self.say(Tone::Warning, format!("Imported {name}. The console lists what was left out.")),
        }
    }
}
