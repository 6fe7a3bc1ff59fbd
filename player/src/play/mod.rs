//! Plays a game from its start to its end, in a window or headless: what `spindle run` and a shipped game do.

mod attached;
mod crash;
mod farewell;
mod options;
mod session;
mod tape;
mod windowed;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use spindle_formats::recording::RecordingError;
use spindle_formats::{Diagnostic, Place};
use spindle_runtime::{Game, Run, StartError};

pub use attached::play_attached;
pub use options::PlayOptions;
pub use tape::read_recording;

use crate::{GlError, WindowError};
use session::Session;
use windowed::Screen;

#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// The game went on to its end, and the cause has been reported.
    #[error("a flow was stopped by a fault, or a replay diverged")]
    Faulted,
    #[error("the game has crashed{}", .0.as_ref().map_or(String::new(), |it| format!("; its makers can see why from {}", it.display())))]
    Crashed(Option<PathBuf>),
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
    #[error("cannot read {}: {cause}", .file.display())]
    Read { file: PathBuf, cause: io::Error },
    #[error("cannot replay {}: {cause}", .file.display())]
    Replay { file: PathBuf, cause: RecordingError },
    #[error("cannot read the saved games in {}: {cause}", .folder.display())]
    Saves { folder: PathBuf, cause: io::Error },
    #[error("cannot print the log: {0}")]
    Log(io::Error),
}

impl PlayError {
    fn writing(file: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { file: file.to_owned(), cause }
    }

    fn replaying(file: &Path) -> impl FnOnce(RecordingError) -> Self {
        move |cause| Self::Replay { file: file.to_owned(), cause }
    }
}

/// Plays until the game quits, its window is closed or its ticks are up. The log goes to standard output, and each
/// problem to `report` as it comes up. Before each tick, `update` may [swap](Run::hot_swap) the run's game, and says so.
pub fn play(
    game: &Game,
    options: &PlayOptions,
    report: &mut dyn FnMut(&Diagnostic),
    update: &mut dyn FnMut(&mut Run) -> bool,
) -> Result<(), PlayError> {
    let replay = options.replay.as_deref().map(|file| {
        let recording = read_recording(file)?;
        let warnings = recording.admit(game.pack()).map_err(PlayError::replaying(file))?;
        warnings.into_iter().for_each(|warning| report(&Place::default().warning(warning)));
        Ok::<_, PlayError>(recording)
    });
    let replay = replay.transpose()?;
    let mut screen = (!options.headless).then(|| Screen::open(game.pack(), options)).transpose()?;
    let mut game = game.clone();
    loop {
        let mut session = Session::start(&game, options, replay.as_ref(), report, update)?;
        let to_the_end = || match &mut screen {
            Some(screen) => screen.play(&mut session),
            None => session.play_unseen(),
        };
        // After a panic the session is only dropped.
        catch_unwind(AssertUnwindSafe(to_the_end)).map_err(|_| crash::break_off())??;
        let (latest, goes_on) =
            (session.run.game().clone(), session.run.has_quit() && options.offers_again(game.pack()));
        let finished = session.finish(screen.as_ref().map(Screen::window));
        let asker = screen.as_mut().filter(|_| goes_on && matches!(finished, Ok(()) | Err(PlayError::Faulted)));
        if !asker.is_some_and(|screen| screen.ask_to_play_again(latest.pack())) {
            return finished;
        }
        game = latest;
    }
}
