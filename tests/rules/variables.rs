//! What a variable's declaration can say besides its type: a range, a tooltip, and that it is saved.

use spindle_test_kit::Sketch;

fn problems(declaration: &str, given: &str) -> Vec<String> {
    let mut sketch = Sketch::new();
    sketch.file("g.graph.toml", &format!("id = 'g'\nvariables.speed = {{ {declaration} }}"));
    sketch.scene("a", &[format!("x: behaviors.g.with = {{ {given} }}")]).problems()
}

#[test]
fn a_value_in_a_file_must_lie_within_its_variables_range_ends_included() {
    let float = "type = 'float', value = 1, range = [1, 10], tooltip = 'How fast.'";
    assert_eq!(problems(float, "speed = 10"), [""; 0]);
    assert_eq!(problems(float, "speed = 10.5"), ["error in a.scene.toml: `speed` must be at most 10, not 10.5"]);
    assert_eq!(
        problems("type = 'vec2', range = [0, inf]", "speed = [1e9, -1]"),
        ["error in a.scene.toml: `speed` must be at least 0, not -1"]
    );
    assert_eq!(
        problems("type = 'int', range = [1, 3]", ""),
        ["error in g.graph.toml: `speed` must be at least 1, not 0"]
    );
}

#[test]
fn only_numbers_have_a_range_and_neither_a_local_nor_a_setting_nor_a_field_is_saved() {
    assert!(problems("type = 'text', range = [0, 1]", "")[0].ends_with("can have a range, not text"));
    assert!(problems("type = 'int', local = true, saved = true", "")[0].ends_with("so it cannot be `saved`"));
    assert!(Sketch::new().shared("#[setting] #[saved] let a: int;").problems()[0].ends_with("so it cannot be `saved`"));
    assert!(
        Sketch::new().record("r", "#[saved] let a: int;").problems()[0].ends_with("only a variable can have `saved`")
    );
}
