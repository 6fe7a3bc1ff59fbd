//! The `graphs` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Graphs.prepare(), |input: &[u8]| Target::Graphs.fuzz(input));
