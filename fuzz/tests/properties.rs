//! The fuzzers' properties for some seeds, and that the cases get far.

use std::fs;

use spindle_fuzz::{Project, Tally, Target, library, shrink_project};
use spindle_test_kit::seeds;

fn search(target: Target, usually: u64) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds(usually) {
        let input = target.input(seed);
        match target.check(&input) {
            Ok(marks) => tally.add(marks),
            Err(failure) => panic!("seed {seed}: {}", target.report(&input, failure)),
        }
    }
    tally
}

fn assert_shares(tally: &Tally, least: &[(&str, f64)]) {
    for &(mark, share) in least {
        assert!(tally.share(mark) >= share, "too few are marked `{mark}`: {tally}");
    }
}

fn has(project: &Project, kind: &str) -> bool {
    project.nodes().any(|node| node.get("type") == Some(&kind.into()))
}

#[test]
fn any_text_gives_problems_or_a_game() {
    assert_shares(&search(Target::Text, 120), &[("is read", 0.35), ("runs", 0.1)]);
}

#[test]
fn a_project_does_the_same_however_it_is_run() {
    assert_shares(&search(Target::Graphs, 150), &[("compiles", 0.75), ("is evaluated", 0.45), ("runs blocks", 0.3)]);
}

#[test]
fn a_damaged_pack_is_refused_or_runs_within_its_budget() {
    let tally = search(Target::Packs, 600);
    assert_shares(&tally, &[("is decoded", 0.7), ("runs", 0.25)]);
    assert!(tally.share("is verified") < 0.7, "too little is damaged: {tally}");
}

#[test]
fn any_outside_file_is_refused_or_imported() {
    let tally = search(Target::Imports, 600);
    assert_shares(&tally, &[("is refused", 0.2), ("compiles", 0.3)]);
}

#[test]
fn a_run_is_the_same_under_a_debugger_through_hot_swaps_and_after_any_seek() {
    assert_shares(&search(Target::Timeline, 60), &[("halts", 0.5), ("swaps in other code", 0.3), ("rewinds", 0.5)]);
}

#[test]
fn a_damaged_recording_is_refused_or_plays() {
    assert_shares(&search(Target::Recordings, 120), &[("is refused", 0.2), ("plays", 0.3)]);
}

#[test]
fn a_damaged_save_is_refused_or_loads_and_can_be_saved_again() {
    assert_shares(&search(Target::Saves, 120), &[("is refused", 0.1), ("loads, with several parties", 0.4)]);
}

#[test]
fn saving_and_merging_a_file_lose_no_change() {
    assert_shares(&search(Target::Merges, 60), &[("has no mistakes", 0.6), ("merges", 0.6)]);
}

#[test]
fn a_damaged_image_sound_or_font_is_refused_or_decoded() {
    assert_shares(&search(Target::Media, 360), &[("is a sound", 0.2), ("is an image", 0.1), ("is a font", 0.05)]);
}

#[test]
fn a_damaged_journal_recovery_file_or_snapshot_loses_nothing() {
    let marks = ["finishes a save", "recovers work", "restores a snapshot"];
    assert_shares(&search(Target::Folders, 120), &marks.map(|mark| (mark, 0.1)));
}

#[test]
fn a_project_that_is_edited_at_random_gives_errors_or_does_the_same_however_it_is_run() {
    let marks = [("keeps a fifth of a round's edits", 0.8), ("is evaluated", 0.2), ("plays a sample", 0.1)];
    assert_shares(&search(Target::Edits, 30), &marks);
}

#[test]
fn every_type_of_node_is_generated_in_a_project_that_compiles() {
    let mut missing: Vec<_> = library().iter().map(|spec| spec.kind).collect();
    let mut seeds = 0..10_000;
    while !missing.is_empty() {
        let project = Project::generated(seeds.next().unwrap_or_else(|| panic!("these never are: {missing:?}")));
        if missing.iter().any(|kind| has(&project, kind)) && project.compiles() {
            missing.retain(|kind| !has(&project, kind));
        }
    }
}

#[test]
fn a_case_is_shrunk_to_what_matters_and_written_as_a_project_that_opens() {
    let is_case = |project: &Project| has(project, "for_range") && project.compiles();
    let project = (0..).map(Project::generated).find(|it| it.nodes().count() > 60 && is_case(it)).unwrap();
    let shrunk = shrink_project(project, is_case);
    assert_eq!(shrunk.nodes().count(), 1, "{shrunk:?}");

    let folder = tempfile::tempdir().unwrap();
    shrunk.files().write(folder.path()).unwrap();
    let opened = spindle_project::Project::open(folder.path()).unwrap();
    assert!(!opened.build(library()).has_errors());
    assert_eq!(opened.documents().graphs.values().map(|graph| graph.nodes.len()).sum::<usize>(), 1);
}

#[test]
fn the_files_of_any_input_stay_in_their_folder() {
    let outer = tempfile::tempdir().unwrap();
    let files = Target::Text.files(b"\n=== ../a.graph.toml\nid = 'a'\n=== ..\n=== \n=== /b\n");
    files.write(&outer.path().join("case")).unwrap();
    assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 1);
    assert_eq!(fs::read_dir(outer.path().join("case")).unwrap().count(), 5);
}
