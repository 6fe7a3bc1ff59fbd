//! State machines and their nodes.

use crate::driver::Driver;

const GRAPH: &str = "id = 'sentry'
[machines.mood]
start = 'patrol'
states = ['patrol', 'alert']
transitions.startle = { to = 'alert', on = 'noise' }
";
const GLOBAL: &str = "id = 'flow'\nstart = 'title'\nstates = ['title']\n";

#[test]
fn a_machines_nodes_are_set_up_from_lists() {
    let files = [("sentry.graph.toml", GRAPH), ("flow.machine.toml", GLOBAL)];
    let mut driver = Driver::with_scene("[[objects]]\nid = 'box'\nbehaviors.sentry = {}\n", &files);
    driver.click("Assets/Graph/sentry");
    driver.add_node("on start", [60.0, 40.0]);
    driver.add_node("trigger", [400.0, 40.0]);
    driver.choose("Inspector/Node/Machine", "mood");
    driver.choose("Inspector/Node/Name", "noise");
    driver.add_node("on state", [60.0, 200.0]);
    assert!(!driver.shows("Graph/on_state-*/in"), "it is an event before its machine is chosen too");
    driver.click("Inspector/Node/Machine");
    assert!(driver.shows("Inspector/Node/Machine/flow") && !driver.shows("Inspector/Node/Machine/sentry.mood"));
    driver.click("Inspector/Node/Machine/mood");
    driver.choose("Inspector/Node/State", "alert");
    driver.add_node("log", [400.0, 200.0]);
    driver.fill("Graph/log-*/with.value", "halt");
    driver.drag("Graph/on_start-*/then.out", "Graph/trigger-*/in");
    driver.drag("Graph/on_state-*/then.enter", "Graph/log-*/in");
    driver.click("Menu/Play");
    driver.frames(5);
    assert_eq!(driver.log(), ["halt"]);
}

#[test]
fn a_global_machine_is_listed_renamed_and_deleted() {
    let mut driver = Driver::with_files(&[("flow.machine.toml", GLOBAL)]);
    driver.click("Assets/Machine/flow");
    driver.fill("Inspector/Name", "Game");
    assert_eq!(driver.saved("flow.machine.toml"), GLOBAL.replacen('\n', "\nname = \"Game\"\n", 1));
    driver.right_click("Assets/Machine/Game");
    driver.click("Assets/Machine/Menu/Delete");
    assert!(driver.documents().machines.is_empty());
}
