//! `--record` and `--replay`, and the recording that an exported game makes in case it crashes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use spindle_formats::recording::{Beginning, LARGEST_RECORDING, Recorder, Recording, RecordingError};
use spindle_runtime::{InputEvent, Run};

use super::PlayError;

const RUNNING: &str = "running.recording";
const LAST_RUN: &str = "last-run.recording";
const CRASH: &str = "crash.recording";

pub fn read_recording(file: &Path) -> Result<Recording, PlayError> {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|it| it.take(LARGEST_RECORDING as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|cause| PlayError::Read { file: file.to_owned(), cause })?;
    Recording::from_bytes(&bytes).map_err(PlayError::replaying(file))
}

/// It grows by the second, so even a process that is killed leaves all but the last.
pub(super) struct RecordingFile {
    path: PathBuf,
    file: File,
    recorder: Recorder,
    /// The input of the tick that is being run.
    pub(super) unrecorded: Option<Vec<InputEvent>>,
    /// Nobody has asked for it: it lies in the folder of saves, and its name tells how the run has ended.
    is_precaution: bool,
}

impl RecordingFile {
    pub(super) fn create(path: &Path, beginning: &Beginning, run: &Run) -> io::Result<Self> {
        Self::begin(path, File::create(path)?, beginning, run)
    }

    /// Fails where another copy of the game is running.
    pub(super) fn as_precaution(folder: &Path, beginning: &Beginning, run: &Run) -> io::Result<Self> {
        let path = folder.join(RUNNING);
        fs::create_dir_all(folder)?;
        if let Ok(left_over) = File::open(&path) {
            left_over.try_lock()?;
            fs::rename(&path, folder.join(CRASH))?;
        }
        let file = File::create_new(&path)?;
        file.try_lock()?;
        Ok(Self { is_precaution: true, ..Self::begin(&path, file, beginning, run)? })
    }

    fn begin(path: &Path, mut file: File, beginning: &Beginning, run: &Run) -> io::Result<Self> {
        let mut recorder = Recorder::new(beginning, run.game().pack().settings.ticks_per_second, run.state_hash());
        file.write_all(&recorder.take_bytes())?;
        Ok(Self { path: path.to_owned(), file, recorder, unrecorded: None, is_precaution: false })
    }

    /// Adds the tick that has been run.
    pub(super) fn record(&mut self, run: &Run) -> io::Result<()> {
        self.recorder.record(&self.unrecorded.take().unwrap_or_default(), || run.state_hash());
        let bytes = self.recorder.take_bytes();
        if !bytes.is_empty() && self.file.metadata()?.len() + bytes.len() as u64 > LARGEST_RECORDING as u64 {
            return Err(io::Error::other(RecordingError::TooLarge));
        }
        self.file.write_all(&bytes)
    }

    pub(super) fn finish(mut self, run: &Run) -> io::Result<()> {
        let written = self.file.write_all(&self.recorder.finish(run.state_hash()));
        written.and(rename(self.path, self.is_precaution, LAST_RUN).map(drop))
    }

    /// For a recording that cannot go on, although the run does.
    pub(super) fn give_up(self) {
        rename(self.path, self.is_precaution, LAST_RUN).ok();
    }

    /// Ends it with the tick that has crashed, and gives where it lies.
    pub(super) fn break_off(mut self) -> io::Result<PathBuf> {
        self.file.write_all(&self.recorder.break_off(self.unrecorded.as_deref()))?;
        rename(self.path, self.is_precaution, CRASH)
    }
}

fn rename(path: PathBuf, is_precaution: bool, name: &str) -> io::Result<PathBuf> {
    let new = path.with_file_name(name);
    if is_precaution { fs::rename(path, &new).map(|()| new) } else { Ok(path) }
}
