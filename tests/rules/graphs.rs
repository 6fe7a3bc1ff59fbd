//! What a graph computes, in which order, and what stops it.

use spindle_formats::documents::Graph;
use spindle_test_kit::{Play, Sketch};

/// One object with this behavior, after a change that a script cannot spell.
fn rewired(script: &str, change: impl FnOnce(&mut Graph)) -> Play {
    let mut sketch = Sketch::new();
    change(sketch.settings("limits.loop_rounds = 1000").graph("g", script));
    sketch.scene("a", &["box: behaviors.g = {}"]).play()
}

fn play(script: &str) -> Play {
    rewired(script, |_| {})
}

fn join(graph: &mut Graph, from: &str, flow: &str, to: &str) {
    graph.nodes[from].then.insert(flow.into(), to.into());
}

#[test]
fn a_pure_node_is_evaluated_anew_for_each_node_that_needs_it() {
    let mut play = play(
        "let n: int = 1; #[local] let m: int = 5;
         on_start(|| { let sum = n + m; log(sum); n = sum; log(sum); m = sum; log(sum); me.z = sum; log(me.z + sum); });",
    );
    assert_eq!(play.ticks(0), ["6", "11", "17", "34"]);
}

#[test]
fn a_flow_node_holds_what_it_last_gave_in_this_flow() {
    let mut play =
        rewired("on_tick(|| { log(0); for i in 3..5 { log(i); } log(i); for j in 9..2 {} log(j); });", |graph| {
            graph.nodes["log-1"].from.insert("value".into(), "for_range-1.index".into());
        });
    assert_eq!(play.ticks(2), ["0", "3", "4", "4", "0"].repeat(2));
}

#[test]
fn a_range_reads_its_ends_once_and_a_while_its_condition_every_round() {
    let mut play = play(
        "let n: int = 2; #[local] let m: int = 2;
         on_start(|| { for i in 0..n { n += 1; } for i in 0..m { m += 1; } while n < 9 && m > 0 { n += 2; } log(n); log(m); });",
    );
    assert_eq!(play.ticks(0), ["10", "4"]);
}

#[test]
fn the_halves_of_a_local_vec2_can_change_places() {
    let mut play =
        play("#[local] let v: vec2; on_start(|| { v = me.scale * [1, 2]; wait(0); v = [v.y, v.x]; log(v); });");
    assert_eq!(play.ticks(1), ["(2, 1)"]);
}

#[test]
fn ticks_go_graph_by_graph_and_starts_object_by_object() {
    let mut sketch = Sketch::new();
    for (id, order) in [("a", 1), ("b", 0), ("c", 0)] {
        sketch
            .graph(id, &format!(r#"order = {order}; on_start(|| log("+{id}{{me}}")); on_tick(|| log("{id}{{me}}"));"#));
    }
    let objects =
        ["3: parent = '1'; behaviors.c = {}", "1: behaviors = { a = {}, c = {} }", "2: behaviors = { a = {}, b = {} }"];
    assert_eq!(sketch.scene("s", &objects).play().ticks(1).join(" "), "+c1 +a1 +c3 +b2 +a2 b2 c1 c3 a1 a2");
}

#[test]
fn nodes_for_one_event_run_by_id_for_one_instance_after_another() {
    let mut sketch = Sketch::new();
    let graph = sketch.graph("g", r#"on_tick(|| log("a{me}")); on_tick(|| { log("Z{me}"); wait(9); });"#);
    let second = graph.nodes.shift_remove("on_tick-2").unwrap();
    graph.nodes.insert("Z".into(), second);
    assert_eq!(
        sketch.scene("s", &["1: behaviors.g = {}", "2: behaviors.g = {}"]).play().ticks(1),
        ["Z1", "a1", "Z2", "a2"]
    );
}

#[test]
fn a_wait_holds_its_whole_flow_and_each_event_has_its_own() {
    let mut play = play(
        r#"#[local] let born: text;
           on_tick(|| if time().ticks < 3 {
               born = "t{time().ticks}";
               sequence({ for i in 0..2 { wait(2 / 60); log("{born}.{i}"); } }, log("{born} done"));
           });"#,
    );
    assert_eq!(play.ticks(9), ["t1.0", "t2.0", "t1.1", "t1 done", "t2.1", "t2 done"]);
}

#[test]
fn a_node_that_several_steps_lead_to_goes_back_to_each() {
    let mut play = rewired("on_start(|| { sequence({ log(1); wait(0); log(9); }, log(2), log(3)); });", |graph| {
        join(graph, "log-3", "out", "wait-1");
    });
    assert_eq!(play.ticks(2), ["1", "9", "2", "9", "3"]);
}

#[test]
fn steps_of_a_sequence_run_by_their_number() {
    let steps: Vec<_> = (0..12).map(|step| format!("log({step})")).collect();
    let mut play = rewired(&format!("on_start(|| sequence({}));", steps.join(", ")), |graph| {
        graph.nodes["sequence-1"].then.sort_keys();
        graph.nodes["sequence-1"].then.shift_remove("4");
    });
    assert_eq!(play.ticks(0).join(" "), "0 1 2 3 5 6 7 8 9 10 11");
}

#[test]
fn a_wire_back_to_the_loop_that_a_flow_is_in_begins_it_anew() {
    let mut play = rewired("let n: int; on_start(|| { while n < 3 { n += 1; } log(n); });", |graph| {
        join(graph, "set_variable-1", "out", "while-1");
    });
    assert_eq!(play.ticks(0), ["3"]);
}

#[test]
fn a_wire_that_leads_back_through_a_wait_loops_for_ever() {
    let mut play =
        rewired("#[local] let n: int; on_start(|| { n += 1; wait(0); if n % 1000 == 0 { log(n); } });", |graph| {
            join(graph, "log-1", "out", "set_variable-1");
            join(graph, "branch-1", "false", "set_variable-1");
        });
    assert_eq!(play.ticks(2000), ["1000", "2000"]);
    assert!(play.problems().is_empty());
}

/// Each expression is computed from variables and from constants, since the compiler folds the second itself.
#[test]
fn arithmetic_follows_its_rules() {
    let cases = [
        ("SEVEN / 2", "3.5"),
        ("SEVEN / 0", "inf"),
        ("floor_divide(-SEVEN, 2)", "-4"),
        ("floor_divide(SEVEN, -3)", "-3"),
        ("floor_divide(SEVEN, 0)", "0"),
        ("floor_divide(SEVEN + 0.5, 2)", "3"),
        ("-SEVEN % 4", "1"),
        ("SEVEN % -3", "-2"),
        ("SEVEN % 0", "0"),
        ("-SEVEN % 2.5", "0.5"),
        ("SEVEN + 9223372036854775801", "-9223372036854775808"),
        ("floor(SEVEN * 1e300)", "9223372036854775807"),
        ("floor(SEVEN * 0 / 0)", "0"),
        ("floor(-SEVEN / 2)", "-4"),
        ("floor(SEVEN + 9007199254740994)", "9007199254741001"),
        ("min(SEVEN, 7.5)", "7"),
        ("max(SEVEN, 0 / 0)", "7"),
        ("max(0 / 0, SEVEN)", "NaN"),
        ("abs(-SEVEN)", "7"),
        ("sqrt(SEVEN + 9)", "4"),
        ("SEVEN * 1e20", "700000000000000000000"),
        ("SEVEN * 0.1", "0.7000000000000001"),
        ("SEVEN == 7.0", "true"),
        ("SEVEN != 7", "false"),
        ("SEVEN >= 7", "true"),
        ("!(SEVEN < 0 / 0)", "true"),
        ("!(SEVEN >= 0 / 0)", "true"),
        ("SEVEN <= 6 || SEVEN > 6", "true"),
        ("select(SEVEN > 7, 1, 2.5)", "2.5"),
        ("[SEVEN, 1] * 2 - [1, 1]", "(13, 1)"),
        ("-([SEVEN, 2] / 2)", "(-3.5, -1)"),
        ("[SEVEN, 1] == [7, 1]", "true"),
        ("[SEVEN, 1] != [7, 2]", "true"),
        (r#""{SEVEN}" == "7""#, "true"),
    ];
    for (expression, expected) in cases {
        let [read, folded] = ["seven", "7"].map(|seven| expression.replace("SEVEN", seven));
        let mut play = play(&format!("let seven: int = 7; on_start(|| {{ log({read}); log({folded}); }});"));
        assert_eq!(play.ticks(0), [expected; 2], "{expression}");
    }
}

#[test]
fn every_type_has_a_form_as_text() {
    let mut play = play(
        r##"let nobody: object; let tint: color = "#ff880080"; let next: scene = "a"; let solid: color;
            on_start(|| { log("{me} {nobody} {tint} {solid} {next} {me.enabled} Grüße 世界"); log(); });"##,
    );
    assert_eq!(play.ticks(0), ["box none #ff880080 #ffffff a true Grüße 世界", ""]);
}

#[test]
fn texts_outlive_collections_in_variables_and_waiting_flows() {
    let mut sketch = Sketch::new();
    sketch.shared("let kept: text;").graph("g", r#"
        let own: text; let junk: text; #[local] let held: text;
        on_start(|| { own = "own {me}"; game.kept = "shared {me}"; held = "held {me}"; wait(0.1); log("{own}, {game.kept}, {held}"); });
        on_tick(|| { held = "tick {me}"; for i in 0..2000 { junk = "{i}"; } if time().ticks == 1 { log(held); } });"#);
    assert_eq!(sketch.scene("a", &["x: behaviors.g = {}"]).play().ticks(6), ["tick x", "own x, shared x, held x"]);
}

#[test]
fn a_flow_may_make_exactly_its_budget_of_rounds_between_waits() {
    let mut play = play(
        "on_start(|| { for i in 0..1000 {} wait(0); for i in 0..500 { for j in 0..1 {} } log(1); for i in 0..1 {} log(2); });",
    );
    assert_eq!(play.ticks(1), ["1"]);
    assert!(
        play.problems()[0].starts_with("error in g.graph.toml, for_range-4: the flow made more than 1000 loop rounds")
    );
}

#[test]
fn a_fault_names_the_loops_around_it() {
    let play = play("on_start(|| while true { for i in 0..7 {} });");
    assert!(play.problems()[0].contains("while-1"), "{:?}", play.problems());
    let play = rewired("on_start(|| { me.z = 1; });", |graph| join(graph, "properties-1", "out", "properties-1"));
    assert!(play.problems()[0].starts_with("error in g.graph.toml, properties-1:"));
}

#[test]
fn a_fault_switches_its_event_node_off_for_all_until_a_restart() {
    let mut sketch = Sketch::new();
    sketch.settings("limits.loop_rounds = 100").graph(
        "g",
        r#"
        let bad: bool; let turns: int;
        on_tick(|| { turns += 1; while bad {} });
        on_tick(|| if me.z == 1 { log(turns); if time().ticks == 2 { restart_game(); } });"#,
    );
    let objects: Vec<_> = (0..20).map(|i| format!("u{i}: z = {}; behaviors.g.with.bad = {}", i % 10, i == 5)).collect();
    let mut play = sketch.scene("a", &objects).play();
    assert_eq!(play.ticks(3), ["1", "0", "1", "0", "1", "0"]);
    assert_eq!(play.problems().iter().filter(|problem| problem.starts_with("error")).count(), 2);
    assert!(play.run.has_faulted());
}

#[test]
fn a_fault_ends_the_waiting_flows_of_its_event_node() {
    let mut sketch = Sketch::new();
    sketch.settings("limits.loop_rounds = 100");
    sketch.graph("g", r#"on_start(|| { wait(0); log(me); while true {} }); on_start(|| { wait(0); log("on"); });"#);
    assert_eq!(sketch.scene("a", &["x: behaviors.g = {}", "y: behaviors.g = {}"]).play().ticks(2), ["x", "on", "on"]);
}

#[test]
fn a_fault_switches_off_all_outputs_of_its_event_node() {
    let script = r#"on_key.pressed(key = "a", || while true {}); on_start(|| log("heard"));"#;
    let mut play = rewired(script, |graph| join(graph, "on_key-1", "released", "log-1"));
    assert_eq!(play.key("a", true).ticks(1), ["heard"]);
    assert_eq!(play.key("a", false).ticks(1), [""; 0]);
}

#[test]
fn an_endless_loop_that_adds_to_a_text_is_stopped_long_before_its_last_round() {
    let mut sketch = Sketch::new();
    sketch.graph(
        "g",
        r#"#[local] let t: text = "x"; on_start(|| { for i in 0..16 { t = "{t}{t}"; } while true { t = "{t}x"; } });"#,
    );
    let play = sketch.scene("a", &["x: behaviors.g = {}"]).play();
    assert!(play.problems()[0].contains("format-2: the flow worked on too much text"), "{:?}", play.problems());
}

#[test]
fn runaway_waiting_is_a_fault() {
    let mut sketch = Sketch::new();
    sketch.settings("limits.waits = 5").graph("g", "on_tick(|| wait(1000));");
    let mut play = sketch.scene("a", &["x: behaviors.g = {}"]).play();
    play.ticks(5);
    assert_eq!(play.problems(), [""; 0]);
    play.ticks(1);
    assert!(play.problems()[0].starts_with("error in g.graph.toml, wait-1: more than 5 flows would be waiting"));
}

#[test]
fn runaway_spawning_and_text_are_faults() {
    let mut sketch = Sketch::new();
    sketch.graph("bomb", r#"on_start(|| { spawn("bomb"); spawn("bomb"); });"#);
    sketch.settings("limits.objects = 500").asset("bomb", "behaviors.bomb = {}").scene("a", &["b: asset = 'bomb'"]);
    let bombs = sketch.play();
    assert_eq!((bombs.run.object_count(), bombs.problems().len()), (500, 1));

    sketch.graph("bomb", r#"#[local] let t: text = "x"; on_start(|| while true { t = "{t}{t}"; });"#);
    let texts = sketch.play();
    assert!(texts.problems()[0].starts_with("error in bomb.graph.toml, format-1: this text grew longer than 16 MiB"));
}

#[test]
fn a_reference_to_nothing_reads_defaults_and_warns_once_a_node() {
    let mut sketch = Sketch::new();
    sketch.graph(
        "g",
        r#"
        let n: int = 4; let other: object;
        on_tick(|| {
            if time().ticks == 1 { other = spawn("thing"); destroy(other); } else { spawn("thing"); }
            other["g.n"] = 1; other.position = [1, 1]; other.z = 1;
            let n = other["g.n"];
            log("{n} {other.position} {other.z} {other} {is_valid(other)}");
        });"#,
    );
    let mut play = sketch.asset("thing", "").scene("a", &["x: behaviors.g = {}"]).play();
    assert_eq!(play.ticks(3), ["0 (1, 1) 1 thing false", "0 (0, 0) 0 none false", "0 (0, 0) 0 none false"]);
    assert_eq!(play.problems().len(), 6);
}

#[test]
fn a_color_that_is_read_through_no_object_is_the_default() {
    let script =
        r##"let tint: color = "#102030"; let nobody: object; on_start(|| { log(tint); log(nobody["g.tint"]); });"##;
    assert_eq!(play(script).ticks(0), ["#102030", "#ffffff"]);
}

#[test]
fn spawned_objects_start_in_order_when_the_phase_ends() {
    let mut sketch = Sketch::new();
    sketch.graph("kid", r#"let n: int; on_start(|| log("start {n}")); on_tick(|| log("tick {n}"));"#);
    sketch.graph("a", r#"
        on_start(|| { wait(0); let kid = spawn("kid"); kid["kid.n"] = 1; log("waited"); });
        on_tick(|| if time().ticks == 1 { for i in 2..4 { let kid = spawn("kid"); kid["kid.n"] = i; } log("ticked"); });"#);
    let mut play = sketch.asset("kid", "behaviors.kid = {}").scene("s", &["x: behaviors.a = {}"]).play();
    assert_eq!(play.ticks(1), ["waited", "start 1", "ticked", "tick 1", "start 2", "start 3"]);
}
