//! Lists, maps and records are values: assigning one and then changing either leaves the other alone.

use spindle_test_kit::Sketch;

use super::{logged, project};

#[test]
fn changing_either_of_two_copies_leaves_the_other_alone() {
    let body =
        "list_add(a, 1); b = a; list_add(a, 2); c = a; list_set(c, 0, 9); list_add(b, 3); log(a); log(b); log(c);";
    assert_eq!(logged("let a: list<int>; let b: list<int>; let c: list<int>;", body), "[1, 2] | [1, 3] | [9, 2]");
    let body =
        r#"map_set(a, 1, 1); b = a; map_set(a, 1, 2); map_set(b, 2, 3); c = b; map_remove(c, 1); log("{a} {b} {c}");"#;
    let maps = "let a: map<int, int>; let b: map<int, int>; let c: map<int, int>;";
    assert_eq!(logged(maps, body), "{1: 2} {1: 1, 2: 3} {2: 3}");
}

#[test]
fn no_way_of_handing_a_list_on_shares_it() {
    let variables =
        "let row: list<int>; let rows: list<list<int>>; let kept: list<list<int>>; let m: map<int, list<int>>;
        const fn same(all: list<list<int>>) -> list<list<int>> { return all; }
        const fn deep(all: list<list<int>>, n: int) -> list<int> { if n == 0 { return all[0]; } else { return deep(all, n - 1); } }
        fn passed(all: list<list<int>>) -> list<list<int>> { return all; }";
    let ways = [
        "kept = rows;",
        "kept = make_list(row);",
        "kept = make_list(rows[0]);",
        "kept = list_slice(rows, 0, 1);",
        "kept = list_concat(rows, []);",
        "kept = select(list_is_empty(row), kept, rows);",
        "kept = list_filter(rows, true);",
        "kept = list_transform(rows);",
        "kept = list_transform([0], |_| row);",
        "kept = map_values(m);",
        "list_add(kept, row);",
        "list_add(kept, map_get(m, 0));",
        "list_add(kept, map_get_or(m, 5, row));",
        "list_add_all(kept, rows);",
        "list_insert(kept, 0, rows[0]);",
        "list_resize(kept, 1, row);",
        "list_resize(kept, 1); list_set(kept, 0, row);",
        "for it in rows { list_add(kept, it); }",
        "for (_, it) in m { list_add(kept, it); }",
        "if let it = list_find(rows, true) { list_add(kept, it); }",
        "list_add(kept, random_pick(rows));",
        "kept = same(rows);",
        "list_add(kept, deep(rows, 3));",
        "kept = passed(rows);",
    ];
    // Each list has just been changed in place, so nothing but the way itself can have marked it.
    let change = |n| format!("list_add(row, {n}); list_add(rows[0], {n}); list_add(map_get(m, 0), {n});");
    for way in ways {
        let start = format!("list_resize(rows, 1); map_set(m, 0); {} {way}", change(1));
        assert_eq!(logged(variables, &format!("{start} {} log(kept);", change(2))), "[[1]]", "{way}");
        let body = format!(r#"{start} list_add(kept[0], 2); log("{{row}} {{rows}} {{m}}");"#);
        assert_eq!(logged(variables, &body), "[1] [[1]] {0: [1]}", "{way}");
    }
}

#[test]
fn the_rows_of_a_filled_grid_are_lists_of_their_own() {
    let body = "list_resize(row, 2, 0); list_resize(grid, 3, row); list_set(grid[1], 0, 7); list_add_all(grid, grid);
                list_set(grid[4], 1, 8); list_reverse(grid); list_set(grid[0], 0, 9); log(grid); log(row);";
    let expected = "[[9, 0], [7, 8], [0, 0], [0, 0], [7, 0], [0, 0]] | [0, 0]";
    assert_eq!(logged("let grid: list<list<int>>; let row: list<int>;", body), expected);
}

#[test]
fn the_lists_in_a_record_are_copied_with_it() {
    let body = r#"let tags = split_record(a, record = "item").tags; list_add(tags, "1");
                  b = a; list_add(tags, "2"); set_fields(c, record = "item", tags = tags); list_add(tags, "3");
                  d = make_record(record = "item", tags = tags); list_clear(tags);
                  for it in make_list(a, b, c, d) { log(split_record(it, record = "item").tags); }"#;
    assert_eq!(logged("let a: item; let b: item; let c: item; let d: item;", body), "[] | [1] | [1, 2] | [1, 2, 3]");
}

#[test]
fn a_declared_value_a_written_one_and_a_table_are_never_changed() {
    let mut sketch = project(
        r#"let own: list<list<int>> = [[1]]; #[local] let fresh: list<int> = [1]; #[local] let thing: item;
        on_tick(|| {
            list_add(own[0], 2); list_add(fresh, 2); log("{own} {fresh}"); fresh = [5]; list_add(fresh, 6); log(fresh);
            thing = get_row("sword", table = "things"); list_add(split_record(thing, record = "item").tags, "x");
            log(get_row("sword", table = "things").tags);
        });"#,
    );
    let log = sketch.scene("a", &["one: behaviors.g = {}", "two: behaviors.g = {}"]).play().ticks(2);
    let each = |own| [own, "[5, 6]", "[sharp]"].repeat(2);
    assert_eq!(log, [each("[[1, 2]] [1, 2]"), each("[[1, 2, 2]] [1, 2]")].concat());
}

#[test]
fn what_a_waiting_flow_holds_is_its_own() {
    let mut play = project(
        r#"let a: list<list<int>> = [[]]; #[local] let mine: list<list<int>>;
        on_tick(|| {
            list_add(a[0], time().ticks); mine = a; let given = list_filter(a, true);
            wait(0); list_add(mine[0], 0); wait(0); log("{mine} {given}");
        });"#,
    )
    .play();
    assert_eq!(play.ticks(4), ["[[1, 0]] [[1]]", "[[1, 2, 0]] [[1, 2]]"]);
}

#[test]
fn each_side_and_task_has_its_own_copy_of_the_lists_within_a_local() {
    let script = r#"#[local] let a: list<list<int>> = [[]];
        on_start(|| {
            list_add(a[0], 0);
            match start_task() { task => { list_add(a[0], 1); wait(0); log(a); } }
            list_add(a[0], 2);
            match side_by_side() { 0 => { list_add(a[0], 3); wait(0); log(a); } 1 => { list_add(a[0], 4); log(a); } }
            log(a);
        });"#;
    assert_eq!(project(script).play().ticks(1), ["[[0, 2, 4]]", "[[0, 1]]", "[[0, 2, 3]]", "[[0, 2]]"]);
}

#[test]
fn lists_are_values_between_objects_and_shared_variables() {
    let mut sketch = Sketch::new();
    sketch.shared("let all: list<int>;");
    sketch.graph("holder", "let a: list<int>; on_start(|| list_add(a, 1)); on_late_tick(|| log(a));");
    sketch.graph(
        "taker",
        r#"let other: object; let mine: list<int>;
        on_tick(|| {
            mine = other["holder.a"]; list_add(other["holder.a"], 2); game.all = other["holder.a"]; list_add(game.all, 3);
            list_add(mine, 4); other["holder.a"] = mine; list_add(mine, 5); log("{mine} {game.all}");
        });"#,
    );
    sketch.scene("a", &["h: behaviors.holder = {}", "t: behaviors.taker.with.other = 'h'"]);
    assert_eq!(sketch.play().ticks(1), ["[1, 4, 5] [1, 2, 3]", "[1, 4]"]);
}

#[test]
fn a_crowd_that_copies_its_neighbors_lists_keeps_them_as_they_were() {
    let mut sketch = project(
        r#"let next: object; let n: int; let own: list<int>; let seen: list<int>; let sum: int;
        on_tick(|| {
            if time().ticks == 2 { seen = next["g.own"]; }
            if time().ticks == 1 || (time().ticks + n) % 50 == 0 { list_add(own, n); }
            sum = 0;
            for it in seen { sum += it + list_index_of(own, n); }
            if time().ticks == 60 && n % 100 == 0 { log("{own} {seen} {sum}"); }
        });"#,
    );
    let objects = (0..300).map(|i| format!("o{i}: behaviors.g.with = {{ n = {i}, next = 'o{}' }}", (i + 1) % 300));
    let mut play = sketch.scene("a", &objects.collect::<Vec<_>>()).play();
    assert_eq!(play.ticks(60), ["[0, 0] [1] 1", "[100, 100] [101] 101", "[200, 200] [201] 201"]);
    let counters = play.run.counters();
    assert!(counters.batched > counters.scalar, "{counters:?}");
}

#[test]
fn a_copy_of_a_run_goes_on_by_itself() {
    let mut play = project("let a: list<list<int>> = [[]]; on_tick(|| list_add(a[0], time().ticks));").play();
    play.ticks(3);
    let (mut copy, hash) = (play.run.clone(), play.run.state_hash());
    play.ticks(2);
    assert_eq!(copy.state_hash(), hash);
    (0..2).for_each(|_| copy.tick(&[]));
    assert_eq!(copy.state_hash(), play.run.state_hash());
    assert_ne!(copy.state_hash(), hash);
}
