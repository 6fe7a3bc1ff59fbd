//! From a text to an asset.

use super::starting_with;

#[test]
fn a_text_finds_only_an_asset_of_its_own_kind() {
    let finders = ["find_scene(id)", "find_asset(id)", "find_image(id)", "find_sound(id)", "find_animation(id)"];
    let holes = finders.map(|call| format!("{{{call}}}{{select({call}.found, 1, 0)}}")).join(" ");
    let mut sketch =
        starting_with(&format!(r#"for id in text_split("a orc i.png s.flac walk A") {{ log("{holes}"); }}"#));
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(1, 1).write_to(&mut png, image::ImageFormat::Png).unwrap();
    sketch.media("i.png", png.get_ref()).media("s.flac", include_bytes!("../../../formats/src/sound/tone.flac"));
    let mut play = sketch.asset("orc", "").file("walk.animation.toml", "id = 'walk'\nlength = 1").play();
    let expected = ["a1 0 0 0 0", "0 orc1 0 0 0", "0 0 i.png1 0 0", "0 0 0 s.flac1 0", "0 0 0 0 walk1", "0 0 0 0 0"];
    assert_eq!(play.ticks(0), expected);
    assert_eq!(play.problems(), [""; 0]);
}

#[test]
fn what_is_found_can_be_loaded_and_spawned() {
    let mut sketch =
        starting_with(r#"log(spawn(find_asset("orc-{1 + 1}"))); load_scene(find_scene("level-{1 + 2}"));"#);
    let mut play = sketch.asset("orc-2", "name = 'Orc'").scene("level-3", &["door"]).play();
    assert_eq!(play.ticks(1), ["Orc"]);
    assert_eq!(play.names(), ["door"]);
}

#[test]
fn a_choice_among_written_ids_is_a_reference_and_one_with_any_other_text_is_not() {
    let game = |choice: &str| {
        let mut sketch = spindle_test_kit::Sketch::new();
        let script = format!("let name: text; on_start(|| for i in 0..3 {{ log(spawn(asset = {choice})); }});");
        sketch.asset("a", "").asset("b", "").asset("c", "").graph("g", &script);
        sketch.scene("s", &["x: behaviors.g = {}"]);
        sketch
    };
    assert_eq!(game(r#"select(i == 0, "a", select(i == 1, "b", "c"))"#).play().ticks(0), ["a", "b", "c"]);
    assert!(game(r#"select(i == 0, "a", "d")"#).problems()[0].contains("`d`"));
    assert!(game(r#"select(i == 0, "a", name)"#).problems()[0].contains("this wire carries text"));
}
