//! Spindle's benchmarks. Arguments choose among them by name. Each prints its figures as a Markdown table.

mod animation;
mod compile;
mod drawing;
mod editor;
mod horde;
mod machines;
mod overlaps;
mod physics;
mod scale;
mod scripts;
mod shipping;
mod soak;
mod swap;
mod tiles;
mod timeline;
mod timing;
mod twins;
mod ui;

/// As in the `spindle` program.
#[global_allocator]
static ALLOCATOR: spindle_player::Allocator = spindle_player::Allocator;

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
    ("timeline", timeline::run),
    ("horde", horde::run),
    ("scale", scale::run),
    ("soak", soak::run),
    ("shipping", shipping::run),
];

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in BENCHMARKS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name)) {
        if chosen.len() == 1 {
            println!("\n## {name}\n");
            run();
        } else {
            // In one process, the memory that one gives back would hide what the next takes.
            let status = std::env::current_exe().and_then(|own| std::process::Command::new(own).arg(name).status());
            assert!(status.is_ok_and(|it| it.success()), "{name} has failed");
        }
    }
}
