//! The command line. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use spindle_player::PlayOptions;
use spindle_project::Template;
use spindle_project::export::Target;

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
  spindle export my-game --out my-game-web --target web

Exit status: 0; 1 if the project has an error, a flow was stopped by a fault, an assert or a test failed,
a replay diverged, or a merge has a conflict; 2 for a wrong call.";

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
        flags: PlayOptions,
        /// Swap graphs into the running game as their files change
        #[arg(long, conflicts_with = "record")]
        watch: bool,
    },
    /// Play a project's tests without a window, and show what differs from their expectations
    Test {
        /// The project's folder
        dir: PathBuf,
        /// The ids of the tests to play [default: all]
        #[arg(value_name = "ID")]
        ids: Vec<String>,
        /// Instead, play N runs of random input, and keep the recording of each fault in the project's `faults` folder
        #[arg(long, value_name = "N", conflicts_with = "ids")]
        monkey: Option<u64>,
        /// How long each of those runs is [default: a minute]
        #[arg(long, value_name = "N", requires = "monkey")]
        ticks: Option<u64>,
        /// The seed of the first of those runs [default: 0]
        #[arg(long, value_name = "N", requires = "monkey")]
        seed: Option<u64>,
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
    /// Make a game for players: one program, or a web page
    Export {
        /// The project's folder
        dir: PathBuf,
        #[command(flatten)]
        flags: ExportFlags,
    },
    /// Keep, compare and restore states of a project
    #[command(subcommand)]
    Snapshot(SnapshotCommand),
    /// Keep the versions of a game that players have
    #[command(subcommand)]
    Release(ReleaseCommand),
    /// Merge two people's changes to a file by its ids, as a merge driver for git
    ///
    /// To register it: git config --global merge.spindle.driver "spindle merge %O %A %B --path %P"
    Merge {
        /// The version that both began with
        base: PathBuf,
        /// Our version, which the result replaces
        ours: PathBuf,
        /// Their version
        theirs: PathBuf,
        /// What the file is called in its project [default: OURS]
        #[arg(long)]
        path: Option<PathBuf>,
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

#[derive(Subcommand)]
pub(crate) enum SnapshotCommand {
    /// Keep the project's files as they are now
    Take {
        /// The project's folder
        dir: PathBuf,
        /// What to call it
        #[arg(default_value = "", hide_default_value = true)]
        name: String,
    },
    /// List the snapshots, the oldest first
    List {
        /// The project's folder
        dir: PathBuf,
    },
    /// Show what differs, by asset, object and node
    Diff {
        /// The project's folder
        dir: PathBuf,
        /// A snapshot's number or name, or a release as in `release-2`
        from: String,
        /// Another such [default: the project as it is now]
        to: Option<String>,
    },
    /// Take a snapshot, and then make the project what it was
    Restore {
        /// The project's folder
        dir: PathBuf,
        /// A snapshot's number or name, or a release as in `release-2`
        snapshot: String,
    },
    /// Delete a snapshot
    Delete {
        /// The project's folder
        dir: PathBuf,
        /// Its number or name
        snapshot: String,
    },
}

#[derive(Subcommand)]
pub(crate) enum ReleaseCommand {
    /// Keep the project and its exported game for good, under the next number
    Make {
        /// The project's folder
        dir: PathBuf,
        /// What is new in it
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        notes: String,
    },
    /// List the releases, the oldest first
    List {
        /// The project's folder
        dir: PathBuf,
    },
    /// Play a release
    Play {
        /// The project's folder
        dir: PathBuf,
        /// Its number [default: the one that made the recording of --replay, or else the latest]
        number: Option<u32>,
        #[command(flatten)]
        flags: PlayOptions,
    },
    /// Export a release again
    Export {
        /// The project's folder
        dir: PathBuf,
        /// Its number [default: the latest]
        number: Option<u32>,
        #[command(flatten)]
        flags: ExportFlags,
    },
}

#[derive(Args)]
pub(crate) struct ExportFlags {
    /// The program to write, or for the web the folder; the zip of that is PATH.zip
    #[arg(long, value_name = "PATH")]
    pub out: PathBuf,
    /// What the game is to run on
    #[arg(long, default_value = "native", value_parser = PossibleValuesParser::new(["native", "web"]).map(target))]
    pub target: Target,
    /// The player to attach the game to, such as that for another system [default: the one beside spindle]
    #[arg(long, value_name = "PATH")]
    pub player: Option<PathBuf>,
    /// Then serve the web page to this computer, until Ctrl+C
    #[arg(long)]
    pub preview: bool,
}

fn target(word: String) -> Target {
    if word == "web" { Target::Web } else { Target::Native }
}
