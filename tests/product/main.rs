//! Tests of the whole product: small projects in temporary folders, given to the built program.

#[cfg(target_os = "linux")]
mod browser;
mod commands;
mod containers;
mod desktop;
#[cfg(target_os = "linux")]
mod editor;
mod export;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod folder;
mod games;
mod import;
mod merging;
mod notices;
mod own_nodes;
mod player;
mod playthroughs;
mod promises;
mod recordings;
mod reference;
mod saves;
mod sound;
mod versions;
#[cfg(target_os = "linux")]
mod web;
