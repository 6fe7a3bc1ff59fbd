//! The objects of a stage as outlines and marks.

use glam::Vec2;
use spindle_runtime::{Depth, ObjectKey, ObjectView, View};

use crate::gui::fonts::SMALL;
use crate::gui::{Gui, Rect, theme};
use crate::session::Stage;
use crate::viewpoint::Viewpoint;

/// How far the mark of an object that draws nothing reaches on screen.
const MARK: f32 = 7.0;
/// What lies farther from the origin is left out of the view.
const FARTHEST: f32 = 1e9;

/// An object as the pointer meets it.
pub(super) struct Figure {
    pub key: ObjectKey,
    pub parent: Option<ObjectKey>,
    pub origin: Vec2,
    /// The corners of what it draws, in the world.
    pub corners: Option<[Vec2; 4]>,
    pub depth: Depth,
}

/// The part of the world that the game's screen shows, unless that is too far out.
pub(super) fn frame_of(stage: &Stage) -> Option<Rect> {
    let View { center, zoom, size } = View::of(stage.run);
    let is_near = center.abs().cmplt(Vec2::splat(FARTHEST)).all();
    is_near.then(|| Rect::sized(center - size / zoom / 2.0, size / zoom))
}

pub(super) fn figures(stage: &Stage) -> Vec<Figure> {
    let figure = |key| {
        let object = stage.run.object(key)?;
        let transform = object.transform().as_affine2();
        let corners = object.extent().filter(|area| area.size().x > 0.0).map(|area| {
            let (min, max) = (area.min.as_vec2(), area.max.as_vec2());
            [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
                .map(|corner| transform.transform_point2(corner))
        });
        let figure =
            Figure { key, parent: object.parent(), origin: transform.translation, corners, depth: object.depth()? };
        figure.points().all(|point| point.abs().max_element() < FARTHEST).then_some(figure)
    };
    stage.run.objects().filter_map(figure).collect()
}

impl Figure {
    pub(super) fn bounds(&self) -> Rect {
        self.points().fold(Rect::around(self.origin, 0.0), |all, point| all.union(Rect::around(point, 0.0)))
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec2> + use<> {
        self.corners.into_iter().flatten().chain([self.origin])
    }

    pub(super) fn is_at(&self, view: Viewpoint, pointer: Vec2) -> bool {
        let point = view.to_plane(pointer);
        // A mirrored object has its corners the other way round.
        let holds = |corners: [Vec2; 4]| {
            let sides = [0, 1, 2, 3].map(|it| (corners[(it + 1) % 4] - corners[it]).perp_dot(point - corners[it]));
            sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
        };
        self.corners.is_some_and(holds) || view.to_screen(self.origin).distance(pointer) <= MARK
    }

    pub(super) fn paint(&self, gui: &Gui, view: Viewpoint, stage: &Stage, is_selected: bool, is_hit: bool) {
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
        if gui.recording.is_some() {
            gui.record_area(self.name(stage), "", Rect::around(origin, MARK), is_hit);
        }
    }

    /// On a plate, so that it can be read over whatever the game draws there.
    pub(super) fn paint_name(&self, gui: &Gui, view: Viewpoint, stage: &Stage, is_selected: bool) {
        let (origin, name) = (view.to_screen(self.origin), gui.fitted(self.name(stage), SMALL, 200.0));
        if view.area.contains(origin) && !name.is_empty() {
            let top = self.points().map(|point| view.to_screen(point).y).fold(origin.y - MARK, f32::min);
            let (center, size) = (Vec2::new(origin.x, top - 13.0), Vec2::new(gui.width_of(&name, SMALL) + 10.0, 18.0));
            gui.fill(Rect::sized(center - size / 2.0, size), theme::faded(theme::DEEP, 0.92), 4.0);
            gui.write_centered(center, SMALL, if is_selected { theme::ACCENT } else { theme::TEXT }, &name);
        }
    }

    fn name<'a>(&self, stage: &Stage<'a>) -> &'a str {
        stage.run.object(self.key).map_or("", |object| object.name())
    }
}
