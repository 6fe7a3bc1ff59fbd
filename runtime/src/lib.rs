//! The world, the run and the engine's nodes. Internal to Spindle.

mod draw_list;

pub use draw_list::{DrawItem, DrawList, Look};
