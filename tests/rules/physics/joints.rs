//! Pins, sliders and springs.

use super::*;

fn tied(joint: &str) -> String {
    format!("x: position = [50, 0]; body = {{}}; {BOX}; joints.main = {{ {joint} }}; behaviors.g = {{}}")
}

fn distance(play: &Play, name: &str, [from_x, from_y]: [f64; 2]) -> f64 {
    let [x, y] = place(play, name);
    (x - from_x).hypot(y - from_y)
}

#[test]
fn a_pin_lets_a_body_swing_within_its_limits() {
    let play = after(25, &mut sketch(""), &[tied("anchor = [-50, 0]")]);
    assert!((distance(&play, "x", [0.0; 2]) - 50.0).abs() < 0.5 && place(&play, "x")[1] > 45.0);
    let play = after(90, &mut sketch(""), &[tied("anchor = [-50, 0], limits = [-10, 30]")]);
    assert_near(pair(&play, "x", Property::Rotation), [30.0, 0.0], 1.0);
}

#[test]
fn a_slider_keeps_a_body_on_its_line_within_its_limits() {
    let play = after(90, &mut sketch(""), &[tied("kind = 'slider', axis = [3, 4], limits = [0, 100]")]);
    assert_near(place(&play, "x"), [110.0, 80.0], 0.5);
}

#[test]
fn a_spring_stretches_by_the_weight_over_its_stiffness() {
    let spring = tied("kind = 'spring', other_anchor = [50, -30], stiffness = 49");
    assert_near(place(&after(300, &mut sketch(""), &[spring]), "x"), [50.0, 20.0], 0.5);
}

#[test]
fn a_motor_drives_a_joint_until_a_graph_changes_it() {
    let mut play =
        after(30, &mut sketch("on_start(|| { wait(1); set_joint_motor(me, -45); });"), &[tied("motor_speed = 90")]);
    assert_near(pair(&play, "x", Property::Spin), [90.0, 0.0], 0.1);
    play.ticks(60);
    assert_near(pair(&play, "x", Property::Spin), [-45.0, 0.0], 0.1);
}

#[test]
fn graphs_make_joints_and_end_them() {
    for (joint, rest) in [
        ("add_pin_joint(position = [50, -20])", 0.0),
        ("add_slider_joint(axis = [1, 0])", 0.0),
        ("add_spring_joint(position = [50, -20], length = 30, stiffness = 98, damping = 10)", 20.0),
    ] {
        let mut sketch = sketch(&format!("on_start(|| {{ {joint}; wait(2); remove_joints(); }});"));
        let mut play = after(119, &mut sketch, &["x: position = [50, 0]; rotation = 60; body = {}; behaviors.g = {}"]);
        assert_near(place(&play, "x"), [50.0, rest], 0.5);
        play.ticks(30);
        assert_near(velocity(&play, "x"), [0.0, 490.0], 1.0);
    }
}

#[test]
fn two_bodies_at_rest_stop_blocking_each_other_when_a_joint_is_made_and_begin_when_it_ends() {
    let lying = format!("x: position = [0, 92]; body = {{}}; {BOX}; behaviors.g.with.a = 'floor'");
    let sinks = "on_start(|| { wait(0.5); add_slider_joint(me, a, axis = [0, 1]); });";
    assert!(place(&after(60, &mut sketch(sinks), &[FLOOR, &lying]), "x")[1] > 200.0);
    let rises = "on_start(|| { add_pin_joint(me, a, position = [0, 98]); wait(0.5); remove_joints(); });";
    assert_near(place(&after(90, &mut sketch(rises), &[FLOOR, &lying.replace("92", "98")]), "x"), [0.0, 92.0], 0.5);
}

#[test]
fn a_joint_outlasts_a_time_without_its_body_but_not_its_other_object() {
    let script =
        "on_start(|| { wait(0.1); a.enabled = false; a.enabled = true; cast_ray(); a.enabled = false; cast_ray();
        a.enabled = true; wait(1); destroy(a); });";
    let hook = "hook: position = [50, 0]; body.kind = 'fixed'";
    let mut play =
        after(60, &mut sketch(script), &[&tied("other = 'hook'").replace("g = {}", "g.with.a = 'hook'"), hook]);
    assert_near(place(&play, "x"), [50.0, 0.0], 0.1);
    play.ticks(30);
    assert!(place(&play, "x")[1] > 50.0);
}

#[test]
fn a_joint_between_two_travellers_travels_and_any_other_ends() {
    let holds = |joint: &str, hook_is_kept: bool| {
        let mut sketch = sketch(r#"on_start(|| load_scene("b"));"#);
        let hook = format!("hook: position = [50, 0]; keep_on_scene_load = {hook_is_kept}; body.kind = 'kinematic'");
        let mut play = sketch.scene("a", &[hook, format!("{}; {KEPT}", tied(joint))]).scene("b", &["y"]).play();
        play.ticks(30);
        distance(&play, "x", [50.0, 0.0]) < 1.0
    };
    assert_eq!([holds("other = 'hook'", true), holds("other = 'hook'", false), holds("", true)], [true, false, false]);
}

#[test]
fn a_scenes_joint_finds_the_traveller_that_stands_in_for_its_other_object() {
    let mut sketch = sketch(r#"on_tick(|| if time().ticks == 1 { load_scene("a"); });"#);
    let hook = format!("hook: {KEPT}; position = [50, 0]; body = {{ kind = 'kinematic', velocity = [60, 0] }}");
    assert_near(place(&after(61, &mut sketch, &[hook, tied("other = 'hook'")]), "x"), [110.0, 0.0], 1.0);
}

#[test]
fn a_stored_joint_takes_hold_where_on_start_has_put_its_objects_whoever_has_asked_physics_before() {
    for asks in ["", "cast_ray();"] {
        for joint in ["", "other = 'hook'", "kind = 'spring', other = 'hook', stiffness = 9000, damping = 100"] {
            let script = format!("on_start(|| {{ {asks} me.position = [300, 40]; {asks} a.position = [300, 0]; }});");
            let objects = [&tied(joint).replace("g = {}", "g.with.a = 'hook'"), "hook: body.kind = 'fixed'"];
            assert_near(place(&after(30, &mut sketch(&script), &objects), "x"), [300.0, 40.0], 0.5);
        }
    }
}

#[test]
fn what_moves_an_object_after_its_on_start_pulls_at_its_joint_also_in_the_first_tick() {
    let mut sketch = sketch("on_tick(|| if time().ticks == 1 { me.position = [60, 0]; });");
    assert_near(place(&after(30, &mut sketch, &[tied("")]), "x"), [50.0, 0.0], 0.5);
}

#[test]
fn a_spawned_or_enabled_object_is_tied_where_it_is_when_it_has_started() {
    let script = r#"on_tick(|| if time().ticks == 3 {
        b = spawn("wheel"); cast_ray(); b.position = [100, 0]; a.enabled = true; cast_ray(); a.position = [200, 0];
    });"#;
    let wheel = "body = {}; joints.main = {}";
    let objects = ["x: behaviors.g.with.a = 'late'", &format!("late: enabled = false; {wheel}")];
    let play = after(30, sketch(script).asset("wheel", wheel), &objects);
    assert_near(place(&play, "wheel"), [100.0, 0.0], 0.5);
    assert_near(place(&play, "late"), [200.0, 0.0], 0.5);
}

#[test]
fn on_start_reaches_the_stored_joints_of_its_object() {
    let play = after(30, &mut sketch("on_start(|| set_joint_motor(me, -45));"), &[tied("motor_speed = 90")]);
    assert_near(pair(&play, "x", Property::Spin), [-45.0, 0.0], 0.1);
    assert!(place(&after(30, &mut sketch("on_start(|| remove_joints());"), &[tied("")]), "x")[1] > 100.0);
}

#[test]
fn a_scenes_joint_takes_hold_of_a_traveller_where_on_scene_loaded_has_put_it() {
    let mut sketch = sketch("on_start(|| cast_ray());");
    let script = r#"on_start(|| { me.position = [900, 0]; load_scene("a"); }); on_scene_loaded(|position| teleport(me, position));"#;
    sketch.graph("hook", script);
    let hook = format!("hook: {KEPT}; body.kind = 'kinematic'; behaviors.hook = {{}}");
    assert_near(place(&after(30, &mut sketch, &[hook, tied("other = 'hook'")]), "x"), [50.0, 0.0], 0.5);
}

#[test]
fn a_motor_finds_its_joint_after_earlier_ones_have_ended_and_later_ones_have_come() {
    let script = r#"on_start(|| {
        add_pin_joint(a, position = a.position); add_pin_joint(position = me.position); spawn("sign");
        wait(0.1); set_joint_motor(a, 10); remove_joints(a); add_pin_joint(a, position = a.position);
        set_joint_motor(me, 90); set_joint_motor(a, -45);
    });"#;
    let mut sketch = sketch(script);
    sketch.asset("sign", "body = {}; joints.main = {}");
    let objects = ["x: position = [50, 0]; body = {}; behaviors.g.with.a = 'y'", "y: position = [150, 0]; body = {}"];
    let play = after(60, &mut sketch, &objects);
    assert_near(["x", "y"].map(|name| pair(&play, name, Property::Spin)[0]), [90.0, -45.0], 1.0);
    assert_near(place(&play, "x"), [50.0, 0.0], 0.1);
}

#[test]
fn one_of_many_joints_is_ended_from_either_end_and_the_others_hold() {
    let script = r#"on_start(|| {
        for n in 0..6 { add_pin_joint(first_named("w{n}"), me, first_named("w{n}").position); }
        wait(0.1); remove_joints(first_named("w1")); remove_joints(me, first_named("w4")); set_joint_motor(me, 90);
    });"#;
    let mut objects = Vec::from_iter((0..6).map(|n| format!("w{n}: position = [{}, 0]; body = {{}}", 20 * n)));
    objects.push("x: body.kind = 'fixed'; behaviors.g = {}".into());
    let play = after(40, &mut sketch(script), &objects);
    let states =
        (0..6).map(|n| format!("w{n}")).map(|it| (place(&play, &it)[1] > 50.0, pair(&play, &it, Property::Spin)));
    assert_eq!(Vec::from_iter(states), [false, true, false, false, true, false].map(|falls| (falls, [0.0; 2])));
}

#[test]
fn a_joint_that_has_been_ended_is_not_in_the_hash() {
    let hash = |steps| {
        let script = format!("on_start(|| {{ add_pin_joint(); add_pin_joint(); add_pin_joint(); {steps} }});");
        let objects = ["x: body = {}; behaviors.g.with.a = 'y'", "y: body = {}"];
        after(0, &mut sketch(&script), &objects).run.state_hash()
    };
    assert_eq!(hash("add_pin_joint(a); remove_joints(a);"), hash("remove_joints(a);"));
    assert_ne!(hash("add_pin_joint(a); remove_joints(a, me);"), hash("remove_joints(a);"));
}
