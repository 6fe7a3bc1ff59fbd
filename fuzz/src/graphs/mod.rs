//! A generated project does the same however it is run: by the evaluator, as unoptimized bytecode, as optimized
//! bytecode, in batches, and as a clone that was made in the middle of a tick. A spoiled one gives errors.

pub(crate) mod spoil;

use spindle_formats::{Diagnostic, Documents};
use spindle_graph_compiler::{Compiler, Options as CompilerOptions, compile, ports};
use spindle_runtime::{Game, Options, Output, Run};

use crate::dice::Dice;
use crate::evaluator::{Evaluator, Observer, Unknown};
use crate::failure::{Failure, Outcome, same};
use crate::play::{self, TICKS, library};
use crate::project::Project;
use crate::types::Shapes;
use crate::{Marks, generator};

/// About how many choices a project takes, and so how many bytes of an input count.
pub(crate) const ROOM: usize = 3000;

const SPOILED: &str = "is spoiled";

pub(crate) fn project(input: &[u8], marks: &mut Marks) -> Project {
    let dice = &mut Dice::new(input);
    let spoiled = dice.one_in(6);
    let mut project = generator::project(dice);
    if spoiled {
        marks.add(SPOILED);
        (0..=dice.below(3)).for_each(|_| spoil::spoil(&mut project, dice).unwrap_or_default());
    }
    project
}

/// What one way of running has said and come to in a tick.
#[derive(Default)]
struct Seen {
    /// Up to the first fault.
    log: Vec<String>,
    warnings: Vec<String>,
    fault: Option<String>,
    state: Vec<String>,
}

impl Seen {
    fn in_run(run: &mut Run) -> Self {
        let mut seen = Self::default();
        for output in run.output() {
            match output {
                _ if seen.fault.is_some() => {}
                Output::Log(line) => seen.log.push(line.into()),
                Output::Problem(problem) if problem.is_error() => seen.fault = Some(problem.to_string()),
                Output::Problem(problem) => seen.warnings.push(problem.to_string()),
                Output::Note(_) => {}
            }
        }
        seen
    }

    /// After a fault only the beginnings of the logs count, since each way counts loop rounds in its own manner.
    fn agrees(&self, other: &Self, kind: &str) -> Outcome {
        let faulted = self.fault.is_some() || other.fault.is_some();
        let lines = |it: &Self| if it.fault.is_some() { it.log.len() } else { usize::MAX };
        first_difference(kind, &self.log, &other.log, lines(self).min(lines(other)))?;
        first_difference(kind, &self.state, &other.state, if faulted { 0 } else { usize::MAX })
    }
}

fn first_difference(kind: &str, a: &[String], b: &[String], most: usize) -> Outcome {
    (0..a.len().max(b.len()).min(most)).try_for_each(|line| same(kind, (line, a.get(line)), (line, b.get(line))))
}

pub(crate) fn check(project: &Project, marks: &mut Marks) -> Outcome {
    let (documents, problems) = project.documents();
    let build = compile(&documents, library());
    let optimized = play::load_compiled(&build.pack)?;
    if let Some(error) = problems.iter().chain(&build.problems).find(|it| it.is_error()) {
        documents.graphs.values().for_each(|graph| drop(ports(&documents, library(), &graph.id)));
        play::preview(&optimized);
        if !marks.0.contains(SPOILED) {
            marks.add(format!(
                "does not compile, unspoiled: {}",
                error.message.split('`').step_by(2).collect::<Vec<_>>().join("…")
            ));
        }
        return Ok(());
    }
    marks.add("compiles");
    let plain = Compiler::default().compile(&documents, library(), CompilerOptions { optimize: false, probes: false });
    same(
        "it compiles only when optimized",
        None,
        plain.problems.iter().find(|it| it.is_error()).map(Diagnostic::to_string),
    )?;
    let plain = play::load(plain.pack).map_err(|error| Failure::new("unoptimized bytecode is refused", error))?;
    compare(project, &documents, &optimized, &plain, marks)
}

fn compare(project: &Project, documents: &Documents, optimized: &Game, plain: &Game, marks: &mut Marks) -> Outcome {
    let start = |(game, batch)| Run::start(game, &Options { batch, ..Options::default() });
    let [Ok(mut batched), Ok(mut scalar), Ok(mut plain)] =
        [(optimized, true), (optimized, false), (plain, false)].map(start)
    else {
        return Ok(());
    };
    let shapes = Shapes::of(project);
    let observer = Observer::new(project, documents, &shapes);
    let mut evaluator = Evaluator::new(project, &shapes);
    for tick in 0..=TICKS {
        let in_tick = |failure: Failure| Failure { detail: format!("in tick {tick}{}", failure.detail), ..failure };
        let mut clone = None;
        if tick > 0 {
            clone = (tick % 3 == 2).then(|| cloned_in_mid_tick(&batched, tick));
            [&mut batched, &mut scalar, &mut plain].into_iter().for_each(|run| run.tick(&play::input(tick)));
        }
        let state = |run: &mut Run| Seen { state: observer.state(run), ..Seen::in_run(run) };
        let (in_batches, one_by_one, unoptimized) = (Seen::in_run(&mut batched), state(&mut scalar), state(&mut plain));
        let faulted = [&in_batches, &one_by_one, &unoptimized].iter().any(|it| it.fault.is_some());

        evaluator = evaluator.and_then(|mut it| if tick == 0 { it.start() } else { it.tick() }.map(|()| it));
        if let Ok(evaluator) = &mut evaluator {
            let expected = Seen { log: evaluator.log(), state: evaluator.state(), ..Seen::default() };
            expected.agrees(&unoptimized, "the evaluator and the bytecode differ").map_err(in_tick)?;
            same(
                "a flow faults within its limits",
                None,
                [&unoptimized, &one_by_one, &in_batches].iter().find_map(|it| it.fault.as_ref()),
            )
            .map_err(in_tick)?;
        }
        unoptimized.agrees(&one_by_one, "the optimizer shows").map_err(in_tick)?;
        let one_by_one = Seen { state: Vec::new(), ..one_by_one };
        one_by_one.agrees(&in_batches, "batching shows").map_err(in_tick)?;
        if faulted {
            marks.add("faults");
            (tick..TICKS).for_each(|tick| batched.tick(&play::input(tick + 1)));
            batched.state_hash();
            break;
        }
        let hash = batched.state_hash();
        if hash != scalar.state_hash() {
            first_difference("batching shows", &observer.state(&scalar), &observer.state(&batched), usize::MAX)
                .map_err(in_tick)?;
        }
        same("batching shows", (&one_by_one.warnings, scalar.state_hash()), (&in_batches.warnings, hash))
            .map_err(in_tick)?;
        if let Some(mut clone) = clone {
            in_batches.agrees(&Seen::in_run(&mut clone), "a clone goes another way").map_err(in_tick)?;
            same("a clone goes another way", hash, clone.state_hash()).map_err(in_tick)?;
        }
    }
    let counters = batched.counters();
    for (count, mark) in
        [(counters.batched, "runs blocks"), (counters.batched.min(counters.tails), "runs blocks that objects leave")]
    {
        (count > 0).then(|| marks.add(mark));
    }
    marks.add(match evaluator {
        Ok(_) => "is evaluated".into(),
        Err(Unknown(what)) => format!("the evaluator gives up at {what}"),
    });
    Ok(())
}

/// A copy of a run that has gone some steps into the next tick, was cloned there, and has finished it.
fn cloned_in_mid_tick(run: &Run, tick: u32) -> Run {
    let mut halted = run.clone();
    halted.begin_tick(&play::input(tick));
    for _ in 0..run.state_hash() % (8 + 2 * run.object_count() as u64) {
        halted.step();
    }
    let mut clone = halted.clone();
    clone.finish_tick();
    clone
}
