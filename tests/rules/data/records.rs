//! What each node about records, enums and tables does, and how places are changed.

use super::{logged, outcome, started, warned};

#[test]
fn a_record_is_made_from_its_fields_which_else_have_their_declared_values() {
    let body = r#"thing = make_record(record = "item", count = n + 1, at = [n, 2]); log(thing);
                  let parts = split_record(thing, record = "item"); log("{parts.name} {parts.count} {parts.at} {parts.tags}");
                  log(thing == item { count: 5, at: [4, 2] }); log(thing == item { count: 5 });"#;
    let expected = "{name: ?, count: 5, at: (4, 2), tags: []} | ? 5 (4, 2) [] | true | false";
    assert_eq!(logged("let thing: item; let n: int = 4;", body), expected);
}

#[test]
fn set_fields_changes_only_the_fields_that_it_is_given_from_the_old_values() {
    let body = r#"let old = split_record(thing, record = "item");
                  set_fields(thing, record = "item", count = floor(old.at.y), at = [old.count, old.at.x]); log(thing);
                  set_fields(thing, record = "item", fields = ["name", "count"]); log(thing);"#;
    let expected = "{name: a, count: 4, at: (2, 3), tags: []} | {name: ?, count: 1, at: (2, 3), tags: []}";
    assert_eq!(logged(r#"let thing: item = item { name: "a", count: 2, at: [3, 4] };"#, body), expected);
}

#[test]
fn a_place_can_lie_deep_in_lists_maps_and_records() {
    let variables = "let bags: map<vec2, list<bag>> = [[[1, 2], [bag {}, bag { items: [item {}, item {}] }]]];";
    let body = r#"let bag = split_record(map_get(bags, [1, 2])[1], record = "bag");
        list_add(split_record(bag.items[1], record = "item").tags, "deep");
        set_fields(bag.items[0], record = "item", count = 7);
        set_fields(bag.best, record = "item", name = "best");
        list_add(split_record(bag.best, record = "item").tags, "top");
        map_set(bag.prices, "egg", 2);
        log(bag.best); log(bag.items); log(bag.prices); log(map_get(bags, [1, 2])[0] == bag {});"#;
    let items = "[{name: ?, count: 7, at: (0, 0), tags: []}, {name: ?, count: 1, at: (0, 0), tags: [deep]}]";
    let expected = format!("{{name: best, count: 1, at: (0, 0), tags: [top]}} | {items} | {{egg: 2}} | true");
    assert_eq!(logged(variables, body), expected);
}

#[test]
fn where_a_step_to_a_place_is_missing_nothing_changes_with_one_warning() {
    let variables = "let grid: list<list<list<int>>> = [[[1]]]; let m: map<text, list<item>>; let nobody: object;";
    let body = r#"for i in 0..2 {
        list_add(grid[1][0], 2); list_set(grid[0][-1], 5, 2); list_add(nobody["g.grid"], []); log(list_pop(grid[2]));
        set_fields(map_get(m, "k")[0], record = "item", count = 1);
    } log("{grid} {m}");"#;
    let (log, warnings) = outcome(variables, body);
    assert_eq!(log, "[] | [] | [[[1]]] {}");
    assert_eq!(warnings, ["list_add-1", "list_set-1", "list_add-2", "list_pop-1", "set_fields-1"]);
}

#[test]
fn all_inputs_are_evaluated_before_the_place_is_changed() {
    let body = "list_insert(grid[grid[0][0]], list_length(grid[0]), list_length(grid[0])); list_add(grid, grid[0]); log(grid);";
    assert_eq!(logged("let grid: list<list<int>> = [[0]];", body), "[[0, 1], [0, 1]]");
}

#[test]
fn a_place_is_reached_through_a_reroute_and_not_through_a_disabled_node() {
    let mut sketch = started("let a: list<int>;", "list_add(reroute(a), 1); list_add(a, 2); log(a);");
    assert_eq!(sketch.play().ticks(0), ["[1, 2]"]);
    std::sync::Arc::make_mut(sketch.documents.graphs.get_mut("g.graph.toml").unwrap()).nodes["get_variable-2"]
        .disabled = true;
    let mut play = sketch.play();
    assert_eq!((play.ticks(0), warned(&play)), (vec!["[1]".into()], vec![]));
}

#[test]
fn an_enum_has_its_values_in_order_and_reads_as_their_names() {
    let body = r#"log(first); log(enum_values(r#enum = "element")); log(enum_to_int("earth", r#enum = "element"));
                  log(enum_from_int(enum_to_int(e, r#enum = "element") + 1, r#enum = "element")); log(e == "water");"#;
    let variables = r#"let first: element; let e: element = "water";"#;
    assert_eq!(logged(variables, body), "fire | [fire, water, earth] | 2 | earth | true");
    let (log, warnings) = outcome("", r#"log(enum_from_int(3, r#enum = "element"));"#);
    assert_eq!((log, warnings), ("fire".into(), vec!["enum_from_int-1".into()]));
}

#[test]
fn a_table_has_its_rows_in_the_order_of_its_file() {
    let body = r#"for row in table_rows(table = "things") { let it = get_row(row, table = "things"); log("{row} {it.count} {it.tags}"); }
                  log(get_row(chosen, table = "things"));"#;
    let expected = "sword 1 [sharp] | apple 3 [] | {name: Apple, count: 3, at: (0, 0), tags: []}";
    assert_eq!(logged(r#"let chosen: row<things> = "apple";"#, body), expected);
}

#[test]
fn text_becomes_a_row_only_by_being_looked_up() {
    let body =
        r#"for id in ["apple", "pear", ""] { let it = find_row(id, table = "things"); log("{it.found} ({it.row})"); }"#;
    assert_eq!(logged("", body), "true (apple) | false () | false ()");
    let (log, warnings) = outcome("let none: row<things>;", r#"log(get_row(none, table = "things").count);"#);
    assert_eq!((log, warnings), ("0".into(), vec!["get_row-1".into()]));
}

#[test]
fn a_list_of_records_of_one_text_is_written_as_records() {
    let mut sketch = spindle_test_kit::Sketch::new();
    sketch.record("label", r#"let word: text = "hi";"#);
    sketch.graph(
        "g",
        r#"let all: list<label>; on_start(|| { list_add(all, make_record(record = "label")); log(all); });"#,
    );
    assert_eq!(sketch.scene("a", &["x: behaviors.g = {}"]).play().ticks(0), ["[{word: hi}]"]);
}
