//! Spindle, a 2D game maker.

mod arguments;
mod commands;
mod json;
mod reference;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Does what the command line of this process asks for, as the `spindle` program does.
pub fn main() -> ExitCode {
    terminal::finish(commands::execute(arguments::Arguments::parse().command))
}
