//! Load scene, restart and quit, and the objects that are kept.

use spindle_test_kit::Sketch;

/// Has the graphs `voice`, `arrive`, and `g` with this script.
fn sketch(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("voice", r#"on_start(|| log("+{me}")); on_destroy(|unloading| log("-{me} {unloading}"));"#);
    sketch.graph("arrive", r#"on_scene_loaded(|replaced, position| log("{me} {replaced} {position}"));"#);
    sketch.graph("g", &format!("let a: object; {script}"));
    sketch
}

const KEPT: &str = "keep_on_scene_load = true";
const THERE_AND_BACK: &str =
    r#"on_tick(|| if time().ticks == 1 { load_scene("b"); } else if time().ticks == 2 { load_scene("a"); });"#;

#[test]
fn a_swap_happens_in_order_when_the_tick_is_over() {
    let mut sketch =
        sketch(r#"on_tick(|| { load_scene("b"); log("asked"); }); on_destroy(|| { a.z = 7; spawn("ghost"); });"#);
    sketch.asset("ghost", &format!("{KEPT}; behaviors.voice = {{}}"));
    sketch.graph("z", "on_scene_loaded(|| log(me.z));");
    sketch.scene(
        "a",
        &[
            &format!("hero: {KEPT}; behaviors = {{ voice = {{}}, z = {{}} }}"),
            "door: behaviors = { voice = {}, g.with.a = 'hero' }",
        ],
    );
    let mut play = sketch.scene("b", &["rock: behaviors.voice = {}"]).play();
    assert_eq!(play.ticks(1), ["+hero", "+door", "asked", "-door true", "+rock", "7"]);
    assert_eq!((play.run.scene(), play.names()), ("b", vec!["rock", "hero"]));
}

#[test]
fn a_load_that_is_asked_for_while_a_scene_is_built_waits_for_the_next_tick() {
    let mut sketch = sketch(r#"on_start(|| load_scene("a")); on_tick(|| log(time().ticks));"#);
    assert_eq!(
        sketch.scene("a", &["x: behaviors = { g = {}, voice = {} }"]).play().ticks(2),
        ["+x", "1", "-x true", "+x", "2", "-x true", "+x"]
    );
}

#[test]
fn of_several_requests_the_strongest_and_then_the_last_valid_one_wins() {
    let outcome = |requests: &str| {
        let mut sketch = sketch(&format!("on_tick(|| {{ {requests} }});"));
        let mut play = sketch.scene("a", &["x: behaviors.g = {}"]).scene("b", &["b"]).scene("c", &["c"]).play();
        play.ticks(1);
        (play.run.scene().to_owned(), play.run.ticks(), play.run.has_quit(), play.problems().len())
    };
    assert_eq!(outcome(r#"load_scene("c"); load_scene("b"); load_scene("nowhere");"#), ("b".into(), 1, false, 2));
    assert_eq!(outcome(r#"restart_game("c"); load_scene("b");"#), ("c".into(), 0, false, 1));
    assert_eq!(outcome(r#"quit_game(); restart_game("c");"#), ("a".into(), 1, true, 1));
}

#[test]
fn a_request_during_the_unloading_is_ignored_with_a_warning() {
    let mut sketch = sketch(r#"on_tick(|| load_scene("b")); on_destroy(|| load_scene("a"));"#);
    let mut play = sketch.scene("a", &["x: behaviors.g = {}"]).scene("b", &["y"]).play();
    play.ticks(3);
    assert_eq!((play.run.scene(), play.problems().len()), ("b", 1));
}

#[test]
fn an_id_that_names_no_scene_is_a_warning_that_holds_it() {
    let mut play =
        sketch(r#"on_tick(|| load_scene("nowhere"));"#).scene("a", &["x: behaviors = { g = {}, voice = {} }"]).play();
    assert_eq!(play.ticks(3), ["+x"]);
    assert_eq!(play.problems(), ["warning in g.graph.toml, load_scene-1: there is no scene `nowhere`"]);
}

#[test]
fn a_scene_is_always_built_as_stored() {
    let mut sketch = sketch(
        r#"let n: int = 1; on_start(|| {
        let coins = count_objects("coin"); log("{n} {me.position} {is_valid(a)} {coins}");
        n = 2; me.position = [9, 9]; destroy(a); spawn("coin"); spawn("coin"); load_scene("a");
    });"#,
    );
    sketch.asset("coin", "").scene("a", &["x: position = [1, 2]; behaviors.g.with.a = 'c'", "c: asset = 'coin'"]);
    assert_eq!(sketch.play().ticks(2), ["1 (1, 2) true 1"; 3]);
}

/// Changes all that a run holds, asks for `request` in tick 2, and reports from scene `b`.
fn after(request: &str) -> (Vec<String>, Vec<String>) {
    let mut sketch = sketch(&format!(
        "on_start(|| {{ game.score = 5; game.volume = 5; set_time_scale(2); }});
         on_tick(|| if time().ticks == 2 {{ pause_game(true); {request}; }});"
    ));
    sketch.shared("let score: int = 1; #[setting] let volume: int = 1;");
    sketch.graph(
        "report",
        r#"on_tick(|delta| log("{game.score} {game.volume} {time().ticks} {time().seconds * 60} {delta * 60}"));"#,
    );
    sketch
        .scene("a", &["x: behaviors = { g = {}, voice = {} }", &format!("hero: {KEPT}")])
        .scene("b", &["y: behaviors.report = {}"]);
    let mut play = sketch.play();
    (play.ticks(3), play.names().into_iter().map(String::from).collect())
}

#[test]
fn a_load_keeps_shared_variables_clock_and_time_scale_and_lifts_the_pause() {
    let (lines, objects) = after(r#"load_scene("b")"#);
    assert_eq!(lines, ["+x", "-x true", "5 5 3 6 2"]);
    assert_eq!(objects, ["y", "hero"]);
}

#[test]
fn a_restart_resets_all_but_settings_and_nobody_hears_it() {
    let (lines, objects) = after(r#"restart_game("b")"#);
    assert_eq!(lines, ["+x", "1 5 1 1 1"]);
    assert_eq!(objects, ["y"]);
}

#[test]
fn a_restart_without_a_scene_goes_to_where_the_run_began() {
    let mut sketch = sketch(r#"on_tick(|| if me.z == 0 { load_scene("b"); } else { restart_game(); });"#);
    let mut play = sketch.scene("a", &["x: behaviors.g = {}"]).scene("b", &["y: z = 1; behaviors.g = {}"]).play();
    play.ticks(2);
    assert_eq!((play.run.scene(), play.run.ticks()), ("a", 0));
}

#[test]
fn after_a_quit_nothing_is_heard() {
    let mut play =
        sketch("on_tick(|| { quit_game(); log(1); });").scene("a", &["x: behaviors = { g = {}, voice = {} }"]).play();
    assert_eq!(play.ticks(3), ["+x", "1"]);
}

#[test]
fn what_travels_is_decided_at_the_top_level_at_the_moment_of_the_swap() {
    let mut sketch = sketch(
        r#"on_tick(|| { set_parent(spawn("sword"), me); spawn("pet"); me.keep_on_scene_load = true; set_parent(a); load_scene("b"); });"#,
    );
    sketch.asset("sword", "").asset("pet", KEPT).scene(
        "a",
        &[
            "hero: behaviors.g.with.a = 'dropped'",
            "hat: parent = 'hero'; keep_on_scene_load = false",
            "dropped: parent = 'hero'",
            "tree",
            &format!("nest: parent = 'tree'; {KEPT}"),
            &format!("asleep: {KEPT}; enabled = false"),
        ],
    );
    let mut play = sketch.scene("b", &["rock"]).play();
    play.ticks(1);
    assert_eq!(play.names(), ["rock", "hero", "hat", "asleep", "sword", "pet"]);
}

#[test]
fn a_traveller_keeps_its_variables_references_waits_and_timers() {
    let mut sketch = sketch(
        r#"let steps: int; #[local] let note: text;
        on_start(|| { start_timer("t", 0.75); note = "from {time().ticks}"; me.position = [7, 8]; wait(1); log("{note} {steps} {me.position} {a}"); });
        on_timer(name = "t", || log(time().ticks));
        on_tick(|| { steps += 1; if steps % 7 == 0 { load_scene(select(steps % 2 == 0, a["door.first"], a["door.second"])); } });"#,
    );
    sketch.graph("door", r#"let first: scene = "a"; let second: scene = "b";"#);
    sketch.scene(
        "a",
        &[
            "other: behaviors.door = {}",
            &format!("hero: {KEPT}; behaviors = {{ voice = {{}}, g.with.a = 'key' }}"),
            &format!("key: {KEPT}; behaviors.door = {{}}"),
        ],
    );
    assert_eq!(
        sketch.scene("b", &["rock: behaviors.door = {}"]).play().ticks(60),
        ["+hero", "45", "from 0 59 (7, 8) key"]
    );
}

#[test]
fn a_traveller_wins_over_its_origin_and_over_kept_twins() {
    let mut sketch = sketch(THERE_AND_BACK);
    sketch.asset("player", &format!("{KEPT}; behaviors.arrive = {{}}"));
    sketch.scene(
        "a",
        &["first: asset = 'player'; position = [1, 1]; behaviors.g = {}", "mate: asset = 'player'; position = [2, 2]"],
    );
    sketch.scene(
        "b",
        &[
            "twin: asset = 'player'; position = [40, 50]",
            "cape: parent = 'twin'",
            "statue: asset = 'player'; keep_on_scene_load = false",
            "shelf",
            "doll: asset = 'player'; parent = 'shelf'",
        ],
    );
    let mut play = sketch.play();
    assert_eq!(play.ticks(1), ["first true (40, 50)", "mate false (2, 2)"]);
    assert_eq!(play.names(), ["statue", "shelf", "doll", "first", "mate"]);
    assert_eq!(play.notes(), ["Left `twin` out of `b`: the kept `first` stands in for it"]);
    assert_eq!(play.ticks(1), ["first true (1, 1)", "mate true (2, 2)"]);
    assert_eq!(play.names(), ["first", "mate"]);
}

#[test]
fn an_origin_is_left_out_at_any_depth_and_gives_its_place_in_the_world() {
    let mut sketch = sketch(&format!(
        "on_start(|| {{ set_parent(me); me.keep_on_scene_load = true; me.position = [0, 0]; }}); {THERE_AND_BACK}"
    ));
    sketch.scene(
        "a",
        &[
            "tree: position = [10, 10]; scale = [2, 2]",
            "apple: parent = 'tree'; position = [1, 2]; behaviors = { g = {}, arrive = {} }",
        ],
    );
    let mut play = sketch.scene("b", &["rock"]).play();
    assert_eq!(play.ticks(2), ["apple false (0, 0)", "apple true (12, 14)"]);
    assert_eq!(play.names(), ["tree", "apple"]);
}

#[test]
fn what_names_a_left_out_object_finds_the_traveller_and_what_hung_below_it_none() {
    let mut sketch = sketch(THERE_AND_BACK);
    sketch.graph("look", r#"let at: object; on_start(|| log("{me} sees {at}"));"#);
    sketch.asset("player", KEPT).scene("a", &["first: asset = 'player'; behaviors.g = {}"]);
    sketch.scene(
        "b",
        &[
            "x: behaviors.look.with.at = 'twin'",
            "y: behaviors.look.with.at = 'cape'",
            "twin: asset = 'player'",
            "cape: parent = 'twin'",
        ],
    );
    assert_eq!(sketch.play().ticks(1), ["x sees first", "y sees none"]);
}

#[test]
fn a_traveller_that_is_destroyed_during_the_unloading_hears_it_and_goes() {
    let mut sketch = sketch(r#"on_tick(|| load_scene("b")); on_destroy(|| destroy(a));"#);
    sketch.scene(
        "a",
        &[&format!("pet: {KEPT}; behaviors = {{ voice = {{}}, arrive = {{}} }}"), "x: behaviors.g.with.a = 'pet'"],
    );
    let mut play = sketch.scene("b", &["rock"]).play();
    assert_eq!(play.ticks(1), ["+pet", "-pet true"]);
    assert_eq!(play.names(), ["rock"]);
}
