//! Bodies, characters and sensors against solid tiles.

use super::*;

const KINDS: [&str; 2] = ["dynamic", "character"];
const SHAPES: [&str; 3] = ["size = [12, 12]", "shape = 'circle', radius = 6", "shape = 'capsule', size = [8, 12]"];

fn body(kind: &str, [x, y]: [i32; 2], keys: &str) -> String {
    format!(
        "x: position = [{x}, {y}]; body = {{ kind = '{kind}', lock_rotation = true }}; behaviors.g.with.map = 'map'; {keys}"
    )
}

fn play(drawing: &[impl AsRef<str>], script: &str, objects: &[&str]) -> Play {
    sketch(&rows(drawing), script).scene("a", objects).play()
}

#[test]
fn a_body_lands_on_tiles_and_both_hear_of_it_once_by_the_maps_object() {
    for kind in KINDS {
        let objects = [
            &format!("{MAP}; behaviors.ear = {{}}"),
            &*body(kind, [128, -40], &format!("{BOX}; behaviors.ear = {{}}")),
        ];
        let mut play = play(&["#".repeat(16)], "", &objects);
        assert_eq!(play.ticks(300), ["map + x", "x + map"]);
        assert_at(&play, "x", [128.0, -6.0], 0.2);
    }
}

#[test]
fn nothing_snags_on_the_seams_of_a_floor_of_any_kinds_of_tile() {
    for (kind, shape) in KINDS.into_iter().flat_map(|kind| SHAPES.map(|shape| (kind, shape))) {
        for (floor, speed) in [("#", 100), ("#_=_", 100), ("=", 400), ("#_=_", 1500)] {
            let keys = format!("colliders.main = {{ {shape}, friction = 0 }}; behaviors.ear = {{}}");
            let script = format!("on_start(|| {{ wait(0.25); me.velocity = [{speed}, 0]; }});");
            let mut play = play(&[floor.repeat(200)], &script, &[MAP, &body(kind, [8, -6], &keys)]);
            assert_eq!(play.ticks(15), ["x + map"]);
            for tick in 2..=90 {
                assert_eq!(play.ticks(1), [""; 0], "{kind} {shape} {floor} {speed}");
                assert_at(&play, "x", [8.0 + f64::from(speed * tick) / 60.0, -6.0], 0.3);
            }
        }
    }
}

#[test]
fn a_body_pressed_against_a_wall_of_tiles_falls_freely_along_it() {
    for kind in KINDS {
        let wall = Vec::from_iter((0..40).map(|row| if row % 2 == 0 { ".#" } else { ".##" }));
        let script = "on_tick(|| me.velocity = make_vec2(60, split_vec2(me.velocity).y));";
        let mut play =
            play(&wall, script, &[MAP, &body(kind, [10, 8], &format!("{BOX}; colliders.main.friction = 0"))]);
        play.ticks(60);
        assert_at(&play, "x", [10.0, 8.0 + 490.0], 3.0);
    }
}

#[test]
fn a_character_walks_up_a_slope_of_tiles_and_down_a_flipped_one_without_leaving_the_ground() {
    let hill = [r"..../#\....", r".../###\...", r"../#####\..", "###########"];
    let script = r#"on_tick(|| {
        me.velocity = make_vec2(60, split_vec2(me.velocity).y);
        if time().ticks > 2 && !character_state().on_floor { log("off"); }
    });"#;
    let mut play = play(&hill, script, &[MAP, &body("character", [8, 42], BOX)]);
    assert_eq!(play.ticks(80), [""; 0]);
    assert_at(&play, "x", [88.0, -6.0], 0.3);
    assert_eq!(play.ticks(80), [""; 0]);
    assert_at(&play, "x", [168.0, 42.0], 0.3);
}

#[test]
fn a_body_jumps_through_stacked_one_way_tiles_stands_on_them_and_drops_through() {
    for kind in KINDS {
        let script = "on_start(|| { me.velocity = [0, -330]; wait(2); ignore_one_way(me, 0.15); });";
        let mut play = play(&["==", "==", "..", "##"], script, &[MAP, &body(kind, [16, 42], BOX)]);
        play.ticks(100);
        assert_at(&play, "x", [16.0, -6.0], 0.2);
        play.ticks(100);
        assert_at(&play, "x", [16.0, 10.0], 0.2);
    }
}

#[test]
fn collisions_follow_a_changed_tile_also_under_a_sleeping_body() {
    for kind in KINDS {
        let script = "on_start(|| { wait(4); set_tile(map, [1, 0], 0); wait(1); set_tile(map, [0, 3], 0); set_tile(map, [0, 0], -1); });";
        let mut play = play(&["#"], script, &[MAP, &body(kind, [8, -6], &format!("{BOX}; behaviors.ear = {{}}"))]);
        assert_eq!(play.ticks(299), ["x + map"]);
        assert_eq!(play.ticks(60), ["x - map", "x + map"]);
        assert_at(&play, "x", [8.0, 42.0], 0.2);
    }
}

#[test]
fn a_map_stops_blocking_when_it_is_not_solid_not_enabled_gone_or_on_a_layer_that_is_not_met() {
    let changes = [
        "map.tiles_solid = false",
        "map.enabled = false",
        "destroy(map)",
        r#"map.tiles_map = """#,
        r#"map.tiles_layer = "red""#,
    ];
    for (kind, change) in KINDS.into_iter().flat_map(|kind| changes.map(|change| (kind, change))) {
        let mut sketch = sketch(&rows(&["#"]), &format!("on_start(|| {{ wait(1); {change}; }});"));
        let keys = format!("{BOX}; colliders.main.mask = ['default']; behaviors.ear = {{}}");
        let mut play =
            sketch.settings("physics.layers = ['red']").scene("a", &[MAP, &body(kind, [8, -6], &keys)]).play();
        assert_eq!(play.ticks(59), ["x + map"]);
        assert_eq!(play.ticks(31).len(), 1, "{kind} {change}");
        assert!(pair(&play, "x", Property::Position)[1] > 100.0, "{kind} {change}");
    }
}

#[test]
fn nothing_fast_goes_unseen_through_a_far_wall_of_one_tile() {
    let wall = "rows.0 = '@2000 0'";
    let fast = |kind: &str, collider: &str| {
        let body = format!("body = {{ kind = '{kind}', velocity = [700000, 0], gravity_scale = 0 }}");
        let objects = [MAP, &format!("x: position = [0, 8]; {body}; {BOX}; {collider}; behaviors.ear = {{}}")];
        sketch(wall, "").scene("a", &objects).play()
    };
    for kind in ["kinematic", "dynamic"] {
        assert_eq!(fast(kind, "colliders.main.sensor = true").ticks(5), ["x + map", "x - map"]);
    }
    for kind in KINDS {
        let mut play = fast(kind, "");
        play.ticks(10);
        assert!(pair(&play, "x", Property::Position)[0] < 32_000.0, "{kind}");
    }
}

#[test]
fn a_sensor_hears_one_enter_and_one_exit_however_many_tiles_it_crosses() {
    let sensor = format!(
        "x: position = [-20, 16]; body = {{ kind = 'kinematic', velocity = [120, 0] }}; {BOX}; colliders.main.sensor = true; behaviors.ear = {{}}"
    );
    let mut play = play(&["#".repeat(30), "#_".repeat(15)], "", &[MAP, &sensor]);
    assert_eq!(play.ticks(240), ["x + map"]);
    assert_eq!(play.ticks(20), ["x - map"]);
}

#[test]
fn tiles_block_again_where_a_body_comes_back_after_a_long_time() {
    let script = "on_start(|| { wait(0.5); teleport(me, [1608, -6]); wait(3); teleport(me, [8, -6]); });";
    for kind in KINDS {
        let mut play = play(&["#".repeat(101)], script, &[MAP, &body(kind, [8, -6], BOX)]);
        play.ticks(200);
        assert_at(&play, "x", [1608.0, -6.0], 0.2);
        play.ticks(60);
        assert_at(&play, "x", [8.0, -6.0], 0.2);
    }
}

/// The stick is long, so that its far end lies beyond all that is laid for the one that strikes it.
#[test]
fn a_sleeping_body_that_is_struck_does_not_fly_through_a_wall_far_from_the_blow() {
    let drawing = [".".repeat(64) + "#"];
    let stick = "stick: position = [580, 8]; body.gravity_scale = 0; colliders.main.size = [800, 8]";
    let hammer = format!("x: position = [0, 8]; body = {{ gravity_scale = 0, mass = 99 }}; {BOX}; behaviors.g = {{}}");
    let mut play = play(&drawing, "on_start(|| { wait(4.1); me.velocity = [3600, 0]; });", &[MAP, stick, &hammer]);
    let ends = (0..260).map(|_| {
        play.ticks(1);
        let Datum::Vec2([x, _]) = play.get("stick", Property::Position) else { unreachable!() };
        x + 400.0
    });
    let farthest = ends.fold(0.0, f64::max);
    assert!((1020.0..1030.0).contains(&farthest), "{farthest}");
}

#[test]
fn a_tile_that_is_set_into_a_standing_character_pushes_it_out_at_once() {
    let script = r#"on_key.pressed(key = "a", || set_tile(map, [0, -1], 0));"#;
    let objects = [MAP, &body("character", [18, -6], BOX)];
    let mut play = play(&["####"], script, &objects);
    play.ticks(200);
    play.tap("a").ticks(1);
    assert_at(&play, "x", [22.0, -6.0], 0.2);
}

#[test]
fn a_sleeping_listener_among_many_hears_of_tiles_that_come_to_it() {
    for steps in ["map.position = [500, 500];", "set_tile(map, [31, 31], 0);"] {
        let listener = body("kinematic", [504, 504], &format!("{BOX}; behaviors.ear = {{}}"));
        let coins = (0..20).map(|n| format!("c{n}: position = [{}, -99]; {BOX}; behaviors.ear = {{}}", 40 * n));
        let objects = Vec::from_iter([MAP.to_owned(), listener].into_iter().chain(coins));
        let script = format!(r#"on_key.pressed(key = "a", || {{ {steps} }});"#);
        let mut play = sketch(&rows(&["#"]), &script).scene("a", &objects).play();
        assert_eq!(play.ticks(200), [""; 0]);
        assert_eq!(play.tap("a").ticks(1), ["x + map"], "{steps}");
    }
}

#[test]
fn a_scaled_or_mirrored_map_and_any_grid_block_where_they_are_drawn() {
    for (keys, pose, x, top) in [
        ("rows.0 = '. 5'", "position = [0, 100]; scale = [-2, -3]", -48, 76.0),
        ("rows.0 = '5y'", "", 8, 8.0),
        ("rows.0 = '5d'", "", 13, 0.0),
        ("grid = 'hexagonal'\nstagger = 'odd_columns'\nhex_side = 8\nrows.0 = '. 0'", "", 20, 8.0),
    ] {
        let mut play =
            sketch(keys, "").scene("a", &[format!("{MAP}; {pose}"), body("character", [x, -30], BOX)]).play();
        play.ticks(60);
        assert_at(&play, "x", [x.into(), top - 6.0], 0.2);
    }
}

#[test]
fn a_map_on_a_moving_body_carries_what_stands_on_it_or_falls_itself() {
    for kind in KINDS {
        let lift = format!("{MAP}; body = {{ kind = 'kinematic', velocity = [0, -30] }}");
        let mut play = play(&["###"], "", &[&lift, &body(kind, [24, -6], BOX)]);
        play.ticks(120);
        assert_at(&play, "x", [24.0, -66.0], 0.3);
    }
    let raft = "raft: position = [16, -80]; tiles.map = 'map'; scale = [0.5, 0.5]; body = {}";
    let mut play = play(&["####"], "", &[MAP, raft]);
    play.ticks(120);
    assert_at(&play, "raft", [16.0, -8.0], 0.3);
}

#[test]
fn a_map_that_moves_has_a_limit_to_its_tiles() {
    for (rows, warnings) in [(128, 0), (129, 1)] {
        let mut play = play(&vec!["#".repeat(128); rows], "", &[&format!("{MAP}; body.kind = 'kinematic'")]);
        play.ticks(2);
        assert_eq!(play.problems().len(), warnings, "{:?}", play.problems());
    }
}

#[test]
fn a_copy_of_a_run_among_changing_tiles_goes_on_as_the_run_does() {
    let script =
        "on_tick(|| { if time().ticks % 20 == 0 { set_tile(map, cell_at(map, me.position + [0, 12]), -1); } });";
    let mut play = play(&vec!["#/_#".repeat(5); 20], script, &[MAP, &body("dynamic", [136, -20], BOX)]);
    play.ticks(50);
    let mut copy = play.run.clone();
    for _ in 0..150 {
        copy.tick(&[]);
        play.ticks(1);
        assert_eq!(copy.state_hash(), play.run.state_hash());
    }
    assert!(pair(&play, "x", Property::Position)[1] > 0.0);
}
