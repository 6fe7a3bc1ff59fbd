//! Where systems meet each other, and the end of a scene.

use fastrand::Rng;
use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_runtime::{Cue, Game, Options, Output, Picture, Run, VoiceId};
use spindle_test_kit::{Play, Sketch};

use super::worlds::{press, random_game, random_input};
use super::{KEPT, TONE, animation};

/// Its top is at y = 100.
const FLOOR: &str = "floor: position = [0, 110]; colliders.main.size = [4000, 20]";

fn sketch(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("g", script);
    sketch.media("tone.flac", TONE);
    sketch
}

#[track_caller]
fn assert_at(play: &Play, name: &str, expected: [f64; 2]) {
    let found = play.object(name).transform().translation;
    assert!(found.distance(expected.into()) < 2.0, "`{name}` is at {found}, and not at {expected:?}");
}

#[test]
fn a_kept_platform_that_is_tweened_or_animated_carries_its_rider_through_loads() {
    for motion in [r#"tween(property = "position", to = [60, 100])"#, r#"play_animation(animation = "lift")"#] {
        for rider in ["dynamic", "character"] {
            let mut sketch = sketch(&format!(
                r#"on_start(|| {{ wait(0.2); {motion}; }}); on_tick(|| if time().ticks % 5 == 0 {{ load_scene("a"); }});"#
            ));
            let keys = "[{ time = 0, value = [0, 100] }, { time = 1, value = [60, 100] }]";
            animation(&mut sketch, "lift", &format!("rows.r = {{ property = 'position', keys = {keys} }}"));
            let platform = "body.kind = 'kinematic'; colliders.main = { size = [200, 20], friction = 9 }";
            let objects = [
                format!("lift: {KEPT}; position = [0, 100]; {platform}; behaviors.g = {{}}"),
                format!(
                    "rider: {KEPT}; position = [0, 74]; body = {{ kind = '{rider}', lock_rotation = true }}; colliders.main.friction = 9"
                ),
            ];
            let mut play = sketch.scene("a", &objects).play();
            play.ticks(120);
            assert_at(&play, "lift", [60.0, 100.0]);
            assert_at(&play, "rider", [60.0, 74.0]);
        }
    }
}

#[test]
fn a_tween_has_the_last_word_on_a_dynamic_bodys_position_until_it_ends() {
    let mut sketch = sketch(r#"on_start(|| tween(property = "position", to = [90, -30], seconds = 0.25));"#);
    let mut play = sketch.scene("a", &[FLOOR, "x: body = {}; colliders.main = {}; behaviors.g = {}"]).play();
    play.ticks(5);
    assert_eq!(play.get("x", Property::Position), Datum::Vec2([30.0, -10.0]));
    play.ticks(90);
    assert_at(&play, "x", [90.0, 84.0]);
}

#[test]
fn a_kept_container_with_jointed_bodies_drives_on_in_place_of_the_next_scenes() {
    let mut sketch =
        sketch(r#"on_start(|| { wait(1); load_scene("b"); }); on_scene_loaded(|position| teleport(me, position));"#);
    let wheel = |id, x| {
        format!(
            "[[objects]]; id = '{id}'; position = [{x}, 10]; body = {{}}; colliders.main = {{ shape = 'circle', radius = 10 }}
             joints.axle = {{ other = '.', motor_speed = 360 }}"
        )
    };
    let car = format!(
        "id = 'car'; {KEPT}; body = {{}}; colliders.main.size = [60, 10]; behaviors.g = {{}}; {}; {}",
        wheel("back", -20),
        wheel("front", 20)
    );
    sketch.file("car.container.toml", &car.replace(';', "\n"));
    sketch.scene("a", &[FLOOR, "mine: asset = 'car'; position = [0, 80]"]);
    let mut play = sketch.scene("b", &["twin: asset = 'car'; position = [-900, 80]", FLOOR]).play();
    play.ticks(120);
    assert_eq!(play.names(), ["floor", "mine", "back", "front"]);
    let x = -900.0 + std::f64::consts::TAU * 10.0;
    [("mine", [x, 80.0]), ("back", [x - 20.0, 90.0]), ("front", [x + 20.0, 90.0])]
        .into_iter()
        .for_each(|(name, place)| assert_at(&play, name, place));
}

#[test]
fn a_load_that_is_asked_for_in_a_collision_or_at_a_marker_waits_for_the_end_of_the_tick() {
    for event in ["on_collision.enter(", r#"on_animation_marker(name = "go", "#] {
        let mut sketch = sketch(&format!(r#"{event}|| load_scene("b")); on_destroy(|| log("gone"));"#));
        sketch.graph(
            "hero",
            r#"on_collision.enter(|other| log("+ {other}")); on_collision.exit(|other| log("- {other}"));
            on_late_tick(|| log(time().ticks)); on_scene_loaded(|| log("arrived"));"#,
        );
        animation(&mut sketch, "open", "markers = [{ time = 0.01, name = 'go' }]");
        let hero = format!("hero: {KEPT}; body.gravity_scale = 0; colliders.main = {{}}; behaviors.hero = {{}}");
        sketch.scene("a", &["door: colliders.main.sensor = true; animator.autoplay = 'open'; behaviors.g = {}", &hero]);
        let mut play = sketch.scene("b", &["mat: colliders.main.sensor = true"]).play();
        assert_eq!(play.ticks(2), ["+ door", "1", "gone", "arrived", "- none", "+ mat", "2"], "{event}");
        assert_eq!(play.problems(), [""; 0]);
    }
}

#[test]
fn a_kept_sensor_is_swept_along_the_way_that_it_goes_in_the_next_scene_and_no_other() {
    let mut sketch = sketch(
        r#"on_late_tick(|| if time().ticks == 2 { me.position = [500, 0]; load_scene("b"); });
        on_tick(|| if time().ticks == 3 { me.position = [1000, 0]; });
        on_collision.enter(|other| log(other));"#,
    );
    sketch
        .scene("a", &[format!("x: {KEPT}; body.kind = 'kinematic'; colliders.main.sensor = true; behaviors.g = {{}}")]);
    let walls =
        [("behind", 250), ("ahead", 750)].map(|(id, x)| format!("{id}: position = [{x}, 0]; colliders.main = {{}}"));
    assert_eq!(sketch.scene("b", &walls).play().ticks(5), ["ahead"]);
}

#[test]
fn a_traveller_that_waits_for_what_stays_behind_goes_on_in_the_next_scene() {
    for wait in [
        r#"tween(property = "z", object = other, to = 9, wait = true)"#,
        r#"play_animation(other, "own", wait = true)"#,
        r#"play_animation(animation = "intro", wait = true)"#,
    ] {
        let mut sketch = sketch(&format!(
            r#"let other: object; on_start(|| {{ load_scene("b"); {wait}; log("{{time().ticks}} {{other}}"); }});"#
        ));
        animation(&mut sketch, "own", "length = 1");
        animation(&mut sketch, "intro", "length = 1; scene = 'a'");
        sketch.scene("a", &["rock", &format!("hero: {KEPT}; behaviors.g.with.other = 'rock'")]);
        assert_eq!(sketch.scene("b", &["tree"]).play().ticks(70), ["2 none"], "{wait}");
    }
}

#[test]
fn of_equal_z_a_traveller_is_drawn_in_front_of_the_next_scene() {
    let mut sketch = sketch(r#"on_start(|| load_scene("b"));"#);
    sketch.scene("a", &[format!("hero: {KEPT}; position = [2, 0]; box = {{}}; behaviors.g = {{}}")]);
    let mut play =
        sketch.scene("b", &["roof: position = [3, 0]; z = 1; box = {}", "wall: position = [1, 0]; box = {}"]).play();
    play.ticks(1);
    let mut picture = Picture::default();
    picture.capture(&play.run);
    let drawn: Vec<_> = picture.draw(&play.run, 1.0).quads().map(|quad| quad.center().x).collect();
    assert_eq!(drawn, [1.0, 2.0, 3.0]);
}

fn start(game: &Game) -> Run {
    Run::start(game, &Options::default()).unwrap()
}

#[test]
fn with_everything_running_a_restart_or_another_run_begins_as_the_first_did() {
    let story = |mut run: Run| {
        let tick = |_| {
            run.output().for_each(drop);
            run.tick(&[]);
            let lines: Vec<_> =
                run.output().filter(|it| matches!(it, Output::Log(_))).map(|it| format!("{it:?}")).collect();
            let places: Vec<_> = run.objects().map(|key| run.object(key).map(|it| it.transform())).collect();
            (lines, places, run.cues().map(|cue| Cue { voice: VoiceId::default(), ..cue }).collect::<Vec<_>>())
        };
        (0..30).map(tick).collect::<Vec<_>>()
    };
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let game = random_game(rng).game();
        let (first, mut run) = (story(start(&game)), start(&game));
        (0..40).for_each(|_| run.tick(&random_input(rng, &["a", "b", "c"])));
        run.tick(&press("r"));
        for (tick, (restarted, first)) in story(run).iter().zip(&first).enumerate() {
            assert_eq!(restarted, first, "seed {seed}, tick {}", tick + 1);
        }
        assert!(story(start(&game)) == first, "seed {seed}");
    }
}
