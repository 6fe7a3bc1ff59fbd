//! The `saves` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Saves.prepare(), |input: &[u8]| Target::Saves.fuzz(input));
