//! What happens to the whole screen. Each is a function of the real clock, so it goes on through a pause.

use glam::DVec2;
use spindle_formats::Color;

use super::scatter;
use crate::picture::overlaid;

/// How often in a second a shake turns another way.
const JOLTS: f64 = 30.0;

/// A stretch of the real clock.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub began: f64,
    pub seconds: f64,
}

impl Span {
    /// How much of it is still to come, from 1 to 0.
    fn left(self, now: f64) -> f64 {
        if self.seconds > 0.0 { 1.0 - ((now - self.began) / self.seconds).clamp(0.0, 1.0) } else { 0.0 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shake {
    strength: f64,
    span: Span,
}

impl Shake {
    /// Of two shakes, the one that is stronger now goes on.
    pub(super) fn begin(&mut self, strength: f64, span: Span) {
        if strength >= self.strength * self.span.left(span.began) {
            *self = Self { strength, span };
        }
    }

    /// How far the view is off, in pixels of the screen.
    pub(crate) fn offset(&self, now: f64) -> DVec2 {
        let (jolts, jolt) = (now.max(0.0) * JOLTS, |number: f64| scatter(0, number as u64)[0]);
        jolt(jolts).lerp(jolt(jolts + 1.0), jolts.fract()) * self.strength * self.span.left(now)
    }
}

/// A color over the screen, on its way from one opacity to another.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fade {
    colors: [Color; 2],
    opacities: [f64; 2],
    span: Span,
}

impl Fade {
    /// Goes on from what it shows now. From clear it has the new color at once, and to clear it keeps the old one.
    pub(super) fn begin(&mut self, color: Color, opacity: f64, span: Span) {
        let (now, shown) = self.at(span.began);
        let opacity = opacity * f64::from(color.0[3]) / 255.0;
        let color = Color([color.0[0], color.0[1], color.0[2], u8::MAX]);
        let colors = [if shown > 0.0 { now } else { color }, if opacity > 0.0 { color } else { now }];
        *self = Self { colors, opacities: [shown, opacity], span };
    }

    /// Its color, and how much that covers.
    pub(crate) fn at(&self, now: f64) -> (Color, f64) {
        let (left, [from, to]) = (self.span.left(now), self.opacities);
        (overlaid(self.colors[1], self.colors[0], left as f32), to + (from - to) * left)
    }
}
