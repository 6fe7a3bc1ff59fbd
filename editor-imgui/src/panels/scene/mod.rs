//! The Scene tab: the open scene through the editor's own camera, where objects are selected, placed and shaped.

mod drops;
mod figures;
mod gizmo;
mod handles;
mod painting;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use glam::Vec2;
use imgui::{Key, MouseButton};
use spindle_formats::{Type, Value};
use spindle_project::edits::values::{Sheet, Subject};
use spindle_runtime::{ObjectKey, View};

use crate::backend::{Backend, Tab};
use crate::fields::{Field, Surroundings};
use crate::gui::fonts::{BODY, Icon, SMALL};
use crate::gui::{Gui, Rect, Row, theme};
use crate::session::{Compiled, Selection, Session};
use crate::viewpoint::{DRAG_THRESHOLD, Viewpoint};
use figures::{Figure, figures, frame_of};
use gizmo::{Change, Transform};

const ZOOMS: [f32; 2] = [0.02, 32.0];
/// More marks than this in view would only hide each other.
const MOST_MARKS: usize = 1500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    Shapes,
    Tiles,
}

/// Each with its name, its key, and what the caption says of it.
const TOOLS: [(Tool, Icon, &str, Key, &str); 5] = [
    (
        Tool::Move,
        Icon::Move,
        "Move (W)",
        Key::W,
        "Click selects, drag moves.  Right-drag pans, the wheel zooms.  F shows all.",
    ),
    (Tool::Rotate, Icon::Rotate, "Rotate (E)", Key::E, "Drag the ring to turn what is selected."),
    (Tool::Scale, Icon::Scale, "Scale (R)", Key::R, "Drag a square to scale what is selected."),
    (
        Tool::Shapes,
        Icon::Polygon,
        "Shapes and paths (T)",
        Key::T,
        "Drag a handle.  A small one adds a point, and a right-click removes one.",
    ),
    (
        Tool::Tiles,
        Icon::Brush,
        "Paint tiles (B)",
        Key::B,
        "Select an object with a tile map, pick a tile below, and paint.",
    ),
];

#[derive(Default)]
pub(super) struct SceneView {
    views: HashMap<String, Viewpoint>,
    tool: Tool,
    snaps: bool,
    /// The step of the grid, unless it is the usual one.
    grid: Option<f32>,
    drag: Option<Drag>,
    known: Known,
    painter: painting::Painter,
}

/// What takes as long to find out as the scene is large.
#[derive(Default)]
struct Known {
    compiled: Rc<Compiled>,
    figures: Rc<Vec<Figure>>,
    /// By the id in the open file.
    keys: HashMap<String, ObjectKey>,
    sheet: Option<(Subject, Option<Rc<Sheet>>)>,
}

enum Drag {
    Transform(Transform),
    Handle(Box<handles::Handle>),
    /// From this point of the world.
    Area(Vec2),
}

/// The open scene during one frame.
struct Board<'a> {
    gui: &'a Gui<'a>,
    session: &'a mut Session,
    file: &'a str,
    view: Viewpoint,
    is_hovered: bool,
    /// What places are rounded to.
    step: f32,
    figures: &'a [Figure],
    /// The one that the inspector shows comes first.
    selected: Vec<ObjectKey>,
}

impl Board<'_> {
    fn pointer(&self) -> Vec2 {
        self.view.to_plane(self.gui.pointer())
    }

    fn snapped(&self, point: Vec2) -> Vec2 {
        (point / self.step).round() * self.step + 0.0
    }

    /// None while the game plays.
    fn subject(&mut self, key: ObjectKey) -> Option<Subject> {
        self.session.play.is_none().then_some(())?;
        Some(Subject::new(self.file, self.session.stage()?.run.object(key)?.id()))
    }

    /// The selected ones, without those that lie below another.
    fn topmost(&self) -> impl Iterator<Item = &Figure> {
        let chosen: HashSet<_> = self.selected.iter().copied().collect();
        let parents: HashMap<_, _> = self.figures.iter().filter_map(|it| Some((it.key, it.parent?))).collect();
        self.figures.iter().filter(move |it| {
            chosen.contains(&it.key)
                && !std::iter::successors(it.parent, |key| parents.get(key).copied()).any(|key| chosen.contains(&key))
        })
    }
}

impl SceneView {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session, backend: Option<&mut Backend>) {
        let alignment = self.toolbar(gui, session);
        let (file, title) = (session.tree().unwrap_or_default(), session.tree_title());
        let sheet = self.follow(session, &file);
        let map =
            sheet.as_ref().filter(|_| self.tool == Tool::Tiles).and_then(|sheet| painting::map_of(session, sheet));
        let area = gui.surface_above("View", if map.is_some() { painting::HEIGHT } else { 0.0 });
        gui.fill(area, theme::CANVAS, 0.0);
        let (is_hovered, figures) = (gui.is_item_hovered(), self.known.figures.clone());
        let selected = match &session.selection {
            Selection::Live(key) => vec![*key],
            _ if session.play.is_some() => Vec::new(),
            _ => session
                .subjects()
                .iter()
                .filter(|it| it.file == file)
                .filter_map(|it| self.known.keys.get(&it.id))
                .copied()
                .collect(),
        };
        let Some(stage) = session.stage() else {
            return gui.write_centered(
                area.center(),
                BODY,
                theme::DIM,
                "Open a scene in Assets, or make one there with New.",
            );
        };
        let frame = frame_of(&stage);
        if gui.panel_key(Key::F) {
            self.views.remove(&file);
        }
        let everything = || figures.iter().map(Figure::bounds).chain(frame).reduce(Rect::union).unwrap_or_default();
        let view = self.views.entry(file.clone()).or_insert_with(|| Viewpoint::fitting(everything(), area, ZOOMS));
        view.navigate(gui, area);
        let (view, grid) = (*view, self.grid.unwrap_or(16.0));
        if let Some(backend) = backend {
            let list =
                stage.picture.draw_from(stage.run, View { center: view.center, zoom: view.zoom, size: area.size() });
            backend.picture(gui, Tab::Scene, area, list, stage.run.game().pack());
        }
        let step = if self.snaps != gui.io().key_alt { grid } else { 1.0 };
        let board = &mut Board { gui, session, file: &file, view, is_hovered, step, figures: &figures, selected };
        crate::gui::raw::clipped(gui, area, || {
            view.paint_grid(gui, grid, theme::faded(theme::DIM, if self.snaps { 0.16 } else { 0.07 }));
            if let Some(frame) = frame.map(|frame| view.rect_to_screen(frame)) {
                gui.outline(frame, theme::faded(theme::DIM, 0.7), 0.0, 1.0);
                gui.write(frame.min + Vec2::new(1.0, -9.0), SMALL, theme::DIM, "Screen");
            }
            match &map {
                Some(map) => drop(self.painter.work(board, map)),
                None => self.work(board, sheet.as_deref()),
            }
            view.paint_caption(gui, &title, TOOLS[self.tool as usize].4);
        });
        alignment.inspect(|&alignment| gizmo::align(board, alignment));
        if gui.panel_key(Key::Delete) {
            board.session.delete_selection();
        }
        map.inspect(|map| self.painter.palette(gui, board.session, map));
    }

    /// Gives the alignment that was chosen.
    fn toolbar(&mut self, gui: &Gui, session: &Session) -> Option<gizmo::Alignment> {
        let _scope = gui.scope("Tools");
        gui.set_cursor_pos([6.0, gui.cursor_pos()[1] + 4.0]);
        for (tool, icon, name, key, _) in TOOLS {
            // While the game plays, the keys are its own.
            if gui.tool(icon, name, self.tool == tool) || (gui.panel_key(key) && !session.game_has_keys()) {
                self.tool = tool;
            }
            gui.same_line_with_spacing(0.0, 2.0);
        }
        gui.same_line_with_spacing(0.0, 16.0);
        self.snaps ^= gui.tool(Icon::Snap, "Snap to the grid (or hold Alt)", self.snaps);
        gui.same_line_with_spacing(0.0, 2.0);
        let (grid, around) =
            (Value::Int(self.grid.unwrap_or(16.0) as i64), Surroundings::of(&session.compiled.documents));
        let changed = Field::Ranged(Type::Int, [1.0, 4096.0]).show(gui, "Grid", &grid, 48.0, &around);
        self.grid = changed.and_then(|it| it.as_number()).map(|it| it as f32).or(self.grid);
        gui.tip("The step of the grid, in pixels.");
        gui.same_line_with_spacing(0.0, 16.0);
        let disabled = session.subjects().len() < 2;
        gui.popup("Align", gui.icon_button(Icon::AlignLeft, theme::DIM, "Align"), 220.0, || {
            disabled.then(|| gui.hint("Select several objects first."));
            let offer = |(icon, name, _): &&(Icon, &str, gizmo::Alignment)| {
                Row { disabled, ..Row::new(name) }.icon(*icon, theme::LABEL).show(gui)
            };
            gizmo::ALIGNMENTS.iter().filter(offer).map(|it| it.2).reduce(|first, _| first)
        })?
    }

    /// Brings what is known up to date, and gives the values of the selected object.
    fn follow(&mut self, session: &mut Session, file: &str) -> Option<Rc<Sheet>> {
        let (is_live, is_new) = (session.play.is_some(), !Rc::ptr_eq(&self.known.compiled, &session.compiled));
        // A transform holds keys, which are those of one stage.
        self.drag.take_if(|drag| matches!(drag, Drag::Transform(it) if it.is_live != is_live || (is_new && !is_live)));
        if is_new || is_live || matches!(self.drag, Some(Drag::Transform(_))) {
            self.known.figures = Rc::new(session.stage().map(|stage| figures(&stage)).unwrap_or_default());
        }
        if is_live {
            self.known.compiled = Rc::default();
            return None;
        } else if is_new {
            (self.known.compiled, self.known.sheet) = (session.compiled.clone(), None);
            let run = session.stage()?.run;
            self.known.keys = run.objects().filter_map(|key| Some((run.object(key)?.id().to_owned(), key))).collect();
        }
        let subject = session
            .subjects()
            .first()
            .filter(|it| it.file == file && matches!(self.tool, Tool::Shapes | Tool::Tiles))?;
        self.known.sheet.take_if(|(known, _)| known != subject);
        self.known
            .sheet
            .get_or_insert_with(|| (subject.clone(), subject.sheet(&session.compiled.documents).map(Rc::new)))
            .1
            .clone()
    }

    /// Paints the objects' marks and the tool, and follows the mouse.
    fn work(&mut self, board: &mut Board, sheet: Option<&Sheet>) {
        let (gui, view) = (board.gui, board.view);
        let seen = Rect::between(view.to_plane(view.area.min - 16.0), view.to_plane(view.area.max + 16.0));
        let keys = |subjects: &HashSet<Subject>| -> HashSet<_> {
            let here = subjects.iter().filter(|it| it.file == board.file && board.session.play.is_none());
            here.filter_map(|it| self.known.keys.get(&it.id)).copied().collect()
        };
        let (hidden, locked) = (keys(&board.session.hidden), keys(&board.session.locked));
        let Some(stage) = board.session.stage() else { return };
        let is_in = |keys: &HashSet<_>, key| {
            !keys.is_empty()
                && std::iter::successors(Some(key), |&key| stage.run.object(key)?.parent()).any(|it| keys.contains(&it))
        };
        let shown: Vec<_> = board
            .figures
            .iter()
            .filter(|it| it.bounds().grown(1.0).overlaps(seen) && !is_in(&hidden, it.key))
            .collect();
        let free: Vec<_> = shown.iter().copied().filter(|it| !is_in(&locked, it.key)).collect();
        let under = free.iter().filter(|it| board.is_hovered && it.is_at(view, gui.pointer()));
        let hit = under.max_by_key(|it| (it.corners.is_none(), it.depth)).map(|it| it.key);
        let chosen: HashSet<_> = board.selected.iter().copied().collect();
        let is_named = |key| hit == Some(key) || board.selected.first() == Some(&key);
        for (_, figure) in shown.iter().enumerate().filter(|&(nth, it)| nth < MOST_MARKS || is_named(it.key)) {
            figure.paint(gui, view, &stage, chosen.contains(&figure.key), hit == Some(figure.key));
        }
        for figure in shown.iter().filter(|it| is_named(it.key)) {
            figure.paint_name(gui, view, &stage, chosen.contains(&figure.key));
        }

        let (change, handle) = (
            gizmo::paint(board, self.tool),
            sheet.filter(|_| self.tool == Tool::Shapes).and_then(|it| handles::paint(board, it)),
        );
        drops::receive(board);
        if board.is_hovered && gui.is_mouse_clicked(MouseButton::Left) {
            self.drag = match (handle, change) {
                (Some(handle), _) => Some(Drag::Handle(handle.grab(board).into())),
                (_, Some(change)) => Transform::begin(board, change).map(Drag::Transform),
                _ => press(board, hit),
            };
        } else if let Some(handle) = handle.filter(|_| crate::viewpoint::wants_menu(gui)) {
            handle.remove(board);
        }
        let has_moved = gui.is_mouse_dragging_with_threshold(MouseButton::Left, DRAG_THRESHOLD);
        match &mut self.drag {
            Some(Drag::Transform(transform)) if has_moved => transform.follow(board),
            Some(Drag::Handle(handle)) if has_moved => drop(handle.follow(board)),
            Some(Drag::Area(from)) if has_moved => {
                let rect = view.rect_to_screen(Rect::between(*from, board.pointer()));
                gui.fill(rect, theme::faded(theme::ACCENT, 0.1), 0.0);
                gui.outline(rect, theme::ACCENT, 0.0, 1.0);
            }
            _ => {}
        }
        match self.drag.take_if(|_| !gui.is_mouse_down(MouseButton::Left)) {
            Some(Drag::Transform(transform)) => transform.finish(board),
            Some(Drag::Area(from)) if board.session.play.is_none() => {
                let area = Rect::between(from, board.pointer());
                let inside =
                    free.iter().filter(|it| area.contains(it.origin) && !chosen.contains(&it.key)).map(|it| it.key);
                board.selected.extend(inside);
                let keys: Vec<_> = board.topmost().map(|it| it.key).collect();
                let subjects = keys.into_iter().filter_map(|key| board.subject(key)).collect();
                board.session.select(subjects);
            }
            _ => {}
        }
    }
}

/// Selects what was pressed on, and gives the drag that begins.
fn press(board: &mut Board, hit: Option<ObjectKey>) -> Option<Drag> {
    let adds = board.gui.io().key_shift || board.gui.io().key_ctrl;
    let Some(key) = hit else {
        if !adds {
            board.session.select(Vec::new());
        }
        return Some(Drag::Area(board.pointer()));
    };
    match board.subject(key) {
        Some(subject) if adds => {
            board.session.toggle(&subject);
            return None;
        }
        _ if board.selected.contains(&key) => {
            return Transform::begin(board, Change::Move(Vec2::ONE)).map(Drag::Transform);
        }
        Some(subject) => board.session.select(vec![subject]),
        None => board.session.selection = Selection::Live(key),
    }
    board.selected = vec![key];
    Transform::begin(board, Change::Move(Vec2::ONE)).map(Drag::Transform)
}
