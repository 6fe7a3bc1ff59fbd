//! Random trees of elements, cameras and listeners to the pointer, which graphs change now and then.

use fastrand::Rng;
use spindle_runtime::InputEvent;

use super::sketch;

const DEEDS: &[&str] = &[
    "destroy(a)",
    r#"set_parent(spawn("row"), a)"#,
    r#"set_parent(spawn("picture"), a)"#,
    "set_parent(a, me)",
    "set_parent(me)",
    "a.enabled = !a.enabled",
    "a.visible = !a.visible",
    "a.on_screen = !a.on_screen",
    "a.position += [9, -3]",
    "me.position = [0, 0]",
    "teleport(a, [90, 90])",
    "a.rotation += 50",
    "a.scale = a.scale * -1.5",
    "a.z = 3 - a.z",
    "a.ui_menu = !a.ui_menu",
    "a.ui_size += [9, 9]",
    r#"a.label_text = "{time().ticks} ticks have gone by""#,
    "a.box_size += [7, 0]",
    "set_shape_points(a, make_list([0, 0], make_vec2(time().ticks, 0), [0, 40]))",
    "a.camera_priority = time().ticks % 3",
    "a.camera_target = me",
    "a.camera_smoothing = 0.01 - a.camera_smoothing",
    "set_time_scale(time().ticks % 2)",
    r#"if time().ticks % 3 == 0 { load_scene("a"); }"#,
    "save_checkpoint()",
    "if time().ticks % 4 == 0 { restore_checkpoint(); }",
];
const KINDS: &[&str] = &[
    "panel = {}; layout = {}",
    "layout.direction = 'row'; ui.anchor = 'top_left'",
    "button.text = 'Go'",
    "button = {}; ui = { anchor = 'top_left', menu = true }",
    "label.text = 'Hello'",
    "box.size = [90, 90]",
    "shape.kind = 'polygon'",
    "camera = {}",
    "camera = { smoothing = 0.01, priority = 1 }",
    "box.size = [40, 40]",
    "z = 0",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// In a debug build, each tick checks what it knows of the objects that it passes over against a fresh look at all.
#[test]
fn what_is_passed_over_is_as_a_fresh_look_would_find_it() {
    let mut lines = 0;
    for seed in spindle_test_kit::seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let deeds = [7, 11, 13, 17, 19].map(|it| format!("if time().ticks % {it} == 1 {{ {}; }}", pick(rng, DEEDS)));
        let objects = Vec::from_iter((0..14).map(|index| {
            let place = [rng.i32(0..60), rng.i32(0..60)];
            let mut keys = vec![format!("o{index}: position = {place:?}; {}", pick(rng, KINDS))];
            keys.extend((rng.u8(..4) == 0).then(|| format!("behaviors.g.with.a = 'o{}'", rng.u32(..14))));
            keys.extend(rng.bool().then(|| "behaviors.spot = {}".to_owned()));
            keys.extend((index > 0 && rng.bool()).then(|| format!("parent = 'o{}'", rng.usize(..index))));
            keys.extend((rng.u8(..6) == 0).then(|| "keep_on_scene_load = true".to_owned()));
            keys.join("; ")
        }));
        let mut sketch = sketch(&format!("on_tick(|| {{ {} }});", deeds.concat()), &objects);
        sketch.graph("spot", "on_hover.entered(|| log(me)); on_pointer.clicked(|| log(me));");
        sketch.asset("row", "button.text = 'More'").asset("picture", "box = {}");
        let mut play = sketch.play().ignoring_problems();
        for _ in 0..12 {
            let point = [0; 2].map(|_| rng.f32() * 90.0);
            match rng.u8(..5) {
                0 => play.click(point),
                1 => play.input(InputEvent::Visible { min: point, max: [960.0, 540.0] }),
                _ => play.point(point),
            };
            lines += play.ticks(9).len();
        }
    }
    assert!(lines > 20, "the pointer has met only {lines} objects");
}
