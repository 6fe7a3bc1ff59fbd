//! The nodes that read and change variables and properties.

use spindle_formats::Type::Object;
use spindle_formats::nodes::SettingKind;

use super::{Construct, Word, word};

#[rustfmt::skip]
pub(super) static WORDS: &[Word] = &[
    word("Variables", "get_variable", Construct::GetVariable,
        "Reads a variable: this graph's, a shared one, or that of a behavior on an object.")
        .settings(&[("variable", SettingKind::Variable)]).ports(&[], &[("value", None)]).search(&["read"]),
    word("Variables", "set_variable", Construct::SetVariable,
        "Changes a variable: this graph's, a shared one, or that of a behavior on an object.")
        .settings(&[("variable", SettingKind::Variable)]).ports(&[("value", None)], &[])
        .flows(&["out"]).search(&["write", "assign", "store"]),

    word("Objects", "self", Construct::SelfObject, "The object that this behavior is on.")
        .ports(&[], &[("object", Some(Object))]).search(&["me", "this", "owner"]),
    word("Objects", "properties", Construct::Properties,
        "Changes the properties listed in `set`, and then reads those listed in `get`.")
        .settings(&[("get", SettingKind::Properties), ("set", SettingKind::Properties)])
        .ports(&[("object", Some(Object))], &[])
        .search(&["position", "rotation", "scale", "enabled", "name", "color", "text", "move", "get", "set"]),
];
