//! The graph canvas.

use glam::Vec2;
use sdl2::keyboard::{Keycode, Scancode};
use sdl2::mouse::MouseButton;

use crate::driver::{DELETE, DOWN, Driver, ENTER, SPACE, UNDO};

pub(crate) const FILE: &str = "sums.graph.toml";

pub(crate) const SUMS: &str = r#"id = "sums"

[variables]
count = { type = "int" }

[nodes.start]
type = "on_start"
then.out = "say"

[nodes.say]
type = "log"
from.value = "twice.result"

[nodes.sum]
type = "add"

[nodes.twice]
type = "multiply"
from.a = "sum.result"

[nodes.choice]
type = "branch"

[nodes.words]
type = "format"
template = "{a}"
with.a = 1

[nodes.more]
type = "greater"
"#;

pub(crate) fn with_graph(text: &str) -> Driver {
    let mut driver = Driver::with_files(&[(FILE, text)]);
    driver.click("Assets/Graph/sums");
    driver
}

pub(crate) fn wires(driver: &Driver) -> usize {
    spindle_project::edits::wires::all(&driver.documents().graphs[FILE]).count()
}

#[test]
fn a_graph_that_is_wired_with_the_mouse_runs() {
    let mut driver = Driver::with_files(&[]);
    driver.new_asset("Graph", "Greeter");
    driver.add_node("on start", [100.0, 100.0]);
    driver.add_node("log", [500.0, 100.0]);
    driver.add_node("multiply", [200.0, 250.0]);
    driver.drag("Graph/on_start-*/then.out", "Graph/log-*/in");
    driver.drag("Graph/log-*/from.value", "Graph/multiply-*/result");
    driver.fill("Graph/multiply-*/with.a", "6");
    driver.fill("Inspector/Node/B", "7");

    driver.choose("Hierarchy/Add", "Empty object");
    driver.click("Inspector/Add component or behavior");
    driver.type_text("greet");
    driver.press(ENTER);
    driver.click("Menu/Play");
    assert_eq!(driver.log(), ["42"]);
}

#[test]
fn a_wrong_wire_is_refused_with_the_reason() {
    let mut driver = with_graph(SUMS);
    for (from, to, reason) in [
        ("words/result", "choice/from.condition", "`condition` takes bool, but this wire carries text."),
        ("start/then.out", "choice/from.condition", "they do not join"),
        ("sum/result", "twice/result", "Both are outputs"),
        ("sum/result", "sum/from.a", "to itself"),
        ("twice/result", "sum/from.a", "depend on itself"),
        ("words/result", "twice/from.b", "text"),
    ] {
        driver.hold_over(&format!("Graph/{from}"), &format!("Graph/{to}"));
        assert!(driver.text("Graph/Tooltip").contains(reason), "{}", driver.text("Graph/Tooltip"));
        driver.button(MouseButton::Left, false);
        assert!(driver.text("Status/Notice").contains(reason));
        assert!(!driver.project().is_modified());
    }
    driver.drag("Graph/more/result", "Graph/choice/from.condition");
    assert_eq!(wires(&driver), 4);
}

#[test]
fn wires_are_removed_by_key_by_menu_and_by_pulling_them_off() {
    let mut driver = with_graph(SUMS);
    driver.click("Graph/start/then.out/wire");
    driver.press(DELETE);
    assert_eq!(wires(&driver), 2);
    driver.right_click("Graph/say/from.value");
    driver.click("Graph/Menu/Remove wire");
    assert_eq!(wires(&driver), 1);
    driver.drag("Graph/twice/from.a", "Graph/twice/from.b");
    assert!(driver.saved(FILE).contains("from.b = \"sum.result\"") && wires(&driver) == 1);
    driver.hover("Graph/twice/from.b");
    driver.drag_by(MouseButton::Left, Vec2::new(-30.0, 60.0));
    assert_eq!(wires(&driver), 0);
}

#[test]
fn a_box_selects_nodes_which_move_and_go_together() {
    let mut driver = with_graph(SUMS);
    let places = |driver: &Driver| ["sum", "twice", "start"].map(|id| driver.find(&format!("Graph/{id}")).rect);
    let [sum, twice, start] = places(&driver);
    driver.move_to(sum.min - Vec2::new(20.0, 4.0));
    driver.drag_by(MouseButton::Left, twice.center() - driver.pointer);
    driver.hover("Graph/sum");
    driver.drag_by(MouseButton::Left, Vec2::new(-40.0, 0.0));
    assert_eq!(places(&driver).map(|rect| rect.min.x), [sum.min.x - 40.0, twice.min.x - 40.0, start.min.x]);
    driver.press(DELETE);
    assert_eq!((driver.documents().graphs[FILE].nodes.len(), wires(&driver)), (5, 1));
    driver.ctrl(UNDO);
    driver.ctrl(UNDO);
    assert!(!driver.project().is_modified());
}

#[test]
fn a_wire_dropped_on_nothing_offers_what_fits_and_connects_it() {
    let mut driver = with_graph(SUMS);
    driver.hover("Graph/choice/then.true");
    driver.drag_by(MouseButton::Left, Vec2::new(260.0, 0.0));
    assert!(
        driver.shows("Graph/Palette/Wait")
            && !driver.shows("Graph/Palette/Add")
            && !driver.shows("Graph/Palette/On tick")
    );
    driver.type_text("set count");
    driver.press(ENTER);
    assert_eq!(driver.text("Graph/set_variable-*/with.variable"), "count");
    assert!(driver.saved(FILE).contains("then.true = \"set_variable-"));
    driver.ctrl(UNDO);
    assert_eq!(driver.project().undo_name(), None);
}

#[test]
fn space_opens_the_palette_and_the_arrow_keys_choose_in_it() {
    let mut driver = with_graph("id = \"sums\"");
    driver.hover("Graph/Canvas");
    driver.press(SPACE);
    driver.type_text("less");
    driver.press(DOWN);
    driver.press(ENTER);
    assert_eq!(driver.text("Graph/less_equal-*"), "Less equal");
}

#[test]
fn a_setting_decides_the_ports_and_a_switch_flips_on_the_node() {
    let mut driver = with_graph(SUMS);
    driver.fill("Graph/words/with.template", "{score} points");
    assert!(driver.shows("Graph/words/from.score") && !driver.shows("Graph/words/from.a"));
    driver.click("Graph/choice/with.condition");
    assert!(driver.saved(FILE).contains("with.condition = true"));
    assert!(!driver.text("Status/Problems").contains("error"));
}

#[test]
fn an_error_shows_on_its_node_and_keeps_the_game_from_playing_until_it_is_mended() {
    let mut driver = with_graph(&format!(
        "{SUMS}[nodes.old]\ntype = \"get_variable\"\nvariable = \"cuont\"\n[nodes.odd]\ntype = \"lgo\""
    ));
    assert!(driver.text("Graph/old/Problem").contains("cuont") && driver.text("Graph/odd/Problem").contains("lgo"));
    driver.click("Menu/Play");
    assert!(driver.editor.run().is_none() && driver.text("Status/Notice").contains("errors"));
    driver.click("Graph/old/with.variable");
    driver.click("Graph/Value/count");
    driver.click("Tabs/Scene");
    driver.click("Console/Problem");
    assert!(driver.find("Graph/odd").rect.center().distance(driver.find("Graph/Canvas").rect.center()) < 2.0);
    driver.press(DELETE);
    driver.click("Menu/Play");
    assert!(driver.editor.run().is_some());
}

#[test]
fn looking_at_a_graph_without_a_layout_changes_nothing() {
    let mut driver = with_graph(SUMS);
    let width = driver.find("Graph/say").rect.size().x;
    driver.click("Graph/say");
    driver.wheel(2);
    driver.drag_by(MouseButton::Right, Vec2::new(50.0, 50.0));
    let say = driver.find("Graph/say").rect;
    assert!(say.contains(driver.pointer) && say.size().x > width * 1.3);
    assert!(!driver.project().is_modified() && !driver.shows("Graph/Menu/*"));
}

#[test]
fn a_wide_graph_opens_where_it_can_be_read_and_f_shows_all_of_it() {
    let mut driver = with_graph(
        "id = \"sums\"\nnodes = { a.type = \"add\", z.type = \"add\" }\nlayout = { a = [0, 0], z = [5000, 0] }",
    );
    assert!(driver.shows("Graph/a/result") && !driver.shows("Graph/z"));
    driver.press((Keycode::F, Scancode::F));
    assert!(driver.shows("Graph/a") && driver.shows("Graph/z"));
}

#[test]
fn more_nodes_in_view_than_one_draw_list_can_number_are_all_painted() {
    let nodes: String = (0..1500)
        .map(|n| format!("nodes.n{n}.type = \"add\"\nlayout.n{n} = [{}, {}]\n", n % 50 * 10, n / 50 * 10))
        .collect();
    assert_eq!(with_graph(&format!("id = \"sums\"\n{nodes}")).all("Graph/n*/result").len(), 1500);
}
