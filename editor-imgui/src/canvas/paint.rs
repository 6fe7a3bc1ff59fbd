//! Paints the part of a diagram that is in view, and gives its nodes, ports, values and wires their paths.

use std::collections::{BTreeSet, HashMap};

use glam::Vec2;
use spindle_formats::{Color, Type, Value};
use spindle_project::edits::wires::{Pin, Side, Wire};

use super::diagram::{Curve, Diagram, End, Hit, SOCKET_REACH};
use super::notes::{Haul, NoteId};
use super::shape::{HEADER, INSET, Shape, Socket, ValueBox};
use crate::fields::Field;
use crate::gui::fonts::{BODY, SMALL};
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Rect};
use crate::panels::look_of;
use crate::session::Tone;
use crate::viewpoint::Viewpoint;

/// Below this zoom, only the titles of nodes could be read.
const LEAST_ZOOM_FOR_DETAIL: f32 = 0.36;
const ROUNDING: f32 = 6.0;

pub(super) struct Painter<'a> {
    pub gui: &'a Gui<'a>,
    pub view: Viewpoint,
    pub diagram: &'a Diagram,
    pub hit: Hit,
    pub selected: &'a BTreeSet<String>,
    pub selected_wire: Option<&'a Wire>,
    pub selected_note: Option<&'a NoteId>,
    pub haul: Option<&'a Haul>,
    /// How far the note that is being hauled has been dragged, or else the selected nodes.
    pub shift: Vec2,
    /// A wire whose end is being dragged, and so is not painted where it was.
    pub lifted: Option<&'a Wire>,
    /// By a wire's index, how lately a flow has passed it.
    pub glows: HashMap<usize, f32>,
}

/// A port's name in paths.
fn path_of(pin: &Pin) -> String {
    match pin.side {
        Side::FlowIn if pin.port.is_empty() => format!("{}/in", pin.node),
        Side::FlowIn => format!("{}/in.{}", pin.node, pin.port),
        Side::FlowOut => format!("{}/then.{}", pin.node, pin.port),
        Side::DataIn => format!("{}/from.{}", pin.node, pin.port),
        Side::DataOut => format!("{}/{}", pin.node, pin.port),
    }
}

impl Painter<'_> {
    pub(super) fn paint(&self) {
        self.notes();
        for (index, (wire, output, input)) in
            self.diagram.wires.iter().enumerate().filter(|(_, it)| Some(&it.0) != self.lifted)
        {
            let curve = Curve::new(self.position(*output), self.position(*input));
            if !self.view.rect_to_screen(curve.bounds()).overlaps(self.view.area) {
                continue;
            }
            let (hovered, socket) = (self.hit == Hit::Wire(index), self.diagram.socket(*output));
            if hovered || Some(wire) == self.selected_wire {
                self.wire(&curve, theme::faded(theme::ACCENT, if hovered { 0.35 } else { 0.7 }), 8.0);
            }
            let is_faint = [output, input].iter().any(|end| self.diagram.shapes[end.0].is_disabled);
            let color = theme::faded(socket.color(), if is_faint { 0.4 } else { 0.9 });
            let glow = self.glows.get(&index).copied().unwrap_or_default();
            if glow > 0.0 {
                self.wire(&curve, theme::faded(theme::PLAYING, 0.35 * glow), 10.0);
            }
            self.wire(
                &curve,
                theme::mix(color, theme::PLAYING, glow),
                if socket.pin.side.is_flow() { 2.6 + glow } else { 1.8 },
            );
            if self.gui.recording.is_some() {
                let keeper = if wire.output.side.is_flow() { &wire.output } else { &wire.input };
                let middle = Rect::around(self.view.to_screen(curve.points()[12]), 2.0);
                self.gui.record_area(
                    &format!("{}/wire", path_of(keeper)),
                    if glow > 0.0 { "lit" } else { "" },
                    middle,
                    hovered,
                );
            }
        }
        for (index, shape) in self.diagram.shapes.iter().enumerate() {
            // A problem is written below its node, and may be wider.
            if !self.view.rect_to_screen(self.rect(shape).grown(160.0)).overlaps(self.view.area) {
                continue;
            }
            let rect = self.view.rect_to_screen(self.rect(shape));
            if shape.is_dot {
                self.dot(index, shape, rect)
            } else {
                self.node(index, shape, rect)
            }
            self.marks(shape, if shape.is_dot { Rect::around(rect.center(), 9.0 * self.view.zoom) } else { rect });
        }
    }

    fn rect(&self, shape: &Shape) -> Rect {
        if self.shift != Vec2::ZERO && self.haul.map_or(self.selected, |haul| &haul.nodes).contains(&shape.id) {
            shape.rect.moved(self.shift)
        } else {
            shape.rect
        }
    }

    fn position(&self, end: End) -> Vec2 {
        self.rect(&self.diagram.shapes[end.0]).min + self.diagram.shapes[end.0].anchor(end.1)
    }

    pub(super) fn wire(&self, curve: &Curve, color: Rgba, thickness: f32) {
        let points = curve.points().map(|point| self.view.to_screen(point));
        self.gui.line(points, color, (thickness * self.view.zoom).max(1.0));
    }

    fn rounding(&self) -> f32 {
        if self.view.zoom >= LEAST_ZOOM_FOR_DETAIL { ROUNDING * self.view.zoom } else { 0.0 }
    }

    /// Shows that a node is disabled, is selected or has a problem.
    fn marks(&self, shape: &Shape, rect: Rect) {
        let (gui, zoom, rounding) = (self.gui, self.view.zoom, self.rounding());
        if shape.is_disabled {
            gui.fill(rect, theme::faded(theme::CANVAS, 0.62), rounding);
            gui.write(rect.min - Vec2::new(-2.0, 10.0) * zoom, SMALL * zoom, theme::DIM, "Disabled");
            gui.record_area(&format!("{}/Disabled", shape.id), "", rect, false);
        }
        if self.selected.contains(&shape.id) {
            gui.outline(rect.grown(2.5), theme::ACCENT, rounding + 2.0, 2.0);
        }
        if let Some(problem) = shape.problems.first() {
            let (icon, color) = look_of(problem.tone);
            gui.outline(rect, color, rounding, 1.5);
            // Every node that is not wired yet has a warning, so those are spelled out only in a tooltip.
            let text = if problem.tone == Tone::Error { gui.fitted(&problem.text, SMALL, 280.0) } else { "".into() };
            let width = if text.is_empty() { 22.0 } else { gui.width_of(&text, SMALL) + 28.0 };
            let size = Vec2::new(width, 18.0) * zoom;
            let label = Rect::sized(Vec2::new(rect.min.x, rect.max.y + 4.0 * zoom), size);
            gui.fill(label, theme::mix(theme::CANVAS, color, 0.16), rounding / 2.0);
            gui.icon(label.left(11.0 * zoom), SMALL * zoom, color, icon);
            gui.write(label.left(22.0 * zoom), SMALL * zoom, color, &text);
            gui.record_area(&format!("{}/Problem", shape.id), &problem.text, label, false);
        }
    }

    /// A reroute shows a socket only while that has no wire, or the pointer is near.
    fn dot(&self, index: usize, shape: &Shape, rect: Rect) {
        let (gui, zoom) = (self.gui, self.view.zoom);
        gui.disc(rect.center(), 7.5 * zoom, theme::CANVAS);
        gui.disc(rect.center(), 6.0 * zoom, shape.sockets.first().map_or(theme::DIM, Socket::color));
        gui.record_area(&shape.id, &shape.title, rect, self.hit == Hit::Node(index));
        let is_near = matches!(self.hit, Hit::Node(near) | Hit::Socket((near, _)) if near == index);
        for (nth, socket) in shape.sockets.iter().enumerate() {
            let (at, hovered) = (rect.min + socket.at * zoom, self.hit == Hit::Socket((index, nth)));
            if is_near || !socket.is_wired {
                self.socket(socket, at, hovered)
            } else {
                self.record(socket, at, hovered)
            }
        }
    }

    fn node(&self, index: usize, shape: &Shape, rect: Rect) {
        let (gui, zoom, rounding) = (self.gui, self.view.zoom, self.rounding());
        let header = Rect::sized(rect.min, Vec2::new(rect.size().x, HEADER * zoom));
        gui.fill(rect.moved(Vec2::Y * 3.0 * zoom).grown(zoom), theme::SHADOW, rounding);
        gui.fill(rect, theme::RAISED, rounding);
        gui.fill(header, shape.color, rounding);
        if header.max.y + 1.0 < rect.max.y {
            gui.fill(Rect { min: header.left(0.0), max: header.max }, shape.color, 0.0);
        }
        gui.write(header.left(INSET * zoom), BODY * zoom, theme::TEXT, &shape.title);
        gui.record_area(&shape.id, &shape.title, header, self.hit == Hit::Node(index));
        if zoom < LEAST_ZOOM_FOR_DETAIL {
            return;
        }
        for (nth, socket) in shape.sockets.iter().enumerate() {
            self.socket(socket, rect.min + socket.at * zoom, self.hit == Hit::Socket((index, nth)));
        }
        for (nth, value) in shape.boxes.iter().enumerate() {
            let area = Rect::sized(rect.min + value.rect.min * zoom, value.rect.size() * zoom);
            let hovered = self.hit == Hit::Value(index, nth);
            gui.write(Vec2::new(rect.min.x + INSET * zoom, area.center().y), BODY * zoom, theme::LABEL, &value.label);
            self.value(value, area, hovered);
            if gui.recording.is_some() {
                gui.record_area(
                    &format!("{}/with.{}", shape.id, value.written.slot.name()),
                    &value.text,
                    area,
                    hovered,
                );
            }
        }
    }

    /// A flow port is an arrow, a collection a square, and other data a dot. All are hollow until they have a wire.
    fn socket(&self, socket: &Socket, at: Vec2, hovered: bool) {
        let (gui, zoom) = (self.gui, self.view.zoom);
        let mark = |size: f32, color| match socket.pin.side.is_flow() {
            true => gui.polygon(
                [Vec2::new(-0.8, -1.2), Vec2::new(1.3, 0.0), Vec2::new(-0.8, 1.2)].map(|it| at + it * size),
                color,
            ),
            false if matches!(socket.ty, Some(Type::List(_) | Type::Map(_))) => {
                gui.fill(Rect::around(at, size * 0.95), color, zoom);
            }
            false => gui.disc(at, size, color),
        };
        let size = zoom * if hovered { 6.5 } else { 5.0 };
        mark(size + 1.5 * zoom, theme::CANVAS);
        mark(size, socket.color());
        if !socket.is_wired {
            mark(size * 0.55, theme::CANVAS);
        }
        if socket.pin.side.is_output() {
            gui.write_before(at - Vec2::X * INSET * zoom, BODY * zoom, theme::LABEL, &socket.label);
        } else {
            gui.write(at + Vec2::X * INSET * zoom, BODY * zoom, theme::LABEL, &socket.label);
        }
        self.record(socket, at, hovered);
    }

    fn record(&self, socket: &Socket, at: Vec2, hovered: bool) {
        if self.gui.recording.is_some() {
            let area = Rect::around(at, SOCKET_REACH * self.view.zoom);
            self.gui.record_area(&path_of(&socket.pin), &socket.label, area, hovered);
        }
    }

    fn value(&self, ValueBox { written, text, .. }: &ValueBox, area: Rect, hovered: bool) {
        let (gui, zoom) = (self.gui, self.view.zoom);
        gui.fill(area, if hovered { theme::HOVER } else { theme::DEEP }, 3.0 * zoom);
        match (&written.field, &written.value) {
            (Field::Typed(Type::Bool), Value::Bool(false)) => {}
            (Field::Typed(Type::Bool), Value::Bool(true)) => {
                let tick = [Vec2::new(-5.0, 0.0), Vec2::new(-1.5, 3.5), Vec2::new(5.0, -4.0)];
                gui.line(tick.map(|point| area.center() + point * zoom - 0.5), theme::ACCENT, 2.2 * zoom);
            }
            (Field::Typed(Type::Color), Value::Text(text)) if let Some(color) = Color::parse(text) => {
                gui.fill(area.grown(-3.0 * zoom), color.0.map(|channel| f32::from(channel) / 255.0), 2.0 * zoom);
            }
            _ => gui.write_centered(
                area.center(),
                BODY * zoom,
                if written.is_stored { theme::TEXT } else { theme::DIM },
                text,
            ),
        }
    }
}
