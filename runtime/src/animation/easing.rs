//! The easing curves, and the values that lie between two others.

use std::f64::consts::{FRAC_PI_2, TAU};

use spindle_formats::animation::Easing;
use spindle_formats::{Color, Datum};

fn square(t: f64) -> f64 {
    t * t
}

fn cubic(t: f64) -> f64 {
    t * t * t
}

fn sine(t: f64) -> f64 {
    1.0 - libm::cos(t * FRAC_PI_2)
}

/// Draws back by a tenth before it sets off.
fn back(t: f64) -> f64 {
    const OVERSHOOT: f64 = 1.70158;
    t * t * ((OVERSHOOT + 1.0) * t - OVERSHOOT)
}

fn elastic(t: f64) -> f64 {
    (libm::exp2(10.0 * t) - 1.0) / 1023.0 * libm::cos((1.0 - t) * TAU / 0.3)
}

/// A fall and three bounces, each a quarter as high as the last, in reverse.
fn bounce(t: f64) -> f64 {
    let x = (1.0 - t) * 2.75;
    let arcs = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
    arcs.into_iter().map(|(top, half_width)| square(half_width) - square(x - top)).fold(0.0, f64::max)
}

/// How much of the way is done after `t` of the time. Some curves leave 0 to 1 in between.
pub fn ease(easing: Easing, t: f64) -> f64 {
    let out = |curve: fn(f64) -> f64| 1.0 - curve(1.0 - t);
    let in_out = |curve: fn(f64) -> f64| if t < 0.5 { curve(2.0 * t) / 2.0 } else { 1.0 - curve(2.0 - 2.0 * t) / 2.0 };
    match easing {
        Easing::Linear => t,
        Easing::Hold => libm::floor(t),
        Easing::EaseIn => square(t),
        Easing::EaseOut => out(square),
        Easing::EaseInOut => in_out(square),
        Easing::SineIn => sine(t),
        Easing::SineOut => out(sine),
        Easing::SineInOut => in_out(sine),
        Easing::CubicIn => cubic(t),
        Easing::CubicOut => out(cubic),
        Easing::CubicInOut => in_out(cubic),
        Easing::BackIn => back(t),
        Easing::BackOut => out(back),
        Easing::BackInOut => in_out(back),
        Easing::ElasticIn => elastic(t),
        Easing::ElasticOut => out(elastic),
        Easing::ElasticInOut => in_out(elastic),
        Easing::BounceIn => bounce(t),
        Easing::BounceOut => out(bounce),
        Easing::BounceInOut => in_out(bounce),
    }
}

pub(crate) fn mix_colors(Color(from): Color, Color(to): Color, share: f64) -> Color {
    let mix = |from: f64, to: f64| libm::round(from + (to - from) * share) as u8;
    Color([0, 1, 2, 3].map(|part| mix(from[part].into(), to[part].into())))
}

/// The value after `elapsed` of `length`, which is exactly `from` and `to` at the ends. What has nothing in between,
/// such as text, changes at the end.
pub(super) fn blend<'a>(from: Datum<'a>, to: Datum<'a>, easing: Easing, elapsed: i64, length: i64) -> Datum<'a> {
    if elapsed >= length {
        return to;
    }
    if elapsed == 0 {
        return from;
    }
    let share = ease(easing, elapsed as f64 / length as f64);
    let mix = |from: f64, to: f64| from + (to - from) * share;
    match (from, to) {
        (Datum::Float(from), Datum::Float(to)) => Datum::Float(mix(from, to)),
        (Datum::Vec2(from), Datum::Vec2(to)) => Datum::Vec2([0, 1].map(|half| mix(from[half], to[half]))),
        (Datum::Int(from), Datum::Int(to)) => {
            Datum::Int(from.saturating_add(libm::round((to as f64 - from as f64) * share) as i64))
        }
        (Datum::Color(from), Datum::Color(to)) => Datum::Color(mix_colors(from, to, share)),
        _ => from,
    }
}

#[cfg(test)]
mod tests {
    use spindle_formats::Word;

    use super::*;

    #[test]
    fn every_curve_goes_from_0_to_1_without_a_jump() {
        for &easing in Easing::ALL.iter().filter(|&&easing| easing != Easing::Hold) {
            let shares: Vec<_> = (0..=1000).map(|step| ease(easing, f64::from(step) / 1000.0)).collect();
            assert!(shares[0].abs() < 1e-12 && (shares[1000] - 1.0).abs() < 1e-12, "{easing:?}");
            assert!(shares.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02), "{easing:?}");
        }
    }

    #[test]
    fn curves_have_their_usual_values_a_quarter_of_the_way() {
        for (word, expected) in [
            ("hold", 0.0),
            ("ease_in", 0.0625),
            ("ease_out", 0.4375),
            ("ease_in_out", 0.125),
            ("sine_out", 0.382_683),
            ("cubic_in_out", 0.0625),
            ("back_in", -0.064_137),
            ("elastic_out", 0.912_014),
            ("bounce_out", 0.472_656),
        ] {
            let share = ease(Easing::named(word).unwrap(), 0.25);
            assert!((share - expected).abs() < 1e-6, "{word} gives {share}");
        }
    }
}
