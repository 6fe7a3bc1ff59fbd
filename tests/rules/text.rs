//! Text: how it is shaped, broken and aligned, as its glyphs in the draw list show.

use glam::Vec2;
use spindle_runtime::{BUILT_IN_FONT, Paint, Picture, Quad};
use spindle_test_kit::{Play, Sketch};

const MEASURE: &str =
    r#"on_start(|| { let lines = measure_text().lines; let all = measure_text().characters; log("{lines} {all}"); });"#;

/// A project with two fonts, of which only the second has Hebrew.
fn sketch(script: &str, text: &str, keys: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.media("mono.ttf", dejavu::sans_mono::regular()).media("sans.ttf", dejavu::sans::regular());
    sketch.graph("g", script);
    sketch.scene("a", &[format!("t: position = [400, 200]; behaviors.g = {{}}; text.text = \"{text}\"; {keys}")]);
    sketch
}

fn glyphs_of(play: &Play) -> Vec<Quad> {
    Picture::default().draw(&play.run, 1.0).quads().filter(|quad| quad.paint == Paint::Glyph).copied().collect()
}

/// From the top left, line by line.
fn glyphs(text: &str, keys: &str) -> Vec<Quad> {
    let mut glyphs = glyphs_of(&sketch("", text, keys).play());
    glyphs
        .sort_by_key(|glyph| origin(glyph).as_ivec2().to_array().map(i64::from).into_iter().rev().collect::<Vec<_>>());
    glyphs
}

fn origin(glyph: &Quad) -> Vec2 {
    Vec2::from(glyph.corners[0]) - Vec2::new(400.0, 200.0)
}

fn ids(text: &str) -> Vec<u16> {
    glyphs(text, "text.font = 'sans.ttf'").iter().map(|glyph| glyph.source[0]).collect()
}

fn measured(text: &str, keys: &str) -> String {
    sketch(MEASURE, text, keys).play().ticks(0).remove(0)
}

#[test]
fn the_built_in_font_has_latin_greek_and_cyrillic() {
    let glyphs = glyphs("ÅßőłΩάЖїё", "");
    assert!(glyphs.len() == 9 && glyphs.iter().all(|glyph| glyph.image == BUILT_IN_FONT && glyph.source[0] != 0));
}

#[test]
fn what_a_font_lacks_is_taken_from_the_projects_others() {
    let fonts = |keys| glyphs("aש♠", keys).iter().map(|glyph| glyph.image).collect::<Vec<_>>();
    assert_eq!([fonts(""), fonts("text.font = 'mono.ttf'")], [[BUILT_IN_FONT, 1, 0], [0, 1, 0]]);
}

#[test]
fn a_text_without_a_font_has_the_projects_and_one_that_is_missing_is_a_warning() {
    let mut sketch = sketch("", "a", "");
    assert_eq!(glyphs_of(&sketch.settings("text.font = 'sans.ttf'").play())[0].image, 1);
    let problems = sketch.settings("text.font = 'sams.ttf'").problems();
    assert_eq!(problems, ["warning in spindle.toml: there is no font `sams.ttf` (did you mean `sans.ttf`?)"]);
    assert_eq!(glyphs_of(&sketch.play())[0].image, BUILT_IN_FONT);
}

#[test]
fn hebrew_runs_from_right_to_left_around_its_numbers_and_arabic_letters_join() {
    let alone = |letters: &str| letters.chars().map(|letter| ids(&letter.to_string())[0]).collect::<Vec<_>>();
    assert_eq!(ids("אב12ג"), alone("ג12בא"));
    assert_eq!(ids("aאבb"), alone("aבאb"));
    let (joined, isolated) = (ids("ببب"), ids("ب")[0]);
    assert!(joined.len() == 3 && !joined.contains(&isolated) && joined[0] != joined[1] && joined[1] != joined[2]);
}

#[test]
fn lines_are_broken_between_words_and_within_one_that_is_too_long() {
    assert_eq!(measured("one two three", ""), "1 13");
    assert_eq!(measured("one two three", "text.width = 100"), "2 13");
    assert_eq!(measured("mmmmmm", "text.width = 50"), "3 6");
    assert_eq!(measured(r"a\r\nש\u2029b\u001cש\n", ""), "5 8");
    assert_eq!(measured("", "text.width = 1"), "1 0");
    let lines = glyphs("one two three", "text.width = 100; text.align = 'left'");
    assert!(lines.iter().all(|glyph| (0.0..100.0).contains(&origin(glyph).x)));
}

#[test]
fn each_line_is_aligned_and_so_are_all_together() {
    let at = |keys| glyphs(r"ii\nm", keys).iter().map(origin).collect::<Vec<_>>();
    let top_left = at("text.align = 'left'; text.vertical_align = 'top'");
    assert!(top_left[0].x == 0.0 && top_left[2].x == 0.0 && (18.0..26.0).contains(&top_left[0].y), "{top_left:?}");
    let bottom_right = at("text.align = 'right'; text.vertical_align = 'bottom'; text.line_spacing = 2");
    assert!(bottom_right[2].x < bottom_right[0].x && (-8.0..0.0).contains(&bottom_right[2].y), "{bottom_right:?}");
    let pitch = |origins: &[Vec2]| origins[2].y - origins[0].y;
    assert!((pitch(&bottom_right) - 2.0 * pitch(&top_left)).abs() <= 1.0);
}

#[test]
fn a_typewriter_shows_whole_characters_where_they_will_stay() {
    let (text, keys) = (r"some wo\u0363rds to wrap", "text.width = 160; text.font = 'sans.ttf'");
    let mut play = sketch("on_tick(|| me.text_visible_characters += 1);", text, keys).play();
    let all = glyphs_of(&play);
    let shown: Vec<_> = (0..19).map(|_| (play.ticks(1), glyphs_of(&play)).1).collect();
    assert!(shown.iter().all(|shown| all.starts_with(shown)));
    assert_eq!([0, 1, 6, 7, 18].map(|count| shown[count].len()), [0, 1, 6, 8, all.len()]);
    assert_eq!(measured(text, keys), "2 18");
}

#[test]
fn outlines_lie_behind_all_letters() {
    let glyphs = glyphs_of(&sketch("", "ab", "text.outline_width = 3").play());
    let (outline, letter) = ((0.125, [0, 0, 0, 255]), (0.0, [255; 4]));
    assert_eq!(
        glyphs.iter().map(|it| (it.detail[0], it.color)).collect::<Vec<_>>(),
        [outline, outline, letter, letter]
    );
}

#[test]
fn only_the_first_32_kib_of_a_text_are_laid_out() {
    let characters = |bytes: usize| measured(&format!("{}é", &"a ".repeat(16_384)[..bytes - 2]), "");
    assert_eq!([characters(32_768), characters(32_769)], ["1 32767"; 2]);
}

#[test]
fn any_text_in_any_room_is_laid_out_and_every_character_is_reached() {
    let pieces = [
        "a", " ", "ש", "ب", "\\n", "\\r", "\\t", "\\u0301", "\\u200d", "\\u202e", "\\u2067", "\\u0085", "🚀", "漢",
        "fi", "\\u0000",
    ];
    let mut rng = fastrand::Rng::with_seed(5);
    let objects = (0..300).map(|index| {
        let text: String = (0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        format!(
            "t{index}: behaviors.g = {{}}; position = [400, 200]; text = {{ text = \"{text}\", width = {} }}",
            rng.u8(..60)
        )
    });
    let mut sketch = sketch("on_tick(|| me.text_visible_characters = measure_text().characters);", "", "");
    let mut play = sketch.scene("a", &objects.collect::<Vec<_>>()).play();
    let all = glyphs_of(&play);
    play.ticks(1);
    assert!(all.len() > 1000 && glyphs_of(&play) == all);
}
