use spindle_formats::input::{Control, MOST_ACTIONS};
use spindle_runtime::{InputEvent, Key, Options, Run};
use spindle_test_kit::Sketch;

use super::{NOTHING, finger, mouse, pad, play, sketch};

const JUMP: &str =
    r#"on_action.pressed(action = "jump", || log("down")); on_action.released(action = "jump", || log("up"));"#;
const POLL: &str = r#"on_tick(|| {
    let pressed = action_pressed("jump"); let held = action_held("jump"); let released = action_released("jump");
    log("{pressed} {held} {released}");
});"#;

#[test]
fn a_press_and_a_release_count_for_one_tick_each() {
    let mut play = play(POLL);
    assert_eq!(play.key("space", true).ticks(2), ["true true false", "false true false"]);
    assert_eq!(play.key("space", false).ticks(2), ["false false true", "false false false"]);
}

#[test]
fn a_press_that_is_shorter_than_a_tick_is_not_lost() {
    let mut play = play(&format!(r#"{JUMP} {POLL} on_late_tick(|| log(action_strength("jump")));"#));
    let said = play.tap("space").tap("space").ticks(2);
    assert_eq!(said, ["down", "up", "down", "up", "true true true", "1", "false false false", "0"]);
}

#[test]
fn an_action_is_down_from_the_first_of_its_controls_to_the_last() {
    let mut play = play(JUMP);
    assert_eq!(play.key("space", true).key("space", true).input(pad(1, "pad_a", 1.0)).ticks(1), ["down"]);
    assert_eq!(play.key("space", false).ticks(1), NOTHING);
    assert_eq!(play.input(pad(1, "pad_a", 0.0)).ticks(1), ["up"]);
}

#[test]
fn losing_the_focus_releases_keys_buttons_fingers_and_sticks() {
    let settings = "input.actions.jump.bindings = ['space', 'mouse_right', 'touch']";
    let mut play = sketch(settings, &format!("{JUMP} on_tick(|| log(action_axis()));")).play();
    play.key("space", true).input(pad(2, "left_stick_left", 1.0)).input(pad(1, "left_stick_right", 0.25));
    play.input(mouse("mouse_right", true));
    play.input(finger(3, [0.0; 2], true)).ticks(1);
    assert_eq!(play.input(InputEvent::ReleaseAll).ticks(1), ["up", "0"]);
}

#[test]
fn a_stick_counts_beyond_its_dead_zone_and_is_pressed_past_its_half() {
    let script = r#"on_action.pressed(action = "right", || log("down")); on_action.released(action = "right", || log("up"));
                    on_tick(|| log(action_axis()));"#;
    let mut play = sketch("input.dead_zone = 0.25", script).play();
    let mut tilt = |value| play.input(pad(1, "left_stick_right", value)).ticks(1).join(" ");
    let said = [0.25, 0.4375, 0.625, 0.4375, 0.25, 7.0, f32::NAN].map(&mut tilt);
    assert_eq!(said, ["0", "0.25", "down 0.5", "0.25", "up 0", "down 1", "up 0"]);
}

#[test]
fn a_direction_is_never_longer_than_one_and_has_a_round_dead_zone() {
    let mut play = sketch("input.dead_zone = 0.5", "on_tick(|| log(action_direction()));").play();
    assert_eq!(play.key("a", true).ticks(1), ["(-1, 0)"]);
    assert!(play.key("up", true).ticks(1)[0].starts_with("(-0.7071"));
    play.input(InputEvent::ReleaseAll).input(pad(1, "left_stick_right", 0.375));
    assert_eq!(play.ticks(1), ["(0, 0)"]);
    assert_eq!(play.input(pad(1, "left_stick_down", 0.5)).ticks(1), ["(0.15, 0.2)"]);
}

#[test]
fn an_action_can_belong_to_one_gamepad_which_lets_go_when_it_is_unplugged() {
    let script = format!(
        r#"{JUMP} on_gamepad.connected(|| log(gamepad_connected(2))); on_gamepad.disconnected(|| log(gamepad_connected()));
           on_key.pressed(key = "a", || log(input_device())); on_action.pressed(action = "up", || log(input_device()));"#
    );
    let mut play = sketch("input.actions.jump = { bindings = ['pad_y'], gamepad = 2 }", &script).play();
    let plug = |gamepad, connected| InputEvent::Gamepad { gamepad, connected };
    assert_eq!(play.input(plug(2, true)).input(plug(2, true)).input(plug(99, true)).ticks(1), ["true"]);
    assert_eq!(play.input(pad(1, "pad_y", 1.0)).input(pad(2, "pad_a", 1.0)).tap("space").ticks(1), NOTHING);
    assert_eq!(play.input(pad(2, "pad_y", 1.0)).ticks(1), ["down"]);
    assert_eq!(play.input(plug(2, false)).ticks(1), ["up", "false"]);
    assert_eq!(play.tap("a").input(pad(1, "pad_up", 1.0)).ticks(1), ["keyboard", "gamepad"]);
}

#[test]
fn a_press_that_is_consumed_reaches_nobody_else_under_any_name() {
    let mut sketch = sketch("", &format!(r#"{JUMP} {POLL} on_key.pressed(key = "space", || log("key"));"#));
    sketch.graph("first", r#"order = -1; on_action.pressed(action = "ui_accept", || { log(me); consume_input(); });"#);
    let mut play =
        sketch.scene("a", &["o: behaviors.g = {}", "x: behaviors.first = {}", "y: behaviors.first = {}"]).play();
    assert_eq!(play.key("space", true).ticks(2), ["x", "false false false", "false false false"]);
    assert_eq!(play.key("space", false).ticks(1), ["false false false"]);
}

#[test]
fn a_press_can_be_consumed_later_in_its_tick_and_leaves_other_presses_alone() {
    let mut sketch = sketch("", &format!(r#"{POLL} on_late_tick(|| log(action_held("left")));"#));
    sketch.graph(
        "first",
        r#"order = -1; on_tick(|| { consume_input(); if time().ticks == 1 { consume_input("jump"); } });"#,
    );
    let mut play = sketch.scene("a", &["o: behaviors.g = {}; behaviors.first = {}"]).play();
    assert_eq!(play.tap("space").key("a", true).ticks(1), ["false false false", "true"]);
    assert_eq!(play.key("space", true).ticks(1), ["true true false", "true"]);
}

#[test]
fn reading_actions_keeps_a_graph_batched() {
    let script = r#"let keys: action = "jump";
        on_tick(|| { me.position += action_direction() * action_axis(); if action_pressed(keys) { me.rotation = 1.0; } });"#;
    let mut sketch = sketch("", script);
    sketch.scene("a", &(0..200).map(|it| format!("o{it}: behaviors.g = {{}}")).collect::<Vec<_>>());
    assert_eq!(sketch.game().batching("g"), ["on_tick.out is batched"]);
}

#[test]
fn wrong_names_of_actions_and_controls_are_reported() {
    let settings = "input.actions.dash.bindings = ['pad_b', 'left_shfit']";
    let problems = sketch(settings, r#"on_action.pressed(action = "dahs", || log(action_held("fire")));"#).problems();
    let expected = [
        "there is no action `dahs` (did you mean `dash`?)",
        "there is no action `fire` (declare it under [input.actions] in spindle.toml)",
        "error in spindle.toml: there is no key or button `left_shfit` (did you mean `left_shift`?)",
    ];
    assert!(expected.iter().all(|it| problems.iter().any(|problem| problem.ends_with(it))), "{problems:?}");
    assert_eq!(problems.len(), 3);
}

#[test]
fn a_project_has_room_for_256_actions() {
    let with = |count| sketch(&(0..count).map(|it| format!("input.actions.a{it} = {{}};")).collect::<String>(), "");
    with(MOST_ACTIONS).play().ticks(1);
    assert_eq!(
        with(MOST_ACTIONS + 1).problems(),
        ["error in spindle.toml: there is room for 256 actions, not for 257"]
    );
}

#[test]
fn the_built_in_actions_name_controls_that_there_are() {
    let actions = Sketch::new().documents.settings.input.all_actions();
    assert!(actions.iter().flat_map(|it| &it.bindings).all(|name| Control::named(name).is_some()));
    assert!(Control::all().all(|control| Control::named(control.name()) == Some(control)));
}

#[test]
fn events_are_stored_by_name_and_read_back_the_same() {
    let events = [InputEvent::Key { key: Key::named("a").unwrap(), down: true }, pad(1, "pad_x", 0.5)];
    let json = serde_json::to_string(&events).unwrap();
    assert_eq!(json, r#"[{"key":{"key":"a","down":true}},{"pad":{"gamepad":1,"control":"pad_x","value":0.5}}]"#);
    assert_eq!(serde_json::from_str::<Vec<InputEvent>>(&json).unwrap(), events);
    assert!(serde_json::from_str::<Vec<InputEvent>>(&json.replace("pad_x", "pad_z")).is_err());
}

#[test]
fn a_run_that_is_cloned_between_two_presses_of_a_tick_goes_on_alike() {
    let mut run = Run::start(&sketch("", JUMP).game(), &Options::default()).unwrap();
    run.begin_tick(&[pad(1, "pad_a", 1.0), pad(1, "pad_a", 0.0), pad(1, "pad_a", 1.0)]);
    let mut ends = Vec::new();
    while run.step() {
        let mut clone = run.clone();
        clone.finish_tick();
        ends.push((clone.state_hash(), clone.output().count()));
    }
    assert!(ends.len() > 6 && ends.iter().all(|&end| end == (run.state_hash(), 3)));
}
