//! Who hears `On collision`, and when.

use super::*;

const EAR: &str = "behaviors.ear = {}";

fn heard(ticks: u32, mut sketch: Sketch, objects: &[String]) -> Vec<String> {
    sketch.scene("a", objects).play().ticks(ticks)
}

#[test]
fn two_colliders_report_contact_unless_both_are_fixed() {
    let bodies = ["", "body.kind = 'fixed'", "body.kind = 'kinematic'", "body.kind = 'character'", "body = {}"];
    for (first, a) in bodies.iter().enumerate() {
        for (second, b) in bodies.iter().enumerate() {
            for sensors in [[false, false], [true, false], [true, true]] {
                let objects = [
                    format!("a: {a}; {BOX}; colliders.main.sensor = {}; {EAR}", sensors[0]),
                    format!("b: position = [15, 0]; {b}; {BOX}; colliders.main.sensor = {}; {EAR}", sensors[1]),
                ];
                let expected: &[_] = if first.max(second) < 2 { &[] } else { &["a + b", "b + a"] };
                assert_eq!(heard(1, weightless(""), &objects), expected, "{objects:?}");
            }
        }
    }
}

#[test]
fn exits_come_before_enters_and_each_in_world_order() {
    let zone = |id, x| format!("{id}: position = [{x}, 0]; {BOX}; colliders.main.sensor = true; {EAR}");
    let mover = format!("x: body.kind = 'kinematic'; {BOX}; behaviors = {{ ear = {{}}, g = {{}} }}");
    let sketch = weightless("on_tick(|| if time().ticks == 2 { teleport(me, [100, 0]); });");
    let lines = heard(2, sketch, &[zone("new", 100), mover, zone("old", 0), zone("newer", 101)]);
    assert_eq!(lines, ["x + old", "old + x", "x - old", "old - x", "new + x", "x + new", "x + newer", "newer + x"]);
}

#[test]
fn a_landing_gives_each_side_the_point_and_its_own_normal() {
    let script = r#"on_collision.enter(|other, point, normal| log("{me} {floor(point.x + 0.5)} {floor(point.y / 10 + 0.5)} {normal}"));"#;
    for kind in ["dynamic", "character"] {
        let faller = format!("x: position = [30, 80]; body.kind = '{kind}'; {BOX}; behaviors.g = {{}}");
        let lines = heard(60, sketch(script), &[format!("{FLOOR}; behaviors.g = {{}}"), faller]);
        assert_eq!(lines, ["floor 30 10 (0, 1)", "x 30 10 (0, -1)"], "{kind}");
    }
}

#[test]
fn a_bounce_is_heard_and_a_near_miss_is_not() {
    let ball = |y, velocity| {
        format!("x: position = [0, {y}]; body.velocity = {velocity}; {BOX}; colliders.main.bounce = 1; {EAR}")
    };
    assert_eq!(heard(30, weightless(""), &[FLOOR.into(), ball(0.0, "[0, 2000]")]), ["x + floor", "x - floor"]);
    assert_eq!(heard(30, weightless(""), &[FLOOR.into(), ball(91.5, "[100, 0]")]), [""; 0]);
}

#[test]
fn an_object_with_many_colliders_is_one_contact() {
    let twin = format!("x: body.kind = 'kinematic'; position = [0, 100]; colliders = {{ a = {{}}, b = {{}} }}; {EAR}");
    assert_eq!(heard(5, sketch(""), &[FLOOR.into(), twin]), ["x + floor"]);
}

#[test]
fn each_enter_has_its_exit_also_where_the_other_went_first() {
    let player = format!("x: body = {{}}; {BOX}; {EAR}");
    let coin = format!("coin: {BOX}; colliders.main.sensor = true; behaviors.g = {{}}");
    let objects = [coin, player];
    for (leaving, exit) in
        [("destroy(me)", "none"), ("me.enabled = false", "coin"), ("enable_collider(me, enabled = false)", "coin")]
    {
        let lines = heard(5, weightless(&format!("on_collision.enter(|| {leaving});")), &objects);
        assert_eq!(lines, ["x + coin".to_owned(), format!("x - {exit}")]);
    }
}

#[test]
fn a_listener_hears_no_exit_without_its_enter_and_its_exit_once_it_is_enabled_again() {
    let objects = [
        format!("zone: {BOX}; colliders.main.sensor = true; behaviors.g.with.a = 'x'"),
        format!("x: body = {{}}; {BOX}; {EAR}"),
    ];
    let early = "on_collision.enter(|| { a.enabled = false; a.position = [99, 0]; wait(0.1); a.enabled = true; });";
    assert_eq!(heard(20, weightless(early), &objects), [""; 0]);
    let late =
        "on_collision.enter(|| { wait(0.1); a.enabled = false; a.position = [99, 0]; wait(0.1); a.enabled = true; });";
    assert_eq!(heard(20, weightless(late), &objects), ["x + zone", "x - zone"]);
}

#[test]
fn layers_masks_and_tags_decide_who_meets_whom() {
    let meets = |floor: &str, faller: &str| {
        let floor = format!("floor: tags = ['ground']; position = [0, 50]; colliders.main = {{ {floor} }}");
        ["dynamic", "character"].map(|kind| {
            let body = format!("body = {{ kind = '{kind}', velocity = [0, 100] }}");
            let faller = format!("x: tags = ['ghost']; {body}; colliders.main = {{ {faller} }}; {EAR}");
            let mut play = weightless("").scene("a", &[&floor, &faller]).play();
            let heard = !play.ticks(60).is_empty();
            assert_eq!(heard, place(&play, "x")[1] < 50.0);
            heard
        })
    };
    assert_eq!(meets("layer = 'red'", "mask = ['blue', 'red']"), [true; 2]);
    assert_eq!(meets("layer = 'red'", "mask = ['blue', 'default']"), [false; 2]);
    assert_eq!(meets("mask = ['red']", "layer = 'blue'"), [false; 2]);
    assert_eq!(meets("only_tags = ['hero', 'ghost']", "only_tags = ['ground']"), [true; 2]);
    assert_eq!(meets("only_tags = ['hero']", ""), [false; 2]);
    assert_eq!(meets("", "ignore_tags = ['ground']"), [false; 2]);
}

#[test]
fn a_fast_sensor_does_not_tunnel_through_a_thin_wall() {
    let wall = format!("wall: position = [250, 0]; colliders.main.size = [1, 100]; {EAR}");
    for (body, script) in [
        ("body.velocity = [6000, 0]", ""),
        ("body = { kind = 'kinematic', velocity = [6000, 0] }", ""),
        ("body.kind = 'kinematic'", "on_tick(|| me.position += [100, 0]);"),
    ] {
        let shot = format!("x: {body}; colliders.main = {{ size = [2, 2], sensor = true }}; behaviors.g = {{}}");
        assert_eq!(heard(10, weightless(script), &[wall.clone(), shot]), ["wall + x", "wall - x"], "{body}");
    }
}

#[test]
fn nothing_is_swept_after_a_teleport_a_spawn_or_a_swap() {
    let wall = format!("wall: position = [250, 0]; colliders.main.size = [1, 100]; {EAR}");
    let shot = format!("body.kind = 'kinematic'; {BOX}; colliders.main.sensor = true");
    let lines = |script: &str| {
        let mut sketch = weightless(script);
        sketch.asset("shot", &shot).scene("a", &[&wall, &format!("x: {KEPT}; {shot}; behaviors.g = {{}}")]);
        sketch.scene("b", &[&wall]).play().ticks(20)
    };
    assert_eq!(lines("on_start(|| { wait(0.1); me.position = [500, 0]; });"), ["wall + x", "wall - x"]);
    assert_eq!(lines("on_start(|| { wait(0.1); teleport(me, [500, 0]); });"), [""; 0]);
    assert_eq!(lines(r#"on_start(|| { wait(0.1); a = spawn("shot"); cast_ray(); a.position = [500, 0]; });"#), [""; 0]);
    assert_eq!(lines(r#"on_start(|| load_scene("b")); on_scene_loaded(|| me.position = [500, 0]);"#), [""; 0]);
}

#[test]
fn contacts_do_not_travel() {
    let mut sketch = sketch(r#"on_start(|| { wait(1.5); load_scene("b"); });"#);
    let below = format!("x: {KEPT}; position = [0, 92]; body = {{}}; {BOX}; {EAR}");
    let above = format!("y: {KEPT}; position = [0, 76]; body = {{}}; {BOX}; behaviors.g = {{}}");
    let mut play = sketch.scene("a", &[FLOOR, &below, &above]).scene("b", &[FLOOR]).play();
    assert_eq!(play.ticks(90), ["x + floor", "x + y"]);
    assert_eq!(play.ticks(1), ["x - none", "x - y", "x + floor", "x + y"]);
    assert_eq!(play.ticks(30), [""; 0]);
}

#[test]
fn every_node_is_allowed_in_a_collision() {
    let script = r#"on_collision.enter(|other| {
        spawn("spark", [0, -50]); destroy(other); teleport(me, [0, -99]); log(cast_ray(from = [0, -80], to = [0, 500]).other);
    });"#;
    let mut sketch = sketch(script);
    sketch.asset("spark", BOX);
    assert_eq!(
        heard(1, sketch, &[FLOOR.into(), format!("x: position = [0, 92]; body = {{}}; {BOX}; behaviors.g = {{}}")]),
        ["spark"]
    );
}

/// Physics finds the contacts of a crowd of listeners in another way than those of a few.
#[test]
fn listeners_hear_the_same_among_few_and_among_many_that_do_not_listen() {
    let heard = |deaf: i32| {
        let hear = |change| {
            format!(
                r#"on_collision.{change}(|other, point, normal| log("{{me}} {change} {{other}} {{point}} {{normal}}"));"#
            )
        };
        let ours = [
            FLOOR.to_owned(),
            format!("low: position = [0, 80]; body = {{}}; {BOX}; behaviors.g = {{}}"),
            format!("high: position = [3, 40]; body = {{}}; {BOX}; colliders.main.bounce = 0.6; behaviors.g = {{}}"),
        ];
        let far = (0..deaf).map(|index| format!("far{index}: position = [{}, 900]; {BOX}", index * 40));
        let objects: Vec<_> = ours.into_iter().chain(far).collect();
        sketch(&(hear("enter") + &hear("exit"))).scene("a", &objects).play().ticks(40)
    };
    assert!(heard(0).iter().any(|line| line.starts_with("high exit low")), "{:?}", heard(0));
    assert_eq!(heard(0), heard(20));
}

#[test]
fn a_floor_under_a_crowd_hears_each_come_and_go_once() {
    let mut sketch = sketch(
        r#"on_collision.enter(|other| log("enter {other}")); on_collision.exit(|other| log("exit {other}"));
        on_key.pressed(key = "a", || for it in objects_with_tag("even") { it.position -= [0, 500]; });
        on_key.pressed(key = "b", || for it in objects_with_tag("odd") { it.position -= [0, 500]; });"#,
    );
    let floor = "floor: position = [0, 15]; colliders.main = { shape = 'box', size = [9000, 16] }; behaviors.g = {}";
    let body = |n: usize| {
        format!("b{n}: position = [{}, 0]; tags = ['{}']; body = {{}}; {BOX}", 40 * n, ["even", "odd"][n % 2])
    };
    let mut play = sketch.scene("a", &Vec::from_iter((0..80).map(body).chain([floor.into()]))).play();
    let lines =
        |what: &str, first: usize, step| Vec::from_iter((first..80).step_by(step).map(|n| format!("{what} b{n}")));
    assert_eq!(play.ticks(5), lines("enter", 0, 1));
    assert_eq!(play.tap("a").ticks(5), lines("exit", 0, 2));
    assert_eq!(play.tap("b").ticks(5), lines("exit", 1, 2));
}
