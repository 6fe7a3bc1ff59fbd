use super::*;

fn table(text: &str) -> Table {
    Value::from_toml(&format!("{{ {text} }}")).unwrap().as_table().unwrap().clone()
}

/// Compares as text, so that the order of keys counts.
#[track_caller]
fn check([base, ours, theirs]: [&str; 3], expected: &str, conflicts: &[&str]) {
    let merged = tables([&table(base), &table(ours), &table(theirs)], Side::Ours);
    assert_eq!(Value::Table(merged.table).to_toml(), Value::Table(table(expected)).to_toml());
    assert_eq!(Vec::from_iter(merged.conflicts.iter().map(Conflict::to_string)), conflicts);
}

fn objects(ids: &str) -> String {
    format!("objects = [{}]", ids.chars().map(|id| format!("{{ id = '{id}' }},")).collect::<String>())
}

#[test]
fn changes_to_different_keys_are_both_kept() {
    check(["a = 1, b = 1, c = 1", "a = 2, b = 1", "a = 1, b = 3, c = 1, d = 4"], "a = 2, b = 3, d = 4", &[]);
}

#[test]
fn one_value_changed_both_ways_is_a_conflict_and_stays_ours() {
    let sides = ["[0, 0]", "[1, 0]", "[0, 1]"].map(|it| format!("objects = [{{ id = 'a', position = {it} }}]"));
    check(sides.each_ref().map(|it| &**it), &sides[1], &["objects.a.position"]);
    check(["a = 1", "a = 2", "a = 2"], "a = 2", &[]);
}

#[test]
fn additions_keep_their_places_and_a_reordering_is_followed() {
    for [base, ours, theirs, expected] in [
        ["abc", "xaybcz", "abdce", "xaybdcez"],
        ["abc", "abxc", "cba", "cbxa"],
        ["abc", "cab", "axbc", "caxb"],
        ["abc", "bc", "ab", "b"],
    ] {
        check([&objects(base), &objects(ours), &objects(theirs)], &objects(expected), &[]);
    }
    let rows = ["rows = { a = {}, b = {} }", "rows = { b = {}, a = {} }"];
    check([rows[0], rows[0], rows[1]], rows[1], &[]);
}

#[test]
fn what_one_side_removed_and_the_other_edited_is_a_conflict() {
    let [plain, edited] = ["objects = [{ id = 'a', z = 1 }]", "objects = [{ id = 'a', z = 1, name = 'A' }]"];
    check([plain, edited, ""], edited, &["objects.a"]);
    check([plain, "", edited], "", &["objects.a"]);
}

#[test]
fn emptying_a_holder_spares_what_the_other_side_put_into_it() {
    check([&objects("a"), &objects("ab"), ""], &objects("b"), &[]);
    let with = |behaviors: &str| format!("objects = [{{ id = 'a', {behaviors} }}]");
    let ours = with("behaviors.x.with.n = 1, behaviors.y = {}");
    check([&with("behaviors.x.with.n = 1"), &ours, &with("")], &with("behaviors.y = {}"), &[]);
}

#[test]
fn a_variable_is_one_value_even_where_it_is_a_table() {
    let sides = ["{ a = 1 }", "{ a = 2 }", "{ a = 1, b = 1 }"].map(|it| format!("behaviors.x.with.v = {it}"));
    check(sides.each_ref().map(|it| &**it), &sides[1], &["behaviors.x.with.v"]);
}

#[test]
fn a_side_that_changed_nothing_gives_way_to_the_other() {
    let random = &mut fastrand::Rng::with_seed(5);
    let mut scene = || {
        let mut ids = Vec::from_iter(('a'..'g').filter(|_| random.bool()));
        random.shuffle(&mut ids);
        let extras =
            ["", "z = 1", "z = 2", "box = {}", "box.size = [1, 1]", "behaviors.x = {}", "behaviors.x.with.n = 1"];
        let object = |id| format!("{{ id = '{id}', {} }},", random.choice(extras).unwrap());
        table(&format!("objects = [{}]", ids.into_iter().map(object).collect::<String>()))
    };
    for _ in 0..500 {
        let (base, changed) = (scene(), scene());
        for (ours, theirs) in [(&base, &changed), (&changed, &base), (&changed, &changed)] {
            let merged = tables([&base, ours, theirs], Side::Ours);
            assert_eq!((&merged.table, merged.conflicts), (&changed, Vec::new()));
        }
    }
}

#[track_caller]
fn check_map(sides: [&str; 3], expected: &str, conflicts: &[&str]) {
    let [base, ours, theirs] = sides.map(|side| table(&format!("id = 'map', cell_size = [8, 8], {side}")));
    let merged = three_way(Kind::of(tiles::ENDING).unwrap(), [&base, &ours, &theirs], Side::Ours);
    assert_eq!(merged.table, table(&format!("id = 'map', cell_size = [8, 8], {expected}")));
    assert_eq!(Vec::from_iter(merged.conflicts.iter().map(Conflict::to_string)), conflicts);
}

#[test]
fn a_row_of_tiles_is_merged_cell_by_cell() {
    let [base, ours, theirs, merged] = ["1 1 1 1", "2 1 3 .", "1 4 5 1 6", "  2   4   3   .   6"]
        .map(|row| format!("tile_sets = ['a'], rows.0 = '{row}'"));
    check_map([&base, &ours, &theirs], &merged, &["rows.0.2"]);
}

#[test]
fn a_tile_stays_in_its_set_when_the_other_side_lists_the_sets_anew() {
    let loose = |tiles: &[&str]| {
        format!(
            "loose = [{}]",
            tiles.iter().map(|it| format!("{{ tile = '{it}', position = [1, 1] }},")).collect::<String>()
        )
    };
    let base = format!("tile_sets = ['a'], rows.0 = '1', {}", loose(&["7", "8"]));
    let ours = format!("tile_sets = ['a', 'c'], rows.0 = '1 2x 1:3', {}", loose(&["8", "9"]));
    let theirs = format!("tile_sets = ['b', 'a'], rows.0 = '1:1 . . 4', {}", loose(&["5", "1:7", "1:8"]));
    let merged = format!("tile_sets = ['b', 'a', 'c'], rows.0 = '1:1 1:2x 2:3   4', {}", loose(&["5", "1:8", "1:9"]));
    check_map([&base, &ours, &theirs], &merged, &[]);
}
