//! Comments and frames on the canvas.

use glam::Vec2;
use sdl2::keyboard::{Keycode, Scancode};
use sdl2::mouse::MouseButton;

use crate::canvas::{FILE, SUMS, with_graph};
use crate::driver::{DELETE, ENTER, UNDO, named};

#[test]
fn a_comment_is_made_written_colored_resized_and_removed() {
    let mut driver = with_graph(SUMS);
    driver.add_node("comment", [40.0, 60.0]);
    driver.type_text("Doubles the sum of both numbers, so that it can be shown ##twice");
    driver.press(ENTER);
    assert_eq!(driver.text("Graph/comment.*").lines().count(), 2);
    driver.hover("Graph/comment.*/corner");
    driver.drag_by(MouseButton::Left, Vec2::new(250.0, 0.0));
    assert_eq!(driver.text("Graph/comment.*"), "Doubles the sum of both numbers, so that it can be shown ##twice");

    driver.click("Graph/comment.*");
    driver.click("Graph/Note/Green");
    driver.press(ENTER);
    assert!(driver.saved(FILE).contains("##twice\", color = \"#7fd18b\" }"));
    driver.press(DELETE);
    assert!(!driver.saved(FILE).contains("comment"));
}

#[test]
fn a_frame_is_put_around_the_selection_and_moves_what_lies_in_it() {
    let mut driver = with_graph(SUMS);
    driver.click("Graph/more");
    driver.press((Keycode::C, Scancode::C));
    driver.type_text("Compare");
    driver.press(ENTER);
    assert_eq!(driver.text("Graph/frame.*"), "Compare");

    let places =
        |driver: &crate::driver::Driver| ["more", "start"].map(|id| driver.documents().graphs[FILE].layout[id]);
    let [more, start] = places(&driver);
    driver.move_to(driver.find("Graph/frame.*").rect.min + 6.0);
    driver.drag_by(MouseButton::Left, Vec2::new(300.0, 0.0));
    assert!(places(&driver)[0][0] > more[0] + 100.0 && places(&driver)[1] == start);
    driver.right_click("Graph/frame.*");
    driver.click("Graph/Menu/Remove");
    assert!(!driver.shows("Graph/frame.*") && driver.shows("Graph/more"));
    driver.ctrl(UNDO);
    driver.ctrl(UNDO);
    assert_eq!(places(&driver), [more, start]);
}

#[test]
fn a_note_without_an_area_lies_clear_of_the_nodes_and_changes_nothing() {
    let driver = with_graph(&format!("{SUMS}[comments]\nwhy.text = \"Because\""));
    let comment = driver.find("Graph/comment.why").rect;
    assert!(comment.max.y < driver.find("Graph/start").rect.min.y && !driver.project().is_modified());
}

#[test]
fn laying_out_keeps_each_node_in_its_frame_and_fits_that_around_them() {
    let mut driver = with_graph(
        r#"id = "sums"
        nodes = { a = { type = "on_start", then.out = "b" }, b.type = "log", c = { type = "on_tick", then.out = "d" }, d.type = "log" }
        frames = { outer = {}, inner = {} }
        comments.why.text = "Why"
        layout = { a = [60, 60], b = [60, 60], c = [450, 160], d = [900, 0] }
        [areas]
        frames = { outer = { position = [0, 0], size = [800, 500] }, inner = { position = [400, 100], size = [380, 380] } }
        comments.why = { position = [420, 400], size = [100, 40] }"#,
    );
    driver.hover("Graph/Canvas");
    driver.press(named("L"));
    driver.press(named("F"));
    let whole = |path: &str| driver.find(path).rect.union(driver.find(&format!("{path}/corner")).rect);
    let [outer, inner, why] = ["Graph/frame.outer", "Graph/frame.inner", "Graph/comment.why"].map(whole);
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|id| driver.find(&format!("Graph/{id}")).rect);
    assert!(
        [a, b, inner].iter().all(|&it| outer.union(it) == outer) && [c, why].iter().all(|&it| inner.union(it) == inner)
    );
    assert!(a.max.x < b.min.x && b.max.y < inner.min.y && why.max.y < c.min.y && d.max.y < outer.min.y);
}
