use spindle_runtime::InputEvent;
use spindle_test_kit::{Play, Sketch};

use super::{NOTHING, finger, mouse};

const HEAR: &str = r#"
    on_pointer.pressed(|position| log("{me} pressed at {position}"));
    on_pointer.dragged(|position| log("{me} dragged to {position}"));
    on_pointer.released(|| log("{me} released"));
    on_pointer.clicked(|| log("{me} clicked"));"#;
const HOVER: &str = r#"on_hover.entered(|| log("{me} entered")); on_hover.exited(|| log("{me} exited"));"#;

fn play(script: &str, objects: &[&str]) -> Play {
    let mut sketch = Sketch::new();
    sketch.graph("g", script);
    sketch.graph("fire", r#"on_action.pressed(action = "fire", || log("fire"));"#);
    sketch.settings("input.actions.fire.bindings = ['mouse_left', 'touch']").scene("a", objects).play()
}

#[test]
fn only_the_listener_in_front_hears_a_press_and_then_the_actions_do() {
    let objects = [
        "front: box = {}; z = 1; behaviors.g = {}",
        "back: box.size = [99, 99]; behaviors.g = {}; behaviors.fire = {}",
        "deaf: box = {}; z = 2",
        "hidden: box = {}; z = 3; visible = false; behaviors.g = {}",
        "flat: box = {}; z = 3; scale = [0, 1]; behaviors.g = {}",
    ];
    let mut play = play(HEAR, &objects);
    assert_eq!(play.click([1.0, 2.0]).ticks(1), ["front pressed at (1, 2)", "fire", "front released", "front clicked"]);
    assert_eq!(play.click([40.0, 0.0]).ticks(1)[0], "back pressed at (40, 0)");
    assert_eq!(play.click([400.0, 0.0]).ticks(1), ["fire"]);
    assert_eq!(play.point([0.0; 2]).input(mouse("mouse_right", true)).ticks(1), NOTHING);
}

#[test]
fn an_object_can_keep_a_press_from_the_actions() {
    let script = r#"on_pointer.pressed(|| consume_input()); on_pointer.clicked(|| log("clicked")); on_tick(|| log(pointer().held));"#;
    let mut play = play(script, &["o: box = {}; behaviors.g = {}; behaviors.fire = {}"]);
    assert_eq!(play.click([0.0; 2]).ticks(1), ["clicked", "false"]);
    assert_eq!(play.click([99.0; 2]).ticks(1), ["fire", "true"]);
}

#[test]
fn a_drag_stays_with_its_object_and_is_a_click_only_if_it_ends_there() {
    let mut play =
        play(HEAR, &["o: box = {}; behaviors.g = {}", "other: box = {}; position = [99, 0]; behaviors.g = {}"]);
    play.point([0.0; 2]).input(mouse("mouse_left", true)).ticks(1);
    assert_eq!(
        play.point([99.0, 0.0]).input(mouse("mouse_left", false)).ticks(1),
        ["o dragged to (99, 0)", "o released"]
    );
    assert_eq!(play.input(mouse("mouse_left", true)).input(InputEvent::ReleaseAll).ticks(1)[1..], ["other released"]);
}

#[test]
fn each_finger_has_an_object_of_its_own() {
    let script = format!("{HEAR} on_late_tick(|| if me.position == [0, 0] {{ log(touches()); }});");
    let mut play =
        play(&script, &["a: box = {}; behaviors.g = {}", "b: box = {}; position = [99, 0]; behaviors.g = {}"]);
    let said = play.input(finger(4, [99.0, 0.0], true)).input(finger(0, [0.0; 2], true)).ticks(1);
    assert_eq!(said, ["b pressed at (99, 0)", "a pressed at (0, 0)", "[(99, 0), (0, 0)]"]);
    let said = play.input(finger(0, [5.0, 0.0], true)).input(finger(4, [99.0, 0.0], false)).ticks(1);
    assert_eq!(said, ["a dragged to (5, 0)", "b released", "b clicked", "[(5, 0)]"]);
}

#[test]
fn ten_fingers_count_and_an_eleventh_does_not() {
    let mut play = play("on_tick(|| log(list_length(touches())));", &["o: behaviors.g = {}"]);
    (0..11).for_each(|number| _ = play.input(finger(number, [f32::NAN; 2], true)));
    assert_eq!(play.ticks(1), ["10"]);
}

#[test]
fn the_pointer_goes_through_the_camera_and_meets_what_is_turned_or_below_a_listener() {
    let objects = [
        "eye: camera.zoom = 2; position = [1000, 0]",
        "plank: position = [1000, 0]; rotation = 90; behaviors.g = {}",
        "wood: parent = 'plank'; box.size = [100, 4]",
        "badge: on_screen = true; position = [10, 10]; text.text = 'Hi'; behaviors.g = {}",
    ];
    let mut play =
        play(r#"on_pointer.pressed(|position| { let at = pointer(); log("{me} {position} {at}"); });"#, &objects);
    assert_eq!(play.click([560.0, 270.0]).click([480.0, 350.0]).ticks(1), ["plank (1000, 40) (1000, 40)"]);
    assert_eq!(play.click([10.0, 10.0]).ticks(1), ["badge (10, 10) (765, -130)"]);
}

#[test]
fn the_mouse_enters_and_exits_also_when_it_is_the_object_that_moves() {
    let script = format!(r#"{HOVER} on_key.pressed(key = "m", || me.position += [50, 0]);"#);
    let mut play = play(&script, &["o: box = {}; behaviors.g = {}"]);
    assert_eq!(play.ticks(1), NOTHING);
    assert_eq!(play.point([0.0; 2]).ticks(2), ["o entered"]);
    assert_eq!(play.input(InputEvent::MouseGone).ticks(1), ["o exited"]);
    assert_eq!(play.point([50.0, 0.0]).ticks(1), NOTHING);
    assert_eq!(play.tap("m").ticks(2), ["o entered"]);
}

#[test]
fn the_ui_gets_a_press_before_the_objects_and_the_actions() {
    let script = format!("{HEAR} {HOVER} on_tick(|| log(pointer().over_ui));");
    let mut play = play(&script, &["o: box = {}; behaviors.g = {}; behaviors.fire = {}", "p: panel = {}; z = -1"]);
    assert_eq!(play.click([0.0; 2]).ticks(1), ["true"]);
}
