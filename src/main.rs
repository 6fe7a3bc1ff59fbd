//! The `spindle` program.

fn main() -> std::process::ExitCode {
    spindle::main()
}
