//! Play and Stop.

use glam::Vec2;
use sdl2::keyboard::Mod;
use sdl2::mouse::MouseButton;

use crate::driver::{DELETE, Driver, ESCAPE, SPACE, UNDO};

const HERO: &str = "[[objects]]\nid = \"hero\"\nbox = {}\nbehaviors.game = {}\n";

/// The start scene holds `hero`, whose behavior has these nodes and the variable `count`.
fn with_nodes(nodes: &str) -> Driver {
    let graph = format!("id = \"game\"\nvariables.count.type = \"int\"\n[nodes]\n{nodes}");
    Driver::with_scene(HERO, &[("game.graph.toml", &graph)])
}

const COUNTING: &str = r#"
tick = { type = "on_tick", then.out = "store" }
old = { type = "get_variable", variable = "count" }
sum = { type = "add", from.a = "old.value", with.b = 1 }
store = { type = "set_variable", variable = "count", from.value = "sum.result" }
"#;

#[test]
fn play_shows_the_game_and_says_so_until_escape() {
    let mut driver = with_nodes("");
    driver.click("Menu/Play");
    assert_eq!(driver.text("Tabs/Game"), "shown");
    assert!(driver.text("Menu/State").starts_with("Playing"));
    driver.press(ESCAPE);
    assert!(driver.editor.run().is_none());
    assert_eq!([driver.text("Tabs/Scene"), driver.text("Menu/State")], ["shown", "game"]);
}

#[test]
fn the_panels_show_the_run_and_edits_reach_it_but_not_the_project() {
    let mut driver = with_nodes(COUNTING);
    let count = |driver: &Driver| driver.text("Inspector/game/count").parse::<u64>().unwrap();
    driver.click("Hierarchy/hero");
    driver.click("Menu/Play");
    driver.frames(10);
    assert_eq!(count(&driver), driver.editor.run().unwrap().ticks());
    driver.fill("Inspector/game/count", "5000");
    assert!((5001..5100).contains(&count(&driver)));

    driver.fill("Inspector/Name", "ghost");
    driver.click("Tabs/Scene");
    driver.hover("Scene/ghost");
    driver.drag_by(MouseButton::Left, Vec2::X * 30.0);
    assert_eq!(driver.text("Inspector/Position/x"), "30");
    driver.click("Menu/Stop");
    driver.click("Dialog/Discard all");
    assert_eq!(
        ["Name", "Position/x", "game/count"].map(|row| driver.text(&format!("Inspector/{row}"))),
        ["hero", "0", "0"]
    );
    assert_eq!(driver.project().undo_name(), None);
}

#[test]
fn only_graphs_can_be_changed_while_it_plays() {
    let mut driver = with_nodes(COUNTING);
    driver.choose("Hierarchy/Add", "Empty object");
    let before = driver.documents().clone();
    driver.click("Menu/Play");
    driver.click("Menu/Pause");
    driver.ctrl(UNDO);
    driver.click("Assets/Graph/game");
    driver.click("Graph/sum");
    driver.press(DELETE);
    assert_ne!(*driver.documents(), before);
    driver.ctrl(UNDO);
    driver.ctrl(UNDO);
    driver.click("Assets/New");
    assert!(driver.text("Status/Notice").contains("while the game plays"));
    assert_eq!(*driver.documents(), before);
}

#[test]
fn keys_reach_the_game_unless_they_are_typed_into_a_field() {
    let mut driver = with_nodes(
        r#"key = { type = "on_key", key = "space", then.pressed = "down", then.released = "up" }
        down = { type = "log", with.value = "down" }
        up = { type = "log", with.value = "up" }"#,
    );
    driver.click("Menu/Play");
    driver.key(SPACE, Mod::NOMOD, true);
    assert_eq!(driver.log(), ["down"]);
    driver.click("Assets/Search");
    driver.key(SPACE, Mod::NOMOD, false);
    driver.press(SPACE);
    driver.press(ESCAPE);
    assert_eq!(driver.log(), ["down", "up"]);
    assert!(driver.editor.run().is_some(), "Escape only left the field");
}

#[test]
fn a_click_reaches_the_game_at_its_place_on_the_screen_but_only_in_the_game_tab() {
    let graph = r#"id = "game"
        nodes.hear = { type = "on_button", then.pressed = "say" }
        nodes.say = { type = "log", from.value = "hear.button" }"#;
    let button = |id: &str, size| {
        format!(
            "[[objects]]\nid = '{id}'\nbutton = {{}}\nbehaviors.game = {{}}\nui = {{ anchor = 'center', size = [{size}, {size}] }}\n"
        )
    };
    let mut driver = Driver::with_scene(&(button("all", 9000) + &button("dot", 12)), &[("game.graph.toml", graph)]);
    driver.click("Menu/Play");
    driver.click("Game/View");
    driver.click("Assets/Search");
    assert_eq!(driver.log(), ["dot"]);
}

#[test]
fn play_begins_at_the_start_scene_or_at_the_open_one() {
    let mut driver = Driver::with_files(&[("cave.scene.toml", "id = \"cave\"")]);
    driver.click("Assets/Scene/cave");
    for (command, title) in [("Play", "Running: main"), ("Play the open scene", "Running: cave")] {
        driver.choose("Menu/Game", command);
        assert_eq!(driver.text("Hierarchy/Title"), title);
        driver.press(ESCAPE);
    }
}

#[test]
fn a_game_that_quits_stops_and_its_repeated_lines_are_folded() {
    let mut driver = with_nodes(
        r#"start = { type = "on_start", then.out = "loop" }
        loop = { type = "for_range", with.end = 3, then.body = "say", then.done = "quit" }
        say = { type = "log", with.value = "again" }
        quit = { type = "quit_game" }"#,
    );
    driver.click("Menu/Play");
    assert!(driver.editor.run().is_none());
    assert_eq!(driver.log(), ["again"]);
}

#[test]
fn a_drag_that_outlasts_the_run_does_not_move_the_stored_object() {
    let mut driver = with_nodes(
        r#"key = { type = "on_key", key = "space", then.pressed = "quit" }
        quit = { type = "quit_game" }"#,
    );
    driver.click("Hierarchy/hero");
    driver.click("Menu/Play");
    driver.click("Tabs/Scene");
    driver.hover("Scene/hero");
    driver.button(MouseButton::Left, true);
    driver.move_to(driver.pointer + 40.0);
    driver.press(SPACE);
    driver.button(MouseButton::Left, false);
    driver.click("Dialog/Discard all");
    assert!(driver.editor.run().is_none() && !driver.project().is_modified());
}

#[test]
fn a_fault_leads_to_its_node_and_the_editor_goes_on() {
    let mut driver = with_nodes(
        r#"start = { type = "on_start", then.out = "forever" }
        forever = { type = "while", with.condition = true }"#,
    );
    driver.click("Menu/Play");
    assert!(driver.shows("Graph/forever/Halted") && driver.text("Debugger/Halt/Reason").starts_with("Fault"));
    driver.click("Debugger/Halt/Continue");
    driver.click("Console/Line");
    driver.click("Tabs/Inspector");
    assert_eq!(driver.text("Inspector/Node/Title"), "While");
    assert!(driver.editor.run().is_some());
}

#[test]
fn what_one_play_saves_is_there_in_the_next_and_in_no_file() {
    let graph = r#"id = "game"
        nodes.start = { type = "on_start", then.out = "say" }
        nodes.slots = { type = "saved_slots" }
        nodes.say = { type = "log", from.value = "slots.slots", then.out = "save" }
        nodes.save = { type = "save_game" }"#;
    let mut driver = Driver::with_scene("[[objects]]\nid = 'x'\nbehaviors.game = {}", &[("game.graph.toml", graph)]);
    let before = driver.bytes_on_disk();
    for slots in ["[]", "[main]"] {
        driver.click("Menu/Play");
        assert_eq!(driver.log(), [slots]);
        driver.click("Menu/Stop");
    }
    assert_eq!(driver.bytes_on_disk(), before);
}
