//! Turns the difference between one tick's cues and the next one's into commands for a mixer.

use spindle_formats::pack::Pack;
use spindle_runtime::Cue;

use super::mixer::{Command, Voice};
use super::source::Decoded;

/// Follows one run. It works on the game's thread, so that opening and decoding a sound does not hold up the device.
#[derive(Default)]
pub(super) struct Conductor {
    decoded: Decoded,
    cues: Vec<Cue>,
    earlier: Vec<Cue>,
}

impl Conductor {
    /// `cues` come in the order of their voices.
    pub(super) fn follow(&mut self, pack: &Pack, cues: impl Iterator<Item = Cue>, mut send: impl FnMut(Command)) {
        let (sounds, tick) = (&pack.sounds, 1.0 / f64::from(pack.settings.ticks_per_second));
        std::mem::swap(&mut self.cues, &mut self.earlier);
        self.cues.clear();
        self.cues.extend(cues);
        let find = |cues: &[Cue], cue: &Cue| Some(cues[cues.binary_search_by_key(&cue.voice, |cue| cue.voice).ok()?]);

        for gone in &self.earlier {
            if find(&self.cues, gone).map_or(!gone.ending || gone.held, |cue| !goes_on(gone, &cue, tick)) {
                send(Command::Stop(gone.voice));
            }
        }
        for cue in &self.cues {
            match find(&self.earlier, cue).filter(|earlier| goes_on(earlier, cue, tick)) {
                Some(earlier) if Cue { played: cue.played, ..earlier } == *cue => {}
                Some(_) => send(Command::Change(*cue)),
                None => {
                    let source = self.decoded.source(sounds, cue);
                    let voice = Voice::new(*cue, source, sounds[cue.sound as usize].sample_rate);
                    send(Command::Start(Box::new(voice)));
                }
            }
        }
    }
}

#[cfg(not(target_family = "wasm"))]
impl Conductor {
    pub(super) fn stop_all(&mut self, send: impl FnMut(Command)) {
        self.cues.drain(..).filter(|cue| !cue.ending || cue.held).map(|cue| Command::Stop(cue.voice)).for_each(send);
    }

    pub(super) fn is_silent(&self) -> bool {
        self.cues.is_empty()
    }
}

/// Whether a cue is an earlier one at most a tick or two on. It is not after a seek or a restored checkpoint.
fn goes_on(earlier: &Cue, cue: &Cue, tick: f64) -> bool {
    let most = 2.0 * tick * f64::from(earlier.pitch.max(cue.pitch));
    (earlier.sound, earlier.looping) == (cue.sound, cue.looping)
        && (0.0..=most).contains(&(cue.played - earlier.played))
}
