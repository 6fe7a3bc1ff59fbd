//! Lays out a whole graph anew, frame by frame.
//!
//! In each frame, and on the plane itself, the comments come first, then the nodes, and then the frames that it holds.

use glam::Vec2;
use spindle_formats::documents::{Graph, NoteKind};
use spindle_project::edits::{nodes, notes};

use super::arrange::arrange;
use super::diagram::Diagram;
use super::notes::{MARGIN, TITLE_BAR, area_of};
use crate::gui::Rect;

/// Frames that lie deeper in each other stay as they are.
const DEEPEST: usize = 16;

struct Tidier<'a> {
    diagram: &'a Diagram,
    graph: &'a mut Graph,
    /// The frame that each node and each note lies in, as an index of the notes.
    node_frames: Vec<Option<usize>>,
    note_frames: Vec<Option<usize>>,
}

pub(super) fn tidy(diagram: &Diagram, graph: &mut Graph) {
    // Larger frames come earlier among the notes.
    let frame_around = |rect: Rect, before: usize| {
        diagram.notes[..before].iter().rposition(|it| it.id.0 == NoteKind::Frame && it.rect.union(rect) == it.rect)
    };
    let node_frames = diagram.shapes.iter().map(|it| frame_around(it.rect, diagram.notes.len())).collect();
    let note_frames = diagram.notes.iter().enumerate().map(|(index, it)| frame_around(it.rect, index)).collect();
    Tidier { diagram, graph, node_frames, note_frames }.fill(None, Vec2::ZERO, 0);
}

impl Tidier<'_> {
    /// Gives the rectangle that a frame's content takes from this corner on.
    fn fill(&mut self, frame: Option<usize>, corner: Vec2, depth: usize) -> Option<Rect> {
        let diagram = self.diagram;
        let mut inside = Vec::from_iter((0..diagram.notes.len()).filter(|&it| self.note_frames[it] == frame));
        inside.sort_by(|&a, &b| diagram.notes[a].rect.min.y.total_cmp(&diagram.notes[b].rect.min.y));
        let (frames, comments): (Vec<_>, Vec<_>) =
            inside.into_iter().partition(|&it| diagram.notes[it].id.0 == NoteKind::Frame);
        let mut taken: Option<Rect> = None;
        let mut put = |place: &mut dyn FnMut(Vec2) -> Option<Rect>| {
            let rect = place(corner.with_y(taken.map_or(corner.y, |it| it.max.y + MARGIN)));
            taken = taken.into_iter().chain(rect).reduce(Rect::union);
        };
        for comment in comments {
            put(&mut |at| Some(self.place_note(comment, Rect::sized(at, diagram.notes[comment].rect.size()))));
        }
        put(&mut |at| self.place_nodes(frame, at));
        for inner in frames.into_iter().filter(|_| depth < DEEPEST) {
            put(&mut |at| {
                let content = self.fill(Some(inner), at + Vec2::new(MARGIN, MARGIN + TITLE_BAR), depth + 1);
                let size = content.map_or(diagram.notes[inner].rect.size(), |it| it.max + MARGIN - at);
                Some(self.place_note(inner, Rect::sized(at, size)))
            });
        }
        taken
    }

    fn place_note(&mut self, index: usize, rect: Rect) -> Rect {
        let (kind, id) = &self.diagram.notes[index].id;
        notes::place(self.graph, *kind, id, area_of(rect));
        rect
    }

    fn place_nodes(&mut self, frame: Option<usize>, corner: Vec2) -> Option<Rect> {
        let members = Vec::from_iter((0..self.diagram.shapes.len()).filter(|&it| self.node_frames[it] == frame));
        let mut blocks = self.diagram.blocks(&members);
        arrange(&mut blocks);
        let rects = blocks.iter().map(|block| Rect::sized(block.at.unwrap_or_default(), block.size));
        let all = rects.clone().reduce(Rect::union)?;
        for (&member, rect) in members.iter().zip(rects) {
            nodes::place(
                self.graph,
                &self.diagram.shapes[member].id,
                (rect.min - all.min + corner).round().as_dvec2().into(),
            );
        }
        Some(Rect::sized(corner, all.size()))
    }
}
