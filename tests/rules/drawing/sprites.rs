//! Sprites, shapes, and what objects take from those above them.

use spindle_formats::drawing::{Blend, MOST_POINTS};
use spindle_runtime::Paint;

use super::*;

fn sprite(keys: &str) -> Vec<Quad> {
    quads(&play("", &[&format!("it: position = [100, 50]; sprite = {{ image = 'sheet.png', {keys} }}")]))
}

/// Where the top left and the bottom right of what it shows are.
fn span(quad: &Quad) -> [[f32; 2]; 2] {
    [quad.corners[0], quad.corners[3]]
}

#[test]
fn a_sprite_lies_with_its_pivot_at_the_object_and_flips_around_that() {
    for (keys, expected) in [
        ("", [[80.0, 40.0], [120.0, 60.0]]),
        ("pivot = [0, 1]", [[100.0, 30.0], [140.0, 50.0]]),
        ("pivot = [0, 1], flip_x = true", [[100.0, 30.0], [60.0, 50.0]]),
        ("pivot = [0, 1], flip_y = true", [[100.0, 70.0], [140.0, 50.0]]),
        ("size = [10, 0]", [[95.0, 40.0], [105.0, 60.0]]),
    ] {
        assert_eq!(span(&sprite(keys)[0]), expected, "{keys}");
        assert_eq!(span(&sprite(&format!("outline_width = 1, {keys}"))[1]), expected, "outlined, {keys}");
    }
}

#[test]
fn frames_are_cut_from_the_region_with_their_spacing_and_never_from_beyond_the_image() {
    for (keys, expected) in [
        ("region_corner = [4, 2], region_size = [8, 6]", [4, 2, 8, 6]),
        ("region_corner = [30, 0], region_size = [99, 0]", [30, 0, 10, 20]),
        ("region_corner = [99, 99]", [39, 19, 1, 1]),
        (
            "region_corner = [1, 1], region_size = [34, 18], columns = 3, rows = 2, spacing = 2, frame = 5",
            [25, 11, 10, 8],
        ),
        ("columns = 4, rows = 2, frame = -1", [30, 10, 10, 10]),
        ("columns = 8192, spacing = 8192, frame = 7", [0, 0, 40, 20]),
    ] {
        assert_eq!(sprite(keys)[0].source, expected, "{keys}");
    }
}

#[test]
fn a_nine_slice_keeps_its_corners_and_shrinks_them_only_where_it_must() {
    let sliced = |size| {
        sprite(&format!("kind = 'nine_slice', border_top_left = [4, 2], border_bottom_right = [6, 8], size = {size}"))
    };
    let large = sliced("[100, 60]");
    assert_eq!(large.len(), 9);
    assert_eq!((large[0].source, span(&large[0])), ([0, 0, 4, 2], [[50.0, 20.0], [54.0, 22.0]]));
    assert_eq!((large[4].source, span(&large[4])), ([4, 2, 30, 10], [[54.0, 22.0], [144.0, 72.0]]));
    assert_eq!((large[8].source, span(&large[8])), ([34, 12, 6, 8], [[144.0, 72.0], [150.0, 80.0]]));
    let small = Vec::from_iter(sliced("[5, 5]").iter().map(|quad| quad.size().to_array()));
    assert_eq!(small, [[2.0, 1.0], [3.0, 1.0], [2.0, 4.0], [3.0, 4.0]]);
}

#[test]
fn a_tiled_sprite_is_one_quad_however_far_it_goes() {
    let [quad] = sprite("kind = 'tiled', size = [100, 20], scroll = [10, 0]")[..] else { panic!("not one quad") };
    assert_eq!(
        (quad.paint, span(&quad), quad.detail),
        (Paint::Tiled, [[50.0, 40.0], [150.0, 60.0]], [0.75, 0.0, 3.25, 1.0])
    );

    let sky = "sky: position = [0, 50]; sprite = { image = 'sheet.png', kind = 'tiled', endless_x = true }";
    let [quad] = quads(&play("", &[sky, "eye: position = [1e12, 50]; camera = {}"]))[..] else {
        panic!("not one quad")
    };
    assert_eq!((span(&quad), quad.detail), ([[0.0, 40.0], [240.0, 60.0]], [0.0, 0.0, 6.0, 1.0]));
}

#[test]
fn what_a_graph_changes_shows_in_the_next_frame() {
    let script = r##"on_tick(|| {
        if time().ticks == 1 { me.sprite_flip_x = true; me.sprite_tint = "#ff0000"; me.sprite_blend = "add"; }
        if time().ticks == 2 { me.sprite_outline_width = 2; }
        if time().ticks == 3 { me.sprite_image = ""; }
    });"##;
    let mut play = play(script, &["it: sprite.image = 'sheet.png'; behaviors.g = {}"]);
    let quad = after(&mut play, 1)[0];
    assert_eq!((quad.corners[0], quad.color, quad.blend), ([20.0, -10.0], [255, 0, 0, 255], Blend::Add as u8));
    let outlined = after(&mut play, 1);
    assert_eq!(
        (outlined[0].paint, span(&outlined[0]), outlined[1]),
        (Paint::Outline, [[22.0, -12.0], [-22.0, 12.0]], quad)
    );
    assert_eq!(after(&mut play, 1), []);
}

#[test]
fn opacity_and_visibility_hold_for_all_below_and_stop_nothing() {
    let script =
        "on_tick(|| { if time().ticks == 1 { a.visible = false; } else { set_parent(me); } log(me.opacity); });";
    let objects = [
        "top: opacity = 0.5",
        "middle: parent = 'top'; box = {}",
        "low: parent = 'middle'; opacity = 0.5; shape.color = '#ffffff80'; behaviors.g.with.a = 'top'",
    ];
    let mut play = play(script, &objects);
    assert_eq!(opacities(&quads(&play)), [128, 32]);
    assert_eq!(after(&mut play, 1), []);
    assert_eq!(play.ticks(1), ["0.5"]);
    assert_eq!(opacities(&quads(&play)), [64]);
}

#[test]
fn a_shapes_outline_lies_along_its_edge_and_grows_with_it() {
    let quad =
        quads(&play("", &["it: scale = [2, 2]; shape = { size = [20, 10], corner_radius = 3, outline_width = 2 }"]))[0];
    assert_eq!((quad.paint, quad.detail, quad.accent), (Paint::Rectangle, [44.0, 24.0, 8.0, 4.0], [0, 0, 0, 255]));
}

#[test]
fn a_concave_polygon_is_filled_exactly_whichever_way_round_it_goes() {
    for points in
        ["[[0, 0], [30, 0], [30, 30], [15, 10], [0, 30]]", "[[0, 30], [15, 10], [30, 30], [30, 0], [0, 0], [0, 30]]"]
    {
        let all = quads(&play("", &[&format!("it: shape = {{ kind = 'polygon', points = {points} }}")]));
        let area = |quad: &Quad| {
            let [a, b, c, _] = quad.corners.map(glam::Vec2::from);
            (b - a).perp_dot(c - a).abs() / 2.0
        };
        assert_eq!(all.iter().filter(|quad| quad.paint == Paint::Fill).map(area).sum::<f32>(), 600.0);
        assert_eq!(all.iter().filter(|quad| quad.paint == Paint::Fringe).count(), 5);
    }
}

#[test]
fn a_shape_takes_points_up_to_its_limit_from_a_graph_and_from_a_file() {
    for (count, pieces, problems) in [(3, 2, 0), (MOST_POINTS, MOST_POINTS - 1, 0), (MOST_POINTS + 1, 1, 1)] {
        let script = format!(
            "let way: list<vec2>; on_start(|| {{
                for i in 0..{count} {{ list_add(way, make_vec2(i % 100, i % 7)); }}
                set_shape_points(me, way);
            }});"
        );
        let play = play(&script, &["it: shape = { kind = 'line', points = [[0, 0], [9, 9]] }; behaviors.g = {}"]);
        assert_eq!((quads(&play).len(), play.problems().len()), (pieces, problems));
        let stored = sketch("", "", &[format!("it: shape.points = [{}]", "[0, 0], ".repeat(count))]).problems();
        assert_eq!(stored, vec!["error in a.scene.toml: a shape can have 4096 points at most, not 4097"; problems]);
    }
}

#[test]
fn a_filter_for_no_image_is_a_warning() {
    let problems =
        sketch("drawing.filters = { 'shet.png' = 'smooth', 'sheet.png' = 'nearest' }", "", &["it"]).problems();
    assert_eq!(problems, ["warning in spindle.toml: there is no image `shet.png` (did you mean `sheet.png`?)"]);
}

#[test]
fn no_value_of_any_property_gives_a_quad_that_is_not_finite() {
    use spindle_formats::schema::Property;
    use spindle_formats::{Datum, Type};

    let looks =
        "sprite.image = 'sheet.png'; box = {}; shape.outline_width = 1; particles.burst = 3; camera.smoothing = 1";
    let game = sketch("", "", &[format!("top: {looks}"), format!("low: parent = 'top'; {looks}")]).game();
    let numbers = [0.0, -0.0, 1.0, -3.5, 1e-300, 1e30, -1e300, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let (mut picture, mut seen) = (Picture::default(), 0);
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut run = spindle_runtime::Run::start(&game, &Default::default()).unwrap();
        for _ in 0..4 {
            for _ in 0..12 {
                let (property, object) =
                    (*rng.choice(Property::ALL).unwrap(), run.objects().nth(rng.usize(0..2)).unwrap());
                let [x, y] = [0; 2].map(|_| rng.choice(numbers).unwrap());
                let value = match &property.spec().ty {
                    Type::Int => Datum::Int(x as i64),
                    Type::Vec2 => Datum::Vec2([x, y]),
                    Type::Bool => Datum::Bool(rng.u8(0..4) > 0),
                    Type::Choice(choices) => Datum::Text(rng.choice(choices.options).unwrap()),
                    _ => Datum::Float(x),
                };
                run.set_property(object, property, value);
            }
            picture.capture(&run);
            run.tick(&[]);
            for quad in picture.draw(&run, 0.3).quads() {
                assert!(quad.corners.as_flattened().iter().all(|half| half.is_finite()), "seed {seed}: {quad:?}");
                seen += 1;
            }
        }
    }
    assert!(seen > 1000, "only {seen} quads were looked at");
}
