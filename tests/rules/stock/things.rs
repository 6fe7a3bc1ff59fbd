//! Bullets, health, spawners, lifetimes and doors.

use super::*;

fn foe(id: &str, x: i32, shape: &str) -> String {
    with(id, "health", "", &format!("tags = ['enemy']; position = [{x}, 0]; {shape}"))
}

#[test]
fn a_bullet_damages_the_first_target_however_fast_it_is_unless_a_wall_is_in_its_way() {
    let (thin, solid) = ("hitbox.size = [1, 50]", "colliders.main.size = [1, 50]");
    let wall = |x: i32| format!("wall: position = [{x}, 0]; {solid}");
    let friend = with("friend", "health", "", &format!("position = [50, 0]; {thin}"));
    for (values, near, wall, heard) in [
        ("", thin, wall(400), &["near hurt 2"][..]),
        ("", solid, wall(400), &["near hurt 2"]),
        ("", thin, wall(100), &[]),
        (", solid = false", thin, wall(100), &["near hurt 2"]),
    ] {
        let bullet = with("bullet", "bullet", &format!("speed = 60000, damage = 2{values}"), "");
        let mut play = play(&[bullet, foe("far", 300, thin), foe("near", 200, near), friend.clone(), wall]);
        assert_eq!(play.ticks(1), heard);
        assert_eq!((play.names().contains(&"bullet"), play.problems()), (false, &[][..]));
    }
}

#[test]
fn a_bullet_flies_as_it_is_turned_and_is_gone_at_its_reach() {
    let mut play = play(&[with("x", "bullet", "reach = 95", "rotation = 90")]);
    assert_eq!(trail(&mut play, "x", 9)[8], [0, 90]);
    play.ticks(1);
    assert_eq!(play.names(), [""; 0]);
}

#[test]
fn health_takes_no_hit_in_its_grace_heals_up_to_what_it_began_with_and_dies_once() {
    let script = r#"on_key.pressed(key = "d", || send(message = "stock-damage", amount = 2));
        on_key.pressed(key = "h", || { call(function = "stock-health.heal", amount = 9); log(me["stock-health.points"]); });"#;
    for (destroys, names) in [(true, &[][..]), (false, &["x"])] {
        let object =
            with("x", "health", &format!("points = 4, grace = 0.05, destroys = {destroys}"), "behaviors.g = {}");
        let mut play = sketch(script).scene("a", &[object]).play();
        let heard: Vec<_> = "ddhxdxxxdxxxd".chars().flat_map(|key| tap(&mut play, &key.to_string())).collect();
        assert_eq!(heard, ["x hurt 2", "4", "x hurt 2", "x hurt 2", "x died"]);
        assert_eq!(play.names(), names);
    }
}

#[test]
fn a_spawner_makes_its_asset_in_its_area_as_it_is_turned_and_within_its_limits() {
    for (values, count) in [("running = true", 10), ("total = 3", 3), ("at_once = 4", 4), ("running = false", 0)] {
        let mut sketch =
            sketch("on_start(|| log(is_in_box(me.position, [100, 0], [20, 10]) && abs(me.rotation - 90) <= 5));");
        let values = format!("asset = 'thing', interval = 0.1, area = [20, 10], spread = 5, {values}");
        sketch.asset("thing", "behaviors.g = {}");
        let mut play = sketch.scene("a", &[with("x", "spawner", &values, "position = [100, 0]; rotation = 90")]).play();
        assert_eq!(play.ticks(60), ["true"].repeat(count), "{values}");
    }
}

#[test]
fn a_lifetime_ends_on_time_and_fades_out_before() {
    for (fade, opacity) in [(0.0, 1.0), (0.5, 0.5)] {
        let mut play = play(&[with("x", "lifetime", &format!("seconds = 1, fade = {fade}"), "")]);
        play.ticks(45);
        assert!(matches!(play.get("x", Property::Opacity), Datum::Float(now) if (now - opacity).abs() < 0.05));
        play.ticks(13);
        assert_eq!(play.names(), ["x"]);
        play.ticks(2);
        assert_eq!(play.names(), [""; 0]);
    }
}

/// Two rooms with a door at x = 100 each. The hero begins at 0, and walks by the arrow keys.
fn rooms(values: &str, [hero, door]: [&str; 2]) -> Play {
    let mut sketch = sketch("");
    let hero = with("hero", "top-down", "", &format!("keep_on_scene_load = true; tags = ['player']; {hero}"));
    let door = |id, to, at| {
        with(
            id,
            "door",
            &format!("scene = '{to}', entrance = '{at}', seconds = 0.1{values}"),
            &format!("position = [100, 0]; {door}"),
        )
    };
    sketch.scene("a", &[hero, door("east", "b", "west"), "crate: position = [100, 0]; hitbox = {}".into()]);
    sketch.scene("b", &[door("west", "a", "east")]);
    assert_eq!(sketch.lints(), [""; 0]);
    sketch.play()
}

/// Holds a key until the scene changes or a second is over, waits, and gives the scene.
fn walk(play: &mut Play, key: &str) -> String {
    let from = play.run.scene().to_owned();
    play.key(key, true);
    for _ in 0..60 {
        if play.run.scene() == from {
            play.ticks(1);
        }
    }
    play.key(key, false).ticks(30);
    assert_eq!(play.problems(), [""; 0]);
    play.run.scene().to_owned()
}

#[test]
fn a_door_leads_to_the_other_which_ignores_the_player_until_they_have_stepped_out() {
    for shapes in [["hitbox = {}"; 2], [CHARACTER, "colliders.main.sensor = true"]] {
        let mut play = rooms("", shapes);
        assert_eq!(walk(&mut play, "right"), "b");
        assert!((100..115).contains(&place(&play, "hero")[0]));
        assert_eq!(["right", "left", "x"].map(|key| walk(&mut play, key)), ["b", "a", "a"]);
    }
}

#[test]
fn a_door_can_be_locked_or_wait_for_an_action() {
    assert_eq!(walk(&mut rooms(", locked = true", ["hitbox = {}"; 2]), "right"), "a");
    let mut play = rooms(", needs_action = true, action = 'action'", ["hitbox = {}", "hitbox.size = [150, 10]"]);
    assert_eq!(walk(&mut play, "e"), "a");
    play.key("right", true).ticks(20);
    assert_eq!(["right", "e"].map(|key| walk(&mut play, key)), ["a", "a"]);
    play.key("left", true).ticks(60);
    play.key("left", false).ticks(10);
    assert_eq!(["e", "e"].map(|key| walk(&mut play, key)), ["b", "a"]);
}

#[test]
fn a_hazard_hurts_only_its_tag_and_again_for_as_long_as_they_touch() {
    let victim =
        |id, tag| with(id, "health", "points = 9", &format!("tags = ['{tag}']; hitbox = {{}}; behaviors.g = {{}}"));
    let objects =
        [with("thorn", "hazard", "damage = 2", "hitbox = {}"), victim("hero", "player"), victim("pet", "pet")];
    let mut play = sketch("on_start(|| { wait(0.8); teleport(me, [500, 0]); });").scene("a", &objects).play();
    assert_eq!([play.ticks(25), play.ticks(25), play.ticks(90)], [&["hero hurt 2"][..], &["hero hurt 2"], &[]]);
}

#[test]
fn animate_follows_standing_walking_jumping_and_falling_and_does_without_what_is_not_chosen() {
    for (more, expected) in
        [(", jump = 'c', fall = 'd'", &[0, 1, 2, 3, 1][..]), (", jump = 'c'", &[0, 1, 2, 1]), ("", &[0, 1])]
    {
        let mut sketch =
            sketch("on_start(|| { wait(0.2); me.velocity = [50, 0]; wait(0.2); me.velocity = [50, -200]; });");
        for (frame, id) in ["a", "b", "c", "d"].into_iter().enumerate() {
            sketch.file(
                &format!("{id}.animation.toml"),
                &format!("id = '{id}'\nrepeat = 'loop'\nclip.frames = [{frame}]"),
            );
        }
        let hero = with(
            "hero",
            "animate",
            &format!("idle = 'a', move = 'b'{more}"),
            &format!("{CHARACTER}; sprite = {{}}; behaviors.g = {{}}"),
        );
        let mut play = sketch.scene("a", &[hero, floor("floor", [-99, 999], "")]).play();
        play.ticks(5);
        let mut frames = Vec::from_iter((0..60).map(|_| {
            play.ticks(1);
            if let Datum::Int(frame) = play.get("hero", Property::SpriteFrame) { frame } else { -1 }
        }));
        frames.dedup();
        assert_eq!((&frames[..], play.problems()), (expected, &[][..]));
    }
}
