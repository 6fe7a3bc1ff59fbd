//! Panning and zooming, as the scene view and the graph canvas both do.

use glam::Vec2;
use imgui::MouseButton;

use crate::gui::fonts::SMALL;
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Rect};

/// How far the pointer moves before a press is a drag rather than a click.
pub(crate) const DRAG_THRESHOLD: f32 = 4.0;

/// Which part of a plane an area of the screen shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewpoint {
    pub center: Vec2,
    pub zoom: f32,
    pub area: Rect,
    zooms: [f32; 2],
    /// What stays fitted when the area changes, until the designer pans or zooms.
    fitted: Option<Rect>,
}

impl Viewpoint {
    /// Shows all of `content`, no larger than life, and keeps to the least and the greatest of `zooms` from then on.
    pub(crate) fn fitting(content: Rect, area: Rect, zooms: [f32; 2]) -> Self {
        let zoom = ((area.size() - 48.0) / content.size()).min_element().min(1.0).max(zooms[0]);
        Self { center: content.center(), zoom, area, zooms, fitted: Some(content) }
    }

    pub(crate) fn look_at(&mut self, center: Vec2) {
        (self.center, self.fitted) = (center, None);
    }

    pub(crate) fn to_screen(self, point: Vec2) -> Vec2 {
        (point - self.center) * self.zoom + self.area.center()
    }

    pub(crate) fn rect_to_screen(self, rect: Rect) -> Rect {
        Rect { min: self.to_screen(rect.min), max: self.to_screen(rect.max) }
    }

    pub(crate) fn to_plane(self, point: Vec2) -> Vec2 {
        (point - self.area.center()) / self.zoom + self.center
    }

    /// Follows the mouse over the last item, which fills `area`: the right or middle button pans, the wheel zooms.
    pub(crate) fn navigate(&mut self, gui: &Gui, area: Rect) {
        *self = self.fitted.map_or(Self { area, ..*self }, |content| Self::fitting(content, area, self.zooms));
        let io = gui.io();
        let drags = |button| gui.is_mouse_dragging_with_threshold(button, DRAG_THRESHOLD);
        if gui.is_item_active() && (drags(MouseButton::Right) || drags(MouseButton::Middle)) {
            self.look_at(self.center - Vec2::from(io.mouse_delta) / self.zoom);
        }
        if gui.is_item_hovered() && io.mouse_wheel != 0.0 {
            let anchor = self.to_plane(gui.pointer());
            self.zoom = (self.zoom * 1.15f32.powf(io.mouse_wheel)).clamp(self.zooms[0], self.zooms[1]);
            self.look_at(self.center + anchor - self.to_plane(gui.pointer()));
        }
    }

    /// Paints lines that are `step` apart on the plane, or as many times four that as it takes to keep them sparse.
    pub(crate) fn paint_grid(self, gui: &Gui, step: f32, color: Rgba) {
        let mut gap = step * self.zoom;
        while gap < 20.0 {
            gap *= 4.0;
        }
        let Rect { min, max } = self.area;
        let first = min + (self.to_screen(Vec2::ZERO) - min).rem_euclid(Vec2::splat(gap));
        let places =
            |from: f32, to| (0u16..).map(move |n| (from + f32::from(n) * gap).floor()).take_while(move |&it| it < to);
        for x in places(first.x, max.x) {
            gui.fill(Rect::between(Vec2::new(x, min.y), Vec2::new(x + 1.0, max.y)), color, 0.0);
        }
        for y in places(first.y, max.y) {
            gui.fill(Rect::between(Vec2::new(min.x, y), Vec2::new(max.x, y + 1.0)), color, 0.0);
        }
    }

    /// Paints a strip along the bottom that names what is shown, how to handle it, and the zoom.
    pub(crate) fn paint_caption(self, gui: &Gui, title: &str, help: &str) {
        let strip = Rect { min: Vec2::new(self.area.min.x, self.area.max.y - 22.0), max: self.area.max };
        gui.fill(strip, theme::faded(theme::DEEP, 0.85), 0.0);
        let title = gui.fitted(title, SMALL, 200.0);
        gui.write(strip.left(10.0), SMALL, theme::TEXT, &title);
        let used = 26.0 + gui.width_of(&title, SMALL);
        gui.write(strip.left(used), SMALL, theme::DIM, &gui.fitted(help, SMALL, strip.size().x - used - 56.0));
        gui.record_area("Caption", help, strip, false);
        let zoom = format!("{:.0}%", self.zoom * 100.0);
        gui.write_before(strip.right(10.0), SMALL, theme::DIM, &zoom);
        gui.record_area("Zoom", &zoom, strip, false);
    }
}

/// Whether the right button was just let go over the last item without having panned it.
pub(crate) fn wants_menu(gui: &Gui) -> bool {
    gui.right_clicked() && gui.mouse_drag_delta_with_threshold(MouseButton::Right, DRAG_THRESHOLD) == [0.0; 2]
}
