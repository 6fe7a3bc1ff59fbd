//! The `spindle` program.

/// Loading and compiling a project is largely the making of small things, at which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    spindle::main(spindle::Nodes::default())
}
