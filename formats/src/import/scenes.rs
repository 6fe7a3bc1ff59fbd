//! What the scenes of all kinds of map have in common.

use glam::DVec2;

use super::Import;
use crate::documents::{PlacedObject, Scene};
use crate::value::Value;

/// How much of the screen the map fills at most when its scene opens.
const FILLED: f64 = 0.96;
/// The opening view shows a cell at least this many pixels wide, so that it stays quick to draw.
const SMALLEST_CELL: f64 = 3.0;

/// A number without the noise that turning and scaling leave in it.
pub(super) fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

pub(super) fn point(point: DVec2) -> Value {
    Value::vec2(point.to_array().map(tidy))
}

impl Import<'_> {
    pub(super) fn screen(&self) -> DVec2 {
        self.project.settings.window_size.map(f64::from).into()
    }

    /// Adds a camera that shows a map between two corners, and yields to any other. `cell` is the size of its cells.
    pub(super) fn add_camera(&mut self, scene: &mut Scene, [least, most]: [DVec2; 2], cell: DVec2) {
        let fitting = (self.screen() / (most - least).max(cell)).min_element();
        let zoom = if fitting >= 1.0 { fitting.floor().min(4.0) } else { (fitting * FILLED * 1000.0).floor() / 1000.0 };
        let zoom = zoom.max((SMALLEST_CELL / cell.element_product().sqrt()).clamp(0.001, 1.0));
        let mut camera = PlacedObject { id: self.object_id(&scene.id, "camera", "camera"), ..PlacedObject::default() };
        camera.values.set(&["position"], point(least.midpoint(most).round()));
        camera.values.set(&["camera", "zoom"], Value::number(tidy(zoom)));
        camera.values.set(&["camera", "priority"], Value::Int(-1));
        scene.objects.push(camera);
    }
}
