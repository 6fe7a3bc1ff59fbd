//! Debugging never changes a result. A generated project is played with live edits and hot swaps: once plainly as it
//! would be shipped, and once under a debugger that traces, halts, steps, profiles, seeks and inquires.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use spindle_formats::input::{InputEvent, Key};
use spindle_formats::schema::Property;
use spindle_formats::{Constant, Documents};
use spindle_graph_compiler::{Compiler, Options as CompilerOptions};
use spindle_runtime::debug::{Breakpoint, Change, Debugger, NodeRef, Past, Step, Subject};
use spindle_runtime::{Game, Options, Picture, Run};

use crate::dice::Dice;
use crate::failure::{Failure, Outcome, same};
use crate::graphs::spoil::spoil;
use crate::play::{self, KEY, library};
use crate::project::Project;
use crate::{Marks, generator};

/// How often a tick may halt before the rest of it is run.
const MOST_HALTS: usize = 6;
/// A game that piles up busy flows is played no further than this, since rewinding plays it several times more.
const PATIENCE: Duration = Duration::from_secs(2);

/// A project as it is shipped, and with probes.
struct Version {
    documents: Documents,
    games: [Game; 2],
}

impl Version {
    /// None if it has errors, or differs from the `first` in more than code.
    fn of(project: &Project, first: Option<&Self>) -> Option<Self> {
        let (documents, mut compiler) = (project.documents().0, Compiler::default());
        let [shipped, probed] = [CompilerOptions::SHIPPED, CompilerOptions::DEBUGGED].map(|options| {
            let build = Some(compiler.compile(&documents, library(), options)).filter(|it| !it.has_errors())?;
            let game = play::load(build.pack).ok()?;
            first.is_none_or(|first| first.games[0].pack().misfit(game.pack()).is_none()).then_some(game)
        });
        Some(Self { games: [shipped?, probed?], documents })
    }
}

pub(crate) fn project(input: &[u8]) -> Project {
    generator::project(&mut Dice::new(input))
}

pub(crate) fn check(input: &[u8], marks: &mut Marks) -> Outcome {
    let dice = &mut Dice::new(input);
    let project = generator::project(dice);
    let Some(first) = Version::of(&project, None) else { return Ok(()) };
    let edited = (0..6).filter_map(|_| {
        let mut edited = project.clone();
        (0..=dice.below(3)).for_each(|_| spoil(&mut edited, dice).unwrap_or_default());
        Version::of(&edited, Some(&first))
    });
    let versions: Vec<_> = Vec::from_iter(edited).into_iter().chain([first]).rev().collect();
    let options = Options { seed: dice.below(1000) as u64, ..Options::default() };
    let Ok(mut plain) = Run::start(&versions[0].games[0], &options) else { return Ok(()) };
    let mut debugger = Debugger::new(&versions[0].games[1], Past { options, ..Past::default() })
        .map_err(|error| Failure::new("it starts only without probes", error))?;
    debugger.set_stopwatch(dice.flip().then(|| Box::new(|| Duration::from_micros(1)) as _));
    look_on(&mut debugger, &versions[0].documents, dice);
    debugger.start();

    // A run is snapshotted every 240 ticks.
    let (ticks, mut hashes) = (if dice.one_in(24) { 260 } else { 12 }, BTreeMap::new());
    let began = Instant::now();
    for tick in 0..=ticks {
        go_through_halts(&mut debugger, dice, marks);
        // Each way of running counts loop rounds in its own manner.
        if plain.has_faulted() || debugger.run().has_faulted() {
            marks.add("faults");
            return Ok(());
        }
        same("debugging shows", (tick, plain.state_hash()), (tick, debugger.run().state_hash()))?;
        if plain.has_quit() || (tick > 12 && began.elapsed() > PATIENCE) {
            break;
        }
        if dice.one_in(ticks as usize / 3) {
            let version = &versions[dice.below(versions.len())];
            (version.documents != versions[0].documents).then(|| marks.add("swaps in other code"));
            plain.hot_swap(&version.games[0]);
            debugger.offer(version.games[1].clone());
            debugger.change(Change::Swap(version.games[1].clone()));
        }
        if let Some(change) = edit(&plain, dice) {
            change.apply(&mut plain);
            debugger.change(change);
        }
        same("a change shows otherwise with probes", (tick, plain.state_hash()), (tick, debugger.run().state_hash()))?;
        hashes.insert(tick, plain.state_hash());
        look_on(&mut debugger, &versions[0].documents, dice);
        let input = Vec::from_iter(
            Key::named(KEY).filter(|_| dice.one_in(3)).map(|key| InputEvent::Key { key, down: dice.flip() }),
        );
        if tick < ticks {
            plain.tick(&input);
            debugger.play(&input);
        }
    }
    debugger.profile();
    rewind(&mut debugger, &hashes, dice, marks)
}

fn edit(run: &Run, dice: &mut Dice) -> Option<Change> {
    let object = dice.any(run.objects()).filter(|_| dice.one_in(5))?;
    let (property, value) = match dice.flip() {
        true => (Property::Position, Constant::Vec2([dice.within(-9..9) as f64, 1.0])),
        false => (Property::Enabled, Constant::Bool(dice.flip())),
    };
    Some(Change::Property { object, property, value })
}

/// Now and then chooses other breakpoints, and another object to trace.
fn look_on(debugger: &mut Debugger, documents: &Documents, dice: &mut Dice) {
    if debugger.timeline().tick() > 0 && !dice.one_in(5) {
        return;
    }
    let nodes = documents.graphs.iter().flat_map(|(file, graph)| graph.nodes.keys().map(move |node| (file, node)));
    let chosen =
        nodes.filter(|_| dice.one_in(25)).map(|(file, node)| NodeRef { file: file.clone(), node: node.clone() });
    debugger.breakpoints = chosen.map(|node| Breakpoint { node, condition: <_>::default(), only: None }).collect();
    debugger.trace_object(dice.any(debugger.run().objects()).unwrap_or_default());
}

fn go_through_halts(debugger: &mut Debugger, dice: &mut Dice, marks: &mut Marks) {
    for _ in 0..MOST_HALTS {
        if debugger.halt().is_none() {
            return;
        }
        marks.add("halts");
        // The editor draws and lists the middle of a tick.
        Picture::default().draw(debugger.run(), 1.0);
        debugger.run().waiting_flows(debugger.trace().object());
        match dice.any([None, Some(Step::Into), Some(Step::Over), Some(Step::Out), Some(Step::Back)]).flatten() {
            Some(step) => debugger.step(step),
            None => debugger.resume(),
        }
    }
    debugger.end_tick();
}

/// Goes to some ticks, and from each on through the next ones.
fn rewind(debugger: &mut Debugger, hashes: &BTreeMap<u64, u64>, dice: &mut Dice, marks: &mut Marks) -> Outcome {
    for _ in 0..3 {
        let first = dice.below(hashes.len()) as u64;
        for (&tick, &hash) in hashes.range(first..).take(12) {
            debugger.go_to(tick, None);
            while debugger.work() {}
            same("a seek goes another way", (tick, hash), (debugger.timeline().tick(), debugger.run().state_hash()))?;
        }
        let (run, mut subjects) = (debugger.run(), Vec::new());
        for name in run.game().pack().probes.variables.keys() {
            subjects.push(Subject::Shared(name.clone()));
            subjects.extend(dice.any(run.objects()).map(|it| Subject::Variable(it, name.clone())));
        }
        subjects.extend(
            run.objects().take(3).flat_map(|it| [Subject::Presence(it), Subject::Property(it, Property::Position)]),
        );
        let Some(subject) = dice.any(subjects) else { continue };
        debugger.ask_why(subject);
        while debugger.work() {}
        let answer = debugger.inquiry().and_then(|it| it.answer.as_ref());
        let tick = answer.ok_or_else(|| Failure::new("a question has no answer", ""))?.tick;
        same("an answer lies in the future", tick <= debugger.timeline().tick(), true)?;
        marks.add("rewinds");
    }
    Ok(())
}
