//! The editor, driven as a designer drives it: by mouse and keys.

mod assets;
mod canvas;
mod containers;
mod data;
mod debugging;
mod declarations;
mod driver;
mod editors;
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
mod safety;
mod scene;
mod selections;
mod shell;
mod shipping;
mod stock;
mod tutorial;
