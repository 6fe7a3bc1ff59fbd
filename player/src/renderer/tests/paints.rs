//! Shapes, outlines, blend modes, clips, covers and scaling.

use std::f64::consts::PI;

use spindle_formats::drawing::{Blend, Scaling};
use spindle_runtime::{Pen, Style};

use super::*;

const GLASS: Color = Color([255, 255, 255, 128]);

fn area(x: f64, y: f64, width: f64, height: f64) -> Area {
    Area::sized(dvec2(x, y), dvec2(width, height))
}

#[test]
fn a_shape_covers_its_area_once_with_a_soft_edge_in_any_window() {
    const BENT: [DVec2; 3] = [dvec2(-20.0, -20.0), dvec2(20.0, -20.0), dvec2(20.0, 20.0)];
    const ARROW: [DVec2; 5] =
        [dvec2(-20.0, -20.0), dvec2(20.0, -20.0), dvec2(20.0, 20.0), DVec2::ZERO, dvec2(-20.0, 20.0)];
    // With how much they cover, and how long their edge is if that lies half a pixel further out.
    type Shape = (fn(&mut Pen), f64, f64);
    let shapes: [Shape; 5] = [
        (|pen| pen.ellipse(area(-25.0, -10.0, 50.0, 20.0), Style::filled(GLASS)), PI * 250.0, 0.0),
        (
            |pen| pen.rectangle(area(-20.0, -10.0, 40.0, 20.0), 8.0, Style::filled(GLASS)),
            800.0 - (4.0 - PI) * 64.0,
            0.0,
        ),
        (
            |pen| {
                pen.ellipse(
                    area(-20.0, -20.0, 40.0, 40.0),
                    Style { fill: Color::CLEAR, border: GLASS, border_width: 5.0 },
                )
            },
            PI * 175.0,
            0.0,
        ),
        (|pen| pen.line(BENT.into_iter(), false, 8.0, GLASS), 640.0 - 16.0 + PI * 20.0, 0.0),
        (|pen| pen.polygon(ARROW.into_iter(), GLASS), 1200.0, 176.6),
    ];
    for open in [Window::offscreen, || Window::offscreen_with(&[EMBEDDED_GL])] {
        let mut studio = Studio::with_window([80.0, 80.0], open);
        for (index, (draw, expected, edge)) in shapes.into_iter().enumerate() {
            for (scale, mirror) in [(1, 1.0), (3, -1.0)] {
                studio.list = DrawList::new(studio.list.size);
                let transform = at(40.3, 39.6) * DAffine2::from_angle(0.4) * DAffine2::from_scale(dvec2(mirror, 1.0));
                draw(&mut studio.list.pen().within(transform));
                let picture = studio.draw_at([80 * scale; 2]);
                let count =
                    |range: std::ops::RangeInclusive<u8>| picture.pixels().filter(|it| range.contains(&it[0])).count();
                let covered =
                    picture.pixels().map(|pixel| f64::from(pixel[0]) / 128.0).sum::<f64>() / f64::from(scale * scale);
                let expected = expected + edge / 2.0 / f64::from(scale);
                assert!((covered / expected - 1.0).abs() < 0.01, "shape {index} covers {covered}, not {expected}");
                // A polygon's soft edge rather overlaps its inside in the odd pixel than leaves a hole.
                assert!(
                    count(20..=108) > 50 && count(130..=255) <= edge as usize / 40,
                    "shape {index}: {} are drawn twice",
                    count(130..=255)
                );
            }
        }
    }
}

#[test]
fn shapes_share_a_draw_call_with_small_things_and_not_with_a_background() {
    for (background, calls) in [(4.0, 1), (100.0, 2)] {
        let mut studio = Studio::new([100.0, 100.0]);
        studio.add(at(50.0, 50.0), BLUE, square(background));
        for x in (0..25).map(|column| f64::from(column) * 4.0) {
            studio.list.pen().ellipse(area(x, 0.0, 4.0, 4.0), Style::filled(Color(RED)));
            studio.add(at(x, 10.0), GREEN, square(2.0));
        }
        let picture = studio.draw();
        assert_eq!(
            ([(50, 50), (98, 2), (96, 10)].map(|it| picture[it].0), studio.renderer.draw_calls()),
            ([BLUE, RED, GREEN], calls)
        );
    }
}

#[test]
fn an_image_at_a_quarter_of_its_size_shows_the_mean_of_its_pixels() {
    let mut studio = Studio::new([2.0, 1.0]);
    let image = studio.image([8, 4], |x, _| if x % 4 == 0 { WHITE } else { BLACK });
    studio.add(at(1.0, 0.5) * scaled(0.25), WHITE, image);
    assert!(studio.draw().pixels().all(|pixel| pixel[0].abs_diff(64) <= 1));
}

#[test]
fn an_upright_rectangle_and_its_border_lie_on_whole_pixels() {
    let mut studio = Studio::new([6.0, 5.0]);
    let style = Style { fill: Color(RED), border: Color(GREEN), border_width: 1.2 };
    studio.list.pen().rectangle(area(0.7, 0.6, 4.1, 3.2), 0.0, style);
    assert_eq!(spell(&studio.draw()), ["......", ".gggg.", ".grrg.", ".gggg.", "......"]);
}

#[test]
fn an_outline_goes_around_what_a_frame_shows_and_not_its_neighbors() {
    let mut studio = Studio::new([5.0, 4.0]);
    studio.image([6, 2], |x, y| if x > 2 || (x, y) == (0, 0) || (x, y) == (2, 1) { RED } else { [0; 4] });
    let (frame, place) = (Frame { image: 0, corner: [0; 2], size: [3, 2] }, area(1.0, 1.0, 3.0, 2.0));
    studio.list.pen().outline(frame, place, 1.0, Color(GREEN));
    studio.list.pen().image(frame, place, Color::WHITE);
    assert_eq!(spell(&studio.draw()), [".g...", "grgg.", ".ggrg", "...g."]);
}

#[test]
fn each_blend_mode_mixes_as_its_name_says_and_adding_takes_no_call_of_its_own() {
    for (blend, expected, calls) in [
        (Blend::Normal, [150, 100, 50], 1),
        (Blend::Add, [250, 200, 100], 1),
        (Blend::Multiply, [139, 100, 50], 2),
        (Blend::Screen, [211, 200, 100], 2),
    ] {
        let mut studio = Studio::new([1.0, 1.0]);
        studio.add(at(0.5, 0.5), [200, 200, 100, 255], square(1.0));
        studio.list.pen().blended(blend).fill(area(0.0, 0.0, 1.0, 1.0), Color([100, 0, 0, 128]));
        let found = studio.draw()[(0, 0)].0;
        assert!(found.iter().zip(expected).all(|(found, wanted)| found.abs_diff(wanted) <= 1), "{blend:?}: {found:?}");
        assert_eq!((found[3], studio.renderer.draw_calls()), (255, calls));
    }
}

#[test]
fn a_clip_holds_within_another_and_ends_with_its_drawing_in_a_window_too() {
    let mut studio = Studio::new([4.0, 3.0]);
    let all = area(0.0, 0.0, 4.0, 3.0);
    studio.list.pen().clipped(area(1.0, 0.0, 9.0, 2.0), |pen| {
        pen.fill(all, Color(RED));
        pen.clipped(area(0.0, 1.0, 2.0, 9.0), |pen| pen.fill(all, Color(GREEN)));
        pen.fill(area(3.0, 0.0, 1.0, 3.0), Color(BLUE));
    });
    studio.add(at(0.5, 2.5), WHITE, square(1.0));
    assert_eq!(spell(&studio.draw()), [".rrb", ".grb", "w..."]);
    let canvas = Canvas::new(studio.window.gl(), [4, 3]).unwrap();
    canvas.bound(|| studio.renderer.draw(&studio.list, &studio.pack, [4, 3]));
    assert_eq!(spell(&canvas.pixels()), ["w...", ".grb", ".rrb"]);
}

#[test]
fn a_wipe_covers_its_stripe_of_the_screen() {
    let mut studio = Studio::new([4.0, 2.0]);
    studio.list.wipe(Color(RED), DVec2::NEG_X, [0.0, 0.75]);
    studio.list.wipe(Color(BLUE), DVec2::Y, [0.5, 1.0]);
    assert_eq!(spell(&studio.draw()), [".rrr", "bbbb"]);
}

#[test]
fn filling_cuts_off_and_whole_pixels_leave_bars() {
    for (scaling, expected) in
        [(Scaling::Fill, ["rrrggg"; 5]), (Scaling::WholePixels, ["......", "......", ".rrgg.", "......", "......"])]
    {
        let mut studio = Studio::new([4.0, 1.0]);
        let image = studio.image([2, 1], four_colors);
        studio.add(at(2.0, 0.5) * scaled(2.0), WHITE, image);
        studio.list.scaling = scaling;
        assert_eq!(spell(&studio.draw_at([6, 5])), expected);
    }
}

#[test]
fn the_atlas_grows_until_a_frame_is_one_draw_call() {
    let mut studio = Studio::new([3.0, 1.0]);
    for (column, color) in [0.5, 1.5, 2.5].into_iter().zip([RED, GREEN, BLUE]) {
        let size = if color == GREEN { [1, 2048] } else { [2048, 1] };
        let image = studio.image(size, |_, _| color);
        studio.add(at(column, 0.5) * DAffine2::from_scale(1.0 / UVec2::from(size).as_dvec2()), WHITE, image);
    }
    let calls = [(); 4].map(|()| (spell(&studio.draw()).concat(), studio.renderer.draw_calls()));
    assert!(calls.iter().all(|(row, _)| row == "rgb") && calls[0].1 > 1 && calls[3].1 == 1, "{calls:?}");
}
