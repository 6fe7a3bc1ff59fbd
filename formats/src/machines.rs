//! Compiled state machines: what the bytecode and the runtime agree on.
//!
//! All that a machine is during a run lies in hidden variables, side by side: columns of its graph's table for a local
//! machine, and shared slots for a global one. So it is cloned, hashed, kept and restarted like any variable. Bytecode
//! moves the local machines on, and the runtime the global ones.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use spindle_vm::{Kind, Slot, StateHasher};

/// The machines' phase of a tick is one sweep for each of these, in this order. Each has `delta` as its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Guards are asked, and each machine chooses a transition.
    Decide,
    Exit,
    Enter,
    Tick,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Decide, Self::Exit, Self::Enter, Self::Tick];
    pub const ARGUMENTS: &[Kind] = &[Kind::Float];

    pub const fn event(self) -> &'static str {
        match self {
            Self::Decide => "on_state.decide",
            Self::Exit => "on_state.exit",
            Self::Enter => "on_state.enter",
            Self::Tick => "on_state.tick",
        }
    }
}

/// The hidden variables that every machine has. Its flags follow them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    State,
    /// How long it has been in its state: the only float.
    Seconds,
    /// Its [`Progress`].
    Progress,
    /// The state that it is changing to, or last changed to.
    Next,
    /// The state whose `exit` or `enter` is being heard in this stage, or [`NO_STATE`].
    Heard,
    /// The state that `set_state` has asked for, or [`NO_STATE`].
    Asked,
}

impl Cell {
    pub const ALL: [Self; 6] = [Self::State, Self::Seconds, Self::Progress, Self::Next, Self::Heard, Self::Asked];

    pub fn slot(self, first: u16) -> u16 {
        first + self as u16
    }
}

/// How far a change of state has come. A behavior can stop hearing between any two stages, and goes on from here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Settled,
    /// The old state's `exit` is still to be heard.
    Chosen,
    /// The next state is still to be entered. A machine begins so.
    Left,
}

pub const NO_STATE: Slot = 0;

/// What stands for a state in a slot. It follows from the name alone, so the order of the states never shows.
pub fn state_code(name: &str) -> Slot {
    let mut hasher = StateHasher::default();
    hasher.text(name);
    (hasher.finish() >> 1).max(NO_STATE + 1)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// The slot of its first [`Cell`].
    pub first: u16,
    /// The slots that say that a trigger has fired or that a guard holds. Each decision clears them.
    pub flags: Range<u16>,
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transition {
    /// Without it, every state but `to`.
    pub from: Option<Slot>,
    pub to: Slot,
    /// The least value of [`Cell::Seconds`].
    pub seconds: Option<f64>,
    /// The flag of its trigger.
    pub trigger: Option<u16>,
    /// In a global machine, the flag that its guards set.
    pub guard: Option<u16>,
}

impl Machine {
    /// Whether all its slots lie among these, and are of the right kinds.
    pub(crate) fn fits(&self, slots: &[spindle_vm::Variable]) -> bool {
        let is = |slot: u16, kind| slots.get(usize::from(slot)).is_some_and(|it| it.initial.kind == kind);
        let kind = |cell| if cell == Cell::Seconds { Kind::Float } else { Kind::Int };
        let mut flags = self.transitions.iter().flat_map(|it| [it.trigger, it.guard]).flatten();
        self.first.checked_add(Cell::ALL.len() as u16) == Some(self.flags.start)
            && Cell::ALL.into_iter().all(|cell| is(cell.slot(self.first), kind(cell)))
            && self.flags.clone().all(|flag| is(flag, Kind::Int))
            && flags.all(|flag| self.flags.contains(&flag))
    }
}
