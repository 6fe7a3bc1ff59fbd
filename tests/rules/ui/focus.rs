use spindle_test_kit::Play;

use super::{across, click, menu, sketch};
use crate::input::{NOTHING, pad};

const FOCUS: &str = "on_focus.gained(|widget| log(widget));";
const THREE: &[&str] = &["a: button = {}", "off: button = {}; ui.disabled = true", "b: button = {}", "c: toggle = {}"];

fn taps(play: &mut Play, keys: &str) -> String {
    keys.split(' ').for_each(|key| _ = play.tap(key));
    play.ticks(1).join(" ")
}

#[test]
fn a_menu_focuses_its_first_widget_and_keys_lead_round_those_that_can_be_worked() {
    let mut play = menu(FOCUS, THREE);
    assert_eq!(play.ticks(1), ["a"]);
    assert_eq!(taps(&mut play, "down s down up left right"), "b c a c");
    assert_eq!(taps(play.tap("tab").key("left_shift", true), "tab tab enter"), "a c b b clicked");
}

#[test]
fn the_focus_moves_by_direction_in_a_grid() {
    let places = [("a", 0, 0), ("b", 100, 0), ("c", 200, 0), ("d", 0, 100), ("e", 100, 100), ("f", 330, 90)];
    let buttons = places.map(|(id, x, y)| format!("{id}: parent = 'grid'; button = {{}}; position = [{x}, {y}]"));
    let objects = [&["grid: ui.menu = true; behaviors.g = {}".to_owned()][..], &buttons[..]].concat();
    assert_eq!(taps(&mut sketch(FOCUS, &objects).play(), "right down right up left left left"), "a b e f c b a c");
}

#[test]
fn a_direction_that_is_held_repeats_until_it_is_let_go() {
    let mut play = menu(FOCUS, THREE);
    assert_eq!(play.input(pad(1, "left_stick_down", 0.9)).ticks(24), ["a", "b"]);
    assert_eq!(play.ticks(5), ["c", "a"]);
    assert_eq!(play.input(pad(1, "left_stick_down", 0.0)).ticks(60), NOTHING);
}

#[test]
fn a_menu_keeps_its_own_presses_and_tilts_from_the_game_and_no_others() {
    let mut play = menu("on_tick(|| log(action_axis()));", &["a: button = {}"]);
    assert_eq!(taps(play.input(pad(1, "left_stick_left", 0.4)), "space left escape"), "a clicked pause 0");
}

#[test]
fn a_click_on_a_button_outside_any_menu_leaves_the_keys_to_the_game() {
    let mut play = sketch("", &["hud: button = {}; ui.anchor = 'top'; behaviors = { hear = {}, game = {} }"]).play();
    assert_eq!(taps(click(&mut play, "hud"), "space left"), "hud clicked jump left");
}

#[test]
fn the_focus_follows_the_mouse_in_a_menu() {
    let mut play = menu(&format!(r#"{FOCUS} on_focus.lost(|widget| log("not {{widget}}"));"#), THREE);
    let b = across(&play, "b", 0.5);
    assert_eq!(play.point(b).point(b).ticks(1), ["a"], "it has not moved yet");
    assert_eq!(taps(play.point([b[0] + 1.0, b[1]]), "down"), "not a b not b c");
    assert_eq!(play.ticks(1), NOTHING);
}

#[test]
fn only_the_menu_in_front_works_and_the_one_behind_gets_its_focus_back() {
    let objects = [
        "main: ui = { anchor = 'left', menu = true }; layout = {}; behaviors = { hear = {}, g.with.a = 'ask' }",
        "play: parent = 'main'; button = {}",
        "quit: parent = 'main'; button = {}",
        "ask: parent = 'main'; enabled = false; ui = { anchor = 'right', offset = [300, 0], menu = true }; layout = {}",
        "sure: parent = 'ask'; button = {}",
    ];
    let mut play = sketch(&format!("{FOCUS} on_button.clicked(|| a.enabled = !a.enabled);"), &objects).play();
    assert_eq!(taps(&mut play, "down enter"), "play quit quit clicked");
    assert_eq!(taps(click(&mut play, "play"), "down up"), "sure");
    assert_eq!(taps(&mut play, "enter enter"), "sure clicked quit quit clicked");
}

#[test]
fn a_graph_can_give_the_focus_and_take_it_away() {
    let script = r#"on_start(|| { set_focus(a); set_focus(me); }); on_key.pressed(key = "x", || clear_focus()); on_tick(|| log(focused()));"#;
    let objects = ["o: behaviors = { hear = {}, game = {}, g.with.a = 'b' }", "b: parent = 'o'; button = {}"];
    let mut play = sketch(script, &objects).play();
    assert!(play.problems()[0].contains("only a button, a slider, a toggle or a text field can have the focus"));
    assert_eq!([taps(&mut play, "space"), taps(&mut play, "x space")], ["b clicked b", "jump none"]);
}

#[test]
fn the_focus_does_not_outlive_its_scene() {
    let script = r#"on_button.clicked(|| restart_game()); on_key.pressed(key = "x", || log(focused()));"#;
    let mut play = menu(script, THREE);
    assert_eq!([taps(&mut play, "down x enter"), taps(&mut play, "x")], ["b b clicked", "a"]);
}
