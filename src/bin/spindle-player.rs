//! The player, to which `spindle export` attaches a game. It leaves out the `spindle` library, and so the editor, the
//! compiler and the importers.

#![windows_subsystem = "windows"]

#[global_allocator]
static ALLOCATOR: spindle_player::Allocator = spindle_player::Allocator;

fn main() -> std::process::ExitCode {
    spindle_player::play_attached(&spindle_runtime::Registry::default())
}
