//! A run with all systems at work is a value: it can be halted, cloned and hashed at any step.

use std::collections::BTreeMap;

use fastrand::Rng;
use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_runtime::{Options, Run};

use super::worlds::{random_game, random_input};
use super::{Sketch, TONE, animation};

#[test]
fn a_run_of_all_systems_that_is_halted_and_cloned_at_any_step_goes_on_the_same() {
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let mut whole = Run::start(&random_game(rng).game(), &Options::default()).unwrap();
        let mut halted = whole.clone();
        for tick in 1..=45 {
            let input = random_input(rng, &["a", "b", "c", "a", "b", "c", "r"]);
            whole.tick(&input);
            halted.begin_tick(&input);
            while halted.step() {
                if rng.u8(..100) == 0 {
                    let clone = halted.clone();
                    assert_eq!(clone.state_hash(), halted.state_hash(), "seed {seed}, tick {tick}");
                    // What the original goes on to do must not reach the clone.
                    std::mem::replace(&mut halted, clone).tick(&[]);
                }
            }
            assert_eq!(halted.state_hash(), whole.state_hash(), "seed {seed}, tick {tick}");
            assert!(halted.output().eq(whole.output()) && halted.cues().eq(whole.cues()), "seed {seed}, tick {tick}");
        }
    }
}

/// Each is done at the very end of a tick, and shows in no property or variable yet.
const UNSEEN_DEEDS: &[&str] = &[
    "log(0)",
    "wait(1); log(0)",
    "wait(2); log(0)",
    r#"start_timer("t", 1)"#,
    r#"start_timer("t", 1, true)"#,
    r#"start_timer("t", 2)"#,
    r#"trigger(machine = "mood", name = "go")"#,
    r#"trigger(machine = "day", name = "go")"#,
    r#"set_state(machine = "mood", state = "b")"#,
    r#"set_state(machine = "day", state = "b")"#,
    r#"tween(property = "z", to = 5)"#,
    r#"tween(property = "z", to = 6)"#,
    r#"tween(property = "z", to = 5, seconds = 2)"#,
    r#"tween(property = "z", to = 5, easing = "ease_in")"#,
    r#"tween(property = "z", to = 5, wait = true); log(0)"#,
    "stop_animation()",
    "pause_animation()",
    r#"seek_animation(animation = "idle", seconds = 0.5)"#,
    r#"play_animation(animation = "idle", speed = 2)"#,
    r#"play_sound("tone.flac")"#,
    "stop_sound(voice, 1)",
    "set_sound_volume(voice, 0.5, 1)",
    "set_sound_pitch(voice, 0.5, 1)",
    "set_sound_pan(voice, 0.5, 1)",
    r#"set_bus_volume("music", 0.5, 1)"#,
    "apply_force(me, [1, 0])",
    "apply_force(me, torque = 1)",
    "ignore_one_way()",
    "add_pin_joint()",
    "add_spring_joint()",
    "add_spring_joint(stiffness = 7)",
    "set_time_scale(2)",
    "pause_game(true)",
];

#[test]
fn the_hash_tells_apart_what_each_system_has_yet_to_show() {
    // One game does them all, since the hash of two games could differ for any reason.
    let arm = |(index, deed)| format!("if me.camera_priority == {index} {{ me.camera_priority = 0; {deed}; }} else ");
    let arms: String = UNSEEN_DEEDS.iter().enumerate().map(arm).collect();
    let mut sketch = Sketch::new();
    sketch.graph(
        "g",
        &format!(
            r#"let voice: int; on_start(|| voice = play_sound("tone.flac", r#loop = true));
            on_timer(name = "t", || log(0)); on_late_tick(|| {arms} {{}});"#
        ),
    );
    for machine in ["g.mood", "day"] {
        sketch.machine(machine, "start = 'a'; states = ['a', 'b']; transitions.x = { to = 'b', on = 'go' }");
    }
    animation(&mut sketch, "idle", "length = 1");
    let object = "x: camera = {}; body = {}; colliders.main = {}; animator.autoplay = 'idle'; behaviors.g = {}";
    let start = Run::start(&sketch.media("tone.flac", TONE).scene("a", &[object]).game(), &Options::default()).unwrap();

    let mut hashes = BTreeMap::new();
    for (index, deed) in (0..).zip(UNSEEN_DEEDS) {
        let (mut run, key) = (start.clone(), start.objects().next().unwrap());
        run.set_property(key, Property::CameraPriority, Datum::Int(index));
        run.tick(&[]);
        assert_eq!(hashes.insert(run.state_hash(), deed), None, "`{deed}` has the same hash");
    }
}
