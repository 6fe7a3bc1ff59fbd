//! The nodes that play sounds and change how they sound.

use std::ops::RangeInclusive;

use spindle_formats::Type;
use spindle_vm::Trouble;

use super::voice::{Origin, Voice};
use super::{BUSES, Bus, Fade, Sounds, VoiceId};
use crate::behaviors::BehaviorSystem;
use crate::game::Game;
use crate::nodes::{Caller, FromSlots, Reader, SoundAsset, nodes, within};
use crate::world::World;

const VOLUMES: RangeInclusive<f64> = 0.0..=4.0;
const PITCHES: RangeInclusive<f64> = 0.0625..=16.0;
const PANS: RangeInclusive<f64> = -1.0..=1.0;
const RANGES: RangeInclusive<f64> = 0.0..=f64::MAX;

impl FromSlots<'_> for Bus {
    fn ty() -> Option<Type> {
        Some(Type::Choice(&BUSES))
    }

    fn read(reader: &mut Reader) -> Self {
        if reader.text() == BUSES.options[Self::Music as usize] { Self::Music } else { Self::Effects }
    }
}

impl FromSlots<'_> for VoiceId {
    fn ty() -> Option<Type> {
        Some(Type::Int)
    }

    fn read(reader: &mut Reader) -> Self {
        Self(reader.slot())
    }
}

fn ticks(game: &Game, seconds: f64) -> u32 {
    (seconds * f64::from(game.pack().settings.ticks_per_second)).round() as u32
}

nodes! {
    category "Sound";

    /// Begins a voice that plays a sound. It ends with this behavior, unless it is `detached`. Pause holds it, unless
    /// its `bus` is music. With a `range` in pixels, it comes from this object and is silent that far from the camera.
    #[search("audio", "music", "effect", "sfx")]
    fn play_sound(
        sounds: &mut Sounds, world: &World, behaviors: &BehaviorSystem, caller: &Caller;
        sound: SoundAsset, r#loop: bool, detached: bool, bus: Bus,
        volume: f64 = 1.0, pitch: f64 = 1.0, pan: f64, fade_in: f64, range: f64
    ) -> (voice: i64) {
        let object = behaviors.store.owner_of(caller.instance).ok_or(Trouble::NO_OBJECT)?;
        let voice = Voice {
            id: VoiceId::default(),
            sound: sound.index()?,
            bus,
            looping: r#loop,
            object,
            detached,
            origin: Origin::of(object, world).unwrap_or_default(),
            range: within(RANGES, range)?,
            volume: Fade::at(within(VOLUMES, volume)?),
            presence: Fade::at(0.0).to(1.0, ticks(world.game(), fade_in)),
            pitch: Fade::at(within(PITCHES, pitch)?),
            pan: Fade::at(within(PANS, pan)?),
            played: 0.0,
        };
        Ok(sounds.begin(voice).0.cast_signed())
    }

    /// Ends a voice, after fading it out for some seconds. A fade that would end it sooner is not drawn out.
    #[search("audio", "music", "fade out", "silence")]
    fn stop_sound(sounds: &mut Sounds, game: &Game; voice: VoiceId, fade_out: f64) {
        sounds.change(voice, |Voice { presence, .. }| {
            let longest = if presence.goal() == 0.0 { presence.ticks_left() } else { u32::MAX };
            *presence = presence.to(0.0, ticks(game, fade_out).min(longest));
        });
        Ok(())
    }

    /// Takes a voice to another volume, over some seconds. 1 is as recorded, and 0 is silent.
    #[search("audio", "fade", "loud", "quiet")]
    fn set_sound_volume(sounds: &mut Sounds, game: &Game; voice: VoiceId, volume: f64 = 1.0, seconds: f64) {
        let volume = within(VOLUMES, volume)?;
        sounds.change(voice, |voice| voice.volume = voice.volume.to(volume, ticks(game, seconds)));
        Ok(())
    }

    /// Takes a voice to another pitch, over some seconds. 2 is an octave higher, and twice as fast.
    #[search("audio", "speed", "rate")]
    fn set_sound_pitch(sounds: &mut Sounds, game: &Game; voice: VoiceId, pitch: f64 = 1.0, seconds: f64) {
        let pitch = within(PITCHES, pitch)?;
        sounds.change(voice, |voice| voice.pitch = voice.pitch.to(pitch, ticks(game, seconds)));
        Ok(())
    }

    /// Moves a voice between the left speaker, -1, and the right one, 1, over some seconds.
    #[search("audio", "stereo", "balance")]
    fn set_sound_pan(sounds: &mut Sounds, game: &Game; voice: VoiceId, pan: f64, seconds: f64) {
        let pan = within(PANS, pan)?;
        sounds.change(voice, |voice| voice.pan = voice.pan.to(pan, ticks(game, seconds)));
        Ok(())
    }

    /// Whether a voice has yet to end, and how many seconds into its sound it is.
    #[search("audio", "is playing", "position", "finished")]
    fn sound_state(sounds: &Sounds, game: &Game; voice: VoiceId) -> (playing: bool, seconds: f64) {
        Ok(sounds.find(voice).map_or((false, 0.0), |index| (true, sounds.voices[index].seconds(game.pack()))))
    }

    /// Takes all effects, or all music, to another volume, over some seconds.
    #[search("audio", "mute", "options", "duck")]
    fn set_bus_volume(sounds: &mut Sounds, game: &Game; bus: Bus, volume: f64 = 1.0, seconds: f64) {
        let fade = &mut sounds.bus_volumes[bus as usize];
        *fade = fade.to(within(VOLUMES, volume)?, ticks(game, seconds));
        Ok(())
    }

    /// The volume of all effects, or of all music.
    #[search("audio", "options")]
    fn bus_volume(sounds: &Sounds; bus: Bus) -> (volume: f64) {
        Ok(sounds.bus_volumes[bus as usize].level())
    }
}
