//! Internal to Spindle: the window, input, GL renderer and audio output.
//!
//! What is built for WebAssembly too is shared with the player for web pages, in `web/`.

mod audio;
mod input;
#[cfg(not(target_family = "wasm"))]
mod memory;
mod pacer;
#[cfg(not(target_family = "wasm"))]
mod play;
mod renderer;
#[cfg(not(target_family = "wasm"))]
mod save_folder;
#[cfg(not(target_family = "wasm"))]
mod window;

pub use audio::Soundtrack;
pub use input::{InputQueue, Viewport};
pub use pacer::Pacer;
pub use renderer::{Canvas, Gl, GlError, Renderer};
#[cfg(not(target_family = "wasm"))]
pub use {
    audio::Speakers,
    input::Devices,
    memory::{Allocator, give_back_memory},
    play::{PlayError, PlayOptions, play, play_attached, read_recording},
    window::{Window, WindowError},
};
