//! The templates are built into the crate, and the macro that does it cannot tell cargo what it read.

fn main() {
    println!("cargo::rerun-if-changed=../templates");
}
