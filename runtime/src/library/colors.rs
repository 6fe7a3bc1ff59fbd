//! Making colors and taking them apart. A color has 256 steps in each part, and ports count them from 0 to 1.

use spindle_formats::Color;

use super::numbers::Number;
use crate::nodes::nodes;

/// The cast saturates, and gives 0 for NaN.
fn color(parts: [f64; 4]) -> Color {
    Color(parts.map(|part| libm::round(part * 255.0) as u8))
}

fn parts(Color(steps): Color) -> [f64; 4] {
    steps.map(|step| f64::from(step) / 255.0)
}

nodes! {
    category "Colors";

    /// A color from its parts, each from 0 to 1. Each is rounded to one of 256 steps.
    #[search("rgb", "rgba", "alpha")]
    fn make_color(; red: f64, green: f64, blue: f64, opacity: f64 = 1.0) -> (result: Color) {
        Ok(color([red, green, blue, opacity]))
    }

    /// The parts of a color, each from 0 to 1.
    #[search("rgb", "rgba", "alpha", "break")]
    fn split_color(; a: Color) -> (red: f64, green: f64, blue: f64, opacity: f64) {
        Ok(parts(a).into())
    }

    /// A color from its `hue` in degrees (red at 0, green at 120, blue at 240), and the others from 0 to 1.
    #[search("hsb", "rainbow", "brightness")]
    fn color_from_hsv(; hue: f64, saturation: f64 = 1.0, value: f64 = 1.0, opacity: f64 = 1.0) -> (result: Color) {
        let [saturation, value] = [saturation, value].map(|part| part.clamped(0.0, 1.0));
        // A primary is full within 60 degrees of its own hue, and gone from 120 on.
        let lack = |own: f64| (libm::remainder(hue - own, 360.0).abs() / 60.0 - 1.0).clamped(0.0, 1.0);
        let [red, green, blue] = [0.0, 120.0, 240.0].map(|own| value * (1.0 - saturation * lack(own)));
        Ok(color([red, green, blue, opacity]))
    }

    /// What `color_from_hsv` would make a color from. A gray has a hue of 0.
    #[search("hsb", "brightness", "split")]
    fn color_to_hsv(; a: Color) -> (hue: f64, saturation: f64, value: f64, opacity: f64) {
        let [red, green, blue, _] = a.0.map(i32::from);
        let most = red.max(green).max(blue);
        let spread = most - red.min(green).min(blue);
        let (own, lean) = match most {
            _ if most == red => (0.0, green - blue),
            _ if most == green => (120.0, blue - red),
            _ => (240.0, red - green),
        };
        let ratio = |part: i32, whole: i32| f64::from(part) / f64::from(whole.max(1));
        let hue = (own + ratio(60 * lean, spread)).wrap(0.0, 360.0);
        Ok((hue, ratio(spread, most), ratio(most, 255), parts(a)[3]))
    }

    /// The same color with another opacity, from 0 for unseen to 1.
    #[search("alpha", "fade", "transparent")]
    fn with_opacity(; a: Color, opacity: f64 = 0.5) -> (result: Color) {
        let [red, green, blue, _] = parts(a);
        Ok(color([red, green, blue, opacity]))
    }

    /// `a` as it looks in light of the color `b`: each part is multiplied by the other's. To mix two, use `lerp`.
    #[search("tint", "modulate", "darken", "blend")]
    fn multiply_colors(; a: Color, b: Color) -> (result: Color) {
        Ok(a.multiplied(b))
    }

    /// Reads a color that is written as `#ff8800` or `#ff880080`. Anything else has `failed`, and gives white.
    #[search("hex", "text to color", "convert")]
    fn parse_color(; text: &str) -> (result: Color, failed: bool) {
        Ok(super::or_failed(Color::parse(text.trim())))
    }
}
