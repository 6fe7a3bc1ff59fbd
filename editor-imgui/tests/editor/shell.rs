//! What lies around the panels: templates, the finder, the Play buttons, the console's filter, and the interface's size.

use sdl2::event::Event;
use sdl2::keyboard::Mod;
use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_project::Template;

use crate::driver::{Driver, ENTER, ESCAPE, named};

const TALKER: (&str, &str) = (
    "talker.graph.toml",
    r#"id = "talker"
    variables.n-1 = { type = "int", name = "Lives" }
    nodes.start = { type = "on_start", then.out = "say" }
    nodes.say = { type = "log", with.value = "hello", then.out = "count" }
    nodes.count = { type = "log", from.value = "lives.value", then.out = "leave" }
    nodes.lives = { type = "get_variable", variable = "n-1" }
    nodes.leave = { type = "load_scene", with.scene = "main" }"#,
);
const CAVE: (&str, &str) = ("scenes/cave.scene.toml", "id = 'cave'\n[[objects]]\nid = 'bat'\nbehaviors.talker = {}");

#[test]
fn each_template_makes_a_game_that_plays_without_a_problem() {
    for (template, card) in Template::ALL.into_iter().zip(["Platformer", "Top down", "Shooter", "Puzzle"]) {
        let mut driver = Driver::on_start_screen();
        driver.screenshot("start");
        driver.click(&format!("Start/{card}"));
        driver.press(ENTER);
        driver.frames(6);
        assert_eq!(driver.problems(), [""; 0], "{}", template.id);
        driver.screenshot(template.id);
        driver.click("Menu/Play");
        driver.key(named("Right"), Mod::NOMOD, card != "Shooter");
        let progress = if card == "Puzzle" { "board.solved" } else { "game.score" };
        // When the shooter first hits depends on the seed.
        let scores = (0..30).any(|_| {
            driver.frames(60);
            !["0", "false"].contains(&&*driver.editor.run().unwrap().look_up(None, progress).unwrap().text)
        });
        assert!(scores, "{card}");
        assert_eq!(driver.log(), [""; 0], "{card}");
        driver.screenshot(&format!("{}-playing", template.id));
    }
}

#[test]
fn the_finder_runs_commands_opens_assets_and_finds_a_node_by_its_variables_name() {
    let mut driver = Driver::with_files(&[TALKER, CAVE]);
    let find = |driver: &mut Driver, words| {
        driver.shortcut("P");
        driver.type_text(words);
        driver.screenshot("finder");
        driver.press(ENTER);
    };
    find(&mut driver, "cave");
    assert_eq!(driver.text("Hierarchy/Title"), "cave");
    find(&mut driver, "lives");
    assert_eq!(
        (driver.text("Tabs/Graph"), driver.text("Inspector/Node/Title")),
        ("shown".into(), "Get variable".into())
    );
    find(&mut driver, "play open");
    assert_eq!(driver.log(), ["hello", "0"]);
}

#[test]
fn the_switch_says_where_play_begins_and_run_in_editor_stays_in_the_open_scene() {
    let mut driver = Driver::with_files(&[TALKER, CAVE]);
    driver.click("Assets/Scene/cave");
    driver.click("Menu/Play");
    assert_eq!(driver.log(), [""; 0]);
    driver.press(ESCAPE);
    driver.choose("Menu/Play from", "From the open scene");
    assert!(driver.saved("spindle.toml").contains("play_open_scene = true"));
    driver.click("Menu/Play");
    assert_eq!((driver.log().len(), driver.editor.run().unwrap().scene()), (2, "main"));
    driver.press(ESCAPE);

    driver.click("Menu/Run in editor");
    assert_eq!((&*driver.text("Tabs/Scene"), driver.editor.run().unwrap().scene()), ("shown", "cave"));
    assert!(driver.log()[2].contains("stays in the open scene"));
    driver.press(ESCAPE);

    driver.click("Console/Show warnings");
    assert_eq!(driver.log(), ["hello", "0"]);
    driver.fill("Console/Filter", "HELL");
    driver.click("Console/Line");
    assert_eq!(driver.text("Inspector/Node/Value"), "hello");
}

#[test]
fn a_paused_game_goes_on_by_one_tick_a_step() {
    let mut driver =
        Driver::with_scene("[[objects]]\nid = 'ball'\nbody = { gravity_scale = 0, velocity = [60, 0] }", &[]);
    let x = |driver: &Driver| {
        let run = driver.editor.run().unwrap();
        let Some(Datum::Vec2([x, _])) = run.object(run.objects().next().unwrap()).unwrap().get(Property::Position)
        else {
            panic!()
        };
        x.round()
    };
    driver.click("Menu/Play");
    driver.click("Menu/Pause");
    let paused_at = x(&driver);
    driver.frames(10);
    driver.click("Menu/Step one tick");
    driver.press(named("F9"));
    assert_eq!((x(&driver), driver.text("Menu/State").starts_with("Paused")), (paused_at + 2.0, true));
    driver.click("Menu/Resume");
    driver.frames(10);
    assert!(x(&driver) > paused_at + 10.0);
}

#[test]
fn a_larger_interface_has_fewer_points_takes_the_pointer_along_and_is_remembered() {
    let mut driver = Driver::with_scene("[[objects]]\nid = 'hero'", &[]);
    driver.shortcut("=");
    assert_eq!(driver.find("Menu/State").rect.size().x, 1920.0 / 1.25);
    driver.move_to(driver.find("Hierarchy/hero").rect.center() * 1.25);
    assert!(driver.find("Hierarchy/hero").hovered);
    assert_eq!(std::fs::read_to_string(driver.home.path().join("settings/scale.txt")).unwrap(), "1.25");
}

#[test]
fn a_shortcut_counts_although_ctrl_is_let_go_within_the_same_frame() {
    let mut driver = Driver::with_files(&[]);
    driver.key(named("Left Ctrl"), Mod::LCTRLMOD, true);
    let (timestamp, window_id, keycode, scancode, repeat) = (0, 0, Some(named("P").0), None, false);
    driver.editor.handle(&Event::KeyDown { timestamp, window_id, keycode, scancode, keymod: Mod::LCTRLMOD, repeat });
    driver.key(named("Left Ctrl"), Mod::NOMOD, false);
    assert!(driver.shows("Find/Search"));
}

#[test]
fn a_shortcut_counts_on_a_cyrillic_keyboard() {
    let mut driver = Driver::with_files(&[]);
    driver.ctrl((sdl2::keyboard::Keycode::from_i32('з' as i32).unwrap(), named("P").1));
    assert!(driver.shows("Find/Search"));
}

#[test]
fn f1_opens_the_page_of_the_node_or_the_panel_under_the_pointer() {
    use std::io::{Read, Write};
    let mut driver = Driver::with_files(&[("g.graph.toml", "id = 'g'\nnodes.a.type = 'on_start'")]);
    driver.click("Assets/Graph/g");
    for (widget, page, heading) in [("Graph/a", "nodes.html", "on_start"), ("Assets/New", "editor.html", "panels")] {
        driver.hover(widget);
        driver.press(crate::driver::named("F1"));
        let link = driver.editor.take_link().unwrap();
        let address = link.strip_prefix("http://").unwrap().strip_suffix(&format!("/{page}#{heading}")).unwrap();
        let (mut stream, mut answer) = (std::net::TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET /{page} HTTP/1.1\r\n\r\n").and_then(|()| stream.read_to_string(&mut answer)).unwrap();
        assert!(answer.contains(&format!("id=\"{heading}\"")) && answer.contains("<table>") == (page == "editor.html"));
    }
}
