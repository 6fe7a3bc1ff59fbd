//! The ticks of the sample game Firefly that have 10,000 objects.

use std::path::Path;

use spindle_formats::text::Kind;
use spindle_project::Project;
use spindle_runtime::{Counters, Game, InputEvent, Key, Options, Registry, Run};

use crate::timing::{best_of, seconds};

/// One endless wave, and a gun to match.
const WAVES: &str =
    "id = 'waves'\nrecord = 'wave'\nrows.one = { seconds = 100, gnats = 250000, spiders = 9000, bats = 1500 }";
const STRENGTH: [(&str, i64); 4] = [("shots", 160), ("volleys", 8), ("ring", 1200), ("hearts", 100_000)];
const TICKS: u32 = 120;

fn steer(run: &mut Run) {
    let held = run.ticks() as usize / 90 % 4;
    let key = |(index, name)| InputEvent::Key { key: Key::named(name).expect("it is a key"), down: index == held };
    run.tick(&Vec::from_iter(["right", "down", "left", "up"].into_iter().enumerate().map(key)));
}

pub(crate) fn run() {
    let registry = Registry::default();
    let mut project = Project::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("games/firefly")).expect("it opens");
    project.edit("Crowd it", |documents| {
        let file = "data/waves.table.toml";
        Kind::of(file).expect("it is a table").read(file, WAVES, documents).expect("it is TOML");
        let shared = std::sync::Arc::make_mut(documents.variables.get_mut("game.variables.toml").expect("it is there"));
        STRENGTH
            .iter()
            .for_each(|(name, value)| shared.variables[*name].value = Some(spindle_formats::Value::Int(*value)));
    });
    let game =
        Game::load(project.build(&spindle_project::library(&registry)).pack, &registry).expect("it has no errors");
    println!("| Firefly | objects | of those, shots | ms a tick | flows batched |\n|---|---|---|---|---|");
    for batch in [true, false] {
        let mut run = Run::start(&game, &Options { scene: Some("meadow".into()), batch, ..Options::default() })
            .expect("it starts");
        while run.object_count() < 10_000 {
            steer(&mut run);
            assert!(run.ticks() < 3000, "the crowd has not grown");
        }
        let mut later = run.clone();
        let [time] = best_of(7, || {
            later = run.clone();
            [seconds(|| (0..TICKS).for_each(|_| steer(&mut later)))]
        });
        let count = |name| later.objects().filter(|&key| later.object(key).is_some_and(|it| it.name() == name)).count();
        assert_eq!(count("Lost menu"), 0, "the game was paused");
        let Counters { batched, tails, scalar, .. } = later.counters();
        println!(
            "| {} | {} to {} | {} | {:.2} | {:.1}% |",
            if batch { "as it is" } else { "with `--no-batch`" },
            run.object_count(),
            later.object_count(),
            count("Shot"),
            time * 1e3 / f64::from(TICKS),
            batched as f64 * 100.0 / (batched + tails + scalar) as f64
        );
    }
}
