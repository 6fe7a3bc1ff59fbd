//! Clicks, drags and types at random.

use glam::Vec2;
use sdl2::mouse::MouseButton;
use spindle_project::Project;

use crate::driver::{DELETE, Driver, ENTER, ESCAPE, SPACE, UNDO};

const FILES: &[(&str, &str)] = &[
    (
        "a.graph.toml",
        "id = \"a\"\nvariables.n.type = \"int\"\nnodes.t = { type = \"on_tick\", then.out = \"l\" }\nnodes.l.type = \"log\"\nnodes.s.type = \"add\"\nnodes.r.type = \"reroute\"\ncomments.c.text = \"Why\"\nframes.f = {}",
    ),
    ("b.object.toml", "id = \"b\"\nbox = {}\nbehaviors.a = {}"),
    ("c.container.toml", "id = \"c\"\n[[objects]]\nid = \"part\"\nasset = \"b\""),
];

#[test]
fn whatever_is_done_saves_as_it_is_and_can_all_be_undone() {
    for seed in 0..3 {
        let mut driver = Driver::with_scene("[[objects]]\nid = \"x\"\nasset = \"c\"\n[[objects]]\nid = \"y\"", FILES);
        let first = driver.documents().clone();
        let mut random = fastrand::Rng::with_seed(seed);
        fastrand::seed(seed);
        (0..250).for_each(|_| act(&mut driver, &mut random));
        (0..4).for_each(|_| driver.press(ESCAPE));

        driver.saved("spindle.toml");
        assert_eq!(Project::open(&driver.folder()).unwrap().documents(), driver.documents(), "seed {seed}");
        assert_ne!(*driver.documents(), first);
        while driver.project().undo_name().is_some() {
            let revision = driver.project().revision();
            driver.ctrl(UNDO);
            assert_ne!(driver.project().revision(), revision);
        }
        assert_eq!(*driver.documents(), first, "seed {seed}");
    }
}

fn act(driver: &mut Driver, random: &mut fastrand::Rng) {
    // The File menu would close the project, and a dragged tab would cover the rest.
    let mut widgets = driver.editor.widgets();
    widgets
        .retain(|widget| !["Menu/File", "Menu/State", "Status", "Tabs"].iter().any(|it| widget.path.starts_with(it)));
    let mut somewhere = || random.choice(&widgets).unwrap().rect.center();
    let (here, there) = (somewhere(), somewhere());
    driver.move_to(here);
    match random.u8(..12) {
        0..6 => driver.click_here(MouseButton::Left),
        6 | 7 => driver.click_here(MouseButton::Right),
        8 => driver.drag_by(MouseButton::Left, if random.bool() { there - here } else { Vec2::splat(30.0) }),
        9 => driver.type_text(random.choice(["7", "-1e999", "a##b", "{x}", "%s%n", "é/..", "\""]).unwrap()),
        10 => driver.press(random.choice([ENTER, ESCAPE, DELETE, SPACE]).unwrap()),
        _ => driver.wheel(random.i32(-3..=3)),
    }
}
