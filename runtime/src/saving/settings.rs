//! What a player has chosen: the variables that are settings, the volumes and the bindings.

use spindle_formats::saves::{Entry, LARGEST_SAVE, Lifetime, PlayerSettings, Variables};

use crate::rooms::{Packer, Unpacker};
use crate::state::State;

fn is_setting(entry: &Entry) -> bool {
    entry.lifetime == Lifetime::Setting
}

pub(super) fn variables(State { game, world, behaviors, heap, .. }: &State) -> Variables {
    let entries = game.pack().catalog.shared.iter().filter(|entry| is_setting(entry));
    Packer::new(world, &behaviors.store, heap, LARGEST_SAVE).variables(entries.map(|it| (None, it)))
}

pub(super) fn gather(state: &State) -> PlayerSettings {
    let mut variables = variables(state);
    variables.retain(|id, value| state.saves.declared.get(id) != Some(value));
    PlayerSettings { variables, volumes: state.sounds.settings.changed(), bindings: state.input.bindings(&state.game) }
}

pub(super) fn apply(State { game, world, behaviors, heap, sounds, input, .. }: &mut State, saved: &PlayerSettings) {
    Unpacker::new(world, &mut behaviors.store, heap).restore(None, &saved.variables, is_setting);
    sounds.settings.restore(&saved.volumes);
    input.set_bindings(game, &saved.bindings);
}
