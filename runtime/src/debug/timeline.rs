//! A run with all its past: its input, what was changed from outside, and snapshots to replay those from.

use std::collections::BTreeMap;

use spindle_formats::input::{InputEvent, Tape};
use spindle_formats::recording::{Recording, divergence};
use spindle_formats::schema::Property;
use spindle_formats::{Constant, Diagnostic, Place};

use crate::game::Game;
use crate::outbox::Output;
use crate::run::{Observer, Options, Run, StartError};
use crate::world::ObjectKey;

/// About how much memory all snapshots may take, and how many there may be.
const MOST_BYTES: usize = 128 << 20;
const MOST_SNAPSHOTS: usize = 600;
/// The fewest ticks between two snapshots. A large run has more: one for each so many bytes that a copy takes.
const LEAST_GAP: u64 = 240;
const BYTES_PER_TICK: usize = 16 << 10;

/// What is done to a run from outside, between two ticks.
#[derive(Clone, Debug)]
pub enum Change {
    Property { object: ObjectKey, property: Property, value: Constant },
    Variable { object: ObjectKey, graph: String, variable: String, value: Constant },
    Shared { id: String, value: Constant },
    Group { id: String, enabled: bool },
    Swap(Game),
}

impl Change {
    pub fn apply(&self, run: &mut Run) {
        match self {
            Self::Property { object, property, value } => run.set_property(*object, *property, value.datum()),
            Self::Variable { object, graph, variable, value } => {
                run.set_variable(*object, graph, variable, value.datum())
            }
            Self::Shared { id, value } => run.set_shared(id, value.datum()),
            Self::Group { id, enabled } => run.enable_group(id, *enabled),
            Self::Swap(game) => run.hot_swap(game),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A scene has been built, or a checkpoint restored. With the scene's id.
    Load(String),
    Log,
    Warning,
    Fault,
    Change,
}

/// What a console is to show. Each tick says its lines once, however often it is replayed.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    Log {
        tick: u64,
        text: String,
        place: Option<Place>,
    },
    Note {
        tick: u64,
        text: String,
    },
    Problem {
        tick: u64,
        problem: Diagnostic,
    },
    /// All that the ticks after this one have said no longer holds.
    Rewritten {
        after: u64,
    },
    /// Nothing that has been said holds any more.
    Restarted,
}

/// How a run begins, and the input that lies ahead of it.
#[derive(Clone, Debug, Default)]
pub struct Past {
    pub options: Options,
    pub tape: Tape,
    /// What the state's hash should be after some of the ticks.
    pub hashes: BTreeMap<u64, u64>,
}

impl From<Recording> for Past {
    fn from(Recording { beginning, tape, hashes, .. }: Recording) -> Self {
        Self { options: Options::of(&beginning), tape, hashes }
    }
}

/// Ticks count from the start of the run, through restarts and checkpoints. Tick 0 is the first scene's `On start`.
pub struct Timeline {
    game: Game,
    options: Options,
    tape: Tape,
    /// Those of a recording, for as long as nothing has been changed.
    hashes: BTreeMap<u64, u64>,
    /// By the tick that they follow.
    changes: BTreeMap<u64, Vec<Change>>,
    /// Each from after its tick and before that tick's changes, with its size.
    snapshots: BTreeMap<u64, (Run, usize)>,
    marks: Vec<(u64, Mark)>,
    pub(super) news: Vec<News>,
    /// How many ticks have been run since the history was last changed before them.
    known: u64,
    /// After the tick `at` and its changes, unless that tick is only begun.
    run: Run,
    at: u64,
}

impl Timeline {
    /// Its tick 0 is begun.
    pub(super) fn new(game: &Game, Past { options, tape, hashes }: Past) -> Result<Self, StartError> {
        let (run, game) = (Run::build(game, &options)?, game.clone());
        let (changes, snapshots, marks, news) = Default::default();
        Ok(Self { game, options, tape, hashes, changes, snapshots, marks, news, known: 0, run, at: 0 })
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The tick that the run has last done.
    pub fn tick(&self) -> u64 {
        self.at
    }

    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// In order. Those of a recording come as its ticks are first run.
    pub fn marks(&self) -> &[(u64, Mark)] {
        &self.marks
    }

    /// All its input, without its changes.
    pub fn past(&self) -> Past {
        Past { options: self.options.clone(), tape: self.tape.clone(), ..Past::default() }
    }

    /// Those up to the present.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.range(..=self.at).flat_map(|(_, changes)| changes)
    }

    /// Makes the present the end of what is known. The later input stays, to be replayed.
    fn rewrite(&mut self) {
        let after = self.at;
        self.hashes.clear();
        if self.known <= after + 1 {
            return;
        }
        self.changes.split_off(&(after + 1));
        self.snapshots.split_off(&(after + 1));
        self.marks.truncate(self.marks.partition_point(|&(tick, _)| tick <= after));
        self.news.push(News::Rewritten { after });
        self.known = after + 1;
    }

    pub(super) fn change(&mut self, change: Change) {
        self.rewrite();
        change.apply(&mut self.run);
        self.changes.entry(self.at).or_default().push(change);
        self.mark(Mark::Change);
        self.hear();
    }

    /// Begins the run anew with another game, and the same input.
    pub(super) fn restart(&mut self, game: &Game) -> Result<(), StartError> {
        *self = Self::new(game, self.past())?;
        Ok(())
    }

    /// Begins a tick with new input, in place of all later ones.
    pub(super) fn begin_live(&mut self, input: &[InputEvent]) {
        self.rewrite();
        self.tape.resize(self.at);
        self.tape.push(input);
        self.begin_recorded();
    }

    pub(super) fn can_replay(&self) -> bool {
        self.at < self.tape.ticks() && !self.run.has_quit()
    }

    pub(super) fn begin_recorded(&mut self) {
        self.at += 1;
        self.run.begin_tick(self.tape.input(self.at));
    }

    /// Runs the tick that is begun. Returns whether it has ended in another scene, or at a checkpoint.
    pub(super) fn finish(&mut self, observer: Option<&mut dyn Observer>) -> bool {
        let moment = self.run.moment;
        match observer {
            Some(observer) => self.run.finish_observed(observer),
            None => self.run.finish_tick(),
        }
        let has_jumped = self.run.moment != moment;
        if self.at >= self.known {
            self.known = self.at + 1;
            if has_jumped || self.at == 0 {
                self.mark(Mark::Load(self.run.scene().into()));
            }
            self.hear();
            self.check_hash();
        }
        self.run.output().for_each(drop);
        self.take_snapshot();
        apply(&self.changes, self.at, &mut self.run);
        has_jumped
    }

    fn mark(&mut self, mark: Mark) {
        if !self.marks.iter().rev().take_while(|it| it.0 == self.at).any(|it| it.1 == mark) {
            self.marks.push((self.at, mark));
        }
    }

    fn hear(&mut self) {
        let (tick, first) = (self.at, self.news.len());
        self.news.extend(self.run.traced_output().map(|(output, node)| match output {
            Output::Log(text) => {
                let place = node.map(|[file, id]| Place::file(file).key("nodes").key(id));
                News::Log { tick, text: text.into(), place }
            }
            Output::Note(text) => News::Note { tick, text: text.into() },
            Output::Problem(problem) => News::Problem { tick, problem: problem.clone() },
        }));
        for index in first..self.news.len() {
            match &self.news[index] {
                News::Log { .. } => self.mark(Mark::Log),
                News::Problem { problem, .. } => {
                    self.mark(if problem.is_error() { Mark::Fault } else { Mark::Warning })
                }
                _ => {}
            }
        }
    }

    fn check_hash(&mut self) {
        if self.hashes.get(&self.at).is_some_and(|&hash| hash != self.run.state_hash()) {
            let cause = divergence(&self.hashes, self.at, self.game.pack().settings.ticks_per_second);
            self.news.push(News::Problem { tick: self.at, problem: Place::default().error(cause) });
            self.mark(Mark::Fault);
            self.hashes.clear();
        }
    }

    fn take_snapshot(&mut self) {
        let last = self.snapshots.range(..=self.at).next_back();
        if last.is_some_and(|(tick, (_, bytes))| self.at < tick + LEAST_GAP.max((bytes / BYTES_PER_TICK) as u64)) {
            return;
        }
        self.snapshots.insert(self.at, (self.run.clone(), self.run.bytes()));
        while self.snapshots.len() > MOST_SNAPSHOTS
            || self.snapshots.values().map(|it| it.1).sum::<usize>() > MOST_BYTES
        {
            // The one goes that leaves the smallest gap for how far it is from the present. The first and last stay.
            let ticks: Vec<_> = self.snapshots.keys().copied().collect();
            let loss = |&&[before, tick, after]: &&[u64; 3]| ((after - before) << 16) / (tick.abs_diff(self.at) + 1);
            let Some(&[_, tick, _]) = ticks.array_windows().min_by_key(loss) else { break };
            self.snapshots.remove(&tick);
        }
    }

    /// Goes to where `goal` is soonest come to by replaying, at least `lead` ticks before it if there are so many. That
    /// may be tick 0, begun. Returns whether it has moved.
    pub(super) fn approach(&mut self, goal: u64, lead: u64) -> bool {
        let snapshot = goal.checked_sub(lead).and_then(|latest| self.snapshots.range(..=latest).next_back());
        if self.at < goal && snapshot.is_none_or(|(&tick, _)| tick <= self.at) {
            return false;
        }
        (self.at, self.run) = snapshot.map_or_else(|| (0, self.built()), |(&tick, (run, _))| (tick, run.clone()));
        if self.run.is_between_ticks() {
            apply(&self.changes, self.at, &mut self.run);
        }
        true
    }

    fn built(&self) -> Run {
        Run::build(&self.game, &self.options).expect("it has been built before")
    }

    /// A replay apart from the run, from the latest moment before this one that is at hand.
    pub(super) fn replay_before(&self, moment: Moment) -> Replay {
        let snapshot = self
            .snapshots
            .range(..=moment.0 / 2)
            .map(|(&tick, it)| (Moment::after(tick), &it.0))
            .rfind(|it| it.0 < moment);
        snapshot
            .map_or_else(|| Replay { run: self.built(), at: Moment(0) }, |(at, run)| Replay { run: run.clone(), at })
    }

    /// A run in which this tick is begun.
    pub(super) fn begun(&self, tick: u64) -> Run {
        let mut replay = self.replay_before(Moment::after(tick));
        while replay.at < Moment::before(tick) {
            replay.go_on(self);
        }
        if tick > 0 {
            replay.run.begin_tick(self.tape.input(tick));
        }
        replay.run
    }
}

fn apply(changes: &BTreeMap<u64, Vec<Change>>, tick: u64, run: &mut Run) {
    changes.get(&tick).into_iter().flatten().for_each(|change| change.apply(run));
    run.output().for_each(drop);
}

/// Each tick has two: one before it, when the last tick's changes are made, and one after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(u64);

impl Moment {
    pub(super) fn before(tick: u64) -> Self {
        Self(2 * tick)
    }

    pub(super) fn after(tick: u64) -> Self {
        Self(2 * tick + 1)
    }

    /// The tick that it is before or after.
    pub(super) fn tick(self) -> u64 {
        self.0 / 2
    }
}

pub(super) struct Replay {
    pub run: Run,
    pub at: Moment,
}

impl Replay {
    /// To the next moment.
    pub(super) fn go_on(&mut self, timeline: &Timeline) {
        match self.at.tick() {
            tick if self.at == Moment::after(tick) => apply(&timeline.changes, tick, &mut self.run),
            0 => self.run.finish_tick(),
            tick => self.run.tick(timeline.tape.input(tick)),
        }
        self.at.0 += 1;
    }
}
