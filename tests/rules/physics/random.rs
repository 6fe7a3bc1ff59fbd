//! Random worlds, in which graphs do all that they can to bodies.

use fastrand::Rng;
use spindle_runtime::{Options, Run};

use super::*;

const DEEDS: &[&str] = &[
    "a.position = [9e8, 1e30]",
    "a.position = [9e8, 0]",
    "destroy(a)",
    r#"b = spawn("thing", a.position)"#,
    "destroy(b)",
    "a.enabled = !a.enabled",
    "set_parent(a, me)",
    "set_parent(b, a)",
    "set_parent(me)",
    "teleport(a, [0, 0])",
    "me.position += [30, -9]",
    "me.rotation += 50",
    "a.scale = [-1.5, 0.5]",
    "a.scale = [0, 1]",
    "a.scale = [1e6, 1e-9]",
    "me.velocity = [900, -2000]",
    "me.velocity = [1e30, 0]",
    "me.mass = 0.0 / 0.0",
    r#"a.body_kind = "kinematic""#,
    r#"a.body_kind = "dynamic""#,
    r#"me.body_kind = "character""#,
    "apply_force(a, [1e9, 0], [3, 3])",
    "apply_impulse(me, [90, -90], [1, 1])",
    "add_pin_joint(me, a, a.position)",
    "add_spring_joint(a, b)",
    "add_slider_joint(b, axis = [0, 1])",
    "remove_joints(a)",
    "ignore_one_way()",
    "a.sensor = !a.sensor",
    "a.collider_size = [0.01, 1e6]",
    "apply_force(me, [1e9, 1e9], [1e9, -1e9])",
    "enable_collider(a, enabled = time().ticks % 2 == 0)",
    "log(cast_circle(from = me.position, to = a.position).other)",
    "log(list_length(overlap_circle(radius = 99)))",
    "set_time_scale(time().ticks % 3 * 1.5 + 0.1)",
    r#"if time().ticks % 5 == 0 { load_scene("a"); }"#,
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// With a `lull` above 1, deeds are so many times as rare.
fn random_game(rng: &mut Rng, lull: u32) -> Sketch {
    random_game_with(rng, lull, DEEDS, [])
}

fn random_game_with(rng: &mut Rng, lull: u32, deeds: &[&str], others: impl IntoIterator<Item = String>) -> Sketch {
    let mut deed = |every: u32| format!("if time().ticks % {every} == 1 {{ {}; }}", pick(rng, deeds));
    let script = format!(
        "on_tick(|| {{ {} }}); on_collision.enter(|| {{ {} }});",
        [3, 7, 11, 17].map(|every| deed(every * lull)).concat(),
        deed(2 * lull)
    );
    let mut sketch = sketch(&script);
    let mut objects: Vec<_> = tiles(6).collect();
    for index in 0..12 {
        let kind = pick(rng, &["dynamic", "dynamic", "kinematic", "character", "fixed"]);
        let mut keys = vec![
            format!("o{index}: position = [{}, {}]", rng.i32(-40..80), rng.i32(-40..90)),
            format!("colliders.main.shape = '{}'", pick(rng, &["box", "circle", "capsule", "polygon"])),
            format!("colliders.main.{} = true", pick(rng, &["enabled", "enabled", "sensor", "one_way"])),
            format!("behaviors.g.with.a = 'o{}'", rng.u32(..12)),
        ];
        keys.truncate(rng.usize(3..=4));
        keys.extend((rng.u8(..5) > 0).then(|| format!("body.kind = '{kind}'; behaviors.ear = {{}}")));
        keys.extend((index > 0 && rng.u8(..4) == 0).then(|| format!("parent = 'o{}'", rng.usize(..index))));
        keys.extend((rng.u8(..4) == 0).then(|| KEPT.to_owned()));
        objects.push(keys.join("; "));
    }
    objects.extend(others);
    sketch.asset("thing", &format!("body = {{}}; {BOX}")).scene("a", &objects);
    sketch
}

#[test]
fn a_clone_taken_at_any_step_goes_on_bit_for_bit() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let mut run = Run::start(&random_game(rng, 1).game(), &Options::default()).unwrap();
        (0..rng.u32(..30)).for_each(|_| run.tick(&[]));
        run.begin_tick(&[]);
        (0..rng.u32(..30)).for_each(|_| _ = run.step());
        let mut clone = run.clone();
        for _ in 0..30 {
            run.tick(&[]);
            clone.tick(&[]);
            assert_eq!(run.state_hash(), clone.state_hash(), "seed {seed}");
        }
    }
}

/// In a debug build, each step also checks that it would have done nothing to what it leaves out.
#[test]
fn bodies_that_fall_asleep_between_the_deeds_do_the_same_with_batching_as_without() {
    for seed in spindle_test_kit::seeds(10) {
        let game = random_game(&mut Rng::with_seed(seed), 25).settings("physics.gravity = [0, 0]").game();
        let mut runs = [true, false].map(|batch| Run::start(&game, &Options { batch, ..Options::default() }).unwrap());
        runs.iter_mut().for_each(|run| (0..450).for_each(|_| run.tick(&[])));
        assert_eq!(runs[0].state_hash(), runs[1].state_hash(), "seed {seed}");
    }
}

/// Among many listeners, only the contacts of what has changed are looked at.
#[test]
fn listeners_that_touch_nothing_make_no_difference_to_what_the_others_hear() {
    for seed in spindle_test_kit::seeds(10) {
        let [few, many] = ["", "; behaviors.ear = {}"].map(|ear| {
            let others = (0..200).map(|n| format!("n{n}: body.kind = 'fixed'; {KEPT}{ear}"));
            // Far out, rapier's numbers are so coarse that each fresh look at a contact may end it.
            let mut sketch = random_game_with(&mut Rng::with_seed(seed), 25, &DEEDS[2..], others);
            let gravity = if seed % 2 == 0 { 0 } else { 980 };
            let mut play = sketch.settings(&format!("physics.gravity = [0, {gravity}]")).play().ignoring_problems();
            Vec::from_iter((0..450).map(|_| play.ticks(1)))
        });
        assert_eq!((0..).zip(few.iter().zip(&many)).find(|(_, (few, many))| few != many), None, "seed {seed}");
    }
}

#[test]
fn the_hash_knows_what_only_physics_holds() {
    let hashes = [
        "log(1)",
        "ignore_one_way()",
        "apply_force(me, [1, 0])",
        "add_pin_joint()",
        "enable_collider(enabled = false)",
    ]
    .map(|deed| {
        let mut sketch = weightless(&format!("on_late_tick(|| {deed});"));
        after(1, &mut sketch, &[format!("x: body = {{}}; {BOX}; behaviors.g = {{}}")]).run.state_hash()
    });
    assert!(hashes[1..].iter().all(|&hash| hash != hashes[0]));
}
