//! What panels draw with: imgui, plus the editor's fonts, widgets and painting.
//!
//! Two things hold for all of it. Every widget has a path (`Inspector/Position/x`), by which a test finds it. And text
//! from a project never becomes an imgui label, where `##` and `%` have meanings: it is painted over unlabelled items.

pub(crate) mod fonts;
pub(crate) mod images;
mod paint;
#[allow(unsafe_code)]
pub(crate) mod raw;
pub(crate) mod theme;
mod widgets;

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Deref;

use glam::Vec2;
use imgui::{IdStackToken, ItemHoveredFlags, Key, Ui};

pub use paint::Rect;
pub(crate) use paint::bezier;
pub(crate) use widgets::Row;

use fonts::Fonts;
use images::Images;

/// Something that was on screen in the last frame.
#[derive(Clone, Debug)]
pub struct Widget {
    pub path: String,
    pub rect: Rect,
    /// What it shows.
    pub text: String,
    /// Whether a click would reach it.
    pub hovered: bool,
}

/// The widgets of one frame, and the scopes that are open.
#[derive(Default)]
pub(crate) struct Recording {
    scope: String,
    pub widgets: Vec<Widget>,
}

pub(crate) struct Gui<'a> {
    pub ui: &'a Ui,
    pub fonts: &'a Fonts,
    pub images: &'a RefCell<Images>,
    /// What has been typed into the field whose text counts only once it is left.
    pub draft: &'a RefCell<String>,
    /// None unless someone has asked for the widgets.
    pub recording: Option<&'a RefCell<Recording>>,
    /// Whether the pointer has been still for long enough to want a tooltip.
    pub pointer_rests: bool,
}

/// One step of the widgets' paths and imgui ids, for as long as this lives.
pub(crate) struct Scope<'a> {
    _id: IdStackToken<'a>,
    recording: Option<(&'a RefCell<Recording>, usize)>,
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        if let Some((recording, length)) = self.recording {
            recording.borrow_mut().scope.truncate(length);
        }
    }
}

impl Deref for Gui<'_> {
    type Target = Ui;

    fn deref(&self) -> &Ui {
        self.ui
    }
}

impl<'a> Gui<'a> {
    #[must_use]
    pub(crate) fn scope(&self, name: &str) -> Scope<'a> {
        let recording = self.recording.map(|recording| {
            let scope = &mut recording.borrow_mut().scope;
            let length = scope.len();
            scope.extend([name, "/"]);
            (recording, length)
        });
        Scope { _id: self.distinct(name), recording }
    }

    /// Keeps the imgui ids of the following widgets apart from others of the same path.
    pub(crate) fn distinct(&self, key: impl std::hash::Hash) -> IdStackToken<'a> {
        self.ui.push_id_usize(BuildHasherDefault::<DefaultHasher>::default().hash_one(key) as usize)
    }

    /// Gives the last imgui item a path.
    pub(crate) fn record(&self, name: &str, text: &str) {
        if self.recording.is_some() {
            let hovered = self.is_item_hovered_with_flags(ItemHoveredFlags::ALLOW_WHEN_BLOCKED_BY_ACTIVE_ITEM);
            self.record_area(name, text, self.item_rect(), hovered);
        }
    }

    /// Gives a path to something that is painted, and hit-tested by whoever paints it.
    pub(crate) fn record_area(&self, name: &str, text: &str, rect: Rect, hovered: bool) {
        if let Some(mut recording) = self.recording.map(RefCell::borrow_mut) {
            let path = format!("{}{name}", recording.scope);
            recording.widgets.push(Widget { path, rect, text: text.to_owned(), hovered });
        }
    }

    pub(crate) fn item_rect(&self) -> Rect {
        Rect { min: self.item_rect_min().into(), max: self.item_rect_max().into() }
    }

    pub(crate) fn pointer(&self) -> Vec2 {
        self.io().mouse_pos.into()
    }

    /// Whether a key was pressed that is neither typing nor part of a shortcut.
    pub(crate) fn plain_key(&self, key: Key) -> bool {
        !self.io().want_text_input && !self.io().key_ctrl && self.is_key_pressed_no_repeat(key)
    }

    /// Like [`Self::plain_key`], while the current panel has the keyboard.
    pub(crate) fn panel_key(&self, key: Key) -> bool {
        self.is_window_focused() && self.plain_key(key)
    }

    /// Moves the highlight in a list of what a search has found: by the arrow keys, and to the top if it `is_new`.
    /// Says whether it should be scrolled to.
    pub(crate) fn move_highlight(&self, highlighted: &mut usize, count: usize, is_new: bool) -> bool {
        let step = isize::from(self.is_key_pressed(Key::DownArrow)) - isize::from(self.is_key_pressed(Key::UpArrow));
        *highlighted = if is_new { 0 } else { highlighted.saturating_add_signed(step).min(count.saturating_sub(1)) };
        is_new || step != 0
    }

    pub(crate) fn enter_pressed(&self) -> bool {
        self.is_key_pressed_no_repeat(Key::Enter) || self.is_key_pressed_no_repeat(Key::KeypadEnter)
    }
}
