//! The wood at night, in layers from far to near.

use fastrand::Rng;

use crate::canvas::Canvas;
use crate::palette::*;

/// The window's width.
const SCREEN: f32 = 1280.0;

pub(crate) fn all() -> Vec<(&'static str, Canvas)> {
    vec![
        ("sky", Canvas::new(1280, 720, sky)),
        ("hills", Canvas::new(1600, 300, hills)),
        ("pines", Canvas::new(2048, 360, pines)),
    ]
}

pub(crate) fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

/// Scatters things along a strip. What crosses one end comes in at the other, so that strips join without a seam.
fn scatter(c: &mut Canvas, seed: u64, count: u16, draw: impl Fn(&mut Canvas, &mut Rng)) {
    let mut rng = Rng::with_seed(seed);
    for index in 0..count {
        let x = ((f32::from(index) + rng.f32()) / f32::from(count) - 0.5) * SCREEN;
        let own = rng.fork();
        for shift in [-SCREEN, 0.0, SCREEN] {
            c.at([x + shift, 0.0], 0.0, 1.0, |c| draw(c, &mut own.clone()));
        }
    }
}

fn sky(c: &mut Canvas) {
    c.wash(|height| mix(NIGHT, HORIZON, (height * 1.3).powi(2).min(1.0)));
    scatter(c, 1, 110, |c, rng| {
        let y = between(rng, -340.0, 120.0);
        c.dot(faint(MIST, between(rng, 0.15, 0.7)), [0.0, y], between(rng, 0.7, 1.6));
    });
    c.at([420.0, -170.0], 0.0, 1.0, |c| {
        for radius in [130.0, 98.0, 72.0] {
            c.dot(faint(MIST, 0.035), [0.0; 2], radius);
        }
        c.dot(mix(MIST, HORIZON, 0.25), [0.0; 2], 50.0);
        for (center, radius) in [([-17.0, -15.0], 11.0), ([19.0, 8.0], 8.0), ([-6.0, 25.0], 6.0)] {
            c.dot(faint(HORIZON, 0.3), center, radius);
        }
    });
}

fn hills(c: &mut Canvas) {
    let far =
        "M-800,-90 C-640,-170 -520,-130 -380,-70 S-120,-150 60,-120 S300,-20 480,-90 S720,-130 800,-90 V150 H-800z";
    c.fill(mix(HAZE, HORIZON, 0.1), far);
    let near = "M-800,-40 C-620,-70 -480,40 -280,0 S0,-70 200,-10 S560,20 800,-40 V150 H-800z";
    c.fill(mix(HAZE, DUSK, 0.5), near);
}

fn pines(c: &mut Canvas) {
    let half = "M-1,-100 L0,-100 Q8,-78 17,-68 L9,-69 Q17,-48 27,-39 L15,-40 Q24,-18 36,-8 L4,-10 V20 H-1z";
    let mut rng = Rng::with_seed(2);
    for (color, spacing, tallest) in [(DUSK, 85, 2.9), (mix(DUSK, NIGHT, 0.55), 120, 2.0)] {
        for x in (-1024..1000).step_by(spacing) {
            let (x, size) = (x as f32 + between(&mut rng, -30.0, 30.0), between(&mut rng, 0.45, 1.0) * tallest);
            for shift in [-2048.0, 0.0, 2048.0] {
                c.at([x + shift, 140.0], 0.0, size, |c| c.mirrored(|c| c.fill(color, half)));
            }
        }
        c.fill(color, "M-1024,125 H1024 V180 H-1024z");
    }
}
