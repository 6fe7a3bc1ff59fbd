//! Makes a run's voices heard: on the sound device, in a WAV file or in a browser.
//!
//! After each tick the [`Conductor`](conductor::Conductor) compares the run's cues with the last ones, and tells the
//! [`Mixer`](mixer::Mixer) what changed. Nothing flows back, so a game plays the same with any device or none.
//!
//! The mixer is Spindle's own because a file must come out the same every time, however fast it is written. Mixers that
//! stream on a thread of their own fall behind then, and have no such thread in a browser.

mod conductor;
mod mixer;
mod soundtrack;
mod source;
#[cfg(not(target_family = "wasm"))]
mod speakers;
#[cfg(test)]
mod tests;
#[cfg(not(target_family = "wasm"))]
mod wav_file;

pub use soundtrack::Soundtrack;
#[cfg(not(target_family = "wasm"))]
pub use speakers::Speakers;
#[cfg(not(target_family = "wasm"))]
pub(crate) use wav_file::WavFile;
