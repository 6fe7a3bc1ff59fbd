//! The music and the effects, from a few sine waves. Pitches are MIDI note numbers: 60 is middle C.

use std::f32::consts::TAU;
use std::path::Path;

/// Low, to keep the files small. No tone here comes near half of it.
const RATE: f32 = 16_000.0;

pub(crate) struct Track(Vec<f32>);

#[derive(Clone, Copy)]
struct Instrument {
    /// How loud the fundamental and each overtone are.
    partials: &'static [f32],
    attack: f32,
    /// By how many semitones a note slides while it lasts.
    slide: f32,
}

const BELL: Instrument = Instrument { partials: &[1.0, 0.25, 0.08], attack: 0.004, slide: 0.0 };
const HARP: Instrument = Instrument { partials: &[1.0, 0.4, 0.15, 0.06], attack: 0.01, slide: 0.0 };
const BASS: Instrument = Instrument { partials: &[1.0, 0.35, 0.1], attack: 0.06, slide: 0.0 };
const BUZZ: Instrument = Instrument { partials: &[1.0, 0.1, 0.5, 0.1, 0.3, 0.1, 0.2], attack: 0.004, slide: -14.0 };
const CHIRP: Instrument = Instrument { partials: &[1.0, 0.2], attack: 0.01, slide: 5.0 };

pub(crate) fn all() -> Vec<(&'static str, Track)> {
    vec![
        ("music", music()),
        ("spark", Track::run(BELL, &[81, 88], 0.06, 0.35)),
        ("hurt", Track::run(BUZZ, &[57], 0.0, 0.35)),
        ("squeak", Track::run(CHIRP, &[91, 93], 0.1, 0.1)),
        ("tap", Track::run(HARP, &[57, 55], 0.09, 0.2)),
        ("kindle", Track::run(BELL, &[72, 76, 79, 84, 88], 0.08, 0.8)),
        ("onward", Track::run(HARP, &[60, 67, 72, 79], 0.06, 0.5)),
        ("lost", Track::run(HARP, &[64, 60, 57, 52, 45], 0.2, 0.8)),
        ("won", Track::run(BELL, &[72, 76, 79, 84, 79, 84, 88, 91], 0.12, 0.9)),
    ]
}

/// A waltz of eight bars, in C.
fn music() -> Track {
    const EIGHTH: f32 = 0.34;
    const REST: u8 = 0;
    // A bar's chord from its root up, and its tune.
    const BARS: [([u8; 3], [u8; 6]); 8] = [
        ([45, 52, 60], [76, REST, REST, 79, 81, REST]),
        ([41, 48, 57], [84, REST, 81, REST, 79, REST]),
        ([48, 55, 64], [76, REST, REST, 74, 72, REST]),
        ([43, 50, 59], [74, REST, REST, REST, 67, REST]),
        ([45, 52, 60], [72, REST, REST, 74, 76, REST]),
        ([41, 48, 57], [81, REST, 79, REST, 76, 72]),
        ([43, 50, 59], [74, REST, REST, 76, 74, REST]),
        ([48, 55, 64], [72, REST, REST, REST, REST, REST]),
    ];
    let mut track = Track::silence(BARS.len() as f32 * 6.0 * EIGHTH);
    for (bar, ([root, fifth, third], tune)) in BARS.into_iter().enumerate() {
        track.note(BASS, root, bar as f32 * 6.0 * EIGHTH, 2.6, 0.2);
        let chord = [root + 12, fifth + 12, third + 12, fifth + 12, third, fifth + 12];
        for (step, (below, above)) in chord.into_iter().zip(tune).enumerate() {
            let start = (bar * 6 + step) as f32 * EIGHTH;
            track.note(HARP, below, start, 1.0, 0.06);
            if above != REST {
                track.note(BELL, above, start, 1.8, 0.2);
                track.note(BELL, above, start + 1.5 * EIGHTH, 1.8, 0.04);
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
    fn run(instrument: Instrument, pitches: &[u8], gap: f32, seconds: f32) -> Self {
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
