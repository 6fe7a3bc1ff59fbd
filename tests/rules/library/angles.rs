//! Trigonometry and turning, in degrees clockwise.

use super::{check, check_near};

#[test]
fn sin_takes_degrees_and_is_exact_at_quarter_turns() {
    check(&[("sin(90)", "1"), ("sin(180)", "0"), ("sin(-180)", "0"), ("sin(630)", "-1"), ("sin(-720)", "0")]);
    check(&[("abs(sin(150) - 0.5) < 1e-15", "true"), ("abs(sin(-150) + 0.5) < 1e-15", "true")]);
}

#[test]
fn cos_takes_degrees_and_is_exact_at_quarter_turns() {
    check(&[("cos(0)", "1"), ("cos(90)", "0"), ("cos(-180)", "-1"), ("cos(630)", "0")]);
    check(&[("abs(cos(-60) - 0.5) < 1e-15", "true"), ("abs(cos(120) + 0.5) < 1e-15", "true")]);
}

#[test]
fn a_tangent_is_a_slope() {
    check(&[("tan(45)", "1"), ("tan(180)", "0"), ("tan(90)", "inf")]);
    check_near(&[("tan(-60)", -1.732_051)]);
}

#[test]
fn the_inverse_functions_give_degrees_and_forgive_what_is_out_of_range() {
    check(&[("asin(1.0001)", "90"), ("acos(-7)", "180")]);
    check_near(&[("asin(-0.5)", -30.0), ("acos(0.5)", 60.0), ("atan(0.75)", 36.869_898)]);
}

#[test]
fn an_angle_is_zero_to_the_right_and_90_down() {
    check(&[
        ("angle_of([0, 5])", "90"),
        ("angle_of([-1, -0.0])", "180"),
        ("angle_of([-0.0, 0])", "0"),
        ("angle_to([1, 1], [3, -1])", "-45"),
        ("from_angle(90, 3)", "(0, 3)"),
        ("from_angle(-180)", "(-1, 0)"),
    ]);
    check_near(&[("from_angle(60, 2).x", 1.0)]);
}

#[test]
fn rotate_turns_clockwise() {
    check(&[("rotate([2, 1], 90)", "(-1, 2)"), ("rotate([2, 0], 180)", "(-2, 0)")]);
    check_near(&[("rotate([4, 0], -30).y", -2.0)]);
}

#[test]
fn angles_go_the_shorter_way_around() {
    check(&[
        ("angle_difference(350, 10)", "20"),
        ("angle_difference(10, 710)", "-20"),
        ("angle_difference(180, 0)", "180"),
        ("lerp_angle(350, 30, 0.75)", "380"),
        ("turn_toward(10, 300, 25)", "-15"),
        ("turn_toward(10, 300, 99)", "-60"),
        ("turn_toward(10, 300, -5)", "15"),
        ("turn_toward(10, 370, 5)", "10"),
    ]);
}

#[test]
fn half_a_turn_is_pi_radians() {
    check(&[("to_radians(180) == pi()", "true")]);
    check_near(&[("to_degrees(1)", 57.295_780)]);
}
