//! Plays a game from its start to its end, in a window or headless: what `spindle run` and a shipped game do.

mod session;
mod windowed;

use std::io;
use std::path::{Path, PathBuf};

use spindle_formats::Diagnostic;
use spindle_runtime::{Game, StartError};

use crate::{GlError, Window, WindowError};
use session::Session;

#[derive(Clone, Debug, Default)]
pub struct PlayOptions {
    /// No window, no sound device and no waiting.
    pub headless: bool,
    /// Stops after this many ticks. A restart does not reset the count.
    pub ticks: Option<u64>,
    pub scene: Option<String>,
    /// Without one: 0 when headless, else a fresh one.
    pub seed: Option<u64>,
    pub no_batch: bool,
    /// Where to write the last frame, as PNG.
    pub screenshot: Option<PathBuf>,
    /// Where to write all that was to be heard, as WAV.
    pub audio_out: Option<PathBuf>,
    /// Where to write the run's figures, as JSON.
    pub stats: Option<PathBuf>,
    /// The folder of saved games and settings. Without one: the user's, or when headless none at all.
    pub saves: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// The game went on to its end, and the fault has been reported.
    #[error("a flow was stopped by a fault")]
    Faulted,
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("{0}; to play without one, add --headless")]
    Window(WindowError),
    #[error("cannot take the screenshot: {0}")]
    Screenshot(WindowError),
    #[error(transparent)]
    Gl(#[from] GlError),
    #[error("cannot write {}: {cause}", .file.display())]
    Write { file: PathBuf, cause: io::Error },
    #[error("cannot read the saved games in {}: {cause}", .folder.display())]
    Saves { folder: PathBuf, cause: io::Error },
    #[error("cannot print the log: {0}")]
    Log(io::Error),
}

impl PlayError {
    fn writing(file: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { file: file.to_owned(), cause }
    }
}

/// Plays until the game quits, its window is closed or its ticks are up. The log goes to standard output, and each
/// problem to `report` as it comes up.
pub fn play(game: &Game, options: &PlayOptions, report: &mut dyn FnMut(&Diagnostic)) -> Result<(), PlayError> {
    let settings = &game.pack().settings;
    let open = || Window::open(&settings.name, settings.opening_size()).map_err(PlayError::Window);
    let mut window = (!options.headless).then(open).transpose()?;
    let mut session = Session::start(game, options, report)?;
    match &mut window {
        Some(window) => windowed::play(&mut session, window)?,
        None => {
            while !session.is_over() {
                session.tick(&[])?;
            }
        }
    }
    session.finish(window)
}
