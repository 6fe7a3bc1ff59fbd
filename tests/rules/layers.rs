//! Drawing layers. Each box here is known by its width.

use spindle_runtime::Picture;
use spindle_test_kit::{Play, Sketch};

const LAYERS: &str = "drawing.layers = [{ id = 'sky' }, { id = 'default' }, { id = 'front' }]";

fn sketch(layers: &str, script: &str, objects: &[&str]) -> Sketch {
    let boxes = objects.iter().zip(1..).map(|(keys, width)| format!("b{width}: box.size = [{width}, 1]; {keys}"));
    let mut sketch = Sketch::new();
    sketch.graph("g", &format!("let a: object; {script}"));
    sketch.settings(layers).scene("a", &boxes.collect::<Vec<_>>());
    sketch
}

fn back_to_front(play: &Play) -> Vec<u8> {
    Picture::default().draw(&play.run, 1.0).quads().map(|quad| quad.size().x as u8).collect()
}

#[test]
fn the_layer_counts_before_z_and_the_screen_before_the_layer() {
    let objects = [
        "on_screen = true",
        "on_screen = true; layer = 'sky'",
        "layer = 'front'; z = -9",
        "z = 1",
        "layer = 'default'",
        "",
        "layer = 'sky'; z = 9",
    ];
    assert_eq!(back_to_front(&sketch(LAYERS, "", &objects).play()), [7, 5, 6, 4, 3, 2, 1]);
}

#[test]
fn the_default_layer_is_behind_the_others_unless_it_is_listed() {
    let play = sketch("drawing.layers = [{ id = 'sky' }]", "", &["layer = 'sky'", "z = 9", "layer = 'default'"]).play();
    assert_eq!(back_to_front(&play), [3, 2, 1]);
}

#[test]
fn an_object_without_a_layer_is_on_that_of_its_parent_also_when_either_changes() {
    let script = r#"on_tick(|| if time().ticks == 1 { me.layer = "sky"; log(me.layer); log(a.layer); } else { set_parent(a); });"#;
    let objects =
        ["layer = 'front'; behaviors.g.with.a = 'b2'", "parent = 'b1'", "parent = 'b2'; layer = 'default'", "z = -1"];
    let mut play = sketch(LAYERS, script, &objects).play();
    assert_eq!(back_to_front(&play), [4, 3, 1, 2]);
    assert_eq!(play.ticks(1), ["sky", ""]);
    assert_eq!(back_to_front(&play), [1, 2, 4, 3]);
    play.ticks(1);
    assert_eq!(back_to_front(&play), [1, 4, 2, 3]);
}

#[test]
fn a_traveller_keeps_its_layer_and_there_is_in_front_of_the_scenes_objects_of_its_z() {
    let script = r#"on_start(|| { me.layer = "sky"; load_scene("b"); });"#;
    let mut sketch = sketch(LAYERS, script, &["keep_on_scene_load = true; behaviors.g = {}"]);
    let next =
        ["p: box.size = [4, 1]", "q: box.size = [3, 1]; layer = 'sky'; z = 1", "r: box.size = [2, 1]; layer = 'sky'"];
    let mut play = sketch.scene("b", &next).play();
    play.ticks(1);
    assert_eq!(back_to_front(&play), [2, 1, 3, 4]);
}

#[test]
fn a_layer_that_the_project_lacks_is_a_warning_and_reads_as_none() {
    let sketch = sketch(LAYERS, r#"on_start(|| me.layer = "enemy");"#, &["layer = 'frnt'", "layer = 'sky'"]);
    let problems = sketch.problems();
    assert!(problems[0].contains("there is no layer `enemy` (add it to the project's drawing layers"), "{problems:?}");
    assert_eq!(problems[1..], ["warning in a.scene.toml: there is no layer `frnt` (did you mean `front`?)"]);
    assert_eq!(back_to_front(&sketch.play()), [2, 1]);
}

#[test]
fn a_layer_that_is_listed_twice_is_an_error() {
    let problems = sketch("drawing.layers = [{ id = 'sky' }, { id = 'sky' }]", "", &[""]).problems();
    assert_eq!(problems, ["error in spindle.toml: the drawing layer `sky` is listed twice"]);
}

#[test]
fn the_last_of_a_thousand_layers_is_in_front_and_one_more_is_an_error() {
    let with = |count: usize| {
        let layers = Vec::from_iter((1..count).map(|it| format!("{{ id = 'l{it}' }}"))).join(", ");
        sketch(&format!("drawing.layers = [{layers}]"), "", &["layer = 'l999'", "layer = 'l998'"])
    };
    assert_eq!(back_to_front(&with(1000).play()), [2, 1]);
    let problems = with(1001).problems();
    assert_eq!(problems, ["error in spindle.toml: a project can have 1000 drawing layers, and this has 1001"]);
}
