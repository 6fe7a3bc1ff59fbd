//! Aseprite's blend modes. They are those of the W3C's compositing rules, with Aseprite's rounding at every step.

use std::array::from_fn;

use aseprite_loader::binary::blend_mode::BlendMode;

/// Red, green, blue and straight alpha.
pub(super) type Pixel = [u8; 4];

type Channels = [i32; 4];

/// `a * b / 255`, rounded.
pub(super) fn times(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

/// `a * 255 / b`, rounded, and at most 255.
fn over(a: i32, b: i32) -> i32 {
    if a == 0 {
        0
    } else if a >= b {
        255
    } else {
        (a * 255 + b / 2) / b
    }
}

/// Lays `front` over `back`. `opacity` is from 0 to 255.
pub(super) fn blend(mode: BlendMode, back: Pixel, front: Pixel, opacity: i32) -> Pixel {
    let (back, front) = (back.map(i32::from), front.map(i32::from));
    let mut result = cover(back, front, opacity);
    if mode != BlendMode::Normal && back[3] > 0 {
        // The mode counts as much as there is something to blend with.
        let [red, green, blue] = mixed(mode, back, front);
        let blended = cover(back, [red, green, blue, front[3]], opacity);
        result = fade(fade(result, blended, back[3]), blended, times(back[3], times(front[3], opacity)));
    }
    result.map(|channel| channel as u8)
}

fn cover(back: Channels, front: Channels, opacity: i32) -> Channels {
    let covered = times(front[3], opacity);
    if back[3] == 0 {
        return [front[0], front[1], front[2], covered];
    }
    let alpha = covered + back[3] - times(back[3], covered);
    from_fn(|at| if at == 3 { alpha } else { back[at] + (front[at] - back[at]) * covered / alpha })
}

fn fade(from: Channels, to: Channels, amount: i32) -> Channels {
    from_fn(|at| from[at] + times(to[at] - from[at], amount))
}

/// The color of two opaque pixels.
fn mixed(mode: BlendMode, back: Channels, front: Channels) -> [i32; 3] {
    let each = |mix: fn(i32, i32) -> i32| from_fn(|at| mix(back[at], front[at]));
    let [below, above] = [back, front].map(|pixel| from_fn(|at| f64::from(pixel[at]) / 255.0));
    match mode {
        BlendMode::Normal | BlendMode::Unknown(_) => each(|_, front| front),
        BlendMode::Multiply => each(times),
        BlendMode::Screen => each(screen),
        BlendMode::Overlay => each(|back, front| hard_light(front, back)),
        BlendMode::Darken => each(i32::min),
        BlendMode::Lighten => each(i32::max),
        BlendMode::ColorDodge => each(|back, front| over(back, 255 - front)),
        BlendMode::ColorBurn => each(|back, front| 255 - over(255 - back, front)),
        BlendMode::HardLight => each(hard_light),
        BlendMode::SoftLight => from_fn(|at| (soft_light(below[at], above[at]) * 255.0 + 0.5) as i32),
        BlendMode::Difference => each(|back, front| (back - front).abs()),
        BlendMode::Exclusion => each(|back, front| back + front - 2 * times(back, front)),
        BlendMode::Addition => each(|back, front| (back + front).min(255)),
        BlendMode::Subtract => each(|back, front| (back - front).max(0)),
        BlendMode::Divide => each(over),
        BlendMode::Hue => as_bright_as(as_saturated_as(above, below), below),
        BlendMode::Saturation => as_bright_as(as_saturated_as(below, above), below),
        BlendMode::Color => as_bright_as(above, below),
        BlendMode::Luminosity => as_bright_as(below, above),
    }
}

fn screen(back: i32, front: i32) -> i32 {
    back + front - times(back, front)
}

fn hard_light(back: i32, front: i32) -> i32 {
    if front < 128 { times(back, 2 * front) } else { screen(back, 2 * front - 255) }
}

fn soft_light(back: f64, front: f64) -> f64 {
    let lifted = if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
    if front <= 0.5 {
        back - (1.0 - 2.0 * front) * back * (1.0 - back)
    } else {
        back + (2.0 * front - 1.0) * (lifted - back)
    }
}

type Rgb = [f64; 3];

fn luminosity([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Rgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn as_bright_as(color: Rgb, model: Rgb) -> [i32; 3] {
    let shift = luminosity(model) - luminosity(color);
    let mut color = color.map(|channel| channel + shift);
    let (gray, (least, most)) = (luminosity(color), extremes(color));
    if least < 0.0 {
        color = color.map(|channel| gray + (channel - gray) * gray / (gray - least));
    }
    if most > 1.0 {
        color = color.map(|channel| gray + (channel - gray) * (1.0 - gray) / (most - gray));
    }
    color.map(|channel| (255.0 * channel) as i32)
}

fn as_saturated_as(mut color: Rgb, model: Rgb) -> Rgb {
    let (least, most) = extremes(model);
    let saturation = most - least;
    // Where channels are equal, Aseprite takes one of them twice and leaves another as it is. Artists see that result.
    let [red, green, blue] = color;
    let lowest = if red < green.min(blue) { 0 } else { 2 - usize::from(green < blue) };
    let highest = if red > green.max(blue) { 0 } else { 2 - usize::from(green > blue) };
    let middle = match (red > green, green > blue) {
        (true, true) | (false, false) => 1,
        (true, false) => 2 * usize::from(red > blue),
        (false, true) => 2 * usize::from(blue > red),
    };
    let range = color[highest] - color[lowest];
    color[middle] = if range > 0.0 { (color[middle] - color[lowest]) * saturation / range } else { 0.0 };
    color[highest] = if range > 0.0 { saturation } else { 0.0 };
    color[lowest] = 0.0;
    color
}
