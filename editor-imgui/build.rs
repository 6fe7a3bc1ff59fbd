//! The sample games and the manual are built into the editor, and the macro that does it cannot tell cargo what it read.

fn main() {
    println!("cargo::rerun-if-changed=../games");
    println!("cargo::rerun-if-changed=../docs");
}
