//! The Asset tab: machines, animations and tile sets.

use glam::Vec2;
use sdl2::mouse::MouseButton;

use crate::driver::{DELETE, Driver, ENTER, UNDO};

#[test]
fn a_machine_is_drawn_and_runs_and_its_nodes_follow_a_renamed_state() {
    let mut driver = Driver::with_scene("[[objects]]\nid = 'x'\nbehaviors.g = {}", &[("g.graph.toml", "id = 'g'")]);
    driver.click("Assets/Graph/g");
    driver.click("Inspector/Machines/Add machine");
    driver.move_to(driver.find("Asset/States/idle").rect.center() + Vec2::new(300.0, 100.0));
    driver.click_here(MouseButton::Right);
    driver.click("Asset/Menu/Add state");
    driver.drag("Asset/States/idle/Dot", "Asset/States/state");
    driver.click("Inspector/Part/Waits");
    driver.fill("Inspector/Part/Seconds", "0.1");
    driver.drag("Asset/States/Any state/Dot", "Asset/States/idle");
    driver.fill("Inspector/Part/On trigger", "reset");
    assert_eq!(driver.texts("Asset/Transitions/*"), ["after 0.1 s", "on reset"]);
    driver.screenshot("machine");
    driver.click("Asset/Transitions/any-to-idle");
    driver.press(DELETE);

    driver.click("Tabs/Graph");
    driver.add_node("on state", [40.0, 40.0]);
    driver.choose("Inspector/Node/Machine", "machine");
    driver.choose("Inspector/Node/State", "state");
    driver.add_node("log", [400.0, 40.0]);
    driver.drag("Graph/on_state-*/then.enter", "Graph/log-*/in");
    driver.fill("Graph/log-*/with.value", "up");
    driver.click("Tabs/Asset");
    driver.click("Asset/States/state");
    driver.fill("Inspector/Part/Name", "awake");
    driver.click("Menu/Play");
    driver.frames(10);
    assert_eq!((driver.problems(), driver.log()), (vec![], vec!["up".to_owned()]));
}

#[test]
fn a_thumbnail_is_cut_from_the_sprites_region_with_its_spacing() {
    let sprite =
        "sprite = { image = 'all.png', region_corner = [10, 0], region_size = [20, 5], columns = 3, spacing = 1 }";
    let mut driver = Driver::with_files(&[("hero.object.toml", &format!("id = 'hero'\n{sprite}"))]);
    driver.add_image("all.png", [64, 16]);
    driver.move_to(driver.find("Assets/Object asset/hero").rect.center());
    driver.frames(40);
    assert_eq!(driver.text("Assets/Object asset/Tooltip"), "hero.object.toml, 6 × 5");
}

#[test]
fn an_animation_gets_frames_keys_and_a_marker_and_the_preview_follows_the_playhead() {
    let mut driver = Driver::with_files(&[("hero.object.toml", "id = 'hero'\nsprite.image = 'hero.png'")]);
    driver.add_image("hero.png", [4, 1]);
    driver.new_asset("Animation", "Hop");
    driver.fill("Asset/Sheet/Columns", "4");
    ["1", "2", "3"].iter().for_each(|frame| driver.click(&format!("Asset/Sheet/{frame}")));
    driver.fill("Inspector/Part/Seconds", "0.6");
    driver.click("Asset/Property");
    driver.type_text("position");
    driver.press(ENTER);
    driver.click("Asset/Ruler");
    assert_eq!(driver.text("Asset/Time"), "0.50");
    driver.click("Asset/Key");
    driver.fill("Inspector/Part/Value/y", "-20");
    driver.fill("Inspector/Part/Time", "0.8");
    driver.click("Asset/Marker");
    driver.fill("Inspector/Part/Name", "land");
    assert_eq!(driver.text("Asset/Preview"), "Some([Some(Vec2([0.0, -12.5])), Some(Int(3))])");
    driver.click("Asset/Rows/position/0");
    driver.click("Inspector/Part/Easing");
    driver.type_text("bounce_out");
    driver.press(ENTER);
    driver.screenshot("animation");

    let before = driver.documents().clone();
    driver.hover("Asset/Rows/position/0");
    driver.drag_by(MouseButton::Left, Vec2::X * driver.find("Asset/Ruler").rect.size().x * 0.9);
    assert_eq!(
        (driver.text("Inspector/Part/Time"), driver.text("Inspector/Part/Easing")),
        ("0.9".into(), "bounce_out".into())
    );
    driver.ctrl(UNDO);
    assert_eq!((driver.documents(), driver.problems()), (&before, vec![]));
    let file = driver.saved("animations/hop.animation.toml");
    let parts = [
        "frames = [1, 2, 3]",
        "durations = [0.1, 0.1, 0.6]",
        "time = 0.5, name = \"land\"",
        "time = 0.8, value = [0, -20]",
    ];
    assert!(parts.iter().all(|it| file.contains(it)), "{file}");
}

#[test]
fn a_tile_set_is_cut_and_its_tiles_get_shapes_terrains_and_properties() {
    let mut driver = Driver::with_files(&[]);
    driver.add_image("cave.png", [4, 2]);
    driver.new_asset("Tile set", "Cave");
    driver.choose("Inspector/Image", "cave.png");
    assert_eq!(driver.all("Asset/Tiles/*").len(), 8);
    driver.click("Asset/Tiles/0");
    driver.click("Inspector/Part/Solid");
    driver.click("Asset/Tiles/5");
    driver.choose("Inspector/Part/Make it a", "Slope up");
    driver.fill("Inspector/Part/Terrain", "rock");
    driver.click("Inspector/Part/Joins/5");
    driver.click("Inspector/Part/Joins/7");
    driver.fill("Inspector/Part/Properties/New", "life");
    driver.fill("Inspector/Part/Properties/life/Value", "3");
    driver.screenshot("tile-set");
    let set = &driver.documents().tile_sets["tiles/cave.tileset.toml"];
    assert_eq!(
        (set.tiles[&0].solid, &set.tiles[&5].shapes),
        (Some(true), &vec![vec![[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]]])
    );
    let file = driver.saved("tiles/cave.tileset.toml");
    assert!(["terrain = \"rock\"", "joins = \"e s\"", "life = 3"].iter().all(|it| file.contains(it)), "{file}");
    assert_eq!(driver.problems(), [""; 0]);
}
