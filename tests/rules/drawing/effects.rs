//! Flashes, fades and shakes.

use super::*;

#[test]
fn a_flash_lies_over_all_below_its_object_and_fades_away() {
    let objects = [
        "top: behaviors.g = {}",
        "s: parent = 'top'; sprite.image = 'sheet.png'",
        "b: parent = 'top'; box.color = '#000000'",
        "other: box = {}",
    ];
    let mut play = play(r##"on_start(|| flash(me, "#ff0000", 0.1));"##, &objects);
    let looks = |quads: Vec<Quad>| (quads[0].accent[3], quads[1].color, quads[2].color);
    assert_eq!(looks(after(&mut play, 1)), (255, [255, 0, 0, 255], [255; 4]));
    assert_eq!(looks(after(&mut play, 2)), (170, [170, 0, 0, 255], [255; 4]));
    assert_eq!(looks(after(&mut play, 4)), (0, [0, 0, 0, 255], [255; 4]));
}

#[test]
fn a_fade_covers_all_goes_on_through_a_pause_and_a_swap_and_ends_with_a_restart() {
    let script =
        r##"on_start(|| { fade_screen("#0000ff", 0.8, 0.1); pause_game(true); wait(0.2); load_scene("b"); });"##;
    let mut sketch =
        sketch("", script, &["hud: on_screen = true; runs_while_paused = true; box = {}; behaviors.g = {}"]);
    sketch.graph("again", "on_start(|| { wait(0.1); restart_game(); });");
    let mut play = sketch.scene("b", &["it: behaviors.again = {}"]).play();
    assert_eq!(opacities(&quads(&play)), [255]);
    let cover = after(&mut play, 3)[1];
    assert_eq!((cover.color, cover.corners[0], cover.corners[3]), ([0, 0, 255, 102], [0.0; 2], [200.0, 100.0]));
    assert_eq!(opacities(&half_way(&mut play)), [255, 119]);
    assert_eq!((opacities(&after(&mut play, 10)), play.run.scene()), (vec![204], "b"));
    assert_eq!((opacities(&after(&mut play, 4)), play.run.scene()), (vec![255], "a"));
}

#[test]
fn a_fade_to_clear_begins_where_the_last_is_and_keeps_its_color() {
    let script = r##"on_start(|| { fade_screen("#ff0000", seconds = 0); fade_screen(opacity = 0, seconds = 0.1); });"##;
    let mut play = play(script, &["it: behaviors.g = {}"]);
    assert_eq!([quads(&play)[0].color, after(&mut play, 2)[0].color], [[255, 0, 0, 255], [255, 0, 0, 170]]);
    assert_eq!(after(&mut play, 4), []);
}

#[test]
fn the_screens_flash_is_in_front_of_its_fade_and_leaves_that_alone() {
    let mut play =
        play("on_start(|| { flash_screen(seconds = 0.1); fade_screen(seconds = 0); });", &["it: behaviors.g = {}"]);
    assert_eq!(
        Vec::from_iter(after(&mut play, 2).iter().map(|quad| quad.color)),
        [[0, 0, 0, 255], [255, 255, 255, 170]]
    );
    assert_eq!(opacities(&after(&mut play, 4)), [255]);
}

#[test]
fn a_shake_moves_the_world_within_its_strength_and_neither_the_screen_nor_what_graphs_see() {
    let script =
        "on_start(|| { shake_camera(10, 0.5); shake_camera(1, 9); }); on_tick(|| log(world_to_screen([100, 50])));";
    let objects =
        ["eye: position = [100, 50]; camera.zoom = 4; box = {}; behaviors.g = {}", "hud: on_screen = true; box = {}"];
    let mut play = play(script, &objects);
    let mut furthest = 0.0_f32;
    for tick in 1..=30 {
        assert_eq!(play.ticks(1), ["(100, 50)"]);
        let [[x, y], hud] = centers(&quads(&play))[..] else { panic!("not two quads") };
        let off = (x - 100.0).abs().max((y - 50.0).abs());
        assert!(off <= (30 - tick) as f32 / 3.0 && hud == [0.0; 2], "{off} in tick {tick}");
        furthest = furthest.max(off);
    }
    assert!(furthest > 4.0, "{furthest}");
}

#[test]
fn a_shake_ends_with_its_scene() {
    let mut sketch =
        sketch("", r#"on_start(|| { shake_camera(50, 9); load_scene("b"); });"#, &["it: behaviors.g = {}"]);
    assert_eq!(centers(&after(&mut sketch.scene("b", &["it: box = {}"]).play(), 2)), [[0.0; 2]]);
}
