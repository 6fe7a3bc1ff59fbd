//! What a camera follows and shows.

use spindle_formats::Datum;
use spindle_formats::drawing::Scaling;
use spindle_formats::schema::Property;
use spindle_runtime::{Placement, View};

use super::*;

/// A hero at (500, 500) with the behavior, whose `a` is a camera with these keys that follows it.
fn following(keys: &str, script: &str) -> Sketch {
    let hero = "hero: position = [500, 500]; box = {}; keep_on_scene_load = true; behaviors.g.with.a = 'eye'";
    sketch("", script, &[hero, &format!("eye: keep_on_scene_load = true; camera = {{ target = 'hero', {keys} }}")])
}

fn center(play: &Play) -> [f32; 2] {
    ((View::of(&play.run).center * 100.0).round() / 100.0).into()
}

/// The x of the view's center after each of some ticks.
fn way<const TICKS: usize>(play: &mut Play) -> [f32; TICKS] {
    [(); TICKS].map(|()| {
        play.ticks(1);
        center(play)[0]
    })
}

const LEAP: &str = "if time().ticks == 1 { me.position += [100, 0]; }";

#[test]
fn a_camera_is_at_its_target_from_the_start_and_takes_its_own_object_along() {
    let mut play = following("offset = [0, -20]", "on_late_tick(|| me.position += [10, 0]);").play();
    assert_eq!((center(&play), play.get("eye", Property::Position)), ([500.0, 480.0], Datum::Vec2([500.0, 500.0])));
    assert_eq!(way(&mut play), [510.0, 520.0]);
    assert_eq!(play.get("eye", Property::Position), Datum::Vec2([520.0, 500.0]));
    assert_eq!(centers(&half_way(&mut play)), [[100.0, 70.0]]);
}

#[test]
fn smoothing_catches_up_by_the_same_part_in_each_second_at_any_tick_rate() {
    for ticks in [30, 120] {
        let mut sketch = following("smoothing = 1", &format!("on_tick(|| {LEAP});"));
        let mut play = sketch.settings(&format!("time.ticks_per_second = {ticks}")).play();
        play.ticks(ticks);
        assert_eq!(center(&play), [563.21, 500.0]);
    }
}

#[test]
fn within_the_dead_zone_the_target_moves_alone() {
    let script = "on_tick(|| if time().ticks <= 4 { me.position += [10, 0]; } else { me.position -= [20, 0]; });";
    assert_eq!(
        way(&mut following("dead_zone = [50, 0]", script).play()),
        [500.0, 500.0, 505.0, 515.0, 515.0, 515.0, 505.0]
    );
}

#[test]
fn nothing_beyond_the_bounds_is_shown_and_bounds_that_are_too_small_are_centered() {
    for (keys, expected) in [
        ("bounds_size = [550, 1000]", [450.0, 500.0]),
        ("bounds_size = [550, 510], zoom = 2", [500.0, 485.0]),
        ("bounds_corner = [600, 900], bounds_size = [1000, 0]", [700.0, 500.0]),
        ("bounds_corner = [10, 10], bounds_size = [100, 40], smoothing = 1", [60.0, 30.0]),
    ] {
        let mut play = following(keys, "").play();
        assert_eq!(center(&play), expected, "{keys}");
        play.ticks(2);
        assert_eq!(center(&play), expected, "{keys}");
    }
    let turned = play("", &["eye: rotation = 90; camera.bounds_size = [1000, 1000]"]);
    assert_eq!(center(&turned), [50.0, 100.0]);
}

#[test]
fn a_camera_on_or_below_the_hero_lags_without_moving_it() {
    let hero = "hero: position = [500, 500]; behaviors.g = {}";
    let scenes = [
        vec![format!("{hero}; camera.dead_zone = [40, 40]")],
        vec![hero.into(), "eye: parent = 'hero'; camera.dead_zone = [40, 40]".into()],
    ];
    for objects in scenes {
        let mut play = sketch("", &format!("on_tick(|| {LEAP});"), &objects).play();
        assert_eq!((way(&mut play), play.get("hero", Property::Position)), ([580.0; 2], Datum::Vec2([600.0, 500.0])));
    }
}

#[test]
fn nothing_is_smoothed_or_interpolated_across_a_teleport_a_spawn_or_a_swap() {
    for (what, expected) in [
        ("teleport(me, [900, 500]);", 900.0),
        ("teleport(a, [0, 0]);", 600.0),
        (r#"a.camera_target = spawn("thing", [900, 500]);"#, 900.0),
        (r#"load_scene("b");"#, 600.0),
    ] {
        let script = format!("on_tick(|| {{ {LEAP} if time().ticks == 3 {{ {what} }} }});");
        let mut sketch = following("smoothing = 1, dead_zone = [8, 8]", &script);
        let mut play = sketch.asset("thing", "box = {}").scene("b", &["rock"]).play();
        assert!(way::<2>(&mut play).iter().all(|x| (501.0..510.0).contains(x)));
        assert_eq!(centers(&half_way(&mut play)), [[100.0, 50.0]], "{what}");
        assert_eq!((center(&play)[0], way(&mut play)), (expected, [expected]), "{what}");
    }
}

#[test]
fn a_smooth_camera_glides_to_another_target_stays_when_that_goes_and_waits_in_a_pause() {
    let script = "on_tick(|| {
        if time().ticks == 1 { me.camera_target = a; log(me.camera_target); }
        if time().ticks == 2 { pause_game(true); }
    });";
    let objects = ["eye: camera.smoothing = 0.05; behaviors.g.with.a = 'far'", "far: position = [100, 0]"];
    let mut paused = play(script, &objects);
    assert_eq!(paused.ticks(1), ["far"]);
    assert_eq!((center(&paused)[0], way(&mut paused)), (28.35, [48.66; 3]));

    let mut bereft = play(&script.replace("pause_game(true);", "destroy(a);"), &objects);
    assert_eq!(way(&mut bereft), [28.35; 4]);
}

#[test]
fn a_scenes_camera_follows_the_traveller_that_stands_in_for_its_target() {
    let mut sketch = sketch("", r#"on_start(|| load_scene("b"));"#, &["me: asset = 'hero'; position = [7, 8]"]);
    sketch.asset("hero", "keep_on_scene_load = true; behaviors.g = {}");
    let mut play = sketch.scene("b", &["eye: camera.target = 'double'", "double: asset = 'hero'"]).play();
    play.ticks(1);
    assert_eq!(center(&play), [7.0, 8.0]);
}

#[test]
fn graphs_convert_between_the_screen_and_the_world_as_the_picture_does() {
    let script = "on_start(|| {
        log(world_to_screen([1010, 500])); log(screen_to_world([100, 30])); log(screen_size());
        log(camera_view()); log(camera_view().size); log(camera_view().top_left); log(camera_view().camera);
    });";
    let objects = [
        "eye: position = [1000, 500]; rotation = 90; camera.zoom = 2; behaviors.g = {}",
        "it: position = [1010, 500]; box = {}",
    ];
    let mut turned = play(script, &objects);
    assert_eq!(
        turned.ticks(0),
        ["(100, 30)", "(1010, 500)", "(200, 100)", "(1000, 500)", "(50, 100)", "(975, 450)", "eye"]
    );
    assert_eq!(centers(&quads(&turned)), [[100.0, 30.0]]);
    let without = ["(1010, 500)", "(100, 30)", "(200, 100)", "(100, 50)", "(200, 100)", "(0, 0)", "none"];
    assert_eq!(play(script, &["it: behaviors.g = {}"]).ticks(0), without);
}

#[test]
fn an_object_is_in_view_while_any_of_it_is_on_the_screen_or_within_the_margin() {
    for (keys, expected) in [
        ("position = [1100, 0]", "true true"),
        ("position = [1105, 0]", "false true"),
        ("position = [1111, 0]", "false false"),
        ("position = [1115, 0]; box = {}", "true true"),
        ("position = [10, 10]; on_screen = true", "true true"),
    ] {
        let objects = ["eye: position = [1000, 0]; camera = {}", &format!("it: behaviors.g = {{}}; {keys}")];
        let lines = play("on_start(|| { log(is_in_view(me)); log(is_in_view(me, 10)); });", &objects).ticks(0);
        assert_eq!(lines.join(" "), expected, "{keys}");
    }
}

#[test]
fn the_screen_is_fitted_filled_or_enlarged_by_whole_pixels() {
    for (scaling, window, expected) in [
        (Scaling::Fit, [1000, 900], [0.0, 200.0, 1000.0, 500.0]),
        (Scaling::Fill, [1000, 900], [-400.0, 0.0, 1800.0, 900.0]),
        (Scaling::WholePixels, [999, 900], [99.0, 250.0, 800.0, 400.0]),
        (Scaling::WholePixels, [100, 100], [0.0, 25.0, 100.0, 50.0]),
    ] {
        let placement = Placement::new(glam::Vec2::new(200.0, 100.0), window, scaling);
        assert_eq!([placement.corner, placement.size].map(<[f32; 2]>::from).concat(), expected);
        assert_eq!(placement.to_screen(placement.corner + placement.size / 2.0).to_array(), [100.0, 50.0]);
    }
}

#[test]
fn what_a_project_says_of_its_window_and_its_drawing_is_written_back_as_it_was_read() {
    let text = "format = 1\nname = \"\"\n\n[window]\nscale = 16\nscaling = \"whole_pixels\"\nfullscreen = true\n\n\
                [drawing]\nfilter = \"smooth\"\n\n[drawing.filters]\n\"a b.png\" = \"nearest\"\n\n\
                [[drawing.layers]]\nid = \"far\"\nparallax = [0.5, 0]\ny_sort = true\n";
    let (file, mut documents) = ("spindle.toml", spindle_formats::Documents::default());
    let kind = spindle_formats::text::Kind::of(file).unwrap();
    assert_eq!(kind.read(file, text, &mut documents).unwrap(), []);
    assert_eq!(kind.write(&kind.table(&documents, file).unwrap()), text);
    assert_eq!(documents.settings.opening_size(), [15_360, 8640]);
    let mistaken = text.replace("16", "17").replace("nearest", "sharp");
    assert_eq!(kind.read(file, &mistaken, &mut documents).unwrap().len(), 2);
}

#[test]
fn a_wish_for_fullscreen_leaves_the_run_once_and_changes_nothing_in_it() {
    let mut plays =
        ["true", "false"].map(|wish| play(&format!("on_start(|| set_fullscreen({wish}));"), &["it: behaviors.g = {}"]));
    assert_eq!(plays[0].run.state_hash(), plays[1].run.state_hash());
    assert_eq!([0, 0, 1].map(|which| plays[which].run.fullscreen_command()), [Some(true), None, Some(false)]);
}

#[test]
fn a_camera_that_has_long_been_still_goes_along_at_once_with_the_camera_above_it() {
    let objects = [
        "hero: position = [500, 500]; behaviors.g = {}",
        "eye: camera.target = 'hero'",
        "lens: parent = 'eye'; camera = { priority = 1, dead_zone = [20, 20] }",
    ];
    let mut play = sketch("", r#"on_key.pressed(key = "a", || me.position += [100, 0]);"#, &objects).play();
    play.ticks(9);
    let [before, _] = center(&play);
    assert_eq!(way(play.tap("a")), [before + 90.0]);
}
