//! One playing of a sound.

use glam::DVec2;
use spindle_formats::pack::Pack;
use spindle_vm::StateHasher;

use super::{Bus, Cue, Fade, VoiceId};
use crate::world::{ObjectKey, World};

/// As with waits, a microsecond short counts, so that rounding adds no tick.
const NEAR_ENOUGH: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct Voice {
    pub id: VoiceId,
    pub sound: u32,
    pub bus: Bus,
    pub looping: bool,
    /// The object of the behavior that began it. A behavior lasts as long as its object.
    pub object: ObjectKey,
    pub detached: bool,
    /// How the object was when it was last there.
    pub origin: Origin,
    /// How far from the listener it falls silent. With 0 it is heard everywhere.
    pub range: f64,
    pub volume: Fade,
    /// Rises to 1 as it fades in, and makes for 0 once it is stopped.
    pub presence: Fade,
    pub pitch: Fade,
    pub pan: Fade,
    /// The sum of its pitches in all the ticks that it has played.
    pub played: f64,
}

/// What a voice takes from its object.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    position: DVec2,
    runs_while_paused: bool,
}

impl Origin {
    pub(super) fn of(object: ObjectKey, world: &World) -> Option<Self> {
        let runs_while_paused = world.record(object)?.effective.runs_while_paused;
        Some(Self { position: world.world_pose(object)?.position, runs_while_paused })
    }
}

impl Voice {
    fn is_held(&self, origin: Origin, paused: bool) -> bool {
        paused && self.bus != Bus::Music && !origin.runs_while_paused
    }

    pub(super) fn has_faded_out(&self) -> bool {
        self.presence.goal() == 0.0 && self.presence.ticks_left() == 0
    }

    fn length(&self, pack: &Pack) -> f64 {
        let sound = &pack.sounds[self.sound as usize];
        sound.frames as f64 / f64::from(sound.sample_rate)
    }

    fn ends_by(&self, played: f64, pack: &Pack) -> bool {
        !self.looping && played / f64::from(pack.settings.ticks_per_second) + NEAR_ENOUGH >= self.length(pack)
    }

    /// Where it is in its sound.
    pub(super) fn seconds(&self, pack: &Pack) -> f64 {
        libm::fmod(self.played / f64::from(pack.settings.ticks_per_second), self.length(pack))
    }

    /// Returns whether it goes on.
    pub(super) fn advance(&mut self, world: &World, paused: bool) -> bool {
        self.origin = Origin::of(self.object, world).unwrap_or(self.origin);
        if self.is_held(self.origin, paused) {
            return true;
        }
        self.played += self.pitch.level();
        [&mut self.volume, &mut self.presence, &mut self.pitch, &mut self.pan].into_iter().for_each(Fade::advance);
        !self.has_faded_out() && !self.ends_by(self.played, world.game().pack())
    }

    pub(super) fn cue(&self, world: &World, paused: bool, listener: DVec2, bus_volume: f64) -> Cue {
        let origin = Origin::of(self.object, world).unwrap_or(self.origin);
        // In ranges. An object at NaN is out of range.
        let away = if self.range > 0.0 { (origin.position - listener) / self.range } else { DVec2::ZERO };
        let away = if away.length() < 1.0 { away } else { DVec2::Y };
        let gain = self.volume.level() * self.presence.level() * bus_volume * (1.0 - away.length());
        let pan = self.pan.level() + away.x;
        Cue {
            voice: self.id,
            sound: self.sound,
            looping: self.looping,
            gain: [1.0 - pan, 1.0 + pan].map(|side| (gain * side.clamp(0.0, 1.0)) as f32),
            pitch: self.pitch.level() as f32,
            played: self.played / f64::from(world.game().pack().settings.ticks_per_second),
            held: self.is_held(origin, paused),
            ending: self.ends_by(self.played + self.pitch.level(), world.game().pack()),
        }
    }

    pub(super) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        let Self { id, sound, bus, looping, object, detached, origin, range, volume, presence, pitch, pan, played } =
            *self;
        hasher.text(&world.game().pack().sounds[sound as usize].id);
        [id.0, bus as u64, world.number(object)].into_iter().for_each(|int| hasher.int(int));
        [looping, detached, origin.runs_while_paused].into_iter().for_each(|bool| hasher.bool(bool));
        [origin.position.x, origin.position.y, range, played].into_iter().for_each(|float| hasher.float(float));
        [volume, presence, pitch, pan].into_iter().for_each(|fade| fade.hash(hasher));
    }
}
