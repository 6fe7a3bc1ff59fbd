//! From SDL's events to a run's, with a virtual gamepad that SDL takes for a real one.

use glam::Vec2;
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{Mod, Scancode};
use sdl2::mouse::{MouseState, MouseWheelDirection};
use sdl2::sys;
use spindle_formats::drawing::Scaling;
use spindle_formats::input::{Key, MouseButton, PadControl};
use spindle_runtime::{InputEvent, Placement};

use super::devices::{MOUSE_TOUCH, TOUCH_MOUSE};
use super::*;
use crate::Window;

/// A screen of 100 by 50, fitted into the right half of a window whose points are two pixels.
fn devices() -> Devices {
    let viewport = Viewport {
        window: Vec2::new(200.0, 100.0),
        density: Vec2::splat(2.0),
        corner: Vec2::X * 200.0,
        size: [200; 2],
    };
    let placement = Placement::new(Vec2::new(100.0, 50.0), viewport.size, Scaling::Fit);
    let mut devices = Devices::default();
    devices.queue.shown = Some((viewport, placement));
    devices
}

fn heard(mut devices: Devices, events: impl IntoIterator<Item = Event>) -> Vec<InputEvent> {
    events.into_iter().for_each(|event| devices.hear(&event));
    devices.queue.events
}

fn motion(which: u32, x: i32, y: i32) -> Event {
    let mousestate = MouseState::from_sdl_state(0);
    Event::MouseMotion { timestamp: 0, window_id: 0, which, mousestate, x, y, xrel: 0, yrel: 0 }
}

#[test]
fn a_repeat_is_no_press_and_losing_the_focus_releases_all() {
    let (scancode, keymod) = (Some(Scancode::A), Mod::NOMOD);
    let press = |repeat| Event::KeyDown { timestamp: 0, window_id: 0, keycode: None, scancode, keymod, repeat };
    let lost = Event::Window { timestamp: 0, window_id: 0, win_event: WindowEvent::FocusLost };
    let down = InputEvent::Key { key: Key::named("a").unwrap(), down: true };
    assert_eq!(heard(devices(), [press(false), press(true), lost]), [down, InputEvent::ReleaseAll]);
}

#[test]
fn every_key_that_a_graph_can_name_is_on_the_keyboard() {
    let found: Vec<_> = keyboard::scancodes().filter_map(keyboard::key_at).collect();
    assert_eq!(Key::all().filter(|key| !found.contains(key)).collect::<Vec<_>>(), []);
}

#[test]
fn the_mouse_is_where_it_last_moved_to_on_the_screen() {
    let events = heard(devices(), [motion(0, 0, 0), motion(0, 150, 25), motion(TOUCH_MOUSE, 9, 9)]);
    assert_eq!(events, [InputEvent::MouseMoved { position: [50.0, 0.0] }]);
}

#[test]
fn parts_of_a_notch_of_the_wheel_add_up_to_presses() {
    // It only tells that the system has reversed the amounts.
    let direction = MouseWheelDirection::Flipped;
    let (timestamp, window_id, which, x, y, mouse_x, mouse_y, precise_x) = Default::default();
    let turn = |precise_y| Event::MouseWheel {
        timestamp,
        window_id,
        which,
        x,
        y,
        direction,
        precise_x,
        precise_y,
        mouse_x,
        mouse_y,
    };
    let notch = [true, false].map(|down| InputEvent::Mouse { button: MouseButton::named("wheel_down").unwrap(), down });
    assert_eq!(heard(devices(), [-0.75, -0.75, -0.25].map(turn)), notch);
}

#[test]
fn a_finger_has_the_lowest_number_that_is_free() {
    let (timestamp, touch_id, dx, dy, pressure, x, y) = (0, 1, 0.0, 0.0, 1.0, 1.0, 0.5);
    let down = |finger_id| Event::FingerDown { timestamp, touch_id, finger_id, x, y, dx, dy, pressure };
    let up = |finger_id| Event::FingerUp { timestamp, touch_id, finger_id, x, y, dx, dy, pressure };
    let expected = [(0, true), (1, true), (0, false), (0, true)].map(|(finger, down)| InputEvent::Touch {
        finger,
        position: [100.0, 25.0],
        down,
    });
    assert_eq!(heard(devices(), [down(70), down(80), up(70), up(99), down(90)]), expected);
}

#[test]
fn a_finger_on_a_trackpad_touches_nothing() {
    let (timestamp, finger_id, dx, dy, pressure) = Default::default();
    let finger = |touch_id| [Event::FingerDown { timestamp, touch_id, finger_id, x: 0.7, y: 0.5, dx, dy, pressure }];
    assert_eq!(heard(devices(), finger(MOUSE_TOUCH)), []);
    assert_ne!(heard(devices(), finger(1)), []);
}

#[test]
fn text_is_passed_on_only_while_a_field_is_typed_into() {
    let text = || [Event::TextInput { timestamp: 0, window_id: 0, text: "é漢".into() }];
    assert_eq!(heard(devices(), text()), []);
    let mut typing = devices();
    typing.queue.typing = Some([Vec2::ZERO, Vec2::ONE]);
    assert_eq!(heard(typing, text()), ['é', '漢'].map(InputEvent::Typed));
}

#[test]
#[allow(unsafe_code)]
fn gamepads_can_be_plugged_in_and_taken_away_at_any_time() {
    let _only_window = crate::window::only_window();
    sdl2::hint::set("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1");
    let mut window = Window::offscreen().unwrap();
    let mut devices = Devices::new(window.sdl().subsystem());
    let mut poll = || {
        window.events().poll_iter().for_each(|event| devices.hear(&event));
        std::mem::take(devices.events())
    };
    // Real ones may be plugged into this computer.
    let first = poll().iter().filter(|event| matches!(event, InputEvent::Gamepad { .. })).count() as u8 + 1;
    let plugged = |gamepad, connected| InputEvent::Gamepad { gamepad, connected };
    let pad = |name, value| InputEvent::Pad { gamepad: first + 1, control: PadControl::named(name).unwrap(), value };

    // SAFETY: SDL's joystick subsystem is running, and this is the only thread that uses it. SDL checks the pointer.
    unsafe {
        let attach =
            || sys::SDL_JoystickAttachVirtual(sys::SDL_JoystickType::SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
        let [one, two] = [attach(), attach()];
        assert!(poll().starts_with(&[plugged(first, true), plugged(first + 1, true)]));

        let joystick = sys::SDL_JoystickFromInstanceID(sys::SDL_JoystickGetDeviceInstanceID(two));
        sys::SDL_JoystickSetVirtualButton(joystick, 0, 1);
        assert_eq!(poll(), [pad("pad_a", 1.0)]);
        sys::SDL_JoystickSetVirtualAxis(joystick, 1, i16::MIN);
        assert_eq!(poll().last(), Some(&pad("left_stick_up", 1.0)));
        sys::SDL_JoystickSetVirtualAxis(joystick, 1, i16::MAX);
        assert_eq!(poll(), [pad("left_stick_up", 0.0), pad("left_stick_down", 1.0)]);

        sys::SDL_JoystickDetachVirtual(one);
        assert_eq!(poll().last(), Some(&plugged(first, false)));
        attach();
        assert_eq!(poll().first(), Some(&plugged(first, true)));
    }
}
