//! SDL's events into imgui's input queue.

use imgui::{Io, Key, MouseButton};
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{Keycode, Mod, Scancode};
use sdl2::mouse::MouseButton as SdlButton;

/// The keys that text fields and the editor's shortcuts use. They go by what is printed on them, whatever the layout.
pub(crate) const KEYS: &[(Keycode, Key)] = &[
    (Keycode::TAB, Key::Tab),
    (Keycode::LEFT, Key::LeftArrow),
    (Keycode::RIGHT, Key::RightArrow),
    (Keycode::UP, Key::UpArrow),
    (Keycode::DOWN, Key::DownArrow),
    (Keycode::HOME, Key::Home),
    (Keycode::END, Key::End),
    (Keycode::INSERT, Key::Insert),
    (Keycode::DELETE, Key::Delete),
    (Keycode::BACKSPACE, Key::Backspace),
    (Keycode::SPACE, Key::Space),
    (Keycode::RETURN, Key::Enter),
    (Keycode::KP_ENTER, Key::KeypadEnter),
    (Keycode::ESCAPE, Key::Escape),
    (Keycode::MINUS, Key::Minus),
    (Keycode::EQUALS, Key::Equal),
    (Keycode::PLUS, Key::Equal),
    (Keycode::F1, Key::F1),
    (Keycode::F4, Key::F4),
    (Keycode::F5, Key::F5),
    (Keycode::F6, Key::F6),
    (Keycode::F7, Key::F7),
    (Keycode::F8, Key::F8),
    (Keycode::F9, Key::F9),
    (Keycode::F10, Key::F10),
    (Keycode::F11, Key::F11),
    (Keycode::A, Key::A),
    (Keycode::B, Key::B),
    (Keycode::C, Key::C),
    (Keycode::D, Key::D),
    (Keycode::E, Key::E),
    (Keycode::F, Key::F),
    (Keycode::I, Key::I),
    (Keycode::L, Key::L),
    (Keycode::P, Key::P),
    (Keycode::Q, Key::Q),
    (Keycode::R, Key::R),
    (Keycode::S, Key::S),
    (Keycode::T, Key::T),
    (Keycode::V, Key::V),
    (Keycode::W, Key::W),
    (Keycode::X, Key::X),
    (Keycode::Y, Key::Y),
    (Keycode::Z, Key::Z),
];

pub(crate) fn feed(io: &mut Io, event: &Event) {
    match *event {
        Event::MouseMotion { x, y, .. } => io.add_mouse_pos_event([x as f32, y as f32]),
        Event::MouseButtonDown { mouse_btn, .. } => button(io, mouse_btn, true),
        Event::MouseButtonUp { mouse_btn, .. } => button(io, mouse_btn, false),
        Event::MouseWheel { precise_x, precise_y, .. } => io.add_mouse_wheel_event([-precise_x, precise_y]),
        Event::TextInput { ref text, .. } => text.chars().for_each(|character| io.add_input_character(character)),
        Event::KeyDown { keycode, scancode, keymod, .. } => key(io, latin(keycode, scancode), keymod, true),
        Event::KeyUp { keycode, scancode, keymod, .. } => key(io, latin(keycode, scancode), keymod, false),
        Event::Window { win_event: WindowEvent::Leave, .. } if !io.mouse_down.contains(&true) => {
            io.add_mouse_pos_event([-f32::MAX; 2]);
        }
        _ => {}
    }
}

fn button(io: &mut Io, button: SdlButton, down: bool) {
    match button {
        SdlButton::Left => io.add_mouse_button_event(MouseButton::Left, down),
        SdlButton::Right => io.add_mouse_button_event(MouseButton::Right, down),
        SdlButton::Middle => io.add_mouse_button_event(MouseButton::Middle, down),
        _ => {}
    }
}

/// A key with a letter of another script, such as Cyrillic, counts as what a US keyboard has in its place.
fn latin(code: Option<Keycode>, place: Option<Scancode>) -> Option<Keycode> {
    let letter = code.and_then(|it| char::from_u32(it.into_i32().cast_unsigned()));
    if letter.is_some_and(|it| it.is_alphabetic() && !it.is_ascii()) { Keycode::from_name(place?.name()) } else { code }
}

fn key(io: &mut Io, code: Option<Keycode>, held: Mod, down: bool) {
    // On a Mac, Command does what Ctrl does elsewhere.
    let command = if cfg!(target_os = "macos") { Mod::LGUIMOD | Mod::RGUIMOD } else { Mod::NOMOD };
    io.add_key_event(Key::ModCtrl, held.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD | command));
    io.add_key_event(Key::ModShift, held.intersects(Mod::LSHIFTMOD | Mod::RSHIFTMOD));
    io.add_key_event(Key::ModAlt, held.intersects(Mod::LALTMOD | Mod::RALTMOD));
    if let Some(&(_, key)) = KEYS.iter().find(|(known, _)| Some(*known) == code) {
        io.add_key_event(key, down);
        // imgui takes events until one key changes twice. This ends its frame here, before Ctrl is let go.
        if down && held.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD | command) {
            [true, false].into_iter().for_each(|down| io.add_key_event(Key::Pause, down));
        }
    }
}
