//! The music and the effects, from a few sine waves. Pitches are MIDI note numbers: 60 is middle C.

use std::f32::consts::TAU;
use std::path::Path;

/// Low, to keep the files small. No tone here comes near half of it.
const RATE: f32 = 16_000.0;

pub(crate) struct Track(Vec<f32>);

#[derive(Clone, Copy)]
pub(crate) struct Instrument {
    /// How loud the fundamental and each overtone are.
    partials: &'static [f32],
    attack: f32,
    /// By how many semitones a note slides while it lasts.
    slide: f32,
}

pub(crate) const BELL: Instrument = Instrument { partials: &[1.0, 0.25, 0.08], attack: 0.004, slide: 0.0 };
pub(crate) const HARP: Instrument = Instrument { partials: &[1.0, 0.4, 0.15, 0.06], attack: 0.01, slide: 0.0 };
const BASS: Instrument = Instrument { partials: &[1.0, 0.35, 0.1], attack: 0.06, slide: 0.0 };
pub(crate) const BUZZ: Instrument =
    Instrument { partials: &[1.0, 0.1, 0.5, 0.1, 0.3, 0.1, 0.2], attack: 0.004, slide: -14.0 };
pub(crate) const CHIRP: Instrument = Instrument { partials: &[1.0, 0.2], attack: 0.01, slide: 5.0 };
pub(crate) const THUD: Instrument = Instrument { partials: &[1.0, 0.5, 0.2], attack: 0.002, slide: -18.0 };
pub(crate) const REST: u8 = 0;

/// A chord from its root up, and the tune above it.
pub(crate) type Bar<const STEPS: usize> = ([u8; 3], [u8; STEPS]);

pub(crate) fn menu_sounds() -> [(&'static str, Track); 2] {
    [("focus", Track::run(HARP, &[72], 0.0, 0.08)), ("press", Track::run(BELL, &[76, 83], 0.05, 0.2))]
}

/// A loop in which a step takes these seconds. The bass is struck every `pulse` steps.
pub(crate) fn music<const STEPS: usize>(step: f32, pulse: usize, bars: &[Bar<STEPS>]) -> Track {
    let mut track = Track::silence((bars.len() * STEPS) as f32 * step);
    for (bar, &([root, fifth, third], tune)) in bars.iter().enumerate() {
        let chord = [root + 12, fifth + 12, third + 12, fifth + 12, third, fifth + 12];
        for (index, (below, above)) in chord.into_iter().cycle().zip(tune).enumerate() {
            let start = (bar * STEPS + index) as f32 * step;
            if index % pulse == 0 {
                track.note(BASS, root, start, 1.3 * pulse as f32 * step, 0.2);
            }
            track.note(HARP, below, start, 3.0 * step, 0.06);
            if above != REST {
                track.note(BELL, above, start, 5.3 * step, 0.2);
                track.note(BELL, above, start + 1.5 * step, 5.3 * step, 0.04);
            }
        }
    }
    track
}

impl Track {
    fn silence(seconds: f32) -> Self {
        Self(vec![0.0; (seconds * RATE).round() as usize])
    }

    /// Notes that begin `gap` seconds apart, and each ring for `seconds`.
    pub(crate) fn run(instrument: Instrument, pitches: &[u8], gap: f32, seconds: f32) -> Self {
        let mut track = Self::silence(gap * (pitches.len() - 1) as f32 + seconds);
        for (index, &pitch) in pitches.iter().enumerate() {
            track.note(instrument, pitch, index as f32 * gap, seconds, 0.22);
        }
        track
    }

    /// What rings past the end goes on at the start, so that the track loops without a seam.
    fn note(&mut self, instrument: Instrument, pitch: u8, start: f32, seconds: f32, volume: f32) {
        let (first, length) = ((start * RATE) as usize, self.0.len());
        let mut phase = 0.0;
        for sample in 0..(seconds * RATE) as usize {
            let time = sample as f32 / RATE;
            let semitones = f32::from(pitch) - 69.0 + instrument.slide * time / seconds;
            phase = (phase + 440.0 * (semitones / 12.0).exp2() / RATE) % 1.0;
            let wave: f32 =
                (1u8..).zip(instrument.partials).map(|(n, loud)| loud * (TAU * phase * f32::from(n)).sin()).sum();
            let envelope = (time / instrument.attack).min(1.0) * (1.0 - time / seconds).powi(3);
            self.0[(first + sample) % length] += wave * envelope * volume;
        }
    }

    pub(crate) fn save(&self, path: &Path) -> hound::Result<()> {
        let sample_format = hound::SampleFormat::Int;
        let spec = hound::WavSpec { channels: 1, sample_rate: RATE as u32, bits_per_sample: 16, sample_format };
        let mut writer = hound::WavWriter::create(path, spec)?;
        self.0.iter().try_for_each(|sample| writer.write_sample((sample * f32::from(i16::MAX)) as i16))?;
        writer.finalize()
    }
}
