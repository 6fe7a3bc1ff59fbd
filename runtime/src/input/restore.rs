//! Going back to a checkpoint while the player's hands stay where they are.

use spindle_formats::input::Control;

use super::{Held, Input, InputEvent, Source};

impl Input {
    /// Makes the input of a checkpoint that of `now`. What the checkpoint holds down and the player does not is released
    /// in the next tick, so that graphs and widgets hear of it. What only the player holds counts as held, and is no press.
    pub(crate) fn catch_up(&mut self, now: Self) {
        let has = |all: &[Held], source: Source| all.iter().any(|it| it.source == source && !it.is_tap());
        self.held.retain(|it| !it.is_tap());
        for &Held { source, .. } in self.held.iter().filter(|it| !has(&now.held, it.source)) {
            let position = self.point_of(source).unwrap_or_default().as_vec2().into();
            self.queue.push_back(match source.control {
                Control::Key(key) => InputEvent::Key { key, down: false },
                Control::Mouse(button) => InputEvent::Mouse { button, down: false },
                Control::Touch => InputEvent::Touch { finger: source.unit, position, down: false },
                Control::Pad(control) => InputEvent::Pad { gamepad: source.unit, control, value: 0.0 },
            });
        }
        for held in now.held.iter().filter(|it| !it.is_tap()) {
            self.held.retain(|it| it.source != held.source);
            self.held.push(Held { fresh: false, ..*held });
        }
        self.fingers.retain(|(finger, _)| now.fingers.iter().all(|it| it.0 != *finger));
        self.fingers.extend(now.fingers);
        self.actions.iter_mut().zip(now.actions).for_each(|(action, now)| action.controls = now.controls);
        (self.device, self.gamepads, self.key_caps) = (now.device, now.gamepads, now.key_caps);
        (self.pointer, self.mouse, self.screen) = (now.pointer, now.mouse, now.screen);
        self.resettle();
    }
}
