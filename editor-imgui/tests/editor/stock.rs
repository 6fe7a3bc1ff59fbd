//! Stock behaviors, and tuning variables.

use sdl2::mouse::MouseButton;

use crate::driver::{Driver, UNDO};

const SCENE: &str = "scenes/main.scene.toml";

fn after_adding(row: &str) -> Driver {
    let mut driver = Driver::with_scene("[[objects]]\nid = \"hero\"\n", &[]);
    driver.size[1] = 2000;
    driver.frames(3);
    driver.click("Hierarchy/hero");
    driver.click("Inspector/Add stock behavior");
    driver.move_to(driver.find(&format!("Inspector/Stock/{row}")).rect.center());
    driver.click_here(MouseButton::Left);
    driver
}

#[test]
fn a_stock_behavior_brings_what_it_needs_is_tuned_within_its_ranges_and_adds_no_file() {
    let mut driver = after_adding("Platformer");
    driver.fill("Inspector/Platformer/Air control", "7");
    assert!(!driver.shows("Inspector/Platformer/In air") && !driver.shows("Assets/*/Platformer"));
    let saved = driver.saved(SCENE);
    for part in
        ["kind = \"character\"", "colliders.main", "hitbox", "[\"player\"]", "stock-platformer.with.air_control = 1\n"]
    {
        assert!(saved.contains(part), "{part} in {saved}");
    }
    assert!(driver.documents().graphs.is_empty());
}

#[test]
fn a_stock_graph_opens_to_be_read_and_its_copy_to_be_changed() {
    let mut driver = after_adding("Lifetime");
    driver.click("Inspector/Lifetime/Open the graph");
    assert!(!driver.shows("Inspector/Variables/*"));
    driver.click("Inspector/Copy into the project");
    driver.fill("Inspector/Variables/seconds/Tooltip", "Mine.");
    driver.fill("Inspector/Variables/seconds/Greatest", "9");
    driver.click("Inspector/Variables/seconds/Saved");
    let saved = driver.saved("graphs/lifetime.graph.toml");
    assert!(saved.contains("saved = true, range = [0, 9], tooltip = \"Mine.\""), "{saved}");
}

#[test]
fn the_mark_in_the_menu_adds_a_copy_with_what_that_spawns_in_one_step() {
    let mut driver = after_adding("Dialogue/Copy");
    let documents = driver.documents();
    let files: Vec<_> = documents.graphs.keys().chain(documents.containers.keys()).collect();
    assert_eq!(
        files,
        ["graphs/dialogue-box.graph.toml", "graphs/dialogue.graph.toml", "containers/dialogue-box.container.toml"]
    );
    driver.ctrl(UNDO);
    assert!(!driver.project().is_modified());
}
