//! How the widgets look.

use glam::DVec2;
use spindle_formats::Color;
use spindle_formats::input::Device;

use super::editing::{self, Writing};
use super::parts::share;
use super::skin::Skin;
use super::{is_alive, usable};
use crate::picture::{Area, Borders, Frame, Pen, Style, overlaid};
use crate::state::State;
use crate::world::ObjectKey;

const BLACK: Color = Color([0, 0, 0, 255]);
/// The opacity of a widget that cannot be worked.
const DIMMED: f64 = 0.45;

/// What one widget is drawn with.
struct Look<'a> {
    skin: &'a Skin,
    area: Area,
    is_hovered: bool,
    is_held: bool,
    has_focus: bool,
    opacity: f64,
}

impl<'a> Look<'a> {
    fn of(state: &'a State, key: ObjectKey) -> Option<Self> {
        let (ui, is_usable) = (&state.ui, usable(state, key).is_some());
        let shows_focus = state.input.device != Device::Touch || editing::field(state).is_some();
        Some(Self {
            skin: &ui.skin,
            area: state.world.parts.elements.get(key)?.area(),
            is_hovered: is_usable && ui.hover == Some(key),
            is_held: is_usable && ui.grips.iter().any(|it| it.1 == key),
            has_focus: is_usable && shows_focus && ui.focus == Some(key),
            opacity: if is_alive(state, key) { 1.0 } else { DIMMED },
        })
    }

    /// A color as the pointer and the focus change it.
    fn lit(&self, color: Color) -> Color {
        match () {
            () if self.is_held => overlaid(color, BLACK, 0.2),
            () if self.is_hovered || self.has_focus => overlaid(color, Color::WHITE, 0.1),
            () => color,
        }
    }

    /// What bars, sliders and fields are sunk into.
    fn groove(&self) -> Style {
        self.bordered(overlaid(self.skin.control, BLACK, 0.5))
    }

    fn bordered(&self, fill: Color) -> Style {
        Style { fill, border: self.skin.border, border_width: self.skin.border_width }
    }

    /// A theme without round corners has none on its knobs either.
    fn roundness(&self, area: Area) -> f64 {
        if self.skin.radius > 0.0 { area.size().min_element() / 2.0 } else { 0.0 }
    }

    fn ring(&self, pen: &mut Pen, area: Area, radius: f64) {
        let width = libm::round(self.skin.em / 10.0).max(1.0);
        if self.has_focus {
            let style = Style { fill: Color::CLEAR, border: self.skin.accent, border_width: width };
            pen.rectangle(
                area.grown(DVec2::splat(width / 2.0)),
                if radius > 0.0 { radius + width / 2.0 } else { 0.0 },
                style,
            );
        }
    }

    /// The back of a panel or a button: the theme's image, tinted, or else a rectangle.
    fn back(&self, pen: &mut Pen, image: Option<Frame>, own: Color, themed: Color) {
        let border = DVec2::splat(self.skin.image_border);
        let borders = Borders { top_left: border, bottom_right: border };
        match image {
            Some(image) => pen.nine_slice(image, borders, self.area, self.lit(or(own, Color::WHITE))),
            None => pen.rectangle(self.area, self.skin.radius, self.bordered(self.lit(or(own, themed)))),
        }
    }
}

/// A color that is all zeros leaves it to the theme.
fn or(own: Color, themed: Color) -> Color {
    if own == Color::CLEAR { themed } else { own }
}

pub(crate) fn draw_panel(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some((panel, look)) = state.world.parts.panels.get(key).zip(Look::of(state, key)) else { return };
    look.back(pen, look.skin.panel_image, panel.color, look.skin.panel);
}

pub(crate) fn draw_label(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some((label, Look { skin, area, .. })) = state.world.parts.labels.get(key).zip(Look::of(state, key)) else {
        return;
    };
    let block = skin.label(label, area.size().x);
    let characters = u32::try_from(label.visible_characters).unwrap_or(u32::MAX);
    block.draw_first(
        characters,
        pen,
        DVec2::new(area.min.x + area.size().x * block.pivot.x, 0.0),
        or(label.color, skin.text),
    );
}

pub(crate) fn draw_button(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some((button, look)) = state.world.parts.buttons.get(key).zip(Look::of(state, key)) else { return };
    let (pen, skin) = (&mut pen.faded(look.opacity), look.skin);
    look.back(pen, skin.button_image, button.color, skin.control);
    look.ring(pen, look.area, skin.radius);
    let sunk = if look.is_held { skin.border_width.max(1.0) } else { 0.0 };
    skin.block(&button.memo, &button.text, 0.5).draw(pen, DVec2::new(0.0, sunk), skin.text);
}

pub(crate) fn draw_bar(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some((bar, look)) = state.world.parts.bars.get(key).zip(Look::of(state, key)) else { return };
    let (skin, inset) = (look.skin, look.skin.border_width.min(look.area.size().min_element() / 4.0));
    pen.rectangle(look.area, skin.radius, Style { border_width: inset, ..look.groove() });
    let inner = look.area.grown(DVec2::splat(-inset));
    let filled = Area::sized(inner.min, inner.size() * DVec2::new(share(bar.value, 0.0, bar.max), 1.0));
    // A sliver lies in the round end of the groove, where that is lower.
    let radius = (skin.radius - inset).min(inner.size().y / 2.0);
    let filled = filled.grown(DVec2::new(0.0, (filled.size().x / 2.0 - radius).min(0.0)));
    pen.rectangle(filled, skin.radius - inset, Style::filled(or(bar.color, skin.accent)));
}

pub(crate) fn draw_slider(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some((slider, look)) = state.world.parts.sliders.get(key).zip(Look::of(state, key)) else { return };
    let (pen, skin) = (&mut pen.faded(look.opacity), look.skin);
    let ([left, right], radius) = (skin.track(look.area), skin.knob_radius(look.area));
    let x = left + (right - left) * slider.share();
    let track = Area::centered(DVec2::new(look.area.size().x, 2.0 * libm::ceil(radius * 0.4)));
    pen.rectangle(track, look.roundness(track), look.groove());
    pen.rectangle(Area { max: track.max.with_x(x), ..track }, look.roundness(track), Style::filled(skin.accent));
    let knob = Area::sized(DVec2::new(x - radius, -radius), DVec2::splat(2.0 * radius));
    pen.rectangle(knob, look.roundness(knob), Style::filled(look.lit(skin.text)));
    let halo = knob.grown(DVec2::splat(libm::round(radius * 0.3)));
    look.ring(pen, halo, look.roundness(halo));
}

pub(crate) fn draw_toggle(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some((toggle, look)) = state.world.parts.toggles.get(key).zip(Look::of(state, key)) else { return };
    let (pen, skin) = (&mut pen.faded(look.opacity), look.skin);
    let size = (DVec2::new(1.0, 0.55) * skin.em).map(libm::round) * 2.0;
    let switch = Area::sized(DVec2::new(look.area.max.x - size.x, -size.y / 2.0), size);
    let style = if toggle.on { Style::filled(skin.accent) } else { look.groove() };
    pen.rectangle(switch, look.roundness(switch), Style { fill: look.lit(style.fill), ..style });
    let corner = if toggle.on { switch.max - size.y } else { switch.min };
    let knob = Area::sized(corner, DVec2::splat(size.y)).grown(DVec2::splat(-libm::round(size.y / 8.0)));
    pen.rectangle(knob, look.roundness(knob), Style::filled(skin.text));
    let halo = switch.grown(DVec2::splat(libm::round(size.y / 8.0)));
    look.ring(pen, halo, look.roundness(halo));
    skin.block(&toggle.memo, &toggle.text, 0.0).draw(pen, DVec2::new(look.area.min.x, 0.0), skin.text);
}

pub(crate) fn draw_text_field(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some((field, look)) = state.world.parts.text_fields.get(key).zip(Look::of(state, key)) else { return };
    let Some(Writing { block, left, caret, .. }) = editing::writing(state, key) else { return };
    let (pen, skin, room) = (&mut pen.faded(look.opacity), look.skin, look.skin.writing_area(look.area));
    pen.rectangle(look.area, skin.radius, look.groove());
    look.ring(pen, look.area, skin.radius);
    pen.clipped(room.grown(DVec2::X), |pen| {
        if field.text.is_empty() {
            let hint = skin.block(&field.memos[1], &field.placeholder, 0.0);
            hint.draw(&mut pen.faded(DIMMED), DVec2::new(room.min.x, 0.0), skin.text);
        }
        block.draw(pen, DVec2::new(left, 0.0), skin.text);
    });
    let second = u64::from(state.game.pack().settings.ticks_per_second);
    if look.has_focus && state.time.ticks.saturating_sub(state.ui.caret.moved) % second <= second / 2 {
        let size = DVec2::new(libm::round(skin.em / 12.0).max(1.0), skin.em * 1.1);
        pen.fill(Area::sized(DVec2::new(caret, 0.0) - size / 2.0, size), skin.accent);
    }
}
