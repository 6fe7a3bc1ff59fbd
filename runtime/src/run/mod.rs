//! A run of a game. It is a value: it can be cloned and hashed at any step, and a clone goes on exactly as it does.

mod hot_swap;
mod inspect;
mod observer;
mod swap;
mod tick;

use spindle_formats::AssetKind;
use spindle_formats::documents::Settings;
use spindle_formats::recording::Beginning;
use spindle_formats::saves::SaveFiles;
use spindle_vm::{Counters, Limits, Machine, Origin, StateHasher};

pub use inspect::ObjectView;
pub use observer::System;

pub(crate) use observer::Observer;
pub(crate) use tick::SWEPT_EVENTS;

use crate::game::Game;
use crate::input::InputEvent;
use crate::keep::Traveller;
use crate::outbox::Output;
use crate::picture::Area;
use crate::sound::Cue;
use crate::state::State;
use crate::ui;
use crate::world::ObjectKey;
use observer::Gait;
use tick::{Phase, Stride};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// Where to begin. Without it, the project's start scene, and without that the first by id.
    pub scene: Option<String>,
    pub seed: u64,
    /// Whether the batch interpreter may be used. Results are the same either way.
    pub batch: bool,
    /// The player's saved games and settings.
    pub saves: SaveFiles,
    /// Whether all that would lead to another scene is ignored, with a warning.
    pub stays_in_scene: bool,
}

impl Options {
    /// Those with which a recorded run began.
    pub fn of(beginning: &Beginning) -> Self {
        Self {
            scene: Some(beginning.scene.clone()).filter(|id| !id.is_empty()),
            seed: beginning.seed,
            saves: beginning.saves(),
            ..Self::default()
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { scene: None, seed: 0, batch: true, saves: SaveFiles::new(), stays_in_scene: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    #[error("the project has no scene")]
    NoScenes,
    #[error("there is no scene `{id}`{}", .hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default())]
    UnknownScene { id: String, hint: Option<String> },
}

#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) state: State,
    machine: Machine,
    phase: Phase,
    /// Between the end of one scene and the building of the next: who travels, in world order.
    travellers: Vec<(ObjectKey, Traveller)>,
    /// Goes up by one with each tick, and by more where nothing may be interpolated from before.
    pub(crate) moment: u64,
}

impl Run {
    /// Builds the first scene, and lets it hear `On start`.
    pub fn start(game: &Game, options: &Options) -> Result<Self, StartError> {
        let mut run = Self::build(game, options)?;
        run.finish_tick();
        Ok(run)
    }

    /// Builds a scene and runs nothing, to look at it.
    pub fn preview(game: &Game, scene: &str) -> Result<Self, StartError> {
        let mut run = Self::build(game, &Options { scene: Some(scene.into()), ..Options::default() })?;
        ui::arrange(&mut run.state);
        Ok(run)
    }

    /// Builds the first scene, which is yet to hear `On start`.
    pub(crate) fn build(game: &Game, options: &Options) -> Result<Self, StartError> {
        let pack = game.pack();
        let first = pack.scenes.first().map(|scene| &scene.id);
        let id = options.scene.as_ref().or(pack.settings.start_scene.as_ref()).or(first).ok_or(StartError::NoScenes)?;
        let scene = game.find(AssetKind::Scene, id).ok_or_else(|| {
            let hint = spindle_formats::diagnostic::did_you_mean(id, pack.scenes.iter().map(|scene| scene.id.as_str()));
            StartError::UnknownScene { id: id.clone(), hint }
        })?;
        let Settings { loop_rounds, max_waits, max_messages, .. } = pack.settings;
        let limits = Limits { rounds: loop_rounds, waits: max_waits as usize, messages: max_messages.into() };
        let machine = Machine::new(game.program(), limits, options.batch);
        let mut run = Self {
            state: State::new(game, options.seed),
            machine,
            phase: Phase::Arrive,
            travellers: Vec::new(),
            moment: 0,
        };
        (run.state.scenes.first, run.state.scenes.stays) = (scene, options.stays_in_scene);
        crate::saving::begin(&mut run.state, &options.saves);
        run.arrive(scene, None);
        Ok(run)
    }

    /// Runs one whole tick, after the rest of one that is halted.
    pub fn tick(&mut self, input: &[InputEvent]) {
        self.begin_tick(input);
        self.finish_tick();
    }

    /// Begins a tick and halts it at once, after the rest of one that is halted.
    pub fn begin_tick(&mut self, input: &[InputEvent]) {
        self.finish_tick();
        if !self.has_quit() {
            self.read_input(input);
        }
    }

    /// Does the least piece of a halted tick: at most one event for one object. Returns whether it is still halted.
    pub fn step(&mut self) -> bool {
        self.advance(&mut Gait { stride: Stride::Row, observer: None })
    }

    /// Runs the rest of a halted tick.
    pub fn finish_tick(&mut self) {
        let gait = &mut Gait { stride: Stride::Table, observer: None };
        while self.advance(gait) {}
    }

    /// Takes what has been said since the last call.
    pub fn output(&mut self) -> impl Iterator<Item = Output<'_>> {
        self.state.outbox.take().map(|(output, _)| output)
    }

    /// Like [`Self::output`], and a log line comes with the file and the id of its node.
    pub fn traced_output(&mut self) -> impl Iterator<Item = (Output<'_>, Option<[&str; 2]>)> {
        let program = self.state.game.program();
        let names = move |Origin { graph, node }| {
            let graph = program.graph(graph);
            [graph.file_of(node), &*graph.nodes[node as usize]]
        };
        self.state.outbox.take().map(move |(output, origin)| (output, origin.map(names)))
    }

    /// What is to be heard until the next tick, in the order that the voices began.
    pub fn cues(&self) -> impl Iterator<Item = Cue> {
        self.state.sounds.cues(&self.state.world, self.state.time.will_be_paused())
    }

    /// Takes what the game has asked since the last call: to have the whole display, or to go back into its window.
    pub fn fullscreen_command(&mut self) -> Option<bool> {
        self.state.visuals.fullscreen.take()
    }

    /// Where on the screen the text field is, while the player types into one.
    pub fn typing_area(&self) -> Option<Area> {
        ui::typing_area(&self.state)
    }

    pub fn game(&self) -> &Game {
        &self.state.game
    }

    pub fn has_quit(&self) -> bool {
        self.phase == Phase::Quit
    }

    /// Whether any flow has been stopped by a fault or an `assert` has failed, before a restart too.
    pub fn has_faulted(&self) -> bool {
        self.state.faulted
    }

    /// The number of the last tick, as `time` gives it. A restart takes it back to 0.
    pub fn ticks(&self) -> u64 {
        self.state.time.ticks
    }

    pub fn scene(&self) -> &str {
        self.state.game.pack().id(AssetKind::Scene, self.state.scenes.current)
    }

    pub fn object_count(&self) -> usize {
        self.state.world.owners.count()
    }

    /// How many instances have run batched, and how many not.
    pub fn counters(&self) -> Counters {
        self.machine.counters()
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        self.state.bytes()
    }

    /// A hash of all that the rest of the run depends on. It is the same on every machine, with batching or without.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        self.state.hash(&mut hasher);
        self.hash_phase(&mut hasher);
        hasher.finish()
    }
}
