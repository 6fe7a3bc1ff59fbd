//! Keep on scene load.

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::driver::{Driver, ESCAPE, SPACE};

const OBJECTS: &str = r#"
[[objects]]
id = "hero"
asset = "player"

[[objects]]
id = "lamp"
parent = "hero"

[[objects]]
id = "door"
behaviors.door = {}
"#;

/// Counts how often it has started, and hums from then on.
const COUNTER: &str = r#"id = "counter"
variables.count.type = "int"
[nodes]
start = { type = "on_start", then.out = "store" }
old = { type = "get_variable", variable = "count" }
sum = { type = "add", from.a = "old.value", with.b = 1 }
store = { type = "set_variable", variable = "count", from.value = "sum.result", then.out = "hum" }
hum = { type = "play_sound", with.sound = "hum.wav", with.loop = true }
"#;

const DOOR: &str = r#"id = "door"
[nodes]
key = { type = "on_key", key = "space", then.pressed = "load" }
load = { type = "load_scene", with.scene = "cave" }
"#;

fn with_cave(objects: &str) -> Driver {
    let cave = format!("id = \"cave\"\n{objects}");
    let player = "id = \"player\"\nbehaviors.counter = {}";
    let files = [
        ("cave.scene.toml", &*cave),
        ("player.object.toml", player),
        ("counter.graph.toml", COUNTER),
        ("door.graph.toml", DOOR),
    ];
    let mut driver = Driver::with_scene(OBJECTS, &files);
    let format = WavSpec { channels: 1, sample_rate: 8000, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut hum = WavWriter::create(driver.folder().join("hum.wav"), format).unwrap();
    (0..800).for_each(|sample: i16| hum.write_sample(sample % 40 * 100).unwrap());
    hum.finalize().unwrap();
    driver.reopen();
    driver
}

/// Says whether the very voice that hummed before the swap still does.
fn play_and_swap(driver: &mut Driver) -> bool {
    let cues = |driver: &Driver| driver.editor.run().unwrap().cues().collect::<Vec<_>>();
    driver.click("Menu/Play");
    let before = cues(driver);
    driver.press(SPACE);
    assert_eq!((before.len(), driver.text("Hierarchy/Title").as_str()), (1, "Running: cave"));
    cues(driver).iter().any(|cue| cue.voice == before[0].voice && cue.played > before[0].played)
}

#[test]
fn the_switch_is_right_under_enabled_on_an_asset_and_at_the_top_level_only() {
    let mut driver = with_cave("");
    for (path, next) in [
        ("Assets/Object asset/player", "Keep on scene load"),
        ("Hierarchy/hero", "Keep on scene load"),
        ("Hierarchy/lamp", "Runs while paused"),
    ] {
        driver.click(path);
        let mut rows = driver.all("Inspector/*").into_iter().skip_while(|row| row.path != "Inspector/Enabled");
        assert_eq!(rows.nth(1).unwrap().path, format!("Inspector/{next}"));
    }
    assert!(!driver.shows("Inspector/Keep on scene load"));
}

#[test]
fn an_object_that_is_not_kept_goes_with_its_scene() {
    let mut driver = with_cave("");
    assert!(!play_and_swap(&mut driver));
    assert!(!driver.shows("Hierarchy/hero"));
}

#[test]
fn a_kept_object_crosses_the_swap_and_the_stored_project_stays_as_it_was() {
    let mut driver = with_cave("");
    driver.click("Hierarchy/hero");
    driver.click("Inspector/Keep on scene load");
    assert!(driver.shows("Hierarchy/hero/Kept") && !driver.shows("Hierarchy/lamp/Kept"));
    driver.saved("spindle.toml");
    let stored = driver.bytes_on_disk();

    assert!(play_and_swap(&mut driver));
    assert!(driver.shows("Hierarchy/hero/Kept") && driver.shows("Hierarchy/lamp") && !driver.shows("Hierarchy/door"));
    assert_eq!(driver.text("Inspector/counter/count"), "1");

    driver.press(ESCAPE);
    driver.saved("spindle.toml");
    assert_eq!(driver.bytes_on_disk(), stored);
    assert_eq!([driver.text("Hierarchy/Title"), driver.text("Inspector/counter/count")], ["main", "0"]);
}

#[test]
fn the_switch_can_be_set_through_properties_during_the_run() {
    let mut driver = with_cave("");
    driver.click("Assets/Graph/counter");
    driver.add_node("set keep on scene load", [700.0, 100.0]);
    driver.click("Graph/properties-*/with.keep_on_scene_load");
    driver.drag("Graph/hum/then.out", "Graph/properties-*/in");
    assert!(play_and_swap(&mut driver));
    assert!(driver.shows("Hierarchy/hero/Kept"));
    driver.press(ESCAPE);
    assert!(driver.shows("Hierarchy/hero") && !driver.shows("Hierarchy/hero/Kept"));
}

#[test]
fn the_console_says_which_object_a_swap_left_out_and_for_whom() {
    let mut driver = with_cave("[[objects]]\nid = \"double\"\nasset = \"player\"");
    driver.click("Assets/Object asset/player");
    driver.click("Inspector/Keep on scene load");
    assert!(play_and_swap(&mut driver));
    assert!(!driver.shows("Hierarchy/double"));
    assert!(
        matches!(&driver.log()[..], [note] if note.contains("double") && note.contains("hero")),
        "{:?}",
        driver.log()
    );
}
