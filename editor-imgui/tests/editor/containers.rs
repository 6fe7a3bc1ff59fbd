//! Overrides, and making and unpacking containers.

use crate::driver::{DELETE, Driver};

const SCENE: &str = "scenes/main.scene.toml";

const FILES: &[(&str, &str)] = &[
    ("tire.object.toml", "id = \"tire\"\nz = 1\n"),
    ("car.container.toml", "id = \"car\"\n\n[[objects]]\nid = \"wheel\"\nasset = \"tire\"\nz = 2\n"),
];

fn with_wheel_overridden() -> Driver {
    let mut driver = Driver::with_scene("[[objects]]\nid = \"taxi\"\nasset = \"car\"\n", FILES);
    driver.click("Hierarchy/wheel");
    assert!(!driver.shows("Inspector/Z/Reset"));
    driver.fill("Inspector/Z", "3");
    driver
}

#[test]
fn reset_goes_back_to_the_nearest_base() {
    let mut driver = with_wheel_overridden();
    driver.click("Inspector/Z/Reset");
    assert_eq!(driver.text("Inspector/Z"), "2");
    assert!(!driver.project().is_modified() && !driver.shows("Inspector/Z/Reset"));
}

#[test]
fn with_two_bases_apply_is_a_menu() {
    let mut driver = with_wheel_overridden();
    driver.choose("Inspector/Z/Apply", "Apply to container");
    assert!(driver.saved(FILES[1].0).contains("z = 3") && driver.saved(FILES[0].0).contains("z = 1"));
    driver.fill("Inspector/Z", "4");
    driver.choose("Inspector/Z/Apply", "Apply to asset");
    assert!(driver.saved(FILES[0].0).contains("z = 4"));
    assert!(!driver.saved(FILES[1].0).contains("z =") && !driver.saved(SCENE).contains("z ="));
}

#[test]
fn with_one_base_apply_is_a_button_and_with_none_there_is_none() {
    let mut driver = Driver::with_files(FILES);
    driver.choose("Hierarchy/Add", "tire");
    driver.fill("Inspector/Z", "5");
    driver.click("Inspector/Z/Apply to asset");
    assert!(driver.saved(FILES[0].0).contains("z = 5"));
    driver.choose("Hierarchy/Add", "Empty object");
    driver.fill("Inspector/Z", "5");
    assert!(!driver.shows("Inspector/Z/*"));
}

#[test]
fn an_instance_cannot_be_deleted_until_its_container_is_unpacked() {
    let mut driver = with_wheel_overridden();
    driver.click("Hierarchy/wheel");
    driver.press(DELETE);
    assert!(driver.text("Status/Notice").contains("comes from a container"));
    driver.right_click("Hierarchy/taxi");
    driver.click("Hierarchy/Menu/Unpack");
    assert!(driver.saved(SCENE).contains("id = \"taxi/wheel\""));
    driver.click("Hierarchy/wheel");
    assert_eq!(driver.text("Inspector/Z"), "3");
    driver.press(DELETE);
    assert_eq!(driver.documents().scenes[SCENE].objects.len(), 1);
}

#[test]
fn a_container_is_made_from_a_tree_and_edited_like_a_scene() {
    let mut driver = Driver::with_scene(
        "[[objects]]\nid = \"lamp\"\n[[objects]]\nid = \"bulb\"\nparent = \"lamp\"\nposition = [0, -80]\n",
        &[],
    );
    driver.right_click("Hierarchy/lamp");
    driver.click("Hierarchy/Menu/Make container");
    driver.click("Assets/Container/lamp*");
    driver.choose("Hierarchy/Add", "Empty object");
    driver.click("Scene/bulb");
    driver.fill("Inspector/Name", "Neon");
    driver.click("Assets/Scene/main");
    assert!(driver.shows("Hierarchy/Neon") && driver.shows("Hierarchy/Object"));
    assert_eq!(driver.documents().scenes[SCENE].objects.len(), 1);
}

#[test]
fn the_content_section_lists_the_instances_and_resets_their_overrides() {
    let files = [("lamp.container.toml", "id = 'lamp'\n[[objects]]\nid = 'bulb'\n[[objects]]\nid = 'foot'")];
    let mut driver = Driver::with_scene("[[objects]]\nid = 'one'\nasset = 'lamp'\ncontent.bulb.rotation = 9", &files);
    driver.click("Hierarchy/one");
    assert_eq!(driver.texts("Inspector/Content/*/Name"), ["bulb: rotation", "foot"]);
    driver.screenshot("content");
    driver.click("Inspector/Content/bulb/Reset");
    driver.click("Inspector/Content/bulb/Name");
    assert_eq!(driver.text("Inspector/Rotation"), "0");
    assert!(!driver.saved("scenes/main.scene.toml").contains("content"));
}
