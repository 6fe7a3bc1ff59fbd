//! Internal to Spindle: the window, input, GL renderer and audio output.

mod audio;
mod pacer;
mod renderer;
mod window;

pub use audio::Speakers;
pub use pacer::Pacer;
pub use renderer::{Canvas, Gl, GlError, Renderer};
pub use window::{Window, WindowError};
