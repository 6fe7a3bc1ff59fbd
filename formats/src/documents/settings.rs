//! `spindle.toml`: what holds for the whole project.

use serde::{Deserialize, Serialize};

use crate::types::Color;

pub const SETTINGS_FILE: &str = "spindle.toml";

/// The version of the project files that this build writes, and the newest that it reads.
pub const FORMAT: i64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub name: String,
    pub start_scene: Option<String>,
    /// `time.ticks_per_second`
    pub ticks_per_second: u32,
    /// `window.size`: how much of the world a camera at zoom 1 shows, in pixels.
    pub window_size: [u32; 2],
    /// `window.background`
    pub background: Color,
    /// `physics.gravity`, in pixels a second squared.
    pub gravity: [f64; 2],
    /// `limits.loop_rounds`: how many rounds a flow may make without waiting.
    pub loop_rounds: u64,
    /// `limits.objects`: how many objects there may be at once.
    pub max_objects: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: String::new(),
            start_scene: None,
            ticks_per_second: 60,
            window_size: [960, 540],
            background: Color([0x1b, 0x1e, 0x2b, 0xff]),
            gravity: [0.0, 980.0],
            loop_rounds: 10_000_000,
            max_objects: 2_000_000,
        }
    }
}
