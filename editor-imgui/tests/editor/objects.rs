//! The hierarchy and the scene view.

use glam::Vec2;
use sdl2::mouse::MouseButton;

use crate::driver::{DELETE, Driver, UNDO};

const SCENE: &str = "scenes/main.scene.toml";

const OBJECTS: &str = r#"
[[objects]]
id = "ship"
position = [100, 50]
box = { size = [200, 100] }

[[objects]]
id = "rock"
position = [-200, 0]
box = {}
"#;

#[test]
fn an_object_is_dragged_below_another_and_back_and_stays_in_place() {
    let mut driver = Driver::with_scene(OBJECTS, &[]);
    let place = driver.find("Scene/rock").rect;
    driver.drag("Hierarchy/rock", "Hierarchy/ship");
    assert!(driver.saved(SCENE).contains("parent = \"ship\"\nposition = [-300, -50]"));
    assert_eq!(driver.find("Scene/rock").rect, place);

    driver.drag("Hierarchy/ship", "Hierarchy/rock");
    assert_eq!(driver.text("Status/Notice"), "An object cannot go below itself.");
    driver.click("Hierarchy/ship/Fold");
    assert!(!driver.shows("Hierarchy/rock"));
    driver.click("Hierarchy/ship/Fold");
    driver.drag("Hierarchy/rock", "Hierarchy/Top level");
    assert!(driver.saved(SCENE).ends_with(OBJECTS));
}

#[test]
fn delete_takes_an_object_with_its_children_in_one_step() {
    let mut driver = Driver::with_scene(OBJECTS, &[]);
    driver.right_click("Hierarchy/ship");
    driver.click("Hierarchy/Menu/Add an empty object");
    driver.click("Hierarchy/ship");
    driver.press(DELETE);
    assert!(!driver.shows("Hierarchy/ship") && !driver.shows("Hierarchy/Object") && driver.shows("Hierarchy/rock"));
    driver.ctrl(UNDO);
    assert!(driver.shows("Hierarchy/ship") && driver.shows("Hierarchy/Object"));
}

#[test]
fn a_click_selects_the_object_in_front_and_a_drag_moves_it_in_one_step() {
    let cover = "[[objects]]\nid = \"shadow\"\nposition = [100, 50]\nz = -1\nbox = { size = [300, 200] }";
    let mut driver = Driver::with_scene(&format!("{OBJECTS}{cover}"), &[]);
    assert_eq!(driver.text("Scene/Zoom"), "100%");
    driver.move_to(driver.find("Scene/ship").rect.center() + Vec2::new(80.0, 30.0));
    driver.drag_by(MouseButton::Left, Vec2::new(40.0, -20.0));
    assert_eq!(
        [driver.text("Inspector/Name"), driver.text("Inspector/Position/x"), driver.text("Inspector/Position/y")],
        ["ship", "140", "30"]
    );
    driver.ctrl(UNDO);
    assert!(!driver.project().is_modified());
}

#[test]
fn a_child_of_a_turned_parent_follows_the_pointer() {
    let objects =
        "[[objects]]\nid = \"arm\"\nrotation = 90\n[[objects]]\nid = \"hand\"\nparent = \"arm\"\nposition = [50, 0]";
    let mut driver = Driver::with_scene(objects, &[]);
    driver.hover("Scene/hand");
    driver.drag_by(MouseButton::Left, Vec2::new(30.0, 0.0));
    assert!(driver.saved(SCENE).contains("position = [50, -30]"));
}

#[test]
fn the_scene_pans_with_the_right_button_and_zooms_around_the_pointer() {
    let mut driver = Driver::with_scene(OBJECTS, &[]);
    let places = |driver: &Driver| ["Scene/ship", "Scene/rock"].map(|path| driver.find(path).rect.center());
    let [ship, rock] = places(&driver);
    driver.hover("Scene/ship");
    driver.drag_by(MouseButton::Right, Vec2::new(60.0, 20.0));
    assert_eq!(places(&driver)[0], ship + Vec2::new(60.0, 20.0));
    driver.wheel(-3);
    let [near_ship, near_rock] = places(&driver);
    assert!(near_ship.distance(driver.pointer) < 1.0 && near_ship.distance(near_rock) < ship.distance(rock) * 0.7);
    assert!(!driver.project().is_modified());
}

#[test]
fn a_group_holds_objects_without_being_their_parent() {
    let mut driver = Driver::with_scene(OBJECTS, &[]);
    driver.choose("Hierarchy/Add", "Group");
    driver.fill("Inspector/Name", "Debris");
    driver.click("Inspector/Enabled");
    driver.drag("Hierarchy/rock", "Hierarchy/Debris");
    let saved = driver.saved(SCENE);
    assert!(
        saved.contains("name = \"Debris\", enabled = false") && saved.contains("group = ") && !saved.contains("parent")
    );
    driver.click("Hierarchy/rock");
    assert!(driver.shows("Inspector/Keep on scene load"));
    driver.click("Hierarchy/Debris/Fold");
    assert!(!driver.shows("Hierarchy/rock"));
}

#[test]
fn a_group_is_switched_in_the_running_game_and_not_in_the_project() {
    let mut driver = Driver::with_scene("[[objects]]\nid = 'bat'\ngroup = 'foes'\n[groups]\nfoes.name = 'Foes'", &[]);
    driver.click("Menu/Play");
    driver.click("Hierarchy/Foes");
    driver.click("Inspector/Enabled");
    assert_eq!(Vec::from_iter(driver.editor.run().unwrap().groups()), [("foes", false)]);
    driver.click("Hierarchy/Foes/Fold");
    assert!(!driver.shows("Hierarchy/bat") && !driver.project().is_modified());
}

#[test]
fn a_click_selects_the_object_on_the_layer_in_front() {
    let objects = "objects = [{ id = 'near', layer = 'front', box = {} }, { id = 'far', z = 9, box = {} }]";
    let mut driver =
        Driver::with_scene(objects, &[("spindle.toml", "format = 1\ndrawing.layers = [{ id = 'front' }]")]);
    driver.move_to(driver.find("Scene/near").rect.center());
    driver.click_here(MouseButton::Left);
    assert_eq!(driver.text("Inspector/Name"), "near");
}
