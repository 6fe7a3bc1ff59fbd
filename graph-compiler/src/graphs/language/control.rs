//! The nodes that split, join, hold and remember flows, and those of functions, messages and chance.

use spindle_formats::Type::{Bool, Float, Int, Object, Text};
use spindle_formats::nodes::{DataSetting, SettingKind};

use super::{Construct, Word, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum ControlWord {
    Break,
    Switch,
    WaitUntil,
    Latch(Latch),
    SideBySide,
    Race,
    StartTask,
    Cancel,
    AddToVariable,
    OnChange,
    OnCall,
    Return,
    Call,
    Send(Audience),
    OnMessage,
    WaitForMessage,
    Random(Random),
}

/// The nodes that remember something for each behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum Latch {
    DoOnce,
    Gate,
    FlipFlop,
    Cooldown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum Audience {
    Object,
    Tag,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum Random {
    Int,
    Float,
    Chance,
    Weighted,
}

impl ControlWord {
    pub(in crate::graphs) fn is_event(self) -> bool {
        matches!(self, Self::OnChange | Self::OnCall | Self::OnMessage)
    }
}

const fn control(category: &'static str, kind: &'static str, control: ControlWord, doc: &'static str) -> Word {
    word(category, kind, Construct::Control(control), doc).ports(&[], &[]).flows(&["out"])
}

type Settings = &'static [(&'static str, SettingKind)];

const NAME: Settings = &[("name", SettingKind::Value(Text))];
const VARIABLE: Settings = &[("variable", SettingKind::Variable)];
const OWN_FUNCTION: Settings = &[("function", SettingKind::OwnFunction)];
const MESSAGE: Settings = &[("message", SettingKind::Data(DataSetting::Message))];

#[rustfmt::skip]
pub(super) static WORDS: &[Word] = &[
    control("Flow", "break", ControlWord::Break, "Leaves the innermost loop, and goes on at its `done`.")
        .flows(&[]).entries(&["in"]).search(&["loop", "stop", "exit"]),
    control("Flow", "switch", ControlWord::Switch,
        "Goes on at the output that is named like `value`, an int, a text or an enum, if that has a wire, and else at `default`.")
        .settings(const { &[("cases", SettingKind::Cases)] }).ports(&[("value", None)], &[]).flows(&["default"])
        .search(&["case", "match", "choose"]),
    control("Flow", "wait_until", ControlWord::WaitUntil,
        "Goes on as soon as the condition holds, which it asks now and then once a tick.")
        .ports(&[("condition", Some(Bool))], &[]).search(&["delay", "until", "await"]),
    control("Flow", "do_once", ControlWord::Latch(Latch::DoOnce), "Lets one flow pass, and no more until a `reset`.")
        .entries(&["in", "reset"]).search(&["first", "trigger once"]),
    control("Flow", "gate", ControlWord::Latch(Latch::Gate),
        "Lets flows pass while it is open. It begins open, unless `starts_closed` is set.")
        .settings(&[("starts_closed", SettingKind::Value(Bool))]).entries(&["in", "open", "close", "toggle"])
        .search(&["block", "allow", "valve"]),
    control("Flow", "flip_flop", ControlWord::Latch(Latch::FlipFlop), "Goes on at `a` and at `b` by turns.")
        .flows(&["a", "b"]).search(&["toggle", "alternate"]),
    control("Flow", "cooldown", ControlWord::Latch(Latch::Cooldown),
        "Lets a flow pass, and then sends those of the next `seconds` to `blocked`, or until a `reset`.")
        .ports(&[("seconds", Some(Float))], &[]).defaults(&[("seconds", 1.0)]).entries(&["in", "reset"])
        .flows(&["out", "blocked"]).search(&["rate", "throttle", "reload", "every"]),
    control("Flow", "side_by_side", ControlWord::SideBySide,
        "Runs its numbered outputs as flows of their own, and goes on at `done` when all have ended.")
        .flows(&["0", "1", "done"]).search(&["parallel", "together", "all", "join"]),
    control("Flow", "race", ControlWord::Race,
        "Runs its numbered outputs as flows of their own. When the first has ended, it ends the rest and goes on at `done`.")
        .ports(&[], &[("winner", Some(Int))]).flows(&["0", "1", "done"]).search(&["first", "any", "timeout"]),
    control("Flow", "start_task", ControlWord::StartTask,
        "Runs `task` as a flow of its own, which `cancel` can end, and goes on at `out` as soon as that waits or ends.")
        .settings(NAME).flows(&["task", "out"]).search(&["fork", "coroutine", "background", "async"]),
    control("Flow", "cancel", ControlWord::Cancel,
        "Ends this behavior's waiting tasks of that name, or without a name all its other waiting flows.")
        .settings(NAME).search(&["stop", "abort", "interrupt", "task"]),

    control("Variables", "add_to_variable", ControlWord::AddToVariable,
        "Adds to a variable that is a number or a vec2. A number gains 1 if no `amount` is given.")
        .settings(VARIABLE).ports(&[("amount", None)], &[]).search(&["increment", "+=", "count", "change", "score"]),
    control("Events", "on_change", ControlWord::OnChange,
        "Runs before `on_late_tick` if a variable, this graph's or a shared one, is not what it was a tick ago.")
        .settings(VARIABLE).ports(&[], &[("value", None), ("previous", None)]).search(&["watch", "variable", "observe"]),

    control("Functions", "on_call", ControlWord::OnCall, "Begins a function, and gives its inputs.")
        .settings(OWN_FUNCTION).search(&["function", "entry", "define"]),
    control("Functions", "return", ControlWord::Return, "Ends a function, and takes its outputs.")
        .settings(OWN_FUNCTION).flows(&[]).entries(&["in"]).search(&["function", "result"]),
    control("Functions", "call", ControlWord::Call,
        "Runs a function and waits for it: this graph's, a library's, or a public one of a behavior on an object.")
        .settings(&[("function", SettingKind::Function)]).search(&["function", "run", "invoke", "method"]),

    control("Messages", "send", ControlWord::Send(Audience::Object),
        "Sends a message to an object's behaviors. They hear it when this phase of the tick ends.")
        .settings(MESSAGE).ports(&[("object", Some(Object))], &[]).search(&["message", "signal", "emit", "event"]),
    control("Messages", "send_to_tag", ControlWord::Send(Audience::Tag),
        "Sends a message to all objects with a tag. They hear it when this phase of the tick ends.")
        .settings(MESSAGE).ports(&[("tag", Some(Text))], &[]).search(&["message", "signal", "group", "broadcast"]),
    control("Messages", "send_to_all", ControlWord::Send(Audience::All),
        "Sends a message to all objects. They hear it when this phase of the tick ends.")
        .settings(MESSAGE).search(&["message", "signal", "everyone", "broadcast"]),
    control("Events", "on_message", ControlWord::OnMessage, "Runs when this object gets the message.")
        .settings(MESSAGE).ports(&[], &[("sender", Some(Object))]).search(&["signal", "receive", "custom event"]),
    control("Messages", "wait_for_message", ControlWord::WaitForMessage, "Holds this flow until this object gets the message.")
        .settings(MESSAGE).ports(&[], &[("sender", Some(Object))]).search(&["signal", "receive", "await"]),

    control("Random", "random_int", ControlWord::Random(Random::Int), "Rolls a whole number from `min` to `max`, both included.")
        .ports(&[("min", Some(Int)), ("max", Some(Int))], &[("result", Some(Int))]).defaults(&[("min", 1.0), ("max", 6.0)])
        .search(&["range", "dice", "roll"]),
    control("Random", "random_float", ControlWord::Random(Random::Float), "Rolls a number between `min` and `max`.")
        .ports(&[("min", Some(Float)), ("max", Some(Float))], &[("result", Some(Float))]).defaults(&[("max", 1.0)])
        .search(&["range", "roll"]),
    control("Random", "random_chance", ControlWord::Random(Random::Chance),
        "Goes on at `true` with this chance, from 0 for never to 1 for always, and else at `false`.")
        .ports(&[("chance", Some(Float))], &[]).defaults(&[("chance", 0.5)]).flows(&["true", "false"])
        .search(&["probability", "coin", "percent", "maybe"]),
    control("Random", "random_weighted", ControlWord::Random(Random::Weighted),
        "Rolls an index of a list of weights, each as often as it weighs. Without a weight above 0 it gives -1.")
        .ports(&[("weights", None)], &[("index", Some(Int))]).search(&["loot", "probability", "choose"]),
];
