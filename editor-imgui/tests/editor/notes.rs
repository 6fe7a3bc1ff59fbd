//! Comments and frames on the canvas.

use glam::Vec2;
use sdl2::keyboard::{Keycode, Scancode};
use sdl2::mouse::MouseButton;

use crate::canvas::{FILE, SUMS, with_graph};
use crate::driver::{DELETE, ENTER, UNDO};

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
