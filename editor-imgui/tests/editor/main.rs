//! The editor, driven as a designer drives it: by mouse and keys.

mod canvas;
mod containers;
mod data;
mod driver;
mod inspector;
mod keeping;
mod language;
mod machines;
mod monkey;
mod notes;
mod objects;
mod pictures;
mod playing;
mod projects;
mod stock;
