//! Seeded runs of random input, to find faults and what no player may ever come to.

use std::collections::BTreeSet;

use fastrand::Rng;
use spindle_formats::input::{Control, InputEvent, MouseButton};
use spindle_formats::nodes::Library;
use spindle_formats::recording::{Beginning, Recorder};
use spindle_formats::{Diagnostic, Documents};
use spindle_graph_compiler::ports;
use spindle_runtime::debug::{Coverage, NodeRef};
use spindle_runtime::{Game, Options, Run, StartError};

use super::errors;

/// A fault or a failed assert, the first time that one happened at its node.
pub struct Fault {
    pub problem: Diagnostic,
    pub seed: u64,
    pub tick: u64,
    /// The file of a recording that ends with that tick.
    pub recording: Vec<u8>,
}

pub struct Monkey {
    game: Game,
    coverage: Coverage,
    /// What it presses: all that an action is bound to or a node names.
    controls: Vec<Control>,
    pub unreached_scenes: BTreeSet<String>,
    pub faults: Vec<Fault>,
}

impl Monkey {
    pub fn new(game: &Game, documents: &Documents, library: &Library) -> Self {
        let mut wanted = BTreeSet::new();
        for (file, graph) in &documents.graphs {
            let nodes = ports(documents, library, &graph.id).into_iter();
            let flowing = nodes.filter(|(id, it)| (it.flow_input || !it.flows.is_empty()) && !graph.nodes[id].disabled);
            wanted.extend(flowing.map(|(node, _)| NodeRef { file: file.clone(), node }));
        }
        let nodes = documents.graphs.values().flat_map(|graph| graph.nodes.values());
        let named =
            nodes.flat_map(|node| node.settings.values().chain(node.with.values())).filter_map(|it| it.as_text());
        let bound = game.pack().settings.input.actions.iter().flat_map(|it| &it.bindings).map(String::as_str);
        let names: BTreeSet<_> = named.chain(bound).chain([Control::Mouse(MouseButton::LEFT).name()]).collect();
        Self {
            game: game.clone(),
            coverage: Coverage::new(game, wanted),
            controls: names.into_iter().filter_map(Control::named).collect(),
            unreached_scenes: game.pack().scenes.iter().map(|it| it.id.clone()).collect(),
            faults: Vec::new(),
        }
    }

    /// The events and flow nodes that no run has come to.
    pub fn unreached_nodes(&self) -> &BTreeSet<NodeRef> {
        self.coverage.missing()
    }

    /// Plays one run, until the game quits or the ticks are up. Gives how many it has played.
    pub fn play(&mut self, seed: u64, ticks: u64) -> Result<u64, StartError> {
        let mut run = self.coverage.start(&Options { seed, ..Options::default() })?;
        let settings = &self.game.pack().settings;
        let beginning = Beginning::new(self.game.pack(), "", seed, &<_>::default());
        let mut recorder = Recorder::new(&beginning, settings.ticks_per_second, run.state_hash());
        let mut hands = Hands::new(seed, self.controls.len(), settings.window_size.map(|it| it as f32));
        for tick in 0..ticks {
            self.look(&mut run, &recorder, seed, tick);
            if run.has_quit() {
                return Ok(tick);
            }
            let input = hands.next(&self.controls);
            self.coverage.tick(&mut run, &input);
            recorder.record(&input, || run.state_hash());
        }
        self.look(&mut run, &recorder, seed, ticks);
        Ok(ticks)
    }

    fn look(&mut self, run: &mut Run, recorder: &Recorder, seed: u64, tick: u64) {
        self.unreached_scenes.remove(run.scene());
        for problem in Vec::from_iter(errors(run)) {
            if self.faults.iter().all(|known| known.problem.place != problem.place) {
                self.faults.push(Fault { problem, seed, tick, recording: recorder.clone().finish(run.state_hash()) });
            }
        }
    }
}

/// Presses as people do: some controls for a moment, some for seconds, a few at once.
struct Hands {
    random: Rng,
    screen: [f32; 2],
    /// For each control, for how many more ticks it is held.
    held: Vec<u32>,
    /// One tick in so many has a new press.
    pace: u32,
    is_plugged_in: bool,
}

impl Hands {
    fn new(seed: u64, controls: usize, screen: [f32; 2]) -> Self {
        let mut random = Rng::with_seed(seed);
        Self { pace: 2 << random.u32(0..4), random, screen, held: vec![0; controls], is_plugged_in: false }
    }

    fn next(&mut self, controls: &[Control]) -> Vec<InputEvent> {
        let is_first = !std::mem::replace(&mut self.is_plugged_in, true);
        let mut events = Vec::from_iter(is_first.then_some(InputEvent::Gamepad { gamepad: 1, connected: true }));
        let position = self.screen.map(|side| (self.random.f32() * side).floor());
        if self.random.u32(..4 * self.pace) == 0 {
            events.push(InputEvent::MouseMoved { position });
        }
        if self.random.u32(..16 * self.pace) == 0 {
            events.push(InputEvent::Typed(self.random.alphanumeric()));
        }
        let pressed = self.random.usize(..controls.len() * self.pace as usize);
        for (index, (&control, held)) in controls.iter().zip(&mut self.held).enumerate() {
            let was_down = *held > 0;
            let longest = 2 << self.random.u32(0..8);
            *held = if !was_down && index == pressed { self.random.u32(1..longest) } else { held.saturating_sub(1) };
            let down = *held > 0;
            events.extend((down != was_down).then_some(match control {
                Control::Key(key) => InputEvent::Key { key, down },
                Control::Mouse(button) => InputEvent::Mouse { button, down },
                Control::Touch => InputEvent::Touch { finger: 0, position, down },
                Control::Pad(control) => InputEvent::Pad { gamepad: 1, control, value: f32::from(down) },
            }));
        }
        events
    }
}
