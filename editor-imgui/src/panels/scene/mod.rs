//! The Scene tab: the open scene through the editor's own camera, where objects are selected and moved.

use std::collections::HashMap;

use glam::{DAffine2, DVec2, Vec2};
use imgui::{Key, MouseButton};
use spindle_formats::schema::Property;
use spindle_formats::{Datum, Value};
use spindle_project::edits::objects;
use spindle_project::edits::values::Subject;
use spindle_runtime::{Depth, ObjectKey, ObjectView, View};

use crate::backend::{Backend, Tab};
use crate::gui::fonts::{BODY, SMALL};
use crate::gui::{Gui, Rect, theme};
use crate::session::{Selection, Session, Stage};
use crate::viewpoint::{DRAG_THRESHOLD, Viewpoint};

const ZOOMS: [f32; 2] = [0.02, 32.0];
const HELP: &str = "Click selects, drag moves.  Right-drag pans, the wheel zooms.  F shows all.";
/// How far the mark of an object that draws nothing reaches on screen.
const MARK: f32 = 7.0;

#[derive(Default)]
pub(super) struct SceneView {
    views: HashMap<String, Viewpoint>,
    drag: Option<Drag>,
}

/// An object that is being moved. Until it is let go only the stage follows, so the project compiles once.
struct Drag {
    key: ObjectKey,
    /// Whether the key is that of a running game, which may end in the middle of a drag.
    is_live: bool,
    /// Where the pointer was in the world.
    from: Vec2,
    /// The object's position then, and the last one that it was dragged to.
    start: DVec2,
    now: Option<DVec2>,
}

/// An object as the pointer meets it.
struct Figure {
    key: ObjectKey,
    origin: Vec2,
    /// The corners of what it draws, in the world.
    corners: Option<[Vec2; 4]>,
    depth: Depth,
}

impl SceneView {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session, backend: Option<&mut Backend>) {
        let area = gui.surface("View");
        gui.fill(area, theme::CANVAS, 0.0);
        let (file, selection) = (session.tree().unwrap_or_default(), session.selection.clone());
        let is_live = session.play.is_some();
        self.drag.take_if(|drag| drag.is_live != is_live);
        let title = session.tree_title();
        let Some(stage) = session.stage() else {
            return gui.write_centered(
                area.center(),
                BODY,
                theme::DIM,
                "Open a scene in Assets, or make one there with New.",
            );
        };
        let figures = figures(stage);
        let frame = frame_of(stage);
        if gui.panel_key(Key::F) {
            self.views.remove(&file);
        }
        let everything =
            || figures.iter().flat_map(Figure::points).fold(frame, |all, it| all.union(Rect::around(it, 0.0)));
        let view = self.views.entry(file.clone()).or_insert_with(|| Viewpoint::fitting(everything(), area, ZOOMS));
        view.navigate(gui, area);
        let view = *view;
        let hit = figures
            .iter()
            .filter(|it| gui.is_item_hovered() && it.is_at(view, gui.pointer()))
            .max_by_key(|it| (it.corners.is_none(), it.depth));

        if let Some(backend) = backend {
            let list =
                stage.picture.draw_from(&stage.run, View { center: view.center, zoom: view.zoom, size: area.size() });
            backend.picture(gui, Tab::Scene, area, list, stage.run.game().pack());
        }
        view.paint_grid(gui, 32.0, theme::faded(theme::DIM, 0.09));
        let frame = view.rect_to_screen(frame);
        gui.outline(frame, theme::faded(theme::DIM, 0.7), 0.0, 1.0);
        gui.write(frame.min + Vec2::new(1.0, -9.0), SMALL, theme::DIM, "Screen");
        let selected = match &selection {
            Selection::Live(key) => Some(*key),
            Selection::Object(subject) if !is_live && subject.file == file => stage.find(&subject.id),
            _ => None,
        };
        for figure in &figures {
            let is_hit = hit.is_some_and(|hit| hit.key == figure.key);
            figure.paint(gui, view, stage, selected == Some(figure.key), is_hit);
        }
        view.paint_caption(gui, &title, HELP);

        let target = |key| match stage.run.object(key) {
            Some(object) if !is_live => Selection::Object(Subject::new(&file, object.id())),
            _ => Selection::Live(key),
        };
        if gui.is_item_clicked() {
            let (key, from) = (hit.map(|figure| figure.key), view.to_plane(gui.pointer()));
            self.drag = key.and_then(|key| {
                Some(Drag { key, is_live, from, start: vec2(&stage.run.object(key)?, Property::Position)?, now: None })
            });
            session.selection = key.map_or_else(|| Selection::Asset(file.clone()), target);
        } else if gui.is_mouse_dragging_with_threshold(MouseButton::Left, DRAG_THRESHOLD) {
            self.drag.iter_mut().for_each(|drag| drag.follow(stage, view.to_plane(gui.pointer())));
        } else if let Some(Drag { now: Some(position), .. }) =
            self.drag.take_if(|_| !gui.is_mouse_down(MouseButton::Left))
            && let Selection::Object(subject) = &selection
        {
            let position = Value::vec2(position.into());
            session.edit("Move object", |documents| {
                objects::set_property(documents, subject, Property::Position, position)
            });
        } else if gui.panel_key(Key::Delete) {
            session.delete(&selection);
        }
    }
}

impl Drag {
    fn follow(&mut self, stage: &mut Stage, pointer: Vec2) {
        let parent = stage.run.object(self.key).and_then(|object| stage.run.object(object.parent()?));
        let into_parent = parent.map_or(DAffine2::IDENTITY, |parent| parent.transform().inverse());
        let shift = into_parent.transform_vector2((pointer - self.from).as_dvec2().round());
        let position = ((self.start + shift) * 1000.0).round() / 1000.0 + 0.0;
        if position.is_finite() {
            self.now = Some(position);
            stage.run.set_property(self.key, Property::Position, Datum::Vec2(position.into()));
        }
    }
}

fn vec2(object: &ObjectView, property: Property) -> Option<DVec2> {
    if let Datum::Vec2(vec2) = object.get(property)? { Some(vec2.into()) } else { None }
}

/// The part of the world that the game's screen shows.
fn frame_of(stage: &Stage) -> Rect {
    let View { center, zoom, size } = View::of(&stage.run);
    Rect::sized(center - size / zoom / 2.0, size / zoom)
}

fn figures(stage: &Stage) -> Vec<Figure> {
    let figure = |key| {
        let object = stage.run.object(key)?;
        let transform = object.transform().as_affine2();
        let corners = object.extent().filter(|area| area.size().x > 0.0).map(|area| {
            let (min, max) = (area.min.as_vec2(), area.max.as_vec2());
            [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
                .map(|corner| transform.transform_point2(corner))
        });
        let figure = Figure { key, origin: transform.translation, corners, depth: object.depth()? };
        figure.points().all(|point| point.abs().max_element() < 1e9).then_some(figure)
    };
    stage.run.objects().filter_map(figure).collect()
}

impl Figure {
    fn points(&self) -> impl Iterator<Item = Vec2> + use<> {
        self.corners.into_iter().flatten().chain([self.origin])
    }

    fn is_at(&self, view: Viewpoint, pointer: Vec2) -> bool {
        let point = view.to_plane(pointer);
        // A mirrored object has its corners the other way round.
        let holds = |corners: [Vec2; 4]| {
            let sides = [0, 1, 2, 3].map(|it| (corners[(it + 1) % 4] - corners[it]).perp_dot(point - corners[it]));
            sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
        };
        self.corners.is_some_and(holds) || view.to_screen(self.origin).distance(pointer) <= MARK
    }

    fn paint(&self, gui: &Gui, view: Viewpoint, stage: &Stage, is_selected: bool, is_hit: bool) {
        let origin = view.to_screen(self.origin);
        let is_marked = is_selected || is_hit;
        let color =
            if is_selected { theme::ACCENT } else { theme::faded(theme::TEXT, if is_hit { 0.7 } else { 0.35 }) };
        if let Some([a, b, c, d]) = self.corners.filter(|_| is_marked) {
            gui.line([a, b, c, d, a, b].map(|corner| view.to_screen(corner)), color, 2.0);
        }
        // The colliders of an object that draws nothing are all that there is to see of it.
        let collides = stage.run.object(self.key).filter(|_| is_marked || self.corners.is_none());
        for outline in collides.iter().flat_map(ObjectView::collider_outlines) {
            let points = outline.iter().chain(outline.first()).map(|point| view.to_screen(point.as_vec2()));
            gui.line(points, theme::faded(theme::SCENE, if is_marked { 1.0 } else { 0.5 }), 1.5);
        }
        if !view.area.contains(origin) {
            return;
        }
        if self.corners.is_none() {
            gui.line([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y, Vec2::X].map(|it| origin + it * MARK), color, 1.5);
        }
        let name = || stage.run.object(self.key).map_or("", |object| object.name());
        if is_marked {
            let top = self.points().map(|point| view.to_screen(point).y).fold(origin.y - MARK, f32::min);
            gui.write_centered(Vec2::new(origin.x, top - 11.0), SMALL, color, &gui.fitted(name(), SMALL, 200.0));
        }
        if gui.recording.is_some() {
            gui.record_area(name(), "", Rect::around(origin, MARK), is_hit);
        }
    }
}
