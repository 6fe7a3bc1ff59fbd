//! Typing into a text field. Its caret moves and deletes by what a reader takes for one character.

use spindle_formats::input::Key;
use spindle_formats::schema::LONGEST_FIELD;
use spindle_vm::StateHasher;
use unicode_segmentation::UnicodeSegmentation;

use super::parts::Widget;
use super::{TextField, tell};
use crate::state::State;
use crate::text::Block;
use crate::world::ObjectKey;

/// However many accents are put on its letters, typing makes no text longer than this.
const MOST_BYTES: usize = 16 * LONGEST_FIELD;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Caret {
    /// How many characters lie behind it. Counting from the end leaves it there when a graph sets the text.
    behind: usize,
    /// How far the text is moved to keep it in sight, in pixels.
    scroll: f64,
    /// The tick that it last moved in, from which it blinks.
    pub moved: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    Left,
    Right,
    Home,
    End,
    Backspace,
    Delete,
    Insert(char),
}

/// A field's text as it lies in the field.
pub(super) struct Writing {
    pub block: Block,
    /// Where its left end is, and where the caret is, in the field's pixels.
    pub left: f64,
    pub caret: f64,
    scroll: f64,
}

impl Caret {
    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.count(self.behind);
        hasher.float(self.scroll);
    }
}

impl Edit {
    pub(super) fn of(key: Key) -> Option<Self> {
        Some(match key.name() {
            "left" => Self::Left,
            "right" => Self::Right,
            "home" => Self::Home,
            "end" => Self::End,
            "backspace" => Self::Backspace,
            "delete" => Self::Delete,
            _ => return None,
        })
    }
}

/// The text field that is being typed into.
pub(super) fn field(state: &State) -> Option<ObjectKey> {
    state.ui.focus.filter(|&key| super::usable(state, key) == Some(Widget::TextField))
}

/// A text that is read from right to left begins at the right.
pub(super) fn writing(state: &State, key: ObjectKey) -> Option<Writing> {
    let (parts, skin) = (&state.world.parts, &state.ui.skin);
    let (field, area) = (parts.text_fields.get(key)?, skin.writing_area(parts.elements.get(key)?.area()));
    let block = skin.block(&field.memos[0], &field.text, 0.0);
    let (layout, caret) = (&block.layout, state.ui.caret);
    let (width, room) = (block.size().x, area.size().x);
    let x = f64::from(layout.caret((layout.characters as usize).saturating_sub(caret.behind) as u32)) * block.em;
    let start = if layout.lines[0].is_reversed { width - room } else { 0.0 };
    let scroll = match state.ui.focus == Some(key) && width > room {
        true => caret.scroll.min(width - room).min(x).max(x - room).max(0.0),
        false => start,
    };
    Some(Writing { left: area.min.x - scroll, caret: area.min.x - scroll + x, scroll, block })
}

fn put_caret(state: &mut State, key: ObjectKey, behind: usize) {
    state.ui.caret = Caret { behind, moved: state.time.ticks, ..state.ui.caret };
    state.ui.caret.scroll = writing(state, key).map_or(0.0, |writing| writing.scroll);
}

/// Where the caret would be put by a click at `x` in the field's pixels, as the characters behind it.
fn aim(state: &State, key: ObjectKey, x: f64) -> usize {
    writing(state, key).map_or(0, |Writing { block, left, .. }| {
        block.layout.characters.saturating_sub(block.layout.caret_near(((x - left) / block.em) as f32)) as usize
    })
}

pub(super) fn click(state: &mut State, key: ObjectKey, x: f64) {
    let (behind, scroll) = (aim(state, key, x), writing(state, key).map_or(0.0, |writing| writing.scroll));
    super::focus::move_to(state, Some(key));
    state.ui.caret.scroll = scroll;
    put_caret(state, key, behind);
}

pub(super) fn apply(state: &mut State, edit: Edit) {
    let Some(key) = field(state) else { return };
    let is_reversed = writing(state, key).is_some_and(|writing| writing.block.layout.lines[0].is_reversed);
    let Some(TextField { text, max_length, .. }) = state.world.parts.text_fields.get_mut(key) else { return };
    let count = |text: &str| text.graphemes(true).count();
    let (behind, length) = (state.ui.caret.behind.min(count(text)), text.len());
    let mut at = length - text.graphemes(true).rev().take(behind).map(str::len).sum::<usize>();
    let before = text[..at].graphemes(true).next_back().map_or(0, str::len);
    let after = text[at..].graphemes(true).next().map_or(0, str::len);
    match edit {
        Edit::Left | Edit::Right if (edit == Edit::Left) != is_reversed => at -= before,
        Edit::Left | Edit::Right => at += after,
        Edit::Home => at = 0,
        Edit::End => at = length,
        Edit::Backspace => {
            at -= before;
            text.drain(at..at + before);
        }
        Edit::Delete => _ = text.drain(at..at + after),
        Edit::Insert(letter) if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') => {}
        Edit::Insert(letter) => {
            text.insert(at, letter);
            // An accent adds no character, so it still fits a field that is full.
            match count(text) as i64 <= (*max_length).min(LONGEST_FIELD as i64) && text.len() <= MOST_BYTES {
                true => at += letter.len_utf8(),
                false => _ = text.remove(at),
            }
        }
    }
    let behind = text.grapheme_indices(true).filter(|&(start, _)| start >= at).count();
    if text.len() != length {
        tell(state, key, "on_text_field.changed", None);
    }
    put_caret(state, key, behind);
}
