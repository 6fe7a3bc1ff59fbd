//! Clicks, drags and types at random.

use glam::Vec2;
use sdl2::mouse::MouseButton;
use spindle_formats::Documents;
use spindle_formats::text::Kind;
use spindle_graph_compiler::compile;
use spindle_project::Project;
use spindle_test_kit::{Sketch, seeds};

use crate::driver::{DELETE, Driver, ENTER, ESCAPE, REDO, SPACE, UNDO};

const FILES: &[(&str, &str)] = &[
    (
        "a.graph.toml",
        "id = \"a\"\nvariables.n.type = \"int\"\nnodes.t = { type = \"on_tick\", then.out = \"l\" }\nnodes.l.type = \"log\"\nnodes.s.type = \"add\"\nnodes.r.type = \"reroute\"\ncomments.c.text = \"Why\"\nframes.f = {}",
    ),
    ("b.object.toml", "id = \"b\"\nbox = {}\nbehaviors.a = {}"),
    ("c.container.toml", "id = \"c\"\n[[objects]]\nid = \"part\"\nasset = \"b\""),
    ("d.record.toml", "id = 'd'\nfields.e.type = 'list<e>'\nfields.m.type = 'map<text, vec2>'"),
    ("e.enum.toml", "id = 'e'\nvalues = ['one', 'two']"),
    ("f.table.toml", "id = 'f'\nrecord = 'd'\nrows.r.e = ['two']"),
    ("g.machine.toml", "id = 'g'\nstart = 'p'\nstates = ['p', 'q']\ntransitions.t = { to = 'q', after = 1 }"),
    (
        "h.animation.toml",
        "id = 'h'\nclip.frames = [0, 1]\nrows.r = { property = 'position', keys = [{ time = 0, value = [0, 0] }] }",
    ),
    ("i.tileset.toml", "id = 'i'\nimage = 'i.png'\ntiles.0.terrain = 'rock'"),
    ("j.tilemap.toml", "id = 'j'\ntile_sets = ['i']\ncell_size = [16, 16]\nrows.0 = '0 1'"),
    ("k.variables.toml", "id = 'k'\nvariables.all = { type = 'list<d>', saved = true }\nvariables.r.type = 'row<f>'"),
    ("l.message.toml", "id = 'l'\nfields.e.type = 'e'"),
    (
        "m.graph.toml",
        "id = 'm'\nfunctions.u = { inputs.i.type = 'int', outputs.o.type = 'e' }\nmachines.w.states = ['p', 'q']
        nodes.t = { type = 'on_message', message = 'l', then.out = 'c' }\nnodes.c = { type = 'call', function = 'u' }
        nodes.b = { type = 'on_call', function = 'u', then.out = 'r' }\nnodes.r.type = 'return'
        nodes.s = { type = 'send', message = 'l', from.e = 'c.o' }\nnodes.v = { type = 'get_variable', variable = 'k.all' }",
    ),
];
const OBJECTS: &str =
    "[[objects]]\nid = 'x'\nasset = 'c'\n[[objects]]\nid = 'y'\ntiles.map = 'j'\ncolliders.main.shape = 'polygon'";

/// Each seed begins at one of these, and mostly stays in the tab beside it and in the inspector.
const BEGINNINGS: [(&[&str], &str); 15] = [
    (&[], ""),
    (&["Assets/Graph/a"], "Graph"),
    (&["Assets/Table/f", "Assets/Record/d"], "Asset/"),
    (&["Assets/Machine/g"], "Asset/"),
    (&["Assets/Animation/h"], "Asset/"),
    (&["Assets/Tile set/i"], "Asset/"),
    (&["Assets/Tile map/j"], "Assets/"),
    (&["Hierarchy/y", "Scene/Tools/Paint*"], "Scene"),
    (&["Hierarchy/y", "Scene/Tools/Shapes*"], "Scene"),
    (&["Assets/Graph/m"], "Graph"),
    (&["Assets/Enum/e"], "Inspector"),
    (&["Assets/Shared variables/k"], "Inspector"),
    (&["Assets/Message/l"], "Inspector"),
    (&["Assets/Container/c"], "Hierarchy"),
    (&["Hierarchy/x"], "Hierarchy"),
];

#[test]
fn whatever_is_done_saves_as_it_is_and_can_all_be_undone() {
    let (sketch, mut idle) = (Sketch::new(), 0);
    for (tried, seed) in seeds(BEGINNINGS.len() as u64).enumerate() {
        let (clicks, tab) = BEGINNINGS[seed as usize % BEGINNINGS.len()];
        let mut driver = Driver::with_scene(OBJECTS, FILES);
        driver.add_image("i.png", [2, 2]);
        driver.reopen();
        clicks.iter().for_each(|it| driver.click(it));
        let (first, first_bytes) = (driver.documents().clone(), driver.bytes_on_disk());
        let mut random = fastrand::Rng::with_seed(seed);
        fastrand::seed(seed);
        for step in 0..250 {
            let before = driver.documents().clone();
            act(&mut driver, &mut random, tab);
            assert_can_be_written(driver.documents(), &before, &format!("seed {seed}, step {step}"));
        }
        (0..4).for_each(|_| driver.press(ESCAPE));
        // After edits during Play, Escape opens the question whether to keep them, and closes it again.
        if driver.editor.run().is_some() {
            if !driver.shows("Dialog/Keep these") {
                driver.press(ESCAPE);
            }
            driver.click("Dialog/Keep these");
        }

        let last = driver.documents().clone();
        // Now and then a seed undoes all that it has changed. If many end so, the monkey no longer reaches the editor.
        idle += usize::from(last == first);
        assert!(idle <= tried / 20, "seed {seed}");
        let mut steps = 0;
        while driver.project().undo_name().is_some() {
            let revision = driver.project().revision();
            driver.ctrl(UNDO);
            assert_ne!(driver.project().revision(), revision, "seed {seed}");
            steps += 1;
        }
        driver.saved("spindle.toml");
        assert_eq!((driver.documents(), driver.bytes_on_disk()), (&first, first_bytes), "seed {seed}");

        (0..steps).for_each(|_| driver.ctrl(REDO));
        driver.saved("spindle.toml");
        let reopened = Project::open(&driver.folder()).unwrap();
        assert_eq!([driver.documents(), reopened.documents()], [&last; 2], "seed {seed}");
        // Documents can be equal though their keys lie in another order.
        let [now, then] = [reopened.documents(), &last].map(|it| compile(it, sketch.library()).pack);
        assert!(now.to_bytes() == then.to_bytes(), "seed {seed}");
        assert_eq!(reopened.documents().fingerprint(), last.fingerprint(), "seed {seed}");
    }
}

/// What is done later may hide a document that its file could not say.
fn assert_can_be_written(documents: &Documents, before: &Documents, when: &str) {
    for file in documents.changed_files(before) {
        let Some((kind, table)) = Kind::of(&file).and_then(|it| Some((it, it.table(documents, &file)?))) else {
            continue;
        };
        let (text, mut read) = (kind.write(&table), documents.clone());
        let problems = kind.read(&file, &text, &mut read);
        assert!(problems.is_ok() && read.changed_files(documents).is_empty(), "{when}: {problems:?} in\n{text}");
    }
}

fn act(driver: &mut Driver, random: &mut fastrand::Rng, tab: &str) {
    // These would close the project, resize the interface, read outside files, or cover the rest with a dragged tab.
    let mut widgets = driver.editor.widgets();
    widgets.retain(|widget| {
        !["Menu/File", "Menu/View", "Menu/Help", "Assets/Import", "Menu/State", "Status", "Tabs"]
            .iter()
            .any(|it| widget.path.starts_with(it))
    });
    if random.u8(..30) > 0 && widgets.iter().any(|it| it.path.starts_with(tab)) {
        widgets.retain(|it| [tab, "Inspector", "Assets/Dialog"].iter().any(|start| it.path.starts_with(start)));
    }
    let mut somewhere = || random.choice(&widgets).unwrap().rect.center();
    let (here, there) = (somewhere(), somewhere());
    driver.move_to(here);
    match random.u8(..13) {
        0..6 => driver.click_here(MouseButton::Left),
        6 | 7 => driver.click_here(MouseButton::Right),
        8 => driver.drag_by(MouseButton::Left, if random.bool() { there - here } else { Vec2::splat(30.0) }),
        9 => driver.type_text(random.choice(["7", "-1e999", "1e300", "a##b", "{x}", "%s%n", "é/..", "\""]).unwrap()),
        10 => driver.press(random.choice([ENTER, ESCAPE, DELETE, SPACE]).unwrap()),
        11 => driver.shortcut(random.choice(["A", "C", "D", "V", "X", "Z"]).unwrap()),
        _ => driver.wheel(random.i32(-3..=3)),
    }
}
