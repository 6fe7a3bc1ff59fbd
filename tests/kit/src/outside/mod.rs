//! Files as other tools write them, for the importers' tests and fuzzer.

mod aseprite;
pub mod ldtk;
mod tiled;

use std::io::Cursor;

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame, ImageFormat, Rgba, RgbaImage};

pub use aseprite::Aseprite;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const CLEAR: [u8; 4] = [0; 4];

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png([width, height]: [u32; 2], color: [u8; 4]) -> Vec<u8> {
    encoded(RgbaImage::from_pixel(width, height, Rgba(color)), ImageFormat::Png)
}

/// Three tiles of 8 × 8 pixels in a row: red, green and blue. The left half of the green one is clear.
pub fn tiles() -> Vec<u8> {
    let color = |x: u32, _| Rgba([RED, RED, CLEAR, GREEN, BLUE, BLUE][x as usize / 4]);
    encoded(RgbaImage::from_fn(24, 8, color), ImageFormat::Png)
}

/// A loop of frames of 2 × 1 pixels, each with its color and its milliseconds.
pub fn gif(frames: &[([u8; 4], u32)]) -> Vec<u8> {
    let frame = |&(color, milliseconds): &_| {
        Frame::from_parts(RgbaImage::from_pixel(2, 1, Rgba(color)), 0, 0, Delay::from_numer_denom_ms(milliseconds, 1))
    };
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new(&mut bytes);
    encoder.set_repeat(Repeat::Infinite).unwrap();
    encoder.encode_frames(frames.iter().map(frame)).unwrap();
    drop(encoder);
    bytes
}

/// [`tiles`] in each format that an image can have.
pub fn images() -> [Vec<u8>; 4] {
    let pixels = image::load_from_memory(&tiles()).unwrap().into_rgb8();
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif].map(|it| encoded(pixels.clone(), it))
}

/// The files that the [`samples`] refer to, by name.
pub fn companions() -> [(&'static str, Vec<u8>); 3] {
    [("rocks.tsx", tiled::TILE_SET.into()), ("thing.tx", tiled::TEMPLATE.into()), ("tiles.png", tiles())]
}

/// A file of each format that Spindle reads with code of its own, by name.
pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let mut sprite = Aseprite::new([2, 2], 32);
    sprite.flags = 3;
    sprite
        .group(0, 200)
        .layer("a", 1, 13, 255)
        .layer("b", 1, 9, 99)
        .tile_layer([1, 2], &[CLEAR, CLEAR, RED, BLUE].concat());
    sprite.cel(1, [0, 0], 2, &[RED, GREEN].concat()).user_data("step").cel(2, [1, -1], 1, &[BLUE, BLUE].concat());
    sprite.tiles(3, 2, &[1, 0x4000_0001]).tags(&[("walk", [0, 1], 2, 3)]).slice(
        "box",
        [0, 0, 2, 2],
        Some([1, 1, 1, 1]),
        Some([1, 2]),
    );
    sprite.frame(50).link(1, 0);
    let mut indexed = Aseprite::new([2, 1], 8);
    indexed.palette(0, &[CLEAR, RED]).layer("a", 0, 0, 255).cel(0, [0, 0], 2, &[1, 0]);
    vec![
        ("a.aseprite", sprite.bytes()),
        ("a.ase", indexed.bytes()),
        ("a.gif", gif(&[(RED, 100), (BLUE, 30)])),
        ("a.csv", "Prices\n\nid;Name;cost;tint\n1;\"a;b\";1.234,5;#ff0000\n2;é;7;\n".into()),
        ("a.ldtk", ldtk::project().to_string().into()),
        ("a.tmx", tiled::XML.into()),
        ("a.tmj", tiled::JSON.into()),
    ]
}
