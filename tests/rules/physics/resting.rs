//! What has come to rest is left out of the steps, until anything concerns it again.

use super::*;

/// Long enough for a body to fall asleep.
const REST: u32 = 120;

fn later(steps: &str) -> Sketch {
    weightless(&format!(r#"on_key.pressed(key = "a", || {{ {steps} }});"#))
}

#[test]
fn a_body_at_rest_takes_a_velocity_that_is_set_also_during_a_pause() {
    for (kind, pauses) in [("dynamic", false), ("kinematic", false), ("dynamic", true), ("kinematic", true)] {
        let scale = if pauses { "set_time_scale(0);" } else { "" };
        let mut sketch = weightless(&format!(
            r#"on_key.pressed(key = "a", || {{ {scale} me.velocity = [60, 0]; }});
            on_key.pressed(key = "b", || set_time_scale(1));"#
        ));
        let unit = |n| format!("x{n}: position = [0, {}]; body.kind = '{kind}'; {BOX}; behaviors.g = {{}}", 40 * n);
        let mut play = after(REST, &mut sketch, &Vec::from_iter((0..20).map(unit)));
        play.tap("a").ticks(5);
        play.tap("b").ticks(1);
        let [start, _] = place(&play, "x19");
        play.ticks(30);
        assert_near(place(&play, "x19"), [start + 30.0, 760.0], 0.01);
    }
}

#[test]
fn a_sleeping_body_moves_in_the_very_tick_in_which_it_is_hit_or_pushed() {
    for kind in ["dynamic", "character"] {
        let pusher = format!("x: position = [-30, 0]; body.kind = '{kind}'; {BOX}; behaviors.g = {{}}");
        let mut play = after(REST, &mut later("me.velocity = [120, 0];"), &[pusher, format!("y: body = {{}}; {BOX}")]);
        play.tap("a");
        for _ in 0..20 {
            if velocity(&play, "y") == [0.0; 2] {
                play.ticks(1);
            }
        }
        assert!(place(&play, "y")[0] > 0.0, "{kind}");
    }
}

#[test]
fn a_sleeping_body_stays_in_its_place_while_the_body_above_it_drifts_off() {
    let objects = [
        format!("x: body.velocity = [60, 0]; {BOX}"),
        format!("y: parent = 'x'; position = [0, 99]; body = {{}}; {BOX}"),
    ];
    let play = after(2 * REST, &mut weightless(""), &objects);
    assert_near(place(&play, "y"), [0.0, 99.0], 1e-6);
}

#[test]
fn a_few_fixed_listeners_hear_a_passer_by_as_a_field_of_them_does() {
    let heard = |coins: i32, kind: &str, keys: &str| {
        let mut sketch = weightless("");
        sketch.graph("spot", r#"on_collision.enter(|other, point, normal| log("{me} {other} {point} {normal}"));"#);
        let ears = "behaviors = { ear = {}, spot = {} }";
        let coin = |n| format!("c{n}: position = [{}, {}]; {BOX}; {keys}{ears}", 40 + n % 2 * 40, n / 2 * 99);
        let passer = format!("x: body = {{ kind = '{kind}', velocity = [120, 0] }}; {BOX}; {ears}");
        sketch.scene("a", &Vec::from_iter((0..coins).map(coin).chain([passer]))).play().ticks(60)
    };
    for kind in ["dynamic", "kinematic", "character"] {
        for keys in ["", "colliders.main.sensor = true; "] {
            let few = heard(2, kind, keys);
            assert!(["c0 + x", "x + c0"].iter().all(|it| few.contains(&(*it).to_owned())), "{kind} {keys}: {few:?}");
            assert_eq!(heard(40, kind, keys), few, "{kind} {keys}");
        }
    }
}

#[test]
fn a_scale_that_is_no_number_does_not_count_as_a_move() {
    for kind in ["fixed", "kinematic", "dynamic"] {
        let mut sketch = weightless("on_start(|| me.scale = make_vec2(0.0 / 0.0, 1));");
        let mut play = sketch.scene("a", &[format!("x: body.kind = '{kind}'; behaviors.g = {{}}")]).play();
        play.ticks(REST);
        assert_eq!((place(&play, "x"), play.problems().len()), ([0.0; 2], 0), "{kind}");
    }
}

/// Where a character that has long stood on `a` is in the two ticks after some steps.
fn after_standing(floor: &str, steps: &str) -> [[f64; 2]; 2] {
    let objects = [
        format!("x: position = [0, 91]; body.kind = 'character'; {BOX}; behaviors.g.with = {{ a = 'a', b = 'b' }}"),
        format!("a: position = [0, 110]; colliders.main = {{ size = [60, 20], one_way = true }}; {floor}"),
        format!("b: position = [99, 0]; {BOX}"),
    ];
    let script = format!(r#"on_key.pressed(key = "a", || {{ {steps} }});"#);
    let mut play = after(REST, &mut sketch(&script), &objects);
    play.tap("a");
    [(); 2].map(|()| {
        play.ticks(1);
        place(&play, "x")
    })
}

#[test]
fn a_character_that_has_long_stood_still_moves_in_the_very_tick_in_which_anything_concerns_it() {
    let cases = [
        ("", "me.velocity = [60, 0];"),
        ("", "apply_impulse(me, [0, -200]);"),
        ("", "me.position += [0, -9];"),
        ("", "me.gravity_scale = -1;"),
        ("", "me.sensor = true;"),
        ("", "ignore_one_way();"),
        ("", "destroy(a);"),
        ("", "a.enabled = false;"),
        ("", "a.position += [0, 5];"),
        ("", "teleport(a, [500, 0]);"),
        ("", "b.position = [12, 91];"),
        ("body.kind = 'kinematic'", "a.velocity = [60, 0];"),
        ("body.kind = 'kinematic'", "a.position += [0, -2];"),
        ("body = { gravity_scale = 0, mass = 1000000 }", "a.velocity = [60, 0];"),
        ("body = { kind = 'character', gravity_scale = 0 }", "a.velocity = [60, 0];"),
    ];
    let [still, _] = after_standing("", "log(1);");
    for (floor, steps) in cases {
        let way = after_standing(floor, steps);
        // What carries it goes first only if it is fixed or kinematic.
        let tick = usize::from(floor.starts_with("body = "));
        assert!((0..2).any(|axis| (way[tick][axis] - still[axis]).abs() > 0.1), "{steps} on {floor}: {way:?}");
    }
}

/// So many listeners that only the contacts of what has changed are looked at.
fn among_coins(sketch: &mut Sketch, objects: &[String]) -> Play {
    let coins = (0..20).map(|n| format!("c{n}: position = [{}, 500]; {BOX}; {KEPT}; behaviors.ear = {{}}", 40 * n));
    sketch.scene("a", &Vec::from_iter(objects.iter().cloned().chain(coins))).scene("b", &[""; 0]).play()
}

#[test]
fn contacts_between_bodies_at_rest_last_until_either_changes() {
    let cases: [(&str, &[&str]); 8] = [
        ("destroy(a);", &["x - a"]),
        ("a.enabled = false;", &["x - a"]),
        ("a.position += [0, 99];", &["x - a"]),
        ("a.collider_size = [1, 1];", &["x - a"]),
        ("me.velocity = [0, -600];", &["x - a"]),
        ("ignore_one_way();", &["x - a"]),
        ("b.position = me.position;", &["x + b"]),
        (r#"load_scene("b");"#, &["x - a", "x + a"]),
    ];
    for (kind, (steps, heard)) in ["dynamic", "kinematic"].into_iter().flat_map(|kind| cases.map(|it| (kind, it))) {
        let behaviors = "behaviors = { ear = {}, g.with = { a = 'a', b = 'b' } }";
        let objects = [
            format!("x: body.kind = '{kind}'; {BOX}; {KEPT}; {behaviors}"),
            format!("a: position = [0, 16]; {BOX}; {KEPT}; colliders.main.one_way = true"),
            format!("b: position = [99, 0]; {BOX}; colliders.main.sensor = true"),
        ];
        let mut play = among_coins(&mut later(steps), &objects);
        assert_eq!(play.ticks(2 * REST), ["x + a"], "{kind}");
        // The solver has a contact for one more step, and a load comes after the step.
        let ticks = if kind == "dynamic" { 2 } else { heard.len() as u32 };
        assert_eq!(play.tap("a").ticks(ticks), heard, "{kind} {steps}");
    }
}

#[test]
fn a_listener_at_rest_that_was_disabled_for_a_moment_hears_what_it_has_missed() {
    let mut sketch = weightless(
        r#"on_key.pressed(key = "a", || { a.position = [0, 0]; b.position = [0, 0]; });
        on_collision.enter(|| me.enabled = false);"#,
    );
    sketch.graph("nurse", "let a: object; on_late_tick(|| a.enabled = true);");
    let sensor = |id| format!("{id}: position = [99, 0]; {BOX}; colliders.main.sensor = true");
    let behaviors = "behaviors = { ear = {}, g.with = { a = 'a', b = 'b' } }";
    let objects = [
        format!("x: body.kind = 'kinematic'; {BOX}; {behaviors}"),
        "nurse: behaviors.nurse.with.a = 'x'".to_owned(),
        sensor("a"),
        sensor("b"),
    ];
    let mut play = among_coins(&mut sketch, &objects);
    play.ticks(REST);
    assert_eq!(play.tap("a").ticks(3), ["x + a", "x + b"]);
}

#[test]
fn a_standing_character_that_is_teleported_to_where_it_is_keeps_its_floor() {
    let mut sketch = sketch(
        r#"on_key.pressed(key = "a", || {
            teleport(me, me.position); apply_impulse(me, [0, 0]); wait(0.1); log(character_state().on_floor);
        });"#,
    );
    let hero = format!("x: position = [0, 91]; body.kind = 'character'; {BOX}; behaviors.g = {{}}");
    assert_eq!(after(REST, &mut sketch, &[FLOOR, &hero]).tap("a").ticks(9), ["true"]);
}

#[test]
fn a_character_is_stopped_by_a_body_that_was_spawned_in_the_same_tick() {
    let mut sketch = later(r#"spawn("rock", [20, 0]); me.velocity = [600, 0];"#);
    sketch.asset("rock", &format!("body = {{}}; {BOX}"));
    let mut play = after(REST, &mut sketch, &[format!("x: body.kind = 'character'; {BOX}; behaviors.g = {{}}")]);
    play.tap("a").ticks(1);
    assert_near(place(&play, "x"), [4.0, 0.0], 0.1);
}

#[test]
fn a_fixed_body_that_ignores_one_way_colliders_loses_its_contact_for_just_that_time() {
    let objects = [
        format!("x: body.kind = 'fixed'; {BOX}; behaviors = {{ ear = {{}}, g = {{}} }}"),
        format!("a: position = [0, 16]; body.kind = 'kinematic'; {BOX}; colliders.main.one_way = true"),
    ];
    let mut play = among_coins(&mut later("ignore_one_way(me, 0.25);"), &objects);
    assert_eq!(play.ticks(REST), ["x + a"]);
    assert_eq!([play.tap("a").ticks(1), play.ticks(14), play.ticks(1)], [&["x - a"][..], &[], &["x + a"]]);
}
