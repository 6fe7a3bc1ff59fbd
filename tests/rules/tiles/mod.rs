//! Tile maps: reading and changing them, their collisions, paths through them, and their picture.

mod blocking;
mod cells;
mod paths;
mod picture;
mod queries;

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_test_kit::{Play, Sketch, outside};

/// A drawing's letters are these tiles, in their order.
const LETTERS: &str = "#/=~,_";
const SET: &str = r#"
    id = "cave"
    image = "cave.png"
    tiles.0 = { name = "wall", solid = true, properties = { hard = true, life = 3, sound = "clang" } }
    tiles.1.shapes = [[[0, 16], [16, 0], [16, 16]]]
    tiles.2.one_way = true
    tiles.3 = { name = "mud", cost = 5, properties.life = 0.5 }
    tiles.5.shapes = [[[0, 0], [16, 0], [16, 8], [0, 8]]]
"#;
const MAP: &str = "map: tiles.map = 'map'";
const BOX: &str = "colliders.main.size = [12, 12]";

/// The `[rows]` of a drawing, from cell (0, 0). A backslash is the slope, flipped.
fn rows(drawing: &[impl AsRef<str>]) -> String {
    let word = |letter| match LETTERS.find(letter) {
        None if letter == '\\' => "1x".to_owned(),
        number => number.map_or(".".to_owned(), |number| number.to_string()),
    };
    let row = |row: &str| row.chars().map(word).collect::<Vec<_>>().join(" ");
    (0..).zip(drawing).map(|(y, text)| format!("rows.{y} = '{}'\n", row(text.as_ref()))).collect()
}

/// Has a tile map `map` with cells of 16 pixels and these other keys, the graph `g` with a script, and `ear`, which logs
/// collisions.
fn sketch(keys: &str, script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.media("cave.png", &outside::png([64, 32], outside::RED)).file("cave.tileset.toml", SET);
    sketch.file("map.tilemap.toml", &format!("id = 'map'\ntile_sets = ['cave']\ncell_size = [16, 16]\n{keys}"));
    sketch.graph("g", &format!("let map: object; let other: object; {script}"));
    let ear = r#"on_collision.enter(|other| log("{me} + {other}")); on_collision.exit(|other| log("{me} - {other}"));"#;
    sketch.graph("ear", ear);
    sketch
}

/// Runs a script at the start, on an object beside a map.
fn started(keys: &str, map: &str, script: &str) -> Play {
    let objects = [&format!("{MAP}; {map}"), "x: behaviors.g.with.map = 'map'"];
    sketch(keys, &format!("on_start(|| {{ {script} }});")).scene("a", &objects).play()
}

/// What a script logs at the start, without a warning.
#[track_caller]
fn answers(keys: &str, script: &str) -> Vec<String> {
    let mut play = started(keys, "", script);
    assert_eq!(play.problems(), [""; 0]);
    play.ticks(0)
}

fn pair(play: &Play, name: &str, property: Property) -> [f64; 2] {
    if let Datum::Vec2(pair) = play.get(name, property) { pair } else { panic!("{property:?} is no vec2") }
}

#[track_caller]
fn assert_at(play: &Play, name: &str, expected: [f64; 2], tolerance: f64) {
    let found = pair(play, name, Property::WorldPosition);
    assert!((0..2).all(|axis| (found[axis] - expected[axis]).abs() <= tolerance), "{found:?} is not near {expected:?}");
}
