//! What a game sounds like, in the file of `--audio-out` and on a device.

use std::io::Cursor;

use spindle_test_kit::Sketch;

use crate::folder::{Folder, Outcome};

/// The frames of one tick.
const TICK: usize = 800;
/// Every sample of `flat.wav`, which lasts a second. So what is heard of it is its gain.
const FLAT: i16 = 10_000;

const KEPT: &str = "keep_on_scene_load = true";
const MUSIC: &str = r#"play_sound("noise.wav", r#loop = true);"#;
/// From tick 7 to tick 12: a tenth of a second is six ticks.
const PAUSE: &str = "wait(0.1); pause_game(true); wait(0.1); pause_game(false);";
const SAY_STATE: &str = r#"log("{sound_state(voice).playing} {sound_state(voice).seconds}");"#;

pub(crate) fn wav(samples: &[i16]) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 48_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    file.into_inner()
}

/// The samples of `noise.wav`. It lasts no whole number of ticks, and none of them is 0.
fn noise() -> Vec<i16> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..7001).map(|_| random.i16(1..9000)).collect()
}

/// Scene `a` has a radio with these keys, and a director, who is kept and never paused. Each runs its script on start.
/// Scene `b` is empty.
fn game(keys: &str, radio: &str, director: &str) -> Sketch {
    let mut sketch = Sketch::new();
    for (id, script) in [("radio", radio), ("director", director)] {
        sketch.graph(id, &format!("let voice: int; on_start(|| {{ {script} }});"));
    }
    let radio = format!("radio: behaviors.radio = {{}}; {keys}");
    let director = format!("director: behaviors.director = {{}}; runs_while_paused = true; {KEPT}");
    sketch.settings("window.size = [20, 10]").scene("a", &[radio, director]).scene("b", &[""; 0]);
    sketch.media("flat.wav", &wav(&[FLAT; 48_000])).media("noise.wav", &wav(&noise()));
    sketch
}

struct Heard {
    frames: Vec<[i16; 2]>,
    outcome: Outcome,
}

impl Heard {
    fn of(sketch: &Sketch, ticks: usize) -> Self {
        let folder = Folder::of(sketch);
        let file = folder.path(".heard.wav");
        let flags = ["--headless", "--ticks", &ticks.to_string(), "--audio-out", file.to_str().unwrap()];
        let outcome = folder.spindle("run", &flags).ends(0, &[]);
        let mut reader = hound::WavReader::open(file).unwrap();
        assert_eq!((reader.spec().sample_rate, reader.spec().channels), (48_000, 2));
        let samples: Vec<i16> = reader.samples().map(Result::unwrap).collect();
        Self { frames: samples.as_chunks().0.to_vec(), outcome }
    }

    /// The gains of `flat.wav` in percent, just before this tick.
    fn gains(&self, tick: usize) -> [i16; 2] {
        self.frames[tick * TICK - 1].map(|sample| (sample + FLAT / 200) / (FLAT / 100))
    }

    fn left<const N: usize>(&self, ticks: [usize; N]) -> [i16; N] {
        ticks.map(|tick| self.gains(tick)[0])
    }

    fn has_click(&self) -> bool {
        self.frames.windows(2).any(|pair| pair[0][0].abs_diff(pair[1][0]) > 20)
    }
}

/// The statement that plays `flat.wav`, with these inputs.
fn play(inputs: &str) -> String {
    format!(r#"voice = play_sound("flat.wav", {inputs});"#)
}

#[test]
fn a_sound_is_heard_from_the_time_of_its_tick_to_its_own_end() {
    let heard = Heard::of(&game("", r#"wait(0.1); play_sound("noise.wav");"#, ""), 20);
    let mut wanted = [vec![0; 6 * TICK], noise()].concat();
    wanted.resize(20 * TICK, 0);
    assert!(heard.frames.into_iter().eq(wanted.into_iter().map(|sample| [sample; 2])));
}

#[test]
fn a_voice_ends_with_its_behavior_without_a_click_unless_it_is_detached() {
    for end in ["destroy(me);", r#"load_scene("b");"#] {
        for (inputs, after) in [("", 0), ("detached = true", 100)] {
            let heard = Heard::of(&game("", &(play(inputs) + "wait(0.1);" + end), ""), 12);
            assert_eq!((heard.left([6, 7, 12]), heard.has_click()), ([100, after, after], false), "{inputs} {end}");
        }
    }
}

#[test]
fn kept_music_loops_without_a_gap_and_is_the_same_with_and_without_a_swap() {
    for director in ["", r#"wait(0.1); load_scene("b"); wait(0.1); load_scene("a");"#] {
        let heard = Heard::of(&game(KEPT, MUSIC, director), 30);
        assert!(heard.frames.iter().map(|frame| frame[0]).eq(noise().into_iter().cycle().take(30 * TICK)));
    }
}

#[test]
fn a_restart_ends_every_voice_and_gives_the_buses_their_volume_back() {
    for (scene, after) in [("b", 0), ("a", 40)] {
        let director = format!("wait(0.1); set_bus_volume(volume = 0.5); wait(0.1); restart_game({scene:?});");
        let heard = Heard::of(&game(KEPT, &play("detached = true, volume = 0.4"), &director), 15);
        assert_eq!(heard.left([6, 12, 15]), [40, 20, after], "into {scene}");
    }
}

#[test]
fn pause_holds_a_voice_unless_it_is_music_or_its_object_runs_on() {
    let cases =
        [("", "", 0), ("", "detached = true", 0), ("", r#"bus = "music""#, 100), ("runs_while_paused = true", "", 100)];
    for (keys, inputs, paused) in cases {
        let heard = Heard::of(&game(keys, &play(inputs), PAUSE), 14);
        assert_eq!(heard.left([6, 7, 12, 13]), [100, paused, paused, 100], "{keys}{inputs}");
        assert!(!heard.has_click());
    }
}

#[test]
fn what_a_graph_knows_of_a_voice_is_counted_in_ticks() {
    let cases = [
        ("", 0.5, "", "true 0.5"),
        ("", 0.98, "", "true 0.9833333333333333"),
        ("", 1.0, "", "false 0"),
        ("r#loop = true", 1.25, "", "true 0.25"),
        ("pitch = 2", 0.25, "", "true 0.5"),
        ("", 0.25, "set_time_scale(0.5);", "true 0.5"),
        ("", 0.5, PAUSE, "true 0.5"),
    ];
    for (inputs, seconds, director, wanted) in cases {
        let radio = format!("{} wait({seconds}); {SAY_STATE}", play(inputs));
        assert_eq!(game("", &radio, director).play().ticks(80), [wanted], "{inputs} after {seconds}");
    }
}

#[test]
fn a_bus_fades_in_real_time_while_the_game_is_paused() {
    let director =
        r#"pause_game(true); set_bus_volume("music", 0, 1); wait(0.5); log(floor(bus_volume("music") * 100 + 0.5));"#;
    assert_eq!(game("", "", director).play().ticks(30), ["50"]);
}

#[test]
fn fades_are_straight_lines_and_a_second_stop_does_not_draw_one_out() {
    let radio = play("fade_in = 0.1") + "wait(0.1); stop_sound(voice, 0.1); stop_sound(voice, 9);";
    let heard = Heard::of(&game("", &radio, ""), 14);
    assert_eq!((heard.left([1, 4, 7, 10, 13]), heard.has_click()), ([0, 50, 100, 50, 0], false));
}

#[test]
fn volume_pan_pitch_and_bus_can_be_changed_while_a_voice_plays() {
    let cases = [
        ("stop_sound(voice);", [0, 0]),
        ("stop_sound(77);", [100, 100]),
        ("set_sound_volume(voice, 0, 0.2);", [50, 50]),
        ("set_sound_volume(voice, -3);", [0, 0]),
        ("set_sound_pan(voice, 0.75);", [25, 100]),
        ("set_sound_pitch(voice, 16);", [0, 0]),
        (r#"set_bus_volume("effects", 0.25);"#, [25, 25]),
        (r#"set_bus_volume("music", 0.25);"#, [100, 100]),
        ("me.enabled = false;", [100, 100]),
    ];
    for (change, gains) in cases {
        let heard = Heard::of(&game("", &(play("") + "wait(0.1);" + change), ""), 13);
        assert_eq!([heard.gains(6), heard.gains(13)], [[100; 2], gains], "{change}");
    }
}

#[test]
fn a_voice_with_a_range_follows_its_object_and_is_heard_from_the_camera() {
    let (voice, middle) = (play("range = 200, detached = true"), "position = [10, 5]");
    for (to, gains) in [("[110, 5]", [25, 50]), ("[10, 55]", [75, 75]), ("[-900, 5]", [0, 0]), ("[0 / 0, 0]", [0, 0])] {
        let radio = format!("{voice} wait(0.1); me.position = {to}; wait(0.1); destroy(me);");
        let heard = Heard::of(&game(middle, &radio, ""), 15);
        assert_eq!([6, 7, 15].map(|tick| heard.gains(tick)), [[100; 2], gains, gains], "at {to}");
    }
    assert_eq!(Heard::of(&game("camera = {}; position = [900, 0]", &voice, ""), 1).gains(1), [100; 2]);
}

#[test]
fn past_64_voices_the_oldest_effect_gives_way_and_music_and_loops_stay() {
    for (inputs, more, stays) in
        [("", 63, true), ("", 64, false), ("r#loop = true", 999, true), (r#"bus = "music""#, 999, true)]
    {
        let radio = format!(r#"{} for i in 0..{more} {{ play_sound("noise.wav"); }} {SAY_STATE}"#, play(inputs));
        assert_eq!(game("", &radio, "").play().ticks(0), [format!("{stays} 0")], "{inputs} and {more} more");
    }
}

#[test]
fn a_missing_sound_or_a_volume_of_nan_is_a_warning_and_silence() {
    for (radio, said) in [(r#"play_sound("flag.wav");"#, "flag.wav"), (&play("volume = 0 / 0"), "NaN")] {
        let heard = Heard::of(&game("", radio, ""), 1);
        assert_eq!(heard.gains(1), [0; 2]);
        heard.outcome.ends(0, &["warning", "radio.graph.toml", said]);
    }
}

#[test]
fn a_damaged_sound_is_an_error_that_names_its_file() {
    let whole = wav(&noise());
    for (bytes, cause) in [(&b"words"[..], "no WAV"), (&whole[..9000], "cut short"), (&wav(&[]), "empty")] {
        let folder = Folder::of(game("", "", "").media("sounds/Bad One.OGG", bytes));
        folder.spindle("run", &["--headless", "--ticks", "1"]).ends(1, &["error", "sounds/Bad One.OGG", cause]);
    }
}

#[test]
fn voices_are_part_of_a_run_that_is_cloned_or_hashed() {
    let start = |inputs| game("", &play(inputs), "").play().run;
    let mut run = start("fade_in = 1");
    assert_ne!(run.state_hash(), start("fade_in = 2").state_hash());
    run.tick(&[]);
    let mut copy = run.clone();
    [&mut run, &mut copy].into_iter().for_each(|run| run.tick(&[]));
    assert!(run.cues().count() == 1 && run.cues().eq(copy.cues()) && run.state_hash() == copy.state_hash());
}

/// ALSA lets a test choose what the default device is.
#[cfg(target_os = "linux")]
mod on_a_device {
    use super::*;
    use crate::folder::program;

    /// Plays kept music through a swap, in a window that is not shown, until the director has logged.
    fn play_on(device: &str) -> (Folder, Outcome) {
        let director = r#"wait(0.1); load_scene("b"); wait(0.5); log("end"); quit_game();"#;
        let folder = Folder::of(&game(KEPT, MUSIC, director));
        folder.write("alsa.conf", format!("pcm.!default {{ {device} }}"));
        let mut command = program();
        // ALSA would take the space in the whole path for the end of it.
        command.current_dir(folder.path("")).env("ALSA_CONFIG_PATH", "alsa.conf");
        let outcome = Outcome::of(command.env("SDL_VIDEODRIVER", "offscreen").args(["run", "."])).ends(0, &[]);
        assert_eq!(outcome.lines(), ["end"]);
        (folder, outcome)
    }

    fn recorder(file: &str) -> String {
        format!("type file; slave.pcm {{ type null }}; format raw; file {file:?}")
    }

    #[test]
    fn kept_music_reaches_the_device_sample_for_sample_and_fades_out_at_the_end() {
        let (folder, outcome) = play_on(&recorder("device.raw"));
        assert_eq!(outcome.stderr, "");
        let bytes = std::fs::read(folder.path("device.raw")).unwrap();
        let left = bytes.as_chunks::<8>().0.iter().map(|&[a, b, c, d, ..]| f32::from_ne_bytes([a, b, c, d]) * 32768.0);
        let left: Vec<_> = left.skip_while(|&sample| sample == 0.0).collect();
        let whole =
            left.iter().zip(noise().into_iter().cycle()).take_while(|&(&heard, it)| heard == f32::from(it)).count();
        assert!(whole > 2 * noise().len(), "only {whole} samples are the music's");
        assert!(left[whole + TICK / 2] > 0.0 && left[whole + TICK..].iter().all(|&sample| sample == 0.0));
    }

    #[test]
    fn with_no_device_or_one_that_fails_the_game_plays_on_after_one_warning() {
        let full = recorder("/dev/full");
        for (device, cause) in [("type plug; slave.pcm missing", "not available"), (&full, "snd_pcm_writei")] {
            let (_, outcome) = play_on(device);
            assert_eq!(outcome.stderr.trim().lines().count(), 1, "{}", outcome.stderr);
            outcome.ends(0, &["warning", "without sound", cause]);
        }
    }
}
