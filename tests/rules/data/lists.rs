//! What each node about lists does.

use super::{logged, outcome, project, warned};

const ABC: &str = r#"let a: list<text> = ["a", "b", "c"]; let none: list<text>;"#;
const INTS: &str = "let a: list<int> = [3, 1, 4, 1, 5];";

#[test]
fn make_list_takes_wires_and_values_in_the_order_of_their_numbers() {
    let body =
        r#"log(make_list(n, 2, n + 1)); log(make_list("x")); log(make_list(item = "vec2")); log(make_list(me, me));"#;
    assert_eq!(logged("let n: int = 7;", body), "[7, 2, 8] | [x] | [] | [box, box]");
}

#[test]
fn a_list_tells_its_length_and_its_items() {
    let body = "log(list_length(a)); log(list_is_empty(a)); log(list_is_empty(none));
                log(list_get(a, 1)); log(list_first(a)); log(list_last(a));";
    assert_eq!(logged(ABC, body), "3 | false | true | b | a | c");
}

#[test]
fn a_search_gives_the_first_equal_item_or_minus_one() {
    let body = "log(list_index_of(a, 1)); log(list_index_of(a, 5)); log(list_index_of(a, 2));
                log(list_contains(a, 3)); log(list_contains(a, 0));";
    assert_eq!(logged(INTS, body), "1 | 4 | -1 | true | false");
}

#[test]
fn inside_a_list_nan_equals_itself_and_zero_has_no_sign() {
    let body = "a = make_list(zero, zero / zero); log(list_index_of(a, zero / zero)); log(list_index_of(a, -zero));
                log(a == make_list(-zero, zero / zero)); log(a[1] == a[1]);";
    assert_eq!(logged("let zero: float; let a: list<float>;", body), "1 | 0 | true | false");
}

#[test]
fn a_slice_is_cut_to_what_the_list_has_and_concat_joins_two() {
    let body =
        "log(list_slice(a, 1, 3)); log(list_slice(a, -5, 1)); log(list_slice(a, 2, 99)); log(list_slice(a, 2, 1));
                log(list_concat(a, list_slice(a, 0, 1))); log(list_concat(none, none)); log(a);";
    assert_eq!(logged(ABC, body), "[b, c] | [a] | [c] | [] | [a, b, c, a] | [] | [a, b, c]");
}

#[test]
fn join_makes_text_of_any_list() {
    let body = r#"log(join(a, "-")); log(join(none, "-")); log(join([[1], [], [2, 3, 4]], ";")); log(join([0.5, 2]));"#;
    assert_eq!(logged(ABC, body), "a-b-c |  | [1];[];[2, 3, 4] | 0.52");
}

#[test]
fn items_are_added_inserted_and_replaced() {
    let body = r#"list_add(a, "d"); list_insert(a, 0, "0"); list_insert(a, 5, "z"); list_insert(a, 2, "-"); log(a);
                  list_set(a, 1, "A"); list_add_all(none, a); list_add_all(none, none); log(join(none));"#;
    assert_eq!(logged(ABC, body), "[0, a, -, b, c, d, z] | 0A-bcdz0A-bcdz");
}

#[test]
fn items_are_taken_out_by_value_by_index_from_the_end_and_all_at_once() {
    let body = "log(list_remove(a, 1)); log(list_remove(a, 9)); log(a);
                log(list_remove_at(a, 1)); log(list_pop(a)); log(a); list_clear(a); log(a); list_clear(a);";
    assert_eq!(logged(INTS, body), "true | false | [3, 4, 1, 5] | 4 | 5 | [3, 1] | []");
}

#[test]
fn resizing_cuts_a_list_or_fills_it_up() {
    let body = "list_resize(a, 2, 9); log(a); list_resize(a, 4, 9); log(a); list_resize(a, 5); log(a);
                list_resize(a, -1); log(a); list_resize(items, 1); log(items);";
    let log = logged(&format!("{INTS} let items: list<item>;"), body);
    assert_eq!(log, "[3, 1] | [3, 1, 9, 9] | [3, 1, 9, 9, 0] | [] | [{name: ?, count: 1, at: (0, 0), tags: []}]");
}

#[test]
fn lists_of_any_length_are_reversed() {
    let body = "for n in 0..4 { list_reverse(a); log(a); list_add(a, [n, -n]); }";
    assert_eq!(logged("let a: list<vec2>;", body), "[] | [(0, 0)] | [(1, -1), (0, 0)] | [(2, -2), (0, 0), (1, -1)]");
}

#[test]
fn sorting_goes_by_the_items_or_a_key_and_keeps_equal_ones_in_order() {
    let body = "list_sort(a, |n| n % 2); log(a); list_sort(a, |n| n % 2, true); log(a);
                list_sort(a); log(a); list_sort(a, descending = true); log(a); list_sort(a, |_, index| -index); log(a);";
    let sorted = "[4, 3, 1, 1, 5] | [3, 1, 1, 5, 4] | [1, 1, 3, 4, 5] | [5, 4, 3, 1, 1] | [1, 1, 3, 4, 5]";
    assert_eq!(logged(INTS, body), sorted);
}

#[test]
fn a_key_may_be_worked_out_from_the_very_list_that_is_being_sorted() {
    let body = "list_sort(a, |n| n * list_length(make_list(a))); log(a);
                list_sort(grid[1], |n| n * list_length(make_list(grid, make_list(grid[1])))); log(grid);";
    let variables = format!("{INTS} let grid: list<list<int>> = [[], [2, 3, 1]];");
    assert_eq!(logged(&variables, body), "[1, 1, 3, 4, 5] | [[], [1, 2, 3]]");
}

#[test]
fn texts_sort_by_code_point_enums_as_declared_and_a_vec2_by_x_and_then_y() {
    let variables = r#"let t: list<text> = ["b", "é", "B", "ab", ""]; let e: list<element> = ["earth", "fire", "water"];
                       let v: list<vec2> = [[2, 1], [1, 5], [1, -5]];"#;
    let body = "list_sort(t); list_sort(e); list_sort(v); log(t); log(e); log(v);";
    assert_eq!(logged(variables, body), "[, B, ab, b, é] | [fire, water, earth] | [(1, -5), (1, 5), (2, 1)]");
}

#[test]
fn filter_and_transform_ask_their_input_for_each_item() {
    let body = r#"log(list_filter(a, |n, index| n > 1 && index > 0)); log(list_filter(a, false));
                  log(list_transform(a, |n, index| "{index}:{n}")); log(list_transform(a, 0.5)); log(list_transform(a));
                  log(list_transform(list_filter(a, |n| n > 3), |n| list_slice(a, n - 1, n))); log(a);"#;
    let all = "[3, 1, 4, 1, 5]";
    let expected =
        format!("[4, 5] | [] | [0:3, 1:1, 2:4, 3:1, 4:5] | [0.5, 0.5, 0.5, 0.5, 0.5] | {all} | [[1], [5]] | {all}");
    assert_eq!(logged(INTS, body), expected);
}

#[test]
fn find_stops_at_the_first_item_that_fits_and_else_gives_none() {
    let body = r#"for least in 3..7 {
        if let (n, index) = list_find(a, |n| n >= least) { log("{n} at {index}"); } else { log("no {n} at {index}"); }
    }"#;
    assert_eq!(logged(INTS, body), "3 at 0 | 4 at 2 | 5 at 4 | no 0 at -1");
}

#[test]
fn for_each_gives_each_item_with_its_index_and_then_goes_on() {
    let body = r#"for (x, i) in a.indexed() { for y in list_slice(a, 0, i) { log("{y}{x}"); } } for z in none { log(z); } log(x);"#;
    assert_eq!(logged(ABC, body), "ab | ac | bc | c");
}

#[test]
fn for_each_goes_over_the_list_as_it_was_when_the_loop_began() {
    let body = "for n in a { list_remove(a, n); list_add(a, n * 10); list_set(a, 0, a[0]); } log(a);";
    assert_eq!(logged(INTS, body), "[30, 10, 40, 10, 50]");
}

#[test]
fn a_loop_that_waits_keeps_its_items_while_the_variable_changes() {
    let mut play = project(&format!(
        r#"{ABC} on_start(|| for x in a {{ wait(0); log(x); }}); on_tick(|| {{ list_clear(a); list_add(a, "new"); }});"#
    ))
    .play();
    assert_eq!(play.ticks(5), ["a", "b", "c"]);
}

#[test]
fn a_missing_item_reads_as_blank_with_one_warning_for_each_node() {
    let body = r#"for i in -2..0 { log(list_get(items, i)); } log("{list_first(none)}{list_last(none)}{a[3]}.");"#;
    let (log, warnings) = outcome(&format!("{ABC} let items: list<item>;"), body);
    assert_eq!(log, ["{name: , count: 0, at: (0, 0), tags: []}"; 2].join(" | ") + " | .");
    assert_eq!(warnings, ["list_get-1", "list_first-1", "list_last-1", "list_get-2"]);
}

#[test]
fn a_change_at_a_missing_index_does_nothing_with_one_warning_for_each_node() {
    let body = r#"for i in 0..2 { let at = select(i == 0, -1, 4);
        list_set(a, at, "x"); list_insert(a, at, "x"); log("{list_remove_at(a, at)}{list_pop(none)}{a}{none}");
    }"#;
    let (log, warnings) = outcome(ABC, body);
    assert_eq!(log, "[a, b, c][] | [a, b, c][]");
    assert_eq!(warnings, ["list_set-1", "list_insert-1", "list_remove_at-1", "list_pop-1"]);
}

#[test]
fn a_crowd_that_reads_past_its_lists_warns_once_and_stays_batched() {
    let mut sketch = project("let a: list<int>; let n: int; on_tick(|| n += a[2]);");
    let objects = (0..300).map(|i| format!("o{i}: behaviors.g.with.a = {:?}", vec![i; i % 5]));
    let mut play = sketch.scene("a", &objects.collect::<Vec<_>>()).play();
    play.ticks(3);
    assert_eq!(warned(&play), ["list_get-1"]);
    assert!(play.run.counters().scalar <= 128, "only the block that warns first runs one by one");
}
