//! World order, the hierarchy, and objects that come, go and are switched off.

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_test_kit::Sketch;

const VOICE: &str =
    r#"on_start(|| log("+{me}")); on_tick(|| log(me)); on_destroy(|unloading| log("-{me} {unloading}"));"#;

fn sketch(script: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("voice", VOICE);
    sketch.graph("g", &format!("let a: object; let b: object; {script}"));
    sketch
}

#[test]
fn a_value_comes_from_the_placed_object_else_its_asset_else_the_default() {
    let mut sketch = sketch(
        r#"let n: int = 1; let m: int = 1; let k: int = 1; on_start(|| log("{me} {n}{m}{k} {me.z} {me.rotation} {me.scale}"));"#,
    );
    sketch.asset("thing", "name = 'Thing'; z = 2; rotation = 2; behaviors.g.with = { n = 2, m = 2 }");
    sketch.scene("s", &["x: asset = 'thing'; z = 3; behaviors.g.with.n = 3"]);
    assert_eq!(sketch.play().ticks(0), ["Thing 321 3 2 (1, 1)"]);
}

#[test]
fn a_child_is_moved_turned_and_stretched_with_its_parent() {
    let mut sketch = sketch("on_start(|| { log(me.world_position); me.world_position = [0, 0]; log(me.position); });");
    sketch.scene(
        "s",
        &[
            "top: position = [100, 0]; rotation = 90; scale = [2, 1]",
            "x: parent = 'top'; position = [10, 5]; behaviors.g = {}",
        ],
    );
    assert_eq!(sketch.play().ticks(0), ["(95, 20)", "(0, 100)"]);
}

#[test]
fn a_new_parent_changes_neither_the_order_nor_the_place_in_the_world() {
    let mut sketch = sketch(
        r#"on_start(|| {
        set_parent(me, a); log("{me.position} {me.rotation} {me.scale} {me.world_position}");
        set_parent(a, me); set_parent(me); log("{me.position} {me.rotation} {me.scale}");
    });"#,
    );
    sketch.scene(
        "s",
        &[
            "x: position = [10, 20]; behaviors.g.with.a = 'top'",
            "top: position = [2, 0]; rotation = 90; scale = [2, 2]",
        ],
    );
    let mut play = sketch.play();
    assert_eq!(play.ticks(0), ["(10, -4) -90 (0.5, 0.5) (10, 20)", "(10, 20) 0 (1, 1)"]);
    assert_eq!(play.names(), ["x", "top"]);
    assert!(play.problems()[0].contains("set_parent-2: an object cannot hang below itself"));
}

#[test]
fn a_hierarchy_can_be_as_deep_as_it_is_large() {
    let mut sketch = sketch("on_start(|| { log(b.world_position); a.enabled = false; destroy(a); });");
    let chain = (1..20_000).map(|i| format!("n{i}: parent = 'n{}'; position = [1, 0]", i - 1));
    let objects: Vec<_> =
        chain.chain(["n0".into(), "x: behaviors.g.with = { a = 'n0', b = 'n19999' }".into()]).collect();
    let mut play = sketch.scene("s", &objects).play();
    assert_eq!(play.ticks(1), ["(19999, 0)"]);
    assert_eq!(play.names(), ["x"]);
}

#[test]
fn a_destroyed_tree_is_invalid_at_once_and_goes_at_the_end_of_the_tick() {
    let mut sketch = sketch(
        r#"on_tick(|| if time().ticks == 1 {
        destroy(a); let count = count_objects("thing"); log("{is_valid(b)} {count} {b.z}");
    });"#,
    );
    sketch.asset("thing", "z = 4; behaviors.voice = {}");
    sketch.scene(
        "s",
        &[
            "x: behaviors.g.with = { a = 'p', b = 'q' }",
            "p: asset = 'thing'",
            "q: asset = 'thing'; parent = 'p'",
            "r: asset = 'thing'",
        ],
    );
    let mut play = sketch.play();
    assert_eq!(play.ticks(1), ["+p", "+q", "+r", "false 1 4", "r", "-p false", "-q false"]);
    assert_eq!(play.names(), ["x", "r"]);
}

#[test]
fn the_flow_that_destroys_its_object_runs_to_its_next_wait_and_no_other_goes_on() {
    let mut sketch = sketch(
        "on_start(|| { wait(0); destroy(me); log(1); wait(0); log(0); }); on_start(|| { wait(0); log(0); }); on_tick(|| log(0));",
    );
    assert_eq!(sketch.scene("s", &["x: behaviors.g = {}"]).play().ticks(3), ["1"]);
}

#[test]
fn what_on_destroy_destroys_goes_in_the_same_phase() {
    let mut sketch = sketch("on_start(|| destroy(me)); on_destroy(|| destroy(a));");
    let mut play = sketch.scene("s", &["p: behaviors.voice = {}", "x: behaviors.g.with.a = 'p'"]).play();
    assert_eq!(play.ticks(1), ["+p", "p", "-p false"]);
    assert!(play.names().is_empty());
}

#[test]
fn an_object_that_is_destroyed_before_its_start_hears_only_destroy() {
    let mut sketch = sketch(r#"on_start(|| destroy(spawn("thing")));"#);
    assert_eq!(
        sketch.asset("thing", "behaviors.voice = {}").scene("s", &["x: behaviors.g = {}"]).play().ticks(2),
        ["-thing false"]
    );
}

#[test]
fn a_disabled_tree_hears_nothing_and_starts_when_first_enabled() {
    let mut sketch = sketch(r#"on_tick(|| { log("{is_valid(b)}"); a.enabled = time().ticks % 2 == 0; });"#);
    sketch.scene(
        "s",
        &["x: behaviors.g.with = { a = 'p', b = 'q' }", "p: enabled = false", "q: parent = 'p'; behaviors.voice = {}"],
    );
    let mut play = sketch.play();
    assert_eq!(play.ticks(4), ["true", "true", "+q", "true", "true", "q"]);
    assert_eq!(play.get("q", Property::Enabled), Datum::Bool(true));
}

#[test]
fn objects_that_are_enabled_in_one_phase_start_in_world_order() {
    let mut sketch = sketch("on_start(|| { b.enabled = true; a.enabled = true; });");
    let voice = |id, keys| format!("{id}: {keys}; behaviors.voice = {{}}");
    let (off, below) = ("enabled = false", "parent = 'p'");
    let switch = "x: behaviors.g.with = { a = 'p', b = 's' }".to_owned();
    sketch.scene("s", &[switch, voice("p", off), voice("q", below), voice("r", below), voice("s", off)]);
    assert_eq!(sketch.play().ticks(0), ["+p", "+q", "+r", "+s"]);
}

#[test]
fn the_waits_of_a_disabled_object_stand_still() {
    let mut sketch = sketch("on_tick(|| a.enabled = time().ticks < 10 || time().ticks >= 25);");
    sketch.graph("sleeper", "on_start(|| { wait(0.5); log(time().ticks); });");
    assert_eq!(
        sketch.scene("s", &["x: behaviors.g.with.a = 'p'", "p: behaviors.sleeper = {}"]).play().ticks(60),
        ["45"]
    );
}

#[test]
fn closing_gaps_keeps_order_variables_references_and_waits() {
    let mut sketch = sketch(
        r#"let n: int; on_start(|| {
        if n % 50 != 0 { wait(n % 7 / 60); destroy(me); }
        wait(0.5); let theirs = a["g.n"]; log("{me} {me.position.x} {theirs} {a.position.x}");
    });"#,
    );
    let objects: Vec<_> = (0..200)
        .map(|i| format!("u{i}: position = [{i}, 0]; behaviors.g.with = {{ n = {i}, a = 'u{}' }}", (i + 50) % 200))
        .collect();
    assert_eq!(
        sketch.scene("s", &objects).play().ticks(30),
        ["u0 0 50 50", "u50 50 100 100", "u100 100 150 150", "u150 150 0 0"]
    );
}

#[test]
fn properties_of_components_are_there_only_with_the_component() {
    let mut sketch = sketch(
        r#"on_start(|| { me.text = "hi"; me.name = "y"; let tagged = has_tag(me, "sign"); log("{me} {me.text} {me.text_size} {me.box_size} {tagged}"); });"#,
    );
    let mut play = sketch.scene("s", &["x: tags = ['sign']; text = {}; behaviors.g = {}"]).play();
    assert_eq!(play.ticks(0), ["y hi 24 (0, 0) true"]);
    assert!(play.problems()[0].ends_with("lacks the component that this property belongs to"));
}
