//! A tick in which every object is animated.

use spindle_runtime::{Options, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

const OBJECTS: usize = 10_000;
const TICKS: usize = 100;

const BOB: &str = "id = 'bob'\nrepeat = 'ping_pong'\n[rows.place]\nproperty = 'position'\n\
                   keys = [{ time = 0, value = [0, 0], easing = 'ease_in_out' }, { time = 1, value = [0, 8] }]";

pub(crate) fn run() {
    println!("| 10,000 objects, each with | ns an object and tick |\n|---|---|");
    for (what, keys) in [
        ("a sprite clip", "sprite = {}; animator.autoplay = 'walk'"),
        ("an eased row of positions", "animator.autoplay = 'bob'"),
        ("a tween of its position", "behaviors.glide = {}"),
    ] {
        let mut sketch = Sketch::new();
        sketch.file("walk.animation.toml", "id = 'walk'\nrepeat = 'loop'\nclip.frames = [0, 1, 2, 3, 4, 5]");
        sketch.file("bob.animation.toml", BOB);
        sketch.graph("glide", r#"on_start(|| tween(property = "position", to = [9, 9], seconds = 1000));"#);
        sketch.scene("crowd", &(0..OBJECTS).map(|index| format!("o{index}: {keys}")).collect::<Vec<_>>());
        let mut run = Run::start(&sketch.game(), &Options::default()).expect("there is a scene");
        let [best] = best_of(5, || [seconds(|| (0..TICKS).for_each(|_| run.tick(&[])))]);
        println!("| {what} | {:.1} |", best * 1e9 / (OBJECTS * TICKS) as f64);
    }
}
