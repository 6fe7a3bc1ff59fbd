//! The volumes that a player has chosen. They lie over all that the game does with its own, and outlast the run.

use std::collections::BTreeMap;

use spindle_formats::Type;
use spindle_formats::schema::CHANNEL;
use spindle_vm::StateHasher;

use super::{Bus, Sounds};
use crate::nodes::{FromSlots, Reader, nodes};

/// An index in [`CHANNEL`].
struct Channel(usize);

impl FromSlots<'_> for Channel {
    fn ty() -> Option<Type> {
        Some(Type::Choice(&CHANNEL))
    }

    fn read(reader: &mut Reader) -> Self {
        let word = reader.text();
        Self(CHANNEL.options.iter().position(|&option| option == word).unwrap_or(0))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct VolumeSettings([f64; 3]);

impl Default for VolumeSettings {
    fn default() -> Self {
        Self([1.0; 3])
    }
}

impl VolumeSettings {
    pub(super) fn level(&self, bus: Bus) -> f64 {
        self.0[0] * self.0[1 + bus as usize]
    }

    /// Those that are not at full, by their channel's word.
    pub(crate) fn changed(&self) -> BTreeMap<String, f64> {
        CHANNEL.options.iter().map(|&word| word.to_owned()).zip(self.0).filter(|&(_, volume)| volume != 1.0).collect()
    }

    pub(crate) fn restore(&mut self, volumes: &BTreeMap<String, f64>) {
        for (&word, volume) in CHANNEL.options.iter().zip(&mut self.0) {
            *volume = volumes.get(word).copied().filter(|it| (0.0..=1.0).contains(it)).unwrap_or(1.0);
        }
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        self.0.into_iter().for_each(|volume| hasher.float(volume));
    }
}

nodes! {
    category "Sound";

    /// Sets how loud the player wants all sound, the effects or the music, from 0 to 1. It is kept with their settings.
    #[search("audio", "options", "master", "mute", "slider")]
    fn set_volume_setting(sounds: &mut Sounds; channel: Channel, volume: f64 = 1.0) {
        sounds.settings.0[channel.0] = crate::nodes::within(0.0..=1.0, volume)?;
        Ok(())
    }

    /// How loud the player wants all sound, the effects or the music.
    #[search("audio", "options", "master")]
    fn volume_setting(sounds: &Sounds; channel: Channel) -> (volume: f64) {
        Ok(sounds.settings.0[channel.0])
    }
}
