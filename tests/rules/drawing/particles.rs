//! Particles. Unless a test says otherwise they go straight to the right, 60 pixels a second, for one second.

use spindle_formats::drawing::MOST_PARTICLES;

use super::*;

const STRAIGHT: [&str; 6] =
    ["rate = 0", "direction = 0", "spread = 0", "speed = 60", "speed_variation = 0", "fade_out = 0"];

/// An emitter at (50, 50) with the behavior.
fn emitter(keys: &[&str]) -> String {
    let key = |entry: &str| entry.split(' ').next().map(str::to_owned);
    let defaults = STRAIGHT.iter().filter(|default| keys.iter().all(|own| key(own) != key(default)));
    let all = Vec::from_iter(defaults.chain(keys).copied());
    format!("position = [50, 50]; behaviors.g = {{}}; particles = {{ {} }}", all.join(", "))
}

fn emitting(script: &str, keys: &[&str]) -> Play {
    play(script, &[&format!("it: {}", emitter(keys))])
}

#[test]
fn as_many_are_there_as_the_rate_and_the_lifetime_say_and_they_outlive_the_emitting() {
    let mut play =
        emitting("on_start(|| { wait(2); me.particles_emitting = false; });", &["rate = 90", "lifetime = 0.505"]);
    assert_eq!([10, 80, 44, 17].map(|ticks| after(&mut play, ticks).len()), [15, 46, 23, 0]);
    assert_eq!(after(&mut emitting("", &["rate = 90", "prewarm = true"]), 1).len(), 90);
}

#[test]
fn an_emitter_that_has_been_idle_takes_up_its_work_again() {
    for (script, keys) in [
        ("wait(1); me.particles_emitting = true;", &["rate = 60", "emitting = false"][..]),
        ("wait(1); me.particles_rate = 60;", &[]),
        ("wait(1); emit_particles(count = 10);", &[]),
    ] {
        let mut play = emitting(&format!("on_start(|| {{ {script} }});"), keys);
        assert_eq!([59, 10].map(|ticks| after(&mut play, ticks).len()), [0, 10], "{script}");
        assert!(centers(&after(&mut play, 20)).iter().any(|&[x, _]| x > 75.0), "{script}");
    }
    let script = r#"on_start(|| { wait(1); first_named("it").enabled = true; });"#;
    let it = format!("it: enabled = false; {}", emitter(&["burst = 3"]));
    let mut play = play(script, &[&it, "switch: behaviors.g = {}"]);
    assert_eq!([59, 10].map(|ticks| after(&mut play, ticks).len()), [0, 3]);
}

#[test]
fn a_particle_flies_falls_and_slows_as_if_it_were_stepped_finely() {
    let mut play = emitting("", &["burst = 1", "gravity = [0, 80]", "damping = 2"]);
    let (mut position, mut velocity) = (glam::DVec2::splat(50.0), glam::DVec2::X * 60.0);
    for _ in 0..50_000 {
        velocity += (glam::DVec2::Y * 80.0 - velocity * 2.0) * 1e-5;
        position += velocity * 1e-5;
    }
    assert!(after(&mut play, 30)[0].center().distance(position.as_vec2()) < 0.01);
    assert_eq!(centers(&after(&mut emitting("", &["burst = 1", "gravity = [0, 80]"]), 30)), [[80.0, 60.0]]);
}

#[test]
fn they_glide_between_ticks_and_stand_in_a_pause() {
    let mut play = emitting("on_tick(|| if time().ticks == 2 { pause_game(true); });", &["burst = 1"]);
    play.ticks(1);
    assert_eq!([(); 3].map(|()| centers(&half_way(&mut play))[0][0]), [51.5, 52.0, 52.0]);
}

#[test]
fn over_its_life_one_changes_its_size_color_opacity_and_frame() {
    let keys = [
        "burst = 1",
        "image = 'sheet.png'",
        "columns = 4",
        "size = 20",
        "end_scale = 3",
        "end_color = '#ff0000'",
        "fade_in = 0.5",
        "fade_out = 0.5",
    ];
    let mut play = emitting("", &keys);
    let looks = [18, 30]
        .map(|ticks| after(&mut play, ticks)[0])
        .map(|it| (it.size().round().to_array(), it.color, it.source[0]));
    assert_eq!(looks, [([32.0, 64.0], [255, 179, 179, 153], 10), ([52.0, 104.0], [255, 51, 51, 102], 30)]);
}

#[test]
fn they_fill_their_area_and_fan_out_within_their_spread() {
    let born = centers(&after(&mut emitting("", &["burst = 300", "speed = 0", "area = [40, 10]"]), 1));
    let reach = |axis: usize| born.iter().map(|it| (it[axis] - 50.0).abs()).fold(0.0, f32::max);
    assert!((19.0..=20.0).contains(&reach(0)) && (4.5..=5.0).contains(&reach(1)));

    let flown =
        after(&mut emitting("", &["burst = 300", "direction = 90", "spread = 60", "speed_variation = 0.5"]), 30);
    let ways = || flown.iter().map(|quad| quad.center() - 50.0);
    let range =
        |of: fn(glam::Vec2) -> f32| [f32::min, f32::max].map(|pick| ways().map(of).reduce(pick).unwrap().round());
    assert_eq!((range(|way| way.length()), range(|way| way.to_angle().to_degrees())), ([15.0, 30.0], [60.0, 120.0]));
}

#[test]
fn they_are_left_evenly_along_the_emitters_way_unless_they_are_local_or_it_teleports() {
    let step = "me.position += [0, 8];";
    for (local, how, expected) in [
        (false, step, [50.0, 50.0, 54.0, 58.0]),
        (true, step, [58.0; 4]),
        (false, "teleport(me, [50, 58]);", [50.0, 50.0, 58.0, 58.0]),
    ] {
        let script = format!("on_tick(|| if time().ticks == 2 {{ {how} }});");
        let mut play = emitting(&script, &["rate = 120", "speed = 0", &format!("local = {local}")]);
        assert_eq!(Vec::from_iter(centers(&after(&mut play, 2)).iter().map(|it| it[1])), expected, "{local}, {how}");
    }
}

#[test]
fn turning_or_aiming_the_emitter_steers_only_those_that_come_after() {
    let script = "on_start(|| {
        emit_particles(me, 1); me.rotation = 90;
        emit_particles(me, 1); me.particles_direction = 90;
        emit_particles(me, 1, [0, 5]);
    });";
    assert_eq!(centers(&after(&mut emitting(script, &[]), 10)), [[60.0, 50.0], [50.0, 60.0], [40.0, 55.0]]);
}

#[test]
fn they_outlive_their_emitter_at_its_depth_but_not_its_scene() {
    let mut sketch = sketch("", "on_start(|| destroy(me));", &["wall: box = {}; behaviors.fire = {}"]);
    sketch.graph("fire", r#"on_tick(|| { if time().ticks == 1 { spawn("boom", [50, 50]); } if time().ticks == 20 { load_scene("b"); } });"#);
    let mut play = sketch.asset("boom", &format!("z = -1; {}", emitter(&["burst = 2"]))).scene("b", &["it"]).play();
    assert_eq!(centers(&after(&mut play, 11)), [[60.0, 50.0], [60.0, 50.0], [0.0, 0.0]]);
    assert_eq!(play.names(), ["wall"]);
    assert_eq!(after(&mut play, 9), []);
}

#[test]
fn past_the_limit_the_oldest_go_early() {
    let most = MOST_PARTICLES as usize;
    for (more, first) in [(most - 1, 52.0), (most, 51.0), (1 << 40, 51.0)] {
        let script = format!("on_tick(|| if time().ticks == 2 {{ emit_particles(me, {more}); }});");
        let all = after(&mut emitting(&script, &["burst = 1", "round = false"]), 2);
        assert_eq!((all.len(), centers(&all)[0][0]), (most, first));
    }
}

#[test]
fn only_so_many_destroyed_emitters_leave_their_particles_behind() {
    let mut sketch = sketch("", "", &["it: behaviors.fire = {}"]);
    sketch.graph("fire", r#"on_start(|| for i in 0..10001 { destroy(spawn("boom", [50, 50])); });"#);
    let game = sketch.asset("boom", "particles = { burst = 1, round = false }").game();
    let mut run = spindle_runtime::Run::start(&game, &Default::default()).unwrap();
    run.tick(&[]);
    assert_eq!((run.object_count(), Picture::default().draw(&run, 1.0).quads().len()), (1, 10_000));
}

#[test]
fn none_lives_longer_than_a_minute() {
    let script = "on_start(|| { me.particles_lifetime = 1000; set_time_scale(60); });";
    let mut play = emitting(script, &["burst = 1", "speed = 0"]);
    assert_eq!([59, 2].map(|ticks| after(&mut play, ticks).len()), [1, 0]);
    assert_eq!(
        [60, 61].map(|life| sketch("", "", &[format!("it: particles.lifetime = {life}")]).problems().len()),
        [0, 1]
    );
}

#[test]
fn a_clone_of_the_run_shows_the_same_and_no_random_number_is_spent_on_them() {
    let script = |count| format!("on_tick(|| {{ emit_particles(me, {count}); log(random_int(0, 1000000)); }});");
    let [mut few, mut many] = [0, 9].map(|count| emitting(&script(count), &["spread = 360", "rate = 33"]));
    assert_eq!(few.ticks(20), many.ticks(20));
    assert_eq!(few.run.state_hash(), many.run.state_hash());
    let mut clone = many.run.clone();
    (0..9).for_each(|_| clone.tick(&[]));
    assert!(Picture::default().draw(&clone, 1.0).quads().eq(&after(&mut many, 9)));
}

#[test]
fn emitting_without_an_emitter_is_a_warning() {
    let play = play("on_start(|| emit_particles(me));", &["it: behaviors.g = {}"]);
    assert_eq!(play.problems(), ["warning in g.graph.toml, emit_particles-1: the object has no `particles`"]);
}
