//! *Save as test*: a playthrough from what has been played.

use std::collections::BTreeMap;
use std::sync::Arc;

use spindle_formats::documents::{Expectation, Gesture, Playthrough};
use spindle_formats::input::Tape;
use spindle_formats::{Documents, Value};
use spindle_runtime::debug::{Coverage, NodeRef, Timeline};
use spindle_runtime::{Game, ObjectKey, Options, Run, StartError};

use super::errors;
use crate::edits::fresh_id;

/// Numbers are written to this many parts of 1, and may differ by one of them.
const PRECISION: f64 = 1000.0;

pub struct Captured {
    pub test: Playthrough,
    /// Whether it ends as the timeline does. Live edits and saved games are no part of a test, so it may not.
    pub is_as_played: bool,
    /// Whether it fails for now, by a fault or an assert.
    pub has_errors: bool,
}

/// Plays a timeline's input up to its present with `game`, and expects what comes of that: the scene, the asserts that
/// are reached, the shared variables, and the position and variables of `object`.
pub fn capture(
    game: &Game,
    documents: &Documents,
    timeline: &Timeline,
    object: Option<ObjectKey>,
) -> Result<Captured, StartError> {
    let mut tape = timeline.tape().clone();
    tape.resize(timeline.tick());
    let Options { scene, seed, .. } = timeline.options().clone();
    let asserts = documents.graphs.iter().flat_map(|(file, graph)| {
        let nodes = graph.nodes.iter().filter(|(_, node)| node.kind == "assert" && !node.disabled);
        nodes.map(|(id, _)| (NodeRef { file: file.clone(), node: id.clone() }, format!("{}.{id}", graph.id)))
    });
    let mut asserts: BTreeMap<_, _> = asserts.collect();
    let mut coverage = Coverage::new(game, asserts.keys().cloned().collect());
    let mut run = coverage.start(&Options { scene: scene.clone(), seed, ..Options::default() })?;
    let mut has_errors = errors(&mut run).count() > 0;
    for tick in 1..=tape.ticks() {
        coverage.tick(&mut run, tape.input(tick));
        has_errors |= errors(&mut run).count() > 0;
    }
    asserts.retain(|node, _| !coverage.missing().contains(node));

    let object = object.and_then(|key| timeline.run().object(key));
    let name = object.map(|it| if it.id().is_empty() { it.name() } else { it.id() });
    let test = Playthrough {
        scene: scene.filter(|scene| Some(scene) != game.pack().settings.start_scene.as_ref()),
        seed: seed as i64,
        ticks: Some(tape.ticks()),
        asserts: asserts.into_values().collect(),
        input: gestures(&tape),
        expect: vec![expectation(&run, name)],
        ..Playthrough::default()
    };
    Ok(Captured { test, is_as_played: run.state_hash() == timeline.run().state_hash(), has_errors })
}

/// Adds a test to the project under a name, and gives its file.
pub fn store(documents: &mut Documents, name: &str, test: Playthrough) -> String {
    let file = |id: &str| format!("tests/{id}.test.toml");
    let id = fresh_id(name, |id| documents.tests.contains_key(&file(id)));
    let file = file(&id);
    documents.tests.insert(file.clone(), Arc::new(Playthrough { id, name: Some(name.into()), ..test }));
    file
}

/// A release becomes its press's `for` where that keeps the order: as the first event of a later tick.
fn gestures(tape: &Tape) -> Vec<Gesture> {
    let (mut all, mut held, mut last_tick) = (Vec::<Gesture>::new(), BTreeMap::new(), 0);
    for (tick, event) in tape.events() {
        let (gesture, is_first) = (Gesture::of(tick, event), std::mem::replace(&mut last_tick, tick) < tick);
        let press: Option<usize> = gesture.release.clone().and_then(|name| held.remove(&(name, gesture.unit)));
        match press.filter(|_| is_first && gesture.at.is_none()) {
            Some(index) => all[index].held_for = Some(tick - all[index].tick),
            None => {
                held.extend(gesture.press.clone().map(|name| ((name, gesture.unit), all.len())));
                all.push(gesture);
            }
        }
    }
    all
}

fn expectation(run: &Run, object: Option<&str>) -> Expectation {
    let variables = || run.game().pack().probes.variables.keys().cloned();
    let own = object
        .into_iter()
        .flat_map(|object| ["position".into()].into_iter().chain(variables()).map(move |it| format!("{object}.{it}")));
    let values =
        variables().chain(own).filter_map(|name| Some((name.clone(), rounded(run.look_up(None, &name)?.value))));
    Expectation {
        scene: Some(run.scene().into()),
        values: values.collect(),
        within: 1.0 / PRECISION,
        ..Expectation::default()
    }
}

fn rounded(value: Value) -> Value {
    match value {
        Value::Float(number) if number.abs() < 1e12 => Value::number((number * PRECISION).round() / PRECISION),
        Value::List(items) => Value::List(items.into_iter().map(rounded).collect()),
        other => other,
    }
}
