//! The nodes about state machines.

use spindle_formats::Type::{Bool, Float, Text};
use spindle_formats::nodes::{MachineSetting, SettingKind};

use super::{Construct, Word, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum MachineWord {
    OnState,
    Guard,
    Trigger,
    SetState,
    InState,
    GetState,
}

impl MachineWord {
    /// Whether its machine can be that of a behavior on another object.
    pub(in crate::graphs) fn reaches_objects(self) -> bool {
        !matches!(self, Self::OnState | Self::Guard)
    }
}

const MACHINE: (&str, SettingKind) = ("machine", SettingKind::Machine(MachineSetting::Anywhere));
const NEARBY: (&str, SettingKind) = ("machine", SettingKind::Machine(MachineSetting::Nearby));
const STATE: (&str, SettingKind) = ("state", SettingKind::Machine(MachineSetting::State));
const TRIGGER: (&str, SettingKind) = ("name", SettingKind::Machine(MachineSetting::Trigger));
const TRANSITION: (&str, SettingKind) = ("transition", SettingKind::Machine(MachineSetting::Transition));

#[rustfmt::skip]
pub(super) static WORDS: &[Word] = &[
    word("Machines", "on_state", Construct::Machine(MachineWord::OnState),
        "Runs when a machine enters the state, in every tick that it is in it, and when it leaves it.")
        .settings(&[NEARBY, STATE]).ports(&[], &[("delta", Some(Float))]).flows(&["enter", "tick", "exit"])
        .search(&["state machine", "fsm", "enter", "exit"]),
    word("Machines", "guard", Construct::Machine(MachineWord::Guard),
        "Lets a machine take the transition only while the condition holds. Of several guards, one is enough.")
        .settings(&[NEARBY, TRANSITION]).ports(&[("condition", Some(Bool))], &[])
        .search(&["state machine", "fsm", "transition", "when"]),
    word("Machines", "trigger", Construct::Machine(MachineWord::Trigger),
        "Opens the transitions that are `on` this name, for the machine's next decision.")
        .settings(&[MACHINE, TRIGGER]).ports(&[], &[]).flows(&["out"])
        .search(&["state machine", "fsm", "transition", "fire", "send"]),
    word("Machines", "set_state", Construct::Machine(MachineWord::SetState),
        "Has a machine go to the state at its next decision, whatever its transitions say, unless it is there.")
        .settings(&[MACHINE, STATE]).ports(&[], &[]).flows(&["out"]).search(&["state machine", "fsm", "go to", "change"]),
    word("Machines", "in_state", Construct::Machine(MachineWord::InState), "Whether a machine is in the state.")
        .settings(&[MACHINE, STATE]).ports(&[], &[("result", Some(Bool))]).search(&["state machine", "fsm", "is"]),
    word("Machines", "get_state", Construct::Machine(MachineWord::GetState),
        "The name of a machine's state, and for how many seconds it has been in it.")
        .settings(&[MACHINE]).ports(&[], &[("state", Some(Text)), ("seconds", Some(Float))])
        .search(&["state machine", "fsm", "current", "time"]),
];
