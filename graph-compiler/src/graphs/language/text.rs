//! The nodes that make text of any value.

use spindle_formats::Type::Text;
use spindle_formats::nodes::SettingKind;

use super::{Construct, Word, word};

#[rustfmt::skip]
pub(super) static WORDS: &[Word] = &[
    word("Text", "format", Construct::Format,
        "Fills in a template, as in `{a} of {b}`. Each name becomes an input. `{{` and `}}` give braces. \
         `{a:.2}` has two decimals, `{a:05}` has zeros before it up to five characters, and `{a:<8}` and `{a:>8}` have \
         spaces after or before it up to eight; `{a:06.2}` does both.")
        .settings(&[("template", SettingKind::Value(Text))]).ports(&[], &[("result", Some(Text))])
        .search(&["string", "join", "concatenate", "decimals", "pad"]),
];
