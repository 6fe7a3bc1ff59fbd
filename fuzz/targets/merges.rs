//! The `merges` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Merges.prepare(), |input: &[u8]| Target::Merges.fuzz(input));
