//! Tests of the whole product: small projects in temporary folders, given to the built program.

mod commands;
mod containers;
mod desktop;
#[cfg(target_os = "linux")]
mod editor;
mod files;
mod folder;
mod game;
mod import;
mod player;
mod reference;
mod saves;
mod sound;
