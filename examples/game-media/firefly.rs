//! The art and sound of Firefly, which is seen from above.

use fastrand::Rng;

use crate::canvas::Canvas;
use crate::palette::*;
use crate::sprites::glare;
use crate::synth::*;
use crate::wood::between;

pub(crate) fn images() -> Vec<(&'static str, Canvas)> {
    let own = [
        ("firefly", Canvas::sheet(3, 80, 80, firefly)),
        ("icon", Canvas::new(80, 80, |c| firefly(c, 0))),
        ("spider", Canvas::sheet(2, 96, 80, spider)),
        ("gnat", Canvas::sheet(2, 32, 32, gnat)),
        ("shot", Canvas::new(32, 32, shot)),
        ("meadow", Canvas::new(512, 512, meadow)),
    ];
    own.into_iter().chain(crate::sprites::common()).chain(crate::wood::all()).collect()
}

pub(crate) fn sounds() -> Vec<(&'static str, Track)> {
    const BARS: [Bar<8>; 8] = [
        ([45, 52, 60], [69, REST, 72, 76, REST, 72, 76, REST]),
        ([45, 52, 60], [81, REST, 79, 76, REST, 74, 72, REST]),
        ([41, 48, 57], [69, REST, 72, 77, REST, 72, 77, REST]),
        ([43, 50, 59], [79, REST, 77, 74, REST, 71, 74, REST]),
        ([45, 52, 60], [76, REST, 76, 81, REST, 79, 76, REST]),
        ([48, 55, 64], [79, REST, 76, 72, REST, 74, 76, REST]),
        ([41, 48, 57], [77, REST, 76, 74, REST, 72, 69, REST]),
        ([40, 47, 56], [71, REST, REST, 68, REST, 71, 76, REST]),
    ];
    vec![
        ("music", music(0.19, 2, &BARS)),
        ("shot", Track::run(CHIRP, &[84], 0.0, 0.05)),
        ("pop", Track::run(THUD, &[72], 0.0, 0.08)),
        ("spark", Track::run(BELL, &[81, 88], 0.06, 0.35)),
        ("hurt", Track::run(BUZZ, &[57], 0.0, 0.35)),
        ("wave", Track::run(HARP, &[57, 64, 69, 76], 0.06, 0.5)),
        ("gift", Track::run(BELL, &[72, 76, 79, 84, 88], 0.08, 0.8)),
        ("lost", Track::run(HARP, &[64, 60, 57, 52, 45], 0.2, 0.8)),
        ("won", Track::run(BELL, &[72, 76, 79, 84, 79, 84, 88, 91], 0.12, 0.9)),
    ]
}

/// It faces right. The frames are one beat of its wings.
fn firefly(c: &mut Canvas, frame: usize) {
    let wing = |c: &mut Canvas, degrees: f32, opacity| {
        c.at([4.0, -6.0], degrees, 1.0, |c| {
            c.fill(faint(MIST, opacity), "M0,0 C-8,-13 -31,-13 -32,-3 C-32,7 -10,6 0,0z")
        });
    };
    let lift = [62.0, 38.0, 12.0][frame];
    wing(c, lift + 26.0, 0.5);
    c.stroke(BARK, 2.2, "M2,8 l-2,9 M8,8 l1,9");
    c.at([-13.0, 6.0], -18.0, 1.0, |c| {
        c.oval(GOLD, [0.0; 2], [18.0, 13.5]);
        c.oval(CREAM, [-3.0, 0.5], [12.0, 9.0]);
        c.stroke(AMBER, 2.5, "M9,-10 q-4,10 0,20");
    });
    c.oval(BARK, [4.0, 1.0], [9.0, 10.5]);
    c.stroke(AMBER, 2.0, "M17,-12 q-1,-11 5,-15 M22,-11 q3,-9 10,-10");
    c.dot(GOLD, [22.0, -27.0], 2.6);
    c.dot(GOLD, [32.0, -21.0], 2.6);
    c.dot(AMBER, [18.0, -2.0], 12.0);
    c.dot(CREAM, [22.0, -4.5], 5.2);
    c.dot(INK, [23.5, -4.5], 2.9);
    c.stroke(BARK, 1.6, "M19,4.5 q4,2.5 7,-0.5");
    wing(c, lift, 0.85);
}

fn spider(c: &mut Canvas, frame: usize) {
    let legs = ["M8,-6 q16,-30 30,-14", "M10,0 q22,-18 33,2", "M10,6 q22,-8 28,14", "M8,10 q16,2 18,22"];
    c.mirrored(|c| {
        for (leg, path) in legs.into_iter().enumerate() {
            c.at([0.0; 2], if (leg + frame).is_multiple_of(2) { 5.0 } else { -5.0 }, 1.0, |c| {
                c.stroke(PINK, 3.5, path)
            });
        }
    });
    c.oval(PLUM, [0.0, -10.0], [21.0, 22.0]);
    c.fill(PINK, "M0,-27 l7,9 l-7,9 l-7,-9z");
    c.oval(PLUM, [0.0, 11.0], [17.0, 14.0]);
    c.mirrored(|c| {
        glare(c, 10.0);
        c.fill(CREAM, "M3,22 l2,8 l4,-9z");
    });
}

fn gnat(c: &mut Canvas, frame: usize) {
    c.mirrored(|c| c.at([3.0, -2.0], [-42.0, -8.0][frame], 1.0, |c| c.oval(PINK, [6.5, 0.0], [6.0, 3.4])));
    c.dot(INK, [0.0, 1.5], 7.6);
    c.dot(PLUM, [0.0, 1.5], 6.6);
    c.mirrored(|c| {
        c.dot(CREAM, [2.7, 0.5], 2.2);
        c.dot(INK, [2.4, 1.0], 1.1);
    });
}

fn shot(c: &mut Canvas) {
    c.glow(faint(GOLD, 0.9), [0.0; 2], 16.0);
    c.dot(CREAM, [0.0; 2], 4.0);
}

/// It repeats in both directions.
fn meadow(c: &mut Canvas) {
    c.wash(|_| mix(NIGHT, PINE, 0.45));
    let mut rng = Rng::with_seed(8);
    for index in 0..130 {
        let ([x, y], size) = ([0; 2].map(|_| between(&mut rng, -256.0, 256.0)), between(&mut rng, 0.6, 1.3));
        for (right, down) in [-512.0, 0.0, 512.0].into_iter().flat_map(|x| [-512.0, 0.0, 512.0].map(|y| (x, y))) {
            c.at([x + right, y + down], 0.0, size, |c| match index {
                0..14 => c.oval(faint(PINE, 0.35), [0.0; 2], [70.0, 44.0]),
                14..120 => c.stroke(faint(MOSS, 0.4), 2.0, "M0,0 v-11 M-4,0 l-4,-8 M4,0 l4,-8"),
                _ => (0..5u8).for_each(|n| c.at([0.0; 2], f32::from(n) * 72.0, 1.0, |c| c.dot(HAZE, [0.0, 4.0], 2.6))),
            });
        }
    }
}
