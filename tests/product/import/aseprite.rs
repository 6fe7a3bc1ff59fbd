//! Aseprite sprites: their pixels, tags and slices.

use serde_json::json;
use spindle_test_kit::outside::{Aseprite, BLUE, CLEAR, GREEN, RED};

use crate::folder::Folder;

#[track_caller]
fn sheet(sprite: &Aseprite, said: &[&str]) -> Vec<[u8; 4]> {
    let folder = Folder::with(&[]);
    folder.imports("Hero.ASE", sprite.bytes(), said);
    folder.pixels("images/Hero.png")
}

#[test]
fn visible_layers_are_laid_over_each_other_frame_by_frame() {
    let mut sprite = Aseprite::new([2, 1], 32);
    sprite.layer("back", 0, 0, 255).layer("half", 0, 0, 128).any_layer("photo", [1 | 64, 0, 0, 0], 255);
    sprite.any_layer("sketches", [0, 1, 0, 0], 255).layer("sketch", 1, 0, 255);
    sprite.cel(0, [0, 0], 1, &RED).cel(1, [-1, 0], 3, &[GREEN, BLUE, BLUE].concat()).cel(2, [0, 0], 1, &GREEN);
    sprite.cel(4, [1, 0], 1, &GREEN).frame(100).link(0, 0).cel_at_depth(1, [0, 0], -1, 1, &BLUE);
    let said = ["the layer `photo` is left out", "the layer `sketches` is left out"];
    assert_eq!(sheet(&sprite, &said), [[127, 0, 128, 255], [0, 0, 255, 128], RED, CLEAR]);
}

#[test]
fn a_group_has_an_opacity_only_where_the_file_composes_groups() {
    let mut sprite = Aseprite::new([1, 1], 32);
    sprite.group(0, 100).layer("a", 1, 0, 255).layer("b", 1, 0, 255).cel(1, [0, 0], 1, &RED).cel(2, [0, 0], 1, &BLUE);
    assert_eq!(sheet(&sprite, &[]), [BLUE]);
    sprite.flags |= 2;
    assert_eq!(sheet(&sprite, &[]), [[0, 0, 255, 100]]);
}

#[test]
fn each_blend_mode_mixes_as_its_formula_says() {
    #[rustfmt::skip]
    let expected: [[u8; 3]; 19] = [
        [102, 204, 153], [20, 122, 122], [133, 235, 235], [41, 214, 214], [51, 153, 153], [102, 204, 204], [85, 255, 255],
        [0, 127, 170], [41, 214, 214], [43, 180, 209], [51, 51, 51], [113, 113, 113], [29, 182, 105], [77, 145, 179],
        [62, 164, 113], [90, 192, 243], [153, 255, 255], [0, 0, 51], [128, 191, 255],
    ];
    let mut sprite = Aseprite::new([19, 1], 32);
    sprite.layer("back", 0, 0, 255).cel(0, [0, 0], 19, &[51, 153, 204, 255].repeat(19));
    for mode in 0..19 {
        sprite.layer("front", 0, mode, 255).cel(mode + 1, [mode as i16, 0], 1, &[102, 204, 153, 255]);
    }
    for (mode, (pixel, expected)) in sheet(&sprite, &[]).into_iter().zip(expected).enumerate() {
        assert!(
            pixel.iter().zip(expected).all(|(got, wanted)| got.abs_diff(wanted) <= 1),
            "mode {mode} gives {pixel:?}"
        );
    }
}

#[test]
fn gray_and_indexed_pixels_get_their_colors() {
    let mut gray = Aseprite::new([1, 1], 16);
    assert_eq!(sheet(gray.layer("a", 0, 0, 255).cel(0, [0, 0], 1, &[9, 200]), &[]), [[9, 9, 9, 200]]);
    let mut indexed = Aseprite::new([3, 1], 8);
    indexed.palette(0, &[[GREEN, RED]; 150].concat()).any_layer("back", [1 | 8, 0, 0, 0], 255).layer("a", 0, 0, 255);
    indexed.cel(0, [0, 0], 1, &[0]).cel(1, [0, 0], 3, &[0, 0, 1]).frame(100).palette(1, &[BLUE]).link(1, 0);
    let clear = [0, 255, 0, 0];
    assert_eq!(sheet(&indexed, &[]), [GREEN, clear, RED, clear, clear, BLUE]);
}

#[test]
fn the_tiles_of_a_tile_layer_are_flipped_as_their_cells_say() {
    let mut sprite = Aseprite::new([10, 2], 32);
    sprite.tile_layer([2, 2], &[BLUE, BLUE, BLUE, BLUE, RED, GREEN, BLUE, CLEAR].concat());
    sprite.tiles(0, 5, &[1, 0x8000_0001, 0x4000_0001, 0x2000_0001, 0]);
    let top = [RED, GREEN, GREEN, RED, BLUE, CLEAR, RED, BLUE, CLEAR, CLEAR];
    assert_eq!(sheet(&sprite, &[])[..10], top);
}

#[test]
fn a_tag_is_a_clip_with_its_direction_durations_and_repeats() {
    let (folder, mut sprite) = (Folder::with(&[]), Aseprite::new([1, 1], 32));
    let tags = [
        ("run", [0, 2], 0, 0),
        ("Idle", [1, 2], 1, 2),
        ("sway", [0, 2], 2, 0),
        ("sway", [0, 2], 3, 2),
        ("one", [1, 1], 2, 0),
    ];
    sprite.layer("a", 0, 0, 255).user_data("to do").tags(&tags).frame(100).cel(0, [0, 0], 1, &RED).user_data("step");
    let json = folder.imports("hero.aseprite", sprite.frame(100).frame(70).bytes(), &["its user data is left out"]);
    assert_eq!(
        json!(["kind", "width", "height", "frames", "tags"].map(|key| &json[key])),
        json!(["aseprite", 1, 1, 4, 5])
    );
    let clip = |tag: &str, key| folder.at(&format!("animations/hero-{tag}.animation.toml"), key);
    for (tag, frames, repeat) in [
        ("run", "[0, 1, 2]", "'loop'"),
        ("idle", "[2, 1, 2, 1]", ""),
        ("sway", "[0, 1, 2, 1]", "'loop'"),
        ("sway-2", "[2, 1, 0, 1, 2]", ""),
        ("one", "[1]", "'loop'"),
    ] {
        assert_eq!(
            [clip(tag, "clip.frames"), clip(tag, "repeat"), clip(tag, "clip.frames_per_second")],
            [frames, repeat, "10"]
        );
    }
    assert_eq!(clip("idle", "markers"), "[{ time = 0.1, name = 'step' }, { time = 0.3, name = 'step' }]");
    let object =
        "{ id = 'hero', sprite = { image = 'images/hero.png', columns = 4 }, animator = { autoplay = 'hero-idle' } }";
    assert_eq!(folder.at("objects/hero.object.toml", ""), object);
}

#[test]
fn a_slice_is_an_object_and_gives_the_sprite_its_pivot_and_shapes() {
    let (folder, mut sprite) = (Folder::with(&[]), Aseprite::new([16, 16], 32));
    sprite.slice("Panel", [2, 2, 10, 8], Some([1, 2, 6, 2]), None).slice("body", [4, 8, 8, 8], None, Some([4, 8]));
    sprite.slice("Hitbox", [0, 0, 4, 4], None, None);
    folder.imports("ui.ase", sprite.slice("far", [20, 0, 1, 1], None, None).bytes(), &["the slice `far` is left out"]);
    let keys = ["kind", "region_corner", "region_size", "border_top_left", "border_bottom_right"];
    let panel = keys.map(|key| folder.at("objects/ui-panel.object.toml", &format!("sprite.{key}")));
    assert_eq!(panel, ["'nine_slice'", "[2, 2]", "[10, 8]", "[1, 2]", "[3, 4]"]);
    assert_eq!(folder.at("objects/ui.object.toml", "hitbox"), "{ size = [4, 4], offset = [-6, -14] }");
    let whole = ["sprite.pivot", "colliders"].map(|key| folder.at("objects/ui.object.toml", key));
    assert_eq!(whole, ["[0.5, 1]", "{ body = { size = [8, 8], offset = [0, -4], enabled = false } }"]);
}

#[test]
fn a_damaged_or_oversized_sprite_is_refused() {
    let folder = Folder::with(&[]);
    let mut whole = Aseprite::new([1, 1], 32).layer("ink", 0, 0, 255).cel(0, [0, 0], 1, &RED).bytes();
    folder.refuses("a.ase", &whole[..100], &["a.ase: this is no Aseprite file"]);
    folder.refuses("a.ase", &whole[..whole.len() - 1], &["frame 1 of this sprite is damaged or cut short"]);
    *whole.last_mut().unwrap() ^= 1;
    folder.refuses("a.ase", whole, &["in frame 1, the layer `ink` has damaged pixels"]);
    folder.refuses("a.ase", Aseprite::new([8193, 1], 32).bytes(), &["8193 × 1 pixels"]);
    folder.refuses(
        "a.ase",
        Aseprite::new([5000, 5000], 32).frame(1).bytes(),
        &["a sheet holds 1 frames of 5000 × 5000"],
    );
    let mut long = Aseprite::new([1, 1], 32);
    (1..8192).for_each(|_| _ = long.frame(1));
    assert_eq!(folder.imports("long.ase", long.bytes(), &[])["frames"], 8192);
    folder.refuses("long.ase", long.frame(1).bytes(), &["a sheet holds 8192 frames"]);
}
