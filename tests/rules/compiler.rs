//! What the compiler says about mistakes, and which code it makes.

use spindle_formats::documents::Node;
use spindle_graph_compiler::{Compiler, Options};
use spindle_test_kit::Sketch;

fn bytecode(script: &str) -> Vec<String> {
    let mut sketch = Sketch::new();
    sketch.graph("g", script);
    sketch.bytecode("g")
}

#[test]
fn all_mistakes_are_reported_at_once_and_each_once() {
    let mut sketch = Sketch::new();
    sketch.shared("let score: int;").file(
        "g.graph.toml",
        r#"
        id = "g"
        variables = { count = { type = "int" }, odd = { type = "flot" }, gap = { type = "int", local = true } }
        [nodes]
        start = { type = "on_start", then.out = "stor", then.next = "store" }
        store = { type = "set_variable", variable = "count", from.value = "half.result", then.out = "half" }
        half = { type = "divide", with.a = 1, with.c = 2 }
        typo = { type = "load_scen" }
        after_typo = { type = "add", from.a = "typo.result", with.b = "x" }
        uses_odd = { type = "get_variable", variable = "odd" }
        own = { type = "get_variable", variable = "score" }
        theirs = { type = "get_variable", variable = "g.gap" }
        sum = { type = "add", with.a = 1, with.b = true }
        ping = { type = "negate", from.a = "pong.result" }
        pong = { type = "negate", from.a = "ping.result" }
        same = { type = "equal", with.a = "x", with.b = 1 }
        say = { type = "log", value = 1, from.value = "half.reslt" }
        text = { type = "format", template = "{a" }
        place = { type = "properties", get = ["postion"] }
        pause = { type = "wait", with.seconds = "long" }
        key = { type = "on_key", key = "spcae" }
        go = { type = "load_scene", with.scene = "nowhere" }"#,
    );
    let expected = [
        ": there is no type `flot` (did you mean `float`?)",
        ", start.out: there is no node `stor` (did you mean `store`?)",
        ", start.next: this `on_start` has no flow output `next` (it has `out`)",
        ", store.out: `half` has no flow input (it is evaluated whenever one of its outputs is needed)",
        ", store.value: `value` takes int, but this wire carries float (a `floor` node makes an int of a float)",
        ", half.c: this `divide` has no input `c` (it has `a`, `b`)",
        ", typo: there is no node type `load_scen` (did you mean `load_scene`?)",
        ", own: this graph has no variable `score` (did you mean `game.score`?)",
        ", theirs: `g.gap` is local to a flow, so it cannot be reached through an object",
        ", sum.b: `add` cannot take int and bool (it takes int and int, or float and float, or vec2 and vec2)",
        ", pong.a: this value depends on itself: a cycle through `ping`, `pong` (to use the result of an earlier moment, keep it in a variable)",
        ", same.b: `a` and `b` must be of one type, not text and int",
        ", say: `log` has no setting `value` (it is an input: write `with.value` for a value, or `from.value` for a wire)",
        ", say.value: `half` has no output `reslt` (did you mean `result`?)",
        ", text: a `{` has no partner; for the brace itself, write `{{`",
        ", place: there is no property `postion` (did you mean `position`?)",
        ", pause.seconds: expected a number, but this is text",
        ", key: `spcae` is no key: did you mean `space`?",
    ];
    let warning = "warning in g.graph.toml, go.scene: there is no scene `nowhere`".to_owned();
    let expected: Vec<_> =
        expected.iter().map(|rest| format!("error in g.graph.toml{rest}")).chain([warning]).collect();
    assert_eq!(sketch.problems(), expected);
}

#[test]
fn constants_are_folded_and_nothing_is_loaded_or_stored_twice() {
    assert_eq!(
        bytecode(
            "let v: float; on_tick(|delta| { me.position = [me.position.x + v * (2 + 3), me.position.y]; v = v * v; });"
        ),
        [
            "LoadField r0, position.x",
            "LoadVariable r1, v",
            "MultiplyAddFloat r0, r1, 5.0, r0",
            "StoreField r0, position.x",
            "MultiplyFloat r0, r1, r1",
            "StoreVariable r0, v",
            "End",
        ]
    );
}

#[test]
fn a_tight_loop_takes_one_dispatch_for_each_operation() {
    assert_eq!(
        bytecode("let n: int; let rounds: int; #[local] let v: int;
                  on_tick(|| { v = n; while v > 1 { if v % 4 == 0 { v = floor_divide(v, 8); } else { v = v * 5 + 3; } rounds += 1; } });"),
        [
            "LoadVariable r0, n", "LoopIfLessInt 1, r0, @3", "Jump @9", "And r1, r0, 3", "ShiftRight r2, r0, 3",
            "MultiplyAddInt r3, r0, 5, 3", "Select r0, r1, r3, r2", "AddToVariable 1, rounds", "LoopIfLessInt 1, r0, @3", "End",
        ]
    );
}

#[test]
fn a_wait_keeps_only_what_is_needed_after_it() {
    let code = bytecode(
        "#[local] let a: int; #[local] let b: vec2; on_tick(|delta| { a = me.z; b = me.position; me.z = a; wait(delta); me.rotation = b.y; });",
    );
    assert!(code.iter().any(|line| line.contains("keeps [b.y in r") && line.matches(" in ").count() == 1), "{code:#?}");
}

fn node(kind: &str, from: &[(&str, &str)], then: &[(&str, &str)]) -> Node {
    let wires = |wires: &[(&str, &str)]| wires.iter().map(|&(port, far)| (port.to_owned(), far.into())).collect();
    Node { kind: kind.into(), from: wires(from), then: wires(then), ..Node::default() }
}

/// A graph that logs the last of `depth` sums, each of the one before with itself, inside `depth` sequences.
fn deep(depth: usize, both_steps: bool) -> Sketch {
    let mut sketch = Sketch::new();
    let graph = sketch.graph("g", "let n: int = 1; on_start(|| log(n));");
    let (mut value, mut flow) = ("get_variable-1.value".to_owned(), "log-1".to_owned());
    for level in 0..depth {
        graph.nodes.insert(format!("max{level}"), node("max", &[("a", &value), ("b", &value)], &[]));
        let second = if both_steps { flow.as_str() } else { "rest" };
        graph.nodes.insert(format!("seq{level}"), node("sequence", &[], &[("0", &flow), ("1", second)]));
        (value, flow) = (format!("max{level}.result"), format!("seq{level}"));
    }
    graph.nodes.insert("rest".into(), node("branch", &[], &[]));
    graph.nodes["log-1"].from.insert("value".into(), value.as_str().into());
    graph.nodes["on_start-1"].then.insert("out".into(), flow.as_str().into());
    sketch.scene("a", &["x: behaviors.g = {}"]);
    sketch
}

#[test]
fn a_graph_can_be_as_deep_as_it_is_large() {
    let small_stack = std::thread::Builder::new().stack_size(512 << 10);
    assert_eq!(small_stack.spawn(|| deep(20_000, false).play().ticks(0)).unwrap().join().unwrap(), ["1"]);
}

#[test]
fn a_graph_whose_code_would_be_endless_is_refused() {
    assert_eq!(deep(6, true).play().ticks(0).len(), 64);
    assert!(deep(60, true).problems()[0].contains("this graph is too large"));
}

#[test]
fn the_reason_why_a_graph_is_not_batched_names_its_node() {
    let verdict = |script: &str| {
        let mut sketch = Sketch::new();
        sketch.shared("let score: int;").graph("g", script);
        sketch.game().batching("g").concat()
    };
    assert_eq!(verdict("on_tick(|| if game.score > 0 { game.score += 1; });"), "on_tick.out is batched");
    assert_eq!(
        verdict("on_tick(|| if me.z > 0 { game.score += 1; } else { game.score -= 1; });"),
        "on_tick.out is batched"
    );
    assert_eq!(
        verdict("on_tick(|| if game.score > 0 { game.score += 1; } else { game.score = 9; });"),
        "on_tick.out is not batched, because at `set_variable-1` it always sets a shared variable that it also reads"
    );
}

#[test]
fn every_node_says_what_it_does_in_sentences() {
    for spec in Sketch::new().library().iter() {
        assert!(spec.doc.ends_with('.') && !spec.category.is_empty(), "{}", spec.kind);
    }
}

#[test]
fn a_diamond_of_shared_pure_nodes_takes_instructions_in_proportion_to_its_depth() {
    let instructions = |depth: usize, optimize: bool| {
        let mut sketch = Sketch::new();
        let level = "let x = x * me.rotation - max(x, 2);".repeat(depth);
        sketch.graph("g", &format!("on_tick(|delta| {{ let x = delta; {level} me.rotation = x; }});"));
        let build =
            Compiler::default().compile(&sketch.documents, sketch.library(), Options { optimize, probes: false });
        build.pack.program.graphs[0].code.len()
    };
    for optimize in [false, true] {
        let [half, whole] = [50, 100].map(|depth| instructions(depth, optimize));
        assert!(half >= 150 && whole <= 2 * half && whole <= 6 * 100, "{half} and {whole}");
    }
}

#[test]
fn a_product_is_rounded_before_it_is_added_to() {
    let mut sketch = Sketch::new();
    sketch.graph("g", "let a: float = 0.1; let b: float = 10; on_tick(|| a = a * b + -1); on_late_tick(|| log(a));");
    assert!(sketch.bytecode("g").iter().any(|line| line.starts_with("MultiplyAddFloat")));
    let crowd: Vec<_> = (0..130).map(|index| format!("o{index}: behaviors.g = {{}}")).collect();
    assert_eq!(sketch.scene("s", &crowd).play().ticks(1), ["0"; 130]);
}
