//! The handles of the selected object's colliders, hitbox, box, shape and paths.

use glam::{DAffine2, DVec2};
use spindle_formats::documents::BEHAVIORS;
use spindle_formats::schema::{Component, Property};
use spindle_formats::{Documents, Type, Value};
use spindle_project::edits::values::{self, Sheet, Subject};

use super::Board;
use crate::gui::Rect;
use crate::gui::theme::{self, Rgba};

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Size,
    Radius,
    Offset,
    Point(usize),
    /// Between this point and the one before it.
    Between(usize),
}

/// A value that has a shape in the world.
#[derive(Clone)]
struct Shaped {
    keys: Vec<String>,
    value: Value,
    default: Value,
    to_world: DAffine2,
    color: Rgba,
    /// A path begins at its object, so its first point stays.
    is_path: bool,
}

pub(super) struct Handle {
    subject: Subject,
    shaped: Shaped,
    grip: Grip,
}

fn points(value: &Value) -> Vec<DVec2> {
    value.as_list().unwrap_or_default().iter().filter_map(Value::as_vec2).map(DVec2::from).collect()
}

fn shaped(documents: &Documents, sheet: &Sheet, object: DAffine2) -> Vec<Shaped> {
    let mut found = Vec::new();
    for (component, color) in [
        (Component::Box, theme::ACCENT),
        (Component::Shape, theme::ACCENT),
        (Component::Hitbox, theme::ERROR),
        (Component::Collider, theme::SCENE),
    ] {
        let spec = component.spec();
        let tables = match sheet.values.get(&[spec.key]).and_then(Value::as_table) {
            Some(parts) if spec.named => parts.keys().map(|name| vec![spec.key, name]).collect(),
            table => Vec::from_iter(table.map(|_| vec![spec.key])),
        };
        for table in tables {
            let get = |key: &str| sheet.values.get(&[&table[..], &[key]].concat());
            let (offset, turn) = (get("offset").and_then(Value::as_vec2), get("rotation").and_then(Value::as_number));
            let own = object
                * DAffine2::from_angle_translation(
                    turn.unwrap_or_default().to_radians(),
                    offset.unwrap_or_default().into(),
                );
            for key in ["offset", "size", "radius", "points"] {
                let property =
                    Property::stored_as(Some(component), key).filter(|it| it.matters(|key| get(key)?.as_text()));
                found.extend(property.map(|it| it.spec().default.to_value()).map(|default| Shaped {
                    keys: table.iter().chain([&key]).map(|it| (*it).to_owned()).collect(),
                    value: get(key).unwrap_or(&default).clone(),
                    default,
                    to_world: if key == "offset" { object } else { own },
                    color,
                    is_path: false,
                }));
            }
        }
    }
    let behaviors = sheet.values.get(&[BEHAVIORS]).and_then(Value::as_table);
    for graph in documents.graphs.values().filter(|it| behaviors.is_some_and(|all| all.contains_key(&it.id))) {
        for (id, variable) in graph
            .variables
            .iter()
            .filter(|(_, it)| !it.local && !it.hidden && it.ty == Type::list(Type::Vec2).to_string())
        {
            let (keys, default) =
                (values::variable_keys(&graph.id, id), variable.value.clone().unwrap_or(Value::List(Vec::new())));
            let value = sheet.values.get(&keys).unwrap_or(&default).clone();
            let to_world =
                DAffine2::from_translation(object.translation - points(&value).first().copied().unwrap_or_default());
            found.push(Shaped {
                keys: keys.map(str::to_owned).into(),
                value,
                default,
                to_world,
                color: theme::GOLD,
                is_path: true,
            });
        }
    }
    found
}

impl Shaped {
    /// Its outline, and its grips with their places.
    fn parts(&self) -> (Vec<DVec2>, Vec<(Grip, DVec2)>) {
        let pair = DVec2::from(self.value.as_vec2().unwrap_or_default());
        match self.keys.last().map(String::as_str).filter(|_| !self.is_path) {
            Some("offset") => (Vec::new(), vec![(Grip::Offset, pair)]),
            Some("size") => {
                let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]]
                    .map(|it| pair * DVec2::from(it) / 2.0);
                (corners.into(), vec![(Grip::Size, corners[0])])
            }
            Some("radius") => {
                let on_circle = |nth: u8| {
                    DVec2::from_angle(f64::from(nth) * std::f64::consts::TAU / 40.0)
                        * self.value.as_number().unwrap_or_default()
                };
                ((0..=40).map(on_circle).collect(), vec![(Grip::Radius, on_circle(0))])
            }
            _ => {
                let mut line = points(&self.value);
                let corners: Vec<_> = line
                    .iter()
                    .enumerate()
                    .skip(self.is_path.into())
                    .map(|(index, &at)| (Grip::Point(index), at))
                    .collect();
                // The last small handle closes a polygon, and lengthens a path.
                let end = line.last().map(|last| if self.is_path { last + DVec2::X * 64.0 } else { line[0] });
                let ends: Vec<_> = line.iter().copied().chain(end).collect();
                let between =
                    ends.array_windows().enumerate().map(|(index, [a, b])| (Grip::Between(index + 1), a.midpoint(*b)));
                line.extend(end.filter(|_| !self.is_path));
                (line, between.chain(corners).collect())
            }
        }
    }
}

/// Gives the handle that the pointer is on.
pub(super) fn paint(board: &mut Board, sheet: &Sheet) -> Option<Handle> {
    let (gui, view, key, _scope) = (board.gui, board.view, *board.selected.first()?, board.gui.scope("Handles"));
    let (subject, object) = (board.subject(key)?, board.session.stage()?.run.object(key)?.transform());
    let mut hit = None;
    for shaped in shaped(&board.session.compiled.documents, sheet, object) {
        let to_screen = |point| view.to_screen(shaped.to_world.transform_point2(point).as_vec2());
        let (outline, grips) = shaped.parts();
        gui.line(outline.into_iter().map(to_screen), shaped.color, 1.5);
        for (grip, at) in grips.into_iter().map(|(grip, at)| (grip, to_screen(at))) {
            let is_hit = board.is_hovered && at.distance(gui.pointer()) < 8.0;
            let (radius, name) = match grip {
                Grip::Between(index) => (3.0, format!("/before {index}")),
                Grip::Point(index) => (5.0, format!("/{index}")),
                _ => (5.0, String::new()),
            };
            gui.disc(at, radius + 1.5, theme::DEEP);
            gui.disc(at, radius, if is_hit { theme::TEXT } else { shaped.color });
            gui.record_area(&(shaped.keys.join(".") + &name), "", Rect::around(at, radius), is_hit);
            hit = is_hit.then(|| Handle { subject: subject.clone(), shaped: shaped.clone(), grip }).or(hit);
        }
    }
    hit
}

impl Handle {
    fn store(&self, board: &mut Board, value: Value) {
        let (Shaped { keys, default, .. }, name) = (&self.shaped, self.shaped.keys.last().map_or("", String::as_str));
        let keys = Vec::from_iter(keys.iter().map(String::as_str));
        board
            .session
            .edit(&format!("Set {name}"), |documents| values::set(documents, &self.subject, &keys, value, default));
    }

    /// A handle between two points becomes a point.
    pub(super) fn grab(mut self, board: &mut Board) -> Self {
        if let (Grip::Between(index), Value::List(points)) = (self.grip, &mut self.shaped.value) {
            points.insert(index, Value::vec2([0.0; 2]));
            self.grip = Grip::Point(index);
            self.follow(board);
        }
        self
    }

    pub(super) fn follow(&mut self, board: &mut Board) -> Option<()> {
        let local = self.shaped.to_world.inverse().transform_point2(board.snapped(board.pointer()).as_dvec2());
        let local = Some(local.round() + 0.0).filter(|it| it.abs().cmplt(DVec2::splat(1e5)).all())?;
        let mut value = self.shaped.value.clone();
        match (self.grip, &mut value) {
            (Grip::Point(index), Value::List(points)) => *points.get_mut(index)? = Value::vec2(local.into()),
            (Grip::Size, value) => *value = Value::vec2((local.abs() * 2.0).max(DVec2::ONE).into()),
            (Grip::Radius, value) => *value = Value::number(local.length().round().max(1.0)),
            (_, value) => *value = Value::vec2(local.into()),
        }
        self.store(board, value);
        Some(())
    }

    pub(super) fn remove(mut self, board: &mut Board) {
        let fewest = if self.shaped.is_path { 2 } else { 3 };
        if let (Grip::Point(index), Value::List(points)) = (self.grip, &mut self.shaped.value)
            && points.len() > fewest
        {
            points.remove(index);
            self.store(board, self.shaped.value.clone());
        }
    }
}
