//! Spindle's benchmarks. Arguments choose among them by name. Each prints its figures as a Markdown table.

mod animation;
mod compile;
mod drawing;
mod editor;
mod machines;
mod overlaps;
mod physics;
mod scripts;
mod swap;
mod tiles;
mod timing;
mod ui;

/// As in the `spindle` program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BENCHMARKS: &[(&str, fn())] = &[
    ("scripts", scripts::run),
    ("compile", compile::run),
    ("swap", swap::run),
    ("animation", animation::run),
    ("drawing", drawing::run),
    ("machines", machines::run),
    ("physics", physics::run),
    ("overlaps", overlaps::run),
    ("ui", ui::run),
    ("tiles", tiles::run),
    ("editor", editor::run),
];

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in BENCHMARKS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name)) {
        println!("\n## {name}\n");
        run();
    }
}
