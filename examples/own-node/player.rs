//! The player with the same nodes, for `export --player`.

mod nodes;

fn main() -> std::process::ExitCode {
    spindle::play(nodes::all())
}
