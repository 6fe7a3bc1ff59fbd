//! The `main` of an exported game.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction, Args, Command, FromArgMatches};
use sdl2::messagebox::{MessageBoxFlag, show_simple_message_box};
use spindle_formats::pack::Pack;
use spindle_formats::shipped::{self, PLAYER_MARK};
use spindle_runtime::{Game, Registry, StartError};

use super::{PlayError, PlayOptions, play};

/// Plays the game that is attached to the running program, as its command line says.
pub fn play_attached(registry: &Registry) -> ExitCode {
    super::crash::exit_on_panic(|message| _ = fail(message));
    let command = Command::new("game").about(format!("A game on {}", std::hint::black_box(PLAYER_MARK)));
    let licenses = Arg::new("licenses").long("licenses").action(ArgAction::SetTrue);
    let command = command.arg(licenses.help("Print the notices of the libraries and fonts that the game is made with"));
    let matches = PlayOptions::augment_args(command).get_matches();
    let options = PlayOptions::from_arg_matches(&matches);
    let options = PlayOptions { is_exported: true, ..options.unwrap_or_else(|error| error.exit()) };
    let game = match own_pack().and_then(|pack| Ok(Game::load(pack, registry)?)) {
        Ok(game) => game,
        Err(error) => return fail(&error.to_string()),
    };
    if matches.get_flag("licenses") {
        return io::stdout()
            .write_all(game.pack().notices().as_bytes())
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    match play(&game, &options, &mut |problem| _ = writeln!(io::stderr(), "{problem}"), &mut |_| false) {
        Ok(()) => ExitCode::SUCCESS,
        Err(PlayError::Faulted) => ExitCode::FAILURE,
        Err(error @ PlayError::Start(StartError::UnknownScene { .. })) => {
            fail(&error.to_string());
            ExitCode::from(2)
        }
        Err(error) => fail(&error.to_string()),
    }
}

fn own_pack() -> Result<Pack, Box<dyn std::error::Error>> {
    let program = std::env::current_exe().map_err(|cause| format!("cannot find the game's own file: {cause}"))?;
    let bytes = std::fs::read(&program).map_err(|cause| format!("cannot read {}: {cause}", program.display()))?;
    shipped::detach(&bytes).map_err(|error| match program.file_stem() {
        Some(name) if name == "spindle-player" => {
            "this is the bare player: `spindle export` attaches a game to it".into()
        }
        _ => format!("{error}. Please get a new copy").into(),
    })
}

/// Whoever has started the game with a click sees no standard error.
fn fail(message: &str) -> ExitCode {
    writeln!(io::stderr(), "error: {message}").ok();
    if std::env::args_os().len() == 1 && !io::stderr().is_terminal() {
        show_simple_message_box(MessageBoxFlag::ERROR, "Error", message, None).ok();
    }
    ExitCode::FAILURE
}
