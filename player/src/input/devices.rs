//! SDL's events as a run's input.

use glam::Vec2;
use sdl2::VideoSubsystem;
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{Keycode, Mod};
use sdl2::mouse::MouseButton as SdlButton;
use sdl2::rect::Rect;
use spindle_runtime::{InputEvent, Run};

use super::gamepads::Gamepads;
use super::{InputQueue, Viewport, keyboard};

/// The mouse that SDL makes up for a finger.
pub(super) const TOUCH_MOUSE: u32 = u32::MAX;
/// The touch screen that SDL makes up for a mouse, and for a Mac's trackpad.
pub(super) const MOUSE_TOUCH: i64 = -1;

/// The keyboard, mouse, touch screen and gamepads. The default has no gamepads and no clipboard.
#[derive(Default)]
pub struct Devices {
    video: Option<VideoSubsystem>,
    gamepads: Option<Gamepads>,
    pub(super) queue: InputQueue,
    /// Whether the run has been told what there is.
    has_greeted: bool,
}

impl Devices {
    /// Where SDL cannot look for gamepads, a game plays without them.
    pub fn new(video: &VideoSubsystem) -> Self {
        Self {
            video: Some(video.clone()),
            gamepads: video.sdl().game_controller().ok().map(Gamepads::new),
            ..Self::default()
        }
    }

    /// See [`InputQueue::follow`].
    pub fn follow(&mut self, run: &Run, viewport: Option<Viewport>) {
        if !std::mem::replace(&mut self.has_greeted, true) {
            self.queue.events.extend(self.video.iter().flat_map(|_| keyboard::key_caps()));
            self.queue.events.extend(self.gamepads.iter().flat_map(Gamepads::connected));
        }
        self.queue.follow(run, viewport);
    }

    /// For when there is no run: what is heard is dropped, and the next run is greeted.
    pub fn rest(&mut self) {
        (self.queue, self.has_greeted) = Default::default();
    }

    /// What has happened since this was last emptied.
    pub fn events(&mut self) -> &mut Vec<InputEvent> {
        &mut self.queue.events
    }

    /// Has SDL send text while the game or `another` wants it, and no longer: an input method takes the keys that a
    /// game is played with.
    pub fn ask_for_text(&self, another: bool) {
        let Some(input) = self.video.as_ref().map(VideoSubsystem::text_input) else { return };
        match (another || self.queue.typing.is_some(), input.is_active()) {
            (true, false) => {
                if let Some([corner, size]) = self.queue.typing {
                    input.set_rect(Rect::new(corner.x as i32, corner.y as i32, size.x as u32, size.y as u32));
                }
                input.start();
            }
            (false, true) => input.stop(),
            _ => {}
        }
    }

    pub fn hear(&mut self, event: &Event) {
        let queue = &mut self.queue;
        match *event {
            Event::KeyDown { keycode: Some(Keycode::V), keymod, .. } if queue.typing.is_some() && pastes(keymod) => {
                let text = self.video.as_ref().and_then(|video| video.clipboard().clipboard_text().ok());
                queue.write(&text.unwrap_or_default());
            }
            Event::KeyDown { scancode: Some(code), repeat: false, .. } | Event::KeyUp { scancode: Some(code), .. } => {
                let down = matches!(event, Event::KeyDown { .. });
                queue.events.extend(keyboard::key_at(code).map(|key| InputEvent::Key { key, down }));
            }
            Event::TextInput { ref text, .. } => queue.write(text),
            Event::MouseMotion { which: TOUCH_MOUSE, .. }
            | Event::MouseButtonDown { which: TOUCH_MOUSE, .. }
            | Event::MouseButtonUp { which: TOUCH_MOUSE, .. } => {}
            Event::MouseMotion { x, y, .. } => queue.move_mouse(Vec2::new(x as f32, y as f32)),
            Event::MouseButtonDown { mouse_btn, x, y, .. } | Event::MouseButtonUp { mouse_btn, x, y, .. } => {
                queue.move_mouse(Vec2::new(x as f32, y as f32));
                queue.press(button_name(mouse_btn), matches!(event, Event::MouseButtonDown { .. }));
            }
            // Where the player has reversed the wheel for the whole system, it is reversed here, as in a browser.
            Event::MouseWheel { precise_y, .. } => queue.turn_wheel(precise_y),
            Event::FingerDown { touch_id: MOUSE_TOUCH, .. }
            | Event::FingerMotion { touch_id: MOUSE_TOUCH, .. }
            | Event::FingerUp { touch_id: MOUSE_TOUCH, .. } => {}
            Event::FingerDown { touch_id, finger_id, x, y, .. }
            | Event::FingerMotion { touch_id, finger_id, x, y, .. }
            | Event::FingerUp { touch_id, finger_id, x, y, .. } => {
                // SDL gives how far across the window a finger is.
                let point = Vec2::new(x, y) * queue.shown.map_or(Vec2::ZERO, |(viewport, _)| viewport.window);
                queue.touch([touch_id, finger_id], point, !matches!(event, Event::FingerUp { .. }));
            }
            Event::Window { win_event: WindowEvent::Leave, .. } => queue.events.push(InputEvent::MouseGone),
            Event::Window { win_event: WindowEvent::FocusLost, .. } => queue.release_all(),
            _ => _ = self.gamepads.as_mut().and_then(|gamepads| gamepads.translate(event, &mut queue.events)),
        }
    }
}

/// Ctrl, or Command on a Mac. With Alt it is the AltGr of many layouts, which types.
fn pastes(held: Mod) -> bool {
    held.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD | Mod::LGUIMOD | Mod::RGUIMOD) && !held.intersects(Mod::RALTMOD)
}

fn button_name(button: SdlButton) -> &'static str {
    match button {
        SdlButton::Left => "mouse_left",
        SdlButton::Right => "mouse_right",
        SdlButton::Middle => "mouse_middle",
        SdlButton::X1 => "mouse_back",
        SdlButton::X2 => "mouse_forward",
        SdlButton::Unknown => "",
    }
}
