//! Text that stays and text that changes, a large menu, and a crowd that listens to the pointer.

use spindle_runtime::{InputEvent, Options, Picture, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

const FRAMES: u32 = 50;

/// Microseconds for a tick and its draw list, with the mouse over the game.
fn frame(script: &str, objects: impl Iterator<Item = String>) -> f64 {
    let mut sketch = Sketch::new();
    sketch.graph("g", script);
    let game = sketch.scene("a", &objects.collect::<Vec<_>>()).game();
    let (mut run, mut picture) =
        (Run::start(&game, &Options::default()).expect("there is a scene"), Picture::default());
    run.tick(&[InputEvent::MouseMoved { position: [480.0, 270.0] }]);
    let mut frame = || {
        run.tick(&[]);
        picture.draw(&run, 1.0).quads().len()
    };
    let [best] = best_of(5, || [seconds(|| (0..FRAMES).map(|_| frame()).sum::<usize>())]);
    best * 1e6 / f64::from(FRAMES)
}

pub(crate) fn run() {
    let crowd = |count, keys| {
        (0..count).map(move |it| format!("o{it}: position = [{}, {}]; behaviors.g = {{}}; {keys}", it % 960, it % 540))
    };
    let root = "menu: ui = { anchor = 'center', menu = true }; panel = {}; layout = {}".to_owned();
    let buttons = (0..100).map(|it| format!("b{it}: parent = 'menu'; button.text = 'Level {it}'"));
    let (hover, drift) = ("on_hover.entered(|| me.z = 1);", "on_tick(|| me.position += [0, 0.1]);");
    let steer = "on_tick(|delta| me.position += action_direction() * delta);";
    println!("| a tick and its draw list | µs |\n|---|---|");
    for (what, time) in [
        ("1,000 texts of 10 characters that stay", frame("", crowd(1000, "text.text = 'Score 1000'"))),
        ("1,000 that change", frame(r#"on_tick(|| me.text = "Score {time().ticks}");"#, crowd(1000, "text = {}"))),
        ("a menu of 100 buttons", frame("", [root].into_iter().chain(buttons))),
        ("10,000 boxes that hear `on_hover`", frame(hover, crowd(10_000, "box = {}"))),
        ("as many that also move", frame(&format!("{hover} {drift}"), crowd(10_000, "box = {}"))),
        ("10,000 objects that read `action_direction`", frame(steer, crowd(10_000, ""))),
    ] {
        println!("| {what} | {time:.0} |");
    }
}
