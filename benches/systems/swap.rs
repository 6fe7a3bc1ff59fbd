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

/// Times the rest of a run's next tick, from where no more than `objects` are left, in milliseconds.
fn swap_from(run: &Run, objects: usize) -> f64 {
    let [best] = best_of(15, || {
        let mut run = run.clone();
        run.begin_tick(&[]);
        while run.object_count() > objects {
            run.step();
        }
        assert_eq!(run.scene(), "first");
        let time = seconds(|| run.finish_tick());
        assert_eq!((run.scene(), run.object_count()), ("next", 10_000));
        [time]
    });
    best * 1e3
}

pub(crate) fn run() {
    println!("| work | ms |\n|---|---|");
    // Building a scene that is empty is what is left of a swap without the others' teardown.
    for (what, count, stride) in [("side by side", 10_000, 1), ("among 100,000", 110_000, 11)] {
        let time = swap_from(&before_a_swap(count, Some(stride), 0), 10_000);
        println!("| release and adopt 10,000 travellers, {what} | {time:.2} |");
    }
    let time = swap_from(&before_a_swap(10_000, None, 10_000), usize::MAX);
    println!("| swap between scenes of 10,000 objects | {time:.2} |");
}
