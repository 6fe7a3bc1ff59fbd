//! What `check` warns of in graphs that compile, and what it must not.

use spindle_test_kit::Sketch;

/// Each warning as `place: message`, without its file and its help.
fn warnings(sketch: &Sketch) -> Vec<String> {
    assert_eq!(sketch.problems(), [""; 0]);
    sketch.build().lints.iter().map(|warning| warning.summary()).collect()
}

fn of_nodes(nodes: &str) -> Vec<String> {
    warnings(Sketch::new().file("g.graph.toml", &format!("id = 'g'\n[nodes]\n{nodes}")))
}

fn stray(node: &str) -> String {
    format!("node `{node}`: no flow reaches this node, so it never runs")
}

fn unread(variable: &str) -> String {
    format!("the variable `{variable}` is never read")
}

#[test]
fn a_stray_chain_or_ring_gets_one_warning() {
    let found = of_nodes(
        "start = { type = 'on_start', then.out = 'run' }
        run = { type = 'log' }
        tail = { type = 'log', from.value = 'head.index', then.out = 'run' }
        head = { type = 'for_range', then.body = 'tail' }
        ping = { type = 'log', then.out = 'pong' }
        pong = { type = 'log', then.out = 'ping' }",
    );
    assert_eq!(found, [stray("head"), stray("ping")]);
}

#[test]
fn only_the_last_of_unused_pure_nodes_gets_a_warning() {
    let found = of_nodes(
        "sum = { type = 'add' }
        bend = { type = 'reroute', from.value = 'sum.result' }
        twice = { type = 'expression', expression = 'a * 2 + 1', from.a = 'bend.value' }",
    );
    assert_eq!(found, ["node `twice`: nothing uses what this node gives"]);
}

#[test]
fn disabling_a_node_brings_no_warning() {
    let found = of_nodes(
        "start = { type = 'on_start', disabled = true, then.out = 'count' }
        count = { type = 'for_range', disabled = true, from.end = 'sum.result', then.body = 'say' }
        say = { type = 'log', from.value = 'count.index' }
        sum = { type = 'add' }
        unused = { type = 'add', disabled = true }
        stray = { type = 'log', disabled = true }",
    );
    assert_eq!(found, [""; 0]);
}

#[test]
fn an_output_is_of_no_use_to_a_flow_that_never_runs_its_node() {
    let found = of_nodes(
        "tick = { type = 'on_tick', then.out = 'shared' }
        late = { type = 'on_late_tick', then.out = 'shared' }
        shared = { type = 'log', from.value = 'tick.delta' }
        start = { type = 'on_start', then.out = 'count' }
        count = { type = 'for_range', then.body = 'say' }
        sum = { type = 'add', from = { a = 'count.index', b = 'tick.delta' } }
        say = { type = 'log', from.value = 'sum.result' }",
    );
    assert_eq!(
        found,
        ["node `say`, port `value`: this reads `tick`, which never runs in this flow and so gives a default"]
    );
}

#[test]
fn a_variable_must_be_read_somewhere_in_the_project() {
    let mut sketch = Sketch::new();
    sketch.shared("let score: int; let best: int;");
    sketch.graph("a", "let own: int; let theirs: int; let idle: int; on_start(|| { idle = own; game.best = 1; });");
    sketch.graph("b", r#"let idle: int; on_start(|| log(me["a.theirs"] + game.score + idle));"#);
    assert_eq!(warnings(&sketch), [unread("idle"), unread("best")]);
    assert!(sketch.lints()[0].starts_with("warning in a.graph.toml"));
}

#[test]
fn errors_come_first_since_they_would_cause_false_warnings() {
    let mut sketch = Sketch::new();
    sketch.graph("g", "let count: int; on_start(|| log(cuont));");
    assert_eq!((sketch.problems().len(), sketch.lints()), (1, vec![]));
}

#[test]
fn a_collection_that_is_only_changed_is_not_read() {
    let mut sketch = Sketch::new();
    sketch.graph(
        "g",
        r#"let only: list<list<int>>; let popped: list<int>; let seen: list<int>; let watched: int; let index: int;
        on_start(|| {
            list_add(reroute(only[index]), 1);
            log(list_pop(popped));
            log(expression(expression = "all[0]", all = seen));
        });
        on_change(variable = "watched", || log(1));"#,
    );
    assert_eq!(warnings(&sketch), [unread("only")]);
}

#[test]
fn a_message_needs_a_sender_and_a_hearer() {
    let mut sketch = Sketch::new();
    sketch.message("hit", "").message("lost", "").message("rumor", "").message("go", "");
    sketch
        .graph("a", r#"on_start(|| { send(message = "hit"); send_to_all(message = "lost"); send(message = "go"); });"#);
    sketch.graph(
        "b",
        r#"on_message(message = "hit", || { wait_for_message(message = "go"); });
        on_message(message = "rumor", || log(1));"#,
    );
    let expected = [
        "node `send_to_all-1`: no graph hears the message `lost`",
        "node `on_message-2`: no graph sends the message `rumor`",
    ];
    assert_eq!(warnings(&sketch), expected);
}

#[test]
fn a_private_function_of_a_behavior_must_be_called() {
    let mut sketch = Sketch::new();
    sketch.graph("maths", "fn spare() {}").library = true;
    sketch.graph(
        "g",
        r#"fn idle() {} pub fn offered() {} fn used() {} const fn one() -> int { return 1; }
        on_start(|| { used(); log(expression(expression = "one()")); });"#,
    );
    assert_eq!(warnings(&sketch), ["the function `idle` is never called"]);
}

#[test]
fn a_cancel_needs_a_task_of_its_name_in_its_behavior_or_a_library() {
    let mut sketch = Sketch::new();
    sketch.graph("tools", r#"fn fade() { start_task(name = "fade"); cancel(name = "other"); }"#).library = true;
    sketch.graph("other", r#"on_start(|| { start_task(name = "other"); });"#);
    sketch.graph(
        "g",
        r#"on_start(|| {
            start_task(name = "own"); cancel(name = "own"); cancel(name = "fade"); cancel(); cancel(name = "other");
        });"#,
    );
    assert_eq!(warnings(&sketch), ["node `cancel-4`: this behavior starts no task `other`"]);
}

#[test]
fn a_roll_is_only_for_its_result() {
    let mut sketch = Sketch::new();
    sketch.graph("g", r#"on_start(|| { random_int(); log(random_float()); spawn("", [0, 0]); });"#);
    assert_eq!(warnings(&sketch), ["node `random_int-1`: nothing uses what this node gives"]);
}
