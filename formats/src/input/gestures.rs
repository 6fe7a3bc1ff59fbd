//! Between a playthrough's input as people read and type it, and events.

use super::{Control, InputEvent, InputSettings, Key, MOST_GAMEPADS, Tape};
use crate::documents::{Gesture, Playthrough};
use crate::recording::MOST_TICKS;
use crate::{Diagnostic, Place};

const EVENTS: [&str; 5] = ["mouse_gone", "focus_lost", "save_failed", "connected", "disconnected"];

/// The float that is written as this one is, and so reads back as it.
fn widen(float: f32) -> f64 {
    float.to_string().parse().unwrap_or_default()
}

impl Gesture {
    pub fn of(tick: u64, event: InputEvent) -> Self {
        let plain = Self { tick, ..Self::default() };
        let press = |control: Control, down: bool| {
            let name = Some(control.name().to_owned());
            if down { Self { press: name, ..plain.clone() } } else { Self { release: name, ..plain.clone() } }
        };
        let named = |index: usize| Self { event: Some(EVENTS[index].into()), ..plain.clone() };
        let unless = |unit: u8, usual| (unit != usual).then_some(unit);
        match event {
            InputEvent::Key { key, down } => press(Control::Key(key), down),
            InputEvent::Mouse { button, down } => press(Control::Mouse(button), down),
            InputEvent::Touch { finger, position, down } => {
                Self { at: Some(position.map(widen)), unit: unless(finger, 0), ..press(Control::Touch, down) }
            }
            InputEvent::Pad { gamepad, control, value } => Self {
                value: (value > 0.0 && value < 1.0).then(|| widen(value)),
                unit: unless(gamepad, 1),
                ..press(Control::Pad(control), value > 0.0)
            },
            InputEvent::MouseMoved { position } => Self { at: Some(position.map(widen)), ..plain },
            InputEvent::Typed(letter) => Self { text: Some(letter.into()), ..plain },
            InputEvent::KeyCap { key, letter } => {
                Self { key_cap: Some(key.into()), text: Some(letter.into()), ..plain }
            }
            InputEvent::Visible { min, max } => Self { visible: Some([min, max].map(|it| it.map(widen))), ..plain },
            InputEvent::MouseGone => named(0),
            InputEvent::ReleaseAll => named(1),
            InputEvent::SaveFailed => named(2),
            InputEvent::Gamepad { gamepad, connected } => {
                Self { unit: unless(gamepad, 1), ..named(if connected { 3 } else { 4 }) }
            }
        }
    }

    /// Adds its events, each with its tick.
    fn events(&self, place: &Place, input: &InputSettings, all: &mut Vec<(u64, InputEvent)>) -> Result<(), Diagnostic> {
        let narrow = |pair: [f64; 2]| pair.map(|half| half as f32);
        let [press, release, tap] = [("press", &self.press), ("release", &self.release), ("tap", &self.tap)]
            .map(|(key, name)| name.as_deref().map(|name| control(name, place.key(key), input)).transpose());
        let (press, release, tap) = (press?, release?, tap?);
        let controls = || [press, release, tap].into_iter().flatten();
        let (is_touch, gamepad) = (controls().any(|it| it == Control::Touch), self.unit.unwrap_or(1));
        if is_touch && self.at.is_none() {
            return Err(place.clone().error("a touch needs a place").help("add `at = [x, y]`"));
        }
        if !is_touch && !(1..=MOST_GAMEPADS).contains(&gamepad) {
            return Err(place.key("unit").error(format!("gamepads are numbered from 1 to {MOST_GAMEPADS}")));
        }
        if self.held_for.is_some() && press.is_none() {
            return Err(place.key("for").error("`for` says how long a `press` lasts, and there is none here"));
        }
        let position = self.at.map(narrow).unwrap_or_default();
        let set = |control, down: bool| match control {
            Control::Key(key) => InputEvent::Key { key, down },
            Control::Mouse(button) => InputEvent::Mouse { button, down },
            Control::Touch => InputEvent::Touch { finger: self.unit.unwrap_or(0), position, down },
            Control::Pad(control) => {
                InputEvent::Pad { gamepad, control, value: if down { self.value.unwrap_or(1.0) as f32 } else { 0.0 } }
            }
        };
        let mut events =
            Vec::from_iter((self.at.is_some() && !is_touch).then_some(InputEvent::MouseMoved { position }));
        events.extend(release.map(|it| set(it, false)).into_iter().chain(press.map(|it| set(it, true))));
        events.extend(tap.into_iter().flat_map(|it| [set(it, true), set(it, false)]));
        let letters = self.text.iter().flat_map(|text| text.chars());
        match self.key_cap.as_deref().map(|name| Key::named(name).ok_or(name)) {
            None => events.extend(letters.map(InputEvent::Typed)),
            Some(Ok(key)) => events.extend(letters.map(|letter| InputEvent::KeyCap { key, letter })),
            Some(Err(name)) => return Err(place.key("key_cap").error(format!("there is no key `{name}`"))),
        }
        events.extend(self.visible.map(|[min, max]| InputEvent::Visible { min: narrow(min), max: narrow(max) }));
        if let Some(name) = &self.event {
            let connect = |connected| InputEvent::Gamepad { gamepad, connected };
            let known =
                [InputEvent::MouseGone, InputEvent::ReleaseAll, InputEvent::SaveFailed, connect(true), connect(false)];
            let unknown = || place.key("event").error(format!("there is no event `{name}`")).suggest(name, EVENTS);
            events.push(known[EVENTS.iter().position(|it| it == name).ok_or_else(unknown)?]);
        }
        all.extend(events.into_iter().map(|event| (self.tick, event)));
        all.extend(press.zip(self.held_for).map(|(it, ticks)| ((self.tick + ticks).min(MOST_TICKS), set(it, false))));
        Ok(())
    }
}

/// A control, or else the first that is bound to the action of this name.
fn control(name: &str, place: Place, input: &InputSettings) -> Result<Control, Diagnostic> {
    let of_action = || Control::named(input.actions.iter().find(|it| it.id == name)?.bindings.first()?);
    Control::named(name).or_else(of_action).ok_or_else(|| {
        let known = Control::all().map(|it| it.name()).chain(input.actions.iter().map(|it| it.id.as_str()));
        place.error(format!("there is no key, button or bound action `{name}`")).suggest(name, known)
    })
}

impl Playthrough {
    /// Its input for as long as it runs, or else its mistakes. `input` is a pack's.
    pub fn tape(&self, file: &str, input: &InputSettings) -> Result<Tape, Vec<Diagnostic>> {
        let (mut events, place) = (Vec::new(), |key, index| Place::file(file).key(key).index(index));
        let gestures = self.input.iter().enumerate();
        let mut problems: Vec<_> =
            gestures.filter_map(|(index, it)| it.events(&place("input", index), input, &mut events).err()).collect();
        events.sort_by_key(|&(tick, _)| tick);
        let mut tape = Tape::default();
        events.into_iter().for_each(|(tick, event)| tape.add(tick, event));
        let last = self.expect.iter().filter_map(|it| it.tick).fold(tape.ticks(), u64::max);
        tape.resize(self.ticks.unwrap_or(last));
        for (index, _) in self.expect.iter().enumerate().filter(|(_, it)| it.tick > Some(tape.ticks())) {
            problems
                .push(place("expect", index).key("tick").error(format!("the test ends after tick {}", tape.ticks())));
        }
        if problems.is_empty() { Ok(tape) } else { Err(problems) }
    }
}
