//! The nodes that stand for wires and for other nodes, and are gone once a graph is checked.

use spindle_formats::Type::Text;
use spindle_formats::nodes::SettingKind;

use super::{Construct, Word, word};

#[rustfmt::skip]
pub(super) static WORDS: &[Word] = &[
    word("Math", "expression", Construct::Expression,
        "Computes a formula, as in `speed * delta + sin(angle)`. Each name becomes an input.")
        .settings(&[("expression", SettingKind::Value(Text))]).ports(&[], &[("result", None)])
        .search(&["formula", "calculate", "arithmetic", "="]),
    word("Wires", "reroute", Construct::Reroute, "Leads a data wire through a point, and changes nothing.")
        .ports(&[("value", None)], &[("value", None)]).search(&["dot", "knot", "bend"]),
    word("Wires", "reroute_flow", Construct::RerouteFlow, "Leads a flow wire through a point, and changes nothing.")
        .ports(&[], &[]).flows(&["out"]).search(&["dot", "knot", "bend"]),
];
