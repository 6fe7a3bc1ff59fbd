//! What a designer may rely on, rule by rule. Every game here is played batched and scalar at once.

mod animation;
mod animation_files;
mod compiler;
mod control;
mod coverage;
mod crowds;
mod data;
mod detours;
mod expression;
mod graphs;
mod groups;
mod input;
mod keeping;
mod layers;
mod library;
mod machines;
mod objects;
mod overlaps;
mod physics;
mod picture;
mod scenes;
mod time;
mod tweens;
mod warnings;
