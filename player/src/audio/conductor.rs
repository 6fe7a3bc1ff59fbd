//! Turns the difference between one tick's cues and the next one's into commands for a mixer.

use spindle_formats::pack::Sound;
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
    pub(super) fn follow(&mut self, sounds: &[Sound], cues: impl Iterator<Item = Cue>, mut send: impl FnMut(Command)) {
        std::mem::swap(&mut self.cues, &mut self.earlier);
        self.cues.clear();
        self.cues.extend(cues);
        let find = |cues: &[Cue], cue: &Cue| cues.binary_search_by_key(&cue.voice, |cue| cue.voice).ok();

        for gone in self.earlier.iter().filter(|cue| find(&self.cues, cue).is_none()) {
            if !gone.ending || gone.held {
                send(Command::Stop(gone.voice));
            }
        }
        for cue in &self.cues {
            match find(&self.earlier, cue) {
                Some(index) if self.earlier[index] == *cue => {}
                Some(_) => send(Command::Change(*cue)),
                None => {
                    let source = self.decoded.source(sounds, cue.sound as usize, cue.looping);
                    let voice = Voice::new(*cue, source, sounds[cue.sound as usize].sample_rate);
                    send(Command::Start(Box::new(voice)));
                }
            }
        }
    }

    pub(super) fn is_silent(&self) -> bool {
        self.cues.is_empty()
    }
}
