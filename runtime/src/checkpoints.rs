//! Checkpoints: copies of the whole run that a game keeps in memory, and goes back to.
//!
//! They are part of the run, so they rewind and replay with it. Both saving and restoring happen when a tick is over.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use spindle_formats::saves::{Entry, LARGEST_SAVE};
use spindle_vm::{StateHasher, Trouble};

use crate::agenda::Delivery;
use crate::nodes::{events, nodes};
use crate::rooms::{Packer, Unpacker};
use crate::scenes::{Request, Scenes};
use crate::state::State;

const MOST_CHECKPOINTS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Checkpoints {
    saved: BTreeMap<String, Rc<Checkpoint>>,
    /// Those that this tick has asked for.
    to_save: BTreeSet<String>,
    to_restore: Option<Rc<Checkpoint>>,
}

/// Its state has no checkpoints of its own.
#[derive(Clone, Debug)]
struct Checkpoint {
    state: State,
    hash: OnceCell<u64>,
}

impl Checkpoint {
    fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let mut hasher = StateHasher::default();
            self.state.hash(&mut hasher);
            hasher.finish()
        })
    }
}

impl Checkpoints {
    pub(crate) fn states(&self) -> impl Iterator<Item = &State> {
        self.saved.values().map(|checkpoint| &checkpoint.state)
    }

    /// Between two ticks.
    pub(crate) fn states_mut(&mut self) -> impl Iterator<Item = &mut State> {
        self.saved.values_mut().map(Rc::make_mut).map(|checkpoint| {
            checkpoint.hash.take();
            &mut checkpoint.state
        })
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        self.saved.keys().chain(&self.to_save).for_each(|name| hasher.text(name));
        self.saved.values().chain(&self.to_restore).for_each(|checkpoint| hasher.int(checkpoint.hash()));
    }
}

/// Ends a tick, and saves what it has asked to be.
pub(crate) fn capture(state: &mut State) {
    state.checkpoints.to_restore = None;
    if state.checkpoints.to_save.is_empty() {
        return;
    }
    let (Checkpoints { mut saved, to_save, .. }, outbox) =
        (std::mem::take(&mut state.checkpoints), std::mem::take(&mut state.outbox));
    let checkpoint = Rc::new(Checkpoint { state: state.clone(), hash: OnceCell::new() });
    saved.extend(to_save.into_iter().map(|name| (name, checkpoint.clone())));
    (state.checkpoints.saved, state.outbox) = (saved, outbox);
}

/// Goes back to the checkpoint that has been asked for, in all but what belongs to the player.
pub(crate) fn restore(state: &mut State) {
    let Some(checkpoint) = state.checkpoints.to_restore.take() else { return };
    let now = std::mem::replace(state, checkpoint.state.clone());
    let is_kept = |entry: &Entry| entry.keep_on_restore;
    let entries = now.game.pack().catalog.shared.iter().filter(|entry| is_kept(entry));
    let kept =
        Packer::new(&now.world, &now.behaviors.store, &now.heap, LARGEST_SAVE).variables(entries.map(|it| (None, it)));
    Unpacker::new(&state.world, &mut state.behaviors.store, &mut state.heap).restore(None, &kept, is_kept);
    state.behaviors.store.take_faults_of(&now.behaviors.store);
    state.input.catch_up(now.input);
    state.sounds.catch_up(&now.sounds);
    let seconds_before = std::mem::replace(&mut state.saves, now.saves).seconds_before;
    (state.saves.loading, state.saves.seconds_before) = (None, seconds_before);
    (state.checkpoints, state.outbox, state.faulted) = (now.checkpoints, now.outbox, now.faulted);
    state.visuals.fullscreen = now.visuals.fullscreen;
    state.agenda.now.extend(state.game.event("on_checkpoint_restored.out", "").map(Delivery::ToAll));
}

events! {
    category "Events";

    /// Runs when the game has gone back to a checkpoint, before the next tick.
    #[search("retry", "respawn", "rewind", "undo")]
    on_checkpoint_restored [out];
}

nodes! {
    category "Saving";

    /// Keeps all of the game in memory as it is when this tick is over, with its waiting flows and its physics. It takes
    /// the place of an earlier checkpoint of that name, and lasts until a restart.
    #[search("snapshot", "quicksave", "retry", "rewind", "state")]
    fn save_checkpoint(checkpoints: &mut Checkpoints; name: &str = "main") {
        let Checkpoints { saved, to_save, .. } = checkpoints;
        let count = saved.len() + to_save.iter().filter(|&it| !saved.contains_key(it)).count();
        if count >= MOST_CHECKPOINTS && !saved.contains_key(name) && !to_save.contains(name) {
            return Err(Trouble::Warning(format!("nothing is saved, because there are {count} checkpoints already").into()));
        }
        to_save.insert(name.to_owned());
        Ok(())
    }

    /// Goes back to a checkpoint when this tick is over. Shared variables with `keep_on_restore`, settings and saved
    /// games stay as they are. If none of that name is `found`, nothing happens.
    #[search("snapshot", "quickload", "retry", "respawn", "rewind", "die")]
    fn restore_checkpoint(checkpoints: &mut Checkpoints, scenes: &mut Scenes; name: &str = "main") -> (found: bool) {
        let Some(checkpoint) = checkpoints.saved.get(name) else { return Ok(false) };
        checkpoints.to_restore = scenes.unloading.is_none().then(|| checkpoint.clone());
        // Several hazards may well ask in one tick, and a warning would take the output with it.
        scenes.ask(Request::Restore).or_else(|ignored| checkpoints.to_restore.as_ref().map(drop).ok_or(ignored))?;
        Ok(true)
    }

    /// Whether there is a checkpoint of this name to go back to.
    #[search("snapshot", "exists")]
    fn has_checkpoint(checkpoints: &Checkpoints; name: &str = "main") -> (result: bool) {
        Ok(checkpoints.saved.contains_key(name))
    }

    /// Frees the memory of a checkpoint.
    #[search("snapshot", "remove", "forget")]
    fn delete_checkpoint(checkpoints: &mut Checkpoints; name: &str = "main") {
        checkpoints.saved.remove(name);
        checkpoints.to_save.remove(name);
        Ok(())
    }
}
