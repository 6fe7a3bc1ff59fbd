//! What each node about maps does.

use super::{logged, outcome};

const AGES: &str = "let m: map<text, int> = m { cat: 3, ant: 1 }; let none: map<text, int>;";

#[test]
fn a_map_tells_its_length_its_keys_and_their_values() {
    let body = r#"log(map_length(m)); log(map_get(m, "ant")); log(map_has(m, "cat")); log(map_has(m, "dog"));
                  log(map_get_or(m, "cat", 9)); log(map_get_or(m, "dog", 9)); log(map_keys(m)); log(map_values(m)); log(none);"#;
    assert_eq!(logged(AGES, body), "2 | 1 | true | false | 3 | 9 | [cat, ant] | [3, 1] | {}");
}

#[test]
fn keys_stay_in_the_order_in_which_they_were_added() {
    let body = r#"map_set(m, "bee", 2); map_set(m, "cat", 4); log(m); log(map_remove(m, "cat")); log(map_remove(m, "cat"));
                  map_set(m, "cat", 5); log(m); log(map_get(m, "bee")); map_clear(m); log(m); log(map_has(m, "ant"));"#;
    let expected = "{cat: 4, ant: 1, bee: 2} | true | false | {ant: 1, bee: 2, cat: 5} | 2 | {} | false";
    assert_eq!(logged(AGES, body), expected);
}

#[test]
fn for_each_gives_each_key_value_and_index_as_they_were() {
    let body = r#"for (key, value, i) in m { map_set(m, "{key}s", value + 1); map_remove(m, "ant"); log("{i} {key} {value}"); } log(m);"#;
    assert_eq!(logged(AGES, body), "0 cat 3 | 1 ant 1 | {cat: 3, cats: 4, ants: 2}");
}

#[test]
fn any_type_can_be_a_key() {
    let variables = r#"let cells: map<vec2, element> = [[[0, 1], "water"]]; let paths: map<list<int>, int>; let path: list<int>;
                       let owners: map<object, float>; let kinds: map<item, bool>; let thing: item;"#;
    let body = r#"map_set(cells, [-0.0, 1], "earth"); map_set(cells, [1, 0], "fire"); log(cells);
                  list_add(path, 1); map_set(paths, path, 7); list_add(path, 2); map_set(paths, path, 8); log(map_get(paths, [1])); log(paths);
                  map_set(owners, me, 2); log(owners);
                  map_set(kinds, thing, true); log(map_has(kinds, make_record(record = "item"))); log(map_has(kinds, item { count: 2 }));"#;
    let expected = "{(0, 1): earth, (1, 0): fire} | 7 | {[1]: 7, [1, 2]: 8} | {box: 2} | true | false";
    assert_eq!(logged(variables, body), expected);
}

#[test]
fn maps_are_equal_only_in_the_same_order() {
    let body = "log(m == m { cat: 3, ant: 1 }); log(m == m { ant: 1, cat: 3 }); log(m != none);";
    assert_eq!(logged(AGES, body), "true | false | true");
}

#[test]
fn a_missing_key_reads_as_blank_with_one_warning() {
    let (log, warnings) = outcome(AGES, r#"for i in 0..2 { log(map_get(m, "k{i}")); }"#);
    assert_eq!((log.as_str(), &warnings[..]), ("0 | 0", &["map_get-1".to_owned()][..]));
}
