//! The components of the UI.

use glam::DVec2;
use spindle_formats::Color;
use spindle_formats::schema::Component;

use crate::picture::Area;
use crate::text::Memo;
use crate::world::{AssetIndex, Chosen, ObjectKey, Parts};

/// The `ui` component. An object with any of the others here has it too.
#[derive(Clone, Debug, Default)]
pub(crate) struct Element {
    pub anchor: Chosen,
    pub margin: f64,
    pub offset: DVec2,
    pub size: DVec2,
    pub fill_x: bool,
    pub fill_y: bool,
    pub menu: bool,
    pub disabled: bool,
    pub actual_size: DVec2,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub direction: Chosen,
    pub gap: f64,
    pub padding: f64,
    pub align: Chosen,
    pub justify: Chosen,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Panel {
    pub color: Color,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub text: String,
    pub size: f64,
    pub color: Color,
    pub align: Chosen,
    pub visible_characters: i64,
    /// As it is with all the room it wants, and as it is broken to fit less.
    pub memos: [Memo; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Button {
    pub text: String,
    pub color: Color,
    pub action: AssetIndex,
    pub memo: Memo,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bar {
    pub value: f64,
    pub max: f64,
    pub color: Color,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Slider {
    pub value: f64,
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Toggle {
    pub text: String,
    pub on: bool,
    pub memo: Memo,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TextField {
    pub text: String,
    pub placeholder: String,
    pub max_length: i64,
    /// Of its text and of its placeholder.
    pub memos: [Memo; 2],
}

/// The components that a player can work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Widget {
    Button,
    Slider,
    Toggle,
    TextField,
}

impl Widget {
    /// Of several on one object, one counts.
    pub(super) fn of(parts: &Parts, key: ObjectKey) -> Option<Self> {
        (parts.buttons.get(key).map(|_| Self::Button))
            .or_else(|| parts.sliders.get(key).map(|_| Self::Slider))
            .or_else(|| parts.toggles.get(key).map(|_| Self::Toggle))
            .or_else(|| parts.text_fields.get(key).map(|_| Self::TextField))
    }
}

impl Element {
    pub(crate) fn comes_with(component: Component) -> bool {
        use Component::*;
        matches!(component, Layout | Panel | Label | Button | Bar | Slider | Toggle | TextField)
    }

    /// It is centered on its object.
    pub(crate) fn area(&self) -> Area {
        Area::centered(self.actual_size)
    }
}

/// How far `value` is on the way from `min` to `max`, from 0 to 1.
pub(super) fn share(value: f64, min: f64, max: f64) -> f64 {
    let share = (value - min) / (max - min);
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}

impl Slider {
    /// How many presses of a key lead across a slider that has no step.
    const PRESSES: f64 = 20.0;

    pub(super) fn share(&self) -> f64 {
        share(self.value, self.min, self.max)
    }

    /// The value at a share of its length, which is on a step or at an end.
    pub(super) fn value_at(&self, share: f64) -> f64 {
        let span = self.max - self.min;
        let mut way = share.clamp(0.0, 1.0) * span;
        if self.step > 0.0 {
            // Three steps of 0.1 are 0.3 only by way of a division.
            let (steps, per_unit) = (libm::round(way / self.step), self.step.recip());
            way = if per_unit == libm::round(per_unit) { steps / per_unit } else { steps * self.step };
        }
        if share >= 1.0 || way.abs() >= span.abs() { self.max } else { self.min + way }
    }

    /// The value that one press leads to, to the left at -1 and to the right at 1.
    pub(super) fn nudged(&self, way: f64) -> f64 {
        let span = (self.max - self.min).abs();
        let step = if self.step > 0.0 { self.step } else { span / Self::PRESSES };
        // From between two steps it goes to the next.
        let steps = self.share() * span / step;
        let from = if way > 0.0 { libm::floor(steps + 1e-6) } else { libm::ceil(steps - 1e-6) };
        Self { step, ..*self }.value_at((from + way) * step / span)
    }
}
