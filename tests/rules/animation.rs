//! Animations on objects and on scenes. A second has ten ticks here.

use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_runtime::{Picture, Run};
use spindle_test_kit::{Play, Sketch};

/// Moves its object from 0 to 40 in four ticks.
const SLIDE: &str =
    "rows.r = { property = 'position', keys = [{ time = 0, value = [0, 0] }, { time = 0.4, value = [40, 0] }] }";
const MARKERS: &str =
    "markers = [{ time = 0, name = 'start' }, { time = 0.4, name = 'end' }, { time = 0.1, name = 'one' }]";
const HEAR: &str = r#"
    on_animation_marker(name = "start", || log("start {time().ticks}"));
    on_animation_marker(name = "one", || log("one {time().ticks}"));
    on_animation_marker(name = "end", || log("end {time().ticks}"));"#;
const WATCH: &str = "on_late_tick(|| log(me.position.x));";

pub(crate) fn sketch(animations: &[(&str, &[&str])]) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.settings("time.ticks_per_second = 10");
    for (id, lines) in animations {
        sketch.file(&format!("{id}.animation.toml"), &format!("id = {id:?}\n{}", lines.join("\n")));
    }
    sketch
}

/// One object with this behavior, and the animation `a`.
fn play(animation: &[&str], scripts: &[&str]) -> Play {
    let mut sketch = sketch(&[("a", animation)]);
    sketch.graph("g", &scripts.concat());
    sketch.scene("s", &["box: behaviors.g = {}; box = {}; text = {}"]).play()
}

fn playing_at(speed: f64) -> String {
    format!(r#"on_start(|| play_animation(animation = "a", speed = {speed:?}));"#)
}

fn x(play: &Play, name: &str) -> f64 {
    play.object(name).transform().translation.x
}

#[test]
fn it_plays_once_loops_or_goes_to_and_fro_at_any_speed() {
    for (repeat, speed, expected) in [
        ("once", 1.0, "10 20 30 40 40 40 40 40 40"),
        ("once", -0.5, "35 30 25 20 15 10 5 0 0"),
        ("loop", 1.0, "10 20 30 0 10 20 30 0 10"),
        ("loop", -1.0, "30 20 10 0 30 20 10 0 30"),
        ("loop", 5.5, "15 30 5 20 35 10 25 0 15"),
        ("ping_pong", 1.0, "10 20 30 40 30 20 10 0 10"),
        ("ping_pong", -3.0, "10 20 30 0 30 20 10 40 10"),
        ("loop", 0.0, "0 0 0 0 0 0 0 0 0"),
    ] {
        let mut play = play(&[&format!("repeat = '{repeat}'"), SLIDE], &[&playing_at(speed), WATCH]);
        assert_eq!(play.ticks(9).join(" "), expected, "{repeat} at {speed}");
    }
}

#[test]
fn a_loop_does_not_drift() {
    let mut play = play(&["repeat = 'loop'", SLIDE], &[&playing_at(1.0 / 3.0)]);
    play.ticks(3003);
    assert_eq!(x(&play, "box"), 10.0);
}

#[test]
fn each_type_goes_between_its_keys_in_its_own_way() {
    let rows = [
        "rows.a = { property = 'rotation', keys = [{ time = 0, value = 0, easing = 'ease_in' }, { time = 0.4, value = 16 }] }",
        "rows.b = { property = 'z', keys = [{ time = 0.2, value = 5 }, { time = 0.4, value = 8 }] }",
        "rows.c = { property = 'box_color', keys = [{ time = 0, value = '#00000000' }, { time = 0.4, value = '#804020' }] }",
        "rows.d = { property = 'text', keys = [{ time = 0, value = 'old' }, { time = 0.3, value = 'new' }] }",
        "rows.e = { variable = 'g.to', keys = [{ time = 0, value = [0, 0], easing = 'hold' }, { time = 0.2, value = [1, 2] }] }",
        "rows.f = { variable = 'g.word', keys = [{ time = 0, value = 'a' }, { time = 0.2, value = 'b' }] }",
    ];
    let script = r#"let to: vec2; let word: text;
        on_late_tick(|| log("{me.rotation} {me.z} {me.box_color} {me.text} {to} {word}"));"#;
    let expected = [
        "1 5 #20100840 old (0, 0) a",
        "4 5 #40201080 old (1, 2) b",
        "9 7 #603018bf new (1, 2) b",
        "16 8 #804020 new (1, 2) b",
    ];
    assert_eq!(play(&rows, &[script, &playing_at(1.0)]).ticks(4), expected);
}

#[test]
fn it_moves_after_on_tick_and_its_events_come_before_on_late_tick() {
    let script = r#"
        on_tick(|| log("tick {me.position.x}"));
        on_late_tick(|| log("late"));
        on_animation_marker(name = "end", || log("marker {me.position.x}"));
        on_animation_finished(animation = "a", || log("finished"));
        on_animation_finished(|| log("any"));
        on_start(|| { me.position = [7, 0]; play_animation(animation = "a", speed = 4, wait = true); log("waited"); });"#;
    let expected = ["tick 0", "marker 40", "finished", "any", "waited", "late", "tick 40", "late"];
    assert_eq!(play(&[MARKERS, SLIDE], &[script]).ticks(2), expected);
}

#[test]
fn no_marker_is_missed_or_doubled() {
    for (repeat, speed, ticks, expected) in [
        ("once", 1.0, 9, "start 1, one 1, end 4"),
        ("once", -100.0, 2, "end 1, one 1, start 1"),
        ("loop", 1.0, 8, "start 1, one 1, end 4, start 4, one 5, end 8, start 8"),
        ("loop", 0.25, 17, "start 1, one 4, end 16, start 16"),
        ("loop", 9.0, 1, "start 1, one 1, end 1, start 1, one 1, end 1, start 1, one 1"),
        ("loop", -1.0, 7, "end 1, one 3, start 4, end 4, one 7"),
        ("ping_pong", 1.0, 9, "start 1, one 1, end 4, one 7, start 8, one 9"),
    ] {
        let mut play = play(&[&format!("repeat = '{repeat}'"), MARKERS], &[&playing_at(speed), HEAR]);
        assert_eq!(play.ticks(ticks).join(", "), expected, "{repeat} at {speed}");
    }
}

#[test]
fn a_flood_of_markers_is_cut_off_with_one_warning() {
    let animation = ["repeat = 'loop'", "markers = [{ time = 0.001, name = 'one' }]"];
    let mut play = play(&animation, &[&playing_at(1000.0), HEAR]);
    assert_eq!(play.ticks(2).len(), 20_000);
    let warning =
        "warning in a.animation.toml: more than 10000 markers were passed in one tick, and the rest not heard";
    assert_eq!(play.problems(), [warning]);
}

#[test]
fn one_without_length_finishes_in_a_tick_or_holds_for_ever() {
    let script = r#"on_late_tick(|| log(animation_state(animation = "a")));"#;
    assert_eq!(play(&[], &[&playing_at(1.0), script]).ticks(1), ["false"]);
    let held = ["repeat = 'loop'", "markers = [{ time = 0, name = 'start' }]"];
    assert_eq!(play(&held, &[&playing_at(1.0), script, HEAR]).ticks(2), ["start 1", "true", "true"]);
}

#[test]
fn playing_it_again_lets_it_go_on_unless_it_is_restarted() {
    let script = r#"on_tick(|| play_animation(animation = "a", restart = time().ticks == 3));"#;
    assert_eq!(play(&[SLIDE], &[script, WATCH]).ticks(7).join(" "), "10 20 10 20 30 40 10");
}

#[test]
fn it_can_be_paused_sought_asked_about_and_stopped() {
    let script = r#"
        on_animation_finished(|| log("finished"));
        on_late_tick(|| {
            let it = animation_state();
            log("{it.playing} {it.paused} {it.seconds} {me.position.x}");
            if time().ticks == 1 { pause_animation(); }
            if time().ticks == 2 { seek_animation(animation = "a", seconds = 0.25); log(me.position.x); }
            if time().ticks == 3 { pause_animation(animation = "a", paused = false); }
            if time().ticks == 4 { stop_animation(); }
        });"#;
    let expected =
        ["true false 0.1 10", "true true 0.1 10", "25", "true true 0.25 25", "true false 0.35 35", "false false 0 35"];
    assert_eq!(play(&[SLIDE], &[&playing_at(1.0), script]).ticks(5), expected);
}

#[test]
fn it_replaces_the_one_on_its_channel_and_no_other() {
    let looping = "repeat = 'loop'";
    let mut sketch = sketch(&[("idle", &[looping]), ("run", &[looping]), ("flash", &[looping, "channel = 'look'"])]);
    sketch.graph(
        "g",
        r#"on_start(|| { play_animation(animation = "idle", wait = true); log("replaced in {time().ticks}"); });
           on_start(|| { play_animation(animation = "flash"); wait(0.2); play_animation(animation = "run"); });
           on_key.pressed(key = "a", || {
               log(animation_state(animation = "idle")); log(animation_state(animation = "run"));
               log(animation_state(animation = "flash"));
           });"#,
    );
    let mut play = sketch.scene("s", &["box: behaviors.g = {}"]).play();
    assert_eq!(play.ticks(3), ["replaced in 2"]);
    assert_eq!(play.key("a", true).ticks(1), ["false", "true", "true"]);
}

#[test]
fn autoplay_begins_before_on_start_when_the_object_is_first_enabled_and_not_in_a_preview() {
    let mut sketch = sketch(&[("a", &[SLIDE])]);
    sketch.graph("g", "on_start(|| log(me.position.x));");
    sketch.graph("switch", "let it: object; on_tick(|| { it.enabled = time().ticks != 1 && time().ticks != 3; });");
    sketch.scene(
        "s",
        &[
            "backwards: position = [7, 0]; animator = { autoplay = 'a', speed = -2 }; behaviors.g = {}",
            "late: position = [7, 0]; enabled = false; animator.autoplay = 'a'",
            "switch: behaviors.switch.with.it = 'late'",
        ],
    );
    let preview = Run::preview(&sketch.game(), "s").unwrap();
    assert!(preview.objects().take(2).all(|key| preview.object(key).unwrap().transform().translation.x == 7.0));

    let mut play = sketch.play();
    assert_eq!(play.ticks(0), ["40"]);
    let places = [(); 4].map(|()| (play.ticks(1), [x(&play, "backwards"), x(&play, "late")]).1);
    assert_eq!(places, [[20.0, 7.0], [0.0, 10.0], [0.0, 10.0], [0.0, 20.0]]);
}

#[test]
fn what_is_played_on_a_spawned_object_wins_over_its_autoplay() {
    let mut sketch = sketch(&[("a", &[SLIDE]), ("still", &["length = 9"])]);
    sketch.asset("shot", "animator.autoplay = 'a'").asset("dud", "animator.autoplay = 'a'");
    sketch.graph("g", r#"on_start(|| { spawn("shot"); play_animation(spawn("dud"), "still"); });"#);
    let mut play = sketch.scene("s", &["gun: behaviors.g = {}"]).play();
    play.ticks(2);
    assert_eq!([x(&play, "shot"), x(&play, "dud")], [20.0, 0.0]);
}

#[test]
fn a_row_names_what_is_below_the_object_in_each_instance_of_a_container() {
    let mut sketch = sketch(&[("a", &[&SLIDE.replace("property", "object = 'hat', property")])]);
    let parts = "objects = [{ id = 'pet', asset = 'pet' }, { id = 'hat', name = 'own' }]";
    sketch.file("pet.container.toml", "id = 'pet'\nobjects = [{ id = 'hat', name = 'deeper' }]");
    sketch.file("man.container.toml", &format!("id = 'man'\nanimator.autoplay = 'a'\n{parts}"));
    sketch.graph("g", r#"on_tick(|| if time().ticks == 2 { spawn("man"); });"#);
    let mut play = sketch.scene("s", &["hat: behaviors.g = {}", "placed: asset = 'man'"]).play();
    play.ticks(3);
    let objects = play.run.objects().filter_map(|key| play.run.object(key));
    let moved = objects.map(|it| (it.name(), it.transform().translation.x)).filter(|&(_, x)| x != 0.0);
    assert_eq!(moved.collect::<Vec<_>>(), [("own", 30.0), ("own", 20.0)]);
}

#[test]
fn a_row_that_finds_nothing_to_drive_warns_once_and_the_others_play() {
    let rows = [
        "rows.a = { object = 'other', property = 'z', keys = [{ time = 0, value = 1 }] }",
        "rows.b = { variable = 'g.n', keys = [{ time = 0, value = 1 }] }",
        "clip.frames = [0]",
        SLIDE,
    ];
    let mut sketch = sketch(&[("a", &rows)]);
    sketch.graph("g", "let n: int;");
    let mut play = sketch.scene("s", &["box: animator.autoplay = 'a'", "other: animator.autoplay = 'a'"]).play();
    play.ticks(3);
    assert_eq!(x(&play, "box"), 30.0);
    let expected = ["there is no `other` below `box`", "`box` has no `sprite`", "`box` has no `g`"];
    assert_eq!(play.problems(), expected.map(|it| format!("warning in a.animation.toml: {it}, so this does nothing")));
}

#[test]
fn pause_and_time_scale_count_for_all_but_what_runs_while_paused() {
    let slow = SLIDE.replace("0.4", "0.8").replace("40", "80");
    let of_scene = ["scene = 's'", "autoplay = true", &slow.replace("property", "object = 'prop', property")];
    let mut sketch = sketch(&[("a", &[&slow]), ("b", &of_scene)]);
    sketch.graph(
        "g",
        "on_start(|| { set_time_scale(0.5); wait(0.1); pause_game(true); wait(0.2); pause_game(false); });",
    );
    let objects = [
        "menu: runs_while_paused = true; behaviors.g = {}",
        "real: parent = 'menu'; animator.autoplay = 'a'",
        "game: animator.autoplay = 'a'",
        "prop",
    ];
    let mut play = sketch.scene("s", &objects).play();
    let places = [(); 4].map(|()| (play.ticks(1), ["real", "game", "prop"].map(|name| x(&play, name))).1);
    assert_eq!(places, [[10.0, 5.0, 5.0], [20.0, 5.0, 5.0], [30.0, 5.0, 5.0], [40.0, 10.0, 10.0]]);
}

#[test]
fn it_ends_with_its_object_and_the_flow_that_waits_goes_on() {
    let mut sketch = sketch(&[("a", &["repeat = 'loop'", SLIDE])]);
    sketch.graph(
        "g",
        r#"let it: object;
           on_start(|| { play_animation(it, "a", wait = true); log(time().ticks); });
           on_start(|| { wait(0.2); destroy(it); });"#,
    );
    assert_eq!(sketch.scene("s", &["box: behaviors.g.with.it = 'other'", "other"]).play().ticks(9), ["3"]);
}

#[test]
fn a_travellers_animation_runs_on_and_a_restart_ends_it() {
    let mut sketch = sketch(&[("a", &["repeat = 'ping_pong'", MARKERS, SLIDE])]);
    let keys = r#"on_key.pressed(key = "l", || load_scene("s")); on_key.pressed(key = "r", || restart_game());"#;
    sketch.graph("g", &[keys, WATCH, HEAR].concat());
    sketch.scene("s", &["hero: keep_on_scene_load = true; animator.autoplay = 'a'; behaviors.g = {}"]);
    let (mut travelling, expected) = (sketch.play(), sketch.play().ticks(10));
    assert_eq!([(); 5].map(|()| travelling.key("l", false).key("l", true).ticks(2)).concat(), expected);
    travelling.key("r", true).ticks(1);
    assert_eq!(travelling.ticks(10), expected);
}

#[test]
fn a_scenes_animation_is_heard_by_all_and_ends_with_its_scene() {
    let row = SLIDE.replace("property", "object = 'door', property");
    let mut sketch = sketch(&[("a", &["scene = 's'", MARKERS, &row])]);
    sketch.graph("ear", r#"on_animation_finished(animation = "a", || log(me)); on_animation_finished(|| log("own"));"#);
    sketch.graph(
        "g",
        r#"on_start(|| { play_animation(animation = "a", speed = 2, wait = true);
                         play_animation(animation = "a", wait = true); log("ended in {time().ticks}");
                         play_animation(animation = "a", wait = true); log("refused in {time().ticks}"); });
           on_animation_marker(name = "one", || if time().ticks > 1 { load_scene("t"); });"#,
    );
    let objects = ["door: behaviors.ear = {}", "kept: keep_on_scene_load = true; behaviors.g = {}; behaviors.ear = {}"];
    let mut play = sketch.scene("s", &objects).scene("t", &["door"]).play();
    assert_eq!(play.ticks(9), ["door", "kept", "ended in 4", "refused in 4"]);
    assert_eq!(x(&play, "door"), 0.0);
    assert_eq!(play.problems(), ["warning in g.graph.toml, play_animation-3: `a` belongs to another scene"]);
}

#[test]
fn a_scenes_row_drives_the_traveller_that_stands_in_but_not_what_hung_below() {
    let row = |id: &str| SLIDE.replace("rows.r = {", &format!("rows.{id} = {{ object = '{id}',"));
    let mut sketch = sketch(&[("a", &["scene = 't'", "autoplay = true", &row("twin"), &row("hat")])]);
    sketch.asset("player", "keep_on_scene_load = true").graph("g", r#"on_start(|| load_scene("t"));"#);
    sketch.scene("s", &["hero: asset = 'player'", "hat: parent = 'hero'", "door: behaviors.g = {}"]);
    let mut play = sketch.scene("t", &["twin: asset = 'player'", "hat: parent = 'twin'"]).play();
    play.ticks(4);
    assert_eq!(play.names(), ["hero", "hat"]);
    assert_eq!(
        [play.get("hero", Property::Position), play.get("hat", Property::Position)],
        [[30.0, 0.0], [0.0; 2]].map(Datum::Vec2)
    );
    assert_eq!(play.problems(), [""; 0]);
}

#[test]
fn a_clone_goes_on_alike_and_the_hash_knows_the_playhead() {
    let hash_at = |speed: f64| {
        let script = format!(
            r#"on_start(|| play_animation(animation = "a", speed = {speed:?}));
                                on_tick(|| if time().ticks == 2 {{ play_animation(animation = "a"); }});"#
        );
        let mut play = play(&["length = 9"], &[&script]);
        play.ticks(1);
        let mut clone = play.run.clone();
        clone.tick(&[]);
        play.ticks(1);
        assert_eq!(clone.state_hash(), play.run.state_hash());
        clone.state_hash()
    };
    assert_ne!(hash_at(1.0), hash_at(2.0));
}

#[test]
fn a_clip_shows_each_frame_of_a_sheet_equally_long() {
    let mut sheet = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(25, 12).write_to(&mut sheet, image::ImageFormat::Png).unwrap();
    let mut sketch = sketch(&[("a", &["repeat = 'loop'", "clip = { frames = [5, 1, 9], frames_per_second = 5 }"])]);
    sketch.media("sheet.png", sheet.get_ref());
    let hero = "hero: sprite = { image = 'sheet.png', columns = 3, rows = 2 }; animator.autoplay = 'a'";
    let mut play = sketch.scene("s", &[hero]).play();
    let corners = [(); 7].map(|()| {
        let [x, y, size @ ..] = Picture::default().draw(&play.run, 1.0).quads().next().unwrap().source;
        assert_eq!(size, [8, 6]);
        play.ticks(1);
        [x, y]
    });
    assert_eq!(corners, [[16, 6], [16, 6], [8, 0], [8, 0], [0, 6], [0, 6], [16, 6]]);
}

#[test]
fn an_object_is_not_seen_on_its_way_back_over_a_loops_seam() {
    let (mut play, mut picture) = (play(&["repeat = 'loop'", SLIDE], &[&playing_at(1.0)]), Picture::default());
    picture.capture(&play.run);
    let places = [(); 5].map(|()| {
        play.ticks(1);
        picture.capture(&play.run);
        picture.draw(&play.run, 0.5).quads().next().unwrap().center().x
    });
    assert_eq!(places, [5.0, 15.0, 25.0, 0.0, 5.0]);
}
