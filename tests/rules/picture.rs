//! What is drawn, in which order, and where between two ticks.

use spindle_runtime::Picture;
use spindle_test_kit::{Play, Sketch};

/// The width of each box that is drawn after a tick, with where its center is in the view.
fn draw(play: &mut Play, blend: f32) -> Vec<(f32, [f32; 2])> {
    let mut picture = Picture::default();
    picture.capture(&play.run);
    play.ticks(1);
    picture.capture(&play.run);
    picture.draw(&play.run, blend).quads().map(|quad| (quad.size().x, quad.center().into())).collect()
}

#[test]
fn the_screen_then_z_then_world_order_decide_what_is_in_front() {
    let mut play = Sketch::new()
        .scene(
            "a",
            &[
                "hud: on_screen = true; z = -5; box.size = [4, 1]",
                "high: z = 1; box.size = [3, 1]",
                "first: box.size = [1, 1]",
                "second: box.size = [2, 1]",
                "off: enabled = false",
                "below: parent = 'off'; box = {}",
                "far: position = [5000, 0]; box = {}",
            ],
        )
        .play();
    assert_eq!(draw(&mut play, 1.0).iter().map(|&(width, _)| width).collect::<Vec<_>>(), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn movement_is_interpolated_but_not_a_teleport_a_spawn_or_a_swap() {
    let mut sketch = Sketch::new();
    sketch.graph(
        "g",
        r#"on_tick(|| {
        me.position += [10, 0];
        if time().ticks == 2 { teleport(me, [100, 0]); spawn("dot", [50, 50]); }
        if time().ticks == 3 { load_scene("b"); }
    });"#,
    );
    sketch.scene("a", &["x: keep_on_scene_load = true; behaviors.g = {}", "y: parent = 'x'; box.size = [1, 1]"]);
    let mut play = sketch.asset("dot", "box.size = [2, 2]").scene("b", &["rock"]).play();
    assert_eq!(draw(&mut play, 0.25), [(1.0, [2.5, 0.0])]);
    assert_eq!(draw(&mut play, 0.25), [(1.0, [100.0, 0.0]), (2.0, [50.0, 50.0])]);
    assert_eq!(draw(&mut play, 0.25), [(1.0, [110.0, 0.0])]);
    assert_eq!(draw(&mut play, 0.25), [(1.0, [112.5, 0.0])]);
}

#[test]
fn a_scenes_camera_wins_over_a_travelling_one_of_the_same_priority() {
    for (priority, width, center) in [(0, 64.0, [460.0, 270.0]), (1, 32.0, [480.0, 270.0])] {
        let mut sketch = Sketch::new();
        sketch.graph("g", r#"on_start(|| load_scene("b"));"#);
        sketch.scene(
            "a",
            &[format!("x: keep_on_scene_load = true; box = {{}}; camera.priority = {priority}; behaviors.g = {{}}")],
        );
        let mut play = sketch.scene("b", &["eye: position = [10, 0]; camera.zoom = 2"]).play();
        assert_eq!(draw(&mut play, 0.0), [(width, center)]);
    }
}
