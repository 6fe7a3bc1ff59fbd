//! Comments and frames: their shapes, how they are painted, dragged and edited.

use std::collections::BTreeSet;

use glam::Vec2;
use spindle_formats::Color;
use spindle_formats::documents::{Area, Graph, Note, NoteKind};
use spindle_project::edits::{nodes, notes};

use super::Board;
use super::diagram::{Diagram, Hit, on_plane};
use super::paint::Painter;
use crate::gui::fonts::BODY;
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Rect};

pub(super) const TITLE_BAR: f32 = 34.0;
const TITLE_SIZE: f32 = 20.0;
const PADDING: f32 = 10.0;
const LINE: f32 = 20.0;
/// How many lines of a comment are shown.
const MOST_LINES: usize = 200;
/// The side of the square by which a note is resized.
const CORNER: f32 = 16.0;
const SMALLEST: Vec2 = Vec2::new(96.0, 40.0);
/// Between a new frame and the nodes that it is put around.
pub(super) const MARGIN: f32 = 24.0;

pub(super) type NoteId = (NoteKind, String);

pub(super) struct NoteShape {
    pub id: NoteId,
    pub rect: Rect,
    /// A frame's title, or a comment's text as it is wrapped.
    lines: Vec<String>,
    color: Rgba,
}

/// A note that is being dragged.
pub(super) struct Haul {
    pub note: usize,
    pub resizes: bool,
    /// Whether it was selected before, so that a click without a drag edits it.
    pub was_selected: bool,
    /// What lies in a frame goes with it.
    pub nodes: BTreeSet<String>,
    notes: Vec<usize>,
}

pub(super) fn area_of(rect: Rect) -> Area {
    Area { position: rect.min.as_dvec2().into(), size: rect.size().as_dvec2().into() }
}

fn rgba(color: Color) -> Rgba {
    theme::faded(color.0.map(|channel| f32::from(channel) / 255.0), 1.0)
}

/// Breaks a text between its words. A word that is wider than a line is cut short.
fn wrapped(gui: &Gui, text: &str, room: f32) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_whitespace() {
            let word = gui.fitted(word, BODY, room);
            let longer = if line.is_empty() { word.to_string() } else { format!("{line} {word}") };
            if line.is_empty() || gui.width_of(&longer, BODY) <= room {
                line = longer;
            } else {
                lines.push(std::mem::replace(&mut line, word.into_owned()));
            }
        }
        lines.push(line);
    }
    lines.truncate(MOST_LINES);
    lines
}

impl NoteShape {
    /// All notes of a graph from back to front. Those without an area are stacked above `corner`.
    pub(super) fn all(gui: &Gui, graph: &Graph, mut corner: Vec2) -> Vec<Self> {
        let mut shapes = Vec::new();
        for kind in NoteKind::ALL {
            for (id, note) in &graph.notes(kind).written {
                let area = graph.notes(kind).areas.get(id);
                let mut size = area.map_or(Self::first_size(kind), |it| on_plane(it.size)).max(SMALLEST);
                let room = size.x - 2.0 * PADDING;
                let lines = match kind {
                    NoteKind::Frame => vec![gui.fitted(&note.text, TITLE_SIZE, room).into_owned()],
                    NoteKind::Comment => wrapped(gui, &note.text, room),
                };
                size.y = size.y.max(lines.len() as f32 * LINE + 2.0 * PADDING);
                let position = area.map(|it| on_plane(it.position)).unwrap_or_else(|| {
                    corner.y -= size.y + MARGIN;
                    corner
                });
                let color = rgba(note.color.unwrap_or(theme::NOTES[usize::from(kind == NoteKind::Comment)].1));
                shapes.push(Self { id: (kind, id.clone()), rect: Rect::sized(position, size), lines, color });
            }
        }
        // A frame within another lies in front of it.
        shapes.sort_by_key(|it| (it.id.0 == NoteKind::Comment, -it.rect.size().element_product() as i64));
        shapes
    }

    fn first_size(kind: NoteKind) -> Vec2 {
        if kind == NoteKind::Frame { Vec2::new(420.0, 260.0) } else { Vec2::new(260.0, 60.0) }
    }

    /// The part of `rect` that the note is held by. Within a frame, the canvas is as everywhere else.
    fn handle(&self, rect: Rect) -> Rect {
        if self.id.0 == NoteKind::Frame { Rect::sized(rect.min, rect.size().with_y(TITLE_BAR)) } else { rect }
    }

    fn corner(rect: Rect) -> Rect {
        Rect { min: rect.max - CORNER, max: rect.max }
    }

    pub(super) fn hit(&self, index: usize, point: Vec2) -> Option<Hit> {
        (Self::corner(self.rect).contains(point).then_some(Hit::Corner(index)))
            .or(self.handle(self.rect).contains(point).then_some(Hit::Note(index)))
    }

    /// Stores the area that it is seen at, unless it has one.
    pub(super) fn pin(&self, graph: &mut Graph) {
        if !graph.notes(self.id.0).areas.contains_key(&self.id.1) {
            notes::place(graph, self.id.0, &self.id.1, area_of(self.rect));
        }
    }
}

impl Haul {
    pub(super) fn new(diagram: &Diagram, note: usize, resizes: bool, was_selected: bool) -> Self {
        let NoteShape { id, rect, .. } = &diagram.notes[note];
        let holds = |other: Rect| id.0 == NoteKind::Frame && !resizes && rect.union(other) == *rect;
        let nodes = diagram.shapes.iter().filter(|it| holds(it.rect)).map(|it| it.id.clone()).collect();
        let notes = (0..diagram.notes.len()).filter(|&it| it == note || holds(diagram.notes[it].rect)).collect();
        Self { note, resizes, was_selected, nodes, notes }
    }

    /// Where a note is after a drag this far.
    fn rect(&self, diagram: &Diagram, note: usize, shift: Vec2) -> Rect {
        let rect = diagram.notes[note].rect;
        match self.notes.binary_search(&note) {
            Ok(_) if self.resizes => Rect::sized(rect.min, (rect.size() + shift).max(SMALLEST)),
            Ok(_) => rect.moved(shift),
            Err(_) => rect,
        }
    }

    pub(super) fn let_go(&self, board: &mut Board, shift: Vec2) {
        let diagram = board.diagram;
        let name = format!("{} {}", if self.resizes { "Resize" } else { "Move" }, diagram.notes[self.note].id.0.name());
        board.edit(&name, |graph| {
            for &note in &self.notes {
                let (kind, id) = &diagram.notes[note].id;
                notes::place(graph, *kind, id, area_of(self.rect(diagram, note, shift)));
            }
            for shape in diagram.shapes.iter().filter(|shape| self.nodes.contains(&shape.id)) {
                nodes::place(graph, &shape.id, (shape.rect.min + shift).as_dvec2().into());
            }
        });
    }
}

impl Board<'_> {
    /// Adds a note at a point, or a frame around the selected nodes if there are any.
    pub(super) fn add_note(&mut self, kind: NoteKind, at: Vec2) -> Option<NoteId> {
        let selected = self.diagram.shapes.iter().filter(|it| self.session.nodes.contains(&it.id));
        let rect = match selected.map(|shape| shape.rect.grown(MARGIN)).reduce(Rect::union) {
            Some(all) if kind == NoteKind::Frame => Rect { min: all.min - Vec2::Y * TITLE_BAR, ..all },
            _ => Rect::sized(at, NoteShape::first_size(kind)),
        };
        let id = self.edit(&format!("Add {}", kind.name()), |graph| notes::add(graph, kind, area_of(rect)))?;
        self.session.nodes.clear();
        Some((kind, id))
    }

    pub(super) fn remove_note(&mut self, (kind, id): &NoteId) {
        self.edit(&format!("Remove {}", kind.name()), |graph| notes::remove(graph, *kind, id));
    }

    /// Draws the text field and the colors of a note into a popup.
    pub(super) fn edit_note(&mut self, (kind, id): &NoteId) -> Option<()> {
        let gui = self.gui;
        let old = self.session.compiled.documents.graphs.get(self.file)?.notes(*kind).written.get(id)?;
        let (old, Note { mut text, mut color }) = (old.clone(), old.clone());
        gui.focus_first_field();
        match kind {
            NoteKind::Frame => drop(gui.text_field("Text", &mut text, "Title", gui.room())),
            NoteKind::Comment => {
                gui.text_area("Text", &mut text, 5);
                gui.hint("Ctrl+Enter begins a new line.");
            }
        }
        for (name, offered) in theme::NOTES {
            if gui.colored_action(theme::mix(theme::PANEL, rgba(offered), 0.45), None, name, 0.0) {
                color = Some(offered);
            }
            gui.same_line();
        }
        if gui.enter_pressed() && !gui.io().key_ctrl {
            gui.close_current_popup();
        }
        let new = Some(Note { text, color }).filter(|new| *new != old)?;
        self.edit(&format!("Change {}", kind.name()), |graph| graph.notes_mut(*kind).written[id] = new)
    }
}

impl Painter<'_> {
    pub(super) fn notes(&self) {
        let (gui, view, zoom) = (self.gui, self.view, self.view.zoom);
        for (index, note) in self.diagram.notes.iter().enumerate() {
            let on_plane = self.haul.map_or(note.rect, |haul| haul.rect(self.diagram, index, self.shift));
            let [rect, handle, corner] =
                [on_plane, note.handle(on_plane), NoteShape::corner(on_plane)].map(|it| view.rect_to_screen(it));
            if !rect.overlaps(view.area) {
                continue;
            }
            let (kind, rounding, ink) = (note.id.0, 8.0 * zoom, theme::mix(note.color, theme::TEXT, 0.55));
            if kind == NoteKind::Frame {
                gui.fill(rect, theme::faded(note.color, 0.07), rounding);
                gui.fill(handle, theme::faded(note.color, 0.16), rounding);
                gui.write(handle.left(PADDING * zoom), TITLE_SIZE * zoom, ink, &note.lines[0]);
            } else {
                gui.fill(rect, theme::mix(theme::CANVAS, note.color, 0.16), rounding);
                for (nth, line) in note.lines.iter().enumerate() {
                    let left = rect.min + Vec2::new(PADDING, PADDING + LINE * (nth as f32 + 0.5)) * zoom;
                    gui.write(left, BODY * zoom, ink, line);
                }
            }
            gui.outline(rect, theme::faded(note.color, 0.35), rounding, 1.0);
            if self.selected_note == Some(&note.id) {
                gui.outline(rect.grown(2.5), theme::ACCENT, rounding + 2.0, 2.0);
            }
            let grip = [Vec2::new(-3.0, -12.0), Vec2::splat(-3.0), Vec2::new(-12.0, -3.0)];
            let strength = if self.hit == Hit::Corner(index) { 0.9 } else { 0.3 };
            gui.polygon(grip.map(|it| rect.max + it * zoom), theme::faded(note.color, strength));
            if gui.recording.is_some() {
                let path = format!("{}.{}", kind.name(), note.id.1);
                gui.record_area(&path, &note.lines.join("\n"), handle, self.hit == Hit::Note(index));
                gui.record_area(&format!("{path}/corner"), "", corner, self.hit == Hit::Corner(index));
            }
        }
    }
}
