//! How presses and the pointer work the widgets, and which presses the UI takes.

use glam::DVec2;
use spindle_formats::input::{Control, MouseButton};
use spindle_vm::StateHasher;

use super::editing::{self, Edit};
use super::parts::{Widget, share};
use super::{focus, menu_of, tell, usable};
use crate::input::{Reach, Source, pointer};
use crate::picture::Depth;
use crate::state::State;
use crate::world::ObjectKey;

/// How long a key is held before it repeats, and how long from then to each next time, in seconds.
const REPEAT_DELAY: f64 = 0.4;
const REPEAT_INTERVAL: f64 = 0.07;

/// What a key or a button of a gamepad does to the widget that has the focus.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Command {
    Move(DVec2),
    Next,
    Accept,
    Cancel,
    Edit(Edit),
    /// A key that types, or does nothing.
    Swallow,
}

const COMMANDS: [(&str, Command); 7] = [
    ("ui_left", Command::Move(DVec2::NEG_X)),
    ("ui_right", Command::Move(DVec2::X)),
    ("ui_up", Command::Move(DVec2::NEG_Y)),
    ("ui_down", Command::Move(DVec2::Y)),
    ("ui_next", Command::Next),
    ("ui_accept", Command::Accept),
    ("ui_cancel", Command::Cancel),
];

/// A control that is held, and does its command again and again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Repeat {
    source: Source,
    command: Command,
    ticks_left: u32,
}

impl Repeat {
    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        self.source.hash(hasher);
        hasher.int(self.ticks_left.into());
    }
}

fn ticks(state: &State, seconds: f64) -> u32 {
    libm::round(seconds * f64::from(state.game.pack().settings.ticks_per_second)).max(1.0) as u32
}

/// The panel or widget in front at a point of the screen.
pub(crate) fn solid_at(State { ui, world, input, .. }: &mut State, point: DVec2) -> Option<ObjectKey> {
    ui.roster.solids_at(world, point, input.lens).hit().max_by_key(|&key| Depth::of(world, key))
}

/// The widget that a press at a point would work. A panel that is part of one counts as that.
fn widget_at(state: &mut State, point: DVec2) -> Option<ObjectKey> {
    let solid = solid_at(state, point)?;
    let mut lineage = state.world.lineage(solid);
    lineage.find(|&key| Widget::of(&state.world.parts, key).is_some()).filter(|&key| usable(state, key).is_some())
}

pub(crate) fn begin_tick(state: &mut State) {
    if state.world.parts.elements.len() == 0 && state.ui.told.is_none() {
        return;
    }
    focus::refresh(state);
    state.ui.hover = state.input.mouse.and_then(|point| widget_at(state, point));
    if let Some(repeat) = state.ui.repeat.take().filter(|_| state.ui.focus.is_some()) {
        let is_due = repeat.ticks_left == 1;
        let ticks_left = if is_due { ticks(state, REPEAT_INTERVAL) } else { repeat.ticks_left - 1 };
        state.ui.repeat = Some(Repeat { ticks_left, ..repeat });
        if is_due {
            obey(state, repeat.source, repeat.command);
        }
    }
}

fn command(state: &State, source: Source) -> Option<Command> {
    let widget = state.ui.focus?;
    let bound = COMMANDS.iter().find(|(action, _)| state.input.drives(&state.game, source, action)).map(|it| it.1);
    let is_typing = editing::field(state).is_some();
    let command = match source.control {
        // Letters and the space bar are bound to the UI's actions too, but here they type.
        Control::Key(key) if is_typing => match key.name() {
            "up" | "down" | "tab" | "enter" | "escape" => bound,
            _ => Some(Edit::of(key).map_or(Command::Swallow, Command::Edit)),
        },
        _ => bound,
    };
    // What canceling means in a menu is up to its graphs.
    command.filter(|&it| it != Command::Cancel || menu_of(&state.world, widget).is_none())
}

/// Whether the UI would take a press of this control, so that a stick which is on its way there moves nothing else.
pub(crate) fn claims(state: &State, source: Source) -> bool {
    command(state, source).is_some()
}

/// Offers a press to the UI. If that takes it, this is whom it still counts for.
pub(crate) fn press(state: &mut State, source: Source) -> Option<Reach> {
    if state.world.parts.elements.len() == 0 {
        return None;
    }
    focus::refresh(state);
    if let Some(point) = state.input.point_of(source) {
        return press_at(state, source, point);
    }
    let command = command(state, source)?;
    let repeats = matches!(command, Command::Move(_) | Command::Next | Command::Edit(_));
    state.ui.repeat = repeats.then(|| Repeat { source, command, ticks_left: ticks(state, REPEAT_DELAY) });
    Some(obey(state, source, command).unwrap_or(Reach::Nobody))
}

fn obey(state: &mut State, source: Source, command: Command) -> Option<Reach> {
    let key = state.ui.focus?;
    let is_in_menu = menu_of(&state.world, key).is_some();
    match (command, usable(state, key)?) {
        (Command::Move(way), Widget::Slider) if way.x != 0.0 => {
            slide(state, key, state.world.parts.sliders.get(key)?.nudged(way.x));
        }
        (Command::Move(way), _) => focus::move_to(state, Some(focus::toward(state, key, way)?)),
        (Command::Next, _) => focus::move_to(state, Some(focus::next(state, key, state.input.is_shift_down())?)),
        (Command::Accept, Widget::TextField) => {
            tell(state, key, "on_text_field.submitted", None);
            focus::move_to(state, is_in_menu.then_some(key));
        }
        (Command::Accept, widget) => {
            let reach = grip(state, source, key);
            activate(state, key, widget);
            return reach;
        }
        (Command::Cancel, _) => focus::move_to(state, None),
        (Command::Edit(edit), _) => editing::apply(state, edit),
        (Command::Swallow, _) => {}
    }
    None
}

fn press_at(state: &mut State, source: Source, point: DVec2) -> Option<Reach> {
    let is_main = matches!(source.control, Control::Touch | Control::Mouse(MouseButton::LEFT));
    let target = widget_at(state, point).filter(|_| is_main);
    let is_loose = |key| menu_of(&state.world, key).is_none();
    if is_main && state.ui.focus.is_some_and(|focus| is_loose(focus) && Some(focus) != target) {
        focus::move_to(state, None);
    }
    let Some(key) = target else { return solid_at(state, point).map(|_| Reach::Nobody) };
    // A click on the HUD leaves the keys to the game.
    if menu_of(&state.world, key).is_some() && usable(state, key) != Some(Widget::TextField) {
        focus::move_to(state, Some(key));
    }
    let reach = grip(state, source, key);
    drag(state, key, point);
    reach.or(Some(Reach::Nobody))
}

/// Returns whom the press counts for, if the widget is a button that holds an action down.
fn grip(state: &mut State, source: Source, key: ObjectKey) -> Option<Reach> {
    state.ui.grips.push((source, key));
    let action = state.world.parts.buttons.get(key)?.action.0;
    tell(state, key, "on_button.pressed", None);
    action.map(Reach::Only)
}

fn drag(state: &mut State, key: ObjectKey, point: DVec2) -> Option<()> {
    let x = pointer::local(&state.world, state.input.lens, key, point)?.x;
    match usable(state, key)? {
        Widget::Slider => {
            let [left, right] = state.ui.skin.track(state.world.parts.elements.get(key)?.area());
            slide(state, key, state.world.parts.sliders.get(key)?.value_at(share(x, left, right)));
        }
        Widget::TextField => editing::click(state, key, x),
        Widget::Button | Widget::Toggle => {}
    }
    Some(())
}

fn slide(state: &mut State, key: ObjectKey, value: f64) {
    if let Some(slider) = state.world.parts.sliders.get_mut(key).filter(|it| it.value != value && value.is_finite()) {
        slider.value = value;
        tell(state, key, "on_slider.changed", Some(value.to_bits()));
    }
}

fn activate(state: &mut State, key: ObjectKey, widget: Widget) {
    match (widget, state.world.parts.toggles.get_mut(key)) {
        (Widget::Button, _) => tell(state, key, "on_button.clicked", None),
        (Widget::Toggle, Some(toggle)) => {
            toggle.on = !toggle.on;
            let on = toggle.on;
            tell(state, key, "on_toggle.changed", Some(on.into()));
        }
        _ => {}
    }
}

/// The mouse or a finger has moved.
pub(crate) fn moved(state: &mut State, is_its: impl Fn(Source) -> bool, point: DVec2) {
    match state.ui.grips.iter().find(|&&(source, _)| is_its(source)) {
        Some(&(_, key)) => _ = drag(state, key, point),
        None => widget_at(state, point).into_iter().for_each(|widget| focus::follow_pointer(state, widget)),
    }
    state.ui.hover = state.input.mouse.and_then(|point| widget_at(state, point));
}

/// A control comes up. `point` is where, for the mouse or a finger that the player has lifted.
pub(crate) fn release(state: &mut State, source: Source, point: Option<DVec2>) {
    state.ui.repeat.take_if(|repeat| repeat.source == source);
    let Some(index) = state.ui.grips.iter().position(|it| it.0 == source) else { return };
    let (_, key) = state.ui.grips.remove(index);
    if state.world.parts.buttons.get(key).is_some() {
        tell(state, key, "on_button.released", None);
    }
    if let Some(widget) = usable(state, key).filter(|_| point.and_then(|point| widget_at(state, point)) == Some(key)) {
        activate(state, key, widget);
    }
}

pub(crate) fn typed(state: &mut State, letter: char) {
    // The key that has moved the focus here may be a letter, and still be held.
    if !state.ui.repeat.is_some_and(|repeat| matches!(repeat.command, Command::Move(_))) {
        editing::apply(state, Edit::Insert(letter));
    }
}
