//! The manual's node reference is the one that the nodes' declarations give.

use spindle_test_kit::Sketch;

use crate::folder::{Outcome, program};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/nodes.md");
const UPDATE: &str = "SPINDLE_UPDATE=1 cargo test --workspace --test product reference";

#[test]
fn the_node_reference_is_up_to_date() {
    let fresh = Outcome::of(program().args(["nodes", "--markdown"])).ends(0, &[]).stdout;
    if std::env::var_os("SPINDLE_UPDATE").is_some() {
        std::fs::write(PAGE, &fresh).unwrap();
    }
    let stored = std::fs::read_to_string(PAGE).unwrap();
    assert!(stored.lines().eq(fresh.lines()), "docs/nodes.md is stale; run: {UPDATE}");
    assert!(fresh.contains("`object: object`, `animation: animation`, `speed: float = 1.0`"));
}

#[test]
fn every_node_has_a_sentence_of_doc() {
    for node in Sketch::new().library().iter() {
        let is_sentence = node.doc.starts_with(|first: char| !first.is_lowercase()) && node.doc.ends_with('.');
        assert!(is_sentence && node.doc.split(' ').count() >= 3, "`{}` has {:?}", node.kind, node.doc);
    }
}
