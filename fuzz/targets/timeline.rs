//! The `timeline` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Timeline.prepare(), |input: &[u8]| Target::Timeline.fuzz(input));
