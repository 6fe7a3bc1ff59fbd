//! `spindle test`.

use spindle_formats::nodes::Library;
use spindle_formats::recording::ENDING;
use spindle_formats::{Diagnostic, Severity, counted};
use spindle_project::Project;
use spindle_project::testing::{FAULTS, Monkey, check};
use spindle_runtime::Game;

use crate::terminal::{Failure, no_such, print, show};

/// Plays the tests with these ids, or without any all of them.
pub(crate) fn playthroughs(project: &Project, game: &Game, ids: &[String]) -> Result<(), Failure> {
    let documents = project.documents();
    let known = || documents.tests.values().map(|test| test.id.as_str());
    if let Some(id) = ids.iter().find(|&id| known().all(|it| it != id)) {
        return Err(no_such("test", id, known()));
    }
    let (mut passed, mut failed) = (0, 0);
    for (file, _) in documents.tests.iter().filter(|(_, test)| ids.is_empty() || ids.contains(&test.id)) {
        let outcome = check(game, documents, file);
        let (verdict, tally) =
            if outcome.differences.is_empty() { ("passed", &mut passed) } else { ("FAILED", &mut failed) };
        *tally += 1;
        print(&format!("{verdict}  {file} ({})\n", counted(outcome.ticks, "tick")))?;
        show(project, &outcome.differences);
    }
    print(&match (passed, failed) {
        (0, 0) => "The project has no tests. To make one, play it in the editor and choose Save as test.\n".into(),
        (_, 0) => format!("{} passed.\n", counted(passed, "test")),
        _ => format!("{} failed, and {passed} passed.\n", counted(failed, "test")),
    })?;
    if failed == 0 { Ok(()) } else { Err(Failure::Problems) }
}

pub(crate) fn monkey(
    project: &Project,
    game: &Game,
    library: &Library,
    seeds: impl Iterator<Item = u64>,
    ticks: u64,
) -> Result<(), Failure> {
    let (mut monkey, mut runs, mut played) = (Monkey::new(game, project.documents(), library), 0, 0);
    for seed in seeds {
        let known = monkey.faults.len();
        (runs, played) = (runs + 1, played + monkey.play(seed, ticks).map_err(Failure::of)?);
        for fault in &monkey.faults[known..] {
            let file = project
                .write_beside(&format!("{FAULTS}/seed-{seed}-tick-{}.{ENDING}", fault.tick), &fault.recording)?;
            let help =
                format!("in tick {} of the run with seed {seed}, which is kept as {}", fault.tick, file.display());
            show(project, &[Diagnostic { severity: Severity::Error, ..fault.problem.clone() }.help(help)]);
        }
    }
    let mut text = format!(
        "Played {} with {}, and found {}.\n",
        counted(runs, "run"),
        counted(played, "tick"),
        counted(monkey.faults.len(), "fault")
    );
    let scenes = Vec::from_iter(monkey.unreached_scenes.iter().map(String::as_str));
    text += &if scenes.is_empty() {
        "Every scene was reached.\n".into()
    } else {
        format!("Scenes never reached: {}\n", scenes.join(", "))
    };
    let nodes = Vec::from_iter(monkey.unreached_nodes());
    text += if nodes.is_empty() { "Every node was reached.\n" } else { "Nodes never reached:\n" };
    for of_file in nodes.chunk_by(|a, b| a.file == b.file) {
        text += &format!("  {}: {}\n", of_file[0].file, Vec::from_iter(of_file.iter().map(|it| &*it.node)).join(", "));
    }
    print(&text)?;
    if monkey.faults.is_empty() { Ok(()) } else { Err(Failure::Problems) }
}
