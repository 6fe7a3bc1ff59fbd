//! Tweens, and the flows that wait for them. A second has ten ticks here.

use spindle_test_kit::{Play, Sketch};

use crate::animation;

/// The object `box` with this behavior, whose variable `it` is another.
fn sketch(script: &str) -> Sketch {
    let mut sketch = animation::sketch(&[]);
    sketch.graph("g", &format!("let it: object; {script}"));
    let own = "box: keep_on_scene_load = true; rotation = 8; box = {}; text = {}; camera = {}";
    sketch.scene("s", &[&format!("{own}; behaviors.g.with.it = 'other'"), "other"]);
    sketch
}

fn play(script: &str) -> Play {
    sketch(script).play()
}

#[test]
fn a_tween_takes_a_property_of_any_type_from_where_it_is() {
    let mut play = play(
        r##"on_start(|| {
               tween(property = "rotation", to = 24, seconds = 0.4, easing = "ease_out");
               tween(property = "position", to = [4, -8], seconds = 0.4);
               tween(property = "z", to = 10, seconds = 0.3);
               tween(property = "box_color", to = "#ffffff00", seconds = 0.2);
               tween(property = "text", to = "at {time().ticks}", seconds = 0.3);
           });
           on_late_tick(|| log("{me.rotation} {me.position} {me.z} {me.box_color} {me.text}."));"##,
    );
    let expected = [
        "15 (1, -2) 3 #ffffff80 .",
        "20 (2, -4) 7 #ffffff00 .",
        "23 (3, -6) 10 #ffffff00 at 0.",
        "24 (4, -8) 10 #ffffff00 at 0.",
    ];
    assert_eq!(play.ticks(4), expected);
}

#[test]
fn a_flow_that_waits_goes_on_in_the_tick_that_the_tween_ends() {
    let mut play = play(
        r#"on_start(|| {
               tween(property = "rotation", to = 0.1, seconds = 3 * 0.1, wait = true); log("{time().ticks} {me.rotation}");
               tween(property = "rotation", to = 7, seconds = 0.25, wait = true); log("{time().ticks} {me.rotation}");
               tween(property = "rotation", to = 2, seconds = 0, wait = true); log("{time().ticks} {me.rotation}");
               log(is_tweening(property = "rotation"));
               tween(property = "rotation", to = 9); log(is_tweening(property = "rotation"));
           });"#,
    );
    assert_eq!(play.ticks(9), ["3 0.1", "6 7", "7 2", "false", "true"]);
}

#[test]
fn a_flow_goes_on_when_its_tween_is_replaced_cancelled_or_loses_its_object() {
    for (ending, expected) in [
        (r#"tween(property = "z", object = it, to = -4, seconds = 0.4)"#, "3 14"),
        (r#"cancel_tween(property = "z", object = it)"#, "3 20"),
        (r#"cancel_tween(property = "rotation", object = it)"#, "10 100"),
        ("destroy(it)", "4 0"),
        (r#"load_scene("s")"#, "4 0"),
    ] {
        let waiting = r#"on_start(|| {
            tween(property = "z", object = it, to = 100, wait = true); log("{time().ticks} {it.z}");
        });"#;
        let mut play = play(&format!("{waiting} on_start(|| {{ wait(0.3); {ending}; }});"));
        assert_eq!(play.ticks(12), [expected], "{ending}");
    }
}

#[test]
fn flows_that_keep_replacing_each_others_tween_take_turns() {
    let rival = r#"on_start(|| while true { tween(property = "z", to = 9, wait = true); log(time().ticks); });"#;
    assert_eq!(play(&rival.repeat(2)).ticks(3), ["1", "2", "3"]);
}

#[test]
fn a_tween_that_is_begun_anew_in_every_tick_still_moves() {
    let mut play = play(r#"on_tick(|| { log(me.rotation); tween(property = "rotation", to = 0, seconds = 0.2); });"#);
    assert_eq!(play.ticks(4), ["8", "4", "2", "1"]);
}

#[test]
fn a_tween_follows_its_objects_clock() {
    let mut play = play(
        r#"on_start(|| { me.runs_while_paused = true; tween(property = "z", object = it, to = 100); });
           on_late_tick(|| {
               log(it.z);
               it.enabled = time().ticks != 1;
               pause_game(time().ticks == 3 || time().ticks == 4);
               it.runs_while_paused = time().ticks == 4;
               if time().ticks == 5 { set_time_scale(0.5); }
           });"#,
    );
    assert_eq!(play.ticks(6), ["10", "10", "20", "20", "30", "35"]);
}

#[test]
fn a_travellers_tween_runs_on_and_a_restart_ends_it() {
    let mut play = play(
        r#"on_start(|| { tween(property = "z", to = 40, seconds = 0.4, wait = true); log("done"); });
           on_late_tick(|| { log(me.z); load_scene("s"); });
           on_key.pressed(key = "r", || restart_game());"#,
    );
    assert_eq!(play.ticks(1), ["10"]);
    assert_eq!(play.key("r", true).ticks(6), ["20", "10", "20", "30", "done", "40", "40"]);
}

#[test]
fn a_curve_that_overshoots_stays_within_the_propertys_range() {
    let mut play = play(
        r#"on_start(|| tween(property = "camera_zoom", to = 0.01, easing = "back_out"));
           on_late_tick(|| if time().ticks == 6 || time().ticks == 10 { log(me.camera_zoom); });"#,
    );
    assert_eq!(play.ticks(10), ["0.001", "0.01"]);
}

#[test]
fn a_tween_that_makes_no_sense_warns_and_is_not_waited_for() {
    let mut play = play(
        r#"on_start(|| {
               tween(property = "rotation", to = 0.0 / 0.0, wait = true);
               tween(property = "rotation", seconds = 0.0 / 0.0, wait = true);
               tween(property = "rotation", seconds = 1000001, wait = true);
               tween(property = "sprite_frame", wait = true);
               log(is_tweening(property = "rotation"));
               tween(property = "rotation", seconds = 1000000);
           });"#,
    );
    assert_eq!(play.ticks(0), ["false"]);
    assert_eq!(play.problems().len(), 4);
}

#[test]
fn the_property_gives_the_value_its_type_and_must_be_one_that_animates() {
    let sketch = sketch(
        r#"on_start(|| {
               tween(property = "keep_on_scene_load", to = true); tween(property = "positon"); tween();
               tween(property = "position", to = 3);
           });"#,
    );
    let expected = [
        "tween-1: `keep_on_scene_load` cannot be animated (set it with a `properties` node)",
        "tween-2: there is no property `positon` (did you mean `position`?)",
        "tween-3: no property is chosen",
        "tween-4.to: expected two numbers, as in [10, 20], but this is a whole number",
    ];
    assert_eq!(sketch.problems(), expected.map(|problem| format!("error in g.graph.toml, {problem}")));
}
