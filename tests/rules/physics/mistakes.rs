//! Colliders, joints and numbers that make no sense.

use spindle_formats::Documents;
use spindle_formats::text::Kind;

use super::*;

#[test]
fn a_flawed_collider_or_joint_is_an_error_that_names_its_object() {
    let polygon = |points| format!("colliders.main = {{ shape = 'polygon', points = {points} }}");
    for (keys, message) in [
        ("colliders.main.size = [0, 16]".to_owned(), "`size` must be at least 0.01, not 0"),
        ("colliders.main = { shape = 'circle', radius = -1 }".into(), "`radius` must be at least 0.01"),
        ("colliders.main.size = [nan, 16]".into(), "must be a finite number"),
        ("colliders.main.layer = 'rde'".into(), "there is no physics layer `rde`: did you mean `red`?"),
        ("colliders.main.mask = ['red', 'green']".into(), "there is no physics layer `green`"),
        (polygon("[]"), "three or more points"),
        (polygon("[[1, 1]]"), "three or more points"),
        (polygon("[[0, 0], [1, 1], [2, 2]]"), "no area"),
        (polygon("[[0, 0], [9, 0], [9, 0], [0, 9]]"), "edge from [0, 0]"),
        (polygon("[[0, 0], [9, 9], [9, 0], [0, 9]]"), "crosses or touches itself"),
        (polygon("[[0, 0], [9, 0], [2e6, 9]]"), "must lie between -1000000 and 1000000"),
        (polygon("'0,0 9,0 0,9'"), "expected a list"),
        ("colliders.main.only_tags = ['a b']".into(), "`a b` is no tag"),
        ("joints.main = {}".into(), "needs a `body`"),
        ("body = {}; joints.main.other = 'rock'".into(), "cannot tie an object to itself"),
        ("body = {}; joints.main.limits = [9, 1]".into(), "the lesser limit must come first"),
        ("body = {}; joints.main = { kind = 'slider', axis = [0, 0] }".into(), "needs a direction"),
    ] {
        let problems = weightless("").scene("a", &[format!("rock: {keys}")]).problems();
        let is_told = |it: &String| it.starts_with("error") && it.contains("`main` of `rock`") && it.contains(message);
        assert!(problems.len() == 1 && is_told(&problems[0]), "{keys}: {problems:?}");
    }
}

#[test]
fn an_assets_flaw_is_told_once_and_the_measure_of_another_shape_is_a_warning() {
    let mut sketch = sketch("");
    sketch.asset("ball", "colliders.main = { shape = 'circle', size = [8, 8] }");
    sketch.scene("a", &["x: asset = 'ball'; colliders.main.bounce = 1", "y: asset = 'ball'"]);
    let warning =
        "warning in ball.object.toml: collider `main` of `ball`: a circle takes `radius`, so `size` does nothing";
    assert_eq!(sketch.problems(), [warning]);
}

#[test]
fn a_number_that_goes_wild_in_the_run_is_one_warning_and_the_body_is_back_once_it_is_mended() {
    for (mistake, message) in [
        ("me.scale = [0, 1]", "`x` goes without its collider `main`"),
        ("me.scale = make_vec2(0.0 / 0.0, 1)", "`x` goes without its collider `main`"),
        ("me.position = make_vec2(0.0 / 0.0, 1)", "`x` is left out of physics"),
        ("me.rotation = 1.0 / 0.0", "`x` is left out of physics"),
        ("me.velocity = make_vec2(0.0 / 0.0, 1)", "`x` has a velocity or spin"),
        ("apply_impulse(me, make_vec2(1.0 / 0.0, 0))", "too large for physics"),
        ("cast_ray(to = make_vec2(0.0 / 0.0, 0))", "too large for physics"),
        (r#"cast_ray(mask = ["nope"])"#, "there is no physics layer `nope`"),
        (r#"enable_collider(me, "nope")"#, "`x` has no collider `nope`"),
        ("me.collider_size = [0, 0]", "`size` is out of range"),
        ("apply_force(a, [1, 0])", "has no body"),
    ] {
        let mend = "me.position = [0, 80]; me.rotation = 0; me.scale = [1, 1]; me.velocity = [0, 0];
            me.collider_size = [16, 16];";
        let mut sketch = sketch(&format!(
            "on_tick(|| if time().ticks < 5 {{ {mistake}; }} else if time().ticks == 5 {{ {mend} }});"
        ));
        let mut play =
            sketch.scene("a", &[FLOOR, &format!("x: body = {{}}; {BOX}; behaviors.g.with.a = 'floor'")]).play();
        play.ticks(60);
        assert!(
            matches!(play.problems(), [it] if it.starts_with("warning") && it.contains(message)),
            "{:?}",
            play.problems()
        );
        assert_near(place(&play, "x"), [0.0, 92.0], 0.2);
    }
}

#[test]
fn bodies_whose_numbers_overflow_stay_where_they_were_and_are_named_in_world_order() {
    let mut sketch = sketch("");
    sketch.settings("physics.gravity = [1e39, 0]");
    let bodies = [("x", 0), ("y", 99)].map(|(id, y)| format!("{id}: position = [5, {y}]; body = {{}}; {BOX}"));
    let mut play = sketch.scene("a", &bodies).play();
    play.ticks(3);
    assert!(matches!(play.problems(), [x, y] if x.contains("`x` was stopped") && y.contains("`y` was stopped")));
    assert_near(place(&play, "y"), [5.0, 99.0], 0.0);
}

#[test]
fn the_projects_layers_are_different_names_and_not_too_many() {
    let many = format!("{:?}", (0..32).map(|index| format!("l{index}")).collect::<Vec<_>>());
    for (layers, message) in [("['a', 'a']", "twice"), ("['a b']", "a list of names"), (&many, "room for 31")] {
        let (file, text) = ("spindle.toml", format!("format = 1\nphysics.layers = {layers}"));
        let problems = Kind::of(file).unwrap().read(file, &text, &mut Documents::default()).unwrap();
        assert!(matches!(&problems[..], [it] if it.is_error() && it.message.contains(message)), "{problems:?}");
    }
}

#[test]
fn physics_stands_still_while_it_has_too_many_objects() {
    let mut sketch = sketch(
        r#"on_start(|| { for n in 0..250000 { a = spawn("crate"); } apply_impulse(a, [1, 0]); cast_ray(to = [9, 9]); });
        on_key.pressed(key = "d", || for it in objects_with_tag("crate") { destroy(it); });"#,
    );
    sketch.asset("crate", &format!("tags = ['crate']; body = {{}}; {BOX}"));
    let mut play = sketch.scene("a", &[&format!("x: body = {{}}; {BOX}; behaviors.g = {{}}")]).play();
    play.ticks(1);
    assert!(
        matches!(play.problems(), [it] if it.contains("more than 250000 objects in physics")),
        "{:?}",
        play.problems()
    );
    assert_eq!(place(&play, "x")[1], 0.0);
    play.tap("d").ticks(3);
    assert!(place(&play, "x")[1] > 0.0);
}

#[test]
fn physics_stands_still_while_too_many_bodies_lie_in_one_spot() {
    let each = |change: &str| format!(r#"for it in objects_with_tag("crate") {{ {change}; }}"#);
    let (spread, gather) = (each("row += 20.0; it.position = make_vec2(row, 0)"), each("it.position = [50, 0]"));
    let mut sketch = sketch(&format!(
        r#"let row: float = 100; on_start(|| for n in 0..1500 {{ spawn("crate", [50, 0]); }});
        on_key.pressed(key = "s", || {spread}); on_key.pressed(key = "g", || {gather});"#
    ));
    sketch.asset("crate", &format!("tags = ['crate']; body = {{}}; {BOX}"));
    let mut play = sketch.scene("a", &[&format!("x: body = {{}}; {BOX}; behaviors.g = {{}}")]).play();
    play.ticks(2);
    let problems = play.problems();
    assert!(matches!(problems, [it] if it.contains("`crate` lies in a heap of too many colliders")), "{problems:?}");
    assert_eq!(place(&play, "x")[1], 0.0);
    play.tap("s").ticks(3);
    play.tap("g").ticks(1);
    let fallen = place(&play, "x")[1];
    play.ticks(2);
    assert!(fallen > 0.0 && place(&play, "x")[1] == fallen, "{fallen}");
}

#[test]
fn so_it_does_for_a_heap_of_characters_and_a_larger_one_of_fixed_solids() {
    for (kind, count, is_too_much) in [("character", 1500, true), ("fixed", 1500, false), ("fixed", 3200, true)] {
        let mut sketch = sketch(&format!(r#"on_start(|| for n in 0..{count} {{ spawn("it", [50, 0]); }});"#));
        sketch.asset("it", &format!("body.kind = '{kind}'; {BOX}"));
        let mut play = sketch.scene("a", &["x: behaviors.g = {}"]).play();
        play.ticks(1);
        let warns = play.problems().iter().any(|it| it.contains("`it` lies in a heap of too many colliders"));
        assert_eq!(warns, is_too_much, "{count} of the kind {kind}");
    }
}

#[test]
fn those_who_would_join_a_heap_wait_outside_physics_until_it_is_gone() {
    let mut sketch = sketch(
        r#"on_start(|| { for n in 0..6000 { spawn("it", [50, 0]); } spawn("last", [500, 0]); });
        on_tick(|| log(cast_ray(from = [450, 0], to = [550, 0]).hit));
        on_key.pressed(key = "d", || for it in objects_with_tag("it") { destroy(it); });"#,
    );
    for kind in ["fixed", "dynamic"] {
        sketch.asset("it", &format!("tags = ['it']; body.kind = '{kind}'; {BOX}")).asset("last", BOX);
        let mut play = sketch.scene("a", &["x: behaviors.g = {}"]).play();
        assert_eq!(play.ticks(2), ["false", "false"]);
        assert_eq!(play.tap("d").ticks(2), ["false", "true"]);
        assert!(matches!(play.problems(), [it] if it.contains("`it` lies in a heap")), "{:?}", play.problems());
    }
}
