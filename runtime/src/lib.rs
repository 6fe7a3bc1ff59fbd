//! The world, the run and the engine's nodes. Internal to Spindle.
//!
//! Input goes in; a draw list, sound cues and log lines come out. Nothing here knows a window, a file or the wall
//! clock, which is what makes a [`Run`] a value.

mod agenda;
mod animation;
mod behaviors;
mod build;
mod camera;
mod checkpoints;
mod compound;
pub mod debug;
mod game;
mod input;
mod keep;
mod library;
mod machines;
mod nodes;
mod objects;
mod outbox;
mod overlaps;
mod physics;
mod picture;
mod read_ahead;
mod rooms;
mod run;
mod saving;
mod scenes;
mod slots;
mod sound;
mod state;
mod survey;
mod text;
mod tiles;
mod time;
mod timers;
mod ui;
mod visuals;
mod world;

pub use animation::easing::ease;
pub use camera::Placement;
pub use game::{Game, LoadError};
pub use input::InputEvent;
pub use nodes::{OwnNode, Registry};
pub use outbox::Output;
pub use picture::{Area, Borders, Depth, DrawList, Flips, Frame, Paint, Pen, Picture, Quad, Style, View};
pub use run::{ObjectView, Options, Run, StartError, System};
pub use sound::{Cue, VoiceId};
pub use spindle_formats::input::Key;
pub use spindle_vm::Counters;
pub use text::{BUILT_IN_FONT, font_file};
pub use world::ObjectKey;
