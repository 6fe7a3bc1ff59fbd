//! Spindle with a game's own nodes: `cargo run --example own-node -- run examples/own-node/game`.

mod nodes;

fn main() -> std::process::ExitCode {
    spindle::main(nodes::all())
}
