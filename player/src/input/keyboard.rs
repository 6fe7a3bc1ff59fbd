//! SDL's keys as a run's.

use sdl2::keyboard::{Keycode, Scancode};
use spindle_runtime::{InputEvent, Key};

/// The keys that SDL has other names for, as it has for Alt on a Mac.
#[rustfmt::skip]
const OTHER_NAMES: &[(Scancode, &str)] = &[
    (Scancode::Return, "enter"), (Scancode::KpEnter, "enter"), (Scancode::LAlt, "left_alt"), (Scancode::RAlt, "right_alt"),
    (Scancode::PageUp, "page_up"), (Scancode::PageDown, "page_down"), (Scancode::CapsLock, "caps_lock"),
    (Scancode::Minus, "minus"), (Scancode::Equals, "equals"), (Scancode::LeftBracket, "left_bracket"),
    (Scancode::RightBracket, "right_bracket"), (Scancode::Backslash, "backslash"), (Scancode::Semicolon, "semicolon"),
    (Scancode::Apostrophe, "apostrophe"), (Scancode::Grave, "grave"), (Scancode::Comma, "comma"),
    (Scancode::Period, "period"), (Scancode::Slash, "slash"), (Scancode::KpPlus, "keypad_plus"),
    (Scancode::KpMinus, "keypad_minus"), (Scancode::KpMultiply, "keypad_multiply"),
    (Scancode::KpDivide, "keypad_divide"), (Scancode::KpPeriod, "keypad_period"),
];

/// SDL names a scancode by its place on a US keyboard, as Spindle does: "Left Shift" is `left_shift`.
pub(super) fn key_at(code: Scancode) -> Option<Key> {
    match OTHER_NAMES.iter().find(|&&(other, _)| other == code) {
        Some((_, name)) => Key::named(name),
        None => Key::named(&code.name().to_lowercase().replace(' ', "_")),
    }
}

/// The keys whose letter the keyboard's layout changes.
pub(super) fn key_caps() -> impl Iterator<Item = InputEvent> {
    scancodes().filter_map(|code| {
        let (key, letter) = (key_at(code)?, char::from_u32(Keycode::from_scancode(code)?.into_i32().cast_unsigned())?);
        let us = code.name().parse::<char>().ok()?.to_ascii_lowercase();
        (letter != us && !letter.is_control()).then_some(InputEvent::KeyCap { key, letter })
    })
}

/// Those of a keyboard, without media keys.
pub(super) fn scancodes() -> impl Iterator<Item = Scancode> {
    (4..232).filter_map(Scancode::from_i32)
}
