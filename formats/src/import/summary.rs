//! What an import counts. `import --json` prints it, and programs rely on these keys.

use crate::counted;
use std::fmt;

use serde::Serialize;

/// `id` is that of the image, sound, font, table or object asset in the project.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Summary {
    Image {
        id: String,
        width: u32,
        height: u32,
        frames: usize,
    },
    Sound {
        id: String,
        seconds: f64,
        channels: usize,
        sample_rate: u32,
    },
    Font {
        id: String,
    },
    Table {
        id: String,
        rows: usize,
        columns: usize,
    },
    Aseprite {
        id: String,
        width: u32,
        height: u32,
        frames: usize,
        tags: usize,
        slices: usize,
    },
    /// `tiles` counts the cells that are not empty in all tile layers, and `objects` those of all object layers.
    Tiled {
        orientation: String,
        tiles: usize,
        objects: usize,
        scenes: Vec<String>,
    },
    Ldtk {
        levels: usize,
        entities: usize,
        scenes: Vec<String>,
    },
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Image { id, width, height, frames: 1 } => write!(f, "the image `{id}`: {width} × {height} pixels"),
            Self::Image { id, width, height, frames } => {
                write!(f, "the sheet `{id}`: {frames} frames of {width} × {height} pixels")
            }
            Self::Sound { id, seconds, channels, sample_rate } => {
                write!(f, "the sound `{id}`: {seconds:.2} seconds, {}, {sample_rate} Hz", counted(*channels, "channel"))
            }
            Self::Font { id } => write!(f, "the font `{id}`"),
            Self::Table { id, rows, columns } => {
                write!(f, "the table `{id}`: {}, {}", counted(*rows, "row"), counted(*columns, "column"))
            }
            Self::Aseprite { id, width, height, frames, tags, slices } => {
                let counts = [counted(*frames, "frame"), counted(*tags, "tag"), counted(*slices, "slice")];
                write!(f, "the object `{id}`: {width} × {height} pixels, {}", counts.join(", "))
            }
            Self::Tiled { orientation, tiles, objects, scenes } => {
                let (tiles, objects) = (counted(*tiles, "tile"), counted(*objects, "object"));
                write!(f, "the scene `{}`: {orientation}, {tiles}, {objects}", scenes.join("`, `"))
            }
            Self::Ldtk { levels, entities, scenes } => {
                let (levels, entities) = (counted(*levels, "level"), counted(*entities, "entity"));
                write!(f, "{levels} with {entities}, as `{}`", scenes.join("`, `"))
            }
        }
    }
}
