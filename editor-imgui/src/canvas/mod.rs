//! The Graph tab: a graph's nodes and wires, and what the mouse and the keys do to them.

mod arrange;
mod board;
mod diagram;
mod drag;
mod minimap;
mod notes;
mod paint;
mod palette;
mod popups;
mod running;
mod selection;
mod shape;
mod tidy;
mod written;

use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec2;
use imgui::{Key, MouseButton};
use spindle_formats::documents::NoteKind;
use spindle_project::edits::assets;
use spindle_project::edits::wires::{self, Wire};

pub(crate) use written::written_on;

use crate::gui::fonts::BODY;
use crate::gui::{Gui, Rect, raw, theme};
use crate::session::{Session, Topic};
use crate::viewpoint::{Viewpoint, wants_menu};
use board::Board;
use diagram::{Curve, Diagram, Hit};
use drag::{Drag, Grip, Pull};
use minimap::Minimap;
use notes::NoteId;
use paint::Painter;
use popups::Popup;

const ZOOMS: [f32; 2] = [0.15, 2.5];
/// A graph that does not fit at this zoom opens on its top left corner.
const READABLE_ZOOM: f32 = 0.6;
const HELP: &str = "Right-click or Space adds a node.  Drag between ports to wire.  Right-drag pans.  F shows all.";

#[derive(Default)]
pub(crate) struct Canvas {
    /// The file and the revision that the diagram is of.
    made_from: (String, u64),
    diagram: Rc<Diagram>,
    views: HashMap<String, Viewpoint>,
    drag: Option<Drag>,
    popup: Option<Popup>,
    /// One that a choice in the last one has asked for.
    next_popup: Option<Popup>,
    selected_wire: Option<Wire>,
    selected_note: Option<NoteId>,
    /// Whether the left button was pressed on the minimap.
    steers: bool,
}

impl Canvas {
    pub(crate) fn show(&mut self, gui: &Gui, session: &mut Session) {
        let area = gui.surface("Canvas");
        gui.fill(area, theme::CANVAS, 0.0);
        let Some(file) = &session.graph() else {
            return gui.write_centered(
                area.center(),
                BODY,
                theme::DIM,
                "Open a graph in Assets, or make one there with New.",
            );
        };
        if (&self.made_from.0, self.made_from.1) != (file, session.compiled.revision) {
            self.made_from = (file.clone(), session.compiled.revision);
            self.diagram = Rc::new(Diagram::new(gui, session, file));
            (self.drag, self.selected_wire) = (None, None);
            self.selected_note.take_if(|id| self.diagram.notes.iter().all(|note| note.id != *id));
        }
        let diagram = &*self.diagram.clone();
        let view = self.navigate(gui, session, file, area);
        let title = assets::in_file(&session.compiled.documents, file).map_or("", |it| it.label()).to_owned();
        let board = &mut Board { gui, session, file, diagram, view };
        self.selected_note.take_if(|_| !board.session.nodes.is_empty());
        let minimap = Minimap::of(diagram, view);
        let is_on_map = gui.is_item_hovered()
            && self.drag.is_none()
            && minimap.as_ref().is_some_and(|it| it.area.contains(gui.pointer()));
        self.steers = gui.is_mouse_down(MouseButton::Left)
            && (self.steers || (is_on_map && gui.is_mouse_clicked(MouseButton::Left)));
        if let Some((minimap, view)) = minimap.as_ref().filter(|_| self.steers).zip(self.views.get_mut(file)) {
            view.look_at(minimap.to_plane(gui.pointer()));
        }
        let is_hovered = gui.is_item_hovered() && !is_on_map;
        let hit = if is_hovered { diagram.hit(board.pointer()) } else { Hit::Nothing };

        if let Hit::Node(index) | Hit::Value(index, _) | Hit::Socket((index, _)) = hit {
            board.session.topic = Some(Topic::Node(diagram.shapes[index].id.clone()));
        }

        view.paint_grid(gui, 32.0, theme::faded(theme::TEXT, 0.035));
        if diagram.shapes.is_empty() && diagram.notes.is_empty() {
            gui.write_centered(
                area.center(),
                BODY,
                theme::DIM,
                "A flow begins at an event. Right-click, and add On start.",
            );
        }
        self.paint(board, hit);
        minimap.inspect(|minimap| minimap.paint(gui, diagram, view));
        view.paint_caption(gui, &title, board.traced_caption().as_deref().unwrap_or(HELP));
        board.session.dropped(gui).and_then(|load| board.receive(&load));
        // The Edit menu is about the nodes unless objects have been selected since.
        if board.session.subjects().is_empty() || gui.is_window_focused() {
            board.session.on_selection.take().and_then(|command| board.obey(command));
        }

        let mut opened = None;
        if matches!(hit, Hit::Node(_))
            && gui.is_mouse_double_clicked(MouseButton::Left)
            && !gui.io().key_shift
            && board.definition().is_some_and(|it| it.0 != *file || it.1.is_some())
        {
            board.go_to_definition();
        } else if is_hovered && gui.is_mouse_clicked(MouseButton::Left) {
            self.press(board, hit);
        } else if self.drag.is_some() {
            opened = self.follow_drag(board, hit);
        } else if wants_menu(gui) {
            opened = Popup::for_right_click(board, hit);
        } else if is_hovered && gui.plain_key(Key::Space) && !board.session.game_has_keys() {
            opened = Popup::palette(board, None);
        } else if gui.panel_key(Key::Delete) || gui.panel_key(Key::Backspace) {
            self.remove_selection(board);
        } else if gui.panel_key(Key::D) && !board.session.game_has_keys() && !board.session.nodes.is_empty() {
            board.toggle_selected_nodes();
        } else if is_hovered && gui.plain_key(Key::C) && !board.session.game_has_keys() {
            let kind = if board.session.nodes.is_empty() { NoteKind::Comment } else { NoteKind::Frame };
            opened = board.add_note(kind, board.pointer()).map(Popup::Note);
        } else if gui.panel_key(Key::L) && !board.session.game_has_keys() {
            board.arrange();
        } else if gui.pointer_rests {
            board.explain(hit);
        }
        if let Some(popup) = opened.or(self.next_popup.take()) {
            (self.popup, self.next_popup) = popup.show(board, true);
        } else if let Some(popup) = self.popup.take() {
            (self.popup, self.next_popup) = popup.show(board, false);
        }
    }

    fn navigate(&mut self, gui: &Gui, session: &mut Session, file: &str, area: Rect) -> Viewpoint {
        let showing = |most: Vec2| {
            let all = self.diagram.bounds().unwrap_or(Rect::sized(Vec2::ZERO, area.size() / 2.0));
            Viewpoint::fitting(Rect::sized(all.min, all.size().min(most)), area, ZOOMS)
        };
        let view = self.views.entry(file.to_owned()).or_insert_with(|| showing(area.size() / READABLE_ZOOM));
        if gui.panel_key(Key::F) {
            *view = showing(Vec2::INFINITY);
        }
        view.navigate(gui, area);
        if let Some(shape) = session.reveal_node.take().and_then(|id| self.diagram.shapes.iter().find(|it| it.id == id))
        {
            view.look_at(shape.rect.center());
            view.zoom = view.zoom.max(0.8);
        }
        *view
    }

    fn paint(&self, board: &Board, hit: Hit) {
        let (gui, view, diagram, pointer) = (board.gui, board.view, board.diagram, board.pointer());
        let drag = self.drag.as_ref().filter(|drag| drag.has_moved);
        let (shift, lifted) = match drag {
            Some(Drag { grip: Grip::Nodes(_) | Grip::Note(_), from, .. }) => ((pointer - from).round(), None),
            Some(Drag { grip: Grip::Wire(pull), .. }) => (Vec2::ZERO, pull.lifted.as_ref()),
            _ => (Vec2::ZERO, None),
        };
        let (selected, selected_wire) = (&board.session.nodes, self.selected_wire.as_ref());
        let haul = if let Some(Drag { grip: Grip::Note(haul), .. }) = drag { Some(haul) } else { None };
        let selected_note = self.selected_note.as_ref();
        let painter = Painter {
            gui,
            view,
            diagram,
            hit,
            selected,
            selected_wire,
            selected_note,
            haul,
            shift,
            lifted,
            glows: board.glows(),
        };
        raw::clipped(gui, view.area, || {
            painter.paint();
            board.paint_running();
        });
        match drag {
            Some(Drag { grip: Grip::Wire(pull), .. }) => {
                let Pull { anchor, verdict, .. } = &**pull;
                let (socket, fixed) = (diagram.socket(*anchor), diagram.position(*anchor));
                let loose = verdict.as_ref().map_or(pointer, |(end, _)| diagram.position(*end));
                let curve =
                    if socket.pin.side.is_output() { Curve::new(fixed, loose) } else { Curve::new(loose, fixed) };
                let refusal = verdict.as_ref().and_then(|(_, wire)| wire.as_ref().err());
                painter.wire(&curve, refusal.map_or(socket.color(), |_| theme::ERROR), 2.6);
                refusal.inspect(|refusal| gui.explain(theme::ERROR, &refusal.0));
            }
            Some(Drag { grip: Grip::Area, from, .. }) => {
                let rect = view.rect_to_screen(Rect::between(*from, pointer));
                gui.fill(rect, theme::faded(theme::ACCENT, 0.1), 0.0);
                gui.outline(rect, theme::ACCENT, 0.0, 1.0);
            }
            _ => {}
        }
    }

    fn remove_selection(&mut self, board: &mut Board) {
        if let Some(wire) = &self.selected_wire {
            board.edit("Remove wire", |graph| wires::disconnect(graph, wire));
        } else if let Some(note) = &self.selected_note {
            board.remove_note(note);
        } else if !board.session.nodes.is_empty() {
            board.remove_selected_nodes();
        }
    }
}
