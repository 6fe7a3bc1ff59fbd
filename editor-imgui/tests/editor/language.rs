//! The nodes that the canvas treats in ways of their own: expressions, disabled nodes and reroutes.

use glam::Vec2;
use sdl2::keyboard::{Keycode, Scancode};
use sdl2::mouse::MouseButton;

use crate::canvas::{FILE, SUMS, wires, with_graph};
use crate::driver::{DELETE, ENTER};

#[test]
fn an_expression_is_typed_on_its_node_and_keeps_its_wires_meanwhile() {
    let mut driver = with_graph(SUMS);
    driver.hover("Graph/more/result");
    driver.drag_by(MouseButton::Left, Vec2::new(260.0, 0.0));
    driver.type_text("expression");
    driver.press(ENTER);
    driver.click("Graph/expression-*/with.expression");
    driver.type_text("size * (");
    assert!(driver.text("Graph/Value/Problem").contains("no closing `)`"));
    driver.type_text("a ? 2 : 3)");
    driver.press(ENTER);
    assert_eq!(driver.texts("Graph/expression-*/from.*"), ["size", "a"]);
    assert!(driver.saved(FILE).contains("from.a = \"more.result\""));

    driver.fill("Graph/expression-*/with.expression", "not big");
    assert!(driver.text("Graph/expression-*/Problem").contains("has no `a`"));
    driver.drag("Graph/expression-*/from.a", "Graph/expression-*/from.big");
    driver.drag("Graph/expression-*/result", "Graph/choice/from.condition");
    assert_eq!(driver.texts("Graph/expression-*/from.*"), ["big"]);
    assert!(!driver.shows("Graph/expression-*/Problem"));
}

#[test]
fn a_node_is_disabled_by_key_by_menu_and_in_the_inspector() {
    let mut driver = with_graph(SUMS);
    assert!(driver.text("Graph/choice/Problem").contains("no flow reaches"));
    driver.click("Graph/choice");
    driver.press((Keycode::D, Scancode::D));
    assert!(driver.shows("Graph/choice/Disabled") && !driver.shows("Graph/choice/Problem"));
    driver.right_click("Graph/choice");
    driver.click("Graph/Menu/Enable");
    assert!(!driver.shows("Graph/choice/Disabled"));
    driver.click("Inspector/Node/Enabled");
    assert!(driver.saved(FILE).contains("type = \"branch\"\ndisabled = true\n"));
}

#[test]
fn a_reroute_is_put_into_a_wire_and_leaves_it_whole_when_it_goes() {
    let mut driver = with_graph(SUMS);
    let before = driver.documents().graphs[FILE].nodes.clone();
    for (wire, dot) in [("start/then.out", "Graph/reroute_flow-*"), ("say/from.value", "Graph/reroute-*")] {
        driver.right_click(&format!("Graph/{wire}/wire"));
        let clicked = driver.find(&format!("Graph/{wire}/wire")).rect.center();
        driver.click("Graph/Menu/Add reroute");
        assert!(driver.find(dot).rect.center().distance(clicked) < 3.0 && wires(&driver) == 4);
        driver.click(dot);
        driver.press(DELETE);
        assert_eq!(driver.documents().graphs[FILE].nodes, before);
    }
}
