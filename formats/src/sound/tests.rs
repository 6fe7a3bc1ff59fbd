//! Each `tone` file is a fifth of a second at 22,050 Hz: 440 Hz on the left and 660 Hz on the right.

use super::*;

const TONES: [(&str, &[u8]); 3] =
    [("ogg", include_bytes!("tone.ogg")), ("mp3", include_bytes!("tone.mp3")), ("flac", include_bytes!("tone.flac"))];

fn decode(file: &[u8]) -> Vec<Frame> {
    let (mut reader, mut frames) = (SoundReader::open(file.into()).unwrap(), Vec::new());
    while reader.read(&mut frames) {}
    frames
}

fn length(file: &[u8]) -> Result<u64, SoundError> {
    SoundReader::verify(&file.into())?;
    SoundReader::open(file.into())?.frames()
}

fn wav(channels: u16, sample_rate: u32, samples: &[i16]) -> Vec<u8> {
    let spec = hound::WavSpec { channels, sample_rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    file.into_inner()
}

#[test]
fn each_format_gives_the_frames_that_were_encoded_without_padding() {
    for (format, file) in TONES {
        let frames = decode(file);
        assert_eq!((frames.len(), length(file).unwrap()), (4410, 4410), "{format}");
        for (side, hertz) in [440.0, 660.0].into_iter().enumerate() {
            let wanted = |index| (std::f32::consts::TAU * hertz * index as f32 / 22_050.0).sin() * 0.366;
            let error: f32 = frames.iter().enumerate().map(|(index, frame)| (frame[side] - wanted(index)).abs()).sum();
            assert!(error / 4410.0 < 0.02, "{format}: {error}");
        }
    }
}

#[test]
fn an_mp3_that_states_no_length_is_heard_to_its_end() {
    // Two seconds at a variable bit rate, of which the first frames make a poor guess.
    let file = include_bytes!("loud-then-silent.mp3");
    assert!(decode(file).len() >= 44_100);
    assert_eq!(decode(file).len() as u64, length(file).unwrap());
}

#[test]
fn one_channel_and_those_past_two_are_heard_on_both_sides() {
    assert_eq!(decode(&wav(1, 8000, &[16384])), [[0.5, 0.5]]);
    assert_eq!(decode(&wav(3, 8000, &[16384, 0, 8192])), [[0.625, 0.125]]);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let wav = wav(1, 8000, &[7; 4000]);
    for (format, file) in TONES.into_iter().chain([("wav", &wav[..])]) {
        // An MP3 is allowed to lack as much as its padding.
        for end in (0..file.len() - if format == "mp3" { 500 } else { 0 }).step_by(97) {
            assert!(length(&file[..end]).is_err(), "{format} cut at {end}");
        }
    }
}

#[test]
fn a_wav_that_was_written_to_a_pipe_states_no_lengths_and_is_heard_to_its_end() {
    let mut file = wav(1, 8000, &[7; 4000]);
    [4, 40].into_iter().for_each(|length| file[length..][..4].fill(0xff));
    assert_eq!((length(&file).unwrap(), decode(&file).len()), (4000, 4000));
}

#[test]
fn a_refusal_names_its_cause() {
    assert!(matches!(length(b"no sound at all"), Err(SoundError::Unreadable(_))));
    assert!(matches!(length(&TONES[0].1.repeat(2)), Err(SoundError::Chained)));
    assert!(matches!(length(&wav(1, 8000, &[])), Err(SoundError::Empty)));
    assert!(matches!(length(&wav(1, 384_001, &[0])), Err(SoundError::SampleRate(384_001))));
    assert_eq!(length(&wav(1, 384_000, &[0])).unwrap(), 1);
}
