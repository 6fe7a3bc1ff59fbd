//! How bodies move: by themselves, when pushed, below other objects, and from scene to scene.

use super::*;

#[test]
fn a_body_falls_by_gravity_and_comes_to_rest_on_a_collider_without_a_body() {
    for shape in ["size = [16, 16]", "shape = 'circle', radius = 8", "shape = 'capsule', size = [30, 16]"] {
        let objects = [FLOOR, &format!("x: position = [0, -200]; body = {{}}; colliders.main = {{ {shape} }}")];
        let mut play = after(30, &mut sketch(""), &objects);
        assert_near(velocity(&play, "x"), [0.0, 490.0], 0.01);
        play.ticks(90);
        assert_near(place(&play, "x"), [0.0, 92.0], 0.2);
        assert_eq!(place(&play, "floor"), [0.0, 110.0]);
    }
}

#[test]
fn a_concave_polygon_holds_a_ball_in_its_hollow_whichever_way_its_points_go_round() {
    for points in [
        "[[-50, 0], [-20, 0], [-20, 40], [20, 40], [20, 0], [50, 0], [50, 60], [-50, 60]]",
        "[[-50, 60], [50, 60], [50, 0], [20, 0], [20, 40], [-20, 40], [-20, 0], [-50, 0]]",
    ] {
        let cup = format!("cup: colliders.main = {{ shape = 'polygon', points = {points} }}");
        let ball = "x: position = [0, -30]; body = {}; colliders.main = { shape = 'circle', radius = 8 }";
        assert_near(place(&after(90, &mut sketch(""), &[&cup, ball]), "x"), [0.0, 32.0], 0.2);
    }
}

#[test]
fn each_setting_of_a_body_does_what_it_says() {
    let play = after(
        60,
        &mut sketch(""),
        &[
            "light: body.gravity_scale = -0.5",
            "damped: body = { gravity_scale = 0, velocity = [100, 0], damping = 1 }",
            "slowed: body = { gravity_scale = 0, spin = 100, spin_damping = 1 }",
            "fixed: body = { kind = 'fixed', velocity = [100, 0] }",
            "driven: body = { kind = 'kinematic', velocity = [100, 0], spin = 720 }",
        ],
    );
    assert_near(velocity(&play, "light"), [0.0, -490.0], 0.01);
    assert_near(velocity(&play, "damped"), [37.0, 0.0], 0.5);
    assert_near(pair(&play, "slowed", Property::Spin), [37.0, 0.0], 0.5);
    assert_eq!(place(&play, "fixed"), [0.0, 0.0]);
    assert_near(place(&play, "driven"), [100.0, 0.0], 1e-9);
    assert_near(pair(&play, "driven", Property::Rotation), [720.0, 0.0], 1e-9);
}

#[test]
fn the_lower_friction_and_the_higher_bounce_of_two_colliders_count() {
    let slider = |friction| {
        format!("x: position = [0, 92]; body.velocity = [98, 0]; {BOX}; colliders.main.friction = {friction}")
    };
    assert_near(place(&after(60, &mut sketch(""), &[FLOOR, &slider(0)]), "x"), [98.0, 92.0], 0.2);
    assert_near(place(&after(60, &mut sketch(""), &[FLOOR, &slider(9)]), "x"), [9.8, 92.0], 0.5);
    let ball = "x: body.velocity = [0, 200]; colliders.main = { shape = 'circle', bounce = 1 }";
    assert_near(velocity(&after(60, &mut weightless(""), &[FLOOR, ball]), "x"), [0.0, -200.0], 1.0);
}

#[test]
fn a_locked_body_does_not_tip_over_an_edge() {
    let rotation = |locked| {
        let tipper = format!("x: position = [12, -16]; body.lock_rotation = {locked}; {BOX}");
        pair(&after(40, &mut sketch(""), &[format!("post: {BOX}"), tipper]), "x", Property::Rotation)[0]
    };
    assert!(rotation(true) == 0.0 && rotation(false) > 45.0);
}

#[test]
fn no_speed_is_too_high_or_too_low_to_be_kept() {
    let objects = [
        format!("fast: body = {{ velocity = [60000, 0], spin = 7200 }}; {BOX}"),
        format!("slow: position = [0, 100]; body.velocity = [1, 0]; {BOX}"),
        format!("turning: position = [0, 200]; body.spin = 5; {BOX}"),
    ];
    let play = after(120, &mut weightless(""), &objects);
    assert_near(place(&play, "fast"), [120_000.0, 0.0], 1.0);
    assert_near(pair(&play, "fast", Property::Rotation), [14_400.0, 0.0], 1500.0);
    assert_near(place(&play, "slow"), [2.0, 100.0], 0.01);
    assert_near(pair(&play, "turning", Property::Rotation), [10.0, 0.0], 0.01);
}

#[test]
fn a_fast_body_stops_at_a_thin_wall_and_a_continuous_one_at_a_moving_wall_too() {
    let reached = |wall: &str, continuous| {
        let wall = format!("wall: position = [250, 0]; colliders.main.size = [2, 400]; {wall}");
        let shot = format!("x: body = {{ velocity = [6000, 0], continuous = {continuous} }}; {BOX}");
        place(&after(10, &mut weightless(""), &[wall, shot]), "x")[0]
    };
    assert!(reached("", false) < 250.0);
    assert!(reached("body.kind = 'kinematic'", true) < 250.0);
    assert!(reached("body.kind = 'kinematic'", false) > 900.0);
}

#[test]
fn what_physics_has_not_changed_keeps_all_its_digits() {
    let objects = [
        format!("still: position = [0.1, 1234.567890123]; rotation = 33.3; body = {{}}; {BOX}"),
        format!("x: position = [0, 0.1]; body.velocity = [0.7, 0]; {BOX}"),
    ];
    let play = after(20, &mut weightless(""), &objects);
    assert_eq!(
        (place(&play, "still"), play.get("still", Property::Rotation)),
        ([0.1, 1234.567890123], Datum::Float(33.3))
    );
    assert_eq!((place(&play, "x")[1], velocity(&play, "x")), (0.1, [0.7, 0.0]));
}

#[test]
fn a_crowd_that_sets_its_velocity_is_batched_and_wakes_its_bodies() {
    let mut sketch = sketch("on_tick(|| if time().ticks == 90 { me.velocity = [0, -490]; me.spin = 1; });");
    let crowd =
        (0..70).map(|it| format!("x{it}: position = [{}, 92]; body = {{}}; {BOX}; behaviors.g = {{}}", it * 20));
    let play = after(119, &mut sketch, &crowd.chain([FLOOR.into()]).collect::<Vec<_>>());
    assert_eq!(play.run.game().batching("g"), ["on_tick.out is batched"]);
    assert_near(place(&play, "x69"), [1380.0, 92.0 - 122.5], 2.0);
}

#[test]
fn an_impulse_acts_at_once_and_a_force_through_one_step() {
    let body = format!("x: body.mass = 2; {BOX}; behaviors.g = {{}}");
    let mut sketch = weightless("on_start(|| { apply_impulse(me, [100, 0]); log(me.velocity); });");
    assert_eq!(sketch.scene("a", &[&body]).play().ticks(0), ["(50, 0)"]);

    let play =
        after(60, &mut weightless("on_tick(|| if time().ticks <= 30 { apply_force(me, [100, 0]); });"), &[&body]);
    assert_near(velocity(&play, "x"), [25.0, 0.0], 0.01);
    let play = after(60, &mut super::sketch("on_tick(|| apply_force(me, [0, -1960]));"), &[&body]);
    assert_near(place(&play, "x"), [0.0, 0.0], 0.01);

    // A square's inertia is its mass times a sixth of its side squared.
    let play = after(1, &mut weightless("on_start(|| apply_impulse(me, [0, 10], [8, 0]));"), &[&body]);
    assert_near(pair(&play, "x", Property::Spin), [(80.0_f64 / (2.0 * 256.0 / 6.0)).to_degrees(), 0.0], 0.01);
}

#[test]
fn pause_stops_physics_and_a_time_scale_only_changes_how_fast_it_goes() {
    let objects = [FLOOR, "x: body.velocity = [50, 0]; colliders.main.bounce = 0.5", "clock: behaviors.g = {}"];
    let reached =
        |ticks, start: &str| place(&after(ticks, &mut sketch(&format!("on_start(|| {start});")), &objects), "x");
    assert_eq!(reached(10, "pause_game(true)"), [0.0, 0.0]);
    assert_eq!(reached(10, "set_time_scale(0)"), [0.0, 0.0]);
    assert_eq!(reached(10, "set_time_scale(4)"), reached(40, "set_time_scale(1)"));
    assert_near(reached(40, "set_time_scale(0.5)"), reached(20, "set_time_scale(1)"), 0.5);
}

#[test]
fn a_body_that_is_not_enabled_stands_still_and_then_goes_on() {
    let mut sketch = weightless("on_tick(|| a.enabled = time().ticks > 30);");
    let play = after(60, &mut sketch, &["x: body.velocity = [60, 0]", "switch: behaviors.g.with.a = 'x'"]);
    assert_near(place(&play, "x"), [30.0, 0.0], 0.01);
}

#[test]
fn a_graph_can_change_a_bodys_kind_and_scale() {
    let mut sketch = sketch(r#"on_start(|| { wait(0.5); me.body_kind = "dynamic"; me.scale = [-2, 2]; });"#);
    let mut play = after(29, &mut sketch, &[FLOOR, &format!("x: body.kind = 'fixed'; {BOX}; behaviors.g = {{}}")]);
    assert_eq!(place(&play, "x"), [0.0, 0.0]);
    play.ticks(90);
    assert_near(place(&play, "x"), [0.0, 84.0], 0.2);
}

#[test]
fn a_childs_collider_is_part_of_the_body_above_it_until_it_leaves() {
    let mut sketch = sketch("on_start(|| { wait(2); set_parent(me); me.position += [100, 0]; });");
    let leg = format!("leg: parent = 'x'; position = [0, 20]; {BOX}; behaviors.g = {{}}");
    let mut play = after(100, &mut sketch, &[FLOOR, &format!("x: body.lock_rotation = true; {BOX}"), &leg]);
    assert_near(place(&play, "x"), [0.0, 72.0], 0.2);
    assert_eq!(pair(&play, "leg", Property::Position), [0.0, 20.0]);
    play.ticks(100);
    assert_near(place(&play, "x"), [0.0, 92.0], 0.2);
    assert_near(place(&play, "leg"), [100.0, 92.0], 0.2);
}

#[test]
fn a_body_below_a_body_keeps_its_own_place_but_goes_where_a_graph_puts_its_parent() {
    let objects = [
        "top: body = { velocity = [60, 0], spin = 90 }; behaviors.g = {}",
        "loose: parent = 'top'; position = [0, 50]; body = {}",
        "held: parent = 'top'; position = [10, 0]; body.kind = 'kinematic'",
    ];
    let mut play =
        after(60, &mut weightless("on_tick(|| if time().ticks == 61 { me.position += [0, 500]; });"), &objects);
    assert_near(place(&play, "loose"), [0.0, 50.0], 1e-6);
    assert_near(place(&play, "held"), [60.0, 10.0], 0.01);
    play.ticks(1);
    assert_near(place(&play, "loose"), [0.0, 550.0], 1e-6);
}

#[test]
fn a_kept_body_loses_no_step() {
    let reached = |script| {
        let mut sketch = sketch(script);
        let ball = format!("x: {KEPT}; body = {{ velocity = [120, -300], spin = 90 }}; {BOX}; behaviors.g = {{}}");
        let mut play = sketch.scene("a", &[&ball, "other: position = [-99, 0]; body = {}"]).scene("b", &["y"]).play();
        play.ticks(60);
        [Property::Position, Property::Rotation, Property::Velocity, Property::Spin].map(|it| pair(&play, "x", it))
    };
    let travelled = reached(
        r#"on_tick(|| if time().ticks % 7 == 0 { load_scene("b"); } else if time().ticks % 7 == 1 { load_scene("a"); });"#,
    );
    assert_eq!(travelled, reached(""));
    assert_eq!(travelled[3], [90.0, 0.0]);
}

#[test]
fn a_heap_falls_the_same_each_time_its_scene_is_loaded() {
    let mut sketch = sketch(r#"on_key.pressed(key = "r", || load_scene("a"));"#);
    let crate_at =
        |n: i32| format!("c{n}: position = [{}, {}]; body = {{}}; {BOX}", n % 5 * 15 + n / 5 * 3, n / 5 * -20);
    let others = [FLOOR.into(), format!("director: {KEPT}; behaviors.g = {{}}")];
    let mut play = sketch.scene("a", &Vec::from_iter((0..40).map(crate_at).chain(others))).play();
    let mut fall = || {
        play.ticks(90);
        let places = Vec::from_iter((0..40).map(|n| place(&play, &format!("c{n}"))));
        play.tap("r").ticks(1);
        places
    };
    let first = fall();
    assert_eq!([fall(), fall()], [first.clone(), first]);
}

#[test]
fn a_sleeping_traveller_falls_when_its_floor_stays_behind() {
    let mut sketch = sketch(r#"on_start(|| { wait(2); load_scene("b"); });"#);
    sketch.scene("a", &[FLOOR, &format!("x: {KEPT}; position = [0, 92]; body = {{}}; {BOX}; behaviors.g = {{}}")]);
    let mut play = sketch.scene("b", &["y"]).play();
    play.ticks(150);
    assert_near(velocity(&play, "x"), [0.0, 490.0], 0.1);
}
