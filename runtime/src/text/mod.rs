//! Text in any script: the `text` component, and the blocks of lines that it and the UI draw.

mod fonts;
mod layout;

use std::sync::Arc;

use glam::DVec2;
use spindle_formats::Color;

pub(crate) use fonts::Fonts;
pub use fonts::{BUILT_IN_FONT, font_file};
pub(crate) use layout::{Layout, Memo};

use crate::game::Game;
use crate::nodes::{Effort, nodes};
use crate::picture::{Area, Pen};
use crate::state::State;
use crate::world::{AssetIndex, Chosen, ObjectKey, World};

/// From this size on, lines begin on their object's whole pixels, which keeps a pixel font sharp. Smaller text is there
/// to be enlarged, and half a pixel would show.
const SMALLEST_ON_PIXELS: f64 = 5.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    pub text: String,
    pub font: AssetIndex,
    pub size: f64,
    pub color: Color,
    pub align: Chosen,
    pub vertical_align: Chosen,
    pub width: f64,
    pub line_spacing: f64,
    pub visible_characters: i64,
    pub outline_width: f64,
    pub outline_color: Color,
    memo: Memo,
}

/// A layout at a size.
pub(crate) struct Block {
    pub layout: Arc<Layout>,
    /// An em, in pixels.
    pub em: f64,
    /// How much of each line lies left of the origin, and how much of all of them above it, from 0 to 1.
    pub pivot: DVec2,
    pub line_spacing: f64,
}

/// How much of something lies before the point that it is aligned to.
pub(crate) fn share_before(align: Chosen) -> f64 {
    match align.0 {
        "left" | "top" | "start" => 0.0,
        "right" | "bottom" | "end" => 1.0,
        _ => 0.5,
    }
}

impl Block {
    pub(crate) fn size(&self) -> DVec2 {
        let lines = 1.0 + (self.layout.lines.len() - 1) as f64 * self.line_spacing;
        DVec2::new(self.layout.width.into(), f64::from(self.layout.line_height) * lines) * self.em
    }

    /// Has `draw` draw the glyphs of the first characters that may be seen: by their font, id and origin.
    fn each_glyph(&self, seen: Area, origin: DVec2, characters: u32, mut draw: impl FnMut(u32, u16, DVec2)) {
        let Layout { glyphs, lines, line_height, baseline, .. } = &*self.layout;
        let top = origin.y - self.size().y * self.pivot.y + f64::from(*baseline) * self.em;
        let seen = seen.grown(DVec2::splat(4.0 * self.em));
        for (line, index) in lines.iter().zip(0..) {
            let y = top + f64::from(index) * f64::from(*line_height) * self.line_spacing * self.em;
            let left = DVec2::new(origin.x - f64::from(line.width) * self.em * self.pivot.x, y);
            let left = if self.em >= SMALLEST_ON_PIXELS { (left + 0.5).floor() } else { left };
            if (seen.min.y..seen.max.y).contains(&y) {
                for glyph in glyphs[line.glyphs.clone()].iter().filter(|glyph| glyph.characters.start < characters) {
                    draw(glyph.font, glyph.id, left + glyph.origin.as_dvec2() * self.em);
                }
            }
        }
    }

    pub(crate) fn draw(&self, pen: &mut Pen, origin: DVec2, color: Color) {
        self.draw_first(u32::MAX, pen, origin, color);
    }

    pub(crate) fn draw_first(&self, characters: u32, pen: &mut Pen, origin: DVec2, color: Color) {
        let Some(seen) = pen.visible() else { return };
        self.each_glyph(seen, origin, characters, |font, id, origin| pen.glyph(font, id, origin, self.em, 0.0, color));
    }
}

impl Text {
    fn block(&self, game: &Game) -> Option<Block> {
        let em = Some(self.size).filter(|size| size.is_finite() && *size > 0.0)?;
        let wrap = (self.width > 0.0).then(|| (self.width / em) as f32);
        Some(Block {
            layout: self.memo.layout(game, &self.text, self.font.0, wrap),
            em,
            pivot: [self.align, self.vertical_align].map(share_before).into(),
            line_spacing: if self.line_spacing > 0.0 { self.line_spacing } else { 0.0 },
        })
    }

    /// The rectangle around its lines, in its object's pixels.
    pub(crate) fn extent(&self, game: &Game) -> Option<Area> {
        self.block(game).map(|block| Area::sized(-block.size() * block.pivot, block.size()))
    }
}

pub(crate) fn draw(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some(text) = state.world.parts.texts.get(key) else { return };
    let Some((block, seen)) = text.block(&state.game).zip(pen.visible()) else { return };
    let characters = u32::try_from(text.visible_characters).unwrap_or(u32::MAX);
    // All outlines lie behind all letters, or each would cut into its neighbor.
    let outline = (text.outline_width > 0.0).then_some((text.outline_width, text.outline_color));
    for (outline, color) in outline.into_iter().chain([(0.0, text.color)]) {
        block.each_glyph(seen, DVec2::ZERO, characters, |font, id, at| {
            pen.glyph(font, id, at, block.em, outline, color)
        });
    }
}

nodes! {
    category "Text";

    /// How large an object's `text` is in pixels, how many lines it is broken into, and how many characters it has as
    /// `text_visible_characters` counts them.
    #[search("size", "width", "height", "bounds", "typewriter", "lines", "font")]
    fn measure_text(world: &World, effort: &Effort; object: ObjectKey) -> (size: DVec2, lines: i64, characters: i64) {
        let text = world.parts.texts.get(object).ok_or_else(|| world.lacks(object))?;
        // Whether the layout is at hand must not show, so it always counts as made anew.
        effort.look_at(256 + 32 * text.text.len().min(layout::LONGEST_TEXT));
        let measure = |it: Block| (it.size(), it.layout.lines.len() as i64, it.layout.characters.into());
        Ok(text.block(world.game()).map(measure).unwrap_or_default())
    }
}
