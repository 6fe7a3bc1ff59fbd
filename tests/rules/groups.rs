//! Switching a scene's groups during the run.

use spindle_test_kit::Sketch;

/// The scene `a` has the group `wave`, which is off, and `b` the group `props`.
fn with_groups(script: &str, objects: &[&str]) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("boss", &format!("let a: object; {script}"));
    sketch.graph("talk", r#"on_start(|| log("{me} starts")); on_tick(|| log("{me}"));"#);
    let boss = "boss: keep_on_scene_load = true; behaviors.boss.with.a = 'x'; [groups]; wave.enabled = false";
    sketch.scene("a", &[objects, &[boss]].concat()).scene("b", &["rock: [groups]; props = {}"]);
    sketch
}

#[test]
fn a_group_switches_its_objects_together_and_leaves_each_its_own_switch() {
    let script = r#"on_late_tick(|| { enable_group("wave", !is_group_enabled("wave")); log(a.enabled); });"#;
    let objects = [
        "x: group = 'wave'; behaviors.talk = {}",
        "below: parent = 'x'; behaviors.talk = {}",
        "off: group = 'wave'; enabled = false; behaviors.talk = {}",
    ];
    let mut play = with_groups(script, &objects).play();
    assert_eq!(play.ticks(1), ["true", "x starts", "below starts"]);
    assert_eq!(play.ticks(1), ["x", "below", "true"]);
    assert_eq!(play.ticks(1), ["true"]);
    assert_eq!(play.ticks(1), ["x", "below", "true"]);
}

#[test]
fn the_colliders_of_a_group_come_and_go_with_it() {
    let look = "log(list_length(overlap_point()));";
    let script =
        format!(r#"on_start(|| {{ {look} enable_group("wave"); {look} enable_group("wave", false); {look} }});"#);
    assert_eq!(with_groups(&script, &["x: group = 'wave'; colliders.main = {}"]).play().ticks(0), ["0", "1", "0"]);
}

#[test]
fn a_scene_is_built_with_its_groups_as_stored_and_a_traveller_leaves_its_group_as_it_was() {
    for (left_on, heard) in [(true, &["x", "true"][..]), (false, &["false"])] {
        let script = format!(
            r#"on_start(|| {{ enable_group("wave", {left_on}); load_scene("a"); }});
            on_scene_loaded(|| {{ log(is_group_enabled("wave")); enable_group("wave", {}); }});
            on_late_tick(|| log(a.enabled));"#,
            !left_on
        );
        let mut play =
            with_groups(&script, &["x: group = 'wave'; keep_on_scene_load = true; behaviors.talk = {}"]).play();
        assert_eq!(play.ticks(1).last().unwrap(), "false");
        assert_eq!(play.ticks(1), heard);
    }
}

#[test]
fn the_switch_of_an_empty_group_is_part_of_the_hash() {
    let hash =
        |on| with_groups(&format!(r#"on_start(|| enable_group("wave", {on}));"#), &["x"]).play().run.state_hash();
    assert_ne!(hash(true), hash(false));
}

#[test]
fn a_group_that_no_scene_has_is_found_by_the_compiler_and_one_of_another_scene_in_the_run() {
    let problems = with_groups(r#"on_start(|| enable_group("wav"));"#, &["x"]).problems();
    assert!(
        matches!(&problems[..], [it] if it.ends_with("there is no group `wav` (did you mean `wave`?)")),
        "{problems:?}"
    );

    let sketch = with_groups(r#"on_start(|| log(is_group_enabled("props")));"#, &["x"]);
    assert_eq!(sketch.problems(), [""; 0]);
    let mut play = sketch.play();
    assert_eq!(play.ticks(0), ["false"]);
    assert!(matches!(play.problems(), [it] if it.ends_with("this scene has no group `props`")));
}
