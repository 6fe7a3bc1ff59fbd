//! The world, the run and the engine's nodes. Internal to Spindle.

mod cue;
mod draw_list;

pub use cue::{Cue, VoiceId};
pub use draw_list::{DrawItem, DrawList, Look};
