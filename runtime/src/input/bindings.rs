//! Changing which controls drive an action, and showing them to a player.

use smallvec::SmallVec;
use spindle_formats::input::{Bindings, Control, Device, MOST_BINDINGS};
use spindle_vm::{InstanceKey, StateHasher, Store};

use super::{Input, Source};
use crate::game::Game;
use crate::nodes::Signal;

/// The signals of these waits count up from here, far from those that other systems count from 0.
const FIRST_SIGNAL: i64 = i64::MIN;

/// A flow that waits for the next press.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listener {
    instance: InstanceKey,
    signal: i64,
    /// The action that the press is to be bound to.
    action: Option<u32>,
    device: Option<Device>,
}

impl Listener {
    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.int(self.action.map_or(u64::MAX, u64::from));
        hasher.text(self.device.map_or("", Device::name));
    }

    /// Whether this press ends the wait with nothing bound.
    fn is_canceled_by(&self, control: Control) -> bool {
        let is_foreign = self.device.is_some_and(|device| device != control.device());
        control.name() == "escape" || control == Control::Touch || (is_foreign && control.name() == "pad_b")
    }
}

/// The controls with these names, each once, as many as there is room for.
pub(super) fn controls(names: impl IntoIterator<Item = impl AsRef<str>>) -> SmallVec<[Control; 8]> {
    let mut controls = SmallVec::new();
    for control in names.into_iter().filter_map(|name| Control::named(name.as_ref())) {
        if controls.len() < MOST_BINDINGS && !controls.contains(&control) {
            controls.push(control);
        }
    }
    controls
}

impl Input {
    /// The bindings that differ from the project's.
    pub(crate) fn bindings(&self, game: &Game) -> Bindings {
        let actions = game.pack().settings.input.actions.iter().zip(&self.actions);
        (actions.filter(|(declared, action)| action.controls != controls(&declared.bindings)))
            .map(|(declared, action)| (declared.id.clone(), action.controls.iter().map(|&it| it.into()).collect()))
            .collect()
    }

    /// Makes these the only bindings that differ from the project's.
    pub(crate) fn set_bindings(&mut self, game: &Game, bindings: &Bindings) {
        for (declared, action) in game.pack().settings.input.actions.iter().zip(&mut self.actions) {
            action.controls = controls(bindings.get(&declared.id).unwrap_or(&declared.bindings));
        }
        self.resettle();
    }

    pub(super) fn bind(&mut self, action: u32, controls: SmallVec<[Control; 8]>) {
        self.actions[action as usize].controls = controls;
        self.resettle();
    }

    pub(super) fn listen(&mut self, instance: InstanceKey, action: Option<u32>, device: Option<Device>) -> Signal {
        self.waits += 1;
        let signal = FIRST_SIGNAL + self.waits;
        self.listeners.push(Listener { instance, signal, action, device });
        Signal(signal)
    }

    /// Forgets the flows that have ended while they waited: with their object, or as the losers of a race.
    pub(super) fn drop_ended_listeners(&mut self, store: &Store) {
        self.listeners.retain(|listener| store.waits_for(listener.instance, listener.signal));
    }

    /// Gives a press to the flows that wait for one, and returns whether any did. While one waits for another device,
    /// the press is lost too.
    pub(super) fn give_to_listeners(&mut self, source: Source, store: &mut Store) -> bool {
        self.drop_ended_listeners(store);
        let (control, mut is_taken) = (source.control, false);
        let mut listeners = std::mem::take(&mut self.listeners);
        listeners.retain(|listener| {
            if !store.is_awake(listener.instance) {
                return true;
            }
            is_taken = true;
            match listener.action {
                _ if listener.is_canceled_by(control) => {}
                _ if listener.device.is_some_and(|device| device != control.device()) => return true,
                Some(action) => {
                    let others = self.actions[action as usize].controls.iter().copied();
                    let others = others.filter(|other| other.device() != control.device());
                    self.bind(action, [control].into_iter().chain(others).take(MOST_BINDINGS).collect());
                }
                None => {}
            }
            store.signal(listener.instance, listener.signal);
            false
        });
        self.listeners = listeners;
        is_taken
    }

    /// Appends what a player calls a control, with the letter that their keyboard has on a key.
    pub(super) fn write_label(&self, control: Control, text: &mut String) {
        match self.key_caps.iter().find(|&&(key, _)| Control::Key(key) == control) {
            Some(&(_, letter)) if letter.to_uppercase().len() == 1 => text.extend(letter.to_uppercase()),
            Some(&(_, letter)) => text.push(letter),
            None => control.write_label(text),
        }
    }
}
