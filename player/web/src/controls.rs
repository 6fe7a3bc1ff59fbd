//! A browser's keys, pointers and gamepads as a run's.

use glam::Vec2;
use spindle_formats::input::{Key, MOST_GAMEPADS, PadControl};
use spindle_runtime::InputEvent;
use wasm_bindgen::prelude::*;

use crate::Player;

/// The `code`s of the keys whose names do not follow from them.
#[rustfmt::skip]
const OTHER_NAMES: &[(&str, &str)] = &[
    ("ShiftLeft", "left_shift"), ("ShiftRight", "right_shift"), ("ControlLeft", "left_ctrl"),
    ("ControlRight", "right_ctrl"), ("AltLeft", "left_alt"), ("AltRight", "right_alt"), ("PageUp", "page_up"),
    ("PageDown", "page_down"), ("CapsLock", "caps_lock"), ("Equal", "equals"), ("BracketLeft", "left_bracket"),
    ("BracketRight", "right_bracket"), ("Quote", "apostrophe"), ("Backquote", "grave"), ("NumpadEnter", "enter"),
    ("NumpadAdd", "keypad_plus"), ("NumpadSubtract", "keypad_minus"), ("NumpadDecimal", "keypad_period"),
];

/// In the order of `MouseEvent.button`.
const MOUSE_BUTTONS: [&str; 5] = ["mouse_left", "mouse_middle", "mouse_right", "mouse_back", "mouse_forward"];

/// The buttons of the standard gamepad in their order, and then both directions of each of its axes.
#[rustfmt::skip]
const PAD_CONTROLS: [&str; 24] = [
    "pad_a", "pad_b", "pad_x", "pad_y", "left_shoulder", "right_shoulder", "left_trigger", "right_trigger",
    "pad_back", "pad_start", "left_stick_press", "right_stick_press", "pad_up", "pad_down", "pad_left", "pad_right",
    "left_stick_left", "left_stick_right", "left_stick_up", "left_stick_down",
    "right_stick_left", "right_stick_right", "right_stick_up", "right_stick_down",
];
const PAD_BUTTONS: usize = 16;

/// For each gamepad that is there, what the run has last heard of its controls.
pub(crate) type Pads = [Option<[f32; PAD_CONTROLS.len()]>; MOST_GAMEPADS as usize];

/// A `code` names a key by its place on a US keyboard, as Spindle does.
fn key_at(code: &str) -> Option<Key> {
    if let Some((_, name)) = OTHER_NAMES.iter().find(|(other, _)| *other == code) {
        return Key::named(name);
    }
    let name = ["Key", "Digit", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(code);
    Key::named(&name.replace("Numpad", "keypad_").to_ascii_lowercase())
}

#[wasm_bindgen]
impl Player {
    pub fn key(&mut self, code: &str, down: bool) {
        self.input.events.extend(key_at(code).map(|key| InputEvent::Key { key, down }));
    }

    /// Takes what the keyboard's layout has on a key.
    #[wasm_bindgen(js_name = keyCap)]
    pub fn key_cap(&mut self, code: &str, text: &str) {
        self.input
            .events
            .extend(key_at(code).zip(text.parse().ok()).map(|(key, letter)| InputEvent::KeyCap { key, letter }));
    }

    pub fn write(&mut self, text: &str) {
        self.input.write(text);
    }

    #[wasm_bindgen(js_name = moveMouse)]
    pub fn move_mouse(&mut self, x: f32, y: f32) {
        self.input.move_mouse(Vec2::new(x, y));
    }

    #[wasm_bindgen(js_name = pressMouse)]
    pub fn press_mouse(&mut self, button: usize, down: bool) {
        MOUSE_BUTTONS.get(button).inspect(|name| self.input.press(name, down));
    }

    #[wasm_bindgen(js_name = turnWheel)]
    pub fn turn_wheel(&mut self, notches: f32) {
        self.input.turn_wheel(notches);
    }

    #[wasm_bindgen(js_name = loseMouse)]
    pub fn lose_mouse(&mut self) {
        self.input.events.push(InputEvent::MouseGone);
    }

    pub fn touch(&mut self, id: i32, x: f32, y: f32, down: bool) {
        self.input.touch([0, id.into()], Vec2::new(x, y), down);
    }

    #[wasm_bindgen(js_name = releaseAll)]
    pub fn release_all(&mut self) {
        self.input.release_all();
        self.pads.iter_mut().flatten().for_each(|values| values.fill(0.0));
    }

    /// Takes how the gamepad with this index is now. Without buttons, there is none.
    pub fn gamepad(&mut self, index: u8, buttons: &[f32], axes: &[f32]) {
        let Some(known) = self.pads.get_mut(usize::from(index)) else { return };
        let (gamepad, connected) = (index + 1, !buttons.is_empty());
        if known.is_some() != connected {
            *known = connected.then_some([0.0; _]);
            self.input.events.push(InputEvent::Gamepad { gamepad, connected });
        }
        let buttons = buttons.iter().copied().chain(std::iter::repeat(0.0)).take(PAD_BUTTONS);
        let values = buttons
            .chain(axes.iter().flat_map(|&axis| [-axis, axis]))
            .map(|it| if it > 0.0 { it.min(1.0) } else { 0.0 });
        for ((value, last), name) in values.zip(known.iter_mut().flatten()).zip(PAD_CONTROLS) {
            let control = Some(name).filter(|_| std::mem::replace(last, value) != value).and_then(PadControl::named);
            self.input.events.extend(control.map(|control| InputEvent::Pad { gamepad, control, value }));
        }
    }
}
