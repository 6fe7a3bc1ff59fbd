//! The inspector.

use glam::Vec2;
use sdl2::mouse::MouseButton;
use spindle_formats::schema::{Component, Property};

use crate::driver::{Driver, ENTER, UNDO};

const SCENE: &str = "scenes/main.scene.toml";

fn with_hero_selected(files: &[(&str, &str)]) -> Driver {
    let mut driver = Driver::with_scene("[[objects]]\nid = \"hero\"\n[[objects]]\nid = \"goal\"\n", files);
    driver.click("Hierarchy/hero");
    driver
}

fn add(driver: &mut Driver, part: &str) {
    driver.click("Inspector/Add component or behavior");
    driver.type_text(part);
    driver.click(&format!("Inspector/Add/{part}"));
}

#[test]
fn every_component_of_the_schema_can_be_added_with_the_rows_that_matter_and_removed() {
    let mut driver = with_hero_selected(&[]);
    for &component in Component::ALL {
        let title = component.spec().label;
        add(&mut driver, title);
        for property in Property::stored_in(Some(component)) {
            let path = format!("Inspector/{title}*/{}", property.spec().label);
            let is_shown = driver.shows(&path) || driver.shows(&format!("{path}/x"));
            assert_eq!(is_shown, property.matters(|_| None), "{path}");
        }
        driver.click(&format!("Inspector/{title}*/Remove"));
        assert!(!driver.project().is_modified());
    }
}

#[test]
fn each_type_has_a_field_that_writes_it() {
    let mut driver = with_hero_selected(&[]);
    driver.fill("Inspector/Position/y", "0.1");
    driver.fill("Inspector/Z", "-4");
    driver.click("Inspector/On screen");
    add(&mut driver, "Text");
    driver.fill("Inspector/Text/Text", "50% ##off");
    driver.fill("Inspector/Text/Size", "99999");
    driver.click("Inspector/Text/Color");
    driver.ctrl((sdl2::keyboard::Keycode::A, sdl2::keyboard::Scancode::A));
    driver.type_text("#FF8000FF");
    driver.press(ENTER);
    driver.choose("Inspector/Text/Align", "right");
    let saved = driver.saved(SCENE);
    let text = r##"text = { text = "50% ##off", size = 1000, color = "#ff8000", align = "right" }"##;
    for line in ["position = [0, 0.1]", "z = -4", "on_screen = true", text] {
        assert!(saved.contains(line), "{line} is not in {saved}");
    }
}

#[test]
fn a_drag_and_a_stay_in_a_text_field_are_one_step_each() {
    let mut driver = with_hero_selected(&[]);
    driver.fill("Inspector/Name", "Captain");
    driver.hover("Inspector/Rotation");
    driver.drag_by(MouseButton::Left, Vec2::X * 80.0);
    assert_eq!(driver.project().undo_name(), Some("Set Rotation"));
    driver.ctrl(UNDO);
    assert_eq!([driver.text("Inspector/Rotation"), driver.text("Inspector/Name")], ["0", "Captain"]);
    driver.ctrl(UNDO);
    assert_eq!(driver.project().undo_name(), None);
}

#[test]
fn a_graph_declares_variables_and_an_object_gives_them_its_own_values() {
    let mut driver =
        with_hero_selected(&[("chase.graph.toml", "id = \"chase\"\nvariables.speed = { type = \"int\" }")]);
    driver.click("Assets/Graph/chase");
    driver.choose("Inspector/Variables/speed/Type", "float");
    driver.fill("Inspector/Variables/speed/Value", "2.5");
    driver.click("Inspector/Variables/Add variable");
    driver.fill("Inspector/Variables/variable-*/Name", "target");
    driver.choose("Inspector/Variables/variable-*/Type", "object");

    driver.click("Hierarchy/hero");
    add(&mut driver, "chase");
    assert_eq!(driver.text("Inspector/chase/speed"), "2.5");
    driver.fill("Inspector/chase/speed", "7");
    driver.choose("Inspector/chase/target", "goal");
    let saved = driver.saved(SCENE);
    assert!(saved.contains("behaviors.chase.with.speed = 7") && saved.contains("= \"goal\"\n"), "{saved}");

    driver.click("Inspector/chase/Open the graph");
    driver.click("Inspector/Variables/speed/Remove");
    assert!(!driver.saved(SCENE).contains("speed"));
    assert!(driver.text("Console/Problem").contains("the variable `target` is never read"));
}

#[test]
fn a_value_of_the_wrong_type_is_reached_from_the_console_and_mended() {
    let mut driver = Driver::with_scene("[[objects]]\nid = \"a\"\n[[objects]]\nid = \"b\"\nz = \"high\"", &[]);
    driver.click("Console/Problem");
    assert_eq!([driver.text("Inspector/Name"), driver.text("Inspector/Z")], ["b", "high"]);
    driver.fill("Inspector/Z", "3");
    assert_eq!(driver.text("Status/Problems"), "No problems");
}

#[test]
fn tags_are_typed_in_and_clicked_away() {
    let mut driver = with_hero_selected(&[]);
    driver.fill("Inspector/Tags", "player");
    driver.fill("Inspector/Tags", "friend");
    assert_eq!(driver.text("Inspector/Tags"), "player, friend");
    driver.choose("Inspector/Tags", "player");
    assert!(driver.saved(SCENE).contains("tags = [\"friend\"]"));
}

#[test]
fn a_colliders_mask_is_picked_and_its_points_are_typed_as_a_list() {
    let mut driver = with_hero_selected(&[]);
    add(&mut driver, "Collider");
    driver.choose("Inspector/Collider*/Shape", "polygon");
    driver.fill("Inspector/Collider*/Points", "[[0, 0], [9, 0], [0, 9]]");
    assert_eq!(driver.text("Inspector/Collider*/Mask"), "All");
    driver.choose("Inspector/Collider*/Mask", "default");
    let saved = driver.saved(SCENE);
    assert!(saved.contains("points = [[0, 0], [9, 0], [0, 9]]") && saved.contains("mask = [\"default\"]"), "{saved}");
}

#[test]
fn the_project_settings_are_written_to_its_file() {
    let mut driver = with_hero_selected(&[]);
    driver.click("Assets/Project settings");
    driver.fill("Inspector/Window size/x", "640");
    driver.fill("Inspector/Ticks per second", "0");
    let saved = driver.saved("spindle.toml");
    assert!(saved.contains("size = [640, 540]") && saved.contains("ticks_per_second = 1\n"), "{saved}");
}

#[test]
fn a_drawing_layer_is_added_named_ordered_chosen_and_deleted() {
    let mut driver = with_hero_selected(&[]);
    let labels =
        |driver: &Driver| Vec::from_iter(driver.documents().settings.layers().iter().map(|it| it.label().to_owned()));
    driver.click("Assets/Project settings");
    driver.click("Inspector/Drawing layers/Add layer");
    let id = driver.documents().settings.layers()[1].id.clone();
    driver.fill(&format!("Inspector/Drawing layers/{id}/Name"), "Sky");
    assert_eq!(labels(&driver), ["default", "Sky"]);
    driver.click(&format!("Inspector/Drawing layers/{id}/Send backward"));
    assert_eq!(labels(&driver), ["Sky", "default"]);
    let listed = format!("[[drawing.layers]]\nid = \"{id}\"\nname = \"Sky\"\n\n[[drawing.layers]]\nid = \"default\"\n");
    assert!(driver.saved("spindle.toml").contains(&listed), "{}", driver.saved("spindle.toml"));

    driver.click("Hierarchy/hero");
    assert_eq!(driver.text("Inspector/Drawing layer"), "Inherited");
    driver.choose("Inspector/Drawing layer", "Sky");
    assert!(driver.saved(SCENE).contains(&format!("layer = \"{id}\"")));

    driver.click("Assets/Project settings");
    driver.click(&format!("Inspector/Drawing layers/{id}/Delete layer"));
    assert_eq!(labels(&driver), ["default"]);
}
