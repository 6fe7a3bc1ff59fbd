//! The compiler against an evaluator that shares no code with it, on random graphs. `SPINDLE_SEEDS` says how many.

mod generate;
mod values;
mod walk;

use std::sync::Arc;

use fastrand::Rng;
use spindle_test_kit::Sketch;

const TICKS: u32 = 4;
/// Enough objects to be batched.
const CROWD: usize = 9;

/// A scene in which each object has another `i0`, and the next object as its `other`.
fn stage(objects: usize) -> Sketch {
    let object = |i| format!("o{i}: behaviors.g.with = {{ i0 = {i}, other = 'o{}' }}", (i + 1) % objects);
    let mut sketch = Sketch::new();
    sketch.shared("let i: int; let f: float; let b: bool; let v: vec2; let t: text;");
    sketch.scene("a", &(0..objects).map(object).collect::<Vec<_>>());
    sketch
}

#[test]
fn a_compiled_graph_logs_what_walking_its_nodes_does() {
    let seeds = std::env::var("SPINDLE_SEEDS").map_or(250, |seeds| seeds.parse().expect("a number"));
    let mut stages = [1, 2, CROWD].map(|objects| (objects, stage(objects)));
    let mut compared = 0;
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let (objects, sketch) = &mut stages[rng.usize(..3)];
        let graph = Arc::new(generate::graph(rng));
        let shared = &sketch.documents.variables["game.variables.toml"];
        let Some(expected) = walk::log(&graph, shared, *objects, TICKS) else { continue };
        sketch.documents.graphs.insert("g.graph.toml".into(), graph);
        let mut play = sketch.play();
        let logged = play.ticks(TICKS);
        if let Some(line) = (0..logged.len().max(expected.len())).find(|&it| logged.get(it) != expected.get(it)) {
            let (logged, expected, code) = (logged.get(line), expected.get(line), sketch.bytecode("g").join("\n"));
            panic!("seed {seed}, line {line}:\n  logged {logged:?}\nexpected {expected:?}\n{code}");
        }
        assert_eq!(play.problems(), [""; 0], "seed {seed}");
        compared += 1;
    }
    assert!(compared * 10 >= seeds * 9, "only {compared} graphs were small enough to walk");
}
