//! How generic ports get their types.

use spindle_formats::documents::Node;
use spindle_graph_compiler::ports;
use spindle_test_kit::Sketch;

use super::{logged, mistake, started};

fn edit(sketch: &mut Sketch) -> &mut spindle_formats::documents::Graph {
    std::sync::Arc::make_mut(sketch.documents.graphs.get_mut("g.graph.toml").unwrap())
}

fn rewire(sketch: &mut Sketch, node: &str, input: &str, from: &str) {
    edit(sketch).nodes[node].from.insert(input.into(), from.into());
}

#[test]
fn a_made_list_takes_the_type_that_its_reader_wants() {
    let variables = "let n: int = 1; let floats: list<list<float>>; let kinds: list<element>; let items: list<item>;";
    let body = r#"floats = make_list(make_list(n, 2), make_list(), [3, 4]); log(floats[0][0] / 2);
                  kinds = reroute(make_list("water")); log(kinds); items = make_list(item { count: 4 }); log(list_length(items));
                  log(floats[2] == make_list(3, n + 3)); list_add_all(kinds, make_list("earth")); log(kinds);"#;
    assert_eq!(logged(variables, body), "0.5 | [water] | 1 | true | [water, earth]");
}

#[test]
fn a_written_list_at_a_generic_input_goes_by_what_is_in_it_and_beside_it() {
    let body = r#"for n in [1, 2] { log(n + 1); } for x in [1, 2.5] { log(x); } for v in [[1, 2], [3, 4]] { log(v.y); }
                  log(list_contains(["fire", "water"], e)); log(list_index_of([1, 2], half * 4));
                  log(map_get(m { water: [1, 2, 3], earth: [] }, e)); log(map_get_or([[1, 2]], 5, half));
                  log(list_concat([1, 2], make_list(half))); log(m { a: 1 });"#;
    let expected = "2 | 3 | 1 | 2.5 | 2 | 4 | true | 1 | [1, 2, 3] | 0.5 | [1, 2, 0.5] | {a: 1}";
    assert_eq!(logged(r#"let e: element = "water"; let half: float = 0.5;"#, body), expected);
}

#[test]
fn types_follow_flow_nodes_in_whatever_order_the_file_has_them() {
    let body = r#"for row in list_transform(grid, |it| list_slice(it, 1, 9)) {
        for x in list_filter(row, |x| expression(expression = "x * 2", x = reroute(x)) > 1) { log(x + 1); }
    }"#;
    let mut sketch = started("let grid: list<list<float>> = [[9, 0.25, 1.5]];", body);
    for seed in 0..20 {
        let mut nodes = Vec::from_iter(edit(&mut sketch).nodes.drain(..));
        fastrand::Rng::with_seed(seed).shuffle(&mut nodes);
        edit(&mut sketch).nodes.extend(nodes);
        assert_eq!(sketch.play().ticks(0), ["2.5"]);
    }
}

#[test]
fn an_input_of_a_fixed_type_may_be_wired_from_what_its_reader_gave() {
    let mut sketch = started("let grid: list<list<int>> = [[1], [7]];", "for i in 0..2 { log(list_pop(grid[0])); }");
    edit(&mut sketch).nodes["list_get-1"].with.clear();
    rewire(&mut sketch, "list_get-1", "index", "list_pop-1.item");
    assert_eq!(sketch.play().ticks(0), ["1", "7"]);
    edit(&mut sketch).variables["grid"].ty = "list<list<float>>".into();
    assert!(mistake(&sketch).contains("list_get-1.index: `index` takes int, but this wire carries float"));
}

#[test]
fn a_type_that_follows_from_itself_is_one_error() {
    for (node, input, from) in [
        ("for_each-1", "list", "for_each-1.item"),
        ("list_transform-1", "list", "list_transform-1.result"),
        ("list_transform-1", "value", "list_transform-1.result"),
        ("list_slice-1", "list", "for_each-1.item"),
    ] {
        let body = "for it in list_transform(list_slice(a), |it| it) { log(it); }";
        let mut sketch = started("let a: list<int>;", body);
        rewire(&mut sketch, node, input, from);
        assert!(mistake(&sketch).contains("the type of this wire depends on itself"), "{node}.{input}");
    }
}

#[test]
fn a_type_travels_through_twenty_thousand_flow_nodes_that_are_listed_backwards() {
    let mut sketch = started("let a: list<element>;", "log(a);");
    for index in 0..20_000 {
        let from = if index == 19_999 { "get_variable-1.value".into() } else { format!("f{}.result", index + 1) };
        let mut node = Node { kind: "list_filter".into(), ..Node::default() };
        node.from.insert("list".into(), from.as_str().into());
        edit(&mut sketch).nodes.insert(format!("f{index}"), node);
    }
    let ports = ports(&sketch.documents, sketch.library(), "g");
    assert_eq!(ports["f0"].outputs[1].ty.as_ref().map(ToString::to_string).as_deref(), Some("element"));
}
