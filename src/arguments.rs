//! The command line. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

/// A 2D game maker. Without a command, it opens the editor.
#[derive(Parser)]
#[command(name = "spindle", version, after_help = AFTER_HELP)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  spindle new my-game
  spindle edit my-game
  spindle run my-game --headless --ticks 600

Exit status: 0; 1 if the project has an error or a flow was stopped by a fault; 2 for a wrong call.";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Make a project with one empty start scene
    New {
        /// The folder to make it in, which must be new or empty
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
    },
}
