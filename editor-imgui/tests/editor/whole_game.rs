//! A game of two levels, from the start screen to playing it, with no file touched by hand.

use glam::Vec2;
use sdl2::keyboard::Mod;
use sdl2::mouse::MouseButton;

use crate::driver::{Driver, ENTER, ESCAPE, named};

fn add_part(driver: &mut Driver, part: &str) {
    driver.scroll_to("Inspector/Add component or behavior");
    driver.click("Inspector/Add component or behavior");
    driver.type_text(part);
    driver.click(&format!("Inspector/Add/{part}"));
}

fn set(driver: &mut Driver, field: &str, text: &str) {
    driver.scroll_to(&format!("Inspector/{field}"));
    driver.fill(&format!("Inspector/{field}"), text);
}

/// `shift` is from the middle of the view.
fn place(driver: &mut Driver, asset: &str, shift: [f32; 2]) {
    driver.hold_over(&format!("Assets/Object asset/{asset}"), "Scene/View");
    driver.move_to(driver.pointer + Vec2::from(shift));
    driver.button(MouseButton::Left, false);
}

#[test]
fn a_kept_player_walks_through_a_door_into_the_second_level() {
    let mut driver = Driver::on_start_screen();
    driver.click("Start/New project");
    driver.press(ENTER);
    driver.frames(6);

    driver.new_asset("Object asset", "Ground");
    add_part(&mut driver, "Box");
    set(&mut driver, "Box/Size/x", "900");
    add_part(&mut driver, "Collider");
    set(&mut driver, "Collider main/Size/x", "900");

    driver.new_asset("Graph", "Greeter");
    driver.add_node("on scene loaded", [60.0, 80.0]);
    driver.add_node("log", [420.0, 80.0]);
    driver.drag("Graph/on_scene_loaded-*/then.out", "Graph/log-*/in");
    driver.fill("Graph/log-*/with.value", "arrived");
    driver.new_asset("Object asset", "Player");
    driver.click("Inspector/Keep on scene load");
    add_part(&mut driver, "Box");
    add_part(&mut driver, "Greeter");
    driver.scroll_to("Inspector/Add stock behavior");
    driver.click("Inspector/Add stock behavior");
    driver.click("Inspector/Stock/Platformer");

    driver.new_asset("Scene", "Cave");
    place(&mut driver, "Ground", [0.0, 100.0]);
    place(&mut driver, "Player", [-300.0, 60.0]);
    driver.new_asset("Object asset", "Door");
    add_part(&mut driver, "Box");
    driver.scroll_to("Inspector/Add stock behavior");
    driver.click("Inspector/Add stock behavior");
    driver.click("Inspector/Stock/Door");
    driver.scroll_to("Inspector/Door/Scene");
    driver.choose("Inspector/Door/Scene", "Cave");

    driver.click("Assets/Scene/main");
    place(&mut driver, "Ground", [0.0, 100.0]);
    place(&mut driver, "Door", [100.0, 66.0]);
    place(&mut driver, "Player", [-100.0, 60.0]);
    driver.shortcut("S");
    assert_eq!((driver.problems(), driver.project().is_modified()), (vec![], false));
    driver.screenshot("whole-game");

    driver.click("Menu/Play");
    let players = |driver: &Driver| {
        let run = driver.editor.run().unwrap();
        Vec::from_iter(run.objects().filter(|&key| run.object(key).unwrap().name() == "Player"))
    };
    let before = players(&driver);
    driver.key(named("Right"), Mod::NOMOD, true);
    driver.frames(130);
    assert!(driver.editor.run().unwrap().scene().starts_with("cave"));
    assert_eq!((before.len(), players(&driver)), (1, before));
    assert!(driver.log().contains(&"arrived".to_owned()), "{:?}", driver.log());
    driver.press(ESCAPE);
    assert!(!driver.project().is_modified());
}
