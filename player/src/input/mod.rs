//! A player's keys, pointers and gamepads as a run's input.

#[cfg(not(target_family = "wasm"))]
mod devices;
#[cfg(not(target_family = "wasm"))]
mod gamepads;
#[cfg(not(target_family = "wasm"))]
mod keyboard;
mod queue;
#[cfg(test)]
mod tests;

#[cfg(not(target_family = "wasm"))]
pub use devices::Devices;
pub use queue::{InputQueue, Viewport};
