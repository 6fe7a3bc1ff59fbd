//! Nodes as a whole: the clipboard, splicing, collapsing, the minimap, and what is dragged onto the canvas.

use glam::Vec2;
use sdl2::keyboard::Mod;
use sdl2::mouse::MouseButton;

use crate::driver::{Driver, ESCAPE, named};

const GRAPH: &str = r#"id = "g"
    variables.n = { type = "int", value = 4 }
    nodes.start = { type = "on_start", then.out = "first" }
    nodes.first = { type = "log", with.value = "first", then.out = "second" }
    nodes.second = { type = "log", from.value = "twice.result", then.out = "third" }
    nodes.third = { type = "log", from.value = "more.result" }
    nodes.n = { type = "get_variable", variable = "n" }
    nodes.twice = { type = "multiply", from.a = "n.value", with.b = 2 }
    nodes.more = { type = "add", from.a = "twice.result", with.b = 1 }
    layout = { start = [0, 0], first = [200, 0], second = [500, 0], third = [800, 0], n = [0, 200], twice = [250, 220], more = [550, 240] }"#;

fn on_canvas() -> Driver {
    let mut driver = Driver::with_scene(
        "[[objects]]\nid = 'x'\nbehaviors = { g = {}, h = {} }",
        &[("g.graph.toml", GRAPH), ("h.graph.toml", "id = 'h'")],
    );
    driver.click("Assets/Graph/g");
    driver
}

fn grab(driver: &mut Driver, node: &str) {
    let rect = driver.find(&format!("Graph/{node}")).rect;
    driver.move_to(Vec2::new(rect.center().x, rect.min.y + 6.0));
}

/// Leaves the pointer on the last.
fn select(driver: &mut Driver, nodes: &[&str]) {
    for (nth, node) in nodes.iter().enumerate() {
        grab(driver, node);
        driver
            .holding(if nth == 0 { Mod::NOMOD } else { Mod::LSHIFTMOD }, |driver| driver.click_here(MouseButton::Left));
    }
}

fn menu(driver: &mut Driver, nodes: &[&str], item: &str) {
    select(driver, nodes);
    driver.click_here(MouseButton::Right);
    driver.click(&format!("Graph/Menu/{item}"));
}

fn played(driver: &mut Driver) -> String {
    driver.click("Menu/Play");
    driver.press(ESCAPE);
    [driver.problems(), driver.log()].concat().join(" ")
}

#[test]
fn nodes_are_pasted_into_another_graph_with_their_wires_and_variables() {
    let mut driver = on_canvas();
    select(&mut driver, &["n"]);
    driver.shortcut("A");
    driver.shortcut("C");
    driver.click("Assets/Graph/h");
    driver.hover("Graph/Canvas");
    driver.shortcut("V");
    assert_eq!(played(&mut driver), "first 8 9 first 8 9");
    driver.shortcut("D");
    assert_eq!(driver.documents().graphs["h.graph.toml"].nodes.len(), 14);
}

#[test]
fn a_node_that_is_dropped_on_a_wire_is_spliced_into_it() {
    let mut driver = on_canvas();
    for (search, node, [from, to]) in
        [("log", "log-*", ["start/then.out", "first/in"]), ("negate", "negate-*", ["n/value", "twice/from.a"])]
    {
        driver.add_node(search, [60.0, 60.0]);
        let wire = driver
            .find(&format!("Graph/{from}"))
            .rect
            .center()
            .midpoint(driver.find(&format!("Graph/{to}")).rect.center());
        grab(&mut driver, node);
        driver.drag_by(MouseButton::Left, wire - driver.pointer);
        assert_eq!(driver.project().undo_name(), Some("Splice node"));
    }
    assert_eq!(played(&mut driver), " first -8 -7");
}

#[test]
fn collapsed_nodes_do_what_they_did_and_the_call_leads_to_them() {
    for nodes in
        [&["twice", "more"][..], &["first", "second"], &["second", "third", "twice", "more"], &["second", "twice"]]
    {
        let mut driver = on_canvas();
        menu(&mut driver, nodes, "Collapse to function");
        assert_eq!(driver.project().undo_name(), Some("Collapse to function"), "{nodes:?}");
        assert_eq!(played(&mut driver), "first 8 9", "{nodes:?}");
        menu(&mut driver, &["call-*"], "Go to the definition");
        assert_eq!(driver.text("Inspector/Node/Title"), "On call");
    }
    for nodes in [&["start", "first"][..], &["first", "third"], &["n", "more"]] {
        let mut driver = on_canvas();
        menu(&mut driver, nodes, "Collapse to function");
        assert!(driver.shows("Status/Notice") && !driver.project().is_modified(), "{nodes:?}");
    }
}

#[test]
fn nodes_are_aligned_and_arranged_and_the_minimap_steers_the_view() {
    let mut driver = on_canvas();
    menu(&mut driver, &["twice", "more"], "Align top");
    assert_eq!(driver.documents().graphs["g.graph.toml"].layout["more"], [550.0, 220.0]);
    driver.press(named("L"));
    assert!(driver.documents().graphs["g.graph.toml"].layout["start"] == [0.0; 2] && !driver.shows("Graph/Minimap"));
    driver.hover("Graph/Canvas");
    driver.drag_by(MouseButton::Right, Vec2::X * -900.0);
    assert!(!driver.shows("Graph/start"));
    driver.screenshot("minimap");
    driver.move_to(driver.find("Graph/Minimap").rect.center() - Vec2::X * 60.0);
    driver.click_here(MouseButton::Left);
    assert!(driver.shows("Graph/start"));
}

#[test]
fn a_dragged_variable_or_asset_becomes_a_node() {
    let mut driver = on_canvas();
    driver.drag("Inspector/Variables/n/Drag*", "Graph/Canvas");
    assert!(driver.shows("Graph/get_variable-*"));
    driver.holding(Mod::LSHIFTMOD, |driver| driver.drag("Inspector/Variables/n/Drag*", "Graph/Canvas"));
    assert!(driver.shows("Graph/set_variable-*"));
    driver.drag("Assets/Scene/main", "Graph/Canvas");
    assert_eq!(
        (driver.text("Inspector/Node/Title"), driver.text("Inspector/Node/Scene")),
        ("Load scene".into(), "main".into())
    );
}
