//! The `media` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Media.prepare(), |input: &[u8]| Target::Media.fuzz(input));
