//! One-way platforms, moving ones, and the seams between boxes.

use super::*;

/// Its top is at y = 0.
const LEDGE: &str = "ledge: position = [0, 4]; colliders.main = { size = [400, 8], one_way = true }";
const KINDS: [&str; 2] = ["dynamic", "character"];

fn jumper(kind: &str, y: i32, speed: i32) -> String {
    format!("x: position = [0, {y}]; body = {{ kind = '{kind}', velocity = [0, {speed}] }}; {BOX}; behaviors.g = {{}}")
}

#[test]
fn a_body_passes_a_one_way_platform_from_below_unslowed_and_stands_on_it() {
    for (kind, speed) in KINDS.into_iter().flat_map(|kind| [(kind, -400), (kind, -1200)]) {
        let objects = [&format!("{}; behaviors.ear = {{}}", jumper(kind, 40, speed)), LEDGE];
        let mut play = sketch("").scene("a", &objects).play();
        assert_eq!(play.ticks(15), [""; 0]);
        assert_eq!(place(&play, "x"), place(&after(15, &mut sketch(""), &objects[..1]), "x"));
        assert_eq!(play.ticks(200), ["x + ledge"], "{kind} {speed}");
        assert_near(place(&play, "x"), [0.0, -8.0], 0.2);
    }
}

#[test]
fn a_jump_that_does_not_clear_a_one_way_platform_falls_back() {
    for kind in KINDS {
        assert_near(
            place(&after(90, &mut sketch(""), &[FLOOR, LEDGE, &jumper(kind, 92, -430)]), "x"),
            [0.0, 92.0],
            0.2,
        );
    }
}

#[test]
fn a_platform_carries_what_stands_on_it_however_it_is_moved() {
    for (kind, one_way) in KINDS.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        for [x, y] in [[40.0, 0.0], [0.0, -60.0], [30.0, 60.0]] {
            for (velocity, mover) in [(format!("[{x}, {y}]"), "still"), ("[0, 0]".into(), "lift")] {
                let mut sketch = sketch("");
                sketch.graph("still", "");
                sketch.graph("lift", &format!("on_tick(|delta| me.position += [{x:?}, {y:?}] * delta);"));
                let ledge = format!(
                    "{}; body = {{ kind = 'kinematic', velocity = {velocity} }}; behaviors.{mover} = {{}}",
                    LEDGE.replace("true", &one_way.to_string())
                );
                let mut play = after(60, &mut sketch, &[ledge, jumper(kind, -20, 0)]);
                let [left, _] = place(&play, "x");
                play.ticks(60);
                assert_near(place(&play, "x"), [left + x, y * 2.0 - 8.0], 0.3);
            }
        }
    }
}

#[test]
fn ignore_one_way_drops_a_body_through_and_ends_with_the_scene() {
    for kind in KINDS {
        let objects = [FLOOR, LEDGE, &format!("{}; {KEPT}", jumper(kind, -8, 0))];
        let dropped = after(180, &mut sketch("on_start(|| { wait(2); ignore_one_way(); });"), &objects);
        assert_near(place(&dropped, "x"), [0.0, 92.0], 0.2);

        let script = r#"on_start(|| { teleport(me, [0, -50]); ignore_one_way(me, 100); load_scene("a"); });"#;
        assert_near(place(&after(90, &mut sketch(script), &objects), "x"), [0.0, -8.0], 0.2);
    }
}

#[test]
fn nothing_snags_on_the_seams_of_boxes_placed_flush() {
    let shapes = ["size = [14, 16]", "shape = 'circle', radius = 8", "shape = 'capsule', size = [10, 16]"];
    for (kind, shape) in KINDS.into_iter().flat_map(|kind| shapes.map(|shape| (kind, shape))) {
        for speed in [30.0, 250.0, 900.0] {
            let body = format!("body = {{ kind = '{kind}', velocity = [{speed}, 0], lock_rotation = true }}");
            let slider = format!("x: position = [0, 92]; {body}; colliders.main = {{ {shape}, friction = 0 }}");
            let mut play = after(0, &mut sketch(""), &tiles(64).chain([slider]).collect::<Vec<_>>());
            for tick in 1..=60 {
                play.ticks(1);
                let [x, y] = place(&play, "x");
                let is_smooth = (x - speed * f64::from(tick) / 60.0).abs() < 0.5 && (y - 92.0).abs() < 0.2;
                assert!(is_smooth, "a {kind} with {shape} at {speed} is at {x}, {y} in tick {tick}");
            }
        }
    }
}

#[test]
fn a_body_that_is_pressed_against_a_wall_of_boxes_slides_down_it_and_stops_in_the_corner() {
    for kind in KINDS {
        let wall = (0..12).map(|row| format!("w{row}: position = [24, {}]; {BOX}", 92 - row * 16));
        let body = format!("body = {{ kind = '{kind}', lock_rotation = true }}; behaviors.g = {{}}");
        let slider = format!("x: position = [8, -70]; {body}; {BOX}; colliders.main.friction = 0");
        let mut sketch = sketch("on_tick(|| me.velocity = make_vec2(100, me.velocity.y));");
        let play = after(45, &mut sketch, &tiles(8).chain(wall).chain([slider]).collect::<Vec<_>>());
        assert_near(place(&play, "x"), [8.0, 92.0], 0.3);
    }
}

#[test]
fn a_floor_goes_on_into_a_one_way_platform_and_back() {
    for kind in KINDS {
        let row = tiles(20).enumerate().map(|(index, it)| format!("{it}; colliders.main.one_way = {}", index % 6 > 2));
        let body = format!("body = {{ kind = '{kind}', velocity = [200, 0], lock_rotation = true }}");
        let slider = format!("x: position = [0, 92]; {body}; {BOX}; colliders.main.friction = 0");
        assert_near(
            place(&after(60, &mut sketch(""), &row.chain([slider]).collect::<Vec<_>>()), "x"),
            [200.0, 92.0],
            0.5,
        );
    }
}

#[test]
fn a_platform_that_sets_off_wakes_what_sleeps_on_it() {
    for (kind, script) in [("kinematic", "me.velocity = [0, 60]"), ("fixed", "me.position = [0, 170]")] {
        let mut sketch = sketch(&format!("on_start(|| {{ wait(2); {script}; }});"));
        let floor = format!("{FLOOR}; body.kind = '{kind}'; behaviors.g = {{}}");
        let play = after(179, &mut sketch, &[floor, format!("x: position = [0, 92]; body = {{}}; {BOX}")]);
        assert_near(place(&play, "x"), [0.0, 152.0], 0.3);
    }
}

#[test]
fn the_side_of_a_box_blocks_again_once_its_neighbor_is_gone() {
    for leaving in ["destroy(a)", "a.position = [0, 500]"] {
        let mut sketch = weightless(&format!("on_start(|| {{ wait(0.1); {leaving}; }});"));
        let runner = format!("x: position = [-80, 108]; body.velocity = [100, 0]; {BOX}; behaviors.g.with.a = 't0'");
        assert_near(
            place(&after(60, &mut sketch, &tiles(3).chain([runner]).collect::<Vec<_>>()), "x"),
            [-24.0, 108.0],
            0.5,
        );
    }
}
