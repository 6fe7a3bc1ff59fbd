//! A world of rooms: remembered objects, entrances and transitions.

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_runtime::Picture;
use spindle_test_kit::{Play, Sketch};

const HERO: &str = "hero: keep_on_scene_load = true; behaviors.hero = {}";

/// The graph `hero` does one of `steps` in each tick, and `tell` logs its object when that starts.
fn sketch(steps: &[&str]) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.enumeration("mood", &["calm", "cross"]).record("note", "let mood: mood; let to: object;");
    let variables = "let count: int = 1; let notes: map<text, list<note>>;";
    sketch.graph(
        "tell",
        &format!(r#"{variables} on_start(|| log("{{me}} {{me.world_position}} {{count}} {{notes}}"));"#),
    );
    let steps: String = steps.iter().map(|step| format!("wait(0); {step}")).collect();
    sketch.graph("hero", &format!("let x: object; on_start(|| {{ x = first_named(\"x\"); {steps} }});"));
    sketch
}

/// Plays the steps in the scene `a` with these objects, and gives what has been logged since the first of them.
fn visit(steps: &[&str], objects: &[&str]) -> (Play, Vec<String>) {
    let mut play = sketch(steps).scene("a", &[objects, &[HERO]].concat()).scene("b", &["rock"]).play();
    play.ticks(0);
    let lines = play.ticks(steps.len() as u32);
    assert_eq!(play.problems(), [""; 0]);
    (play, lines)
}

const X: &str = "x: remember = true; behaviors.tell = {}";
const AWAY: &str = r#"load_scene("b");"#;
const BACK: &str = r#"load_scene("a");"#;

#[test]
fn a_remembered_object_comes_back_with_its_place_and_variables_and_another_as_stored() {
    let change = r#"x.position = [5, 6]; x["tell.count"] = 7;
        map_set(x["tell.notes"], "k", make_list(make_record(record = "note", mood = "cross", to = first_named("y"))));
        first_named("y").position = [1, 1];"#;
    let (_, lines) = visit(&[change, AWAY, BACK, BACK], &[X, "y: behaviors.tell = {}"]);
    assert_eq!(lines, ["x (5, 6) 7 {k: [{mood: cross, to: y}]}", "y (0, 0) 1 {}"].repeat(2));
}

#[test]
fn a_remembered_object_that_was_destroyed_is_left_out_with_all_below_it_and_one_that_was_off_stays_off() {
    let objects = [X, "below: parent = 'x'; behaviors.tell = {}", "lamp: remember = true; behaviors.tell = {}"];
    let (play, lines) =
        visit(&[r#"destroy(x); first_named("lamp").enabled = false;"#, AWAY, BACK, AWAY, BACK], &objects);
    assert_eq!((play.names(), lines), (vec!["lamp", "hero"], vec![]));
    assert_eq!(play.get("lamp", Property::Enabled), Datum::Bool(false));
}

#[test]
fn forgetting_a_scene_or_restarting_builds_it_as_stored_again() {
    for steps in [
        ["destroy(x);", AWAY, r#"forget_scene("a"); load_scene("a");"#],
        ["destroy(x);", BACK, r#"forget_scene(); load_scene("a");"#],
        ["", "x.position = [1, 1];", r#"forget_scene(); load_scene("a");"#],
        ["destroy(x);", AWAY, "restart_game();"],
    ] {
        assert_eq!(visit(&steps, &[X]).1, ["x (0, 0) 1 {}"], "{steps:?}");
    }
    assert_eq!(visit(&["destroy(x);", AWAY, r#"forget_scene(); load_scene("a");"#], &[X]).1, [""; 0]);
}

#[test]
fn a_remembered_object_that_is_carried_off_is_gone_if_used_up_and_back_home_if_dropped() {
    let take = r#"set_parent(x, me); x["tell.count"] = 2; me.position = [50, 0]; load_scene("b");"#;
    assert_eq!(visit(&[take, "destroy(x);", BACK], &[X]).0.names(), ["hero"]);
    assert_eq!(visit(&[take, "set_parent(x);", BACK], &[X]).1, ["x (0, 0) 2 {}"]);
    assert_eq!(visit(&[take, BACK], &[X]).0.names(), ["x", "hero"]);
}

#[test]
fn a_remembered_child_keeps_its_place_from_its_parent_or_in_the_world_if_it_had_left_that() {
    let objects = ["cart: position = [100, 0]", "x: parent = 'cart'; remember = true; behaviors.tell = {}"];
    let shift = r#"first_named("cart").position = [200, 0]; x.position = [1, 2];"#;
    assert_eq!(visit(&[shift, BACK], &objects).1, ["x (101, 2) 1 {}"]);
    assert_eq!(visit(&[shift, "set_parent(x);", BACK], &objects).1, ["x (201, 2) 1 {}"]);
}

#[test]
fn what_on_destroy_sets_while_the_scene_unloads_is_remembered_and_is_part_of_the_hash() {
    let run = |step: i32| {
        let mut sketch = sketch(&[AWAY, BACK]);
        sketch.graph("g", &format!("let n: int; on_start(|| log(n)); on_destroy(|| {{ n += {step}; }});"));
        let mut play = sketch.scene("a", &["x: remember = true; behaviors.g = {}", HERO]).scene("b", &["rock"]).play();
        play.ticks(1);
        (play.run.state_hash(), play.ticks(1))
    };
    assert_eq!(run(3).1, ["3"]);
    assert_ne!(run(3).0, run(4).0);
}

#[test]
fn kept_objects_stand_at_the_entrance_before_any_on_start_but_for_those_that_use_none() {
    let mut sketch =
        sketch(&[r#"load_scene("b", "gate"); log(current_scene().leaving);"#, "log(current_scene().entrance);"]);
    sketch.graph("look", r#"on_start(|| log(first_named("hero").position));"#);
    sketch.graph("greet", r#"on_scene_loaded(|replaced, position| log("{me} {me.position} {position}"));"#);
    let kept = |id: &str, more: &str| format!("{id}: keep_on_scene_load = true; behaviors.greet = {{}}; {more}");
    sketch.scene(
        "a",
        &[kept("hero", "behaviors.hero = {}"), kept("sky", "uses_entrances = false"), kept("hud", "on_screen = true")],
    );
    let gate = "gate: parent = 'wall'; position = [5, 5]; behaviors.look = {}";
    let mut play = sketch.scene("b", &["wall: position = [100, 0]", gate, &kept("pet", "")]).play();
    let arrivals = ["hero (105, 5) (105, 5)", "sky (0, 0) (0, 0)", "hud (0, 0) (0, 0)"];
    assert_eq!(play.ticks(2), [&["true", "(105, 5)"][..], &arrivals, &["gate"]].concat());
    assert_eq!(play.get("pet", Property::Position), Datum::Vec2([105.0, 5.0]));
}

#[test]
fn an_entrance_that_the_scene_lacks_is_found_by_check_and_in_the_run_is_a_warning() {
    let mut sketch = Sketch::new();
    sketch.graph("g", r#"on_start(|| load_scene("b", "gat"));"#);
    sketch.graph("door", r#"let to: scene = "b"; let at: text; on_key.pressed(|| load_scene(to, at));"#);
    let door = |id: &str, at: &str| format!("{id}: behaviors.door.with.at = '{at}'");
    sketch.scene("a", &["x: behaviors.g = {}".into(), door("good", "gate"), door("plain", ""), door("bad", "x")]);
    sketch.scene("b", &["gate"]);
    assert_eq!(
        sketch.lints(),
        [
            "warning in g.graph.toml, load_scene-1.entrance: the scene `b` has no object `gat` to be the entrance (did you mean `gate`?)",
            "warning in a.scene.toml: the scene `b` has no object `x` to be the entrance"
        ]
    );
    let mut play = sketch.play();
    play.ticks(1);
    assert_eq!((play.run.scene(), play.problems().len()), ("b", 1));
}

#[test]
fn check_warns_of_a_wait_after_a_load_only_on_an_object_that_is_not_kept() {
    let lints = |script: &str, objects: &[&str]| {
        let mut sketch = Sketch::new();
        sketch.graph("g", &format!("on_start(|| {{ {script} }});"));
        sketch.scene("a", objects).lints()
    };
    let late = r#"load_scene("a"); log(1); wait(1); wait(2);"#;
    let found = lints(late, &["door: behaviors.g = {}"]);
    assert!(matches!(&found[..], [it] if it.contains("wait-1: `door` is not kept")), "{found:?}");
    assert_eq!(lints(r#"wait(1); load_scene("a");"#, &["door: behaviors.g = {}"]), [""; 0]);
    assert_eq!(lints(late, &["top: keep_on_scene_load = true", "door: parent = 'top'; behaviors.g = {}"]), [""; 0]);
    assert_eq!(lints(&format!("me.keep_on_scene_load = true; {late}"), &["door: behaviors.g = {}"]), [""; 0]);
}

/// The scene after each of ten ticks. The script is on an object of `a` that is not kept.
fn scenes(script: &str) -> String {
    let mut sketch = Sketch::new();
    sketch.graph("g", script);
    let mut play = sketch.scene("a", &["door: behaviors.g = {}"]).scene("b", &["x"]).scene("c", &["x"]).play();
    let mut tick = |_| {
        play.ticks(1);
        play.run.scene().to_owned()
    };
    (0..10).map(&mut tick).collect()
}

const FADE: &str = r#"load_scene("b", transition = "fade", seconds = 0.2);"#;

#[test]
fn a_transition_loads_after_half_its_time_whatever_becomes_of_the_asker_and_the_clock() {
    for also in ["", "destroy();", "pause_game(true);", "set_time_scale(0);"] {
        assert_eq!(scenes(&format!("on_start(|| {{ {FADE} {also} }});")), "aaaaabbbbb", "{also}");
    }
    for seconds in ["0", "-1", "0 / 0"] {
        assert_eq!(scenes(&format!("on_start(|| {{ {} }});", FADE.replace("0.2", seconds))), "bbbbbbbbbb");
    }
}

#[test]
fn a_later_request_changes_where_a_transition_leads_and_never_puts_it_off() {
    let then =
        |later: &str| scenes(&format!("on_tick(|| {{ if time().ticks == 1 {{ {FADE} }} else {{ {later} }} }});"));
    assert_eq!(then(FADE), "aaaaabbbbb");
    assert_eq!(then(r#"load_scene("c", transition = "wipe_left", seconds = 9);"#), "aaaaaccccc");
    assert_eq!(then(r#"load_scene("c");"#), "accccccccc");
    assert_eq!(then(r#"restart_game("c");"#), "accccccccc");
}

#[test]
fn a_transition_with_pause_holds_the_game_until_the_next_scene() {
    let mut sketch = Sketch::new();
    let ask = r#"load_scene("b", transition = "wipe_up", seconds = 0.2, pause = true);"#;
    sketch.graph("hero", &format!("on_start(|| {{ wait(0); {ask} }}); on_tick(|| log(time().ticks));"));
    assert_eq!(sketch.scene("a", &[HERO]).scene("b", &["x"]).play().ticks(8), ["1", "7", "8"]);
}

#[test]
fn a_fade_darkens_the_screen_and_clears_it_and_a_wipe_crosses_it() {
    let frames = |style: &str| {
        let mut sketch = Sketch::new();
        let ask = format!(r##"load_scene("b", transition = "{style}", seconds = 0.07, color = "#102030");"##);
        sketch.settings("window.size = [100, 50]").graph("g", &format!("on_start(|| {{ {ask} }});"));
        let (mut play, mut picture) =
            (sketch.scene("a", &["x: behaviors.g = {}"]).scene("b", &["x"]).play(), Picture::default());
        let mut frame = |_| {
            play.ticks(1);
            picture.capture(&play.run);
            picture.draw(&play.run, 1.0).quads().next().map(|quad| (quad.color, quad.center().x, quad.size().x))
        };
        (0..4).map(&mut frame).collect::<Vec<_>>()
    };
    let [half, whole] = [128, 255].map(|opacity| [16, 32, 48, opacity]);
    assert_eq!(
        frames("fade"),
        [Some((half, 50.0, 100.0)), Some((whole, 50.0, 100.0)), Some((half, 50.0, 100.0)), None]
    );
    assert_eq!(
        frames("wipe_left"),
        [Some((whole, 75.0, 50.0)), Some((whole, 50.0, 100.0)), Some((whole, 25.0, 50.0)), None]
    );
}
