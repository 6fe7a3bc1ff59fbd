//! A game's UI: its layout, its widgets and the focus.

mod fields;
mod focus;
mod layout;
mod random;
mod widgets;

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_test_kit::{Play, Sketch};

/// Logs all that the widgets below its object do.
const HEAR: &str = r#"
    on_button.clicked(|button| log("{button} clicked"));
    on_slider.changed(|value, slider| log("{slider} {value}"));
    on_toggle.changed(|on, toggle| log("{toggle} {on}"));
    on_text_field.changed(|field| log(field.field_text));
    on_text_field.submitted(|field| log("{field} submitted"));"#;
/// Logs what reaches the game.
const GAME: &str = r#"
    on_action.pressed(action = "jump", || log("jump"));
    on_action.pressed(action = "left", || log("left"));
    on_action.pressed(action = "pause", || log("pause"));"#;

/// The objects can have the behaviors `hear`, `game` and `g`, which is the script.
fn sketch(script: &str, objects: &[impl AsRef<str>]) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("hear", HEAR);
    sketch.graph("game", GAME);
    sketch.graph("g", &format!("let a: object; {script}"));
    sketch.scene("a", objects);
    sketch
}

/// A menu in the middle of the screen, with a column of widgets.
fn menu(script: &str, widgets: &[&str]) -> Play {
    let root = "menu: ui = { anchor = 'center', menu = true }; panel = {}; layout = {}
                behaviors = { hear = {}, game = {}, g = {} }";
    let objects: Vec<_> = widgets.iter().map(|widget| format!("{widget}; parent = 'menu'")).collect();
    sketch(script, &[&[root.to_owned()][..], &objects[..]].concat()).play()
}

fn vec2(play: &Play, name: &str, property: Property) -> [f64; 2] {
    let Datum::Vec2(vec2) = play.get(name, property) else { panic!("that is no vec2") };
    vec2
}

/// Left, top, width and height.
fn rectangle(play: &Play, name: &str) -> [f64; 4] {
    let ([x, y], [width, height]) =
        (vec2(play, name, Property::WorldPosition), vec2(play, name, Property::UiActualSize));
    [x - width / 2.0, y - height / 2.0, width, height]
}

/// The point at a share of an element's width, halfway down.
fn across(play: &Play, name: &str, share: f64) -> [f32; 2] {
    let [left, top, width, height] = rectangle(play, name);
    [(left + width * share) as f32, (top + height / 2.0) as f32]
}

fn click<'a>(play: &'a mut Play, name: &str) -> &'a mut Play {
    play.click(across(play, name, 0.5))
}
