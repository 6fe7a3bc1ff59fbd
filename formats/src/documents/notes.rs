//! What a designer writes on a graph's canvas for people to read: `[comments]` and `[frames]`, with their `[areas]`.

use indexmap::IndexMap;

use crate::text::{Entries, Field, Fields};
use crate::types::Color;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoteKind {
    /// A titled rectangle behind nodes that belong together.
    Frame,
    Comment,
}

/// The notes of one kind, by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub written: IndexMap<String, Note>,
    /// Kept apart from the text, so that one person can move a note while another rewrites it.
    pub areas: IndexMap<String, Area>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    /// A comment's `text`, or a frame's `title`.
    pub text: String,
    pub color: Option<Color>,
}

/// A rectangle on the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub position: [f64; 2],
    pub size: [f64; 2],
}

impl NoteKind {
    /// From back to front.
    pub const ALL: [Self; 2] = [Self::Frame, Self::Comment];

    pub fn name(self) -> &'static str {
        match self {
            Self::Frame => "frame",
            Self::Comment => "comment",
        }
    }

    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Frame => "frames",
            Self::Comment => "comments",
        }
    }

    fn text_key(self) -> &'static str {
        match self {
            Self::Frame => "title",
            Self::Comment => "text",
        }
    }
}

impl Notes {
    pub(super) fn read_written(&mut self, kind: NoteKind, graph: &mut Fields) {
        let note = |fields: &mut Fields| Note {
            text: fields.text(kind.text_key()).unwrap_or_default(),
            color: fields.get("color", |color| color.color()),
        };
        graph.set(kind.key(), &mut self.written, |notes| notes.by_id(note));
    }

    pub(super) fn read_areas(&mut self, kind: NoteKind, areas: &mut Fields) {
        let area = |fields: &mut Fields| {
            let mut pair = |key| fields.get(key, |pair: Field| pair.vec2()).unwrap_or_default();
            Area { position: pair("position"), size: pair("size") }
        };
        areas.set(kind.key(), &mut self.areas, |areas| areas.by_id(area));
    }

    pub(super) fn spell_written(&self, kind: NoteKind, graph: Entries) -> Entries {
        graph.map(kind.key(), &self.written, |note| {
            let color = note.color.map(|color| Value::Text(color.to_string()));
            Entries::default().text(kind.text_key(), Some(&note.text)).maybe("color", color).into()
        })
    }

    pub(super) fn spell_areas(&self, kind: NoteKind, areas: Entries) -> Entries {
        areas.map(kind.key(), &self.areas, |area| {
            let pair = |pair| Some(Value::vec2(pair));
            Entries::default().maybe("position", pair(area.position)).maybe("size", pair(area.size)).into()
        })
    }
}
