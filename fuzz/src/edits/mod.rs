//! A generated project or a sample game is edited at random, again and again. Each version gives errors or sound bytecode.
//! The edits that compile are kept, so it drifts to what nobody has written, and that does the same however it is run.

mod samples;
mod values;
mod wiring;

use spindle_formats::documents::SETTINGS_FILE;
use spindle_formats::text::Kind;
use spindle_formats::{Diagnostic, Documents};
use spindle_graph_compiler::{Compiler, Options, ports};

use crate::dice::Dice;
use crate::failure::{Failure, Outcome, caught};
use crate::play::{self, library};
use crate::project::{Keys, Project};
use crate::{Marks, generator, graphs};

/// How many times a project is edited, and then run in every way.
const ROUNDS: usize = 3;
const EDITS_IN_A_ROUND: usize = 50;

const FLAVORS: [Options; 3] = [Options::SHIPPED, Options::DEBUGGED, Options { optimize: false, probes: false }];

#[derive(Clone)]
struct Version {
    project: Project,
    documents: Documents,
}

/// The project as it was at the end, or when something failed.
pub(crate) fn walk(input: &[u8], marks: &mut Marks) -> (Project, Outcome) {
    let dice = &mut Dice::new(input);
    let source = if dice.one_in(4) { samples::project } else { generator::project };
    let (project, donor) = (source(dice), source(dice));
    let mut now = Version { documents: project.documents().0, project };
    let outcome = caught(|| now.drift(&donor, dice, marks));
    (now.project, outcome)
}

/// All that a walk asks of one version.
pub(crate) fn check(project: &Project, marks: &mut Marks) -> Outcome {
    let documents = project.documents().0;
    FLAVORS.into_iter().try_for_each(|it| compiles(&mut Compiler::default(), &documents, it).map(drop))?;
    run(project, &documents, marks)
}

/// The evaluator knows only what the generator makes, which has no name.
fn run(project: &Project, documents: &Documents, marks: &mut Marks) -> Outcome {
    let is_sample = project.tables.get(SETTINGS_FILE).is_some_and(|settings| settings.contains_key("name"));
    if is_sample { samples::play(documents, marks) } else { graphs::check(project, marks) }
}

fn compiles(compiler: &mut Compiler, documents: &Documents, options: Options) -> Outcome<bool> {
    let build = compiler.compile(documents, library(), options);
    let is_sound = !build.has_errors();
    let game = play::load(build.pack).map_err(|error| Failure::new("a compiled game is refused", error))?;
    if !is_sound {
        play::preview(&game);
    }
    Ok(is_sound)
}

impl Version {
    fn drift(&mut self, donor: &Project, dice: &mut Dice, marks: &mut Marks) -> Outcome {
        let mut compiler = Compiler::default();
        for _ in 0..ROUNDS {
            let mut kept = 0;
            for _ in 0..EDITS_IN_A_ROUND {
                kept += usize::from(self.try_edits(donor, &mut compiler, dice)?);
            }
            (kept >= EDITS_IN_A_ROUND / 5).then(|| marks.add("keeps a fifth of a round's edits"));
            run(&self.project, &self.documents, marks)?;
        }
        Ok(())
    }

    /// Edits one file until it compiles, or else takes that back. Returns whether it has changed.
    fn try_edits(&mut self, donor: &Project, compiler: &mut Compiler, dice: &mut Dice) -> Outcome<bool> {
        let ending = dice.pick(&[".graph.toml", ".graph.toml", ".graph.toml", ".object.toml", ".scene.toml", ".toml"]);
        let files = self.project.tables.keys().filter(|file| file.ends_with(ending) && *file != SETTINGS_FILE);
        let Some((file, kind)) = dice.any(files).and_then(|file| Some((file.clone(), Kind::of(file)?))) else {
            return Ok(false);
        };
        let before = (self.project.tables[&file].clone(), self.documents.clone());
        for _ in 0..=dice.below(3) {
            let mut table = self.project.tables[&file].clone();
            let peers = dice.pick(&[donor, &self.project]).tables.iter();
            let peer = dice.any(peers.filter(|(it, _)| Kind::of(it).is_some_and(|it| std::ptr::eq(it, kind))));
            let edited = if file.ends_with(".graph.toml") && !dice.one_in(3) {
                let ports = ports(&self.documents, library(), table.text("id"));
                wiring::edit(&mut table, &Vec::from_iter(ports), peer.map(|it| it.1), dice)
            } else {
                peer.and_then(|(_, peer)| values::edit(&mut table, peer, dice))
            };
            if edited.is_none() || table == self.project.tables[&file] {
                continue;
            }
            self.project.tables.insert(file.clone(), table.clone());
            let is_read = !kind.put(&file, table, &mut self.documents).iter().any(Diagnostic::is_error);
            if compiles(compiler, &self.documents, dice.pick(&FLAVORS))? && is_read {
                return Ok(true);
            }
        }
        self.project.tables.insert(file, before.0);
        self.documents = before.1;
        Ok(false)
    }
}
