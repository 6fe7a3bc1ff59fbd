//! Y sorting and parallax, and that the frame follows the world through all that can happen to it.

use glam::Vec2;
use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_runtime::{Options, Run, View};

use super::*;

const LAYERS: &str = "drawing.layers = [{ id = 'far', parallax = [0.5, 0] }, { id = 'default', y_sort = true }]";

/// Each is a box that is as wide as its place in the list.
fn boxes(objects: &[impl AsRef<str>]) -> Vec<String> {
    objects
        .iter()
        .zip(1..)
        .map(|(keys, width)| format!("b{width}: box.size = [{width}, 1]; {}", keys.as_ref()))
        .collect()
}

fn widths(quads: &[Quad]) -> Vec<u32> {
    quads.iter().map(|quad| quad.size().x.round() as u32).collect()
}

#[test]
fn with_y_sorting_z_decides_and_then_y_and_then_world_order() {
    let objects = [
        "position = [0, 9]",
        "position = [0, 1]; z = 1",
        "position = [0, 5]",
        "position = [0, 5]",
        "position = [0, 4.9]",
    ];
    assert_eq!(widths(&quads(&sketch(LAYERS, "", &boxes(&objects)).play())), [5, 3, 4, 1, 2]);
    assert_eq!(widths(&quads(&sketch("", "", &boxes(&objects)).play())), [1, 3, 4, 5, 2]);
}

#[test]
fn children_are_sorted_with_their_parent_unless_it_sorts_them_or_is_on_another_layer() {
    for (parent, expected) in [("", [3, 1, 2]), ("sort_children = true", [2, 3, 1]), ("layer = 'far'", [1, 2, 3])] {
        let parent = format!("position = [0, 50]; {parent}");
        let objects = [&parent, "parent = 'b1'; position = [0, -20]; layer = 'default'", "position = [0, 40]"];
        assert_eq!(widths(&quads(&sketch(LAYERS, "", &boxes(&objects)).play())), expected, "{parent}");
    }
}

#[test]
fn a_layer_shows_as_much_of_the_cameras_way_as_its_parallax_says() {
    let objects = [
        "position = [100, 50]; layer = 'far'",
        "position = [100, 50]",
        "position = [9, 9]; layer = 'far'; on_screen = true",
    ];
    let seen_from = |eye: &str| {
        centers(&quads(
            &sketch(LAYERS, "", &[boxes(&objects), vec![format!("eye: camera = {{}}; position = {eye}")]].concat())
                .play(),
        ))
    };
    assert_eq!(seen_from("[100, 50]"), [[100.0, 50.0], [100.0, 50.0], [9.0, 9.0]]);
    assert_eq!(seen_from("[140, 70]"), [[80.0, 50.0], [60.0, 30.0], [9.0, 9.0]]);
}

#[test]
fn a_frame_shows_just_what_the_objects_themselves_say_whatever_has_happened_to_them() {
    let script = r#"on_tick(|| {
        let roll = random_int(0, 40);
        if roll == 0 { destroy(me); }
        if roll == 1 { a = spawn("thing", [50, 50]); a.box_size = make_vec2(random_int(30, 90), 1); }
        if roll == 2 { set_parent(me, a); }
        if roll == 3 { set_parent(me); }
        if roll == 4 { a.enabled = !a.enabled; }
        if roll == 5 { me.visible = !me.visible; }
        if roll == 6 { me.z = random_int(-1, 1); }
        if roll == 7 { me.layer = "far"; }
        if roll == 8 { me.world_position = make_vec2(50, random_int(20, 80)); }
        if roll == 9 { me.sort_children = true; me.keep_on_scene_load = true; }
        if time().ticks % 25 == 0 { load_scene("a"); }
    });"#;
    let objects = Vec::from_iter((0..20).map(|it| format!("behaviors.g.with.a = 'b{}'", it * 7 % 20 + 1)));
    let game = sketch(LAYERS, script, &boxes(&objects)).asset("thing", "box = {}; behaviors.g = {}").game();
    for seed in 0..4 {
        let mut run = Run::start(&game, &Options { seed, ..Default::default() }).unwrap();
        let mut picture = Picture::default();
        for tick in 0..80 {
            run.tick(&[]);
            let is_shown = |key| {
                let mut lineage = std::iter::successors(run.object(key), |it| run.object(it.parent()?));
                lineage.all(|it| {
                    [Property::Enabled, Property::Visible].map(|key| it.get(key)) == [Some(Datum::Bool(true)); 2]
                })
            };
            let mut shown =
                Vec::from_iter(run.objects().filter(|&key| is_shown(key)).filter_map(|key| run.object(key)));
            shown.sort_by_key(|object| object.depth());
            let expected =
                shown.iter().map(|it| (it.extent().unwrap().size().x as f32, it.transform().translation.as_vec2()));
            let view = View { center: Vec2::splat(2000.0), zoom: 1.0, size: Vec2::splat(1e4) };
            let drawn = picture.draw_from(&run, view).quads().map(|quad| (quad.size().x, quad.center() - 3000.0));
            assert_eq!(Vec::from_iter(drawn), Vec::from_iter(expected), "seed {seed}, tick {tick}");
        }
    }
}
