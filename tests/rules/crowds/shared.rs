//! Crowds that work values into shared variables.

use spindle_runtime::Counters;

use super::{crowd_with_pals, numbered_crowd};

const ALL_BATCHED: Counters = Counters { batched: 200, divided: 0, tails: 0, scalar: 0 };

/// What the last object sees of `shown` at the end of the first tick, and how that tick's `on_tick` ran.
fn after_a_tick(body: &str, shown: &str) -> (String, Counters) {
    let script =
        format!(r#"on_tick(|| {{ {body} }}); on_key.pressed(key = "a", || if id == 199 {{ log("{shown}"); }});"#);
    let mut play = numbered_crowd(&script).play();
    play.ticks(1);
    let counters = play.run.counters();
    (play.tap("a").ticks(1).concat(), counters)
}

#[test]
fn a_crowd_that_only_works_values_into_shared_variables_stays_in_its_blocks() {
    let chained = (0..200).fold(0, |n, id| (n * 7 + id) % 1009).to_string();
    let alternating = (0..200).fold(0, |n, id| if id % 3 == 0 { id - n } else { n + 2 }).to_string();
    for (body, shown, expected) in [
        ("game.n += id;", "{game.n}", "19900"),
        ("game.n = (game.n * 7 + id) % 1009;", "{game.n}", &chained),
        ("game.n += 1; if id < 9 { game.n += 10; game.n -= 2; }", "{game.n}", "272"),
        ("if id % 3 == 0 { game.n = id - game.n; } else { game.n += 2; }", "{game.n}", &alternating),
        ("game.n = max(game.n, id % 150); game.m -= 1; sum += 1;", "{game.n} {game.m}", "149 -200"),
        ("game.m = 3; game.spot += me.position;", "{game.spot} {game.m}", "(19900, 0) 3"),
        ("if id % 50 == 7 { game.who = me; game.n = id; }", "{game.who} {game.n}", "u157 157"),
        ("if id == 5 { game.n = 0; } else { game.n += 1; }", "{game.n}", "194"),
        ("for step in 0..id % 4 { game.n += step; }", "{game.n}", "200"),
        // Added in any other order, the ones would count.
        ("game.x += select(id == 0, 1e17, select(id == 199, -1e17, 1.0));", "{game.x}", "0"),
    ] {
        assert_eq!(after_a_tick(body, shown), (expected.into(), ALL_BATCHED), "{body}");
    }
}

#[test]
fn a_crowd_that_looks_at_what_it_changes_takes_turns() {
    for (body, expected) in [
        ("game.n += 1; sum = game.n;", "200 200"),
        ("sum = game.n; game.n += 1;", "200 199"),
        ("sum = game.n * 2; game.n = id;", "199 396"),
        ("sum = game.n + 1; game.n = sum;", "200 200"),
        ("game.n += 1; if game.n == 77 { sum = 1; game.n = 100; }", "223 0"),
        ("game.n = game.n + game.n % 2 + 1;", "399 0"),
        ("game.m += 1; game.n += game.m;", "20100 0"),
        ("if game.n < id { game.n += 2; }", "200 0"),
    ] {
        let (seen, counters) = after_a_tick(body, "{game.n} {sum}");
        assert!(seen == expected && counters.batched < 100, "{body}: {seen}, {counters:?}");
    }
}

#[test]
fn a_value_that_only_some_objects_load_or_store_is_no_step_for_the_others() {
    for (body, expected) in [
        ("old = game.n + 1; if id % 2 == 0 { game.n = old; }", "100"),
        ("if id == 150 { old = 1000; } else { old = game.n; } game.n = old + 1;", "1050"),
        ("if id != 150 { old = game.n; } else { old = 1000; } game.n = old + 1;", "1050"),
    ] {
        let script =
            format!("#[local] let old: int; on_tick(|| {{ {body} }}); on_late_tick(|| if id == 0 {{ log(game.n); }});");
        assert_eq!(numbered_crowd(&script).play().ticks(1), [expected], "{body}");
    }
}

#[test]
fn an_object_that_sets_a_shared_text_goes_on_alone() {
    let (seen, counters) = after_a_tick(r#"if id % 50 == 7 { game.word = "set"; }"#, "{game.word}");
    assert_eq!((&*seen, counters.tails), ("set", 4));
}

#[test]
fn a_tail_finds_the_sum_of_those_before_it_and_may_change_it() {
    let script = r#"on_tick(|| { game.n += 1; if id % 90 == 9 { game.word = "{game.n}"; log(game.word); } });"#;
    assert_eq!(numbered_crowd(script).play().ticks(1), ["10", "100", "190"]);

    let script = r#"on_tick(|| { game.n += 1; if id % 90 == 9 { destroy(pal); } sum += 1; });
        on_late_tick(|| if id == 0 { log(game.n); });"#;
    let mut play = crowd_with_pals(script, |id| (id + 1) % 200).play();
    assert_eq!(play.ticks(1), ["197"]);
    assert_eq!(play.run.counters().tails, 4);
}

#[test]
fn a_loop_that_changes_a_shared_variable_very_often_runs_one_by_one() {
    let (seen, counters) = after_a_tick("sum += 1; for step in 0..90 { game.n += step; }", "{game.n} {sum}");
    assert_eq!((&*seen, counters.scalar), ("801000 1", 200));
    let many = "if id >= 0 { game.n = game.n * 3 % 1000 + id; }".repeat(30);
    assert_eq!(after_a_tick(&format!("sum += 1; {many}"), "{sum}").0, "1");
}

#[test]
fn an_object_that_leaves_to_read_another_still_adds_what_it_has_read() {
    for sum in [r#"game.n + pal["g.sum"]"#, r#"game.n * 3 % 1000 + pal["g.sum"]"#] {
        let script =
            format!("on_tick(|| {{ sum = id; game.n = {sum}; }}); on_late_tick(|| if id == 0 {{ log(game.n); }});");
        let mut play = crowd_with_pals(&script, |id| if id % 50 == 9 { id - 1 } else { id }).play();
        let read = (0..200).map(|id| if id % 50 == 9 { id - 1 } else { id });
        let expected = read.fold(0, |n, it| if sum.contains('%') { n * 3 % 1000 + it } else { n + it });
        assert_eq!(play.ticks(1), [expected.to_string()], "{sum}");
    }
}
