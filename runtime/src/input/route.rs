//! Who gets a press: a flow that waits for one, then the UI, then the object under the pointer, then the actions.

use glam::{DVec2, Vec2};
use spindle_formats::AssetKind;
use spindle_formats::input::{Control, Device, MOST_GAMEPADS};

use super::{Held, InputEvent, Reach, Source, pointer};
use crate::agenda::Delivery;
use crate::camera::Lens;
use crate::picture::Area;
use crate::state::State;
use crate::ui;

/// How far a stick or a trigger goes to be pressed, and how far back to be released. The gap keeps it from chattering.
const PRESS: f64 = 0.5;
const RELEASE: f64 = 0.4;
const MOST_FINGERS: usize = 10;

/// Queues a tick's events, and has the UI and the pointer catch up with what the last tick has changed.
pub(crate) fn begin_tick(state: &mut State, events: &[InputEvent]) {
    state.input.begin_tick(events);
    state.input.drop_ended_listeners(&state.behaviors.store);
    state.input.lens = Lens::of(&state.world);
    ui::begin_tick(state);
    if events.is_empty() {
        pointer::hover(state);
    }
}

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
        InputEvent::Typed(letter) => ui::typed(state, letter),
        InputEvent::Mouse { button, down } => set(state, single(Control::Mouse(button)), down.into()),
        InputEvent::MouseMoved { position } => {
            input.pointer = place(position);
            // A window that opens under a resting mouse has not seen it move.
            if input.mouse.replace(input.pointer).is_some_and(|before| before != input.pointer) {
                moved(state, |source| matches!(source.control, Control::Mouse(_)), place(position));
            }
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
        InputEvent::Visible { min, max } => input.screen = Area { min: place(min), max: place(max).max(place(min)) },
        InputEvent::ReleaseAll => {
            if !let_go(state, event, |_| true) {
                state.input.fingers.clear();
            }
        }
    }
    // The mouse comes over an object before it presses on it, and is looked at only once for many moves.
    if matches!(state.input.queue.front(), None | Some(InputEvent::Mouse { .. })) {
        pointer::hover(state);
    }
    true
}

fn moved(state: &mut State, is_its: impl Fn(Source) -> bool + Copy, point: DVec2) {
    ui::moved(state, is_its, point);
    pointer::moved(state, is_its, point);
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
    let (source, before) =
        (Source { control: Control::Touch, unit: finger }, std::mem::replace(&mut fingers[index].1, position));
    state.input.pointer = fingers[0].1;
    if before != position {
        moved(state, |other| other == source, position);
    }
    set(state, source, down.into());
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
    release(state, source, false);
    set(state, source, 0.0);
    true
}

fn set(state: &mut State, source: Source, value: f64) {
    let resting = if value > 0.0 && ui::claims(state, source) { Reach::Nobody } else { Reach::All };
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
            held.extend((value > 0.0).then_some(Held { value, fresh: false, reach: resting, ..tap }));
            if was.down {
                release(state, source, true);
                return announce(state, (was.reach == Reach::All).then_some(source.control), false);
            }
        }
    }
    announce(state, None, false);
}

fn press(state: &mut State, source: Source) {
    let input = &mut state.input;
    (input.hearing, input.last_press, input.device) = (Some(source), Some(source), source.control.device());
    let is_awaited = input.give_to_listeners(source, &mut state.behaviors.store);
    let reach = if is_awaited { Some(Reach::Nobody) } else { ui::press(state, source) };
    match (reach, state.input.point_of(source)) {
        (Some(reach), _) => {
            state.input.find(source).into_iter().for_each(|held| held.reach = reach);
            announce(state, None, true);
        }
        (None, Some(point)) => pointer::press(state, source, point),
        (None, None) => {}
    }
}

/// Lets go of the widget or the object that a control holds. That is a click only where it `is_meant` by the player.
fn release(state: &mut State, source: Source, is_meant: bool) {
    let point = state.input.point_of(source);
    ui::release(state, source, point.filter(|_| is_meant));
    pointer::release(state, source, point.unwrap_or(state.input.pointer), is_meant && point.is_some());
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
