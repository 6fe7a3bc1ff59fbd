//! The mixer's exact samples, for cues that are given by hand.

use std::io::Cursor;

use spindle_formats::pack::{Pack, Sound};
use spindle_formats::sound::Frame;
use spindle_runtime::{Cue, VoiceId};

use super::conductor::Conductor;
use super::mixer::Mixer;
use super::source::MOST_DECODED_FRAMES;

const RATE: u32 = 48_000;
const TICK: usize = 800;
const PLAIN: Cue = Cue {
    voice: VoiceId(1),
    sound: 0,
    looping: false,
    gain: [1.0; 2],
    pitch: 1.0,
    played: 0.0,
    held: false,
    ending: false,
};

/// A mixer with one sound, and the left side of all that it has played.
struct Desk {
    pack: Pack,
    conductor: Conductor,
    mixer: Mixer,
    left: Vec<f32>,
}

impl Desk {
    fn new(sample_rate: u32, samples: &[f32]) -> Self {
        let spec =
            hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 32, sample_format: hound::SampleFormat::Float };
        let mut file = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
        samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
        writer.finalize().unwrap();
        let (frames, bytes) = (samples.len() as u64, file.into_inner().into());
        let sound = Sound { id: "sound.wav".into(), sample_rate, frames, bytes };
        Self {
            pack: Pack { sounds: vec![sound], ..Pack::default() },
            conductor: Conductor::default(),
            mixer: Mixer::new(RATE),
            left: Vec::new(),
        }
    }

    fn play(&mut self, cues: &[Cue], length: usize) -> Vec<Frame> {
        self.conductor.follow(&self.pack, cues.iter().copied(), |command| self.mixer.obey(command));
        let mut frames = vec![[0.0; 2]; length];
        self.mixer.mix(&mut frames);
        self.left.extend(frames.iter().map(|frame| frame[0]));
        frames
    }

    fn largest_step(&self) -> f32 {
        self.left.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
    }
}

fn noise(length: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..length).map(|_| random.f32() - 0.5).collect()
}

fn sine(hertz: f64, sample_rate: u32, length: usize) -> Vec<f32> {
    let at = |index| (std::f64::consts::TAU * hertz * index as f64 / f64::from(sample_rate)).sin() as f32 * 0.5;
    (0..length).map(at).collect()
}

#[test]
fn a_sound_at_the_output_rate_is_played_sample_for_sample_and_once() {
    let mut desk = Desk::new(RATE, &[0.5, -0.25, 0.125]);
    let played = desk.play(&[Cue { gain: [1.0, 0.5], ..PLAIN }], 5);
    assert_eq!(played, [[0.5, 0.25], [-0.25, -0.125], [0.125, 0.0625], [0.0; 2], [0.0; 2]]);
    assert_eq!(desk.play(&[PLAIN], 5), [[0.0; 2]; 5], "it does not begin again while the run lags behind");
}

#[test]
fn a_loop_has_no_gap_whether_it_is_decoded_or_streamed() {
    for length in [1, 1001, MOST_DECODED_FRAMES as usize + 1] {
        let samples = noise(length);
        let mut desk = Desk::new(RATE, &samples);
        desk.play(&[Cue { looping: true, ..PLAIN }], 2 * length + 10);
        assert!(desk.left.iter().zip(samples.iter().cycle()).all(|(played, sample)| played == sample), "{length}");
    }
}

#[test]
fn a_looped_tone_is_resampled_to_its_pitch_without_a_seam() {
    for (sample_rate, pitch) in [(44_100, 1.0), (22_000, 2.0), (96_000, 0.5)] {
        let mut desk = Desk::new(sample_rate, &sine(400.0, sample_rate, sample_rate as usize / 100));
        desk.play(&[Cue { looping: true, pitch, ..PLAIN }], 4800);
        let wanted = sine(400.0 * f64::from(pitch), RATE, 4800);
        let error = desk.left.iter().zip(wanted).skip(3).map(|(played, wanted)| (played - wanted).abs());
        assert!(error.fold(0.0, f32::max) < 1e-4, "from {sample_rate} at pitch {pitch}");
    }
}

#[test]
fn no_change_to_a_voice_clicks() {
    let mut desk = Desk::new(RATE, &[0.8]);
    let steady = Cue { looping: true, ..PLAIN };
    let (quiet, held) = (Cue { gain: [0.25; 2], ..steady }, Cue { held: true, ..steady });
    for (cues, level) in [(&[steady][..], 0.8), (&[quiet], 0.2), (&[held], 0.0), (&[steady], 0.8), (&[], 0.0)] {
        assert!((desk.play(cues, TICK)[TICK - 1][0] - level).abs() < 1e-6, "{cues:?}");
    }
    assert!(desk.largest_step() < 0.0011);
}

#[test]
fn a_held_voice_goes_on_from_where_it_fell_silent() {
    let samples = noise(4 * TICK);
    let mut desk = Desk::new(RATE, &samples);
    desk.play(&[PLAIN], TICK);
    desk.play(&[Cue { held: true, ..PLAIN }], 10 * TICK);
    desk.play(&[PLAIN], 2 * TICK);
    assert_eq!(desk.left[12 * TICK..], samples[3 * TICK..]);
}

#[test]
fn the_end_of_a_sound_is_heard_though_the_run_is_ahead_of_the_device() {
    let samples = noise(1000);
    let mut desk = Desk::new(RATE, &samples);
    desk.play(&[Cue { ending: true, ..PLAIN }], 100);
    desk.play(&[], 900);
    assert_eq!(desk.left, samples);
}

#[test]
fn a_loud_sum_is_turned_down_and_not_clipped() {
    let mut desk = Desk::new(RATE, &sine(400.0, RATE, 4800));
    let cues: Vec<_> = (1..=10).map(|voice| Cue { voice: VoiceId(voice), ..PLAIN }).collect();
    desk.play(&cues, 4800);
    let wanted = sine(400.0, RATE, 4800);
    assert!(desk.left.iter().all(|sample| sample.abs() <= 1.0));
    assert!(desk.left.iter().zip(wanted).skip(120).all(|(played, wanted)| (played - 2.0 * wanted).abs() < 0.01));
}

#[test]
fn samples_that_are_no_numbers_spoil_nothing() {
    let mut desk = Desk::new(RATE, &[f32::NAN, 0.5, f32::INFINITY]);
    desk.play(&[PLAIN], 4);
    assert_eq!(desk.left, [0.0, 0.5, 1.0, 0.0]);
}

#[test]
fn a_voice_begins_where_its_cue_is_and_follows_a_jump_without_a_click() {
    for length in [20 * TICK, MOST_DECODED_FRAMES as usize + 1] {
        let samples = sine(50.0, RATE, length);
        let mut desk = Desk::new(RATE, &samples);
        for frame in [length + 7001, 3 * length + 123, 5000] {
            let cue = Cue { looping: true, played: frame as f64 / f64::from(RATE), ..PLAIN };
            let played = desk.play(&[cue], 2 * TICK);
            let errors =
                played.iter().zip(&samples[frame % length..]).skip(TICK).map(|(it, wanted)| (it[0] - wanted).abs());
            assert!(errors.fold(0.0, f32::max) < 1e-6, "at {frame} of {length}");
        }
        assert!(desk.largest_step() < 0.005);
    }
}
