//! The `recordings` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Recordings.prepare(), |input: &[u8]| Target::Recordings.fuzz(input));
