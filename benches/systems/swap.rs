//! Loading a scene, with and without travellers.

use spindle_runtime::{Options, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

/// A run whose next tick loads a scene of `next` objects. Every `stride`th of its own `count` objects is kept.
fn before_a_swap(count: usize, stride: Option<usize>, next: usize) -> Run {
    let mut sketch = Sketch::new();
    sketch.graph("unit", "let speed: vec2; let hp: int; let age: float; on_start(|| { wait(1000); hp = 1; });");
    sketch.graph("door", r#"on_start(|| load_scene("next"));"#);
    let unit = |index: usize| {
        let keep = stride.is_some_and(|stride| index.is_multiple_of(stride));
        format!("u{index}: position = [{index}, 0]; keep_on_scene_load = {keep}; behaviors.unit.with.hp = {index}")
    };
    sketch.scene("first", &(0..count).map(unit).chain(["door: behaviors.door = {}".into()]).collect::<Vec<_>>());
    sketch.scene("next", &(0..next).map(unit).collect::<Vec<_>>());
    Run::start(&sketch.game(), &Options::default()).expect("there is a scene")
}

/// Times `work` on clones of a run, in milliseconds.
fn milliseconds(run: &Run, work: impl Fn(&mut Run)) -> f64 {
    let [best] = best_of(15, || {
        let mut run = run.clone();
        [seconds(|| work(&mut run))]
    });
    best * 1e3
}

pub(crate) fn run() {
    let swap = |run: &mut Run| run.tick(&[]);
    println!("| work | ms |\n|---|---|");
    for (what, run) in
        [("side by side", before_a_swap(10_000, Some(1), 0)), ("among 100,000", before_a_swap(110_000, Some(11), 0))]
    {
        // The step that builds the next scene, which is empty, is what is left of a swap without the others' teardown.
        let mut halted = run.clone();
        halted.begin_tick(&[]);
        while halted.object_count() > 10_000 {
            halted.step();
        }
        assert_eq!(halted.scene(), "first");
        println!("| release and adopt 10,000 travellers, {what} | {:.2} |", milliseconds(&halted, Run::finish_tick));
    }
    println!(
        "| swap between scenes of 10,000 objects | {:.2} |",
        milliseconds(&before_a_swap(10_000, None, 10_000), swap)
    );
}
