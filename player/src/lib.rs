//! Internal to Spindle: the window, input, GL renderer and audio output.

mod audio;
mod input;
mod pacer;
mod play;
mod renderer;
mod save_folder;
mod window;

pub use audio::Speakers;
pub use input::{Devices, Viewport};
pub use pacer::Pacer;
pub use play::{PlayError, PlayOptions, play};
pub use renderer::{Canvas, Gl, GlError, Renderer};
pub use window::{Window, WindowError};
