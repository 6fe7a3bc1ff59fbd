//! Input: actions, who gets a press, rebinding, and the pointer.

mod actions;
mod pointer;
mod rebinding;

use spindle_formats::input::{MouseButton, PadControl};
use spindle_runtime::InputEvent;
use spindle_test_kit::{Play, Sketch};

fn sketch(settings: &str, script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("g", script);
    sketch.settings(settings).scene("a", &["o: behaviors.g = {}"]);
    sketch
}

fn play(script: &str) -> Play {
    sketch("", script).play()
}

pub(crate) fn pad(gamepad: u8, control: &str, value: f32) -> InputEvent {
    InputEvent::Pad { gamepad, control: PadControl::named(control).unwrap(), value }
}

pub(crate) const NOTHING: [&str; 0] = [];

pub(crate) fn mouse(button: &str, down: bool) -> InputEvent {
    InputEvent::Mouse { button: MouseButton::named(button).unwrap(), down }
}

pub(crate) fn finger(finger: u8, position: [f32; 2], down: bool) -> InputEvent {
    InputEvent::Touch { finger, position, down }
}
