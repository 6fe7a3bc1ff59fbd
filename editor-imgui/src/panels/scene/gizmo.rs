//! Moving, turning, scaling and aligning the selected objects.

use glam::{DAffine2, DVec2, Vec2};
use spindle_formats::Datum;
use spindle_formats::schema::Property;
use spindle_project::edits::values;
use spindle_runtime::ObjectKey;

use super::{Board, Tool};
use crate::gui::fonts::Icon;
use crate::gui::{Rect, theme};

/// How far a gizmo reaches on screen.
const REACH: f32 = 64.0;
const GRIP: f32 = 9.0;

/// The axis, and which part of each object is lined up: 0 is its left or top, 1 its right or bottom. Without one, they
/// are spread evenly.
pub(super) type Alignment = (usize, Option<f32>);

pub(super) const ALIGNMENTS: [(Icon, &str, Alignment); 8] = [
    (Icon::AlignLeft, "Left", (0, Some(0.0))),
    (Icon::AlignCenter, "Center", (0, Some(0.5))),
    (Icon::AlignRight, "Right", (0, Some(1.0))),
    (Icon::AlignTop, "Top", (1, Some(0.0))),
    (Icon::AlignMiddle, "Middle", (1, Some(0.5))),
    (Icon::AlignBottom, "Bottom", (1, Some(1.0))),
    (Icon::SpreadX, "Spread across", (0, None)),
    (Icon::SpreadY, "Spread down", (1, None)),
];

/// Each vec2 is 1 on the axes that change.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Move(Vec2),
    Rotate,
    Scale(Vec2),
}

/// Until it is finished only the stage follows, so the project compiles once.
pub(super) struct Transform {
    change: Change,
    /// Whether the keys are those of a running game, which may end in the middle of a drag.
    pub is_live: bool,
    /// Where the gizmo and the pointer were in the world.
    center: Vec2,
    from: Vec2,
    /// Each object's value at first, and the last one that it was given. An angle is both halves.
    objects: Vec<(ObjectKey, DVec2, Option<DVec2>)>,
}

fn center(board: &Board) -> Option<Vec2> {
    let first = board.selected.first()?;
    Some(board.figures.iter().find(|it| it.key == *first)?.origin)
}

/// Gives the change that a press would begin.
pub(super) fn paint(board: &Board, tool: Tool) -> Option<Change> {
    let (gui, center, mut hit) = (board.gui, board.view.to_screen(center(board)?), None);
    let _scope = gui.scope("Gizmo");
    let mut grip = |name, at: Vec2, change, color, is_near: bool| {
        let is_hit = board.is_hovered && (is_near || at.distance(gui.pointer()) < GRIP);
        gui.record_area(name, "", Rect::around(at, GRIP), is_hit);
        hit = hit.or(is_hit.then_some(change));
        if is_hit { theme::TEXT } else { color }
    };
    let axes = [("x", Vec2::X, Vec2::X, theme::ERROR), ("y", Vec2::Y, Vec2::Y, theme::SCENE)];
    match tool {
        Tool::Move => {
            for (name, way, axis, color) in axes {
                let tip = center + way * REACH;
                let color = grip(name, tip, Change::Move(axis), color, false);
                gui.line([center + way * 12.0, tip], color, 2.0);
                gui.polygon(
                    [tip + way * 8.0, tip - way * 6.0 + way.perp() * 6.0, tip - way * 6.0 - way.perp() * 6.0],
                    color,
                );
            }
        }
        Tool::Rotate => {
            let is_near = (center.distance(gui.pointer()) - REACH).abs() < GRIP;
            let color = grip("Ring", center + Vec2::X * REACH, Change::Rotate, theme::ACCENT, is_near);
            gui.line(
                (0..=48u8).map(|nth| center + Vec2::from_angle(f32::from(nth) * std::f32::consts::TAU / 48.0) * REACH),
                color,
                2.5,
            );
        }
        Tool::Scale => {
            for (name, way, axis, color) in
                axes.into_iter().chain([("Both", Vec2::splat(0.7), Vec2::ONE, theme::ACCENT)])
            {
                let color = grip(name, center + way * REACH, Change::Scale(axis), color, false);
                gui.line([center, center + way * REACH], color, 2.0);
                gui.fill(Rect::around(center + way * REACH, 6.0), color, 1.0);
            }
        }
        Tool::Shapes | Tool::Tiles => {}
    }
    hit
}

impl Transform {
    pub(super) fn begin(board: &mut Board, change: Change) -> Option<Self> {
        let (center, from, is_live) = (center(board)?, board.pointer(), board.session.play.is_some());
        let (keys, mut transform) = (
            Vec::from_iter(board.topmost().map(|it| it.key)),
            Self { change, is_live, center, from, objects: Vec::new() },
        );
        let (run, property) = (board.session.stage()?.run, transform.property().0);
        let start = |key| match run.object(key)?.get(property)? {
            Datum::Vec2(pair) => Some((key, pair.into(), None)),
            Datum::Float(angle) => Some((key, DVec2::splat(angle), None)),
            _ => None,
        };
        transform.objects = keys.into_iter().filter_map(start).collect();
        Some(transform)
    }

    /// With the name of the undo step.
    fn property(&self) -> (Property, &'static str) {
        match self.change {
            Change::Move(_) => (Property::Position, "Move object"),
            Change::Rotate => (Property::Rotation, "Rotate object"),
            Change::Scale(_) => (Property::Scale, "Scale object"),
        }
    }

    fn datum(&self, value: DVec2) -> Datum<'static> {
        if matches!(self.change, Change::Rotate) { Datum::Float(value.x) } else { Datum::Vec2(value.into()) }
    }

    pub(super) fn follow(&mut self, board: &mut Board) {
        let (pointer, snaps) = (board.pointer(), board.step > 1.0);
        let [was, is] = [self.from, pointer].map(|point| (point - self.center).as_dvec2());
        let rounded = |number: f64, step: f64| (number / step).round() * step;
        match self.change {
            Change::Move(axes) => {
                let free = (pointer - self.from).round();
                let shift = if snaps { board.snapped(self.center + free) - self.center } else { free };
                self.set(board, |_, start, into_parent| {
                    start + into_parent.transform_vector2((shift * axes).as_dvec2())
                });
            }
            Change::Rotate => {
                let turn = was.angle_to(is).to_degrees();
                self.set(board, |_, start, _| start.map(|it| rounded(it + turn, if snaps { 15.0 } else { 1.0 })));
            }
            Change::Scale(axes) => {
                let factor = rounded(is.dot(was) / was.length_squared(), if snaps { 0.25 } else { 0.01 });
                self.set(board, |_, start, _| start * (1.0 + axes.as_dvec2() * (factor - 1.0)));
            }
        }
    }

    /// `value` is given an object's index, its first value, and the way from the world into its parent.
    fn set(&mut self, board: &mut Board, value: impl Fn(usize, DVec2, DAffine2) -> DVec2) {
        for index in 0..self.objects.len() {
            let Some(stage) = board.session.stage() else { return };
            let (key, start, _) = self.objects[index];
            let parent = stage.run.object(key).and_then(|object| stage.run.object(object.parent()?));
            let value = value(index, start, parent.map_or(DAffine2::IDENTITY, |parent| parent.transform().inverse()));
            if let Some(value) = Some((value * 1000.0).round() / 1000.0 + 0.0).filter(|it| it.is_finite()) {
                self.objects[index].2 = Some(value);
                board.session.set_on_stage(key, self.property().0, self.datum(value));
            }
        }
    }

    pub(super) fn finish(self, board: &mut Board) {
        let change = |&(key, _, value): &(_, _, Option<_>)| Some((board.subject(key)?, self.datum(value?).to_value()));
        let (changes, (property, name)) = (Vec::from_iter(self.objects.iter().filter_map(change)), self.property());
        if !changes.is_empty() {
            let spec = property.spec();
            board
                .session
                .edit(name, |documents| values::set_each(documents, changes, &[spec.key], &spec.default.to_value()));
        }
    }
}

pub(super) fn align(board: &mut Board, (axis, part): Alignment) {
    let at = |rect: Rect| rect.min[axis] + rect.size()[axis] * part.unwrap_or(0.5);
    let bounds: Vec<_> = board.topmost().map(|it| it.bounds()).collect();
    let Some((all, mut transform)) =
        bounds.iter().copied().reduce(Rect::union).zip(Transform::begin(board, Change::Move(Vec2::ONE)))
    else {
        return;
    };
    let mut order: Vec<_> = (0..bounds.len()).collect();
    order.sort_by(|&a, &b| at(bounds[a]).total_cmp(&at(bounds[b])));
    let [first, last] = [0, bounds.len() - 1].map(|nth| at(bounds[order[nth]]));
    let mut goals = vec![at(all); bounds.len()];
    for (nth, &index) in order.iter().enumerate().filter(|_| part.is_none()) {
        goals[index] = first + (last - first) * nth as f32 / (bounds.len() - 1).max(1) as f32;
    }
    let shift = |index: usize| DVec2::AXES[axis] * f64::from(goals[index] - at(bounds[index]));
    transform.set(board, |index, start, into_parent| start + into_parent.transform_vector2(shift(index)));
    transform.finish(board);
}
