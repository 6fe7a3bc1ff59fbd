//! The `expression` node: what it computes, which ports it has, and what it says about mistakes.

use spindle_formats::{Type, Value};
use spindle_graph_compiler::ports;
use spindle_test_kit::Sketch;

const VARIABLES: &str = r#"let n: int = 7; let f: float = 0.5; let v: vec2 = [3, 4]; let t: text = "hi";
    let yes: bool = true; let nobody: object;"#;

/// Logs an expression whose inputs are given as in a script.
fn sketch(text: &str, inputs: &str) -> Sketch {
    let mut sketch = Sketch::new();
    let graph = sketch.graph("g", &format!("{VARIABLES} on_start(|| log(expression({inputs})));"));
    graph.nodes["expression-1"].settings.insert("expression".into(), Value::from(text));
    sketch.scene("a", &["box: position = [1, 2]; behaviors.g = {}"]);
    sketch
}

#[track_caller]
fn gives(text: &str, inputs: &str, expected: &str) {
    assert_eq!(sketch(text, inputs).play().ticks(0), [expected], "{text}");
}

#[track_caller]
fn refuses(text: &str, inputs: &str, expected: &str) {
    assert_eq!(sketch(text, inputs).problems(), [format!("error in g.graph.toml, expression-1: {expected}")], "{text}");
}

#[test]
fn operators_bind_as_usual() {
    for (text, expected) in [
        ("1 + 2 * 3", "7"),
        ("(1 + 2) * 3", "9"),
        ("10 - 4 - 3", "3"),
        ("7 / 2", "3.5"),
        ("-7 // 2 * 2", "-8"),
        ("-(7) % 3", "2"),
        ("2 - -3", "5"),
        ("1 + 1 == 2 and 3 >= 3", "true"),
        ("true or false and false", "true"),
        ("true || false && false", "true"),
        ("not 1 > 2 and 1 != 1", "false"),
        ("!(1 <= 2) == false", "true"),
        ("true == !false and false", "false"),
        ("1 > 2 ? 10 : 2 < 3 ? 20 : 30", "20"),
        ("true ? 1 : 2.5 + 1", "1"),
    ] {
        gives(text, "", expected);
    }
}

#[test]
fn literals_are_numbers_bools_texts_and_vec2s() {
    for (text, expected) in [
        ("3", "3"),
        (".5 + 1e2 + 25E-2", "100.75"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("pi", "3.141592653589793"),
        (r#"'it\'s ' + "é\\""#, r"it's é\"),
        ("(1, 2) + vec2(0.5, 1) * 2", "(2, 4)"),
        ("(1,\n 2).y", "2"),
    ] {
        gives(text, "", expected);
    }
}

#[test]
fn names_are_inputs_with_wires_or_written_values() {
    gives("speed * delta + speed", "speed = n, delta = f", "10.5");
    gives("größe.x * k", "größe = v, k = 2", "6");
    gives("a", "a = t", "hi");
    gives("a + ', ' + text(b)", "a = t, b = v", "hi, (3, 4)");
    gives("max(abs(a), 2) + floor(sqrt(b))", "a = -5, b = 17", "9");
    gives("split_vec2(p).y", "p = v", "4");
}

#[test]
fn an_input_without_a_wire_is_the_default_of_what_its_use_asks_for() {
    let sketch = sketch("on ? at.x * k + count : size", "k = f, size = 2.5");
    assert_eq!(sketch.play().ticks(0), ["2.5"]);
    let ports = &ports(&sketch.documents, sketch.library(), "g")["expression-1"];
    let types: Vec<_> = ports.inputs.iter().map(|port| (port.name.as_str(), port.ty.clone().unwrap())).collect();
    let float = |name| (name, Type::Float);
    assert_eq!(types, [("on", Type::Bool), ("at", Type::Vec2), float("k"), float("count"), float("size")]);
    assert_eq!(ports.outputs[0].ty, Some(Type::Float));
}

#[test]
fn only_self_and_an_unwired_object_are_the_own_object() {
    gives("self.position.y + object.position.x", "", "3");
    gives("is_valid(target)", "", "false");
    gives("is_valid()", "", "true");
}

#[test]
fn a_warning_names_the_expression_once() {
    let mut play = sketch("a.position.x + a.rotation", "a = nobody").play();
    assert_eq!(play.ticks(0), ["0"]);
    let [warning] = play.problems() else { panic!("{:?}", play.problems()) };
    assert!(warning.starts_with("warning in g.graph.toml, expression-1: "), "{warning}");
}

#[test]
fn it_compiles_to_the_same_code_as_the_nodes_it_stands_for() {
    let bytecode = |value: &str| {
        let mut sketch = Sketch::new();
        sketch.graph("g", &format!("{VARIABLES} on_tick(|delta| me.position = {value});"));
        sketch.bytecode("g")
    };
    let written = bytecode(r#"expression(expression = "at + v * delta", at = me.position, v = v, delta = delta)"#);
    assert_eq!(written, bytecode("me.position + v * delta"));
}

#[test]
fn a_slip_in_the_text_is_pointed_at() {
    for (text, expected) in [
        (" ", "no expression is written (write one, as in `a + b`)"),
        ("a +", "at the end: a value is missing"),
        ("é * * b", "at character 5, `*`: a value is missing"),
        ("2 x", "at character 3, `x`: an operator is missing before this"),
        ("(a + b", "at character 1, `(`: this has no closing `)`"),
        ("a + b)", "at character 6, `)`: this bracket was never opened"),
        ("a = b", "at character 3, `=`: this is no operator (to compare, write `==`)"),
        ("a ^ 2", "at character 3, `^`: this is no operator (for a power, write `pow(a, b)`)"),
        ("a < b < c", "at character 7, `<`: comparisons cannot be chained (write `a < b and b < c`)"),
        ("a ? b", "at character 3, `?`: this has no `:` (write `condition ? a : b`)"),
        ("'abc", "at character 1, `'abc`: this text has no closing `'`"),
        ("a # b", "at character 3, `#`: this has no meaning in an expression"),
        ("9223372036854775808", "at character 1, `9223372036854775808`: this number is too large"),
        ("(1, 2, 3)", "at character 1, `(1, 2, 3)`: brackets hold one value, or the two of a vec2"),
    ] {
        refuses(text, "", expected);
    }
}

#[test]
fn a_mistake_of_meaning_is_pointed_at_once() {
    let takes = "(it takes int and int, or float and float, or vec2 and vec2)";
    refuses(
        "2 * (a - b) + 1",
        "a = n, b = yes",
        &format!("at character 6, `a - b`: `-` cannot take int and bool {takes}"),
    );
    refuses("a + 1 ? 2 : 3", "a = n", "at character 1, `a + 1`: `condition` takes bool, but this is int");
    refuses("a == 1", "a = t", "at character 1, `a == 1`: both values must be of one type, not text and int");
    let help = "(`text(…)` makes text of anything)";
    refuses("'n' + a", "a = n", &format!("at character 7, `a`: `+` joins a text only to another text {help}"));
    refuses("1 + sqr(2)", "", "at character 5, `sqr`: there is no such node or function (did you mean `sqrt`?)");
    refuses("min(1)", "", "at character 1, `min(1)`: `min` takes 2 values, not 1 (write `min(a, b)`)");
    let help = "it is part of a flow, so add it to the graph and wire its output here";
    refuses("spawn('x')", "", &format!("at character 1, `spawn`: an expression cannot call this node: {help}"));
    refuses("a.z", "a = v", "at character 1, `a.z`: vec2 has no `z` (it has `x`, `y`)");
    refuses("a.x", "a = n", "at character 1, `a.x`: int has no `x`");
    refuses("a.count", "", "at character 1, `a.count`: `a` needs a wire, to know what it is");
    refuses(
        "self.postion",
        "",
        "at character 1, `self.postion`: there is no property `postion` (did you mean `position`?)",
    );
}

#[test]
fn length_and_nesting_are_taken_up_to_their_limits_and_not_past_them() {
    let check = || {
        let sum = format!("10{}", "+1".repeat(2047));
        gives(&sum, "", "2057");
        assert!(sketch(&(sum + " "), "").problems()[0].contains("4096 characters at most"));
        for (opening, closing) in [("(", ")"), ("abs(", ")"), ("- ", ""), ("false ? 0 : ", ""), ("0 + 1 * (", ")")] {
            let nested = |depth| format!("{}a{}", opening.repeat(depth), closing.repeat(depth));
            gives(&nested(64), "a = n", "7");
            assert!(sketch(&nested(65), "").problems()[0].contains("nested 64 deep at most"), "{opening}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn any_jumble_of_words_gives_a_game_or_errors_at_the_expression() {
    let words = r#"a b c 1 2.5 'x' true self pi + - * / // % < == and not ? : ( ( ) ) [ ] , . x position min( vec2( text( é \ ""#;
    let words: Vec<_> = words.split(' ').collect();
    let (mut rng, mut compiled) = (fastrand::Rng::with_seed(4), 0);
    let mut sketch = sketch("", "a = n, b = v");
    for _ in 0..1500 {
        let jumble: Vec<_> = (0..rng.usize(1..6)).map(|_| words[rng.usize(..words.len())]).collect();
        let text = format!("a * b == b ? {} : c", jumble.join(" "));
        let graph = std::sync::Arc::make_mut(sketch.documents.graphs.get_mut("g.graph.toml").unwrap());
        graph.nodes["expression-1"].settings["expression"] = Value::from(&*text);
        let problems = sketch.problems();
        assert!(problems.iter().all(|it| it.starts_with("error in g.graph.toml, expression-1: at ")), "{problems:?}");
        if problems.is_empty() {
            assert_eq!(sketch.play().ticks(0).len(), 1, "{text}");
            compiled += 1;
        }
    }
    assert!(compiled > 50, "{compiled}");
}

/// A script in a project with a record, an enum, a table and a library.
fn with_data(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.enumeration("element", &["fire", "water"]).record("item", "let count: int = 1; let kind: element;");
    sketch.table("things", "item", &["apple: count = 3"]);
    sketch.graph("maths", "const fn twice(x: int) -> int { return x * 2; }").library = true;
    sketch.graph("g", script);
    sketch.scene("a", &["box: behaviors.g = {}"]);
    sketch
}

#[test]
fn it_reaches_into_lists_maps_records_and_rows() {
    let sketch = with_data(
        r#"let bag: list<item> = [item { count: 5 }, item { kind: "water" }];
        let prices: map<text, int> = map { sword: 9 }; let thing: row<things> = "apple";
        on_start(|| {
            log(expression(expression = "bag[0].count * prices['sword'] + thing.count", bag = bag, prices = prices, thing = thing));
            log(expression(expression = "bag[list_length(bag) - 1].kind == 'water'", bag = bag));
            log(expression(expression = "[1, 2.5, n][1] + costs[2]", n = 3, costs = [1, 2, 3]));
        });"#,
    );
    assert_eq!(sketch.play().ticks(0), ["48", "true", "5.5"]);
}

#[test]
fn it_can_be_a_place_and_the_key_of_a_sort() {
    let sketch = with_data(
        r#"let rows: list<list<int>> = [[9], [1, -3, 2]];
        on_start(|| {
            list_sort(expression(expression = "all[1]", all = reroute(rows)), |item| expression(expression = "-abs(n)", n = item));
            log(rows);
        });"#,
    );
    assert_eq!(sketch.play().ticks(0), ["[[9], [-3, 2, 1]]"]);
}

#[test]
fn it_calls_pure_functions_and_no_others() {
    let calling = |text: &str| {
        with_data(&format!(
            "const fn both(x: int) -> (int, int) {{ return (x, x + 1); }} fn loud() -> int {{ log(1); return 1; }}
            on_start(|| log(expression(expression = {text:?})));"
        ))
    };
    assert_eq!(calling("maths.twice(both(3).r1) + both(1)").play().ticks(0), ["9"]);
    for (text, cause) in [
        ("loud()", "at character 1, `loud`: an expression can call only a pure function"),
        ("1 + maths.twise(2)", "at character 5, `maths.twise(2)`: `maths` has no function `twise`"),
        ("both(1.5)", "at character 6, `1.5`: "),
    ] {
        let problems = calling(text).problems();
        assert!(problems.len() == 1 && problems[0].contains(cause), "{problems:?}");
    }
}
