//! Testing a game without a window: playthroughs with expectations, and random input.
//!
//! The games here must be compiled with probes. No run has a player's saved games, and what one saves is dropped.

mod capture;
mod monkey;
mod playthrough;

pub use capture::{Captured, capture, store};
pub use monkey::{Fault, Monkey};
pub use playthrough::{Outcome, check};

use spindle_formats::Diagnostic;
use spindle_runtime::{Output, Run};

/// The folder of a project in which the monkey's recordings are left.
pub const FAULTS: &str = "faults";

/// Takes the faults and failed asserts that a run has not given yet.
fn errors(run: &mut Run) -> impl Iterator<Item = Diagnostic> {
    run.output().filter_map(|output| match output {
        Output::Problem(problem) if problem.is_error() => Some(problem.clone()),
        _ => None,
    })
}
