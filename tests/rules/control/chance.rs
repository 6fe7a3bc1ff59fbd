use std::collections::BTreeMap;

use spindle_runtime::{Options, Output, Run};

use super::*;

/// How often a script logs each line in 6,000 rounds.
fn tally(variables: &str, round: &str) -> BTreeMap<String, u32> {
    let mut counts = BTreeMap::new();
    let lines = alone(&format!("{variables} on_start(|| for i in 0..6000 {{ {round} }});")).play().ticks(0);
    lines.into_iter().for_each(|line| *counts.entry(line).or_default() += 1);
    counts
}

/// Each count may be off by four standard deviations at most.
fn assert_near(counts: &BTreeMap<String, u32>, expected: &[(&str, u32)]) {
    assert!(counts.keys().eq(expected.iter().map(|(line, _)| line)), "{counts:?}");
    for (line, count) in expected {
        assert!(f64::from(counts[*line].abs_diff(*count)) < 4.0 * f64::from(*count).sqrt(), "{counts:?}");
    }
}

#[test]
fn each_outcome_comes_as_often_as_it_should() {
    let thirds = |names: [&'static str; 3]| names.map(|name| (name, 2000));
    assert_near(&tally("", "log(random_int(-1, 1));"), &thirds(["-1", "0", "1"]));
    assert_near(&tally("", "log(random_int(1, -1));"), &thirds(["-1", "0", "1"]));
    assert_near(&tally("", "log(floor(random_float(2, 5)));"), &thirds(["2", "3", "4"]));
    assert_near(
        &tally(r#"let all: list<text> = ["a", "b", "c"];"#, "log(random_pick(all));"),
        &thirds(["a", "b", "c"]),
    );
    assert_near(
        &tally("", "match random_chance(0.25) { true => log(1), false => log(0), }"),
        &[("0", 4500), ("1", 1500)],
    );
    assert_near(
        &tally("let all: list<float> = [1, 0, -5, 3];", "log(random_weighted(all));"),
        &[("0", 1500), ("3", 4500)],
    );
    let orders = ["123", "132", "213", "231", "312", "321"].map(|order| (order, 1000));
    assert_near(
        &tally("let all: list<int>;", r#"all = make_list(1, 2, 3); list_shuffle(all); log(join(all, ""));"#),
        &orders,
    );
}

#[test]
fn the_ends_of_each_range_hold() {
    let round = r#"match random_chance(0) { true => log("never"), false => {} } match random_chance(1) { false => log("never"), true => {} }
        log("{random_int(4, 4)} {random_float(2, 2)} {random_weighted(none)}");"#;
    assert_near(&tally("let none: list<float> = [0, -1];", round), &[("4 2 -1", 6000)]);
    let whole = "log(random_int(-9223372036854775807 - 1, 9223372036854775807) < 0);";
    assert_near(&tally("", whole), &[("false", 3000), ("true", 3000)]);

    let mut play = alone(r#"let all: list<text>; on_start(|| { list_shuffle(all); let it = random_pick(all); log("{it.item}{it.index}"); });"#).play();
    assert_eq!(play.ticks(0), ["-1"]);
    assert!(trouble(&play).contains("random_pick-1: there is no such item"));
}

const ROLL: &str = "on_start(|| log(random_int(0, 1000000000)));";

#[test]
fn one_roll_is_one_value() {
    assert_eq!(says("on_start(|| { let it = random_float(); log(it == it); wait(0); log(it - it); });", 1), "true 0");
}

#[test]
fn a_stream_follows_from_the_seed_the_object_and_the_graph_and_from_nothing_else() {
    let rolls = |seed, extra: &str| {
        let mut sketch = alone(ROLL);
        sketch.graph("h", ROLL);
        sketch.graph("a-first", &format!("on_start(|| {{ {extra} }});"));
        sketch.scene("a", &["x: behaviors.g = {}; behaviors.h = {}; behaviors.a-first = {}", "y: behaviors.g = {}"]);
        let mut run = Run::start(&sketch.game(), &Options { seed, ..Options::default() }).unwrap();
        run.output()
            .map(|line| if let Output::Log(line) = line { line.to_owned() } else { panic!("{line:?}") })
            .collect::<Vec<_>>()
    };
    assert_eq!(rolls(1, ""), rolls(1, "random_int(); random_float();"));
    let all: std::collections::BTreeSet<_> = [rolls(1, ""), rolls(2, "")].into_iter().flatten().collect();
    assert_eq!(all.len(), 6);
}

#[test]
fn a_restart_draws_a_new_seed_from_the_old() {
    let rolls = || alone(&format!("{ROLL} on_tick(|| restart_game());")).play().ticks(2);
    let [first, second, third] = rolls().try_into().unwrap();
    assert!(first != second && second != third && first != third);
    assert_eq!(rolls(), [first, second, third]);
}

#[test]
fn a_crowd_that_rolls_is_batched() {
    let mut sketch = alone(
        "let ways: list<vec2> = [[1, 0], [0, 1]]; let odds: list<float> = [1, 2]; let n: int;
         on_tick(|| match random_chance(0.5) {
             true => me.position += random_pick(ways) * random_float(),
             false => n += random_int() + random_weighted(odds),
         });",
    );
    let mut play = sketch.scene("a", &crowd(300, |_| "behaviors.g = {}".into())).play();
    play.ticks(10);
    assert_eq!(batched_share(&play), 1.0);
}
