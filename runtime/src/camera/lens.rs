//! From the world to the screen and back.

use glam::{DAffine2, DMat2, DVec2};

use super::current;
use crate::world::{ObjectKey, World, direction};

/// How a camera shows the world at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lens {
    /// The place in the world that is in the middle of the screen.
    pub center: DVec2,
    pub zoom: f64,
    /// The camera's, in degrees clockwise.
    pub rotation: f64,
    /// The screen's.
    pub size: DVec2,
}

impl Lens {
    /// Shows the world as it is: its origin is the screen's top left corner.
    pub(crate) fn flat(world: &World) -> Self {
        let size = DVec2::from(world.game().pack().settings.window_size.map(f64::from));
        Self { center: size / 2.0, zoom: 1.0, rotation: 0.0, size }
    }

    /// That of the current camera, and without one the flat one.
    pub(crate) fn of(world: &World) -> Self {
        current(world).map_or_else(|| Self::flat(world), |(key, camera)| camera.lens(world, key))
    }

    /// The lens that an object is seen through: a flat one if it is on the screen, else this with its layer's parallax.
    pub(crate) fn for_object(self, world: &World, key: ObjectKey) -> Self {
        let Some(record) = world.record(key) else { return self };
        let layer = record.layer(world.game());
        match world.game().pack().settings.drawing_layers.get(layer as usize) {
            _ if record.effective.on_screen => Self::flat(world),
            Some(layer) => self.with_parallax(layer.parallax.into()),
            None => self,
        }
    }

    /// How far it has come from where it would be flat. There, all layers agree whatever their parallax.
    pub(crate) fn travel(self) -> DVec2 {
        self.center - self.size / 2.0
    }

    pub(crate) fn with_parallax(self, parallax: DVec2) -> Self {
        Self { center: self.center - self.travel() * (1.0 - parallax), ..self }
    }

    /// The size of the upright rectangle of the world that holds all that it shows.
    pub(crate) fn seen(self) -> DVec2 {
        let turn = direction(self.rotation).abs();
        DVec2::new(turn.dot(self.size), turn.perp().abs().dot(self.size)) / self.zoom
    }

    /// From the world to the screen.
    pub(crate) fn transform(self) -> DAffine2 {
        let x = direction(-self.rotation) * self.zoom;
        let matrix = DMat2::from_cols(x, x.perp());
        DAffine2::from_mat2_translation(matrix, self.size / 2.0 - matrix * self.center)
    }

    /// The place in the world that a point of the screen shows.
    pub(crate) fn to_world(self, point: DVec2) -> DVec2 {
        self.center + direction(self.rotation).rotate(point - self.size / 2.0) / self.zoom
    }
}
