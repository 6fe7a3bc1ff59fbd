//! That tiles leave no gap, do not overlap and show nothing of their neighbors in the sheet.

use spindle_formats::drawing::{Filter, Scaling};
use spindle_runtime::{Borders, Flips};

use super::*;

const FILTERS: [Filter; 3] = [Filter::Crisp, Filter::Nearest, Filter::Smooth];
/// Half clear, so that a pixel which is drawn twice shows as well as one which is not drawn.
const GLASS: [u8; 4] = [0, 255, 0, 128];

/// A frame of glass, 8 pixels wide, with red all around it.
fn pane(studio: &mut Studio) -> Frame {
    studio.image([24, 24], |x, y| if x / 8 == 1 && y / 8 == 1 { GLASS } else { RED });
    Frame { image: 0, corner: [8; 2], size: [8; 2] }
}

/// A camera over a screen of 48 by 32 pixels, often at just the places where rounding could go either way.
fn camera(rng: &mut fastrand::Rng) -> DAffine2 {
    let zoom = [1.0, 2.0, 3.0, 0.5, 0.1 + rng.f64(), 1.0 + 9.0 * rng.f64(), 1.1][rng.usize(..7)];
    let angle = [0.0, 0.0, 0.0, 1e-7, rng.f64() * 7.0][rng.usize(..5)];
    let far = rng.choice([0.0, 1e6]).unwrap();
    let center = DVec2::from([0; 2].map(|_| far + [rng.f64() * 8.0, 0.5 / zoom, 0.25, 0.0][rng.usize(..4)]));
    at(24.0, 16.0) * DAffine2::from_angle(angle) * scaled(zoom) * DAffine2::from_translation(-center)
}

/// Has `cover` draw over all of the screen through many cameras, filters and windows, and expects one even color.
fn is_even(cover: impl Fn(&mut spindle_runtime::Pen, Frame, &mut fastrand::Rng)) {
    let mut studio = Studio::new([48.0, 32.0]);
    let frame = pane(&mut studio);
    for seed in 0..240 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        studio.pack.settings.filter = FILTERS[seed as usize % 3];
        studio.list = DrawList::new(studio.list.size);
        studio.list.scaling = Scaling::Fill;
        cover(&mut studio.list.pen().within(camera(rng)), frame, rng);
        let picture = studio.draw_at(rng.choice([[48, 32], [96, 64], [67, 45]]).unwrap());
        let odd = picture.enumerate_pixels().find(|(.., pixel)| pixel.0 != [0, 128, 0, 255]);
        assert_eq!(odd, None, "seed {seed}");
    }
}

#[test]
fn tiles_show_no_seam_and_no_bleeding_at_any_zoom_place_turn_or_filter() {
    is_even(|pen, frame, rng| {
        let Area { min, max } = pen.visible().unwrap();
        let [min, max] = [min, max].map(|corner| (corner / 8.0).floor().as_ivec2());
        for (column, row) in (min.y..=max.y).flat_map(|row| (min.x..=max.x).map(move |column| (column, row))) {
            let area = Area::sized(dvec2(column.into(), row.into()) * 8.0, DVec2::splat(8.0));
            pen.tile(frame, area, Flips { x: rng.bool(), y: rng.bool(), diagonal: rng.bool() }, Color::WHITE);
        }
    });
}

#[test]
fn neither_does_a_tiled_sprite_or_a_nine_slice() {
    is_even(|pen, frame, rng| {
        let area = pen.visible().unwrap().grown(DVec2::ONE);
        if rng.bool() {
            pen.tiled(frame, area, DVec2::splat(rng.f64()), Color::WHITE);
        } else {
            pen.nine_slice(
                frame,
                Borders { top_left: DVec2::splat(3.0), bottom_right: dvec2(2.0, 4.0) },
                area,
                Color::WHITE,
            );
        }
    });
}

#[test]
fn a_tile_is_mirrored_across_its_diagonal_before_it_is_along_x_and_y() {
    let mut studio = Studio::new([8.0, 2.0]);
    studio.image([2, 2], four_colors);
    for (column, [x, y, diagonal]) in
        (0..).zip([[true, false, false], [false, true, false], [false, false, true], [true, false, true]])
    {
        let area = Area::sized(dvec2(f64::from(column) * 2.0, 0.0), DVec2::splat(2.0));
        studio.list.pen().tile(Frame::whole(0, [2, 2]), area, Flips { x, y, diagonal }, Color::WHITE);
    }
    assert_eq!(spell(&studio.draw()), ["grbwrbbr", "wbrggwwg"]);
}

#[test]
fn a_pattern_stays_crisp_wherever_it_is_scrolled_to() {
    for (origin, expected) in [(0.0, "rgrgr"), (0.3, "rgrgr"), (0.8, "grgrg"), (-1e9 - 1.0, "grgrg")] {
        let mut studio = Studio::new([5.0, 1.0]);
        studio.image([2, 1], four_colors);
        let area = Area::sized(DVec2::ZERO, dvec2(5.0, 1.0));
        studio.list.pen().tiled(Frame::whole(0, [2, 1]), area, dvec2(origin, 0.0), Color::WHITE);
        assert_eq!(spell(&studio.draw()), [expected], "{origin}");
    }
}

#[test]
fn each_filter_blends_as_much_as_it_says_and_an_image_can_have_its_own() {
    for (filter, expected) in FILTERS.into_iter().zip(["rrrr?gggg", "rrrrggggg", "rr?????gg"]) {
        let mut studio = Studio::new([9.0, 1.0]);
        let image = studio.image([2, 1], four_colors);
        studio.pack.settings.filters.insert("0.png".into(), filter);
        studio.add(at(4.5, 0.5) * scaled(4.5), WHITE, image);
        let row = spell(&studio.draw()).remove(0);
        // The middle pixel lies exactly between the two.
        assert!(row == expected || filter == Filter::Nearest && row == "rrrrrgggg", "{filter:?}: {row}");
    }
}
