//! Every type of node is used by a test that expects something of it.
//!
//! This reads the tests' sources, so it shows that a node is written in a test, and not that the test is a good one.
//! Comments do not count, nor do the tests that write their graphs at random, which would use a node whatever it did.

use spindle_test_kit::Sketch;

const GENERATED: &[&str] = &["crowds.rs", "model.rs", "random.rs", "total.rs", "worlds.rs", "coverage.rs"];

/// The nodes that scripts write as Rust's own words, each with a test of what it does.
const WRITTEN_AS_SYNTAX: &[(&str, &str)] = &[
    ("branch", "a_branch_takes_just_one_of_its_flows"),
    ("while", "a_range_reads_its_ends_once_and_a_while_its_condition_every_round"),
    ("for_range", "a_range_reads_its_ends_once_and_a_while_its_condition_every_round"),
    ("for_each", "for_each_gives_each_item_with_its_index_and_then_goes_on"),
    ("break", "break_leaves_only_the_innermost_loop_also_from_a_sequence_and_after_a_wait"),
    ("on_call", "a_function_takes_inputs_gives_several_outputs_and_has_locals_of_its_own"),
    ("call", "a_function_takes_inputs_gives_several_outputs_and_has_locals_of_its_own"),
    ("return", "a_function_takes_inputs_gives_several_outputs_and_has_locals_of_its_own"),
];

/// The code of the tests that spell their graphs out.
fn sources() -> String {
    let walk = |folder| walkdir::WalkDir::new(format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR"))).into_iter();
    let counts = |entry: &walkdir::DirEntry| !GENERATED.iter().any(|name| entry.file_name() == *name);
    let entries = ["rules", "product"].into_iter().flat_map(|folder| walk(folder).filter_entry(counts));
    let files = entries.map(Result::unwrap).filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"));
    let text: String = files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect();
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// Whether the node is called in a script, heard at one of its flows, or given as a `type` or a `kind`.
fn uses(code: &str, kind: &str) -> bool {
    code.match_indices(kind).any(|(at, _)| {
        let (before, after) = (&code[..at], &code[at + kind.len()..]);
        let is_word =
            !before.ends_with(|it: char| it.is_alphanumeric() || "_.:".contains(it)) && !before.ends_with("fn ");
        let is_called = after.starts_with('(') || kind.starts_with("on_") && after.starts_with('.');
        let is_typed = ["type = '", "type = \"", "kind: \""].iter().any(|key| before.ends_with(key));
        is_word && is_called || is_typed && after.starts_with(['\'', '"'])
    })
}

#[test]
fn every_node_is_used_by_a_test() {
    let (code, sketch) = (sources(), Sketch::new());
    let has_test =
        |kind| WRITTEN_AS_SYNTAX.iter().any(|&(it, test)| it == kind && code.contains(&format!("fn {test}(")));
    let kinds = sketch.library().iter().map(|node| node.kind);
    let untested: Vec<_> = kinds.filter(|kind| !uses(&code, kind) && !has_test(*kind)).collect();
    assert!(untested.is_empty(), "no test in tests/rules or tests/product uses {untested:?}");
}

#[test]
fn a_method_a_definition_or_a_longer_name_is_no_use_of_a_node() {
    assert!(uses("log(trim(a))", "trim") && uses("type = 'trim'", "trim") && uses("on_key.pressed(", "on_key"));
    assert!(!uses("a.trim() str::trim(a) fn trim() text_trim(a) trimmed(a) type = 'trimmed' trim.", "trim"));
}
