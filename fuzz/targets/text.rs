//! The `text` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Text.prepare(), |input: &[u8]| Target::Text.fuzz(input));
