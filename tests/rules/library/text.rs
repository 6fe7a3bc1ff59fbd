//! Looking into texts and making new ones, in characters.

use super::{check, logging, starting_with};

#[test]
fn lengths_and_indexes_count_characters_and_not_bytes() {
    check(&[
        (r#"text_length("né🦊!")"#, "4"),
        (r#"character_at("né🦊!", 2)"#, "🦊"),
        (r#"character_code("né🦊!", 1)"#, "233"),
        ("character_from_code(8364)", "€"),
        (r#"text_index_of("né🦊!🦊", "🦊")"#, "2"),
        (r#"text_index_of("né🦊!🦊", "🦊", 3)"#, "4"),
        (r#"text_index_of("né", "x")"#, "-1"),
        (r#"text_index_of("né", "n", 99)"#, "-1"),
    ]);
}

#[test]
fn a_slice_is_as_much_of_its_range_as_the_text_has() {
    check(&[
        (r#"text_slice("né🦊!", 1, 3)"#, "é🦊"),
        (r#"text_slice("né🦊!", -5, 2)"#, "né"),
        (r#"text_slice("né🦊!", 2, 9223372036854775807)"#, "🦊!"),
        (r#"text_slice("né🦊!", 3, 1)"#, ""),
    ]);
}

#[test]
fn a_character_that_is_not_there_is_empty_with_a_warning() {
    let calls = [r#"character_at("ab", 2)"#, r#"character_code("ab", -1)"#, "character_from_code(55296)"];
    let mut play = logging(calls.into_iter());
    assert_eq!(play.ticks(0), ["", "0", ""]);
    assert_eq!(play.problems().iter().filter(|problem| problem.contains("no character")).count(), 3);
}

#[test]
fn a_part_is_looked_for_anywhere_at_the_start_or_at_the_end() {
    check(&[
        (r#"text_contains("firefly", "ref")"#, "true"),
        (r#"text_contains("firefly", "Fly")"#, "false"),
        (r#"starts_with("firefly", "fire") && ends_with("firefly", "fly")"#, "true"),
        (r#"starts_with("firefly", "fly") || ends_with("firefly", "fire")"#, "false"),
    ]);
}

#[test]
fn texts_are_compared_by_code_point() {
    check(&[
        (r#"text_compare("Z", "a")"#, "-1"),
        (r#"text_compare("ab", "a")"#, "1"),
        (r#"text_compare("é", "é")"#, "0"),
    ]);
}

#[test]
fn replacing_goes_from_the_left_and_never_looks_at_what_it_wrote() {
    check(&[
        (r#"text_replace("aaa-a", "aa", "aé")"#, "aéa-a"),
        (r#"text_replace("-a-", "-", "")"#, "a"),
        (r#"text_replace("ab", "", "x")"#, "ab"),
    ]);
}

#[test]
fn case_follows_unicode() {
    check(&[
        (r#"upper_case("straße é1")"#, "STRASSE É1"),
        (r#"lower_case("ÉA1")"#, "éa1"),
        (r#"lower_case("ΣΟΦΟΣ")"#, "σοφος"),
    ]);
}

#[test]
fn a_text_is_trimmed_padded_and_repeated() {
    check(&[
        (r#"trim(" \t a b\n")"#, "a b"),
        (r#"pad_start("é", 3)"#, "  é"),
        (r#"pad_start("7", 6, "é-")"#, "é-é-é7"),
        (r#"pad_end("é", 3, ".")"#, "é.."),
        (r#"pad_end("long", 3, "ab")"#, "long"),
        (r#"pad_end("a", 9, "")"#, "a"),
        (r#"text_repeat("♥ ", 3)"#, "♥ ♥ ♥ "),
        (r#"text_repeat("a", -1)"#, ""),
        (r#"text_repeat("", 9223372036854775807)"#, ""),
    ]);
}

#[test]
fn splitting_keeps_empty_pieces_and_join_undoes_it() {
    check(&[
        (r#"text_split("a, é,, b, ", ", ")"#, "[a, é,, b, ]"),
        (r#"join(text_split(",a,,é", ","), "|")"#, "|a||é"),
        (r#"list_length(text_split("a, é,, b, ", ", "))"#, "4"),
        (r#"list_length(text_split("", ","))"#, "0"),
        (r#"text_split("né", "")"#, "[n, é]"),
        (r#"characters("né🦊")"#, "[n, é, 🦊]"),
    ]);
}

#[test]
fn a_text_may_have_16_mib_and_a_longer_one_is_a_fault() {
    check(&[(r#"text_length(text_repeat("é", 8388608))"#, "8388608")]);
    for (node, inputs, cause) in [
        ("text_repeat", r#""é", 8388609"#, "longer than 16 MiB"),
        ("text_repeat", r#""abc", 9223372036854775807"#, "longer than 16 MiB"),
        ("pad_start", r#""a", 9223372036854775807"#, "longer than 16 MiB"),
        ("text_replace", r#"pad_end("", 99999), " ", pad_end("", 999999)"#, "longer than 16 MiB"),
        ("format_number", r#"1e300, separator = pad_end("", 999999)"#, "longer than 16 MiB"),
        ("characters", r#"pad_end("", 5500000)"#, "more than 256 MiB"),
    ] {
        let mut play = starting_with(&format!("log({node}({inputs}));")).play();
        assert_eq!(play.ticks(0), [""; 0]);
        let [problem] = play.problems() else { panic!("{:?}", play.problems()) };
        assert!(
            problem.starts_with(&format!("error in g.graph.toml, {node}-1")) && problem.contains(cause),
            "{problem}"
        );
    }
}
