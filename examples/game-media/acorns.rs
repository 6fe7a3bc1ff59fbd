//! The art and sound of Acorns, which is seen from above by day. A cell has 72 pixels a side.

use crate::canvas::Canvas;
use crate::palette::*;
use crate::synth::*;

pub(crate) fn images() -> Vec<(&'static str, Canvas)> {
    vec![
        ("hedgehog", Canvas::sheet(4, 80, 80, hedgehog)),
        ("icon", Canvas::new(72, 72, |c| acorn(c, 0))),
        ("acorn", Canvas::sheet(2, 72, 72, acorn)),
        ("lawn", Canvas::sheet(2, 72, 72, lawn)),
        ("hedge", Canvas::new(88, 88, hedge)),
        ("burrow", Canvas::new(72, 72, burrow)),
        ("leaf", Canvas::new(32, 32, |c| leaf(c, CREAM))),
        ("litter", Canvas::new(240, 240, litter)),
        ("star", Canvas::sheet(3, 48, 48, star)),
    ]
}

pub(crate) fn sounds() -> Vec<(&'static str, Track)> {
    const BARS: [Bar<4>; 12] = [
        ([41, 48, 57], [72, REST, 77, 79]),
        ([41, 48, 57], [81, REST, REST, 77]),
        ([46, 53, 62], [74, REST, 77, 74]),
        ([48, 55, 64], [72, REST, REST, REST]),
        ([50, 57, 65], [69, REST, 74, 76]),
        ([45, 52, 60], [77, 76, 72, REST]),
        ([46, 53, 62], [74, REST, 70, 74]),
        ([48, 55, 64], [79, REST, REST, REST]),
        ([46, 53, 62], [82, REST, 81, 79]),
        ([41, 48, 57], [81, REST, 77, REST]),
        ([48, 55, 64], [79, 76, 72, 76]),
        ([41, 48, 57], [77, REST, REST, REST]),
    ];
    vec![
        ("music", music(0.36, 4, &BARS)),
        ("step", Track::run(THUD, &[64], 0.0, 0.05)),
        ("push", Track::run(THUD, &[55, 59], 0.04, 0.12)),
        ("bump", Track::run(BUZZ, &[48], 0.0, 0.1)),
        ("undo", Track::run(HARP, &[72, 65], 0.05, 0.12)),
        ("home", Track::run(BELL, &[77, 84], 0.07, 0.4)),
        ("stuck", Track::run(HARP, &[65, 62, 57], 0.14, 0.5)),
        ("won", Track::run(BELL, &[72, 77, 81, 84, 81, 84, 89], 0.11, 0.9)),
    ]
}

/// It faces right: two frames of breathing, and two of walking.
fn hedgehog(c: &mut Canvas, frame: usize) {
    let (bob, stride) = [(0.0, 0.0), (1.2, 0.0), (-2.0, 5.0), (0.0, -5.0)][frame];
    c.oval(faint(PINE, 0.25), [0.0, 24.0], [28.0, 7.0]);
    [-12.0 + stride, 10.0 - stride].into_iter().for_each(|x| c.oval(mix(SAND, BARK, 0.4), [x, 23.0], [6.0, 4.0]));
    c.at([-4.0, 4.0 + bob], 0.0, 1.0, |c| {
        for (color, size, first) in [(mix(BARK, INK, 0.3), 1.0, -112.0), (BARK, 0.8, -100.0)] {
            for spine in 0..8u8 {
                c.at([0.0; 2], first + f32::from(spine) * 22.0, size, |c| c.fill(color, "M-9,-14 L-2,-33 L9,-14z"));
            }
        }
        c.oval(BARK, [0.0, 1.0], [22.0, 18.0]);
        c.fill(SAND, "M8,-11 C18,-12 24,-2 35,3 C31,17 10,21 0,18 C8,10 2,-4 8,-11z");
        c.dot(SAND, [8.0, -10.0], 5.0);
        c.dot(INK, [19.0, 0.0], 2.8);
        c.dot(INK, [35.0, 3.0], 3.4);
        c.dot(faint(PINK, 0.4), [16.0, 8.0], 4.0);
    });
}

/// As it lies about, and in a burrow.
fn acorn(c: &mut Canvas, frame: usize) {
    if frame == 0 {
        c.oval(faint(PINE, 0.25), [0.0, 26.0], [19.0, 6.0])
    } else {
        c.glow(CREAM, [0.0; 2], 36.0)
    }
    c.fill([AMBER, GOLD][frame], "M-19,-6 H19 C20,16 8,23 0,29 C-8,23 -20,16 -19,-6z");
    c.stroke(faint(CREAM, 0.7), 3.5, "M-11,3 q0,8 4,12");
    c.stroke(BARK, 5.0, "M0,-20 q0,-7 5,-9");
    c.fill(BARK, "M-24,-4 C-24,-29 24,-29 24,-4 Q0,3 -24,-4z");
    c.stroke(faint(SAND, 0.4), 2.0, "M-14,-13 l4,6 M-4,-17 l5,9 M7,-17 l5,9");
}

/// The two shades of a checkered board.
fn lawn(c: &mut Canvas, frame: usize) {
    c.fill(mix(LAWN, LEAF, [0.0, 0.25][frame]), "M-36,-36 H36 V36 H-36z");
    c.at([[-16.0, 22.0], [18.0, -14.0]][frame], 0.0, 1.0, |c| c.stroke(LEAF, 2.0, "M0,0 v-8 M-4,0 l-3,-6 M4,0 l3,-6"));
}

fn hedge(c: &mut Canvas) {
    for (color, lift) in [(PINE, 3.0), (MOSS, -4.0)] {
        c.fill(color, &format!("M-34,{} h68 v66 h-68z", lift - 33.0));
        let corners = [-22.0, 0.0, 22.0].into_iter().flat_map(|x| [-22.0, 0.0, 22.0].map(|y| [x, y + lift]));
        corners.for_each(|at| c.dot(color, at, 17.0));
    }
    for at in [[-17.0, -20.0], [14.0, -12.0], [-6.0, 10.0], [21.0, 16.0]] {
        c.at(at, 0.0, 1.0, |c| c.stroke(mix(MOSS, LEAF, 0.5), 3.0, "M-6,2 q6,-8 12,0"));
    }
}

fn burrow(c: &mut Canvas) {
    c.oval(SAND, [0.0, 6.0], [32.0, 26.0]);
    c.oval(BARK, [0.0, 6.0], [25.0, 19.0]);
    c.oval(mix(BARK, INK, 0.6), [0.0, 9.0], [21.0, 15.0]);
}

fn leaf(c: &mut Canvas, color: Color) {
    c.fill(color, "M0,-15 C14,-4 9,8 1,11 V15 H-1 V11 C-9,8 -14,-4 0,-15z");
}

/// Fallen leaves, as a pattern that repeats.
fn litter(c: &mut Canvas) {
    for (at, degrees) in [
        ([-80.0, -90.0], 30.0),
        ([30.0, -60.0], 140.0),
        ([92.0, 14.0], 260.0),
        ([-40.0, 20.0], 200.0),
        ([20.0, 92.0], 80.0),
        ([-96.0, 84.0], 310.0),
    ] {
        c.at(at, degrees, 1.2, |c| leaf(c, faint(AMBER, 0.3)));
    }
}

/// Not solved, solved, and solved in few moves.
fn star(c: &mut Canvas, frame: usize) {
    let (color, path) =
        ([faint(INK, 0.2), MIST, GOLD][frame], "M0,-19 L6,-6 L19,-5 L9,5 L12,18 L0,11 L-12,18 L-9,5 L-19,-5 L-6,-6z");
    c.fill(color, path);
    (frame > 0).then(|| c.stroke(color, 4.0, path));
}
