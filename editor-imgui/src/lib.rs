//! The editor. Internal to Spindle.
//!
//! [`run`] opens it in a window. Below that, an [`Editor`] turns events into frames without one, which is how tests
//! drive it. A `session` holds the open project and what is selected; `panels` and the graph `canvas` show it, and change
//! it only through the operations of `spindle_project::edits`; `gui` is what they draw with.

mod backend;
mod browser;
mod canvas;
mod commands;
mod compounds;
mod data;
mod drag;
mod editor;
mod editors;
mod export;
mod fields;
mod finder;
mod forms;
mod functions;
mod gui;
mod input;
mod keeping;
mod literal;
mod machines;
mod manual;
mod outline;
mod panels;
mod session;
mod sheets;
mod start;
mod textures;
mod timeline;
mod toolbar;
mod viewpoint;
mod window;
mod workspace;

pub use backend::Backend;
pub use editor::{Editor, Home};
pub use gui::{Rect, Widget};
pub use window::run;

/// Why the editor could not open.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the editor needs a window: {0}")]
    Window(#[from] spindle_player::WindowError),
    #[error(transparent)]
    Gl(#[from] spindle_player::GlError),
    #[error("the graphics driver cannot draw the editor: {0}")]
    Imgui(#[from] imgui_glow_renderer::InitError),
}
