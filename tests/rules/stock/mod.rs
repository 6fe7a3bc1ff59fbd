//! The stock behaviors, played as a player would.

mod dialogue;
mod library;
mod menus;
mod movers;
mod platformer;
mod things;

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_test_kit::{Play, Sketch};

const CHARACTER: &str = "body.kind = 'character'; colliders.main.size = [16, 16]";

/// Has the graph `g` with this script, and `ear`, which logs what stock behaviors tell its object.
fn sketch(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    let hear = |name: &str, more: &str| {
        let field = more.trim_matches([' ', '{', '}']);
        format!(r#"on_message(message = "stock-{name}", |{field}| log("{{me}} {name}{more}"));"#)
    };
    let plain = ["died", "jumped", "arrived", "dropped"].map(|name| hear(name, ""));
    let fuller = [hear("hurt", " {amount}"), hear("line-shown", " {row}"), hear("dialogue-ended", " {row}")];
    sketch.graph("ear", &(plain.concat() + &fuller.concat()));
    sketch.graph("g", script);
    sketch
}

/// An object with a stock behavior that is given these values, and with an ear.
fn with(id: &str, behavior: &str, values: &str, more: &str) -> String {
    format!("{id}: behaviors.stock-{behavior}.with = {{ {values} }}; behaviors.ear = {{}}; {more}")
}

fn play(objects: &[impl AsRef<str>]) -> Play {
    sketch("").scene("a", objects).play()
}

/// A fixed box whose top is at y = 8, so that a character stands on it at 0.
fn floor(id: &str, [left, right]: [i32; 2], more: &str) -> String {
    format!("{id}: position = [{}, 16]; colliders.main = {{ size = [{}, 16]{more} }}", (left + right) / 2, right - left)
}

/// A vec2 of an object, rounded. No stock behavior may have warned by then.
fn rounded(play: &Play, name: &str, property: Property) -> [i32; 2] {
    assert_eq!(play.problems(), [""; 0]);
    match play.get(name, property) {
        Datum::Vec2(halves) => halves.map(|half| half.round() as i32),
        Datum::Float(number) => [number.round() as i32, 0],
        other => panic!("{other:?} is no number"),
    }
}

fn place(play: &Play, name: &str) -> [i32; 2] {
    rounded(play, name, Property::WorldPosition)
}

/// Where an object is after each of some ticks.
fn trail(play: &mut Play, name: &str, ticks: u32) -> Vec<[i32; 2]> {
    let step = |_| {
        play.ticks(1);
        place(play, name)
    };
    (0..ticks).map(step).collect()
}

fn tap(play: &mut Play, key: &str) -> Vec<String> {
    play.key(key, true).key(key, false).ticks(1)
}
