//! SDL's key events as a run's input.

use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::Scancode;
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

/// What `event` means to a game, if anything. All of them go to the next tick in order, so that no tap is too short.
pub fn input_event(event: &Event) -> Option<InputEvent> {
    let key = |code, down| key_at(code).map(|key| InputEvent::Key { key, down });
    match *event {
        Event::KeyDown { scancode: Some(code), repeat: false, .. } => key(code, true),
        Event::KeyUp { scancode: Some(code), .. } => key(code, false),
        Event::Window { win_event: WindowEvent::FocusLost, .. } => Some(InputEvent::ReleaseAll),
        _ => None,
    }
}

/// SDL names a scancode by its place on a US keyboard, as Spindle does: "Left Shift" is `left_shift`.
fn key_at(code: Scancode) -> Option<Key> {
    match OTHER_NAMES.iter().find(|&&(other, _)| other == code) {
        Some((_, name)) => Key::named(name),
        None => Key::named(&code.name().to_lowercase().replace(' ', "_")),
    }
}

#[cfg(test)]
mod tests {
    use sdl2::keyboard::Mod;

    use super::*;

    #[test]
    fn a_repeat_is_no_press() {
        let (scancode, keymod) = (Some(Scancode::A), Mod::NOMOD);
        let press = |repeat| Event::KeyDown { timestamp: 0, window_id: 0, keycode: None, scancode, keymod, repeat };
        assert_eq!(input_event(&press(false)), Some(InputEvent::Key { key: Key::named("a").unwrap(), down: true }));
        assert_eq!(input_event(&press(true)), None);
    }

    #[test]
    fn losing_the_focus_releases_all_keys() {
        let lost = Event::Window { timestamp: 0, window_id: 0, win_event: WindowEvent::FocusLost };
        assert_eq!(input_event(&lost), Some(InputEvent::ReleaseAll));
    }

    #[test]
    fn every_key_that_a_graph_can_name_is_on_the_keyboard() {
        let found: Vec<_> = (4..232).filter_map(Scancode::from_i32).filter_map(key_at).collect();
        for key in Key::all() {
            assert!(found.contains(&key), "{}", key.name());
        }
    }
}
