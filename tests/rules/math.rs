//! Lengths, directions, blends and waves.

use spindle_test_kit::Sketch;

/// Asserts what each expression gives, as text.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let logs: String = cases.iter().map(|(expression, _)| format!("log({expression});")).collect();
    let mut sketch = Sketch::new();
    sketch.graph("g", &format!("on_start(|| {{ {logs} }});"));
    let mut play = sketch.scene("a", &["box: behaviors.g = {}"]).play();
    assert_eq!(play.ticks(0), cases.iter().map(|&(_, result)| result).collect::<Vec<_>>());
    assert_eq!(play.problems(), [""; 0]);
}

#[test]
fn a_length_is_found_even_where_its_square_would_overflow() {
    check(&[("length(make_vec2(3, -4))", "5"), ("length(make_vec2(0, 1e200)) == 1e200", "true")]);
}

#[test]
fn a_distance_is_the_length_of_the_way_between() {
    check(&[("distance(make_vec2(1, 2), make_vec2(-4, 14))", "13")]);
}

#[test]
fn normalize_keeps_the_direction_and_leaves_zero_alone() {
    check(&[("normalize(make_vec2(-30, 40))", "(-0.6, 0.8)"), ("normalize(make_vec2(0, 0))", "(0, 0)")]);
}

#[test]
fn move_toward_goes_one_step_and_never_past_the_goal() {
    check(&[
        ("move_toward(make_vec2(1, 1), make_vec2(31, 41), 5)", "(4, 5)"),
        ("move_toward(make_vec2(1, 1), make_vec2(31, 41), 51)", "(31, 41)"),
        ("move_toward(make_vec2(1, 1), make_vec2(31, 41), -5)", "(-2, -3)"),
        ("move_toward(make_vec2(1, 1), make_vec2(1, 1), -5)", "(1, 1)"),
    ]);
}

#[test]
fn clamp_holds_a_number_between_its_bounds_and_max_wins_where_they_cross() {
    check(&[("clamp(1, 2, 5)", "2"), ("clamp(3.5, 2, 5)", "3.5"), ("clamp(9, 2, 5)", "5"), ("clamp(0, 5, 2)", "2")]);
}

#[test]
fn lerp_meets_both_ends_exactly_and_goes_on_beyond_them() {
    check(&[
        ("lerp(100, 0.1, 0)", "100"),
        ("lerp(100, 0.1, 1)", "0.1"),
        ("lerp(10, 20, 0.25)", "12.5"),
        ("lerp(10, 20, 2)", "30"),
    ]);
}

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
