//! The operators and the plainest nodes of the language, each by its name.

use super::{check, starting_with};

#[test]
fn arithmetic_takes_ints_floats_and_vec2s() {
    check(&[
        ("add(2, 0.5)", "2.5"),
        ("subtract(2, 7)", "-5"),
        ("subtract([2, 1], [7, 0.5])", "(-5, 0.5)"),
        ("multiply(-3, 4)", "-12"),
        ("multiply(2, [1, 2.5])", "(2, 5)"),
        ("divide(7, 2)", "3.5"),
        ("modulo(-7, 3)", "2"),
        ("modulo(7.5, -2)", "-0.5"),
        ("negate([1, -2])", "(-1, 2)"),
        ("sqrt(6.25)", "2.5"),
        ("split_vec2(make_vec2(1, 2)).y", "2"),
    ]);
}

#[test]
fn each_comparison_answers_for_a_lesser_an_equal_and_a_greater_number() {
    check(&[
        (r#""{less(1, 2)} {less(2, 2)} {less(2.5, 2)}""#, "true false false"),
        (r#""{less_equal(1, 2)} {less_equal(2, 2)} {less_equal(2.5, 2)}""#, "true true false"),
        (r#""{greater(1, 2)} {greater(2, 2)} {greater(2.5, 2)}""#, "false false true"),
        (r#""{greater_equal(1, 2)} {greater_equal(2, 2)} {greater_equal(2.5, 2)}""#, "false true true"),
        (r#""{equal(1, 2)} {equal(2, 2)} {equal(2.5, 2)}""#, "false true false"),
        (r#""{not_equal(1, 2)} {not_equal(2, 2)} {not_equal(2.5, 2)}""#, "true false true"),
    ]);
}

#[test]
fn logic_has_its_truth_tables() {
    check(&[
        (r#""{and(false, false)} {and(false, true)} {and(true, false)} {and(true, true)}""#, "false false false true"),
        (r#""{or(false, false)} {or(false, true)} {or(true, false)} {or(true, true)}""#, "false true true true"),
        (r#""{not(false)} {not(true)}""#, "true false"),
    ]);
}

#[test]
fn a_branch_takes_just_one_of_its_flows() {
    let script = r#"for i in 0..2 { if i == 1 { log("yes {i}"); } else { log("no {i}"); } }"#;
    assert_eq!(starting_with(script).play().ticks(0), ["no 0", "yes 1"]);
}
