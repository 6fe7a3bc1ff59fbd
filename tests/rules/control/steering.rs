use spindle_formats::Value;

use super::*;

#[test]
fn break_leaves_only_the_innermost_loop_also_from_a_sequence_and_after_a_wait() {
    let script = r#"let names: list<text> = ["a", "b", "c"];
        on_start(|| {
            for i in 0..2 {
                for name in names { sequence({ if name == "b" { break; } }, { log("{i}{name}"); }); }
                while true { wait(0); break; }
                log("after");
            }
            log("done");
        });"#;
    assert_eq!(says(script, 2), "0a after 1a after done");
}

#[test]
fn a_break_that_a_flow_can_reach_outside_a_loop_is_an_error() {
    for script in [
        "on_start(|| { break; });",
        r#"on_start(|| { for i in 0..2 { break; } goto("break-1"); });"#,
        "on_start(|| for i in 0..2 { match start_task() { task => { break; } } });",
        "fn f() { break; } on_start(|| for i in 0..2 { f(); });",
    ] {
        assert!(
            mistake(&alone(script)).contains("break-1: a flow can come to this `break` outside any loop"),
            "{script}"
        );
    }
}

#[test]
fn a_switch_takes_the_output_of_its_int_text_or_enum_or_else_the_default() {
    let ints =
        (-3..9).filter(|case| *case != 2).map(|case| format!(r#""{case}" => log("is{case}"),"#)).collect::<String>();
    let script = format!(r#"on_start(|| for i in -4..10 {{ match switch(i) {{ {ints} default => log("no"), }} }});"#);
    assert_eq!(says(&script, 0), "no is-3 is-2 is-1 is0 is1 no is3 is4 is5 is6 is7 is8 no");

    let script = r#"let all: list<element> = ["air", "fire", "water"];
        on_start(|| for it in all {
            match switch(it) { fire => log("hot"), air => log("thin"), default => log("other"), }
            match switch("{it}!") { "water!" => log("wet"), }
        });"#;
    assert_eq!(says(script, 0), "thin hot other wet");
}

#[test]
fn a_case_that_the_value_cannot_be_is_an_error() {
    for (value, case, cause) in [
        ("e", "fier", "did you mean `fire`"),
        ("1", "one", "expected a whole number"),
        ("1", r#""01""#, "expected a whole number"),
        ("1.5", "1", "takes an int, a text or an enum, not float"),
    ] {
        let found =
            mistake(&alone(&format!("let e: element; on_start(|| match switch({value}) {{ {case} => log(1), }});")));
        assert!(found.contains("switch-1") && found.contains(cause), "{found}");
    }
}

#[test]
fn a_switch_offers_its_listed_cases_and_all_values_of_an_enum() {
    let mut sketch = alone("");
    let graph =
        sketch.graph("g", "let e: element; on_start(|| match switch(e) { air => match switch(7) { 9 => log(1), } });");
    graph.nodes["switch-2"].settings.insert("cases".into(), Value::List(vec![Value::Int(3)]));
    let ports = spindle_graph_compiler::ports(&sketch.documents, sketch.library(), "g");
    assert_eq!(ports["switch-1"].flows, ["fire", "water", "air", "default"]);
    assert_eq!(ports["switch-2"].flows, ["3", "9", "default"]);
}

/// Runs a script in each tick, and leads a second flow to `entry` after it in tick 3.
fn with_entry(script: &str, entry: &str) -> String {
    says(&format!(r#"on_tick(|| {script}); on_late_tick(|| if time().ticks == 3 {{ goto("{entry}"); }});"#), 6)
}

#[test]
fn do_once_gate_flip_flop_and_cooldown_remember_until_they_are_told_otherwise() {
    let tick = "log(time().ticks)";
    assert_eq!(with_entry(&format!("{{ do_once(); {tick}; }}"), "do_once-1.reset"), "1 4");
    assert_eq!(with_entry(&format!("{{ do_once(); {tick}; }}"), "do_once-1.in"), "1");
    for (closed, entry, passed) in [
        (false, "close", "1 2 3"),
        (false, "open", "1 2 3 4 5 6"),
        (false, "toggle", "1 2 3"),
        (true, "open", "4 5 6"),
        (true, "toggle", "4 5 6"),
    ] {
        assert_eq!(
            with_entry(&format!("{{ gate(starts_closed = {closed}); {tick}; }}"), &format!("gate-1.{entry}")),
            passed
        );
    }
    assert_eq!(says(r#"on_tick(|| match flip_flop() { a => log("a"), b => log("b"), });"#, 3), "a b a");
    let cooldown = format!(r#"match cooldown(4 / 60) {{ out => {tick}, blocked => log("-"), }}"#);
    assert_eq!(says(&format!("on_tick(|| {cooldown});"), 9), "1 - - - 5 - - - 9");
    assert_eq!(with_entry(&cooldown, "cooldown-1.reset"), "1 - - 4 - -");
}

#[test]
fn a_wire_to_a_flow_input_that_a_node_lacks_is_an_error_that_lists_them() {
    let found = mistake(&alone(r#"on_start(|| gate()); on_tick(|| goto("gate-1.shut"));"#));
    assert!(found.contains("has no flow input `shut` (it has `in`, `open`, `close`, `toggle`)"), "{found}");
}

#[test]
fn a_cooldown_follows_the_clock_of_its_object() {
    let mut sketch =
        alone(r#"on_start(|| set_time_scale(0.5)); on_tick(|| { cooldown(2 / 60); log("{me}{time().ticks}"); });"#);
    sketch.scene("a", &["slow: behaviors.g = {}", "real: behaviors.g = {}; runs_while_paused = true"]);
    assert_eq!(said(&mut sketch.play(), 5), "slow1 real1 real3 slow5 real5");
}

#[test]
fn each_behavior_has_its_own_memory_and_a_crowd_that_has_one_is_batched() {
    let mut sketch = alone(
        "let pace: float; let shots: int;
         on_tick(|| { cooldown(pace); match flip_flop() { a => add_to_variable(variable = \"shots\"), } });",
    );
    let mut play = sketch
        .scene("a", &crowd(200, |index| format!("behaviors.g.with.pace = {}", (index % 3 + 1) as f64 / 10.0)))
        .play();
    play.ticks(72);
    let shots = |name| int(&play, name, "g", "shots");
    assert_eq!(["o0", "o1", "o2", "o199"].map(shots), [6, 3, 2, 3]);
    assert_eq!(batched_share(&play), 1.0);
}

#[test]
fn wait_until_goes_on_at_once_or_in_the_waits_of_the_first_tick_that_finds_it_true() {
    let script = r#"let n: int; on_tick(|| n += 1);
        on_start(|| { wait_until(n == 0); log(time().ticks); wait_until(n >= 3); log(time().ticks); });"#;
    assert_eq!(says(script, 9), "0 4");
}

#[test]
fn add_to_variable_adds_to_any_variable_that_is_a_number_or_a_vec2() {
    let mut sketch = alone(
        r#"let v: vec2 = [1, 2]; #[local] let f: float; let n: int;
        on_start(|| {
            add_to_variable(variable = "v", amount = [0.5, -2]);
            add_to_variable(variable = "f");
            add_to_variable(variable = "game.score", amount = 5);
            add_to_variable(variable = "g.n", amount = -2, object = game.other);
            add_to_variable(variable = "g.n", amount = 3);
            log("{v} {f} {game.score} {n}");
        });"#,
    );
    let mut play = sketch.shared("let score: int = 1; let other: object;").play();
    assert_eq!(play.ticks(0), ["(1.5, 0) 1 6 3"]);
    assert!(trouble(&play).contains("add_to_variable-4: there is no such behavior"));
    assert!(
        mistake(&alone(r#"let t: text; on_start(|| add_to_variable(variable = "t"));"#)).contains("of the type text")
    );
}
