//! Rounding, ranges, powers and bits.

use super::{check, check_near};

#[test]
fn clamp_holds_a_number_between_its_bounds_and_max_wins_where_they_cross() {
    check(&[("clamp(1, 2, 5)", "2"), ("clamp(3.5, 2, 5)", "3.5"), ("clamp(9, 2, 5)", "5"), ("clamp(0, 5, 2)", "2")]);
}

#[test]
fn each_way_of_rounding_gives_an_int_saturates_and_leaves_an_int_alone() {
    check(&[
        ("round(2.5)", "3"),
        ("round(-2.5)", "-3"),
        ("round(0.49999999999999994)", "0"),
        ("ceil(2.1)", "3"),
        ("ceil(-2.9)", "-2"),
        ("truncate(2.9)", "2"),
        ("truncate(-2.9)", "-2"),
        ("round(1e300)", "9223372036854775807"),
        ("ceil(0 / 0)", "0"),
        ("round(9007199254740993)", "9007199254740993"),
    ]);
}

#[test]
fn a_fraction_is_never_negative_and_never_one() {
    check(&[("fraction(3.25)", "0.25"), ("fraction(-3.25)", "0.75"), ("fraction(-3)", "0"), ("fraction(-1e-30)", "0")]);
}

#[test]
fn a_float_does_not_wrap_as_its_int_would() {
    check(&[("to_float(4294967296) * 4294967296", "18446744073709552000")]);
}

#[test]
fn a_sign_is_zero_for_zero_and_for_what_is_no_number() {
    check(&[
        ("sign(-7)", "-1"),
        ("sign(0.1)", "1"),
        ("sign(-0.0)", "0"),
        ("sign(0 / 0)", "0"),
        ("sign([-3, 0])", "(-1, 0)"),
    ]);
}

#[test]
fn wrap_brings_in_at_one_end_what_leaves_at_the_other() {
    check(&[
        ("wrap(5, 1, 5)", "1"),
        ("wrap(-1, 0, 3)", "2"),
        ("wrap(7, 3, 3)", "3"),
        ("wrap(9223372036854775807, -9223372036854775807, 9223372036854775807)", "-9223372036854775807"),
        ("wrap(190.5, -180, 180)", "-169.5"),
        ("wrap(0.1, -180, 180)", "0.1"),
        ("wrap(7.5, 3, 3)", "3"),
        ("wrap(7.5, 3, 1)", "3"),
        ("wrap([650, -10], [0, 0], [640, 360])", "(10, 350)"),
    ]);
}

#[test]
fn snap_finds_the_nearest_multiple() {
    check(&[
        ("snap(24, 16)", "32"),
        ("snap(-23, 16)", "-16"),
        ("snap(7, 5)", "5"),
        ("snap(8, -5)", "10"),
        ("snap(7, 0)", "7"),
        ("snap(9223372036854775807, 10)", "9223372036854775807"),
        ("snap(0.31, 0.1)", "0.3"),
        ("snap(-0.4, 2.5)", "0"),
        ("snap(3.8, 2.5)", "5"),
        ("snap(1.5, 0)", "1.5"),
        ("snap([17, 40], [16, 32])", "(16, 32)"),
    ]);
}

#[test]
fn ping_pong_goes_there_and_back() {
    check(&[
        (r#""{ping_pong(-1, 2)}{ping_pong(0, 2)}{ping_pong(2, 2)}{ping_pong(3, 2)}{ping_pong(4, 2)}""#, "10210"),
        ("ping_pong(12.5, 10)", "7.5"),
        ("ping_pong(21.5, 10)", "1.5"),
        ("ping_pong(3, 0)", "0"),
        ("ping_pong(3.5, -1)", "0"),
    ]);
}

#[test]
fn a_range_holds_both_its_ends() {
    check(&[
        ("is_between(1, 1, 3) && is_between(3.0, 1, 3)", "true"),
        ("is_between(4, 1, 3) || is_between(0.5, 1, 3) || is_between(0 / 0, 1, 3)", "false"),
    ]);
}

#[test]
fn floats_that_differ_by_rounding_are_nearly_equal() {
    check(&[
        ("nearly_equal(0.1 + 0.2, 0.3)", "true"),
        ("nearly_equal(1, 1.001)", "false"),
        ("nearly_equal([0, 0], [3, 4], 5)", "true"),
        ("nearly_equal([0, 0], [3, 4], 4.9)", "false"),
        ("nearly_equal(1 / 0, 1 / 0)", "true"),
    ]);
}

#[test]
fn what_a_division_by_zero_gives_is_not_finite() {
    check(&[("is_finite(1e308)", "true"), ("is_finite(1 / 0) || is_finite(0 / 0)", "false")]);
}

#[test]
fn powers_and_logarithms_undo_each_other_exactly_where_they_are_whole() {
    check(&[
        ("power(2, 10)", "1024"),
        ("power(2, -1)", "0.5"),
        ("power(-3)", "9"),
        ("power(-1, 0.5)", "NaN"),
        ("logarithm(1000, 10)", "3"),
        ("logarithm(125, 5)", "3"),
        ("logarithm(1, 0.5)", "0"),
        ("logarithm(0)", "-inf"),
    ]);
    check_near(&[
        ("exp(2)", 7.389_056),
        ("logarithm(20)", 2.995_732),
        ("logarithm(5, 10)", 0.698_970),
        ("pi() * 4", 12.566_371),
    ]);
}

#[test]
fn bits_are_combined_and_shifted() {
    check(&[
        ("bit_and(12, 10)", "8"),
        ("bit_or(12, 10)", "14"),
        ("bit_xor(12, 10)", "6"),
        ("bit_not(12)", "-13"),
        ("bit_shift(3, 4)", "48"),
        ("bit_shift(-5, -1)", "-3"),
        ("bit_shift(1, 64)", "0"),
        ("bit_shift(-1, -999)", "-1"),
    ]);
}

#[test]
fn a_list_is_added_up() {
    check(&[
        ("sum([1, 2, 4])", "7"),
        ("sum([1, 2.5, 4])", "7.5"),
        ("sum([[1, 2], [3, 4]])", "(4, 6)"),
        ("sum([])", "0"),
        ("sum([9223372036854775807, 1, 1])", "-9223372036854775807"),
    ]);
}
