//! Compiling one large graph, from its document to bytecode.

use std::sync::Arc;

use spindle_formats::documents::Graph;
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

/// What a designer might draw for one ability of an enemy, with variables of its own.
fn ability(n: usize) -> (String, String) {
    let variables = format!("let heat{n}: float; let shots{n}: int = 3; let aim{n}: vec2;");
    let steps = format!(
        r#"heat{n} = max(heat{n} - delta * {n}.5, 0);
        if heat{n} == 0 && shots{n} > 0 {{
            shots{n} -= 1;
            me.position = expression(expression = "self.position + aim * speed", aim = aim{n}, speed = delta);
            log("{{shots{n}}} left");
        }} else {{
            for i in 0..{n} {{ aim{n} = [i, me.rotation]; }}
        }}"#
    );
    (variables, steps)
}

/// A graph of at least `nodes` nodes, with this many abilities behind each event.
pub(crate) fn sketch(nodes: usize, in_a_flow: usize) -> Sketch {
    let with = |abilities: usize| {
        let (variables, steps): (String, Vec<_>) = (1..=abilities).map(ability).unzip();
        let flows = steps.chunks(in_a_flow).map(|steps| format!("on_tick(|delta| {{ {} }});", steps.concat()));
        variables + &flows.collect::<String>()
    };
    let mut sketch = Sketch::new();
    let each = sketch.graph("enemy", &with(1)).nodes.len() - 1;
    sketch.graph("enemy", &with(nodes.div_ceil(each)));
    let build = sketch.build();
    assert_eq!(build.findings(), []);
    sketch
}

/// An edit leaves a new copy of the graph, and that is what the editor compiles.
fn milliseconds(sketch: &mut Sketch) -> f64 {
    sketch.documents.graphs.values_mut().for_each(|graph| *graph = Arc::new(Graph::clone(graph)));
    seconds(|| sketch.build()) * 1e3
}

pub(crate) fn run() {
    println!("| graph | sizes | 1,000 nodes, ms | 10,000 nodes, ms | ratio |\n|---|---|---|---|---|");
    for (what, in_a_flow) in [("flows of about 50 nodes", 2), ("all in one flow", usize::MAX)] {
        let mut sketches = [1000, 10_000].map(|nodes| sketch(nodes, in_a_flow));
        let in_turns = best_of(100, || sketches.each_mut().map(milliseconds));
        // The small one then stays in the processor's second-level cache, which the large one never fits.
        let apart = sketches.each_mut().map(|sketch| best_of(100, || [milliseconds(sketch)])[0]);
        for (how, [small, large]) in [("taking turns", in_turns), ("each over and over", apart)] {
            println!("| {what} | {how} | {small:.2} | {large:.2} | {:.1} |", large / small);
        }
    }
}
