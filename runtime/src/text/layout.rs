//! A text as lines of glyphs. Lengths are in ems, so that a text which only changes its size is not laid out again.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use cosmic_text::{Align, Hinting, LayoutLine, Wrap};
use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::Shaper;
use crate::game::Game;

/// What lies beyond this many bytes of a text is not shown.
pub(super) const LONGEST_TEXT: usize = 32 << 10;

/// All that ends a line. The shaper takes one paragraph at a time.
const LINE_BREAKS: [char; 10] =
    ['\n', '\r', '\u{b}', '\u{c}', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'];

/// A *character* is what a reader takes for one: a letter with its accents, or a line break.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    text: String,
    font: Option<u32>,
    wrap: Option<f32>,
    pub glyphs: Vec<Glyph>,
    /// At least one.
    pub lines: Vec<Line>,
    /// That of the widest line.
    pub width: f32,
    pub line_height: f32,
    /// From the top of a line.
    pub baseline: f32,
    pub characters: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Glyph {
    pub font: u32,
    pub id: u16,
    /// From the left end of its line's baseline.
    pub origin: Vec2,
    /// Where its room on the line begins and ends, in the direction that it is read.
    pub edges: [f32; 2],
    /// Those that it shows, counted from the start of the text.
    pub characters: Range<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub glyphs: Range<usize>,
    pub width: f32,
    /// Whether its paragraph is read from right to left.
    pub is_reversed: bool,
}

/// The last layout of one text. It is no state: it only saves making the same again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memo(RefCell<Option<Arc<Layout>>>);

impl Memo {
    /// Without a font it is the project's. Lines are broken so that none is wider than `wrap`.
    pub(crate) fn layout(&self, game: &Game, text: &str, font: Option<u32>, wrap: Option<f32>) -> Arc<Layout> {
        let (text, wrap) = (&text[..text.floor_char_boundary(LONGEST_TEXT)], wrap.filter(|wrap| wrap.is_finite()));
        let mut last = self.0.borrow_mut();
        last.take_if(|last| last.text != text || (last.font, last.wrap) != (font, wrap));
        let make = || game.fonts().with(game.pack(), |shaper| Layout::new(shaper, text, font, wrap)).into();
        last.get_or_insert_with(make).clone()
    }
}

impl Layout {
    fn new(shaper: &mut Shaper, text: &str, font: Option<u32>, wrap: Option<f32>) -> Self {
        let face = shaper.face(font);
        let starts: Vec<usize> = text.grapheme_indices(true).map(|(start, _)| start).collect();
        let mut layout = Self {
            text: text.into(),
            font,
            wrap,
            line_height: face.line_height,
            baseline: face.baseline,
            characters: starts.len() as u32,
            ..Self::default()
        };
        let breaks = text.grapheme_indices(true).filter(|(_, character)| character.starts_with(LINE_BREAKS));
        let mut first = 0;
        for (end, line_break) in breaks.chain([(text.len(), "")]) {
            let shaped = shaper.shape(&text[first..end], face);
            let before = |byte: usize| starts.partition_point(|&start| start < first + byte) as u32;
            for line in shaped.layout(1.0, wrap, Wrap::WordOrGlyph, Some(Align::Left), None, Hinting::Disabled) {
                layout.add(&line, shaped.rtl, shaper, |bytes| before(bytes.start + 1) - 1..before(bytes.end));
            }
            first = end + line_break.len();
        }
        layout
    }

    fn add(
        &mut self,
        line: &LayoutLine,
        is_reversed: bool,
        shaper: &Shaper,
        characters: impl Fn(Range<usize>) -> Range<u32>,
    ) {
        let (first, left) =
            (self.glyphs.len(), line.glyphs.iter().map(|glyph| glyph.x).reduce(f32::min).unwrap_or(0.0));
        self.glyphs.extend(line.glyphs.iter().map(|glyph| {
            let x = glyph.x - left;
            Glyph {
                font: shaper.font_of(glyph.font_id),
                id: glyph.glyph_id,
                origin: Vec2::new(x + glyph.x_offset, glyph.y - glyph.y_offset),
                edges: if glyph.level.is_rtl() { [x + glyph.w, x] } else { [x, x + glyph.w] },
                characters: characters(glyph.start..glyph.end),
            }
        }));
        self.width = self.width.max(line.w);
        self.lines.push(Line { glyphs: first..self.glyphs.len(), width: line.w, is_reversed });
    }

    /// Where on its line the caret is that stands behind this many characters.
    pub(crate) fn caret(&self, characters: u32) -> f32 {
        let takes_room = |glyph: &&Glyph| glyph.edges[0] != glyph.edges[1];
        let showing = |character| self.glyphs.iter().filter(takes_room).find(|it| it.characters.contains(&character));
        let glyph = characters.checked_sub(1).and_then(showing).or_else(|| showing(characters));
        glyph.map_or(0.0, |Glyph { edges: [start, end], characters: shown, .. }| {
            start + (end - start) * (characters - shown.start) as f32 / shown.len() as f32
        })
    }

    /// How many characters lie before the caret that is nearest to `x` on the first line.
    pub(crate) fn caret_near(&self, x: f32) -> u32 {
        let glyphs = &self.glyphs[self.lines[0].glyphs.clone()];
        let stops = glyphs.iter().flat_map(|Glyph { edges: [start, end], characters, .. }| {
            let step = (end - start) / characters.len().max(1) as f32;
            (characters.start..=characters.end).map(move |it| (it, start + step * (it - characters.start) as f32))
        });
        stops.min_by(|a, b| (a.1 - x).abs().total_cmp(&(b.1 - x).abs())).map_or(0, |(characters, _)| characters)
    }
}
