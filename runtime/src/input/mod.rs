//! What the player holds down, and what that means for each action.
//!
//! A tick's events are taken one at a time (`route`), so that whoever hears a press can keep it from those after.

mod bindings;
mod nodes;
pub(crate) mod pointer;
mod restore;
mod route;
mod targets;

use std::collections::VecDeque;

use glam::DVec2;
use smallvec::SmallVec;
use spindle_formats::AssetKind;
use spindle_formats::input::{Control, Device, Key};
use spindle_vm::StateHasher;

pub use spindle_formats::input::InputEvent;

pub(crate) use nodes::{events, nodes};
pub(crate) use route::{begin_tick, route_next};
pub(crate) use targets::Targets;

use crate::camera::Lens;
use crate::game::Game;
use crate::picture::Area;
use crate::world::{ObjectKey, World};
use bindings::Listener;
use pointer::Touched;

/// A control of one gamepad, or one finger. For all else the unit is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub control: Control,
    pub unit: u8,
}

impl Source {
    pub(crate) fn hash(self, hasher: &mut StateHasher) {
        hasher.text(self.control.name());
        hasher.int(self.unit.into());
    }
}

/// Whom a press counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// It is still on its way to the actions.
    Offered,
    All,
    /// A button of the UI has taken it, and holds this action down with it.
    Only(u32),
    /// It has been taken.
    Nobody,
}

/// A control that is off its rest, or has been pressed in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Held {
    source: Source,
    value: f64,
    down: bool,
    /// It went down in this tick. If it is up again already, it still counts as held for the tick.
    fresh: bool,
    reach: Reach,
}

impl Held {
    fn is_tap(&self) -> bool {
        self.fresh && !self.down
    }

    fn counts(&self) -> bool {
        self.down || self.fresh
    }
}

#[derive(Clone, Debug, Default)]
struct Action {
    /// Its place among the pack's.
    index: u32,
    controls: SmallVec<[Control; 8]>,
    gamepad: Option<u8>,
    dead_zone: f64,
    /// As `on_action` has last told it.
    down: bool,
    pressed: bool,
    released: bool,
    held: bool,
    /// How far the furthest of its controls is pressed, with no regard to the dead zone.
    tilt: f64,
}

impl Action {
    fn is_bound_to(&self, Source { control, unit }: Source) -> bool {
        self.controls.contains(&control)
            && (control.device() != Device::Gamepad || self.gamepad.is_none_or(|only| only == unit))
    }

    fn is_driven_by(&self, held: &Held) -> bool {
        match held.reach {
            Reach::Only(action) => action == self.index,
            Reach::All | Reach::Offered => self.is_bound_to(held.source),
            Reach::Nobody => false,
        }
    }

    fn drivers<'a>(&self, held: &'a [Held]) -> impl Iterator<Item = &'a Held> {
        held.iter().filter(|it| it.reach != Reach::Offered && self.is_driven_by(it))
    }

    /// Works out how far it is pressed, and returns whether a control holds it down.
    fn measure(&mut self, held: &[Held]) -> bool {
        let counts = self.drivers(held).any(Held::counts);
        let tilt = self.drivers(held).map(|it| if it.is_tap() { 1.0 } else { it.value }).fold(0.0, f64::max);
        (self.held, self.tilt) = (counts, tilt);
        self.drivers(held).any(|it| it.down)
    }

    fn strength(&self) -> f64 {
        beyond(self.tilt, self.dead_zone)
    }
}

/// Stretches what lies beyond a dead zone to go from 0 to 1.
fn beyond(tilt: f64, dead_zone: f64) -> f64 {
    if tilt > dead_zone { ((tilt - dead_zone) / (1.0 - dead_zone)).min(1.0) } else { 0.0 }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    /// What is left of this tick's events.
    queue: VecDeque<InputEvent>,
    held: SmallVec<[Held; 16]>,
    /// In the order of the pack's.
    actions: Vec<Action>,
    /// The press that is being heard.
    hearing: Option<Source>,
    /// The flows that wait for the next press.
    listeners: Vec<Listener>,
    /// Counts those waits, which gives each its signal.
    waits: i64,
    last_press: Option<Source>,
    /// What was used last.
    pub device: Device,
    /// A bit for each gamepad's number.
    gamepads: u16,
    key_caps: Vec<(Key, char)>,
    /// Where the mouse or the first finger is or last was, on the screen.
    pointer: DVec2,
    /// Where the mouse is, while it is over the game.
    pub mouse: Option<DVec2>,
    /// The fingers, in the order that they came down.
    fingers: SmallVec<[(u8, DVec2); 10]>,
    /// The part of the screen that the player sees.
    pub screen: Area,
    /// The camera as the last tick left it, which is what the player has aimed by.
    pub lens: Lens,
    /// Whether the pointer is on a panel or a widget.
    is_over_ui: bool,
    touched: Touched,
}

impl Input {
    pub(crate) fn new(game: &Game) -> Self {
        let settings = &game.pack().settings.input;
        let actions = (0..).zip(&settings.actions).map(|(index, action)| Action {
            index,
            controls: bindings::controls(&action.bindings),
            gamepad: action.gamepad,
            dead_zone: action.dead_zone.unwrap_or(settings.dead_zone),
            ..Action::default()
        });
        let screen = Area::sized(DVec2::ZERO, game.pack().settings.window_size.map(f64::from).into());
        let lens = Lens { center: screen.center(), zoom: 1.0, rotation: 0.0, size: screen.size() };
        Self { actions: actions.collect(), screen, lens, ..Self::default() }
    }

    /// Forgets the last tick's presses, and queues this one's events.
    fn begin_tick(&mut self, events: &[InputEvent]) {
        self.queue.extend(events);
        self.held.retain(|it| !it.is_tap());
        self.held.iter_mut().for_each(|it| it.fresh = false);
        for action in self.actions.iter_mut().filter(|it| it.held || it.released) {
            (action.pressed, action.released) = (false, false);
            action.measure(&self.held);
        }
    }

    fn find(&mut self, source: Source) -> Option<&mut Held> {
        self.held.iter_mut().find(|it| it.source == source && !it.is_tap())
    }

    /// Whether a control is down, and has not been taken.
    fn is_held(&self, control: Control) -> bool {
        self.held.iter().any(|it| it.source.control == control && it.counts() && it.reach == Reach::All)
    }

    pub(crate) fn is_shift_down(&self) -> bool {
        self.held.iter().any(|it| it.down && matches!(it.source.control.name(), "left_shift" | "right_shift"))
    }

    /// Whether a control is bound to the action with this id.
    pub(crate) fn drives(&self, game: &Game, source: Source, action: &str) -> bool {
        game.find(AssetKind::Action, action).is_some_and(|index| self.actions[index as usize].is_bound_to(source))
    }

    /// Where on the screen a finger is, or the mouse that a button belongs to.
    pub(crate) fn point_of(&self, source: Source) -> Option<DVec2> {
        match source.control {
            Control::Mouse(_) => self.mouse,
            Control::Touch => self.fingers.iter().find(|it| it.0 == source.unit).map(|it| it.1),
            Control::Key(_) | Control::Pad(_) => None,
        }
    }

    /// Whether the press that is being heard has been taken.
    pub(crate) fn is_taken(&self) -> bool {
        self.held.iter().any(|it| Some(it.source) == self.hearing && it.down && it.reach == Reach::Nobody)
    }

    /// Takes this tick's presses of an action, or else the one that is being heard.
    fn take(&mut self, action: Option<u32>) {
        let action = action.map(|index| &self.actions[index as usize]);
        for held in self.held.iter_mut().filter(|it| it.fresh) {
            let drives = |action: &Action| action.is_driven_by(held);
            if action.map_or(held.down && Some(held.source) == self.hearing, drives) {
                held.reach = Reach::Nobody;
            }
        }
        self.resettle();
    }

    /// Brings the actions up to date after a change that is no press and no release.
    fn resettle(&mut self) {
        for action in &mut self.actions {
            let was_held = action.held;
            action.down = action.measure(&self.held);
            let is_fresh = action.drivers(&self.held).any(|it| it.fresh);
            action.pressed &= is_fresh;
            action.released &= action.held || !was_held;
        }
    }

    /// Brings the actions up to date, and tells `changed` of each that goes down or up.
    fn settle(&mut self, mut changed: impl FnMut(u32, bool)) {
        for action in &mut self.actions {
            let down = action.measure(&self.held);
            if std::mem::replace(&mut action.down, down) != down {
                action.pressed |= down;
                action.released |= !down;
                changed(action.index, down);
            }
        }
    }

    /// For an object that leaves the world.
    pub(crate) fn remove(&mut self, object: ObjectKey) {
        self.touched.targets.remove(object);
    }

    pub(crate) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        for count in [self.queue.len(), self.held.len(), self.listeners.len(), self.key_caps.len(), self.fingers.len()]
        {
            hasher.count(count);
        }
        for held in &self.held {
            held.source.hash(hasher);
            hasher.float(held.value);
            [held.down, held.fresh, held.reach == Reach::All].into_iter().for_each(|it| hasher.bool(it));
        }
        for action in &self.actions {
            hasher.count(action.controls.len());
            action.controls.iter().for_each(|control| hasher.text(control.name()));
            [action.down, action.pressed, action.released].into_iter().for_each(|it| hasher.bool(it));
        }
        hasher.int(self.waits as u64);
        self.listeners.iter().for_each(|listener| listener.hash(hasher));
        self.hearing.into_iter().chain(self.last_press).for_each(|source| source.hash(hasher));
        self.touched.hash(world, hasher);
        hasher.text(self.device.name());
        hasher.int(self.gamepads.into());
        for &(key, letter) in &self.key_caps {
            hasher.text(key.name());
            hasher.int(letter.into());
        }
        hasher.bool(self.mouse.is_some());
        let places = self.fingers.iter().map(|&(_, place)| place).chain(self.mouse).chain([
            self.pointer,
            self.screen.min,
            self.screen.max,
        ]);
        places.flat_map(|place| place.to_array()).for_each(|half| hasher.float(half));
    }
}
