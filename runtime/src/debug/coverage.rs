//! Which nodes runs have come to.

use std::collections::BTreeSet;

use spindle_formats::input::InputEvent;
use spindle_vm::{GraphId, Sight, Watch};

use super::passing::{NodeRef, Passing};
use crate::game::Game;
use crate::run::{Observer, Options, Run, StartError};
use crate::state::State;

/// A graph is watched only for as long as one of its nodes is still looked for.
pub struct Coverage {
    game: Game,
    missing: BTreeSet<NodeRef>,
    /// For each graph and each of its nodes, whether that is. And how many are.
    graphs: Vec<(Vec<bool>, usize)>,
}

impl Coverage {
    /// The game must have probes.
    pub fn new(game: &Game, wanted: BTreeSet<NodeRef>) -> Self {
        let graphs = game.pack().program.graphs.iter().zip((0..).map(GraphId)).map(|(graph, id)| {
            let mut nodes = vec![false; graph.nodes.len()];
            for probe in game.probes(id).iter().filter(|probe| probe.point.is_step()) {
                nodes[probe.node as usize] = wanted.contains(&NodeRef::of(game, id, probe.node));
            }
            let count = nodes.iter().filter(|&&it| it).count();
            (nodes, count)
        });
        Self { game: game.clone(), graphs: graphs.collect(), missing: wanted }
    }

    /// Those of the wanted flow nodes and events that no run has come to.
    pub fn missing(&self) -> &BTreeSet<NodeRef> {
        &self.missing
    }

    /// Like [`Run::start`].
    pub fn start(&mut self, options: &Options) -> Result<Run, StartError> {
        let mut run = Run::build(&self.game, options)?;
        run.finish_observed(self);
        Ok(run)
    }

    /// Like [`Run::tick`], for a run that it has started.
    pub fn tick(&mut self, run: &mut Run, input: &[InputEvent]) {
        run.begin_tick(input);
        if self.graphs.iter().any(|&(_, count)| count > 0) { run.finish_observed(self) } else { run.finish_tick() }
    }
}

impl Observer for Coverage {
    fn watch(&mut self, _: &State, watch: &mut Watch) {
        for (watched, _) in watch.graphs.iter_mut().zip(&self.graphs).filter(|(_, (_, count))| *count > 0) {
            watched.rows = usize::MAX;
        }
    }

    fn see(&mut self, state: &State, sight: &Sight) {
        let (nodes, count) = &mut self.graphs[usize::from(sight.graph.0)];
        for passing in Passing::all(state, sight).filter(|it| it.probe.point.is_step()) {
            if std::mem::take(&mut nodes[passing.probe.node as usize]) {
                *count -= 1;
                self.missing.remove(&passing.node());
            }
        }
    }
}
