use super::*;
use crate::input::Key;

fn space(down: bool) -> InputEvent {
    InputEvent::Key { key: Key::default(), down }
}

fn pack(folder: &str, fingerprint: u64) -> Pack {
    let mut pack = Pack { fingerprint, ..Pack::default() };
    (pack.settings.name, pack.settings.saves_folder) = (folder.to_uppercase(), Some(folder.into()));
    pack
}

/// 23 ticks at 2 a second, with a press in the 3rd and its release in the 22nd. Each hash is its tick.
fn file() -> Vec<u8> {
    let saves = [(SaveFile::Slot("main".into()), [7; 3].into())].into();
    let mut recorder = Recorder::new(&Beginning::new(&pack("cave", 1), "start", 9, &saves), 2, 0);
    let mut bytes = Vec::new();
    for tick in 1..=23 {
        recorder.record(&Vec::from_iter([3, 22].contains(&tick).then(|| space(tick == 3))), || tick);
        bytes.extend(recorder.take_bytes());
    }
    [bytes, recorder.finish(23)].concat()
}

#[test]
fn a_recording_comes_back_from_its_bytes() {
    let recording = Recording::from_bytes(&file()).unwrap();
    assert_eq!(Vec::from_iter(recording.tape.events()), [(3, space(true)), (22, space(false))]);
    assert_eq!((recording.tape.ticks(), recording.is_cut_short), (23, false));
    assert_eq!(recording.hashes, [0, 10, 20, 23].map(|tick| (tick, tick)).into());
    assert_eq!((recording.beginning.seed, recording.beginning.saves().len()), (9, 1));
}

#[test]
fn every_cut_is_good_as_far_as_it_goes() {
    let (file, mut lengths) = (file(), Vec::new());
    for end in 0..file.len() {
        match Recording::from_bytes(&file[..end]) {
            Ok(recording) => lengths.push(Some(recording.tape.ticks()).filter(|_| recording.is_cut_short).unwrap()),
            Err(error) => assert!(lengths.is_empty() && !matches!(error, RecordingError::Damaged(_)), "{end}"),
        }
    }
    lengths.dedup();
    assert_eq!(lengths, Vec::from_iter((0..=22).step_by(2)));
}

#[test]
fn every_changed_byte_is_refused() {
    let file = file();
    for at in 0..file.len() {
        let mut changed = file.clone();
        changed[at] ^= 1;
        assert!(Recording::from_bytes(&changed).is_err(), "byte {at}");
    }
    assert!(Recording::from_bytes(&[file, vec![0]].concat()).is_err());
}

#[test]
fn a_right_checksum_does_not_excuse_endless_ticks_disorder_or_nesting() {
    let with = |part: &[u8]| {
        let mut recorder = Recorder::new(&Beginning::default(), 60, 0);
        recorder.write_part(part);
        Recording::from_bytes(&recorder.take_bytes())
    };
    let stretch = |ticks, input| rmp_serde::to_vec_named(&Stretch { ticks, input, ..Stretch::default() }).unwrap();
    assert!(with(&stretch(MOST_TICKS as u32, vec![])).is_ok());
    assert_eq!(with(&stretch(MOST_TICKS as u32 + 1, vec![])), Err(RecordingError::TooLarge));
    let deep = [&b"\x81\xa1x"[..], &[0x91; 100_000]].concat();
    for part in [stretch(1, vec![(2, space(true))]), stretch(2, vec![(2, space(true)), (1, space(false))]), deep] {
        assert!(matches!(with(&part), Err(RecordingError::Damaged(_))));
    }
    assert_eq!(Recording::from_bytes(b"Spindle recording 2\n"), Err(RecordingError::Newer(2)));
}

#[test]
fn another_game_is_refused_and_another_version_is_warned_of() {
    let recording = Recording::from_bytes(&file()).unwrap();
    assert_eq!(recording.admit(&pack("cave", 1)), Ok(Vec::new()));
    assert!(recording.admit(&pack("cave", 2)).unwrap()[0].contains("another version"));
    assert_eq!(recording.admit(&pack("sky", 1)), Err(RecordingError::OtherGame("CAVE".into())));
}
