//! Lists, maps, records, enums and tables.

mod examples;
mod limits;
mod lists;
mod maps;
mod mistakes;
mod model;
mod objects;
mod records;
mod typing;
mod values;

use spindle_test_kit::{Play, Sketch};

/// A project with a few types of its own, and the behavior `g` on one object.
fn project(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.enumeration("element", &["fire", "water", "earth"]);
    sketch.record("item", r#"let name: text = "?"; let count: int = 1; let at: vec2; let tags: list<text>;"#);
    sketch.record("bag", "let best: item; let items: list<item>; let prices: map<text, int>;");
    sketch.table("things", "item", &["sword: name = 'Sword'; tags = ['sharp']", "apple: name = 'Apple'; count = 3"]);
    sketch.graph("g", script);
    sketch.scene("a", &["box: behaviors.g = {}"]);
    sketch
}

fn started(variables: &str, body: &str) -> Sketch {
    project(&format!("{variables} on_start(|| {{ {body} }});"))
}

/// What a flow logs, with `|` between the lines, and the nodes that have warned.
fn outcome(variables: &str, body: &str) -> (String, Vec<String>) {
    let mut play = started(variables, body).play();
    (play.ticks(0).join(" | "), warned(&play))
}

fn warned(play: &Play) -> Vec<String> {
    let node =
        |problem: &String| Some(problem.strip_prefix("warning in g.graph.toml, ")?.split(':').next()?.to_owned());
    play.problems().iter().map(|problem| node(problem).unwrap_or_else(|| problem.clone())).collect()
}

/// What a flow logs without a warning. It must be the same whether its variables are stored or local.
#[track_caller]
fn logged(variables: &str, body: &str) -> String {
    let (log, warnings) = outcome(variables, body);
    assert_eq!(warnings, [""; 0]);
    assert_eq!(outcome(&variables.replace("let ", "#[local] let "), body), (log.clone(), warnings), "with locals");
    log
}

/// The one problem that the compiler finds.
#[track_caller]
fn mistake(sketch: &Sketch) -> String {
    let mut problems = sketch.problems();
    assert_eq!(problems.len(), 1, "{problems:#?}");
    problems.remove(0)
}
