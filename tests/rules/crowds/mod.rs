//! What keeps a crowd in its blocks, and that this never shows.

mod calls;
mod others;
mod random;
mod shared;
mod tails;
mod threads;

use spindle_test_kit::Sketch;

/// 200 objects that know their `id`, and the object `pal`, whose id is a function of that.
fn crowd_with_pals(script: &str, pal: impl Fn(usize) -> usize) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.settings("limits.loop_rounds = 100").message("gift", "let amount: int;");
    sketch.shared("let n: int; let m: int; let x: float; let spot: vec2; let word: text; let who: object;");
    sketch.graph("g", &format!("let id: int; let sum: int; let pal: object; {script}"));
    let object = |id| format!("u{id}: position = [{id}, 0]; behaviors.g.with = {{ id = {id}, pal = 'u{}' }}", pal(id));
    sketch.scene("a", &Vec::from_iter((0..200).map(object)));
    sketch
}

fn numbered_crowd(script: &str) -> Sketch {
    crowd_with_pals(script, |id| id)
}
