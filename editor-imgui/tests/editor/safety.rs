//! No work is lost: after a crash, or when files change outside the editor.

use std::fs;

use sdl2::event::Event;

use crate::driver::{Driver, UNDO};

const SCENE: &str = "scenes/main.scene.toml";
const OBJECTS: &str = "[[objects]]\nid = \"hero\"\nrotation = 1\n[[objects]]\nid = \"goal\"\nrotation = 2\n";

fn with_hero_turned() -> Driver {
    let mut driver = Driver::with_scene(OBJECTS, &[]);
    driver.click("Hierarchy/hero");
    driver.fill("Inspector/Rotation", "45");
    driver
}

fn change_outside(driver: &mut Driver, old: &str, new: &str) {
    let text = fs::read_to_string(driver.folder().join(SCENE)).unwrap();
    fs::write(driver.folder().join(SCENE), text.replace(old, new)).unwrap();
}

fn rotations(driver: &Driver) -> Vec<f64> {
    driver.documents().scenes[SCENE].objects.iter().filter_map(|it| it.values.get(&["rotation"])?.as_number()).collect()
}

/// Opens the project anew, with no chance for the editor to ask or to tidy up.
fn crash(driver: &mut Driver) {
    while !driver.editor.is_idle() {
        driver.frames(1);
    }
    driver.reopen();
}

#[test]
fn unsaved_work_comes_back_after_a_crash_beside_what_has_changed_since() {
    let mut driver = with_hero_turned();
    driver.new_asset("Graph", "Greeter");
    let on_disk = driver.bytes_on_disk();
    crash(&mut driver);
    assert_eq!((rotations(&driver), driver.bytes_on_disk()), (vec![45.0, 2.0], on_disk));
    assert!(driver.shows("Assets/Graph/Greeter") && driver.text("Status/Notice").contains("unsaved work"));

    change_outside(&mut driver, "rotation = 2", "rotation = 22");
    driver.reopen();
    assert_eq!(rotations(&driver), [45.0, 22.0]);
    driver.ctrl(UNDO);
    crash(&mut driver);
    assert_eq!((rotations(&driver), driver.project().undo_name()), (vec![1.0, 22.0], None));
}

#[test]
fn work_that_was_saved_or_discarded_does_not_come_back() {
    let mut driver = with_hero_turned();
    driver.saved(SCENE);
    change_outside(&mut driver, "rotation = 45", "rotation = 1");
    driver.reopen();
    assert_eq!(rotations(&driver), [1.0, 2.0]);

    driver.click("Hierarchy/hero");
    driver.fill("Inspector/Rotation", "90");
    driver.choose("Menu/File", "Close project");
    driver.click("Dialog/Discard");
    driver.reopen();
    assert_eq!(rotations(&driver), [1.0, 2.0]);
}

#[test]
fn a_change_outside_is_merged_with_unsaved_edits_and_a_new_image_shows() {
    let mut driver = with_hero_turned();
    change_outside(&mut driver, "rotation = 2", "rotation = 22 # by a colleague");
    driver.add_image("hero.png", [1, 1]);
    assert_eq!(rotations(&driver), [45.0, 22.0]);
    assert!(driver.shows("Assets/Media/hero.png"));
    driver.add_image("hero.png", [2, 1]);
    assert_eq!(*driver.documents().media["hero.png"], *fs::read(driver.folder().join("hero.png")).unwrap());
    assert!(driver.saved(SCENE).contains("rotation = 22 # by a colleague"));
    let step = driver.project().revision();
    driver.wait();
    assert_eq!((driver.project().revision(), driver.project().is_modified()), (step, false));

    fs::remove_file(driver.folder().join("hero.png")).unwrap();
    driver.wait();
    assert!(!driver.shows("Assets/Media/hero.png"));
}

#[test]
fn a_clash_asks_also_when_it_is_a_save_that_finds_it() {
    for (answer, expected) in [("Keep my edits", 45.0), ("Take the files", 11.0)] {
        let mut driver = with_hero_turned();
        change_outside(&mut driver, "rotation = 1\n", "rotation = 11\n");
        assert!(driver.saved(SCENE).contains("rotation = 11"));
        assert_eq!(driver.texts("Dialog/Clash"), [format!("{SCENE}: objects.hero.rotation")]);
        driver.screenshot("clash");
        driver.click(&format!("Dialog/{answer}"));
        assert_eq!(rotations(&driver), [expected, 2.0]);
        assert!(driver.saved(SCENE).contains(&format!("rotation = {expected}\n")));
    }
}

#[test]
fn a_file_that_breaks_outside_shows_as_a_problem_until_it_is_mended() {
    let mut driver = Driver::with_scene(OBJECTS, &[]);
    change_outside(&mut driver, "rotation = 2", "<<<<<<< HEAD");
    driver.wait();
    assert!(driver.shows("Console/Problem") && !driver.project().is_modified());
    change_outside(&mut driver, "<<<<<<< HEAD", "rotation = 3");
    driver.wait();
    assert_eq!((driver.problems(), rotations(&driver)), (vec![], vec![1.0, 3.0]));
}

#[test]
fn a_dropped_file_is_imported_as_one_step_and_a_damaged_one_changes_nothing() {
    let mut driver = Driver::with_files(&[]);
    let drop_file = |driver: &mut Driver, name: &str, text: &str| {
        let path = driver.home.path().join(name);
        fs::write(&path, text).unwrap();
        driver.send(Event::DropFile { timestamp: 0, window_id: 0, filename: path.to_str().unwrap().into() });
    };
    drop_file(&mut driver, "broken.png", "no image");
    assert!(driver.text("Status/Notice").contains("broken.png") && !driver.project().is_modified());
    drop_file(&mut driver, "items.csv", "id,price\nsword,10\n");
    assert_eq!(driver.text("Asset/sword/price"), "10");
    driver.ctrl(UNDO);
    assert!(!driver.project().is_modified());

    driver.click("Assets/Import");
    driver.click("Dialog/Up");
    driver.screenshot("import");
    driver.click("Dialog/Folders/items.csv");
    assert!(driver.shows("Assets/Table/items"));
}

#[test]
fn a_question_waits_until_the_one_before_is_answered() {
    let mut driver = with_hero_turned();
    driver.choose("Assets/New", "Graph");
    driver.send(Event::Quit { timestamp: 0 });
    change_outside(&mut driver, "rotation = 1\n", "rotation = 11\n");
    driver.click("Assets/Dialog/Cancel");
    driver.wait();
    driver.click("Dialog/Keep my edits");
    driver.frames(3);
    driver.click("Dialog/Save");
    assert!(driver.editor.has_quit());
    assert!(fs::read_to_string(driver.folder().join(SCENE)).unwrap().contains("rotation = 45"));
}
