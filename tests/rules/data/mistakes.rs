//! Each mistake about types and data is reported once, where it is.

use super::{mistake, project, started};

#[track_caller]
fn assert_says(found: &str, expected: &str) {
    assert!(found.contains(expected), "\n   found: {found}\nexpected: {expected}");
}

#[test]
fn a_wrong_node_names_its_port_and_the_cause() {
    let variables =
        "let a: list<int>; let grid: list<list<int>>; let m: map<text, int>; let all: list<object>; let it: item;";
    for (body, expected) in [
        ("log(list_length(m) + 1);", "list_length-1.list: `list` takes a list, but this wire carries map<text, int>"),
        ("map_set(a, 1, 2);", "map_set-1.map: `map` takes a map, but this wire carries list<int>"),
        ("for x in 1 + 2 { log(x + 1); }", "for_each-1.list: `list` takes a list, but this wire carries int"),
        ("for x in 3 { log(x); }", "for_each-1.list: expected a list"),
        ("list_add(a, 1.5);", "list_add-1.item: expected a whole number"),
        ("list_add(grid[0], me);", "list_add-1.item: `item` takes int, but this wire carries object"),
        ("a = all;", "`value` takes list<int>, but this wire carries list<object>"),
        ("a = make_list(1, me);", "make_list-1.1: `1` takes int, but this wire carries object"),
        ("me.z = make_list(1);", "`z` takes int, but this wire carries list<int>"),
        ("log(make_list(1, me));", "make_list-1.1: the items must be of one type, not int and object"),
        (r#"for x in make_list(1, "a") { log(x); }"#, "the items must be of one type, not int and text"),
        (r#"for x in [1, "a"] { log(x); }"#, "for_each-1.list: the type of this value cannot be told"),
        (r#"log(make_list(item = "itme"));"#, "there is no type `itme` (did you mean `item`?)"),
        ("list_sort(all);", "list_sort-1.key: a list cannot be sorted by object"),
        ("log(list_filter(a, |n| n));", "`condition` takes bool, but this wire carries int"),
        (
            "list_add(list_slice(a), 1);",
            "list_add-1.list: `list_add` changes its `list` in a variable, but `list_slice-1` gives a copy",
        ),
        ("list_add(make_list(1), 1);", "`make_list-1` gives a copy"),
        ("for row in grid { list_clear(row); }", "`for_each-1` gives a copy (to change an item in its list, wire this"),
        ("list_clear(list_get([[1]], 0));", "but this comes from none"),
        ("list_pop();", "list_pop-1.list: `list_pop` changes its `list` in a variable, but this comes from none"),
        (r#"set_fields(get_row("sword", table = "things"), record = "item");"#, "`get_row-1` gives a copy"),
        (r#"set_fields(a, record = "item");"#, "`record` takes item, but this wire carries list<int>"),
        (r#"list_clear(split_record(a, record = "item").tags);"#, "split_record-1.record: `record` takes item"),
        (r#"set_fields(it, record = "item", fields = ["cont"]);"#, "`item` has no field `cont`: did you mean `count`?"),
        ("log(make_record());", "make_record-1: no record is chosen"),
        (r#"log(make_record(record = "element"));"#, "there is no record `element`"),
        (r#"log(enum_values(r#enum = "elemnt"));"#, "there is no enum `elemnt` (did you mean `element`?)"),
        (r#"log(table_rows(table = "thing"));"#, "there is no table `thing` (did you mean `things`?)"),
        (r#"log(get_row("{a}", table = "things"));"#, "`row` takes row<things>, but this wire carries text"),
        (
            r#"log(get_row("swrod", table = "things"));"#,
            "warning in g.graph.toml, get_row-1.row: the table `things` has no row `swrod`",
        ),
    ] {
        assert_says(&mistake(&started(variables, body)), expected);
    }
}

#[test]
fn a_wrong_declaration_says_what_is_wrong_and_where_in_the_value() {
    for (ty, value, expected) in [
        ("list", "[]", "`list` is no type (write it as in `list<int>`)"),
        ("list<int", "[]", "`list<int` is no type"),
        ("list<>", "[]", "`list<>` is no type"),
        ("list<int>>", "[]", "is no type"),
        ("map<int>", "[]", "(write it as in `map<text, int>`)"),
        ("list<flaot>", "[]", "there is no type `flaot` (did you mean `float`?)"),
        ("row<item>", "''", "there is no table `item`"),
        ("list<int>", "[1, 'a']", "item 1: expected a whole number, but this is text"),
        ("element", "'air'", "`air` is no element: the values are fire, water, earth"),
        ("bag", "{ items = [{ count = true }] }", "field `items`: item 0: field `count`: expected a whole number"),
        ("item", "{ nmae = 'a' }", "`item` has no field `nmae`: did you mean `name`?"),
        ("map<int, int>", "{ 1 = 2 }", "a map whose keys are int is written as pairs"),
        ("map<float, int>", "[[0, 1], [-0.0, 2]]", "pair 1: the map has this key already"),
        ("map<color, int>", "{ '#ffffff' = 1, '#FFFFFFff' = 2 }", "key `#FFFFFFff`: the map has this key already"),
        ("map<text, int>", "[['a']]", "pair 0: expected a key and a value"),
        ("list<object>", "['box']", "only a scene can name an object by its id"),
        ("map<text, list<scene>>", "{ x = ['a', '', 'b'] }", "warning in g.graph.toml: there is no scene `b`"),
    ] {
        let graph = format!("id = 'g'\nvariables.v = {{ type = '{ty}', value = {value} }}");
        assert_says(&mistake(project("").file("g.graph.toml", &graph)), expected);
    }
}

#[test]
fn a_wrong_record_enum_table_or_message_is_reported_in_its_file_and_not_where_it_is_used() {
    for (file, toml, expected) in [
        ("x.record.toml", "id = 'x'", "a record needs at least one field"),
        ("x.record.toml", "id = 'x'\nfields.a.type = 'list<x>'", "the record `x` would hold itself"),
        ("x.record.toml", "id = 'x'\nfields.a.type = 'y'", "there is no type `y`"),
        ("x.record.toml", "id = 'x'\nfields.a = { type = 'int', value = 'a' }", "expected a whole number"),
        ("x.record.toml", "id = 'x'\nfields.a = { type = 'int', local = true }", "only a variable can have `local`"),
        ("x.record.toml", "id = 'x'\nfields.record.type = 'int'", "a record's field cannot be called `record`"),
        ("x.enum.toml", "id = 'x'", "an enum needs at least one value"),
        ("y.enum.toml", "id = 'item'\nvalues = ['a']", "the id `item` is taken by item.record.toml"),
        ("y.enum.toml", "id = 'list'\nvalues = ['a']", "`list` is a built-in type"),
        ("y.table.toml", "id = 'y'\nrecord = 'iten'", "there is no record `iten` (did you mean `item`?)"),
        ("y.table.toml", "id = 'y'\nrecord = 'item'\nrows.a.cost = 1", "`item` has no field `cost`"),
        ("y.table.toml", "id = 'y'\nrecord = 'item'\nrows.a.at = 1", "expected two numbers"),
        ("y.message.toml", "id = 'y'\nfields.sender.type = 'int'", "a message's field cannot be called `sender`"),
    ] {
        let mut sketch = started("let v: list<holder>;", "log(v);");
        sketch.record("holder", if file.starts_with('x') { "let inner: x;" } else { "let inner: int;" });
        let found = mistake(sketch.file(file, toml));
        assert_says(&found, expected);
        assert_says(&found, file);
    }
}

#[test]
fn a_variable_that_holds_a_list_cannot_be_animated() {
    let animation = "id = 'n'\nrows.r = { variable = 'g.a', keys = [{ time = 0, value = [1] }] }";
    let found = mistake(project("let a: list<int>;").file("n.animation.toml", animation));
    assert_says(&found, "`g.a` holds list<int>, so it cannot be animated");
}
