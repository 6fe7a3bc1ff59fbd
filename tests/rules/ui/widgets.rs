use spindle_runtime::{InputEvent, Picture};

use super::{across, click, menu, sketch};
use crate::input::{NOTHING, finger, mouse, pad};

#[test]
fn a_button_is_clicked_by_a_press_that_ends_on_it() {
    let script = r#"on_button.pressed(|| log("down")); on_button.released(|| log("up"));"#;
    let mut play = menu(script, &["ok: button.text = 'OK'", "no: button = {}"]);
    assert_eq!(click(&mut play, "ok").ticks(1), ["down", "up", "ok clicked"]);
    let no = across(&play, "no", 0.5);
    assert_eq!(
        play.input(mouse("mouse_left", true)).point(no).input(mouse("mouse_left", false)).ticks(1),
        ["down", "up"]
    );
    assert_eq!(play.input(mouse("mouse_left", true)).input(InputEvent::ReleaseAll).ticks(1), ["down", "up"]);
    assert_eq!(play.input(mouse("mouse_right", true)).input(mouse("mouse_right", false)).ticks(1), NOTHING);
    assert_eq!(play.input(finger(0, no, true)).input(finger(0, no, false)).ticks(1), ["down", "up", "no clicked"]);
}

#[test]
fn buttons_hold_actions_down_for_as_many_fingers_as_there_are() {
    let objects = [
        "left: button.action = 'left'; ui.anchor = 'bottom_left'; behaviors = { game = {}, g = {} }",
        "jump: button.action = 'jump'; ui.anchor = 'bottom_right'",
    ];
    let mut play = sketch("on_tick(|| log(action_axis()));", &objects).play();
    let [left, jump] = ["left", "jump"].map(|name| across(&play, name, 0.5));
    assert_eq!(play.input(finger(0, left, true)).input(finger(1, jump, true)).ticks(2), ["left", "jump", "-1", "-1"]);
    assert_eq!(play.input(finger(0, [0.0; 2], false)).ticks(1), ["0"]);
}

#[test]
fn a_toggle_is_switched_by_pointer_key_and_gamepad() {
    let mut play = menu("", &["t: toggle.text = 'Music'"]);
    assert_eq!(
        click(&mut play, "t").tap("space").input(pad(1, "pad_a", 1.0)).ticks(1),
        ["t true", "t false", "t true"]
    );
}

#[test]
fn a_slider_follows_a_drag_beyond_its_ends_and_keeps_to_its_steps() {
    let mut play = menu("", &["s: slider = { min = 0, max = 1, step = 0.1 }"]);
    let (near, beyond) = (across(&play, "s", 0.32), across(&play, "s", 9.0));
    assert_eq!(play.point(near).input(mouse("mouse_left", true)).point([near[0] + 1.0, 0.0]).ticks(1), ["s 0.3"]);
    assert_eq!(play.point(beyond).input(mouse("mouse_left", false)).point(near).ticks(1), ["s 1"]);
}

#[test]
fn keys_move_a_slider_to_its_next_step_and_no_further_than_its_ends() {
    let mut play = menu("", &["s: slider = { value = 4, min = 0, max = 10, step = 3 }"]);
    assert_eq!(
        play.tap("right").tap("right").tap("right").tap("right").tap("left").ticks(1),
        ["s 6", "s 9", "s 10", "s 9"]
    );
    assert_eq!(
        menu("", &["s: slider.value = 0.1"]).tap("right").tap("a").tap("a").ticks(1),
        ["s 0.15", "s 0.1", "s 0.05"]
    );
    assert_eq!(menu("", &["s: slider.max = 0"]).tap("right").ticks(1), NOTHING);
}

#[test]
fn a_bar_is_as_full_as_its_value_says() {
    let filled = |value| {
        let play = sketch(
            "",
            &[format!("b: bar = {{ value = {value}, max = 8 }}; ui = {{ anchor = 'center', size = [102, 10] }}")],
        )
        .play();
        Picture::default().draw(&play.run, 1.0).quads().nth(1).map(|quad| quad.detail[0])
    };
    assert_eq!([-1, 2, 8, 99].map(filled), [None, Some(25.0), Some(100.0), Some(100.0)]);
}

#[test]
fn what_is_disabled_hidden_or_covered_cannot_be_clicked() {
    let widgets = [
        "off: button = {}; ui.disabled = true",
        "hidden: button = {}; visible = false",
        "covered: button = {}",
        "cover: panel = {}; ui = { anchor = 'bottom', fill_x = true }",
    ];
    let mut play = menu("", &widgets);
    for name in ["off", "hidden", "covered"] {
        assert_eq!(click(&mut play, name).ticks(1), NOTHING, "{name}");
    }
}

#[test]
fn while_the_game_is_paused_only_the_widgets_that_run_while_paused_work() {
    let objects = [
        "hud: button = {}; ui.anchor = 'top'; behaviors = { hear = {}, g = {} }",
        "menu: ui = { anchor = 'center', menu = true }; layout = {}; runs_while_paused = true; behaviors.hear = {}",
        "resume: parent = 'menu'; button = {}",
    ];
    let mut play = sketch("on_start(|| pause_game(true));", &objects).play();
    click(&mut play, "hud");
    assert_eq!(click(&mut play, "resume").tap("enter").ticks(1), ["resume clicked"; 2]);
}
