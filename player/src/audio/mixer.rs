//! Adds up voices at the output's sample rate. No gain ever jumps, so nothing that is done to a voice clicks.

use glam::Vec2;
use spindle_formats::sound::Frame;
use spindle_runtime::{Cue, VoiceId};

use super::source::Source;

/// A gain takes a sixtieth of a second to change, which joins the steps that a fade makes each tick into one line.
const RAMPS_PER_SECOND: u32 = 60;
/// How long the limiter takes to let go, in seconds.
const LIMITER_RELEASE: f32 = 0.25;

pub(super) enum Command {
    Start(Box<Voice>),
    Change(Cue),
    Stop(VoiceId),
}

pub(super) struct Mixer {
    sample_rate: u32,
    voices: Vec<Voice>,
    /// The recent peak that the sum is divided by, so that a loud one is turned down and not clipped. At least 1.
    peak: f32,
}

pub(super) struct Voice {
    cue: Cue,
    stopping: bool,
    source: Source,
    sample_rate: u32,
    /// Four frames in a row. The voice is `between` the second and the third.
    window: [Vec2; 4],
    between: f64,
    /// How many frames of the window lie past the sound's end.
    past_end: u8,
    gain: Vec2,
    /// In how many output frames `gain` arrives at the cue's.
    ramp: u32,
}

impl Mixer {
    pub(super) fn new(sample_rate: u32) -> Self {
        Self { sample_rate, voices: Vec::new(), peak: 1.0 }
    }

    pub(super) fn obey(&mut self, command: Command) {
        let id = match command {
            Command::Start(voice) => {
                let ramp =
                    if voice.cue.played == 0.0 || voice.cue.held { 0 } else { self.sample_rate / RAMPS_PER_SECOND };
                return self.voices.push(Voice { ramp, ..*voice });
            }
            Command::Change(Cue { voice, .. }) | Command::Stop(voice) => voice,
        };
        // A voice that the device played faster than the game ticked is gone already.
        let Some(voice) = self.voices.iter_mut().find(|voice| voice.cue.voice == id && !voice.stopping) else { return };
        match command {
            Command::Change(cue) => voice.cue = cue,
            _ => voice.stopping = true,
        }
        voice.ramp = self.sample_rate / RAMPS_PER_SECOND;
    }

    /// Fills `out` with the next frames, all from -1 to 1.
    pub(super) fn mix(&mut self, out: &mut [Frame]) {
        out.fill([0.0; 2]);
        self.voices.retain_mut(|voice| voice.add_to(out, self.sample_rate));
        let release = 1.0 - 1.0 / (LIMITER_RELEASE * self.sample_rate as f32);
        for frame in out {
            self.peak = (self.peak * release).max(1.0).max(frame[0].abs()).max(frame[1].abs());
            *frame = frame.map(|sample| sample / self.peak);
        }
    }
}

impl Voice {
    /// From its sound's start it has its full gain at once, since a ramp would dull the attack.
    pub(super) fn new(cue: Cue, source: Source, sample_rate: u32) -> Self {
        let (window, gain) = ([Vec2::ZERO; 4], Vec2::ZERO);
        let mut voice =
            Self { cue, stopping: false, source, sample_rate, window, between: 0.0, past_end: 0, gain, ramp: 0 };
        if cue.played == 0.0 {
            voice.gain = voice.wanted_gain();
        }
        (0..3).for_each(|_| voice.step());
        voice
    }

    fn is_hushed(&self) -> bool {
        self.stopping || self.cue.held
    }

    fn wanted_gain(&self) -> Vec2 {
        if self.is_hushed() { Vec2::ZERO } else { self.cue.gain.into() }
    }

    fn step(&mut self) {
        let frame = self.source.next().unwrap_or_else(|| {
            self.past_end = self.past_end.saturating_add(1);
            [0.0; 2]
        });
        self.window = [self.window[1], self.window[2], self.window[3], frame.into()];
    }

    /// False once it is over.
    fn add_to(&mut self, out: &mut [Frame], out_rate: u32) -> bool {
        let stride = f64::from(self.cue.pitch) * f64::from(self.sample_rate) / f64::from(out_rate);
        let wanted = self.wanted_gain();
        for frame in out {
            if self.past_end >= 3 {
                return false;
            }
            if self.ramp > 0 {
                self.gain += (wanted - self.gain) / self.ramp as f32;
                self.ramp -= 1;
            } else if self.is_hushed() {
                return !self.stopping;
            }
            *frame = (Vec2::from(*frame) + catmull_rom(self.window, self.between as f32) * self.gain).into();
            self.between += stride;
            while self.between >= 1.0 {
                self.between -= 1.0;
                self.step();
            }
        }
        true
    }
}

/// The smooth curve through four points, `t` of the way from the second to the third.
fn catmull_rom([a, b, c, d]: [Vec2; 4], t: f32) -> Vec2 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
