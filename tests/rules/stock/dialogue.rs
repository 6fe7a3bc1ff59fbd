//! The dialogue box.

use spindle_runtime::InputEvent;

use super::*;

fn smithy(values: &str) -> Play {
    let mut sketch = sketch("on_tick(|| if action_pressed(\"jump\") { log(\"jump\"); });");
    let choices = "choices = [{ text = 'Yes' }, { text = 'No', next = 'bye' }]";
    let rows = [
        "hello: speaker = 'Smith'; text = 'Héllo there'",
        &format!("ask: text = 'A sword?'; {choices}"),
        "sale: text = 'Ten coins.'; next = 'end'",
        "bye: text = 'Bye.'",
    ];
    let smith = with("smith", "dialogue", &format!("lines = 'talk', speed = 30{values}"), "hitbox = {}");
    sketch
        .table("talk", "stock-line", &rows)
        .scene("a", &[&smith, "hero: tags = ['player']; hitbox = {}; behaviors.g = {}"]);
    assert_eq!(sketch.lints(), [""; 0]);
    let mut play = sketch.play();
    play.ticks(2);
    play
}

/// What can be read of the line, if the box is open.
fn shown(play: &Play) -> Option<String> {
    assert_eq!(play.problems(), [""; 0]);
    play.names().contains(&"words").then(|| {
        match [Property::LabelText, Property::LabelVisibleCharacters].map(|it| play.get("words", it)) {
            [Datum::Text(text), Datum::Int(count)] => text.chars().take(count as usize).collect(),
            other => panic!("{other:?}"),
        }
    })
}

/// Gives each key a few ticks to take effect.
fn keys(play: &mut Play, keys: &[&str]) -> Vec<String> {
    keys.iter().flat_map(|key| [tap(play, key), play.ticks(3)].concat()).collect()
}

#[test]
fn a_line_is_typed_letter_by_letter_and_a_press_shows_the_rest_and_then_the_next() {
    let mut play = smithy("");
    assert_eq!(shown(&play), None);
    tap(&mut play, "e");
    play.ticks(9);
    assert_eq!(
        (shown(&play).unwrap(), play.get("speaker", Property::LabelText)),
        ("Héll".into(), Datum::Text("Smith"))
    );
    keys(&mut play, &["space"]);
    assert_eq!(shown(&play).unwrap(), "Héllo there");
    let Datum::Vec2(position) = play.get("words", Property::WorldPosition) else { panic!() };
    let finger = |down| InputEvent::Touch { finger: 0, position: position.map(|it| it as f32), down };
    play.input(finger(true)).input(finger(false)).ticks(60);
    assert_eq!(
        (shown(&play).unwrap(), play.get("speaker", Property::Enabled)),
        ("A sword?".into(), Datum::Bool(false))
    );
}

#[test]
fn a_choice_leads_to_its_row_or_the_one_below_and_the_game_goes_on_afterwards_with_no_press_of_the_box() {
    for (values, choice, last) in [("", "x", "sale"), (", pauses = false", "down", "bye")] {
        let mut play = smithy(values);
        let mut heard = keys(&mut play, &["e", "space", "space", "space", choice]);
        assert_eq!(play.names().iter().filter(|&&name| name == "Dialogue choice").count(), 2);
        assert_eq!(heard.len(), if values.is_empty() { 1 } else { 2 }, "the pause begins after the first line");
        heard.extend(keys(&mut play, &["space", "e", "e"]));
        let rows = ["hello", "ask", last].map(|row| format!("smith line-shown {row}"));
        assert_eq!(heard, [&rows[..], &[format!("smith dialogue-ended {last}")]].concat());
        assert_eq!(play.names(), ["smith", "hero"]);
        assert_eq!(keys(&mut play, &["space"]), ["jump"]);
    }
}

#[test]
fn it_begins_at_its_cue_with_its_first_row() {
    for (cue, expected) in [("touch", Some("Bye.")), ("start", Some("Bye.")), ("call", None)] {
        let mut play = smithy(&format!(", cue = '{cue}', first = 'bye'"));
        play.ticks(30);
        assert_eq!(shown(&play).as_deref(), expected, "{cue}");
    }
}
