//! Adding, moving and removing the comments and frames of a graph.

use spindle_formats::documents::{Area, Graph, Note, NoteKind};

use super::fresh_id;

/// Adds a note without a text, and gives its id.
pub fn add(graph: &mut Graph, kind: NoteKind, area: Area) -> String {
    let written = &mut graph.notes_mut(kind).written;
    let id = fresh_id(kind.name(), |id| written.contains_key(id));
    written.insert(id.clone(), Note::default());
    place(graph, kind, &id, area);
    id
}

/// Puts a note's edges at whole pixels, which keeps the file short.
pub fn place(graph: &mut Graph, kind: NoteKind, id: &str, Area { position, size }: Area) {
    let notes = graph.notes_mut(kind);
    if notes.written.contains_key(id) {
        let [position, size] = [position, size].map(super::nodes::whole_pixels);
        notes.areas.insert(id.to_owned(), Area { position, size });
    }
}

/// Removes a note. The nodes in a frame stay.
pub fn remove(graph: &mut Graph, kind: NoteKind, id: &str) {
    let notes = graph.notes_mut(kind);
    notes.written.shift_remove(id);
    notes.areas.shift_remove(id);
}
