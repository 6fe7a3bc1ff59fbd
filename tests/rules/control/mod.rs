//! Functions, messages, chance, and the nodes that steer and split flows.

mod calls;
mod chance;
mod functions;
mod messages;
mod sides;
mod steering;

use spindle_formats::{Datum, Type};
use spindle_test_kit::{Play, Sketch};

/// One object with this behavior.
fn alone(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.message("ping", "let n: int;").enumeration("element", &["fire", "water", "air"]).graph("g", script);
    sketch.scene("a", &["box: behaviors.g = {}"]);
    sketch
}

/// All that is logged in some ticks, on one line. Nothing may go wrong meanwhile.
fn said(play: &mut Play, ticks: u32) -> String {
    let lines = play.ticks(ticks).join(" ");
    assert_eq!(play.problems(), [""; 0]);
    lines
}

fn says(script: &str, ticks: u32) -> String {
    said(&mut alone(script).play(), ticks)
}

/// The only problem that the compiler finds.
fn mistake(sketch: &Sketch) -> String {
    let [only] = sketch.problems().try_into().unwrap_or_else(|all| panic!("{all:#?}"));
    only
}

/// The only problem that a run has had.
fn trouble(play: &Play) -> &str {
    let [only] = play.problems() else { panic!("{:#?}", play.problems()) };
    only
}

fn int(play: &Play, object: &str, graph: &str, variable: &str) -> i64 {
    let Some(Datum::Int(int)) = play.object(object).variable(graph, variable, Type::Int) else { panic!("no int") };
    int
}

/// Objects `o0`, `o1` and so on, with these keys.
fn crowd(count: usize, keys: impl Fn(usize) -> String) -> Vec<String> {
    (0..count).map(|index| format!("o{index}: {}", keys(index))).collect()
}

/// The share of swept instances that ran in a block to their end.
fn batched_share(play: &Play) -> f64 {
    let counters = play.run.counters();
    counters.batched as f64 / (counters.batched + counters.tails + counters.scalar) as f64
}
