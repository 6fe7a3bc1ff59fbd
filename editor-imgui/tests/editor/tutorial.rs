//! The steps of `docs/tutorial.md`, from the start screen to an exported game, with no file touched by hand.

use glam::Vec2;
use sdl2::keyboard::Mod;
use sdl2::mouse::MouseButton;
use spindle_formats::shipped;
use spindle_runtime::{Game, InputEvent, Key, Options, Registry, Run};

use crate::driver::{Driver, ESCAPE, named};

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

fn add_stock(driver: &mut Driver, behavior: &str) {
    driver.scroll_to("Inspector/Add stock behavior");
    driver.click("Inspector/Add stock behavior");
    driver.click(&format!("Inspector/Stock/{behavior}"));
}

fn players(run: &Run) -> Vec<spindle_runtime::ObjectKey> {
    run.objects().filter(|&key| run.object(key).unwrap().name() == "Player").collect()
}

#[test]
fn the_tutorial_leads_to_an_exported_game_in_which_a_kept_player_reaches_the_second_level() {
    let mut driver = Driver::on_start_screen();
    driver.add_players();
    driver.size = [1440, 860];
    driver.frames(3);
    driver.click("Start/New project");
    driver.click("Dialog/Create");
    driver.frames(6);

    driver.new_asset("Object asset", "Ground");
    add_part(&mut driver, "Box");
    set(&mut driver, "Box/Size/x", "900");
    add_part(&mut driver, "Collider");
    set(&mut driver, "Collider main/Size/x", "900");

    driver.new_asset("Object asset", "Player");
    driver.click("Inspector/Keep on scene load");
    add_part(&mut driver, "Shape");
    add_stock(&mut driver, "Platformer");

    driver.click("Assets/Scene/main");
    place(&mut driver, "Ground", [0.0, 100.0]);
    place(&mut driver, "Player", [-150.0, 50.0]);
    driver.illustrate("tutorial-scene");
    driver.click("Menu/Play");
    driver.press(ESCAPE);

    driver.new_asset("Scene", "Cave");
    place(&mut driver, "Ground", [0.0, 100.0]);
    place(&mut driver, "Player", [-250.0, -100.0]);
    driver.new_asset("Object asset", "Door");
    add_part(&mut driver, "Box");
    add_stock(&mut driver, "Door");
    driver.scroll_to("Inspector/Door/Scene");
    driver.choose("Inspector/Door/Scene", "Cave");
    driver.click("Assets/Scene/main");
    place(&mut driver, "Door", [100.0, 76.0]);

    driver.new_asset("Graph", "Arrive");
    driver.add_node("on scene loaded", [40.0, 140.0]);
    driver.add_node("teleport", [330.0, 140.0]);
    driver.add_node("log", [600.0, 140.0]);
    driver.drag("Graph/on_scene_loaded-*/then.out", "Graph/teleport-*/in");
    driver.drag("Graph/on_scene_loaded-*/position", "Graph/teleport-*/from.position");
    driver.drag("Graph/teleport-*/then.out", "Graph/log-*/in");
    driver.fill("Graph/log-*/with.value", "arrived");
    driver.illustrate("tutorial-graph");
    driver.click("Assets/Object asset/Player");
    add_part(&mut driver, "Arrive");
    driver.shortcut("S");
    assert_eq!((driver.problems(), driver.project().is_modified()), (vec![], false));

    driver.click("Menu/Play");
    let before = players(driver.editor.run().unwrap());
    driver.key(named("Right"), Mod::NOMOD, true);
    driver.frames(170);
    driver.key(named("Right"), Mod::NOMOD, false);
    let run = driver.editor.run().unwrap();
    assert!(run.scene().starts_with("cave") && before.len() == 1 && players(run) == before);
    assert!(driver.log().contains(&"arrived".to_owned()), "{:?}", driver.log());
    driver.illustrate("tutorial-play");
    driver.press(ESCAPE);

    driver.choose("Menu/File", "Export the game");
    let pack = shipped::detach(&std::fs::read(driver.export()).unwrap()).unwrap();
    let mut run = Run::start(&Game::load(pack, &Registry::default()).unwrap(), &Options::default()).unwrap();
    run.tick(&[InputEvent::Key { key: Key::named("right").unwrap(), down: true }]);
    (0..170).for_each(|_| run.tick(&[]));
    assert!(run.scene().starts_with("cave") && players(&run).len() == 1);
    driver.choose("Dialog/For", "The web");
    driver.export();
    driver.click("Dialog/Serve a preview");
    driver.click("Dialog/Open in the browser");
    assert_eq!(driver.editor.take_link(), Some(driver.text("Dialog/Address")));

    let text = include_str!("../../../docs/tutorial.md").replace("**", "");
    for label in text.split('*').skip(1).step_by(2) {
        let is_it = |path: &String| path.split('/').any(|step| step == label);
        assert!(driver.visited.iter().any(is_it), "the tutorial has a step `{label}` that was not taken");
    }
}
