//! The `edits` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Edits.prepare(), |input: &[u8]| Target::Edits.fuzz(input));
