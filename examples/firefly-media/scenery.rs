//! The wood at night, in layers from far to near.

use fastrand::Rng;

use crate::canvas::Canvas;
use crate::palette::*;

/// The window's width, and that of a strip of ground or leaves.
const SCREEN: f32 = 1280.0;

pub(crate) fn all() -> Vec<(&'static str, Canvas)> {
    vec![
        ("sky", Canvas::new(1280, 720, sky)),
        ("hills", Canvas::new(1600, 300, hills)),
        ("pines", Canvas::new(2048, 360, pines)),
        ("ground", Canvas::new(1280, 120, ground)),
        ("leaves", Canvas::new(1280, 120, leaves)),
    ]
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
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
        "M-800,-60 C-640,-170 -520,-130 -380,-70 S-120,-150 60,-120 S300,-20 480,-90 S720,-130 800,-90 V150 H-800z";
    c.fill(mix(HAZE, HORIZON, 0.1), far);
    let near = "M-800,10 C-620,-60 -480,40 -280,0 S0,-70 200,-10 S560,20 800,-40 V150 H-800z";
    c.fill(mix(HAZE, DUSK, 0.5), near);
}

fn pines(c: &mut Canvas) {
    let half = "M-1,-100 L0,-100 Q8,-78 17,-68 L9,-69 Q17,-48 27,-39 L15,-40 Q24,-18 36,-8 L4,-10 V20 H-1z";
    let mut rng = Rng::with_seed(2);
    for (color, spacing, tallest) in [(DUSK, 85, 2.9), (mix(DUSK, NIGHT, 0.55), 120, 2.0)] {
        for x in (-1024..1100).step_by(spacing) {
            let foot = [x as f32 + between(&mut rng, -30.0, 30.0), 140.0];
            c.at(foot, 0.0, between(&mut rng, 0.45, 1.0) * tallest, |c| c.mirrored(|c| c.fill(color, half)));
        }
        c.fill(color, "M-1024,125 H1024 V180 H-1024z");
    }
}

fn ground(c: &mut Canvas) {
    for (seed, color, level) in [(3, PINE, 0.0), (4, INK, 18.0)] {
        scatter(c, seed, 150, |c, rng| {
            let (lean, height) = (between(rng, -16.0, 16.0), between(rng, 14.0, 44.0));
            c.at([0.0, level + 4.0], 0.0, 1.0, |c| {
                c.fill(color, &format!("M-5,0 Q-4,{0} {lean},{1} Q3,{0} 5,0z", -height * 0.6, -height));
            });
        });
        c.fill(color, &format!("M-640,{level} H640 V60 H-640z"));
    }
    scatter(c, 5, 14, |c, rng| {
        c.at([0.0, 12.0], between(rng, -14.0, 14.0), between(rng, 0.7, 1.2), |c| {
            c.stroke(MOSS, 2.5, "M0,0 v-14");
            c.fill(MINT, "M-8,-13 c0,-11 16,-11 16,0z");
        });
    });
}

fn leaves(c: &mut Canvas) {
    for (seed, color, level) in [(6, PINE, -22.0), (7, INK, -32.0)] {
        scatter(c, seed, 110, |c, rng| {
            c.at([0.0, level + between(rng, -6.0, 12.0)], between(rng, -50.0, 50.0), between(rng, 0.7, 1.25), |c| {
                c.fill(color, "M0,-14 C20,4 12,28 0,42 C-12,28 -20,4 0,-14z");
            });
        });
        c.fill(color, &format!("M-640,-60 H640 V{} H-640z", level + 14.0));
    }
}
