//! Covering the screen before a scene load, and uncovering it after. It counts ticks, so it knows no pause.

use glam::DVec2;
use spindle_formats::schema::TRANSITION;
use spindle_formats::{Color, Type};
use spindle_vm::StateHasher;

use crate::nodes::{FromSlots, Reader};
use crate::picture::DrawList;
use crate::state::State;

/// The most seconds that a transition takes.
const LONGEST: f64 = 60.0;

/// In the order of [`TRANSITION`], after its first word, which is for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Fade,
    WipeLeft,
    WipeRight,
    WipeUp,
    WipeDown,
}

impl FromSlots<'_> for Option<Style> {
    fn ty() -> Option<Type> {
        Some(Type::Choice(&TRANSITION))
    }

    fn read(reader: &mut Reader) -> Self {
        use Style::{Fade, WipeDown, WipeLeft, WipeRight, WipeUp};
        let (word, styles) = (reader.text(), [Fade, WipeLeft, WipeRight, WipeUp, WipeDown]);
        TRANSITION.options[1..].iter().zip(styles).find(|&(&option, _)| option == word).map(|(_, style)| style)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transition {
    style: Style,
    color: Color,
    /// How many ticks it takes each way.
    ticks: u32,
    /// How many of those it covers by now.
    covered: u32,
    pub is_closing: bool,
}

impl Transition {
    /// None if it would take no time.
    pub(crate) fn new(style: Style, color: Color, seconds: f64, ticks_per_second: u32) -> Option<Self> {
        let ticks = libm::round(seconds.clamp(0.0, LONGEST) * f64::from(ticks_per_second) / 2.0) as u32;
        (ticks > 0).then_some(Self { style, color, ticks, covered: 0, is_closing: true })
    }

    /// Takes over from one that is under way. One that is closing goes on as it is, so asking again never puts it off.
    pub(crate) fn after(self, earlier: Option<Self>) -> Self {
        match earlier {
            Some(earlier) if earlier.is_closing => earlier,
            Some(earlier) => Self { covered: earlier.covered * self.ticks / earlier.ticks, ..self },
            None => self,
        }
    }

    /// Goes on by a tick. Gives none once the screen is clear again.
    pub(crate) fn advanced(self) -> Option<Self> {
        let covered = if self.is_closing { self.ticks.min(self.covered + 1) } else { self.covered.saturating_sub(1) };
        (covered > 0).then_some(Self { covered, ..self })
    }

    pub(crate) fn is_shut(&self) -> bool {
        self.covered == self.ticks
    }

    /// How much of the screen it covers, from 0 to 1, when `blend` of the way from the last tick to this one is shown.
    fn coverage(&self, blend: f64) -> f64 {
        let behind = if self.is_shut() {
            0.0
        } else if self.is_closing {
            blend - 1.0
        } else {
            1.0 - blend
        };
        (f64::from(self.covered) + behind) / f64::from(self.ticks)
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        [self.style as u32, self.color.to_bits(), self.ticks, self.covered]
            .into_iter()
            .for_each(|it| hasher.int(it.into()));
        hasher.bool(self.is_closing);
    }
}

/// Draws the transition that is under way. A wipe goes off the screen the way that it came on.
pub(crate) fn cover(state: &State, blend: f64, list: &mut DrawList) {
    let Some(transition) = state.scenes.transition else { return };
    let (color, coverage) = (transition.color, transition.coverage(blend));
    let direction = match transition.style {
        Style::Fade => return list.fade(color, coverage),
        Style::WipeLeft => DVec2::NEG_X,
        Style::WipeRight => DVec2::X,
        Style::WipeUp => DVec2::NEG_Y,
        Style::WipeDown => DVec2::Y,
    };
    list.wipe(color, direction, if transition.is_closing { [0.0, coverage] } else { [1.0 - coverage, 1.0] });
}
