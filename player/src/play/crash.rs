//! What a panic leaves: the recording up to its tick.
//!
//! The player of an archive cannot unwind, because the tables for that are a tenth of its size. So the recording lies where
//! a panic's hook can reach it.

use std::cell::RefCell;

use super::PlayError;
use super::tape::RecordingFile;

thread_local! {
    /// That of the run which this thread plays.
    pub(super) static RECORDING: RefCell<Option<RecordingFile>> = const { RefCell::new(None) };
}

/// Ends the recording. One that was being written to is left as after a kill.
pub(super) fn break_off() -> PlayError {
    let recording = RECORDING.with(|it| it.try_borrow_mut().ok()?.take());
    PlayError::Crashed(recording.and_then(|it| it.break_off().ok()))
}

/// From now on a panic ends the process with the status 1, after `tell` has told the player.
pub(super) fn exit_on_panic(tell: fn(&str)) {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print(panic);
        tell(&break_off().to_string());
        std::process::exit(1);
    }));
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::process::Command;
    use std::{env, fs};

    use spindle_formats::documents::Settings;
    use spindle_formats::recording::Recording;

    use super::*;
    use crate::play::farewell;
    use crate::{PlayOptions, play};

    fn crash(saves: &Path) -> Result<(), PlayError> {
        let game = farewell::run(&Settings::default()).game().clone();
        let options = PlayOptions { headless: true, saves: Some(saves.into()), is_exported: true, ..<_>::default() };
        play(&game, &options, &mut |_| {}, &mut |run| {
            assert!(run.ticks() < 74, "a fault of the engine");
            false
        })
    }

    fn recorded_ticks(file: &Path) -> u64 {
        Recording::from_bytes(&fs::read(file).unwrap()).unwrap().tape.ticks()
    }

    #[test]
    fn a_panic_leaves_the_recording_up_to_its_tick() {
        let saves = tempfile::TempDir::new().unwrap();
        let Err(PlayError::Crashed(Some(file))) = crash(saves.path()) else { panic!() };
        assert_eq!((recorded_ticks(&file), file), (75, saves.path().join("crash.recording")));
    }

    /// It runs itself again, as the process that crashes.
    #[test]
    fn so_does_one_that_ends_the_process_at_once() {
        const SAVES: &str = "SPINDLE_CRASH_INTO";
        if let Some(saves) = env::var_os(SAVES) {
            exit_on_panic(|message| println!("{message}"));
            return drop(crash(saves.as_ref()));
        }
        let saves = tempfile::TempDir::new().unwrap();
        let mut again = Command::new(env::current_exe().unwrap());
        let ended = again.args(["--nocapture", "ends_the_process_at_once"]).env(SAVES, saves.path()).output().unwrap();
        assert!(ended.status.code() == Some(1) && String::from_utf8_lossy(&ended.stdout).contains("crash.recording"));
        assert_eq!(recorded_ticks(&saves.path().join("crash.recording")), 75);
    }
}
