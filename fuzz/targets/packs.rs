//! The `packs` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Packs.prepare(), |input: &[u8]| Target::Packs.fuzz(input));
