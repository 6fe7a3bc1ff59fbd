//! The limits on types and data from both sides, and what a list costs.

use spindle_test_kit::Sketch;

use super::{mistake, project, started};

#[track_caller]
fn has_limit(most: usize, cause: &str, sketch: impl Fn(usize) -> Sketch) {
    let mut play = sketch(most).play();
    assert_eq!((play.ticks(0).len(), play.problems()), (1, &[][..]));
    let found = mistake(&sketch(most + 1));
    assert!(found.contains(cause), "{found}");
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

#[test]
fn types_lie_sixteen_deep_however_they_come_about() {
    has_limit(16, "16 deep", |depth| {
        let (ty, value) = (nested("list<", "int", ">", depth), nested("[", "1", "]", depth));
        started(&format!("let a: {ty} = {value};"), "log(a);")
    });
    has_limit(16, "16 deep", |depth| started("", &format!("log({});", nested("make_list(", "me", ")", depth))));
    has_limit(16, "16 deep", |depth| {
        let ty = nested("list<", "int", ">", depth - 1);
        started(&format!("let a: {ty};"), "log(list_transform([1], |_| a));")
    });
    has_limit(16, "16 deep", |depth| {
        let mut sketch = started("let a: r1;", "log(a);");
        (1..depth).for_each(|index| _ = sketch.record(&format!("r{index}"), &format!("let a: r{};", index + 1)));
        sketch.record(&format!("r{depth}"), "let a: int;").clone()
    });
}

#[test]
fn a_record_takes_256_slots() {
    has_limit(256, "256 values at most", |slots| {
        let fields: String = (0..slots - 5).map(|index| format!("let f{index}: int;")).collect();
        let body = "list_add(all, a); map_set(m, a, all[0]); log(m);";
        started("let a: wide; let all: list<wide>; let m: map<wide, wide>;", body)
            .record("wide", &format!("let inner: item; {fields}"))
            .clone()
    });
}

#[test]
fn a_records_fields_are_declared_with_4096_values() {
    has_limit(4096, "4096 values at most", |values| {
        let fields = format!("let a: list<int> = {:?};", vec![0; values - 1]);
        started("let a: long;", "log(a);").record("long", &fields).clone()
    });
}

#[test]
fn a_written_list_or_a_table_has_a_million_values_with_the_fields_that_it_leaves_out() {
    let long = |items: usize| format!("let a: list<int> = {:?};", vec![0; items]);
    has_limit(256, "more than 1048576 values", |items| {
        let variables = format!("let a: list<long> = [{}];", "long {}, ".repeat(items));
        started(&variables, "log(list_length(a));").record("long", &long(4094)).clone()
    });
    has_limit(256, "more than 1048576 values", |rows| {
        let rows = Vec::from_iter((0..rows).map(|row| format!("r{row}")));
        started("", "log(1);").record("long", &long(4092)).table("t", "long", &rows).clone()
    });
}

#[test]
fn make_list_takes_256_items() {
    has_limit(256, "256 items at most", |items| started("", &format!("log(make_list({}));", "me, ".repeat(items))));
}

#[test]
fn an_enum_has_4096_values() {
    let read = |count: usize| {
        let toml = format!("id = 'e'\nvalues = {:?}", Vec::from_iter((0..count).map(|index| format!("v{index}"))));
        let kind = spindle_formats::text::Kind::of("e.enum.toml").unwrap();
        kind.read("e.enum.toml", &toml, &mut Default::default()).unwrap().len()
    };
    assert_eq!([read(4096), read(4097)], [0, 1]);
}

#[test]
fn a_chain_of_ten_thousand_records_is_one_error() {
    let mut sketch = project("");
    for index in 0..10_000 {
        sketch.record(&format!("r{index}"), &format!("let a: list<r{}>;", (index + 1) % 10_000));
    }
    assert!(mistake(&sketch).contains("would hold itself"));
}

#[test]
fn records_that_share_records_many_times_over_cost_no_more_than_they_are_long() {
    let sketch = |body| {
        let mut sketch = started("let a: r0; let b: r0;", body);
        for index in 0..7 {
            let fields: String = (0..200).map(|field| format!("let f{field}: list<r{}>;", index + 1)).collect();
            sketch.record(&format!("r{index}"), &fields);
        }
        sketch.record("r7", "let a: int;").clone()
    };
    assert_eq!(sketch("log(a == b);").play().ticks(0), ["true"]);
    assert!(mistake(&sketch("log(a);")).contains("this graph is too large"));
}

/// Runs a loop of 20,000 rounds on a budget that has no room for copying its list in each.
fn within_budget(variables: &str, round: &str) -> bool {
    let mut sketch = started(variables, &format!("for i in 0..20000 {{ {round} }} log(i);"));
    let mut play = sketch.shared("let all: list<int>;").settings("limits.loop_rounds = 25000").play();
    let finished = play.ticks(0) == ["19999"];
    assert_eq!(play.problems().is_empty(), finished, "{:?}", play.problems());
    finished
}

#[test]
fn adding_to_a_list_in_a_loop_copies_nothing() {
    for (variables, round) in [
        ("let a: list<int>;", "list_add(a, list_length(a)); a[i] = a[0] + list_last(a);"),
        ("#[local] let a: list<int> = [1];", "list_add(a, i);"),
        ("", "list_add(game.all, i);"),
        ("let a: list<int>; let it: object;", r#"it = me; list_add(it["g.a"], i);"#),
        ("let a: map<int, int>;", "map_set(a, i, map_get_or(a, i - 1) + 1);"),
        ("let a: map<int, list<list<int>>> = [[0, [[], []]]];", "list_add(map_get(a, 0)[i % 2], i);"),
        ("let a: bag;", r#"list_add(split_record(a, record = "bag").items, item {});"#),
    ] {
        assert!(within_budget(variables, round), "{round}");
    }
    assert!(!within_budget("let a: list<int>; let b: list<int>;", "list_add(a, i); b = a;"));
}

#[test]
fn a_list_that_grows_without_end_is_a_fault() {
    let mut play = started("let a: list<int> = [1];", "while true { list_add_all(a, a); } log(1);").play();
    assert_eq!(play.ticks(1), [""; 0]);
    assert!(
        matches!(play.problems(), [fault] if fault.starts_with("error in g.graph.toml, list_add_all-1:")),
        "{:?}",
        play.problems()
    );
}
