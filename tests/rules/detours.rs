//! Disabled nodes and reroutes.

use spindle_test_kit::Sketch;

fn with_disabled(script: &str, disabled: &[&str]) -> Sketch {
    let mut sketch = Sketch::new();
    let graph = sketch.graph("g", script);
    disabled.iter().for_each(|&id| graph.nodes[id].disabled = true);
    sketch.scene("a", &["box: behaviors.g = {}"]);
    sketch
}

fn logged(script: &str, disabled: &[&str]) -> Vec<String> {
    with_disabled(script, disabled).play().ticks(0)
}

fn written(nodes: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.file("g.graph.toml", &format!("id = 'g'\n[nodes]\n{nodes}")).scene("a", &["box: behaviors.g = {}"]);
    sketch
}

#[test]
fn a_disabled_event_is_not_heard() {
    assert_eq!(logged("on_start(|| log(1)); on_start(|| log(2));", &["on_start-1"]), ["2"]);
}

#[test]
fn a_flow_passes_a_disabled_node_by_its_way_on() {
    let script = r#"on_start(|| {
        log("a"); wait(1); log("b");
        for i in 0..2 { log(i); }
        if true { log("yes"); } else { log("no"); }
        sequence({ log("first"); }, { log("second"); });
    });"#;
    assert_eq!(logged(script, &["log-1", "wait-1", "for_range-1", "branch-1", "sequence-1"]), ["b", "no", "first"]);
}

#[test]
fn a_disabled_node_gives_the_defaults_of_its_types() {
    let script = r#"let v: vec2 = [1, 2]; on_start(|| {
        log(v * 2 + [0, 1]); log(expression(expression = "0.5 + 1")); log(is_valid(me)); log(spawn("x", [0, 0]));
    });"#;
    let disabled = ["get_variable-1", "expression-1", "self-1", "spawn-1"];
    assert_eq!(logged(script, &disabled), ["(0, 1)", "0", "false", "none"]);
}

#[test]
fn a_disabled_guard_guards_nothing() {
    let script = r#"guard(machine = "m", transition = "go", condition = false);
        on_state.enter(machine = "m", state = "b", || log("b"));"#;
    for (disabled, expected) in [(&[][..], &[][..]), (&["guard-1"], &["b"])] {
        let mut sketch = with_disabled(script, disabled);
        sketch.machine("g.m", "states = ['a', 'b']; start = 'a'; transitions.go = { from = 'a', to = 'b' }");
        assert_eq!(sketch.play().ticks(2), expected);
    }
}

#[test]
fn mistakes_in_disabled_nodes_do_not_count() {
    let sketch = written(
        "start = { type = 'on_start', then.out = 'future' }
        future = { type = 'beam_up', disabled = true, from.to = 'gone.x', then.out = 'store' }
        store = { type = 'set_variable', disabled = true, variable = 'lost', then.out = 'say' }
        sum = { type = 'expression', disabled = true, expression = '1 +' }
        wrong = { type = 'add', disabled = true, with.a = true }
        valid = { type = 'is_valid', from.object = 'future.made' }
        all = { type = 'format', template = '{a}{b}{c}', from = { a = 'sum.result', b = 'wrong.result', c = 'valid.result' } }
        say = { type = 'log', from.value = 'all.result', then.out = 'ring' }
        ring = { type = 'log', disabled = true, then.out = 'ring' }",
    );
    assert_eq!((sketch.problems(), sketch.lints()), (vec![], vec![]));
    assert_eq!(sketch.play().ticks(0), ["false"]);
}

#[test]
fn reroutes_leave_no_trace_in_the_code() {
    let bytecode = |script| with_disabled(script, &[]).bytecode("g");
    assert_eq!(
        bytecode(
            "let n: int; on_tick(|delta| {
                reroute_flow(); reroute_flow();
                while n < 3 { reroute(reroute(me)).rotation = reroute(n); n += 1; reroute_flow(); }
            });"
        ),
        bytecode("let n: int; on_tick(|delta| { while n < 3 { me.rotation = n; n += 1; } });")
    );
}

#[test]
fn a_reroute_without_a_wire_gives_a_default_and_not_the_own_object() {
    assert_eq!(logged("on_start(|| { log(reroute() + 2); log(is_valid(reroute())); });", &[]), ["2", "false"]);
}

#[test]
fn a_mistake_along_reroutes_is_reported_once() {
    let problems = written(
        "a = { type = 'reroute', from.value = 'b.value' }
        b = { type = 'reroute', from.value = 'a.value' }
        me = { type = 'self' }
        c = { type = 'reroute', from.value = 'me.object' }
        d = { type = 'reroute', with.value = 1 }
        pause = { type = 'wait', from.seconds = 'c.value' }
        say = { type = 'log', from.value = 'a.value' }",
    )
    .problems();
    let causes =
        ["b.value: this value depends on itself", "d.value: a reroute takes a wire", "this wire carries object"];
    assert!(problems.len() == 3 && problems.iter().zip(causes).all(|(it, cause)| it.contains(cause)), "{problems:#?}");
}

#[test]
fn nothing_is_changed_in_a_place_that_a_disabled_node_leads_to() {
    let script = "let rows: list<list<int>> = [[1]]; on_start(|| { list_add(reroute(rows[0]), 2); log(rows); });";
    assert_eq!(logged(script, &[]), ["[[1, 2]]"]);
    for node in ["get_variable-1", "list_get-1"] {
        assert_eq!(logged(script, &[node]), ["[[1]]"]);
    }
}

#[test]
fn a_disabled_gate_stays_open_and_a_disabled_function_gives_its_defaults() {
    let script = r#"fn seven() -> int { return 7; }
        on_start(|| sequence({ goto("gate-1.close"); }, { gate(); log(seven()); }));"#;
    assert_eq!(logged(script, &[]), [""; 0]);
    assert_eq!(logged(script, &["gate-1"]), ["7"]);
    assert_eq!(logged(script, &["gate-1", "on_call-1"]), ["0"]);
}
