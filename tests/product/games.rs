//! The sample games.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use spindle_formats::Value;
use spindle_project::{Project, library};
use spindle_runtime::{Game, Options, Output, Registry, Run};

use crate::folder::Folder;

pub(crate) const GAMES: [&str; 3] = ["acorns", "firefly", "lamplighter"];

pub(crate) fn copy_of(game: &str) -> Folder {
    let (copy, original) = (Folder::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("games").join(game));
    for file in walkdir::WalkDir::new(&original).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        copy.write(file.path().strip_prefix(&original).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    copy
}

fn is_won_and_lost_and_outlasts_the_monkey(game: &str) {
    let game = copy_of(game);
    let tested = game.spindle("test", &[]).ends(0, &[]).stdout;
    assert!(["win", "lose"].iter().all(|it| tested.contains(&format!("passed  tests/{it}.test.toml"))), "{tested}");
    assert!(game.spindle("test", &["--monkey", "4", "--ticks", "1200"]).ends(0, &[]).stdout.contains("found 0 faults"));
}

#[test]
fn acorns_passes_its_tests() {
    is_won_and_lost_and_outlasts_the_monkey("acorns");
}

#[test]
fn firefly_passes_its_tests() {
    is_won_and_lost_and_outlasts_the_monkey("firefly");
}

#[test]
fn lamplighter_passes_its_tests() {
    is_won_and_lost_and_outlasts_the_monkey("lamplighter");
}

#[test]
fn their_files_have_no_warning_are_formatted_and_explain_their_graphs() {
    for game in GAMES.map(copy_of) {
        assert_eq!(game.spindle("check", &[]).ends(0, &[]).lines(), ["Found no problems."]);
        assert_eq!(game.spindle("fmt", &[]).ends(0, &[]).stdout, "");
        for (file, graph) in &Project::open(&game.path("")).unwrap().documents().graphs {
            let places = BTreeSet::from_iter(graph.layout.values().map(|place| place.map(f64::to_bits)));
            assert!(places.len() == graph.nodes.len() && !graph.comments.written.is_empty(), "{file}");
        }
    }
}

#[test]
fn every_scene_plays_on_its_own_with_one_music_and_without_a_warning() {
    let registry = Registry::default();
    for folder in GAMES.map(copy_of) {
        let pack = Project::open(&folder.path("")).unwrap().build_to_ship(&library(&registry)).pack;
        let game = Game::load(pack, &registry).unwrap();
        for scene in &game.pack().scenes {
            let mut run = Run::start(&game, &Options { scene: Some(scene.id.clone()), ..Options::default() }).unwrap();
            for _ in 0..120 {
                run.tick(&[]);
                run.output().for_each(|said| assert!(!matches!(said, Output::Problem(_)), "{said:?}"));
            }
            assert_eq!((run.scene(), run.cues().filter(|cue| cue.looping).count()), (&*scene.id, 1));
        }
    }
}

#[test]
fn each_door_of_the_platformer_has_one_that_leads_back() {
    let project = Project::open(&copy_of("lamplighter").path("")).unwrap();
    let mut doors = BTreeSet::new();
    for (scene, object) in
        project.documents().scenes.values().flat_map(|it| it.objects.iter().map(move |object| (it, object)))
    {
        let value = |key| object.values.get(&["behaviors", "stock-door", "with", key]).and_then(Value::as_text);
        doors.extend(value("scene").zip(value("entrance")).map(|far| ((&*scene.id, &*object.id), far)));
    }
    assert!(doors.len() == 10 && doors.iter().all(|&(here, far)| doors.contains(&(far, here))), "{doors:?}");
}
