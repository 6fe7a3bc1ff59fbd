//! The project's theme with all its numbers worked out, and the measures of the widgets that follow from it.

use glam::DVec2;
use spindle_formats::{AssetKind, Color};

use super::parts::Label;
use crate::game::Game;
use crate::picture::{Area, Frame};
use crate::text::{Block, Memo};
use crate::world::{ObjectKey, World};

/// How many times the size of its text a screen is high, unless the theme says otherwise.
const LINES_PER_SCREEN: f64 = 27.0;
const SMALLEST_TEXT: f64 = 8.0;

#[derive(Clone, Debug)]
pub(super) struct Skin {
    game: Game,
    font: Option<u32>,
    /// The size of text, which most measures are a multiple of.
    pub em: f64,
    pub spacing: f64,
    pub radius: f64,
    pub border_width: f64,
    pub panel_image: Option<Frame>,
    pub button_image: Option<Frame>,
    pub image_border: f64,
    pub text: Color,
    pub panel: Color,
    pub control: Color,
    pub border: Color,
    pub accent: Color,
}

impl Skin {
    pub(super) fn new(game: &Game) -> Self {
        let (pack, theme) = (game.pack(), &game.pack().settings.theme);
        let find = |kind, id: &Option<String>| game.find(kind, id.as_ref()?);
        let image = |id| find(AssetKind::Image, id).map(|it| Frame::whole(it, pack.images[it as usize].size));
        let fitting = libm::round(f64::from(pack.settings.window_size[1]) / LINES_PER_SCREEN).max(SMALLEST_TEXT);
        let em = theme.text_size.unwrap_or(fitting);
        let or_ems = |given: Option<f64>, ems: f64| given.unwrap_or(libm::round(em * ems).max(1.0));
        Self {
            game: game.clone(),
            font: find(AssetKind::Font, &theme.font),
            em,
            spacing: or_ems(theme.spacing, 0.5),
            radius: or_ems(theme.corner_radius, 0.4),
            border_width: or_ems(theme.border_width, 0.05),
            panel_image: image(&theme.panel_image),
            button_image: image(&theme.button_image),
            image_border: or_ems(theme.image_border, 0.4),
            text: theme.text_color,
            panel: theme.panel_color,
            control: theme.control_color,
            border: theme.border_color,
            accent: theme.accent_color,
        }
    }

    /// A text of a widget, with its middle on the origin and `pivot` of it to the left.
    pub(super) fn block(&self, memo: &Memo, text: &str, pivot: f64) -> Block {
        let layout = memo.layout(&self.game, text, self.font, None);
        Block { layout, em: self.em, pivot: DVec2::new(pivot, 0.5), line_spacing: 1.0 }
    }

    /// It is broken only where it is wider than `width`.
    pub(super) fn label(&self, label: &Label, width: f64) -> Block {
        let em = if label.size > 0.0 && label.size.is_finite() { label.size } else { self.em };
        let whole = Block { em, ..self.block(&label.memos[0], &label.text, crate::text::share_before(label.align)) };
        if whole.size().x <= width {
            return whole;
        }
        Block { layout: label.memos[1].layout(&self.game, &label.text, self.font, Some((width / em) as f32)), ..whole }
    }

    /// The size that an object's widget wants. A label's height depends on the `width` that it has got.
    pub(super) fn natural_size(&self, world: &World, key: ObjectKey, width: f64) -> DVec2 {
        let (parts, ems) = (&world.parts, |x, y| DVec2::new(x, y) * self.em);
        let text = |memo, text| self.block(memo, text, 0.0).size();
        let button = |it: &super::Button| match it.text.is_empty() {
            true => ems(2.0, 2.0),
            false => (self.block(&it.memo, &it.text, 0.0).size() + ems(2.0, 0.5)).max(ems(2.0, 2.0)),
        };
        let sizes = [
            parts.labels.get(key).map(|label| self.label(label, width).size()),
            parts.buttons.get(key).map(button),
            parts.bars.get(key).map(|_| ems(10.0, 0.8)),
            parts.sliders.get(key).map(|_| ems(10.0, 1.6)),
            parts.toggles.get(key).map(|it| (text(&it.memo, &it.text) + ems(2.6, 0.0)).max(ems(0.0, 1.6))),
            parts.text_fields.get(key).map(|_| ems(12.0, 2.0)),
        ];
        sizes.into_iter().flatten().fold(DVec2::ZERO, DVec2::max)
    }

    pub(super) fn knob_radius(&self, area: Area) -> f64 {
        (self.em * 0.5).min(area.size().min_element() / 2.0)
    }

    /// Where the middle of a slider's knob is at its two ends.
    pub(super) fn track(&self, area: Area) -> [f64; 2] {
        [area.min.x + self.knob_radius(area), area.max.x - self.knob_radius(area)]
    }

    /// The part of a text field that its text is in.
    pub(super) fn writing_area(&self, area: Area) -> Area {
        area.grown(DVec2::new(-(self.em * 0.5).min(area.size().x / 2.0), 0.0))
    }
}
