//! The assets list: folders, copies, usages, and dragging from it.

use crate::driver::{Driver, ENTER, UNDO};

const FILES: &[(&str, &str)] = &[
    ("coin.object.toml", "# Worth one point.\nid = 'coin'\nname = 'Coin'\nsprite.image = 'coin.png'"),
    (
        "rain.graph.toml",
        "id = 'rain'\nnodes.go = { type = 'on_start', then.out = 'make' }\nnodes.make = { type = 'spawn', with.asset = 'coin' }",
    ),
];

fn with_a_coin() -> Driver {
    let mut driver = Driver::with_scene("[[objects]]\nid = 'first'\nasset = 'coin'", FILES);
    driver.add_image("coin.png", [1, 1]);
    driver
}

fn menu(driver: &mut Driver, kind: &str, asset: &str, item: &str) {
    driver.right_click(&format!("Assets/{kind}/{asset}"));
    driver.click(&format!("Assets/{kind}/Menu/{item}"));
}

#[test]
fn an_asset_is_renamed_copied_and_moved_with_its_comments_and_what_uses_it_still_does() {
    let mut driver = with_a_coin();
    menu(&mut driver, "Object asset", "Coin", "Rename");
    driver.type_text("Gem");
    driver.press(ENTER);
    menu(&mut driver, "Object asset", "Gem", "Duplicate");
    menu(&mut driver, "Object asset", "Gem", "Move to a folder");
    driver.type_text("things/small");
    driver.press(ENTER);
    assert!(driver.saved("things/small/coin.object.toml").starts_with("# Worth one point."));
    driver.drag("Assets/Object asset/Gem 2", "Assets/Folder/things");
    assert!(driver.saved("things/gem-2.object.toml").contains("coin.png"));
    assert_eq!((driver.problems(), driver.folder().join("coin.object.toml").exists()), (vec![], false));
    driver.screenshot("assets");

    driver.click("Assets/Folder/things");
    assert!(!driver.shows("Assets/Object asset/*"));
    driver.fill("Assets/Search", "small");
    assert_eq!(driver.texts("Assets/Object asset/*"), ["Gem"]);
    menu(&mut driver, "Object asset", "Gem", "Move to a folder");
    driver.type_text("../out");
    driver.press(ENTER);
    assert!(!driver.project().is_modified() && driver.text("Status/Notice").contains("folder's name"));
}

#[test]
fn usages_lead_to_their_places_and_deleting_shows_them_first() {
    let mut driver = with_a_coin();
    menu(&mut driver, "Media", "coin.png", "Draw it smooth");
    assert!(driver.saved("spindle.toml").contains("\"coin.png\" = \"smooth\""));
    menu(&mut driver, "Media", "coin.png", "Draw it crisp");
    assert!(!driver.saved("spindle.toml").contains("coin.png"));
    menu(&mut driver, "Media", "coin.png", "Find usages");
    assert_eq!(driver.text("Assets/Dialog/Use"), "Coin");
    driver.click("Assets/Dialog/Use");
    assert_eq!(driver.text("Inspector/Name"), "Coin");

    menu(&mut driver, "Object asset", "Coin", "Delete");
    assert_eq!(driver.texts("Assets/Dialog/Use"), ["Spawn: Coin", "first"]);
    driver.screenshot("usages");
    driver.click("Assets/Dialog/Cancel");
    assert!(!driver.project().is_modified());
    menu(&mut driver, "Object asset", "Coin", "Delete");
    driver.click("Assets/Dialog/Delete");
    assert_eq!(driver.problems().len(), 2);
    driver.ctrl(UNDO);
    assert_eq!(driver.problems(), [""; 0]);
}

#[test]
fn what_is_dragged_into_the_scene_is_placed_or_put_on_the_object_there() {
    let mut driver = with_a_coin();
    driver.click("Scene/Tools/Snap*");
    driver.drag("Assets/Object asset/Coin", "Scene/View");
    assert_eq!(
        (driver.text("Inspector/Position/x"), driver.text("Inspector/Position/y")),
        ("480".into(), "272".into())
    );
    driver.ctrl(UNDO);
    driver.drag("Assets/Media/coin.png", "Scene/View");
    driver.drag("Assets/Graph/rain", "Scene/View");
    driver.drag("Assets/Object asset/Coin", "Hierarchy/coin");
    let scene = driver.saved("scenes/main.scene.toml");
    assert!(
        ["name = \"coin\"", "image = \"coin.png\"", "behaviors.rain", "parent = \"coin-"]
            .iter()
            .all(|it| scene.contains(it)),
        "{scene}"
    );
}

#[test]
fn a_click_on_a_sound_keeps_the_editor_awake_for_as_long_as_it_plays() {
    let mut driver = Driver::with_files(&[]);
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 8000, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut writer = hound::WavWriter::create(driver.folder().join("hum.wav"), spec).unwrap();
    (0..16_000).for_each(|_| writer.write_sample(100i16).unwrap());
    writer.finalize().unwrap();
    driver.wait();
    driver.click("Assets/Media/hum.wav");
    driver.frames(100);
    assert!(!driver.editor.is_idle());
    driver.frames(60);
    assert!(driver.editor.is_idle());
}

#[test]
fn what_shows_an_image_follows_it_to_another_name_and_folder() {
    let mut driver = with_a_coin();
    menu(&mut driver, "Media", "coin.png", "Draw it smooth");
    menu(&mut driver, "Media", "coin.png", "Rename");
    driver.type_text("gold coin");
    driver.press(ENTER);
    driver.drag("Assets/Media/gold coin.png", "Assets/Folder/scenes");
    assert!(driver.saved("coin.object.toml").contains("scenes/gold coin.png"));
    assert!(driver.saved("spindle.toml").contains("\"scenes/gold coin.png\" = \"smooth\""));
    assert_eq!(["coin.png", "scenes/gold coin.png"].map(|it| driver.folder().join(it).exists()), [false, true]);
    assert_eq!(driver.problems(), [""; 0]);
}
