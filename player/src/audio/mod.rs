//! Makes a run's voices heard: on the sound device, or in a WAV file.
//!
//! After each tick the [`Conductor`](conductor::Conductor) compares the run's cues with the last ones, and tells the
//! [`Mixer`](mixer::Mixer) what changed. Nothing flows back, so a game plays the same with any device or none.
//!
//! The mixer is Spindle's own because a file must come out the same every time, however fast it is written. Mixers that
//! stream on a thread of their own fall behind then, and have no such thread in a browser.

mod conductor;
mod mixer;
mod source;
mod speakers;
#[cfg(test)]
mod tests;
mod wav_file;

pub use speakers::Speakers;
pub(crate) use wav_file::WavFile;
