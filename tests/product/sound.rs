//! What a game sounds like, in the file of `--audio-out` and on a device.

use std::io::Cursor;

use crate::folder::{Folder, Outcome, program};
use crate::steps::{graph, scene};

/// The frames of one tick.
const TICK: usize = 800;
/// Every sample of `flat.wav`, which lasts a second. So what is heard of it is its gain.
const FLAT: i16 = 10_000;

const START: &str = "start on_start";
const PLAY: &str = "play play_sound; with.sound = 'flat.wav'";
/// Six ticks.
const REST: &str = "rest wait; with.seconds = 0.1";
const LOAD: &str = "load load_scene; with.scene = 'b'";
const PAUSE: &[&str] =
    &[START, REST, "pause pause_game; with.paused = true", "more wait; with.seconds = 0.1", "resume pause_game"];
const SAY_STATE: [&str; 3] = [
    "=state sound_state; from.voice = 'play.voice'",
    "=text format; template = '{a} {b}'; from.a = 'state.playing'; from.b = 'state.seconds'",
    "say log; from.value = 'text.result'",
];

fn wav(samples: &[i16]) -> Vec<u8> {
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

/// Scene `a` has a radio with these keys and steps, and a director, who is kept and never paused. `b` is empty.
fn game(keys: &str, radio: &[&str], director: &[&str]) -> Folder {
    let objects = [
        &format!("radio; behaviors.radio = {{}}; {keys}"),
        "director; behaviors.director = {}; runs_while_paused = true; keep_on_scene_load = true",
    ];
    let folder = Folder::with(&[
        ("a.scene.toml", &scene("a", &objects)),
        ("b.scene.toml", &scene("b", &[])),
        ("radio.graph.toml", &graph("radio", radio)),
        ("director.graph.toml", &graph("director", director)),
    ]);
    folder.write("flat.wav", wav(&[FLAT; 48_000]));
    folder.write("noise.wav", wav(&noise()));
    folder
}

struct Heard {
    frames: Vec<[i16; 2]>,
    outcome: Outcome,
}

impl Heard {
    fn of(folder: &Folder, ticks: usize) -> Self {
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

fn play(keys: &str) -> String {
    format!("{PLAY}; {keys}")
}

#[test]
fn a_sound_is_heard_from_the_time_of_its_tick_to_its_own_end() {
    let heard = Heard::of(&game("", &[START, REST, "play play_sound; with.sound = 'noise.wav'"], &[]), 20);
    let mut wanted = [vec![0; 6 * TICK], noise()].concat();
    wanted.resize(20 * TICK, 0);
    assert!(heard.frames.into_iter().eq(wanted.into_iter().map(|sample| [sample; 2])));
}

#[test]
fn a_voice_ends_with_its_behavior_without_a_click_unless_it_is_detached() {
    for end in ["end destroy", LOAD] {
        let heard = Heard::of(&game("", &[START, PLAY, REST, end], &[]), 12);
        assert_eq!((heard.left([6, 7, 12]), heard.has_click()), ([100, 0, 0], false), "{end}");
        let heard = Heard::of(&game("", &[START, &play("with.detached = true"), REST, end], &[]), 12);
        assert_eq!(heard.left([6, 7, 12]), [100; 3], "{end}");
    }
}

#[test]
fn kept_music_loops_without_a_gap_and_is_the_same_with_and_without_a_swap() {
    let music = [START, "play play_sound; with.sound = 'noise.wav'; with.loop = true"];
    let swaps = [START, REST, LOAD, "more wait; with.seconds = 0.1", "back load_scene; with.scene = 'a'"];
    for director in [&[][..], &swaps] {
        let heard = Heard::of(&game("keep_on_scene_load = true", &music, director), 30);
        assert!(heard.frames.iter().map(|frame| frame[0]).eq(noise().into_iter().cycle().take(30 * TICK)));
    }
}

#[test]
fn a_restart_ends_every_voice_and_gives_the_buses_their_volume_back() {
    let radio = [START, &play("with.detached = true; with.volume = 0.4")];
    let quiet = [START, REST, "quiet set_bus_volume; with.volume = 0.5", "more wait; with.seconds = 0.1"];
    for (restart, after) in [("again restart_game; with.scene = 'b'", 0), ("again restart_game", 40)] {
        let heard = Heard::of(&game("keep_on_scene_load = true", &radio, &[&quiet[..], &[restart]].concat()), 15);
        assert_eq!(heard.left([6, 12, 15]), [40, 20, after], "{restart}");
    }
}

#[test]
fn pause_holds_a_voice_unless_it_is_music_or_its_object_runs_on() {
    let cases = [
        ("", "", 0),
        ("", "with.detached = true", 0),
        ("", "with.bus = 'music'", 100),
        ("runs_while_paused = true", "", 100),
    ];
    for (object, voice, paused) in cases {
        let heard = Heard::of(&game(object, &[START, &play(voice)], PAUSE), 14);
        assert_eq!(heard.left([6, 7, 12, 13]), [100, paused, paused, 100], "{object}{voice}");
        assert!(!heard.has_click());
    }
}

#[test]
fn what_a_graph_knows_of_a_voice_is_counted_in_ticks() {
    let slow = [START, "slow set_time_scale; with.scale = 0.5"];
    let cases: [(&str, f64, &[&str], &str); 7] = [
        ("", 0.5, &[], "true 0.5"),
        ("", 0.98, &[], "true 0.9833333333333333"),
        ("", 1.0, &[], "false 0"),
        ("with.loop = true", 1.25, &[], "true 0.25"),
        ("with.pitch = 2", 0.25, &[], "true 0.5"),
        ("", 0.25, &slow, "true 0.5"),
        ("", 0.5, PAUSE, "true 0.5"),
    ];
    for (keys, seconds, director, wanted) in cases {
        let wait = format!("rest wait; with.seconds = {seconds}");
        let folder = game("", &[&[START, &play(keys), &wait], &SAY_STATE[..]].concat(), director);
        let said = folder.spindle("run", &["--headless", "--ticks", "80"]).ends(0, &[]);
        assert_eq!(said.lines(), [wanted], "{keys} after {seconds}");
    }
}

#[test]
fn fades_are_straight_lines_and_a_second_stop_does_not_draw_one_out() {
    let stop = |id, seconds| format!("{id} stop_sound; from.voice = 'play.voice'; with.fade_out = {seconds}");
    let steps = [START, &play("with.fade_in = 0.1"), REST, &stop("stop", 0.1), &stop("again", 9.0)];
    let heard = Heard::of(&game("", &steps, &[]), 14);
    assert_eq!((heard.left([1, 4, 7, 10, 13]), heard.has_click()), ([0, 50, 100, 50, 0], false));
}

#[test]
fn volume_pan_pitch_and_bus_can_be_changed_while_a_voice_plays() {
    let cases = [
        ("stop_sound; from.voice = 'play.voice'", [0, 0]),
        ("stop_sound; with.voice = 77", [100, 100]),
        ("set_sound_volume; from.voice = 'play.voice'; with.volume = 0; with.seconds = 0.2", [50, 50]),
        ("set_sound_volume; from.voice = 'play.voice'; with.volume = -3", [0, 0]),
        ("set_sound_pan; from.voice = 'play.voice'; with.pan = 0.75", [25, 100]),
        ("set_sound_pitch; from.voice = 'play.voice'; with.pitch = 16", [0, 0]),
        ("set_bus_volume; with.volume = 0.25", [25, 25]),
        ("set_bus_volume; with.bus = 'music'; with.volume = 0.25", [100, 100]),
        ("properties; set = ['enabled']; with.enabled = false", [100, 100]),
    ];
    for (change, gains) in cases {
        let heard = Heard::of(&game("", &[START, PLAY, REST, &format!("change {change}")], &[]), 13);
        assert_eq!([heard.gains(6), heard.gains(13)], [[100; 2], gains], "{change}");
    }
}

#[test]
fn a_voice_with_a_range_follows_its_object_and_is_heard_from_the_camera() {
    let go = |to: &str| format!("go properties; set = ['position']; with.position = {to}");
    let (voice, middle) = (play("with.range = 200; with.detached = true"), "position = [480, 270]");
    for (to, gains) in [("[580, 270]", [25, 50]), ("[480, 220]", [75, 75]), ("[0, 0]", [0, 0]), ("[nan, 0]", [0, 0])] {
        let steps = [START, &voice, REST, &go(to), "more wait; with.seconds = 0.1", "end destroy"];
        let heard = Heard::of(&game(middle, &steps, &[]), 15);
        assert_eq!([6, 7, 15].map(|tick| heard.gains(tick)), [[100; 2], gains, gains], "at {to}");
    }
    assert_eq!(Heard::of(&game("camera = {}", &[START, &voice], &[]), 1).gains(1), [100; 2]);
}

#[test]
fn past_64_voices_the_oldest_effect_gives_way_and_music_and_loops_stay() {
    let cases = [
        ("", 63, "true 0"),
        ("", 64, "false 0"),
        ("with.loop = true", 999, "true 0"),
        ("with.bus = 'music'", 999, "true 0"),
    ];
    for (keys, more, wanted) in cases {
        let many = format!("many for_range; with.end = {more}; then.body = 'other'; then.done = 'say'");
        let steps = [START, &play(keys), &many, "=other play_sound; with.sound = 'noise.wav'"];
        let heard = Heard::of(&game("", &[&steps, &SAY_STATE[..]].concat(), &[]), 1);
        assert_eq!(heard.outcome.lines(), [wanted], "{keys} and {more} more");
    }
}

#[test]
fn a_missing_sound_or_a_volume_of_nan_is_a_warning_and_silence() {
    for (step, said) in [("play play_sound; with.sound = 'flag.wav'", "flag.wav"), (&play("with.volume = nan"), "NaN")]
    {
        let heard = Heard::of(&game("", &[START, step], &[]), 1);
        assert_eq!(heard.gains(1), [0; 2]);
        heard.outcome.ends(0, &["warning", "radio.graph.toml", said]);
    }
}

#[test]
fn a_damaged_sound_is_an_error_that_names_its_file() {
    let whole = wav(&noise());
    for (bytes, cause) in [(&b"words"[..], "no WAV"), (&whole[..9000], "cut short"), (&wav(&[]), "empty")] {
        let folder = game("", &[], &[]);
        folder.write("sounds/Bad One.OGG", bytes);
        folder.spindle("run", &["--headless", "--ticks", "1"]).ends(1, &["error", "sounds/Bad One.OGG", cause]);
    }
}

#[test]
fn voices_are_part_of_a_run_that_is_cloned_or_hashed() {
    use spindle_runtime::{Game, Options, Registry, Run};

    let start = |keys| {
        let (folder, registry) = (game("", &[START, &play(keys)], &[]), Registry::default());
        let build =
            spindle_project::Project::open(&folder.path("")).unwrap().build(&spindle_project::library(&registry));
        Run::start(&Game::load(build.pack, &registry).unwrap(), &Options::default()).unwrap()
    };
    let mut run = start("with.fade_in = 1");
    assert_ne!(run.state_hash(), start("with.fade_in = 2").state_hash());
    run.tick(&[]);
    let mut copy = run.clone();
    [&mut run, &mut copy].into_iter().for_each(|run| run.tick(&[]));
    assert!(run.cues().count() == 1 && run.cues().eq(copy.cues()) && run.state_hash() == copy.state_hash());
}

/// ALSA lets a test choose what the default device is.
#[cfg(target_os = "linux")]
mod on_a_device {
    use super::*;

    /// Plays kept music through a swap, in a window that is not shown, until the director has logged.
    fn play_on(device: impl FnOnce(&Folder) -> String) -> (Folder, Outcome) {
        let music = [START, "play play_sound; with.sound = 'noise.wav'; with.loop = true"];
        let director =
            [START, REST, LOAD, "more wait; with.seconds = 0.5", "say log; with.value = 'end'", "quit quit_game"];
        let folder = game("keep_on_scene_load = true", &music, &director);
        folder.write("spindle.toml", "format = 1\nname = 'Test'\nwindow.size = [8, 8]");
        folder.write("alsa.conf", format!("pcm.!default {{ {} }}", device(&folder)));
        let mut command = program();
        command.env("SDL_VIDEODRIVER", "offscreen");
        // ALSA would take the space in the whole path for the end of it.
        command.current_dir(folder.path("")).env("ALSA_CONFIG_PATH", "alsa.conf");
        let outcome = Outcome::of(command.arg("run").arg(folder.path(""))).ends(0, &[]);
        assert_eq!(outcome.lines(), ["end"]);
        (folder, outcome)
    }

    fn recorder(file: &std::path::Path) -> String {
        format!("type file; slave.pcm {{ type null }}; format raw; file \"{}\"", file.display())
    }

    #[test]
    fn kept_music_reaches_the_device_sample_for_sample_and_fades_out_at_the_end() {
        let (folder, outcome) = play_on(|folder| recorder(&folder.path("device.raw")));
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
        let full = recorder("/dev/full".as_ref());
        for (device, cause) in [("type hw; card 31".to_owned(), "not available"), (full, "snd_pcm_writei")] {
            let (_, outcome) = play_on(|_| device);
            assert_eq!(outcome.stderr.trim().lines().count(), 1, "{}", outcome.stderr);
            outcome.ends(0, &["warning", "without sound", cause]);
        }
    }
}
