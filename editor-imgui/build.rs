//! The sample games are built into the editor, and the macro that does it cannot tell cargo what it read.

fn main() {
    println!("cargo::rerun-if-changed=../games");
}
