//! The nodes that steer a flow.

use spindle_formats::Type::{Bool, Float, Int};

use super::{Construct, Word, word};

#[rustfmt::skip]
pub(super) static WORDS: &[Word] = &[
    word("Flow", "branch", Construct::Branch, "Goes on at `true` if the condition holds, and else at `false`.")
        .ports(&[("condition", Some(Bool))], &[]).flows(&["true", "false"]).search(&["if", "else", "condition"]),
    word("Flow", "sequence", Construct::Sequence, "Runs its outputs one after another, each to its end.")
        .ports(&[], &[]).flows(&["0", "1"]).search(&["then", "steps"]),
    word("Flow", "while", Construct::While, "Runs `body` for as long as the condition holds, and then `done`.")
        .ports(&[("condition", Some(Bool))], &[]).flows(&["body", "done"]).search(&["loop", "repeat"]),
    word("Flow", "for_range", Construct::ForRange,
        "Runs `body` for each index from `start` up to but without `end`, and then `done`. Both are read once.")
        .ports(&[("start", Some(Int)), ("end", Some(Int))], &[("index", Some(Int))])
        .flows(&["body", "done"]).search(&["loop", "repeat", "count"]),
    word("Flow", "wait", Construct::Wait, "Holds this flow for some seconds, and at least until the next tick.")
        .ports(&[("seconds", Some(Float))], &[]).flows(&["out"]).search(&["delay", "sleep"]),
];
