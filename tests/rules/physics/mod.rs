//! Bodies, colliders, joints, characters and queries.

mod bodies;
mod characters;
mod collisions;
mod joints;
mod mistakes;
mod platforms;
mod queries;
mod random;
mod resting;

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_test_kit::{Play, Sketch};

/// Its top is at y = 100.
const FLOOR: &str = "floor: position = [0, 110]; colliders.main.size = [4000, 20]";
const BOX: &str = "colliders.main.size = [16, 16]";
const KEPT: &str = "keep_on_scene_load = true";

/// Has the graph `g` with this script, and `ear`, which logs collisions.
fn sketch(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("g", &format!("let a: object; let b: object; {script}"));
    sketch.graph(
        "ear",
        r#"on_collision.enter(|other| log("{me} + {other}")); on_collision.exit(|other| log("{me} - {other}"));"#,
    );
    sketch
}

fn weightless(script: &str) -> Sketch {
    let mut sketch = sketch(script);
    sketch.settings("physics = { gravity = [0, 0], layers = ['red', 'blue'] }");
    sketch
}

fn after(ticks: u32, sketch: &mut Sketch, objects: &[impl AsRef<str>]) -> Play {
    let mut play = sketch.scene("a", objects).play();
    play.ticks(ticks);
    assert_eq!(play.problems(), [""; 0]);
    play
}

fn pair(play: &Play, name: &str, property: Property) -> [f64; 2] {
    match play.get(name, property) {
        Datum::Vec2(pair) => pair,
        Datum::Float(number) => [number, 0.0],
        other => panic!("{other:?} is no number"),
    }
}

fn place(play: &Play, name: &str) -> [f64; 2] {
    pair(play, name, Property::WorldPosition)
}

fn velocity(play: &Play, name: &str) -> [f64; 2] {
    pair(play, name, Property::Velocity)
}

#[track_caller]
fn assert_near(found: [f64; 2], expected: [f64; 2], tolerance: f64) {
    let near = (0..2).all(|axis| (found[axis] - expected[axis]).abs() <= tolerance);
    assert!(near, "{found:?} is not within {tolerance} of {expected:?}");
}

/// Fixed boxes of 16 pixels side by side, from x = -32, with their tops at y = 100.
fn tiles(count: i32) -> impl Iterator<Item = String> {
    (0..count).map(|index| format!("t{index}: position = [{}, 108]; {BOX}", index * 16 - 24))
}
