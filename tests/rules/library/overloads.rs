//! A node that takes several types is used with the first that fits.

use spindle_formats::Type;

use super::{check, starting_with};

#[test]
fn ints_stay_ints_until_one_input_is_a_float() {
    for (call, ty) in [
        ("clamp(me.z, 0, 9)", Type::Int),
        ("clamp(me.z, 0, 9.5)", Type::Float),
        ("clamp(me.position)", Type::Vec2),
        ("move_toward(me.z, 9, me.rotation)", Type::Float),
        ("lerp(1, 2)", Type::Float),
        (r##"lerp(make_color(), "#ff0000")"##, Type::Color),
    ] {
        let sketch = starting_with(&format!("log({call});"));
        let ports = spindle_graph_compiler::ports(&sketch.documents, sketch.library(), "g");
        assert_eq!(ports["log-1"].inputs[0].ty, Some(ty), "{call}");
    }
}

#[test]
fn an_input_has_the_default_of_the_type_that_is_chosen() {
    check(&[("clamp(7)", "1"), ("clamp(-0.5)", "0"), ("clamp([7, 0.5])", "(1, 0.5)"), ("snap([1.4, 1.6])", "(1, 2)")]);
}

#[test]
fn types_that_fit_none_are_one_error_that_lists_those_that_would() {
    assert_eq!(
        starting_with("log(abs(lerp(1, me.position, 0.5)));").problems(),
        ["error in g.graph.toml, lerp-1.b: `lerp` cannot take int and vec2 \
          (it takes float and float, or vec2 and vec2, or color and color)"]
    );
    assert_eq!(
        starting_with("log(lerp(1, 2, me.position));").problems(),
        ["error in g.graph.toml, lerp-1.weight: `weight` takes float, but this wire carries vec2"]
    );
}
