//! Hearing a sound from the assets list.

use std::time::Duration;

use spindle_formats::pack::Pack;
use spindle_player::Speakers;
use spindle_runtime::{Cue, VoiceId};

use super::{Session, Tone};

#[derive(Default)]
pub(crate) struct Audition(Option<Playing>);

struct Playing {
    /// It holds that one sound.
    pack: Pack,
    left: Duration,
    speakers: Speakers,
}

impl Audition {
    pub(crate) fn is_of(&self, file: &str) -> bool {
        self.0.as_ref().is_some_and(|it| it.pack.sounds[0].id == file)
    }

    pub(crate) fn is_on(&self) -> bool {
        self.0.is_some()
    }
}

impl Session {
    /// Plays a sound, or stops it if it is playing.
    pub(crate) fn listen_to(&mut self, file: &str) {
        let was_on = self.audition.is_of(file);
        let mut pack = self.project.build(&self.library).pack;
        pack.sounds.retain(|sound| sound.id == file && !was_on);
        let left =
            pack.sounds.first().map(|it| Duration::from_secs_f64(it.frames as f64 / f64::from(it.sample_rate) + 0.2));
        self.audition = Audition(left.map(|left| Playing { pack, left, speakers: Speakers::default() }));
    }

    pub(super) fn go_on_listening(&mut self, elapsed: Duration, is_audible: bool) {
        let Some(Playing { pack, left, speakers }) = &mut self.audition.0 else { return };
        let cue = Cue {
            voice: VoiceId(0),
            sound: 0,
            looping: false,
            gain: [1.0; 2],
            pitch: 1.0,
            played: 0.0,
            held: false,
            ending: false,
        };
        let is_lost = is_audible && speakers.follow(pack, [cue].into_iter()).is_some();
        // The first frame may come after a long sleep.
        *left = left.saturating_sub(elapsed.min(Duration::from_millis(100)));
        self.audition.0.take_if(|it| it.left.is_zero() || is_lost);
        if is_lost {
            self.say(Tone::Warning, "There is no sound device to play it on.");
        }
    }
}
