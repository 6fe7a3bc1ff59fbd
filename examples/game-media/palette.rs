//! The games' colors. The night is blue, what is good is warm, and what hurts is pink.

use image::Rgba;

pub(crate) type Color = Rgba<u8>;

const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgba([red, green, blue, 255])
}

pub(crate) const INK: Color = rgb(0x0b1026);
pub(crate) const NIGHT: Color = rgb(0x141b41);
pub(crate) const DUSK: Color = rgb(0x21336a);
pub(crate) const HAZE: Color = rgb(0x2d4a82);
pub(crate) const HORIZON: Color = rgb(0x4a7ca6);
pub(crate) const MIST: Color = rgb(0xb8d4ee);
pub(crate) const PINE: Color = rgb(0x12404f);
pub(crate) const MOSS: Color = rgb(0x1f7a72);
pub(crate) const MINT: Color = rgb(0x5fd0b0);
pub(crate) const CREAM: Color = rgb(0xfff6d8);
pub(crate) const GOLD: Color = rgb(0xffd866);
pub(crate) const AMBER: Color = rgb(0xf59e42);
pub(crate) const BARK: Color = rgb(0x7a4a3a);
pub(crate) const PINK: Color = rgb(0xff5c8a);
pub(crate) const PLUM: Color = rgb(0x8e2f6e);
pub(crate) const LEAF: Color = rgb(0x8cc063);
pub(crate) const LAWN: Color = rgb(0xb5d978);
pub(crate) const SAND: Color = rgb(0xf0cf9a);

pub(crate) fn faint(Rgba([red, green, blue, _]): Color, opacity: f32) -> Color {
    Rgba([red, green, blue, (opacity * 255.0).round() as u8])
}

pub(crate) fn mix(from: Color, to: Color, weight: f32) -> Color {
    Rgba(std::array::from_fn(|i| (f32::from(from[i]) * (1.0 - weight) + f32::from(to[i]) * weight).round() as u8))
}
