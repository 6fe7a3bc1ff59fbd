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

#[test]
fn further_flow_inputs_are_wired_by_name_and_a_gate_can_close_itself() {
    let mut driver = with_graph(
        "id = 'sums'\n[nodes]\nstart = { type = 'on_start', then.out = 'gate.in' }\ntick.type = 'on_tick'\ngate.type = 'gate'",
    );
    assert!(driver.shows("Graph/start/then.out/wire"));
    driver.drag("Graph/tick/then.out", "Graph/gate/in.open");
    driver.drag("Graph/gate/then.out", "Graph/gate/in.close");
    let saved = driver.saved(FILE);
    assert!(saved.contains("\"gate.open\"") && saved.contains("\"gate.close\""), "{saved}");
    assert_eq!(driver.text("Status/Problems"), "No problems");
    driver.right_click("Graph/gate/in.open");
    driver.click("Graph/Menu/Remove wire");
    assert_eq!(wires(&driver), 2);
}

#[test]
fn a_function_is_put_together_from_the_palette_and_chosen_in_a_list() {
    let mut driver = with_graph("id = 'sums'\n[functions.twice]\ninputs.n.type = 'int'\noutputs.n.type = 'int'");
    driver.add_node("on call twice", [100.0, 100.0]);
    driver.hover("Graph/on_call-*/then.out");
    driver.drag_by(MouseButton::Left, Vec2::new(260.0, 0.0));
    driver.type_text("return twice");
    driver.press(ENTER);
    driver.drag("Graph/on_call-*/n", "Graph/return-*/from.n");
    assert!(wires(&driver) == 2 && !driver.shows("Graph/return-*/then.*"));

    driver.add_node("call", [100.0, 300.0]);
    driver.click("Graph/call-*/with.function");
    driver.click("Graph/Value/twice");
    assert!(driver.shows("Graph/call-*/from.n") && !driver.text("Status/Problems").contains("error"));
}

#[test]
fn the_cases_of_a_switch_are_typed_with_commas() {
    let mut driver = with_graph("id = 'sums'\nnodes.pick = { type = 'switch', with.value = 1 }");
    driver.fill("Graph/pick/with.cases", "1, 5");
    assert_eq!(driver.texts("Graph/pick/then.*"), ["1", "5", "default"]);
    assert!(driver.saved(FILE).contains("cases = [1, 5]"));
}
