//! A frame's draw list, for a crowd that moves and is all in view.

use spindle_player::{Canvas, Renderer, Window};
use spindle_runtime::{Options, Picture, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

const COUNT: usize = 100_000;
const IMAGES: usize = 8;
const ROUNDS: usize = 30;

/// Spawns the crowd, and does `each` to every `it`.
fn crowd(layers: &str, count: usize, keys: &str, each: &str) -> Run {
    let mut sketch = Sketch::new();
    for image in 0..IMAGES {
        let mut file = std::io::Cursor::new(Vec::new());
        image::RgbaImage::new(8, 4).write_to(&mut file, image::ImageFormat::Png).expect("memory takes an image");
        sketch.media(&format!("{image}.png"), file.get_ref());
        sketch.asset(
            &format!("thing-{image}"),
            &format!("behaviors.drift = {{}}; {}", keys.replace('#', &image.to_string())),
        );
    }
    let spawn =
        |image| format!(r#"it = spawn("thing-{image}", make_vec2(random_int(20, 900), random_int(20, 520))); {each}"#);
    let spawns: String = (0..IMAGES).map(spawn).collect();
    sketch.graph("fill", &format!("let it: object; on_start(|| for i in 0..{} {{ {spawns} }});", count / IMAGES));
    sketch.graph("drift", "on_tick(|| me.position += [0.1, 0.1]);");
    sketch.settings(layers).scene("crowd", &["root: behaviors.fill = {}"]);
    Run::start(&sketch.game(), &Options::default()).expect("there is a scene")
}

pub(crate) fn run() {
    const SPRITE: &str = "sprite = { image = '#.png', columns = 2 }";
    const Y_SORT: &str = "drawing.layers = [{ id = 'default', y_sort = true }]";
    let window = Window::offscreen().ok();
    println!("| 100,000 moving | draw list, ms | capture, ms a tick | quads | draw calls |\n|---|---|---|---|---|");
    for (what, layers, count, keys, each) in [
        ("sprites", "", COUNT, SPRITE, ""),
        ("sprites, each turned", "", COUNT, SPRITE, "it.rotation = random_int(1, 359);"),
        ("sprites with a z from 0 to 99", "", COUNT, SPRITE, "it.z = random_int(0, 99);"),
        ("sprites, sorted by y", Y_SORT, COUNT, SPRITE, ""),
        ("sprites below one parent", "", COUNT, SPRITE, "set_parent(it, me);"),
        (
            "particles of 16 emitters",
            "",
            16,
            "particles = { image = '#.png', rate = 6250, prewarm = true, speed = 15 }",
            "",
        ),
    ] {
        let (mut run, mut picture) = (crowd(layers, count, keys, each), Picture::default());
        let [capture, draw] = best_of(ROUNDS, || {
            run.tick(&[]);
            [seconds(|| picture.capture(&run)), seconds(|| picture.draw(&run, 0.5).quads().len())]
        });
        let list = picture.draw(&run, 0.5);
        let calls = window.as_ref().and_then(|window| {
            let (mut renderer, canvas) = (Renderer::new(window.gl()).ok()?, Canvas::new(window.gl(), [960, 540]).ok()?);
            renderer.draw_to(&canvas, list, run.game().pack());
            Some(renderer.draw_calls().to_string())
        });
        let calls = calls.unwrap_or_else(|| "no GL".into());
        println!("| {what} | {:.2} | {:.2} | {} | {calls} |", draw * 1e3, capture * 1e3, list.quads().len());
    }
}
