use spindle_formats::Value;
use spindle_graph_compiler::{Compiler, Options};
use spindle_runtime::{Game, Registry};

use super::*;

/// What a game says, which must be the same whether its functions are inlined or not.
fn both_ways(sketch: &Sketch, ticks: u32) -> String {
    let plain =
        Compiler::default().compile(&sketch.documents, sketch.library(), Options { optimize: false, probes: false });
    let inlined = said(&mut sketch.play(), ticks);
    assert_eq!(said(&mut Play::new(&Game::load(plain.pack, &Registry::default()).unwrap()), ticks), inlined);
    inlined
}

#[test]
fn a_function_takes_inputs_gives_several_outputs_and_has_locals_of_its_own() {
    let script = r#"#[local] let sum: int = 100;
        const fn split(a: int, b: int) -> (int, int) { sum += a; return (floor_divide(a, b), a % b + sum); }
        fn show(a: int, b: int) { sum += 1; log("{a},{b},{sum}"); }
        on_start(|| for i in 7..9 { sum += 1000; let it = split(i, 3); show(it.r1, it.r0); log(sum); });"#;
    assert_eq!(both_ways(&alone(script), 0), "108,2,101 1100 110,2,101 2100");
}

#[test]
fn a_pure_call_leaves_alone_what_its_caller_has_evaluated() {
    let mut sketch = alone("");
    let graph = sketch.graph(
        "g",
        r#"#[local] let n: int = 1;
           const fn f(x: int) -> int { n = x; return n * 10; }
           on_start(|| { n = 2; let twice = n * 2; log("{twice} {f(3)} {twice + f(4)} {f(f(5))}"); });"#,
    );
    // Both flows now use one `get_variable` node, each for its own `n`.
    graph.nodes["multiply-2"].from.insert("a".into(), "get_variable-1.value".into());
    assert_eq!(both_ways(&sketch, 0), "4 30 44 500");
}

#[test]
fn what_is_not_given_has_its_declared_value_and_a_lone_return_needs_no_wire() {
    let mut sketch = alone("");
    let graph = sketch.graph(
        "g",
        "fn f(x: int) -> int { if x > 5 { return x; } } const fn twice(x: float) -> float { return x * 2; }
         on_start(|| { log(f()); log(f(1)); log(twice(4)); });",
    );
    graph.functions["f"].inputs["x"].value = Some(Value::Int(9));
    graph.functions["f"].outputs["result"].value = Some(Value::Int(-1));
    graph.nodes["on_call-2"].then.clear();
    assert_eq!((both_ways(&sketch, 0), sketch.lints()), ("9 -1 8".into(), vec![]));
}

#[test]
fn functions_call_themselves_and_each_other() {
    let script = r#"let moves: list<text>;
        const fn fib(n: int) -> int { if n < 2 { return n; } return fib(n - 1) + fib(n - 2); }
        const fn even(n: int) -> bool { if n == 0 { return true; } return odd(n - 1); }
        const fn odd(n: int) -> bool { if n == 0 { return false; } return even(n - 1); }
        const fn turn(n: int, a: int, b: int) -> (int, int) { if n == 0 { return (a, b); } let it = turn(n - 1, b, a); return (it.r1, it.r0 + 1); }
        fn hanoi(n: int, from: text, to: text, by: text) {
            if n > 0 { hanoi(n - 1, from, by, to); list_add(moves, "{from}{to}"); hanoi(n - 1, by, to, from); }
        }
        on_start(|| { hanoi(3, "a", "c", "b"); let it = turn(3, 10, 20); log("{fib(15)} {even(101)} {it.r0},{it.r1} {moves}"); });"#;
    assert_eq!(both_ways(&alone(script), 0), "610 false 11,22 [ac, ab, cb, ac, ba, bc, ac]");
}

#[test]
fn a_wait_holds_all_callers_with_their_loops_texts_and_lists() {
    // The text that is made meanwhile sets off collections, which must find what only the waiting callers hold.
    let script = r#"#[local] let mine: list<text>; let junk: text;
        fn down(n: int) -> text {
            if n == 0 { wait(2 / 60); return "bottom"; }
            for i in 0..1 { list_add(mine, "level{n}"); let below = down(n - 1); return "{below}{mine}"; }
        }
        on_tick(|| for i in 0..2000 { junk = "junk{i}"; });
        on_start(|| for round in 0..2 { log("{down(3)}{round}@{time().ticks}"); });"#;
    assert_eq!(both_ways(&alone(script), 5), "bottom[level1][level2][level3]0@2 bottom[level1][level2][level3]1@4");
}

#[test]
fn lists_are_handed_in_and_out_as_values() {
    let script = r#"let all: list<int> = [1]; #[local] let copy: list<int>;
        fn grow(given: list<int>) -> list<int> { list_add(all, 9); log(given); return all; }
        const fn with(given: list<int>) -> list<int> { copy = given; list_add(copy, 5); return copy; }
        on_start(|| { list_add(all, 2); let was = grow(all); list_add(all, 3); log("{was}{with(all)}{all}"); });"#;
    assert_eq!(both_ways(&alone(script), 0), "[1, 2] [1, 2, 9][1, 2, 9, 3, 5][1, 2, 9, 3]");
}

#[test]
fn a_return_in_a_side_ends_only_that() {
    let script = r#"fn f() -> int { match side_by_side() { 0 => for i in 0..3 { wait(0); return 1; }, 1 => log("side"), } return 2; }
        on_start(|| log("{f()}@{time().ticks}"));"#;
    assert_eq!(both_ways(&alone(script), 5), "side 2@1");
}

#[test]
fn a_library_function_runs_as_its_caller_and_is_blamed_in_its_own_file() {
    let mut sketch = alone(
        r#"on_start(|| for i in 0..2 { tools::greet(word = "hi"); }); on_tick(|| log(pure::tools::third(of = [1])));"#,
    );
    sketch.graph(
        "tools",
        r#"library;
           fn greet(word: text) { do_once(); log(pure::more::loud(word = "{word} {me}")); }
           const fn third(of: list<int>) -> int { return of[2]; }"#,
    );
    sketch.graph("more", r#"library; const fn loud(word: text) -> text { return "{word}!"; }"#);
    let mut play = sketch.scene("a", &["x: behaviors.g = {}", "y: behaviors.g = {}"]).play();
    assert_eq!(play.ticks(1), ["hi x!", "hi y!", "0", "0"]);
    assert!(trouble(&play).starts_with("warning in tools.graph.toml, list_get-1: there is no such item"));
}

#[test]
fn a_small_function_costs_neither_instructions_nor_batching() {
    let mut sketch = alone("let x: float; on_tick(|delta| x = pure::maths::step(x = x, by = delta));");
    sketch.graph("maths", "library; const fn step(x: float, by: float) -> float { return x + by * 2; }");
    assert_eq!(sketch.bytecode("g"), alone("let x: float; on_tick(|delta| x = x + delta * 2);").bytecode("g"));
    assert_eq!(sketch.game().batching("g"), ["on_tick.out is batched"]);
}

#[test]
fn what_a_rare_call_writes_is_seen_by_the_later_objects_of_its_block() {
    let mut sketch = alone(
        "let n: int; let seen: int; let rare: bool; let pal: object;
         fn count(by: int) { if by > 0 { n += 1; count(by - 1); } }
         on_tick(|| { seen = pal[\"g.n\"]; if rare { again(2); } });
         fn again(times: int) { if times > 0 { again(times - 1); } else { count(3); } }",
    );
    let mut play = sketch
        .scene("a", &crowd(100, |index| format!("behaviors.g.with = {{ pal = 'o50', rare = {} }}", index == 50)))
        .play();
    play.ticks(1);
    assert_eq!(["o49", "o51"].map(|name| int(&play, name, "g", "seen")), [0, 3]);
}

#[test]
fn calls_that_nest_widely_are_not_all_inlined() {
    let level = |n: u32| format!("const fn f{n}(x: int) -> int {{ return f{0}(x) + f{0}(x + 1); }}", n + 1);
    let script =
        (0..40).map(level).collect::<String>() + "const fn f40(x: int) -> int { return x; } on_tick(|| log(f0(1)));";
    assert!(alone(&script).bytecode("g").len() < 10_000);
}

#[test]
fn ten_thousand_calls_can_lie_within_each_other_and_runaway_recursion_is_a_fault() {
    let script = |depth: i64| {
        format!(
            r#"const fn down(n: int) -> int {{ if n == 1 {{ return 1; }} return down(n - 1) + 1; }} on_start(|| log(down({depth})));"#
        )
    };
    assert_eq!(both_ways(&alone(&script(10_000)), 0), "10000");
    let plain = Compiler::default().compile(
        &alone(&script(10_001)).documents,
        Sketch::new().library(),
        Options { optimize: false, probes: false },
    );
    for play in [Play::new(&Game::load(plain.pack, &Registry::default()).unwrap()), alone(&script(-1)).play()] {
        assert!(trouble(&play).contains(
            "call-1: calls, sides or tasks lie more than 10000 deep here; it was stopped, and its event `on_start-1`"
        ));
    }
}

#[test]
fn calls_count_against_the_budget() {
    let mut sketch = alone(
        "const fn fib(n: int) -> int { if n < 2 { return n; } return fib(n - 1) + fib(n - 2); } on_start(|| log(fib(90)));",
    );
    let play = sketch.settings("limits.loop_rounds = 5000").play();
    assert!(trouble(&play).contains("more than 5000 calls and loop rounds"), "{}", trouble(&play));
}

#[test]
fn mistakes_about_functions_say_what_is_wrong() {
    for (script, cause) in [
        (
            "let n: int; const fn f() { n = 1; }",
            "set_variable-1: the function `f` is pure, so it cannot have a `set_variable`",
        ),
        ("let all: list<int>; const fn f() { list_add(all, 1); }", "list_add-1: the function `f` is pure"),
        ("const fn f() { wait(1); }", "wait-1: the function `f` is pure"),
        ("const fn f() { random_int(); }", "random_int-1: the function `f` is pure"),
        (
            "#[local] let all: list<int>; const fn f() { list_shuffle(all); }",
            "list_shuffle-1: the function `f` is pure",
        ),
        ("fn h() {} const fn f() { h(); }", "call-1: the function `f` is pure"),
        (r#"fn f() { log(1); } on_start(|| goto("log-1"));"#, "lead to this node"),
        (r#"on_start(|| call(function = "nope"));"#, "this graph has no function `nope`"),
        (r#"fn heal() {} on_start(|| call(function = "hael"));"#, "did you mean `heal`"),
        ("fn f() {} on_start(|| g::f());", "`f` is private to `g`"),
        (r#"fn f(x: int) {} on_start(|| f("one"));"#, "call-1.x: expected a whole number"),
        ("pub fn f(object: object) {}", "cannot be called `object`"),
        (r#"fn f() {} on_call(function = "f", || {});"#, "on_call-2: this function begins at `on_call-1` already"),
    ] {
        let found = mistake(&alone(script));
        assert!(found.contains(cause), "{script}: {found}");
    }
    let mut sketch = alone("");
    sketch.graph("g", "fn f() {}").nodes.clear();
    assert!(mistake(&sketch).contains("this function has no beginning"));
    sketch.graph("g", "fn f() { return; } fn h() { log(1); }").nodes["return-1"].settings["function"] = "h".into();
    assert!(mistake(&sketch).contains("this returns from `h`, but lies in the flow of the function `f`"));
}

#[test]
fn a_library_has_neither_events_nor_stored_variables_nor_an_object() {
    for (script, cause) in [("on_tick(|| {});", "hears no events"), ("let n: int;", "keeps no variables")] {
        let mut sketch = alone("on_start(|| tools::f());");
        sketch.graph("tools", &format!("library; fn f() {{ log(1); }} {script}"));
        assert!(mistake(&sketch).contains(cause));
    }
    assert!(mistake(&alone("library;")).contains("`g` is a library, which is put on no object"));
}

/// The editor shows a scene from such a pack.
#[test]
fn the_caller_of_a_library_that_wrongly_has_variables_or_machines_still_loads() {
    let [mut variable, mut machine] = [(); 2].map(|()| alone("on_start(|| tools::f());"));
    variable.graph("tools", "library; let n: int; fn f() { n = 1; }");
    machine.graph("tools", r#"library; fn f() { log(in_state(machine = "mood", state = "a")); }"#);
    machine.machine("tools.mood", "start = 'a'; states = ['a']");
    for sketch in [variable, machine] {
        assert!(mistake(&sketch).contains("a library is on no object"));
        assert_eq!(Game::load(sketch.build().pack, &Registry::default()).err().map(|it| it.to_string()), None);
    }
}

#[test]
fn a_function_can_take_a_thousand_values() {
    let script = |count| {
        format!("fn f({}) {{}} on_start(|| f());", (0..count).map(|it| format!("v{it}: int,")).collect::<String>())
    };
    assert_eq!(both_ways(&alone(&script(1000)), 0), "");
    assert!(mistake(&alone(&script(1001))).contains("more than 1000 values"));
}
