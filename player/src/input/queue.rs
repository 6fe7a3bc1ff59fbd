//! What a run's next tick hears, whoever reports it. All goes there in order, so that no tap is too short.

use glam::Vec2;
use spindle_formats::input::MouseButton;
use spindle_formats::schema::LONGEST_FIELD;
use spindle_runtime::{InputEvent, Placement, Run};

/// For one event of a wheel that spins freely.
const MOST_NOTCHES: f32 = 16.0;

/// Where in its window a game is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The window's size in points, which its events are in.
    pub window: Vec2,
    /// How many pixels a point is.
    pub density: Vec2,
    /// In pixels.
    pub corner: Vec2,
    pub size: [u32; 2],
}

/// It takes positions in the window's points.
#[derive(Default)]
pub struct InputQueue {
    pub events: Vec<InputEvent>,
    pub(super) shown: Option<(Viewport, Placement)>,
    /// The corner and the size of the text field that is being typed into.
    pub typing: Option<[Vec2; 2]>,
    /// The device and the id for each finger's number.
    fingers: Vec<Option<[i64; 2]>>,
    /// What is left over of a notch.
    wheel: f32,
}

impl InputQueue {
    /// Notes where a run is shown, if it is, and what it is waiting for. Call it before each frame's ticks.
    pub fn follow(&mut self, run: &Run, viewport: Option<Viewport>) {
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
            [in_points(area.min), in_points(area.max) - in_points(area.min)]
        });
    }

    /// Only a text field hears it.
    pub fn write(&mut self, text: &str) {
        let letters = text.chars().take(if self.typing.is_some() { LONGEST_FIELD } else { 0 });
        self.events.extend(letters.map(InputEvent::Typed));
    }

    fn to_screen(&self, point: Vec2) -> Option<[f32; 2]> {
        self.shown.map(|(viewport, placement)| placement.to_screen(point * viewport.density - viewport.corner).into())
    }

    pub fn move_mouse(&mut self, point: Vec2) {
        let Some(position) = self.to_screen(point) else { return };
        // Of many moves in a row, a tick needs only the last.
        self.events.pop_if(|last| matches!(last, InputEvent::MouseMoved { .. }));
        self.events.push(InputEvent::MouseMoved { position });
    }

    pub fn press(&mut self, button: &str, down: bool) {
        self.events.extend(MouseButton::named(button).map(|button| InputEvent::Mouse { button, down }));
    }

    /// Upwards is positive.
    pub fn turn_wheel(&mut self, notches: f32) {
        self.wheel = (self.wheel + notches).clamp(-MOST_NOTCHES, MOST_NOTCHES);
        for down in (0..self.wheel.abs() as u8).flat_map(|_| [true, false]) {
            self.press(if self.wheel > 0.0 { "wheel_up" } else { "wheel_down" }, down);
        }
        self.wheel = self.wheel.fract();
    }

    /// A finger comes down or moves, or is lifted. It gets the lowest number that is free.
    pub fn touch(&mut self, id: [i64; 2], point: Vec2, down: bool) -> Option<()> {
        let find = |wanted| self.fingers.iter().position(|&slot| slot == wanted);
        let finger = find(Some(id)).or_else(|| down.then(|| find(None).unwrap_or(self.fingers.len())))?;
        self.fingers.resize(self.fingers.len().max(finger + 1), None);
        self.fingers[finger] = down.then_some(id);
        self.events.push(InputEvent::Touch { finger: finger.try_into().ok()?, position: self.to_screen(point)?, down });
        Some(())
    }

    /// For when the focus is lost, and with it the news of what is let go.
    pub fn release_all(&mut self) {
        self.fingers.clear();
        self.events.push(InputEvent::ReleaseAll);
    }
}
