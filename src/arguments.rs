//! The command line. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use spindle_player::PlayOptions;
use spindle_project::Template;

/// A 2D game maker. Without a command, it opens the editor.
#[derive(Parser)]
#[command(name = "spindle", version, after_help = AFTER_HELP)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

const AFTER_HELP: &str = "\
Examples:
  spindle new my-game
  spindle edit my-game
  spindle run my-game --headless --ticks 600

Exit status: 0; 1 if the project has an error, a flow was stopped by a fault or an assert failed;
2 for a wrong call.";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Make a project with one empty start scene, or with a small game
    New {
        /// The folder to make it in, which must be new or empty
        dir: PathBuf,
        /// The game to begin with
        #[arg(long, value_name = "NAME", value_parser = Template::ALL.map(|it| it.id))]
        template: Option<String>,
    },
    /// Open a project in the editor
    Edit {
        /// The project's folder
        dir: PathBuf,
    },
    /// Load and compile a project, and print every problem
    Check {
        /// The project's folder
        dir: PathBuf,
        /// Print the problems to standard output, as a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Play a project
    Run {
        /// The project's folder
        dir: PathBuf,
        #[command(flatten)]
        flags: PlayFlags,
    },
    /// Bring an outside file, and the files that it refers to, into a project
    ///
    /// Takes images, sounds, fonts, CSV tables, Aseprite sprites, and Tiled and LDtk maps. Importing a file again updates
    /// what came from it, and keeps your edits and all ids.
    Import {
        /// The file to import
        file: PathBuf,
        /// The project's folder
        #[arg(long, value_name = "DIR")]
        into: PathBuf,
        /// Take FILE as a new version of the earlier import with this id, though it has moved or has another name
        #[arg(long, value_name = "ID")]
        update: Option<String>,
        /// Print what is now in the project as a JSON object
        #[arg(long)]
        json: bool,
    },
    /// Rewrite a project's files in canonical form, with their comments
    Fmt {
        /// The project's folder
        dir: PathBuf,
    },
    /// Print a graph's bytecode, and whether it runs batched
    Disasm {
        /// The project's folder
        dir: PathBuf,
        /// The graph's id
        graph: String,
    },
    /// List the types of node
    Nodes {
        /// Print a JSON array, with each type's settings and ports
        #[arg(long)]
        json: bool,
        /// Print the manual's node reference
        #[arg(long, conflicts_with = "json")]
        markdown: bool,
    },
}

#[derive(Args)]
pub(crate) struct PlayFlags {
    /// No window, no audio device, no waiting: ticks run as fast as they can
    #[arg(long)]
    headless: bool,
    /// Stop after this many whole ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Begin in this scene, rather than in the start scene
    #[arg(long, value_name = "ID")]
    scene: Option<String>,
    /// The random seed [default: 0 when headless, else a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the last frame, also when headless
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Write the mixer's output, in step with the ticks
    #[arg(long, value_name = "FILE.wav")]
    audio_out: Option<PathBuf>,
    /// Write the number of ticks and objects, the state's hash and the ticks' times
    #[arg(long, value_name = "FILE.json")]
    stats: Option<PathBuf>,
    /// Keep saved games and settings here [default: nowhere when headless, else in the user's data folder]
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,
    /// Run one instance at a time; the results are the same
    #[arg(long)]
    no_batch: bool,
}

impl From<PlayFlags> for PlayOptions {
    fn from(flags: PlayFlags) -> Self {
        let PlayFlags { headless, ticks, scene, seed, screenshot, audio_out, stats, saves, no_batch } = flags;
        Self { headless, ticks, scene, seed, screenshot, audio_out, stats, saves, no_batch }
    }
}
