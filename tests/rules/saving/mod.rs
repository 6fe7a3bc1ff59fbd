//! Saved games and settings. Each game here does one thing for each key that is pressed.

mod games;
mod slots;
mod versions;

use spindle_formats::saves::SaveFiles;
use spindle_test_kit::{Play, Sketch};

const MENU: &str = "menu: behaviors.menu = {}";

/// The graph `menu` saves on `s`, loads on `l`, and does the nth of `deeds` on the key `n`.
fn sketch(deeds: &[&str]) -> Sketch {
    let mut sketch = Sketch::new();
    with_menu(&mut sketch, deeds);
    sketch
}

fn with_menu(sketch: &mut Sketch, deeds: &[&str]) {
    let keys = [("s", "save_game();"), ("l", "load_game();")].map(|(key, deed)| (key.to_owned(), deed));
    let keys = keys.into_iter().chain(deeds.iter().enumerate().map(|(key, &deed)| (key.to_string(), deed)));
    let events: String = keys.map(|(key, deed)| format!("on_key.pressed(key = {key:?}, || {{ {deed} }});")).collect();
    sketch.graph("menu", &events);
}

/// A tick for each key. Gives what was logged in them.
fn press(play: &mut Play, keys: &str) -> Vec<String> {
    play.ticks(0);
    keys.chars().map(String::from).flat_map(|key| play.key(&key, true).key(&key, false).ticks(1)).collect()
}

/// A run from its start to its end, on these files.
fn session(sketch: &Sketch, files: &mut SaveFiles, keys: &str) -> (Play, Vec<String>) {
    let mut play = Play::with_saves(&sketch.game(), files);
    let lines = press(&mut play, keys);
    play.keep_saves(files);
    (play, lines)
}
