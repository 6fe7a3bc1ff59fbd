//! The character mover.

use super::*;

const SHAPES: [&str; 2] = ["size = [12, 16]", "shape = 'capsule', size = [12, 16]"];

fn hero(shape: &str, [x, y]: [i32; 2]) -> String {
    format!("x: position = [{x}, {y}]; body.kind = 'character'; colliders.main = {{ {shape} }}; behaviors.g = {{}}")
}

/// Walks at a speed, and logs each tick that it is in the air.
fn walker(speed: i32) -> Sketch {
    sketch(&format!(
        r#"on_tick(|| me.velocity = make_vec2({speed}, me.velocity.y));
        on_late_tick(|| if !character_state().on_floor {{ log("air {{me.position}}"); }});"#
    ))
}

/// A hill on the floor from x = 50 to 350, which is `height` high from 150 to 250.
fn hill(height: i32) -> String {
    format!(
        "hill: position = [50, 100]; colliders.main = {{ shape = 'polygon', points = [[0, 0], [100, -{height}], [200, -{height}], [300, 0]] }}"
    )
}

#[test]
fn a_character_never_stalls_on_flat_ground_and_is_not_blocked_by_sensors() {
    for shape in SHAPES {
        let coin = "coin: position = [50, 92]; colliders.main.sensor = true";
        let mut play = walker(60).scene("a", &[FLOOR, coin, &hero(shape, [0, 92])]).play();
        for tick in 1..=300 {
            assert_eq!(play.ticks(1), [""; 0]);
            assert_near(place(&play, "x"), [tick.into(), 91.95], 1e-4);
        }
    }
}

#[test]
fn a_character_walks_over_a_hill_without_leaving_the_ground() {
    for (shape, height) in SHAPES.into_iter().flat_map(|shape| [(shape, 30), (shape, 100)]) {
        let mut play = walker(200).scene("a", &[FLOOR, &hill(height), &hero(shape, [0, 92])]).play();
        assert_eq!(play.ticks(60), [""; 0]);
        assert_near(place(&play, "x"), [200.0, 92.0 - f64::from(height)], 0.5);
        assert_eq!(play.ticks(60), [""; 0]);
        assert_near(place(&play, "x"), [400.0, 92.0], 0.5);
    }
}

#[test]
fn a_character_stands_still_on_a_slope_but_slides_off_one_that_is_too_steep_to_climb() {
    for shape in SHAPES {
        let mut play = after(60, &mut walker(0), &[FLOOR, &hill(80), &hero(shape, [100, 0])]);
        let stood = place(&play, "x");
        play.ticks(60);
        assert_eq!((place(&play, "x"), velocity(&play, "x")), (stood, [0.0; 2]));
        assert_near(stood, [100.0, 49.0], 3.0);

        for (speed, start) in [(0, [100, -50]), (100, [0, 92])] {
            let [x, y] = place(&after(120, &mut walker(speed), &[FLOOR, &hill(200), &hero(shape, start)]), "x");
            assert!(x < 50.0 && y > 91.0, "{shape} is at {x}, {y}");
        }
    }
}

#[test]
fn a_character_takes_low_steps_up_and_down_and_stops_at_a_high_one() {
    let step = |height: f64| format!("step: position = [50, 100]; colliders.main.size = [40, {}]", height * 2.0);
    for (shape, speed) in SHAPES.into_iter().flat_map(|shape| [(shape, 30), (shape, 300)]) {
        let mut play = walker(speed).scene("a", &[FLOOR, &step(4.0), &hero(shape, [0, 92])]).play();
        assert_eq!(play.ticks(6000 / speed as u32), [""; 0], "{shape} at {speed}");
        assert_near(place(&play, "x"), [100.0, 92.0], 1.0);

        let play = after(60, &mut walker(speed), &[FLOOR, &step(7.0), &hero(shape, [0, 92])]);
        assert_near(place(&play, "x"), [24.0, 92.0], 0.2);
    }
}

#[test]
fn a_character_tells_floor_wall_and_ceiling_and_loses_its_speed_into_them() {
    let script = r#"
        on_start(|| { wait(0.1); me.velocity = [0, -600]; wait(1); me.velocity = [6000, 0]; });
        on_collision.enter(|other| {
            let it = character_state();
            log("{other} {it.on_floor} {it.on_wall} {it.on_ceiling} {it.floor} {it.wall_normal} {me.velocity}");
        });"#;
    let (roof, wall) =
        ("roof: position = [0, 30]; colliders.main = {}", "wall: position = [300, 84]; colliders.main = {}");
    assert_eq!(
        sketch(script).scene("a", &[FLOOR, roof, wall, &hero(SHAPES[0], [0, 92])]).play().ticks(90),
        [
            "floor true false false floor (0, 0) (0, 0)",
            "roof false false true none (0, 0) (0, 0)",
            "floor true false false floor (0, 0) (0, 0)",
            "wall true true false floor (-1, 0) (0, 0)",
        ]
    );
}

#[test]
fn without_gravity_a_character_slides_along_walls_in_any_direction() {
    let mut sketch = weightless("on_tick(|| me.velocity = [60, 120]);");
    assert_near(place(&after(120, &mut sketch, &[FLOOR, &hero(SHAPES[0], [0, 0])]), "x"), [120.0, 92.0], 0.1);
}

#[test]
fn a_character_pushes_a_crate_and_is_pushed_by_a_kinematic_wall() {
    let crate_ = format!("crate: position = [30, 92]; body = {{}}; {BOX}");
    let play = after(60, &mut walker(100), &[FLOOR, &crate_, &hero(SHAPES[0], [0, 92])]);
    assert!(place(&play, "x")[0] > 80.0 && place(&play, "crate")[0] > place(&play, "x")[0] + 13.0);

    let wall = "wall: position = [-30, 80]; body = { kind = 'kinematic', velocity = [100, 0] }; colliders.main = {}";
    assert_near(place(&after(60, &mut walker(0), &[FLOOR, wall, &hero(SHAPES[0], [0, 92])]), "x"), [92.0, 92.0], 0.1);
}

#[test]
fn a_character_is_not_carried_by_a_floor_that_is_teleported() {
    let mut sketch = sketch("on_start(|| { wait(0.5); teleport(a, [300, 110]); });");
    let play = after(60, &mut sketch, &[FLOOR, &hero(SHAPES[0], [0, 92]).replace("g = {}", "g.with.a = 'floor'")]);
    assert_near(place(&play, "x"), [0.0, 92.0], 0.1);
}

#[test]
fn a_crowd_of_characters_that_asks_for_the_floor_is_batched() {
    let mut sketch = sketch("on_tick(|| if character_state().on_floor { me.velocity = [60, -100]; });");
    let crowd = (0..70).map(|index| hero(SHAPES[0], [index * 20, 92]).replacen('x', &format!("x{index}"), 1));
    let play = after(61, &mut sketch, &crowd.chain([FLOOR.into()]).collect::<Vec<_>>());
    assert_eq!(play.run.game().batching("g"), ["on_tick.out is batched"]);
    assert_near(place(&play, "x69"), [1440.0, 90.0], 5.0);
}
