//! The sprites that several games have.

use crate::canvas::Canvas;
use crate::palette::*;

/// What both games that play at night have.
pub(crate) fn common() -> Vec<(&'static str, Canvas)> {
    vec![
        ("glow", Canvas::new(256, 256, |c| c.glow(faint(GOLD, 0.6), [0.0; 2], 128.0))),
        ("spark", Canvas::new(96, 96, spark)),
        ("bat", Canvas::sheet(4, 128, 96, bat)),
        ("heart", Canvas::sheet(2, 40, 40, heart)),
    ]
}

fn spark(c: &mut Canvas) {
    let star = "M0,-20 Q3,-3 20,0 Q3,3 0,20 Q-3,3 -20,0 Q-3,-3 0,-20z";
    c.glow(faint(GOLD, 0.65), [0.0; 2], 48.0);
    c.at([0.0; 2], 45.0, 0.7, |c| c.fill(AMBER, star));
    c.fill(GOLD, star);
    c.at([0.0; 2], 0.0, 0.6, |c| c.fill(CREAM, star));
}

/// The right one of two cross eyes.
pub(crate) fn glare(c: &mut Canvas, y: f32) {
    c.dot(CREAM, [7.0, y], 5.5);
    c.dot(INK, [6.0, y + 1.0], 2.6);
    c.stroke(PLUM, 4.0, &format!("M1,{} l12,-5", y - 3.0));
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

/// Full, then lost.
fn heart(c: &mut Canvas, frame: usize) {
    c.fill([GOLD, HAZE][frame], "M0,16 C-30,-4 -12,-25 0,-8 C12,-25 30,-4 0,16z");
}
