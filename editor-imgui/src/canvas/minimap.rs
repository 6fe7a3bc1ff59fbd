//! All of a graph in a corner of the canvas, while some of it is out of view.

use glam::Vec2;

use super::diagram::Diagram;
use crate::gui::{Gui, Rect, theme};
use crate::viewpoint::Viewpoint;

const SIZE: Vec2 = Vec2::new(150.0, 96.0);

pub(super) struct Minimap {
    pub area: Rect,
    whole: Rect,
    scale: f32,
}

fn seen(view: Viewpoint) -> Rect {
    Rect::between(view.to_plane(view.area.min), view.to_plane(view.area.max))
}

impl Minimap {
    pub(super) fn of(diagram: &Diagram, view: Viewpoint) -> Option<Self> {
        let whole = diagram
            .bounds()
            .filter(|whole| whole.union(seen(view)) != seen(view) && view.area.size().cmpgt(SIZE * 2.5).all())?;
        let area = Rect::sized(view.area.max - SIZE - Vec2::new(8.0, 30.0), SIZE);
        Some(Self { area, whole, scale: ((SIZE - 12.0) / whole.size()).min_element() })
    }

    pub(super) fn to_plane(&self, point: Vec2) -> Vec2 {
        ((point - self.area.center()) / self.scale + self.whole.center()).clamp(self.whole.min, self.whole.max)
    }

    pub(super) fn paint(&self, gui: &Gui, diagram: &Diagram, view: Viewpoint) {
        let small = |rect: Rect| {
            let [min, max] =
                [rect.min, rect.max].map(|point| (point - self.whole.center()) * self.scale + self.area.center());
            Rect { min, max: max.max(min + 1.0) }
        };
        gui.fill(self.area, theme::faded(theme::DEEP, 0.92), 4.0);
        gui.outline(self.area, theme::HOVER, 4.0, 1.0);
        diagram
            .shapes
            .iter()
            .for_each(|shape| gui.fill(small(shape.rect), theme::mix(shape.color, theme::TEXT, 0.25), 0.0));
        crate::gui::raw::clipped(gui, self.area, || gui.outline(small(seen(view)), theme::TEXT, 0.0, 1.0));
        gui.record_area("Minimap", "", self.area, gui.is_item_hovered() && self.area.contains(gui.pointer()));
    }
}
