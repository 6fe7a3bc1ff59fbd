//! Lengths and directions.

use super::check;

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
fn direction_to_has_a_length_of_one_or_none() {
    check(&[("direction_to([1, 1], [-2, 5])", "(-0.6, 0.8)"), ("direction_to([1, 1], [1, 1])", "(0, 0)")]);
}

#[test]
fn limit_length_only_ever_shortens() {
    check(&[
        ("limit_length([30, -40], 10)", "(6, -8)"),
        ("limit_length([3, 4], 10)", "(3, 4)"),
        ("limit_length([-3, 4], -1)", "(0, 0)"),
    ]);
}

#[test]
fn dot_says_in_front_or_behind_and_cross_says_which_side() {
    check(&[("dot([1, 2], [3, -4])", "-5"), ("cross([1, 0], [0, 1])", "1"), ("cross([1, 2], [3, -4])", "-10")]);
}

#[test]
fn a_vector_is_split_into_what_goes_into_a_wall_and_what_goes_along_it() {
    check(&[
        ("project([3, 4], [0, -9])", "(0, 4)"),
        ("slide([3, 4], [0, -9])", "(3, 0)"),
        ("reflect([3, 4], [0, -9])", "(3, -4)"),
        ("reflect([2, 0], [-1, 1])", "(0, 2)"),
        ("reflect([3, 4], [0, 0])", "(3, 4)"),
    ]);
}

#[test]
fn a_box_holds_its_edge() {
    check(&[
        ("is_in_box([12, 17], [10, 20], [4, 6])", "true"),
        ("is_in_box([12.1, 20], [10, 20], [4, 6])", "false"),
        ("is_in_box([10, 16], [10, 20], [4, 6])", "false"),
    ]);
}

#[test]
fn a_polygon_does_not_hold_what_is_in_its_notch() {
    check(&[
        ("is_in_polygon([1, 4], [[0, 0], [2, 0], [2, 4], [4, 4], [4, 0], [6, 0], [6, 6], [0, 6]])", "true"),
        ("is_in_polygon([3, 2], [[0, 0], [2, 0], [2, 4], [4, 4], [4, 0], [6, 0], [6, 6], [0, 6]])", "false"),
        ("is_in_polygon([-1, 4], [[0, 0], [2, 0], [2, 4], [4, 4], [4, 0], [6, 0], [6, 6], [0, 6]])", "false"),
        ("is_in_polygon([1, 1], [[0, 0], [2, 2], [2, 0]]) != is_in_polygon([1, 1], [[0, 0], [2, 2], [0, 2]])", "true"),
        ("is_in_polygon([0, 0], [])", "false"),
    ]);
}
