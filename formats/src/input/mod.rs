//! Input actions: `[input]` in `spindle.toml`, and the actions that every project has.

mod controls;
mod event;
mod gestures;
mod tape;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use controls::{Control, Device, Key, MouseButton, PadControl};
pub use event::InputEvent;
pub use tape::Tape;

use crate::text::{Entries, Fields};
use crate::value::Value;

pub const MOST_ACTIONS: usize = 256;
/// For one action.
pub const MOST_BINDINGS: usize = 16;
/// They are numbered from 1.
pub const MOST_GAMEPADS: u8 = 8;
pub const WIDEST_DEAD_ZONE: f64 = 0.9;

/// What a player has changed: for an action's id, the names of its controls. It is kept between runs, so a name that
/// the game no longer knows is passed over.
pub type Bindings = BTreeMap<String, Vec<String>>;

/// The actions that every project has. Declaring one of these ids replaces it.
const BUILT_IN: &[(&str, &[&str])] = &[
    ("left", &["left", "a", "pad_left", "left_stick_left"]),
    ("right", &["right", "d", "pad_right", "left_stick_right"]),
    ("up", &["up", "w", "pad_up", "left_stick_up"]),
    ("down", &["down", "s", "pad_down", "left_stick_down"]),
    ("jump", &["space", "pad_a"]),
    ("action", &["e", "enter", "pad_x"]),
    ("pause", &["escape", "p", "pad_start"]),
    ("ui_left", &["left", "a", "pad_left", "left_stick_left"]),
    ("ui_right", &["right", "d", "pad_right", "left_stick_right"]),
    ("ui_up", &["up", "w", "pad_up", "left_stick_up"]),
    ("ui_down", &["down", "s", "pad_down", "left_stick_down"]),
    ("ui_accept", &["enter", "space", "pad_a"]),
    ("ui_cancel", &["escape", "pad_b"]),
    ("ui_next", &["tab"]),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputSettings {
    /// How far a stick or a trigger moves before it counts, from 0 to 1.
    pub dead_zone: f64,
    /// The declared ones. In a pack it is all, sorted by id.
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub id: String,
    pub name: Option<String>,
    /// The names of [`Control`]s, right or wrong.
    pub bindings: Vec<String>,
    pub dead_zone: Option<f64>,
    /// The only gamepad that drives it. Without one, all do.
    pub gamepad: Option<u8>,
}

impl Action {
    pub fn label(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.id)
    }
}

impl Default for InputSettings {
    fn default() -> Self {
        Self { dead_zone: 0.2, actions: Vec::new() }
    }
}

impl InputSettings {
    /// The ids of the declared actions and of the built-in ones, some of them twice.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().map(|action| action.id.as_str()).chain(BUILT_IN.iter().map(|&(id, _)| id))
    }

    /// The declared actions and the built-in ones, sorted by id.
    pub fn all_actions(&self) -> Vec<Action> {
        let built_in = BUILT_IN.iter().map(|&(id, bindings)| Action {
            id: id.into(),
            bindings: bindings.iter().map(|&name| name.into()).collect(),
            ..Action::default()
        });
        let by_id: BTreeMap<_, _> = built_in.chain(self.actions.clone()).map(|it| (it.id.clone(), it)).collect();
        by_id.into_values().collect()
    }

    pub(crate) fn is_valid(&self) -> bool {
        let is_zone = |zone| (0.0..=WIDEST_DEAD_ZONE).contains(&zone);
        let fits = |action: &Action| action.bindings.len() <= MOST_BINDINGS && action.dead_zone.is_none_or(is_zone);
        is_zone(self.dead_zone) && self.actions.len() <= MOST_ACTIONS + BUILT_IN.len() && self.actions.iter().all(fits)
    }

    pub(crate) fn read(&mut self, fields: &mut Fields) {
        fields.set("dead_zone", &mut self.dead_zone, |it| it.number(0.0..=WIDEST_DEAD_ZONE));
        let action = |fields: &mut Fields| Action {
            id: String::new(),
            name: fields.text("name"),
            bindings: fields.get("bindings", |it| it.ids(MOST_BINDINGS)).unwrap_or_default(),
            dead_zone: fields.get("dead_zone", |it| it.number(0.0..=WIDEST_DEAD_ZONE)),
            gamepad: fields.get("gamepad", |it| it.int(1..=MOST_GAMEPADS.into())),
        };
        let actions = fields.get("actions", |it| it.by_id(action)).unwrap_or_default();
        self.actions = actions.into_iter().map(|(id, action)| Action { id, ..action }).collect();
    }

    pub(crate) fn entries(&self) -> Entries {
        let actions: IndexMap<_, _> = self.actions.iter().map(|action| (action.id.clone(), action)).collect();
        let action = |action: &&Action| {
            (Entries::default().text("name", action.name.as_deref()))
                .list("bindings", &action.bindings, |name| name.as_str().into())
                .maybe("dead_zone", action.dead_zone.map(Value::number))
                .maybe("gamepad", action.gamepad.map(|number| Value::Int(number.into())))
                .into()
        };
        Entries::default()
            .unless("dead_zone", self.dead_zone, Self::default().dead_zone, Value::number)
            .map("actions", &actions, action)
    }
}
