//! The editor's frames with a large graph or a large scene open, and the start of Play.

use std::path::Path;
use std::time::Duration;

use sdl2::event::Event;
use sdl2::keyboard::{Keycode, Mod};
use spindle_editor_imgui::{Editor, Home};
use spindle_project::Project;
use spindle_runtime::Registry;
use spindle_test_kit::Sketch;
use tempfile::TempDir;

use crate::timing::{best_of, seconds};

fn frame(editor: &mut Editor) {
    editor.frame(Duration::from_millis(16), [1920, 1080], None);
}

fn send(editor: &mut Editor, event: &Event) {
    editor.handle(event);
    (0..4).for_each(|_| frame(editor));
}

fn press(editor: &mut Editor, key: Keycode, keymod: Mod) {
    let (timestamp, window_id, keycode, scancode, repeat) = (0, 0, Some(key), None, false);
    send(editor, &Event::KeyDown { timestamp, window_id, keycode, scancode, keymod, repeat });
    send(editor, &Event::KeyUp { timestamp, window_id, keycode, scancode, keymod: Mod::NOMOD, repeat });
}

/// Goes to the first thing that the finder has for some words.
fn find(editor: &mut Editor, words: &str) {
    press(editor, Keycode::P, Mod::LCTRLMOD);
    send(editor, &Event::TextInput { timestamp: 0, window_id: 0, text: words.into() });
    press(editor, Keycode::RETURN, Mod::NOMOD);
}

pub(crate) fn run() {
    let folder = TempDir::new().expect("there is a folder for temporary files");
    let [settings, projects, programs] = ["settings", "projects", "programs"].map(|it| folder.path().join(it));
    let home = Home { settings, projects, programs };
    let mut editor = Editor::new(Registry::default(), home);
    let open = |editor: &mut Editor, name: &str, sketch: &Sketch| {
        let mut project = Project::create(&folder.path().join(name)).expect("the folder is new");
        project.edit("Fill", |documents| documents.clone_from(&sketch.documents));
        project.save().expect("the folder takes files");
        editor.open(project);
        (0..8).for_each(|_| frame(editor));
    };
    let report = |what: &str, [time]: [f64; 1]| println!("| {what} | {:.2} |", time * 1e3);
    let frames = |editor: &mut Editor, what: &str| report(what, best_of(200, || [seconds(|| frame(editor))]));
    println!("| work | ms |\n|---|---|");

    let sketch = crate::compile::sketch(2000, 1);
    open(&mut editor, "graph", &sketch);
    find(&mut editor, "on tick");
    frames(&mut editor, "a frame with a graph of 2,000 nodes");
    press(&mut editor, Keycode::F, Mod::NOMOD);
    frames(&mut editor, "the same, zoomed all the way out");

    let mut sketch = Sketch::new();
    let place = |n: u32| format!("o{n}: position = [{}, {}]; box.size = [8, 8]", n % 100 * 10, n / 100 * 10);
    sketch.scene("crowd", &Vec::from_iter((0..10_000).map(place)));
    open(&mut editor, "scene", &sketch);
    find(&mut editor, "o5050");
    frames(&mut editor, "a frame with a scene of 10,000 objects, all in view");
    report("duplicating one of those", best_of(5, || [seconds(|| press(&mut editor, Keycode::D, Mod::LCTRLMOD))]));

    editor.open(Project::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("games/firefly")).expect("the sample opens"));
    let play = || {
        press(&mut editor, Keycode::ESCAPE, Mod::NOMOD);
        let time = seconds(|| press(&mut editor, Keycode::F5, Mod::NOMOD));
        assert!(editor.run().is_some());
        [time]
    };
    report("starting Play for Firefly, with its first frames", best_of(10, play));
}
