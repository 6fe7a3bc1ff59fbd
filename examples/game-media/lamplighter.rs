//! The art and sound of Lamplighter. A tile has 48 pixels a side, and all that walks faces right.

use crate::canvas::Canvas;
use crate::palette::*;
use crate::synth::*;

pub(crate) fn images() -> Vec<(&'static str, Canvas)> {
    let own = [
        ("mouse", Canvas::sheet(8, 80, 80, mouse)),
        ("icon", Canvas::new(80, 80, |c| mouse(c, 0))),
        ("tiles", Canvas::sheet(9, 48, 48, tile)),
        ("bricks", Canvas::new(96, 48, bricks)),
        ("thorns", Canvas::new(48, 48, thorns)),
        ("lift", Canvas::new(144, 24, lift)),
        ("beetle", Canvas::sheet(2, 64, 48, beetle)),
        ("frog", Canvas::sheet(2, 64, 64, frog)),
        ("moth", Canvas::sheet(4, 240, 170, moth)),
        ("owl", Canvas::sheet(2, 72, 96, owl)),
        ("door", Canvas::sheet(2, 88, 112, door)),
        ("key", Canvas::new(56, 56, key)),
        ("arrow", Canvas::new(40, 40, arrow)),
        ("post", Canvas::new(72, 168, |c| c.stroke(BARK, 7.0, "M-26,80 V-62 q0,-16 26,-16"))),
        ("lantern", Canvas::sheet(2, 96, 144, lantern)),
    ];
    own.into_iter().chain(crate::sprites::common()).chain(crate::wood::all()).collect()
}

pub(crate) fn sounds() -> Vec<(&'static str, Track)> {
    const WALTZ: [Bar<6>; 8] = [
        ([45, 52, 60], [76, REST, REST, 79, 81, REST]),
        ([41, 48, 57], [84, REST, 81, REST, 79, REST]),
        ([48, 55, 64], [76, REST, REST, 74, 72, REST]),
        ([43, 50, 59], [74, REST, REST, REST, 67, REST]),
        ([45, 52, 60], [72, REST, REST, 74, 76, REST]),
        ([41, 48, 57], [81, REST, 79, REST, 76, 72]),
        ([43, 50, 59], [74, REST, REST, 76, 74, REST]),
        ([48, 55, 64], [72, REST, REST, REST, REST, REST]),
    ];
    vec![
        ("music", music(0.3, 6, &WALTZ)),
        ("jump", Track::run(CHIRP, &[69], 0.0, 0.14)),
        ("land", Track::run(THUD, &[50], 0.0, 0.08)),
        ("stomp", Track::run(THUD, &[67, 74], 0.06, 0.16)),
        ("spark", Track::run(BELL, &[81, 88], 0.06, 0.35)),
        ("hurt", Track::run(BUZZ, &[57], 0.0, 0.35)),
        ("squeak", Track::run(CHIRP, &[91, 93], 0.1, 0.1)),
        ("croak", Track::run(BUZZ, &[50, 53], 0.07, 0.1)),
        ("slam", Track::run(THUD, &[52, 45], 0.05, 0.45)),
        ("tap", Track::run(HARP, &[57, 55], 0.09, 0.2)),
        ("kindle", Track::run(BELL, &[72, 76, 79, 84, 88], 0.08, 0.8)),
        ("onward", Track::run(HARP, &[60, 67, 72, 79], 0.06, 0.5)),
        ("lost", Track::run(HARP, &[64, 60, 57, 52, 45], 0.2, 0.8)),
        ("won", Track::run(BELL, &[72, 76, 79, 84, 79, 84, 88, 91], 0.12, 0.9)),
    ]
}

/// Two frames of standing, four of running, a jump and a fall. Its feet are 26 below the middle.
fn mouse(c: &mut Canvas, frame: usize) {
    let (bob, lean, stride) = [
        (0.0, 0.0, 5.0),
        (1.5, 0.0, 5.0),
        (0.0, 8.0, 12.0),
        (-3.0, 8.0, 2.0),
        (0.0, 8.0, -12.0),
        (-3.0, 8.0, -2.0),
        (-2.0, -6.0, 9.0),
        (0.0, 10.0, -8.0),
    ][frame];
    let fur = mix(MIST, CREAM, 0.5);
    c.stroke(SAND, 2.5, &format!("M-10,17 q-14,4 -17,{} q-1,-7 -6,-8", -8.0 + bob * 2.0));
    c.oval(mix(SAND, BARK, 0.4), [1.0 - stride, 23.0], [6.0, 3.2]);
    c.at([0.0, bob], lean, 1.0, |c| {
        c.fill(AMBER, "M-7,-4 H8 Q16,10 15,20 Q0,24 -15,20 Q-15,8 -7,-4z");
        c.dot(mix(fur, HAZE, 0.25), [6.0, -26.0], 8.5);
        c.fill(fur, "M-11,-12 C-11,-27 8,-28 14,-17 L23,-9 C16,1 -11,4 -11,-12z");
        c.dot(fur, [-9.0, -25.0], 10.5);
        c.dot(SAND, [-8.5, -24.5], 6.5);
        c.dot(INK, [9.0, -14.0], 2.6);
        c.dot(BARK, [23.0, -9.5], 2.8);
        c.stroke(MOSS, 5.0, "M-8,-1 Q1,3 10,-1 M-8,-1 l-7,5");
        c.stroke(BARK, 2.2, "M8,12 L27,0");
        c.glow(faint(GOLD, 0.9), [28.0, -2.0], 11.0);
        c.dot(CREAM, [28.0, -2.0], 3.2);
    });
    c.oval(SAND, [1.0 + stride, 23.0], [6.0, 3.2]);
}

/// Grass, earth, two slopes, the two corners below those, a plank, a lit stone and a plain one.
fn tile(c: &mut Canvas, frame: usize) {
    let (earth, whole) = (mix(PINE, INK, 0.35), "M-24,-24 H24 V24 H-24z");
    let rock = |c: &mut Canvas, color| {
        c.fill(color, whole);
        [([-11.0, 6.0], 4.0), ([12.0, 15.0], 2.8), ([8.0, -9.0], 2.2)]
            .into_iter()
            .for_each(|(at, size)| c.oval(PINE, at, [size * 1.4, size]));
    };
    let side = if frame.is_multiple_of(2) { 24 } else { -24 };
    match frame {
        0 => {
            rock(c, earth);
            c.fill(MOSS, "M-24,-24 H24 V-10 q-6,7 -12,0 t-12,0 t-12,0 t-12,0z");
            c.fill(MINT, "M-24,-24 H24 V-20 H-24z");
        }
        1 => rock(c, earth),
        2 | 3 => {
            for (color, depth) in [(MINT, 0), (MOSS, 5), (earth, 16)] {
                c.fill(color, &format!("M{},24 L{side},{} V24z", -side + depth * side / 24, depth - 24));
            }
        }
        4 | 5 => {
            rock(c, earth);
            for (color, depth) in [(MOSS, 16), (MINT, 5)] {
                c.fill(color, &format!("M{},-24 h{} L{},{}z", -side, depth * side / 24, -side, depth - 24));
            }
        }
        6 => {
            c.fill(BARK, "M-24,-24 H24 V-10 H-24z M-5,-10 h10 l-5,8z");
            c.fill(mix(BARK, SAND, 0.55), "M-24,-24 H23 V-19 H-24z");
        }
        _ => {
            c.fill(DUSK, whole);
            c.fill(HAZE, "M-23,-23 H23 V-1 H-23z M-24,1 H-1 V23 H-24z M1,1 H24 V23 H1z");
            (frame == 7).then(|| c.fill(mix(HORIZON, MIST, 0.35), "M-24,-24 H24 V-19 H-24z"));
        }
    }
}

fn bricks(c: &mut Canvas) {
    c.wash(|_| INK);
    c.fill(NIGHT, "M-47,-23 H47 V-1 H-47z M-48,1 H-1 V23 H-48z M1,1 H48 V23 H1z");
}

fn thorns(c: &mut Canvas) {
    c.fill(PLUM, "M-18,24 L-8,-4 L0,24 L8,-2 L18,24z");
    c.fill(PINK, "M-24,24 L-17,2 L-9,24z M-8,24 L0,-10 L8,24z M9,24 L17,1 L24,24z");
}

fn lift(c: &mut Canvas) {
    c.stroke(BARK, 18.0, "M-62,-2 H62");
    c.stroke(GOLD, 5.0, "M-64,-9 H64");
    [-50.0, 0.0, 50.0].into_iter().for_each(|x| c.dot(AMBER, [x, 0.0], 3.0));
}

fn eye(c: &mut Canvas, [x, y]: [f32; 2], size: f32) {
    c.dot(CREAM, [x, y], size);
    c.dot(INK, [x + size * 0.25, y], size * 0.55);
}

fn beetle(c: &mut Canvas, frame: usize) {
    let step = [5, -5][frame];
    c.stroke(PLUM, 3.5, &format!("M-15,10 l{step},11 M-3,10 l{},11 M9,10 l{step},11", -step));
    c.stroke(PLUM, 3.0, "M21,-1 q7,-4 7,-13");
    c.dot(PLUM, [18.0, 5.0], 10.0);
    c.fill(PINK, "M-27,13 C-27,-22 15,-22 15,13z");
    [[-14.0, 1.0], [-3.0, -6.0], [3.0, 5.0]].into_iter().for_each(|at| c.dot(PLUM, at, 3.6));
    eye(c, [21.0, 3.0], 4.2);
}

/// Sitting and leaping.
fn frog(c: &mut Canvas, frame: usize) {
    c.stroke(PLUM, 6.0, ["M-12,12 l-9,8 h12 M11,12 l3,8 h5", "M-12,8 l-8,10 l-4,9 M12,6 l10,5"][frame]);
    c.at([0.0, 4.0], [-10.0, -32.0][frame], 1.0, |c| {
        c.oval(PINK, [0.0; 2], [22.0, 15.0]);
        c.oval(mix(PINK, CREAM, 0.5), [6.0, 7.0], [13.0, 7.0]);
        c.stroke(PLUM, 2.0, "M8,1 q7,3 13,-1");
        c.dot(PINK, [9.0, -13.0], 8.5);
        eye(c, [10.0, -14.0], 5.6);
    });
}

/// Three frames of a wing beat, and one dazed.
fn moth(c: &mut Canvas, frame: usize) {
    c.mirrored(|c| {
        c.at([10.0, 4.0], [-22.0, -4.0, 14.0, 34.0][frame], 1.0, |c| {
            c.fill(PLUM, "M0,0 C30,-6 76,2 62,26 C48,42 14,30 0,10z");
            c.fill(PINK, "M0,0 C20,-46 90,-58 100,-28 C104,2 44,14 0,8z");
            c.dot(PLUM, [68.0, -20.0], 14.0);
            c.dot(CREAM, [68.0, -20.0], 6.0);
        });
        c.stroke(MIST, 3.0, "M9,-36 q8,-22 26,-26 M18,-51 l7,3 M26,-58 l6,5");
    });
    c.oval(PLUM, [0.0, 24.0], [21.0, 34.0]);
    c.stroke(PINK, 3.0, "M-16,28 q16,8 32,0 M-12,42 q12,6 24,0");
    c.oval(MIST, [0.0, 4.0], [27.0, 13.0]);
    c.dot(PLUM, [0.0, -16.0], 23.0);
    c.fill(GOLD, "M-14,-34 l-3,-18 l10,8 l7,-13 l7,13 l10,-8 l-3,18z");
    c.mirrored(|c| match frame {
        3 => c.stroke(CREAM, 3.0, "M5,-21 l10,10 m0,-10 l-10,10"),
        _ => {
            c.dot(CREAM, [10.0, -15.0], 7.0);
            c.dot(INK, [9.0, -14.0], 3.6);
            c.stroke(INK, 3.0, "M3,-19 l14,-6");
        }
    });
}

/// On its stump, with open eyes and blinking.
fn owl(c: &mut Canvas, frame: usize) {
    c.fill(mix(BARK, INK, 0.3), "M-20,20 H20 V42 l6,6 H-26 l6,-6z");
    c.oval(mix(BARK, SAND, 0.3), [0.0, -6.0], [24.0, 28.0]);
    c.oval(SAND, [0.0, 6.0], [14.0, 14.0]);
    c.mirrored(|c| {
        c.fill(mix(BARK, SAND, 0.3), "M8,-30 L22,-42 L22,-18z");
        c.oval(BARK, [21.0, 2.0], [6.0, 15.0]);
        c.dot(CREAM, [10.0, -17.0], 10.0);
        if frame == 0 {
            c.dot(INK, [9.0, -17.0], 4.6)
        } else {
            c.stroke(INK, 2.0, "M4,-17 q6,4 12,0")
        }
        c.oval(AMBER, [8.0, 21.0], [5.0, 3.0]);
    });
    c.fill(AMBER, "M-4,-12 h8 l-4,9z");
}

/// Open and locked.
fn door(c: &mut Canvas, frame: usize) {
    c.fill(HORIZON, "M-42,56 V-12 a42,42 0 0 1 84,0 V56z");
    c.stroke(HAZE, 2.0, "M-41,20 h9 M32,20 h9 M-41,-12 h9 M32,-12 h9 M-28,-42 l6,7 M28,-42 l-6,7 M0,-53 v9");
    c.fill([INK, BARK][frame], "M-32,56 V-12 a32,32 0 0 1 64,0 V56z");
    if frame == 0 {
        c.glow(faint(AMBER, 0.55), [0.0, 22.0], 34.0);
    } else {
        c.stroke(mix(BARK, INK, 0.4), 2.0, "M-16,-38 V55 M0,-43 V55 M16,-38 V55");
        c.dot(GOLD, [0.0, 12.0], 14.0);
        c.dot(INK, [0.0, 8.0], 4.4);
        c.fill(INK, "M-2,9 h4 l2,11 h-8z");
    }
}

fn key(c: &mut Canvas) {
    c.glow(faint(GOLD, 0.5), [0.0; 2], 28.0);
    c.stroke(GOLD, 5.0, "M-4,0 a8,8 0 0 1 -16,0 a8,8 0 0 1 16,0 H21 v8 M12,0 v6");
}

fn arrow(c: &mut Canvas) {
    c.dot(faint(INK, 0.7), [0.0; 2], 19.0);
    c.stroke(CREAM, 4.0, "M0,10 V-9 M-8,-2 L0,-10 L8,-2");
}

/// Dark, then lit.
fn lantern(c: &mut Canvas, frame: usize) {
    let (paper, core, ribs) = [(HAZE, HORIZON, DUSK), (GOLD, CREAM, AMBER)][frame];
    c.stroke(BARK, 3.0, "M-13,-48 Q0,-84 13,-48 M0,48 v10");
    c.fill(ribs, "M0,54 l6,16 h-12z");
    c.oval(paper, [0.0; 2], [45.0, 45.0]);
    c.oval(core, [0.0; 2], [27.0, 36.0]);
    c.mirrored(|c| c.stroke(ribs, 1.8, "M6,-43 Q20,0 6,43 M14,-42 Q52,0 14,42"));
    c.stroke(BARK, 11.0, "M-17,-44 h34 M-14,44 h28");
}
