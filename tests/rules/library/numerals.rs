//! Numbers as text, and back.

use super::{check, starting_with};

#[test]
fn a_number_gets_its_decimals_digits_and_separators() {
    check(&[
        (r#"format_number(1234.5, 2, separator = ",")"#, "1,234.50"),
        (r#"format_number(-123456, separator = "’")"#, "-123’456"),
        ("format_number(7, digits = 3)", "007"),
        (r#"format_number(-7, 1, 4, " ")"#, "-0 007.0"),
        ("format_number(9007199254740993)", "9007199254740993"),
        (r#"format_number(999.996, 2, separator = ",")"#, "1,000.00"),
        (r#"format_number(-1 / 0, 2, 9, ",")"#, "-inf"),
        ("text_length(format_number(0.5, 999999999999, 999999999999))", "201"),
    ]);
}

#[test]
fn a_half_is_rounded_away_from_zero_and_zero_has_no_sign() {
    check(&[
        ("format_number(2.5)", "3"),
        ("format_number(-0.125, 2)", "-0.13"),
        ("format_number(0.375, 2)", "0.38"),
        ("format_number(0.25, 1)", "0.3"),
        ("format_number(1125899906842624.25, 1)", "1125899906842624.3"),
        ("format_number(-0.004, 2)", "0.00"),
        ("format_number(-0.4)", "0"),
    ]);
}

#[test]
fn a_template_says_how_many_decimals_and_how_wide() {
    check(&[
        (r#""{42:05} {-42:05} {123456:05}""#, "00042 -0042 123456"),
        (r#""{3.14159:.2} {7:.1} {-2.5:.0} {3.14159:06.2}""#, "3.14 7.0 -3 003.14"),
        (
            r#""[{7:3}] [{7:<3}] [{me:5}] [{me:>5}] [{character_from_code(233):>2}]""#,
            "[  7] [7  ] [box  ] [  box] [ é]",
        ),
        (r#""{[1, 2.25]:.1} {[1, 2]:02} {[1, 2]:>7}""#, "(1.0, 2.3) (01, 02)  (1, 2)"),
        (r#""{1 / 0:05}""#, "  inf"),
        (r#"text_length("{1:100}{1:.100}")"#, "202"),
    ]);
}

#[test]
fn a_template_that_asks_for_nonsense_is_an_error() {
    for hole in ["1:", "1:x", "1:.", "1:0", "1:<05", "1:+5", "1:101", "1:.101", "1:é"] {
        let problems = starting_with(&format!("log(\"{{{hole}}}\");")).problems();
        assert!(problems.len() == 1 && problems[0].contains("needs a width or decimals"), "{hole}: {problems:?}");
    }
    let cause = "decimals and leading zeros are for numbers and vec2s, but `v0` is given object";
    assert_eq!(
        starting_with(r#"log("{me:.2}");"#).problems(),
        [format!("error in g.graph.toml, format-1.v0: {cause}")]
    );
}

#[test]
fn seconds_are_shown_as_on_a_clock() {
    check(&[
        ("format_time(65.9)", "1:05"),
        ("format_time(3665)", "1:01:05"),
        ("format_time(0.29, 2)", "0:00.29"),
        ("format_time(59.999, 2)", "0:59.99"),
        ("format_time(-61.05, 3)", "-1:01.050"),
        ("format_time(-0.5)", "0:00"),
    ]);
}

#[test]
fn a_whole_number_is_read_or_has_failed() {
    check(&[
        (r#"parse_int(" -42 ")"#, "-42"),
        (r#"parse_int("+0").failed"#, "false"),
        (r#"parse_int("4.0")"#, "0"),
        (r#"parse_int("4.0").failed && parse_int("").failed && parse_int("9223372036854775808").failed"#, "true"),
    ]);
}

#[test]
fn a_float_is_read_or_has_failed() {
    check(&[
        (r#"parse_float(" -2.5e2")"#, "-250"),
        (r#"parse_float("3").failed"#, "false"),
        (r#"parse_float("1,5").failed && parse_float("NaN").failed && parse_float("1e999").failed"#, "true"),
    ]);
}
