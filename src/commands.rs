//! What each command calls.

use std::collections::BTreeMap;
use std::path::Path;

use spindle_formats::documents::SETTINGS_FILE;
use spindle_formats::nodes::Library;
use spindle_formats::pack::Pack;
use spindle_formats::{Place, counted};
use spindle_graph_compiler::Options;
use spindle_player::{PlayError, PlayOptions};
use spindle_project::Project;
use spindle_runtime::{Game, Registry, Run};

use crate::arguments::Command;
use crate::terminal::{Failure, complain, no_such, print, show, verdict};
use crate::watch::Watcher;
use crate::{json, reference, shipping, testing, versions};

pub(crate) fn execute(command: Option<Command>, registry: Registry) -> Result<(), Failure> {
    let Some(command) = command else { return edit(None, registry) };
    let library = spindle_project::library(&registry);
    match command {
        Command::New { dir, template } => new(&dir, template.as_deref()),
        Command::Edit { dir } => edit(Some(&dir), registry),
        Command::Check { dir, json: false } => check(&dir, &library),
        Command::Check { dir, json: true } => check_as_json(&dir, &library),
        Command::Run { dir, flags, watch } => run(Project::open(&dir)?, &flags, watch, &library, &registry),
        Command::Test { dir, ids, monkey, ticks, seed } => {
            let project = Project::open(&dir)?;
            let pack = Pack {
                fingerprint: project.documents().fingerprint(),
                ..build(&project, &library, Options::DEBUGGED)?
            };
            let game = Game::load(pack, &registry).map_err(Failure::of)?;
            let Some(runs) = monkey else { return testing::playthroughs(&project, &game, &ids) };
            let ticks = ticks.unwrap_or(60 * u64::from(game.pack().settings.ticks_per_second));
            testing::monkey(&project, &game, &library, (0..runs).map(|run| run.wrapping_add(seed.unwrap_or(0))), ticks)
        }
        Command::Import { file, into, update, json } => import(&file, &into, update.as_deref(), json, &library),
        Command::Export { dir, flags } => shipping::export(&Project::open(&dir)?, &flags, &library),
        Command::Snapshot(command) => versions::snapshot(command),
        Command::Release(command) => versions::release(command, &library, &registry),
        Command::Merge { base, ours, theirs, path } => merge([&base, &ours, &theirs], path.as_ref().unwrap_or(&ours)),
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
    let counts: Vec<_> = counts.map(|(number, noun)| counted(number, noun)).collect();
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

fn merge(files: [&Path; 3], name: &Path) -> Result<(), Failure> {
    let place = Place::file(&name.to_string_lossy());
    let conflicts = spindle_project::merge_files(files, &place.file)?;
    conflicts
        .iter()
        .for_each(|conflict| complain(&format!("{}\n", place.clone().error(format!("conflict: {conflict}")))));
    if conflicts.is_empty() { Ok(()) } else { Err(Failure::Problems) }
}

/// The pack of a project without errors. All its problems are shown.
fn build(project: &Project, library: &Library, options: Options) -> Result<Pack, Failure> {
    let build = project.build_with(library, options);
    show(project, &build.problems);
    verdict(&build.problems).map(|()| build.pack)
}

pub(crate) fn run(
    project: Project,
    options: &PlayOptions,
    watch: bool,
    library: &Library,
    registry: &Registry,
) -> Result<(), Failure> {
    let mut pack = build(&project, library, Options::SHIPPED)?;
    if options.record.is_some() || options.replay.is_some() {
        pack.fingerprint = project.documents().fingerprint();
    }
    let replayed = options.replay.as_deref().and_then(|file| spindle_player::read_recording(file).ok());
    if let Some(release) = replayed.and_then(|it| project.release_for(&it.beginning)) {
        complain(&format!(
            "The recording is of {release}. `spindle release play` with these flags replays it there.\n"
        ));
    }
    let scenes = pack.scenes.iter().map(|scene| scene.id.as_str());
    if let Some(scene) = options.scene.as_deref().filter(|&scene| scenes.clone().all(|id| id != scene)) {
        return Err(no_such("scene", scene, scenes));
    }
    let game = Game::load(pack, registry).map_err(Failure::of)?;
    let mut watcher = Some(project).filter(|_| watch).map(|project| Watcher::new(project, &game, library, registry));
    let update = &mut |run: &mut Run| watcher.as_mut().and_then(Watcher::newer).map(|it| run.hot_swap(&it)).is_some();
    match spindle_player::play(&game, options, &mut |problem| complain(&format!("{problem}\n")), update) {
        Err(PlayError::Faulted) => Err(Failure::Problems),
        result => result.map_err(Failure::of),
    }
}

fn disassemble(dir: &Path, graph: &str, library: &Library, registry: &Registry) -> Result<(), Failure> {
    let project = Project::open(dir)?;
    let game = Game::load(build(&project, library, Options::SHIPPED)?, registry).map_err(Failure::of)?;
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
