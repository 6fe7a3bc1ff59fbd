//! The start screen, saving, undo and closing.

use std::fs;
use std::time::Duration;

use sdl2::event::Event;
use spindle_project::Project;

use crate::driver::{Driver, ENTER, ESCAPE, REDO, SAVE, UNDO};

fn with_unsaved_work() -> Driver {
    let mut driver = Driver::with_files(&[]);
    driver.choose("Hierarchy/Add", "Empty object");
    driver
}

#[test]
fn a_new_project_opens_and_is_then_among_the_recent_ones() {
    let mut driver = Driver::on_start_screen();
    driver.click("Start/New project");
    driver.type_text("Moon ##100%s");
    driver.press(ENTER);
    assert!(driver.home.path().join("projects/Moon ##100%s/spindle.toml").is_file());
    assert_eq!(driver.text("Menu/State"), "Moon ##100%s");
    driver.choose("Menu/File", "Close project");
    driver.click("Start/Recent/Moon*");
    assert!(driver.shows("Assets/Scene/main"));
}

#[test]
fn a_name_that_is_a_path_makes_no_project() {
    let mut driver = Driver::on_start_screen();
    driver.click("Start/New project");
    driver.type_text("../out");
    driver.press(ENTER);
    assert!(driver.text("Dialog/Error").contains("no slash"));
    assert!(!driver.home.path().join("out").exists());
}

#[test]
fn a_folder_is_opened_by_browsing_and_one_that_is_no_project_says_so() {
    let mut driver = Driver::with_files(&[]);
    driver.choose("Menu/File", "Close project");
    driver.click("Start/Open a folder");
    driver.click("Dialog/Open");
    assert!(driver.text("Dialog/Error").contains("no Spindle project"));
    driver.click("Dialog/Folders/game");
    assert_eq!(driver.project().folder(), driver.folder());
}

#[test]
fn every_sample_game_opens_as_a_copy_and_plays() {
    let mut driver = Driver::on_start_screen();
    let samples = driver.all("Start/Samples/*");
    let games = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../games")).unwrap().flatten();
    assert_eq!(samples.len(), games.filter(|entry| entry.path().is_dir()).count());
    for sample in samples {
        driver.click(&sample.path);
        driver.click("Dialog/Create");
        assert!(driver.project().folder().starts_with(driver.home.path()));
        assert_eq!(driver.text("Status/Problems"), "No problems");
        driver.click("Menu/Play");
        assert!(driver.editor.run().is_some_and(|run| run.object_count() > 0 && !run.has_faulted()));
        driver.choose("Menu/File", "Close project");
    }
}

#[test]
fn undo_and_redo_name_their_step() {
    let mut driver = with_unsaved_work();
    driver.click("Menu/Edit");
    assert_eq!(driver.text("Menu/Edit/Undo"), "Undo Add object");
    driver.click("Menu/Edit/Undo");
    assert!(!driver.shows("Hierarchy/Object"));
    driver.ctrl(REDO);
    assert!(driver.shows("Hierarchy/Object"));
    driver.ctrl(UNDO);
    assert_eq!(driver.text("Menu/State"), "game");
}

#[test]
fn what_is_saved_opens_again_the_same() {
    let mut driver = with_unsaved_work();
    assert!(driver.text("Menu/State").ends_with("unsaved"));
    driver.ctrl(SAVE);
    let before = driver.documents().clone();
    driver.reopen();
    assert_eq!(*driver.documents(), before);
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut driver = with_unsaved_work();
    let stored = driver.bytes_on_disk();
    driver.send(Event::Quit { timestamp: 0 });
    assert!(driver.shows("Dialog/Question"));
    driver.press(ESCAPE);
    assert!(!driver.editor.has_quit() && driver.project().is_modified());

    driver.choose("Menu/File", "Close project");
    driver.click("Dialog/Discard");
    assert!(driver.editor.project().is_none());
    assert_eq!(driver.bytes_on_disk(), stored);

    driver.reopen();
    driver.choose("Hierarchy/Add", "Empty object");
    driver.send(Event::Quit { timestamp: 0 });
    driver.click("Dialog/Save");
    assert!(driver.editor.has_quit());
    assert_ne!(driver.bytes_on_disk(), stored);
}

#[test]
fn a_save_that_fails_keeps_the_editor_and_the_work() {
    let mut driver = Driver::with_files(&[]);
    driver.new_asset("Graph", "Mover");
    fs::write(driver.folder().join("graphs"), "a file, where the folder has to go").unwrap();
    driver.send(Event::Quit { timestamp: 0 });
    driver.click("Dialog/Save");
    assert!(driver.text("Dialog/Error").starts_with("Could not save"));
    assert!(!driver.editor.has_quit() && driver.project().is_modified());
}

#[test]
fn the_start_scene_is_marked_and_comes_back_with_its_deleted_scene() {
    let mut driver = Driver::with_files(&[]);
    driver.new_asset("Scene", "Cave");
    assert_eq!(driver.text("Hierarchy/Title"), "Cave");
    driver.right_click("Assets/Scene/Cave");
    driver.click("Assets/Scene/Menu/Set as start scene");
    assert!(!driver.shows("Assets/Scene/main/Start scene"));
    driver.right_click("Assets/Scene/Cave");
    driver.click("Assets/Scene/Menu/Delete");
    driver.click("Assets/Dialog/Delete");
    assert_eq!(driver.text("Hierarchy/Title"), "main");
    driver.ctrl(UNDO);
    assert!(driver.shows("Assets/Scene/Cave/Start scene"));
}

#[test]
fn every_kind_of_asset_is_listed_renamed_and_deleted() {
    let mut driver = Driver::with_files(&[("a.animation.toml", "id = \"Thing\"")]);
    for kind in ["Animation", "Scene", "Object asset", "Container", "Graph", "Shared variables"] {
        if kind != "Animation" {
            driver.new_asset(kind, "Thing");
        }
        driver.click(&format!("Assets/{kind}/Thing"));
        driver.fill("Inspector/Name", "Other");
        driver.ctrl(SAVE);
        assert_eq!(driver.bytes_on_disk().len(), 5, "with the settings, the scene and the two for git");
        driver.right_click(&format!("Assets/{kind}/Other"));
        driver.click(&format!("Assets/{kind}/Menu/Delete"));
    }
    driver.ctrl(SAVE);
    assert_eq!(driver.bytes_on_disk().len(), 4);
}

#[test]
fn a_project_with_a_broken_file_opens_and_shows_the_problem() {
    let driver = Driver::with_scene("[[objects]]\nid = \"hero\"", &[("broken.graph.toml", "id = [")]);
    assert!(driver.shows("Console/Problem") && driver.shows("Scene/hero"));
}

#[test]
fn an_editor_that_is_left_alone_goes_idle_unless_it_plays() {
    let mut driver = Driver::with_files(&[]);
    driver.hover("Menu/Play");
    assert!(!driver.editor.is_idle());
    driver.frames(30);
    assert!(driver.editor.is_idle() && driver.shows("Menu/Tooltip"));
    driver.click("Menu/Play");
    driver.frames(30);
    assert!(!driver.editor.is_idle());
}

#[test]
fn however_slow_its_frames_are_a_project_is_laid_out_before_the_editor_goes_idle() {
    let mut driver = Driver::on_start_screen();
    driver.frames(40);
    driver.editor.open(Project::create(&driver.folder()).unwrap());
    while !driver.editor.is_idle() {
        driver.editor.frame(Duration::from_secs(1), driver.size, None);
    }
    assert_eq!(driver.text("Tabs/Scene"), "shown");
}

#[test]
fn a_window_without_room_does_no_harm() {
    let mut driver = Driver::with_files(&[]);
    driver.new_asset("Graph", "Mover");
    for tab in ["Tabs/Scene", "Tabs/Graph", "Tabs/Game"] {
        driver.click(tab);
        for size in [[0, 0], [1, 1], [90, 70], [1920, 1080]] {
            driver.size = size;
            driver.frames(3);
        }
        driver.choose("Menu/View", "Reset layout");
        driver.frames(3);
    }
    assert_eq!(driver.text("Tabs/Scene"), "shown");
}
