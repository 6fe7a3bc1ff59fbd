//! Spindle, a 2D game maker.
//!
//! A game needs no Rust. This library is for one that adds [`Nodes`] of its own: with them, [`main`] is its `spindle`
//! program, and [`play`] is its player.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     spindle::main(spindle::Nodes::default().with("my_area", "The area of a rectangle.", ["size"], |[x, y]: [f64; 2]| x * y))
//! }
//! ```

#![warn(missing_docs)]

mod arguments;
mod commands;
mod json;
mod nodes;
mod reference;
mod shipping;
mod terminal;
mod testing;
mod versions;
mod watch;

use std::process::ExitCode;

use clap::Parser;

pub use nodes::{Function, Nodes, Value};

/// Does what the command line of this process asks for, as the `spindle` program does. Without arguments, that is to open
/// the editor.
pub fn main(nodes: Nodes) -> ExitCode {
    terminal::finish(commands::execute(arguments::Arguments::parse().command, nodes.0))
}

/// Plays the game that `spindle export --player` has attached to this program.
pub fn play(nodes: Nodes) -> ExitCode {
    spindle_player::play_attached(&nodes.0)
}
