//! The gamepads that are plugged in. Each has the lowest number that was free when it came.

use sdl2::GameControllerSubsystem;
use sdl2::controller::{Axis, Button, GameController};
use sdl2::event::Event;
use spindle_formats::input::{MOST_GAMEPADS, PadControl};
use spindle_runtime::InputEvent;

pub(super) struct Gamepads {
    plugged: [Option<Gamepad>; MOST_GAMEPADS as usize],
    sdl: GameControllerSubsystem,
}

struct Gamepad {
    controller: GameController,
    /// For each [`Axis`], the direction that it was last off its rest in.
    tilted: [Option<PadControl>; 6],
}

impl Gamepads {
    /// SDL then tells of those that are there already as if they had just been plugged in.
    pub(super) fn new(sdl: GameControllerSubsystem) -> Self {
        Self { plugged: Default::default(), sdl }
    }

    pub(super) fn connected(&self) -> impl Iterator<Item = InputEvent> {
        let numbers = (1..).zip(&self.plugged).filter(|(_, slot)| slot.is_some());
        numbers.map(|(gamepad, _)| InputEvent::Gamepad { gamepad, connected: true })
    }

    fn find(&mut self, id: u32) -> Option<(u8, &mut Option<Gamepad>)> {
        (1..).zip(&mut self.plugged).find(|(_, slot)| slot.as_ref().is_some_and(|it| it.controller.instance_id() == id))
    }

    pub(super) fn translate(&mut self, event: &Event, events: &mut Vec<InputEvent>) -> Option<()> {
        match *event {
            Event::ControllerDeviceAdded { which, .. } => {
                let controller = self.sdl.open(which).ok().filter(|it| self.find(it.instance_id()).is_none())?;
                let (gamepad, slot) = (1..).zip(&mut self.plugged).find(|(_, slot)| slot.is_none())?;
                *slot = Some(Gamepad { controller, tilted: [None; 6] });
                events.push(InputEvent::Gamepad { gamepad, connected: true });
            }
            Event::ControllerDeviceRemoved { which, .. } => {
                let (gamepad, slot) = self.find(which)?;
                *slot = None;
                events.push(InputEvent::Gamepad { gamepad, connected: false });
            }
            Event::ControllerButtonDown { which, button, .. } | Event::ControllerButtonUp { which, button, .. } => {
                let value = matches!(event, Event::ControllerButtonDown { .. }).into();
                events.push(InputEvent::Pad { gamepad: self.find(which)?.0, control: button_named(button)?, value });
            }
            Event::ControllerAxisMotion { which, axis, value, .. } => {
                let (gamepad, slot) = self.find(which)?;
                let control = direction(axis, value > 0)?;
                let before = slot.as_mut()?.tilted[axis as usize].replace(control).filter(|&it| it != control);
                events.extend(before.map(|control| InputEvent::Pad { gamepad, control, value: 0.0 }));
                let value = (f32::from(value) / f32::from(i16::MAX)).abs().min(1.0);
                events.push(InputEvent::Pad { gamepad, control, value });
            }
            _ => {}
        }
        Some(())
    }
}

fn button_named(button: Button) -> Option<PadControl> {
    PadControl::named(match button {
        Button::A => "pad_a",
        Button::B => "pad_b",
        Button::X => "pad_x",
        Button::Y => "pad_y",
        Button::Back => "pad_back",
        Button::Start => "pad_start",
        Button::LeftStick => "left_stick_press",
        Button::RightStick => "right_stick_press",
        Button::LeftShoulder => "left_shoulder",
        Button::RightShoulder => "right_shoulder",
        Button::DPadUp => "pad_up",
        Button::DPadDown => "pad_down",
        Button::DPadLeft => "pad_left",
        Button::DPadRight => "pad_right",
        _ => return None,
    })
}

fn direction(axis: Axis, is_positive: bool) -> Option<PadControl> {
    let names = match axis {
        Axis::LeftX => ["left_stick_left", "left_stick_right"],
        Axis::LeftY => ["left_stick_up", "left_stick_down"],
        Axis::RightX => ["right_stick_left", "right_stick_right"],
        Axis::RightY => ["right_stick_up", "right_stick_down"],
        Axis::TriggerLeft => ["left_trigger"; 2],
        Axis::TriggerRight => ["right_trigger"; 2],
    };
    PadControl::named(names[usize::from(is_positive)])
}
