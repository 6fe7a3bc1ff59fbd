//! The creatures, the things in their way, and the signs of the HUD.

use crate::canvas::Canvas;
use crate::palette::*;

pub(crate) fn all() -> Vec<(&'static str, Canvas)> {
    vec![
        ("firefly", Canvas::sheet(3, 80, 80, firefly)),
        ("glow", Canvas::new(256, 256, |c| c.glow(faint(GOLD, 0.6), [0.0; 2], 128.0))),
        ("spark", Canvas::new(96, 96, spark)),
        ("lantern", Canvas::sheet(2, 96, 144, lantern)),
        ("thistle", Canvas::new(96, 420, thistle)),
        ("spider", Canvas::sheet(2, 96, 80, spider)),
        ("bat", Canvas::sheet(4, 128, 96, bat)),
        ("mushroom", Canvas::new(240, 480, mushroom)),
        ("heart", Canvas::sheet(2, 40, 40, heart)),
        ("arrow-keys", Canvas::new(128, 86, arrow_keys)),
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

fn spark(c: &mut Canvas) {
    let star = "M0,-20 Q3,-3 20,0 Q3,3 0,20 Q-3,3 -20,0 Q-3,-3 0,-20z";
    c.glow(faint(GOLD, 0.65), [0.0; 2], 48.0);
    c.at([0.0; 2], 45.0, 0.7, |c| c.fill(AMBER, star));
    c.fill(GOLD, star);
    c.at([0.0; 2], 0.0, 0.6, |c| c.fill(CREAM, star));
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

/// A whole plant. The middle of its head is 165 pixels above the center.
fn thistle(c: &mut Canvas) {
    c.stroke(PLUM, 7.0, "M0,-165 C8,-80 -8,60 0,210");
    for (side, y) in [1.0, -1.0].into_iter().cycle().zip((-105..200).step_by(30)) {
        c.fill(PINK, &format!("M0,{y} l{},-13 L0,{}z", side * 19.0, y + 11));
    }
    c.stroke(PLUM, 5.0, "M0,-165 C8,-80 -8,60 0,210");
    for spike in 0..14u8 {
        c.at([0.0, -165.0], f32::from(spike) * 360.0 / 14.0, 1.0, |c| c.fill(PINK, "M-7,-21 L0,-43 L7,-21z"));
    }
    c.dot(PLUM, [0.0, -165.0], 25.0);
    for spike in 0..7u8 {
        c.at([0.0, -165.0], f32::from(spike) * 360.0 / 7.0, 1.0, |c| c.fill(PINK, "M-4,-7 L0,-20 L4,-7z"));
    }
}

/// The right one of two cross eyes.
fn glare(c: &mut Canvas, y: f32) {
    c.dot(CREAM, [7.0, y], 5.5);
    c.dot(INK, [6.0, y + 1.0], 2.6);
    c.stroke(PLUM, 4.0, &format!("M1,{} l12,-5", y - 3.0));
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

/// Asleep and upside down, then one beat of its wings.
fn bat(c: &mut Canvas, frame: usize) {
    let body = |c: &mut Canvas| {
        c.oval(PLUM, [0.0, 3.0], [19.0, 21.0]);
        c.mirrored(|c| {
            c.fill(PLUM, "M3,-15 L17,-33 L18,-6z");
            c.fill(PINK, "M9,-15 L15,-25 L15,-12z");
        });
    };
    match frame.checked_sub(1) {
        None => c.at([0.0; 2], 180.0, 1.0, |c| {
            c.mirrored(|c| c.stroke(PLUM, 3.0, "M5,30 v15"));
            body(c);
            c.mirrored(|c| {
                c.fill(PINK, "M20,0 Q26,26 4,38 L-2,36 Q-2,12 20,0z");
                c.stroke(CREAM, 1.8, "M3,-5 q4,4 9,0");
            });
        }),
        Some(beat) => {
            let wing = "M0,-6 Q22,-26 48,-8 Q38,-3 37,9 Q27,2 22,14 Q12,6 0,12z";
            c.mirrored(|c| c.at([13.0, 0.0], [-32.0, 0.0, 34.0][beat], 1.0, |c| c.fill(PINK, wing)));
            body(c);
            c.mirrored(|c| {
                glare(c, -1.0);
                c.fill(CREAM, "M2,10 l3,7 l3,-7z");
            });
        }
    }
}

/// The middle of its cap is 195 pixels above the center.
fn mushroom(c: &mut Canvas) {
    c.fill(HORIZON, "M-21,-170 Q-16,40 -30,240 H30 Q16,40 21,-170z");
    c.fill(HAZE, "M8,-170 Q6,40 14,240 H30 Q16,40 21,-170z");
    c.fill(HAZE, "M-21,-170 h42 l-1,38 q-20,-2 -40,-14z");
    c.oval(PINE, [0.0, -170.0], [104.0, 20.0]);
    c.fill(MOSS, "M-116,-186 C-108,-252 108,-252 116,-186 Q118,-166 96,-167 Q0,-178 -96,-167 Q-118,-166 -116,-186z");
    for (center, radius) in
        [([-74.0, -196.0], 13.0), ([-28.0, -216.0], 17.0), ([24.0, -194.0], 11.0), ([68.0, -206.0], 14.0)]
    {
        c.oval(MINT, center, [radius, radius * 0.6]);
    }
}

/// Full, then lost.
fn heart(c: &mut Canvas, frame: usize) {
    c.fill([GOLD, HAZE][frame], "M0,16 C-30,-4 -12,-25 0,-8 C12,-25 30,-4 0,16z");
}

fn arrow_keys(c: &mut Canvas) {
    for (center, degrees) in [([0.0, -21.0], 0.0), ([42.0, 21.0], 90.0), ([0.0, 21.0], 180.0), ([-42.0, 21.0], 270.0)] {
        c.at(center, degrees, 1.0, |c| {
            let key = "M-13,-13 h26 v26 h-26z";
            c.fill(MIST, key);
            c.stroke(MIST, 11.0, key);
            c.fill(NIGHT, "M0,-8 l8,13 h-16z");
        });
    }
}
