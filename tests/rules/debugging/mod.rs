//! Hot swaps, halts, traces, the timeline and its questions.

mod halts;
mod looking;
mod swaps;
mod timeline;

use spindle_runtime::debug::{Breakpoint, Debugger, News, NodeRef, Past};
use spindle_runtime::{InputEvent, Key};
use spindle_test_kit::Sketch;

/// A scene with the objects `x` and `y`, which have the graph `g`.
fn sketch(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.shared("let score: int;").graph("g", script);
    sketch.scene("a", &["x: behaviors.g = {}", "y: behaviors.g = {}"]);
    sketch
}

fn node(id: &str) -> NodeRef {
    NodeRef { file: "g.graph.toml".into(), node: id.into() }
}

fn breakpoint(id: &str, condition: &str) -> Breakpoint {
    Breakpoint { node: node(id), condition: condition.parse().unwrap(), only: None }
}

fn started(sketch: &Sketch, breakpoints: &[Breakpoint]) -> Debugger {
    let mut debugger = Debugger::new(&sketch.debugged(None), Past::default()).unwrap();
    debugger.breakpoints = breakpoints.into();
    debugger.trace_object(debugger.run().find("x").unwrap());
    debugger.start();
    debugger
}

fn tap(name: &str) -> [InputEvent; 2] {
    [true, false].map(|down| InputEvent::Key { key: Key::named(name).unwrap(), down })
}

/// Plays some ticks, and gives what has been logged and noted since the last call.
fn play(debugger: &mut Debugger, ticks: u32) -> Vec<String> {
    (0..ticks).for_each(|_| debugger.play(&[]));
    let text = |news| if let News::Log { text, .. } | News::Note { text, .. } = news { Some(text) } else { None };
    debugger.take_news().into_iter().filter_map(text).collect()
}

fn seek(debugger: &mut Debugger, tick: u64) {
    debugger.go_to(tick, None);
    while debugger.work() {}
}

fn value(debugger: &Debugger, name: &str) -> String {
    debugger.run().look_up(None, name).map_or_else(|| "not there".into(), |it| it.text)
}
