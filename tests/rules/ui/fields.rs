use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_runtime::{InputEvent, Paint, Picture};
use spindle_test_kit::Play;

use super::{across, click, menu, sketch};
use crate::input::NOTHING;

fn write<'a>(play: &'a mut Play, text: &str) -> &'a mut Play {
    text.chars().fold(play, |play, letter| play.input(InputEvent::Typed(letter)))
}

/// What the field `f` holds after the next tick.
fn text(play: &mut Play) -> String {
    play.ticks(1);
    let Datum::Text(text) = play.get("f", Property::FieldText) else { panic!("that is no text") };
    text.to_owned()
}

#[test]
fn a_field_takes_all_keys_from_a_click_on_it_until_enter_escape_or_a_click_elsewhere() {
    let mut play =
        sketch("", &["f: text_field = {}; ui.anchor = 'center'; behaviors = { hear = {}, game = {} }"]).play();
    assert_eq!(write(&mut play, "x").tap("space").ticks(1), ["jump"]);
    assert_eq!(write(click(&mut play, "f").tap("a").tap("space"), "a \n").ticks(1), ["a", "a "]);
    assert!(play.run.typing_area().is_some_and(|area| area.center() == glam::dvec2(480.0, 270.0)));
    assert_eq!(play.tap("enter").tap("a").ticks(1), ["f submitted", "left"]);
    assert_eq!(click(&mut play, "f").tap("escape").tap("escape").ticks(1), ["pause"]);
    assert_eq!(click(&mut play, "f").click([0.0; 2]).tap("space").ticks(1), ["jump"]);
    assert_eq!(play.run.typing_area(), None);
}

#[test]
fn the_caret_moves_and_deletes_by_whole_characters() {
    let mut play = menu("", &[r#"f: text_field.text = "ae\u0301👩\u200d🚀z""#]);
    assert_eq!(text(play.tap("left").tap("backspace")), "ae\u{301}z");
    assert_eq!(text(write(play.tap("home").tap("backspace").tap("right").tap("delete"), "ß")), "aßz");
    assert_eq!(text(write(play.tap("end").tap("right").tap("delete"), "!")), "aßz!");
}

#[test]
fn the_arrows_follow_a_text_that_is_read_from_right_to_left() {
    assert_eq!(text(write(menu("", &["f: text_field.text = 'אב'"]).tap("right"), "ג")), "אגב");
}

#[test]
fn a_click_puts_the_caret_between_the_nearest_characters() {
    let mut play = menu("", &["f: text_field.text = 'mmm'"]);
    let [left, y] = across(&play, "f", 0.0);
    assert_eq!(text(write(play.click([left + 10.0 + 20.0, y]), "x")), "mxmm");
    assert_eq!(text(write(play.click([left + 200.0, y]), "y")), "mxmmy");
}

#[test]
fn a_full_field_takes_an_accent_but_no_further_character() {
    assert_eq!(text(write(&mut menu("", &["f: text_field.max_length = 2"]), "abc\u{301}")), "ab\u{301}");
}

#[test]
fn backspace_repeats_while_it_is_held() {
    let mut play = menu("", &["f: text_field.text = 'abcd'"]);
    assert_eq!(play.key("backspace", true).ticks(29), ["abc", "ab", "a"]);
}

#[test]
fn the_letter_that_has_moved_the_focus_to_a_field_is_not_typed_into_it() {
    let mut play = menu("", &["a: button = {}", "f: text_field = {}", "b: button = {}"]);
    assert_eq!(write(play.key("s", true), "s").key("s", false).ticks(1), NOTHING);
    assert_eq!(write(play.tap("s"), "s").tap("down").tap("space").ticks(1), ["s", "b clicked"]);
}

#[test]
fn the_caret_of_a_long_text_stays_in_its_field() {
    let mut play = menu("", &["f: text_field = {}"]);
    let [left, right] = [0.0, 1.0].map(|share| across(&play, "f", share)[0]);
    let caret = |play: &mut Play| {
        play.ticks(1);
        Picture::default().draw(&play.run, 1.0).quads().find(|quad| quad.paint == Paint::Fill).unwrap().center().x
    };
    let at_end = caret(write(&mut play, &"m".repeat(50)));
    assert!((at_end - (right - 10.0)).abs() < 0.01 && caret(play.tap("left")) < at_end - 10.0);
    assert_eq!(caret(play.tap("home")), left + 10.0);
}
