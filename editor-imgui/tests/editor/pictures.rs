//! What the editor draws with real GL.

use spindle_editor_imgui::Backend;
use spindle_player::{Canvas, Window};

use crate::driver::{DELETE, Driver, FRAME, named};

#[test]
fn the_scene_and_game_tabs_show_the_games_own_colors_the_right_way_up() {
    let boxes = [("top", -100, "#808080"), ("bottom", 100, "#204060")];
    let objects = boxes.map(|(id, y, color)| {
        format!("[[objects]]\nid = \"{id}\"\nposition = [0, {y}]\nbox = {{ size = [150, 150], color = \"{color}\" }}\n")
    });
    let mut driver = Driver::with_scene(&format!("{}[[objects]]\nid = \"eye\"\ncamera = {{}}", objects.concat()), &[]);
    let window = Window::offscreen().unwrap();
    let screen = Canvas::new(window.gl(), driver.size).unwrap();
    let mut backend = Backend::new(window.gl(), &mut driver.editor, driver.size).unwrap();
    for view in ["Scene/View", "Game/View"] {
        screen.bound(|| driver.editor.frame(FRAME, driver.size, Some(&mut backend)));
        let (pixels, middle) = (screen.pixels(), driver.find(view).rect.center().as_uvec2());
        // The editor draws as into a window, whose first row is its lowest.
        let colors = [middle.y - 110, middle.y + 110].map(|y| pixels.get_pixel(middle.x + 9, driver.size[1] - y).0);
        assert_eq!(colors, [[128, 128, 128, 255], [32, 64, 96, 255]], "in {view}");
        driver.click("Menu/Game");
        driver.click(if driver.editor.run().is_some() { "Menu/Game/Stop" } else { "Menu/Game/Play" });
    }
}

fn open_sample(name: &str) -> Driver {
    let mut driver = Driver::on_start_screen();
    driver.size = [1440, 860];
    driver.frames(3);
    driver.click(&format!("Start/Samples/{name}"));
    driver.click("Dialog/Create");
    driver.frames(6);
    driver
}

#[test]
fn a_sample_games_graph_is_shown_and_halts_at_a_breakpoint() {
    let mut driver = open_sample("Firefly");
    for asset in ["Scene/Meadow", "Graph/Swarm"] {
        driver.fill("Assets/Search", asset.split('/').next_back().unwrap());
        driver.click(&format!("Assets/{asset}"));
    }
    driver.click("Assets/Search");
    driver.press(DELETE);
    driver.click("Graph/set-position");
    driver.illustrate("editor");
    driver.press(named("F4"));
    driver.press(named("F6"));
    driver.frames(120);
    assert!(driver.text("Menu/State").starts_with("Halted"));
    driver.illustrate("debugger");
}
