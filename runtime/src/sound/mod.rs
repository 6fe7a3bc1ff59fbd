//! The voices of a run. How far each has played is counted in ticks, so no device has a say in what a game does.
//!
//! A voice names its owner by key, and keys stay good when objects travel: a swap has nothing to do here but end the
//! voices of those that stay behind.

mod cue;
mod fade;
mod nodes;
mod settings;
mod voice;

use glam::DVec2;
use spindle_formats::Choices;
use spindle_vm::StateHasher;

pub use cue::{Cue, VoiceId};
pub(crate) use nodes::nodes;
pub(crate) use settings::nodes as setting_nodes;

use crate::world::World;
use fade::Fade;
use settings::VolumeSettings;
use voice::Voice;

/// How many voices there are at most.
const MOST_VOICES: usize = 64;

static BUSES: Choices = Choices { name: "bus", options: &["effects", "music"] };

/// In the order of [`BUSES`], which is also that in which their voices give way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Bus {
    Effects,
    Music,
}

#[derive(Clone, Debug)]
pub(crate) struct Sounds {
    /// In the order they began.
    voices: Vec<Voice>,
    bus_volumes: [Fade; 2],
    pub settings: VolumeSettings,
    last: VoiceId,
}

impl Default for Sounds {
    fn default() -> Self {
        Self {
            voices: Vec::with_capacity(MOST_VOICES),
            bus_volumes: [Fade::at(1.0); 2],
            settings: VolumeSettings::default(),
            last: VoiceId(0),
        }
    }
}

impl Sounds {
    /// Goes on by the time between the last tick and this one.
    pub(crate) fn advance(&mut self, world: &World, paused: bool) {
        self.bus_volumes.iter_mut().for_each(Fade::advance);
        self.voices.retain_mut(|voice| voice.advance(world, paused));
    }

    pub(crate) fn end_with_owners(&mut self, world: &World) {
        self.voices.retain(|voice| voice.detached || world.record(voice.object).is_some());
    }

    /// Numbering goes on, so that a mixer does not take a new voice for an old one.
    pub(crate) fn restart(&mut self) {
        *self = Self { last: self.last, settings: self.settings, ..Self::default() };
    }

    /// Gives a checkpoint's sounds the player's volumes of `now`, and numbers new voices from where that has come to.
    pub(crate) fn catch_up(&mut self, now: &Self) {
        (self.last, self.settings) = (now.last, now.settings);
    }

    /// `paused` is whether the next tick will be.
    pub(crate) fn cues(&self, world: &World, paused: bool) -> impl Iterator<Item = Cue> {
        let listener = if self.voices.iter().any(|voice| voice.range > 0.0) { listener(world) } else { DVec2::ZERO };
        self.voices.iter().map(move |voice| {
            voice.cue(
                world,
                paused,
                listener,
                self.bus_volumes[voice.bus as usize].level() * self.settings.level(voice.bus),
            )
        })
    }

    /// Numbers and adds a voice. At the limit, the oldest voice of those that will be missed least makes room.
    fn begin(&mut self, voice: Voice) -> VoiceId {
        if self.voices.len() == MOST_VOICES {
            let least = self.voices.iter().map(|voice| (voice.bus, voice.looping, voice.id)).min();
            self.voices.retain(|voice| Some(voice.id) != least.map(|(.., id)| id));
        }
        self.last.0 += 1;
        self.voices.push(Voice { id: self.last, ..voice });
        self.last
    }

    fn find(&self, id: VoiceId) -> Option<usize> {
        self.voices.binary_search_by_key(&id, |voice| voice.id).ok()
    }

    /// Changes a voice, unless it is over: no graph can be expected to know that it is.
    fn change(&mut self, id: VoiceId, change: impl FnOnce(&mut Voice)) {
        if let Some(index) = self.find(id) {
            change(&mut self.voices[index]);
            if self.voices[index].has_faded_out() {
                self.voices.remove(index);
            }
        }
    }

    pub(crate) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        hasher.int(self.last.0);
        self.settings.hash(hasher);
        self.bus_volumes.iter().for_each(|volume| volume.hash(hasher));
        hasher.count(self.voices.len());
        self.voices.iter().for_each(|voice| voice.hash(world, hasher));
    }
}

/// The place in the world that is in the middle of the view.
fn listener(world: &World) -> DVec2 {
    crate::camera::Lens::of(world).center
}
