//! What each command calls.

use std::collections::BTreeMap;
use std::path::Path;

use spindle_formats::Place;
use spindle_formats::diagnostic::did_you_mean;
use spindle_formats::documents::SETTINGS_FILE;
use spindle_formats::nodes::Library;
use spindle_formats::pack::Pack;
use spindle_player::{PlayError, PlayOptions};
use spindle_project::Project;
use spindle_runtime::{Game, Registry};

use crate::arguments::Command;
use crate::terminal::{Failure, complain, print, show, verdict};
use crate::{json, reference};

pub(crate) fn execute(command: Option<Command>) -> Result<(), Failure> {
    let registry = Registry::default();
    let Some(command) = command else { return edit(None, registry) };
    let library = spindle_project::library(&registry);
    match command {
        Command::New { dir, template } => new(&dir, template.as_deref()),
        Command::Edit { dir } => edit(Some(&dir), registry),
        Command::Check { dir, json: false } => check(&dir, &library),
        Command::Check { dir, json: true } => check_as_json(&dir, &library),
        Command::Run { dir, flags } => run(&dir, &flags.into(), &library, &registry),
        Command::Import { file, into, update, json } => import(&file, &into, update.as_deref(), json, &library),
        Command::Fmt { dir } => format(&dir),
        Command::Disasm { dir, graph } => disassemble(&dir, &graph, &library, &registry),
        Command::Nodes { json: true, .. } => print(&json::array(library.iter().map(json::node))),
        Command::Nodes { markdown: true, .. } => print(&reference::markdown(&library)),
        Command::Nodes { .. } => nodes(&library),
    }
}

fn new(dir: &Path, template: Option<&str>) -> Result<(), Failure> {
    match spindle_project::Template::ALL.into_iter().find(|it| Some(it.id) == template) {
        Some(template) => Project::create_from(dir, template)?,
        None => Project::create(dir)?,
    };
    print(&format!("Made a project in {}. Open it with `spindle edit`.\n", dir.display()))
}

fn edit(dir: Option<&Path>, registry: Registry) -> Result<(), Failure> {
    let project = dir.map(Project::open).transpose()?;
    spindle_editor_imgui::run(registry, project).map_err(Failure::of)
}

fn check(dir: &Path, library: &Library) -> Result<(), Failure> {
    let project = Project::open(dir)?;
    let problems = project.build(library).findings();
    show(&project, &problems);
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let counts = [(errors, "error"), (problems.len() - errors, "warning")].into_iter().filter(|&(count, _)| count > 0);
    let counts: Vec<_> =
        counts.map(|(count, it)| format!("{count} {it}{}", if count == 1 { "" } else { "s" })).collect();
    print(&format!("Found {}.\n", if counts.is_empty() { "no problems".to_owned() } else { counts.join(" and ") }))?;
    verdict(&problems)
}

fn check_as_json(dir: &Path, library: &Library) -> Result<(), Failure> {
    let project = match Project::open(dir) {
        Ok(project) => project,
        Err(error) => {
            let problem = Place::file(SETTINGS_FILE).error(error.to_string());
            print(&json::array([json::problem(&problem, None)].into_iter()))?;
            return Err(error.into());
        }
    };
    let (problems, mut report) = (project.build(library).findings(), project.report());
    print(&json::array(problems.iter().map(|problem| json::problem(problem, report.position(&problem.place)))))?;
    verdict(&problems)
}

fn import(file: &Path, dir: &Path, update: Option<&str>, as_json: bool, library: &Library) -> Result<(), Failure> {
    let mut project = Project::open(dir)?;
    let outcome = project.import(file, update, library)?;
    project.save()?;
    complain(&outcome.notes.iter().map(|note| format!("{note}\n")).collect::<String>());
    print(&if as_json { json::import(&outcome) } else { outcome.to_string() })
}

fn format(dir: &Path) -> Result<(), Failure> {
    let mut project = Project::open(dir)?;
    let formatted = project.format()?;
    show(&project, &formatted.problems);
    print(&formatted.changed.iter().map(|file| format!("Formatted {file}\n")).collect::<String>())?;
    verdict(&formatted.problems)
}

/// The pack of a project without errors. All its problems are shown.
fn build(project: &Project, library: &Library) -> Result<Pack, Failure> {
    let build = project.build(library);
    show(project, &build.problems);
    verdict(&build.problems).map(|()| build.pack)
}

fn no_such<'a>(what: &str, id: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    let hint = did_you_mean(id, known).map(|hint| format!(": {hint}")).unwrap_or_default();
    Failure::WrongCall(format!("there is no {what} `{id}`{hint}"))
}

fn run(dir: &Path, options: &PlayOptions, library: &Library, registry: &Registry) -> Result<(), Failure> {
    let pack = build(&Project::open(dir)?, library)?;
    let scenes = pack.scenes.iter().map(|scene| scene.id.as_str());
    if let Some(scene) = options.scene.as_deref().filter(|&scene| scenes.clone().all(|id| id != scene)) {
        return Err(no_such("scene", scene, scenes));
    }
    let game = Game::load(pack, registry).map_err(Failure::of)?;
    match spindle_player::play(&game, options, &mut |problem| complain(&format!("{problem}\n"))) {
        Err(PlayError::Faulted) => Err(Failure::Problems),
        result => result.map_err(Failure::of),
    }
}

fn disassemble(dir: &Path, graph: &str, library: &Library, registry: &Registry) -> Result<(), Failure> {
    let project = Project::open(dir)?;
    let game = Game::load(build(&project, library)?, registry).map_err(Failure::of)?;
    let listing = spindle_graph_compiler::disassemble(&game.pack().program, graph);
    let graphs = project.documents().graphs.values().map(|graph| graph.id.as_str());
    print(&listing.ok_or_else(|| no_such("graph", graph, graphs))?)?;
    print(&game.batching(graph).iter().map(|verdict| format!("\n{verdict}\n")).collect::<String>())
}

fn nodes(library: &Library) -> Result<(), Failure> {
    let width = library.iter().map(|node| node.kind.len()).max().unwrap_or_default();
    let mut categories = BTreeMap::<_, String>::new();
    for node in library.iter() {
        let first_sentence = node.doc.split_inclusive(". ").next().unwrap_or_default().trim_end();
        *categories.entry(node.category).or_default() += &format!("  {:width$}  {first_sentence}\n", node.kind);
    }
    print(&categories.iter().map(|(category, lines)| format!("{category}\n{lines}")).collect::<Vec<_>>().join("\n"))
}
