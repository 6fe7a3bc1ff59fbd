//! A run's sound for whoever asks for it on the game's own thread.

use spindle_formats::pack::Pack;
use spindle_formats::sound::Frame;
use spindle_runtime::Cue;

use super::conductor::Conductor;
use super::mixer::Mixer;

pub struct Soundtrack {
    conductor: Conductor,
    mixer: Mixer,
    frames: Vec<Frame>,
}

impl Soundtrack {
    pub fn new(sample_rate: u32) -> Self {
        Self { conductor: Conductor::default(), mixer: Mixer::new(sample_rate), frames: Vec::new() }
    }

    /// To be called with the run's cues after it starts and after each tick.
    pub fn follow(&mut self, pack: &Pack, cues: impl Iterator<Item = Cue>) {
        self.conductor.follow(pack, cues, |command| self.mixer.obey(command));
    }

    /// The next frames.
    pub fn mix(&mut self, count: usize) -> &[Frame] {
        self.frames.resize(count, [0.0; 2]);
        self.mixer.mix(&mut self.frames);
        &self.frames
    }
}
