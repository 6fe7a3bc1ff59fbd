//! The Export dialog, and the Versions tab.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use sdl2::event::Event;
use spindle_formats::recording::{Beginning, Recorder};
use spindle_formats::shipped;
use spindle_runtime::{Game, Options, Registry, Run};

use crate::driver::{Driver, ENTER, ESCAPE, UNDO};

const GRAPH: &str = "id = 'g'\nnodes.start = { type = 'on_start', then.out = 'say' }\nnodes.say = { type = 'log', with.value = 'first' }";

fn project() -> Driver {
    let driver = Driver::with_scene("[[objects]]\nid = 'x'\nbehaviors.g = {}", &[("g.graph.toml", GRAPH)]);
    driver.add_players();
    driver
}

fn say(driver: &mut Driver, word: &str) {
    driver.click("Assets/Graph/g");
    driver.click("Graph/say");
    driver.fill("Inspector/Node/Value", word);
}

fn keep(driver: &mut Driver, button: &str, words: &str) {
    driver.click("Tabs/Versions");
    driver.click(&format!("Versions/{button}"));
    driver.type_text(words);
    driver.press(ENTER);
}

#[test]
fn the_dialog_exports_beside_the_project_serves_a_preview_and_says_what_is_in_the_way() {
    let mut driver = project();
    driver.shortcut("E");
    let path = driver.export();
    assert!(path.contains("game exports") && driver.text("Dialog/Written").contains(&path));
    assert_eq!(shipped::detach(&fs::read(&path).unwrap()).unwrap().settings.name, "game");

    driver.choose("Dialog/For", "The web");
    driver.export();
    driver.click("Dialog/Serve a preview");
    driver.screenshot("export");
    let address = driver.text("Dialog/Address").replace("http://", "").replace('/', "");
    for (file, expected) in [("", "<title>game</title>"), ("../game/spindle.toml", "404")] {
        let (mut stream, mut answer) = (TcpStream::connect(&address).unwrap(), String::new());
        write!(stream, "GET /{file} HTTP/1.1\r\n\r\n").and_then(|()| stream.read_to_string(&mut answer)).unwrap();
        assert!(answer.contains(expected), "{answer}");
    }

    driver.click("Dialog/Path");
    driver.type_text(driver.folder().to_str().unwrap());
    driver.export();
    while !driver.shows("Dialog/Error") {
        driver.frames(1);
    }
    assert!(driver.text("Dialog/Error").contains("in the way"));
    driver.press(ESCAPE);
    assert!(!driver.shows("Dialog/*"));
}

#[test]
fn a_project_with_errors_is_not_exported() {
    let mut driver = project();
    fs::write(driver.folder().join("bad.graph.toml"), "id = 'bad'\nnodes.a.type = 'nonsense'").unwrap();
    driver.wait();
    driver.choose("Menu/File", "Export the game");
    let path = driver.export();
    assert!(driver.text("Dialog/Error").contains("nonsense") && !fs::exists(path).unwrap());
}

#[test]
fn a_snapshot_shows_what_has_changed_and_a_restore_loses_no_unsaved_work() {
    let mut driver = project();
    keep(&mut driver, "Take a snapshot", "Works");
    assert_eq!(driver.text("Versions/snapshot-1"), "Works");
    let first = driver.documents().clone();
    say(&mut driver, "second");
    driver.saved("g.graph.toml");
    let changes = driver.texts("Versions/Changes/changed");
    assert!(changes[0] == "g.graph.toml" && changes[1].contains("say") && changes[1].contains("second"), "{changes:?}");
    driver.screenshot("versions");

    say(&mut driver, "third");
    let last = driver.documents().clone();
    driver.click("Versions/Restore");
    assert_eq!((driver.documents(), driver.project().is_modified()), (&first, false));
    driver.click("Versions/Delete");
    driver.click("Versions/Dialog/Delete");
    assert!(!driver.shows("Versions/snapshot-1"));
    driver.click("Versions/snapshot-2");
    driver.click("Versions/Restore");
    assert_eq!(driver.documents(), &last);
    driver.ctrl(UNDO);
    assert_eq!(driver.documents(), &first);
}

#[test]
fn a_players_recording_opens_against_its_release_and_the_project_comes_back_untouched() {
    let mut driver = project();
    keep(&mut driver, "Make a release", "The demo");
    say(&mut driver, "second");
    let (edited, on_disk) = (driver.documents().clone(), driver.bytes_on_disk());
    driver.click("Versions/Export");
    let pack = shipped::detach(&fs::read(driver.export()).unwrap()).unwrap();
    driver.press(ESCAPE);

    let beginning = Beginning::new(&pack, "", 0, &<_>::default());
    let mut run = Run::start(&Game::load(pack, &Registry::default()).unwrap(), &Options::of(&beginning)).unwrap();
    let mut recorder = Recorder::new(&beginning, 60, run.state_hash());
    run.tick(&[]);
    recorder.record(&[], || run.state_hash());
    let file = driver.home.path().join("bug.recording");
    fs::write(&file, recorder.finish(run.state_hash())).unwrap();
    driver.send(Event::DropFile { timestamp: 0, window_id: 0, filename: file.to_str().unwrap().into() });
    driver.click("Tabs/Console");
    assert!(driver.text("Menu/State").contains("release-1"));
    assert_eq!(driver.log(), ["first"]);

    say(&mut driver, "third");
    assert!(driver.text("Status/Notice").contains("never changes"));
    driver.choose("Menu/File", "Save");
    driver.click("Menu/Stop");
    assert_eq!((driver.documents(), driver.bytes_on_disk()), (&edited, on_disk));
    driver.click("Tabs/Versions");
    driver.click("Versions/Play");
    assert!(driver.text("Menu/State").starts_with("Playing release-1"));
    driver.reopen();
    assert_eq!(driver.documents(), &edited, "the unsaved work would have outlasted a crash");
}
