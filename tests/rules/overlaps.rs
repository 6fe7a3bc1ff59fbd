//! Hitboxes: their events, and the nodes that ask about them.

use fastrand::Rng;
use spindle_test_kit::{Play, Sketch};

const EAR: &str = "hitbox = { size = [10, 10] }; behaviors.ear = {}";

/// Has the graph `g` with this script, `ear`, which logs overlaps, and `fly`, which moves by `step` in each tick.
fn sketch(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.settings("physics.layers = ['red', 'blue']");
    sketch.graph("g", &format!("let a: object; {script}"));
    sketch.graph("fly", "let step: vec2; on_tick(|| { me.position += step; });");
    sketch.graph(
        "ear",
        r#"on_overlap.enter(|other| log("{me} + {other}")); on_overlap.exit(|other| log("{me} - {other}"));"#,
    );
    sketch
}

fn play(script: &str, objects: &[impl AsRef<str>]) -> Play {
    sketch(script).scene("a", objects).play()
}

fn wall(id: &str, x: i32, more: &str) -> String {
    format!("{id}: position = [{x}, 0]; hitbox = {{ size = [2, 100] }}; {more}")
}

#[test]
fn both_objects_hear_an_overlap_begin_and_end_and_touching_is_none() {
    let objects = [format!("a: {EAR}; position = [-15, 0]; behaviors.fly.with.step = [5, 0]"), format!("b: {EAR}")];
    let mut play = play("", &objects);
    assert_eq!(play.ticks(1), [""; 0]);
    assert_eq!(play.ticks(1), ["a + b", "b + a"]);
    assert_eq!(play.ticks(2), [""; 0]);
    assert_eq!(play.ticks(1), ["a - b", "b - a"]);
    assert_eq!(play.ticks(3), [""; 0]);
}

#[test]
fn a_tag_narrows_an_event_and_two_hitboxes_meet_only_if_each_mask_admits_the_other() {
    let script = r#"on_overlap.enter(tag = "foe", |other| log("foe {other}")); on_overlap.enter(|other| log(other));"#;
    let objects = [
        "me: hitbox = { layer = 'red', mask = ['default', 'blue'] }; behaviors.g = {}",
        "foe: hitbox = {}; tags = ['big', 'foe']",
        "blue: hitbox = { layer = 'blue' }",
        "red: hitbox = { layer = 'red' }",
        "shy: hitbox = { mask = ['blue'] }",
        "off: hitbox = { enabled = false }",
        "bare: tags = ['foe']",
    ];
    assert_eq!(play(script, &objects).ticks(3), ["foe", "foe foe", "blue"]);
}

#[test]
fn a_fast_bullet_meets_what_it_crosses_in_that_order_and_says_where() {
    let script = r#"on_overlap.enter(|other, point, normal| log("{other} {point} {normal}"));
        on_overlap.exit(|other| log("past {other}"));"#;
    let bullet =
        "bullet: hitbox = { shape = 'circle', radius = 1 }; behaviors.g = {}; behaviors.fly.with.step = [1024, 0]";
    let mut play = play(script, &[wall("far", 514, ""), wall("near", 258, ""), bullet.into()]);
    assert_eq!(play.ticks(1), ["near (257, 0) (-1, 0)", "far (513, 0) (-1, 0)"]);
    assert_eq!(play.ticks(1), ["past far", "past near"]);
}

#[test]
fn a_bullet_that_is_spent_on_the_first_target_is_heard_by_that_and_by_no_other() {
    let bullet = "bullet: hitbox = {}; behaviors.g = {}; behaviors.fly.with.step = [1000, 0]";
    let ear = "behaviors.ear = {}";
    let mut play =
        play("on_overlap.enter(|| destroy());", &[wall("far", 600, ear), bullet.into(), wall("near", 300, ear)]);
    assert_eq!(play.ticks(1), ["near + bullet"]);
    assert_eq!(play.ticks(2), ["near - none"]);
}

#[test]
fn two_fast_objects_meet_only_if_they_are_in_one_place_at_one_time() {
    for (y, heard) in [(-500, &["a + b", "b + a"][..]), (-200, &[])] {
        let a = format!("a: {EAR}; position = [-500, 0]; behaviors.fly.with.step = [1000, 0]");
        let b = format!("b: {EAR}; position = [0, {y}]; behaviors.fly.with.step = [0, 1000]");
        assert_eq!(play("", &[a, b]).ticks(1), heard);
    }
}

#[test]
fn nothing_is_swept_by_a_teleport_by_a_move_in_on_start_or_with_swept_off() {
    for (script, swept, count) in [
        ("on_tick(|| { me.position = [600, 0]; });", true, 1),
        ("on_tick(|| { me.position = [600, 0]; });", false, 0),
        ("on_tick(|| teleport(position = [600, 0]));", true, 0),
        ("on_start(|| { me.position = [600, 0]; });", true, 0),
    ] {
        let mover = format!("mover: hitbox = {{ swept = {swept} }}; behaviors.g = {{}}");
        assert_eq!(play(script, &[mover, wall("w", 300, "behaviors.ear = {}")]).ticks(1).len(), count, "{script}");
    }
}

#[test]
fn a_bullet_that_flies_in_the_tick_of_its_spawning_meets_what_it_began_in_and_what_it_crosses() {
    let mut sketch = sketch(r#"on_start(|| { wait(0); spawn("shot", [0, 0]); });"#);
    sketch.asset("shot", &format!("{EAR}; behaviors.fly.with.step = [1000, 0]"));
    let mut play = sketch.scene("a", &[wall("gun", 0, "behaviors.g = {}"), wall("w", 300, "")]).play();
    assert_eq!(play.ticks(1), ["shot + gun", "shot + w"]);
}

#[test]
fn a_hitbox_is_moved_turned_and_stretched_with_its_object_and_its_parents() {
    let script = "on_start(|| { log(hitbox_at(position = [100, 55])); log(hitbox_at(position = [100, 61]));
        log(hitbox_at(position = [103, 40])); log(hitbox_at(position = [0, 29]).other); });";
    let objects = [
        "asker: behaviors.g = {}",
        "arm: position = [100, 0]; rotation = 90; scale = [2, 1]",
        "sword: parent = 'arm'; hitbox = { size = [20, 4], offset = [20, 0] }",
        "ball: scale = [-3, 1]; hitbox = { shape = 'circle', radius = 10 }",
    ];
    assert_eq!(play(script, &objects).ticks(0), ["true", "false", "false", "ball"]);
}

#[test]
fn a_disabled_listener_hears_its_exit_when_it_is_enabled_again_and_a_pause_holds_all() {
    let script = "on_tick(|| { a.enabled = time().ticks != 2; pause_game(time().ticks == 2); });";
    let boss = "boss: runs_while_paused = true; behaviors.g.with.a = 'a'";
    let mut play = play(script, &[format!("a: {EAR}"), format!("b: {EAR}"), boss.into()]);
    assert_eq!(play.ticks(2), ["a + b", "b + a", "b - a"]);
    assert_eq!(play.ticks(1), [""; 0]);
    assert_eq!(play.ticks(1), ["a - b", "a + b", "b + a"]);
}

#[test]
fn overlaps_do_not_travel_and_nothing_is_swept_across_a_load_or_kept_by_a_restart() {
    let script = r#"on_start(|| { wait(0); load_scene("b"); wait(0); restart_game(); });
        on_scene_loaded(|| { me.position = [600, 0]; });"#;
    let mut sketch = sketch(script);
    sketch.scene("a", &[format!("hero: {EAR}; keep_on_scene_load = true; behaviors.g = {{}}"), wall("old", 0, "")]);
    let mut play = sketch.scene("b", &[wall("between", 300, ""), wall("new", 600, "")]).play();
    assert_eq!(play.ticks(3), ["hero + old", "hero - none", "hero + new", "hero + old"]);
}

#[test]
fn queries_find_by_tag_and_layer_in_world_order_and_leave_out_the_asker() {
    let script = r#"on_start(|| {
        log(overlapping_objects()); log(overlapping_objects(tag = "foe")); log(is_overlapping(layer = "red").other);
        log(hitboxes_in_circle(position = [100, 0], radius = 17));
        log(hitboxes_in_box(position = [60, 0], size = [10, 200], rotation = 90));
        log(are_overlapping(other = a));
        me.position = [100, 0];
        log(is_overlapping().other); log(are_overlapping(other = a));
        log(is_overlapping(layer = "rde"));
    });"#;
    let objects = [
        "me: hitbox = { mask = ['default', 'red'] }; behaviors.g.with.a = 'far'",
        "red: hitbox = { layer = 'red' }",
        "blue: hitbox = { layer = 'blue' }",
        "foe: hitbox = {}; tags = ['foe']",
        "far: hitbox = {}; position = [130, 0]",
    ];
    let mut play = play(script, &objects);
    assert_eq!(
        play.ticks(0),
        ["[red, foe]", "[foe]", "red", "[far]", "[red, blue, foe, far]", "false", "far", "true", "false"]
    );
    assert!(matches!(play.problems(), [it] if it.contains("there is no physics layer `rde`")), "{:?}", play.problems());
}

#[test]
fn a_query_sees_a_spawn_and_a_destroy_at_once_and_a_move_after_the_next_test() {
    let script = r#"on_tick(|| { if time().ticks == 1 {
            let new = spawn("thing", [200, 0]); log(hitbox_at(position = [200, 0]));
            destroy(new); log(hitbox_at(position = [200, 0]));
            a.position = [400, 0]; log(hitbox_at(position = [400, 0]));
        } });
        on_late_tick(|| log(hitbox_at(position = [400, 0])));"#;
    let mut sketch = sketch(script);
    sketch.asset("thing", "hitbox = {}").scene("a", &["boss: behaviors.g.with.a = 'x'", "x: asset = 'thing'"]);
    assert_eq!(sketch.play().ticks(1), ["true", "false", "false", "true"]);
}

#[test]
fn a_cast_finds_the_first_hitbox_on_its_line() {
    let script = r#"on_start(|| {
        let hit = cast_at_hitboxes(from = [0, 0], to = [1024, 0], radius = 1);
        log("{hit} {hit.other} {hit.point} {hit.normal} {hit.distance}");
        log(cast_at_hitboxes(from = [0, 60], to = [1024, 60]).distance);
        log(cast_at_hitboxes(from = [600, 0], to = [0, 0]).other);
    });"#;
    let mut play = play(script, &[wall("me", 0, "behaviors.g = {}"), wall("far", 600, ""), wall("near", 258, "")]);
    assert_eq!(play.ticks(0), ["true near (257, 0) (-1, 0) 256", "1024", "far"]);
}

#[test]
fn a_crowd_hears_exactly_the_overlaps_that_comparing_all_pairs_finds_and_stays_batched() {
    [1, 20, 300].into_iter().for_each(compare_with_all_pairs);
}

/// Each ball has one of three tags, and one of `kinds` more. Every fifth hears nothing.
fn compare_with_all_pairs(kinds: usize) {
    let rng = &mut Rng::with_seed(3);
    let mut numbers = |most: i32| [rng.i32(-most..most), rng.i32(-most..most)];
    let balls: Vec<_> =
        (0..300).map(|index| (numbers(300), numbers(6), if index % 50 == 0 { 70 } else { 7 })).collect();
    let object = |(index, (position, step, radius)): (usize, &([i32; 2], [i32; 2], i32))| {
        let hitbox = format!("hitbox = {{ shape = 'circle', radius = {radius}, swept = false }}");
        let (tags, graph) =
            (format!("['t{}', 'k{}']", index % 3, index % kinds), if index % 5 == 4 { "fly" } else { "g" });
        format!("o{index}: position = {position:?}; {hitbox}; tags = {tags}; behaviors.{graph}.with.step = {step:?}")
    };
    let script = r#"let step: vec2; let touching: int; let asked: bool;
        on_tick(|| { me.position += step; });
        on_overlap.enter(tag = "t0", || { touching += 1; }); on_overlap.exit(tag = "t0", || { touching -= 1; });
        on_late_tick(|| { asked = is_overlapping(tag = "t0"); });"#;
    let mut play = play(script, &balls.iter().enumerate().map(object).collect::<Vec<_>>());
    for tick in 1..=8 {
        play.ticks(1);
        let place = |index: usize| [0, 1].map(|axis| balls[index].0[axis] + balls[index].1[axis] * tick);
        for index in (0..balls.len()).filter(|index| index % 5 != 4) {
            let overlaps = |&other: &usize| {
                let ([x, y], [to_x, to_y]) = (place(index), place(other));
                other != index && (x - to_x).pow(2) + (y - to_y).pow(2) < (balls[index].2 + balls[other].2).pow(2)
            };
            let (expected, object) =
                ((0..balls.len()).step_by(3).filter(overlaps).count(), play.object(&format!("o{index}")));
            let text = |variable, ty| object.variable_text("g", variable, &ty).unwrap();
            assert_eq!(text("touching", spindle_formats::Type::Int), expected.to_string());
            assert_eq!(text("asked", spindle_formats::Type::Bool), (expected > 0).to_string());
        }
    }
    assert_eq!(play.run.counters().batched, 8 * (300 + 240));
}

#[test]
fn among_many_kinds_a_query_finds_what_has_been_spawned_in_this_phase_and_the_last() {
    let look = "log(hitboxes_in_circle(position = [0, 500]));";
    let script = format!(r#"on_late_tick(|| {{ {look} spawn("new", [0, 500]); {look} }}); on_tick(|| {{ {look} }});"#);
    let walls = (0..40).map(|n| wall(&format!("w{n}"), n * 9, &format!("tags = ['k{n}']")));
    let objects = Vec::from_iter(walls.chain(["me: behaviors.g = {}".into()]));
    let mut play = sketch(&script).asset("new", "hitbox = {}").scene("a", &objects).play();
    assert_eq!(play.ticks(2), ["[]", "[]", "[new]", "[new]", "[new]", "[new, new]"]);
}

#[test]
fn hitboxes_that_have_lain_still_hear_of_any_change() {
    let (meets, parts) = ("x + y", "x - ");
    for (keys, steps, expected) in [
        ("position = [30, 0]; hitbox = {}", "a.position = [0, 0];", meets),
        ("position = [30, 0]; hitbox = {}", "me.position = [-30, 0];", meets),
        ("position = [30, 0]; hitbox = {}", "a.hitbox_size = [99, 99];", meets),
        ("hitbox.enabled = false", "a.hitbox_enabled = true;", meets),
        ("enabled = false; hitbox = {}", "a.enabled = true;", meets),
        ("hitbox = {}", "me.enabled = false;", parts),
        ("hitbox = {}", "destroy(a);", parts),
    ] {
        let mut objects = Vec::from_iter((1..40).map(|n| format!("far{n}: position = [0, {}]; {EAR}", 99 * n)));
        objects.extend([
            format!("x: {EAR}"),
            "top: behaviors.g.with.a = 'y'".into(),
            format!("y: parent = 'top'; {keys}"),
        ]);
        objects.extend((1..40).map(|n| format!("deaf{n}: position = [999, {}]; hitbox = {{}}", 99 * n)));
        let mut play = play(&format!(r#"on_key.pressed(key = "a", || {{ {steps} }});"#), &objects);
        play.ticks(5);
        let heard = play.tap("a").ticks(3);
        assert!(heard.len() == 1 && heard[0].starts_with(expected), "{steps}: {heard:?}");
    }
}

#[test]
fn those_that_take_turns_to_move_among_many_of_their_kind_meet_the_others_and_each_other() {
    // Each steps onto the next one's place in its turn.
    let script = "let turn: int; on_start(|| { wait(0.05 * turn); me.position += [50, 0]; });";
    let unit = |n: usize| format!("u{n}: position = [{}, 0]; {EAR}; behaviors.g.with.turn = {}", 50 * n, n + 1);
    let step = |n: usize| {
        let exits = (n > 0).then(|| [format!("u{} - u{n}", n - 1), format!("u{n} - u{}", n - 1)]);
        let enters = (n < 299).then(|| [format!("u{n} + u{}", n + 1), format!("u{} + u{n}", n + 1)]);
        exits.into_iter().chain(enters).flatten()
    };
    let mut play = play(script, &Vec::from_iter((0..300).map(unit)));
    assert_eq!(play.ticks(910), Vec::from_iter((0..300).flat_map(step)));
}

#[test]
fn a_hitbox_that_is_out_of_reach_overlaps_nothing() {
    for change in ["me.position = [0 / 0, 0];", "me.hitbox_size = [1e300, 1];", "me.rotation = 1 / 0;"] {
        let objects = [format!("a: {EAR}; behaviors.g = {{}}"), format!("b: {EAR}")];
        assert_eq!(play(&format!("on_tick(|| {{ {change} }});"), &objects).ticks(2), [""; 0], "{change}");
    }
}

#[test]
fn a_million_pairs_at_once_are_tested_and_more_are_refused_with_a_warning() {
    // Points meet without overlapping.
    for (targets, warnings) in [(1000, 0), (1001, 1)] {
        let mut sketch = sketch(r#"on_overlap.enter(tag = "foe", || log(me));"#);
        let object = |index| {
            let part = if index < 1000 { "behaviors.g = {}" } else { "tags = ['foe']" };
            format!("o{index}: hitbox = {{ shape = 'circle', radius = 0 }}; {part}")
        };
        let game = sketch.scene("a", &(0..1000 + targets).map(object).collect::<Vec<_>>()).game();
        let mut run = spindle_runtime::Run::start(&game, &Default::default()).unwrap();
        run.tick(&[]);
        assert_eq!(run.output().count(), warnings);
    }
}

#[test]
fn a_wrong_layer_and_the_measure_of_another_shape_are_found_by_the_compiler() {
    let problems = sketch("").scene("a", &["x: hitbox = { mask = ['rde'] }", "y: hitbox = { radius = 3 }"]).problems();
    assert!(problems[0].starts_with("error") && problems[0].contains("no physics layer `rde`"), "{problems:?}");
    assert!(problems[1].ends_with("a box takes `size`, so `radius` does nothing"), "{problems:?}");
}
