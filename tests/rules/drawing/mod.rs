//! What is drawn, as the draw list says it. The player's own tests show that its pixels follow.

mod cameras;
mod effects;
mod order;
mod particles;
mod sprites;

use spindle_runtime::{Picture, Quad};
use spindle_test_kit::{Play, Sketch};

/// A screen of 200 by 100 pixels, an image `sheet.png` of 40 by 20, and a behavior `g` with an object variable `a`.
fn sketch(settings: &str, script: &str, objects: &[impl AsRef<str>]) -> Sketch {
    let mut sheet = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(40, 20).write_to(&mut sheet, image::ImageFormat::Png).unwrap();
    let mut sketch = Sketch::new();
    sketch.settings(&format!("window.size = [200, 100]; {settings}")).media("sheet.png", sheet.get_ref());
    sketch.graph("g", &format!("let a: object; {script}"));
    sketch.scene("a", objects);
    sketch
}

fn play(script: &str, objects: &[&str]) -> Play {
    sketch("", script, objects).play()
}

/// The last tick, from back to front.
fn quads(play: &Play) -> Vec<Quad> {
    Picture::default().draw(&play.run, 1.0).quads().copied().collect()
}

/// The same after some more ticks.
fn after(play: &mut Play, ticks: u32) -> Vec<Quad> {
    play.ticks(ticks);
    quads(play)
}

/// Runs a tick, and gives the frame half way through it.
fn half_way(play: &mut Play) -> Vec<Quad> {
    let mut picture = Picture::default();
    picture.capture(&play.run);
    play.ticks(1);
    picture.capture(&play.run);
    picture.draw(&play.run, 0.5).quads().copied().collect()
}

/// To a hundredth of a pixel.
fn centers(quads: &[Quad]) -> Vec<[f32; 2]> {
    quads.iter().map(|quad| ((quad.center() * 100.0).round() / 100.0).into()).collect()
}

fn opacities(quads: &[Quad]) -> Vec<u8> {
    quads.iter().map(|quad| quad.color[3]).collect()
}
