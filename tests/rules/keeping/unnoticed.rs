//! Travellers notice no scene load: they do, bit for bit, what they do in a run without one.

use fastrand::Rng;
use spindle_formats::schema::Property;
use spindle_formats::{Datum, Type};
use spindle_runtime::{Cue, ObjectView, Options, Output, Run, VoiceId};

use super::worlds::{GRAPHS, OUR_SOUND, random_game, random_input};

const MOST_VOICES: usize = 64;

fn ours(run: &Run) -> Vec<ObjectView<'_>> {
    run.objects().filter_map(|key| run.object(key)).filter(|object| object.name().starts_with("our")).collect()
}

/// All that can be seen of an object from outside, but for the numbers of other objects and of voices.
fn values<'a>(run: &'a Run, object: ObjectView<'a>) -> Vec<(&'static str, Option<Datum<'a>>)> {
    let properties = Property::ALL.iter().filter(|property| property.spec().ty != Type::Object);
    let mut values: Vec<_> = properties.map(|&property| (property.spec().key, object.get(property))).collect();
    values.push(("parent", object.parent().and_then(|key| run.object(key)).map(|parent| Datum::Text(parent.name()))));
    values.push(("age", object.variable("drift", "age", Type::Float)));
    for (variable, ty) in [("count", Type::Int), ("note", Type::Text)] {
        values.extend(GRAPHS.map(|graph| (variable, object.variable(graph, variable, ty.clone()))));
    }
    values
}

fn cues(run: &Run) -> Vec<Cue> {
    let ours = run.cues().filter(|cue| run.game().pack().sounds[cue.sound as usize].id == OUR_SOUND);
    ours.map(|cue| Cue { voice: VoiceId::default(), ..cue }).collect()
}

fn lines(run: &mut Run) -> Vec<String> {
    let line = |output| if let Output::Log(line) = output { Some(line) } else { None };
    run.output().filter_map(line).filter(|line| line.starts_with("our")).map(String::from).collect()
}

#[test]
fn travellers_do_after_any_number_of_loads_what_they_do_with_none() {
    let (mut loads, mut sounded, mut spawned) = (0, 0, 0);
    for seed in spindle_test_kit::seeds(24) {
        let rng = &mut Rng::with_seed(seed);
        let game = random_game(rng).game();
        let [mut home, mut away] =
            [false, true].map(|batch| Run::start(&game, &Options { batch, ..Options::default() }).unwrap());
        for tick in 1..=90 {
            let scene = away.scene().to_owned();
            home.tick(&[]);
            away.tick(&random_input(rng, &["a", "b", "c"]));
            // From here on, one side's voices would give way to the other's.
            if [&home, &away].iter().any(|run| run.cues().count() == MOST_VOICES) {
                break;
            }
            let said = [&mut home, &mut away].map(lines);
            let [stayed, travelled] = [&home, &away].map(ours);
            for (&stayed, &travelled) in stayed.iter().zip(&travelled) {
                for (expected, found) in values(&home, stayed).into_iter().zip(values(&away, travelled)) {
                    assert_eq!(found, expected, "seed {seed}, tick {tick}, {}", stayed.name());
                }
            }
            assert_eq!(travelled.len(), stayed.len(), "seed {seed}, tick {tick}");
            assert_eq!(said[1], said[0], "seed {seed}, tick {tick}");
            assert_eq!(cues(&away), cues(&home), "seed {seed}, tick {tick}");
            if away.scene() != scene {
                loads += 1;
                sounded += cues(&away).len();
                spawned += travelled.iter().filter(|object| object.scene().is_none()).count();
            }
        }
        assert!(!home.has_faulted() && !away.has_faulted(), "seed {seed}");
    }
    assert!(loads > 50 && sounded > 50 && spawned > 50, "the worlds are too quiet: {loads} {sounded} {spawned}");
}
