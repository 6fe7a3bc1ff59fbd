//! The renderer's pixels, drawn by real GL without a display.

mod paints;
mod seams;

use std::io::Cursor;
use std::sync::MutexGuard;

use glam::{DAffine2, DVec2, UVec2, dvec2};
use image::{Rgba, RgbaImage};
use spindle_formats::Color;
use spindle_formats::pack::Image;
use spindle_runtime::{Area, BUILT_IN_FONT, Frame, font_file};

use super::*;
use crate::window::{EMBEDDED_GL, Window, WindowError};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

#[derive(Clone, Copy)]
enum Look {
    Square(f64),
    Image(Frame),
    /// Of the built-in font, with its size and its outline.
    Letter(char, f64, f64),
}

/// A list that is being made, and all that it takes to draw it.
struct Studio {
    list: DrawList,
    pack: Pack,
    renderer: Renderer,
    window: Window,
    _only_window: MutexGuard<'static, ()>,
}

impl Studio {
    fn new(size: [f32; 2]) -> Self {
        Self::with_window(size, Window::offscreen)
    }

    fn with_window(size: [f32; 2], open: fn() -> Result<Window, WindowError>) -> Self {
        let _only_window = crate::window::only_window();
        let window = open().unwrap();
        let list = DrawList::new(size.into());
        Self { list, pack: Pack::default(), renderer: Renderer::new(window.gl()).unwrap(), window, _only_window }
    }

    fn add(&mut self, transform: DAffine2, color: [u8; 4], look: Look) {
        let mut pen = self.list.pen();
        let (mut pen, color) = (pen.within(transform), Color(color));
        match look {
            Look::Square(side) => pen.fill(Area::centered(DVec2::splat(side)), color),
            Look::Image(frame) => pen.image(frame, Area::centered(frame.extent()), color),
            Look::Letter(letter, size, outline) => {
                let font = swash::FontRef::from_index(font_file(&self.pack, BUILT_IN_FONT), 0).unwrap();
                pen.glyph(BUILT_IN_FONT, font.charmap().map(letter), DVec2::ZERO, size, outline, color);
            }
        }
    }

    /// Puts an image in the pack, and gives the look of all of it.
    fn image(&mut self, [width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Look {
        let mut file = Cursor::new(Vec::new());
        let pixels = RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)));
        pixels.write_to(&mut file, image::ImageFormat::Png).unwrap();
        let image = self.pack.images.len() as u32;
        self.pack.images.push(Image {
            id: format!("{image}.png"),
            size: [width, height],
            bytes: file.into_inner().into(),
        });
        Look::Image(Frame::whole(image, [width, height]))
    }

    fn draw_at(&mut self, pixels: [u32; 2]) -> RgbaImage {
        let canvas = Canvas::new(self.window.gl(), pixels).unwrap();
        self.renderer.draw_to(&canvas, &self.list, &self.pack);
        canvas.pixels()
    }

    fn draw(&mut self) -> RgbaImage {
        self.draw_at(self.list.size.as_uvec2().into())
    }
}

fn at(x: f64, y: f64) -> DAffine2 {
    DAffine2::from_translation(dvec2(x, y))
}

fn scaled(scale: f64) -> DAffine2 {
    DAffine2::from_scale(DVec2::splat(scale))
}

fn square(side: f64) -> Look {
    Look::Square(side)
}

/// The picture's rows, with a letter for each pixel: `?` unless it is exactly one of the named colors.
fn spell(picture: &RgbaImage) -> Vec<String> {
    let letters = [(BLACK, '.'), (WHITE, 'w'), (RED, 'r'), (GREEN, 'g'), (BLUE, 'b')];
    let letter = |pixel: &Rgba<u8>| letters.iter().find(|(color, _)| *color == pixel.0).map_or('?', |found| found.1);
    picture.rows().map(|row| row.map(letter).collect()).collect()
}

/// The corners of the rectangle around all that is not black.
fn ink(picture: &RgbaImage) -> (UVec2, UVec2) {
    let inked = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != BLACK).map(|(x, y, _)| UVec2::new(x, y));
    inked.fold((UVec2::MAX, UVec2::MIN), |(min, max), pixel| (min.min(pixel), max.max(pixel)))
}

fn four_colors(x: u32, y: u32) -> [u8; 4] {
    [RED, GREEN, BLUE, WHITE][(y * 2 + x) as usize]
}

#[test]
fn later_items_are_in_front_with_desktop_and_embedded_gl() {
    for open in [Window::offscreen, || Window::offscreen_with(&[EMBEDDED_GL])] {
        let mut studio = Studio::with_window([4.0, 3.0], open);
        studio.list.background = Some(Color(BLUE));
        studio.add(at(1.0, 1.0), RED, square(2.0));
        studio.add(at(2.0, 2.0), GREEN, square(2.0));
        assert_eq!(spell(&studio.draw()), ["rrbb", "rggb", "bggb"]);
    }
}

#[test]
fn a_view_of_another_shape_gets_black_bars_that_nothing_is_drawn_on() {
    let mut studio = Studio::new([1.0, 1.0]);
    studio.list.background = Some(Color(BLUE));
    studio.add(at(-4.5, 0.0), RED, square(10.0));
    assert_eq!(spell(&studio.draw_at([6, 2])), ["..rb..", "..rb.."]);
    assert_eq!(spell(&studio.draw_at([2, 4])), ["..", "rb", "rb", ".."]);
}

#[test]
fn a_window_has_the_top_of_the_picture_in_its_last_row() {
    let mut studio = Studio::new([1.0, 2.0]);
    studio.add(at(0.5, 0.5), RED, square(1.0));
    let canvas = Canvas::new(studio.window.gl(), [1, 2]).unwrap();
    canvas.bound(|| studio.renderer.draw(&studio.list, &studio.pack, [1, 2]));
    assert_eq!(spell(&canvas.pixels()), [".", "r"]);
}

#[test]
fn an_image_stays_crisp_when_enlarged_between_pixels_mirrored_or_turned() {
    let mut studio = Studio::new([10.0, 4.0]);
    let image = studio.image([2, 2], four_colors);
    studio.add(at(2.3, 1.8) * scaled(2.0), WHITE, image);
    studio.add(at(6.0, 1.0) * DAffine2::from_scale(dvec2(-1.0, 1.0)), WHITE, image);
    studio.add(at(9.0, 1.0) * DAffine2::from_cols(DVec2::Y, DVec2::NEG_X, DVec2::ZERO), WHITE, image);
    assert_eq!(spell(&studio.draw()), ["rrgg.gr.br", "rrgg.wb.wg", "bbww......", "bbww......"]);
}

#[test]
fn a_part_of_an_image_shows_nothing_of_its_neighbors() {
    let mut studio = Studio::new([40.0, 40.0]);
    studio.image([4, 4], |x, y| if (1..3).contains(&x) && (1..3).contains(&y) { GREEN } else { RED });
    let middle = Look::Image(Frame { image: 0, corner: [1; 2], size: [2; 2] });
    studio.add(at(20.3, 20.6) * DAffine2::from_angle(0.4) * scaled(11.7), WHITE, middle);
    let letters = spell(&studio.draw()).concat();
    assert!(letters.contains('g') && letters.chars().all(|letter| ".g".contains(letter)), "{letters}");
}

#[test]
fn the_color_of_clear_pixels_leaves_no_fringe() {
    let mut studio = Studio::new([20.0, 20.0]);
    let image = studio.image([4, 4], |x, _| if x % 2 == 0 { GREEN } else { [255, 0, 0, 0] });
    studio.add(at(10.0, 10.0) * DAffine2::from_angle(0.3) * scaled(3.3), WHITE, image);
    let picture = studio.draw();
    assert!(spell(&picture).concat().contains('?'), "texels blend where they meet");
    assert!(picture.pixels().all(|pixel| pixel[0] == 0 && pixel[3] == 255));
}

#[test]
fn a_tint_multiplies_color_and_opacity() {
    let mut studio = Studio::new([1.0, 1.0]);
    studio.list.background = Some(Color(BLUE));
    let image = studio.image([1, 1], |_, _| [255, 255, 0, 128]);
    studio.add(at(0.5, 0.5), [255, 0, 255, 128], image);
    let found = studio.draw()[(0, 0)].0;
    assert!(found.iter().zip([64, 0, 191, 255]).all(|(found, wanted)| found.abs_diff(wanted) <= 1), "{found:?}");
}

#[test]
fn boxes_images_and_text_in_any_order_take_one_draw_call() {
    let mut studio = Studio::new([100.0, 100.0]);
    let looks = [square(4.0), studio.image([2, 2], four_colors), Look::Letter('H', 12.0, 0.0)];
    for (index, look) in looks.iter().cycle().take(3000).enumerate() {
        studio.add(at((index % 100) as f64, (index / 30) as f64), WHITE, *look);
    }
    studio.draw();
    assert_eq!(studio.renderer.draw_calls(), 1);
}

#[test]
fn a_frame_with_more_images_than_the_atlas_holds_is_drawn_whole() {
    let mut studio = Studio::new([12.0, 2.0]);
    studio.renderer.batch.atlas.most_pages = 2;
    for (column, color) in (0..12).zip([RED, GREEN, BLUE].into_iter().cycle()) {
        let size = if column % 2 == 0 { [1, 2048] } else { [2048, 1100] };
        let image = studio.image(size, |_, _| color);
        let one_pixel = DAffine2::from_scale(1.0 / UVec2::from(size).as_dvec2());
        studio.add(at(column as f64 + 0.5, 0.5) * one_pixel, WHITE, image);
        studio.add(at(column as f64 + 0.5, 1.5), WHITE, square(1.0));
    }
    for _ in 0..2 {
        assert_eq!(spell(&studio.draw()), ["rgb".repeat(4), "w".repeat(12)]);
        assert!(studio.renderer.draw_calls() > 1);
    }
}

#[test]
fn an_image_too_large_for_the_atlas_or_for_gl_is_drawn_in_its_turn() {
    for width in [3000, 60_000] {
        let mut studio = Studio::new([4.0, 1.0]);
        let image = studio.image([width, 1], |x, _| if x < width / 2 { RED } else { GREEN });
        studio.add(at(0.5, 0.5), BLUE, square(1.0));
        studio.add(at(2.0, 0.5) * DAffine2::from_scale(dvec2(4.0 / width as f64, 1.0)), WHITE, image);
        studio.add(at(3.5, 0.5), BLUE, square(1.0));
        assert_eq!(spell(&studio.draw()), ["rrgb"]);
    }
}

#[test]
fn an_image_whose_file_changed_is_decoded_again() {
    let mut studio = Studio::new([1.0, 1.0]);
    for (color, letter) in [(RED, "r"), (GREEN, "g")] {
        studio.pack.images.clear();
        let image = studio.image([1, 1], |_, _| color);
        studio.add(at(0.5, 0.5), WHITE, image);
        assert_eq!(spell(&studio.draw()), [letter]);
    }
}

#[test]
fn a_damaged_image_is_magenta_and_warned_of_once() {
    let mut studio = Studio::new([2.0, 2.0]);
    let image = studio.image([2, 2], four_colors);
    studio.pack.images[0].bytes = studio.pack.images[0].bytes[..40].into();
    studio.add(at(1.0, 1.0), WHITE, image);
    studio.draw();
    assert!(studio.draw().pixels().all(|pixel| pixel.0 == [255, 0, 255, 255]));
    assert_eq!(studio.renderer.problems().map(|problem| problem.place.file).collect::<Vec<_>>(), ["0.png"]);
}

#[test]
fn a_glyph_stands_on_its_origin_and_its_outline_reaches_around_it() {
    let [plain, outlined] = [0.0, 4.0].map(|outline| {
        let mut studio = Studio::new([80.0, 80.0]);
        studio.add(at(20.0, 60.0), WHITE, Look::Letter('H', 40.0, outline));
        ink(&studio.draw())
    });
    assert!((20..26).contains(&plain.0.x) && plain.1.y.abs_diff(60) <= 1 && (28..34).contains(&plain.0.y), "{plain:?}");
    let grown = [plain.0 - outlined.0, outlined.1 - plain.1];
    assert!(grown.iter().flat_map(UVec2::to_array).all(|by| by.abs_diff(4) <= 1), "{grown:?}");
}

#[test]
fn the_edges_of_a_glyph_are_sharp_at_any_size() {
    for size in [40.0, 300.0, 1000.0, 4000.0] {
        let mut studio = Studio::new([100.0, 1.0]);
        let em = size / 8.0;
        studio.add(at(50.0 - em / 8.0, em / 3.0), WHITE, Look::Letter('I', em, 0.0));
        let row = spell(&studio.draw_at([800, 8])).remove(4);
        assert!(row.contains('w') && row.matches('?').count() <= 4, "at {size}: {row}");
    }
}

#[test]
fn what_has_no_finite_place_or_no_image_is_left_out() {
    let mut studio = Studio::new([2.0, 1.0]);
    let looks = [square(1.0), studio.image([2, 2], four_colors), Look::Letter('a', 9.0, 1.0)];
    for look in looks {
        for transform in [at(f64::NAN, 0.0), at(0.0, f64::INFINITY), scaled(f64::INFINITY), scaled(0.0)] {
            studio.add(transform, WHITE, look);
        }
    }
    studio.add(at(0.5, 0.5), WHITE, Look::Image(Frame::whole(7, [1; 2])));
    studio.add(at(1.5, 0.5), RED, square(1.0));
    assert_eq!(spell(&studio.draw()), [".r"]);
}

#[test]
fn only_a_side_that_is_too_long_for_a_texture_is_shrunk() {
    let studio = Studio::new([4.0; 2]);
    let halves = |width| RgbaImage::from_fn(width, 3, |x, _| Rgba(if x < width / 2 { RED } else { BLUE }));
    assert_eq!(studio.window.gl().fitted(halves(2048)), halves(2048));
    let fitted = studio.window.gl().fitted(halves(1 << 18));
    assert!((2048..1 << 18).contains(&fitted.width()) && fitted == halves(fitted.width()));
}
