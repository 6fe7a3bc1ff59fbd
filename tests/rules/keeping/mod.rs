//! All systems at once, through scene loads, restarts and clones.

mod clones;
mod crossings;
mod heaps;
mod unnoticed;
mod worlds;

use spindle_test_kit::Sketch;

const KEPT: &str = "keep_on_scene_load = true";
const TONE: &[u8] = include_bytes!("../../../formats/src/sound/tone.flac");

fn animation(sketch: &mut Sketch, id: &str, toml: &str) {
    sketch.file(&format!("{id}.animation.toml"), &format!("id = {id:?}\n{}", toml.replace(';', "\n")));
}
