use spindle_runtime::{InputEvent, Key};

use super::{NOTHING, pad, play, sketch};

const HEAR: &str = r#"on_action.pressed(action = "jump", || log("jump"));"#;

fn rebinding(device: &str) -> String {
    format!(r#"{HEAR} on_start(|| {{ rebind_action("jump", "{device}"); log(bindings("jump")); }});"#)
}

#[test]
fn the_next_press_replaces_the_controls_of_its_device_and_reaches_nobody_else() {
    let mut play = play(&rebinding("any"));
    assert_eq!(play.ticks(3), NOTHING);
    assert_eq!(play.key("j", true).ticks(2), ["[j, pad_a]"]);
    assert_eq!(play.key("j", false).tap("space").ticks(1), NOTHING);
    assert_eq!(play.tap("j").input(pad(1, "pad_a", 1.0)).ticks(1), ["jump", "jump"]);
}

#[test]
fn rebinding_waits_for_its_device_and_escape_cancels_it() {
    assert_eq!(play(&rebinding("gamepad")).tap("space").input(pad(1, "pad_b", 1.0)).ticks(1), ["[pad_b, space]"]);
    let unchanged = ["[space, pad_a]"];
    assert_eq!(play(&rebinding("gamepad")).tap("escape").ticks(1), unchanged);
    assert_eq!(play(&rebinding("keyboard")).input(pad(1, "pad_b", 1.0)).ticks(1), unchanged);
}

#[test]
fn a_flow_that_has_ended_with_its_object_takes_no_press() {
    let mut sketch = sketch("", HEAR);
    sketch.graph("menu", r#"on_start(|| rebind_action("jump")); on_tick(|| destroy(me));"#);
    let mut play = sketch.scene("a", &["o: behaviors.g = {}", "menu: behaviors.menu = {}"]).play();
    play.ticks(1);
    assert_eq!(play.tap("j").tap("space").ticks(1), ["jump"]);
}

#[test]
fn a_wait_that_has_lost_a_race_against_the_clock_takes_no_press() {
    let race = r#"on_start(|| { match race() { 0 => rebind_action("jump"), 1 => wait(0.1) } log("over"); });"#;
    let mut play = play(&format!("{HEAR} {race}"));
    assert_eq!(play.ticks(10), ["over"]);
    assert_eq!(play.tap("j").tap("space").ticks(1), ["jump"]);
}

#[test]
fn a_flow_can_wait_for_any_press_and_ask_what_it_was() {
    let script = r#"on_start(|| while true {
        wait_for_press(); let last = last_press(); let label = last_press().label; let gamepad = last_press().gamepad;
        log("{last} {label} {gamepad}");
    });"#;
    let mut play = play(script);
    assert_eq!(play.tap("left_shift").ticks(1), ["left_shift Left Shift 0"]);
    assert_eq!(play.input(pad(3, "right_trigger", 0.9)).ticks(1), ["right_trigger RT 3"]);
}

#[test]
fn a_binding_is_shown_for_the_device_in_use_with_the_letter_that_is_on_its_key() {
    let mut play = play(r#"on_tick(|| { log(binding_text("action")); log(binding_text("ui_next", "gamepad")); });"#);
    assert_eq!(play.ticks(1), ["E", ""]);
    assert_eq!(play.input(pad(1, "pad_b", 1.0)).ticks(1), ["X", ""]);
    assert_eq!(
        play.input(InputEvent::KeyCap { key: Key::named("e").unwrap(), letter: 'у' }).tap("q").ticks(1),
        ["У", ""]
    );
}

#[test]
fn bindings_can_be_set_outlast_a_restart_and_be_reset() {
    let script = r#"
        on_key.pressed(key = "1", || { set_bindings("jump", ["x", "x", "wheel_up"]); set_bindings("up", []); restart_game(); });
        on_key.pressed(key = "2", || reset_bindings("jump"));
        on_key.pressed(key = "3", || reset_bindings());
        on_key.pressed(key = "4", || set_bindings("jump", ["x", "nope"]));
        on_tick(|| { let jump = bindings("jump"); let up = list_length(bindings("up")); log("{jump} {up}"); });"#;
    let mut play = play(script);
    assert_eq!(play.tap("1").ticks(2), ["[x, wheel_up] 0"; 2]);
    assert_eq!(play.tap("2").ticks(1), ["[space, pad_a] 0"]);
    assert_eq!(play.tap("3").tap("4").ticks(1), ["[space, pad_a] 4"]);
    assert!(play.problems()[0].contains("no key or button"));
}

#[test]
fn an_action_has_room_for_sixteen_controls() {
    let with = |count| {
        let names: Vec<_> = Key::all().take(count).map(Key::name).collect();
        play(&format!(r#"on_start(|| {{ set_bindings("up", {names:?}); log(list_length(bindings("up"))); }});"#))
            .ticks(0)
    };
    assert_eq!([with(16), with(17)], [["16"], ["4"]]);
}
