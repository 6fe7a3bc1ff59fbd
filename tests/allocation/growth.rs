//! How memory grows with a game's size, and with its age.

use allocation_counter::measure;
use spindle_formats::pack::Pack;
use spindle_runtime::{Game, InputEvent, Key, Options, Registry, Run};
use spindle_test_kit::Sketch;

const MOVER: &str = "let speed: vec2 = [40, 25]; on_tick(|delta| me.position += speed * delta);";

/// A scene of `count` units. The keys 1 to 4 save the game, load the scene again, spawn as many more, and destroy all.
fn field(count: usize, script: &str, parts: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("unit", script);
    sketch.asset("unit", &format!("tags = ['unit']; behaviors.unit = {{}}; {parts}"));
    sketch.graph(
        "keys",
        &format!(
            r#"on_key.pressed(key = "1", || assert(save_game()));
            on_key.pressed(key = "2", || load_scene("field"));
            on_key.pressed(key = "3", || for n in 0..{count} {{ spawn("unit", [n % 100 * 50, -50 - n / 100 * 50]); }});
            on_key.pressed(key = "4", || for unit in objects_with_tag("unit") {{ destroy(unit); }});"#
        ),
    );
    let unit = |it| format!("u{it}: asset = 'unit'; remember = true; position = {:?}", [it % 100 * 50, it / 100 * 50]);
    sketch.scene("field", &Vec::from_iter((0..count).map(unit).chain(["keys: behaviors.keys = {}".into()])));
    sketch
}

/// The most bytes that compiling holds, and that the run has held by the end of each stage.
fn peaks(sketch: &Sketch) -> Vec<(&'static str, i64)> {
    let (mut pack, mut run) = (Vec::new(), None);
    let compiling = measure(|| pack = sketch.build().pack.to_bytes());
    let loading = measure(|| {
        let game = Game::load(Pack::from_bytes(&pack).unwrap(), &Registry::default()).unwrap();
        run = Run::start(&game, &Options::default()).ok();
    });
    let (mut run, mut held, mut peak) = (run.unwrap(), loading.bytes_current, loading.bytes_max as i64);
    let mut peaks = vec![("compiling", compiling.bytes_max as i64), ("loading", peak)];
    for (key, stage) in ["ticking", "saving", "swapping", "spawning", "destroying"].into_iter().enumerate() {
        let tap = [true, false].map(|down| InputEvent::Key { key: Key::named(&key.to_string()).unwrap(), down });
        let bytes = measure(|| [&tap[..], &[]].into_iter().for_each(|events| run.tick(events)));
        peak = peak.max(held + bytes.bytes_max as i64);
        held += bytes.bytes_current;
        peaks.push((stage, peak));
    }
    assert_eq!((run.has_faulted(), run.object_count()), (false, 1));
    peaks
}

#[track_caller]
fn assert_in_proportion(count: usize, game: impl Fn(usize) -> Sketch) {
    let [few, many] = [count, 10 * count].map(|count| peaks(&game(count)));
    for ((stage, few), (_, many)) in few.into_iter().zip(many) {
        assert!(many <= 12 * few, "{stage} takes {many} bytes, against {few}");
    }
}

#[test]
fn ten_times_the_objects_take_at_most_twelve_times_the_memory() {
    assert_in_proportion(1000, |count| field(count, MOVER, "box = {}"));
    assert_in_proportion(1000, |count| field(count, "on_overlap.enter(|| me.z += 1);", "hitbox = {}"));
    assert_in_proportion(1000, |count| {
        field(count, "on_collision.enter(|| me.z += 1);", "body = {}; colliders.main = {}")
    });
}

#[test]
fn ten_times_the_waiting_flows_take_at_most_twelve_times_the_memory() {
    assert_in_proportion(10, |flows| field(100, &"on_start(|| wait(1000));".repeat(flows), "box = {}"));
}

#[test]
fn ten_times_the_nodes_take_at_most_twelve_times_the_memory() {
    let flow = |it| format!("let heat{it}: float; on_tick(|delta| heat{it} = max(heat{it} - delta * {it}.5, 0));");
    assert_in_proportion(125, |flows| field(1, &String::from_iter((0..flows).map(flow)), "box = {}"));
}

#[test]
fn ten_times_the_assets_take_at_most_twelve_times_the_memory() {
    assert_in_proportion(100, |count| {
        let mut sketch = field(1, MOVER, "box = {}");
        for it in 0..count {
            sketch.graph(&format!("unit{it}"), MOVER);
            sketch
                .asset(&format!("unit{it}"), &format!("tags = ['tag{it}']; hitbox = {{}}; behaviors.unit{it} = {{}}"));
            sketch.scene(&format!("room{it}"), &[format!("u: asset = 'unit{it}'")]);
        }
        sketch
    });
}

#[test]
fn compiling_many_graphs_holds_little_more_than_their_code() {
    let mut sketch = field(1, MOVER, "box = {}");
    for it in 0..200 {
        sketch.graph(&format!("unit{it}"), &"on_tick(|delta| me.rotation = max(me.rotation - delta, 0));".repeat(10));
    }
    let mut build = None;
    let bytes = measure(|| build = Some(sketch.build()));
    assert!(!build.unwrap().has_errors());
    assert!(bytes.bytes_max < 2 * bytes.bytes_current as u64, "{bytes:?}");
}

#[test]
fn an_object_with_a_moving_behavior_holds_less_than_256_bytes() {
    const COUNT: i64 = 250_000;
    let mut sketch = Sketch::new();
    sketch.graph("unit", MOVER);
    sketch.graph("maker", &format!(r#"on_start(|| for n in 0..{COUNT} {{ spawn("unit", [n, 0]); }});"#));
    let game = sketch.asset("unit", "behaviors.unit = {}").scene("a", &["maker: behaviors.maker = {}"]).game();
    let mut run = None;
    let held = measure(|| run = Run::start(&game, &Options::default()).ok()).bytes_current / COUNT;
    assert_eq!(run.unwrap().object_count() as i64, COUNT + 1);
    assert!(held < 256, "{held} bytes");
}

#[test]
fn two_thousand_loads_leave_no_object_voice_or_memory_behind() {
    let mut sketch = Sketch::new();
    sketch.graph(
        "busy",
        r#"let label: text;
        on_start(|| {
            play_sound("tone.flac", r#loop = true); start_timer("t", 9, true); label = "since {time().ticks}";
            set_parent(spawn("crumb", me.position), me);
            tween(property = "z", to = 9, seconds = 999, wait = true); log(label);
        });
        on_start(|| { wait(999); log(label); });
        on_timer(name = "t", || me.z += 1);
        on_state.enter(machine = "mood", state = "a", || me.z += 1);"#,
    );
    sketch.machine("busy.mood", "start = 'a'; states = ['a']");
    sketch.graph("door", r#"on_tick(|| load_scene("a")); on_destroy(|| spawn("crumb"));"#);
    sketch.media("tone.flac", include_bytes!("../../formats/src/sound/tone.flac"));
    sketch.file("idle.animation.toml", "id = 'idle'\nrepeat = 'loop'\nlength = 1");
    let busy = "body.gravity_scale = 0; colliders.main = {}; animator.autoplay = 'idle'; behaviors.busy = {}";
    let objects = [
        format!("hero: keep_on_scene_load = true; {busy}"),
        format!("guard: position = [200, 0]; joints.leash.other = 'hero'; {busy}"),
        "crate: position = [200, 31]; body = {}; colliders.main = {}".into(),
        "floor: position = [100, 31]; colliders.main.size = [400, 32]".into(),
        "zone: position = [200, 0]; colliders.main.sensor = true".into(),
        "door: behaviors.door = {}".into(),
    ];
    let game = sketch.asset("crumb", "box = {}").scene("a", &objects).game();
    let mut run = Run::start(&game, &Options::default()).unwrap();
    let mut load = |times: u32| {
        for _ in 0..times {
            run.tick(&[]);
            assert_eq!((run.object_count(), run.cues().count(), run.output().count()), (8, 2, 1));
        }
    };
    load(500);
    // A leak of one word a load would be 16,000 bytes.
    let growth = measure(|| load(2000)).bytes_current;
    assert!(growth < 8000, "it has grown by {growth} bytes");
}
