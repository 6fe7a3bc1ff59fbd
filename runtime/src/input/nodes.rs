//! The nodes about actions, keys, the pointer, gamepads and bindings.

use glam::DVec2;
use spindle_formats::input::{Bindings, Control, Device, Key, MOST_BINDINGS, MOST_GAMEPADS, MouseButton};
use spindle_formats::{Choices, Type};
use spindle_vm::Trouble;

use super::bindings::controls;
use super::{Action, Input, beyond};
use crate::game::Game;
use crate::nodes::{
    self as declare, ActionId, Caller, Draft, FromSlots, List, NewList, NewText, NewTexts, Reader, Signal,
};

macro_rules! chosen_by_name {
    ($($name:ty),+) => {$(
        impl FromSlots<'_> for $name {
            fn ty() -> Option<Type> {
                Some(Type::Choice(Self::CHOICES))
            }

            fn read(reader: &mut Reader) -> Self {
                Self::named(reader.text()).unwrap_or_default()
            }
        }
    )+};
}

chosen_by_name!(Key, MouseButton);

impl FromSlots<'_> for Option<Device> {
    fn ty() -> Option<Type> {
        Some(Type::Choice(&Choices { name: "device", options: &["any", "keyboard", "gamepad"] }))
    }

    fn read(reader: &mut Reader) -> Self {
        let name = reader.text();
        [Device::Keyboard, Device::Gamepad].into_iter().find(|device| device.name() == name)
    }
}

impl Input {
    /// None where no action is chosen, which a behavior may take as an option that is off.
    fn action(&self, id: &ActionId) -> Result<Option<&Action>, Trouble> {
        Ok(id.optional()?.map(|index| &self.actions[index as usize]))
    }

    fn read<T: Default>(&self, id: &ActionId, read: impl Fn(&Action) -> T) -> Result<T, Trouble> {
        Ok(self.action(id)?.map(read).unwrap_or_default())
    }

    fn label(&self, draft: &Draft, control: Option<Control>) -> NewText {
        let mut text = draft.blank();
        control.into_iter().for_each(|control| self.write_label(control, &mut text));
        NewText(text)
    }
}

declare::events! {
    category "Events";

    /// Runs when an action is pressed, and when the last of its controls is let go.
    #[search("input", "press", "button", "key", "gamepad", "jump")]
    on_action(action: ActionId) [pressed, released];

    /// Runs when a key goes down, and when it comes up again. An action works with gamepads too, and can be rebound.
    #[search("keyboard", "press", "input", "button")]
    on_key(key: Key) [pressed, released];

    /// Runs when a mouse button or a finger goes down on this object, while it moves from there, and when it comes up.
    /// `clicked` follows if that is on the object again. Only the object in front hears it.
    #[search("click", "tap", "touch", "mouse", "drag", "press")]
    on_pointer(button: MouseButton) [pressed, dragged, released, clicked] -> (position: DVec2);

    /// Runs when the mouse comes over this object, and when it leaves. Only the object in front hears it.
    #[search("mouse", "over", "enter", "highlight", "pointer")]
    on_hover [entered, exited];

    /// Runs when a gamepad is plugged in, and when one is taken away.
    #[search("controller", "joystick", "plug", "input")]
    on_gamepad [connected, disconnected];
}

declare::nodes! {
    category "Input";

    /// Whether an action is down. A press that is shorter than a tick counts for one.
    #[search("input", "down", "button", "key")]
    fn action_held(input: &Input; action: ActionId) -> (result: bool) {
        input.read(&action, |it| it.held)
    }

    /// Whether an action has gone down in this tick.
    #[search("input", "just", "button", "key")]
    fn action_pressed(input: &Input; action: ActionId) -> (result: bool) {
        input.read(&action, |it| it.pressed)
    }

    /// Whether an action has come up in this tick.
    #[search("input", "just", "button", "key", "let go")]
    fn action_released(input: &Input; action: ActionId) -> (result: bool) {
        input.read(&action, |it| it.released)
    }

    /// How far an action is pressed beyond its dead zone, from 0 to 1. A key gives 0 or 1.
    #[search("input", "analog", "trigger", "stick", "value")]
    fn action_strength(input: &Input; action: ActionId) -> (result: f64) {
        input.read(&action, Action::strength)
    }

    /// The strength of one action less that of another, from -1 to 1.
    #[search("input", "walk", "steer", "stick", "arrows", "horizontal")]
    fn action_axis(input: &Input; negative: ActionId = "left", positive: ActionId = "right") -> (result: f64) {
        Ok(input.read(&positive, Action::strength)? - input.read(&negative, Action::strength)?)
    }

    /// Where four actions point together. It is never longer than 1, and its dead zone is round.
    #[search("input", "move", "vector", "stick", "arrows", "top down")]
    fn action_direction(
        input: &Input;
        left: ActionId = "left", right: ActionId = "right", up: ActionId = "up", down: ActionId = "down"
    ) -> (result: DVec2) {
        let (mut tilt, mut dead_zone) = (DVec2::ZERO, 0.0_f64);
        for (id, way) in [(left, DVec2::NEG_X), (right, DVec2::X), (up, DVec2::NEG_Y), (down, DVec2::Y)] {
            if let Some(action) = input.action(&id)? {
                tilt += way * action.tilt;
                dead_zone = dead_zone.max(action.dead_zone);
            }
        }
        let length = tilt.length();
        Ok(if length > dead_zone { tilt / length * beyond(length, dead_zone) } else { DVec2::ZERO })
    }

    /// Takes the press that is being heard, or this tick's presses of an action. Nobody else hears of them, and they
    /// count as neither held nor released.
    #[search("handled", "swallow", "stop", "block", "eat")]
    fn consume_input(input: &mut Input; action: ActionId) {
        input.take(action.optional()?);
        Ok(())
    }

    /// Whether a key is down. A press that is shorter than a tick counts for one.
    #[search("keyboard", "down", "pressed")]
    fn key_held(input: &Input; key: Key) -> (result: bool) {
        Ok(input.is_held(Control::Key(key)))
    }

    /// -1 while the first key is held, 1 while the second is, and 0 for both or neither.
    #[search("keyboard", "direction", "steer", "arrows")]
    fn key_axis(input: &Input; negative: Key = "left", positive: Key = "right") -> (result: f64) {
        let held = |key| i8::from(input.is_held(Control::Key(key)));
        Ok(f64::from(held(positive) - held(negative)))
    }

    /// Where the mouse or the first finger is or last was, in the world and on the screen. It is `held` while the left
    /// button or a finger is down that nobody has taken.
    #[search("mouse", "cursor", "touch", "aim", "position")]
    fn pointer(input: &Input;) -> (position: DVec2, screen_position: DVec2, held: bool, over_ui: bool) {
        let held = input.is_held(Control::Mouse(MouseButton::LEFT)) || input.is_held(Control::Touch);
        Ok((input.lens.to_world(input.pointer), input.pointer, held, input.is_over_ui))
    }

    /// Where on the screen the fingers are, in the order that they came down.
    #[search("multi", "fingers", "pinch", "pointer")]
    fn touches(input: &Input, draft: &Draft;) -> (screen_positions: NewList<DVec2>) {
        Ok(draft.list(input.fingers.iter().map(|&(_, position)| position)))
    }

    /// What the player has last pressed something on: `keyboard` (the mouse too), `gamepad` or `touch`.
    #[search("controller", "prompt", "last used")]
    fn input_device(input: &Input;) -> (device: &'static str) {
        Ok(input.device.name())
    }

    /// Whether the gamepad with a number from 1 to 8 is plugged in. 0 asks for any.
    #[search("controller", "joystick", "player", "plugged")]
    fn gamepad_connected(input: &Input; gamepad: i64) -> (result: bool) {
        let is_numbered = (1..=MOST_GAMEPADS.into()).contains(&gamepad);
        Ok(if is_numbered { input.gamepads & 1 << gamepad != 0 } else { gamepad == 0 && input.gamepads != 0 })
    }

    /// Waits for the next press on a device, and puts it in the place of the action's controls on that device. The
    /// press reaches nobody else. Escape cancels.
    #[search("remap", "controls", "options", "key binding", "listen")]
    fn rebind_action(input: &mut Input, caller: &Caller; action: ActionId, device: Option<Device>) -> (end: Signal) {
        Ok(input.listen(caller.instance, Some(action.index()?), device))
    }

    /// Waits for the next press on a device, which reaches nobody else. Escape always ends the wait. `last_press` says
    /// what it was.
    #[search("any key", "remap", "listen", "continue")]
    fn wait_for_press(input: &mut Input, caller: &Caller; device: Option<Device>) -> (end: Signal) {
        Ok(input.listen(caller.instance, None, device))
    }

    /// What was pressed last: its name for `set_bindings`, what a player calls it, and its gamepad's number or 0.
    #[search("any key", "which", "remap", "join")]
    fn last_press(input: &Input, draft: &Draft;) -> (control: &'static str, label: NewText, gamepad: i64) {
        let control = input.last_press.map(|it| it.control);
        let gamepad = input.last_press.filter(|it| it.control.device() == Device::Gamepad).map_or(0, |it| it.unit);
        Ok((control.map_or("", Control::name), input.label(draft, control), gamepad.into()))
    }

    /// What a player calls an action's first control on a device, such as `Space` or `A`. With `any`, the device is the
    /// one in use if the action has a control there.
    #[search("prompt", "key name", "label", "hint", "show")]
    fn binding_text(input: &Input, draft: &Draft; action: ActionId, device: Option<Device>) -> (result: NewText) {
        let first = |action: &Action| {
            let on_device = action.controls.iter().find(|it| it.device() == device.unwrap_or(input.device));
            on_device.or(action.controls.first().filter(|_| device.is_none())).copied()
        };
        Ok(input.label(draft, input.read(&action, first)?))
    }

    /// The names of an action's controls, such as `space` and `pad_a`.
    #[search("remap", "controls", "keys")]
    fn bindings(input: &Input, draft: &Draft; action: ActionId) -> (controls: NewTexts) {
        let controls = input.action(&action)?.map_or(&[][..], |it| &it.controls);
        draft.texts(controls.iter().map(|control| control.name()))
    }

    /// Gives an action the controls with these names, 16 at most.
    #[search("remap", "controls", "keys", "scheme")]
    fn set_bindings(input: &mut Input; action: ActionId, controls: List<&str>) {
        if controls.clone().nth(MOST_BINDINGS).is_some() {
            return Err(Trouble::warning("an action has 16 controls at most, so it keeps those it has"));
        }
        if controls.clone().any(|name| Control::named(name).is_none()) {
            return Err(Trouble::warning("one of these names is no key or button, so the action keeps those it has"));
        }
        input.bind(action.index()?, self::controls(controls));
        Ok(())
    }

    /// Gives an action the controls that the project gives it. Without an action it resets all.
    #[search("remap", "default", "controls", "restore")]
    fn reset_bindings(input: &mut Input, game: &Game; action: ActionId) {
        match action.optional()? {
            Some(index) => input.bind(index, controls(&game.pack().settings.input.actions[index as usize].bindings)),
            None => input.set_bindings(game, &Bindings::new()),
        }
        Ok(())
    }
}
