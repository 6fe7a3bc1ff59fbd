//! SDL's events as a run's input. All of them go to the next tick in order, so that no tap is too short.

mod gamepads;
mod keyboard;
#[cfg(test)]
mod tests;

use glam::Vec2;
use sdl2::VideoSubsystem;
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{Keycode, Mod};
use sdl2::mouse::{MouseButton as SdlButton, MouseWheelDirection};
use sdl2::rect::Rect;
use spindle_formats::input::MouseButton;
use spindle_formats::schema::LONGEST_FIELD;
use spindle_runtime::{InputEvent, Placement, Run};

use gamepads::Gamepads;

/// The mouse that SDL makes up for a finger.
const TOUCH_MOUSE: u32 = u32::MAX;
/// For one event of a wheel that spins freely.
const MOST_NOTCHES: f32 = 16.0;

/// Where in its window a game is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The window's size in points, which SDL's events are in.
    pub window: Vec2,
    /// How many pixels a point is.
    pub density: Vec2,
    /// In pixels.
    pub corner: Vec2,
    pub size: [u32; 2],
}

/// The keyboard, mouse, touch screen and gamepads. The default has no gamepads and no clipboard.
#[derive(Default)]
pub struct Devices {
    video: Option<VideoSubsystem>,
    gamepads: Option<Gamepads>,
    /// What the run's next tick hears.
    events: Vec<InputEvent>,
    /// Whether the run has been told what there is.
    has_greeted: bool,
    shown: Option<(Viewport, Placement)>,
    /// The text field that is being typed into, in points.
    typing: Option<Rect>,
    /// SDL's device and id for each finger's number.
    fingers: Vec<Option<(i64, i64)>>,
    /// What is left over of a notch.
    wheel: f32,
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

    /// Notes where a run is shown, if it is, and what it is waiting for. Call it before each frame's ticks.
    pub fn follow(&mut self, run: &Run, viewport: Option<Viewport>) {
        if !std::mem::replace(&mut self.has_greeted, true) {
            self.events.extend(self.video.iter().flat_map(|_| keyboard::key_caps()));
            self.events.extend(self.gamepads.iter().flat_map(Gamepads::connected));
        }
        let settings = &run.game().pack().settings;
        let screen = Vec2::from(settings.window_size.map(|side| side as f32));
        let shown = viewport.map(|viewport| (viewport, Placement::new(screen, viewport.size, settings.scaling)));
        if let Some((Viewport { size, .. }, placement)) = shown.filter(|_| shown != self.shown) {
            let corners = [Vec2::ZERO, size.map(|side| side as f32).into()];
            let [min, max] = corners.map(|corner| placement.to_screen(corner).clamp(Vec2::ZERO, screen).into());
            self.events.push(InputEvent::Visible { min, max });
        }
        self.shown = shown;
        self.typing = run.typing_area().zip(shown).map(|(area, (viewport, placement))| {
            let in_points = |it: glam::DVec2| (placement.to_window(it.as_vec2()) + viewport.corner) / viewport.density;
            let (corner, size) = (in_points(area.min), in_points(area.max) - in_points(area.min));
            Rect::new(corner.x as i32, corner.y as i32, size.x as u32, size.y as u32)
        });
    }

    /// For when there is no run: what is heard is dropped, and the next run is greeted.
    pub fn rest(&mut self) {
        self.events.clear();
        (self.has_greeted, self.shown, self.typing) = (false, None, None);
    }

    /// What has happened since this was last emptied.
    pub fn events(&mut self) -> &mut Vec<InputEvent> {
        &mut self.events
    }

    /// Has SDL send text while the game or `another` wants it, and no longer: an input method takes the keys that a
    /// game is played with.
    pub fn ask_for_text(&self, another: bool) {
        let Some(input) = self.video.as_ref().map(VideoSubsystem::text_input) else { return };
        match (another || self.typing.is_some(), input.is_active()) {
            (true, false) => {
                self.typing.into_iter().for_each(|field| input.set_rect(field));
                input.start();
            }
            (false, true) => input.stop(),
            _ => {}
        }
    }

    pub fn hear(&mut self, event: &Event) {
        match *event {
            Event::KeyDown { keycode: Some(Keycode::V), keymod, .. } if self.typing.is_some() && pastes(keymod) => {
                let text = self.video.as_ref().and_then(|video| video.clipboard().clipboard_text().ok());
                self.write(&text.unwrap_or_default());
            }
            Event::KeyDown { scancode: Some(code), repeat: false, .. } | Event::KeyUp { scancode: Some(code), .. } => {
                let down = matches!(event, Event::KeyDown { .. });
                self.events.extend(keyboard::key_at(code).map(|key| InputEvent::Key { key, down }));
            }
            Event::TextInput { ref text, .. } if self.typing.is_some() => self.write(text),
            Event::MouseMotion { which: TOUCH_MOUSE, .. }
            | Event::MouseButtonDown { which: TOUCH_MOUSE, .. }
            | Event::MouseButtonUp { which: TOUCH_MOUSE, .. } => {}
            Event::MouseMotion { x, y, .. } => self.move_mouse(x, y),
            Event::MouseButtonDown { mouse_btn, x, y, .. } | Event::MouseButtonUp { mouse_btn, x, y, .. } => {
                self.move_mouse(x, y);
                self.press(button_name(mouse_btn), matches!(event, Event::MouseButtonDown { .. }));
            }
            Event::MouseWheel { precise_y, direction, .. } => {
                self.turn_wheel(if direction == MouseWheelDirection::Flipped { -precise_y } else { precise_y });
            }
            Event::FingerDown { touch_id, finger_id, x, y, .. } => {
                let id = Some((touch_id, finger_id));
                match self.fingers.iter_mut().find(|slot| slot.is_none()) {
                    Some(free) => *free = id,
                    None => self.fingers.push(id),
                }
                self.touch(id, Vec2::new(x, y), true);
            }
            Event::FingerMotion { touch_id, finger_id, x, y, .. }
            | Event::FingerUp { touch_id, finger_id, x, y, .. } => {
                self.touch(Some((touch_id, finger_id)), Vec2::new(x, y), matches!(event, Event::FingerMotion { .. }));
            }
            Event::Window { win_event: WindowEvent::Leave, .. } => self.events.push(InputEvent::MouseGone),
            Event::Window { win_event: WindowEvent::FocusLost, .. } => {
                self.fingers.clear();
                self.events.push(InputEvent::ReleaseAll);
            }
            _ => _ = self.gamepads.as_mut().and_then(|gamepads| gamepads.translate(event, &mut self.events)),
        }
    }

    fn write(&mut self, text: &str) {
        self.events.extend(text.chars().take(LONGEST_FIELD).map(InputEvent::Typed));
    }

    fn to_screen(&self, point: impl Fn(&Viewport) -> Vec2) -> Option<[f32; 2]> {
        self.shown.map(|(viewport, placement)| {
            placement.to_screen(point(&viewport) * viewport.density - viewport.corner).into()
        })
    }

    fn move_mouse(&mut self, x: i32, y: i32) {
        let Some(position) = self.to_screen(|_| Vec2::new(x as f32, y as f32)) else { return };
        // Of many moves in a row, a tick needs only the last.
        self.events.pop_if(|last| matches!(last, InputEvent::MouseMoved { .. }));
        self.events.push(InputEvent::MouseMoved { position });
    }

    fn press(&mut self, button: &str, down: bool) {
        self.events.extend(MouseButton::named(button).map(|button| InputEvent::Mouse { button, down }));
    }

    fn turn_wheel(&mut self, notches: f32) {
        self.wheel = (self.wheel + notches).clamp(-MOST_NOTCHES, MOST_NOTCHES);
        for down in (0..self.wheel.abs() as u8).flat_map(|_| [true, false]) {
            self.press(if self.wheel > 0.0 { "wheel_up" } else { "wheel_down" }, down);
        }
        self.wheel = self.wheel.fract();
    }

    /// `share` is how far across the window it is.
    fn touch(&mut self, id: Option<(i64, i64)>, share: Vec2, down: bool) -> Option<()> {
        let finger = self.fingers.iter().position(|&slot| slot == id)?;
        self.fingers[finger] = id.filter(|_| down);
        let position = self.to_screen(|viewport| share * viewport.window)?;
        self.events.push(InputEvent::Touch { finger: finger.try_into().ok()?, position, down });
        Some(())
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
