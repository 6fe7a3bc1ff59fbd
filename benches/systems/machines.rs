//! A crowd in which each object has a state machine of its own.

use spindle_runtime::{Options, Run};
use spindle_test_kit::Sketch;

use crate::timing::{best_of, seconds};

const OBJECTS: u32 = 10_000;
const TICKS: u32 = 200;

const SCRIPT: &str = r#"
    let energy: float;
    guard(energy <= 0, machine = "mood", transition = "tire");
    guard(energy >= 2, machine = "mood", transition = "wake");
    on_state.tick(machine = "mood", state = "rest", |delta| energy += delta);
    on_state.enter(machine = "mood", state = "look", || me.rotation += 90);
    on_state.tick(machine = "mood", state = "run", |delta| { energy -= delta; me.position += [60, 0] * delta; });"#;

const MACHINE: &str = "start = 'rest'; states = ['rest', 'look', 'run']
    transitions.wake = { from = 'rest', to = 'look' }
    transitions.go = { from = 'look', to = 'run', after = 0.5 }
    transitions.tire = { from = 'run', to = 'rest' }";

pub(crate) fn run() {
    let mut sketch = Sketch::new();
    sketch.graph("unit", SCRIPT);
    let unit = |index| format!("u{index}: behaviors.unit.with.energy = {}", f64::from(index * 37 % 450) / 100.0 - 2.5);
    let game = sketch.machine("unit.mood", MACHINE).scene("a", &(0..OBJECTS).map(unit).collect::<Vec<_>>()).game();
    let mut runs = [true, false]
        .map(|batch| Run::start(&game, &Options { batch, ..Options::default() }).expect("there is a scene"));
    let best = best_of(7, || runs.each_mut().map(|run| seconds(|| (0..TICKS).for_each(|_| run.tick(&[])))));
    println!("| 10,000 machines of three states | ns an object and tick |\n|---|---|");
    for (how, time) in ["batched", "scalar"].into_iter().zip(best) {
        println!("| {how} | {:.1} |", time * 1e9 / f64::from(OBJECTS * TICKS));
    }
}
