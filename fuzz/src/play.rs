//! Loading and playing a game, as all properties do.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use spindle_formats::nodes::{Library, NodeSpec, PortSpec, Signature};
use spindle_formats::pack::Pack;
use spindle_runtime::{Game, InputEvent, Key, LoadError, Options, Picture, Registry, Run};

use crate::Marks;
use crate::failure::{Failure, Outcome};

/// How many ticks a game is played for.
pub(crate) const TICKS: u32 = 7;
/// The one key that is played with, and the ticks in which it goes down and up.
pub(crate) const KEY: &str = "space";
pub(crate) const KEY_TICKS: [u32; 2] = [2, 4];

/// Small limits, so that what runs away is stopped soon.
pub(crate) const LOOP_ROUNDS: u64 = 20_000;
pub(crate) const OBJECTS: u32 = 400;
pub(crate) const WAITS: u32 = 4000;
pub(crate) const MESSAGES: u32 = 20_000;

pub(crate) fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::default);
    &REGISTRY
}

/// Every type of node.
pub fn library() -> &'static Library {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| spindle_project::library(registry()));
    &LIBRARY
}

/// The sets of types that a node's ports can have, if its declaration tells them.
pub(crate) fn signatures(spec: &NodeSpec) -> &'static [Signature] {
    static ALL: LazyLock<BTreeMap<&str, Vec<Signature>>> = LazyLock::new(|| {
        let types = |ports: &[PortSpec]| ports.iter().map(|port| port.ty.clone()).collect::<Option<_>>();
        let only = |spec: &NodeSpec| {
            let defaults = spec.inputs.iter().map(|port| port.default.clone()).collect();
            Some(Signature {
                function: spec.kind.into(),
                inputs: types(&spec.inputs)?,
                defaults,
                outputs: types(&spec.outputs)?,
            })
        };
        library()
            .iter()
            .map(|spec| {
                (
                    spec.kind,
                    if spec.signatures.is_empty() { Vec::from_iter(only(spec)) } else { spec.signatures.clone() },
                )
            })
            .collect()
    });
    &ALL[spec.kind]
}

/// Loads a pack with limits that are no higher than the small ones.
pub(crate) fn load(mut pack: Pack) -> Result<Game, LoadError> {
    let settings = &mut pack.settings;
    settings.loop_rounds = settings.loop_rounds.min(LOOP_ROUNDS);
    settings.max_objects = settings.max_objects.min(OBJECTS);
    settings.max_waits = settings.max_waits.min(WAITS);
    settings.max_messages = settings.max_messages.min(MESSAGES);
    Game::load(pack, registry())
}

/// Loads what the compiler has made, by way of its bytes.
pub(crate) fn load_compiled(pack: &Pack) -> Outcome<Game> {
    let read = Pack::from_bytes(&pack.to_bytes()).map_err(|error| Failure::new("a pack cannot be read", error))?;
    load(read).map_err(|error| Failure::new("a compiled game is refused", error))
}

/// What the player does before a tick. They count from 1.
pub(crate) fn input(tick: u32) -> Vec<InputEvent> {
    let change = Key::named(KEY).zip(KEY_TICKS.iter().position(|&it| it == tick));
    Vec::from_iter(change.map(|(key, change)| InputEvent::Key { key, down: change == 0 }))
}

/// Builds and draws the first scenes, as the editor does.
pub(crate) fn preview(game: &Game) {
    for run in game.pack().scenes.iter().take(2).filter_map(|scene| Run::preview(game, &scene.id).ok()) {
        Picture::default().draw(&run, 1.0);
    }
}

/// Plays a game that there is nothing to compare with, and asks of it all that a player does.
pub(crate) fn alone(game: &Game, marks: &mut Marks) {
    let Ok(mut run) = Run::start(game, &Options::default()) else { return };
    marks.add("runs");
    let mut picture = Picture::default();
    for tick in 1..=TICKS {
        run.tick(&input(tick));
        run.output().for_each(drop);
        run.cues().for_each(drop);
        picture.capture(&run);
    }
    picture.draw(&run, 0.5);
    run.state_hash();
    if run.has_faulted() {
        marks.add("faults");
    }
}
