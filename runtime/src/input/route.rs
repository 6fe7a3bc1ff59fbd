//! Who gets a press: a flow that waits for one, then the UI, then the object under the pointer, then the actions.

use glam::{DVec2, Vec2};
use spindle_formats::AssetKind;
use spindle_formats::input::{Control, Device, MOST_GAMEPADS};

use super::{Held, InputEvent, Reach, Source};
use crate::agenda::Delivery;
use crate::state::State;

/// How far a stick or a trigger goes to be pressed, and how far back to be released. The gap keeps it from chattering.
const PRESS: f64 = 0.5;
const RELEASE: f64 = 0.4;
const MOST_FINGERS: usize = 10;

/// Takes the tick's input one step further, and puts what is to be heard on the agenda. Returns whether there was any.
pub(crate) fn route_next(state: &mut State) -> bool {
    let input = &mut state.input;
    if let Some(held) = input.hearing.and_then(|source| input.find(source)).filter(|it| it.reach == Reach::Offered) {
        held.reach = Reach::All;
        let source = held.source;
        announce(state, Some(source.control), true);
        return true;
    }
    input.hearing = None;
    let Some(event) = input.queue.pop_front() else { return false };
    let single = |control| Source { control, unit: 0 };
    match event {
        InputEvent::Key { key, down } => set(state, single(Control::Key(key)), down.into()),
        InputEvent::KeyCap { key, letter } => {
            input.key_caps.retain(|&(other, _)| other != key);
            input.key_caps.push((key, letter));
        }
        InputEvent::Typed(_) => {}
        InputEvent::Mouse { button, down } => set(state, single(Control::Mouse(button)), down.into()),
        InputEvent::MouseMoved { position } => {
            input.pointer = place(position);
            input.mouse = Some(input.pointer);
        }
        InputEvent::MouseGone => input.mouse = None,
        InputEvent::Touch { finger, position, down } => touch(state, finger, place(position), down),
        InputEvent::Gamepad { gamepad: gamepad @ 1..=MOST_GAMEPADS, connected } => {
            let is_its = |source: Source| source.control.device() == Device::Gamepad && source.unit == gamepad;
            if connected || !let_go(state, event, is_its) {
                connect(state, gamepad, connected);
            }
        }
        InputEvent::Pad { gamepad: unit @ 1..=MOST_GAMEPADS, control, value } => {
            let value = if value > 0.0 { value.min(1.0) } else { 0.0 };
            set(state, Source { control: Control::Pad(control), unit }, value.into());
        }
        InputEvent::Gamepad { .. } | InputEvent::Pad { .. } => {}
        InputEvent::SaveFailed => {
            state.agenda.now.extend(state.game.event(crate::saving::FAILED, "").map(Delivery::ToAll))
        }
        InputEvent::ReleaseAll => {
            if !let_go(state, event, |_| true) {
                state.input.fingers.clear();
            }
        }
    }
    true
}

/// A recording can hold any numbers.
fn place(position: [f32; 2]) -> DVec2 {
    Some(Vec2::from(position)).filter(|it| it.is_finite()).unwrap_or_default().as_dvec2()
}

fn touch(state: &mut State, finger: u8, position: DVec2, down: bool) {
    let fingers = &mut state.input.fingers;
    let index = fingers.iter().position(|&(it, _)| it == finger).unwrap_or(fingers.len());
    if index == fingers.len() {
        if !down || index == MOST_FINGERS {
            return;
        }
        fingers.push((finger, position));
    }
    fingers[index].1 = position;
    state.input.pointer = fingers[0].1;
    set(state, Source { control: Control::Touch, unit: finger }, down.into());
    if !down {
        state.input.fingers.remove(index);
    }
}

fn connect(state: &mut State, gamepad: u8, connected: bool) {
    if (state.input.gamepads & 1 << gamepad != 0) != connected {
        state.input.gamepads ^= 1 << gamepad;
        let event = state.game.event(if connected { "on_gamepad.connected" } else { "on_gamepad.disconnected" }, "");
        state.agenda.now.extend(event.map(Delivery::ToAll));
    }
}

/// Releases one of the controls that `event` lets go of, and has it come again for the next. Returns whether there was one.
fn let_go(state: &mut State, event: InputEvent, concerns: impl Fn(Source) -> bool) -> bool {
    let Some(&Held { source, .. }) = state.input.held.iter().find(|it| !it.is_tap() && concerns(it.source)) else {
        return false;
    };
    state.input.queue.push_front(event);
    set(state, source, 0.0);
    true
}

fn set(state: &mut State, source: Source, value: f64) {
    let held = &mut state.input.held;
    let index = held.iter().position(|it| it.source == source && !it.is_tap());
    let was = index.map(|index| held.remove(index));
    let was = was.unwrap_or(Held { source, value: 0.0, down: false, fresh: false, reach: Reach::All });
    match (was.down, value >= if was.down { RELEASE } else { PRESS }) {
        (true, true) => held.push(Held { value, ..was }),
        (false, true) => {
            held.push(Held { value, down: true, fresh: true, reach: Reach::Offered, ..was });
            return press(state, source);
        }
        (_, false) => {
            let tap = Held { value: 0.0, down: false, ..was };
            if was.fresh && !held.contains(&tap) {
                held.push(tap);
            }
            held.extend((value > 0.0).then_some(Held { value, fresh: false, reach: Reach::All, ..tap }));
            if was.down {
                return announce(state, (was.reach == Reach::All).then_some(source.control), false);
            }
        }
    }
    announce(state, None, false);
}

fn press(state: &mut State, source: Source) {
    let input = &mut state.input;
    (input.hearing, input.last_press, input.device) = (Some(source), Some(source), source.control.device());
    if input.give_to_listeners(source, &mut state.behaviors.store) {
        input.take(None);
    }
}

/// Has the graphs hear of a key, if the control is one, and of the actions that have gone down or up.
fn announce(State { game, input, agenda, .. }: &mut State, control: Option<Control>, down: bool) {
    let first = agenda.now.len();
    let mut tell = |name: &str, topic: &str| {
        let Some(event) = game.event(name, topic) else { return };
        agenda.now.extend(game.program().listeners(event).iter().map(|&graph| Delivery::Input { graph, event }));
    };
    if let Some(Control::Key(key)) = control {
        tell(if down { "on_key.pressed" } else { "on_key.released" }, key.name());
    }
    input.settle(|action, down| {
        tell(if down { "on_action.pressed" } else { "on_action.released" }, game.pack().id(AssetKind::Action, action));
    });
    // An early graph can take the press, under whichever name it hears of it.
    let graph = |delivery: &Delivery| if let Delivery::Input { graph, .. } = *delivery { Some(graph) } else { None };
    agenda.now.make_contiguous()[first..].sort_by_key(graph);
}
