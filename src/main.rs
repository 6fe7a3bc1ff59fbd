//! The `spindle` program.

#[global_allocator]
static ALLOCATOR: spindle_player::Allocator = spindle_player::Allocator;

fn main() -> std::process::ExitCode {
    spindle::main(spindle::Nodes::default())
}
