//! Tile maps in a run.

use spindle_formats::Color;

use crate::world::AssetIndex;

/// The component of an object that shows a tile map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tiles {
    pub map: AssetIndex,
    pub tint: Color,
    pub visible: bool,
    pub solid: bool,
    pub friction: f64,
    pub bounce: f64,
    pub physics_layer: String,
}
