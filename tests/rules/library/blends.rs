//! The values between two others.

use super::{check, check_near, numbers, starting_with};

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
fn move_toward_goes_one_step_and_never_past_the_goal() {
    check(&[
        ("move_toward(make_vec2(1, 1), make_vec2(31, 41), 5)", "(4, 5)"),
        ("move_toward(make_vec2(1, 1), make_vec2(31, 41), 51)", "(31, 41)"),
        ("move_toward(make_vec2(1, 1), make_vec2(31, 41), -5)", "(-2, -3)"),
        ("move_toward(make_vec2(1, 1), make_vec2(1, 1), -5)", "(1, 1)"),
    ]);
}

#[test]
fn lerp_blends_places_and_colors_too() {
    check(&[
        ("lerp([0, 8], [4, 0], 0.25)", "(1, 6)"),
        (r##"lerp("#ff000000", "#0000ff", 0.2)"##, "#cc003333"),
        (r##"lerp("#808080", "#ff0080", 3)"##, "#ff0080"),
    ]);
}

#[test]
fn numbers_move_toward_a_goal_as_places_do() {
    check(&[
        ("move_toward(10, 0, 3)", "7"),
        ("move_toward(10, 12, 3)", "12"),
        ("move_toward(10, 12, -3)", "7"),
        ("move_toward(10, 10, -3)", "10"),
        ("move_toward(1, 5, 9223372036854775807)", "5"),
        ("move_toward(10, 0, 0.5)", "9.5"),
        ("move_toward(0.5, 1 / 0, 2)", "2.5"),
    ]);
}

#[test]
fn inverse_lerp_finds_the_weight() {
    check(&[
        ("inverse_lerp(10, 20, 12.5)", "0.25"),
        ("inverse_lerp(20, 10, 0)", "2"),
        ("inverse_lerp(5, 5, 4)", "0"),
        ("inverse_lerp(5, 5, 5)", "1"),
    ]);
}

#[test]
fn remap_goes_beyond_its_range_unless_clamped() {
    check(&[
        ("remap(50, 0, 100, 32, 212)", "122"),
        ("remap(3, 1, 2, 10, 0)", "-10"),
        ("remap(3, 1, 2, 10, 0, true)", "0"),
    ]);
}

#[test]
fn smoothstep_is_flat_beyond_its_edges() {
    check(&[
        ("smoothstep(2, 6, 1)", "0"),
        ("smoothstep(2, 6, 3)", "0.15625"),
        ("smoothstep(2, 6, 9)", "1"),
        ("smoothstep(6, 2, 3)", "0.84375"),
    ]);
}

#[test]
fn ease_has_the_curves_of_animations_and_exact_ends() {
    check(&[
        ("ease(0.25)", "0.125"),
        (r#"ease(0.5, "cubic_out")"#, "0.875"),
        (r#"ease(7, "elastic_in")"#, "1"),
        (r#"ease(-1, "back_out")"#, "0"),
    ]);
    check_near(&[(r#"ease(0.5, "sine_in")"#, 0.292_893)]);
}

#[test]
fn an_arc_gets_half_way_to_its_control() {
    check(&[
        ("bezier([0, 0], [5, -8], [10, 0], 0.5)", "(5, -4)"),
        ("bezier(0, 8, 16, 0.25)", "4"),
        ("bezier(1, 9, 0.1, 1)", "0.1"),
    ]);
}

#[test]
fn smoothing_halves_the_gap_in_each_half_life() {
    check(&[
        ("smooth_toward(0, 8, 0.5, 1)", "6"),
        ("smooth_toward([0, 8], [8, 0], 2, 2)", "(4, 4)"),
        ("smooth_toward(1, 8, 0, 0.1)", "8"),
        ("smooth_toward(1, 8, 0, 0)", "1"),
    ]);
}

#[test]
fn smoothing_comes_as_far_at_any_tick_rate() {
    for ticks in [30, 144] {
        let steps =
            format!("for i in 0..{ticks} {{ me.rotation = smooth_toward(me.rotation, 80, 0.25, 1 / {ticks}); }}");
        let reached = numbers(starting_with(&format!("{steps} log(me.rotation);")).play())[0];
        assert!((reached - 75.0).abs() < 1e-9, "{reached} at {ticks} ticks");
    }
}
