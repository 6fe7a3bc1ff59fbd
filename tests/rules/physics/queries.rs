//! Rays, casts and overlaps.

use super::*;

/// What a script logs at the start. Boxes lie on the x axis, with their left sides at 92, 192 and 292.
fn answers(script: &str) -> Vec<String> {
    let mut sketch = weightless(&format!("on_start(|| {{ {script} }});"));
    sketch.asset("new", BOX).scene(
        "a",
        &[
            format!("x: body.kind = 'kinematic'; {BOX}; behaviors.g.with.a = 'red'"),
            format!("arm: parent = 'x'; position = [30, 0]; {BOX}"),
            format!("zone: position = [100, 0]; {BOX}; colliders.main.sensor = true"),
            format!("red: position = [200, 0]; {BOX}; colliders.main.layer = 'red'"),
            format!("foe: position = [300, 0]; tags = ['foe']; {BOX}; body = {{}}"),
        ],
    );
    sketch.play().ticks(0)
}

#[test]
fn a_cast_finds_the_first_collider_that_its_filters_admit() {
    let cast = |call: &str| {
        answers(&format!(
            r#"let it = {call}; log("{{it.hit}} {{it.other}} {{it.point}} {{it.normal}} {{it.distance}}");"#
        ))
    };
    assert_eq!(cast("cast_ray(to = [512, 0])"), ["true red (192, 0) (-1, 0) 192"]);
    assert_eq!(cast("cast_ray(to = [512, 0], sensors = true)"), ["true zone (92, 0) (-1, 0) 92"]);
    assert_eq!(cast(r#"cast_ray(to = [512, 0], mask = ["default", "blue"])"#), ["true foe (292, 0) (-1, 0) 292"]);
    assert_eq!(cast(r#"cast_ray(to = [512, 0], tags = ["foe"])"#), ["true foe (292, 0) (-1, 0) 292"]);
    assert_eq!(cast("cast_ray(from = [200, 0], to = [456, 0])"), ["true foe (292, 0) (-1, 0) 92"]);
    assert_eq!(cast("cast_ray(to = [191, 0])"), ["false none (191, 0) (0, 0) 191"]);
    assert_eq!(cast("cast_circle(to = [512, 0], radius = 10)"), ["true red (192, 0) (-1, 0) 182"]);
    assert_eq!(
        cast("cast_box(from = [0, 10], to = [512, 10], size = [8, 20], rotation = 90)"),
        ["true red (192, 7) (-1, 0) 182"]
    );
}

#[test]
fn an_overlap_lists_objects_in_world_order() {
    let overlap = |call: &str| answers(&format!(r#"let it = {call}; log("{{it.hit}} {{it.objects}}");"#));
    assert_eq!(overlap("overlap_point(position = [207, 7])"), ["true [red]"]);
    assert_eq!(overlap("overlap_point(position = [209, 7])"), ["false []"]);
    assert_eq!(overlap("overlap_circle(position = [250, 0], radius = 43)"), ["true [red, foe]"]);
    assert_eq!(overlap("overlap_circle(position = [250, 20], radius = 43)"), ["false []"]);
    assert_eq!(overlap("overlap_box(size = [900, 2], sensors = true)"), ["true [zone, red, foe]"]);
    assert_eq!(overlap(r#"overlap_box(size = [900, 2], mask = text_split("blue red"))"#), ["true [red]"]);
    assert_eq!(overlap(r#"overlap_box(size = [900, 2], tags = ["pal", "foe"])"#), ["true [foe]"]);
}

#[test]
fn a_mask_is_read_and_set_as_a_list() {
    let script = r#"log(me.collider_mask); me.collider_mask = ["red", "blue"]; log(me.collider_mask);
        me.collider_mask = text_split("default"); log(me.collider_mask);"#;
    assert_eq!(answers(script), ["[]", "[red, blue]", "[default]"]);
}

#[test]
fn a_query_sees_what_was_made_moved_or_switched_in_this_tick() {
    let look = "log(cast_ray(to = [512, 0]).distance);";
    let changes = [
        "a.position = [150, 0];",
        "a.scale = [2, 2];",
        r#"b = spawn("new", [70, 0]);"#,
        "set_parent(b, a); a.position += [10, 0];",
        "destroy(b);",
        "a.enabled = false;",
        "a.enabled = true;",
        "enable_collider(a, enabled = false);",
    ];
    let script = format!("{look} {} {look}", changes.join(look));
    assert_eq!(answers(&script), ["192", "142", "134", "62", "72", "144", "292", "144", "292"]);
}

#[test]
fn a_query_does_not_keep_a_moved_platform_from_carrying() {
    let reached = |look: &str| {
        let mut sketch = sketch(&format!("on_tick(|| {{ me.position += [1, 0]; {look} }});"));
        let platform = format!("{FLOOR}; body.kind = 'kinematic'; behaviors.g = {{}}");
        place(&after(60, &mut sketch, &[platform, format!("x: position = [0, 92]; body = {{}}; {BOX}")]), "x")
    };
    assert!(reached("")[0] > 50.0);
    assert_eq!(reached("cast_ray();"), reached(""));
}

#[test]
fn a_graph_reads_and_sets_the_properties_of_colliders() {
    let look = r#"log(cast_ray(to = [512, 0], mask = ["red"]).distance);"#;
    let changes = ["a.collider_size = [40, 4];", "a.collider_offset = [5, 0];", r#"a.collider_layer = "blue";"#];
    let script = format!("log(a.collider_size); {look} {} {look} log(a.collider_size);", changes.join(look));
    assert_eq!(answers(&script), ["(16, 16)", "192", "180", "185", "512", "(40, 4)"]);
}

#[test]
fn the_outline_of_a_collider_lies_where_it_is_in_the_world() {
    let keys =
        "x: position = [100, 0]; rotation = 90; scale = [2, 1]; colliders.a = { size = [4, 2], offset = [5, 0] }";
    let play = after(0, &mut sketch(""), &[format!("{keys}; colliders.off.enabled = false")]);
    let outlines = play.object("x").collider_outlines();
    let corners: Vec<_> = outlines.iter().flatten().map(|corner| corner.to_array()).collect();
    assert_eq!(corners, [[101.0, 6.0], [101.0, 14.0], [99.0, 14.0], [99.0, 6.0]]);
}

/// A query looks only at what the VM says was written, and each of its ways to write has to say so.
#[test]
fn a_query_among_many_colliders_sees_a_crowd_move_batched_or_not() {
    let count = "list_length(overlap_box(object = a, position = me.position, size = [9000, 2]))";
    for (script, expected) in [
        (format!("on_tick(|| {{ me.position += [0, 50]; log({count}); }});"), Vec::from_iter(1..=20)),
        (format!("on_tick(|| {{ me.position += [0, 50]; if me.position.x == 950 {{ log({count}); }} }});"), vec![20]),
        (
            format!(
                "on_tick(|| {{ if me.position.x == 0 {{ cast_ray(); }} me.position += [0, 50]; }}); on_late_tick(|| log({count}));"
            ),
            vec![20; 20],
        ),
        (
            format!(
                "on_tick(|| {{ cast_ray(); me.position += [0, 50]; for i in 0..300 {{ a.rotation += 1; }} log({count}); }});"
            ),
            Vec::from_iter(1..=20),
        ),
    ] {
        let crowd = (0..20).map(|it| format!("c{it}: position = [{}, -300]; {BOX}; behaviors.g.with.a = 'x'", it * 50));
        let objects: Vec<_> = crowd.chain(tiles(200)).chain(["x".into()]).collect();
        let mut play = sketch(&script).scene("a", &objects).play();
        let expected: Vec<_> = expected.iter().map(i32::to_string).collect();
        (0..2).for_each(|_| assert_eq!(play.ticks(1), expected, "{script}"));
    }
}

#[test]
fn a_query_sees_a_kinematic_body_where_it_has_been_put_and_not_where_its_way_begins() {
    let look = "log(cast_ray(object = a, to = [512, 0]).distance);";
    let script = format!("on_tick(|| {{ me.position += [100, 0]; {look} }}); on_late_tick(|| {{ {look} }});");
    let keys = format!("x: position = [100, 0]; body.kind = 'kinematic'; {BOX}; behaviors.g.with.a = 'eye'");
    assert_eq!(sketch(&script).scene("a", &[&keys, "eye"]).play().ticks(2), ["192", "192", "292", "292"]);
}
