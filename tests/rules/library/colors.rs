//! Making colors and taking them apart.

use super::{check, starting_with};

#[test]
fn a_color_is_made_of_parts_from_0_to_1() {
    check(&[
        ("make_color(1, 0.2, 0)", "#ff3300"),
        ("make_color(9, -1, 0 / 0, 0.5)", "#ff000080"),
        (r##"split_color("#ff3300").green"##, "0.2"),
        (r##"split_color("#ff3300").red"##, "1"),
        (r##"split_color("#00006699").blue"##, "0.4"),
        (r##"split_color("#00006699").opacity"##, "0.6"),
    ]);
}

#[test]
fn hues_go_round_from_red_over_green_and_blue() {
    check(&[
        ("color_from_hsv(0)", "#ff0000"),
        ("color_from_hsv(60)", "#ffff00"),
        ("color_from_hsv(-60)", "#ff00ff"),
        ("color_from_hsv(210, 0.5, 0.8, 0.2)", "#6699cc33"),
        (r##"color_to_hsv("#6699cc").hue"##, "210"),
        (r##"color_to_hsv("#6699cc").saturation"##, "0.5"),
        (r##"color_to_hsv("#6699cc").value"##, "0.8"),
        (r##"color_to_hsv("#ff00ff").hue"##, "300"),
        (r##"color_to_hsv("#000000").hue"##, "0"),
    ]);
}

#[test]
fn a_color_comes_back_from_its_hue_saturation_and_value() {
    let script = "for i in 0..4096 {
        let color = make_color(i % 16 / 15, floor_divide(i, 16) % 16 / 17, floor_divide(i, 256) / 19, i % 7 / 6);
        let it = color_to_hsv(color);
        if color_from_hsv(it.hue, it.saturation, it.value, it.opacity) == color { me.z += 1; }
    } log(me.z);";
    assert_eq!(starting_with(script).play().ticks(0), ["4096"]);
}

#[test]
fn a_color_is_faded_and_tinted() {
    check(&[
        (r##"with_opacity("#12345678", 0.2)"##, "#12345633"),
        (r##"multiply_colors("#ff8033", "#808000")"##, "#804000"),
    ]);
}

#[test]
fn a_color_is_read_as_files_spell_it() {
    check(&[
        (r#"parse_color(" #FF880080 ")"#, "#ff880080"),
        (r##"parse_color("#ff8800").failed"##, "false"),
        (r#"parse_color("red").failed"#, "true"),
        (r#"parse_color("red")"#, "#ffffff"),
    ]);
}
