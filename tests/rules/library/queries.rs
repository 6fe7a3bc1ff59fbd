//! Finding objects.

use fastrand::Rng;
use spindle_test_kit::{Play, Sketch};

/// `me` is at the origin, and runs the statements when it starts.
fn camp(statements: &str) -> Play {
    let mut sketch = Sketch::new();
    sketch.graph("g", &format!("on_start(|| {{ {statements} }});"));
    sketch.asset("orc", "tags = ['foe']").asset("elf", "");
    let objects = [
        "far: asset = 'orc'; position = [0, 50]",
        "me: tags = ['foe']; behaviors.g = {}",
        "cart: position = [100, 0]; rotation = 90; scale = [2, 2]",
        "seat: parent = 'cart'; name = 'part'",
        "rider: parent = 'seat'; asset = 'orc'; position = [0, 35]",
        "wheel: parent = 'cart'; name = 'part'",
        "asleep: asset = 'orc'; position = [1, 0]; enabled = false",
        "twin: tags = ['foe']; position = [0, -30]",
        "elf: asset = 'elf'; position = [3, 4]",
    ];
    sketch.scene("a", &objects).play()
}

/// Asserts what some expressions give after some statements.
#[track_caller]
fn check(before: &str, cases: &[(&str, &str)]) {
    let logs: String = cases.iter().map(|(expression, _)| format!("log({expression});")).collect();
    let mut play = camp(&format!("{before} {logs}"));
    assert_eq!(play.ticks(0), cases.iter().map(|&(_, line)| line).collect::<Vec<_>>());
    assert_eq!(play.problems(), [""; 0]);
}

#[test]
fn objects_are_found_by_tag_asset_and_name_in_world_order() {
    check(
        "",
        &[
            (r#"objects_with_tag("foe")"#, "[far, me, rider, asleep, twin]"),
            (r#"count_with_tag("foe")"#, "5"),
            (r#"first_with_tag("foe")"#, "far"),
            (r#"objects_of_asset("orc")"#, "[far, rider, asleep]"),
            (r#"first_of_asset("elf")"#, "elf"),
            (r#"objects_named("part")"#, "[part, part]"),
            (r#"children_of(first_named("part"))"#, "[rider]"),
            (r#"first_named("nobody").found"#, "false"),
            (r#"asset_of(first_named("far"))"#, "orc"),
            ("asset_of()", ""),
        ],
    );
}

#[test]
fn a_query_sees_at_once_what_is_destroyed_spawned_or_renamed() {
    let before = r#"destroy(first_with_tag("foe")); destroy(first_of_asset("elf")); spawn("orc"); me.name = "cart";"#;
    check(
        before,
        &[
            (r#"objects_with_tag("foe")"#, "[cart, rider, asleep, twin, orc]"),
            (r#"first_of_asset("elf").found"#, "false"),
            (r#"first_named("far")"#, "none"),
            (r#"first_named("cart") == me"#, "true"),
        ],
    );
}

#[test]
fn the_nearest_is_enabled_is_not_the_asker_and_is_measured_in_the_world() {
    check(
        "",
        &[
            ("nearest_object([0, 0])", "elf"),
            ("nearest_object([0, 0]).distance", "5"),
            (r#"nearest_object([0, 0], tag = "foe")"#, "rider"),
            (r#"nearest_object([0, -1], tag = "foe")"#, "twin"),
            (r#"nearest_object([0, -1], tag = "foe", asset = "orc")"#, "rider"),
            (r#"nearest_object([0, 0], asset = "orc", include_disabled = true)"#, "asleep"),
            (r#"nearest_object([0, 0], object = first_named("elf"))"#, "me"),
            ("nearest_object([0, 0], 4.9).found", "false"),
            ("nearest_object([0 / 0, 0])", "none"),
        ],
    );
}

#[test]
fn a_radius_holds_its_edge() {
    check(
        "",
        &[
            ("objects_within([0, 0], 30)", "[rider, twin, elf]"),
            ("objects_within([0, 0], 29.9, include_disabled = true)", "[asleep, elf]"),
            (r#"objects_within([0, 0], 99, "foe")"#, "[far, rider, twin]"),
            ("objects_within([0, 0], -1)", "[]"),
        ],
    );
}

#[test]
fn the_hierarchy_is_read_in_world_order_however_it_came_about() {
    let before = r#"let cart = first_named("cart"); set_parent(first_named("elf"), cart); set_parent(me, cart);
        set_parent(first_named("twin"), cart); destroy(first_named("twin"));"#;
    check(
        before,
        &[
            ("children_of(cart)", "[me, part, part, elf]"),
            ("children_of(cart, true)", "[me, part, rider, part, elf]"),
            (r#"find_child(cart, "part") == parent_of(find_child(cart, "rider"))"#, "true"),
            (r#"find_child(cart, "cart").found || find_child(cart, "twin").found"#, "false"),
            ("parent_of()", "cart"),
            ("parent_of(cart).found", "false"),
        ],
    );
}

#[test]
fn a_place_goes_between_an_object_and_the_world() {
    check(
        r#"let cart = first_named("cart");"#,
        &[("to_world([5, 1], cart)", "(98, 10)"), ("to_local([98, 10], cart)", "(5, 1)")],
    );
}

#[test]
fn a_tag_that_nothing_has_is_a_warning() {
    let mut play = camp(r#"log(objects_with_tag("fo"));"#);
    assert_eq!(play.ticks(0), ["[]"]);
    let cause = "no object or asset of this project has this tag";
    assert_eq!(play.problems(), [format!("warning in g.graph.toml, objects_with_tag-1: {cause}")]);
}

#[test]
fn looking_through_a_crowd_counts_against_a_flows_loop_rounds() {
    let problems = |searches: u32| {
        let mut sketch = Sketch::new();
        sketch.graph(
            "g",
            &format!("on_start(|| for i in 0..{searches} {{ me.rotation = nearest_object().distance; }});"),
        );
        let objects: Vec<_> = (0..160).map(|n| format!("o{n}")).chain(["me: behaviors.g = {}".into()]).collect();
        sketch.scene("a", &objects).settings("limits.loop_rounds = 1000").play().problems().len()
    };
    assert_eq!([problems(80), problems(100)], [0, 1]);
}

#[test]
fn queries_agree_with_a_look_at_every_object_through_spawns_loads_and_restarts() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let steps: String = (1..=60)
            .map(|tick| {
                let step = match rng.u8(..12) {
                    0 => r#"load_scene("a");"#.to_owned(),
                    1 if tick > 50 => "restart_game();".to_owned(),
                    1..4 => format!(r#"destroy(objects_named("orc")[{}]);"#, rng.u8(..3)),
                    4..8 => format!(r#"spawn("orc").keep_on_scene_load = {};"#, rng.bool()),
                    8 => r#"spawn("elf");"#.to_owned(),
                    _ => r#"log(objects_with_tag("foe") == objects_named("orc"));
                            log(objects_of_asset("elf") == objects_named("elf"));"#
                        .to_owned(),
                };
                format!("if time().ticks == {tick} {{ {step} }}")
            })
            .collect();
        let mut sketch = Sketch::new();
        sketch.graph("g", &format!("on_tick(|| {{ {steps} }});"));
        sketch.asset("orc", "tags = ['foe']").asset("elf", "");
        let lines = sketch.scene("a", &["me: behaviors.g = {}", "orc: asset = 'orc'"]).play().ticks(90);
        assert!(lines.len() > 10 && lines.iter().all(|line| line == "true"), "seed {seed}");
    }
}

#[test]
fn names_and_tags_are_followed_through_renaming_and_destroying_in_any_amount() {
    // A search without a tag looks at every object, and so is the model.
    let check = r#"fn check(name: text) {
        named = []; tagged = [];
        for it in objects_within(radius = 9, include_disabled = true) {
            if it.name == name { list_add(named, it); }
            if has_tag(it, "foe") { list_add(tagged, it); }
        }
        assert(named == objects_named(name) && tagged == objects_with_tag("foe"));
        if list_length(named) > 0 { assert(first_named(name) == named[0]); log(name); } else { assert(!first_named(name).found); }
    }"#;
    let load = r#"if time().ticks % 8 == 0 { load_scene("a"); }"#;
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let mut step = || {
            let (times, name) = (rng.choice([1, 1, 1, 3, 40]).unwrap(), rng.choice(["orc", "elf", "bob"]).unwrap());
            let any = "random_pick(objects_within(radius = 9, include_disabled = true))";
            let change = match rng.u8(..16) {
                0..4 => format!("destroy({any});"),
                4..8 => format!(r#"{any}.name = "{name}";"#),
                8..11 => {
                    format!(r#"spawn("{}").keep_on_scene_load = n % 2 == 0;"#, ["orc", "elf"][rng.usize(..2)])
                }
                _ => return format!(r#"check("{name}");"#),
            };
            format!(r#"for n in 0..{times} {{ spawn("elf"); {change} }}"#)
        };
        let ticks =
            (1..=30).map(|tick| format!("if time().ticks == {tick} {{ {} }}", [(); 5].map(|()| step()).concat()));
        let (mut sketch, steps) = (Sketch::new(), ticks.collect::<String>());
        sketch.graph(
            "g",
            &format!("let named: list<object>; let tagged: list<object>; {check} on_tick(|| {{ {steps} {load} }});"),
        );
        sketch.asset("orc", "tags = ['foe']").asset("elf", "");
        let mut play = sketch.scene("a", &["me: position = [99, 0]; behaviors.g = {}", "orc: asset = 'orc'"]).play();
        assert!(play.ticks(30).len() > 10 && play.problems().is_empty(), "seed {seed}: {:?}", play.problems());
    }
}

/// Compares both searches by distance with a loop over `objects_with_tag`.
const CHECK_NEAR: &str = r#"let near: list<object>; let best: object;
fn check(at: vec2, radius: float) {
    near = []; best = first_named("nobody");
    for it in objects_with_tag("foe") {
        let far = distance(it.world_position, at);
        if it.enabled && it != me && far <= radius {
            if list_length(near) == 0 { best = it; } else if far < distance(best.world_position, at) { best = it; }
            list_add(near, it);
        }
    }
    assert(near == objects_within(at, radius, "foe") && best == nearest_object(at, radius, "foe"));
    assert(best == nearest_object(at, radius, asset = "orc") && best == nearest_object(at, radius, "foe", "orc"));
    game.hits += list_length(near);
}"#;

#[test]
fn searches_by_distance_follow_every_way_in_which_a_crowd_changes() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let (any, place) = (r#"random_pick(objects_with_tag("foe"))"#, "[random_int(0, 30), random_int(0, 30)]");
        let changes = [
            format!("{any}.position = {place};"),
            format!("teleport({any}, {place});"),
            format!("destroy({any});"),
            format!(r#"spawn("orc", {place}).keep_on_scene_load = n % 2 == 0;"#),
            format!(r#"set_parent({any}, first_named("cart"));"#),
            format!(r#"first_named("road").position = {place};"#),
            r#"first_named("road").rotation += 90;"#.to_owned(),
            format!("let it = {any}; it.enabled = !it.enabled;"),
        ];
        let mut step = || {
            let (times, change) = (rng.choice([1, 1, 1, 3, 30]).unwrap(), rng.choice(&changes).unwrap());
            format!("for n in 0..{times} {{ {change} }} for n in 0..4 {{ check({place}, random_int(0, 9)); }}")
        };
        let steps =
            (1..=8).map(|tick| format!("if time().ticks == {tick} {{ {} }}", [(); 8].map(|()| step()).concat()));
        let (steps, end) =
            (steps.collect::<String>(), r#"if time().ticks == 5 { load_scene("a"); } log(game.hits > 999);"#);
        let mut sketch = Sketch::new();
        sketch.shared("let hits: int;").graph("g", &format!("{CHECK_NEAR} on_tick(|| {{ {steps} {end} }});"));
        sketch.graph("walk", "on_tick(|| me.position += [1, 0]);");
        sketch.asset("orc", "tags = ['foe']; behaviors.walk = {}");
        let orcs = (0..200).map(|n| format!("o{n}: asset = 'orc'; position = [{}, {}]", n % 15 * 2, n / 15 * 2));
        let others = ["me: behaviors.g = {}", "road", "cart: parent = 'road'"].map(String::from);
        let mut play = sketch.scene("a", &Vec::from_iter(orcs.chain(others))).play();
        assert_eq!((play.ticks(8).pop(), play.problems()), (Some("true".into()), &[][..]), "seed {seed}");
    }
}

#[test]
fn a_child_is_found_below_a_large_parent_in_few_looks_however_many_bear_its_name() {
    let script = r#"on_start(|| {
        let big = first_named("big"); let mid = first_named("mid");
        for n in 0..50 { assert(find_child(big, "c2999").found && !find_child(big, "mid").found); }
        log(find_child(big, "twin").z); log(find_child(mid, "twin").z); log(find_child(big, "big").found);
    });"#;
    let below = |parent, id, z| format!("{id}{z}: parent = '{parent}'; name = 'twin'; z = {z}");
    let mut objects = Vec::from(["me: behaviors.g = {}", "big", "mid"].map(String::from));
    objects.extend((0..3000).map(|n| format!("c{n}: parent = 'big'")));
    objects.extend((1..200).map(|z| below("c7", "b", z)).chain((200..300).map(|z| below("mid", "m", z))));
    let mut sketch = Sketch::new();
    sketch.graph("g", script);
    let mut play = sketch.scene("a", &objects).settings("limits.loop_rounds = 1000").play();
    assert_eq!(play.ticks(0), ["1", "200", "false"]);
    assert_eq!(play.problems(), [""; 0]);
}

/// A crowd of 300 that all have the tag `boid` and this `on_tick`, beside a little `food` and many a `tree`. Half wear a `hat`.
fn flock(statements: &str) -> Play {
    let mut sketch = Sketch::new();
    sketch.graph("g", &format!("let seen: float; on_tick(|| {{ {statements} }});"));
    let mut rng = Rng::with_seed(1);
    let mut place = || format!("position = [{}, {}]", rng.u8(..), rng.u8(..));
    let mut objects: Vec<_> =
        (0..300).map(|n| format!("b{n}: tags = ['boid']; {}; behaviors.g = {{}}", place())).collect();
    objects.extend((0..9).map(|n| format!("f{n}: tags = ['food']; {}", place())));
    objects.extend((0..150).map(|n| format!("t{n}: tags = ['tree']; {}", place())));
    objects.extend((0..150).map(|n| format!("h{n}: tags = ['hat']; parent = 'b{}'; position = [9, 0]", 150 + n)));
    let mut play = sketch.asset("food", "tags = ['food']").scene("a", &objects).play();
    play.ticks(3);
    play
}

#[test]
fn a_crowd_that_chases_others_stays_batched() {
    for tag in ["food", "tree"] {
        let goal = format!(r#"nearest_object(me.position, tag = "{tag}").position"#);
        assert_eq!(flock(&format!("me.position = move_toward(me.position, {goal}, 3);")).run.counters().batched, 900);
    }
}

#[test]
fn batching_never_shows_where_a_crowd_looks_for_what_it_is_changing() {
    for statements in [
        r#"me.position += direction_to(nearest_object(me.position, tag = "boid").position, me.position) * 9;"#,
        r#"me.position += [7, 0]; seen += nearest_object([99, 99], object = first_with_tag("food")).distance;"#,
        r#"seen += nearest_object(me.position, tag = "hat").distance; me.rotation += 70;"#,
        r#"seen += nearest_object(me.position, tag = "tree").distance;
           if me.position.x < 9 { nearest_object(me.position, tag = "tree").position += [40, 0]; }"#,
        r#"me.rotation += 9; seen += to_world([1, 0], first_with_tag("boid")).x;"#,
        r#"seen += count_with_tag("food"); if me.position.x < 9 { spawn("food", me.position); }"#,
        r#"seen += nearest_object(me.position, tag = "food").distance;
           if me.position.x < 9 { first_with_tag("food").position = me.position; }"#,
        r#"seen += count_with_tag("boid"); if me.position.x < 9 { destroy(nearest_object(me.position, tag = "boid")); }"#,
    ] {
        // Playing compares the two runs after each tick.
        assert_eq!(flock(statements).problems(), [""; 0]);
    }
}
