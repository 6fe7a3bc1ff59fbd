//! 10,000 bullets that move by graph, and are tested against 100 targets.

use spindle_runtime::{Options, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

const TICKS: u32 = 60;
const FLY: &str = "let velocity: vec2; let hits: int; on_tick(|delta| { me.position += velocity * delta; });";
const HEAR: &str = "on_overlap.enter(tag = \"target\", || { hits += 1; });";
const ASK: &str = "on_late_tick(|| { if is_overlapping(tag = \"target\") { hits += 1; } });";

/// Bullets fly in all directions through a field of 2,000 by 1,200 pixels, in which the targets drift.
fn battle(bullet: &str, target: &str, hitbox: &str) -> Run {
    let (mut sketch, mut rng) = (Sketch::new(), fastrand::Rng::with_seed(1));
    sketch.graph("bullet", &format!("{FLY} {bullet}"));
    sketch.graph("target", &format!("{FLY} {target}"));
    sketch.asset("bullet", &format!("tags = ['bullet']; hitbox = {{ {hitbox} }}"));
    sketch.asset("target", "tags = ['target']; hitbox = { size = [32, 32] }");
    let place = |index: usize| {
        let (asset, speed) = if index < 100 { ("target", 30.0) } else { ("bullet", 400.0) };
        let (position, heading) = ([rng.u32(..2000), rng.u32(..1200)], rng.f64() * 360.0);
        let velocity = (glam::DVec2::from_angle(heading.to_radians()) * speed).to_array();
        format!(
            "o{index}: asset = '{asset}'; position = {position:?}; rotation = {heading:?}; \
             behaviors.{asset}.with.velocity = {velocity:?}"
        )
    };
    sketch.scene("battle", &(0..10_100).map(place).collect::<Vec<_>>());
    Run::start(&sketch.game(), &Options::default()).expect("there is a scene")
}

pub(crate) fn run() {
    let (round, long) = ("shape = 'circle', radius = 3", "size = [12, 4]");
    let both = HEAR.replace("target", "bullet");
    println!("| 10,000 bullets and 100 targets | ms a tick |\n|---|---|");
    for (what, bullet, target, hitbox) in [
        ("round bullets hear `on_overlap`", HEAR, "", round),
        ("turned boxes hear it, and so do the targets", HEAR, &both, long),
        ("round bullets ask `is_overlapping`", ASK, "", round),
    ] {
        let start = battle(bullet, target, hitbox);
        let [best] = best_of(9, || {
            let mut run = start.clone();
            run.tick(&[]);
            let time = seconds(|| (0..TICKS).for_each(|_| run.tick(&[])));
            assert!(run.counters().batched >= u64::from(TICKS) * 10_000, "the bullets are batched");
            [time]
        });
        println!("| {what} | {:.2} |", best * 1e3 / f64::from(TICKS));
    }
}
